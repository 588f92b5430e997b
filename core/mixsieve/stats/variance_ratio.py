"""The F distribution of a gene's variance over its prior variance. The prior's df may be infinite."""

from collections.abc import Callable
from functools import cache

import numpy as np

from mixsieve.support.numeric import Floats, bisect

WINSOR_TAILS = np.array([0.05, 0.1])
"""The shares of the lowest and of the highest variances that a robust fit pulls in."""

_TINY = 1e-300


def tail(ratio: Floats, df: Floats | float, prior_df: Floats | float, *, upper: bool) -> Floats:
    """The chance of a ratio beyond each of these. Of several prior df, all are infinite or none is."""
    from scipy import special

    if np.isinf(prior_df).any():
        return np.asarray((special.chdtrc if upper else special.chdtr)(df, ratio * df))
    return np.asarray((special.fdtrc if upper else special.fdtr)(df, prior_df, ratio))


def log_upper_tail(ratio: float, df: float, prior_df: float) -> float:
    """The log of the upper `tail` for a finite prior df, also where the tail itself underflows."""
    from scipy import special

    if (chance := special.fdtrc(df, prior_df, ratio)) > _TINY:
        return float(np.log(chance))
    a, b, x = prior_df / 2, df / 2, prior_df / (prior_df + df * ratio)
    steps = np.arange(10_000)
    series = 1 + np.cumprod(x * (a + b + steps) / (a + 1 + steps)).sum()  # DLMF 8.17.8
    return float(a * np.log(x) + b * np.log1p(-x) - special.betaln(a, b) + np.log(series / a))


def quantile(chance: Floats, df: float, prior_df: float, *, upper: bool) -> Floats:
    """The inverse of `tail`."""
    from scipy import special

    chance = np.maximum(chance, _TINY)
    if np.isinf(prior_df):
        return np.asarray((special.gammainccinv if upper else special.gammaincinv)(df / 2, chance) * 2 / df)
    halves = (prior_df / 2, df / 2) if upper else (df / 2, prior_df / 2)
    share = np.clip(special.betaincinv(*halves, chance), 1e-100, 1 - 1e-16)
    return np.asarray(((1 - share) / share if upper else share / (1 - share)) * prior_df / df)


def at_df(ratio: Floats, df: Floats, new_df: float, prior_df: float) -> Floats:
    """The ratios that would be just as unusual with `new_df` degrees of freedom."""
    high = tail(ratio, df, prior_df, upper=True) < 0.5
    moved = np.empty(len(ratio))
    for side, upper in (high, True), (~high, False):
        moved[side] = quantile(
            tail(ratio[side], df[side], prior_df, upper=upper), new_df, prior_df, upper=upper
        )
    return moved


def winsorised_moments(df: float, prior_df: float) -> tuple[float, float]:
    """The mean and variance of the log ratio, once its `WINSOR_TAILS` are pulled in."""
    from scipy import special

    ends = np.append(
        quantile(WINSOR_TAILS[:1], df, prior_df, upper=False),
        quantile(WINSOR_TAILS[1:], df, prior_df, upper=True),
    )
    # Integrating over ratio / (1 + ratio) keeps the range finite however heavy the tail.
    low, high = ends / (1 + ends)
    nodes, weights = _quadrature()
    shares = low + (high - low) * nodes
    ratio = shares / (1 - shares)
    a, b = df / 2, prior_df / 2
    if np.isinf(prior_df):
        log_density = special.xlogy(a, a * ratio) - a * ratio - special.gammaln(a)
    else:
        log_density = (
            special.xlogy(a, a * ratio / b) - (a + b) * np.log1p(a * ratio / b) - special.betaln(a, b)
        )
    masses = np.append((high - low) * weights * np.exp(log_density) / (shares * (1 - shares)), WINSOR_TAILS)
    logs = np.log(np.append(ratio, ends))
    mean = (masses * logs).sum()
    return float(mean), float((masses * (logs - mean) ** 2).sum())


def solve_df(spread_at: Callable[[float], float], spread: float, *, lowest: float = 0) -> float:
    """The prior df, at least `lowest`, at which a spread that falls with the df comes down to `spread`."""
    low, high = bisect(lambda share: spread_at(share / (1 - share)) > spread, lowest / (1 + lowest), 1, 43)
    share = (low + high) / 2
    return share / (1 - share)


@cache
def _quadrature() -> tuple[Floats, Floats]:
    nodes, weights = np.polynomial.legendre.leggauss(128)
    return (nodes + 1) / 2, weights / 2
