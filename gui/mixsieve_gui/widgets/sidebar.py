"""The steps down the left of the window, each with where it stands."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QFrame, QWidget

from mixsieve_gui import theme
from mixsieve_gui.widgets.boxes import STRETCH, column, divider, row
from mixsieve_gui.widgets.controls import label, plain_tip

_WIDTH = 208


class StepButton(QAbstractButton):
    def __init__(self, number: int, title: str, *, optional: bool) -> None:
        super().__init__()
        self.mark, self.status = "+" if optional else str(number), ""
        self.setText(title)
        self.setCheckable(True)
        self.setFixedHeight(48)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(plain_tip(f"{title} (Ctrl+{number})"))

    def set_status(self, status: str) -> None:
        if status != self.status:
            self.status = status
            self.setAccessibleDescription(status)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, on, enabled = theme.colours(), self.isChecked(), self.isEnabled()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.link if self.hasFocus() else "transparent"))
            hovered = enabled and self.underMouse()
            painter.setBrush(QColor(colours.tint if on else colours.hover if hovered else "transparent"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)

            disc = QRectF(10, 12, 24, 24)
            painter.setPen(QColor(colours.accent if on else colours.edge))
            painter.setBrush(QColor(colours.accent if on else "transparent"))
            painter.drawEllipse(disc)
            painter.setFont(theme.font(12, bold=True))
            painter.setPen(QColor("white" if on else colours.muted if enabled else colours.faint))
            painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, self.mark)

            width, left = self.width() - 50, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
            painter.setFont(theme.font(bold=True))
            painter.setPen(QColor(colours.text if enabled else colours.faint))
            painter.drawText(QRectF(44, 7 if self.status else 15, width, 18), left, self.text())
            painter.setFont(theme.font(12))
            painter.setPen(QColor(colours.muted))
            status = painter.fontMetrics().elidedText(self.status, Qt.TextElideMode.ElideRight, width)
            painter.drawText(QRectF(44, 24, width, 17), left, status)


class Sidebar(QFrame):
    step_chosen = Signal(int)

    def __init__(self, titles: Sequence[str], notes: QWidget, activity: QWidget) -> None:
        """The last title is no step, but an option beside them."""
        super().__init__()
        self.setObjectName("sidebar")
        self.setFixedWidth(_WIDTH)
        self.steps = [
            StepButton(number, title, optional=number == len(titles))
            for number, title in enumerate(titles, 1)
        ]
        for place, step in enumerate(self.steps):
            step.clicked.connect(lambda _=False, place=place: self.step_chosen.emit(place))
        logo = label()
        logo.setPixmap(QApplication.windowIcon().pixmap(28, 28))
        layout = column(
            row(8, logo, label("MixSieve", "brand"), STRETCH),
            14,
            *self.steps[:-1],
            4,
            divider(),
            4,
            self.steps[-1],
            10,
            notes,
            STRETCH,
            activity,
            gap=2,
        )
        layout.setContentsMargins(10, 16, 11, 12)
        self.setLayout(layout)
