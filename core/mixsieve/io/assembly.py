"""From a Table to a Matrix: the checks and notes that every format shares."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mixsieve.data.cells import spell
from mixsieve.data.layout import Layout
from mixsieve.data.matrix import Matrix, texts
from mixsieve.data.names import numbered_apart, repeated
from mixsieve.data.sheet import SheetFor
from mixsieve.errors import ChoiceError, InputError
from mixsieve.io.columns import ColumnPreview, notation_of
from mixsieve.io.grid import Body, Request
from mixsieve.io.long_table import long_matrix
from mixsieve.io.measures import measure_note
from mixsieve.io.mistaken import check_is_matrix
from mixsieve.io.roles import Roles, assign_roles, named_columns
from mixsieve.io.rows import without_decoys, without_infinities, without_non_genes
from mixsieve.io.sites import with_site_ids
from mixsieve.io.table import Table
from mixsieve.io.turned import column_of_samples, transposed, with_rows_of_samples
from mixsieve.io.vocabulary import holds_results, is_assay_summary, letters, names_ids
from mixsieve.support.messages import aside, option
from mixsieve.support.text import count, quoted

ROW_NUMBER = "row_number"
"""The `id_column` of a table that came without IDs."""


def assemble(table: Table, layout: Layout, sheet: SheetFor | None = None) -> Matrix:
    """No column that a sheet leaves out can make the table fail."""
    columns = [
        ColumnPreview.of(*pair) for pair in zip(table.header, zip(*table.preview, strict=True), strict=True)
    ]
    if long := long_matrix(table, columns, layout, sheet):
        return _tidied(long, layout)
    if table.samples is None and not layout.samples_in_rows and not layout.sample_columns:
        names = column_of_samples(table, columns, sheet) if layout.id_column is None else None
        if names is not None or (table.samples_in_rows and not _has_named_columns(table, columns, sheet)):
            id_column = layout.id_column if names is None else table.header[names] or None
            layout = replace(layout, samples_in_rows=True, id_column=id_column)
            table = replace(
                table, notes=(*table.notes, "Read the rows as samples, and the columns as genes.")
            )
        else:
            try:
                check_is_matrix(table.name, columns, layout)
            except InputError:
                if not _has_named_columns(table, columns, sheet):
                    raise
    roles = assign_roles(table, columns, layout, sheet)
    if layout.samples_in_rows:
        return _turned(table, columns, roles, layout, sheet)
    try:
        return _assembled(table, columns, roles, layout, sheet)
    except InputError:
        if not roles.named:
            raise
    matrix = _assembled(table, columns, replace(roles, values=roles.named), layout, None, settled=True)
    spare = [table.header[place] for place in sorted(set(roles.values).difference(roles.named))]
    note = f"Read only the samples that the sheet names, as others cannot be read: see {quoted(spare)}."
    return replace(matrix, notes=(*matrix.notes, note)) if spare else matrix


def _has_named_columns(table: Table, columns: list[ColumnPreview], sheet: SheetFor | None) -> bool:
    numeric = [place for place, column in enumerate(columns) if column.numeric]
    return len(named_columns(table, numeric, sheet, in_part=True)) > 1


def _turned(
    table: Table, columns: list[ColumnPreview], roles: Roles, layout: Layout, sheet: SheetFor | None
) -> Matrix:
    """Nor can a row that the sheet leaves out, where rows are samples."""
    try:
        matrix = transposed(_assembled(table, columns, roles, layout, sheet))
        if roles.ids is None or not any(map(is_assay_summary, matrix.samples)):
            return matrix
    except InputError:
        if roles.ids is None:
            raise
    return transposed(
        _assembled(with_rows_of_samples(table, roles.ids, sheet), columns, roles, layout, sheet)
    )


def _assembled(
    table: Table,
    columns: list[ColumnPreview],
    roles: Roles,
    layout: Layout,
    sheet: SheetFor | None,
    *,
    settled: bool = False,
) -> Matrix:
    # Columns whose first rows tell nothing can only be judged once they have been read, as text.
    judged = settled or table.samples is not None or roles.declared.measures
    unseen = [] if judged else [p for p in (*roles.values, *roles.annotations) if columns[p].undecided]
    first = replace(
        roles,
        values=sorted(set(roles.values).difference(unseen)),
        annotations=sorted({*roles.annotations, *unseen}),
    )
    body = _read(table, columns, first, layout)
    if unseen:
        columns = columns.copy()
        for place in unseen:
            columns[place] = ColumnPreview.of(table.header[place], body.texts[place])
        roles = assign_roles(table, columns, layout, sheet)
        if (roles.ids, roles.values, roles.annotations) != (first.ids, first.values, first.annotations):
            del body
            body = _read(table, columns, roles, layout)
    _check(table, roles, len(body.values), layout)
    measure, measures = roles.declared.measure, roles.declared.measures
    if measure and measures[1:] and not (body.values > 0).any() and not (body.values < 0).any():
        others = tuple(other for other in measures if other != measure)
        raise ChoiceError(
            f"`{table.name}` has no values under `{measure}`, but also has {quoted(others)}. Choose one"
            + aside("layout.measure")
            + ".",
            others,
        )
    matrix = _as_matrix(table, roles, body)
    _check_header_is_not_repeated(matrix)
    notes = [*table.notes, *_reading_notes(table, columns, roles, body, layout)]
    return _tidied(replace(matrix, notes=tuple(notes)), layout)


def _tidied(matrix: Matrix, layout: Layout) -> Matrix:
    matrix = without_infinities(without_decoys(without_non_genes(matrix)))
    if not len(matrix.ids):
        raise InputError(
            f"`{matrix.name}` has a header but no genes under it. Check that it was saved whole."
        )
    return with_site_ids(matrix) if layout.id_column is None else matrix


def _read(table: Table, columns: list[ColumnPreview], roles: Roles, layout: Layout) -> Body:
    notation = notation_of(table, [columns[place].cells for place in roles.named or roles.values], layout)
    as_text = sorted([*roles.annotations, *([] if roles.ids is None else [roles.ids])])
    return table.read(Request(table.header, as_text, roles.values, notation))


def _check(table: Table, roles: Roles, rows: int, layout: Layout) -> None:
    name = table.name
    if table.promised_rows not in (None, rows):
        raise InputError(
            f"`{name}` says that it has {count(table.promised_rows or 0, 'row')} of values, but has "
            f"{rows:,}. If it was cut short, copy it again; if you edited it, correct the number on its "
            "second line."
        )
    if not roles.values:
        found = (
            f" Its columns are {quoted(header[:40] for header in table.header if header)}."
            if any(table.header)
            else ""
        )
        raise InputError(
            f"`{name}` has no column of expression values.{found} A matrix has a row for each gene and a "
            "column of numbers for each sample. If one of these is a sample, use "
            + option("layout.sample_columns")
            + "."
        )
    if layout.samples_in_rows:
        return
    samples = [table.header[place] for place in roles.values]
    if not (roles.named or layout.sample_columns) and holds_results(
        samples, [table.header[p] for p in roles.annotations]
    ):
        raise InputError(
            f"`{name}` holds results, not expression values: its columns of numbers include {quoted(samples)}. "
            "Give the matrix that they came from."
        )
    if unnamed := [place for place in roles.values if not table.header[place]]:
        raise InputError(
            f"`{name}`, column {unnamed[0] + 1:,}, holds values but has no name. Name that sample."
        )
    _check_distinct(name, samples)


def _check_header_is_not_repeated(matrix: Matrix) -> None:
    """Where samples are named by numbers, a second header would pass for a gene."""
    for row in np.flatnonzero(matrix.ids == matrix.id_column)[:10]:
        if [spell(value) for value in matrix.values[row].tolist()] == [
            s.lstrip("0") or "0" for s in matrix.samples
        ]:
            raise InputError(
                f"`{matrix.name}` repeats the header, as row {row + 1:,} of its values. Remove that row."
            )


def _check_distinct(name: str, samples: list[str]) -> None:
    if twice := repeated(samples):
        raise InputError(
            f"`{name}` has more than one sample named {quoted(twice)}. Give each sample its own name. "
            "If these are genes, use " + option("layout.samples_in_rows") + "."
        )


def _as_matrix(table: Table, roles: Roles, body: Body) -> Matrix:
    if roles.ids is None:
        id_column, ids = ROW_NUMBER, [str(row + 1) for row in range(len(body.values))]
    else:
        id_column, ids = table.header[roles.ids] or "id", body.texts[roles.ids]
    headers = numbered_apart([id_column, *(table.header[p] or f"column {p + 1}" for p in roles.annotations)])[
        1:
    ]
    annotations = {h: texts(body.texts[p]) for h, p in zip(headers, roles.annotations, strict=True)}
    samples = tuple(table.header[place] for place in roles.values)
    sheet = table.sheet.only(samples) if table.sheet else None
    return Matrix(
        table.name,
        id_column,
        texts(ids),
        samples,
        body.values,
        annotations,
        sheet=sheet,
        declared=roles.declared,
    )


def _reading_notes(
    table: Table, columns: list[ColumnPreview], roles: Roles, body: Body, layout: Layout
) -> Iterator[str]:
    if roles.ids is None:
        yield f"There is no ID column, so the {'samples' if layout.samples_in_rows else 'genes'} are numbered by row."
    elif (
        columns[roles.ids].numeric
        and not names_ids(header := table.header[roles.ids])
        and not layout.id_column
    ):
        yield (
            f"Took the numbers in `{header}` as IDs. If that column is a sample, use "
            + option("layout.sample_columns")
            + "."
        )
    elif letters(table.header[roles.ids]) == "precursorid":
        yield "The rows are precursors. To test proteins, give DIA-NN's `pg_matrix` file."
    numeric = [columns[place].header for place in roles.annotations if columns[place].numeric]
    declared = roles.declared
    yield from measure_note(declared)
    if (
        table.samples is None
        and not declared.measures
        and (guessed := [h for h in numeric if h not in layout.annotation_columns])
    ):
        yield f"Took the numbers in {quoted(guessed, 10)} as annotation, not as expression values."
    if amid := [
        table.header[place] for place in roles.annotations if roles.values[0] < place < roles.values[-1]
    ]:
        yield f"Took {quoted(amid)}, between the samples, as annotation."
    unseen = [
        (position, columns[place].header)
        for position, place in enumerate(roles.values)
        if not columns[place].cells
    ]
    if empty := [header for position, header in unseen if np.isnan(body.values[:, position]).all()]:
        yield f"There are no values at all under {quoted(empty)}."
    if body.asides:
        yield f"Skipped {count(len(body.asides), 'line')} of comment, from line {body.asides[0]:,}."
