"""The log2 values that every later step works on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from mixsieve.citations import cite
from mixsieve.data import Matrix, Scale, detect_scale
from mixsieve.errors import InputError
from mixsieve.messages import aside
from mixsieve.numeric import Flags, Floats, Integers, row_moments
from mixsieve.preparation.checks import is_centred, uneven_levels
from mixsieve.preparation.counts import log_cpm
from mixsieve.quantiles import normalize_quantiles
from mixsieve.steps import Step
from mixsieve.text import quoted

FEW_READS = 25

# No instrument spans 2^100, and squares of such values overflow soon after.
_LARGEST_LOG2 = 100
# Zeros this rare are accidents, and must not shift every other value.
_RARE = 0.01


@dataclass(frozen=True, eq=False)
class Expression:
    """The chosen samples in log2. They are in the order of their names, so the file's order cannot matter."""

    values: Floats
    """(genes, samples), with NaN for missing."""
    samples: tuple[str, ...]
    scale: Scale
    """The scale of the values as they came in."""
    scale_reason: str
    treatment: str
    """What was done to the values, as a sentence for a methods section."""
    centred: bool
    """Whether each gene had its own level taken away, so that its mean says nothing of its expression."""
    notes: tuple[str, ...]
    few_reads: Flags
    """Of counts, the genes with fewer than `FEW_READS` reads in all these samples."""

    @cached_property
    def moments(self) -> tuple[Integers, Floats, Floats]:
        """Each gene's number of values, mean and variance."""
        return row_moments(self.values)

    @property
    def step(self) -> Step:
        methods = [self.treatment]
        if (self.moments[0] < len(self.samples)).any():
            methods.append("Missing values were left out, not imputed.")
        if self.centred:
            methods.append(
                "The genes had each been centred, so their means were used neither to filter nor to weight."
            )
        summary = f"{self.scale}. {self.scale_reason}"
        return Step(
            "Scale", summary, tuple(methods), {"scale": self.scale}, {"centred": self.centred}, self.notes
        )


def prepare(
    matrix: Matrix,
    samples: Sequence[str] | None = None,
    *,
    groups: Sequence[str] = (),
    scale: Scale | Literal["auto"] = "auto",
    quantile: bool = False,
) -> Expression:
    """Put the named samples (all by default) on the log2 scale.

    `groups` gives each named sample's group. It serves only to see whether the genes were centred on one.
    """
    names = matrix.samples if samples is None else samples
    order = sorted(range(len(names)), key=names.__getitem__)
    chosen = tuple(names[i] for i in order)
    position = {name: i for i, name in enumerate(matrix.samples)}
    raw = matrix.values.take([position[name] for name in chosen], axis=1)

    reason = "It was set by hand."
    if scale == "auto":
        guess = detect_scale(matrix)
        scale, reason = guess.scale, guess.reason
    if groups and (
        blank := [name for name, top in zip(chosen, np.fmax.reduce(raw), strict=True) if np.isnan(top)]
    ):
        raise InputError(
            f"`{matrix.name}` has no values at all in {quoted(blank)}. Leave them out"
            + aside("exclude")
            + "."
        )
    values, treatment = _to_log2(raw, scale, matrix, chosen)
    few_reads = np.nansum(raw, axis=1) < FEW_READS if scale == "counts" else np.zeros(len(raw), bool)

    labels = np.array(groups, dtype=object)[order] if groups else np.array([])
    centred = scale != "counts" and (
        is_centred(matrix.values, centre=float(scale == "linear"))
        or any(is_centred(values[:, labels == group]) for group in set(groups))
    )
    notes = []
    if centred:
        notes.append(
            f"The genes of `{matrix.name}` have each been centred, so their means say nothing of how "
            "strongly they are expressed, and were not used."
        )
    if quantile:
        values = normalize_quantiles(values)
        treatment += f" The samples were quantile-normalised ({cite('quantile')})."
    elif scale != "counts" and (warning := uneven_levels(values, chosen)):
        notes.append(warning)
    return Expression(values, chosen, scale, reason, treatment, centred, tuple(notes), few_reads)


def _to_log2(raw: Floats, scale: Scale, matrix: Matrix, samples: Sequence[str]) -> tuple[Floats, str]:
    """The log2 values, in place where that can be, and what was done to get them."""
    lowest, highest = np.fmin.reduce(raw, axis=0), np.fmax.reduce(raw, axis=0)

    def refuse(wrong: Flags, problem: str, cure: str) -> None:
        row, column = np.argwhere(wrong)[0]
        raise InputError(
            f"`{matrix.name}` has {problem}: `{matrix.ids[row]}` is {raw[row, column]:g} in `{samples[column]}`. "
            f"If that stands for a missing value, write NA. Otherwise {cure}" + aside("scale") + "."
        )

    if scale == "log2":
        if (np.fmax(highest, -lowest) > _LARGEST_LOG2).any():
            refuse(
                np.abs(raw) > _LARGEST_LOG2,
                "a value too large to be log2",
                "set the scale to linear or counts",
            )
        return raw, "The values were taken to be on the log2 scale."
    if scale == "counts":
        if (lowest < 0).any():
            refuse(raw < 0, "negative counts", "set the scale to log2 or linear")
        if empty := [sample for sample, most in zip(samples, highest, strict=True) if not most > 0]:
            raise InputError(
                f"`{matrix.name}` has no reads at all in {quoted(empty)}. Leave them out"
                + aside("exclude")
                + "."
            )
        return log_cpm(raw), (
            f"Counts were normalised by the trimmed mean of M-values (TMM; {cite('tmm')}) and converted to log2 "
            "counts per million, with a prior count of 2."
        )
    treatment = _lift(raw) if (lowest <= 0).any() else "The values were log2-transformed."
    return np.log2(raw, out=raw), treatment


def _lift(linear: Floats) -> str:
    """Bring values of 0 and less above 0, in place, whatever the units. Returns how."""
    positive = linear[linear > 0]
    if np.count_nonzero(linear <= 0) < _RARE * len(positive):
        floor = float(np.quantile(positive, _RARE / 10, overwrite_input=True))
        linear[linear <= 0] = floor
        return f"The values were log2-transformed, after the few of 0 or less were set to {floor:.3g}."
    high = np.quantile(positive, 0.9, overwrite_input=True) if len(positive) else 10
    offset = min(1.0, 10 ** np.floor(np.log10(high / 10)))
    floored = " after negative values were set to 0" if (linear < 0).any() else ""
    np.maximum(linear, 0, out=linear)
    linear += offset
    return f"The values were transformed to log2(x + {offset:g}){floored}."
