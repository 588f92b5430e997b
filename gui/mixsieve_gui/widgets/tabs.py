"""Tabs, and a row of them that may be longer than its room."""

from collections.abc import Iterable
from functools import partial
from itertools import accumulate

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QTabBar, QWidget

from mixsieve_gui.widgets.boxes import STRETCH, row
from mixsieve_gui.widgets.controls import button, drop_menu
from mixsieve_gui.widgets.wording import write


class Tabs(QTabBar):
    def __init__(self, *titles: str) -> None:
        super().__init__()
        self.setExpanding(False)
        self.offer(titles)

    def offer(self, titles: Iterable[str]) -> None:
        while self.count():
            self.removeTab(0)
        for title in titles:
            write(self, QTabBar.setTabText, title, self.addTab(""))

    def explain_tab(self, place: int, tip: str) -> None:
        write(self, QTabBar.setTabToolTip, tip, place)


class TabRow(QWidget):
    """If some tabs do not fit, a button lists them all by name. Qt's own arrows give no hint of what they hide."""

    def __init__(self, tabs: QTabBar) -> None:
        super().__init__()
        self._tabs, self.menu = tabs, QMenu(self)
        self.more = button("More…", self._list, "quiet", "All the plots")
        self.more.setObjectName("more")
        tabs.setObjectName("listed")
        self.setLayout(row((tabs, 1000), STRETCH, self.more, gap=0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()

    def fit(self) -> None:
        """Call it when tabs have come or gone."""
        tabs = self._tabs
        self.more.setVisible(tabs.sizeHint().width() > self.width())
        room = self.width() - (0 if self.more.isHidden() else self.more.sizeHint().width())
        # The row ends between two tabs, and not in the middle of a word.
        ends = accumulate(tabs.tabRect(place).width() for place in range(tabs.count()))
        tabs.setMaximumWidth(max((end for end in ends if 0 < end <= room), default=room) + 1)

    def _list(self) -> None:
        self.menu.clear()
        for place in filter(self._tabs.isTabVisible, range(self._tabs.count())):
            self.menu.addAction(self._tabs.tabText(place), partial(self._tabs.setCurrentIndex, place))
        drop_menu(self.menu, self.more)
