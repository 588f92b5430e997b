"""Counts for a comparison: which genes have enough reads, the libraries' sizes, and each value's precision."""

from typing import cast

import numpy as np

from mixsieve.model import Design
from mixsieve.model.linear import model_of, residuals_of
from mixsieve.preparation.controls import Controls
from mixsieve.preparation.levels import levels_by, levels_of, sampled_genes
from mixsieve.support.numeric import Flags, Floats, bisect, by_blocks, by_level, in_blocks

FEWEST_READS = 10
"""At the median library's size. With fewer, the logarithm's bias differs with the depth."""
PRIOR_COUNT = 0.5
"""The one amount that leaves a count's logarithm unbiased to first order, whatever the depth."""

_DISPERSION_GENES = 2000


def samples_needed(design: Design) -> int:
    """The size of the smallest group or, along a trend, of its end. A gene may be on in those samples alone."""
    leverage = np.einsum("sc,cs->s", design.asked, np.linalg.pinv(design.asked)).max()
    smallest = max(1 / leverage, 2)
    return round(min(smallest, 10 + 0.7 * (smallest - 10)))


def enough_reads(counts: Floats, sizes: Floats, samples: int) -> Flags:
    """Whether a gene has `FEWEST_READS`, scaled to each library, in that many samples."""
    least = FEWEST_READS * sizes / np.median(sizes)
    return by_blocks(lambda rows: np.count_nonzero(counts[rows] >= least, axis=1) >= samples, counts)


def effective_sizes(
    counts: Floats, genes: Flags, totals: Floats, design: Design, controls: Controls
) -> Floats:
    """The libraries' sizes as the unchanged ones among the flagged genes have them, or the steady controls."""
    if controls.steady is None:
        rows = by_level(counts, sampled_genes(counts), among=genes, over=totals)
    else:
        rows = controls.usable(counts[controls.steady] > 0, design.samples)
    logs = log_counts(counts[rows], totals)
    weights = count_weights(logs, np.ones(len(rows), bool), totals, design)
    return totals * np.exp2(
        levels_of(logs, design, weights) if controls.steady is None else levels_by(logs, weights)
    )


def log_counts(counts: Floats, sizes: Floats, out: Floats | None = None) -> Floats:
    """log2 counts per million. `out` may be the counts themselves."""
    logs, scales = np.empty(counts.shape) if out is None else out, 1e6 / sizes
    in_blocks(lambda rows: np.log2((counts[rows] + PRIOR_COUNT) * scales, out=logs[rows]), counts)
    return logs


def count_weights(logs: Floats, genes: Flags, sizes: Floats, design: Design) -> Floats:
    """1 / (1 / fitted count + dispersion): the precision of each of the `log_counts`, if it is negative binomial.

    The one dispersion is that of the median of the flagged genes. Each gene's own variance then scales its weights.
    """
    from scipy.special import chdtri

    # A first fit by depth alone, so that a failed library cannot drag the fitted counts.
    model, depth = model_of(design), np.minimum(sizes / np.median(sizes), 1)

    def poisson(fitted: Floats) -> Floats:
        noise = np.divide(1e6 / sizes, np.exp2(fitted, out=fitted), out=fitted)
        noise[np.isnan(noise)] = 1
        # Below two reads, the error of a logarithm grows far more slowly.
        return np.minimum(noise, np.maximum(noise / 3, 0.55), out=noise)

    some = logs[by_level(logs, _DISPERSION_GENES, among=genes)]
    residuals, df = residuals_of(model, some, depth[None])
    some, residuals = some[df > 0], residuals[df > 0] / np.sqrt(depth)
    dfs, which = np.unique(df[df > 0], return_inverse=True)
    squares, noise, medians = (
        np.square(residuals * np.log(2)),
        poisson(some - residuals),
        chdtri(dfs, 0.5)[which],
    )

    def too_low(dispersion: float) -> bool:
        above = np.einsum("gs,gs->g", squares, 1 / (noise + np.exp(dispersion))) > medians
        return 2 * int(above.sum()) > len(some)

    # They are estimates, so half the digits do, in half the room.
    dispersion, weights = np.exp(bisect(too_low, -12, 4, 14)[0]), np.empty(logs.shape, np.float32)
    for rows, solution in model.solve(logs, depth[None]):
        weights[rows] = 1 / (poisson(logs[rows] - solution.residuals.T / np.sqrt(depth)) + dispersion)
    return cast(Floats, weights)
