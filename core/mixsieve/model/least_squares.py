"""Weighted least squares of many genes on one model matrix.

Here the genes lie along the last axis, as NumPy is slow along a short one. So each sum over the samples is taken in
their order, never through BLAS, and no gene's result depends on its neighbours.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mixsieve.support.numeric import Flags, Floats, Integers, Rows, row_gaps
from mixsieve.support.parallel import in_threads

# A residual this small beside the gene's values is rounding error, not noise.
_ROUNDING = 1e-12
# Under weights of at most 1, a direction with a smaller sum of squares than this is not in the model.
ALIASED = 1e-10
# Such a direction moves a contrast by up to about the root of that. If it moves one by more, that has no estimate.
_STRAY = 1e-4
# A lot of genes has about the first number of values. It grows toward the second to hold that many genes.
_LOT, _LARGEST_LOT, _FEWEST_IN_LOT = 2**17, 2**22, 64


@dataclass(frozen=True, eq=False)
class Solution:
    """Of some genes. An array with room for one gene holds for them all."""

    estimates: Floats
    """(contrasts, genes); NaN where the gene's values cannot give one."""
    variances: Floats
    """(contrasts, genes): those of the estimates, for noise of variance 1."""
    residuals: Floats
    """(samples, genes), each times the root of its weight."""
    squares: Floats
    df: Floats


