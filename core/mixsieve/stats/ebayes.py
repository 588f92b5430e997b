"""limma's `eBayes` (Smyth 2004) to the letter. The priors of our own tests part from it at flat and gappy genes."""

from dataclasses import replace

import numpy as np

from mixsieve.model.effects import Effects
from mixsieve.stats.moderated import moderated_scores
from mixsieve.stats.scores import Prior, Scores
from mixsieve.stats.variance_ratio import solve_df, tail
from mixsieve.support.numeric import Floats, laid_out
from mixsieve.support.trends import Regression, natural_spline


def ebayes(effects: Effects, *, trend: bool) -> Scores:
    """Every gene with an estimate is tested, even one with no variance of its own."""
    prior = _prior(effects, np.nan_to_num(effects.mean) * trend)
    scores = moderated_scores(effects, prior)
    if effects.signed or not len(prior.df):
        return scores
    # Unlike its t-test, limma's F-test does not cap the degrees of freedom at those of all genes.
    return replace(
        scores, p_value=tail(scores.statistic, effects.hypothesis_df, effects.df + prior.df, upper=True)
    )


def _prior(effects: Effects, level: Floats) -> Prior:
    """From the mean and variance of log s², about a spline in the `level`."""
    from scipy.special import digamma, zeta

    # One order for any order of the rows, so that every sum rounds alike.
    order = np.lexsort((effects.df, effects.variance, level))
    level, usable = level[order], effects.df[order] > 0
    if (genes := int(usable.sum())) < 2:
        return Prior(effects.variance, np.zeros(len(order)))
    variance = effects.variance[order][usable]
    variance = np.maximum(variance, 1e-5 * (np.median(variance) or 1))
    halves, which = np.unique(effects.df[order][usable] / 2, return_inverse=True)
    logs = np.zeros(len(order))
    logs[usable] = np.log(variance) - (digamma(halves) - np.log(halves))[which]
    knots = min(1 + sum(genes >= enough for enough in (3, 6, 30)), len(np.unique(level[usable])))
    spline = Regression(natural_spline(level, knots, usable), usable.astype(float))
    fitted = spline.fit(logs)
    excess = np.square(logs - fitted)[usable].sum() / (genes - spline.rank) - zeta(2, halves)[which].mean()
    if excess > 0:
        df = solve_df(lambda df: zeta(2, df / 2), excess)
        expected = np.exp(fitted + digamma(df / 2) - np.log(df / 2))
    else:
        df, expected = np.inf, np.exp(fitted) if knots > 1 else np.full(len(order), variance.mean())
    return Prior(laid_out(expected, order, len(order)), np.full(len(order), df))
