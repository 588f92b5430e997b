"""Weights instead of a cut: how much of the error budget each gene gets, learned from the other genes.

Genes are placed on a grid by where they lie in the mixtures of one or two covariates. Each cell has its own
blend of unchanged and changed genes, which gives the p-value threshold that pays best there. A gene's weight
is its cell's threshold, as learned without the gene's own fold.
"""

from collections.abc import Sequence

import numpy as np

from mixsieve.mixture import MIN_VALUES, fit_mixture
from mixsieve.numeric import Floats, Integers

LAMBDA = 0.6
"""P-values above this measure the share of unchanged genes."""

_FOLDS = 10
_CELLS = (32, 16)
_BANDWIDTHS = (0.028, 0.042)
# The SDs of z for unchanged genes, then for ever larger changes.
_SPREADS = np.array([1, 1.6, 2.5, 4, 8])
_Z_EDGES = np.concatenate([np.arange(0, 6, 0.25), [6, 6.5, 7, 8, np.inf]])
_Z_CUTS = np.linspace(0.7, 7, 127)
# How many genes' worth each cell is drawn toward what its row and its column say.
_SHRINKAGE = 30
# EM stops early on purpose: the last steps fit noise.
_STEPS = 15
# The weights aim at this FDR, whatever the user reports at, so q-values do not depend on that choice.
_AIM = 0.08
_FEWEST_FINDS = 20


def learn_weights(p_values: Floats, covariates: Sequence[Floats]) -> Floats:
    """Weights with a mean of 1. No gene's p-value has any part in its own weight.

    There may be up to two covariates, the more telling first. Under the null they must be independent of p.
    """
    from scipy.special import ndtri

    usable = [values for values in covariates if len(np.unique(values)) >= MIN_VALUES]
    if not usable:
        return np.ones(len(p_values))
    shape = _CELLS if len(usable) == 2 else (_CELLS[0], 1)
    cells = _place(usable[0], shape[0]) * shape[1] + (_place(usable[1], shape[1]) if usable[1:] else 0)
    # Dealing by rank gives every fold the same covariates, keeps copies of a gene together, and needs no seed.
    folds = np.unique(usable[0], return_inverse=True)[1] % _FOLDS
    slots = folds * (shape[0] * shape[1]) + cells
    bins = len(_Z_EDGES) - 1
    z_bins = np.searchsorted(_Z_EDGES[1:-1], -ndtri(p_values / 2), side="right")
    own = np.bincount(slots * bins + z_bins, minlength=_FOLDS * shape[0] * shape[1] * bins)
    own = own.reshape(_FOLDS, *shape, bins)
    others = (own.sum(axis=0) - own).astype(float)

    thresholds = _best_thresholds(_fit_blends(others), others.sum(axis=-1))
    genes = own.sum(axis=-1)
    means = (thresholds * genes).sum(axis=(1, 2)) / genes.sum(axis=(1, 2))
    weights: Floats = thresholds.ravel()[slots] / means[folds]
    return weights


def _place(values: Floats, cells: int) -> Integers:
    """Each gene's cell, half by its quantile in the mixture, which spreads the bulk, and half by its value."""
    from scipy.special import ndtr, ndtri

    mixture = fit_mixture(values, max_k=4).mixture
    centre = (mixture.weights * mixture.means).sum()
    spread = np.sqrt((mixture.weights * (mixture.sds**2 + (mixture.means - centre) ** 2)).sum())
    below = (mixture.weights * ndtr((values[:, None] - mixture.means) / mixture.sds)).sum(axis=1)
    z = np.clip(ndtri(np.clip(below, 0, 1)), -3, 3) + np.clip((values - centre) / spread, -3, 3)
    places: Integers = np.rint((z + 6) / 12 * (cells - 1)).astype(np.intp)
    return places


def _tails(z: Floats) -> Floats:
    """The chance that |z| is beyond each value, for each spread: (spreads, values)."""
    from scipy.special import ndtr

    tails: Floats = 2 * ndtr(-z / _SPREADS[:, None])
    return tails


def _fit_blends(counts: Floats) -> Floats:
    """Smoothed EM. From (folds, rows, columns, z bins) counts to each cell's share of each spread."""
    chances = -np.diff(_tails(_Z_EDGES), axis=1)
    down, across = (
        np.exp(-((np.subtract.outer(*[np.linspace(0, 1, cells)] * 2) / width) ** 2) / 2)
        for cells, width in zip(counts.shape[1:3], _BANDWIDTHS, strict=True)
    )

    def over_rows(table: Floats) -> Floats:
        return (down @ table.reshape(*table.shape[:2], -1)).reshape(table.shape)

    def of_row(table: Floats) -> Floats:
        return over_rows(table.sum(axis=2, keepdims=True))

    def of_column(table: Floats) -> Floats:
        return across @ table.sum(axis=1, keepdims=True)

    def shares(table: Floats) -> Floats:
        return table / table.sum(axis=-1, keepdims=True)

    genes = counts.sum(axis=-1, keepdims=True)
    blends = np.broadcast_to([0.8, 0.05, 0.05, 0.05, 0.05], (*counts.shape[:3], len(_SPREADS)))
    for _ in range(_STEPS):
        found = blends * ((counts / (blends @ chances)) @ chances.T)
        by_row = shares(of_row(found) + shares(found.sum(axis=(1, 2), keepdims=True)))
        expected = shares(by_row * (of_column(found) + 5) / (of_column(by_row * genes) + 5))
        blends = shares(over_rows(across @ found) + _SHRINKAGE * expected)
    return blends


def _best_thresholds(blends: Floats, genes: Floats) -> Floats:
    """The p-value threshold of each cell that finds the most genes at the FDR aimed at, fold by fold."""
    from scipy.special import ndtri

    tails = _tails(_Z_CUTS)
    # A cell's share of unchanged genes lies between the model's and what its p-values above λ will show.
    shown = blends @ (1 - _tails(-ndtri(np.array([LAMBDA / 2])))) / (1 - LAMBDA)
    null = (blends[..., :1] + shown) / 2
    ratios = np.exp(_Z_CUTS**2 / 2 * (1 - _SPREADS[:, None] ** -2.0)) / _SPREADS[:, None]
    evidence = np.log(blends @ ratios / null)[..., :-1]
    low, high = np.zeros((_FOLDS, 1, 1)), np.full((_FOLDS, 1, 1), 25.0)
    for _ in range(12):
        needed = (low + high) / 2
        cut = (evidence < needed[..., None]).sum(axis=-1)
        finds = (genes * (blends * tails.T[cut]).sum(axis=-1)).sum(axis=(1, 2), keepdims=True)
        false = (genes * null[..., 0] * tails[0, cut]).sum(axis=(1, 2), keepdims=True)
        too_loose = (false > _AIM * finds) & (finds > _FEWEST_FINDS)
        low, high = np.where(too_loose, needed, low), np.where(too_loose, high, needed)
    thresholds: Floats = tails[0, cut]
    return thresholds
