"""From the sample sheet and the settings to the samples that are analysed, and their design."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from mixsieve.analysis import roles
from mixsieve.analysis.replicates import confounding, with_subject
from mixsieve.analysis.settings import Preparation
from mixsieve.analysis.study import Study
from mixsieve.data import SampleSheet
from mixsieve.data.matching import check_join
from mixsieve.data.names import find_name, near_misses
from mixsieve.errors import InputError
from mixsieve.model import Contrast, Design, Factor
from mixsieve.model.checks import checked
from mixsieve.model.hypotheses import hypotheses_of
from mixsieve.model.variables import crossed, distinct_within
from mixsieve.preparation.copies import first_copies
from mixsieve.support.messages import aside, remedy, warning
from mixsieve.support.text import count, quoted


@dataclass(frozen=True)
class SampleChoice:
    samples: tuple[str, ...]
    """In the order of their names."""
    design: Design | None = None
    """None if the settings ask no question."""
    notes: tuple[str, ...] = ()
    idle: tuple[str, ...] = ()
    """The samples that the question covers, but that add nothing."""


def choose_samples(study: Study, settings: Preparation) -> SampleChoice:
    matrix, excluded = study.matrix, excluded_samples(study, settings)
    if not settings.compares:
        samples = tuple(sorted(set(matrix.samples) - excluded))
        if not samples:
            raise InputError(f"Every sample of `{matrix.name}` is left out. Keep at least one.")
        return SampleChoice(samples)
    sheet = _sheet(study).in_order()
    seeks_subject = settings.subject is None
    if settings.subject == roles.NO_SUBJECT:
        settings = replace(settings, subject=None)
    _check_roles(sheet, settings)
    groups = roles.group_labels(sheet, settings.group_columns) if settings.uses_groups else None
    contrasts, across = _contrasts(sheet, groups, settings) if groups else ((), ())
    # With only the levels to compare, they are the groups, and each group is a level.
    only_across = bool(across) and not (contrasts or settings.anova or settings.trend)
    wanted = np.array([name not in excluded for name in sheet.samples], dtype=bool)
    notes = []
    needed = [Factor(name, sheet.column(name)) for name in (settings.by, settings.trend) if name]
    for place, column in enumerate(filter(None, [groups, *needed])):
        # A sample that the sheet lacks is named once, with the first column.
        unknown = set(matrix.samples) - set(sheet.samples) - excluded if not place else set()
        blank = set(compress(sheet.samples, wanted & column.has(""))) & set(matrix.samples)
        if loose := sorted(unknown | blank):
            what = "group" if column is groups else f"`{column.name}`"
            notes.append(
                f"Left out {count(len(loose), 'sample')} with no {what} in `{sheet.name}`: {quoted(loose)}."
            )
        wanted &= ~column.has("")
        if column is groups:
            named = {name for pair in contrasts for name in pair}
            compared = named if named and not settings.anova else set(column.labels)
            roles.check_spelling(sheet, column.name, compared, set(column.labels))
            others = Counter(compress(column.labels, wanted & ~column.has(*compared)))
            notes += [
                warning(
                    f"The group `{name}` has one sample, which is not analysed. If that is a slip, correct the sheet."
                )
                for name in others
                if others[name] == 1 and near_misses([name], compared)
            ]
            wanted &= column.has(*compared)
    check_join(matrix, sheet, compress(sheet.samples, wanted))
    if not wanted.any():
        raise InputError(" ".join([f"No sample of `{sheet.name}` is left to analyse.", *notes]))
    design = _design(sheet.only(compress(sheet.samples, wanted)), settings)
    design = replace(design, group=groups and groups.take(wanted), contrasts=contrasts, across=across)
    design = design.turned if only_across else design
    asked = design.samples
    try:
        design, reasons = checked(design, first_copies(matrix.values, matrix.columns_of(asked)))
    except InputError as error:
        # The user counts the columns of the file, which are more.
        if study.lanes and min(design.sizes.values(), default=0) < 2:
            raise InputError(error.message + " " + study.lanes.note()) from None
        raise
    notes += [warning(said, leads=True) for said in confounding(design, sheet.only(design.samples))]
    if seeks_subject:
        design, found = with_subject(design, matrix, sheet.only(design.samples))
        reasons = tuple(dict.fromkeys((*reasons, *found)))
    sheet, idle = sheet.only(design.samples), tuple(sorted(set(asked) - set(design.samples)))
    notes += [*reasons, *map(warning, _doubts(design, sheet, settings))]
    design = replace(design, names=settings.rename)
    return SampleChoice(design.samples, design, (*notes, *_check_names(design)), idle)


def _contrasts(
    sheet: SampleSheet, groups: Factor, settings: Preparation
) -> tuple[tuple[Contrast, ...], tuple[Contrast, ...]]:
    """Those of the groups, and those across the column to test within, as the sheet spells them."""
    found: tuple[list[Contrast], list[Contrast]] = [], []
    for case, control in settings.contrasts:
        across = roles.is_across(sheet, groups, settings.by, (case, control))
        column = roles.group_labels(sheet, [settings.by]) if across and settings.by else groups
        found[across].append((roles.level_of(sheet, column, case), roles.level_of(sheet, column, control)))
    return tuple(found[0]), tuple(found[1])


def _check_names(design: Design) -> Iterator[str]:
    """A comparison may go with its samples, so a name that is left over is no error."""
    hypotheses = hypotheses_of(design) if design.names else ()
    for name, uses in Counter(name for each in hypotheses for name in {each.name, each.short_name}).items():
        if uses > 1:
            raise InputError(f"Two comparisons would be called `{name}`. Rename one" + aside("rename") + ".")
    ways = (design, design.turned) if hypotheses and design.by else ()
    questions = [each for way in ways for each in hypotheses_of(replace(way, by=None, across=()))]
    for old, new in design.names:
        if not any(old in each.own_names for each in (*hypotheses, *questions)):
            known = quoted((each.own_names[1] for each in hypotheses), 12)
            yield f"The name `{new}` was not used, as no comparison is called `{old}`. They are {known}."


def excluded_samples(study: Study, settings: Preparation) -> set[str]:
    known = list(dict.fromkeys([*study.matrix.samples, *(study.sheet.samples if study.sheet else ())]))
    names = set(settings.exclude)
    # A lane leaves its sample's sum, and the last one takes the sample with it.
    for library, lanes in study.lanes.libraries.items() if study.lanes else ():
        names = names.difference(lanes) | ({library} if names.issuperset(lanes) else set())
    return {known[find_name(name, known, owner=study.matrix.name, kind="sample")] for name in sorted(names)}


def samples_of_group(study: Study, columns: Sequence[str], group: str) -> list[str]:
    sheet = _sheet(study)
    groups = roles.group_labels(sheet, columns)
    return list(compress(sheet.samples, groups.has(roles.level_of(sheet, groups, group))))


def _design(sheet: SampleSheet, settings: Preparation) -> Design:
    """All but the groups, from a sheet of just the analysed samples."""
    return Design(
        samples=sheet.samples,
        anova=settings.anova,
        trend=roles.measure(sheet, settings.trend) if settings.trend else None,
        by=roles.factor(sheet, settings.by) if settings.by else None,
        blocks=tuple(roles.block(sheet, name) for name in settings.blocks),
        covariates=tuple(roles.measure(sheet, name) for name in settings.covariates),
        subject=roles.factor(sheet, settings.subject) if settings.subject else None,
    )


def _check_roles(sheet: SampleSheet, settings: Preparation) -> None:
    taken: dict[str, str] = {}
    for name, role in settings.roles:
        if (header := sheet.header(name)) in taken:
            raise InputError(
                f"The column `{header}` is given as {taken[header]}, and again as {role}. Give it once, in one role."
            )
        taken[header] = role


def _doubts(design: Design, sheet: SampleSheet, settings: Preparation) -> Iterator[str]:
    """Columns that may have been meant in another role."""
    for column in (*design.covariates, *filter(None, [design.trend])):
        if roles.names_things(column):
            yield (
                f"The numbers of `{column.name}` were given one slope. If they only name batches or pairs, allow "
                "for it as a block instead" + aside("blocks") + "." + remedy("blocks", column.name)
            )
    for block in filter(roles.may_be_measured, design.blocks):
        yield (
            f"Each number of `{block.name}` was taken for a batch or pair of its own. If they measure something, "
            "allow for it as one slope instead" + aside("covariates") + "." + remedy("covariates", block.name)
        )
    used = {sheet.header(name) for name, _ in settings.roles}
    for name in settings.group_columns if design.trend and not design.group else ():
        if (header := sheet.find(name)) and header not in used:
            groups = crossed(sheet.columns[header])
            if groups.any() and (name != "group" or distinct_within(groups, design.conditions).max() > 1):
                yield (
                    f"The trend takes no account of the groups in `{header}`. Allow for them as a block"
                    + aside("blocks")
                    + ", or ask for the trend within each"
                    + aside("by")
                    + "."
                    + remedy("blocks", header)
                    + remedy("by", header)
                )


def _sheet(study: Study) -> SampleSheet:
    if study.sheet is None:
        raise InputError(
            f"`{study.matrix.name}` does not say which group each sample is in. Give a sample sheet"
            + aside("samples")
            + ", with the columns `sample` and `group`."
        )
    return study.sheet
