"""Each gene's linear model, under a weight for each value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, pairwise, starmap

import numpy as np

from mixsieve.model import subjects
from mixsieve.model.design import Design
from mixsieve.model.effects import Effects, Stratum
from mixsieve.model.hypotheses import Hypothesis, hypotheses_of
from mixsieve.model.least_squares import LinearModel, Solution
from mixsieve.support.numeric import Floats, Rows, row_moments
from mixsieve.support.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Fit:
    hypotheses: tuple[Hypothesis, ...]
    effects: tuple[Effects, ...]
    """One for each hypothesis."""
    correlation: float | None = None
    """With subjects, the typical gene's correlation between two samples of one."""
    residuals: Floats | None = None
    """If asked for: each times the root of its weight, and 0 where a value is missing."""


def fit_model(
    values: Floats,
    design: Design,
    weights: Rows | None = None,
    *,
    residuals: bool = False,
    progress: Progress = silent,
) -> Fit:
    """Fit (genes, samples) log2 values, with NaN for missing.

    `weights` are precisions: one for each value, or one for each sample. A weight of 0 leaves a value out.
    """
    weights = np.ones(values.shape[1]) if weights is None else weights
    weights = np.atleast_2d(weights) if isinstance(weights, np.ndarray) else weights
    hypotheses = hypotheses_of(design)
    model = model_of(design, hypotheses)
    if not (nesting := subjects.nesting_of(design)):
        kept = np.empty(values.shape) if residuals else None
        return Fit(hypotheses, _effects(values, weights, model, hypotheses, progress, kept), residuals=kept)

    noise = partial(noise_about, values=values, weights=weights, progress=progress)
    within = [noise(replace(model, block=codes)) for codes in nesting]
    model = replace(model, block=nesting[0], block_variance=0)
    ratio = subjects.variance_ratio(design, noise(model), within[0])
    model = replace(model, block_variance=ratio)
    pooled = _effects(values, weights, model, hypotheses, progress)
    strata = subjects.strata_of(Stratum(pooled[0].variance, pooled[0].df), *within)
    effects = (
        subjects.in_strata(each, strata, subjects.shares_of(hypothesis, model, nesting))
        for each, hypothesis in zip(pooled, hypotheses, strict=True)
    )
    return Fit(hypotheses, tuple(effects), ratio / (1 + ratio))


def model_of(design: Design, hypotheses: Sequence[Hypothesis] = ()) -> LinearModel:
    """The design's fixed effects, with each hypothesis's rows scaled to a largest entry of 1."""
    means = len(design.levels.levels) * len(design.groups.levels)
    larger = [block for block in design.blocks if len(block.levels) > means and not design.subject]
    largest = max(larger, key=lambda block: len(block.levels), default=None)
    terms = np.ascontiguousarray(
        design.matrix([term for term in design.allowed_for if term is not largest]).T
    )
    rows = np.vstack([design.asked[:0], *(each.rows / _unit(each) for each in hypotheses)])
    rows = np.pad(rows, ((0, 0), (0, len(terms) - rows.shape[1])))
    if largest or design.subject:
        return LinearModel(terms, rows, largest.codes if largest else np.zeros(len(design.samples), np.intp))
    filled, cells = np.unique(terms[:means].argmax(axis=0), return_inverse=True)
    return LinearModel(terms[means:], rows[:, means:], cells, of_levels=rows[:, filled])


def noise_about(model: LinearModel, values: Floats, weights: Rows, progress: Progress = silent) -> Stratum:
    """Each gene's residual variance, with its df."""
    return _solve(values, weights, model.without_contrasts(), (), progress)[0]


def residuals_of(model: LinearModel, values: Floats, weights: Rows) -> tuple[Floats, Floats]:
    """As `Fit.residuals`, with each gene's df."""
    residuals = np.empty(values.shape)
    return residuals, _solve(values, weights, model, (), silent, residuals)[0].df


def any_effect(
    values: Floats, design: Design, weights: Floats | None = None
) -> tuple[Floats, Floats, Floats, Floats]:
    """The sum of squares and df of all that the design asks about, then those of the residuals."""
    weights = np.ones((1, values.shape[1])) if weights is None else weights
    fits = (noise_about(each, values, weights) for each in _without_and_with_questions(design))
    explained, left = subjects.strata_of(*fits)
    return (
        np.nan_to_num(explained.variance) * explained.df,
        explained.df,
        np.nan_to_num(left.variance) * left.df,
        left.df,
    )


