"""How much each value counts: less in a noisy group, in a sample that failed, and where reads are few."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from mixsieve.errors import InputError
from mixsieve.model import Design
from mixsieve.model.linear import influence, model_of, residuals_of
from mixsieve.preparation.expression import Expression
from mixsieve.support.messages import aside
from mixsieve.support.numeric import Flags, Floats, Rows, Unstored, by_level
from mixsieve.support.text import quoted

NOISY = 6.0
"""Up to this many times its group's median variance, a sample counts in full.

Real samples differ that much through shared noise, and weights that follow it make two alike samples look precise.
"""

_ROUNDS = 8
_GENES = 2000
# Measured groups do not differ a millionfold in variance.
_NO_NOISE = 1e-6


@dataclass(frozen=True, eq=False)
class Precision:
    weights: Rows
    """One row for each gene, or one for all."""
    typical: Floats
    """Each sample's weight in a typical gene."""
    worth: Floats
    """What each sample tells, over what the median sample does."""
    floored: Flags | bool = False
    """The genes that are not tested for lying on a detection floor."""


def precision_of(expression: Expression, design: Design, genes: Flags) -> Precision:
    """From the residuals of the flagged genes."""
    rows = by_level(expression.values, _GENES, among=genes)
    counted, cells = expression.weights, design.cells.codes
    by_reads = np.ones((1, len(cells))) if counted is None or not len(rows) else counted[rows].astype(float)
    depth = np.median(by_reads / by_reads.mean(axis=1, keepdims=True), axis=0)
    variances = _sample_variances(expression.values[rows], design, by_reads, depth)

    usual = np.array([_median_nearest_one(variances[cells == cell]) for cell in range(cells.max() + 1)])
    if (still := usual[cells] < _NO_NOISE * usual.max()).any():
        raise InputError(
            f"{quoted(compress(design.samples, still))} do not differ at all, as when each sample was divided by "
            "its own control. Use the values from before that step, or allow for the column of pairs"
            + aside("blocks")
            + "."
        )
    excess = variances / usual[cells]
    # 1 up to NOISY; then falling with no step, to meet 1 / variance at NOISY squared.
    alone = np.clip((NOISY / excess) ** 2, np.minimum(1 / excess, 1), 1)
    # A failed library's logarithms hardly vary, and must not make its group look precise.
    of_group = np.bincount(cells, depth * variances * alone) / np.bincount(cells, depth)
    weights = alone / of_group[cells]
    worth = depth / variances / np.quantile(depth / variances, 0.5, method="lower")
    if counted is None:
        return Precision(weights[None], weights * depth, worth, expression.faint)
    return Precision(Unstored(len(counted), lambda rows: counted[rows] * weights), weights * depth, worth)


def _median_nearest_one(variances: Floats) -> float:
    """Where half a group is noisy, the study's other samples say which half is the usual one."""
    ordered = np.sort(variances)
    return float(np.clip(1, ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]))


def _sample_variances(values: Floats, design: Design, weights: Floats, depth: Floats) -> Floats:
    """Each sample's variance over the median sample's, by restricted maximum likelihood."""
    model, variances, present = model_of(design), np.ones(values.shape[1]), ~np.isnan(values)
    for _ in range(_ROUNDS if len(values) else 0):
        residuals, df = residuals_of(model, values, weights / variances)
        squares = np.square(residuals)
        varied = (np.einsum("gs->g", squares) > 0) & (df > 0)
        # Each gene's df are shared out among its samples: as its squares are, and as the design would have it.
        seen, due = (
            np.einsum("gs,g->s", part, df[varied] / np.einsum("gs->g", part))
            for part in (squares[varied], present[varied] * influence(design, (), depth / variances)[0])
        )
        # One imagined gene that fits keeps a sample with no residual at 1.
        variances *= (seen + 1) / (due + 1)
        variances /= np.median(variances)
    return variances
