"""Text whose cells are parted by tabs, commas, semicolons, bars or spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mixsieve.data.cells import is_number
from mixsieve.data.layout import Decimal
from mixsieve.errors import InputError
from mixsieve.io.arrow_block import read_block
from mixsieve.io.grid import Body, Request, Row, convert_rows, cut_short
from mixsieve.io.limits import MOST_LINE_BYTES, MOST_PREAMBLE_BYTES, MOST_ROWS, check_size
from mixsieve.io.source import Source
from mixsieve.io.whole_columns import WholeColumns, check_cells, text_columns
from mixsieve.support.parallel import in_order, thread_count
from mixsieve.support.progress import Progress, share_of

if TYPE_CHECKING:
    from _csv import Reader

_HEAD_BYTES = 1 << 16
_BLOCK_BYTES = 1 << 19
_STUCK = re.compile(r"\d+[;|]")


class _Block(NamedTuple):
    """Whole lines. `line` numbers the first, from 1, and `end` is where the last ends in the text."""

    line: int
    data: bytes
    end: int

    @property
    def lines(self) -> list[str]:
        return [line + "\n" for line in self.data.decode().split("\n")[:-1]]


@dataclass(frozen=True)
class TextGrid:
    """A `Grid` over a text file."""

    name: str
    text: bytes = field(repr=False)
    separator: str
    progress: Progress
    decimal: Decimal | None = None

    @property
    def semicolons(self) -> bool:
        return self.separator == ";"

    def rows(self) -> Iterator[Row]:
        return split_lines(self.name, _first_lines(self.name, self.text), self.separator, 1)

    def read(self, request: Request, *, first_line: int, end_marker: str | None) -> Body:
        start, end = self._start_of(first_line), len(self.text)
        if end_marker:
            if (end := self.text.find(end_marker.encode(), start)) < 0:
                raise cut_short(self.name, end_marker)
            end = self.text.rfind(b"\n", 0, end) + 1
        # Arrow has a cost for each column of each block.
        size = _BLOCK_BYTES * (1 + min(len(request.header) // 100, 15))
        blocks = _blocks(self.name, self.text, size, start, end, first_line)
        # A value takes at least its separator, which bounds the room that empty lines can claim.
        most = min(self.text.count(b"\n", start, end), (end - start) // max(len(request.values) - 1, 1))
        check_size(self.name, most, len(request.values))
        values, rows = np.empty((most, len(request.values))), 0
        texts: dict[int, list[str]] = {column: [] for column in request.texts}
        asides: list[int] = []
        for part, done in in_order(partial(self._convert, request), blocks, thread_count()):
            values[rows : rows + len(part.values)] = part.values
            rows += len(part.values)
            asides += part.asides
            for column, cells in part.texts.items():
                texts[column] += cells
            self.progress(f"Reading {self.name}", done / end)
        return Body(texts, values[:rows], asides)

    def columns(self, request: Request, *, first_line: int) -> WholeColumns | None:
        start = self._start_of(first_line)
        check_cells(self.name, self.text.count(b"\n", start) * len(request.header))
        return text_columns(memoryview(self.text)[start:], self.separator, request)

    def _start_of(self, line: int) -> int:
        start = 0
        for _ in range(line - 1):
            start = self.text.index(b"\n", start) + 1
        return start

    def _convert(self, request: Request, block: _Block) -> tuple[Body, int]:
        if not request.only and (regular := read_block(block.data, self.separator, request)):
            return regular, block.end
        rows = split_lines(self.name, block.lines, self.separator, block.line)
        return convert_rows(self.name, rows, request), block.end


def _blocks(name: str, text: bytes, size: int, start: int, end: int, line: int) -> Iterator[_Block]:
    """Pieces of about `size` bytes. One that may end inside a quoted cell goes on to the next quote."""
    while start < end:
        last = min(start + size, end) - 1
        if (stop := text.find(b"\n", last, last + MOST_LINE_BYTES) + 1) == 0:
            raise InputError(
                f"`{name}` has a line longer than {MOST_LINE_BYTES // 10**6} MB, so it is not a table that "
                "MixSieve reads. Check that it is the right file."
            )
        reach = min(end, stop + _HEAD_BYTES)
        inside = text.find(b'"', start, stop) >= 0 and text.count(b'"', start, stop) % 2
        while inside and (quote := text.find(b'"', stop, reach)) >= 0:
            stop = text.index(b"\n", quote) + 1
            inside = not text.count(b'"', quote, stop) % 2
        yield _Block(line, text[start:stop], stop)
        start, line = stop, line + text.count(b"\n", start, stop)


def open_text(source: Source, progress: Progress) -> TextGrid:
    """Look at the first lines, to learn what parts the cells."""
    text, lines, size = source.text(share_of(progress, 0, 2)), [], 0
    for line in _first_lines(source.name, text):
        if line.strip() and not line.startswith("#"):
            lines.append(line)
            size += len(line)
        if len(lines) >= 300 or (size > 4 * _HEAD_BYTES and len(lines) >= 12) or size > MOST_LINE_BYTES:
            break
    return TextGrid(source.name, text, _find_separator(lines) if lines else "\t", share_of(progress, 1, 2))


def split_lines(name: str, lines: Iterable[str], separator: str, first_line: int) -> Iterator[Row]:
    """The rows that are not empty."""
    reader = _reader(_with_stray_quotes_as_text(lines, separator), separator)
    line = first_line
    try:
        for cells in reader:
            start, line = line, first_line + reader.line_num
            check_size(name, 1, len(cells))
            spans_lines = line > start + 1 or (cells and cells[-1].endswith("\n"))
            if spans_lines and any(_holds_rows(cell, separator) for cell in cells if "\n" in cell):
                raise _open_quote(name, start)
            if any(stripped := [cell.strip() for cell in cells]):
                yield Row(start, stripped)
    except csv.Error as error:
        raise _open_quote(name, line) from error


def _with_stray_quotes_as_text(lines: Iterable[str], separator: str) -> Iterator[str]:
    """A description that was cut short can open a quote, which would swallow the cells and rows after it."""
    inside = False
    for line, following in pairwise(chain(lines, [""])):
        if line.count('"') % 2:
            if inside:
                inside = False
            elif (cell := next(_reader([line], separator))[-1]).endswith("\n"):
                inside = bool(following) and not _holds_rows(cell + following.partition('"')[0], separator)
                opened = len(line) - len(cell) - cell.count('"')
                line = line if inside else f'{line[:opened]}"""{line[opened:]}'
        yield line


