"""The t statistics, and their p-values."""

from dataclasses import dataclass

import numpy as np

from mixsieve.model.linear import Effects
from mixsieve.numeric import Flags, Floats, row_moments


@dataclass(frozen=True, eq=False)
class Scores:
    """A test's verdict on each gene; NaN where it has none."""

    statistic: Floats
    p_value: Floats | None
    """Two-sided; None for a statistic that only ranks."""
    rank_score: Floats | None = None
    """What to rank by, highest first, where that is not the p-value."""

    @property
    def testable(self) -> Flags:
        return np.isfinite(self.statistic)

    def take(self, genes: Flags) -> "Scores":
        """The verdicts on some genes."""
        return Scores(*(None if column is None else column[genes] for column in vars(self).values()))  # type: ignore[arg-type]


def t_scores(difference: Floats, error_variance: Floats, df: Floats) -> Scores:
    """The t statistic of a difference with that squared standard error. One of 0 gives no test."""
    from scipy.special import stdtr  # a quarter of a second that `filter` does not need

    statistic = difference / np.sqrt(np.where(error_variance > 0, error_variance, np.nan))
    return Scores(statistic, 2 * stdtr(df, -np.abs(statistic)))


def student(effects: Effects) -> Scores:
    """The equal-variance t-test, with whatever blocks the fit had."""
    return t_scores(effects.difference, effects.variance * effects.unscaled_variance, effects.df)


def welch(case: Floats, control: Floats) -> Scores:
    """Welch's unequal-variance t-test of two (genes, samples) arrays."""
    (n1, mean1, variance1), (n2, mean2, variance2) = row_moments(case), row_moments(control)
    with np.errstate(divide="ignore", invalid="ignore"):
        error1, error2 = variance1 / n1, variance2 / n2
        df = (error1 + error2) ** 2 / (error1**2 / (n1 - 1) + error2**2 / (n2 - 1))
    return t_scores(mean1 - mean2, error1 + error2, df)
