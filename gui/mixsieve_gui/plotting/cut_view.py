"""The mixture plot's own interaction: a threshold that follows a drag, or the arrow keys."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from mixsieve.report.plots import Rule
from mixsieve_gui import theme
from mixsieve_gui.plotting.painting import draw
from mixsieve_gui.plotting.view import PlotView

_GRIP = QRectF(-7, -13, 14, 26)
_KEY_STEPS = 200


class CutView(PlotView):
    """A drag that starts anywhere moves the threshold, so there is no thin line to hit."""

    dragged = Signal(float, object)
    """The threshold, and a token that is the same for all the steps of one drag."""

    def __init__(self) -> None:
        super().__init__()
        self.threshold: float | None = None
        self.cuttable = True
        self._gene: Rule | None = None
        self._drag: object = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def step(self) -> float:
        """A round number, near the least move that can be seen."""
        left, right = self.frame.across
        return 10.0 ** round(math.log10((right - left) / _KEY_STEPS))

    def mark_gene(self, gene: Rule | None) -> None:
        self._gene = gene
        self.choose(self._chosen)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._drag = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.cuttable:
            super().mouseMoveEvent(event)
            return
        if self.plot and event.buttons() & Qt.MouseButton.LeftButton and (self._drag or self.is_drag(event)):
            if self._drag is None:
                self.forget_pointer()
            self._drag = self._drag or object()
            self.viewport().setCursor(Qt.CursorShape.SplitHCursor)
            self._ask(self.frame.value_at(self.within(event).x()), self._drag)
            return
        super().mouseMoveEvent(event)
        if self.plot and abs(self.within(event).x() - self._grip().center().x()) <= _GRIP.width() / 2:
            self.viewport().setCursor(Qt.CursorShape.SplitHCursor)
        elif self.viewport().cursor().shape() == Qt.CursorShape.SplitHCursor:
            self.forget_pointer()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Two quick clicks are two clicks."""
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key())
        if self.plot is None or direction is None or not self.cuttable:
            event.ignore()
            return
        far = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        self._drag = self._drag if event.isAutoRepeat() else object()
        start = self.frame.across[0] if self.threshold is None else self.threshold
        self._ask(float(np.clip(start + direction * far * self.step, *self.frame.across)), self._drag)

    def paint_overlay(self, painter: QPainter) -> None:
        super().paint_overlay(painter)
        if self.plot is None:
            return
        if self._gene:
            draw(painter, self.frame, self._gene)
        if not self.cuttable:
            return
        colours, grip = theme.colours(), self._grip()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colours.link if self.hasFocus() else colours.muted), 1.3))
        painter.setBrush(QColor(colours.surface))
        painter.setFont(theme.font(12))
        invitation = "Drag to cut" if self.threshold is None else ""
        room = painter.fontMetrics().horizontalAdvance(invitation) + 9 if invitation else 0
        painter.drawRoundedRect(grip.adjusted(0, 0, room, 0), 5, 5)
        painter.drawText(grip.center() + QPointF(8, 4), invitation)
        for shift in (-2, 2):
            painter.drawLine(grip.center() + QPointF(shift, -5), grip.center() + QPointF(shift, 5))

    def _grip(self) -> QRectF:
        """With no threshold it waits at the left."""
        frame, edge = self.frame, _GRIP.width() / 2 + 1
        place = 0 if self.threshold is None else float(frame.x(self.threshold))
        level = 15 if self.threshold is None else max(0.3 * frame.height, 70)
        return _GRIP.translated(min(max(place, edge), frame.width - edge), level)

    def _ask(self, value: float, drag: object) -> None:
        """Rounded, so that the number on screen and in the methods is the very one that was used."""
        self.dragged.emit(round(value, 1 - round(math.log10(self.step))), drag)
