"""A plot's legend, beside its title or under its tabs."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from mixsieve.report.plots import Area, Bars, HeatMap, Layer, Plot, Points
from mixsieve_gui import theme
from mixsieve_gui.plotting.markers import draw_markers
from mixsieve_gui.plotting.painting import colour_of, fill_bars, heat_colours, pen_of, style_of
from mixsieve_gui.widgets.controls import plain_tip

_HEIGHT, _GAP = 18, 14


class Legend(QWidget):
    def __init__(self, lines: int) -> None:
        super().__init__()
        self._most_lines = lines
        self.entries: dict[str, Layer] = {}
        self.setFixedHeight(_HEIGHT)

    def describe(self, plot: Plot | None, roles: Collection[str] | None = None) -> None:
        layers = [each for each in (plot.layers if plot else ()) if roles is None or each.role in roles]
        names = list(self.entries)
        self.entries = {name: layer for layer in layers if (name := _name(layer))}
        if names != list(self.entries):
            self.setToolTip(plain_tip("\n".join(self.entries)))
            self.updateGeometry()
            self._fit()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(sum(self._widths()), _HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        entries = iter(self.entries.items())
        with QPainter(self) as painter:
            painter.setFont(theme.font(12))
            for number, line in enumerate(self._wrapped()):
                left, top = max(self.width() - sum(line), 0) + _GAP, number * _HEIGHT
                for width, (name, layer) in zip(line, entries, strict=False):
                    fits, swatch = left + width - _GAP <= self.width(), _swatch_width(layer) + 5
                    if fits:
                        _swatch(painter, layer, QRectF(left, top + 4, swatch - 5, 10))
                    painter.setPen(QColor(theme.colours().muted))
                    place = QRectF(left + swatch * fits, top, width, _HEIGHT)
                    painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, name if fits else "…")
                    if not fits:
                        break
                    left += width

    def _wrapped(self) -> list[list[int]]:
        """The widths of the entries on each line. The last line takes all that are left."""
        lines: list[list[int]] = [[]]
        for width in self._widths():
            if lines[-1] and sum(lines[-1]) + width > self.width() and len(lines) < self._most_lines:
                lines.append([])
            lines[-1].append(width)
        return lines

    def _fit(self) -> None:
        self.setFixedHeight(_HEIGHT * len(self._wrapped()))

    def _widths(self) -> list[int]:
        measure = QFontMetrics(theme.font(12)).horizontalAdvance
        return [_GAP + _swatch_width(layer) + 6 + measure(name) for name, layer in self.entries.items()]


def _name(layer: Layer) -> str:
    if not isinstance(layer, HeatMap):
        return layer.label
    if layer.centre:
        return f"{layer.scale_label}, {layer.centre - layer.limit:.3g} to {layer.centre + layer.limit:.3g}"
    return f"±{layer.limit:g} {layer.scale_label}" + "; grey has no value" * layer.has_missing


def _swatch_width(layer: Layer) -> int:
    return 44 if isinstance(layer, HeatMap) else 10 if isinstance(layer, Bars | Points) else 20


def _swatch(painter: QPainter, layer: Layer, box: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not isinstance(layer, Bars))
    middle = box.center()
    if isinstance(layer, HeatMap):
        painter.drawImage(box, heat_colours(np.linspace(0, 1, 44)[None]))
    elif isinstance(layer, Bars):
        fill_bars(painter, layer, [box])
    elif isinstance(layer, Points):
        x, y = np.array([[middle.x()], [middle.y()]])
        draw_markers(painter, x, y, style_of(layer).marker, 8, colour_of(layer), box)
    else:
        painter.setPen(pen_of(layer, 1.5 if isinstance(layer, Area) else 1.8))
        painter.drawLine(QPointF(box.left(), middle.y()), QPointF(box.right(), middle.y()))
