"""Results: every gene in a table, linked both ways to the plots."""

import numpy as np
from PySide6.QtCore import QSignalBlocker

from mixsieve.analysis import Analysis, searching
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.tables import one_group_of
from mixsieve.narrative.sizes import gene_sentence
from mixsieve.report.gene_plots import gene_plot
from mixsieve.report.plots import Plot
from mixsieve.report.reference_plots import experiment_gene_plot, habit_of, match_having
from mixsieve.support.numeric import Flags
from mixsieve.support.text import count
from mixsieve_gui.messages import worded
from mixsieve_gui.pages.chosen_genes import ChosenGenes, lacking
from mixsieve_gui.pages.commands import Commands
from mixsieve_gui.pages.gene_table import GeneTable, fields_of
from mixsieve_gui.pages.over_represented import OverRepresented
from mixsieve_gui.pages.page import Page
from mixsieve_gui.pages.pattern_view import Picked
from mixsieve_gui.pages.result_controls import ResultControls
from mixsieve_gui.pages.result_tabs import ResultTabs, has_reference
from mixsieve_gui.plotting.card import PlotCard
from mixsieve_gui.widgets.boxes import GAP, Card, boxed, column, row
from mixsieve_gui.widgets.controls import ShortLabel, button, label, text_box, tick_box
from mixsieve_gui.widgets.notices import OrProblem
from mixsieve_gui.widgets.tabs import Tabs
from mixsieve_gui.widgets.wording import Verbatim

# More rows than this are selected to be copied, not drawn.
_MOST_SELECTED = 5000
_HINT = "Click a gene to see it, or select several for the figures. Scroll to zoom; double-click to go back."
_NONE_FOUND = (
    "No gene is significant at these limits, which is common with few samples. The ranking is what to look at: "
    "the genes at the top are the best candidates to confirm."
)


