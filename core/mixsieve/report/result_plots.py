"""One contrast's result: the p-values, the volcano and MA plots, and the heat map of the top genes."""

from typing import Literal

import numpy as np

from mixsieve.analysis import Analysis
from mixsieve.analysis.comparison import Comparison
from mixsieve.numeric import Floats, Integers, row_moments
from mixsieve.report.labels import gene_name, placed, shortened
from mixsieve.report.plots import Axis, Bars, HeatMap, Layer, Plot, Points, Rule
from mixsieve.report.sample_plots import group_series, sample_groups
from mixsieve.report.scales import padded
from mixsieve.text import count

TOP_GENES = 25

_NAMED_GENES = 10
_MOST_NAMED_SAMPLES = 40


def top_genes(comparison: Comparison, most: int) -> Integers:
    """The rows of the best tested genes, the significant ones first."""
    order = comparison.order[comparison.tested[comparison.order]]
    significant = comparison.significant[order]
    return np.concatenate([order[significant][:most], order[~significant][:most]])[:most]


def p_value_plot(comparison: Comparison) -> Plot:
    """For a test that gives p-values."""
    p_values = comparison.p_value[comparison.tested]
    edges = np.linspace(0, 1, 41)
    counts = np.histogram(p_values[np.isfinite(p_values)], len(edges) - 1, (0, 1))[0].astype(float)
    return Plot(
        f"P-values: {_versus(comparison)}",
        Axis("P-value", (0, 1)),
        Axis("Genes", (0, 1.08 * max(float(counts.max()), 1))),
        (
            Bars(edges[:-1], edges[1:], np.zeros(len(counts)), counts, role="kept", label="Tested genes"),
            Rule("y", float(counts.mean()), role="threshold", label="If no gene changed"),
        ),
        f"The p-values of the {count(len(p_values), 'tested gene')}. Unchanged genes spread evenly, and changed "
        "genes make a peak at the left. A hump elsewhere suggests a batch effect, an outlier or low counts.",
    )


def volcano_plot(analysis: Analysis, comparison: Comparison, *, names: bool = True) -> Plot:
    """Each point's key is its gene's row. Leave the top genes' `names` off to save the time of ranking."""
    change = comparison.log2_fold_change
    if analysis.settings.vote:
        evidence, label = -np.log10(comparison.statistic / len(change)), "−log10 of the voted rank's share"
    elif comparison.adjustment is None:
        evidence, label = np.abs(comparison.statistic), "Size of the statistic"
    else:
        evidence, label = -np.log10(np.maximum(comparison.p_value, 1e-300)), "−log10 p-value"
    x = Axis(f"Log2 fold change, {_versus(comparison)}", _around_zero(change[comparison.tested]))
    y = Axis(label, (0, 1.08 * float(evidence[comparison.tested].max(initial=1))))
    layers = [*_genes(comparison, change, evidence), *_fold_limits(comparison, "x")]
    if names:
        best = [row for row in top_genes(comparison, _NAMED_GENES) if comparison.significant[row]]
        layers += placed(((i, gene_name(analysis.study, i)) for i in best), change, evidence, (x, y))
    caption = f"Each point is a tested gene. Those on the right are higher in {comparison.contrast[0]}."
    if comparison.weight is not None:
        caption += (
            " Each gene has its own weight, so no single p-value parts the significant genes from the rest."
        )
    return Plot(f"Volcano plot: {_versus(comparison)}", x, y, tuple(layers), caption)


def ma_plot(comparison: Comparison) -> Plot:
    """Each point's key is its gene's row."""
    mean, change = comparison.effects.mean, comparison.log2_fold_change
    return Plot(
        f"MA plot: {_versus(comparison)}",
        Axis("Mean log2 expression", padded(mean[comparison.tested], 0.03)),
        Axis("Log2 fold change", _around_zero(change[comparison.tested])),
        (*_genes(comparison, mean, change), Rule("y", 0, role="total"), *_fold_limits(comparison, "y")),
        "Each tested gene's change against its expression. In well normalised data the cloud centres on 0.",
    )


def heat_map_plot(analysis: Analysis, comparison: Comparison, *, most: int = TOP_GENES) -> Plot:
    """The top genes in the contrast's samples: those that went up, then those that went down."""
    assert analysis.expression is not None
    rows = top_genes(comparison, most)
    rows = rows[np.argsort(comparison.log2_fold_change[rows] < 0, kind="stable")]
    groups = sample_groups(analysis)
    series = group_series(groups)
    columns: list[int] = []
    strips: list[Layer] = []
    for group in comparison.contrast:
        start = len(columns)
        columns += [i for i, own in enumerate(groups) if own == group]
        corners = np.array([[start], [len(columns)], [-1.0], [-0.25]]) - 0.5
        strips.append(Bars(*corners, role="group", series=series[group], label=shortened(group)))
    values = analysis.expression.values[rows][:, columns]
    _, means, variances = row_moments(values)
    scaled = (values - means[:, None]) / np.sqrt(np.where(variances > 0, variances, 1))[:, None]
    samples = [shortened(analysis.expression.samples[i]) for i in columns]
    genes = [shortened(gene_name(analysis.study, row)) for row in rows]
    named = len(samples) <= _MOST_NAMED_SAMPLES
    caption = "Each row is a gene and each column a sample. "
    return Plot(
        f"Top {count(len(rows), 'gene')}: {_versus(comparison)}",
        Axis(
            "" if named else count(len(samples), "sample"),
            (-0.5, len(samples) - 0.5),
            ticks=tuple(enumerate(samples)) if named else (),
        ),
        Axis(limits=(len(rows) - 0.5, -1.5), ticks=tuple(enumerate(genes))),
        (HeatMap(scaled, 2.5, "SDs from the gene's mean", role="neutral", keys=rows), *strips),
        caption + "The genes were picked for differing between the groups, so they part them even by chance.",
        shape="tall",
    )


def _genes(comparison: Comparison, x: Floats, y: Floats) -> list[Layer]:
    significant, up = comparison.significant, comparison.log2_fold_change > 0
    rest, higher, lower = map(
        np.flatnonzero, (comparison.tested & ~significant, significant & up, significant & ~up)
    )
    if comparison.adjustment is None:
        return [Points(x[rest], y[rest], role="neutral", keys=rest, size=3)]
    size = 4.5 if comparison.discoveries < 2000 else 3.2
    return [
        Points(x[rest], y[rest], role="neutral", label="Not significant", keys=rest, size=2.6),
        Points(x[lower], y[lower], role="down", label=f"Down ({len(lower):,})", keys=lower, size=size),
        Points(x[higher], y[higher], role="up", label=f"Up ({len(higher):,})", keys=higher, size=size),
    ]


def _fold_limits(comparison: Comparison, axis: Literal["x", "y"]) -> list[Layer]:
    limit = comparison.min_log2_fold_change
    return [Rule(axis, at, role="threshold") for at in (-limit, limit) if limit]


def _around_zero(values: Floats) -> tuple[float, float]:
    reach = 1.12 * float(np.abs(values).max(initial=0)) or 1
    return -reach, reach


def _versus(comparison: Comparison) -> str:
    return " vs ".join(shortened(group, 20) for group in comparison.contrast)
