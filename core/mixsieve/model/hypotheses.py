"""A design's questions as contrast matrices, each with the words for its answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mixsieve.model.design import Contrast, Design
from mixsieve.model.naming import short_contrasts, short_level
from mixsieve.model.variables import Measure, crossed
from mixsieve.support.numeric import Flags, Floats, Integers


@dataclass(frozen=True, eq=False, kw_only=True)
class Hypothesis:
    """That some combinations of a gene's coefficients are all 0."""

    name: str
    """The user's, or else in full."""
    short_name: str = ""
    """For figures and menus."""
    long_name: str = ""
    """`name` for sentences. This, `short_name` and the words below call the groups by their display names."""
    table_name: str = ""
    """`short_name` with the groups' real names."""
    own_names: tuple[str, ...] = ()
    """What it is called in full and in short, until the user names it."""
    kind: Literal["contrast", "anova", "trend"]
    matrix: Floats
    """(levels, groups, columns of `Design.asked`): differences from a first level and a first group.

    Only an interaction has several levels, and only an ANOVA several groups.
    """
    samples: Flags
    """The samples that it is about."""
    change: str
    """What its log2 fold change is."""
    up: str = ""
    down: str = ""
    """What a gene with a positive change is, and with a negative one. Empty for an F-test, which has no sign."""
    contrast: Contrast | None = None
    sides: tuple[str, ...] = ()
    """The display names of the `contrast`."""
    level: str | None = None
    """The level of `by` that it is asked within."""
    interaction: bool = False
    across: bool = False
    """Whether it is one of `Design.across`. Its `contrast` then names two levels, and its `level` a group."""

    def facing(self, design: Design) -> Design:
        """The design whose groups its `contrast` names."""
        return design.turned if self.across else design

    @property
    def signed(self) -> bool:
        return bool(self.up)

    @property
    def rows(self) -> Floats:
        """(its degrees of freedom, columns)."""
        return self.matrix.reshape(-1, self.matrix.shape[2])


def hypotheses_of(design: Design) -> tuple[Hypothesis, ...]:
    """Each question in turn. With `by`: within each level that can answer it, then the interaction."""
    found: list[Hypothesis] = []
    say, short = design.display.name, short_contrasts(design.contrasts)
    shown = short_contrasts([(say(case), say(control)) for case, control in design.contrasts])
    for within in filter(None, answers_by_level(design)):
        first = within[0]
        question = short[first.contrast] if first.contrast else first.name
        said = shown[say(first.contrast[0]), say(first.contrast[1])] if first.contrast else first.name
        if not (by := design.by and design.by.name):
            found.append(_named(design, replace(first, level=None), question, said))
            continue
        # A question that the user named keeps that name in each level.
        given = _named(design, first, question, said)
        within = [replace(each, name=given.name, long_name=given.long_name) for each in within]
        question, said = given.table_name, given.short_name
        for each in within:
            level = each.level or ""
            whole = replace(
                each, name=f"{each.name} in {by} {level}", long_name=f"{each.long_name} in {by} {say(level)}"
            )
            shorts = f"{short_level(by, level)}: {question}", f"{short_level(by, say(level))}: {said}"
            found.append(_named(design, whole, *shorts))
        if len(within) > 1:
            shorts = f"interaction: {question}", f"interaction: {said}"
            found.append(_named(design, _interaction(by, within, say), *shorts))
    return (*found, *_across(design))


def _across(design: Design) -> Iterator[Hypothesis]:
    """An interaction is the same from either side, so none is repeated."""
    groups, levels = len(design.groups.levels), len(design.levels.levels)
    for each in hypotheses_of(design.turned) if design.across else ():
        if not each.interaction:
            matrix = np.zeros((1, 1, design.asked.shape[1]))
            matrix[..., : groups * levels] = each.matrix.reshape(groups, levels).T.ravel()
            yield replace(each, matrix=matrix, across=True)


def _named(design: Design, hypothesis: Hypothesis, short: str, said: str) -> Hypothesis:
    """Whatever the user calls an interaction, it says that it is one."""
    names, own = dict(design.names), (hypothesis.name, short)
    given = next((names[name].strip() for name in own if name in names), "")
    if given and hypothesis.interaction and "interaction" not in given.casefold():
        given = f"interaction: {given}"
    return replace(
        hypothesis,
        name=given or hypothesis.name,
        long_name=given or hypothesis.long_name or hypothesis.name,
        short_name=given or said,
        table_name=given or short,
        own_names=own,
    )


