"""The log2 values that every later step works on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Literal

import numpy as np

import mixsieve.preparation.reads as reads
from mixsieve.data import Matrix, Scale
from mixsieve.errors import InputError
from mixsieve.model import Design
from mixsieve.preparation.checks import (
    Gap,
    is_centred,
    lies_around,
    spike_ins_apart,
    uneven_levels,
)
from mixsieve.preparation.controls import Controls
from mixsieve.preparation.counts import log_cpm
from mixsieve.preparation.intensities import Levelled, clear_of, to_log2
from mixsieve.preparation.recovery import Recovered, recover_reads
from mixsieve.preparation.scales import Given, scaled
from mixsieve.quantiles import normalize_quantiles
from mixsieve.support.messages import aside, remedy
from mixsieve.support.numeric import Flags, Floats, Integers, Rows, by_level, exact_sums, row_moments
from mixsieve.support.text import quoted

Normalization = Literal["auto", "none", "quantile"]

# No instrument spans 2^100, and squares of such values overflow soon after.
_LARGEST_LOG2 = 100


@dataclass(frozen=True, eq=False)
class Counted:
    """How counts became log2 counts per million."""

    sizes: Literal["tmm", "levels", "equal"]
    reads: Floats | None = None
    """Of a comparison, each library's."""
    weights: Rows | None = None
    """Of a comparison, each value's precision."""
    recovered: Literal["", "exactly", "roughly"] = ""
    """Whether they were worked back from another unit."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Expression:
    """The chosen samples in log2. They are in the order of their names, so the file's order cannot matter."""

    values: Floats
    """(genes, samples), with NaN for missing."""
    samples: tuple[str, ...]
    given: Given
    normalize: Normalization
    controls: Controls
    counted: Counted | None
    levelled: Levelled
    centred: bool
    """Whether each gene had its own level taken away, so that its mean says nothing of its expression."""
    faint: Flags
    """Of a comparison, the genes with too few reads to test, or too few values clear of a detection floor."""
    uneven: Gap | None
    """Between two samples that were not normalised."""
    spike_in_gap: Gap | None

    @property
    def scale(self) -> Scale:
        """That of the values as they came in."""
        return self.given.scale

    @property
    def reads(self) -> Floats | None:
        return self.counted.reads if self.counted else None

    @property
    def weights(self) -> Rows | None:
        return self.counted.weights if self.counted else None

    @cached_property
    def testable(self) -> Flags:
        return (self.moments[2] > 0) & ~self.faint & ~self.controls.spike_ins

    @cached_property
    def order(self) -> Integers:
        """The genes by their mean, whatever the file's order."""
        return by_level(self.values)

    @cached_property
    def moments(self) -> tuple[Integers, Floats, Floats]:
        """Each gene's number of values, mean and variance."""
        return row_moments(self.values)


def prepare(
    matrix: Matrix,
    samples: Sequence[str] | None = None,
    *,
    design: Design | None = None,
    scale: Scale | Literal["auto"] = "auto",
    normalize: Normalization = "auto",
    controls: Controls | None = None,
    judged_with: Collection[str] = (),
) -> Expression:
    """Put the named samples (all by default) on the log2 scale.

    It takes their `design` to tell a sample's level from a change. Without one, `auto` only scales counts, by TMM.
    The scale is judged by those samples and the ones that they are `judged_with`.
    """
    chosen = tuple(sorted(matrix.samples if samples is None else samples))
    values, given = scaled(matrix, chosen, scale, judged_with)
    _check(values, given, matrix, chosen, compared=design is not None)
    faint = np.zeros(len(values), bool)
    controls = controls or Controls(faint)
    recovered, counted, levelled, centred = None, None, Levelled(), False
    if design and given.scale not in ("counts", "protein", "ct") and not given.ratios:
        said_counts = "count" in matrix.name.casefold()
        recovered = recover_reads(values, design, logged=given.logged, said_counts=said_counts)
    if recovered or given.scale == "counts":
        logs, faint, counted = _of_counts(values, recovered, design, normalize, controls)
        values = values if given.logged and normalize == "none" else logs
    else:
        centred = given.ratios or _is_centred(matrix, values, design, logged=given.logged)
        levelled = to_log2(values, design if normalize == "auto" else None, controls, logged=given.logged)
        if design and levelled.floor is not None:
            faint = ~clear_of(values, levelled.floor, reads.samples_needed(design))
    if normalize == "quantile":
        values = normalize_quantiles(values)
    as_given = normalize == "none" or (normalize == "auto" and not (design or counted))
    spike_ins = values[controls.spike_ins & ~faint]
    return Expression(
        values=values,
        samples=chosen,
        given=given,
        normalize=normalize,
        controls=controls,
        counted=counted,
        levelled=levelled,
        centred=centred,
        faint=faint,
        uneven=uneven_levels(values, chosen, ~faint) if as_given else None,
        spike_in_gap=spike_ins_apart(spike_ins, design) if design and controls.steady is None else None,
    )


