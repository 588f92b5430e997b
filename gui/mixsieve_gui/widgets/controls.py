"""Labels, buttons and fields. Qt reads markup into many strings; everything made here shows them as they are."""

import html
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from mixsieve.report.shortening import shortened
from mixsieve_gui.widgets.wording import write


def plain_tip(text: str) -> str:
    """A tooltip has no plain mode, so its text is escaped."""
    wrap = "pre-wrap" if len(text) > 50 else "pre"
    return f'<p style="white-space:{wrap}">{html.escape(text)}</p>' if text else ""


def plain_caption(text: str) -> str:
    """For a button or a menu, where `&` would mark a shortcut."""
    return text.replace("&", "&&")


def explain_on_hover(widget: QWidget, tip: str) -> None:
    write(widget, _set_tip, tip)


def _set_tip(widget: QWidget, tip: str) -> None:
    widget.setToolTip(plain_tip(tip))
    widget.setAccessibleDescription(tip)


def _set_caption(widget: QAbstractButton, text: str) -> None:
    QAbstractButton.setText(widget, plain_caption(text))


class Label(QLabel):
    def __init__(self, text: str = "", kind: str = "") -> None:
        """`kind` is one of those in style.qss."""
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)
        self.setText(text)

    def setText(self, text: str) -> None:
        write(self, QLabel.setText, text)

    def say(self, text: str) -> None:
        """With nothing to say, it takes no room."""
        self.setText(text)
        self.setVisible(bool(text))


def label(text: str = "", kind: str = "", *, wrap: bool = False, centred: bool = False) -> Label:
    made = Label(text, kind)
    made.setWordWrap(wrap)
    if wrap:
        # A long file name must not widen the window.
        made.setMinimumWidth(40)
    if centred:
        made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


class ShortLabel(Label):
    """One line that gives way when room is short."""

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


class Button(QPushButton):
    def setText(self, text: str) -> None:
        write(self, _set_caption, text)


def button(text: str, act: Callable[[], object], kind: str = "", tip: str = "") -> Button:
    made = Button()
    made.setText(text)
    made.setProperty("kind", kind)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: act())
    explain_on_hover(made, tip)
    return made


def tick_box(text: str, act: Callable[[bool], object] | None = None, tip: str = "") -> QCheckBox:
    """`act` hears of the user's clicks only, not of `setChecked`."""
    made = QCheckBox()
    write(made, _set_caption, text)
    if act:
        made.clicked.connect(lambda: act(made.isChecked()))
    explain_on_hover(made, tip)
    return made


def text_box(hint: str, name: str = "") -> QLineEdit:
    made = QLineEdit()
    write(made, QLineEdit.setPlaceholderText, hint)
    write(made, QWidget.setAccessibleName, name or hint)
    return made


def list_ticks(
    menu: QMenu, captions: Mapping[str, str], ticked: Collection[str], toggle: Callable[[str], object]
) -> None:
    """Fill a menu with names that can be ticked."""
    menu.clear()
    for name, caption in captions.items():
        action = menu.addAction(plain_caption(shortened(caption, 70)), partial(toggle, name))
        action.setCheckable(True)
        action.setChecked(name in ticked)


def drop_menu(menu: QMenu, under: QWidget) -> None:
    menu.popup(under.mapToGlobal(under.rect().bottomLeft()))


class Choice(QComboBox):
    """A drop-down list. `act` hears of the user's choices only."""

    def __init__(self, name: str, act: Callable[[Any], object] | None = None, tip: str = "") -> None:
        super().__init__()
        self._options: dict[Any, str] = {}
        write(self, QWidget.setAccessibleName, name)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaxVisibleItems(16)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        explain_on_hover(self, tip)
        if act:
            self.activated.connect(lambda: act(self.value))

    @property
    def values(self) -> list[Any]:
        return list(self._options)

    @property
    def value(self) -> Any:
        return self.values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Mapping[Any, str], current: Any) -> None:
        """`options` gives each value its caption."""
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))
        self.setCurrentIndex(self.values.index(current) if current in options else -1)

    def renew(self, options: Mapping[Any, str], usual: Any = None) -> None:
        """What is chosen stays so if it can. Otherwise `usual` is chosen, or else the first."""
        self.offer(options, next((each for each in (self.value, usual, *options) if each in options), None))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long caption off in mid-letter, so that it reads as another name."""
        option, parts = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        room = self.style().subControlRect(parts, option, QStyle.SubControl.SC_ComboBoxEditField, self)
        caption = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideRight, room.width())
        if caption == self.currentText():
            super().paintEvent(event)
            return
        # A column's name says more than the start of its values.
        whole = isinstance(self.value, str) and caption.startswith(f"{self.value}:")
        option.currentText = self.value if whole else caption
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(parts, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 520))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past a list must not change the analysis."""
        event.ignore()


class NumberBox(QDoubleSpinBox):
    """`entered` tells of the user's numbers only."""

    entered = Signal(float)

    def __init__(self, name: str, low: float, high: float, step: float, *, decimals: int, tip: str) -> None:
        super().__init__()
        write(self, QWidget.setAccessibleName, name)
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setSingleStep(step)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        explain_on_hover(self, tip)
        self.valueChanged.connect(self.entered)

    def event(self, event: QEvent) -> bool:
        """Undo and Redo belong to the analysis, not to the digits."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if event.matches(keys.Undo) or event.matches(keys.Redo):
                return False
        return super().event(event)

    def set_precision(self, decimals: int, step: float) -> None:
        with QSignalBlocker(self):
            self.setDecimals(decimals)
        self.setSingleStep(step)

    def display(self, value: float) -> None:
        # Setting the same number again would wipe out what the user is typing.
        if round(value, self.decimals()) != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
