"""Heat maps with trees and annotation bars: of any values by sample, and of genes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mixsieve.analysis import Analysis
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.groups import column_of
from mixsieve.analysis.roles import amounts_in
from mixsieve.model import Design, Hypothesis
from mixsieve.model.amounts import in_order
from mixsieve.model.display import Display
from mixsieve.report.clustering import Tree, cluster_rows
from mixsieve.report.groups import (
    as_shown,
    group_look,
    group_series,
    sample_groups,
    sample_places,
    shown_codes,
)
from mixsieve.report.labels import gene_names, named_axis, taken_out
from mixsieve.report.palette import AMOUNTS, LEVELS
from mixsieve.report.plots import Bars, HeatMap, Layer, Line, Plot
from mixsieve.report.result_plots import TOP_GENES, top_genes
from mixsieve.report.shortening import shortened, shortened_apart
from mixsieve.support.numeric import Floats, Integers, row_moments
from mixsieve.support.text import count, listed

_MOST_NAMED_SAMPLES, _MOST_NAMED_ROWS = 60, 150
_MOST_BARS, _MOST_IN_LEGEND = 6, 6
_TREE_SHARE, _LONGEST = 0.1, 30


def heat_map_plot(
    analysis: Analysis,
    comparison: Comparison | None = None,
    *,
    rows: Integers | None = None,
    most: int = TOP_GENES,
    title: str = "",
    cluster_genes: bool = True,
    cluster_samples: bool = False,
    bars: Sequence[str] | None = None,
    without_batch: bool = True,
) -> Plot:
    """Genes by samples, each gene scaled by its own mean and SD. Each row's key is its gene's row.

    Parameters
    ----------
    comparison
        Only its samples are shown; without it, all.
    rows, most
        The genes, as rows of the matrix; or else how many of the comparison's best.
    cluster_genes, cluster_samples
        Whether to put similar ones together. If not, genes stay as given, and samples go by group.
    bars
        The sheet's columns to show above the samples, beside the groups. By default, those of the design.
    without_batch
        Whether to take the design's blocks and covariates out of the values. The title then says so.
    """
    assert analysis.expression is not None
    study, design, noun = analysis.study, analysis.design, analysis.noun
    caption = "Each row is a gene and each column a sample."
    if picked := rows is None:
        comparison = comparison or analysis.comparison
        rows = top_genes(comparison, most)
        rows = rows[np.argsort(comparison.log2_fold_change[rows] < 0, kind="stable")]
        title = title or f"Top {noun.count(len(rows))}: {comparison.short_name}"
    assert rows is not None
    hypothesis = comparison.hypothesis if comparison else None
    columns = _in_order(analysis, hypothesis)
    if cluster_samples:
        columns = np.sort(columns)
    if cluster_genes:
        rows = rows[np.argsort(study.id_order[rows], kind="stable")]
    expression, title = analysis.expression, title or count(len(rows), f"chosen {noun.one}")
    if without_batch and (unbatched := analysis.prepared.unbatched):
        expression, title = unbatched.expression, f"{title}, {taken_out(unbatched.names)}"
        caption += f" The effects of {listed(unbatched.names)} are taken out."
    scaled = _standardised(expression.values[np.ix_(rows, columns)])
    if cluster_genes or cluster_samples:
        what = "Samples" if not cluster_genes else "Genes and samples" if cluster_samples else "Genes"
        caption += (
            f" {what} are clustered by average linkage of the Euclidean distances of the scaled values."
        )
    if design and design.trend and not cluster_samples and (not hypothesis or hypothesis.kind == "trend"):
        caption += f" The samples are in the order of {design.trend.name}."
    if np.isnan(scaled).any():
        caption += " Grey cells have no value."
    if picked:
        caption += " The genes were picked for showing this pattern, so they would show it even by chance."
    return annotated_map(
        title,
        HeatMap(scaled, 2.5, f"SDs from the {noun.one}'s mean", role="neutral", keys=rows),
        gene_names(analysis, rows) if len(rows) <= _MOST_NAMED_ROWS else (),
        analysis,
        columns,
        row_tree=cluster_rows(scaled) if cluster_genes else None,
        column_tree=cluster_rows(scaled.T) if cluster_samples else None,
        bars=bars,
        caption=caption,
    ).about(noun)


def annotated_map(
    title: str,
    heat: HeatMap,
    names: Sequence[str],
    analysis: Analysis,
    columns: Integers,
    *,
    row_tree: Tree | None = None,
    column_tree: Tree | None = None,
    bars: Sequence[str] | None = None,
    caption: str = "",
    noun: str = "gene",
) -> Plot:
    """Any values whose columns are those `columns` of the expression, put in the order of the trees.

    `names` are those of the rows, which are so many of `noun`.
    """
    assert analysis.expression is not None
    height, width = heat.values.shape
    down = row_tree.order if row_tree else np.arange(height)
    across = column_tree.order if column_tree else np.arange(width)
    columns, keys = columns[across], None if heat.keys is None else heat.keys[down]
    layers: list[Layer] = [replace(heat, values=heat.values[np.ix_(down, across)], keys=keys)]
    ticks: list[tuple[float, str]] = []
    # A bar is about as high as a line of text, however many rows there are.
    step = max(height / 24, min(height / 14, 1))
    top, right = -0.5 - step / 4, width - 0.5
    for name, strips in _bars(analysis, columns, bars):
        for members, look in strips:
            first, last = (
                members[np.diff(members, prepend=-2) > 1],
                members[np.diff(members, append=width + 1) > 1],
            )
            ends = np.full(len(first), top), np.full(len(first), top - 0.85 * step)
            layers.append(Bars(first.astype(float) - 0.5, last.astype(float) + 0.5, *ends, **look))
        ticks.append((top - 0.425 * step, shortened(name, 16)))
        top -= step
    if column_tree and len(column_tree.places):
        reach = 1.3 * _TREE_SHARE * height
        layers.append(Line(column_tree.places, top - reach * column_tree.heights, role="total", thin=True))
        top -= 1.05 * reach
    if row_tree and len(row_tree.places):
        reach = _TREE_SHARE * width
        layers.append(
            Line(right + reach * (0.05 + row_tree.heights), row_tree.places, role="total", thin=True)
        )
        right += 1.1 * reach
    named = 0 < len(names) <= _MOST_NAMED_ROWS
    ticks += enumerate(shortened_apart([names[row] for row in down], _LONGEST) if named else ())
    samples = (
        shortened_apart(analysis.display.names(analysis.samples[i] for i in columns), _LONGEST)
        if width <= _MOST_NAMED_SAMPLES
        else []
    )
    return Plot(
        title,
        named_axis(tuple(enumerate(samples)), (-0.5, right), count(width, "sample"), named=bool(samples)),
        named_axis(tuple(ticks), (height - 0.5, top), count(height, noun), named=named),
        tuple(layers),
        caption,
        shape="tall",
    )


def design_columns(design: Design | None) -> tuple[str, ...]:
    """The columns of the sheet that a design uses, other than the groups."""
    if design is None:
        return ()
    used = (design.by if design.group else None, design.trend, *design.allowed_for, design.subject)
    return tuple(each.name for each in used if each)[:_MOST_BARS]


_Strips = list[tuple[Integers, dict[str, Any]]]


def _bars(
    analysis: Analysis, columns: Integers, names: Sequence[str] | None
) -> Iterator[tuple[str, _Strips]]:
    """Each bar's name, and for each of its colours the places that have it."""
    groups, design, study = sample_groups(analysis), analysis.design, analysis.study
    shown = np.array(groups, dtype=object)[columns]
    strips: _Strips = [
        (np.flatnonzero(shown == group), group_look(analysis.display, group, series))
        for group, series in group_series(groups).items()
        if group in shown
    ]
    if strips:
        named = design and (design.group or design.by)
        yield named.name if named else "group", sorted(strips, key=lambda strip: strip[0][0])
    samples, taken = [analysis.samples[column] for column in columns], 0
    factors = [each.name for each in (design.by, *design.blocks, design.subject) if each] if design else []
    measures = {each.name: each for each in (design.trend, *design.covariates) if each} if design else {}
    for name in design_columns(design) if names is None else names:
        header = study.sheet.header(name) if study.sheet else name
        column = column_of(study, header, samples)
        if name in measures:
            yield name, _shades(name, np.array(measures[name].values)[columns])
        elif name not in factors and (numbers := amounts_in(column)) is not None:
            yield name, _shades(name, numbers)
        else:
            levels = in_order(filter(None, column_of(study, header, study.matrix.samples).labels))
            yield name, _levels(name, column.labels, levels, taken, analysis.display)
            taken += len(levels)


