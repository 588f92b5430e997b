"""Tab-separated output: UTF-8, one header row, `NA` for missing."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from io import BytesIO
from itertools import groupby, pairwise
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray
from pyarrow import csv

from mixsieve.data.matrix import Matrix, row_positions
from mixsieve.support.numeric import Floats, row_blocks
from mixsieve.support.parallel import in_order, thread_count

_Spell = Callable[[Floats], list[str]]
_NEEDS_QUOTES = re.compile(r'[\t\r\n]|^"')
_USUAL_NUMBERS = 2**19
_BOOLEANS = np.array(["false", "true"], dtype=object)


def write_table(
    path: str | PathLike[str], columns: Mapping[str, ArrayLike] | Sequence[tuple[str, ArrayLike]]
) -> None:
    """Write cells by their headers, or as (header, cells) pairs. NaN, None and masked cells are missing."""
    columns = list(columns.items()) if isinstance(columns, Mapping) else columns
    arrays = [
        np.array(cells, dtype=object) if _is_text_list(cells) else np.asanyarray(cells)
        for _, cells in columns
    ]
    lengths = {len(array) for array in arrays}
    if len(lengths) != 1:
        raise ValueError(f"a table needs columns of one length, not {sorted(lengths)}")
    blocks = ([array[rows] for array in arrays] for rows in _blocks(lengths.pop(), len(arrays)))
    _write(path, [header for header, _ in columns], blocks, spelled_rows)


def write_matrix(
    path: str | PathLike[str], matrix: Matrix, rows: ArrayLike | None = None, *, decimals: int | None = None
) -> None:
    """Write IDs, annotations and values, of all genes or of those that a mask or positions pick."""
    picked = np.arange(len(matrix.ids)) if rows is None else row_positions(rows, len(matrix.ids))
    headers = [matrix.id_column, *matrix.annotations, *matrix.samples]

    def block(rows: slice) -> list[NDArray[Any]]:
        return [column[picked[rows]] for column in (matrix.ids, *matrix.annotations.values(), matrix.values)]

    spell: _Spell = spelled_rows
    # Fixed decimals cannot be missing or huge.
    if decimals and -1e9 < matrix.values.min(initial=0) <= matrix.values.max(initial=0) < 1e9:
        spell = partial(_with_decimals, decimals=decimals)
    if len(picked) * len(matrix.samples) > 20 * _USUAL_NUMBERS:
        spell = _looking_up(spell, decimals)
    _write(path, headers, map(block, _blocks(len(picked), len(headers))), partial(_rounded, spell, decimals))


def _rounded(spell: _Spell, decimals: int | None, values: Floats) -> list[str]:
    return spell(values if decimals is None else values.round(decimals))


def _looking_up(spell: _Spell, decimals: int | None) -> _Spell:
    """A large matrix has the same counts or logarithms over and over, so each is spelled once."""
    unit, below = 10 ** (decimals or 0), _USUAL_NUMBERS // 4 if decimals else 0
    usual = [f"\t{each}" for each in spell(np.arange(-below, _USUAL_NUMBERS - below)[:, None] / unit)]
    table = arrow_texts(usual)

    def looked_up(values: Floats) -> list[str]:
        places = np.rint(values * unit) + below
        if not (0 <= places.min() <= places.max() < len(table) and ((places - below) / unit == values).all()):
            return spell(values)
        _, ends, letters = table.take(arrow_array(places.astype(np.int32).ravel())).buffers()
        text, rows = str(letters, "ascii"), np.frombuffer(ends, np.int32, values.size + 1)[:: values.shape[1]]
        return [text[start + 1 : end] for start, end in pairwise(rows.tolist())]

    return looked_up


def spelled_rows(values: Floats) -> list[str]:
    """Each row as tab-separated text, in the shortest form that reads back the same."""
    # Arrow would give a large count an exponent.
    whole = (values == np.trunc(values)).all() and (np.abs(values) < 1e15).all()
    columns = np.ascontiguousarray(values.T, np.int64 if whole else np.float64)
    spelled = _as_text(list(map(arrow_array, columns)))
    if not np.isfinite(values).all():
        spelled = spelled.replace("nan", "NA").replace("inf", "Inf")
    return spelled.split("\n")[:-1]


def _with_decimals(values: Floats, decimals: int) -> list[str]:
    columns = np.ascontiguousarray(np.rint(values.T * 10**decimals), np.int64)
    return _as_text([arrow_array(each).view(pa.decimal64(18, decimals)) for each in columns]).split("\n")[:-1]


def _as_text(columns: list[pa.Array]) -> str:
    text, options = BytesIO(), csv.WriteOptions(include_header=False, delimiter="\t")
    csv.write_csv(pa.table(columns, [""] * len(columns)), text, options)
    return text.getvalue().decode()


def arrow_array(numbers: NDArray[Any]) -> pa.Array:
    """Of a contiguous column. `pa.array` would import pandas, which takes longer than most tables do to write."""
    return pa.Array.from_buffers(
        pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, pa.py_buffer(numbers)]
    )


def arrow_texts(cells: Iterable[str]) -> pa.Array:
    encoded = [cell.encode() for cell in cells]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.Array.from_buffers(
        pa.string(), len(encoded), [None, *map(pa.py_buffer, (ends, b"".join(encoded)))]
    )


def _is_text_list(cells: ArrayLike) -> bool:
    """NumPy would pad every string to the longest, and spell NaN among them as `nan`."""
    return isinstance(cells, list | tuple) and any(isinstance(cell, str) for cell in cells)


def _blocks(rows: int, width: int) -> Iterator[slice]:
    """Arrow has a cost for each column of each block, so those of a wide table stay long."""
    return row_blocks(rows, min(width, 256))


def _write(
    path: str | PathLike[str], headers: list[str], blocks: Iterable[Sequence[NDArray[Any]]], spell: _Spell
) -> None:
    with Path(path).open("w", encoding="utf-8", errors="replace", newline="") as file:
        print(*_text_fields(headers), sep="\t", file=file)
        for lines in in_order(partial(_lines, spell=spell), blocks, thread_count()):
            print(lines, file=file)


def _lines(arrays: Sequence[NDArray[Any]], spell: _Spell) -> str:
    return "\n".join(map("\t".join, zip(*_fields(arrays, spell), strict=True)))


def _fields(arrays: Sequence[NDArray[Any]], spell: _Spell) -> Iterator[list[str]]:
    """One piece of text for each row of a column, or of neighbouring columns of numbers."""
    for numeric, run in groupby(arrays, lambda array: array.dtype.kind in "iuf"):
        if numeric:
            first, *more = map(_floats, run)
            yield spell(np.column_stack([first, *more]) if more or first.ndim == 1 else first)
        else:
            for array in run:
                plain = array.dtype.kind == "b" and not hasattr(array, "mask")
                yield _text_fields((_BOOLEANS[array.view(np.uint8)] if plain else array).tolist())


def _floats(array: NDArray[Any]) -> Floats:
    values = array.astype(np.float64, copy=False)
    return np.ma.filled(values, np.nan) if hasattr(values, "mask") else values


def _text_fields(cells: list[Any]) -> list[str]:
    if set(map(type, cells)) != {str}:
        cells = [cell if type(cell) is str else _spelled(cell) for cell in cells]
    joined = "".join(cells)
    if any(mark in joined for mark in '\t\r\n"'):
        return ['"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell for cell in cells]
    return cells


def _spelled(cell: object) -> str:
    if isinstance(cell, bool | np.bool_):
        return "true" if cell else "false"
    if isinstance(cell, float):
        return "NA" if cell != cell else str(cell).removesuffix(".0").replace("inf", "Inf")
    return "NA" if cell is None else str(cell)
