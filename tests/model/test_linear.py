import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from mixsieve import InputError
from mixsieve.model import Design, fit_effects
from mixsieve.testing import student, welch

AB = (("a", "b"),)


@given(st.integers(2, 8), st.integers(2, 8), st.integers(0, 1000))
def test_both_t_tests_match_scipy_with_missing_values(n1, n2, seed):
    random = np.random.default_rng(seed)
    case, control = random.normal(8, 1, (20, n1 + 1)), random.normal(8, 2, (20, n2 + 1))
    case[::2, 0] = control[::3, -1] = np.nan
    (effects,) = fit_effects(np.hstack([case, control]), Design(("a",) * (n1 + 1) + ("b",) * (n2 + 1), AB))
    for ours, equal in (student(effects), True), (welch(case, control), False):
        theirs = stats.ttest_ind(case, control, axis=1, equal_var=equal, nan_policy="omit")
        assert_allclose(ours.statistic, theirs.statistic, rtol=1e-9)
        assert_allclose(ours.p_value, theirs.pvalue, rtol=1e-9)


def test_a_pairing_block_gives_the_paired_t_test_on_the_whole_pairs():
    values = np.random.default_rng(0).normal(size=(30, 12))
    values[::2, 3] = np.nan
    (effects,) = fit_effects(values, Design(tuple("aaaaaabbbbbb"), AB, {"pair": tuple("uvwxyz" * 2)}))
    paired = stats.ttest_rel(values[:, :6], values[:, 6:], axis=1, nan_policy="omit")
    assert_allclose(student(effects).p_value, paired.pvalue, rtol=1e-9)
    assert list(effects.df[:2]) == [4, 5]


def test_a_gene_whose_gaps_confound_it_is_not_estimated():
    values = np.array([[1.0, 2, np.nan, np.nan, np.nan, np.nan, 7, 9]])
    (effects,) = fit_effects(values, Design(tuple("aabbaabb"), AB, {"batch": tuple("xxxxyyyy")}))
    assert np.isnan(effects.difference[0])


def test_the_null_variance_is_the_variance_over_both_groups():
    values = np.random.default_rng(0).normal(size=(30, 7))
    assert_allclose(
        fit_effects(values, Design(tuple("aaabbbb"), AB))[0].null_variance, values.var(axis=1, ddof=1)
    )


@pytest.mark.parametrize(
    ("groups", "blocks", "message"),
    [
        ("aabb", {"batch": "xxyy"}, "no value of `batch` has samples of both groups"),
        ("aaaabbbb", {"day": "xxyyyyzz", "lab": "uuvvuuvv"}, "together these columns"),
        ("aabb", {"day": "xyxy", "lab": "uvvu"}, "nothing is left to measure the noise"),
    ],
)
def test_a_design_that_cannot_answer_the_question_is_explained(groups, blocks, message):
    with pytest.raises(InputError, match=message):
        Design(tuple(groups), AB, {name: tuple(labels) for name, labels in blocks.items()})
