"""The top of the window: the next unread warning with its cures, or every note."""

import re
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from mixsieve.support.messages import Note
from mixsieve.support.text import count
from mixsieve_gui.cures import cures_of
from mixsieve_gui.messages import worded
from mixsieve_gui.session import Session
from mixsieve_gui.widgets.boxes import STRETCH, clear, column, row, scrolled
from mixsieve_gui.widgets.controls import button, label
from mixsieve_gui.widgets.wording import Verbatim

_MOST_HEIGHT, _SCROLL_BAR = 300, 10


class NotesPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._notes: tuple[Note, ...] = ()
        self._read: set[str] = set()
        self._elsewhere: Sequence[str] = ()
        self._unfolded = False
        self.switch = button("", self._unfold, tip="What to know before you rely on the result")
        self._rows = column(gap=6)
        self._area = scrolled(column(self._rows, STRETCH))
        self.setLayout(column(self._area))
        self._fill()

    @property
    def texts(self) -> list[str]:
        return [worded(note) for note in self._notes]

    def show_notes(self, notes: tuple[Note, ...], elsewhere: Sequence[str] = ()) -> None:
        """The page in view shows those `elsewhere` itself."""
        if (notes, elsewhere) != (self._notes, self._elsewhere):
            self._notes, self._elsewhere = notes, elsewhere
            self._fill()

    def forget(self) -> None:
        """Another study's warnings are unread, even in the same words."""
        self._read, self._unfolded = set(), False
        self._fill()

    def _fit(self) -> None:
        needed = self._rows.totalHeightForWidth(self.width() - _SCROLL_BAR) if self._rows.count() else 0
        self._area.setFixedHeight(min(needed, _MOST_HEIGHT, self.window().height() // 3))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fill(self) -> None:
        warnings = [note for note in self._notes if note.level == "warning"]
        others = [note for note in self._notes if note.level != "warning"]
        counts = [
            count(len(notes), noun) for notes, noun in ((warnings, "warning"), (others, "note")) if notes
        ]
        self.switch.setText("Hide the notes" if self._unfolded else ", ".join(counts))
        self.switch.setVisible(bool(counts))
        self.switch.setProperty("kind", "warning" if warnings else "")
        self.switch.style().polish(self.switch)
        unread = [note for note in warnings if note not in (*self._read, *self._elsewhere)]
        clear(self._rows)
        for note in [*warnings, *others] if self._unfolded else unread[:1]:
            self._rows.addWidget(made := self._row(note, 0 if self._unfolded else len(unread)))
            made.show()
        self.setVisible(bool(self._rows.count()))
        self._fit()

    def _row(self, note: Note, unread: int) -> QFrame:
        # A long name may break anywhere, or it would be cut off.
        text = label(Verbatim(re.sub(r"\S{60}(?=\S{4})", "\\g<0>\u200b", worded(note))), wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        cures = [button(Verbatim(name), partial(self._session.change, cure)) for name, cure in cures_of(note)]
        parts = row((text, 1), column(*cures, gap=4), gap=12)
        if unread:
            caption = f"Next of {unread - 1:,} more" if unread > 1 else "Got it"
            parts.addWidget(button(caption, partial(self._pass, note), "quiet"))
        parts.setContentsMargins(14, 7, 8, 7)
        frame = QFrame()
        frame.setObjectName(note.level)
        frame.setLayout(parts)
        return frame

    def _pass(self, note: Note) -> None:
        self._read.add(note)
        self._fill()

    def _unfold(self) -> None:
        self._unfolded = not self._unfolded
        self._read.update(self._notes)
        self._fill()
