"""From the p-values of the tested genes to their q-values, with or without weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mixsieve.fdr.hidden import HiddenPattern
from mixsieve.fdr.qvalues import estimate_null_share, q_values
from mixsieve.fdr.weights import LAMBDA, learn_weights
from mixsieve.numeric import Floats

# A hidden pattern's strength at which its lean starts to count in π0, and at which it counts in full.
_WEAK, _DOMINANT = 0.1, 0.25
# Its strength among the favoured genes at which the weights are taken to chase it, and at which they are dropped.
_CHASING, _CAUGHT = 0.25, 0.35
# With very few samples, a hidden pattern can fall in line with the groups and leave no trace in the residuals.
# Up to the first of these residual df, the weights therefore lower π0 only half as far, in logs.
_BLIND_DF, _SIGHTED_DF = 4, 7


@dataclass(frozen=True, eq=False)
class Adjustment:
    """One value for each tested gene."""

    q_value: Floats
    null_share: float
    """π0, the estimated share of unchanged genes; with weights, their share of the weight."""
    weight: Floats | None = None
    faded: bool = False
    """Whether a hidden pattern took away most of the weights' effect."""


def adjust(p_values: Floats, *, storey: bool) -> Adjustment:
    """Storey's q-values, or Benjamini and Hochberg's."""
    null_share = estimate_null_share(p_values) if storey else 1.0
    return Adjustment(q_values(p_values, null_share), null_share)


def adjust_with_weights(
    p_values: Floats,
    covariates: Sequence[Floats],
    *,
    storey: bool,
    residual_df: int,
    hidden: HiddenPattern | None,
    any_change: float,
) -> Adjustment:
    """Weighted q-values. `any_change` is an unweighted p-value for the hypothesis that no gene changed.

    No q-value is lower than that, so weights can lengthen a list, but never make one out of nothing.
    """
    weights = learn_weights(p_values, covariates)
    trust = 1.0
    if hidden is not None:
        trust = float(np.interp(hidden.strength(weights), [_CHASING, _CAUGHT], [1, 0]))
        weights = weights**trust
        weights /= np.sort(weights).mean()
    null_share = _weighted_null_share(p_values, weights, residual_df, hidden) if storey else 1.0
    weighted = np.where(p_values <= LAMBDA, p_values / weights, np.inf)
    return Adjustment(
        np.maximum(q_values(weighted, null_share), any_change), null_share, weights, trust < 0.5
    )


def _weighted_null_share(
    p_values: Floats, weights: Floats, residual_df: int, hidden: HiddenPattern | None
) -> float:
    """Weights lower π0 by favouring changed genes. Each doubt raises it again."""

    def seen_in(p: Floats) -> float:
        """Storey's estimate plus its standard error, which is large when few genes carry the weight."""
        high = np.sort(np.append(weights[p > LAMBDA], weights.max()))
        return float(high.sum() + np.sqrt(np.square(high).sum())) / (len(p) * (1 - LAMBDA))

    def raised(share: float, toward: float, doubt: float) -> float:
        return share * max(toward / share, 1) ** doubt

    share, unweighted = seen_in(p_values), estimate_null_share(p_values)
    if hidden is not None:
        doubt = float(np.interp(hidden.strength(), [_WEAK, _DOMINANT], [0, 1]))
        share = raised(share, seen_in(hidden.p_value), doubt)
    return min(
        raised(share, unweighted, float(np.interp(residual_df, [_BLIND_DF, _SIGHTED_DF], [0.5, 0]))), 1
    )
