"""Controls for how the results look: a colour, and the size of figures."""

from dataclasses import replace

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QWidget

from mixsieve.report.plots import FONT_SIZE
from mixsieve.support.style import FONT_SIZES, SIZES_MM, Style
from mixsieve_gui.widgets.boxes import column, field, row
from mixsieve_gui.widgets.controls import Button, NumberBox, explain_on_hover, tick_box

_USUAL_MM = 180, 120


class ColourButton(Button):
    def __init__(self, name: str, usual: str) -> None:
        """`chosen` stays empty until the user picks another colour than the usual one."""
        super().__init__()
        self.usual = usual
        self.setAccessibleName(name)
        explain_on_hover(self, name)
        self.clicked.connect(self._ask)
        self.display("")

    def display(self, chosen: str) -> None:
        self.chosen = "" if chosen == self.usual else chosen
        swatch = QPixmap(16, 16)
        swatch.fill(QColor(chosen or self.usual))
        self.setIcon(QIcon(swatch))

    def _ask(self) -> None:
        if (colour := QColorDialog.getColor(QColor(self.chosen or self.usual), self)).isValid():
            self.display(colour.name())


class FigureSize(QWidget):
    def __init__(self, style: Style) -> None:
        super().__init__()
        self.across, self.up = (
            NumberBox(name, *SIZES_MM, 5, decimals=1, tip="") for name in ("Width", "Height")
        )
        self.text = NumberBox(
            "Text size", *FONT_SIZES, 0.5, decimals=1, tip="Most journals ask for 6 to 8 points"
        )
        self.same = tick_box("Give all figures one size", tip="Otherwise each has the size that suits it")
        for box in self.across, self.up:
            box.setSuffix(" mm")
            box.setEnabled(False)
            self.same.toggled.connect(box.setEnabled)
        self.text.setSuffix(" pt")
        sizes = row(field("Width", self.across), field("Height", self.up), field("Text size", self.text))
        self.setLayout(column(self.same, sizes))
        self.display(style)

    def display(self, style: Style) -> None:
        self.same.setChecked(bool(style.figure_size))
        for box, side in zip((self.across, self.up), style.figure_size or _USUAL_MM, strict=True):
            box.display(side)
        self.text.display(style.font_size or FONT_SIZE)

    def applied_to(self, style: Style) -> Style:
        size = (self.across.value(), self.up.value()) if self.same.isChecked() else None
        return replace(
            style, figure_size=size, font_size=None if self.text.value() == FONT_SIZE else self.text.value()
        )
