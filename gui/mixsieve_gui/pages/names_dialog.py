"""What the figures and the report call the groups and samples, their order, and the groups' colours."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QDialog, QHeaderView, QTableWidget, QTableWidgetItem

from mixsieve.analysis import Analysis, Display
from mixsieve.analysis.showing import SAMPLES, check_distinct, nameable
from mixsieve.errors import InputError
from mixsieve.report.groups import usual_colours
from mixsieve_gui.context import Context
from mixsieve_gui.dialogs import lay_out
from mixsieve_gui.messages import explain
from mixsieve_gui.widgets.boxes import row
from mixsieve_gui.widgets.controls import Choice, button, label
from mixsieve_gui.widgets.wording import Verbatim

_SHOWN, _COLOUR = 1, 2


def edit_names(context: Context) -> None:
    if analysis := context.session.analysis:
        dialog = NamesDialog(context, analysis)
        if dialog.exec():
            chosen = dialog.chosen
            context.session.edit(labels=chosen.labels, order=chosen.order, colours=chosen.colours)
        dialog.deleteLater()


class NamesDialog(QDialog):
    def __init__(self, context: Context, analysis: Analysis) -> None:
        super().__init__(context.banner.window())
        self.setWindowTitle("Names, order and colours")
        self._display, self._usual_colours = analysis.display, usual_colours(analysis)
        self._usual = nameable(analysis.study, analysis.settings, analysis.design)
        self._rows = {kind: self._display.ordered(names) for kind, names in self._usual.items()}
        self._labels, self._colours = dict(self._display.labels), dict(self._display.colours)
        self.kind = Choice("What to name", lambda _: self._fill())
        self.kind.renew({kind: kind for kind in self._rows})
        self.table = QTableWidget(0, 3)
        self.table.setShowGrid(False)
        self.table.setAccessibleName("Names")
        self.table.setHorizontalHeaderLabels(["In your files", "Shown as (click to type)", "Colour"])
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setSectionResizeMode(_COLOUR, QHeaderView.ResizeMode.ResizeToContents)
        self.table.verticalHeader().hide()
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.itemChanged.connect(self._renamed)
        self.table.itemClicked.connect(self._clicked)
        self.up, self.down = (
            button("Move up", lambda: self._move(-1)),
            button("Move down", lambda: self._move(1)),
        )
        self.problem = label(kind="warning", wrap=True)
        self.problem.hide()
        done = button("Apply", self._apply, "primary")
        lay_out(
            self,
            self.windowTitle(),
            label(
                "For the figures and the report. No result changes, and the TSV files keep the real names.",
                "muted",
                wrap=True,
            ),
            row((self.kind, 1), self.up, self.down, button("Reset", self._reset, "quiet")),
            (self.table, 1),
            self.problem,
            answers=[done, button("Cancel", self.reject)],
        )
        self.resize(600, 460)
        self._fill()

    @property
    def chosen(self) -> Display:
        """Without the names that the study no longer has."""
        known = dict.fromkeys(name for names in self._usual.values() for name in names)
        moved = (name for kind, names in self._rows.items() if names != self._usual[kind] for name in names)
        return replace(
            self._display,
            labels=tuple(
                (name, shown) for name in known if (shown := self._labels.get(name, name)) not in ("", name)
            ),
            order=tuple(moved),
            colours=tuple((name, self._colours[name]) for name in known if name in self._colours),
        )

    @property
    def _names(self) -> list[str]:
        return self._rows[self.kind.value]

    def _fill(self) -> None:
        self.table.blockSignals(True)
        self.table.setRowCount(len(self._names))
        self.table.setColumnHidden(
            _COLOUR, self.kind.value == SAMPLES or not self._usual_colours.keys() & self._names
        )
        for place, name in enumerate(self._names):
            cells = [QTableWidgetItem(text) for text in (name, self._labels.get(name) or name, "")]
            if colour := self._colours.get(name) or self._usual_colours.get(name):
                cells[_COLOUR].setData(Qt.ItemDataRole.DecorationRole, QColor(colour))
                cells[_COLOUR].setText(colour)
            for across, cell in enumerate(cells):
                if across != _SHOWN:
                    cell.setFlags(cell.flags() & ~Qt.ItemFlag.ItemIsEditable)
                self.table.setItem(place, across, cell)
        self.table.blockSignals(False)

    def _renamed(self, cell: QTableWidgetItem) -> None:
        self._labels[self._names[cell.row()]] = cell.text().strip()

    def _clicked(self, cell: QTableWidgetItem) -> None:
        if cell.column() == _SHOWN:
            self.table.editItem(cell)
        elif (
            cell.column() == _COLOUR
            and (colour := QColorDialog.getColor(QColor(cell.text()), self)).isValid()
        ):
            self._colours[self._names[cell.row()]] = colour.name()
            self._fill()

    def _move(self, step: int) -> None:
        self.table.setFocus()  # keeps what is being typed
        place = self.table.currentRow()
        if min(place, place + step) >= 0 and place + step < len(self._names):
            self._names.insert(place + step, self._names.pop(place))
            self._fill()
            self.table.selectRow(place + step)

    def _reset(self) -> None:
        self._rows = {kind: list(names) for kind, names in self._usual.items()}
        self._labels, self._colours = {}, {}
        self._fill()

    def _apply(self) -> None:
        self.table.setFocus()
        try:
            check_distinct(self.chosen, self._usual)
        except InputError as error:
            self.problem.say(Verbatim(explain(error)))
        else:
            self.accept()
