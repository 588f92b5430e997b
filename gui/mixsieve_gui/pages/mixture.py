"""Mixture: the genes in their components, live. Click one to see it, or drag a threshold."""

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QStackedWidget

from mixsieve.analysis import REASONS, Analysis, Selection, cutting, searching
from mixsieve.analysis.components import Components, View, components_of, view_of
from mixsieve.narrative.components import LACKING, TITLES, component_names, purpose
from mixsieve.report.mixture_plots import Backdrop, cut_plot, mixture_backdrop, with_names
from mixsieve.report.plots import Rule
from mixsieve.report.shortening import shortened
from mixsieve.support.numeric import Flags
from mixsieve_gui.pages.commands import Commands
from mixsieve_gui.pages.component_card import ComponentCard
from mixsieve_gui.pages.components import ComponentTable
from mixsieve_gui.pages.cut_figures import CutFigures
from mixsieve_gui.pages.cut_method import BicCard, MethodPanel
from mixsieve_gui.pages.page import Page
from mixsieve_gui.pages.sweep import SweepCard
from mixsieve_gui.plotting.card import PlotCard
from mixsieve_gui.plotting.cut_view import CutView
from mixsieve_gui.widgets.boxes import GAP, STRETCH, Card, boxed, column, row, scrolled
from mixsieve_gui.widgets.controls import ShortLabel, button, label, text_box
from mixsieve_gui.widgets.notices import OrProblem
from mixsieve_gui.widgets.tabs import Tabs
from mixsieve_gui.widgets.wording import Verbatim

_VIEWS = tuple(TITLES)
_WEIGHT_AXIS = 58
_SWEEP_HEIGHT = 256
_AS_IT_IS = "Nothing needs changing here. Click a component to see its genes."
_NO_CUT = "limma has no cut and no weights. To use them, choose MixSieve as the method under Results."
_HOW_TO_CUT = "Click a component to see its genes, or drag across the plot to set a threshold."


