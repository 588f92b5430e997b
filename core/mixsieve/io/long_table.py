"""Tables with a row for each gene in each sample.

Headers and the sheet only suggest that a table is one. It is taken for one if its samples and genes cross.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mixsieve.data.layout import Layout
from mixsieve.data.matrix import Matrix
from mixsieve.data.names import repeated
from mixsieve.data.sheet import SheetFor, is_about_processing
from mixsieve.errors import InputError
from mixsieve.io.columns import ColumnPreview, notation_of
from mixsieve.io.grid import Request
from mixsieve.io.measures import amount_rank
from mixsieve.io.pivoting import LongTable, as_words, could_measure
from mixsieve.io.roles import named_by, named_columns
from mixsieve.io.table import Table
from mixsieve.io.vocabulary import (
    describes_sample,
    is_total,
    letters,
    names_genes,
    names_ids,
    names_runs,
    names_samples,
    only_describes_gene,
    stem,
)
from mixsieve.io.whole_columns import Coded, read_columns
from mixsieve.support.messages import warning
from mixsieve.support.text import count, quoted

_MOST_COLUMNS, _MOST_SAMPLES = 300, 20_000


@dataclass(frozen=True)
class _Candidates:
    """The columns that could have each role, by the first rows."""

    samples: list[int]
    ids: list[int]
    values: list[int]


def long_matrix(
    table: Table, columns: list[ColumnPreview], layout: Layout, sheet: SheetFor | None
) -> Matrix | None:
    """None if the table has a column for each sample."""
    if (could := _candidates(table, columns, layout, sheet)) is None:
        return None
    notation = notation_of(table, [columns[place].cells for place in could.values], layout)
    words = [place for place in range(len(columns)) if place not in could.values]
    request = Request(table.header, words, could.values, notation)
    whole = (table.columns and table.columns(request)) or read_columns(table.read, request)
    cells = {place: as_words(whole(place)) for place in could.samples}
    named = {
        p: named_by(sheet, each.words) if len(each.words) < _MOST_SAMPLES else set()
        for p, each in cells.items()
    }
    signs = {p: (len(named[p]), names_samples(table.header[p]), names_runs(table.header[p])) for p in cells}
    best = [place for place in cells if signs[place] == max(signs.values())]

    def pivoted(by: int, wanted: set[str]) -> Matrix | None:
        rows = np.flatnonzero(np.array([word in wanted for word in cells[by].words])[cells[by].codes])
        part = whole if len(rows) == len(cells[by].codes) else lambda place: whole(place)[rows]
        sure = bool(layout.sample_columns or named[by] or letters(table.header[by]).startswith("sample"))
        return LongTable(table, part, notation, by, sure, layout).matrix(could.ids, could.values)

    errors = []
    # Of columns that nothing else tells apart, the genes are the more numerous.
    for by in sorted(best, key=lambda p: (len(cells[p].words), columns[p].numeric, table.header[p])):
        try:
            if matrix := _of_readable_samples(partial(pivoted, by), table.header[by], cells[by], named[by]):
                return matrix
        except InputError as error:
            errors.append(error)
    if errors:
        raise errors[0]
    return None


def _of_readable_samples(
    pivoted: Callable[[set[str]], Matrix | None], header: str, samples: Coded, named: set[str]
) -> Matrix | None:
    """All of them, or else those that the sheet names."""
    sizes = np.bincount(samples.codes, minlength=len(samples.words))
    # A lone row among samples of many is a footnote.
    lone = {samples.words[code] for code in np.flatnonzero(sizes == 1)} if np.median(sizes) > 2 else set()
    present = {word for word in samples.words if word and not is_total(word)} - (lone - named)
    try:
        matrix, notes = pivoted(present), []
    except InputError:
        if not named or named == present:
            raise
        matrix, spare = pivoted(named), quoted(sorted(present - named))
        notes = [f"Read only the samples that the sheet names, as others cannot be read: see {spare}."]
    if nameless := [code for code, word in enumerate(samples.words) if word not in present]:
        rows = count(int(np.isin(samples.codes, nameless).sum()), "row")
        shown = f": see {quoted(sorted(lone - named - {''}))}" if lone - named - {""} else ""
        notes.append(warning(f"Left out {rows} with no sample's name under `{header}`{shown}."))
    return matrix and replace(matrix, notes=(*matrix.notes, *notes))


def _candidates(
    table: Table, columns: list[ColumnPreview], layout: Layout, sheet: SheetFor | None
) -> _Candidates | None:
    """None for nearly every wide table, which is then read only once."""
    header = table.header
    if table.samples is not None or layout.samples_in_rows or len(header) > _MOST_COLUMNS:
        return None

    def find(names: Sequence[str]) -> list[int]:
        return [header.index(name) for name in names if name in header]

    told = [place for place, name in enumerate(header) if names_samples(name) or names_runs(name)]
    keys = [
        place
        for place, each in enumerate(columns)
        if place in told or _could_name(each)
        if not only_describes_gene(each.header) and each.header not in layout.annotation_columns
    ]
    values = [p for p, each in enumerate(columns) if p not in keys and (each.numeric or not each.cells)]
    samples = [
        place for place in keys if not names_genes(header[place]) and header[place] != layout.id_column
    ]
    if layout.sample_columns:
        told = samples = [place for place in find(layout.sample_columns) if place in samples]
    ids = [p for p in keys if not describes_sample(header[p]) and not is_about_processing(header[p])]
    if layout.id_column is not None:
        ids = find([layout.id_column])
        values = [place for place in values if place not in ids]
    amounts = [header[p] for p in values if columns[p].numeric and could_measure(header[p])]
    known = any(map(amount_rank, amounts))
    if not (samples and values and len({*samples, *ids}) > 1 and ids) or len(layout.sample_columns) > 1:
        return None
    has_replicates = bool(repeated(map(stem, amounts))) and not (told and known)
    suggested = told or known or len(amounts) == 1 or layout.measure or sheet
    if has_replicates or not suggested or len(named_columns(table, values, sheet, in_part=True)) > 1:
        return None
    return _Candidates(samples, ids, values)


def _could_name(column: ColumnPreview) -> bool:
    if column.numeric:
        return bool(column.header) and (names_ids(column.header) or describes_sample(column.header))
    return bool(column.cells)
