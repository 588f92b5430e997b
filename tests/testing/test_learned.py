from dataclasses import replace

import numpy as np
import pytest

from mixsieve.fdr.qvalues import q_values
from mixsieve.model.design import Design
from mixsieve.model.linear import fit_model
from mixsieve.reference.gene_summary import ReferenceSummary
from mixsieve.testing.learned import reference_test
from mixsieve.testing.moderated import moderated

GENES = 4000
RNG = np.random.default_rng(0)
LEVEL = RNG.uniform(4, 12, GENES)
USUAL = RNG.lognormal(-3, 1, GENES)
LOADINGS = RNG.normal(0, 0.25, (GENES, 4))
REFERENCE = ReferenceSummary(LEVEL, 2 * USUAL, USUAL, USUAL, RNG.normal(size=(GENES, 3)), LOADINGS)


def experiment(n, seed=1, *, changed=0, drift=0):
    """Variances are 3 × the reference's, scattered with 10 df. The first `changed` genes move by 3 SD."""
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=(GENES, 2 * n)) + drift * LOADINGS @ rng.normal(size=(4, 2 * n))
    noise[:changed, :n] += 3
    return LEVEL[:, None] + noise * np.sqrt(3 * USUAL * 10 / rng.chisquare(10, GENES))[:, None]


def effects_of(values, *, paired=False):
    n = values.shape[1] // 2
    blocks = {"pair": tuple(map(str, range(n))) * 2} if paired else {}
    return fit_model(values, Design.of_groups("a" * n + "b" * n, ("a", "b"), **blocks)).effects[0]


def test_the_prior_is_recovered_on_another_scale():
    prior = reference_test(effects_of(experiment(4)), REFERENCE).prior
    assert np.median(prior.variance / USUAL) == pytest.approx(3, rel=0.05)
    assert prior.df == pytest.approx(10, rel=0.2)


@pytest.mark.parametrize(("n", "paired"), [(2, False), (3, False), (3, True), (20, False)])
@pytest.mark.parametrize("drift", [0, 1])
def test_null_p_values_are_calibrated(n, paired, drift):
    runs = [effects_of(experiment(n, seed, drift=drift), paired=paired) for seed in range(12)]
    p = np.array([reference_test(effects, REFERENCE).p_value for effects in runs])
    assert 0.002 < (p < 0.01).mean() < 0.012
    assert (p < 0.5).mean() == pytest.approx(0.5, abs=0.06)
    assert sum(q_values(run).min() < 0.05 for run in p) <= 1


def test_a_good_reference_finds_more():
    effects = effects_of(experiment(2, changed=200, drift=1))
    best = np.argsort(-reference_test(effects, REFERENCE).rank_score)[:200]
    assert (best < 200).sum() > 1.15 * (np.argsort(moderated(effects).p_value)[:200] < 200).sum()


@pytest.mark.parametrize("rows", [RNG.permutation(GENES), np.full(GENES, -1), np.zeros(GENES, int)])
def test_a_useless_reference_gives_no_scores(rows):
    effects = effects_of(experiment(3))
    assert reference_test(effects, REFERENCE.align(rows)) is None


def test_a_gene_that_the_reference_lacks_gets_the_moderated_t():
    effects = effects_of(experiment(3))
    rows = np.where(np.arange(GENES) < 100, -1, np.arange(GENES))
    result = reference_test(effects, REFERENCE.align(rows))
    assert (result.p_value[100:] != moderated(effects).p_value[100:]).all()
    np.testing.assert_array_equal(result.p_value[:100], moderated(effects).p_value[:100])
    assert np.isfinite(result.rank_score).all()


def test_a_known_switch_is_less_surprising():
    values = experiment(3)
    values[0, :3] += 8 * np.sqrt(3 * USUAL[0])
    switching = replace(REFERENCE, mixture_variance=USUAL / np.where(np.arange(GENES) < 200, 30, 1))
    steady, switch = (reference_test(effects_of(values), r).p_value[0] for r in (REFERENCE, switching))
    assert switch > 30 * steady


def test_no_difference_has_no_rank_score_however_variable_the_gene():
    values, gene = experiment(2), USUAL.argmax()
    values[gene, :2] = values[gene, 2:]
    assert reference_test(effects_of(values), REFERENCE).rank_score[gene] == 0


def test_gaps_ties_and_flat_genes_in_any_row_order():
    values = experiment(3).round(1)
    values[np.random.default_rng(2).random(values.shape) < 0.25] = np.nan
    values[:50] = 5
    order = np.random.default_rng(3).permutation(GENES)
    effects = effects_of(values)
    scores = reference_test(effects, REFERENCE)
    shuffled = reference_test(effects_of(values[order]), REFERENCE.take(order))
    for name in "statistic", "p_value", "rank_score":
        column = getattr(scores, name)
        np.testing.assert_array_equal(vars(shuffled)[name], column[order])
        np.testing.assert_array_equal(np.isnan(column), np.isnan(effects.difference))


def test_too_few_genes_to_learn_from():
    few = np.arange(60)
    assert reference_test(effects_of(experiment(3)[few]), REFERENCE.take(few)) is None
