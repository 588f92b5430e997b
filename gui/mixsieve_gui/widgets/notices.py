"""How the window tells of errors, of finished jobs and of work under way."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QStackedWidget, QWidget

from mixsieve_gui.widgets.boxes import STRETCH, Card, column, row
from mixsieve_gui.widgets.controls import ShortLabel, button, label
from mixsieve_gui.widgets.wording import Verbatim
from mixsieve_gui.workers import Worker

Offer = tuple[str, Callable[[], object]]
"""A button's caption, and what it does."""

FOOT_HEIGHT = 38
# Jobs that end sooner show no progress bar, which would only flicker.
_PATIENCE_MS = 150
_NEWS_MS = 8000


class Banner(QFrame):
    """One message at the foot of the window. An error stays until it is dealt with."""

    shown_changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("banner")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.offer = button("", self._accept)
        self._act: Callable[[], object] = self.hide
        self._fade = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._fade.timeout.connect(self.hide)
        layout = row((self.message, 1), self.offer, button("Dismiss", self.hide, "quiet"))
        layout.setContentsMargins(14, 3, 6, 3)
        self.setMinimumHeight(FOOT_HEIGHT)
        self.setLayout(layout)
        self.hide()

    @property
    def is_error(self) -> bool:
        return not self.isHidden() and bool(self.property("error"))

    def show_error(self, text: str, offer: Offer | None = None) -> None:
        self._show(text, offer, error=True)
        self._fade.stop()

    def show_news(self, text: str, offer: Offer | None = None) -> None:
        self._show(f"✓  {text}", offer, error=False)
        self._fade.start()

    def _show(self, text: str, offer: Offer | None, *, error: bool) -> None:
        self.message.setText(Verbatim(text))
        self.setProperty("error", error)
        for widget in (self, self.message):
            widget.style().polish(widget)
        self.offer.setVisible(offer is not None)
        if offer:
            self.offer.setText(offer[0])
            self._act = offer[1]
        self.show()

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self.shown_changed.emit()

    def _accept(self) -> None:
        self.hide()
        self._act()


class Activity(QWidget):
    """The running job's step and progress, and Cancel."""

    cancelled = Signal()
    shown_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.workers: list[Worker] = []
        self.step = ShortLabel(kind="small")
        self._bar = QProgressBar(textVisible=False)
        self.cancel = button("Cancel", self.cancelled.emit, tip="Stop, and keep things as they were (Esc)")
        self.setLayout(column(self.step, self._bar, self.cancel))
        self._timer = QTimer(self, interval=_PATIENCE_MS)
        self._timer.timeout.connect(self._look)
        self.hide()

    def watch(self, worker: Worker) -> None:
        self.workers.append(worker)
        worker.busy_changed.connect(self._follow)

    @property
    def busy(self) -> bool:
        return any(worker.tasks for worker in self.workers)

    def _follow(self) -> None:
        if not self.busy:
            self._timer.stop()
            self.hide()
            self.shown_changed.emit()
        elif not self._timer.isActive():
            self._timer.start()

    def _look(self) -> None:
        self._follow()
        for task in [task for worker in self.workers for task in worker.tasks][:1]:
            self.step.setText(f"{task.step}…")
            self._bar.setMaximum(100 if task.done else 0)
            self._bar.setValue(round(100 * task.done))
            self.show()
            self.shown_changed.emit()


class OrProblem(QStackedWidget):
    """Some content, or in its place why it cannot be shown yet and what to do about that."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.title = label(kind="title", centred=True)
        self.text = label(kind="muted", wrap=True, centred=True)
        self.offer = button("", lambda: self._act(), "primary")
        self._act: Callable[[], object] = self.show_content
        text = row(STRETCH, (self.text, 3), STRETCH)
        self.addWidget(content)
        self.addWidget(Card(STRETCH, self.title, text, 6, row(STRETCH, self.offer, STRETCH), STRETCH))

    def show_content(self) -> None:
        self.setCurrentIndex(0)

    def say(self, title: str, text: str, offer: Offer | None = None) -> None:
        self.title.setText(title)
        self.text.setText(text)
        self.offer.setVisible(offer is not None)
        if offer:
            self.offer.setText(offer[0])
            self._act = offer[1]
        self.setCurrentIndex(1)
