"""Tables as the sheets of an Excel file, in which text stays the text that it is."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from textwrap import wrap
from typing import Any

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from mixsieve.report.naming import cut_to
from mixsieve.report.readable import ReadableColumn
from mixsieve.support.progress import Progress, silent

MOST_ROWS, MOST_COLUMNS = 1_048_575, 16_384
"""What Excel has room for, under a row of headers."""

_MOST_CHARACTERS = 32_767
_TINIEST, _GREATEST = 2.23e-308, 9.99e307
_TOPIC_WIDTH, _PROSE_WIDTH = 34, 120
_LINE_POINTS, _MOST_LINES = 15, 25
_SURROGATES = re.compile("[\ud800-\udfff]")
# The text format keeps SEPT2 from becoming a date when someone edits its cell.
_TEXT = {"num_format": "@"}
_PROSE = _TEXT | {"text_wrap": True, "valign": "top"}
_HEADING = _TEXT | {"bold": True, "bottom": 1, "bg_color": "#E4EBF2", "text_wrap": True, "valign": "top"}

_Look = Callable[..., Format]
Sections = Sequence[tuple[str, Sequence[tuple[str, str]]]]
"""Headings, each with its topics and what is said of them."""


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    """One of `tab_names`."""
    columns: Sequence[ReadableColumn]

    @property
    def rows(self) -> int:
        return len(self.columns[0].cells)

    @property
    def cells(self) -> int:
        return self.rows * len(self.columns)


def write_sheets(
    path: Path, first: str, sections: Sections, sheets: Sequence[Sheet], progress: Progress = silent
) -> None:
    """It opens on a sheet of text, called `first`. The same sheets always give the same bytes."""
    book = Workbook(packed := io.BytesIO(), {"in_memory": True})
    book.set_properties({"created": datetime(2000, 1, 1)})
    look = cache(lambda **properties: book.add_format(properties))
    _write_prose(book.add_worksheet(first), sections, look)
    done, total = 0, sum(sheet.cells for sheet in sheets) + 1
    for sheet in sheets:
        page = book.add_worksheet(sheet.name)
        _write_headers(page, sheet, look)
        for place, column in enumerate(sheet.columns):
            # Packing the file takes the other half of the time.
            progress("Writing the workbook", done / total / 2)
            _write_cells(page, place, column, look)
            done += sheet.rows
    book.close()
    path.write_bytes(packed.getvalue())


def _write_prose(page: Worksheet, sections: Sections, look: _Look) -> None:
    page.hide_gridlines(2)
    page.set_landscape()
    page.fit_to_pages(1, 0)
    page.set_column(0, 0, _TOPIC_WIDTH)
    page.set_column(1, 1, _PROSE_WIDTH)
    row = 0
    for heading, lines in sections:
        _write_text(page, row, 0, heading, look(**_HEADING))
        page.write_blank(row, 1, None, look(**_HEADING))
        for topic, said in lines:
            # A row can be only so high, so a long text goes on in the next.
            for part, text in enumerate(_paragraphs(said)):
                row += 1
                if not part:
                    warns = {"font_color": "#A33A00"} if topic == "Warning" else {}
                    _write_text(page, row, 0, topic, look(**_PROSE, **warns, bold=True))
                _write_text(page, row, 1, text, look(**_PROSE))
                # LibreOffice does not always fit a row to its text.
                high = max(_lines(text, _PROSE_WIDTH), 1 if part else _lines(topic, _TOPIC_WIDTH))
                page.set_row(row, _LINE_POINTS * high + 2)
        row += 2


def _paragraphs(text: str) -> list[str]:
    parts = [""]
    for sentence in re.split(r"(?<=\. )(?=[A-Z])", text):
        if parts[-1] and len(parts[-1] + sentence) > _MOST_LINES * _PROSE_WIDTH * 0.8:
            parts.append("")
        parts[-1] += sentence
    return [part.strip() for part in parts]


def _lines(text: str, width: int) -> int:
    lines = text[: width * _MOST_LINES].splitlines()
    return min(sum(len(wrap(line, width)) or 1 for line in lines), _MOST_LINES)


def _write_headers(page: Worksheet, sheet: Sheet, look: _Look) -> None:
    lines = 1
    for place, column in enumerate(sheet.columns):
        page.set_column(place, place, width := _width(column))
        _write_text(page, 0, place, column.header, look(**_HEADING, **_alignment(column, place)))
        lines = max(lines, _lines(column.header, width - 3))
    page.set_row(0, _LINE_POINTS * min(lines, 6) + 3)
    page.freeze_panes(1, 1)
    page.autofilter(0, 0, sheet.rows, len(sheet.columns) - 1)
    # Excel would mark each Entrez ID as a mistake, and offer to make a number of it.
    page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})


def _write_cells(page: Worksheet, place: int, column: ReadableColumn, look: _Look) -> None:
    cells = column.cells
    if cells.dtype.kind == "b":
        cells = np.where(cells, "yes", "no")
    if cells.dtype.kind in "OU":
        style = look(**_TEXT, **_alignment(column, place))
        for row, text in enumerate(cells.tolist(), 1):
            if text:
                _write_text(page, row, place, str(text), style)
        return
    numbers = np.ma.filled(cells.astype(float), np.nan)
    rows = np.flatnonzero(np.isfinite(numbers))
    # Excel would read a smaller number as 0.
    held = np.sign(numbers[rows]) * np.abs(numbers[rows]).clip(_TINIEST, _GREATEST)
    style = look(num_format=_number_format(column))
    for row, number in zip((rows + 1).tolist(), held.tolist(), strict=True):
        page.write_number(row, place, number, style)


def _write_text(page: Worksheet, row: int, place: int, text: str, style: Format) -> None:
    if not text.isascii() or len(text) > _MOST_CHARACTERS:
        text = cut_to(_SURROGATES.sub("\ufffd", text), _MOST_CHARACTERS)
    if text.startswith("<r>") and text.endswith("</r>"):
        # Some versions of XlsxWriter take such a text for XML of their own, unless it comes in pieces.
        page.write_rich_string(row, place, text[0], text[1], text[2:], style)
    else:
        page.write_string(row, place, text, style)


def _alignment(column: ReadableColumn, place: int) -> dict[str, Any]:
    """A header stands over its cells, and clear of the filter's button."""
    if column.cells.dtype.kind in "OUb":
        return {"align": "left", "indent": min(place, 1)}
    return {"align": "right", "indent": 2}


def _number_format(column: ReadableColumn) -> str:
    """It shows every digit that rounding has left."""
    if column.decimals:
        return f"0.{'0' * column.decimals}########"
    fractions = column.decimals is None and column.cells.dtype.kind == "f"
    return "[<0.001]0.00#####E+00;0.000##########" if fractions else "#,##0"


def _width(column: ReadableColumn) -> int:
    """With room for the filter's button. A header wraps between its words."""
    words = column.cells[:200].tolist() if column.cells.dtype.kind in "OU" else []
    usual = sorted(len(str(word or "")) for word in words)[len(words) * 9 // 10] if words else 0
    return min(max(max(map(len, column.header.split()), default=0) + 6, usual + 4, 14), 50)
