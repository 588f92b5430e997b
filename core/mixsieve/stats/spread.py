"""Groups of unequal spread, gene by gene: a moderated form of Welch's correction, and of Box's for an F-test."""

from dataclasses import dataclass

import numpy as np

from mixsieve.stats.variance_ratio import solve_df
from mixsieve.support.numeric import Flags, Floats, Integers, by_blocks, sum_by

_FEWEST_DF = 0.25


@dataclass(frozen=True, eq=False)
class Spreads:
    """The noise that is left in each group, once the weights have made them alike in the typical gene."""

    squares: Floats
    """(genes, groups): the residual sum of squares."""
    df: Floats
    """(groups,): of a gene with no gaps."""
    held: Floats
    """(genes, groups): the share of those that a gene's gaps leave it."""

    @staticmethod
    def of(
        residuals: Floats,
        values: Floats,
        rows: Integers,
        groups: Integers,
        free: Floats,
        less: tuple[Floats, Floats] | None = None,
    ) -> "Spreads":
        """From those rows of (genes, samples) residuals, and each sample's group and share of the df.

        The `values` tell the gaps. `less` is the loadings and the scores of factors to take out first.
        """

        def sums(block: slice) -> Floats:
            left, missing = residuals[rows[block]], np.isnan(values[rows[block]])
            if less:
                left -= np.einsum("gk,ks->gs", less[0][block], less[1])
            left[missing] = 0
            squares = sum_by(np.square(left, out=left), groups)
            return np.array([squares.T, sum_by(missing, groups).T])

        squares, gaps = by_blocks(sums, values[: len(rows)]).mT
        held = np.maximum(1 - gaps / np.maximum(np.bincount(groups) - 1, 1), 0)
        return Spreads(squares * (held > 0), sum_by(free[None], groups)[0], held)

    def toward(self, other: "Spreads", share: float) -> "Spreads":
        squares = self.squares + share * (other.squares - self.squares)
        # What lay on a floor still does.
        return Spreads(squares * self._varied, self.df + share * (other.df - self.df), self.held)

    def corrected(
        self, variance: Floats, df: Floats, overlap: Floats, rank: int
    ) -> tuple[Floats, Floats, Floats]:
        """The variance of a hypothesis of that rank, with the df of its denominator and numerator.

        `overlap` is as in `Noise`. Where the groups' shares in the estimate are their shares of the df, as for two of
        one size, the variance stays.
        """
        shares, by_df = overlap.sum(axis=1), self.df / self.df.sum()
        (usual, prior_df), own_df = self._agreement(), self.df * self.held
        own = (prior_df * variance[:, None] * usual + self.squares) / (prior_df + own_df)
        own /= np.einsum("gk,k->g", own, by_df)[:, None]
        ratio = np.einsum("gk,k->g", own, shares)
        squared = np.einsum("gk,gk->g", np.einsum("gk,kl->gl", own, overlap), own)
        # Satterthwaite's df, in Welch's form for several groups: as the design has them, or the gene if that is fewer.
        doubts = (shares**2 + 2 * np.diag(overlap) / rank) / (1 + 2 / rank) / (prior_df + own_df)
        doubt = np.maximum(doubts.sum(axis=1), (own**2 * doubts).sum(axis=1) / ratio**2)
        return variance * ratio, np.minimum(df, 1 / doubt), rank * ratio**2 / squared

    @property
    def _varied(self) -> Flags:
        """A group that lies on a floor has nothing but rounding error."""
        return self.squares > 1e-12 * self.squares.sum(axis=1, keepdims=True)

    def _agreement(self) -> tuple[Floats, float]:
        """Each group's usual variance over the pooled one, and the df that the genes' agreement on that is worth."""
        from scipy.special import digamma, zeta

        measured, usual = self.df > _FEWEST_DF, np.ones(len(self.df))
        genes = np.ix_((self._varied & (self.df * self.held > _FEWEST_DF))[:, measured].all(axis=1), measured)
        squares, held, df = self.squares[genes], self.held[genes], self.df[measured]
        if min(squares.shape) < 2:
            return usual, 1e6
        whole = squares / held
        usual[measured] = (whole / whole.sum(axis=1, keepdims=True)).mean(axis=0) * df.sum() / df
        halves, which = np.unique(df * held / 2, return_inverse=True)
        logs = np.log(squares) - digamma(halves)[which]
        scatter = (logs - logs.mean(axis=0)).var(axis=1, ddof=1).mean() - zeta(2, halves)[which].mean()
        # A group borrows from the others, whose scatter adds to its own.
        return usual, solve_df(lambda prior_df: zeta(2, prior_df / 2), max(2 * scatter, 1e-6))
