"""Pathways: the gene sets in a table, by comparison and in lists of genes, and plots of the chosen one."""

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from mixsieve.analysis import Analysis, SetTest
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.searching import matching_sets, unfolded
from mixsieve.narrative.pathways import reading_advice
from mixsieve.report.heat_maps import heat_map_plot
from mixsieve.report.labels import taken_out
from mixsieve.report.set_plots import (
    by_comparison_plot,
    comparable,
    dot_plot,
    running_plot,
    score_plot,
    set_volcano,
)
from mixsieve.support.numeric import Flags
from mixsieve.support.text import count
from mixsieve_gui.messages import worded
from mixsieve_gui.pages.commands import Commands
from mixsieve_gui.pages.gene_table import GeneTable
from mixsieve_gui.pages.over_represented import InLists
from mixsieve_gui.pages.page import Page
from mixsieve_gui.pages.pathway_controls import PathwayControls
from mixsieve_gui.pages.set_table import set_fields
from mixsieve_gui.plotting.card import PlotCard
from mixsieve_gui.widgets.boxes import GAP, Card, boxed, column, row
from mixsieve_gui.widgets.controls import Choice, ShortLabel, button, text_box, tick_box
from mixsieve_gui.widgets.notices import OrProblem
from mixsieve_gui.widgets.tabs import Tabs
from mixsieve_gui.widgets.wording import Verbatim

_DOTS, _LETTERS = 8, 48
_TESTED, _BY_COMPARISON, _IN_LISTS = range(3)
_LIST_HINT = "The sets that hold more of a list than chance would give them, among all that were tested."


