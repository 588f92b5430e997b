"""What every step's page has in common."""

import weakref

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QLineEdit, QSplitter, QWidget

from mixsieve.analysis import searching
from mixsieve.analysis.groups import group_sizes
from mixsieve.data import Matrix
from mixsieve.report.plots import Plot
from mixsieve_gui.pages.commands import Commands
from mixsieve_gui.plotting.card import PlotCard
from mixsieve_gui.widgets.boxes import GAP, Part, column, row
from mixsieve_gui.widgets.controls import ShortLabel, button, label
from mixsieve_gui.widgets.notices import OrProblem


class Page(QWidget):
    """A view of the session. The window refreshes the one in view after every change."""

    search: QLineEdit
    """On a page that has a search box."""

    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self.commands, self.session = commands, commands.context.session
        self.hint = ShortLabel(kind="muted")
        self._met: weakref.ref[Matrix] | None = None

    def refresh(self) -> None:
        raise NotImplementedError

    def show_gene(self) -> None:
        """Point out the session's gene, on a page that shows genes."""

    def start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def meets_new_matrix(self) -> bool:
        """True once for each. A search for the genes of one study would only hide those of the next."""
        seen, self._met = self._met and self._met(), weakref.ref(self.session.study.matrix)
        return seen is not self.session.study.matrix

    def gene_name(self, row: int) -> str:
        return searching.full_name(self.session.analysis, row) if self.session.analysis else ""

    def sample_name(self, place: int) -> str:
        analysis = self.session.analysis
        return analysis.display.name(analysis.samples[place]) if analysis else ""

    def say_no_analysis(self, problem: OrProblem) -> None:
        offer = ("Go to Mixture", lambda: self.commands.go_to("Mixture"))
        problem.say("No results yet", self.session.problem, offer)

    def say_no_comparison(self, problem: OrProblem, why: str) -> None:
        grouped = len(group_sizes(self.session.study, self.session.settings)) > 1
        step = "Choose the groups to compare" if grouped else "Set groups"
        problem.say("Nothing is compared yet", why, (step, lambda: self.commands.go_to("Samples")))

    def lay_out(self, title: str, body: QWidget | QLayout, *actions: Part, then: str = "") -> None:
        """The title and the hint, with the way on to the step `then`, above the body."""
        if then:
            self.onward = button(f"{then}  →", lambda: self.commands.go_to(then), "primary")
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
        splitter.restoreState(self.commands.context.preferences.layout(name))
        return splitter

    def _save_figure(self, plot: Plot) -> None:
        self.commands.exporter.save_figure(plot.title, lambda: plot)
