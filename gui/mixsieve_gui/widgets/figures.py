"""The large numbers across the top of a page."""

from PySide6.QtWidgets import QWidget

from mixsieve_gui.widgets.boxes import STRETCH, Card, Part, column, divider, row
from mixsieve_gui.widgets.controls import ShortLabel, explain_on_hover, label


class Figure(QWidget):
    """A number under its name, with a remark beside it. A `control` may stand in for the number."""

    def __init__(self, name: str, control: QWidget | None = None, tip: str = "") -> None:
        super().__init__()
        self.name, self.remark = ShortLabel(name, "small"), ShortLabel(kind="small")
        self.value = control or label(kind="figure")
        self.value.setFixedHeight(30)
        self.remark.setContentsMargins(0, 6, 0, 0)
        explain_on_hover(self, tip)
        self.setLayout(column(self.name, row(self.value, (self.remark, 1)), STRETCH, gap=2))

    def display(self, value: str | None, remark: str = "") -> None:
        """None is a number that is not to be had."""
        self.value.setProperty("text", "–" if value is None else value)
        self.value.setEnabled(value is not None)
        self.remark.setText(remark)


def figure_row(*figures: Figure | tuple[Figure, int]) -> Card:
    parts: list[Part] = []
    for figure in figures:
        parts += [divider(upright=True), figure if isinstance(figure, tuple) else (figure, 1)]
    card = Card(row(*parts[1:], gap=16))
    card.body.setContentsMargins(16, 10, 16, 10)
    return card
