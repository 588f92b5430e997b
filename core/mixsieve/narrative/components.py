"""What each mixture is for, and each of its components in plain words."""

from collections.abc import Iterator

import numpy as np

from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.components import FOLDS, Components, View
from mixsieve.analysis.result import Analysis
from mixsieve.support.numeric import Flags
from mixsieve.support.text import count, with_minus

TITLES: dict[View, str] = {"level": "Level", "variance": "Variance", "change": "Size of change"}

_NAMES: dict[View, tuple[str, ...]] = {
    "level": ("silent", "faint", "typical", "high"),
    "variance": ("steady", "steady", "typical", "noisy"),
    "change": ("still", "slight", "strong", "huge"),
}
_PURPOSES: dict[View, tuple[str, str]] = {
    "level": (
        "Sorts the genes by how strongly they are expressed.",
        "Where faint genes yield fewer hits, the test spends more of its effort on the rest.",
    ),
    "variance": (
        "Sorts the genes by how much they vary.",
        "Where steady or noisy genes turn out to change more often, the test favours them.",
    ),
    "change": (
        "Sorts the genes by how far they truly move. Noise inflates fold changes, and this mixture says by how much. "
        "It gives the shrunken fold changes, and has no say in which genes are hits.",
        "",
    ),
}
LACKING: dict[View, str] = {
    "level": "The genes' levels are not used here: they say nothing, or the genes are judged by their variance alone.",
    "variance": "The variances get a mixture only where a comparison takes weights from it.",
    "change": "Sizes of change take a t-test of two groups, or of a trend.",
}
# Weights this near to 1 make no difference worth a word.
_EVEN = 0.1


def purpose(analysis: Analysis, components: Components) -> str:
    what, weighing = _PURPOSES[components.view]
    mixtures = analysis.weighting.mixtures if analysis.weighting else ()
    return analysis.noun(
        f"{what} {weighing}" if any(each.signal is components.signal for each in mixtures) else what
    )


def component_names(analysis: Analysis, components: Components) -> list[str]:
    """A protein that was measured at all is not silent."""
    measured = components.view == "level" and analysis.expression and analysis.expression.scale == "protein"
    return [_NAMES[components.view][max(grade, 1) if measured else grade] for grade in components.grades]


def describe(analysis: Analysis, components: Components, number: int, comparison: Comparison | None) -> str:
    """Its genes and hits; then its weight, and why."""
    members = components.member == number
    if not members.any():
        return analysis.noun(
            "Its curve lies under others, so no gene fits it best. It still shapes their sum."
        )
    values = components.signal.values[members]
    if sized := components.view == "change":
        ends = [f"{fold:g}" for fold in FOLDS]
        folds = [f"less than {ends[0]}", *map("{}- to {}".format, ends, ends[1:]), f"more than {ends[-1]}"]
        said = [f"{count(len(values), 'gene')}, most likely changed {folds[number - 1]}-fold."]
    else:
        low, high = (with_minus(f"{end:.3g}") for end in np.quantile(values, [0.1, 0.9]))
        said = [f"{count(len(values), 'gene')}, mostly at {low} to {high} on the plot."]
    if comparison and comparison.adjustment and (tested := members & comparison.tested).any():
        said += _of_test(comparison, tested, len(values), sized=sized)
    return analysis.noun(" ".join(said))


def _of_test(comparison: Comparison, tested: Flags, genes: int, *, sized: bool) -> Iterator[str]:
    hits = int(comparison.significant[tested].sum())
    if comparison.discoveries:
        whom = "them" if tested.sum() == genes else f"the {tested.sum():,} that were tested"
        yield (
            f"Of {whom}, {hits:,} {'is a hit' if hits == 1 else 'are hits'}: {hits / tested.sum():.1%}, against "
            f"{comparison.discoveries / comparison.tested.sum():.1%} of all tested genes."
        )
    else:
        yield "There are no hits."
    if sized:
        raw, shrunken = (
            np.abs(each[tested]).sum()
            for each in (comparison.log2_fold_change, comparison.shrunken_log2_fold_change)
        )
        yield f"Shrinking leaves them {shrunken / (raw or 1):.0%} of their measured changes."
    elif comparison.weight is not None:
        weight = float(comparison.weight[tested].mean())
        need = "about the usual" if abs(weight - 1) < _EVEN else "less" if weight > 1 else "more"
        yield f"\n\nTheir mean weight is {weight:.2f}, so they need {need} evidence to be listed."
        yield "Weight goes to the kinds of genes that turn out to change most often. No gene has a say in its own."
