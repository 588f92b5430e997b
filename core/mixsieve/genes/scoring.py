"""The test of gene sets. Each set gets one score a sample, and that score is tested as a gene would be.

The noise is measured across the samples, so correlation among a set's genes is part of it. With no prior and no hidden
factors this is limma's fry (Wu et al. 2010), but for the genes' scales.
"""

from dataclasses import replace

import numpy as np

from mixsieve.genes.membership import Membership
from mixsieve.model import Effects, fit_model
from mixsieve.model.hidden import Alignment
from mixsieve.model.linear import model_of, residuals_of
from mixsieve.stats.adjusted import without_factors
from mixsieve.stats.fitting import HypothesisFit
from mixsieve.stats.moderated import posterior_variance, trend_prior
from mixsieve.stats.scores import Prior, Scores, against
from mixsieve.support.numeric import Floats, Integers, Rows

MOST_PRIOR_DF = 4.0
"""The sets all share the same few samples' noise, so their agreement on a variance is worth less than it seems."""

_FEWEST_FOR_A_PRIOR = 30


def gene_prior(fit: HypothesisFit, rows: Integers) -> Prior:
    """Of these genes' variances: the comparison's own, if it has one."""
    if fit.shared.noise is None:
        return trend_prior(fit.effects.take(rows), robust=False)
    places = np.zeros(len(fit.shared.genes), np.intp)
    places[fit.shared.noise.rows] = np.arange(len(fit.shared.noise.rows))
    return Prior(fit.shared.noise.prior.variance[places[rows]], fit.shared.noise.prior.df[places[rows]])


def standardised(fit: HypothesisFit, rows: Integers, weights: Rows, prior: Prior) -> Floats:
    """(genes, samples): the weighted residuals if the hypothesis is true, over each gene's moderated SD.

    A missing value gives 0. The SD includes the effect, so it is blind to the labels, and no one gene can carry a set.
    """
    null = model_of(fit.shared.design, [fit.hypothesis]).under_null()
    residuals, df = residuals_of(
        null, fit.shared.values[rows], weights if len(weights) == 1 else weights[rows]
    )
    variance = np.einsum("gs,gs->g", residuals, residuals) / np.maximum(df, 1)
    sd = np.sqrt(posterior_variance(replace(fit.effects.take(rows), variance=variance, df=df), prior))
    return residuals / np.where(sd > 0, sd, np.inf)[:, None]


def score_sets(
    sets: Membership, fit: HypothesisFit, genes: Floats, typical: Floats, alignment: Alignment | None
) -> Scores:
    """From the `standardised` genes, and each sample's weight in a typical gene."""
    scores = sets.matrix @ genes / sets.sizes[:, None] / np.sqrt(typical)
    linear = fit_model(scores, fit.shared.design, typical, residuals=alignment is not None)
    # The prior follows a set's size, as a gene's follows its mean.
    effects = replace(linear.effects[fit.place], mean=np.log(sets.sizes))
    prior, widening = _set_prior(effects), 1.0
    if alignment and linear.residuals is not None and (effects.variance > 0).any():
        loadings = np.einsum("ks,gs->kg", alignment.factors.scores, linear.residuals)
        effects, prior, widening = without_factors(
            effects, prior, replace(alignment, factors=replace(alignment.factors, loadings=loadings))
        )
    return against(effects, posterior_variance(effects, prior) * widening, effects.df + prior.df)


def _set_prior(effects: Effects) -> Prior:
    if np.count_nonzero(effects.variance > 0) < _FEWEST_FOR_A_PRIOR:
        return Prior(effects.variance, np.zeros(len(effects.df)))
    prior = trend_prior(effects, robust=False)
    return Prior(prior.variance, np.minimum(prior.df, MOST_PRIOR_DF))
