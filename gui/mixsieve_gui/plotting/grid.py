"""A `Grid` of small plots, a page at a time."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from mixsieve.report.plots import Grid
from mixsieve_gui import theme
from mixsieve_gui.plotting.view import PlotView
from mixsieve_gui.widgets.boxes import STRETCH, boxed, column, row
from mixsieve_gui.widgets.controls import Label, ShortLabel, button, label, plain_tip
from mixsieve_gui.widgets.wording import Verbatim

_COLUMNS = 3


class GridView(QWidget):
    picked = Signal(int)
    """A panel was clicked, if the grid is `wordy`. They count from 1."""

    def __init__(self, rows: int) -> None:
        super().__init__()
        self._page, self._chosen = rows * _COLUMNS, 0
        self.grid, self._first = Grid("", ()), 0
        self.cells: list[tuple[QWidget, Label, PlotView]] = []
        self._table = QGridLayout()
        self._table.setSpacing(0)
        for place in range(self._page):
            self._table.setRowStretch(place // _COLUMNS, 1)
            self._table.setColumnStretch(place % _COLUMNS, 1)
        self.place = label(kind="small")
        self.back = button("‹ Previous", partial(self._turn, -1), "quiet")
        self.forward = button("Next ›", partial(self._turn, 1), "quiet")
        self._pager = boxed(row(STRETCH, self.back, self.place, self.forward, STRETCH))
        self.setLayout(column((self._table, 1), self._pager, gap=0))
        # One plot at each turn of the event loop, so that the window never waits for them all.
        self._waiting: list[int] = []
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._draw_next)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def show_grid(self, grid: Grid) -> None:
        same = [each.title for each in grid.panels] == [each.title for each in self.grid.panels]
        self.grid, self._first = grid, self._first * same
        self.setAccessibleName(grid.title)
        self.setAccessibleDescription(grid.caption)
        self._turn(0)

    def choose(self, number: int) -> None:
        """Point a panel out; 0 for none."""
        self._chosen = number
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        place = self._chosen - 1 - self._first
        if 0 <= place < len(self.cells):
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(theme.colours().text), 1.5))
                painter.drawRoundedRect(self.cells[place][0].geometry().adjusted(1, 1, -1, -1), 5, 5)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            cells = [cell for cell, *_ in self.cells]
            if (
                self.grid.wordy
                and event.button() == Qt.MouseButton.LeftButton
                and isinstance(watched, QWidget)
            ):
                self.picked.emit(self._first + cells.index(watched) + 1)
        return False

    def _turn(self, pages: int) -> None:
        self._first += pages * self._page
        total = len(self.grid.panels)
        last = min(self._first + self._page, total)
        self._pager.setVisible(total > self._page)
        self.place.setText(f"{self._first + 1}–{last} of {total}")
        self.back.setEnabled(self._first > 0)
        self.forward.setEnabled(last < total)
        for cell, *_ in self.cells:
            cell.hide()
        self._waiting = list(range(last - self._first))
        self._timer.start()
        self.update()

    def _draw_next(self) -> None:
        if not self._waiting:
            self._timer.stop()
            return
        place = self._waiting.pop(0)
        if place == len(self.cells):
            wordy, view = self.grid.wordy, PlotView()
            title = label(kind="small", wrap=True) if wordy else ShortLabel(kind="heading")
            view.setMinimumSize(80, 40 if wordy else 80)
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
            self.cells.append((cell := boxed(column(title, (view, 1), 6, gap=0)), title, view))
            if wordy:
                title.setFixedHeight(2 * title.fontMetrics().height() - 2)
                title.setAlignment(Qt.AlignmentFlag.AlignTop)
                view.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
                cell.setContentsMargins(4, 3, 4, 0)
                cell.setCursor(Qt.CursorShape.PointingHandCursor)
                cell.installEventFilter(self)
            policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            policy.setRetainSizeWhenHidden(True)
            cell.setSizePolicy(policy)
            self._table.addWidget(cell, *divmod(place, _COLUMNS))
        cell, title, view = self.cells[place]
        plot = self.grid.panels[self._first + place]
        title.setText(Verbatim(plot.title))
        if self.grid.wordy:
            cell.setToolTip(plain_tip(plot.title))
            # Only the lowest panel of each column has room to name its steps.
            lowest = place + _COLUMNS >= min(len(self.grid.panels) - self._first, self._page)
            plot = replace(plot, x=replace(plot.x, label="", ticks=plot.x.ticks if lowest else ()))
        view.show_plot(plot if place % _COLUMNS == 0 else replace(plot, y=replace(plot.y, label="")))
        cell.show()