def answers_by_level(design: Design) -> Iterator[list[Hypothesis]]:
    """For each question, its hypothesis in each level that has the samples for it."""
    places = range(len(design.levels.levels))
    for contrast in design.contrasts:
        yield [each for place in places for each in _contrast(design, place, contrast)]
    if design.anova:
        yield [each for place in places for each in _anova(design, place)]
    if design.trend:
        yield [each for place in places for each in _trend(design, place, design.trend)]


def _contrast(design: Design, place: int, contrast: Contrast) -> Iterator[Hypothesis]:
    case, control = contrast
    samples = (design.levels.codes == place) & design.groups.has(*contrast)
    if len(set(design.groups.codes[samples])) == 2 and not _rests_on_one(
        design, samples, design.groups.codes
    ):
        means, (first, second) = _means(design, place), design.display.names(contrast)
        yield Hypothesis(
            name=f"{case} vs {control}",
            long_name=f"{first} vs {second}",
            kind="contrast",
            matrix=(means[case] - means[control])[None, None],
            samples=samples,
            change=f"{first} minus {second}",
            up=f"higher in {first}",
            down=f"lower in {first}",
            contrast=contrast,
            sides=(first, second),
            level=design.levels.levels[place],
        )


def _anova(design: Design, place: int) -> Iterator[Hypothesis]:
    samples = design.levels.codes == place
    whole = len(set(design.groups.codes[samples])) == len(design.groups.levels) > 1
    if whole and not _rests_on_one(design, samples, design.groups.codes):
        first, *others = _means(design, place).values()
        yield Hypothesis(
            name=f"ANOVA of {design.groups.name}",
            kind="anova",
            matrix=(np.array(others) - first)[None],
            samples=samples,
            change="the highest group minus the lowest",
            level=design.levels.levels[place],
        )


def _trend(design: Design, place: int, trend: Measure) -> Iterator[Hypothesis]:
    samples = design.levels.codes == place
    values = crossed(trend.values)
    # Two values are two groups. With more, a slope has no sides, but still needs a second subject.
    sides = values if len(set(values[samples])) == 2 else np.zeros_like(values)
    if np.ptp(trend.columns[samples]) and not _rests_on_one(design, samples, sides):
        matrix = np.zeros((1, 1, design.asked.shape[1]))
        matrix[..., place - len(design.levels.levels)] = 1 / trend.spread
        yield Hypothesis(
            name=f"trend with {trend.name}",
            kind="trend",
            matrix=matrix,
            samples=samples,
            change=f"the change for each unit of {trend.name}",
            up=f"rising with {trend.name}",
            down=f"falling with {trend.name}",
            level=design.levels.levels[place],
        )


def _rests_on_one(design: Design, samples: Flags, sides: Integers) -> bool:
    """Whether a side of a test has a single sample or subject, whose own quirks would pass for a change."""
    return any(design.size(samples & (sides == side)) == 1 for side in set(sides[samples]))


def _interaction(by: str, within: list[Hypothesis], say: Callable[[str], str]) -> Hypothesis:
    """Whether the answers differ. Between two levels, that has a sign: the second's minus the first's."""
    first, *others = within
    what = "slope" if first.kind == "trend" else "fold change"
    whole = replace(
        first,
        name=f"{first.name}: interaction with {by}",
        long_name=f"{first.long_name}: interaction with {by}",
        matrix=np.concatenate([other.matrix - first.matrix for other in others]),
        samples=np.logical_or.reduce([each.samples for each in within]),
        change=f"the largest difference in {what} between two values of {by}",
        up="",
        down="",
        level=None,
        interaction=True,
    )
    if len(others) > 1 or not first.signed:
        return whole
    start, end = say(first.level or ""), say(others[0].level or "")
    second = f"{by} {end}"
    return replace(
        whole,
        name=f"{whole.name} ({others[0].level} vs {first.level})",
        long_name=f"{whole.long_name} ({end} vs {start})",
        change=f"the {what} in {second} minus that in {by} {start}",
        up=f"with a higher {what} in {second}",
        down=f"with a lower {what} in {second}",
    )


def _means(design: Design, place: int) -> dict[str, Floats]:
    """The row that picks each group's mean in one level."""
    groups = design.groups.levels
    return dict(zip(groups, np.eye(len(groups), design.asked.shape[1], place * len(groups)), strict=True))
