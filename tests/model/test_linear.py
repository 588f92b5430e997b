from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from mixsieve.model import Design, Factor, Measure, fit_model
from mixsieve.stats.scores import student, welch

AB = ("a", "b")


def effects_of(values, groups, **blocks):
    return fit_model(values, Design.of_groups(groups, AB, **blocks)).effects[0]


@given(st.integers(2, 8), st.integers(2, 8), st.integers(0, 1000))
def test_both_t_tests_match_scipy_with_missing_values(n1, n2, seed):
    random = np.random.default_rng(seed)
    case, control = random.normal(8, 1, (20, n1 + 1)), random.normal(8, 2, (20, n2 + 1))
    case[::2, 0] = control[::3, -1] = np.nan
    effects = effects_of(np.hstack([case, control]), "a" * (n1 + 1) + "b" * (n2 + 1))
    for ours, equal in (student(effects), True), (welch(case, control), False):
        theirs = stats.ttest_ind(case, control, axis=1, equal_var=equal, nan_policy="omit")
        assert_allclose(ours.statistic, theirs.statistic, rtol=1e-9)
        assert_allclose(ours.p_value, theirs.pvalue, rtol=1e-9)


def test_a_pairing_block_gives_the_paired_t_test_on_the_whole_pairs():
    values = np.random.default_rng(0).normal(size=(30, 12))
    values[::2, 3] = np.nan
    effects = effects_of(values, "aaaaaabbbbbb", pair="uvwxyz" * 2)
    paired = stats.ttest_rel(values[:, :6], values[:, 6:], axis=1, nan_policy="omit")
    assert_allclose(student(effects).p_value, paired.pvalue, rtol=1e-9)
    assert list(effects.df[:2]) == [4, 5]


def test_a_gene_whose_gaps_confound_it_is_not_estimated():
    values = np.array([[1.0, 2, np.nan, np.nan, np.nan, np.nan, 7, 9]])
    assert np.isnan(effects_of(values, "aabbaabb", batch="xxxxyyyy").difference[0])


@pytest.mark.parametrize("gap", np.geomspace(1e-6, 2e-5, 9))
def test_two_nearly_equal_covariates_leave_every_gene_its_estimate(gap):
    random = np.random.default_rng(1)
    values, (age, error) = random.normal(size=(40, 6)), random.normal(size=(2, 6))
    values[np.arange(6), np.arange(6)] = np.nan
    design = Design.of_groups("ab" * 3, AB)
    ages = Measure("age", tuple(age)), Measure("again", tuple(age + gap * error))
    assert np.isfinite(fit_model(values, replace(design, covariates=ages)).effects[0].difference).all()


def test_the_anova_matches_scipy_and_reports_the_widest_gap():
    values = np.random.default_rng(0).normal(size=(30, 9))
    design = Design(samples=tuple("123456789"), group=Factor("group", tuple("aabbbcccc")), anova=True)
    (effects,) = fit_model(values, design).effects
    groups = np.split(values, [2, 5], axis=1)
    assert_allclose(student(effects).p_value, stats.f_oneway(*groups, axis=1).pvalue, rtol=1e-9)
    assert_allclose(effects.difference, np.ptp([group.mean(axis=1) for group in groups], axis=0))


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-9, 0), (1e9, 0), (1, 20240000)])
def test_a_slope_matches_scipy_in_any_unit(unit, origin):
    values, dose = (
        np.random.default_rng(0).normal(size=(5, 6)),
        origin + unit * np.array([0, 1, 1, 3, 10, 30.0]),
    )
    (effects,) = fit_model(
        values, Design(samples=tuple("123456"), trend=Measure("dose", tuple(dose)))
    ).effects
    theirs = [stats.linregress(dose, row) for row in values]
    assert_allclose(effects.difference, [each.slope for each in theirs], rtol=1e-8)
    assert_allclose(student(effects).p_value, [each.pvalue for each in theirs], rtol=1e-8)


