"""What the values were, and what was done to them."""

from collections.abc import Iterator

import numpy as np

from mixsieve.analysis.settings import SPIKE_INS
from mixsieve.citations import cite
from mixsieve.model import Design
from mixsieve.preparation import Expression
from mixsieve.preparation.checks import groups_apart
from mixsieve.preparation.counts import CPM_PRIOR_COUNT
from mixsieve.preparation.expression import Counted
from mixsieve.preparation.reads import FEWEST_READS, PRIOR_COUNT, samples_needed
from mixsieve.preparation.voom import MIN_COUNT, MIN_TOTAL, samples_asked
from mixsieve.steps import Step
from mixsieve.support.messages import aside, warning
from mixsieve.support.text import count, listed, quoted

_MOST_NAMED = 12
_IN_CPM = "converted to log2 counts per million, with a prior count of"
_LIFTS = {
    "floor": "log2-transformed, after those below {:.3g} were raised to that floor",
    "few": "log2-transformed, after the few of 0 or less were set to {:.3g}",
    "offset": "transformed to log2(x + {:.3g})",
}


def values_step(expression: Expression, design: Design | None, name: str, *, limma: bool = False) -> Step:
    """`name` is the matrix's."""
    methods, summary = (
        [treatment_of(expression, design, limma=limma)],
        [f"{expression.scale}.", expression.given.reason],
    )
    if (expression.moments[0] < len(expression.samples)).any():
        methods.append("Missing values were left out, not imputed.")
    if expression.centred:
        methods.append(
            "The values were relative to a control or to each gene's own level, so the genes' means "
            "were used neither to filter nor to weight."
        )
    if expression.counted and expression.counted.recovered:
        summary.append("They are RNA-seq reads in another unit, and were analysed as counts.")
    if (levels := expression.levelled.levels) is not None:
        summary.append(
            f"The samples' levels, up to {max(np.ptp(levels), 0.01):.2f} apart in log2, were evened out."
        )
    if steady := normalised_to(expression):
        summary.append(f"The samples were normalised to {steady}.")
    estimates: dict[str, object] = {"centred": expression.centred}
    for key, values, digits in ("levels", levels, 4), ("reads", expression.reads, 0):
        if values is not None:
            estimates[key] = dict(zip(expression.samples, values.round(digits).tolist(), strict=True))
    notes = *_on_reading(expression, name), *map(warning, _doubts(expression, design, limma))
    return Step("Scale", " ".join(summary), tuple(methods), {"scale": expression.scale}, estimates, notes)


def treatment_of(expression: Expression, design: Design | None, *, limma: bool = False) -> str:
    """What was done to the values, for a methods section."""
    given, said = expression.given, []
    if given.scale == "protein" and 0 in given.missing:
        said.append("Intensities of 0 were treated as missing.")
    if given.scale == "ct":
        said.append("The Ct values were negated.")
    elif given.logged and given.scale != "log2":
        said.append(f"The {given.scale} values were converted to log2.")
    counted = expression.counted
    if counted and limma and design:
        said += _of_voom(expression, counted, design)
    else:
        said += _of_counts(expression, counted, design) if counted else _of_intensities(expression, design)
    if expression.normalize == "quantile":
        said.append(f"The samples were quantile-normalised ({cite('quantile')}).")
    elif limma and not counted and expression.levelled.levels is None:
        said.append("The samples were not normalised further.")
    return " ".join(said)


def _of_counts(expression: Expression, counted: Counted, design: Design | None) -> Iterator[str]:
    if expression.given.logged and counted.sizes == "equal":
        yield (
            "The values were taken as they stood. Read counts were worked back from them only to set faint genes "
            "aside and to weight the others."
        )
        return
    if counted.recovered:
        typical = " for a gene of typical length" if counted.recovered == "roughly" else ""
        yield f"The values were worked back to read counts{typical}, from the worth of one read in each sample."
    yield _scaling(expression, counted, CPM_PRIOR_COUNT)
    if design:
        needed = samples_needed(design)
        yield f"A gene needed {FEWEST_READS} reads, at the median library size, in {needed} samples to be tested."


def _of_voom(expression: Expression, counted: Counted, design: Design) -> Iterator[str]:
    yield (
        f"As in edgeR's filterByExpr with the design matrix ({cite('filter_by_expr')}), a gene needed {MIN_COUNT} "
        f"reads, at the median library size, in {count(samples_asked(design), 'sample')}, and {MIN_TOTAL} reads in "
        "all. The library sizes were then summed over those genes."
    )
    yield _scaling(expression, counted, PRIOR_COUNT)


