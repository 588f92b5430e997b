"""Hidden factors: patterns across the samples that many genes' residuals share, such as a batch or RNA quality."""

from dataclasses import dataclass

import numpy as np

from mixsieve.support.numeric import Flags, Floats, Integers, by_blocks
from mixsieve.support.parallel import one_blas_thread

HALF_ALIGNED = 1.7
"""A factor that leans toward the hypothesis by this many of chance's SDs is half taken out.

Lower, and chance leans stay in and raise the false discovery rate. Higher, and real effects go with the factor.
"""

# These bound the time alone: later factors are faint, and more genes give the same patterns.
_MOST_FACTORS, _MOST_VALUES = 40, 8_000_000
# Tukey's usual constant, in units of the median absolute residual.
_BISQUARE = 4.685 / 0.6745
_STEPS = 20


@dataclass(frozen=True, eq=False)
class Factors:
    """Strongest first. There may be none."""

    scores: Floats
    """(factors, samples), orthonormal."""
    variance_share: Floats
    """Each factor's share of the genes' standardised residual variance."""
    shared: Floats
    """The part of that which is more than independent genes could give, from 0 to below 1."""
    loadings: Floats
    """(factors, genes): each gene's residuals along each factor."""
    df: int
    """The design's residual degrees of freedom."""

    def without(self, variance: Floats, df: Floats, removed: Floats) -> tuple[Floats, Floats]:
        """Each gene's residual variance and df, with that share of each factor taken out."""
        squares = np.maximum(variance * df - np.einsum("k,kg->g", removed, self.loadings**2), 0)
        left = df * (1 - removed.sum() / self.df)
        return squares / np.where(left > 0, left, np.nan), left


@dataclass(frozen=True, eq=False)
class Alignment:
    """How each factor lines up with one hypothesis, and what was done about it."""

    factors: Factors
    z: Floats
    """About standard normal where the groups have nothing to do with the factor."""
    removed: Floats
    """The share of each factor that was taken out."""

    @property
    def stayed(self) -> Flags:
        """The factors that were mostly left in, because they may be the effect itself."""
        return np.abs(self.z) > HALF_ALIGNED

    @property
    def share(self) -> float:
        """How much of all the shared noise was taken out."""
        sizes = self.factors.variance_share
        return float((self.removed * sizes).sum() / ((self.factors.shared * sizes).sum() or 1))

    @property
    def slopes(self) -> Floats:
        """How much of each loading goes from a gene's standardised effect."""
        return self.removed * self.z / np.sqrt(self.factors.df)


def find_factors(residuals: Floats, rows: Integers, sd: Floats, df: int) -> Factors:
    """The principal components of those rows of weighted residuals, each gene over its moderated SD.

    The rows must be in an order that does not depend on the file's.
    """
    some = slice(None, None, -(-len(rows) * residuals.shape[1] // _MOST_VALUES))
    standard = residuals[rows[some]]
    standard /= sd[some, None]
    with one_blas_thread():
        strengths, scores = _leading(standard)
    shares = strengths / (np.einsum("gs,gs->", standard, standard) or 1)
    # Independent genes give no component a larger share than this (Marchenko and Pastur).
    edge = (1 + np.sqrt(df / len(standard))) ** 2 / df
    shares, scores = shares[shares > edge], scores[shares > edge]
    scores *= np.where((scores**3).sum(axis=1) < 0, -1, 1)[:, None]
    loadings = by_blocks(lambda block: np.einsum("ks,gs->kg", scores, residuals[block]), residuals)
    return Factors(scores, shares, 1 - edge / shares, loadings.take(rows, axis=1), df)


def alignment_of(factors: Factors, effect: Floats, sd: Floats) -> Alignment:
    """From each gene's estimate over its unscaled SD. Chance gives small leans; a large one may be the effect."""
    genes: Integers = np.flatnonzero(np.isfinite(effect))
    slopes = np.zeros(len(factors.shared))
    if len(slopes) and len(genes):
        slopes = _robust_slopes(factors.loadings[:, genes] / sd[genes], effect[genes] / sd[genes])
    z = slopes * np.sqrt(factors.df)
    return Alignment(factors, z, factors.shared * 0.5 ** ((z / HALF_ALIGNED) ** 4))


def _leading(values: Floats) -> tuple[Floats, Floats]:
    """The largest squared singular values, and their (factors, samples) vectors, from the table's shorter side."""
    wide = values.shape[1] > len(values)
    strengths, axes = np.linalg.eigh(values @ values.T if wide else values.T @ values)
    strengths, axes = strengths[::-1][:_MOST_FACTORS], axes.T[::-1][:_MOST_FACTORS]
    return strengths, axes @ values / np.sqrt(np.maximum(strengths, 1e-300))[:, None] if wide else axes


def _robust_slopes(terms: Floats, y: Floats) -> Floats:
    """Bisquare regression on orthogonal (terms, genes), so that the changed genes do not set the slopes."""
    lengths = np.maximum(np.square(terms).sum(axis=1), 1e-300)
    slopes = np.einsum("kg,g->k", terms, y) / lengths
    for _ in range(_STEPS):
        misses = y - np.einsum("k,kg->g", slopes, terms)
        if not (limit := _BISQUARE * np.median(np.abs(misses))):
            break
        slopes += (
            np.einsum("kg,g->k", terms, misses * np.maximum(1 - (misses / limit) ** 2, 0) ** 2) / lengths
        )
    return slopes
