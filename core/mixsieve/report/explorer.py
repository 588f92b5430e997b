"""What the report's script is given: every gene's results and values, the gene sets and the patterns.

Genes are in the order of their IDs, so that the file's order cannot matter. All statistics are worked out here.
"""

from dataclasses import asdict
from typing import Any

import numpy as np

from mixsieve.analysis import Analysis
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.means import group_means
from mixsieve.genes.result import SetTest
from mixsieve.model import Hypothesis
from mixsieve.model.variables import crossed
from mixsieve.narrative.outcomes import outcomes
from mixsieve.report.gene_plots import values_plot
from mixsieve.report.labels import value_unit
from mixsieve.report.packing import five_digits, in_steps, whole
from mixsieve.report.palette import style
from mixsieve.report.plots import Line, Plot, Points, Rule
from mixsieve.report.result_plots import volcano_plot
from mixsieve.report.set_section import LEADING_SHOWN, set_calls
from mixsieve.report.tables import LEAST_SHARE, descriptions, gene_calls
from mixsieve.support.numeric import Floats, Integers, Texts
from mixsieve.support.text import capitalised

VALUE_BUDGET = 6_000_000
"""The most bytes for the samples' values, at one each. It keeps a report small enough to mail."""


def rows_with_values(analysis: Analysis) -> Integers:
    """As many as fit in the budget: the chosen genes, then the others by their best rank in any comparison."""
    best = np.fmin.reduce([each.rank for each in analysis.comparisons])
    best[analysis.gene_choice.rows] = 0
    return np.lexsort((analysis.comparison.id_order, best))[: VALUE_BUDGET // len(analysis.samples)]


def explorer_data(analysis: Analysis) -> dict[str, Any]:
    """Of an analysis that has comparisons."""
    names, places = analysis.names, analysis.comparison.id_order
    rows, about = np.argsort(places), descriptions(analysis)
    often = analysis.often_changes
    patterns = analysis.gene_patterns.each if analysis.gene_patterns else ()
    return {
        "genes": {
            "ids": names.ids[rows].tolist(),
            "symbols": names.symbols[rows].tolist(),
            "about": about and {"header": about[0], "cells": about[1][rows].tolist()},
            "often": None if often is None else five_digits(often[rows].round(2)),
        },
        "comparisons": [_results(analysis, each, rows) for each in analysis.comparisons],
        **_values(analysis),
        "sets": _sets(analysis, places) if analysis.set_tests else None,
        "patterns": [
            {"title": f"{each.number}. {each.shape}", "genes": whole(np.sort(places[each.rows]))}
            for each in patterns
        ],
    }


def _results(analysis: Analysis, comparison: Comparison, rows: Integers) -> dict[str, Any]:
    def of_tested(values: Floats) -> Any:
        return five_digits(np.where(comparison.tested, values, np.nan)[rows])

    tests, change = comparison.adjustment is not None, comparison.log2_fold_change
    return {
        "name": comparison.short_name,
        "signed": comparison.hypothesis.signed,
        "slope": comparison.hypothesis.kind == "trend",
        "rank": whole(np.nan_to_num(comparison.rank[rows])),
        "change": of_tested(change),
        "margin": of_tested(comparison.interval[1] - change) if comparison.sizes else None,
        "mean": of_tested(comparison.effects.mean.round(2)),
        "statistic": None if tests else of_tested(comparison.statistic),
        "p": of_tested(_log(comparison.p_value)) if tests else None,
        "q": of_tested(_log(comparison.q_value)) if tests else None,
        "significant": comparison.significant[rows].astype(np.uint8),
        "call": _coded(gene_calls(comparison)[rows]),
        "outcome": _coded(outcomes(analysis, comparison)[rows]),
        "volcano": _volcano(volcano_plot(analysis, comparison, names=False), rows),
    }


def _volcano(plot: Plot, rows: Integers) -> dict[str, Any]:
    """Each gene's layer, counted from 1, and its height as a share of the axis."""
    assert plot.y.limits is not None
    clouds = [each for each in plot.layers if isinstance(each, Points)]
    layer, height = np.zeros(len(rows), np.uint8), np.zeros(len(rows), np.uint16)
    for number, points in enumerate(clouds, 1):
        layer[points.keys] = number
        height[points.keys] = np.rint(np.nan_to_num(points.y / plot.y.limits[1], posinf=1) * 4095)
    return {
        **_frame(plot),
        "layers": [_look(each) for each in clouds],
        "rules": [each.at for each in plot.layers if isinstance(each, Rule)],
        "layer": layer[rows],
        "height": height[rows],
    }


def _values(analysis: Analysis) -> dict[str, Any]:
    """A gene's row holds its samples' values, then the means that its plots show."""
    assert analysis.expression is not None
    places, rows = analysis.comparison.id_order, rows_with_values(analysis)
    rows = rows[np.argsort(places[rows])]
    values, layouts = analysis.expression.values[rows], {}
    means: list[Floats] = []
    for along, hypothesis in {_along(each): each.hypothesis for each in analysis.comparisons}.items():
        layouts[along], cells = _layout(analysis, hypothesis)
        if cells is not None and not means:
            means.append(group_means(values, cells))
    return {
        "samples": analysis.display.names(analysis.samples),
        "layouts": [layouts[_along(each)] for each in analysis.comparisons],
        "values": {"genes": whole(places[rows]), **in_steps(np.hstack([values, *means]))},
    }


def _along(comparison: Comparison) -> bool:
    return comparison.hypothesis.kind == "trend"


def _layout(analysis: Analysis, hypothesis: Hypothesis) -> tuple[dict[str, Any], Integers | None]:
    """Where the figures put each sample, read off a plot whose values are the samples' own numbers.

    With it comes each sample's group at its tick, if the axis has ticks.
    """
    numbers = np.arange(len(analysis.samples), dtype=float)
    plot = values_plot(analysis, numbers, "", capitalised(value_unit(analysis)), hypothesis)
    clouds = [each for each in plot.layers if isinstance(each, Points)]
    x, cloud = np.zeros(len(numbers)), np.zeros(len(numbers), np.intp)
    for number, points in enumerate(clouds):
        x[points.keys], cloud[points.keys] = points.x, number
    cells = None
    if plot.x.ticks and analysis.design:
        cells = crossed(cloud, analysis.design.conditions)
    joins = [each.y for each in plot.layers if isinstance(each, Line) and each.thin]
    return {
        **_frame(plot),
        "layers": [_look(each) for each in clouds],
        "layer": cloud.tolist(),
        "places": x.tolist(),
        "cells": [] if cells is None else cells.tolist(),
        "joins": [None if np.isnan(sample) else int(sample) for line in joins for sample in line],
    }, cells


def _sets(analysis: Analysis, places: Integers) -> dict[str, Any]:
    sets = analysis.set_tests[0].sets
    return {
        "titles": sets.titles.tolist(),
        "collection": {"texts": list(sets.labels), "codes": whole(sets.collection)},
        "starts": whole(sets.matrix.indptr),
        "genes": whole(places[sets.rows])[sets.matrix.indices],
        "tests": [_set_results(test, places) for test in analysis.set_tests],
    }


def _set_results(test: SetTest, places: Integers) -> dict[str, Any]:
    return {
        "order": whole(test.order),
        "shift": five_digits(test.shift),
        "q": five_digits(_log(test.q_value)),
        "significant": test.significant.astype(np.uint8),
        "call": _coded(set_calls(test)),
        "folded": (test.folded_into >= 0).astype(np.uint8),
        # Counted from 1, so that 0 can stand for none.
        "leading": whole(np.append(places + 1, 0)[test.leading[:, :LEADING_SHOWN]]),
    }


def _frame(plot: Plot) -> dict[str, Any]:
    return {"title": plot.title, "x": asdict(plot.x), "y": asdict(plot.y), "caption": plot.caption}


def _look(points: Points) -> dict[str, Any]:
    look = style(points)
    return {"label": points.label, "colour": look.colour, "marker": look.marker, "size": points.size}


def _log(shares: Floats) -> Floats:
    """Small p-values do not fit in four bytes, and their logs do."""
    return np.log10(np.maximum(shares, LEAST_SHARE))


def _coded(cells: Texts) -> dict[str, Any]:
    listed = cells.tolist()
    codes = {text: code for code, text in enumerate(dict.fromkeys(listed))}
    return {"texts": list(codes), "codes": whole(np.fromiter(map(codes.get, listed), np.intp))}
