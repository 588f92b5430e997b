"""The plots of the Results page, one tab each."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal

from mixsieve.analysis import Analysis, searching
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.overlap import Overlap
from mixsieve.analysis.patterns import Patterns
from mixsieve.report.factor_plots import factor_plot
from mixsieve.report.gene_plots import gene_grid, gene_plot
from mixsieve.report.pattern_plots import pattern_grid
from mixsieve.report.plots import Drawable, Grid, Plot, Points
from mixsieve.report.prior_plot import prior_plot, worth_sentence
from mixsieve.report.reference_plots import experiment_gene_plot
from mixsieve.report.result_plots import p_value_plot, top_genes, volcano_plot
from mixsieve.support.text import capitalised
from mixsieve_gui.context import Context
from mixsieve_gui.pages.pattern_view import PatternOptions, Picked
from mixsieve_gui.pages.plot_options import HeatMapOptions, OverlapOptions
from mixsieve_gui.pages.size_options import SizeOptions
from mixsieve_gui.plotting.card import PlotCard
from mixsieve_gui.widgets.controls import label
from mixsieve_gui.widgets.tabs import TabRow, Tabs
from mixsieve_gui.widgets.wording import Verbatim

TABS = (
    "Volcano",
    "Sizes",
    "P-values",
    "Heat map",
    "Factors",
    "By group",
    "Genes",
    "Patterns",
    "Overlap",
    "Reference",
    "Elsewhere",
)
(
    _VOLCANO,
    _SIZES,
    _P_VALUES,
    _HEAT_MAP,
    _FACTORS,
    _BY_GROUP,
    _GENES,
    _PATTERNS,
    _OVERLAP,
    _REFERENCE,
    _ELSEWHERE,
) = TABS
_TIPS = {
    _SIZES: "The MA plot, how far the genes move, and how many samples a follow-up needs",
    _GENES: "A plot for each chosen gene, or else for the top genes",
    _PATTERNS: "The significant genes, sorted by the shapes of their profiles",
    _OVERLAP: "What the comparisons share",
    _REFERENCE: "What the reference was worth",
    _ELSEWHERE: "The gene in the studies of the built-in reference",
    _FACTORS: "Hidden factors: the noise that many genes share",
}
_TOP_PANELS = 6
_SOME_NAMED = "Only some rows have room for a name. Point at a row to see its gene."


class ResultTabs(PlotCard):
    gene_picked = Signal(int)
    list_picked = Signal(Picked)

    def __init__(self, context: Context) -> None:
        self.tabs = Tabs(*TABS)
        self.tab_row = TabRow(self.tabs)
        super().__init__(header=self.tab_row)
        self._worker = context.new_worker()
        self._shown: tuple[Analysis, Comparison] | None = None
        self._gene = 0
        self._picked: Picked | None = None
        self._patterns: Patterns | None = None
        """Those in view, which the worker has worked out."""
        self._drawn: object = None
        for name, tip in _TIPS.items():
            self.tabs.explain_tab(TABS.index(name), tip)
        self.remark = label(kind="small", wrap=True)
        self.heat_map, self.overlaps = HeatMapOptions(), OverlapOptions(context)
        self.patterns, self.sizes = PatternOptions(context.session), SizeOptions()
        for part in (self.remark, self.heat_map, self.overlaps, self.patterns, self.sizes):
            self.body.addWidget(part)
            part.hide()
        for changed in (
            self.tabs.currentChanged,
            self.heat_map.changed,
            self.overlaps.changed,
            self.sizes.changed,
        ):
            changed.connect(self._draw)
        self.view.name_of = self._name
        self.view.picked.connect(self._pick)
        self.panel_picked.connect(self._pick_pattern)
        self.view.rows_thinned.connect(self._tell_of_names)

    @property
    def tab(self) -> str:
        return TABS[self.tabs.currentIndex()]

    @property
    def needs_room(self) -> bool:
        """Whether the plot of one gene should make way."""
        return self.tab in (_HEAT_MAP, _GENES, _PATTERNS, _OVERLAP) or (
            self.tab == _SIZES and not self.sizes.shows_genes
        )

    def display(self, analysis: Analysis, comparison: Comparison | None) -> None:
        self._shown = (analysis, comparison) if comparison else None
        optional = {
            _OVERLAP: len(analysis.comparisons) > 1,
            _PATTERNS: bool(analysis.gene_patterns),
            _FACTORS: bool(analysis.hidden_factors),
            _BY_GROUP: has_reference(analysis),
            _REFERENCE: bool(analysis.learned),
            _ELSEWHERE: bool(analysis.model and analysis.model.builtin) and not has_reference(analysis),
        }
        with QSignalBlocker(self.tabs):
            if not optional.get(self.tab, True):
                self.tabs.setCurrentIndex(0)
            for name, shown in optional.items():
                # A call that changes nothing makes Qt forget that an earlier one needs a new layout.
                if self.tabs.isTabVisible(TABS.index(name)) != shown:
                    self.tabs.setTabVisible(TABS.index(name), shown)
        self.tab_row.fit()
        self._draw()

    def point_at(self, gene: int, picked: Picked | None) -> None:
        moved, self._gene, self._picked = gene != self._gene, gene, picked
        if moved and self.tab in (_BY_GROUP, _ELSEWHERE):
            self._draw()
        self._point_out()

    def _draw(self) -> None:
        self._worker.cancel()
        if self._shown is None or not self.tabs.isTabVisible(self.tabs.currentIndex()):
            return
        (analysis, comparison), tab = self._shown, self.tab
        self.heat_map.setVisible(tab == _HEAT_MAP)
        self.overlaps.setVisible(tab == _OVERLAP)
        self.sizes.setVisible(tab == _SIZES)
        self.patterns.setVisible(tab == _PATTERNS)
        self.patterns.display(analysis)
        again = self._drawn == (tab, id(analysis.study.matrix))
        worth = worth_sentence(analysis) if tab == _REFERENCE else ""
        # A line that went and came back would lay the grid out twice.
        if not (again and tab == _GENES):
            self.remark.say(_describe_factors(analysis, comparison) if tab == _FACTORS else worth)
        if tab == _ELSEWHERE:
            self._show_elsewhere(analysis, min(self._gene, len(comparison.tested) - 1))
        elif not self._shows_samples and not comparison.tested.any():
            self.say("No gene was tested.")
        elif tab == _P_VALUES and comparison.adjustment is None:
            self.say("This statistic ranks the genes, and gives no p-values.")
        elif tab == _PATTERNS:
            if not again:
                self.say("")
            show = partial(self._show_patterns, analysis.gene_patterns)
            self._worker.replace("Sorting", lambda _: pattern_grid(analysis), show)
        elif tab in (_HEAT_MAP, _GENES):
            build = self._job(analysis, comparison)
            # The old plot may stay until the new one is ready, but only if its keys mean the same.
            if not again:
                self.say("")
            self._worker.replace("Drawing", lambda _: build(), self._show)
        else:
            self._show(self._job(analysis, comparison)())
        self._drawn = tab, id(analysis.study.matrix)

    def _job(self, analysis: Analysis, comparison: Comparison) -> Callable[[], Drawable]:
        if self.tab in (_HEAT_MAP, _OVERLAP):
            return (self.heat_map if self.tab == _HEAT_MAP else self.overlaps).job(analysis, comparison)
        if self.tab == _SIZES:
            return self.sizes.job(analysis, comparison)
        jobs: dict[str, Callable[[], Drawable]] = {
            _VOLCANO: partial(_volcano, analysis, comparison),
            _P_VALUES: partial(p_value_plot, comparison, noun=analysis.noun),
            _GENES: partial(_grid, analysis, comparison),
            _REFERENCE: partial(prior_plot, analysis),
            _FACTORS: partial(factor_plot, analysis),
            _BY_GROUP: partial(
                gene_plot, analysis, min(self._gene, len(comparison.tested) - 1), comparison.hypothesis
            ),
        }
        return jobs[self.tab]

    def _show(self, plot: Drawable) -> None:
        if isinstance(plot, Grid):
            self.show_grid(plot)
            self.remark.say(Verbatim(plot.title))
        else:
            cloud = self.sizes.shows_genes if self.tab == _SIZES else self.tab in (_VOLCANO, _OVERLAP)
            self.show_plot(plot, zoomable=cloud and not self._counts)
        if self._counts:
            self.remark.say("Click a number or a bar to list its genes and pathways.")
        self._point_out()

    def _show_patterns(self, patterns: Patterns | None, grid: Grid) -> None:
        self._patterns = patterns
        self.show_grid(grid)
        self._point_out()

    def _pick_pattern(self, number: int) -> None:
        if patterns := self._patterns:
            pattern = patterns.each[number - 1]
            about = f"Pattern {number}. {pattern.shape}"
            self.list_picked.emit(Picked(patterns.genes(pattern), about, patterns, number))

    def _show_elsewhere(self, analysis: Analysis, gene: int) -> None:
        if plot := experiment_gene_plot(analysis, gene):
            self._show(plot)
            drawn = any(isinstance(layer, Points) for layer in plot.layers)
            self.remark.say(Verbatim(f"{plot.title}.{' The points are your samples.' if drawn else ''}"))
        else:
            self.say(Verbatim(f"The reference lacks {searching.full_name(analysis, gene)}."))

    def _tell_of_names(self, thinned: bool) -> None:
        """The line only takes room from the names, so it cannot come and go."""
        if self.tab == _HEAT_MAP:
            self.remark.say(_SOME_NAMED if thinned else "")

    @property
    def _counts(self) -> Overlap | None:
        """The overlap, if the plot's keys are its regions."""
        return self.overlaps.overlap if self.tab == _OVERLAP else None

    @property
    def _shows_samples(self) -> bool:
        return self.tab in (_FACTORS, _BY_GROUP, _ELSEWHERE)

    def _point_out(self) -> None:
        counts, picked = self._counts, self._picked
        source = (counts.names, counts.direction) if counts else self._patterns
        key = picked.key if picked and picked.source == source else 0
        self.view.choose(() if self._shows_samples else (key if counts else self._gene,))
        if self.grid:
            self.grid.choose(key if self.tab == _PATTERNS else 0)

    def _name(self, key: int) -> str:
        if self._shown is None:
            return ""
        analysis = self._shown[0]
        if overlap := self._counts:
            return f"{analysis.noun.count(overlap.sizes.get(key, 0))}, {overlap.describe(key)}"
        if self._shows_samples:
            return analysis.display.name(analysis.samples[key])
        return searching.full_name(analysis, key)

    def _pick(self, key: int) -> None:
        if overlap := self._counts:
            about = capitalised(overlap.describe(key))
            self.list_picked.emit(Picked(overlap.genes(key), about, (overlap.names, overlap.direction), key))
        elif not self._shows_samples:
            self.gene_picked.emit(key)


def has_reference(analysis: Analysis | None) -> bool:
    """Centred values have no place on a reference's scale."""
    return bool(analysis and analysis.study.match and analysis.expression and not analysis.expression.centred)


def _grid(analysis: Analysis, comparison: Comparison) -> Grid:
    if len(rows := analysis.gene_choice.rows):
        return gene_grid(analysis, rows, comparison.hypothesis)
    rows = top_genes(comparison, _TOP_PANELS)
    return replace(
        gene_grid(analysis, rows, comparison.hypothesis), title=f"Top {analysis.noun.count(len(rows))}"
    )


def _describe_factors(analysis: Analysis, comparison: Comparison) -> str:
    alignment = comparison.scores.alignment
    return "\n".join(
        f"Factor {number} follows {variation.follows}. "
        + (
            f"{alignment.removed[number - 1]:.0%} of it was taken out."
            if alignment
            else "An F-test leaves it in."
        )
        for number, variation in enumerate(analysis.hidden_factors, 1)
        if number <= 2 or variation.columns
    )


def _volcano(analysis: Analysis, comparison: Comparison) -> Plot:
    plot = volcano_plot(analysis, comparison)
    return replace(plot, y=replace(plot.y, label="−log10 rank share")) if analysis.settings.vote else plot
