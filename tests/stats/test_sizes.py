"""Intervals, shrunken changes, power and values without the batch. frozen/sizes.R names the versions of R's part."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special, stats

from mixsieve import InputError, compare
from mixsieve.analysis import analyse
from mixsieve.fdr import q_values
from mixsieve.model import Design, Factor
from mixsieve.model.batches import batches_of, without_batches
from mixsieve.narrative.sizes import genes_beyond, grant_sentence
from mixsieve.stats.power import power
from mixsieve.stats.sizes import ChangeMixture, shrink

FROZEN = Path(__file__).parent / "frozen"
IN_R = pd.read_csv(FROZEN / "sizes.tsv.gz", sep="\t", index_col=["study", "id"])
VALUES = pd.read_csv(FROZEN / "limma_values.tsv.gz", sep="\t", index_col=["study", "id"])
SHEET = pd.read_csv(FROZEN / "limma_sheet.tsv", sep="\t")
SIZES = ["ci_low", "ci_high", "shrunken_log2_fold_change"]
TWO = {"contrast": ("b", "a")}


def run(study="logs", sheet=SHEET, **options):
    return compare(VALUES.loc[study] if isinstance(study, str) else study, sheet, max_k=2, **options)


@pytest.mark.parametrize("study", ["counts", "logs", "gaps"])
def test_limmas_intervals_and_values_without_the_batch_equal_r(study):
    analysis, in_r = run(study, **TWO, method="limma", blocks="batch", covariates="age"), IN_R.loc[study]
    ours = analysis.results.loc[in_r.index]
    # Where the groups cannot be told from the other terms, R drops the last column.
    assert_allclose(ours[SIZES[:2]], in_r[["low", "high"]], rtol=1e-6, atol=1e-7)
    cleaned = analysis.without_batch.loc[in_r.index]
    assert_allclose(cleaned.mean(axis=1), analysis.normalized.loc[in_r.index].mean(axis=1))
    # limma moves each gene's level too.
    gaps = (cleaned - in_r[cleaned.columns])[ours.ci_low.notna()]
    assert len(gaps) > 150
    assert (gaps.max(axis=1) - gaps.min(axis=1)).max() < 1e-5


@pytest.mark.parametrize(
    "options",
    [
        *(TWO | {"test": test} for test in ("adjusted", "t", "welch", "moderated", "cyber-t")),
        TWO | {"blocks": "pair"},
        TWO | {"subject": "pair"},
        TWO | {"percent": 30},
        {"trend": "age"},
    ],
    ids=str,
)
@pytest.mark.parametrize("study", ["counts", "gaps"])
def test_the_interval_gives_the_p_value_back(study, options):
    found = run(study, **options).comparison
    low, high = (end[found.tested] for end in found.interval)
    t = (high + low) / (high - low) * stats.t.ppf(0.975, found.scores.df)
    assert_allclose(2 * stats.t.sf(np.abs(t), found.scores.df), found.p_value[found.tested], rtol=1e-8)
    assert_array_equal(np.isfinite(found.shrunken_log2_fold_change), found.tested)


@pytest.mark.parametrize("options", [{"anova": True}, TWO | {"test": "fold"}, TWO | {"test": "regularized"}])
def test_no_t_test_means_no_sizes_and_no_plan(options):
    analysis = run(**options)
    assert list(analysis.results)[-3:] == SIZES
    assert analysis.results[SIZES].isna().all(axis=None)
    with pytest.raises(InputError, match="two groups"):
        _ = analysis.power
    with pytest.raises(InputError, match="no blocks or covariates"):
        _ = analysis.without_batch


@pytest.mark.parametrize("changed", [0, 0.2, 1])
def test_the_mixture_is_the_likeliest_and_does_as_well_as_the_true_one(changed):
    random = np.random.default_rng(1)
    truth, error = random.normal(size=4000) * (random.random(4000) < changed), random.uniform(0.1, 1, 4000)
    change = random.normal(truth, error)
    mixture, shrunken = shrink(change, error)
    densities = stats.norm.pdf(change, scale=np.hypot(mixture.sds[:, None], error))

    def misfit(logs):
        weights = special.softmax(logs)
        return -np.log(weights @ densities).sum() - 9 * special.log_softmax(logs)[0]

    assert misfit(np.log(mixture.weights)) < optimize.minimize(misfit, 0 * mixture.sds).fun + 0.05
    moved = changed * stats.norm.pdf(change, scale=np.hypot(1, error))
    best = change / (1 + error**2) * moved / (moved + (1 - changed) * stats.norm.pdf(change, scale=error))
    assert np.mean((shrunken - best) ** 2) < 2e-3
    assert mixture.beyond(np.ones(1))[0] == pytest.approx(np.mean(np.abs(truth) > 1), abs=0.03)


@pytest.mark.parametrize("seed", range(20))
def test_shrinking_keeps_the_sign_and_has_no_unit(seed):
    random = np.random.default_rng(seed)
    genes = random.choice([1, 2, 30, 500])
    change, error = random.standard_cauchy(genes) * (seed > 1), np.exp(random.normal(0, seed / 3, genes))
    shrunken = shrink(change, error)[1]
    assert (shrunken * change >= 0).all()
    assert (np.abs(shrunken) <= np.abs(change)).all()
    assert_allclose(shrink(change * 1e-6, error * 1e-6)[1], shrunken * 1e-6, rtol=1e-3, atol=1e-12)


def test_a_slopes_unit_does_not_change_how_many_genes_move():
    years, days = (run(sheet=SHEET.assign(age=SHEET.age * unit), trend="age") for unit in (1, 365))
    folds = np.array([1.2, 2])
    assert_allclose(*(genes_beyond(each, each.comparison, folds) for each in (years, days)), rtol=1e-3)


@pytest.mark.parametrize("study", ["counts", "gaps"])
def test_the_order_of_rows_and_columns_changes_no_bit(study):
    values = VALUES.loc[study]
    plain, turned = (run(each, **TWO, blocks="batch") for each in (values, values.iloc[::-1, ::-1]))
    assert_array_equal(plain.results[SIZES].sort_index(), turned.results[SIZES].sort_index())
    assert_array_equal(plain.without_batch, turned.without_batch.iloc[::-1])
    assert plain.power.equals(turned.power)


def twofold(analysis):
    return analysis.power.query("log2_fold_change == 1").share_found


def test_a_new_cut_or_fdr_fits_no_new_mixture():
    first = run(**TWO, percent=20)
    second = analyse(first.study, replace(first.settings, percent=40, fdr=0.01), previous=first)
    assert second.comparison.sizes is first.comparison.sizes
    assert twofold(second)[3] < twofold(first)[3]


@pytest.mark.parametrize(("samples", "fdr"), [(5, 0.05), (10, 0.05), (10, 0.01), (20, 0.1)])
def test_power_is_what_simulated_t_tests_find(samples, fdr):
    random = np.random.default_rng(2)
    variances, changed = 0.25 * 4 / random.chisquare(4, 60_000), np.arange(60_000) < 6000

    def moderated_sds(df):
        return np.sqrt((0.25 * 4 + variances * random.chisquare(df, len(variances))) / (4 + df))

    df = 2.0 * samples - 2
    t = random.normal(changed, np.sqrt(variances * 2 / samples)) / moderated_sds(df) * np.sqrt(samples / 2)
    found = q_values(2 * stats.t.sf(np.abs(t), df + 4), 0.9) <= fdr
    [predicted] = power(1, moderated_sds(6), 10, np.array([samples]), np.array([df + 4]), fdr)
    assert predicted == pytest.approx(found[changed].mean(), abs=0.03)


@pytest.mark.parametrize("paired", [False, True])
def test_a_pilot_predicts_a_larger_study(paired):
    random = np.random.default_rng(3)
    sds, levels = 0.6 * np.sqrt(8 / random.chisquare(8, (12_000, 1))), random.normal(9, 1, (12_000, 1))
    change = (np.arange(12_000) < 1200) * random.choice([-1, 1], 12_000)

    def study(size):
        values = (
            levels + sds * random.normal(size=(12_000, 2 * size)) + np.outer(change, np.repeat([1, 0], size))
        )
        values += paired * np.tile(random.normal(size=(12_000, size)), 2)
        names = [f"s{place}" for place in range(2 * size)]
        sheet = {"sample": names, "group": np.repeat(["b", "a"], size), "pair": 2 * names[:size]}
        frame = pd.DataFrame(values, [f"g{row}" for row in range(12_000)], names)
        return run(frame, pd.DataFrame(sheet), **TWO, blocks=["pair"] * paired, subject="none")

    pilot, found = study(4), study(10).comparison.significant[:1200].mean()
    assert twofold(pilot)[10] == pytest.approx(found, abs=0.05)
    enough = (twofold(pilot) >= 0.8).idxmax()
    said = grant_sentence(pilot, pilot.follow_ups["b vs a"])
    assert f"{enough} {'pairs' if paired else 'samples a group'} are expected" in said


def test_subjects_are_taken_out_only_if_each_has_every_group():
    design = Design.of_groups("aaaabbbb", ("b", "a"))
    crossed, nested = (
        replace(design, subject=Factor("mouse", tuple(each))) for each in ("12341234", "11223344")
    )
    assert batches_of(crossed) == (crossed.subject,)
    assert not batches_of(nested)


def test_blocks_within_a_level_leave_the_levels_difference_in():
    design = replace(
        Design.of_groups("abababab", ("b", "a"), donor="11223344"), by=Factor("sex", tuple("ffffmmmm"))
    )
    wanted = np.array([0.0, 1, 0, 1, 5, 7, 5, 7])
    assert_allclose(
        without_batches((wanted + np.repeat([2, -2, 3, -3], 2))[None], design)[0], wanted, atol=1e-9
    )


def test_the_density_splits_by_true_size_as_a_simulation_does():
    random, mixture = (
        np.random.default_rng(0),
        ChangeMixture(np.array([0, 0.5, 2]), np.array([0.6, 0.3, 0.1])),
    )
    true = random.normal(0, random.choice(mixture.sds, 400_000, p=mixture.weights))
    measured, edges = true + random.normal(0, 0.3, len(true)), np.linspace(-2, 2, 41)
    limits = np.array([0.25, 1])
    split = mixture.by_size(limits, edges[1:] - 0.05, 0.3)
    for place, expected in enumerate(split):
        seen = np.histogram(measured[np.searchsorted(limits, np.abs(true)) == place], edges)[0]
        np.testing.assert_allclose(seen / len(true) / 0.1, expected, atol=0.015)
