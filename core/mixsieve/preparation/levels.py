"""Each sample's overall level, which says how bright it is and nothing of its genes."""

from dataclasses import dataclass

import numpy as np

from mixsieve.fdr import q_values
from mixsieve.model import Design
from mixsieve.model.linear import any_effect
from mixsieve.numeric import Flags, Floats, by_level, mean_of

FEWEST_GENES = 100
"""A smaller panel was picked for its changes, so that most of its genes may well move together."""
CHANGED_Q = 0.2
"""A gene with a lower q-value has no say in the levels. At 0.05, too many weakly changed genes kept theirs."""
SAMPLED_GENES, ROUNDS = 8000, 10
"""These bound the time alone."""
FLOOR_MARGIN = 2
"""In log2. One sample whose floor is further above every group's usual one would hide the faint genes of all."""

# The least changed quarter always has a say, and variances are drawn toward their median by this many df.
_FEWEST_KEPT, _PRIOR_DF = 0.25, 4
_SETTLED = 0.002
# A gene with less than the second share of the mean variance weighs more, so that a soft floor pins the level.
# The first keeps its weight finite.
_STEADY = 0.001, 0.1
# A lowest value that this share of a sample's genes have is a floor.
_FLOOR_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Levelled:
    levels: Floats
    floor: float | None
    """What the floored values were raised to."""
    blind: Flags
    """The samples whose floor was far above the others', so that their floored values became missing."""


def level_log2(values: Floats, design: Design) -> Levelled:
    """Take each sample's level out of log2 values, in place."""
    floors = _floors(values)
    floored, above = values == floors, values >= floors
    levels = levels_of(np.where(floored, np.nan, values) if floored.any() else values, design)
    limits = np.where(np.isnan(floors), np.fmin.reduce(values, axis=0), floors) - levels
    cells = design.cells.codes
    usual = max(np.quantile(limits[cells == cell], 0.5, method="lower") for cell in np.unique(cells))
    blind = ~np.isnan(floors) & (limits > usual + FLOOR_MARGIN)
    # A constant row would become nothing but the pattern of the levels, and so would a floor. The highest floor is
    # the only limit that every sample could have seen.
    np.subtract(values, levels, out=values, where=varies(values)[:, None])
    shared = limits[~np.isnan(floors) & ~blind]
    floor = float(shared.max()) if len(shared) else None
    if floor is not None:
        np.maximum(values, floor, out=values, where=above)
    values[floored & blind] = np.nan
    return Levelled(levels, floor, blind)


def _floors(values: Floats) -> Floats:
    """Each sample's floor, a low value that many genes share; NaN if it has none."""
    ordered = np.sort(values[by_level(values, SAMPLED_GENES)], axis=0)
    run = max(2, int(_FLOOR_SHARE * len(ordered)))
    low = ordered[: len(ordered) // 10 + run]
    # A control that all values were divided by has one value throughout, and no floor.
    tied = (low[run:] == low[:-run]) & varies(ordered.T)
    return np.where(tied.any(axis=0), low[tied.argmax(axis=0), np.arange(low.shape[1])], np.nan)


def levels_of(values: Floats, design: Design) -> Floats:
    """Each sample's mean deviation from the genes' means, over the unchanged genes. They average 0."""
    present = np.count_nonzero(~np.isnan(values), axis=1)
    # Values go missing where they are low, so the gappier half of the genes would hide a dim sample.
    rows = by_level(values)
    rows = rows[present[rows] >= max(np.median(present), 2)]
    if not len(rows):
        return np.zeros(values.shape[1])
    values = values[rows]
    # From here on, a constant that was added to a sample is gone.
    levels = mean_of(values, 0)
    values = values[by_level(values, SAMPLED_GENES, less=levels)]
    for _ in range(ROUNDS):
        deviations = values - levels
        deviations = deviations[unchanged(deviations, design)]
        deviations -= mean_of(deviations, 1)[:, None]
        spread = mean_of(deviations**2, 1)
        weights = 1 / np.clip(spread / (spread.mean() or 1), *_STEADY)[:, None]
        step = mean_of(deviations * weights, 0) / np.maximum(mean_of(deviations * 0 + weights, 0), 1)
        levels += step
        if np.abs(step).max() < _SETTLED:
            break
    return levels - levels.mean()


def unchanged(values: Floats, design: Design, weights: Floats | None = None) -> Flags:
    """The genes with no sign of any effect that the design asks about."""
    from scipy.special import fdtrc

    explained, rank, squares, df = any_effect(values, design, weights)
    typical = np.median(squares[squares > 0] / df[squares > 0]) if squares.any() else 1
    variance = (squares + _PRIOR_DF * typical) / (df + _PRIOR_DF)
    p_values = np.nan_to_num(fdtrc(rank, df + _PRIOR_DF, explained / np.maximum(rank, 1) / variance), nan=1)
    return (q_values(p_values) > CHANGED_Q) | (p_values >= np.quantile(p_values, 1 - _FEWEST_KEPT))


def varies(values: Floats) -> Flags:
    return np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
