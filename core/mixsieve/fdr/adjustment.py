"""From the p-values of the tested genes to their q-values, with or without weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mixsieve.citations import cite
from mixsieve.fdr.hidden import HiddenPattern, find_hidden_pattern
from mixsieve.fdr.qvalues import estimate_null_share, q_values
from mixsieve.fdr.weights import LAMBDA, learn_weights
from mixsieve.messages import aside
from mixsieve.numeric import Flags, Floats
from mixsieve.testing import METHODS, Scores, Trial
from mixsieve.testing.moderated import moderated_scores, trend_prior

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
    methods: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def adjust(p_values: Floats, *, storey: bool) -> Adjustment:
    """Storey's q-values, or Benjamini and Hochberg's."""
    null_share = estimate_null_share(p_values) if storey else 1.0
    return Adjustment(
        q_values(p_values, null_share), null_share, methods=_said("P-values", null_share, storey)
    )


def _said(p_values: str, null_share: float, storey: bool) -> tuple[str, ...]:
    if not storey:
        return (f"{p_values} were adjusted by the Benjamini–Hochberg procedure ({cite('bh')}).",)
    return (
        f"{p_values} were converted to q-values ({cite('qvalue')}).",
        f"The share of unchanged genes was estimated at {null_share:.2f}.",
    )


def weigh(
    trial: Trial, tested: Flags, scores: Scores, test: str, *, storey: bool, centred: bool
) -> Adjustment:
    """Weighted q-values, from the covariates that the test allows."""
    effects, p_values = trial.effects.take(tested), scores.p_value
    assert p_values is not None
    covariates = {} if centred else {"mean": effects.mean}
    if not METHODS[test].borrows:
        covariates = {"variance without regard to the groups": np.log(effects.null_variance)} | covariates
    elif test == "reference" and scores.used_reference:
        # It comes from other arrays, and this test's p-values allow for it. The paper's tests' do not.
        reference = trial.reference.take(tested)
        noise = np.log(np.where(reference.known, reference.mixture_variance, np.nan))
        covariates["variance in the reference"] = np.nan_to_num(noise, nan=np.nanmedian(noise))
    # Of the tests here, limma's plain trend test is the least often misled by ties and floors.
    steady = moderated_scores(effects, trend_prior(effects, robust=False)).p_value
    assert steady is not None
    adjustment = adjust_with_weights(
        p_values,
        list(covariates.values()),
        storey=storey,
        residual_df=trial.design.residual_df,
        hidden=find_hidden_pattern(trial.values, np.flatnonzero(tested), trial.design, effects),
        any_change=float(q_values(np.nan_to_num(steady, nan=1)).min()),
    )
    assert adjustment.weight is not None
    said = (
        f"Instead of being cut by a filter, each gene's p-value was weighted ({cite('weighting')}) by the gene's "
        f"place in Gaussian mixtures ({cite('adaptive_filter')}) of its {' and of its '.join(sorted(covariates))}. "
        "The weights were learned by cross-fitting, so that no gene's p-value set its own weight "
        f"({cite('cross_weighting')})."
        if np.ptp(adjustment.weight)
        else "Weights were to be learned for the genes, but all came out equal."
    )
    return replace(adjustment, methods=(said, *adjustment.methods))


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
    pattern = ", and allows for the strongest pattern in the residuals" * (hidden is not None)
    methods = (
        *_said("Weighted p-values", null_share, storey),
        *[f"That estimate errs upward by design{pattern}."] * storey,
        f"As safeguards, no gene with a p-value above {LAMBDA:g} could be called, and no adjusted value was "
        "allowed below the smallest unweighted Benjamini–Hochberg value of limma's trend test, so that weights "
        "could lengthen a list but not create one.",
    )
    faded = (
        "A strong pattern other than the groups, such as a batch or RNA quality, runs through the samples. "
        "To keep the false discovery rate, the weights were turned down, and fewer genes may be found. "
        "Look at the PCA; if you know the cause, allow for it as a block" + aside("blocks") + "."
    )
    q_value = np.maximum(q_values(weighted, null_share), any_change)
    return Adjustment(q_value, null_share, weights, methods, (faded,) * (trust < 0.5))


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
