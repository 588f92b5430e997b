"""A mixture's components as a table, in which a row selects one."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView

from mixsieve.analysis import Analysis
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.components import Components
from mixsieve.narrative.components import component_names
from mixsieve.report.plots import Mark
from mixsieve.support.numeric import Flags
from mixsieve.support.text import with_minus
from mixsieve_gui.plotting.painting import style_of
from mixsieve_gui.widgets.table import TableColumn, TableView
from mixsieve_gui.widgets.wording import spoken

_MARGIN, _HEADER_MARGIN = 17, 16


class ComponentTable(TableView):
    chosen = Signal(int)
    """The component's number, counted from 1."""

    def __init__(self) -> None:
        super().__init__("Components")
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.verticalHeader().setDefaultSectionSize(24)
        self.horizontalHeader().setStretchLastSection(False)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.selection_changed.connect(self._announce)

    def display(
        self,
        analysis: Analysis,
        components: Components,
        comparison: Comparison | None,
        removed: Flags | None,
        number: int,
    ) -> None:
        """Without `removed`, the components of this mixture cannot be removed."""
        names = component_names(analysis, components)
        gone = np.zeros(len(names), bool) if removed is None else removed
        genes = np.bincount(components.member, minlength=len(names) + 1)[1:]
        columns = [
            TableColumn(
                "Component",
                lambda row: f"{row + 1}  {names[row]}{', removed' if gone[row] else ''}",
                colour=lambda row: style_of(Mark(role="removed")).colour if gone[row] else None,
            ),
            TableColumn("Genes", lambda row: f"{genes[row]:,}", numeric=True, tip="Those that it fits best"),
            *_result_columns(components, comparison),
        ]
        if mixture := components.mixture:
            columns += [
                TableColumn(
                    "Mean", lambda row: with_minus(f"{mixture.means[row]:#.3g}".rstrip(".")), numeric=True
                ),
                TableColumn("SD", lambda row: f"{mixture.sds[row]:#.2g}".rstrip("."), numeric=True),
            ]
        with QSignalBlocker(self):
            self.fill(columns, len(names))
            self.selectRow(number - 1)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Each column gets what its text needs, and a share of what is left."""
        measure, header = self.fontMetrics().horizontalAdvance, self.horizontalHeader()
        rows = range(self.cells.rows)
        needs = [
            max(
                0,
                header.fontMetrics().horizontalAdvance(spoken(each.header)) + _HEADER_MARGIN,
                *(measure(each.text(row)) + _MARGIN for row in rows),
            )
            for each in self.cells.columns
        ]
        spare = max(self.viewport().width() - sum(needs), 0) // max(len(needs), 1)
        for place, width in enumerate(needs):
            self.setColumnWidth(place, width + spare)

    def _announce(self) -> None:
        for row in self.selected_rows():
            self.chosen.emit(row + 1)


def _result_columns(components: Components, comparison: Comparison | None) -> Iterator[TableColumn]:
    if comparison is None or comparison.adjustment is None:
        return
    weights, found = comparison.by_component(components.member, len(components.grades))
    yield TableColumn("Hits", lambda row: f"{found[row]:,}", numeric=True, tip="Its significant genes")
    if comparison.weight is not None and components.mixture:
        texts = [f"{weight:.2f}" if weight == weight else "–" for weight in weights]
        yield TableColumn(
            "Weight", texts.__getitem__, numeric=True, tip="Above 1, its genes are found more easily"
        )
