import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from mixsieve.support.numeric import exact_sums


@given(st.integers(1, 500), st.sampled_from([1e-9, 1.0, 1e9]), st.integers(0, 1000))
def test_exact_sums_are_right_in_any_order(rows, unit, seed):
    random = np.random.default_rng(seed)
    values, flagged = unit * random.lognormal(0, 2, (rows, 3)), random.random(rows) < 0.8
    values[0, 0], order = np.nan, random.permutation(rows)
    sums = exact_sums(values, flagged)
    assert_array_equal(exact_sums(values[order], flagged[order]), sums)
    expected = [math.fsum(column) for column in np.nan_to_num(values[flagged]).T]
    assert_allclose(sums, expected, atol=1e-9 * np.nanmax(values))


def test_counts_are_summed_as_they_are():
    counts = np.random.default_rng(0).integers(0, 10**7, (60_000, 3))
    assert_array_equal(exact_sums(counts.astype(float)), counts.sum(axis=0))