def _holds_rows(cell: str, separator: str) -> bool:
    """A quoted cell may hold a line break, but not values as well."""
    pieces = cell.split(separator)[1:]
    return any(is_number(piece.partition("\n")[0]) or separator == "\t" for piece in pieces)


def _open_quote(name: str, line: int) -> InputError:
    return InputError(f"`{name}`, line {line:,}, opens a quote that it does not close. Remove or close it.")


def _find_separator(lines: list[str]) -> str:
    # Titles come first, so the later lines are the better witnesses.
    late = lines[len(lines) // 2 :][-10:]
    if lines[0].startswith("^") or 2 * sum("\t" in line.strip() for line in late) >= len(late):
        return "\t"

    def rank_score(separator: str) -> tuple[bool, int, int]:
        """It parts most lines, gives the header as many cells as the rows, and cuts no number in two."""
        early, rows = ([next(_reader([line], separator)) for line in some] for some in (lines[:5], late))
        parted = [cells for cells in rows if len(cells) > 1]
        alike = max(Counter(len(cells) for cells in early + rows if len(cells) > 1).values(), default=0)
        # Decimal commas part every line too, but leave semicolons or bars stuck between digits.
        stuck = sum(bool(_STUCK.match(cell)) for cells in parted for cell in cells[1:50])
        return 2 * len(parted) >= len(rows), alike, -stuck

    best = max(";,|", key=rank_score)
    if not rank_score(best)[0] and rank_score(" ")[0]:
        return " "
    if not rank_score(best)[0] or (best == "," and _is_one_column_with_commas(lines)):
        return "\t"
    return best


def _is_one_column_with_commas(lines: list[str]) -> bool:
    """`7,51` and `7,02` are two values, not gene 7 twice."""
    halves = [line.strip().lstrip("-").split(",") for line in lines[1:]]
    if (
        not all(len(pair) <= 2 and pair[0].isdecimal() for pair in halves)
        or lines[0].strip('"\n').count(",") > 1
    ):
        return False
    titled = "," in lines[0] and not is_number(lines[0].strip())
    return not titled and len({pair[0] for pair in halves}) < len(halves)


def _reader(lines: Iterable[str], separator: str) -> "Reader":
    # featureCounts and GEO write cells longer than the module's default limit.
    csv.field_size_limit(max(csv.field_size_limit(), MOST_LINE_BYTES))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _first_lines(name: str, text: bytes) -> Iterator[str]:
    """Lines, for those who look for the start of a table."""
    for block in _blocks(name, text, _HEAD_BYTES, 0, len(text), 1):
        if block.end > MOST_PREAMBLE_BYTES or block.line > MOST_ROWS:
            raise InputError(f"`{name}` has no table near its start. Check that it is the right file.")
        yield from block.lines
