"""The mixture over its histogram, and the BIC curve."""

from dataclasses import dataclass, replace

import numpy as np

from mixsieve.analysis import Analysis
from mixsieve.analysis.components import Components, of_signal
from mixsieve.filtering import Selection, keep_usable
from mixsieve.mixture import MixtureFit
from mixsieve.narrative.components import component_names
from mixsieve.report.labels import gene_names, value_unit
from mixsieve.report.plots import Area, Axis, Bars, Callouts, Layer, Line, Plot, Points, Rule, Text
from mixsieve.report.scales import along_mixture, bin_edges, ceiling
from mixsieve.report.shortening import shortened
from mixsieve.support.numeric import Flags, Floats, Integers
from mixsieve.support.text import capitalised, count, with_minus

# The room that a component's badge takes, as shares of the plot's width and height.
_BADGE = (0.028, 0.062)
# A mean weight from fewer genes than this is mostly noise.
_FEWEST_FOR_WEIGHT = 15
_LEAST_BAR, _MOST_NAMED = 0.012, 12


@dataclass(frozen=True, eq=False)
class Backdrop:
    """All of the mixture plot that stays the same while the cut moves."""

    components: Components
    edges: Floats
    rows: Integers
    """The genes in view."""
    bins: Integers
    """The bin of each of them."""
    counts: Floats
    x: Floats
    curves: Floats
    """(components, len(x)), in genes a bin."""
    top: float
    badges: tuple[tuple[float, float], ...]


def mixture_backdrop(components: Components) -> Backdrop:
    """Bin the signal and trace the components, over a range that far outliers do not stretch."""
    signal, mixture = components.signal, components.mixture
    usable = np.flatnonzero(signal.usable)
    values = signal.values[usable]
    edges = bin_edges(values)
    inside = (values >= edges[0]) & (values <= edges[-1])
    bins = np.searchsorted(edges[1:-1], values[inside], side="right")
    counts = np.bincount(bins, minlength=len(edges) - 1).astype(float)
    x = along_mixture(mixture, edges[0], edges[-1]) if mixture else np.linspace(edges[0], edges[-1], 400)
    curves = components.densities(x) * len(values) * (edges[1] - edges[0])
    top = 1.22 * ceiling(counts)
    badges = _badges(x, curves, top)
    return Backdrop(components, edges, usable[inside], bins, counts, x, curves, top, badges)


def mixture_plot(analysis: Analysis, *, contrast: int = 0) -> Plot:
    """The paper's Figure 1, with that contrast's weights if it has any."""
    backdrop = mixture_backdrop(of_signal(analysis.signal, analysis.mixture_fit))
    weights = analysis.weighting.weights[contrast] if analysis.weighting else None
    return cut_plot(analysis, backdrop, analysis.selection, weights)


def second_plot(analysis: Analysis, *, contrast: int = 0) -> Plot:
    """The other mixture that the weights come from. Its components cannot be removed."""
    assert analysis.second_mixture is not None
    weights = analysis.weighting.weights[contrast] if analysis.weighting else None
    signal, fit = analysis.second_mixture.signal, analysis.second_mixture.fit
    plot = cut_plot(analysis, mixture_backdrop(of_signal(signal, fit)), keep_usable(signal), weights)
    return replace(plot, title=f"Second mixture, of {count(fit.mixture.k, 'component')}")


