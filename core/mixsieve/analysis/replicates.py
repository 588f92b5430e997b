"""Samples that are not independent, though the settings do not say so: a hidden subject, or a batch a group."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mixsieve.analysis.roles import NO_SUBJECT
from mixsieve.data import Matrix, SampleSheet, detect_scale
from mixsieve.data.declared import TO_LOG2
from mixsieve.data.lanes import dispersion, library_of
from mixsieve.data.sheet import header_words, is_about_processing
from mixsieve.errors import InputError
from mixsieve.model import Design, Factor, Hypothesis, hypotheses_of
from mixsieve.model.checks import checked
from mixsieve.model.likeness import Residuals
from mixsieve.model.variables import crossed, distinct_within
from mixsieve.stats import Method
from mixsieve.support.messages import aside, option
from mixsieve.support.numeric import Floats, Integers, by_level, mean_of
from mixsieve.support.text import listed, quoted

# From this correlation on, samples are far more alike than the rest. A few pairs reach it by chance, so need more.
_ALIKE, _DOUBT = 0.5, 0.1
# A real interaction can reach a correlation of 0.95, but its replicates vary several times as much as counting does.
_NEARLY_COPIES, _NEARLY_COUNTING = 0.98, 2.0
# A column that only numbers the subjects of each group has an F of 1.
_FACTOR = 2.0
# The highest genes have the least counting noise, which would hide how alike two samples are.
_GENES, _FEWEST_GENES, _MOST_MISSING = 2000, 20, 0.1
_ALIKE_SAID = "Samples of the same `{}` are far more alike than the others of their group"
_INDEPENDENT = (
    " If they are independent all the same, set the subject to `none`" + aside("subject", NO_SUBJECT) + "."
)
_SUBJECT = re.compile(
    r"(animal|donor|individual|mouse|participant|patient|rat|subject|(bio(logical)? ?)?rep(licate)?)"
    r"( (id|no|nr|number))?"
)
_SERIAL = re.compile(r"(\d+|[A-Za-z])$")


class _Implied(NamedTuple):
    """A subject that no one column names."""

    column: Factor
    beyond: tuple[Factor, ...]
    """The columns whose own effect is no sign of it."""
    enough: float
    """The correlation that shows it where counting noise does not."""


def with_subject(design: Design, matrix: Matrix, sheet: SampleSheet) -> tuple[Design, tuple[str, ...]]:
    """The design with the subject that its samples show, if any, and notes. The sheet is in the design's order."""
    refusals = []
    for subject in tying_columns(design, matrix, sheet):
        finding = _ALIKE_SAID.format(subject.name)
        try:
            tied, notes = checked(replace(design, subject=subject), np.arange(len(design.samples)))
        except InputError as error:
            # A group that is one batch has its warning.
            if not is_about_processing(subject.name):
                refusals.append(f"{finding}, so they count as one subject. " + error.message + _INDEPENDENT)
            continue
        return tied, (f"{finding}, so they were counted as one subject." + _INDEPENDENT, *notes)
    if refusals:
        raise InputError(refusals[0])
    return design, ()


def check_takes_subject(design: Design, method: Method) -> None:
    """A subject that the settings name was refused with them, so this one was found."""
    if design.subject and not method.takes_any_design:
        raise InputError(
            f"{_ALIKE_SAID.format(design.subject.name)}, so they must count as one subject"
            + aside("subject")
            + f", which the {method.label} cannot do. Use "
            + option("test", "reference" if method.needs_reference else "moderated")
            + "."
            + _INDEPENDENT
        )


def tying_columns(design: Design, matrix: Matrix, sheet: SampleSheet) -> list[Factor]:
    """What ties far more alike samples within the groups, the likeliest subject first."""
    sides = design.groups.codes if design.group else design.conditions
    columns = sorted(sheet.columns.items(), key=lambda column: (not _names_subject(column[0]), column[0]))
    nested: dict[bytes, Factor] = {}
    across = []
    for name, cells in [*columns, ("library", tuple(map(library_of, design.samples)))]:
        # An empty cell ties nothing.
        labels = tuple(cell or f"({sample})" for cell, sample in zip(cells, design.samples, strict=True))
        codes = crossed(labels)
        if not _lies_within(codes, sides):
            across.append(Factor(name, labels))
        elif _ties(codes, sides):
            nested.setdefault(codes.tobytes(), Factor(name, labels))

    def within_sides(name: str, labels: Iterable[str]) -> Factor:
        return Factor(name, tuple(map(str, crossed(sides, labels))))

    # Mice numbered within each group, or a patient's libraries under one treatment. The cells of a factorial are
    # alike too, so unless the header names a subject, it takes next to no noise.
    asked = (design.group or design.trend or design.groups).name
    implied = [
        _Implied(
            within_sides(f"{each.name} and {asked}", each.labels),
            (each,),
            _ALIKE if _names_subject(each.name) else _NEARLY_COPIES,
        )
        for each in across
    ]
    # `P1a` and `P1b`. But `liver_1` and `liver_2` can be as alike as any, beside a brain.
    stems = (_SERIAL.sub("", name) for name in design.samples)
    implied.append(_Implied(within_sides("library", stems), (), np.inf))
    implied = [each for each in implied if _ties(each.column.codes, sides)]
    if not nested and not implied:
        return []
    values, counted = _highest_logs(matrix, design.samples)
    if len(values) < _FEWEST_GENES:
        return []
    if design.trend:
        # A course that bends makes all samples of one time alike.
        design = replace(design, blocks=(*design.blocks, Factor("", tuple(map(str, sides)))))
    residuals = Residuals.of(values, design)

    def is_combination(column: Factor) -> bool:
        """As `KO_female` is: the groups crossed with a second factor, and not with a mere numbering."""
        return any(
            _spells_out(column, other) or residuals.excess(other.codes, column.codes) > _FACTOR
            for other in across
            if _lies_within(column.codes, other.codes)
            and _lies_within(crossed(sides, other.codes), column.codes)
        )

    def is_repeated(tie: _Implied) -> bool:
        left = Residuals.of(values, replace(design, blocks=(*design.blocks, *tie.beyond)))
        likeness = left.correlation(tie.column.codes)
        return likeness >= _alike(tie.column) and (
            likeness >= tie.enough or (counted and _only_counting(values, tie.column.codes))
        )

    found = [
        column
        for column in nested.values()
        if residuals.correlation(column.codes) >= _alike(column) and not is_combination(column)
    ]
    found = found or [each.column for each in implied if is_repeated(each)]
    return sorted(found, key=lambda column: len(column.levels))


