"""What every step's page has in common."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QSplitter, QWidget

from mixsieve.report.plots import Plot
from mixsieve_gui.desk import Desk
from mixsieve_gui.exporter import Exporter
from mixsieve_gui.opener import Opener
from mixsieve_gui.plotting.card import PlotCard
from mixsieve_gui.references import References
from mixsieve_gui.widgets.boxes import GAP, Part, column, row
from mixsieve_gui.widgets.controls import ShortLabel, button, label


@dataclass(frozen=True)
class Services:
    desk: Desk
    opener: Opener
    exporter: Exporter
    references: References
    go_to: Callable[[str], None]


class Page(QWidget):
    """A view of the session. The window refreshes the one in view after every change."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services, self.session = services, services.desk.session
        self.hint = ShortLabel(kind="muted")

    def refresh(self) -> None:
        raise NotImplementedError

    def show_gene(self) -> None:
        """Point out the session's gene, on a page that shows genes."""

    def start_search(self) -> None:
        """Go to the search box, on a page that has one."""

    def lay_out(self, title: str, body: QWidget | QLayout, *actions: Part, then: str = "") -> None:
        """The title and the hint, with the way on to the step `then`, above the body."""
        if then:
            self.onward = button(f"{then}  →", lambda: self.services.go_to(then), "primary")
            actions = (*actions, self.onward)
        header = row(label(title, "title"), 6, (self.hint, 1), *actions)
        header.addStrut(32)
        self.setLayout(column(header, (body, 1), gap=10))
        for card in self.findChildren(PlotCard):
            card.save_asked.connect(self._save_figure)

    def split(self, name: str, *parts: tuple[QWidget, int], upright: bool = False) -> QSplitter:
        """Panels in the given proportions, until the user drags the gap between them; that is remembered."""
        splitter = QSplitter(Qt.Orientation.Vertical if upright else Qt.Orientation.Horizontal)
        splitter.setObjectName(name)
        splitter.setChildrenCollapsible(False)
        splitter.setHandleWidth(GAP)
        for widget, _ in parts:
            splitter.addWidget(widget)
        splitter.setSizes([100 * share for _, share in parts])
        splitter.restoreState(self.services.desk.preferences.layout(name))
        return splitter

    def _save_figure(self, plot: Plot) -> None:
        self.services.exporter.save_figure(plot.title, lambda: plot)