class MixturePage(Page):
    def __init__(self, commands: Commands) -> None:
        super().__init__(commands)
        self.selection: Selection | None = None
        """The cut on screen, which may be a step ahead of the analysis."""
        self.number = 0
        """The selected component, counted from 1."""
        self._backdrop: Backdrop | None = None
        self._drawn: object = None
        self._judged_by: View | None = None
        self.view = CutView()
        self.view.name_of = self._describe_component
        self.view.picked.connect(self._select)
        self.view.dragged.connect(self._drag)
        self.tabs, self.purpose = Tabs(*TITLES.values()), label(kind="muted", wrap=True)
        self.tabs.currentChanged.connect(self.refresh)
        self.search, self.found = text_box("Find a gene"), ShortLabel(kind="small")
        self.search.setFixedWidth(200)
        self.search.textEdited.connect(self._find)
        header = boxed(column(row(self.tabs, STRETCH, self.search), self.purpose, self.found, gap=4))
        self.mixture = PlotCard(view=self.view, header=header)
        self.components, self.card = ComponentTable(), ComponentCard(commands.context, self._toggle)
        self.components.chosen.connect(self._select)
        self.figures, self.method = CutFigures(self.session), MethodPanel(self.session)
        self.bic, self.sweep = BicCard(self.session), SweepCard(commands.context)
        self.sweep.toggled.connect(self.refresh)
        self.automatic = button(
            "Back to automatic",
            lambda: self.session.adjust(cutting.automatic),
            tip="Undo every cut and every choice under Advanced (Ctrl+R)",
        )
        self.advanced = button("", self._unfold, tip="The papers' rules, and other ways to fit the mixture")

        table = Card(self.components)
        table.body.setContentsMargins(10, 6, 10, 6)
        self._lower, self._side = QStackedWidget(), QStackedWidget()
        self._lower.addWidget(self.split("mixture/lower", (table, 60), (self.bic, 40)))
        self._lower.addWidget(self.sweep)
        self._side.addWidget(self.card)
        self._side.addWidget(Card(scrolled(column(self.method, self.sweep.offer, STRETCH, gap=12))))
        self._side.setFixedWidth(380)
        self.problem = OrProblem(self.split("mixture", (self.mixture, 70), (self._lower, 30), upright=True))
        body = boxed(column(self.figures, (row((self.problem, 1), self._side, gap=GAP), 1), gap=GAP))
        self.lay_out("Mixture", body, self.automatic, self.advanced, then="Results")

    def refresh(self) -> None:
        session, analysis = self.session, self.session.analysis
        if self.meets_new_matrix():
            self.search.clear()
            self._judged_by = None
        automatic, limma = cutting.is_automatic(session.settings), session.settings.plan.limma
        self.hint.setText(
            _NO_CUT if limma else _AS_IT_IS if automatic and session.settings.compares else _HOW_TO_CUT
        )
        self.automatic.setVisible(not automatic)
        self.selection = (
            cutting.selection_now(analysis, session.study, session.settings) if analysis else None
        )
        self._show_advanced(analysis)
        if analysis and self.selection:
            self.problem.show_content()
            self._draw(analysis, self.selection)
        else:
            self.problem.say("These settings do not fit this data", session.problem)
            self.card.say("")
        self.figures.display(self.selection)
        self.show_gene()

    def show_gene(self) -> None:
        analysis, gene = self.session.analysis, self.session.gene
        if analysis is None or self.selection is None or gene is None or self._backdrop is None:
            self.view.mark_gene(None)
            self.found.say("No gene has that name." if gene is None and self.search.text().strip() else "")
            return
        components = self._backdrop.components
        name, value = searching.full_name(analysis, gene), float(components.signal.values[gene])
        reason = self.selection.reasons[gene]
        fate = "It is kept." if reason == "kept" else f"It is removed: {REASONS[reason]}."
        where = f" is at {value:.4g}" if np.isfinite(value) else " has no value"
        if number := components.member[gene]:
            where += f", in component {number}"
        self.found.say(Verbatim(f"{shortened(name, 30)}{where}. {fate}"))
        self.view.mark_gene(
            Rule("x", value, shortened(name, 40), role="chosen") if np.isfinite(value) else None
        )

    def _draw(self, analysis: Analysis, selection: Selection) -> None:
        if (judged_by := view_of(analysis.signal)) != self._judged_by:
            self._judged_by = judged_by
            with QSignalBlocker(self.tabs):
                self.tabs.setCurrentIndex(_VIEWS.index(judged_by))
        view, place = _VIEWS[self.tabs.currentIndex()], self.session.place
        components = components_of(analysis, view, place)
        comparison = self.session.comparison
        self.purpose.setText(Verbatim(purpose(analysis, components) if components else ""))
        self.view.cuttable = view == judged_by and not self.session.settings.plan.limma
        if components is None:
            self._backdrop = self._drawn = None
            self.mixture.say(LACKING[view])
            self.components.fill([], 0)
            self.card.say("")
            return
        hits = comparison.significant & selection.kept if comparison else None
        if self._backdrop is None or self._backdrop.components is not components:
            self._backdrop, self.number = mixture_backdrop(components), _richest(components, hits)
        shown = selection if view == judged_by else cutting.seen_elsewhere(selection)
        weights = analysis.weighting.weights[place] if analysis.weighting and view != "change" else None
        # The worker's answer brings the cut that is already on screen; drawing it again would slow a drag.
        marks = shown.kept.tobytes(), None if hits is None else hits.tobytes(), analysis.settings.genes
        if (
            wanted := (self._backdrop, shown.threshold, shown.components, marks, analysis.weighting, place)
        ) != self._drawn:
            self._drawn = wanted
            # The same margin with and without the weights' axis, or the plot would shift under a drag.
            self.view.right_margin = _WEIGHT_AXIS if comparison else CutView.right_margin
            self.view.threshold = shown.threshold
            plot = cut_plot(analysis, self._backdrop, shown, weights, hits)
            self.mixture.show_plot(with_names(plot, self._backdrop, analysis))
        if view == judged_by:
            self.figures.step = self.view.step
        removed = shown.removes(components.mixture) if components.mixture and self.view.cuttable else None
        self.view.choose((self.number,))
        self.components.display(analysis, components, comparison, removed, self.number)
        self.card.display(analysis, components, comparison, removed, self.number)

    def _show_advanced(self, analysis: Analysis | None) -> None:
        unfolded = bool(self._side.currentIndex())
        self.advanced.setText("Hide Advanced" if unfolded else "Advanced…")
        self.method.display(self.selection)
        self.bic.setVisible(unfolded)
        if unfolded and analysis:
            self.bic.display(analysis)
        self.sweep.display(analysis)
        sweeping = unfolded and self.sweep.wanted
        self._lower.setCurrentIndex(int(sweeping))
        self._lower.setMinimumHeight(_SWEEP_HEIGHT if sweeping else 0)

    def _unfold(self) -> None:
        self._side.setCurrentIndex(1 - self._side.currentIndex())
        self.refresh()

    def _describe_component(self, number: int) -> str:
        analysis, backdrop = self.session.analysis, self._backdrop
        names = component_names(analysis, backdrop.components) if analysis and backdrop else []
        return "".join(
            f"Component {number}, {name}: click to see its genes" for name in names[number - 1 : number]
        )

    def _select(self, number: int) -> None:
        self.number = number
        self._side.setCurrentIndex(0)
        self.refresh()

    def _toggle(self) -> None:
        if (analysis := self.session.analysis) and (selection := self.selection):
            self.session.adjust(lambda settings: cutting.toggled(settings, analysis, selection, self.number))

    def _drag(self, threshold: float, drag: object) -> None:
        if analysis := self.session.analysis:
            self.session.adjust(
                lambda settings: cutting.by_hand(settings, analysis, "threshold", threshold=threshold),
                gesture=drag,
            )

    def _find(self, query: str) -> None:
        self.session.choose_gene(
            searching.best_match(self.session.study, query, self.session.settings.species)
        )
        self.show_gene()


def _richest(components: Components, hits: Flags | None) -> int:
    """The component with the most hits, or else the most genes; 0 if there are none."""
    members = components.member[hits] if hits is not None and hits.any() else components.member
    return int(np.bincount(members[members > 0], minlength=1).argmax())