class ResultsPage(Page):
    def __init__(self, commands: Commands) -> None:
        super().__init__(commands)
        self._analysis: Analysis | None = None
        self.comparison: Comparison | None = None
        self._gene_drawn: object = None
        self._best = 0
        self._found = searching.Found(np.empty(0, bool))
        self._region: Picked | None = None
        self._indexer = commands.context.new_worker(shown=False)
        self._mapper = commands.context.new_worker(shown=False)
        self.advice = label(_NONE_FOUND, "note", wrap=True)
        self.warning = label(kind="warning", wrap=True)
        self.controls = ResultControls(self.session, commands.context.dialogs)
        self.table, self.tally = GeneTable(commands.context, "gene"), ShortLabel(kind="small")
        self.table.gene_chosen.connect(self.session.choose_gene)
        self.table.selection_changed.connect(self._choose_selected)
        self.table.copied.connect(self.tally.setText)
        self.search = text_box("Search, or paste a list of genes")
        self.search.setMaxLength(2**24)
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(lambda: self.table.selectRow(0))
        self.only_found = tick_box("", lambda _: self._narrow())
        self.one_group = tick_box(
            "",
            lambda _: self._narrow(),
            "One group has too few values for a fold change, and at their intensity that is unlikely to be chance",
        )
        self.unmatched, self.region = label(kind="note", wrap=True), label(kind="small", wrap=True)
        self.show_all = button("Show all", lambda: self._list_region(None), "quiet")
        self.region_tabs, self.pathways = Tabs("Genes", "Pathways"), OverRepresented(commands.context)
        self.region_tabs.currentChanged.connect(self._show_pathways)
        self.region_tabs.setUsesScrollButtons(False)
        self.pathways.hide()
        self._asked: object = None
        self._region_row = boxed(row((self.region, 1), self.region_tabs, self.show_all))
        self.chosen = ChosenGenes(commands.context)
        self.overview, self.gene = ResultTabs(commands.context), PlotCard()
        self.change, self.habit = ShortLabel(kind="small"), ShortLabel(kind="small")
        # The two lines take their room from the plot, so that they do not enlarge a small window.
        self.gene.view.setMinimumHeight(76)
        for line in self.change, self.habit:
            self.gene.body.addWidget(line)
        self.tabs = self.overview.tabs
        self.tabs.currentChanged.connect(self._make_room)
        self.overview.sizes.changed.connect(self._make_room)
        self.overview.gene_picked.connect(self._pick)
        self.overview.list_picked.connect(self._list_region)
        self.save_figure = button("Save figure…", self.overview.ask_to_save, tip="Or right-click any plot")
        self.gene.view.name_of = self.sample_name

        self._upper = OrProblem(self.overview)
        listing = Card(
            row((self.search, 1), self.only_found, self.table.copy, gap=12),
            self.one_group,
            self.advice,
            self.unmatched,
            self._region_row,
            self.table,
            self.pathways,
            row((self.tally, 1), self.chosen),
            gap=6,
        )
        listing.body.setContentsMargins(12, 12, 12, 4)
        self._plots = self.split("results/plots", (self._upper, 65), (self.gene, 35), upright=True)
        body = boxed(
            column(
                self.warning,
                self.controls,
                (self.split("results", (listing, 52), (self._plots, 48)), 1),
                gap=GAP,
            )
        )
        self.problem = OrProblem(body)
        self.hint.setText(_HINT)
        self.lay_out("Results", self.problem, self.save_figure, then="Pathways")

    def refresh(self) -> None:
        analysis = self.session.analysis
        if analysis is None:
            self._analysis = self.comparison = None
            self.say_no_analysis(self.problem)
            return
        self.problem.show_content()
        self.warning.say(Verbatim(" ".join(worded(note) for note in analysis.notes if note.leads)))
        comparison = self.controls.display(analysis)
        if analysis is self._analysis and comparison is self.comparison:
            return
        old, listed = self._analysis, self.comparison
        if has_reference(analysis) and not has_reference(old):
            self._plots.setSizes([5400, 4600])
        self._analysis, self.comparison = analysis, comparison
        stale = not old or (old.comparisons, old.gene_patterns) != (
            analysis.comparisons,
            analysis.gene_patterns,
        )
        if stale and self._region:
            self._region, listed = None, None
        if not old or old.names is not analysis.names:
            self._begin(analysis)
        self.chosen.display(analysis)
        self.overview.display(analysis, comparison)
        self._make_room()
        # When only the chosen genes have changed, the rows that were selected to choose them must stay so.
        if comparison is None or comparison is not listed:
            self._list(analysis, comparison)
        self._show_pathways()

    def _begin(self, analysis: Analysis) -> None:
        if self.meets_new_matrix():
            self.only_found.setChecked(False)
            with QSignalBlocker(self.search):
                self.search.clear()
        self._indexer.replace("Indexing", lambda _: searching.prepare(analysis), bool)

    def _make_room(self) -> None:
        self.gene.setVisible(not (self.comparison and self.overview.needs_room))

    def _list(self, analysis: Analysis, comparison: Comparison | None) -> None:
        ranks_only = comparison is not None and comparison.adjustment is None
        self.advice.setVisible(
            bool(comparison and comparison.tested.any() and not (ranks_only or comparison.discoveries))
        )
        self.only_found.setVisible(not ranks_only)
        if ranks_only:
            self.only_found.setChecked(False)
        apart = len(one_group_of(analysis, comparison)[0]) if comparison else 0
        self.one_group.setText(f"List the {apart:,} seen in one group only")
        self.one_group.setVisible(bool(apart))
        self.one_group.setChecked(self.one_group.isChecked() and bool(apart))
        self.controls.setVisible(comparison is not None)
        shown = "The table shows what the filter did."
        if comparison:
            self._upper.show_content()
        elif analysis.expression:
            self.say_no_comparison(self._upper, f"{shown} Compare two groups to find the genes that differ.")
        else:
            self._upper.say("No samples to compare", f"{shown} To compare groups, open the whole matrix.")
        self.only_found.setText("Significant only" if comparison else "Kept only")
        order = comparison.order if comparison else np.argsort(-analysis.signal.values, kind="stable")
        self._best = int(order[0])
        self.table.display(fields_of(analysis, comparison), order, self._wanted())
        self._count()
        self.save_figure.setVisible(comparison is not None)

    def show_gene(self) -> None:
        analysis, gene = self._analysis, self._gene
        self.table.point_at(gene)
        self._point_out()
        self.change.say(gene_sentence(self.comparison, gene) if self.comparison else "")
        self.habit.say(Verbatim(habit_of(analysis, gene)) if analysis else "")
        if analysis is None or analysis.expression is None:
            self._gene_drawn = None
            self._mapper.cancel()
            self.gene.say("This file has one value a gene.")
        elif (
            wanted := (
                analysis.expression,
                gene,
                self.comparison and self.comparison.name,
                match_having(analysis, gene),
            )
        ) != self._gene_drawn:
            self._gene_drawn = wanted
            self._draw_gene(analysis, gene)

    @property
    def _gene(self) -> int:
        """Until the user clicks one, the first chosen gene is shown, or else the best."""
        if self.session.gene is not None:
            return self.session.gene
        return int(next(iter(self._analysis.gene_choice.rows if self._analysis else ()), self._best))

    def _draw_gene(self, analysis: Analysis, gene: int) -> None:
        """In a reference, if the user gave one. The values by group then move to a tab."""

        def show(plot: Plot | None) -> None:
            if plot:
                self.gene.show_plot(plot, legend=("group",) if has_reference(analysis) else None)
            else:
                self.gene.say(Verbatim(f"The reference lacks {searching.full_name(analysis, gene)}."))

        self._mapper.cancel()
        if not has_reference(analysis):
            show(gene_plot(analysis, gene, self.comparison.hypothesis if self.comparison else None))
            return
        # The first gene waits for every sample to be mapped to the reference's scale.
        self._mapper.replace("Mapping", lambda _: experiment_gene_plot(analysis, gene), show)

    def _wanted(self) -> Flags:
        assert self._analysis is not None
        self._found = searching.search(self._analysis, self.search.text())
        wanted = self._found.genes.copy()
        if self._region:
            wanted &= self._region.genes
        self.only_found.setEnabled(not self.one_group.isChecked())
        if self.comparison and self.one_group.isChecked():
            wanted &= np.isin(np.arange(len(wanted)), one_group_of(self._analysis, self.comparison)[0])
        elif self.only_found.isChecked():
            wanted &= self.comparison.significant if self.comparison else self._analysis.selection.kept
        return wanted

    def _narrow(self) -> None:
        if self._analysis:
            self.table.narrow(self._wanted())
            self.table.point_at(self._gene)
            self._count()

    def _count(self) -> None:
        shown, total = len(self.table.genes), len(self.table.fields[0].values)
        self.tally.setText(count(total, "gene") if shown == total else f"{shown:,} of {count(total, 'gene')}")
        self.unmatched.say(lacking(self._found.unmatched))
        self._region_row.setVisible(self._region is not None)
        if self._region:
            self.region.setText(Verbatim(self._region.about))

    def _search(self) -> None:
        """A list of names also chooses its genes."""
        self._narrow()
        if self.comparison and len(self._found.listed) > 1:
            self.chosen.choose(self._found.listed, self.search)

    def _choose_selected(self) -> None:
        rows = self.table.genes[self.table.selected_rows()]
        if self.comparison and 1 < len(rows) <= min(_MOST_SELECTED, len(self.comparison.tested) - 1):
            self.chosen.choose(self.session.study.matrix.ids[rows].tolist(), self.table)

    def _list_region(self, region: Picked | None) -> None:
        self._widen(region)
        self._point_out()

    def _show_pathways(self) -> None:
        """Those of the picked list, in place of its genes."""
        region = self._region if self.region_tabs.currentIndex() else None
        self.table.setVisible(region is None)
        self.pathways.setVisible(region is not None)
        if region and self._analysis and (asked := (region, self._analysis.pathways)) != self._asked:
            self._asked = asked
            self.pathways.display(self._analysis, region.genes)

    def _widen(self, region: Picked | None = None) -> None:
        self._region = region
        self.one_group.setChecked(False)
        self.only_found.setChecked(False)
        self.search.clear()
        self._narrow()
        self._show_pathways()

    def _point_out(self) -> None:
        self.overview.point_at(self._gene, self._region)

    def _pick(self, gene: int) -> None:
        """A gene that the search hides is brought back into the table."""
        if gene not in self.table.genes:
            self._widen()
        self.session.choose_gene(gene)
