"""Each gene's mean in each group of samples."""

import numpy as np

from mixsieve.support.numeric import Floats, Integers, by_blocks, sum_by


def group_means(values: Floats, codes: Integers) -> Floats:
    """(genes, groups), given each sample's group as a code, by rising code. NaN where a group has no value."""
    return means_and_sizes(values, codes)[0]


def means_and_sizes(values: Floats, codes: Integers) -> tuple[Floats, Integers]:
    """Those means, and the numbers of values."""
    whole = np.unique(codes, return_counts=True)[1]

    def sums(rows: slice) -> Floats:
        missing = np.isnan(values[rows])
        totals = sum_by(np.where(missing, 0, values[rows]), codes)
        return np.array([totals.T, (whole - sum_by(missing, codes)).T])

    totals, sizes = by_blocks(sums, values).mT
    return totals / np.where(sizes > 0, sizes, np.nan), sizes.astype(np.intp)
