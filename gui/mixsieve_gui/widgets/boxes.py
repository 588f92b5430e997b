"""Rows, columns and cards, so that a page's code reads like its picture."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QVBoxLayout, QWidget

from mixsieve_gui.widgets.controls import label

GAP = 12
STRETCH = None

Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None
"""A widget or a layout, alone or with its share of the spare room; a gap in pixels; or `STRETCH`."""


def row(*parts: Part, gap: int = 8) -> QBoxLayout:
    return _fill(QBoxLayout(QBoxLayout.Direction.LeftToRight), parts, gap)


def column(*parts: Part, gap: int = 8) -> QBoxLayout:
    return _fill(QBoxLayout(QBoxLayout.Direction.TopToBottom), parts, gap)


def field(name: str, control: QWidget) -> QWidget:
    """A control under its name."""
    return boxed(column(label(name, "small"), control, STRETCH, gap=4))


def boxed(layout: QLayout) -> QWidget:
    """A layout as one widget, to show or hide as a whole."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def divider(*, upright: bool = False) -> QFrame:
    line = QFrame()
    line.setObjectName("divider")
    (line.setFixedWidth if upright else line.setFixedHeight)(1)
    return line


def scrolled(layout: QLayout) -> QScrollArea:
    inner = boxed(layout)
    inner.setObjectName("scrolled")
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(inner)
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class Card(QFrame):
    """A raised panel, with its parts from top to bottom."""

    def __init__(self, *parts: Part, gap: int = 8) -> None:
        super().__init__()
        self.setObjectName("card")
        self.body = _fill(QVBoxLayout(self), parts, gap)
        self.body.setContentsMargins(14, 12, 14, 12)


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], gap: int) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(gap)
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addWidget(item, share)
    return layout