class PathwaysPage(Page):
    def __init__(self, commands: Commands) -> None:
        super().__init__(commands)
        self._analysis: Analysis | None = None
        self.test: SetTest | None = None
        self.chosen: int | None = None
        """The set that the plots show."""
        self.controls = PathwayControls(commands.context)
        self.table, self.tally = GeneTable(commands.context, "set"), ShortLabel(kind="small")
        self.table.setWordWrap(True)
        self.table.gene_chosen.connect(self._choose)
        self.table.copied.connect(self.tally.setText)
        self.search = text_box(Verbatim("Find a pathway or gene"))
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(lambda: self.table.selectRow(0))
        self.collection = Choice("Collection", lambda _: self._narrow(), "Show one collection's sets")
        self.fold = tick_box(
            "Fold similar", lambda _: self._narrow(), "Hide sets that nearly repeat a better one"
        )
        self.fold.setChecked(True)
        self.save_ranked = button(
            Verbatim("Save ranked genes…"),
            commands.exporter.save_ranked,
            tip="A .rnk file, for GSEA and other pathway tools",
        )
        self.dots, self.volcano = PlotCard("The first sets listed"), PlotCard(Verbatim("Its genes"))
        self.score, self.heat_map = (
            PlotCard("Its score"),
            PlotCard(legend_lines=1),
        )
        self.curve, self.by_comparison = PlotCard(), PlotCard()
        self.in_lists = InLists(commands.context)
        self._drawer = commands.context.new_worker(shown=False)
        self.tabs = Tabs("Tested sets", "By comparison", "In a list of genes")
        self.tabs.currentChanged.connect(self._show_tab)
        for card in self.dots, self.by_comparison:
            card.view.name_of = self._set_name
            card.view.picked.connect(self._choose)
        self.score.view.name_of = self.sample_name
        for card in self.volcano, self.heat_map:
            card.view.name_of = self.gene_name
            card.view.picked.connect(self.session.choose_gene)

        tools = row((self.search, 5), (self.collection, 3), self.fold, self.table.copy, gap=10)
        listing = Card(tools, self.table, self.tally, gap=6)
        listing.body.setContentsMargins(12, 12, 12, 8)
        left = self.split("pathways/sets", (listing, 56), (self.dots, 44), upright=True)
        pair = self.split("pathways/pair", (self.volcano, 58), (self.score, 42))
        self._right = self.split(
            "pathways/set", (pair, 32), (self.curve, 26), (self.heat_map, 42), upright=True
        )
        self._left = QStackedWidget()
        for part in left, self.by_comparison, self.in_lists:
            self._left.addWidget(part)
        tabbed = boxed(column(self.tabs, (self._left, 1), gap=6))
        self.problem = OrProblem(self.split("pathways", (tabbed, 55), (self._right, 45)))
        whole = boxed(column(self.controls, (self.problem, 1), gap=GAP))
        self.lay_out("Pathways", whole, self.save_ranked, then="Take away")

    def refresh(self) -> None:
        analysis = self.session.analysis
        compared = bool(analysis and analysis.pathways)
        test = self.controls.display(analysis) if analysis and compared else None
        self.controls.setVisible(compared)
        self.save_ranked.setVisible(compared)
        if analysis is self._analysis and test is self.test and test:
            return
        name = self.test.sets.names[self.chosen] if self.test and self.chosen is not None else None
        same_question = bool(self.test and test and self.test.name == test.name)
        self._analysis, self.test, self.chosen = analysis, test, None
        if not (analysis and test):
            self.hint.setText("")
            self._drawer.cancel()
            self._explain(analysis)
            return
        self.problem.show_content()
        labels = {"": "All sets"} | {label: label for label in test.sets.labels}
        self.collection.renew(labels)
        self.table.display(set_fields(analysis, test, self._comparison), test.order, self._wanted())
        self._narrow(
            keep=next(iter(np.flatnonzero(test.sets.names == name).tolist()), None) if same_question else None
        )
        self.tabs.setTabVisible(_BY_COMPARISON, bool(comparable(analysis)))
        self._show_tab()

    def _show_tab(self) -> None:
        analysis, tab = self._analysis, self.tabs.currentIndex()
        self._left.setCurrentIndex(tab)
        self._right.setVisible(tab != _IN_LISTS)
        self._drawer.cancel()
        if analysis is None or self.test is None:
            return
        self.hint.setText(Verbatim(_LIST_HINT if tab == _IN_LISTS else reading_advice(self.test)))
        if tab == _IN_LISTS:
            self.in_lists.display(analysis, self.session.place)
        elif tab == _BY_COMPARISON and comparable(analysis):
            # The old plot's keys may stand for other sets.
            self.by_comparison.say("")
            self._drawer.replace(
                "Drawing",
                lambda _: by_comparison_plot(analysis, on_screen=True),
                self.by_comparison.show_plot,
            )

    def show_gene(self) -> None:
        for card in self.volcano, self.heat_map:
            card.view.choose(() if self.session.gene is None else (self.session.gene,))

    @property
    def _comparison(self) -> Comparison:
        assert self._analysis is not None
        return self._analysis.comparisons[self.session.place]

    def _explain(self, analysis: Analysis | None) -> None:
        if analysis is None:
            self.say_no_analysis(self.problem)
        elif analysis.pathways is None:
            self.say_no_comparison(self.problem, "Compare two groups to find the pathways that differ.")
        elif analysis.pathways.problem:
            offer = ("Add an annotation table…", self.commands.opener.browse_for_annotation)
            if platform := analysis.study.missing_platform:
                offer = (f"Fetch {platform} from GEO", self.commands.opener.fetch_platform)
            self.problem.say(
                "No pathways could be tested", Verbatim(worded(analysis.pathways.problem)), offer
            )
        else:
            offer = ("Test them", lambda: self.session.edit(gene_sets=()))
            self.problem.say("Pathways are switched off", "No gene sets are chosen.", offer)

    def _wanted(self) -> Flags:
        assert self._analysis is not None
        assert self.test is not None
        wanted, sets = matching_sets(self._analysis, self.test, self.search.text()), self.test.sets
        if self.collection.value:
            wanted &= sets.collection == sets.labels.index(self.collection.value)
        return unfolded(self.test, wanted) if self.fold.isChecked() else wanted

    def _narrow(self, *_: object, keep: int | None = None) -> None:
        """The chosen set stays chosen while it is listed."""
        if (test := self.test) is None:
            return
        wanted = self._wanted()
        self.table.narrow(wanted)
        listed = test.order[wanted[test.order]]
        found = int(test.significant[listed].sum())
        self.tally.setText(
            f"{len(listed):,} of {count(len(wanted), 'set')} listed, {found:,} of them significant"
        )
        keep = self.chosen if keep is None else keep
        if len(listed):
            self.dots.show_plot(dot_plot(test, listed[:_DOTS], letters=_LETTERS))
            self._choose(int(keep if keep is not None and wanted[keep] else listed[0]))
        else:
            self.chosen = None
            for card in self.dots, self.volcano, self.score, self.curve, self.heat_map:
                card.say("No set matches.")

    def _choose(self, place: int) -> None:
        analysis, test = self._analysis, self.test
        if analysis is None or test is None:
            return
        self.table.point_at(place)
        self.dots.view.choose((place,))
        if place == self.chosen:
            return
        self.chosen, comparison, title = place, self._comparison, test.sets.titles[place]
        self.volcano.show_plot(set_volcano(analysis, comparison, test, place), legend=(), zoomable=True)
        self.score.show_plot(score_plot(analysis, test, place), legend=())
        self.curve.show_plot(running_plot(test, place))
        leading = test.leading_rows(place)
        without = f", {taken_out(unbatched.names)}" if (unbatched := analysis.prepared.unbatched) else ""
        self.heat_map.fixed_title = Verbatim(f"Its leading genes{without}")
        self.heat_map.show_plot(
            heat_map_plot(analysis, comparison, rows=leading, title=f"Leading genes: {title}"),
            legend=("neutral", "group"),
        )

    def _set_name(self, place: int) -> str:
        return str(self.test.sets.titles[place]) if self.test else ""
