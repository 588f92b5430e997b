"""Columns of millions of cells, held as numbers or as codes for their few different words."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from pyarrow import csv

from mixsieve.data.cells import MISSING, Notation, spell
from mixsieve.errors import InputError
from mixsieve.io.grid import Body, Request, not_a_number
from mixsieve.io.limits import MOST_VALUES
from mixsieve.support.numeric import Floats, Integers


@dataclass(frozen=True)
class Coded:
    """Row `n` holds `words[codes[n]]`. Each word is there once."""

    codes: Integers
    words: list[str]

    @staticmethod
    def of(cells: Sequence[str]) -> "Coded":
        places = {word: place for place, word in enumerate(dict.fromkeys(cells))}
        return Coded(np.fromiter(map(places.__getitem__, cells), np.int32, len(cells)), list(places))

    def __getitem__(self, rows: Integers | slice) -> "Coded":
        """Some rows, without the words that only others have."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.words)) > 0
        return Coded((np.cumsum(used) - 1)[codes], [self.words[word] for word in np.flatnonzero(used)])

    def numbers(self, notation: Notation, header: str, place_of: Callable[[int], str]) -> Floats:
        """Each row's number. `place_of` says where a row is, for the error."""
        numbers = np.empty(len(self.words))
        for code, word in enumerate(self.words):
            try:
                numbers[code] = notation.parse(word)
            except ValueError:
                raise not_a_number(place_of(int(np.argmax(self.codes == code))), header, word) from None
        return numbers[self.codes]


WholeColumns = Callable[[int], Coded | Floats]
"""The column at a position. One that was requested as numbers comes as words if it holds any."""


def check_cells(name: str, cells: int) -> None:
    """A long table may have more rows than a matrix, but no more cells."""
    if cells > MOST_VALUES:
        raise InputError(
            f"`{name}` has more than {MOST_VALUES:,} cells, the most that MixSieve reads. Leave out the "
            "columns that you do not need."
        )


def coded(cells: pa.ChunkedArray) -> Coded:
    encoded = cells.dictionary_encode().combine_chunks()
    words = [spell(word).strip() for word in encoded.dictionary.to_pylist()]
    if encoded.null_count:
        return _merged(encoded.indices.cast(pa.int32()).fill_null(len(words)).to_numpy(), [*words, ""])
    return _merged(encoded.indices.to_numpy(), words)


def _merged(codes: Integers, words: list[str]) -> Coded:
    """Words that differed only in the spaces around them become one."""
    distinct = Coded.of(words)
    return Coded(distinct.codes[codes], distinct.words)


def text_columns(data: memoryview, separator: str, request: Request) -> WholeColumns | None:
    """None if any line needs a closer look."""
    names = list(map(str, range(len(request.header))))
    for values in (request.values, ()):
        types = dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
        types |= {names[place]: pa.float64() for place in values}
        with suppress(pa.ArrowInvalid):
            table = csv.read_csv(
                pa.BufferReader(data),
                csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
                csv.ParseOptions(delimiter=separator),
                csv.ConvertOptions(
                    column_types=types, null_values=list(MISSING), decimal_point=request.notation.decimal
                ),
                memory_pool=pa.system_memory_pool(),
            )
            break
    else:
        return None
    columns = [cells.to_numpy() if p in values else coded(cells) for p, cells in enumerate(table.columns)]
    # A stray quote swallows lines, and Arrow sees no quote behind a space.
    words = (word for column in columns if isinstance(column, Coded) for word in column.words)
    return None if any("\n" in word or word.startswith('"') for word in words) else columns.__getitem__


def read_columns(read: Callable[[Request], Body], request: Request) -> WholeColumns:
    """Cell by cell, for whatever Arrow cannot read."""
    try:
        body = read(request)
    except InputError:
        body = read(replace(request, texts=range(len(request.header)), values=()))
    return lambda place: (
        Coded.of(body.texts[place]) if place in body.texts else body.values[:, request.values.index(place)]
    )
