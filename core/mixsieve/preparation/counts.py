"""RNA-seq counts: TMM normalisation (Robinson and Oshlack 2010) and log counts per million."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mixsieve.quantiles import box_of
from mixsieve.support.numeric import Flags, Floats, exact_sums
from mixsieve.support.parallel import in_threads

CPM_PRIOR_COUNT = 2

_RATIO_TRIM, _ABUNDANCE_TRIM = 0.3, 0.05
# Neighbouring columns are read at little more than the cost of one.
_AT_ONCE = 32


def tmm_factors(counts: Floats, genes: Flags | None = None) -> Floats:
    """A factor for each sample of (genes, samples) counts, with a geometric mean of 1. Only flagged genes count."""
    seen = np.flatnonzero((np.fmax.reduce(counts, axis=1) > 0) & (True if genes is None else genes))
    sizes, places = exact_sums(counts, genes), range(0, counts.shape[1], _AT_ONCE)

    def of_each(work: Callable[[Floats, float], float]) -> Floats:
        def some(first: int) -> list[float]:
            columns = slice(first, first + _AT_ONCE)
            return list(map(work, np.ascontiguousarray(counts[seen, columns].T), sizes[columns]))

        return np.concatenate(list(in_threads(some, places)))

    upper = of_each(lambda column, size: box_of(column[:, None])[3, 0] / size)
    if np.median(upper) > 0:
        typical = np.argmin(np.abs(upper - upper.mean()))
    else:
        typical = np.argmax(exact_sums(np.sqrt(counts), genes))
    shifts = of_each(partial(_trimmed_mean, baseline=counts[seen, typical], baseline_size=sizes[typical]))
    factors: Floats = np.exp2(shifts - shifts.mean())
    return factors


def log_cpm(counts: Floats) -> Floats:
    """log2 counts per million of the TMM-scaled library, after adding 2 counts at the average depth."""
    sizes = exact_sums(counts) * tmm_factors(counts)
    prior = CPM_PRIOR_COUNT / sizes.mean()
    values = counts / sizes
    values += prior
    values *= 1e6 / (1 + 2 * prior)
    return np.log2(values, out=values)


def _trimmed_mean(counts: Floats, size: float, baseline: Floats, baseline_size: float) -> float:
    """The precision-weighted mean log2 ratio to the baseline sample, without the extreme genes."""
    both = (counts > 0) & (baseline > 0)
    counts, baseline = counts[both], baseline[both]
    share, baseline_share = counts / size, baseline / baseline_size
    ratio = np.log2(share / baseline_share)
    abundance = (np.log2(share) + np.log2(baseline_share)) / 2
    used = np.flatnonzero(_central(ratio, _RATIO_TRIM) & _central(abundance, _ABUNDANCE_TRIM))
    counts, baseline = counts[used], baseline[used]
    variance = (size - counts) / size / counts + (baseline_size - baseline) / baseline_size / baseline
    ratio, variance = ratio[used][variance > 0], variance[variance > 0]
    # Sorted, so that the rounding does not depend on the order of the genes.
    return float(np.sort(ratio / variance).sum() / np.sort(1 / variance).sum()) if len(ratio) else 0.0


def _central(values: Floats, trim: float) -> Flags:
    """Whether each value's rank, averaged over ties, is clear of both trimmed ends."""
    if not len(values):
        return np.zeros(0, bool)
    cut = int(len(values) * trim)

    def clear(rising: Floats) -> Flags:
        end = np.partition(rising, cut)[cut]
        below, up_to = rising < end, rising <= end
        return ~(below if np.count_nonzero(below) + np.count_nonzero(up_to) - 1 >= 2 * cut else up_to)

    return clear(values) & clear(-values)