def _is_centred(matrix: Matrix, raw: Floats, design: Design | None, *, logged: bool) -> bool:
    """On all samples, or on one group."""
    groups = [raw[:, design.groups.has(group)] for group in design.groups.levels] if design else []
    if not logged:
        groups = [np.log2(np.where(part > 0, part, np.nan)) for part in groups]
    centre = float(not logged)
    return (lies_around(raw, centre) and is_centred(matrix.values, centre=centre)) or any(
        map(is_centred, groups)
    )


def _check(raw: Floats, given: Given, matrix: Matrix, samples: Sequence[str], *, compared: bool) -> None:
    lowest, highest = np.fmin.reduce(raw, axis=0), np.fmax.reduce(raw, axis=0)

    def refuse(wrong: Flags, problem: str, cure: str) -> None:
        row, column = np.argwhere(wrong)[0]
        raise InputError(
            f"`{matrix.name}` has {problem}: `{matrix.ids[row]}` is {raw[row, column]:g} in `{samples[column]}`. "
            f"If that stands for a missing value, write NA. Otherwise {cure}" + aside("scale") + "."
        )

    if given.logged and (np.fmax(highest, -lowest) > _LARGEST_LOG2).any():
        refuse(
            np.abs(raw) > _LARGEST_LOG2, "a value too large to be log2", "set the scale to linear or counts"
        )
    if given.scale == "counts" and (lowest < 0).any():
        refuse(raw < 0, "negative counts", "set the scale to log2 or linear")
    for what, empty in (
        ("values", np.isnan(highest) & compared),
        ("reads", ~(highest > 0) & (given.scale == "counts")),
    ):
        if empty.any():
            raise InputError(
                f"`{matrix.name}` has no {what} at all in {quoted(compress(samples, empty))}. "
                f"Leave {'them' if empty.sum() > 1 else 'it'} out"
                + aside("exclude")
                + "."
                + remedy("exclude", *compress(samples, empty))
            )


def _of_counts(
    values: Floats,
    recovered: Recovered | None,
    design: Design | None,
    normalize: Normalization,
    controls: Controls,
) -> tuple[Floats, Flags, Counted]:
    """The log2 counts per million, and the genes with too few reads."""
    counts, faint = recovered.counts if recovered else values, np.zeros(len(values), bool)
    if design is None and normalize != "none":
        return log_cpm(counts), faint, Counted("tmm")
    totals = exact_sums(counts, ~controls.spike_ins)
    # As they were given, the libraries are all of one size.
    sizes = 1 / recovered.read if recovered else np.ones(len(totals))
    sizes *= totals.mean() / sizes.mean()
    if design is None:
        return reads.log_counts(counts, sizes), faint, Counted("equal")
    faint = ~reads.enough_reads(
        recovered.likely if recovered else counts, totals, reads.samples_needed(design)
    )
    genes = ~faint & ~controls.spike_ins
    if normalize != "none":
        sizes = reads.effective_sizes(counts, genes, totals, design, controls)
    # Each table is as large as the matrix, so the logarithms take the counts' place.
    shown = log_cpm(counts) if normalize == "quantile" else None
    logs = reads.log_counts(counts, sizes, out=counts)
    counted = Counted(
        "tmm" if normalize == "quantile" else "equal" if normalize == "none" else "levels",
        totals,
        reads.count_weights(logs, genes, sizes, design),
        "" if recovered is None else "exactly" if recovered.doubt == 1 else "roughly",
    )
    return logs if shown is None else shown, faint, counted
