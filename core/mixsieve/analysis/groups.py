"""Setting up a comparison by hand: groups from sample names, edits to a sheet, and a first contrast."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mixsieve.analysis.plan import without_weights
from mixsieve.analysis.roles import NO_SUBJECT, joined
from mixsieve.analysis.settings import Preparation, Settings
from mixsieve.analysis.study import Study
from mixsieve.data import SampleSheet
from mixsieve.model import Contrast, Design, Factor
from mixsieve.model.variables import control_rank
from mixsieve.support.text import shared_start

Sizes = dict[str, dict[str, int]]

_SEPARATORS = " _.-"
_REPLICATE = re.compile(r"(?:[ _.-]+(?:replicate|rep|r))?[ _.-]*\d+[a-z]?$|[ _.-][a-z]$", re.IGNORECASE)


def suggest_groups(samples: Sequence[str]) -> dict[str, str]:
    """Each sample's group, if the names show two or more with replicates: `KO_1`, `KO_2`, `WT_1`, `WT_2`."""
    ending = shared_start([name[::-1] for name in samples])[::-1].lstrip("0123456789")
    # A measure or a folder, but not the `WT_` of `WT_0h`.
    beginning = re.sub(r"[^ /\\]*$", "", shared_start(samples))
    names = [name.removesuffix(ending).removeprefix(beginning) for name in samples]
    words = [re.split(f"[{_SEPARATORS}]+", name) for name in names]
    readings = [[_REPLICATE.sub("", name) for name in names]]
    readings += [[parts[place] for parts in words] for place in range(min(map(len, words), default=0))]
    for groups in readings:
        sizes = Counter(groups)
        # Bare numbers are replicates or patients far more often than they are groups.
        named = all(re.search(r"[^\W\d_]", group) for group in sizes)
        if named and _has_replicates(sizes):
            return dict(zip(samples, groups, strict=True))
    return {}


def cells_of(study: Study, column: str) -> dict[str, str]:
    """Each sample of the matrix with its cell in a column of the sheet; "" where there is none."""
    cells = dict.fromkeys(study.matrix.samples, "")
    if study.sheet and (header := study.sheet.find(column)) is not None:
        pairs = zip(study.sheet.samples, study.sheet.columns[header], strict=True)
        cells |= {sample: cell for sample, cell in pairs if sample in cells}
    return cells


def column_of(study: Study, column: str, samples: Sequence[str]) -> Factor:
    """`cells_of` for some of the samples."""
    cells = cells_of(study, column)
    return Factor(column, tuple(cells[sample] for sample in samples))


def with_cells(study: Study, column: str, cells: Mapping[str, str]) -> Study:
    """The study with some samples' cells of a column set. The sheet's file is left as it is."""
    sheet = study.sheet or SampleSheet("", (), {})
    columns = {header: cells_of(study, header) for header in sheet.columns}
    header = sheet.find(column) or column
    columns[header] = cells_of(study, header) | dict(cells)
    whole = {name: tuple(column.values()) for name, column in columns.items()}
    return study.with_sheet(SampleSheet("the sample table", study.matrix.samples, whole))


def group_sizes(study: Study, settings: Settings) -> dict[str, int]:
    """The number of samples that each group has in use, in the order of the matrix."""
    left_out = set(settings.exclude)
    return Counter(
        group for name, group in groups_of(study, settings).items() if group and name not in left_out
    )


def sizes_both_ways(study: Study, settings: Settings, design: Design | None = None) -> tuple[Sizes, Sizes]:
    """Each group's size in each value of the column to test within, and each value's in each group.

    Only those with two samples are given. With no such column, there is one nameless value. The sizes that a
    `design` knows are its own, which count subjects.
    """
    levels, left_out = cells_of(study, settings.by) if settings.by else {}, set(settings.exclude)
    cells = Counter(
        (group, levels.get(name, ""))
        for name, group in groups_of(study, settings).items()
        if group and name not in left_out and levels.get(name, True)
    )
    ways: tuple[Sizes, Sizes] = {}, {}
    for (group, level), size in cells.items():
        ways[0].setdefault(group, {})[level] = ways[1].setdefault(level, {})[group] = size
    groups, values = (
        {name: each for name, each in way.items() if name and sum(each.values()) > 1} for way in ways
    )
    for group, level in cells if design else ():
        if design and (members := design.groups.has(group) & design.levels.has(level)).any():
            ways[0][group][level] = ways[1][level][group] = design.size(members)
    # Values are compared only within the groups that are analysed.
    named = {name for pair in settings.contrasts for name in pair} & groups.keys()
    if named and not settings.anova:
        values = {
            level: {group: size for group, size in sizes.items() if group in named} or {"": 0}
            for level, sizes in values.items()
        }
    return groups, values