def _ties(codes: Integers, sides: Integers) -> bool:
    """Whether codes that lie within the sides split one of them, and are shared."""
    return bool(sides.max() < codes.max() < len(codes) - 1)


def _alike(column: Factor) -> float:
    return max(_ALIKE, 1 - _DOUBT * (len(column.labels) - len(column.levels)))


def _only_counting(logs: Floats, codes: Integers) -> bool:
    """Whether the samples of each code differ by little more than counting noise."""
    shared = np.flatnonzero(np.bincount(codes) > 1)
    return bool(np.mean([dispersion(np.exp2(logs[:, codes == code])) for code in shared]) < _NEARLY_COUNTING)


def confounding(design: Design, sheet: SampleSheet) -> Iterator[str]:
    """A warning for the batches that a test cannot be told from. The sheet is in the design's order.

    No data can tell a batch from a column that restates the groups, so the header must.
    """
    used = {each.name for each in (design.group, design.by, design.trend, design.subject) if each}
    columns = [
        Factor(name, cells)
        for name, cells in sorted(sheet.columns.items())
        if name not in used and (is_about_processing(name) or _names_subject(name))
    ]
    seen: set[Factor] = set()
    for hypothesis in hypotheses_of(design) if columns else ():
        facing = hypothesis.facing(design)
        found = [each for each in columns if each not in seen and _parts(each, facing, hypothesis)]
        if found and not hypothesis.interaction:
            seen.update(found)
            names = listed(f"`{each.name}`" for each in found)
            asked, side = (design.trend, "value") if hypothesis.kind == "trend" else (facing.group, "group")
            values = found[0].take(hypothesis.samples & ~found[0].has("")).levels
            yield (
                f"{names} and `{asked and asked.name}` cannot be told apart in {hypothesis.name}: no "
                f"`{found[0].name}` ({quoted(values, 4)}) has samples of more than one "
                f"{side}. Any listed gene may be due to "
                f"`{found[0].name}` alone. Confirm the findings in new samples, with each "
                f"{side} in "
                + ("every batch." if is_about_processing(found[0].name) else "several subjects.")
            )


def _parts(column: Factor, design: Design, hypothesis: Hypothesis) -> bool:
    """Whether a column's values are shared, yet never between the sides of a test."""
    known = hypothesis.samples & ~column.has("")
    if 2 * known.sum() <= hypothesis.samples.sum():
        return False
    trend = design.trend if hypothesis.kind == "trend" else None
    sides = crossed((np.array(trend.values) if trend else design.groups.codes)[known])
    codes, labels = crossed(column.codes[known]), np.array(column.labels)[known]
    # Such as the `site` of a biopsy. One letter names batches as often as groups.
    restates = all(
        len(a) > 1 and a == b for a, b in zip(labels, np.array(design.groups.labels)[known], strict=True)
    )
    units = crossed(design.subject.codes[known]) if design.subject else np.arange(len(codes))
    # A value of one sample or subject, as an archive's `Run`, is a part of the noise that is measured.
    shared = (distinct_within(codes, units)[codes] > 1).mean() > 0.5
    few = is_about_processing(column.name) or codes.max() == sides.max()
    return bool(sides.any() and _lies_within(codes, sides) and shared and few and not restates)


def _names_subject(header: str) -> bool:
    return bool(_SUBJECT.fullmatch(header_words(header)))


def _spells_out(column: Factor, other: Factor) -> bool:
    """Whether each label holds the other column's, and those are different words."""
    words = {header_words(level) for level in other.levels}
    named = len(words) > 1 and min(map(len, words)) > 1
    return named and all(part in whole for part, whole in zip(other.labels, column.labels, strict=True))


def _lies_within(inner: Integers, outer: Integers) -> bool:
    last = np.zeros(inner.max() + 1, np.intp)
    last[inner] = outer
    return bool((last[inner] == outer).all())


def _highest_logs(matrix: Matrix, samples: Sequence[str]) -> tuple[Floats, bool]:
    """Rough log values of the highest genes, with no gaps, and whether they are those of counts."""
    columns = matrix.columns_of(samples)
    some = matrix.values[:, columns[:64]]
    values = matrix.values[np.ix_(by_level(np.nan_to_num(some))[-_GENES:], columns)]
    if (scale := detect_scale(matrix, some).scale) not in (None, *TO_LOG2):
        values = np.log2(np.where(values > 0, values, np.nan))
    values = values[np.isnan(values).mean(axis=1) <= _MOST_MISSING]
    return np.where(np.isnan(values), mean_of(values, 1)[:, None], values), scale == "counts"
