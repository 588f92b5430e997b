"""Groups of unequal spread, gene by gene: a moderated form of Welch's correction."""

from dataclasses import dataclass

import numpy as np

from mixsieve.numeric import Floats
from mixsieve.testing.variance_ratio import solve_df


@dataclass(frozen=True, eq=False)
class Spreads:
    """The weights have made the groups alike in the typical gene. This is what is left in each."""

    squares: Floats
    """(genes, groups): the residual sum of squares."""
    df: Floats
    """(groups,)."""
    prior_df: float
    """What the genes' agreement on that is worth."""

    def corrected(self, variance: Floats, df: Floats, shares: Floats) -> tuple[Floats, Floats]:
        """A hypothesis's variance and df, given each group's share in its estimate.

        Where those are the groups' shares of the df, as for two groups of one size, the variance stays.
        """
        own = (self.prior_df * variance[:, None] + self.squares) / (self.prior_df + self.df)
        ratio = np.einsum("gk,k->g", own, shares) / np.einsum("gk,k->g", own, self.df / self.df.sum())
        return variance * ratio, np.minimum(df, 1 / (shares**2 / (self.prior_df + self.df)).sum())


def spreads_of(residuals: Floats, members: Floats, free: Floats) -> Spreads:
    """From (genes, samples) residuals, the (samples, groups) members, and each sample's share of the df."""
    from scipy.special import zeta

    squares, df = (
        np.einsum("gs,gs,sk->gk", residuals, residuals, members),
        np.einsum("s,sk->k", free, members),
    )
    measured = df > 0.25
    # A group that lies on a floor has nothing but rounding error.
    varied = (squares[:, measured] > 1e-12 * squares.sum(axis=1, keepdims=True)).all(axis=1)
    logs = np.log(squares[varied][:, measured])
    if min(logs.shape) < 2:
        return Spreads(squares, df, 1e6)
    scatter = (logs - logs.mean(axis=0)).var(axis=1, ddof=1).mean() - zeta(2, df[measured] / 2).mean()
    return Spreads(squares, df, solve_df(lambda prior_df: zeta(2, prior_df / 2), max(scatter, 1e-6)))
