"""The default test with a reference. The formulas are in docs/priors.md."""

import numpy as np

from mixsieve.citations import cite
from mixsieve.model.effects import Effects
from mixsieve.numeric import Floats
from mixsieve.reference.gene_summary import ReferenceSummary
from mixsieve.testing.learned_prior import LearnedPrior, learn_prior
from mixsieve.testing.moderated import moderated, posterior_variance
from mixsieve.testing.scores import Scores, against
from mixsieve.trends import Regression

# The chance that the reference misleads about a gene, and that a gene's groups differ in state by accident.
_MISLED = 0.3
_SWITCHED = 0.1
# What a gene gains in rank, in units of t, for each unit of log variance above the others'.
_RESPONSIVE = 0.5


_METHODS = (
    f"This is a moderated test ({cite('moderated')}) whose prior was learned from the experiment, by regressing the "
    "genes' variances on their means and on their levels, variances and co-variation in the reference, which include "
    f"the variance within each gene's Gaussian mixture components ({cite('gmixbayes')}).",
    "Its p-values allow for genes that switch between states, for noise that many genes share, and for the "
    "reference being wrong about a gene.",
    "Genes were ranked by the statistic less that shared noise, with a gain for genes that vary more, so their order "
    "differs from that of the p-values.",
)


def reference_test(effects: Effects, reference: ReferenceSummary) -> Scores | None:
    """Test each gene with a prior learned from a reference that is aligned to the same genes.

    A gene that the reference lacks gets the moderated test. None if the reference is of no use.
    """
    trend = moderated(effects)
    assert trend.p_value is not None
    assert trend.prior is not None
    informed = reference.known & ~np.isnan(trend.statistic)
    # One order for any order of the rows, so that every sum rounds alike.
    keys = (reference.global_variance, reference.mean, effects.difference, effects.variance, effects.mean)
    genes = np.flatnonzero(informed)[np.lexsort([key[informed] for key in keys])]
    effects, reference = effects.take(genes), reference.take(genes)
    learned = learn_prior(effects, reference)
    if learned is None:
        return None

    statistic, p_value, prior = trend.statistic, trend.p_value, trend.prior
    rank_score = np.abs(_as_t(effects, statistic))
    statistic[genes], own_p, rank_score[genes] = _score(effects, reference, learned)
    p_value[genes] = _MISLED * p_value[genes] + (1 - _MISLED) * own_p
    prior.variance[genes], prior.df[genes] = learned.prior.variance, learned.prior.df
    return Scores(statistic, p_value, rank_score, prior, used_reference=True, methods=_METHODS)


def _as_t(effects: Effects, statistic: Floats) -> Floats:
    return statistic if effects.signed else np.sqrt(statistic)


def _score(
    effects: Effects, reference: ReferenceSummary, learned: LearnedPrior
) -> tuple[Floats, Floats, Floats]:
    """Each gene's t, p-value and rank_score."""
    variance = posterior_variance(effects, learned.prior)
    df = effects.df + learned.prior.df
    t = _as_t(effects, against(effects, variance, df).statistic)
    drift = _drift(t, reference.loadings) * effects.signed
    # Noise that all genes share is measured with the residual df alone, however many genes there are.
    doubt = 2 / np.maximum(effects.df, 2)

    widening = 1 + doubt * np.maximum(drift**2 - reference.shared, 0)
    jump = learned.prior.variance * np.maximum(reference.pooled_variance / reference.mixture_variance - 1, 0)
    steady, switched = (against(effects, noise * widening, df) for noise in (variance, variance + jump))
    assert steady.p_value is not None
    assert switched.p_value is not None

    removed = np.minimum(2 * doubt, 1)
    net = np.clip(np.abs(t) - np.sign(t) * removed * drift, 0, np.abs(t))
    # The more of a gene's noise is shared, the less of it is left once the drift is gone.
    precision = (1 - removed * np.minimum(reference.shared, 0.8)) ** -0.25
    variability = np.clip((learned.excess + np.log(variance / np.median(variance))) / 2, -3, 3)
    # The gain fades to nothing with the evidence, so a gene cannot rank on its variance alone.
    rank_score = net * precision / np.median(precision) + _RESPONSIVE * variability * np.minimum(net / 2, 1)
    return steady.statistic, (1 - _SWITCHED) * steady.p_value + _SWITCHED * switched.p_value, rank_score


def _drift(t: Floats, loadings: Floats) -> Floats:
    """The part of each t that follows the ways in which the reference's replicates differ."""
    # Genes that really changed get little say.
    weights = 1 / (1 + t**2 / (9 * np.median(t**2) or 1))
    return Regression(np.vstack([np.ones(len(t)), loadings.T]), weights).fit(t)
