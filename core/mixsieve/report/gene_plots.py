"""One gene's values, drawn as the design asks: by group, in pairs, along a number, or level by level."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from mixsieve.analysis import Analysis
from mixsieve.analysis.means import group_means
from mixsieve.model import Design, Factor, Hypothesis, Measure
from mixsieve.model.arrangement import Arrangement, course_of
from mixsieve.model.display import Display
from mixsieve.model.variables import crossed, distinct_within
from mixsieve.report.groups import (
    as_shown,
    display_of,
    group_looks,
    sample_groups,
    series_look,
    shown_codes,
    steps_axis,
)
from mixsieve.report.labels import gene_names, value_unit
from mixsieve.report.plots import Axis, Grid, Layer, Line, Plot, Points
from mixsieve.report.readable import cell_names
from mixsieve.report.scales import padded
from mixsieve.report.shortening import shortened
from mixsieve.support.numeric import Floats, Integers
from mixsieve.support.text import capitalised, count

MOST_PANELS = 36

_Drawing = tuple[Axis, list[Layer], str]
_course_of = lru_cache(maxsize=1)(course_of)


def gene_plot(analysis: Analysis, row: int, hypothesis: Hypothesis | None = None) -> Plot:
    """For one of the analysis's hypotheses, by default the first. Each point's key is its sample's column."""
    assert analysis.expression is not None
    title = shortened(analysis.names.labels[row], 40)
    return values_plot(
        analysis, analysis.expression.values[row], title, capitalised(value_unit(analysis)), hypothesis
    )


def values_plot(
    analysis: Analysis, values: Floats, title: str, label: str, hypothesis: Hypothesis | None
) -> Plot:
    """Any one value for each analysed sample."""
    design, groups = analysis.design, Factor("", sample_groups(analysis))
    joined = (design.pairing or design.subject or _matching(design)) if design else None
    if design and design.trend and (hypothesis or analysis.comparison.hypothesis).kind == "trend":
        x, layers, caption = _along(values, design, groups, design.trend, joined)
    elif design and design.group and (course := _course_of(design)):
        x, layers, caption = _by_amount(values, course, joined, design.display)
    elif design and design.by:
        x, layers, caption = _by_level(values, groups, as_shown(design.by, design.display), joined)
    elif design and design.covariates and not joined:
        x, layers, caption = _along(values, design, groups, design.covariates[0], None)
    else:
        x, layers, caption = _by_group(values, groups, joined)
    return Plot(title, x, Axis(label, padded(values, 0.1)), tuple(layers), caption)


def gene_grid(analysis: Analysis, rows: Integers, hypothesis: Hypothesis | None = None) -> Grid:
    """A `gene_plot` for each of the first `MOST_PANELS` of these genes."""
    shown = rows[:MOST_PANELS]
    panels = tuple(
        replace(gene_plot(analysis, row, hypothesis), title=shortened(name, 40))
        for row, name in zip(shown, gene_names(analysis, shown), strict=True)
    )
    title = (
        f"Values of {count(len(rows), 'chosen gene')}"
        if len(shown) == len(rows)
        else f"The first {len(shown)} of {len(rows):,} genes"
    )
    caption = f"{panels[0].caption} Each {analysis.noun.one} has its own scale." if panels else ""
    return Grid(analysis.noun(title), panels, caption)


def _by_amount(values: Floats, course: Arrangement, joined: Factor | None, display: Display) -> _Drawing:
    """Times or doses, on their own axis."""
    shifts = dict(
        zip(course.lines, 0.02 * (np.arange(len(course.lines)) - (len(course.lines) - 1) / 2), strict=True)
    )
    places = course.x + [shifts[name] for name, _ in course.conditions]
    x, means = places[course.codes], group_means(values[None], course.codes)[0]
    layers: list[Layer] = [*_joins(x, values, _apart(joined, course.steps, course.series))]
    for name, own in course.lines.items():
        look, seen = series_look(course, name, display), course.courses.get(name, own)
        seen = seen[np.isfinite(means[seen])]
        shown = np.flatnonzero(np.isin(course.codes, own) & np.isfinite(values))
        layers.append(Line(places[seen], means[seen], **_unlabelled(look)))
        layers.append(Points(x[shown], values[shown], keys=shown, size=_size(len(x)), **look))
    return (
        steps_axis(course, display),
        layers,
        "Each point is a sample, and lines join the means." + _said(joined),
    )


def _by_group(values: Floats, groups: Factor, joined: Factor | None) -> _Drawing:
    codes = shown_codes(groups.labels)
    x = codes + 0.4 * _jitter(values, codes, joined)
    means = [
        Line(place + np.array([-0.3, 0.3]), np.full(2, mean), role="total")
        for place, mean in enumerate(group_means(values[None], codes)[0])
        if np.isfinite(mean)
    ]
    layers = [*_joins(x, values, joined), *_points(x, values, groups, legend=False), *means]
    return (
        _named_axis(groups, ""),
        layers,
        "Each point is a sample, and each bar a group's mean." + _said(joined),
    )


