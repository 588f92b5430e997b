"""A design is set up with no formula, and read back."""

from pathlib import Path

import pytest

from mixsieve.report.plots import Line

CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture
def card(user, write_study, tmp_path):
    sheet = tmp_path / "sheet.csv"
    ages = [31, 45, 52, 38, 60, 41, 57, 33, 48, 36, 55, 62]
    rows = [f"s{n},{'ko' if n > 5 else 'wt'},{n % 3 * 4},m{n // 3},p{n % 6},{ages[n]}" for n in range(12)]
    sheet.write_text("\n".join(["sample,group,time,mouse,pair,age", *rows]))
    user.drop(write_study(samples=[f"s{n}" for n in range(12)]))
    card = user.go("Samples").comparisons
    user.drop(sheet)
    return card


def test_pairs_are_read_back_and_joined_in_a_genes_plot(user, card):
    user.tick_in(card.blocks, "pair")
    assert card.sentence.text() == "ko against wt, paired by pair: 6 pairs"
    assert any(isinstance(layer, Line) and layer.thin for layer in user.go("Results").gene.plot.layers)


@pytest.mark.parametrize(("column", "control"), [("age", "Measurements"), ("mouse", "Same subject")])
def test_a_wrong_block_points_to_the_control_that_takes_it(user, card, column, control):
    user.tick_in(card.blocks, column)
    assert f"use “{control}”" in user.error
    assert user.analysis.settings.blocks == ()


def test_a_subject_that_was_found_can_be_overruled(user):
    user.open(CASES / "techreps.tsv", CASES / "techreps.samples.tsv")
    card = user.go("Samples").comparisons
    assert "replicates of each patient" in card.sentence.text()
    assert any("(“None” under “Same subject”" in note for note in user.window.notes.texts)
    user.choose(card.subject, "none")
    assert "6 against 6 samples" in card.sentence.text()


def test_a_batch_that_equals_the_groups_stands_above_the_results(user):
    user.open(CASES / "batch.tsv", CASES / "batch.samples.tsv")
    user.choose(user.go("Samples").comparisons.group, "group")
    assert user.go("Results").warning.text().startswith("“batch” and “group” cannot be told apart")


def test_a_measurement_a_subject_and_an_interaction(user, card):
    user.tick_in(card.covariates, "age")
    user.choose(card.subject, "mouse")
    user.choose(card.by, "time")
    assert "allowing for age (as a slope), with repeated measures of each mouse" in card.sentence.text()
    results = user.go("Results")
    user.choose(results.controls.contrast, "ko vs wt: interaction with time")
    assert results.overview.plot.x.label == "Largest log2 difference"
    assert results.gene.plot.x.label == "time"


def test_a_trend_takes_its_column_from_another_role_and_gives_way_to_groups_again(user, card):
    user.tick_in(card.covariates, "age")
    user.choose(card.question, "trend")
    assert (user.analysis.settings.trend, card.group.isVisible()) == ("time", False)
    user.choose(card.trend, "age")
    user.tick_in(card.blocks, "group")
    assert card.sentence.text() == "the trend with age, allowing for group (2 values): 12 samples"
    assert user.go("Results").gene.plot.x.label == "age"
    user.go("Samples")
    user.choose(card.question, "contrasts")
    assert card.sentence.text().startswith("ko against wt: 6 against 6")


def test_groups_are_combined_for_an_anova(user, card):
    user.choose(card.question, "anova")
    user.tick_in(card.combined, "mouse")
    assert user.analysis.design.sizes == {"ko_m2": 3, "ko_m3": 3, "wt_m0": 3, "wt_m1": 3}
    results = user.go("Results")
    assert results.table.fields[5].text(results.table.genes[0]) == "Yes"


def test_a_trend_with_no_numbers_says_what_to_add(grouped):
    card = grouped.go("Samples").comparisons
    grouped.choose(card.question, "trend")
    assert "column of numbers" in grouped.error
    assert card.question.value == "contrasts"


def test_a_trend_starts_with_a_column_that_can_work(user, card):
    user.tick_in(card.blocks, "time")
    user.choose(card.question, "trend")
    assert (user.analysis.settings.trend, user.analysis.settings.blocks) == ("age", ("time",))
