"""The corrections that decide whether a file can be read at all."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mixsieve.data import Layout
from mixsieve_gui.widgets.boxes import column, field
from mixsieve_gui.widgets.controls import Choice, tick_box

_DECIMALS = {None: "Automatic", ".": "Point, as in 1.5", ",": "Comma, as in 1,5"}


class ReadingOptions(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._layout = Layout()
        self.worksheet = Choice("Worksheet", lambda _: self.edited.emit())
        self.decimal = Choice("Decimal mark", lambda _: self.edited.emit())
        self.samples_in_rows = tick_box(
            "Samples are in rows",
            lambda _: self.edited.emit(),
            "Each row is a sample, and each column a gene",
        )
        self._worksheet_field = field("Worksheet", self.worksheet)
        self.setLayout(
            column(self._worksheet_field, field("Decimal mark", self.decimal), self.samples_in_rows, gap=10)
        )

    def display(self, layout: Layout, worksheets: Sequence[str]) -> None:
        self._layout = layout
        self._worksheet_field.setVisible(len(worksheets) > 1)
        self.worksheet.offer({None: "Automatic", **{name: name for name in worksheets}}, layout.worksheet)
        self.decimal.offer(_DECIMALS, layout.decimal)
        self.samples_in_rows.setChecked(layout.samples_in_rows)

    def chosen(self) -> Layout:
        """Another worksheet, or the table turned round, has other columns: their roles start afresh."""
        fresh = Layout(worksheet=self.worksheet.value, samples_in_rows=self.samples_in_rows.isChecked())
        same = (fresh.worksheet, fresh.samples_in_rows) == (
            self._layout.worksheet,
            self._layout.samples_in_rows,
        )
        return replace(self._layout if same else fresh, decimal=self.decimal.value)