def _by_level(values: Floats, groups: Factor, by: Factor, joined: Factor | None) -> _Drawing:
    """The interaction plot."""
    shifts = (np.arange(len(groups.levels)) - (len(groups.levels) - 1) / 2) * 0.3 / len(groups.levels)
    levels, codes = shown_codes(by.labels), shown_codes(groups.labels)
    x = levels + shifts[codes]
    lines: list[Layer] = []
    for _, columns, look in group_looks(groups.labels):
        means, at = group_means(values[None, columns], levels[columns])[0], np.unique(levels[columns])
        seen = np.isfinite(means)
        lines.append(Line(at[seen] + shifts[codes[columns[0]]], means[seen], **_unlabelled(look)))
    caption = (
        f"Each point is a sample. Lines join each group's means; where they are not parallel, the difference "
        f"between the groups depends on {by.name}."
    )
    joins = _joins(x, values, _apart(joined, groups.labels, by.labels))
    layers = [*joins, *lines, *_points(x, values, groups)]
    return _named_axis(by, by.name), layers, caption + _said(joined)


def _along(
    values: Floats, design: Design, groups: Factor, measure: Measure, joined: Factor | None
) -> _Drawing:
    """A line for each group and level. Only the levels of `by` have slopes of their own."""
    x, seen = np.array(measure.values), np.isfinite(values)
    series = groups if design.cells.labels == groups.labels else _cells(design)
    terms = np.hstack([series.columns, design.levels.columns * measure.columns])
    fitted = terms @ np.linalg.lstsq(terms[seen], values[seen])[0]
    lines: list[Layer] = []
    for _, columns, look in group_looks(series.labels):
        if len(shown := columns[seen[columns]]):
            ends = shown[[x[shown].argmin(), x[shown].argmax()]]
            lines.append(Line(x[ends], fitted[ends], **_unlabelled(look)))
    layers = [*_joins(x, values, joined), *lines, *_points(x, values, series)]
    caption = f"Each point is a sample, and each straight line a least-squares fit on {measure.name}."
    return Axis(shortened(measure.name, 40), padded(x, 0.08)), layers, caption + _said(joined)


def _cells(design: Design) -> Factor:
    shown = cell_names(design, design.display)
    return Factor("", tuple(shown[cell] for cell in design.cells.labels))


@lru_cache(maxsize=1)
def _matching(design: Design) -> Factor | None:
    """A block that has at most one sample of each condition, as a donor has."""
    matched = (b for b in design.blocks if crossed(b.codes, design.conditions).max() + 1 == len(b.codes))
    return next(matched, None)


def _points(x: Floats, values: Floats, groups: Factor, *, legend: bool = True) -> Iterator[Layer]:
    size = _size(len(x))
    for _, columns, look in group_looks(groups.labels):
        if len(shown := columns[np.isfinite(values[columns])]):
            yield Points(
                x[shown], values[shown], keys=shown, size=size, **look if legend else _unlabelled(look)
            )


def _size(samples: int) -> int:
    return 7 if samples <= 24 else 5 if samples <= 200 else 3


def _apart(joined: Factor | None, steps: tuple[str, ...], series: tuple[str, ...]) -> Factor | None:
    """A subject that has several steps gets a line in each series. One through all its samples would zigzag."""
    if joined and distinct_within(joined.codes, crossed(steps)).max() > 1:
        return Factor(joined.name, tuple(map(str, zip(joined.labels, series, strict=True))))
    return joined


def _joins(x: Floats, values: Floats, joined: Factor | None) -> Iterator[Layer]:
    """One thin line, broken between one subject and the next."""
    if joined:
        order = np.lexsort((values, x, joined.codes))
        order = order[np.isfinite(values[order])]
        breaks = np.flatnonzero(np.diff(joined.codes[order])) + 1
        across, up = (np.insert(each[order], breaks, np.nan) for each in (x, values))
        yield Line(across, up, role="neutral", thin=True)


def _jitter(values: Floats, groups: Integers, joined: Factor | None) -> Floats:
    """From −0.5 to 0.5. Steps of the golden ratio keep neighbours apart with no seed; a subject has one place."""
    if joined:
        return (joined.codes * 0.618 + 0.5) % 1 - 0.5
    ranks = np.argsort(np.lexsort((values, groups))) - np.searchsorted(np.sort(groups), groups)
    return (ranks * 0.618 + 0.5) % 1 - 0.5


def _named_axis(factor: Factor, label: str) -> Axis:
    places = sorted(set(zip(shown_codes(factor.labels).tolist(), factor.labels, strict=True)))
    ticks = tuple(
        (float(place), shortened(display_of(factor.labels).name(level)) or "No group")
        for place, level in places
    )
    return Axis(shortened(label, 40), (-0.6, len(ticks) - 0.4), ticks=ticks)


def _unlabelled(look: dict[str, Any]) -> dict[str, Any]:
    return look | {"label": ""}


def _said(joined: Factor | None) -> str:
    return f" Thin lines join the samples of one {joined.name}." if joined else ""