def groups_of(study: Study, settings: Preparation) -> dict[str, str]:
    """Each sample of the matrix with its group; "" where it has none."""
    columns = [cells_of(study, column) for column in settings.group_columns]
    return {sample: joined([cells[sample] for cells in columns]) for sample in study.matrix.samples}


def with_likely_groups(study: Study, settings: Settings) -> Settings:
    """For a new sheet: take the column of groups if only one can be meant, then fit the contrasts to it."""
    if study.sheet and not all(map(study.sheet.find, settings.group_columns)):
        tried = [replace(settings, group=header) for header in study.sheet.columns]
        likely = [each for each in tried if _has_replicates(group_sizes(study, each))]
        settings = likely[0] if len(likely) == 1 else settings
    return with_possible_contrasts(study, settings)


def with_possible_contrasts(study: Study, settings: Settings) -> Settings:
    """Drop the questions and columns that the sheet no longer allows. Two groups make a contrast unasked."""
    sheet, sizes = study.sheet or SampleSheet("", (), {}), group_sizes(study, settings)
    groups = [group for group, size in sizes.items() if size > 1]
    trend = settings.trend if settings.trend and sheet.find(settings.trend) else None
    anova = settings.anova and len(groups) > 1
    levels = set(sizes_both_ways(study, settings)[1])
    contrasts = tuple(pair for pair in settings.contrasts if set(pair) <= set(groups) or set(pair) <= levels)
    if not (contrasts or anova or trend) and len(groups) == len(sizes) == 2:
        contrasts = likely_contrasts(groups)[:1]
    columns = tuple(sheet.find(name) or name for name in settings.group_columns)
    taken = (None, *(columns if contrasts or anova or not trend else ()))

    def free(*names: str | None) -> tuple[str, ...]:
        return tuple(name for name in names if name and sheet.find(name) not in taken)

    return with_question(
        settings,
        group=columns,
        contrasts=contrasts,
        anova=anova,
        trend=next(iter(free(trend)), None),
        by=next(iter(free(settings.by)), None),
        subject=NO_SUBJECT if settings.subject == NO_SUBJECT else next(iter(free(settings.subject)), None),
        blocks=free(*settings.blocks),
        covariates=free(*settings.covariates),
    )


def with_question(settings: Settings, **design: Any) -> Settings:
    """With some fields of the design changed. Weights need a question, so they go with the last one."""
    changed = replace(settings, rule=without_weights(settings.rule), **design)
    if any(
        getattr(changed, name) != getattr(settings, name) for name in ("contrasts", "anova", "trend", "by")
    ):
        # The user's names and picks go with the comparisons that they were of.
        gone = [" vs ".join(pair) for pair in settings.contrasts if pair not in changed.contrasts]
        pairs = [" vs ".join(pair) for pair in changed.contrasts]
        same = (changed.anova, changed.trend, changed.by) == (settings.anova, settings.trend, settings.by)
        names = [
            each
            for each in settings.rename
            if each[0] in pairs or (same and not each[0].startswith(tuple(gone)))
        ]
        changed = replace(changed, rename=tuple(names), overlap=())
    return replace(changed, rule=settings.rule) if changed.compares else changed


def likely_contrasts(groups: Sequence[str]) -> tuple[Contrast, ...]:
    """Every pair of groups once. A group that is named like a control is one; otherwise the earlier is."""
    ordered = sorted(groups, key=control_rank)
    return tuple((case, control) for place, control in enumerate(ordered) for case in ordered[place + 1 :])


def _has_replicates(sizes: Mapping[str, int]) -> bool:
    return len(sizes) > 1 and min(sizes.values()) > 1
