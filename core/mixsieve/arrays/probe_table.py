"""Probe tables: a row for each perfect match, with its probe set and its place on the chip."""

import re
from dataclasses import dataclass

import numpy as np

from mixsieve.arrays.chip import NO_CELL, ChipLayout, build_layout, cell_keys
from mixsieve.arrays.columns import read_columns
from mixsieve.arrays.contents import HEAD_BYTES, MAX_CELLS, Damaged, plain_lines

# Affymetrix's titles, and those of Bioconductor's probe packages, without case, spaces or punctuation.
TITLES = (("probesetname", "probesetid", "probeset"), ("probex", "x"), ("probey", "y"))


@dataclass(frozen=True)
class _Header:
    """`places` are the columns of the name, x and y; `end` is the byte after the header's last."""

    separator: str
    width: int
    places: list[int]
    end: int


def is_probe_table(head: bytes) -> bool:
    return _find_header(head) is not None


def parse_probe_table(data: bytes) -> ChipLayout:
    data = plain_lines(data)
    header = _find_header(data[:HEAD_BYTES])
    if header is None:
        raise Damaged("its header row is garbled")
    if data.count(b"\n") > MAX_CELLS:
        raise Damaged(f"it lists over {MAX_CELLS:,} probes")
    # A spreadsheet saves an empty row as a line of separators.
    body = re.sub(rb"\n[\t\r ,;]++(?![^\n])", b"", data[header.end :])
    first_row = body[:HEAD_BYTES].lstrip(b"\r\n").partition(b"\n")[0].rstrip(b"\t\r ,;")
    # R writes row names under no title, which moves every column one to the right.
    shift = int(first_row.count(header.separator.encode()) == header.width)
    name, x, y = (place + shift for place in header.places)
    table = read_columns(
        body, {name: str, x: int, y: int}, what="probes", separator=header.separator, quoted=True
    )
    names = table.words(name)
    pm = np.column_stack([table.numbers(x), table.numbers(y)])
    mm = pm + np.array([0, 1], dtype=np.int32)
    # A mismatch lies just below its perfect match. On a chip without any, other perfect matches lie there.
    taken = np.sort(cell_keys(pm))
    below = taken + cell_keys(np.array([[0, 1]], dtype=np.int32))
    if np.mean(taken.take(taken.searchsorted(below), mode="clip") == below) > 0.1:
        mm[:] = NO_CELL
    return build_layout(names.words, names.codes, pm, mm)


def _find_header(head: bytes) -> _Header | None:
    for line in re.finditer(r"[^\r\n]+", head.decode("latin-1")):
        separator = max("\t,;", key=line[0].count)
        titles = [re.sub(r"[^a-z0-9]", "", title.lower()) for title in line[0].split(separator)]
        places = [[titles.index(title) for title in known if title in titles] for known in TITLES]
        if all(places):
            return _Header(separator, len(titles), [found[0] for found in places], line.end())
    return None
