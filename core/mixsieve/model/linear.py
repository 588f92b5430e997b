"""Each gene's linear model: the difference between two groups, and the noise around it."""

from dataclasses import dataclass

import numpy as np

from mixsieve.model.design import Design, indicators
from mixsieve.numeric import Flags, Floats, row_blocks, row_moments
from mixsieve.progress import Progress, silent

# A residual this small beside the gene's values is rounding error, not noise.
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Effects:
    """One contrast's least-squares fit. Each field has one value a gene."""

    difference: Floats
    """Case minus control, in log2; NaN where the gene's values cannot give it."""
    unscaled_variance: Floats
    """The variance of `difference` for noise of variance 1: 1/n₁ + 1/n₂ without blocks."""
    variance: Floats
    """The residual variance s²; NaN where `df` is 0."""
    df: Floats
    mean: Floats

    def take(self, genes: Flags) -> "Effects":
        """The fits of some genes."""
        return Effects(*(column[genes] for column in vars(self).values()))

    @property
    def null_variance(self) -> Floats:
        """The variance if the two groups are taken as one. Under the null, t is independent of it."""
        return (self.df * self.variance + self.difference**2 / self.unscaled_variance) / (self.df + 1)


def fit_effects(values: Floats, design: Design, *, progress: Progress = silent) -> tuple[Effects, ...]:
    """Fit (genes, samples) log2 values, with NaN for missing. Returns one `Effects` for each contrast."""
    genes, samples = values.shape
    blocks = sorted(design.blocks.values(), key=lambda labels: -len(set(labels)))
    # The block with the most levels is taken out by centring, so that 500 pairs cost no more than 5.
    levels = indicators(blocks[0] if blocks else [""] * samples).argmax(axis=1)
    order = np.argsort(levels, kind="stable")
    terms = np.hstack([indicators(labels) for labels in (design.groups, *blocks[1:])])[order]
    signs = np.array([design.coefficients(contrast) for contrast in design.contrasts])
    model = _Model(levels[order], terms.T, np.pad(signs, ((0, 0), (0, terms.shape[1] - signs.shape[1]))))

    counts, mean, _ = row_moments(values)
    fits = np.empty((2 * len(signs) + 2, genes))
    complete, gapped = np.flatnonzero(counts == samples), np.flatnonzero(counts < samples)
    done = 0
    for rows, width in (complete, samples), (gapped, samples * terms.shape[1]):
        for block in row_blocks(len(rows), width):
            progress("Testing the genes", done / genes)
            chunk = values[rows[block]].take(order, axis=1)
            present = ~np.isnan(chunk[:1] if rows is complete else chunk)
            fits[:, rows[block]] = model.solve(np.nan_to_num(chunk, copy=False), present)
            done += len(chunk)
    *by_contrast, variance, df = fits
    return tuple(
        Effects(difference, unscaled_variance, variance, df, mean)
        for difference, unscaled_variance in zip(
            by_contrast[: len(signs)], by_contrast[len(signs) :], strict=True
        )
    )


@dataclass(frozen=True, eq=False)
class _Model:
    """Samples sorted by their level of the centred block, the other (terms, samples), and the contrasts."""

    levels: np.ndarray
    terms: Floats
    contrasts: Floats

    def solve(self, values: Floats, present: Flags) -> Floats:
        """Rows of differences, leverages, variance and df. `present` has a row a gene, or one for all.

        Sums run along each gene's own row, never through BLAS, so no gene's result depends on its neighbours.
        """
        starts = np.flatnonzero(np.diff(self.levels, prepend=-1))
        sizes = np.add.reduceat(present, starts, axis=-1, dtype=float)

        def centred(rows: Floats) -> Floats:
            means = np.add.reduceat(rows * present[:, None], starts, axis=-1) / np.maximum(sizes, 1)[:, None]
            return (rows - means[..., self.levels]) * present[:, None]

        terms, residual = centred(self.terms[None]), centred(values[:, None])[:, 0]
        strengths, axes = np.linalg.eigh(np.einsum("gas,gbs->gab", terms, terms))
        spanned = strengths > 1e-9
        scales = np.where(spanned, 1 / np.sqrt(np.where(spanned, strengths, 1)), 0)
        basis = np.einsum("gas,gab,gb->gbs", terms, axes, scales)
        along = np.einsum("ca,gab->cgb", self.contrasts, axes)
        estimable = (np.abs(along) * ~spanned).sum(axis=-1) < 1e-6

        scores = np.empty((len(values), basis.shape[1]))
        for axis in range(basis.shape[1]):
            scores[:, axis] = (residual * basis[:, axis]).sum(axis=1)
            residual -= scores[:, axis, None] * basis[:, axis]
        noise = _ROUNDING * np.abs(values).max(axis=1)
        difference = (along * scales * scores).sum(axis=-1)
        difference[np.abs(difference) <= noise] = 0
        squares = np.square(residual).sum(axis=1)
        squares[squares <= noise**2] = 0
        df = present.sum(axis=1) - (sizes > 0).sum(axis=1) - spanned.sum(axis=1)
        columns = (
            *np.where(estimable, difference, np.nan),
            *np.where(estimable, np.square(along * scales).sum(axis=-1), np.nan),
            squares / np.where(df > 0, df, np.nan),
            df,
        )
        return np.array(np.broadcast_arrays(*columns))