def cut_plot(
    analysis: Analysis,
    backdrop: Backdrop,
    selection: Selection,
    weights: Floats | None,
    hits: Flags | None = None,
) -> Plot:
    """The mixture plot from its parts, for a cut that is still being dragged."""
    signal, k, noun = backdrop.components.signal, len(backdrop.curves), analysis.noun
    label = f"mean {value_unit(analysis)}" if signal.name == "mean" else signal.label
    layers = _histogram(backdrop, selection)
    caption = f"Bars count the genes by the {label}."
    if hits is not None and hits.any():
        layers.append(_hits(backdrop, hits))
        caption += " The solid bars count the hits."
    if k:
        layers += _components(backdrop, selection)
        caption += (
            " Numbered curves are the components of the mixture, and the solid line over them is their sum."
        )
    if selection.threshold is not None:
        layers.append(Rule("x", selection.threshold, noun(threshold_text(selection)), role="threshold"))
        caption += " Genes left of the threshold were removed."
    right = None
    if weights is not None and np.isfinite(along := _mean_weights(backdrop, weights)).any():
        layers.append(Line(_centres(backdrop), along, role="weight", label="Weight in the test", right=True))
        right = Axis("Weight (1 is average)", (0, 1.15 * max(float(np.nanmax(along)), 1)))
        caption += " The dash-dot line is the genes' weight: above 1, a gene is found more easily."
    tallest = backdrop.counts.max()
    if hidden := len(signal.values) - len(backdrop.rows):
        caption += f" Not drawn: {count(hidden, 'gene')} set aside or far beyond the axis."
    return Plot(
        f"Mixture of {count(k, 'component')}" if k else noun("Genes by their signal"),
        Axis(capitalised(label), (float(backdrop.edges[0]), float(backdrop.edges[-1]))),
        Axis(
            f"Genes (the tallest bar has {tallest:,.0f})" if tallest > backdrop.top else "Genes",
            (0, backdrop.top),
        ),
        tuple(layers),
        caption,
        right,
        "wide",
    ).about(noun)


def with_names(plot: Plot, backdrop: Backdrop, analysis: Analysis) -> Plot:
    """For the screen: a name above each component's number, and the chosen genes on top of their bars."""
    names, shift = component_names(analysis, backdrop.components), _BADGE[1] * backdrop.top / 3
    layers: list[Layer] = [
        Text(x, y + shift, name, role="total", backed=True)
        for (x, y), name in zip(backdrop.badges, names, strict=True)
    ]
    if len(shown := np.flatnonzero(np.isin(backdrop.rows, analysis.gene_choice.rows))):
        rows = backdrop.rows[shown]
        x = backdrop.components.signal.values[rows]
        y = np.minimum(backdrop.counts[backdrop.bins[shown]], 0.95 * backdrop.top)
        layers.append(Points(x, y, role="chosen", label=analysis.noun("Chosen genes")))
        if len(rows) <= _MOST_NAMED:
            layers.append(Callouts(x, y, tuple(map(shortened, gene_names(analysis, rows))), role="chosen"))
    return replace(plot, layers=(*plot.layers, *layers))


def threshold_text(selection: Selection) -> str:
    """The threshold's value, the percentage and the gene count."""
    removed = count(int(np.count_nonzero(~selection.kept)), "gene")
    value = with_minus(f"{selection.threshold:.4g}")
    return f"Threshold {value}\n{selection.removed_percent:.1f}% removed ({removed})"


def bic_plot(fit: MixtureFit) -> Plot:
    """The BIC of each K that was tried, above the lowest. A point's key is its K."""
    ks = np.array(sorted(fit.curve))
    scores = np.array([fit.curve[k] for k in ks.tolist()])
    excess = 1 + scores - scores.min()
    used = ks == fit.mixture.k
    x = ks.astype(float)
    return Plot(
        "Choice of the number of components",
        Axis("Components (K)", (x[0] - 0.6, x[-1] + 0.6), ticks=tuple((float(k), str(k)) for k in ks)),
        Axis("Misfit (lowest is best)", (0.6, max(2 * float(excess.max()), 20)), log=True),
        (
            Line(x, excess, role="kept"),
            Points(x, excess, role="kept", keys=ks, size=6),
            Points(
                x[used], excess[used], role="chosen", label=f"K = {fit.mixture.k}", keys=ks[used], size=10
            ),
        ),
        "The misfit is the Bayesian information criterion (BIC), counted from 1 at its lowest. It weighs how well a "
        "mixture fits against its number of components.",
    )


