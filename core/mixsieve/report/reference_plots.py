"""A reference's figures: a gene's mixture (the GMixBayes paper's Figure 1), and the genes' numbers of modes."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from mixsieve.analysis import Analysis
from mixsieve.model.amounts import in_order
from mixsieve.model.display import Display
from mixsieve.narrative.references import describe_habit, is_builtin, unit_of
from mixsieve.preparation import Expression
from mixsieve.reference import Match, Reference
from mixsieve.report.groups import group_look, group_series, sample_groups
from mixsieve.report.plots import Area, Axis, Bars, Layer, Line, Plot, Points, Text
from mixsieve.report.scales import along_mixture
from mixsieve.report.shortening import shortened
from mixsieve.support.numeric import Floats
from mixsieve.support.text import count


def modes_plot(reference: Reference) -> Plot:
    sizes = np.bincount(reference.mixtures.k, minlength=4)[1:]
    x, shares = np.arange(1.0, len(sizes) + 1), 100 * sizes / len(reference.ids)
    labels = [Text(at, share, f"{share:.1f}%", role="total") for at, share in zip(x, shares, strict=True)]
    return Plot(
        "Modes of each gene",
        Axis("Components, chosen by BIC", ticks=tuple((at, f"{at:.0f}") for at in x.tolist())),
        Axis("Genes (%)", (0, 1.15 * max(shares.max(), 1))),
        (Bars(x - 0.4, x + 0.4, np.zeros(len(x)), shares, role="kept"), *labels),
        f"A gene has several modes if it is switched on in some {unit_of(reference)}s and off in others, or differs "
        "between studies.",
    )


def reference_gene_plot(
    reference: Reference,
    row: int,
    *,
    samples: Mapping[str, tuple[int, Floats]] | None = None,
    name: str = "",
    often_changes: float | None = None,
    display: Display = Display(),
) -> Plot:
    """The mixture of a row of the reference, on its histogram unless the reference is a shareable one.

    `samples` gives each group of an experiment its series and its values on the reference's scale, and
    `often_changes` stands in for the reference's own.
    """
    mixture, counts = reference.mixtures[row], reference.histograms.counts[row].astype(float)
    low, high = reference.histograms.lowest[row], reference.histograms.highest[row]
    edges = np.nan_to_num(low) + np.linspace(0, high - low if high > low else 1, (len(counts) or 1) + 1)
    seen = np.concatenate([edges, *(values for _, values in (samples or {}).values())])
    margin = 0.06 * (np.nanmax(seen) - np.nanmin(seen))
    limits = float(np.nanmin(seen) - margin), float(np.nanmax(seen) + margin)

    layers: list[Layer] = []
    unit, area, peak = unit_of(reference), 1.0, 1.0
    if binned := bool(len(counts)):
        # Few arrays need wider bins to show a shape.
        merged = 1 if mixture.n >= 400 else 2 if mixture.n >= 100 else 3
        counts, edges = counts.reshape(-1, merged).sum(axis=1), edges[::merged]
        area, peak = mixture.n * (edges[1] - edges[0]), max(counts.max(), 1)
        bottoms = np.zeros(len(counts))
        layers.append(
            Bars(edges[:-1], edges[1:], bottoms, counts, role="neutral", pale=True, label="Reference")
        )
    if mixture.k:
        x = along_mixture(mixture, *limits)
        curves = mixture.densities(x).T * area
        layers += [Area(x, y, role="kept", label="" if i else "Components") for i, y in enumerate(curves)]
        layers.append(Line(x, total := curves.sum(axis=0), role="total", label="Mixture"))
        peak = min(max(peak, total.max()), 1.5 * peak) if binned else total.max()
    for place, (group, (series, values)) in enumerate((samples or {}).items()):
        height = np.full(len(values), peak * (1.1 + 0.08 * place))
        layers.append(Points(values, height, size=8, **group_look(display, group, series)))
    builtin = is_builtin(reference)
    caption = [
        describe_habit(reference.often_changes[row] if often_changes is None else often_changes),
        f"The curve is the gene's level in those {count(mixture.n, unit)} of the "
        f"{'built-in ' if builtin else ''}reference that have it"
        + (". They are RNA-seq of many tissues." if builtin else ", as the mixture that BIC chose."),
        f"The points above are this experiment's samples{'' if builtin else ', mapped to the same scale'}."
        if samples
        else "",
    ]
    return Plot(
        f"{name or shortened(reference.ids[row], 60)}: {count(mixture.k, 'mode') if mixture.k else 'no variation'}"
        + (" in other RNA-seq studies" if builtin else ""),
        Axis("Log2 counts per million" if builtin else "Log2 expression, on the reference's scale", limits),
        Axis(f"{unit.title()}s" if binned else "Density", (0, peak * (1.12 + 0.08 * len(samples or {})))),
        tuple(layers),
        " ".join(filter(None, caption)),
    )


def match_having(analysis: Analysis, row: int) -> Match | None:
    """The reference to draw a gene in: the user's if that has it, else the built-in one."""
    matches = filter(None, [analysis.study.match, analysis.model.builtin if analysis.model else None])
    return next((each for each in matches if each.rows[row] >= 0), None)


def habit_of(analysis: Analysis, row: int) -> str:
    """How often a gene changes elsewhere, in words. Empty if that is not known."""
    return analysis.noun(describe_habit(_often_changes(analysis, row)))


def experiment_gene_plot(analysis: Analysis, row: int) -> Plot | None:
    """A row of the matrix in a reference, with the samples drawn on it. None if no reference has the gene."""
    match, expression = match_having(analysis, row), analysis.expression
    if match is None or expression is None:
        return None
    own = match is analysis.study.match
    values = (_mapped(match, expression) if own else expression.values)[row]
    groups = sample_groups(analysis)
    labels, series = np.array(groups, dtype=object), group_series(groups)
    samples = {
        group or "No group": (series.get(group, len(series)), values[(labels == group) & ~np.isnan(values)])
        for group in analysis.display.ordered(in_order(groups))
    }
    return reference_gene_plot(
        match.reference,
        int(match.rows[row]),
        # Only counts per million have a place on the built-in reference's scale.
        samples=samples if own or expression.scale == "counts" else None,
        name=analysis.names.labels[row],
        often_changes=_often_changes(analysis, row),
        display=analysis.display,
    ).about(analysis.noun)


def _often_changes(analysis: Analysis, row: int) -> float:
    shares = analysis.often_changes
    return np.nan if shares is None else float(shares[row])


@lru_cache(maxsize=1)
def _mapped(match: Match, expression: Expression) -> Floats:
    """Kept, because the app asks again for each gene that is clicked."""
    return match.mapped(expression.values)
