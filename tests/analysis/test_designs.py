"""The questions, and the roles of the sheet's columns, through the library and the command line."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from pandas.testing import assert_frame_equal

import mixsieve
from mixsieve import InputError, Settings
from mixsieve.cli.commands import mixsieve as command
from mixsieve.cli.spelling import command_line
from mixsieve.narrative.summary import methods_text, summarise
from mixsieve.report.gene_plots import gene_plot
from mixsieve.report.plots import Line

CASES = Path(__file__).parents[1] / "cases"
KO = {"contrast": ("ko", "wt")}
QUESTIONS = {
    "covariate": KO | {"covariates": "age"},
    "by": KO | {"by": "time"},
    "anova": {"anova": True, "group": ("group", "time")},
    "anova by": {"anova": True, "by": "time"},
    "trend": {"trend": "time", "blocks": "group"},
    "trend by": {"trend": "time", "by": "group"},
    "replicates": KO | {"subject": "mouse"},
    "repeated": KO | {"by": "time", "subject": "mouse"},
    "combined": {"group": ("group", "time"), "contrast": ("ko_8", "wt_8")},
}


@pytest.fixture
def study():
    """4 v 4 mice at 3 times. Genes 0-29 are up in `ko`, 30-59 rise with time, and 60-89 do so in `ko` alone."""
    random = np.random.default_rng(0)
    sheet = pd.DataFrame({"group": np.repeat(["ko", "wt"], 12), "time": [0, 4, 8] * 8})
    sheet["mouse"], sheet["age"] = [f"m{n // 3}" for n in range(24)], random.integers(20, 70, 24)
    sheet["pair"], sheet.index = [f"p{n % 12}" for n in range(24)], [f"s{n:02}" for n in range(24)]
    values = random.normal(8, 1.5, (600, 1)) + random.normal(0, 0.25, (600, 24))
    values[:30] += 1.5 * (sheet["group"] == "ko").to_numpy()
    values[30:60] += sheet["time"].to_numpy() / 4
    values[60:90] += (sheet["time"] / 4 * (sheet["group"] == "ko")).to_numpy()
    return pd.DataFrame(values, [f"g{n:03}" for n in range(600)], sheet.index), sheet.astype(str)


def found(comparison):
    """The share of each planted thirty that is listed, and the number of other genes."""
    return [
        *comparison.significant[:90].reshape(3, 30).mean(axis=1).round(),
        comparison.significant[90:].sum() > 12,
    ]


@pytest.mark.parametrize("method", [{}, {"test": "moderated"}, {"test": "t", "percent": 2}])
@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("covariate", {"ko vs wt": [1, 0, 1]}),
        ("combined", {"ko_8 vs wt_8": [1, 0, 1]}),
        ("replicates", {"ko vs wt": [1, 0, 1]}),
        ("anova", {"ANOVA of group and time": [1, 1, 1]}),
        (
            "anova by",
            {"ANOVA of group in time 0": [1, 0, 0], "ANOVA of group: interaction with time": [0, 0, 1]},
        ),
        ("trend", {"trend with time": [0, 1, 1]}),
        (
            "trend by",
            {
                "trend with time in group wt": [0, 1, 0],
                "trend with time: interaction with group (ko vs wt)": [0, 0, 1],
            },
        ),
        *(
            (
                name,
                {
                    "ko vs wt in time 0": [1, 0, 0],
                    "ko vs wt in time 8": [1, 0, 1],
                    "ko vs wt: interaction with time": [0, 0, 1],
                },
            )
            for name in ("by", "repeated")
        ),
    ],
)
def test_each_question_finds_its_own_genes(study, question, expected, method):
    answers = {
        each.name: found(each)
        for each in mixsieve.compare(*study, **QUESTIONS[question], **method).comparisons
    }
    assert {name: answers[name] for name in expected} == {
        name: [*sets, False] for name, sets in expected.items()
    }


@pytest.mark.parametrize("question", QUESTIONS)
def test_no_order_changes_a_bit(study, question):
    matrix, sheet = study
    matrix.iloc[::7, 3] = np.nan
    shuffled = matrix.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    first, second = (
        mixsieve.compare(*each, **QUESTIONS[question]) for each in (study, (shuffled, sheet[::-1]))
    )
    assert_frame_equal(first.results, second.results, check_exact=True)


@pytest.mark.parametrize("question", ["anova", "trend by", "repeated", "covariate"])
def test_the_command_and_the_record_repeat_it(study, question, tmp_path):
    files = tmp_path / "matrix.tsv", tmp_path / "sheet.tsv"
    for table, file in zip(study, files, strict=True):
        table.to_csv(file, sep="\t", index_label="id")
    analysis = mixsieve.compare(*files, **QUESTIONS[question])
    mixsieve.save(analysis, tmp_path / "library", report=False)
    words = command_line(analysis.study, analysis.settings, tmp_path / "typed").split()[1:]
    done = CliRunner().invoke(command, [*words, "--no-report"])
    assert done.output.startswith(f"Design    {summarise(analysis)[0][1]}\n")
    assert len({(tmp_path / name / "results.tsv").read_bytes() for name in ("library", "typed")}) == 1
    assert_frame_equal(mixsieve.rerun(tmp_path / "typed" / "run.json").results, analysis.results)
    steps = json.loads((tmp_path / "typed" / "run.json").read_text())["steps"]
    assert {"Design", "Precision", "Test", "Weights", "Error control"} <= {step["name"] for step in steps}


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        (KO, "ko against wt: 12 against 12 samples"),
        (KO | {"blocks": "pair"}, "ko against wt, paired by pair: 12 pairs"),
        (
            KO | {"blocks": "time", "covariates": "age"},
            "ko against wt, allowing for time (3 values) and age (as a slope)",
        ),
        (QUESTIONS["replicates"], "with replicates of each mouse: 4 against 4 subjects in 24 samples"),
        (QUESTIONS["repeated"], "within each time and between them, with repeated measures of each mouse"),
        (QUESTIONS["anova"], "any difference among the 6 groups: 24 samples (groups from group and time)"),
        (QUESTIONS["trend"], "the trend with time, allowing for group (2 values): 24 samples"),
    ],
)
def test_a_sentence_reads_the_design_back(study, options, sentence):
    topic, said = summarise(mixsieve.compare(*study, **options))[0]
    assert (topic, sentence in said) == ("Design", True)


def test_the_methods_name_the_f_test_for_the_tests_that_had_one(study):
    text = methods_text(mixsieve.compare(*study, **QUESTIONS["repeated"]))
    assert "For ko vs wt: interaction with time: Genes were tested by the adjusted F-test." in text
    assert "ko (n = 4 subjects)" in text


@pytest.mark.parametrize(
    ("case", "flags", "said"),
    [
        ("covariate_a", "--covariate age", "allowing for age (as a slope): 6 against 6 samples"),
        ("covariate_a", "--block age", "use --covariate instead"),
        ("covariate_a", "--covariate age_text", "use --block"),
        ("nested_a", "--subject patient", "3 against 3 subjects"),
        ("nested_a", "--block patient", "use --subject for `patient`"),
    ],
)
def test_the_cases_of_a_covariate_and_of_replicates(case, flags, said, tmp_path):
    files = [str(CASES / f"{case}.tsv"), "--samples", str(CASES / f"{case}.samples.tsv"), "-o", str(tmp_path)]
    done = CliRunner().invoke(
        command, ["compare", *files, "--contrast", "ko", "wt", "--no-report", *flags.split()]
    )
    assert said in done.output
    assert done.exit_code == 2 * said.startswith("use")
    if not done.exit_code:
        results = pd.read_csv(tmp_path / "results.tsv", sep="\t", index_col=0)
        results = results.loc[pd.read_csv(files[0], sep="\t", index_col=0).index]
        assert results["significant"][:30].sum() >= 29
        # At 5%, 1.6 false genes are expected beside 30 true ones, and more than 5 once in 150 lists.
        assert results["significant"][30:].sum() <= 5
        assert results["log2_fold_change"][:30].mean() == pytest.approx(2, abs=0.15)


@pytest.mark.parametrize(
    ("name", "cells", "measured"),
    [
        ("x", [n % 12 + 101 for n in range(24)], False),
        ("x", [1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3] * 2, False),
        ("x", [240105] * 3 + [240219] * 12 + [240301] * 9, False),
        ("patient", [7, 7, 7, 12, 19, 19, 23, 31, 44, 50, 52, 60] * 2, False),
        ("x", [7, 7, 7, 12, 19, 19, 23, 31, 44, 50, 52, 60] * 2, True),
        ("x", [f"{7 + n % 17 / 10:.1f}".replace(".", ",") for n in range(24)], True),
        ("x", range(1, 25), True),
        ("Age (weeks)", [8, 9, 10, 11, 12, 13] * 4, True),
    ],
)
def test_a_block_of_numbers_is_refused_only_if_it_looks_measured(study, name, cells, measured):
    matrix, sheet = study
    sheet[name] = list(map(str, cells))
    if measured:
        with pytest.raises(InputError, match=r"looks like a measurement.*covariates="):
            mixsieve.compare(matrix, sheet, **KO, blocks=name)
    else:
        assert mixsieve.compare(matrix, sheet, **KO, blocks=name).comparison.significant[:30].all()


def test_a_decimal_comma_gives_the_same_slope(study):
    matrix, sheet = study
    point, comma = (sheet.assign(age=sheet["age"] + mark + "5") for mark in ".,")
    assert_frame_equal(
        *(mixsieve.compare(matrix, each, **QUESTIONS["covariate"]).results for each in (point, comma))
    )


def test_a_sample_alone_in_its_pair_is_named_and_not_counted(study):
    matrix, sheet = study
    sheet.loc["s00", "pair"] = "po"
    analysis = mixsieve.compare(matrix, sheet, **KO, blocks="pair")
    assert "`s00`, `s12`: no other sample shares the `pair` `po`, `p0`" in analysis.notes[0]
    assert analysis.design.sizes == {"ko": 11, "wt": 11}
    assert "11 pairs" in summarise(analysis)[0][1]
    without = mixsieve.compare(matrix, sheet, **KO, blocks="pair", exclude=["s00", "s12"])
    assert_frame_equal(analysis.results, without.results)


def test_a_pair_of_one_group_is_named_and_not_counted(study):
    matrix, sheet = study
    sheet.loc["s00", "group"] = "wt"
    analysis = mixsieve.compare(matrix, sheet, **KO, blocks="pair")
    assert any("Not counted: 2 samples, `s00`, `s12`" in note for note in analysis.notes)
    assert summarise(analysis)[-1][1].startswith("ko (11) vs wt (11)")


@pytest.mark.parametrize(
    ("column", "cell", "options", "note"),
    [
        ("group", "kp", {"anova": True}, "`s00`: a group needs two samples, and `kp` had one"),
        ("time", "1", QUESTIONS["by"], "`s00`: not all that is compared has 2 samples at `time` `1`"),
        ("time", "", QUESTIONS["trend"], "1 sample with no `time` in `the sample sheet`: `s00`"),
    ],
)
def test_a_sample_that_no_test_can_use_is_left_out_by_name(study, column, cell, options, note):
    matrix, sheet = study
    sheet.loc["s00", column] = cell
    analysis = mixsieve.compare(matrix, sheet, **options)
    assert note in analysis.notes[0]
    assert "s00" not in analysis.expression.samples


def test_a_column_that_may_be_meant_otherwise_is_pointed_out(study):
    matrix, sheet = study
    assert "no account of the groups in `group`" in mixsieve.compare(*study, trend="time").notes[0]
    batch = mixsieve.compare(matrix, sheet.assign(batch=sheet["time"]), **KO, covariates="batch")
    assert "`batch` were given one slope" in batch.notes[0]
    assert "Each number of `time`" in mixsieve.compare(*study, **KO, blocks="time").notes[0]
    numbered = mixsieve.compare(matrix, sheet.assign(mouse=np.arange(24) // 3 % 4), **QUESTIONS["repeated"])
    assert "Samples of different groups share a `mouse`" in numbered.notes[0]
    assert (
        "changes nothing"
        in mixsieve.compare(matrix, sheet.assign(age="3"), **QUESTIONS["covariate"]).notes[0]
    )
    sheet.loc["s00", "group"] = "ko."
    assert "`ko.` has one sample" in mixsieve.compare(matrix, sheet, **KO).notes[0]


def test_a_long_time_course_and_groups_that_are_numbers_work(study):
    matrix, sheet = study
    course = sheet.assign(time=[0, 0, 1, 1, 2, 2, 12, 12, 24, 24, 72, 72] * 2, group=np.repeat([10, 0], 12))
    assert len(mixsieve.compare(matrix, course, contrast=(10, 0), by="time").comparisons) == 7


def test_a_contrast_counts_only_the_pairs_that_bear_on_it(study):
    matrix, sheet = study
    sheet.loc[:"s04", "group"] = "het"
    lines = summarise(mixsieve.compare(matrix, sheet, contrasts=[("ko", "wt"), ("het", "wt")], blocks="pair"))
    assert [said.partition(":")[0] for _, said in lines[-2:]] == ["ko (7) vs wt (7)", "het (5) vs wt (5)"]


def test_a_second_subject_is_refused():
    done = CliRunner().invoke(
        command, ["compare", "m", "-o", "x", "--anova", "--subject", "a", "--subject", "b"]
    )
    assert "takes one column" in done.output


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({}, {}, "Say what to test"),
        (
            {"x": list("aaaabbbbcccc" + "d" * 12)},
            KO | {"blocks": "x"},
            "do not leave out a column of patients",
        ),
        (
            {"x": [0, *range(23)], "y": [1, 2] * 12},
            KO | {"subject": "x", "blocks": "y"},
            "use up every difference",
        ),
        (
            {"x": [1, 2, *range(3, 13), 1, 2, *range(13, 23)]},
            KO | {"by": "x"},
            "Most samples would be left out",
        ),
        ({}, KO | {"blocks": "mouse", "by": "time"}, "Each `mouse` belongs to one group.*subject="),
        (
            {"x": np.repeat(range(8), 3) // 2},
            {"trend": "x", "blocks": "mouse"},
            "one value of `x`.*subject=",
        ),
        ({"x": list("abcdefghijklmnopqrstuvwx")}, KO | {"blocks": "x"}, "Each sample has a `x` of its own"),
        ({"x": ["a"] * 12 + ["b"] * 12}, KO | {"blocks": "x"}, "no value of `x` has samples of both groups"),
        ({"x": ["a"] * 12 + ["b"] * 12}, KO | {"subject": "x"}, "`ko` has 1 subject"),
        ({"x": [1] * 12 + [2] * 12}, KO | {"covariates": "x"}, "confounded with `x`: its numbers"),
        ({"x": [1] * 12 + [2] * 12}, KO | {"trend": "x"}, "confounded with the trend"),
        (
            {"x": ["a"] * 12 + ["b"] * 12},
            KO | {"by": "x"},
            "at least two of its values need 2 samples of both",
        ),
        ({"x": [5] * 24}, {"trend": "x"}, "needs samples that differ in `x`"),
        ({"x": ["a"] * 24}, {"group": "x", "anova": True}, "two or more"),
        ({"x": ["4 h", "8 h"] * 12}, {"trend": "x"}, "gives `4 h` as the `x` of `s00`"),
        ({"x": ["1,000", "10"] * 12}, {"trend": "x"}, "gives `1,000`"),
        ({"x": ["", "10"] * 12}, KO | {"covariates": "x"}, "no `x` for 12 samples"),
        (
            {"x": ["a_b", "a"] * 12, "y": ["c", "b_c"] * 12},
            {"group": ["x", "y"], "anova": True},
            "make the group `a_b_c`",
        ),
        (
            {"x": list("aabbbbcc") * 3},
            KO | {"blocks": "x", "subject": "X"},
            "as a block, and again as the subject",
        ),
        ({}, {"anova": True, "test": "welch"}, "only compares two groups"),
        (
            {"x": list("aaaaaabbbbbbbbbbbbcccccc"), "y": list("uuuuuuvvvvvvuuuuuuvvvvvv")},
            KO | {"blocks": ["x", "y"]},
            "together these columns",
        ),
    ],
)
def test_a_design_that_cannot_work_is_explained(study, columns, options, message):
    matrix, sheet = study
    with pytest.raises(InputError, match=message):
        mixsieve.compare(matrix, sheet.assign(**columns), **options)


def test_a_model_that_leaves_no_noise_is_refused(study):
    matrix, sheet = study
    with pytest.raises(InputError, match="nothing is left to measure the noise"):
        mixsieve.compare(matrix, sheet.iloc[[0, 1, 12, 13]], **KO, covariates=["time", "age"])


@pytest.mark.parametrize("question", ["anova", "repeated", "trend"])
def test_a_reference_serves_every_question(study, question, tmp_path):
    matrix, sheet = study
    random, sds = np.random.default_rng(1), np.exp(np.linspace(-2, 1, 600)[np.arange(600) * 7 % 600, None])
    past = pd.DataFrame(
        matrix.mean(axis=1).to_numpy()[:, None] + sds * random.normal(size=(600, 60)), matrix.index
    )
    reference = mixsieve.build_reference(
        [past.add_prefix("old")], tmp_path / "past.parquet", normalize="none"
    )
    noisy = matrix + (4 * sds - 1) * matrix.sub(matrix.mean(axis=1), axis=0)
    last = mixsieve.compare(noisy, sheet, reference=reference, **QUESTIONS[question]).comparisons[-1]
    assert last.scores.used_reference
    alone = mixsieve.compare(noisy, sheet, **QUESTIONS[question]).comparisons[-1]
    assert last.significant[60:90].sum() > 20
    assert last.significant[90:].sum() <= alone.significant[90:].sum()
    assert 0.03 < np.mean(last.scores.p_value[90:] < 0.05) < 0.07


def test_each_question_has_its_plot_of_a_gene(study):
    def lines(options, **wanted):
        plot = gene_plot(mixsieve.compare(*study, **options), 60)
        return [
            each for each in plot.layers if isinstance(each, Line) and wanted.items() <= vars(each).items()
        ]

    (pairs,) = lines(KO | {"blocks": "pair"}, thin=True)
    assert np.isnan(pairs.x).sum() == 11
    assert lines(QUESTIONS["by"] | {"blocks": "pair"}, thin=True)
    assert lines({"trend": "time", "blocks": "mouse"}, thin=True)
    slopes = [np.diff(each.y)[0] / np.diff(each.x)[0] for each in lines(QUESTIONS["trend by"])]
    assert slopes == pytest.approx([0, 0.25], abs=0.06)
    wt, ko = lines(QUESTIONS["by"], role="group")
    assert ko.y - wt.y == pytest.approx([0, 1, 2], abs=0.5)
    assert [each.x.max() > 50 for each in lines(QUESTIONS["covariate"])] == [True, True]


def test_keywords_win_over_settings_also_with_a_default(study):
    settings = Settings(contrasts=[("wt", "ko")], fdr=0.2, k=2, blocks="pair")
    mixed = mixsieve.compare(*study, settings=settings, k=None, **KO).settings
    assert mixed == Settings(contrasts=[("ko", "wt")], fdr=0.2, blocks="pair")