def _histogram(backdrop: Backdrop, selection: Selection) -> list[Layer]:
    x0, x1, counts = backdrop.edges[:-1], backdrop.edges[1:], backdrop.counts
    zero = np.zeros(len(counts))
    if (cut := selection.threshold) is not None:
        low, high = x0 < cut, x1 > cut
        removed = x0[low], np.minimum(x1[low], cut), zero[low], counts[low]
        kept = np.maximum(x0[high], cut), x1[high], zero[high], counts[high]
    else:
        gone = np.bincount(backdrop.bins[~selection.kept[backdrop.rows]], minlength=len(counts)).astype(float)
        removed, kept = (x0, x1, zero, gone), (x0, x1, gone, counts)
    if not removed[3].any():
        return [Bars(*kept, role="kept", label="Genes", pale=True)]
    return [
        Bars(*removed, role="removed", label="Removed", pale=True),
        Bars(*kept, role="kept", label="Kept", pale=True),
    ]


def _hits(backdrop: Backdrop, hits: Flags) -> Bars:
    """A single hit gets a bar that can be seen."""
    counts = np.bincount(backdrop.bins[hits[backdrop.rows]], minlength=len(backdrop.counts))
    heights = np.where(counts > 0, np.maximum(counts, _LEAST_BAR * backdrop.top), 0)
    return Bars(backdrop.edges[:-1], backdrop.edges[1:], 0 * heights, heights, role="hits", label="Hits")


def _components(backdrop: Backdrop, selection: Selection) -> list[Layer]:
    mixture = backdrop.components.mixture
    areas: list[Layer] = []
    badges: list[Layer] = []
    for i, removed in enumerate(selection.removes(mixture) if mixture else [False] * len(backdrop.curves)):
        areas.append(Area(backdrop.x, backdrop.curves[i], role="removed" if removed else "kept", key=i + 1))
        badges.append(Text(*backdrop.badges[i], str(i + 1), role=areas[-1].role, key=i + 1, place="badge"))
    total = Line(backdrop.x, backdrop.curves.sum(axis=0), role="total", label="Sum of components")
    return [*areas, total, *badges]


def _badges(x: Floats, curves: Floats, top: float) -> tuple[tuple[float, float], ...]:
    """Each component's number goes on its peak, or as near above as the others and the edges allow."""
    wide, high = _BADGE[0] * (x[-1] - x[0]), _BADGE[1] * top
    places: list[tuple[float, float]] = []
    for curve in curves:
        peak = x[np.argmax(curve)] if curve.any() else x[-1 if places else 0]
        across = float(np.clip(peak, x[0] + wide / 2, x[-1] - wide / 2))
        wanted = float(np.clip(curve.max(), 0.6 * high, 0.83 * top))
        heights = sorted(
            np.arange(0.6 * high, top - high / 2, high / 4), key=lambda y: abs(y - wanted - high / 9)
        )
        free = (y for y in heights if all(abs(across - a) >= wide or abs(y - b) >= high for a, b in places))
        places.append((across, float(next(free, wanted))))
    return tuple(places)


def _mean_weights(backdrop: Backdrop, weights: Floats) -> Floats:
    """Each bin's mean weight, with some help from its neighbours."""
    seen = weights[backdrop.rows]
    known = np.isfinite(seen)
    places = np.arange(len(backdrop.counts))
    near = np.exp(-(((places[:, None] - places) / (len(places) / 30)) ** 2) / 2)
    genes = near @ np.bincount(backdrop.bins[known], minlength=len(places))
    totals = near @ np.bincount(backdrop.bins[known], seen[known], minlength=len(places))
    return totals / np.where(genes >= _FEWEST_FOR_WEIGHT, genes, np.nan)


def _centres(backdrop: Backdrop) -> Floats:
    return (backdrop.edges[:-1] + backdrop.edges[1:]) / 2
