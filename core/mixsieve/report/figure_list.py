"""The figures that an analysis has. The results folder, the report and the app all offer what is listed here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from mixsieve.analysis import Analysis
from mixsieve.analysis.follow_up import can_plan
from mixsieve.analysis.overlap import overlap_of, with_lists
from mixsieve.preparation.overview import sample_densities
from mixsieve.report.catalogue import which
from mixsieve.report.check_plots import FIGURES, check_figures, check_plot
from mixsieve.report.factor_plots import factor_plot
from mixsieve.report.gene_plots import gene_grid, gene_plot
from mixsieve.report.groups import sample_groups
from mixsieve.report.heat_maps import heat_map_plot
from mixsieve.report.labels import value_unit
from mixsieve.report.mixture_plots import bic_plot, mixture_plot, second_plot
from mixsieve.report.naming import file_names
from mixsieve.report.overlap_plots import fold_change_plot, overlap_plot
from mixsieve.report.pattern_plots import pattern_grid
from mixsieve.report.plots import Drawable, Plot, Slot
from mixsieve.report.prior_plot import prior_plot
from mixsieve.report.reference_plots import experiment_gene_plot, match_having, modes_plot
from mixsieve.report.result_plots import ma_plot, p_value_plot, top_genes, volcano_plot
from mixsieve.report.sample_plots import density_plot
from mixsieve.report.set_plots import by_comparison_plot, comparable, dot_plot, running_plot, score_plot
from mixsieve.report.size_plots import power_plot, sizes_plot


@dataclass(frozen=True)
class FigureEntry:
    name: str
    """Its name in `figures/`."""
    title: str
    """Its name in the app. What it is for is said by its plot's caption."""
    slot: Slot | None
    """Where it stands in the report; None for one that is drawn only on request."""
    build: Callable[[], Drawable]
    place: int | None = None
    """The comparison that it is of, if it is of one."""


def figures_of(analysis: Analysis) -> Iterator[FigureEntry]:
    """None is built until it is asked for. Within a slot, the report keeps this order."""
    endings = file_names([each.short_name for each in analysis.comparisons])
    for part in _of_chosen_genes, _of_comparisons, _of_samples, _of_model:
        for each in part(analysis):
            name, title, build = each.name, analysis.noun(each.title), each.build
            if each.place is not None and len(endings) > 1:
                # No figure's own name has a hyphen, so no comparison's name can make one figure's into another's.
                name, title = f"{name}-{endings[each.place]}", title + which(analysis, each.place)
                build = partial(_naming, build, analysis.comparisons[each.place].short_name)
            yield replace(each, name=name, title=title, build=build)


def _naming(build: Callable[[], Drawable], comparison: str) -> Drawable:
    """With several comparisons, a title says which one it is of."""
    plot = build()
    return plot if comparison in plot.title else replace(plot, title=f"{plot.title}: {comparison}")


def _of_chosen_genes(analysis: Analysis) -> Iterator[FigureEntry]:
    if analysis.expression and len(rows := analysis.gene_choice.rows):
        heat_map, grid = partial(heat_map_plot, analysis, rows=rows), partial(gene_grid, analysis, rows)
        yield FigureEntry("chosen_heat_map", "Heat map of the chosen genes", "chosen", heat_map)
        yield FigureEntry("chosen_genes", "A plot of each chosen gene", "chosen", grid)


def _of_comparisons(analysis: Analysis) -> Iterator[FigureEntry]:
    for place in range(len(analysis.comparisons)):
        yield from (replace(each, place=place) for each in _of_one(analysis, place))
    if analysis.gene_patterns:
        yield FigureEntry("patterns", "Patterns", "patterns", partial(pattern_grid, analysis))
    comparisons = analysis.overlapped
    if len(with_lists(comparisons)) > 1:
        yield FigureEntry(
            "overlap",
            "Overlap of the comparisons",
            "overlap",
            lambda: overlap_plot(overlap_of(comparisons), noun=analysis.noun),
        )
    if len(signed := [each for each in comparisons if each.hypothesis.signed]) > 1:
        against = partial(fold_change_plot, analysis, *signed[:2])
        yield FigureEntry("fold_changes", "Fold change against fold change", "overlap", against)
    if comparable(analysis):
        side_by_side = partial(by_comparison_plot, analysis)
        yield FigureEntry("pathways_by_comparison", "Pathways by comparison", "overlap", side_by_side)


