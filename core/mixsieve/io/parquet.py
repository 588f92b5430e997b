"""Parquet files, whose columns come with their names and types."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mixsieve.data.cells import spell
from mixsieve.data.layout import Decimal
from mixsieve.data.matrix import texts
from mixsieve.data.names import repeated
from mixsieve.errors import InputError
from mixsieve.io.grid import Body, Request, Row
from mixsieve.io.limits import check_size, check_text_size
from mixsieve.io.source import REFERENCE_KEY, Source
from mixsieve.io.table import Table, first_rows, table_in
from mixsieve.io.whole_columns import Coded, WholeColumns, check_cells, coded
from mixsieve.support.messages import aside
from mixsieve.support.numeric import Floats
from mixsieve.support.text import quoted

_UNNAMED_INDEX = "__index_level_"


class ParquetGrid:
    """A `Grid` whose first row is the header. Columns of lists and the like are left out."""

    semicolons = False
    decimal: Decimal | None = None

    def __init__(self, source: Source) -> None:
        self.name = source.name
        with source.on_disk() as stream, self._guarded():
            content = pa.BufferReader(stream.read())
            about = pq.read_metadata(content)
            if _is_reference(about):
                raise InputError(
                    f"`{self.name}` is a MixSieve reference, not a table of your study. Give it as the reference"
                    + aside("reference")
                    + ", beside your matrix."
                )
            check_cells(self.name, about.num_rows * about.num_columns)
            check_text_size(
                self.name, sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
            )
            self._fields = _in_order(about.schema.to_arrow_schema())
            if twice := repeated(self._fields):
                raise InputError(
                    f"`{self.name}` has more than one column named {quoted(twice)}. Rename them."
                )
            self._file = pq.ParquetFile(content, metadata=about, read_dictionary=self._fields)
        self._header = ["" if name.startswith(_UNNAMED_INDEX) else name.strip() for name in self._fields]

    def rows(self) -> Iterator[Row]:
        yield Row(1, self._header)
        line = 1
        with self._guarded():
            for batch in self._file.iter_batches(256, columns=self._fields):
                for cells in zip(*(batch[name].to_pylist() for name in self._fields), strict=True):
                    line += 1
                    if any(spelled := [spell(cell).strip() for cell in cells]):
                        yield Row(line, spelled)

    def table(self) -> Table:
        table = table_in(self, self._header, first_rows(self.rows(), fewest=30)[1:])
        return replace(table, decimal=".")

    def columns(self, request: Request, *, first_line: int) -> WholeColumns:
        return partial(self._column, set(request.values))

    def read(self, request: Request, *, first_line: int, end_marker: str | None) -> Body:
        check_size(self.name, self._file.metadata.num_rows, len(request.values))
        column = self.columns(request, first_line=first_line)
        values = np.empty((self._file.metadata.num_rows, len(request.values)))
        for position, place in enumerate(request.values):
            if isinstance(cells := column(place), Coded):
                cells = cells.numbers(
                    request.notation, request.header[place], lambda row: f"`{self.name}`, row {row + 1:,}"
                )
            values[:, position] = cells
        words = {place: self._words(place) for place in request.texts}
        return Body({place: texts(each.words)[each.codes].tolist() for place, each in words.items()}, values)

    def _cells(self, place: int) -> pa.ChunkedArray:
        return self._file.read([self._fields[place]], use_threads=False)[self._fields[place]]

    def _words(self, place: int) -> Coded:
        with self._guarded():
            cells = self._cells(place)
            # The file keeps a factor's unused levels, which taking all the rows leaves out.
            return coded(cells.cast(pa.string()) if pa.types.is_null(cells.type) else cells)[:]

    def _column(self, values: set[int], place: int) -> Coded | Floats:
        with self._guarded():
            cells = self._cells(place) if place in values else None
            if cells is None or pa.types.is_dictionary(cells.type):
                return self._words(place)
            numbers: Floats = cells.cast(pa.float64(), safe=False).to_numpy()
            return numbers

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError(
                f"`{self.name}` is a Parquet file that cannot be read: it may be damaged, cut short or "
                "compressed again. Copy it anew, or save the table as TSV."
            ) from error


def is_table(path: Path) -> bool:
    """Whether a file is sound Parquet, and no MixSieve reference."""
    try:
        with Source(path, path.name).on_disk() as stream:
            return not _is_reference(pq.read_metadata(stream))
    except (InputError, pa.ArrowException, OSError, ValueError):
        return False


def _is_reference(about: pq.FileMetaData) -> bool:
    return REFERENCE_KEY in (about.metadata or {})


def _in_order(schema: pa.Schema) -> list[str]:
    """pandas puts its index last. One that only numbers the rows is of no use beside a column of names."""
    plain = [field for field in schema if not pa.types.is_nested(field.type)]
    index = json.loads((schema.metadata or {}).get(b"pandas", "{}")).get("index_columns", [])
    if any("string" in str(field.type) for field in plain):
        plain = [f for f in plain if not (f.name.startswith(_UNNAMED_INDEX) and pa.types.is_integer(f.type))]
    return sorted((field.name for field in plain), key=lambda name: name not in index)
