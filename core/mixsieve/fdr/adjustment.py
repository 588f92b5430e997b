"""From the p-values of the tested genes to their q-values, with or without weights."""

from dataclasses import dataclass

import numpy as np

from mixsieve.citations import cite
from mixsieve.fdr.qvalues import estimate_null_share, q_values
from mixsieve.numeric import Flags, Floats

_LAMBDA = 0.5


@dataclass(frozen=True, eq=False)
class Adjustment:
    """One value for each tested gene."""

    q_value: Floats
    null_share: float
    """π0, the estimated share of unchanged genes; with weights, their share of the weight."""
    weight: Floats | None
    methods: tuple[str, ...]


def adjust(
    p_values: Floats, *, storey: bool, weights: Floats | None = None, barred: Flags | None = None
) -> Adjustment:
    """Storey's q-values, or Benjamini and Hochberg's. A `barred` gene gets 1."""
    null_share, weighted = 1.0, p_values
    if weights is not None and len(weights):
        weights = weights / np.sort(weights).mean()
        weighted = p_values / weights
        # Storey's estimate. The largest weight is his "+ 1": the share errs upward, and is never 0.
        high = np.sort(weights[p_values > _LAMBDA]).sum() + weights.max()
        null_share = min(float(high) / (len(weights) * (1 - _LAMBDA)), 1) if storey else 1
    elif storey:
        null_share = estimate_null_share(p_values)
    adjusted = q_values(weighted if barred is None else np.where(barred, np.inf, weighted), null_share)
    kind = "P-values" if weights is None else "Weighted p-values"
    methods: tuple[str, ...] = (f"{kind} were adjusted by the Benjamini–Hochberg procedure ({cite('bh')}).",)
    if storey:
        share = "share of unchanged genes" if weights is None else "unchanged genes' share of the weight"
        methods = (
            f"{kind} were converted to q-values ({cite('qvalue')}).",
            f"The {share} was estimated at {null_share:.2f}.",
        )
    return Adjustment(adjusted, null_share, weights, methods)