def _scaling(expression: Expression, counted: Counted, after_tmm: float) -> str:
    """`after_tmm` is the prior count that went with TMM."""
    return {
        "tmm": f"Counts were normalised by the trimmed mean of M-values (TMM; {cite('tmm')}) and "
        f"{_IN_CPM} {after_tmm:g}.",
        "equal": f"The libraries were taken to be of one size, and the counts were {_IN_CPM} {PRIOR_COUNT:g}.",
        "levels": f"Each library's size was taken from {_basis(expression)}. "
        f"The counts were {_IN_CPM} {PRIOR_COUNT:g}.",
    }[counted.sizes]


def _of_intensities(expression: Expression, design: Design | None) -> Iterator[str]:
    levelled, lift = expression.levelled, expression.levelled.lift
    if not lift:
        yield f"The values were {'taken to be on the log2 scale' if expression.given.logged else 'log2-transformed'}."
    if levelled.levels is not None:
        yield f"Each sample's level was taken from {_basis(expression)}, and subtracted."
    if lift:
        floored = " after negative values were set to 0" if lift.negatives else ""
        yield f"The values were {_LIFTS[lift.kind].format(lift.amount)}{floored}."
    if design and levelled.floor is not None:
        if not lift:
            yield "The samples' detection floors were then raised to a common one."
        yield f"A gene needed {samples_needed(design)} values clear of that floor to be tested."
    if levelled.high_floor:
        samples = listed(f"`{sample}`" for sample in levelled.high_floor)
        yield f"Values at the far higher floor of {samples} were treated as missing."


def normalised_to(expression: Expression) -> str:
    """The genes that the user named to normalise to, if any."""
    names = ["the spike-ins" if name == SPIKE_INS else name for name in expression.controls.names]
    return (
        "" if not names else listed(names) if len(names) <= _MOST_NAMED else count(len(names), "named gene")
    )


def _basis(expression: Expression) -> str:
    genes = normalised_to(expression) or "the genes that showed no sign of change, or changed little"
    return f"its mean deviation from the gene means, in log2, over {genes}"


def _on_reading(expression: Expression, name: str) -> Iterator[str]:
    given = expression.given
    for code, cells in given.missing.items():
        if code or given.logged:
            yield f"Took {code:g}, which lies far from all other values, as missing in {count(cells, 'cell')}."
    if given.base_assumed:
        yield warning(
            f"`{name}` does not clearly state the base of its log ratios, which was taken to be 2. "
            "It changes the fold changes alone. Agilent's software gives log10"
            + aside("scale", "log10")
            + "."
        )
    if expression.centred:
        yield (
            f"The genes of `{name}` {'are given as ratios' if given.ratios else 'have each been centred'}, so their "
            "means say nothing of how strongly they are expressed, and were not used."
        )


def _doubts(expression: Expression, design: Design | None, limma: bool) -> Iterator[str]:
    levelled = expression.levelled
    if levelled.high_floor:
        yield (
            f"{quoted(levelled.high_floor, 12)} may have failed: faint genes that the other samples show are "
            "undetected there, as in a shallow library or a dim array. Those values were treated as missing."
        )
    levels = levelled.levels if expression.controls.steady is None else None
    if design and levels is not None and (gap := groups_apart(levels, design.cells)):
        yield (
            f"The samples of `{gap.high}` were on average {gap.size:.1f} log2 units above those of `{gap.low}`. That "
            "was taken for brightness or loading, and evened out. If most genes really changed that way, name some "
            "that did not"
            + aside("normalize_to")
            + ", or leave values that are normalised already"
            + aside("normalize", "none")
            + "."
        )
    if gap := expression.uneven:
        yield (
            f"The samples may not be normalised: `{gap.high}` is on average {gap.size:.1f} log2 units above "
            f"`{gap.low}`, which shifts every gene's fold change. Unless that is expected, normalise them"
            + aside("normalize", "auto" if expression.counted or (design and not limma) else "quantile")
            + "."
        )
    if gap := expression.spike_in_gap:
        yield (
            f"The spike-ins moved against the genes: beside them, they are {gap.size:.1f} log2 units lower in "
            f"`{gap.low}` than in `{gap.high}`. If the same amount was added for each cell, then nearly every gene is "
            f"that much higher in `{gap.low}` than this result says. To see that, normalise to the spike-ins"
            + aside("normalize_to", SPIKE_INS)
            + "."
        )
