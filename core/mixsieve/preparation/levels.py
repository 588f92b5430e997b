"""Each sample's overall level, which says how bright or deep it is and nothing of its genes."""

from collections.abc import Callable

import numpy as np

from mixsieve.fdr import q_values
from mixsieve.model import Design
from mixsieve.model.linear import any_effect, asked_part, chance_of_effect
from mixsieve.support.numeric import Flags, Floats, by_level, mean_of, row_gaps

CHANGED_Q = 0.2
"""A gene with a lower q-value shows signs of change. At 0.05, too many weakly changed genes kept their say."""
USUAL_CHANGE = 1.5
"""A gene that changes less than this many times the median gene keeps its say, so that no minority takes over."""

# These bound the time alone: the most genes, the fewest, the values that a large study gets, and the rounds.
_GENES, _GENES_IF_LARGE, _VALUES = 8000, 2000, 2_000_000
_ROUNDS, _SETTLED = 10, 0.002
_FEWEST_UNCHANGED = 1 / 3
# The shares to trim at either end: for a start within the majority, and for the level where no majority stayed.
_NEARLY_HALF, _AS_IN_TMM = 0.45, 0.3
# Variances are drawn toward their median by this many df.
_PRIOR_DF = 4
# As shares of the mean variance. A gene below the second weighs more, so that a soft floor pins the level, and the
# first keeps its weight finite. A gene above the last weighs less, so that it cannot move a small panel.
_STEADY, _ERRATIC = (0.001, 0.1), 4
# Levels that differ between the groups at this p-value give way to ones that differ by this share of their gap.
_SUSPECT, _SMALLER_GAP = 0.01, 1 / 3
# The genes that stay as they were measured count double, with this many more.
_BENEFIT = 10
# A library whose counts are this many times less precise than is usual has failed.
_FAR_LESS = 4


def sampled_genes(values: Floats) -> int:
    """How many of the genes are enough to tell the samples' levels."""
    return int(np.clip(_VALUES // values.shape[1], _GENES_IF_LARGE, _GENES))


def levels_of(values: Floats, design: Design, weights: Floats | None = None) -> Floats:
    """Each sample's mean deviation from the genes' means, over the unchanged genes. They average 0.

    Counts come with their precision as `weights`. Other values were measured at comparable levels, which is evidence.
    """
    present = values.shape[1] - row_gaps(values)
    # Values go missing where they are low, so the gappier half of the genes would hide a dim sample.
    usable = present >= max(np.median(present) if len(values) else 0, 2)
    rows = by_level(values, among=usable)
    if not len(rows):
        return np.zeros(values.shape[1])
    # From here on, a constant that was added to a sample is gone.
    levels = mean_of(values[rows], 0)
    rows = by_level(values, sampled_genes(values), among=usable, less=levels)
    values, weights = values[rows], None if weights is None else weights[rows]

    def usual(deviations: Floats) -> Flags:
        unchanged, change = _unchanged(deviations, design, weights)
        return unchanged | (change <= USUAL_CHANGE**2 * np.median(change))

    levels = _settled(values, _centred(values, levels, design, _NEARLY_HALF), usual, weights)
    support = int(_unchanged(values - levels, design, weights)[0].sum())
    if support < _FEWEST_UNCHANGED * len(values):
        # So few are no majority that stayed, but a part of those that moved.
        levels = _centred(values, levels, design, _AS_IN_TMM)
    if weights is None and chance_of_effect(levels[None], design)[0] < _SUSPECT:
        return _as_measured(values, design, levels, support)
    return levels


def levels_by(controls: Floats, weights: Floats | None = None) -> Floats:
    """The same, over genes that are known not to change."""
    rows = by_level(controls)
    weights = None if weights is None else weights[rows]
    return _settled(controls[rows], mean_of(controls[rows], 0), lambda _: np.ones(len(rows), bool), weights)


def _centred(values: Floats, levels: Floats, design: Design, trim: float) -> Floats:
    """The levels at which the genes' mean change is 0, without that share of them at either end."""
    changes, trimmed = np.sort(asked_part(values - levels, design), axis=0), int(trim * len(values))
    levels = levels + changes[trimmed : len(values) - trimmed].mean(axis=0)
    return levels - levels.mean()


def _as_measured(values: Floats, design: Design, otherwise: Floats, rivals: int) -> Floats:
    """Levels from the genes that need hardly any gap between the groups, if they are enough."""

    def unchanged(deviations: Floats) -> Flags:
        return _unchanged(deviations, design, None)[0]

    levels = _settled(values, np.zeros(values.shape[1]), unchanged, None)
    enough = 2 * (unchanged(values - levels).sum() + _BENEFIT) > rivals
    gap, other_gap = np.abs(asked_part(np.array([levels, otherwise]), design)).sum(axis=1)
    return levels if enough and gap < _SMALLER_GAP * other_gap else otherwise


def _settled(
    values: Floats, levels: Floats, have_a_say: Callable[[Floats], Flags], weights: Floats | None
) -> Floats:
    """In turn: choose the genes under the levels so far, and centre each sample on them."""
    # One weight a gene, so that what the two samples of a pair have in common cancels; less in a failed library.
    precision = 1.0 * ~np.isnan(values)
    if weights is not None:
        usual = np.median(weights, axis=1, keepdims=True)
        precision *= np.where(np.median(usual / weights, axis=0) > _FAR_LESS, weights, usual)
    for _ in range(_ROUNDS):
        deviations = values - levels
        if not (rows := have_a_say(deviations)).any():
            break
        own, deviations = precision[rows], deviations[rows]
        deviations[np.isnan(deviations)] = 0
        deviations -= _weighted_mean(deviations, own, 1)[:, None]
        spread = _weighted_mean(deviations**2, own, 1)
        spread /= spread.mean() or 1
        own /= (np.clip(spread, *_STEADY) * np.maximum(spread / _ERRATIC, 1))[:, None]
        step = _weighted_mean(deviations, own, 0)
        levels = levels + step
        if np.abs(step).max() < _SETTLED:
            break
    return levels - levels.mean()


def _weighted_mean(values: Floats, weights: Floats, axis: int) -> Floats:
    kept = "s" if axis == 0 else "g"
    return np.einsum(f"gs,gs->{kept}", values, weights) / np.maximum(
        np.einsum(f"gs->{kept}", weights), 1e-300
    )


def _unchanged(values: Floats, design: Design, weights: Floats | None) -> tuple[Flags, Floats]:
    """The genes with no sign of any effect that the design asks about, and each gene's sum of squares for those."""
    from scipy.special import fdtrc

    explained, rank, squares, df = any_effect(values, design, weights)
    typical = np.median(squares[squares > 0] / df[squares > 0]) if squares.any() else 1
    variance = (squares + _PRIOR_DF * typical) / (df + _PRIOR_DF)
    p_values = np.nan_to_num(fdtrc(rank, df + _PRIOR_DF, explained / np.maximum(rank, 1) / variance), nan=1)
    return q_values(p_values) > CHANGED_Q, explained
