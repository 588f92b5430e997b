"""Sizes of change that can be quoted: each gene's interval, and its estimate shrunk by a mixture (Stephens 2017)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mixsieve.support.numeric import Floats, Integers, laid_out
from mixsieve.support.parallel import one_blas_thread

CONFIDENCE = 0.95

# Imagined genes in the component of no change, and in each other. They settle what the data leave open.
_UNCHANGED, _CHANGED = 9.0, 1e-3
_MOST_COMPONENTS, _MOST_STEPS = 24, 100
_NEGLIGIBLE = 1e-5


@dataclass(frozen=True, eq=False)
class ChangeMixture:
    """The true log2 changes, as Gaussians around 0. The first has no width."""

    sds: Floats
    weights: Floats

    def beyond(self, sizes: Floats) -> Floats:
        """The share of the genes that change by more than each size, in either direction."""
        from scipy.special import ndtr

        return np.einsum("ak,k->a", 2 * ndtr(-sizes[:, None] / self.sds[1:]), self.weights[1:])

    def by_size(self, limits: Floats, change: Floats, error: Floats | float) -> Floats:
        """(limits + 1, changes): the density of measured changes, split by the range that the true size lies in."""
        from scipy.special import ndtr

        used = self.weights > _NEGLIGIBLE
        likelihoods, variances = _likelihoods(self.sds[used], change, error)
        parts = self.weights[used, None] * likelihoods / np.sqrt(2 * np.pi)
        kept = np.square(self.sds[used, None]) / variances
        mean, sd = kept * change, np.maximum(np.sqrt(kept) * error, 1e-12)
        within = [
            (parts * (ndtr((each - mean) / sd) - ndtr((-each - mean) / sd))).sum(axis=0) for each in limits
        ]
        return np.maximum(np.diff([0 * change, *within, parts.sum(axis=0)], axis=0), 0)


@dataclass(frozen=True, eq=False)
class Sizes:
    """Of one t-test. Arrays hold all genes, with NaN where there was no test. Each part is worked out on first use."""

    change: Floats
    standard_error: Floats
    df: Floats

    @cached_property
    def rows(self) -> Integers:
        """The genes that were tested, in an order that does not depend on the file's."""
        rows = np.flatnonzero(np.isfinite(self.change + self.standard_error + self.df))
        return rows[np.lexsort((self.df[rows], self.standard_error[rows], self.change[rows]))]

    @cached_property
    def margin(self) -> Floats:
        """Half the width of the confidence interval, which leaves out 0 just where p < 1 − `CONFIDENCE`."""
        from scipy.special import stdtrit

        df, which = np.unique(self.df[self.rows], return_inverse=True)
        reach = stdtrit(df, (1 + CONFIDENCE) / 2)[which]
        return laid_out(reach * self.standard_error[self.rows], self.rows, len(self.change))

    @cached_property
    def error(self) -> Floats:
        """Of the `rows`: the Gaussian one with the same interval. The plain one would take t's tails for changes."""
        from scipy.special import ndtri

        return np.asarray(self.margin[self.rows] / ndtri((1 + CONFIDENCE) / 2))

    @property
    def mixture(self) -> ChangeMixture:
        return self._fit[0]

    @property
    def shrunken(self) -> Floats:
        """Each change's posterior mean under the `mixture`."""
        return self._fit[1]

    @cached_property
    def _fit(self) -> tuple[ChangeMixture, Floats]:
        mixture, shrunken = shrink(self.change[self.rows], self.error)
        return mixture, laid_out(shrunken, self.rows, len(self.change))


def shrink(change: Floats, error: Floats) -> tuple[ChangeMixture, Floats]:
    """The mixture that best explains estimates with those Gaussian errors, and their posterior means."""
    widest = 2 * max(np.abs(change).max(), error.max())
    doublings = np.ceil(np.log2(4 * widest / np.median(error)))
    sds = np.append(0, widest / 2 ** np.linspace(doublings, 0, min(int(doublings) + 1, _MOST_COMPONENTS)))
    likelihoods, variances = _likelihoods(sds, change, error)
    weights = _weights(likelihoods)
    likelihoods *= weights[:, None]
    kept = (likelihoods * np.square(sds)[:, None] / variances).sum(axis=0) / likelihoods.sum(axis=0)
    return ChangeMixture(sds, weights), change * kept


def _likelihoods(sds: Floats, change: Floats, error: Floats | float) -> tuple[Floats, Floats]:
    """(components, genes): the densities of the measured changes, times √2π, and their variances."""
    variances = np.square(sds)[:, None] + np.square(error)
    return np.exp(-np.square(change) / variances / 2) / np.sqrt(variances), variances


def _weights(likelihoods: Floats) -> Floats:
    """From (components, genes), by a primal-dual Newton method. EM would take thousands of steps."""
    components, genes = likelihoods.shape
    imagined = np.append(_UNCHANGED, np.full(components - 1, _CHANGED))
    total = genes + imagined.sum()
    weights, slack = np.full(components, 1 / components), np.full(components, total)
    with one_blas_thread():
        for _ in range(_MOST_STEPS):
            shares = likelihoods / (weights @ likelihoods)
            slope = shares.sum(axis=1) - total
            if np.abs(slope * weights / imagined + 1).max() < 1e-4:
                break
            pull = np.maximum(imagined, 0.1 * np.median(weights * slack)) / weights
            step = np.linalg.solve(shares @ shares.T + np.diag(slack / weights), slope + pull)
            slack_step = pull - slack - slack / weights * step
            # No weight may fall to 0, nor so near it that the genes which need it are lost.
            length = 0.9 / max(0.9, (-step / weights).max(), (-slack_step / slack).max())
            weights, slack = weights + length * step, slack + length * slack_step
    return np.asarray(weights / weights.sum())
