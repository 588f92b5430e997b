"""GMT files: a line for each set, with its name, a description, then its genes, parted by tabs. GMX has columns."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np

from mixsieve.errors import InputError
from mixsieve.genes.catalog import parts_of
from mixsieve.genes.sets import Collection
from mixsieve.io.source import Source

MOST_SETS, MOST_MEMBERS = 100_000, 20_000_000

_WEIGHTED = re.compile(r"([^,]*),(?:-?\d*\.\d+|-\d+|[01])")
_NUMBERED = re.compile(r"([^,]*[A-Za-z][^,]*),\d+")
_MOST_NUMBERED = 3
_DESCRIPTION = re.compile(r"(?i:n/?a|https?://.*|[^,]* .*)")
_GMX = re.compile(r"\.gmx(\.txt|\.gz)*$", re.IGNORECASE)
_CURE = "Each line of a GMT file has a set's name, a description and its genes, with tabs between them."


def read_gmt(path: Path) -> Collection:
    source = Source(path, path.name)
    lines: dict[str, int] = {}
    vocabulary: dict[str, int] = {}
    descriptions, sets, members = [], [], 0
    unit, rows = _rows(source)
    for number, (title, *cells) in rows:
        if not title or not cells:
            problem = "has no tabs" if title else "has no name"
            raise InputError(f"`{source.name}`, {unit} {number:,}, {problem}. {_CURE}")
        if lines.setdefault(title, number) != number:
            raise InputError(
                f"`{source.name}` has the set `{title}` twice, on {unit}s {lines[title]:,} and {number:,}. "
                "Give each set a name of its own."
            )
        genes = _genes_in(list(filter(None, cells[1:]))) - {""}
        sets.append(
            np.array([vocabulary.setdefault(gene, len(vocabulary)) for gene in sorted(genes)], np.intp)
        )
        descriptions.append("" if cells[0].upper() == "NA" else cells[0])
        if len(sets) > MOST_SETS or (members := members + len(genes)) > MOST_MEMBERS:
            raise InputError(
                f"`{source.name}` has more than {MOST_SETS:,} sets, or {MOST_MEMBERS:,} genes in all its sets. "
                "Keep the collections that you need."
            )
    if not members:
        raise InputError(f"`{source.name}` has no set with any genes. {_CURE}")
    label = re.sub(r"(\.(gm[tx]|txt|gz))+$", "", path.name, flags=re.IGNORECASE) or source.name
    sizes = np.array([len(each) for each in sets])
    return Collection(
        label, list(lines), list(lines), descriptions, sizes, np.concatenate(sets), list(vocabulary)
    )


def _genes_in(cells: list[str]) -> set[str]:
    """Enrichr's files may give a gene a weight, `TP53,1.0`, and people paste lists: `TP53, MDM2, ATM`.

    `ARG5,6` is a symbol, so a whole number is a weight only if a set's many genes all have one.
    """
    if len(cells) > _MOST_NUMBERED and all(map(_NUMBERED.fullmatch, cells)):
        return {cell.rpartition(",")[0] for cell in cells}
    genes = {cell for cell in cells if "," not in cell}
    for cell in set(cells) - genes:
        genes.update([weighted[1]] if (weighted := _WEIGHTED.fullmatch(cell)) else parts_of(cell))
    return genes


def _rows(source: Source) -> tuple[str, Iterable[tuple[int, list[str]]]]:
    """Whether each set has a line or a column, and the sets' cells with that one's number."""
    lines = [
        (number, line)
        for number, line in enumerate(source.text().decode().split("\n"), 1)
        if ("\t" in line or line.strip()) and not line.startswith("#")
    ]

    def rows() -> Iterator[tuple[int, list[str]]]:
        return ((number, [cell.strip().strip('"') for cell in line.split("\t")]) for number, line in lines)

    if not (_GMX.search(source.name) or any(_describes(cells) for _, cells in islice(rows(), 1, 2))):
        return "line", (row for row in rows() if any(row[1]))
    columns = enumerate(map(list, zip_longest(*(cells for _, cells in rows()), fillvalue="")), 1)
    return "column", (column for column in columns if any(column[1]))


def _describes(cells: list[str]) -> bool:
    """Whether a second line describes the columns. In a GMT file it has a name, and genes, which have no spaces."""
    filled = list(filter(None, cells))
    return all(map(_DESCRIPTION.fullmatch, filled)) and (
        len(filled) > 2 or (bool(filled) and " " not in filled[0])
    )
