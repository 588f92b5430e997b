"""Measures of each sample: how much was seen in it, and how its genes lie against the other samples'."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mixsieve.data.declared import TO_LOG2
from mixsieve.preparation.expression import Expression
from mixsieve.preparation.reads import FEWEST_READS
from mixsieve.quantiles import box_of
from mixsieve.support.numeric import Flags, Floats, Integers, exact_sums, mean_of, row_blocks

# These bound the time alone: the most genes, the fewest, and the values that a large study gets.
_GENES, _GENES_IF_LARGE, _VALUES = 4000, 1000, 1_000_000
# The faintest genes show mostly the noise of the measurement.
_FAINT_SHARE = 0.25
_FEWEST_GENES = 200


@dataclass(frozen=True, eq=False)
class Totals:
    """One number for each sample."""

    reads: Floats | None
    """The library size, of counts."""
    detected: Integers
    """Genes with a value; unless the values are logarithms, with one above 0."""
    missing: Integers
    """Of the analysed values, so with the zeros that stand for none."""


@dataclass(frozen=True, eq=False)
class Sketch:
    """Well-measured genes, evenly spread over the levels, which stand for all in the checks."""

    values: Floats
    """(genes, samples) in log2, with NaN for missing."""

    @cached_property
    def present(self) -> Flags:
        return ~np.isnan(self.values)

    @cached_property
    def typical(self) -> Floats:
        """Each gene's median."""
        return box_of(self.values.T)[2]

    @cached_property
    def rle(self) -> Floats:
        """Each sample's box of relative log expression: its values less their genes' medians."""
        return box_of(self.values - self.typical[:, None])

    @cached_property
    def deviations(self) -> Floats:
        """Without each sample's level and each gene's mean, and with 0 for missing."""
        levelled = self.values - np.nan_to_num(self.rle[2])
        return np.nan_to_num(levelled - mean_of(levelled, 1)[:, None])

    @property
    def agreement(self) -> Floats:
        """Each sample's correlation with the genes' medians."""
        return correlations(self.values, self.typical[:, None])[:, 0]


def totals_of(raw: Floats, columns: Integers, expression: Expression) -> Totals:
    """Of those columns of the matrix."""
    positive, missing = np.zeros(raw.shape[1], np.intp), np.zeros(len(columns), np.intp)
    for rows in row_blocks(*raw.shape):
        missing += np.isnan(expression.values[rows]).sum(axis=0, dtype=np.int32)
        if expression.scale not in TO_LOG2:
            positive += (raw[rows] > 0).sum(axis=0, dtype=np.int32)
    detected = len(raw) - missing if expression.scale in TO_LOG2 else positive[columns]
    recovered = None if expression.reads is None else expression.reads.round()
    reads = exact_sums(raw)[columns].round(2) if expression.scale == "counts" else recovered
    return Totals(reads, detected, missing)


def few_reads_level(reads: Floats) -> float:
    """`FEWEST_READS` in the median library, as log2 counts per million."""
    return float(np.log2(FEWEST_READS * 1e6 / np.median(reads)))


def sketch_of(expression: Expression, totals: Totals) -> Sketch:
    counts, means, variances = expression.moments
    rows = expression.order[variances[expression.order] > 0]
    if len(rows) > _FEWEST_GENES:
        least = -np.inf if totals.reads is None else few_reads_level(totals.reads)
        faint = int(np.count_nonzero(means[rows] < least))
        faint += int(_FAINT_SHARE * (len(rows) - faint))
        rows = rows[min(faint, len(rows) - _FEWEST_GENES) :]
        rows = rows[counts[rows] >= np.median(counts[rows])]
    most = int(np.clip(_VALUES // len(expression.samples), _GENES_IF_LARGE, _GENES))
    evenly = np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(np.intp)
    return Sketch(expression.values[rows[evenly]])


def correlations(first: Floats, second: Floats) -> Floats:
    """Pearson's, of each column of one with each of the other, over the genes that both have."""
    has_x, has_y = ~np.isnan(first), ~np.isnan(second)
    x, y = (np.nan_to_num(values - mean_of(values, 0)) for values in (first, second))
    product, xx, yy = x.T @ y, np.square(x).sum(axis=0)[:, None], np.square(y).sum(axis=0)
    if not (has_x.all() and has_y.all()):
        in_x, in_y = has_x.astype(float), has_y.astype(float)
        shared, sum_x, sum_y = np.maximum(in_x.T @ in_y, 1), x.T @ in_y, in_x.T @ y
        product -= sum_x * sum_y / shared
        xx, yy = np.square(x).T @ in_y - sum_x**2 / shared, in_x.T @ np.square(y) - sum_y**2 / shared
    scale = xx * yy
    return np.clip(product / np.sqrt(np.where(scale > 1e-12, scale, np.nan)), -1, 1)
