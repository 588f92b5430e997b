"""What is known about each sample, and how it joins a matrix."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mixsieve.data.matrix import Matrix
from mixsieve.data.names import find_name, near_misses, repeated
from mixsieve.errors import InputError
from mixsieve.messages import option
from mixsieve.numeric import Integers
from mixsieve.text import count, quoted

if TYPE_CHECKING:
    import pandas as pd


# Fewer than among values: `None` and `-` are real names for an untreated group.
_MISSING = frozenset({"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL"})


def sheet_cells(cells: Iterable[str]) -> tuple[str, ...]:
    """A column as a sheet holds it, with "" for a missing cell."""
    return tuple("" if cell in _MISSING else cell for cell in cells)


@dataclass(frozen=True)
class SampleSheet:
    """One row a sample. Every cell is text, and "" is a missing one."""

    name: str
    samples: tuple[str, ...]
    columns: Mapping[str, tuple[str, ...]]

    @staticmethod
    def from_frame(
        frame: pd.DataFrame | pd.Series[Any],
        *,
        matrix_samples: Sequence[str] = (),
        name: str = "the sample sheet",
    ) -> SampleSheet:
        """Names come from the index or a column, as for a file. An unnamed Series is the column `group`."""
        from mixsieve.data.frames import sheet_from_frame

        return sheet_from_frame(frame, name, matrix_samples)

    def column(self, name: str) -> tuple[str, ...]:
        """One column's cells, in the order of `samples`."""
        return self.columns[self.header(name)]

    def header(self, name: str) -> str:
        """A column's name as the sheet spells it."""
        headers = list(self.columns)
        return headers[find_name(name, headers, owner=self.name)]

    def find(self, name: str) -> str | None:
        """`header`, or None if there is no such column."""
        try:
            return self.header(name)
        except InputError:
            return None

    def in_order(self) -> SampleSheet:
        """With its rows in the order of the samples' names."""
        return self._rows(sorted(range(len(self.samples)), key=self.samples.__getitem__))

    def only(self, samples: Iterable[str]) -> SampleSheet:
        """The rows of these samples."""
        wanted = set(samples)
        return self._rows([row for row, sample in enumerate(self.samples) if sample in wanted])

    def _rows(self, rows: Sequence[int]) -> SampleSheet:
        columns = {header: tuple(cells[row] for row in rows) for header, cells in self.columns.items()}
        return SampleSheet(self.name, tuple(self.samples[row] for row in rows), columns)

    def positions_in(self, matrix: Matrix) -> Integers:
        """The matrix column of each of this sheet's samples. The matrix may have more."""
        if twice := repeated(self.samples):
            raise InputError(f"`{self.name}` names {quoted(twice)} more than once. Give each sample one row.")
        positions = {sample: position for position, sample in enumerate(matrix.samples)}
        if lacking := [sample for sample in self.samples if sample not in positions]:
            raise InputError(self._mismatch(lacking, matrix))
        return np.array([positions[sample] for sample in self.samples], dtype=np.intp)

    def _mismatch(self, lacking: list[str], matrix: Matrix) -> str:
        how_many = count(len(lacking), "sample")
        problem = f"`{self.name}` names {how_many} that `{matrix.name}` lacks: {quoted(lacking)}."
        if demoted := [sample for sample in lacking if sample in matrix.annotations]:
            return (
                f"{problem} {quoted(demoted)} was read as annotation. If it is a sample, use "
                + option("layout.sample_columns")
                + "."
            )
        named = set(self.samples)
        unclaimed = [sample for sample in matrix.samples if sample not in named]
        if not unclaimed:
            return f"{problem} Remove those rows from the sheet, or add the samples to the matrix."
        offered = near_misses(lacking, unclaimed) or unclaimed
        listed = f"{quoted(offered[:-1])} and `{offered[-1]}`" if 1 < len(offered) <= 5 else quoted(offered)
        return f"{problem} The matrix has {listed}. Make the names match."
