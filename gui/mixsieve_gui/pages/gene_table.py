"""Every gene in a table that can be sorted, searched and copied."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence

from mixsieve.analysis import REASONS, Analysis
from mixsieve.analysis.comparison import STATUSES, Comparison
from mixsieve.analysis.naming import with_names
from mixsieve.analysis.tables import one_group_of
from mixsieve.narrative.references import OFTEN_CHANGES
from mixsieve.narrative.sizes import SHRUNKEN
from mixsieve.report.labels import value_unit
from mixsieve.report.plots import Mark
from mixsieve.report.tables import change_format
from mixsieve.support.numeric import Flags, Floats, Integers
from mixsieve.support.text import capitalised, count, with_minus
from mixsieve_gui import theme
from mixsieve_gui.clipboard import copy_table, table_texts
from mixsieve_gui.context import Context
from mixsieve_gui.plotting.painting import style_of
from mixsieve_gui.widgets.controls import button
from mixsieve_gui.widgets.table import TableColumn, TableView
from mixsieve_gui.widgets.wording import Verbatim, spoken

_STATUSES = STATUSES | {"tested": "No", "filtered_out": "Filtered out"}


@dataclass(frozen=True, eq=False)
class Field:
    """A column's value for each gene, in the order of the matrix."""

    header: str
    values: NDArray[Any]
    width: int
    form: str = ""
    """How its numbers are formatted; empty for text."""
    tip: str = ""
    colour: Callable[[int], str | None] | None = None

    def text(self, gene: int) -> str:
        value = self.values[gene]
        if not self.form:
            return str(value or "")
        form = self.form if self.form != "p" else ".3f" if value >= 0.001 else ".1e"
        return "–" if np.isnan(value) else with_minus(format(value, form))

    def exact(self, genes: Integers) -> list[str]:
        values = self.values[genes].tolist()
        return [
            (value or "") if not self.form else "NA" if value != value else f"{value:.10g}"
            for value in values
        ]


def fields_of(analysis: Analysis, comparison: Comparison | None) -> list[Field]:
    study, symbol = analysis.study, analysis.names.symbol_header or "symbol"
    annotations = {
        name: Field(Verbatim(name), cells, 170)
        for name, cells in with_names(analysis.study, analysis.names).items()
    }
    id_width = min(max(8 * len(study.matrix.ids[0]) + 24, 104), 170) if comparison else 170
    names = [Field("Gene", study.matrix.ids, id_width)]
    if symbol in annotations:
        names = [Field("Gene", analysis.names.labels, 104), Field("ID", study.matrix.ids, id_width)]
        annotations.pop("symbol", None)
    if comparison:
        tip = "Among the tested genes, best first. With weights, this need not follow the p-values."
        rank = Field("Rank", comparison.rank, 62, ",.0f", tip)
        # An ID beside the symbol would push the finding out of view.
        return [rank, names[0], *_result_fields(analysis, comparison), *names[1:], *annotations.values()]
    signal, fates = analysis.signal, _reworded(analysis.selection.reasons, REASONS)
    return [
        *names,
        Field(capitalised(signal.label), signal.values, 170, ".3f", "What the filter judged it by"),
        Field("Component", analysis.component, 96, ".0f"),
        Field(
            "Outcome",
            fates,
            150,
            colour=lambda g: None if analysis.selection.kept[g] else theme.colours().muted,
        ),
        *annotations.values(),
    ]


def _result_fields(analysis: Analysis, comparison: Comparison) -> Iterator[Field]:
    change, significant, hypothesis = (
        comparison.log2_fold_change,
        comparison.significant,
        comparison.hypothesis,
    )
    yield change_field(comparison)
    if comparison.adjustment:
        calls = _reworded(comparison.status, _STATUSES)
        rows, apart = one_group_of(analysis, comparison)
        calls[rows] = (
            np.where(apart["stray_values"], "Mostly in ", "Only in ").astype(object) + apart["seen_in"]
        )
        yield Field("P-value", comparison.p_value, 76, "p", "Not adjusted for the number of genes")
        yield q_field(comparison.q_value)
        yield call_field(significant, np.where(change > 0, 1, -1) * hypothesis.signed, calls, 96)
    if comparison.sizes:
        form, tip = change_format(comparison), "end of the log2 fold change's 95% confidence interval"
        yield Field("Shrunken", comparison.shrunken_log2_fold_change, 80, form, capitalised(SHRUNKEN))
        yield Field("CI low", comparison.interval[0], 68, form, f"The lower {tip}")
        yield Field("CI high", comparison.interval[1], 68, form, f"The upper {tip}")
    if (shares := analysis.often_changes) is not None:
        yield Field("Often changes", shares, 108, ".2f", f"{capitalised(OFTEN_CHANGES)}.")
    yield Field("Mean", comparison.effects.mean, 64, ".2f", f"Mean {value_unit(analysis)}")
    yield Field("Statistic", comparison.statistic, 76, ".2f")
    if comparison.weight is not None:
        yield Field("Weight", comparison.weight, 68, ".2f", "Above 1, a gene is found more easily")