@dataclass(frozen=True, eq=False)
class LinearModel:
    """One factor, the `block`, is taken out by centring, so that 500 pairs or groups cost no more than 5."""

    terms: Floats
    """(columns, samples)."""
    contrasts: Floats
    """(contrasts, columns)."""
    block: Integers
    """Each sample's level of the centred block."""
    block_variance: float = np.inf
    """That of the levels, over the noise's. Infinity makes them fixed effects."""
    of_levels: Floats | None = None
    """(contrasts, levels): what the contrasts take from the block's own levels, if they are about those."""

    def without_contrasts(self) -> "LinearModel":
        return replace(self, contrasts=self.contrasts[:0], of_levels=None)

    def under_null(self, rows: slice = slice(None)) -> "LinearModel":
        """The model in which those contrasts are 0. Contrasts of levels must be differences."""
        terms, contrasts, block = self.terms, self.contrasts[rows], self.block
        if self.of_levels is not None and (touched := np.flatnonzero(self.of_levels[rows].any(axis=0))).size:
            members = block == touched[:, None]
            terms, contrasts = (
                np.vstack([members, terms]),
                np.hstack([self.of_levels[rows, touched], contrasts]),
            )
            block = np.where(members.any(axis=0), touched[0], block)
        free = np.linalg.svd(contrasts)[2][len(contrasts) :]
        return LinearModel(
            np.einsum("ab,bs->as", free, terms), np.empty((0, len(free))), block, self.block_variance
        )

    def solve(self, values: Floats, weights: Rows) -> Iterator[tuple[Integers, Solution]]:
        """Each lot of genes, by their rows, with its solution. `weights` has a row a gene, or one for all."""
        genes, samples = values.shape

        def alone(rows: Integers) -> Solution:
            own, lot = _turned(weights, rows if len(weights) > 1 else [0]), _turned(values, rows)
            gaps = np.isnan(lot)
            return _Fit(self, np.where(gaps, 0, own) if gaps.any() else own, own).solve(lot)

        shared = np.zeros(genes, bool)
        if len(weights) == 1:
            gaps = row_gaps(values)
            # A few gaps are cheaper to take out of the shared fit than a fit of the gene's own.
            shared = gaps <= (0 if samples > genes else len(self.terms) // 2)
            if shared.any():
                yield from self._solve_shared(values, _turned(weights, [0]), np.where(shared, gaps, -1))
        yield from _in_lots(alone, ~shared, samples * max(len(self.terms), 1))

    def influence(self, weights: Floats) -> tuple[Floats, Floats]:
        """With fixed effects and one weight a sample: 1 − its leverage, and each contrast's whitened estimator."""
        return _Fit(self, weights[:, None], weights[:, None]).influence()

    def whitened(self, rows: Floats) -> Floats:
        """(rows, samples) as the fit sees them when all weights are 1."""
        return _Centring(self, np.ones((len(self.block), 1)), 1)(rows[..., None])[0][..., 0]

    @cached_property
    def _levels(self) -> tuple[Integers, list[tuple[Integers, Integers]]]:
        """Each sample's level, counted from 0; and for each size of level, those levels and their samples."""
        _, levels, sizes = np.unique(self.block, return_inverse=True, return_counts=True)
        order = np.lexsort((levels, sizes[levels]))
        return levels, [
            (np.flatnonzero(sizes == size), order[sizes[levels[order]] == size].reshape(-1, size))
            for size in sorted(set(sizes.tolist()))
        ]

    def _solve_shared(
        self, values: Floats, weights: Floats, gaps: Integers
    ) -> Iterator[tuple[Integers, Solution]]:
        """A missing value is fitted exactly by a term of its own, and such terms can be added afterwards."""
        samples, fit = values.shape[1], _Fit(self, weights, weights)
        yield from _in_lots(lambda rows: fit.solve(_turned(values, rows)), gaps == 0, samples)
        if gaps.max() <= 0:
            return
        unit, top = fit.solve(np.eye(samples)), np.sqrt(weights.max())

        def with_gaps(rows: Integers) -> Solution:
            filled = fit.solve(lot := _turned(values, rows))
            missing = np.nonzero(np.isnan(lot.T))[1].reshape(len(rows), -1).T
            terms = _Projection(
                *(
                    each.take(missing, axis=1).swapaxes(0, 1) / top
                    for each in (unit.residuals, unit.estimates)
                )
            )
            shifts, residuals = terms.split(filled.residuals)
            estimates, variances = filled.estimates - shifts, filled.variances + terms.variances
            return _rounded(
                np.fmax.reduce(np.abs(lot)), top, estimates, variances, residuals, filled.df - terms.rank
            )

        for number in np.unique(gaps[gaps > 0]):
            yield from _in_lots(with_gaps, gaps == number, samples * number)


class _Projection:
    """Onto (columns, samples, genes) terms, which may be redundant, with (columns, contrasts, genes)."""

    def __init__(self, terms: Floats, contrasts: Floats) -> None:
        """Gram and Schmidt's, with each step done to the contrasts too."""
        self.basis, self.roots = np.empty(terms.shape), np.empty(contrasts.shape)
        self.rank, stray = np.zeros(terms.shape[2], np.intp), np.zeros(contrasts.shape[1:], bool)
        for place, (term, asked) in enumerate(zip(terms, contrasts, strict=True)):
            if place:
                shift, term = _split(self.basis[:place], self.roots[:place], term)
                asked = asked - shift
            size = np.einsum("sg,sg->g", term, term)
            spanned = size > ALIASED
            scale = spanned / np.sqrt(np.maximum(size, ALIASED))
            self.basis[place], self.roots[place] = term * scale, asked * scale
            self.rank += spanned
            stray |= ~spanned & (np.abs(asked) > _STRAY)
        self.variances = np.where(stray, np.nan, np.einsum("acg,acg->cg", self.roots, self.roots))

    def split(self, values: Floats) -> tuple[Floats, Floats]:
        """The contrasts' estimates, and the residuals."""
        return _split(self.basis, self.roots, values)


def _split(basis: Floats, roots: Floats, values: Floats) -> tuple[Floats, Floats]:
    along = np.einsum("asg,sg->ag", basis, values)
    left = values - np.einsum("asg,ag->sg", basis, along) if len(basis) else values
    return np.einsum("acg,ag->cg", roots, along), left


class _Centring:
    """Takes the block out of (…, samples, genes), wholly or in part, and multiplies by the weights' roots."""

    def __init__(self, model: LinearModel, weights: Floats, unit: Floats | float) -> None:
        """`unit` is the weight for which the block's variance is stated."""
        self.levels, self._members = model._levels
        self.weights, self._roots = weights, np.sqrt(weights)
        totals = self._sums(weights)
        self.seen, fixed = totals > 0, np.isinf(model.block_variance)
        self.df = self.seen.sum(axis=0) * fixed
        share = 1 if fixed else 1 - (1 + model.block_variance * totals / unit) ** -0.5
        self.scales = share / np.where(self.seen, totals, np.inf)

    def __call__(self, rows: Floats) -> tuple[Floats, Floats]:
        """The centred rows, and the (…, levels, genes) means that they lost."""
        means = self._sums(rows * self.weights) * self.scales
        centred = means.take(self.levels, axis=-2)
        np.subtract(rows, centred, out=centred)
        centred *= self._roots
        return centred, means

    def _sums(self, rows: Floats) -> Floats:
        sums = np.empty((*rows.shape[:-2], self.levels.max() + 1, rows.shape[-1]))
        for levels, samples in self._members:
            sums[..., levels, :] = rows.take(samples, axis=-2).sum(axis=-2)
        return sums


class _Fit:
    """A model under (samples, genes) weights."""

    def __init__(self, model: LinearModel, weights: Floats, whole: Floats) -> None:
        """`whole` has the weights of the missing values too."""
        top = np.maximum(whole.max(axis=0), np.finfo(float).tiny)
        self._top = np.sqrt(top)
        self._centred = centred = _Centring(model, weights / top, whole.mean(axis=0) / top + (top < 1e-300))
        terms, means = centred(model.terms[..., None])
        none = np.zeros((len(model.contrasts), means.shape[1]))
        self._of_levels = none if model.of_levels is None else model.of_levels
        # A level's effect is its mean, less what the other terms explain of that.
        contrasts = model.contrasts.T[..., None] - np.einsum("cl,alg->acg", self._of_levels, means)
        self._terms = _Projection(terms, contrasts)
        self._df = (
            (len(weights) if weights.all() else (weights > 0).sum(axis=0)) - centred.df - self._terms.rank
        )
        variances = self._terms.variances + np.einsum("cl,lg->cg", self._of_levels**2, centred.scales)
        if not centred.seen.all():
            variances[(self._of_levels != 0) @ ~centred.seen] = np.nan
        self._variances = variances / top

    def influence(self) -> tuple[Floats, Floats]:
        basis, centred = self._terms.basis[..., 0], self._centred
        weights, scales = centred.weights[:, 0], centred.scales[centred.levels, 0]
        free = np.maximum(1 - weights * scales - np.square(basis).sum(axis=0), 0)
        by_levels = self._of_levels[:, centred.levels] * np.sqrt(weights) * scales
        return free, np.einsum("ac,as->cs", self._terms.roots[..., 0], basis) + by_levels

    def solve(self, values: Floats) -> Solution:
        if np.isnan(lowest := values.min(axis=0)).any():
            lowest = np.nan_to_num(np.fmin.reduce(values, axis=0))
            values = np.fmax(values, lowest)
        # Measured from the gene's lowest value, a constant gene is exactly 0. So is a missing value.
        centred, means = self._centred(values - lowest)
        estimates, residuals = self._terms.split(centred)
        estimates += np.einsum("cl,lg->cg", self._of_levels, means)
        residuals *= self._top
        size = np.maximum(values.max(axis=0), -lowest)
        return _rounded(size, self._top, estimates, self._variances, residuals, self._df)


def _rounded(
    size: Floats, top: Floats, estimates: Floats, variances: Floats, residuals: Floats, df: Floats
) -> Solution:
    """`size` is that of each gene's largest value."""
    noise = _ROUNDING * size
    estimates[np.abs(estimates) <= noise] = 0
    squares = np.einsum("sg,sg->g", residuals, residuals)
    exact = squares <= len(residuals) * (noise * top) ** 2
    residuals[:, exact], squares[exact] = 0, 0
    return Solution(np.where(np.isnan(variances), np.nan, estimates), variances, residuals, squares, df)


def _turned(table: Rows, rows: Integers | list[int]) -> Floats:
    return np.ascontiguousarray(table[np.asarray(rows)].T, np.float64)


def _in_lots(
    solve: Callable[[Integers], Solution], genes: Flags, width: int
) -> Iterator[tuple[Integers, Solution]]:
    rows = np.flatnonzero(genes)
    size = max(_LOT // width, min(_LARGEST_LOT // width, _FEWEST_IN_LOT), 2)
    lots = [rows[start : start + size] for start in range(0, len(rows), size)]
    # NumPy would sum a lone gene's samples in another order.
    lots = [lot.repeat(2) if len(lot) == 1 else lot for lot in lots]
    return zip(lots, in_threads(solve, lots), strict=True)
