"""The sheet's columns in the roles that the settings give them. A column that does not fit its role is refused."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mixsieve.data import SampleSheet
from mixsieve.data.cells import column_numbers, is_number
from mixsieve.data.names import find_name
from mixsieve.data.sheet import sheet_cells
from mixsieve.errors import InputError
from mixsieve.model import Factor, Measure
from mixsieve.support.messages import aside, option, remedy
from mixsieve.support.numeric import Floats
from mixsieve.support.text import count, quoted

NO_SUBJECT = "none"
"""As the subject, it says that the samples are independent, however alike some are."""

# Headers under which numbers name things.
_LABELS = re.compile(
    r"(animal|batch|block|cage|chip|date|donor|experiment|family|individual|lane|litter|mouse|pair|participant|"
    r"patient|plate|rep|replicate|run|site|slide|subject)s?[ _.-]?(id|no|nr|number|#)?|(.*[ _.-])?id",
    re.IGNORECASE,
)
_MEASURES = re.compile(r"(?<![a-z])(age|bmi|dv200|height|mass|pmi|purity|rin|weight)(?![a-z])", re.IGNORECASE)
# Batches are few, and hold several samples each. Measurements seldom repeat.
_MOST_BATCHES, _MOST_ALONE = 8, 0.2
_EVEN_SHARE = 0.75
_MOST_DRAWN_AS_LABELS = 6


def joined(cells: Sequence[str]) -> str:
    """A sample's group, from its cells of the columns of groups. It has none if one of them is empty."""
    return "_".join(cells) if all(cells) else ""


def group_labels(sheet: SampleSheet, columns: Sequence[str]) -> Factor:
    """Each row's group."""
    rows = list(zip(*map(sheet.column, columns), strict=True))
    labels = tuple(map(joined, rows))
    meanings: dict[str, tuple[str, ...]] = {}
    for label, cells in zip(labels, rows, strict=True):
        if label and meanings.setdefault(label, cells) != cells:
            raise InputError(
                f"In `{sheet.name}`, both {quoted(meanings[label])} and {quoted(cells)} make the group `{label}`. "
                "Rename one of those values."
            )
    return Factor(" and ".join(map(sheet.header, columns)), labels)


def level_of(sheet: SampleSheet, groups: Factor, name: str) -> str:
    """A group as the sheet spells it."""
    if sheet_cells([name]) == ("",):
        raise InputError(f"`{name}` means a missing value in a sample sheet. Give that group another name.")
    levels = sorted(set(groups.labels) - {""})
    return levels[find_name(name, levels, owner=sheet.name, kind=f"`{groups.name}` called")]


def is_across(sheet: SampleSheet, groups: Factor, by: str | None, contrast: Sequence[str]) -> bool:
    """Whether a contrast names no groups, but values of the column to test within."""
    named = {name.strip().casefold() for name in contrast}
    in_groups, in_by = (
        named & set(map(str.casefold, cells)) for cells in (groups.labels, sheet.column(by) if by else ())
    )
    return len(in_by) > len(in_groups)


def factor(sheet: SampleSheet, column: str) -> Factor:
    """A column of labels, which every row must have."""
    found = Factor(sheet.header(column), _filled(sheet, column))
    check_spelling(sheet, found.name, set(found.labels), set(found.labels))
    return found


def block(sheet: SampleSheet, column: str) -> Factor:
    """A `factor` each of whose values gets a mean of its own, which is wrong for a measurement."""
    found = factor(sheet, column)
    if _is_measurement(found):
        raise InputError(
            f"`{found.name}` of `{sheet.name}` looks like a measurement: its {len(found.labels):,} samples have "
            f"{len(found.levels):,} different numbers, and each number would be taken for a batch of its own. To "
            "allow for it as one slope, use " + option("covariates") + " instead. If the numbers only "
            "name batches or pairs, put a letter before each." + remedy("covariates", found.name)
        )
    return found


def measure(sheet: SampleSheet, column: str) -> Measure:
    """A column of numbers, which every row must have."""
    name, cells = sheet.header(column), _filled(sheet, column)
    values = column_numbers(cells)
    for sample, cell, value in zip(sheet.samples, cells, values, strict=True):
        if not abs(value) < 1e100:
            raise InputError(
                f"`{sheet.name}` gives `{cell}` as the `{name}` of `{sample}`, but a slope needs numbers. Write bare "
                "numbers such as 1500 or 7.5, with no unit. To allow for a column of labels, use "
                + option("blocks")
                + "."
                + remedy("blocks", name)
            )
    return Measure(name, tuple(values))


def may_be_measured(column: Factor) -> bool:
    """Whether labels are numbers under a header that does not say they name things. For two it does not matter."""
    return (
        len(column.levels) > 2 and not _LABELS.fullmatch(column.name) and all(map(is_number, column.levels))
    )


def amounts_in(column: Factor) -> Floats | None:
    """Its numbers, with NaN for an empty cell, if they are enough to be drawn as shades and may be measured."""
    filled = column.take(~column.has(""))
    numbers = np.array(column_numbers(column.labels))
    measured = len(filled.levels) > _MOST_DRAWN_AS_LABELS and may_be_measured(filled)
    return numbers if measured and np.isfinite(numbers[~column.has("")]).all() else None


def holds_numbers(cells: Sequence[str]) -> bool:
    """Whether a column's filled cells could have a slope."""
    values = column_numbers(list(set(cells) - {""}))
    return len(set(values)) > 1 and bool(np.isfinite(values).all())


def names_things(column: Measure) -> bool:
    """Whether numbers that were given a slope are more likely labels. For two values that is the same."""
    return len(set(column.values)) > 2 and bool(_LABELS.fullmatch(column.name))


def check_spelling(sheet: SampleSheet, column: str, used: set[str], others: set[str]) -> None:
    """`Control` beside `control` is nearly always a slip, which would quietly drop or split samples."""
    spellings = {name.strip().casefold(): name for name in sorted(used)}
    for other in sorted(others):
        if (name := spellings.get(other.strip().casefold(), other)) != other:
            raise InputError(
                f"The column `{column}` of `{sheet.name}` has both `{name}` and `{other}`. "
                "If they are the same, spell them alike; if not, give them clearly different names."
            )


def _filled(sheet: SampleSheet, column: str) -> tuple[str, ...]:
    cells = sheet.column(column)
    if blank := [sample for sample, cell in zip(sheet.samples, cells, strict=True) if not cell]:
        raise InputError(
            f"`{sheet.name}` gives no `{column}` for {count(len(blank), 'sample')}: {quoted(blank)}. "
            "Fill that in, or leave those samples out" + aside("exclude") + "." + remedy("exclude", *blank)
        )
    return cells


def _is_measurement(column: Factor) -> bool:
    """Numbers that are headed as a measurement, or are not shared out as pairs or batches are."""
    if not may_be_measured(column):
        return False
    if _MEASURES.search(column.name) and len(column.levels) > 3:
        return True
    sizes = np.bincount(column.codes)[column.codes]
    usual, samples = Counter(sizes.tolist()).most_common(1)[0]
    if usual > 1 and samples >= _EVEN_SHARE * len(sizes):
        return False
    if set(column.levels) == {str(number + 1) for number in range(len(column.levels))}:
        return bool((sizes == 1).mean() > 0.5)
    return len(column.levels) > _MOST_BATCHES or (
        len(column.levels) > 3 and (sizes == 1).mean() > _MOST_ALONE
    )
