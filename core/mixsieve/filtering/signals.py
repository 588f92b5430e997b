"""The one number a gene that a filter looks at. No signal that is cut by knows the samples' groups."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from mixsieve.mixture import Mixture
from mixsieve.preparation import Expression
from mixsieve.support.numeric import Flags, Floats, Texts, laid_out, row_blocks, row_moments

SignalName = Literal["mean", "linear-variance", "log-variance"]
"""The paper's S, V and LV."""

SIGNAL_LABELS: dict[str, str] = {
    "mean": "mean log2 expression",
    "linear-variance": "log variance of linear expression",
    "log-variance": "log variance of log2 expression",
    "ready-made": "signal",
    "own-variance": "log of each gene's own variance",
    "change": "measured log2 fold change, up or down",
}

# The lowest value is a floor, not the tail of a distribution, when this share of the genes sit on it.
_FLOOR_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Signal:
    """Each gene's signal, and the genes that are set aside because they would distort a mixture."""

    name: SignalName | Literal["ready-made", "own-variance", "change"]
    values: Floats
    """NaN where a gene has none."""
    set_aside: Texts
    """Why a gene is not fitted: a key of `REASONS`, or empty for the rest."""

    @property
    def label(self) -> str:
        return SIGNAL_LABELS[self.name]

    @cached_property
    def usable(self) -> Flags:
        return ~self.set_aside.astype(bool)

    def components_in(self, mixture: Mixture) -> Floats:
        """Each gene's most probable component, counted from 1; NaN for a gene that was set aside."""
        return laid_out(
            mixture.assign(self.values[self.usable]).astype(float) + 1, self.usable, len(self.values)
        )


def compute_signal(expression: Expression, name: SignalName) -> Signal:
    """The mean of each gene's log2 values, or the natural log of the variance of its linear or log2 values."""
    counts, values, variances = expression.moments
    constant = variances == 0
    if name == "linear-variance":
        blocks = row_blocks(*expression.values.shape)
        variances = np.concatenate([row_moments(np.exp2(expression.values[rows]))[2] for rows in blocks])
    if name != "mean":
        values = np.log(np.where(variances > 0, variances, np.nan))
    set_aside = np.full(len(values), "", dtype=object)
    set_aside[np.isnan(values) | (counts == 0)] = "missing"
    set_aside[expression.faint & (counts > 0)] = "floor" if expression.reads is None else "few_reads"
    set_aside[constant] = "all_zero" if expression.counted else "constant"
    set_aside[expression.controls.spike_ins] = "spike_in"
    return Signal(name, values, set_aside)


def variance_signal(variance: Floats) -> Signal:
    """The log of a variance that a test knows. One of next to 0 comes from ties, and is raised to a floor."""
    known = np.isfinite(variance)
    floor = 1e-5 * np.median(variance[variance > 0]) if (variance > 0).any() else 1
    return Signal(
        "own-variance",
        np.log(np.maximum(variance, floor)),
        np.array(["missing", ""], object)[known.astype(np.intp)],
    )


def ready_made_signal(values: Floats) -> Signal:
    """A signal that the user computed, as it stands."""
    set_aside = np.full(len(values), "", dtype=object)
    finite = np.isfinite(values)
    set_aside[~finite] = "missing"
    if finite.any():
        lowest = values[finite].min()
        on_floor, above = values == lowest, values[finite & (values > lowest)]
        # Rounded values tie everywhere; a floor holds far more genes than the next value up.
        next_up = np.count_nonzero(above == above.min()) if len(above) else len(values)
        if on_floor.sum() > max(_FLOOR_SHARE * len(values), 5 * next_up):
            set_aside[on_floor] = "floor"
    return Signal("ready-made", np.where(finite, values, np.nan), set_aside)
