"""DataFrames, put through the same checks as files."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mixsieve.data.cells import spell
from mixsieve.data.layout import Layout
from mixsieve.data.matrix import Matrix
from mixsieve.data.sheet import SampleSheet, SheetFor
from mixsieve.errors import InputError
from mixsieve.io.assembly import assemble
from mixsieve.io.grid import Body, Request, Row
from mixsieve.io.limits import check_sheet_size, check_size
from mixsieve.io.long_sheets import check_is_sheet
from mixsieve.io.rows import with_id_notes
from mixsieve.io.sheet_reading import sheet_from_columns
from mixsieve.io.table import Table
from mixsieve.io.vocabulary import names_ids
from mixsieve.io.whole_columns import Coded
from mixsieve.support.numeric import Floats


def matrix_from_frame(
    given: "pd.DataFrame | pd.Series[Any]",
    *,
    name: str = "the matrix",
    layout: Layout | None = None,
    sheet: SheetFor | None = None,
) -> Matrix:
    """IDs come from the index or, if that only numbers the rows, from the first text column."""
    layout = layout or Layout()
    frame = _as_frame(given, name, "value")
    if frame.empty:
        raise InputError(f"`{name}` is empty. It needs a row for each gene and a column for each sample.")
    check_size(name, *frame.shape)
    header = [_label(column) for column in frame.columns]
    has_id_column = layout.id_column in header or any(
        dtype.kind not in "iufb" and not _holds_numbers(frame.iloc[:20, place])
        for place, dtype in enumerate(frame.dtypes)
    )
    index = (
        None if _only_numbers_rows(frame.index) and (has_id_column or names_ids(header[0])) else frame.index
    )
    top = frame.iloc[: max(12, 4000 // frame.shape[1])]
    preview = [list(map(_label, row)) for row in top.to_numpy(dtype=object).tolist()]
    if index is not None:
        header = [_label(index.name) or ("index" if "id" in header else "id"), *header]
        preview = [[_label(label), *row] for label, row in zip(top.index, preview, strict=True)]
        layout = replace(layout, id_column=layout.id_column or header[0])
    table = Table(
        name=name, header=header, preview=preview, read=partial(_read, name, frame, index), decimal="."
    )
    return with_id_notes(assemble(table, layout, sheet))


def sheet_in_frame(given: "pd.DataFrame | pd.Series[Any]", name: str = "the sample sheet") -> SheetFor:
    """Names come from the index or a column, as for a file. An unnamed Series is the column `group`."""
    frame = _as_frame(given, name, "group")
    check_sheet_size(name, frame.size)
    columns = [(_label(header), tuple(_labels(cells))) for header, cells in frame.items()]
    if not _only_numbers_rows(frame.index) or len(columns) == 1:
        columns.insert(0, (_label(frame.index.name), tuple(_labels(frame.index))))
    places = [f"row {row + 1:,}" for row in range(len(frame))]

    def sheet(matrix_samples: Sequence[str]) -> SampleSheet:
        check_is_sheet(
            name, [header for header, _ in columns], [cells for _, cells in columns], matrix_samples
        )
        return sheet_from_columns(name, columns, matrix_samples, places)

    return sheet


def rows_of_frame(frame: pd.DataFrame) -> list[Row]:
    """As a file would have them, from the header on line 1."""
    frame = frame if _only_numbers_rows(frame.index) else frame.reset_index(allow_duplicates=True)
    lines = [frame.columns.tolist(), *frame.to_numpy(dtype=object).tolist()]
    rows = [Row(line, list(map(_label, cells))) for line, cells in enumerate(lines, 1)]
    return [row for row in rows if row.filled]


def _as_frame(given: object, name: str, header: str) -> pd.DataFrame:
    if isinstance(given, pd.Series):
        return given.to_frame(header if given.name is None else given.name)
    if not isinstance(given, pd.DataFrame):
        raise InputError(f"`{name}` must be a pandas DataFrame or Series, not a {type(given).__name__}.")
    return given


def _only_numbers_rows(index: "pd.Index[Any]") -> bool:
    """Also true once rows were picked or sorted, which leaves whole numbers without a name."""
    return index.name is None and index.dtype.kind in "iu"


def _holds_numbers(cells: "pd.Series[Any]") -> bool:
    return bool(pd.to_numeric(cells.astype(object), errors="coerce").notna().mean() > 0.5)


def _label(cell: object) -> str:
    if isinstance(cell, tuple):
        return " ".join(map(_label, cell))
    return "" if cell is pd.NA or cell is pd.NaT else spell(cell).strip()


def _labels(cells: "pd.Series[Any] | pd.Index[Any]") -> list[str]:
    return list(map(_label, cells.tolist()))


def _read(name: str, frame: pd.DataFrame, index: "pd.Index[Any] | None", request: Request) -> Body:
    shift = int(index is not None)
    texts = {c: _labels(frame.index if c < shift else frame.iloc[:, c - shift]) for c in request.texts}
    places = [column - shift for column in request.values]
    # A slice, unlike a list of columns, is a view.
    adjacent = bool(places) and places[-1] - places[0] == len(places) - 1
    part = frame.iloc[:, places[0] : places[-1] + 1] if adjacent else frame.iloc[:, places]
    if all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in part.dtypes):
        values = part.to_numpy(dtype=np.float64).view()
        values.flags.writeable = False
        return Body(texts, values)
    return Body(texts, np.column_stack([_numbers(name, cells, request) for _, cells in part.items()]))


def _numbers(name: str, cells: "pd.Series[Any]", request: Request) -> Floats:
    if cells.dtype.kind in "iuf":
        return cells.to_numpy(dtype=np.float64, na_value=np.nan)
    notation = request.notation
    words = [notation.spell(cell) if isinstance(cell, float) else _label(cell) for cell in cells.tolist()]
    return Coded.of(words).numbers(
        notation, _label(cells.name), lambda row: f"`{name}`, row `{cells.index[row]}`"
    )
