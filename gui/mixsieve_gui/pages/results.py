"""Results: every gene in a table, linked both ways to the plots."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QTabBar

from mixsieve.analysis import Analysis
from mixsieve.analysis.comparison import Comparison
from mixsieve.numeric import Flags
from mixsieve.report.factor_plots import factor_plot
from mixsieve.report.gene_plots import gene_plot
from mixsieve.report.plots import Plot
from mixsieve.report.reference_plots import experiment_gene_plot
from mixsieve.report.result_plots import heat_map_plot, ma_plot, p_value_plot, volcano_plot
from mixsieve.text import count
from mixsieve_gui import genes
from mixsieve_gui.clipboard import copy_table, table_texts
from mixsieve_gui.pages.gene_table import GeneTable, fields_of
from mixsieve_gui.pages.page import Page, Services
from mixsieve_gui.pages.result_controls import ResultControls
from mixsieve_gui.plotting.card import PlotCard
from mixsieve_gui.widgets.boxes import GAP, Card, boxed, column, row
from mixsieve_gui.widgets.controls import ShortLabel, button, label, search_box, tick_box
from mixsieve_gui.widgets.notices import EmptyState

_TABS: dict[str, Callable[[Analysis, Comparison], Plot]] = {
    "Volcano": lambda analysis, comparison: _volcano(analysis, comparison),
    "MA": lambda _, comparison: ma_plot(comparison),
    "P-values": lambda _, comparison: p_value_plot(comparison),
    "Heat map": lambda analysis, comparison: heat_map_plot(analysis, comparison, most=15),
}
_HIDDEN, _BY_GROUP = "Hidden factors", "By group"
_NONE_FOUND = (
    "No gene is significant at these limits, which is common with few samples. The ranking is what to look at: "
    "the genes at the top are the best candidates to confirm."
)


class ResultsPage(Page):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._analysis: Analysis | None = None
        self.comparison: Comparison | None = None
        self._gene_drawn: object = None
        self._best = 0
        self._worker, self._mapper = services.desk.new_worker(), services.desk.new_worker(shown=False)
        self.advice = label(_NONE_FOUND, "note", wrap=True)
        self.controls = ResultControls(self.session)
        self.controls.contrast.activated.connect(self.session.changed)
        self.table, self.tally = GeneTable(), ShortLabel(kind="small")
        self.table.gene_chosen.connect(self.session.choose_gene)
        self.table.copy_asked.connect(lambda: self._copy(self.table.selected_rows()))
        self.search = search_box("Search, or paste a list of genes")
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(lambda: self.table.selectRow(0))
        self.only_found = tick_box("", lambda _: self._narrow())
        self.copy = button(
            "Copy", self._copy, tip="Copy all the rows listed. Ctrl+C copies the selected ones."
        )
        self.tabs = QTabBar()
        self.tabs.setExpanding(False)
        for name in (*_TABS, _HIDDEN, _BY_GROUP):
            self.tabs.addTab(name)
        self.tabs.currentChanged.connect(self._draw)
        self.overview, self.gene = PlotCard(header=self.tabs), PlotCard()
        self.factors = label(kind="small", wrap=True)
        self.overview.body.addWidget(self.factors)
        self.overview.view.picked.connect(self._pick)
        self.gene.view.name_of = self._sample_name

        self._no_groups, self._upper = EmptyState(), QStackedWidget()
        self._upper.addWidget(self.overview)
        self._upper.addWidget(self._no_groups)
        listing = Card(
            row((self.search, 1), self.only_found, self.copy, gap=12),
            self.advice,
            self.table,
            self.tally,
            gap=6,
        )
        listing.body.setContentsMargins(12, 12, 12, 8)
        self._plots = self.split("results/plots", (self._upper, 65), (self.gene, 35), upright=True)
        self._body = boxed(
            column(self.controls, (self.split("results", (listing, 52), (self._plots, 48)), 1), gap=GAP)
        )
        self.problem, self._stack = EmptyState(), QStackedWidget()
        self._stack.addWidget(self._body)
        self._stack.addWidget(self.problem)
        self.lay_out("Results", self._stack, then="Take away")

    def refresh(self) -> None:
        analysis = self.session.analysis
        self._stack.setCurrentWidget(self._body if analysis else self.problem)
        if analysis is None:
            self._analysis = self.comparison = None
            self.problem.say(
                "No results yet",
                self.session.problem,
                ("Go to Filter", lambda: self.services.go_to("Filter")),
            )
            return
        comparison = self.controls.display(analysis)
        if analysis is self._analysis and comparison is self.comparison:
            return
        if _has_reference(analysis) and not _has_reference(self._analysis):
            self._plots.setSizes([5400, 4600])
        self._analysis, self.comparison = analysis, comparison
        for tab, shown in enumerate((bool(analysis.patterns), _has_reference(analysis)), len(_TABS)):
            # A call that changes nothing makes Qt forget that an earlier one needs a new layout.
            if self.tabs.isTabVisible(tab) != shown:
                self.tabs.setTabVisible(tab, shown)
        ranks_only = comparison is not None and comparison.adjustment is None
        self.advice.setVisible(
            bool(comparison and comparison.tested.any() and not (ranks_only or comparison.discoveries))
        )
        self.only_found.setVisible(not ranks_only)
        if ranks_only:
            self.only_found.setChecked(False)
        self.controls.setVisible(comparison is not None)
        self._explain_no_groups(analysis)
        self._upper.setCurrentWidget(self.overview if comparison else self._no_groups)
        self.only_found.setText("Significant only" if comparison else "Kept only")
        self.hint.setText(
            "Click a row or a point to see that gene. Scroll over a plot to zoom; double-click to go back."
        )
        order = comparison.order if comparison else np.argsort(-analysis.signal.values, kind="stable")
        self._best = int(order[0])
        self.table.display(fields_of(analysis, comparison), order, self._wanted())
        self._count()
        self._draw()

    def show_gene(self) -> None:
        analysis, gene = self._analysis, self._gene
        self.table.point_at(gene)
        self._point_out()
        if analysis is None or analysis.expression is None:
            self._gene_drawn = None
            self._mapper.cancel()
            self.gene.say("This file has one value a gene.")
        elif (
            wanted := (analysis.expression, gene, self.comparison and self.comparison.name)
        ) != self._gene_drawn:
            self._gene_drawn = wanted
            self._draw_gene(analysis, gene)

    def start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    @property
    def _gene(self) -> int:
        """The best gene is shown until the user chooses one."""
        return self._best if self.session.gene is None else self.session.gene

    def _explain_no_groups(self, analysis: Analysis) -> None:
        shown = "The table shows what the filter did."
        if analysis.expression is None:
            self._no_groups.say("No samples to compare", f"{shown} To compare groups, open the whole matrix.")
        else:
            offer = ("Set groups", lambda: self.services.go_to("Samples"))
            self._no_groups.say(
                "No groups to compare", f"{shown} Set two groups to find the genes that differ.", offer
            )

    def _draw_gene(self, analysis: Analysis, gene: int) -> None:
        """In its reference, if there is one. The values by group then move to a tab."""

        def show(plot: Plot | None) -> None:
            if plot:
                self.gene.show_plot(plot)
            else:
                self.gene.say(f"The reference lacks {genes.full_name(analysis.study, gene)}.")

        self._mapper.cancel()
        if not _has_reference(analysis):
            show(self._gene_plot(analysis, gene))
            return
        # The first gene waits for every sample to be mapped to the reference's scale.
        self._mapper.replace(
            "Mapping", lambda _: _in_reference(analysis, gene), show, self.services.desk.show_error
        )
        if self.tabs.tabText(self.tabs.currentIndex()) == _BY_GROUP:
            self._draw()

    def _gene_plot(self, analysis: Analysis, gene: int) -> Plot:
        return gene_plot(analysis, gene, self.comparison.hypothesis if self.comparison else None)

    def _wanted(self) -> Flags:
        assert self._analysis is not None
        wanted = genes.matching(self._analysis.study, self.search.text())
        if self.only_found.isChecked():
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
        self.copy.setEnabled(shown > 0)

    def _draw(self) -> None:
        if not (self._analysis and self.comparison):
            return
        tab = self.tabs.tabText(self.tabs.currentIndex())
        self._point_out()
        self.factors.setVisible(tab == _HIDDEN)
        if tab == _HIDDEN and self._analysis.patterns:
            self.factors.setText(_describe_factors(self._analysis, self.comparison))
            self.overview.show_plot(factor_plot(self._analysis))
        elif tab in (_BY_GROUP, _HIDDEN):
            self.overview.show_plot(self._gene_plot(self._analysis, self._gene))
        elif not self.comparison.tested.any():
            self.overview.say("No gene was tested.")
        elif tab == "P-values" and self.comparison.adjustment is None:
            self.overview.say("This statistic ranks the genes, and gives no p-values.")
        else:
            self.overview.show_plot(
                _TABS[tab](self._analysis, self.comparison), zoomable=tab in ("Volcano", "MA")
            )

    def _point_out(self) -> None:
        self.overview.view.name_of = self._sample_name if self._shows_samples else self._gene_name
        self.overview.view.choose(() if self._shows_samples else (self._gene,))

    @property
    def _shows_samples(self) -> bool:
        """Whether the points of the upper plot are samples, not genes."""
        return self.tabs.currentIndex() >= len(_TABS)

    def _gene_name(self, gene: int) -> str:
        return genes.full_name(self._analysis.study, gene) if self._analysis else ""

    def _pick(self, gene: int) -> None:
        """A gene that the search hides is brought back into the table."""
        if self._shows_samples:
            return
        if gene not in self.table.genes:
            self.only_found.setChecked(False)
            self.search.clear()
            self._narrow()
        self.session.choose_gene(gene)

    def _sample_name(self, place: int) -> str:
        return (
            self._analysis.expression.samples[place] if self._analysis and self._analysis.expression else ""
        )

    def _copy(self, rows: list[int] | None = None) -> None:
        fields, chosen = self.table.fields, self.table.genes if rows is None else self.table.genes[rows]

        def write(_: object) -> tuple[str, str]:
            cells = zip(*(field.exact(chosen) for field in fields), strict=True)
            return table_texts(
                chain([[field.header for field in fields]], cells), [bool(f.form) for f in fields]
            )

        def done(texts: tuple[str, str]) -> None:
            copy_table(*texts)
            self.tally.setText(f"Copied {count(len(chosen), 'gene')} to the clipboard")

        self._worker.replace("Copying", write, done, self.services.desk.show_error)


def _describe_factors(analysis: Analysis, comparison: Comparison) -> str:
    lean = comparison.scores.lean
    return "\n".join(
        f"Factor {number} follows {pattern.follows}. "
        + (f"{lean.removed[number - 1]:.0%} of it was taken out." if lean else "An F-test leaves it in.")
        for number, pattern in enumerate(analysis.patterns, 1)
        if number <= 2 or pattern.columns
    )


def _in_reference(analysis: Analysis, gene: int) -> Plot | None:
    """The legend has room for the groups only."""
    plot = experiment_gene_plot(analysis, gene)
    if plot is None:
        return None
    return replace(
        plot, layers=tuple(each if each.role == "group" else replace(each, label="") for each in plot.layers)
    )


def _volcano(analysis: Analysis, comparison: Comparison) -> Plot:
    plot = volcano_plot(analysis, comparison)
    return replace(plot, y=replace(plot.y, label="−log10 rank share")) if analysis.settings.vote else plot


def _has_reference(analysis: Analysis | None) -> bool:
    """Centred values have no place on a reference's scale."""
    return bool(analysis and analysis.study.match and analysis.expression and not analysis.expression.centred)
