"""Tables for people: the symbol first, the numbers rounded, and each column with its meaning."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mixsieve.analysis import Analysis
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.tables import SIZES, calls
from mixsieve.model import Design
from mixsieve.model.display import Display
from mixsieve.narrative.references import OFTEN_CHANGES
from mixsieve.support.numeric import Flags, Floats, Integers
from mixsieve.support.text import capitalised

_DIGITS = 3
_NAMES = {
    "symbol": "The gene symbol.",
    "description": "The gene's name in words.",
    "id": "The gene, as the input names it.",
}


@dataclass(frozen=True, eq=False)
class ReadableColumn:
    header: str
    cells: NDArray[Any]
    """NaN, None and masked cells are empty."""
    meaning: str = ""
    """Written about genes, with none of the user's words."""
    decimals: int | None = None
    """None for all but numbers with a fixed point. A cell has more where it would otherwise cross a limit."""
    family: str = ""
    """What a guide calls it, if it is one of several alike: `mean_log2_GROUP`."""

    def at(self, rows: Integers | slice) -> Self:
        return replace(self, cells=self.cells[rows])


def comparison_columns(analysis: Analysis, comparison: Comparison, rows: Integers) -> list[ReadableColumn]:
    """One comparison's table, for these rows of the matrix."""
    return [
        *name_columns(analysis, rows),
        *finding_columns(comparison, rows),
        *_size_columns(comparison, rows),
        *mean_columns(analysis, rows, comparison.hypothesis.samples),
        *habit_columns(analysis, rows),
    ]


def name_columns(analysis: Analysis, rows: Integers) -> list[ReadableColumn]:
    """The first column stays in view, so it must tell the genes apart: the ID stands in for a missing symbol."""
    names = analysis.names
    known = names.columns | {"id": names.ids}
    if "symbol" in known:
        known["symbol"] = np.where(names.symbols.astype(bool), names.symbols, names.ids)
    headers = ("symbol", "description", "id") if "symbol" in known else ("id", "description")
    return [ReadableColumn(each, known[each][rows], _NAMES[each]) for each in headers if each in known]


def finding_columns(comparison: Comparison, rows: Integers) -> list[ReadableColumn]:
    """The change and its evidence."""
    change = rounded(
        "log2_fold_change",
        comparison.log2_fold_change,
        "The size of the change: 1 is twice as much, and −1 is half.",
        side=lambda values: np.abs(values) >= comparison.min_log2_fold_change,
    ).at(rows)
    if comparison.adjustment is None:
        ranks = "The statistic that ranks the genes. It gives no p-value."
        return [change, rounded("statistic", comparison.statistic, ranks).at(rows)]
    chance = "How often chance alone would give such a change. It does not allow for the number of genes."
    rate = (
        "The lowest false discovery rate (FDR) at which the gene is listed. "
        "It has more digits where rounding would take it across the chosen FDR."
    )
    return [
        change,
        probability("p_value", comparison.p_value[rows], chance),
        probability("q_value", comparison.q_value[rows], rate, comparison.fdr),
    ]


def call_column(comparison: Comparison, rows: Integers) -> ReadableColumn:
    meaning = "Whether the gene is significant: up or down, yes for a test with no direction, or no."
    return ReadableColumn("significant", calls(comparison, "up", "down", "not tested")[rows], meaning)


def mean_columns(analysis: Analysis, rows: Integers, samples: Flags | None = None) -> list[ReadableColumn]:
    """Of the groups that these samples are in, or of all."""
    assert analysis.model is not None
    design, means = analysis.model.fit.design, analysis.model.by_group[0]
    cells, shown = design.cells, cell_names(design, analysis.display)
    meaning = (
        "The group's plain mean of the samples' log2 values. The difference of two may not quite equal the "
        "log2 fold change, which allows for the design and for each value's precision."
    )
    return [
        replace(
            rounded(f"mean_log2_{shown[name]}", means[:, place], meaning).at(rows), family="mean_log2_GROUP"
        )
        for place, name in enumerate(cells.levels)
        if name and (samples is None or place in cells.codes[samples])
    ]


def cell_names(design: Design, display: Display) -> dict[str, str]:
    """The display name of each of `design.cells`, which is a group within its level."""
    parts = zip(design.cells.labels, design.groups.labels, design.levels.labels, strict=True)
    return {cell: ", ".join(display.names(filter(None, pair))) for cell, *pair in parts}


def habit_columns(analysis: Analysis, rows: Integers) -> list[ReadableColumn]:
    often = analysis.often_changes
    if often is None:
        return []
    return [rounded("often_changes", often, f"{capitalised(OFTEN_CHANGES)}.").at(rows)]


def rounded(
    header: str, values: Floats, meaning: str, side: Callable[[Floats], Flags] | None = None
) -> ReadableColumn:
    """To two decimals, or more if all are small, as slopes can be. None changes its `side` of a limit."""
    largest = np.abs(values[np.isfinite(values)]).max(initial=0) or 1
    decimals = int(np.clip(_DIGITS - 1 - np.floor(np.log10(largest)), 2, 20))
    cells = _keeping_sides(values, lambda some, more: some.round(decimals + more) + 0.0, side)
    return ReadableColumn(header, cells, meaning, decimals)


def probability(header: str, values: Floats, meaning: str, limit: float = 0) -> ReadableColumn:
    """To three significant digits, so that none becomes 0. None crosses the `limit`."""

    def to_digits(some: Floats, more: int) -> Floats:
        return np.array([float(f"{value:.{_DIGITS + more}g}") for value in some.tolist()])

    return ReadableColumn(header, _keeping_sides(values, to_digits, lambda some: some <= limit), meaning)


def _keeping_sides(
    values: Floats, rounding: Callable[[Floats, int], Floats], side: Callable[[Floats], Flags] | None
) -> Floats:
    cells = rounding(values, 0)
    for more in range(1, 18):
        if side is None or not (crossed := side(cells) != side(values)).any():
            break
        cells[crossed] = rounding(values[crossed], more)
    return cells


def _size_columns(comparison: Comparison, rows: Integers) -> list[ReadableColumn]:
    if comparison.sizes is None:
        return []
    meanings = (
        "The lower end of the log2 fold change's 95% confidence interval.",
        "The upper end of that interval, which does not allow for the number of genes.",
        "The log2 fold change, drawn toward 0 as far as it is uncertain. Use it to rank or plot many genes.",
    )
    sizes = *comparison.interval, comparison.shrunken_log2_fold_change
    return [rounded(*column).at(rows) for column in zip(SIZES, sizes, meanings, strict=True)]