def change_field(comparison: Comparison) -> Field:
    tip = f"Log2 fold change: {comparison.hypothesis.change}"
    return Field("Log2 FC", comparison.log2_fold_change, 72, change_format(comparison), tip)


def q_field(q_values: Floats) -> Field:
    return Field("Q-value", q_values, 74, "p", "The lowest false discovery rate at which it is found")


def call_field(significant: Flags, signs: Integers, otherwise: NDArray[Any] | str, width: int) -> Field:
    """A sign is 1 for up, −1 for down and 0 for a test that has no direction."""

    def colour(row: int) -> str:
        mark = Mark(role="up" if signs[row] > 0 else "down" if signs[row] else "kept")
        return style_of(mark).colour if significant[row] else theme.colours().muted

    calls = np.where(significant, np.array(["Yes", "▲ Up", "▼ Down"], object)[signs], otherwise)
    return Field("Significant", calls, width, colour=colour)


def _reworded(keys: NDArray[Any], meanings: dict[str, str]) -> NDArray[Any]:
    words = {key: capitalised(meaning) for key, meaning in meanings.items()}
    return np.array([words[key] for key in keys.tolist()], dtype=object)


class GeneTable(TableView):
    gene_chosen = Signal(int)
    copied = Signal(str)
    """With a sentence that says so."""

    def __init__(self, context: Context, noun: str) -> None:
        super().__init__(f"{capitalised(noun)}s")
        self._worker, self._noun = context.new_worker(), noun
        self.copy = button(
            "Copy",
            lambda: self._copy(self.genes),
            tip="Copy all the rows listed. Ctrl+C copies the selected ones.",
        )
        self.fields: list[Field] = []
        self.genes: Integers = np.empty(0, np.intp)
        """The gene in each row."""
        self._order = self._sorted = self.genes
        self._gene: int | None = None
        self._wanted: Flags = np.empty(0, bool)
        header = self.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sectionPressed.disconnect()
        header.sortIndicatorChanged.connect(self._resort)
        self.selection_changed.connect(self._announce)

    def display(self, fields: list[Field], order: Integers, wanted: Flags) -> None:
        """`order` holds until a header is clicked, and settles ties after that."""
        if [each.header for each in fields] != [each.header for each in self.fields]:
            with QSignalBlocker(self.horizontalHeader()):
                self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.fields, self._order, self._wanted = fields, order, wanted
        self._sort()
        self.narrow(wanted)

    def narrow(self, wanted: Flags) -> None:
        """Show these genes only."""
        self._wanted = wanted
        self.genes = genes = self._sorted[wanted[self._sorted]]
        self.copy.setEnabled(bool(len(genes)))

        def column(field: Field) -> TableColumn:
            colour = field.colour
            tint = (lambda row: colour(int(genes[row]))) if colour else None
            # A name from a GMT file has no spaces to wrap at.
            joint = "_\N{ZERO WIDTH SPACE}" if self.wordWrap() else "_"
            return TableColumn(
                field.header,
                lambda row: field.text(genes[row]).replace("_", joint),
                field.width,
                bool(field.form),
                field.tip,
                tint,
            )

        with QSignalBlocker(self):
            self.clearSelection()
            self.fill([column(field) for field in self.fields], len(genes))

    def point_at(self, gene: int | None) -> None:
        """Select its row, unless it is among the selected ones already."""
        self._gene, rows = gene, np.flatnonzero(self.genes == gene)
        with QSignalBlocker(self):
            if not len(rows):
                self.clearSelection()
            elif not self.selectionModel().isRowSelected(int(rows[0])):
                self.selectRow(int(rows[0]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy(self.genes[self.selected_rows()])
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would ask for every row's text; the search box does it better."""

    def _copy(self, genes: Integers) -> None:
        fields = self.fields

        def write(_: object) -> tuple[str, str]:
            cells = zip(*(field.exact(genes) for field in fields), strict=True)
            headers = [spoken(field.header) for field in fields]
            return table_texts(chain([headers], cells), [bool(field.form) for field in fields])

        def done(texts: tuple[str, str]) -> None:
            copy_table(*texts)
            self.copied.emit(f"Copied {count(len(genes), self._noun)} to the clipboard")

        self._worker.replace("Copying", write, done)

    def _sort(self) -> None:
        header, self._sorted = self.horizontalHeader(), self._order
        if 0 <= (place := header.sortIndicatorSection()) < len(self.fields):
            field, falling = self.fields[place], header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            values = field.values[self._order]
            if field.form:
                # Genes that have no number come last either way.
                self._sorted = self._order[np.argsort(-values if falling else values, kind="stable")]
            else:
                keys = [(text or "").casefold() for text in values.tolist()]
                self._sorted = self._order[sorted(range(len(keys)), key=keys.__getitem__, reverse=falling)]

    def _resort(self) -> None:
        self._sort()
        self.narrow(self._wanted)
        self.point_at(self._gene)
        self.scrollToTop()

    def _announce(self) -> None:
        selection, row = self.selectionModel().selection(), self.currentIndex().row()
        if not selection.isEmpty():
            current = selection.contains(self.currentIndex())
            self.gene_chosen.emit(int(self.genes[row if current else selection.last().top()]))