def _of_one(analysis: Analysis, place: int) -> Iterator[FigureEntry]:
    comparison = analysis.comparisons[place]
    yield FigureEntry("volcano", "Volcano plot", "result", partial(volcano_plot, analysis, comparison))
    if comparison.adjustment:
        yield FigureEntry(
            "p_values", "P-values", "result", partial(p_value_plot, comparison, noun=analysis.noun)
        )
    if len(best := top_genes(comparison, 2)):
        ma = partial(ma_plot, comparison, analysis)
        yield FigureEntry("ma", "MA plot", "sizes" if comparison.sizes else None, ma)
        if comparison.sizes:
            yield FigureEntry("ma_shrunken", "MA plot, shrunken", None, partial(ma, shrunken=True))
            yield FigureEntry("sizes", "Sizes of change", "sizes", partial(sizes_plot, analysis, comparison))
        yield FigureEntry("heat_map", "Heat map", "top_list", partial(heat_map_plot, analysis, comparison))
        first = partial(gene_plot, analysis, best[0], comparison.hypothesis)
        yield FigureEntry("top_gene", "The top gene", "top_row", first)
    if can_plan(comparison):
        yield FigureEntry(
            "follow_up", "Planning a follow-up", "follow_up", partial(power_plot, analysis, comparison)
        )
    own = bool(analysis.study.match and analysis.plan.method.needs_reference)
    for rank, row in enumerate(best, 1):
        if (match := match_having(analysis, row)) and (own or match is not analysis.study.match):
            # Each figure costs time, so a report with only the built-in reference gets one of these.
            slot: Slot | None = "in_reference" if own else "top_row" if (place, rank) == (0, 1) else None
            name, title = f"reference_gene_{rank}", f"Top gene {rank} in the reference"
            yield FigureEntry(name, title, slot, partial(_in_reference, analysis, row))
    for test in analysis.set_tests[place : place + 1]:
        yield FigureEntry("pathways", "Pathways", "pathways", partial(dot_plot, test))
        curve = partial(running_plot, test, test.order[0])
        yield FigureEntry("running_enrichment", "Running enrichment of the top pathway", "top_pathway", curve)
        if test.significant.any():
            scores = partial(score_plot, analysis, test, test.order[0])
            yield FigureEntry("top_pathway", "The top pathway", "top_pathway", scores)


def _of_samples(analysis: Analysis) -> Iterator[FigureEntry]:
    for name, title in check_figures(analysis).items():
        yield FigureEntry(name, title, FIGURES[name].slot, partial(check_plot, analysis, name))
    if expression := analysis.expression:
        yield FigureEntry(
            "densities",
            "Distributions of the samples",
            "samples",
            lambda: density_plot(sample_densities(expression), sample_groups(analysis), value_unit(analysis)),
        )
    if analysis.hidden_factors:
        yield FigureEntry("hidden_factors", "Hidden factors", "factors", partial(factor_plot, analysis))


def _of_model(analysis: Analysis) -> Iterator[FigureEntry]:
    mixture = partial(mixture_plot, analysis)
    yield FigureEntry("mixture", "Mixture", "mixture", mixture)
    for place, comparison in enumerate(analysis.comparisons[1:], 1):
        if comparison.weight is not None:
            yield FigureEntry("mixture", "Mixture", "mixture", partial(mixture, contrast=place), place)
    if analysis.second_mixture:
        yield FigureEntry(
            "second_mixture", "Second mixture", "second_mixture", partial(second_plot, analysis)
        )
    if fit := analysis.mixture_fit:
        yield FigureEntry("bic", "Choice of the number of components", "filter", partial(bic_plot, fit))
    if analysis.learned:
        yield FigureEntry(
            "reference_worth", "What the reference was worth", "worth", partial(prior_plot, analysis)
        )
    if reference := analysis.study.reference:
        yield FigureEntry("modes", "Modes in the reference", None, partial(modes_plot, reference))


def _in_reference(analysis: Analysis, row: int) -> Plot:
    plot = experiment_gene_plot(analysis, row)
    assert plot is not None
    return plot
