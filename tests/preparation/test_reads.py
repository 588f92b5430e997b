import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import rankdata

from mixsieve.model import Design
from mixsieve.preparation import reads
from mixsieve.preparation.controls import Controls
from mixsieve.preparation.counts import _central


@pytest.fixture
def counts(random):
    """Negative binomial counts around (genes, samples) means."""
    return lambda means, dispersion=0.04: random.poisson(
        means * random.gamma(1 / dispersion, dispersion, means.shape)
    ).astype(float)


@pytest.fixture
def means(random):
    return lambda genes, samples: np.tile(np.exp(random.normal(5, 1.5, (genes, 1))), samples)


def test_a_shallow_group_does_not_make_its_faint_genes_differ(compared, counts, random):
    levels = np.exp(random.normal(2.5, 2, (3000, 1)))
    assert compared(counts(levels * np.repeat([0.1, 1], 12)), 12, "counts").comparison.discoveries <= 3


def test_the_read_limit_follows_each_librarys_size(prepared, counts, means):
    values = counts(means(500, 7) * [0.1, 0.1, 0.1, 1, 1, 10, 10])
    values[:2] = [[3, 3, 3, 0, 0, 0, 0], [0, 0, 0, 0, 15, 15, 15]]
    assert list(prepared(values, 3, "counts")[0].faint[:2]) == [False, True]


def test_a_gene_that_is_on_in_the_smallest_group_alone_is_tested(prepared, counts, means):
    values = counts(means(500, 13))
    values[:2] = 0
    values[0, :3] = values[1, 0] = 200
    assert list(prepared(values, 3, "counts")[0].faint[:2]) == [False, True]


def test_a_gene_need_not_be_on_in_every_sample_of_a_large_group(prepared, counts, means):
    values = counts(means(300, 60))
    values[0] = 200 * (np.arange(60) < 26)
    assert not prepared(values, 30, "counts")[0].faint[0]


def test_a_counts_logarithm_is_unbiased_at_any_depth(random):
    sizes = np.array([1e6, 1e8])
    logs = reads.log_counts(random.poisson(6e-6 * sizes, (20_000, 2)), sizes)
    assert_allclose(logs.mean(axis=0), np.log2(6), atol=0.02)


@pytest.mark.parametrize(("fold", "depth"), [(3, 1), (2, 0.003)], ids=["alone", "with failed libraries"])
def test_a_one_sided_change_does_not_drag_the_other_genes(compared, counts, means, fold, depth):
    expected = means(3000, 12) * np.tile([depth, 1, 1, 1, 1, 1], 2)
    expected[:900, :6] *= fold
    comparison = compared(counts(expected), 6, "counts").comparison
    assert abs(np.median(comparison.log2_fold_change[900:][comparison.tested[900:]])) < 0.025


@pytest.mark.parametrize("genes", [40, 60, 110, 2000])
def test_two_fifths_of_any_table_may_change_one_way(compared, counts, means, genes):
    expected, changed = means(genes, 12), 2 * genes // 5
    expected[:changed, :6] *= 3
    assert abs(np.median(compared(counts(expected), 6, "counts").comparison.log2_fold_change[changed:])) < 0.1


def test_what_the_libraries_of_a_pair_share_does_not_move_their_sizes(means, random):
    libraries = random.poisson(means(3000, 3) * random.lognormal(2, 1, (3000, 3)))
    part = random.binomial(libraries, 0.3)
    both, design = (
        np.hstack([part, libraries - part]) * 1.0,
        Design.of_groups("aaabbb", ("a", "b"), pair="xyzxyz"),
    )
    genes = np.ones(3000, bool)
    sizes = reads.effective_sizes(both, genes, both.sum(axis=0), design, Controls(~genes))
    assert_allclose(sizes[:3] / sizes[3:], 3 / 7, rtol=0.003)


@pytest.mark.parametrize("dispersion", [0.01, 0.1])
def test_a_counts_weight_is_the_precision_of_its_logarithm(prepared, counts, means, dispersion):
    expected = means(2000, 12) * np.tile([0.3, 1, 3], 4)
    weights = prepared(counts(expected, dispersion), 6, "counts")[0].weights
    ratios = weights * (1 / expected + dispersion)
    for part in (expected > 10) & (expected < 30), expected > 1000:
        assert np.median(ratios[part]) == pytest.approx(1, abs=0.15)


def test_a_failed_library_does_not_drag_the_weights_of_its_group(prepared, counts, means):
    expected = means(2000, 6) * [0.001, 1, 1, 1, 1, 1]
    expression, _ = prepared(counts(expected), 3, "counts")
    faint = expression.weights[expression.testable & (expected[:, 1] < 40)]
    assert np.median(faint[:, 1] / faint[:, 3]) == pytest.approx(1, abs=0.1)


def test_faint_genes_keep_their_error_rate_where_depths_differ(compared, counts, means):
    expected = means(4000, 16) * np.repeat([0.1, 1], [4, 12])
    p_values = compared(counts(expected), 4, "counts").comparison.p_value
    for part in (expected[:, -1] > 30) & (expected[:, -1] < 100), expected[:, -1] > 500:
        assert np.mean(p_values[part] < 0.05) == pytest.approx(0.05, abs=0.025)


def test_one_deep_library_does_not_distort_the_weights(prepared, counts, means):
    expected = means(2000, 6) * [30, 1, 1, 1, 1, 1]
    weights = prepared(counts(expected, 0.1), 3, "counts")[0].weights
    assert np.median(weights * (1 / expected + 0.1)) == pytest.approx(1, abs=0.1)


def test_too_few_reads_everywhere_is_not_blamed_on_a_cut(compared, random):
    notes = compared(random.poisson(1, (500, 6)), 3, "counts").notes
    assert any("No gene has enough reads" in note for note in notes)


@pytest.mark.parametrize("trim", [0.05, 0.3])
def test_tmm_trims_by_the_mean_rank_of_ties(trim):
    random = np.random.default_rng(0)
    for size in range(1, 120):
        values = random.integers(0, random.integers(1, 12), size).astype(float)
        ranks, first = rankdata(values), int(size * trim) + 1
        assert (_central(values, trim) == (ranks >= first) & (ranks <= size + 1 - first)).all()
