"""Array types, and the row blocks that keep work on a large matrix inside the processor's cache."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Flags = NDArray[np.bool_]
Texts = NDArray[np.object_]
Columns = dict[str, NDArray[Any]]
"""A table, by its headers."""

_BLOCK_VALUES = 2**17


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices that cover `rows` rows of `width` values, about a megabyte at a time."""
    step = max(1, _BLOCK_VALUES // max(1, width))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def row_moments(values: Floats) -> tuple[Integers, Floats, Floats]:
    """Each row's number of values, mean and sample variance, leaving out NaN.

    The mean of no values and the variance of fewer than two are NaN. A constant row's variance is exactly 0.
    """
    rows, width = values.shape
    counts, means, variances = np.empty(rows, np.intp), np.empty(rows), np.empty(rows)
    for block in row_blocks(rows, width):
        lowest = np.fmin.reduce(values[block], axis=1)
        shifted = values[block] - lowest[:, None]
        missing = np.isnan(shifted)
        n = width - missing.sum(axis=1)
        shifted[missing] = 0
        centre = shifted.sum(axis=1) / np.maximum(n, 1)
        shifted -= centre[:, None]
        shifted[missing] = 0
        counts[block], means[block] = n, lowest + centre
        variances[block] = np.where(n > 1, np.square(shifted).sum(axis=1) / np.maximum(n - 1, 1), np.nan)
    return counts, means, variances
