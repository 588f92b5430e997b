"""The genes, sorted into the components of each mixture: of their level, their variance and their size of change."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from mixsieve.analysis.result import Analysis
from mixsieve.filtering import Signal
from mixsieve.filtering.auto import automatic_cut
from mixsieve.mixture import Mixture, MixtureFit
from mixsieve.stats.sizes import Sizes
from mixsieve.support.numeric import Floats, Integers, laid_out

View = Literal["level", "variance", "change"]

# The share of the genes below a component's mean, from which it is of the next grade.
_LOW, _HIGH = 0.35, 0.88
# The lowest grade is for the bulk of the background, and not for its upper edge.
_BULK = 0.6
FOLDS = np.array([1.2, 2, 4])
"""They part the grades of change. The dozens of Gaussians of that mixture mean nothing one by one."""
_NOISE_LEVELS = 24


@dataclass(frozen=True, eq=False)
class Components:
    view: View
    signal: Signal
    member: Integers
    """Each gene's most probable component, counted from 1; 0 for a gene that was set aside."""
    grades: tuple[int, ...]
    """Where each component lies, from 0 to 3. Several may share a grade."""
    densities: Callable[[Floats], Floats]
    """(components, places) for places on the signal."""
    mixture: Mixture | None = None
    """None for the changes, whose components are ranges of the true fold change."""


def view_of(signal: Signal) -> View:
    return "variance" if signal.name.endswith("variance") else "level"


def components_of(analysis: Analysis, view: View, place: int = 0) -> Components | None:
    """For the comparison at that place. None if the analysis has no such mixture."""
    if view == "change":
        comparison = analysis.comparisons[place] if analysis.comparisons else None
        if not (comparison and comparison.sizes and len(comparison.sizes.rows)):
            return None
        trend = analysis.design.trend if analysis.design and comparison.hypothesis.kind == "trend" else None
        return _of_changes(comparison.sizes, trend.spread if trend else 1)
    if view == view_of(analysis.signal):
        return of_signal(analysis.signal, analysis.mixture_fit)
    second = analysis.second_mixture
    return of_signal(second.signal, second.fit) if second and view == view_of(second.signal) else None


@lru_cache(maxsize=2)
def of_signal(signal: Signal, fit: MixtureFit | None) -> Components:
    """With no mixture there are no components, but still genes to draw."""
    view, values = view_of(signal), signal.values[signal.usable]
    if fit is None:
        return Components(
            view, signal, np.zeros(len(signal.values), np.intp), (), lambda x: np.empty((0, len(x)))
        )
    mixture, cut = fit.mixture, automatic_cut(fit).threshold if signal.name == "mean" else None
    background = 0 if cut is None else float(np.mean(values < cut))
    below = (values < mixture.means[:, None]).mean(axis=1)
    grades = np.searchsorted([_BULK * background, min(max(background, _LOW), _HIGH), _HIGH], below, "right")
    member = np.nan_to_num(signal.components_in(mixture)).astype(np.intp)
    return Components(view, signal, member, tuple(grades.tolist()), lambda x: mixture.densities(x).T, mixture)


@lru_cache(maxsize=1)
def _of_changes(sizes: Sizes, span: float) -> Components:
    """`span` turns a slope into a change over the whole range."""
    mixture, rows, genes, limits = sizes.mixture, sizes.rows, len(sizes.change), np.log2(FOLDS) / span
    best = mixture.by_size(limits, sizes.change[rows], sizes.error).argmax(axis=0)
    errors = np.quantile(sizes.error, (np.arange(_NOISE_LEVELS) + 0.5) / _NOISE_LEVELS)

    def densities(x: Floats) -> Floats:
        one_way = np.mean([mixture.by_size(limits, x / span, each) for each in errors], axis=0)
        return np.asarray(2 * one_way * (x >= 0) / span)

    values = laid_out(span * np.abs(sizes.change[rows]), rows, genes)
    signal = Signal("change", values, np.array(["", "missing"], object)[np.isnan(values).astype(np.intp)])
    member = np.nan_to_num(laid_out(best + 1.0, rows, genes)).astype(np.intp)
    return Components("change", signal, member, tuple(range(len(FOLDS) + 1)), densities)