def _levels(name: str, labels: Sequence[str], levels: Sequence[str], taken: int, display: Display) -> _Strips:
    """Among many levels the colours come round again, and only show which neighbours differ."""
    places = {level: place for place, level in enumerate(levels)}
    codes = np.array([places.get(label, -1) for label in labels])
    strips: _Strips = []
    for colour, level in enumerate(levels[:LEVELS]):
        if len(members := np.flatnonzero((codes >= 0) & (codes % LEVELS == colour))):
            label = (
                f"{shortened(name, 12)} {shortened(display.name(level), 16)}"
                if len(levels) <= _MOST_IN_LEGEND
                else ""
            )
            own = dict(display.colours).get(level, "") if len(levels) <= LEVELS else ""
            strips.append(
                (members, {"role": "level", "series": taken + colour, "colour": own, "label": label})
            )
    return strips


def _shades(name: str, numbers: Floats) -> _Strips:
    """The legend names the two ends."""
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    shades = np.rint((numbers - low) / (high - low or 1) * (AMOUNTS - 1))
    labels = {AMOUNTS - 1: f"{shortened(name, 12)} {high:g}", 0: f"{shortened(name, 12)} {low:g}"}
    return [
        (members, {"role": "amount", "series": shade, "label": labels.get(shade, "")})
        for shade in range(AMOUNTS)
        if len(members := np.flatnonzero(shades == shade))
    ]


def _standardised(values: Floats) -> Floats:
    _, means, variances = row_moments(values)
    values -= means[:, None]
    values /= np.sqrt(np.where(variances > 0, variances, 1))[:, None]
    return values


def _in_order(analysis: Analysis, hypothesis: Hypothesis | None) -> Integers:
    """The samples by level, then by the trend's number or by group, with a contrast's control first."""
    design = analysis.design
    within: NDArray[Any] = shown_codes(sample_groups(analysis))
    if design is None:
        return np.lexsort((sample_places(analysis), within))
    if hypothesis and hypothesis.contrast:
        within = hypothesis.facing(design).groups.has(analysis.display.ordered(hypothesis.contrast[::-1])[1])
    elif design.trend and (hypothesis.kind == "trend" if hypothesis else not design.group):
        within = np.array(design.trend.values)
    order = np.lexsort(
        (sample_places(analysis), within, shown_codes(as_shown(design.levels, design.display).labels))
    )
    return order[hypothesis.samples[order]] if hypothesis else order
