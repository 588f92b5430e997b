"""Plots of samples, which need no test. `groups` has a label for each of `expression.samples`; "" is none."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mixsieve.analysis import Analysis
from mixsieve.analysis.groups import groups_of
from mixsieve.numeric import Integers
from mixsieve.preparation.overview import Densities, Projection
from mixsieve.report.labels import placed, shortened
from mixsieve.report.plots import Axis, Layer, Line, Plot, Points
from mixsieve.report.scales import padded
from mixsieve.text import count

_MOST_NAMED_SAMPLES = 12
_NAMED_OUTERMOST = 4


def sample_groups(analysis: Analysis) -> tuple[str, ...]:
    """The group of each analysed sample, also where the analysis only filtered."""
    if (design := analysis.design) and (named := design.group or design.by):
        return named.labels
    known = groups_of(analysis.study, analysis.settings)
    return tuple(known[sample] for sample in (analysis.expression.samples if analysis.expression else ()))


def group_series(groups: Sequence[str]) -> dict[str, int]:
    """Each group's `series`, so that it has one colour in every plot."""
    return {group: number for number, group in enumerate(sorted(set(groups) - {""}))}


def density_plot(densities: Densities, groups: Sequence[str]) -> Plot:
    """From `sample_densities(expression)`. Each line's key is its sample's column."""
    layers: list[Layer] = []
    for _, columns, look in group_looks(groups):
        for column in columns.tolist():
            layers.append(Line(densities.x, densities.curves[column], thin=True, key=column, **look))
            look["label"] = ""
    return Plot(
        "Distribution of each sample",
        Axis("Log2 expression", (float(densities.x[0]), float(densities.x[-1]))),
        Axis("Density", (0, 1.06 * float(densities.curves.max()) or 1)),
        tuple(layers),
        "One curve a sample. Normalised samples lie close together; one that stands apart may have failed.",
    )


def pca_plot(projection: Projection, groups: Sequence[str]) -> Plot:
    """From `principal_components(expression)`. Each point's key is its sample's column."""
    first, second = projection.scores.T
    x, y = (
        Axis(f"PC{i + 1} ({100 * projection.shares[i]:.0f}% of the variance)", padded(scores, 0.1))
        for i, scores in enumerate((first, second))
    )
    size = 8 if len(groups) <= 40 else 6 if len(groups) <= 200 else 4
    layers: list[Layer] = [
        Points(first[columns], second[columns], keys=columns, size=size, **look)
        for _, columns, look in group_looks(groups)
    ]
    outermost = np.argsort(-np.hypot(first, second), kind="stable")
    named = outermost if len(groups) <= _MOST_NAMED_SAMPLES else outermost[:_NAMED_OUTERMOST]
    layers += placed(((i, projection.samples[i]) for i in named), first, second, (x, y))
    return Plot(
        "Principal components of the samples",
        x,
        y,
        tuple(layers),
        f"Similar samples lie close together, judged by the {count(projection.genes, 'most variable gene')}. "
        "A sample far from its group may have failed or been mislabelled.",
    )


def group_looks(groups: Sequence[str]) -> Iterator[tuple[str, Integers, dict[str, Any]]]:
    """Each group with its columns, and the role, series and label of its layers."""
    labels, series = np.array(groups, dtype=object), group_series(groups)
    if "" in groups:
        look = {"role": "neutral", "label": "No group"} if series else {"role": "kept"}
        yield "", np.flatnonzero(labels == ""), look
    for group, number in series.items():
        columns = np.flatnonzero(labels == group)
        yield (
            group,
            columns,
            {"role": "group", "series": number, "label": f"{shortened(group)} ({len(columns)})"},
        )
