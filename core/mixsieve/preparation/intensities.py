"""Intensities in log2 and at one level, with due care for the floors below which nothing is seen."""

from dataclasses import dataclass
from itertools import compress
from typing import Literal

import numpy as np

from mixsieve.model import Design
from mixsieve.preparation.controls import Controls
from mixsieve.preparation.levels import levels_by, levels_of, sampled_genes
from mixsieve.support.numeric import Flags, Floats, by_level, row_moments

FLOOR_MARGIN = 2
"""In log2. One sample whose floor is further above every group's usual one would hide the faint genes of all."""

# A lowest value that this share of a sample's genes have is a floor.
_FLOOR_SHARE = 0.01
# Zeros this rare are accidents, and must not shift every other value.
_RARE = 0.01
_MOST_FLOORED = 0.25


@dataclass(frozen=True)
class Lift:
    """How values of 0 and less were lifted: with other low ones to a floor, alone, or all values by an offset."""

    kind: Literal["floor", "few", "offset"]
    amount: float
    negatives: bool = False


@dataclass(frozen=True, eq=False)
class Levelled:
    levels: Floats | None = None
    """What was taken from each sample's log2 values, if its level was."""
    floor: float | None = None
    """The log2 value that the samples' floors were then raised to."""
    high_floor: tuple[str, ...] = ()
    """The samples whose floor was far above the others', so that their floored values became missing."""
    lift: Lift | None = None


def to_log2(values: Floats, design: Design | None, controls: Controls, *, logged: bool) -> Levelled:
    """In place. With a design, each sample's level is taken out too."""
    if logged or not (values <= 0).any():
        if not logged:
            np.log2(values, out=values)
        return _level_log2(values, design, controls) if design else Levelled()
    levels = None
    if design:
        # What lifts the zeros must not depend on how bright a sample is, so the levels go first.
        levels = _levels(np.log2(np.where(values > 0, values, np.nan)), design, controls)
        np.divide(values, np.exp2(levels), out=values, where=_varies(values)[:, None])
    lift = _lift(values, levelled=bool(design))
    np.log2(values, out=values)
    return Levelled(levels, float(np.fmin.reduce(values, axis=None)) if design else None, lift=lift)


def _level_log2(values: Floats, design: Design, controls: Controls) -> Levelled:
    floors = _floors(values)
    floored, above = values == floors, values >= floors
    levels = _levels(np.where(floored, np.nan, values) if floored.any() else values, design, controls)
    limits = np.where(np.isnan(floors), np.fmin.reduce(values, axis=0), floors) - levels
    cells = design.cells.codes
    usual = max(np.quantile(limits[cells == cell], 0.5, method="lower") for cell in np.unique(cells))
    high = ~np.isnan(floors) & (limits > usual + FLOOR_MARGIN)
    # A constant row would become nothing but the pattern of the levels, and so would a floor. The highest floor is
    # the only limit that every sample could have seen.
    np.subtract(values, levels, out=values, where=_varies(values)[:, None])
    shared = limits[~np.isnan(floors) & ~high]
    floor = float(shared.max()) if len(shared) else None
    if floor is not None:
        np.maximum(values, floor, out=values, where=above)
    values[floored & high] = np.nan
    return Levelled(levels, floor, tuple(compress(design.samples, high)))


def _lift(linear: Floats, *, levelled: bool) -> Lift:
    """In place, whatever the units."""
    positive, zeros = linear[linear > 0], np.count_nonzero(linear <= 0)
    if levelled and len(positive):
        # The faintest values are as common as the zeros, and as much a matter of depth and chance.
        floor = float(np.quantile(positive, min(zeros / linear.size, _MOST_FLOORED), overwrite_input=True))
        np.maximum(linear, floor, out=linear)
        return Lift("floor", floor)
    if zeros < _RARE * len(positive):
        floor = float(np.quantile(positive, _RARE / 10, overwrite_input=True))
        linear[linear <= 0] = floor
        return Lift("few", floor)
    high = np.quantile(positive, 0.9, overwrite_input=True) if len(positive) else 10
    lift = Lift("offset", min(1.0, 10 ** np.floor(np.log10(high / 10))), bool((linear < 0).any()))
    np.maximum(linear, 0, out=linear)
    linear += lift.amount
    return lift


def clear_of(values: Floats, floor: float, samples: int) -> Flags:
    """Whether a gene is half a typical gene's SD away from the floor in that many samples.

    The others hardly vary, so that the least difference in the samples' floors or noise would pass for a change.
    """
    variances = row_moments(values)[2]
    margin = np.sqrt(np.median(variances[variances > 0])) / 2 if (variances > 0).any() else 0
    near = (values >= floor - margin) & (values <= floor + margin)
    return ~near.any(axis=1) | (np.count_nonzero(~near & ~np.isnan(values), axis=1) >= samples)


def _levels(values: Floats, design: Design, controls: Controls) -> Floats:
    if controls.steady is not None:
        return levels_by(values[controls.usable(~np.isnan(values[controls.steady]), design.samples)])
    return levels_of(controls.genes_of(values), design)


def _floors(values: Floats) -> Floats:
    """Each sample's floor, a low value that many genes share; NaN if it has none."""
    ordered = np.sort(values[by_level(values, sampled_genes(values))], axis=0)
    run = max(2, int(_FLOOR_SHARE * len(ordered)))
    low = ordered[: len(ordered) // 10 + run]
    if len(low) <= run:
        return np.full(values.shape[1], np.nan)
    # A control that all values were divided by has one value throughout, and no floor.
    tied = (low[run:] == low[:-run]) & _varies(ordered.T)
    return np.where(tied.any(axis=0), low[tied.argmax(axis=0), np.arange(low.shape[1])], np.nan)


def _varies(values: Floats) -> Flags:
    return np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
