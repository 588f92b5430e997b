"""Array types, and the row blocks that keep work on a large matrix inside the processor's cache."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mixsieve.support.parallel import in_threads

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Flags = NDArray[np.bool_]
Texts = NDArray[np.object_]
Columns = dict[str, NDArray[Any]]
"""A table, by its headers."""

_BLOCK_VALUES = 2**17
# Along rows shorter than this, NumPy's sums are several times slower than across them.
_SHORT_ROW = 32


@dataclass(frozen=True, eq=False)
class Unstored:
    """A table as large as the matrix, whose rows are worked out when they are asked for."""

    rows: int
    work: Callable[[Integers | Flags | slice], Floats]

    def __len__(self) -> int:
        return self.rows

    def __getitem__(self, rows: Integers | Flags | slice) -> Floats:
        return self.work(rows)


Rows = Floats | Unstored


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices that cover `rows` rows of `width` values, about a megabyte at a time."""
    step = max(1, _BLOCK_VALUES // max(1, width))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def by_blocks(work: Callable[[slice], NDArray[Any]], values: NDArray[Any]) -> NDArray[Any]:
    """What `work` gives for each of the `row_blocks` of a table, end to end along the last axis."""
    return np.concatenate(list(in_threads(work, list(row_blocks(*values.shape)) or [slice(0)])), axis=-1)


def in_blocks(work: Callable[[slice], object], values: NDArray[Any]) -> None:
    """The same for work that fills its own rows of a table."""
    for _ in in_threads(work, list(row_blocks(*values.shape))):
        pass


def take_columns(values: Floats, columns: Integers) -> Floats:
    """As a new table."""
    taken = np.empty((len(values), len(columns)))
    in_blocks(lambda rows: values[rows].take(columns, axis=1, out=taken[rows], mode="clip"), values)
    return taken


def row_gaps(values: Floats) -> Integers:
    """Each row's number of missing values."""

    def gaps(rows: slice) -> Integers:
        missing = np.isnan(values[rows])
        return missing.sum(axis=1) if missing.any() else np.zeros(len(missing), np.intp)

    return by_blocks(gaps, values)


def exact_sums(values: Floats, rows: Flags | None = None) -> Floats:
    """Each column's sum of its values above 0 in the flagged rows, whatever their order.

    The values are first rounded to the finest step at which no sum is rounded. Counts stay as they are.
    """
    highest = np.fmax.reduce(values, axis=None, initial=0)
    coarse = np.ldexp(1.0, np.frexp(highest * max(len(values), 1))[1])

    def sums(block: slice) -> Floats:
        rounded = (values[block] if rows is None else values[block][rows[block]]) + coarse
        rounded -= coarse
        rounded[~(rounded > 0)] = 0
        return np.asarray(np.einsum("gs->s", rounded)[:, None])

    return np.asarray(by_blocks(sums, values).sum(axis=1))


def row_moments(values: Floats) -> tuple[Integers, Floats, Floats]:
    """Each row's number of values, mean and sample variance, leaving out NaN.

    The mean of no values and the variance of fewer than two are NaN. A constant row's variance is exactly 0.
    """

    def moments(rows: slice) -> Floats:
        block = np.array(values[rows], order="F" if values.shape[1] < _SHORT_ROW else "C", dtype=float)
        lowest = np.fmin.reduce(block, axis=1)
        block -= lowest[:, None]
        missing = np.nonzero(gaps) if (gaps := np.isnan(block)).any() else (np.zeros(0, np.intp),) * 2
        n = values.shape[1] - np.bincount(missing[0], minlength=len(block))
        block[missing] = 0
        centre = _row_sums(block) / np.maximum(n, 1)
        block -= centre[:, None]
        block[missing] = 0
        block *= block
        return np.array(
            [n, lowest + centre, np.where(n > 1, _row_sums(block) / np.maximum(n - 1, 1), np.nan)]
        )

    counts, means, variances = by_blocks(moments, values)
    return counts.astype(np.intp), means, variances


def _row_sums(block: Floats) -> Floats:
    """Short rows are summed from left to right, also where a block has only one."""
    return sum(block.T, np.zeros(len(block))) if block.shape[1] < _SHORT_ROW else block.sum(axis=1)


def mean_of(values: Floats, axis: int) -> Floats:
    """Leaving out NaN. The mean of no values is 0."""
    present = ~np.isnan(values)
    return values.sum(axis, where=present) / np.maximum(present.sum(axis), 1)


def sum_by(values: NDArray[Any], codes: Integers) -> NDArray[Any]:
    """(rows, distinct codes): the sums of the columns that share a code, by rising code. Flags are counted."""
    order = np.argsort(codes, kind="stable")
    starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
    if values.dtype == bool and not values.any():  # as the gaps of most tables are
        return np.zeros((len(values), len(starts)), np.intp)
    return np.add.reduceat(
        values.take(order, axis=1).astype(np.result_type(values, np.intp), copy=False), starts, axis=1
    )


def by_level(
    values: Floats,
    most: int | None = None,
    *,
    among: Flags | None = None,
    less: Floats | float = 0.0,
    over: Floats | float = 1.0,
    ties: Floats | None = None,
) -> Integers:
    """The rows (`among` those flagged) by rising mean, or at most so many of them, evenly spaced.

    Each column may first be taken `less` an amount, or `over` one. The columns count slightly differently, so that
    only equal rows tie, and the file's order cannot matter. Where something else tells such rows apart, give `ties`.
    """
    tilt = 1 + np.sin(np.arange(values.shape[1]) + 1.0) / 100
    scaled = tilt / over

    total = np.einsum("gs,s->g", np.ones((1, len(tilt))), tilt)

    def means(block: slice) -> Floats:
        """Weighted, so that a constant added to all values moves rows with and without gaps alike."""
        rows = np.subtract(values[block], less, order="C")
        if not (missing := np.isnan(rows)).any():
            return np.einsum("gs,s->g", rows, scaled) / total
        rows[missing] = 0
        return np.einsum("gs,s->g", rows, scaled) / np.maximum(np.einsum("gs,s->g", 1.0 - missing, tilt), 0.5)

    levels = by_blocks(means, values)
    order = np.argsort(levels) if ties is None else np.lexsort((ties, levels))
    order = order if among is None else order[among[order]]
    return order[:: 1 if most is None else max(1, -(-len(order) // most))]


def end_to_end(parts: Sequence[Mapping[str, NDArray[Any]]]) -> Columns:
    """Blocks of rows, each with the same named arrays, as one. Masked cells stay masked."""
    return {
        name: (np.ma if hasattr(first, "mask") else np).concatenate([part[name] for part in parts])
        for name, first in parts[0].items()
    }


def bisect(too_low: Callable[[float], object], low: float, high: float, steps: int) -> tuple[float, float]:
    """The interval, halved that many times, in which `too_low` turns false. SciPy's would take long to import."""
    for _ in range(steps):
        middle = (low + high) / 2
        low, high = (middle, high) if too_low(middle) else (low, middle)
    return low, high


def laid_out(values: Floats | None, rows: Flags | Integers, genes: int) -> Floats:
    """The values of some genes among all, with NaN for the others."""
    full = np.full(genes, np.nan)
    if values is not None:
        full[rows] = values
    return full
