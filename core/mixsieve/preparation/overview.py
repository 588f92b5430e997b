"""A first look at the samples: their distributions and their principal components."""

from dataclasses import dataclass

import numpy as np

from mixsieve.preparation.expression import Expression
from mixsieve.support.numeric import Floats, Integers, row_blocks
from mixsieve.support.parallel import in_threads

_VARIABLE_GENES = 500
_GRID = 200


@dataclass(frozen=True, eq=False)
class Densities:
    x: Floats
    curves: Floats
    """(samples, len(x))."""


@dataclass(frozen=True, eq=False)
class Projection:
    samples: tuple[str, ...]
    scores: Floats
    """(samples, components)."""
    shares: Floats
    """Each one's share of the variance."""
    genes: int
    """How many genes it rests on."""


def sample_densities(expression: Expression) -> Densities:
    """Each sample's smoothed histogram, over the range of all but the most extreme genes."""
    values, (_, means, variances) = expression.values, expression.moments
    known = np.isfinite(means)
    reach = 2 * np.sqrt(np.nan_to_num(variances[known]))
    low, high = 0.0, 0.0
    if known.any():
        low, high = np.quantile(means[known] - reach, 0.002), np.quantile(means[known] + reach, 0.998)
    margin = 0.06 * (high - low) or 0.5
    x, step = np.linspace(low - margin, high + margin, _GRID, retstep=True)
    starts, bins = np.arange(values.shape[1]) * (_GRID + 2), values.shape[1] * (_GRID + 2)

    def counts(rows: slice) -> Integers:
        # The two outer bins take what lies beyond the grid, which counts but is not drawn.
        places = np.clip((values[rows] - x[0]) / step + 1.5, 0, _GRID + 1) + starts
        return np.bincount(places[~np.isnan(places)].astype(np.intp), minlength=bins)

    # Each block has all the bins to clear, so those of a wide table stay long.
    blocks = list(row_blocks(len(values), min(values.shape[1], 128)))
    table = sum(in_threads(counts, blocks), np.zeros(bins)).reshape(-1, _GRID + 2)
    width = 2.5 * max(10_000 / len(values), 1) ** 0.25
    kernel = np.exp(-((np.subtract.outer(x, x) / step / width) ** 2) / 2)
    smooth = table[:, 1:-1] @ (kernel / kernel.sum(axis=1, keepdims=True))
    return Densities(x, smooth / step / np.maximum(table.sum(axis=1, keepdims=True), 1))


def principal_components(expression: Expression, components: int = 2) -> Projection:
    """Of the most variable genes, centred but not scaled. A missing value counts as its gene's mean."""
    counts, means, variances = expression.moments
    squares = np.nan_to_num(variances) * (counts - 1)
    # Sorted by their values, so that the order of the file's rows cannot matter.
    rows = np.lexsort((expression.values[:, 0], means, -squares))[:_VARIABLE_GENES]
    centred = np.nan_to_num(expression.values[rows] - means[rows, None])
    first = slice(None, -components - 1, -1)
    if centred.shape[1] <= len(rows):
        sizes, directions = np.linalg.eigh(centred.T @ centred)
        leading = directions[:, first] * np.sqrt(np.maximum(sizes[first], 0))
    else:
        leading = centred.T @ np.linalg.eigh(centred @ centred.T)[1][:, first]
    scores = np.pad(leading, ((0, 0), (0, components - leading.shape[1])))
    scores *= np.sign(scores[np.abs(scores).argmax(axis=0), np.arange(components)])
    shares = np.square(scores).sum(axis=0) / (np.square(centred).sum() or 1)
    scores[:, shares < 1e-12] = 0
    return Projection(expression.samples, scores, shares, len(rows))
