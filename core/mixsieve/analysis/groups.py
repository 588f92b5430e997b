"""Setting up a comparison by hand: groups from sample names, edits to a sheet, and a first contrast."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from mixsieve.analysis.settings import Settings
from mixsieve.analysis.study import Study
from mixsieve.data import SampleSheet
from mixsieve.model import Contrast

_SEPARATORS = " _.-"
_REPLICATE = re.compile(r"(?:[ _.-]+(?:replicate|rep|r))?[ _.-]*\d+[a-z]?$|[ _.-][a-z]$", re.IGNORECASE)
_CONTROL = re.compile(
    r"(?<![a-z])(controls?|ctrl|ctl|con|wt|wild.?type|neg|negative|normal|healthy|untreated|untrt|"
    r"unstimulated|uninfected|mock|vehicle|dmso|sham|placebo|baseline|none)(?![a-z])",
    re.IGNORECASE,
)


def suggest_groups(samples: Sequence[str]) -> dict[str, str]:
    """Each sample's group, if the names show two or more with replicates: `KO_1`, `KO_2`, `WT_1`, `WT_2`."""
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*map(reversed, samples), strict=False))
    ending = "".join(letters[0] for letters in shared)[::-1].lstrip("0123456789")
    names = [name.removesuffix(ending) for name in samples]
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
    if study.sheet and (header := _header(study.sheet, column)) is not None:
        pairs = zip(study.sheet.samples, study.sheet.columns[header], strict=True)
        cells |= {sample: cell for sample, cell in pairs if sample in cells}
    return cells


def with_cells(study: Study, column: str, cells: Mapping[str, str]) -> Study:
    """The study with some samples' cells of a column set. The sheet's file is left as it is."""
    sheet = study.sheet or SampleSheet("", (), {})
    columns = {header: cells_of(study, header) for header in sheet.columns}
    header = _header(sheet, column) or column
    columns[header] = cells_of(study, header) | dict(cells)
    whole = {name: tuple(column.values()) for name, column in columns.items()}
    return study.with_sheet(SampleSheet("the sample table", study.matrix.samples, whole))


def group_sizes(study: Study, settings: Settings) -> dict[str, int]:
    """The number of samples that each group has in use, in the order of the matrix."""
    left_out = set(settings.exclude)
    cells = cells_of(study, settings.group)
    return Counter(group for sample, group in cells.items() if group and sample not in left_out)


def with_likely_groups(study: Study, settings: Settings) -> Settings:
    """For a new sheet: take the column of groups if only one can be meant, then fit the contrasts to it."""
    if study.sheet and _header(study.sheet, settings.group) is None:
        tried = [replace(settings, group=header) for header in study.sheet.columns]
        likely = [each for each in tried if _has_replicates(group_sizes(study, each))]
        settings = likely[0] if len(likely) == 1 else settings
    return with_possible_contrasts(study, settings)


def with_possible_contrasts(study: Study, settings: Settings) -> Settings:
    """Drop the contrasts and blocks that the sheet no longer allows. Two groups make a contrast unasked."""
    sizes = group_sizes(study, settings)
    groups = [group for group, size in sizes.items() if size > 1]
    contrasts = tuple(pair for pair in settings.contrasts if set(pair) <= set(groups))
    if not contrasts and len(groups) == len(sizes) == 2:
        contrasts = likely_contrasts(groups)[:1]
    sheet = study.sheet
    group = (sheet and _header(sheet, settings.group)) or settings.group
    blocks = tuple(name for name in settings.blocks if sheet and _header(sheet, name) not in (None, group))
    return replace(with_contrasts(settings, contrasts), group=group, blocks=blocks)


def with_contrasts(settings: Settings, contrasts: Sequence[Contrast]) -> Settings:
    """Weights need a comparison, so the rule goes back to automatic with the last contrast."""
    rule = None if settings.rule == "weights" and not contrasts else settings.rule
    return replace(settings, contrasts=tuple(contrasts), rule=rule)


def likely_contrasts(groups: Sequence[str]) -> tuple[Contrast, ...]:
    """Every pair of groups once. A group that is named like a control is one; otherwise the earlier is."""
    ordered = sorted(groups, key=lambda group: not _CONTROL.search(group))
    return tuple((case, control) for place, control in enumerate(ordered) for case in ordered[place + 1 :])


def _has_replicates(sizes: Mapping[str, int]) -> bool:
    return len(sizes) > 1 and min(sizes.values()) > 1


def _header(sheet: SampleSheet, column: str) -> str | None:
    alike = [header for header in sheet.columns if header.casefold() == column.casefold()]
    return column if column in sheet.columns else next(iter(alike), None)
