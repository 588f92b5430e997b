import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import mixsieve
from mixsieve.evaluation import Scenario, planted_in, score, simulate
from mixsieve.fdr import estimate_null_share, learn_weights, q_values
from mixsieve.fdr.adjustment import adjust_with_weights
from mixsieve.testing.moderated import moderated_scores, trend_prior


@given(st.lists(st.floats(0, 1), min_size=1, max_size=50))
def test_benjamini_hochberg_matches_scipy(p_values):
    assert_allclose(q_values(np.array(p_values)), stats.false_discovery_control(p_values))


@pytest.mark.parametrize("p_values", [[], [0.01], np.linspace(0, 0.9, 5000), np.zeros(100), np.ones(100)])
def test_the_null_share_errs_upward_where_it_cannot_be_told(p_values):
    assert estimate_null_share(np.array(p_values)) == 1


def test_the_null_share_is_recovered():
    random = np.random.default_rng(0)
    p_values = np.append(random.random(30_000), random.beta(0.2, 8, 10_000))
    assert estimate_null_share(p_values) == pytest.approx(0.75, abs=0.03)


@pytest.fixture
def informed():
    """P-values of which only those with a high covariate can be real, that covariate, and a useless one."""
    random = np.random.default_rng(0)
    telling, useless = random.normal(size=(2, 6000))
    real = (telling > 0.5) & (random.random(6000) < 0.4)
    return 2 * stats.norm.sf(abs(random.normal(3 * real))), telling, useless


def test_weight_goes_where_the_real_genes_are(informed):
    p_values, telling, useless = informed
    for covariates in [telling], [telling, useless], [useless, telling]:
        weights = learn_weights(p_values, covariates)
        assert weights.mean() == pytest.approx(1)
        assert weights[telling > 1].mean() > 5 * weights[telling < 0].mean() > 0


def test_no_p_value_sets_its_own_weight(informed):
    p_values, *covariates = informed
    before = learn_weights(p_values, covariates)
    fold = np.argsort(covariates[0])[3::10]
    p_values[fold] = 1e-12
    after = learn_weights(p_values, covariates)
    assert np.array_equal(after[fold], before[fold])
    assert not np.array_equal(after, before)


def test_without_a_covariate_all_weights_are_equal(informed):
    assert set(learn_weights(informed[0], [np.ones(6000)])) == {1}


def test_weights_make_no_list_where_nothing_shows_without_them(informed):
    p_values, *covariates = informed
    for any_change, found in (0.001, True), (0.2, False):
        adjusted = adjust_with_weights(
            p_values, covariates, storey=True, residual_df=8, hidden=None, any_change=any_change
        )
        assert (adjusted.q_value <= 0.05).any() == found


@pytest.mark.parametrize("per_group", [3, 5])
def test_the_default_keeps_its_promise_and_beats_the_plain_t(per_group):
    trials = simulate(Scenario(genes=10_000, per_group=per_group), runs=20, methods=["default", "t"])
    assert trials.values("default", "false_discovery_proportion").mean() <= 0.05
    assert trials.values("default", "sensitivity").mean() > 1.2 * trials.values("t", "sensitivity").mean()


def test_a_dominant_hidden_batch_does_not_break_the_promise():
    """Without the allowance for its lean, the same runs give 0.07."""
    random = np.random.default_rng(0)
    batch = np.outer(random.normal(0, 0.3, 2000), random.normal(size=200))
    arrays = random.normal(8, 2, (2000, 1)) + batch + random.normal(0, 0.3, batch.shape)
    trials = simulate(Scenario(null_arrays=arrays, per_group=10, changed=0.1), runs=60, methods=["default"])
    assert trials.values("default", "false_discovery_proportion").mean() <= 0.05


def test_near_empty_rows_of_counts_do_not_mislead_the_prior():
    """Left in, they persuade it that all genes have one variance, and these runs give 0.13. Their SE is 0.006."""
    false = []
    for random in map(np.random.default_rng, range(6)):
        means = np.exp(np.append(random.normal(-0.5, 1, 5000), random.normal(6, 1.5, 3000)))[:, None]
        dispersion = (0.03 + 1 / (means + 5)) * 5 / random.chisquare(6, means.shape)
        truth = random.random(8000) < 0.1
        changes = 2 ** np.outer(truth * random.choice([-1.5, 1.5], 8000), [1, 1, 0, 0])
        counts = random.poisson(means * changes * random.gamma(1 / dispersion, dispersion, (8000, 4)))
        matrix = pd.DataFrame(counts, [f"g{row}" for row in range(8000)], list("wxyz"))
        analysis = mixsieve.compare(matrix, pd.Series(list("aabb"), list("wxyz")), contrast=("a", "b"))
        false.append(score(analysis.comparison, truth).false_discovery_proportion)
    assert "few_reads" in analysis.selection.reasons
    assert np.mean(false) == pytest.approx(0.05, abs=0.012)


def test_floored_arrays_give_a_list_at_2_v_2_only_where_plain_limma_trend_does(real_data):
    arrays = mixsieve.filter_genes(real_data / "u95" / "singh_mas.tsv.gz").expression.values[:, :50]
    for seed in range(12):
        study, _ = Scenario(null_arrays=arrays, per_group=2, changed=0).draw(np.random.default_rng(seed))
        comparison = mixsieve.compare(study, contrast=("case", "control"), scale="log2").comparison
        effects = comparison.effects.take(comparison.tested)
        plain = moderated_scores(effects, trend_prior(effects, robust=False)).p_value
        assert np.nanmin(comparison.q_value) >= q_values(plain).min()


def test_weights_do_not_chase_a_hidden_batch_among_the_expressed_genes(real_data):
    """Left as learned, the weights give 0.17 here."""
    files = [real_data / "u95" / f"cll_gcrma.{ending}" for ending in ("tsv.gz", "samples.tsv")]
    study = mixsieve.compare(*files, contrast=("progres.", "stable"), rule="none").study
    arrays = planted_in(study, mixsieve.Settings(), "progres.").null_arrays
    trials = simulate(Scenario(null_arrays=arrays, changed=0.1, effect=0.6), runs=30, methods=["default"])
    assert trials.values("default", "false_discovery_proportion").mean() <= 0.06
