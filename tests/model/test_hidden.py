import numpy as np
import pytest
from numpy.testing import assert_allclose

from mixsieve.model.hidden import alignment_of, find_factors


@pytest.fixture
def random():
    return np.random.default_rng(0)


def factors_of(values, sd=1.0):
    residuals = values - values.mean(axis=1, keepdims=True)
    return find_factors(residuals, np.arange(len(values)), sd * np.ones(len(values)), values.shape[1] - 1)


def with_batch(random, genes=3000, samples=20, strength=1.0):
    batch = random.normal(size=samples)
    return random.normal(size=(genes, samples)) + np.outer(random.normal(0, strength, genes), batch), batch


@pytest.mark.parametrize("shape", [(100, 10), (3000, 20), (40, 100)])
def test_independent_genes_lose_next_to_nothing_to_factors(random, shape):
    assert np.mean([factors_of(random.normal(size=shape)).shared.sum() for _ in range(20)]) < 0.02


@pytest.mark.parametrize(("genes", "samples"), [(3000, 20), (60, 100)])
def test_a_batch_is_found(random, genes, samples):
    values, batch = with_batch(random, genes, samples)
    factors = factors_of(values)
    assert len(factors.scores) == 1
    assert abs(np.corrcoef(factors.scores[0], batch)[0, 1]) > 0.97
    assert np.linalg.norm(factors.scores) == pytest.approx(1)
    assert factors.variance_share[0] == pytest.approx(0.5, abs=0.15)


def test_one_wild_gene_is_no_factor(random):
    sd = np.append(1000, np.ones(2999))
    assert factors_of(random.normal(size=(3000, 20)) * sd[:, None], sd).shared.sum() < 0.02


def test_a_faint_factor_is_taken_out_in_part_and_a_strong_one_almost_whole(random):
    faint, strong = (factors_of(with_batch(random, strength=each)[0]).shared[0] for each in (0.15, 2))
    assert 0 < faint < 0.4
    assert 0.9 < strong < 1


def test_what_is_left_without_a_factor_is_each_genes_own_noise(random):
    values, _ = with_batch(random, samples=8, strength=2)
    factors = factors_of(values)
    variance, df = factors.without(values.var(axis=1, ddof=1), np.full(3000, 7.0), np.ones(1))
    assert_allclose(df, 6)
    assert variance.mean() == pytest.approx(1, abs=0.05)


def test_the_lean_of_shuffled_labels_is_standard_normal(random):
    leans = []
    for _ in range(150):
        values, _ = with_batch(random, genes=200, samples=21)
        leans.append(alignment_of(factors_of(values[:, 1:]), values[:, 0], np.ones(200)).z[0])
    assert np.std(leans) == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize(("z", "least", "most"), [(0, 0.99, 1), (-1, 0.8, 1), (2.5, 0, 0.1), (-5, 0, 1e-6)])
def test_a_lean_that_chance_explains_is_removed_and_a_larger_one_stays(random, z, least, most):
    factors = factors_of(with_batch(random)[0])
    lean = alignment_of(
        factors, z / np.sqrt(19) * factors.loadings[0] + random.normal(size=3000), np.ones(3000)
    )
    assert lean.z[0] == pytest.approx(z, abs=0.1)
    assert least <= lean.removed[0] / factors.shared[0] <= most


def test_changed_genes_that_share_a_factor_do_not_set_its_lean(random):
    factors = factors_of(with_batch(random)[0])
    effect = random.normal(size=3000)
    effect[np.argsort(factors.loadings[0])[-150:]] += 8
    assert abs(alignment_of(factors, effect, np.ones(3000)).z[0]) < 0.1