def everything(random):
    """Every kind of term and question at once, on 48 samples."""

    def labels(name, levels):
        return Factor(name, tuple(map(str, random.permutation(48) % levels)))

    return Design(
        samples=tuple(map(str, range(48))),
        group=Factor("group", tuple("abc" * 16)),
        by=Factor("time", tuple("111222" * 8)),
        contrasts=(AB,),
        anova=True,
        trend=Measure("dose", tuple(random.uniform(0, 50, 48))),
        blocks=(labels("donor", 8), labels("plate", 3)),
        covariates=(Measure("age", tuple(random.normal(50, 9, 48))),),
    )


def naive(row, weights, matrix, rows):
    """One gene's estimates, F and df, from the textbook formulas."""
    seen = np.isfinite(row) & (weights > 0)
    x, y = matrix[seen] * np.sqrt(weights[seen, None]), row[seen] * np.sqrt(weights[seen])
    rows, inverse = np.pad(rows, ((0, 0), (0, x.shape[1] - rows.shape[1]))), np.linalg.pinv(x, rtol=1e-9)
    df = len(y) - np.linalg.matrix_rank(x)
    if not np.allclose(rows @ inverse @ x, rows):
        return np.nan, np.nan, df
    estimates, variance = rows @ inverse @ y, np.sum((y - x @ inverse @ y) ** 2) / df
    return (
        estimates[0],
        estimates @ np.linalg.solve(rows @ inverse @ inverse.T @ rows.T, estimates) / len(rows) / variance,
        df,
    )


@given(st.integers(0, 1000), st.sampled_from([(1, 48), (60, 48)]), st.sampled_from([0, 0.04, 0.25]))
def test_any_design_weights_and_gaps_match_a_naive_fit(seed, shape, missing):
    random = np.random.default_rng(seed)
    design, values, weights = everything(random), random.normal(8, 1, (60, 48)), random.lognormal(size=shape)
    values[random.random(values.shape) < missing] = np.nan
    values[0, design.groups.has("a")] = values[1, design.blocks[1].has("0")] = np.nan
    weights[:, 5] = 0
    fit = fit_model(values, design, weights)
    assert len(fit.hypotheses) == 9
    for hypothesis, effects in zip(fit.hypotheses, fit.effects, strict=True):
        genes = zip(values[:8], np.broadcast_to(weights, values.shape), strict=False)
        estimate, f, df = np.array([naive(*gene, design.matrix(), hypothesis.rows) for gene in genes]).T
        assert_allclose((effects.mean_square / effects.variance)[:8], f, rtol=1e-6)
        assert_array_equal(effects.df[:8], df)
        if hypothesis.signed:
            assert_allclose(effects.difference[:8], estimate, rtol=1e-6)


@given(st.integers(0, 1000), st.sampled_from([(1, 48), (70, 48)]))
def test_no_gene_depends_on_its_neighbours(seed, shape):
    random = np.random.default_rng(seed)
    design, values, weights = everything(random), random.normal(8, 1, (70, 48)), random.lognormal(size=shape)
    values[random.random(values.shape) < 0.05] = np.nan
    rows = random.permutation(70)[:55]
    part = fit_model(values[rows], design, weights[rows] if len(weights) > 1 else weights)
    for some, whole in zip(part.effects, fit_model(values, design, weights).effects, strict=True):
        assert_array_equal(student(some).p_value, student(whole).p_value[rows])


@pytest.mark.parametrize("samples", [6, 40])
@pytest.mark.parametrize("own_weights", [False, True])
def test_a_genes_bits_depend_on_neither_its_neighbours_nor_the_threads(
    monkeypatch, cores, samples, own_weights
):
    random = np.random.default_rng(0)
    values = random.normal(8, 1, (101, samples))
    values[::7, 1] = np.nan
    weights = random.uniform(0.1, 1, values.shape if own_weights else samples)
    design = Design.of_groups("ab" * (samples // 2), AB, batch=("xxyyzz" * 7)[:samples])
    whole = fit_model(values, design, weights).effects[0]
    cores(3)
    for name, size in ("_LOT", 1), ("_FEWEST_IN_LOT", 5):
        monkeypatch.setattr(f"mixsieve.model.least_squares.{name}", size)
    monkeypatch.setattr("mixsieve.support.numeric._BLOCK_VALUES", 5 * samples)
    in_lots = fit_model(values, design, weights).effects[0]
    for name in "difference", "unscaled_variance", "variance", "mean":
        assert_array_equal(getattr(in_lots, name), getattr(whole, name))
