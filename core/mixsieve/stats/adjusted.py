"""The default test: the moderated test under precision weights, less the shared noise that chance explains."""

from dataclasses import dataclass, replace

import numpy as np

from mixsieve.model import Design, Effects, Fit
from mixsieve.model.hidden import Alignment, Factors, alignment_of, find_factors
from mixsieve.model.linear import influence
from mixsieve.stats.learned_prior import LearnedPrior
from mixsieve.stats.moderated import moderated, posterior_variance, total_df, trend_prior
from mixsieve.stats.scores import Prior, Scores, against
from mixsieve.stats.spread import Spreads
from mixsieve.support.numeric import Flags, Floats, Integers, by_level, sum_by


@dataclass(frozen=True, eq=False)
class Noise:
    """What one fit's residuals say, for all its hypotheses. Arrays hold the genes of `rows`."""

    rows: Integers
    """The genes that have a variance, in an order that does not depend on the file's."""
    prior: Prior
    sd: Floats
    """The moderated one."""
    factors: Factors
    spreads: Spreads
    own_spreads: Spreads
    """The same, less the factors' shared parts."""
    overlaps: tuple[Floats, ...]
    """For each hypothesis (groups, groups), summing to 1. A row's sum is that group's share in its variance."""
    own_variance: Floats
    """The residual variance that a gene does not share with others."""


def noise_of(
    fit: Fit,
    design: Design,
    values: Floats,
    genes: Flags,
    weights: Floats,
    floored: Flags | bool = False,
    learned: LearnedPrior | None = None,
) -> Noise | None:
    """Of the flagged genes, given each sample's typical weight. None with subjects, whose noise has strata."""
    if fit.residuals is None:
        return None
    rows = by_level(values, ties=learned.excess if learned else None)
    known = rows[((genes | floored) & (fit.effects[0].df > 0))[rows]]
    rows = known[genes[known]]
    effects = fit.effects[0].take(rows)
    if np.count_nonzero(effects.variance) < 2:
        return None
    # The robust prior takes the ties of floored arrays for precision, and then lists genes under shuffled labels.
    # Genes on a floor have a say: without them, the trend is too low in the faintest genes that are tested.
    whole = trend_prior(fit.effects[0].take(known), robust=False)
    prior = Prior(whole.variance[genes[known]], whole.df[genes[known]])
    if learned:
        # A gene that no reference knows keeps the trend.
        variance, df = learned.prior.variance[rows], learned.prior.df[rows]
        prior = Prior(np.where(df > 0, variance, prior.variance), np.where(df > 0, df, prior.df))
    sd = np.sqrt(posterior_variance(effects, prior))
    factors = find_factors(fit.residuals, rows, sd, design.residual_df)
    (free, axes), cells = influence(design, fit.hypotheses, weights), design.cells.codes
    overlaps = tuple(
        sum_by(sum_by(np.square(each @ each.T), cells).T, cells) / each.shape[1] for each in axes
    )
    own_variance = factors.without(effects.variance, effects.df, factors.shared)[0]
    spreads = Spreads.of(fit.residuals, values, rows, cells, free)
    own_spreads = spreads
    if len(factors.shared):
        shared = factors.loadings.T * (1 - np.sqrt(1 - factors.shared)), factors.scores
        own_free = np.maximum(free - factors.shared @ factors.scores**2, 0)
        own_spreads = Spreads.of(fit.residuals, values, rows, cells, own_free, shared)
    return Noise(rows, prior, sd, factors, spreads, own_spreads, overlaps, own_variance)


def adjusted(
    effects: Effects, genes: Flags, noise: Noise | None, place: int, learned: LearnedPrior | None = None
) -> Scores:
    """The scores of the flagged genes, for the hypothesis in that place of the fit."""
    if noise is None:
        unit = np.exp(np.nan_to_num(learned.excess)) if learned else np.ones(len(genes))
        scores = moderated(_divided(effects, unit).take(genes), robust=False)
        error = None if scores.standard_error is None else scores.standard_error * np.sqrt(unit[genes])
        return replace(scores, standard_error=error, used_reference=bool(learned))
    plain, prior, alignment, widening = effects.take(noise.rows), noise.prior, None, 1.0
    left, spreads = plain, noise.spreads
    if plain.signed:
        alignment = alignment_of(noise.factors, plain.difference / np.sqrt(plain.unscaled_variance), noise.sd)
        left, prior, widening = without_factors(plain, prior, alignment)
        # A factor can be much of one group's noise and little of another's, so that they are alike no longer.
        spreads = spreads.toward(noise.own_spreads, alignment.share)
    variance, df, own_df = spreads.corrected(
        posterior_variance(left, prior), total_df(left, prior), noise.overlaps[place], plain.hypothesis_df
    )
    scores = against(left, variance * widening, df, own_df)
    whole = replace(
        scores, prior=prior, difference=left.difference, alignment=alignment, used_reference=bool(learned)
    )
    return whole.laid_out(noise.rows, len(genes)).take(genes)


def without_factors(plain: Effects, prior: Prior, alignment: Alignment) -> tuple[Effects, Prior, float]:
    """The fits and their prior, less what `alignment` removes; and the factor by which that widens their variance."""
    variance, df = alignment.factors.without(plain.variance, plain.df, alignment.removed)
    shift = np.einsum("k,kg->g", alignment.slopes, alignment.factors.loadings) * np.sqrt(
        plain.unscaled_variance
    )
    left = replace(plain, difference=plain.difference - shift, variance=variance, df=df)
    # The prior falls as the average variance did. Its df stay: a variance less a part of a factor is steadier
    # than its own df say, which a new fit would mistake for the genes being alike.
    varied = plain.variance > 0
    prior = Prior(prior.variance * np.mean(variance[varied] / plain.variance[varied]), prior.df)
    # The loadings are measured with noise, which the shift brings along.
    return left, prior, 1 + float(np.square(alignment.slopes).sum())


def _divided(effects: Effects, variance: Floats) -> Effects:
    """The fits in units that even out what the reference expects, so that each stratum can keep its trend."""
    return replace(
        effects,
        difference=effects.difference / np.sqrt(variance),
        mean_square=effects.mean_square / variance,
        variance=effects.variance / variance,
        strata=tuple(replace(each, variance=each.variance / variance) for each in effects.strata),
    )