def chance_of_effect(values: Floats, design: Design, least: float = 0) -> Floats:
    """Each row's p-value for all that the design asks about; 1 where that explains under `least` of the row."""
    from scipy.special import fdtrc

    explained, rank, left, df = any_effect(values, design)
    with np.errstate(divide="ignore", invalid="ignore"):
        chance = fdtrc(rank, df, explained / rank / (left / df))
    return np.where(explained >= least * (explained + left), chance, 1)


def asked_part(values: Floats, design: Design) -> Floats:
    """The part of each value that the design's questions explain, and 0 for a missing one."""
    ones = np.ones((1, values.shape[1]))
    without, whole = (residuals_of(each, values, ones)[0] for each in _without_and_with_questions(design))
    return without - whole


def _without_and_with_questions(design: Design) -> tuple[LinearModel, LinearModel]:
    return model_of(replace(design, group=None, by=None, trend=None)), model_of(design)


def influence(
    design: Design, hypotheses: Sequence[Hypothesis], weights: Floats
) -> tuple[Floats, list[Floats]]:
    """For a complete gene with one weight a sample: each sample's part of the df, and each hypothesis's axes.

    Those are (samples, its df) and orthonormal. Its sum of squares is that of the weighted values along them.
    """
    model = model_of(design, hypotheses)
    free, estimators = model.influence(weights)
    return free, [np.linalg.qr(estimators[rows].T)[0] for rows in _rows_of(hypotheses)]


def _effects(
    values: Floats,
    weights: Rows,
    model: LinearModel,
    hypotheses: Sequence[Hypothesis],
    progress: Progress,
    residuals: Floats | None = None,
) -> tuple[Effects, ...]:
    noise, answers = _solve(values, weights, model, hypotheses, progress, residuals)
    mean = row_moments(values)[1]

    def mean_square(hypothesis: Hypothesis, rows: slice, difference: Floats, variance: Floats) -> Floats:
        if hypothesis.signed:
            return difference**2 / variance
        null = noise_about(model.under_null(rows), values, weights, progress)
        # A gene with no difference has a sum of squares of exactly 0, and one with no answer has none.
        return subjects.strata_of(null, noise)[0].variance * np.sign(difference)

    return tuple(
        Effects(
            difference=difference * _unit(hypothesis),
            unscaled_variance=unscaled_variance * _unit(hypothesis) ** 2,
            mean_square=mean_square(hypothesis, rows, difference, unscaled_variance),
            variance=noise.variance,
            df=noise.df,
            mean=mean,
            hypothesis_df=len(hypothesis.rows),
            signed=hypothesis.signed,
        )
        for hypothesis, rows, (difference, unscaled_variance) in zip(
            hypotheses, _rows_of(hypotheses), answers, strict=True
        )
    )


def _solve(
    values: Floats,
    weights: Rows,
    model: LinearModel,
    hypotheses: Sequence[Hypothesis],
    progress: Progress,
    residuals: Floats | None = None,
) -> tuple[Stratum, Floats]:
    """The residual noise, and each hypothesis's difference and unscaled variance. Fills `residuals`."""
    genes, done = len(values), 0
    squares, df = np.empty((2, genes))
    answers = np.empty((len(hypotheses), 2, genes))
    for rows, solution in model.solve(values, weights):
        progress("Testing the genes", done / genes)
        squares[rows], df[rows] = solution.squares, solution.df
        for answer, hypothesis, own in zip(answers, hypotheses, _rows_of(hypotheses), strict=True):
            answer[:, rows] = np.broadcast_arrays(*_answer(solution, hypothesis, own))
        if residuals is not None:
            residuals[rows] = solution.residuals.T
        done += len(rows)
    return Stratum(squares / np.where(df > 0, df, np.nan), df), answers


def _answer(solution: Solution, hypothesis: Hypothesis, rows: slice) -> tuple[Floats, Floats | float]:
    if hypothesis.signed:
        return solution.estimates[rows.start], solution.variances[rows.start]
    estimates = solution.estimates[rows].T
    table = np.pad(estimates.reshape(-1, *hypothesis.matrix.shape[:2]), ((0, 0), (1, 0), (1, 0)))
    ranges = [np.ptp(table - table[:, [level]], axis=2).max(axis=1) for level in range(table.shape[1])]
    return np.max(ranges, axis=0), np.nan


def _rows_of(hypotheses: Sequence[Hypothesis]) -> list[slice]:
    """Each one's, among a model's contrasts."""
    return list(starmap(slice, pairwise(accumulate((len(each.rows) for each in hypotheses), initial=0))))


def _unit(hypothesis: Hypothesis) -> float:
    return float(np.abs(hypothesis.matrix).max())
