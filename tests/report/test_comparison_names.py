import json

import pandas as pd
import pytest

import mixsieve
from mixsieve.analysis.groups import with_question
from mixsieve.model.naming import short_contrasts
from mixsieve.narrative.summary import methods_text, summarise
from mixsieve.report.result_plots import volcano_plot
from mixsieve.report.set_plots import by_comparison_plot

PAIRS = [("case", "control"), ("other", "control")]


def test_long_names_say_what_is_shared_once():
    pairs = [
        ("basal_lactate", "basal_virgin"),
        ("luminal.virgin", "basal.virgin"),
        ("dex_0.1", "dex_0"),
        ("a", "b_c"),
    ]
    assert list(short_contrasts(pairs).values()) == [
        "basal: lactate vs virgin",
        "virgin: luminal vs basal",
        "dex: 0.1 vs 0",
        "a vs b_c",
    ]
    assert list(short_contrasts(pairs[2:]).values()) == ["dex_0.1 vs dex_0", "a vs b_c"]


def test_only_the_users_names_reach_the_contrast_column(compare):
    analysis = compare(
        by="batch", rename={"batch a: case vs control": "first", "interaction: case vs control": "gap"}
    )
    assert list(analysis.results.contrast.unique()) == [
        "first",
        "case vs control in batch b",
        "interaction: gap",
    ]
    assert [volcano_plot(analysis, each).title.partition(": ")[2] for each in analysis.comparisons] == [
        "first",
        "batch b: case vs control",
        "interaction: gap",
    ]


def test_a_table_names_a_question_in_every_level(compare):
    table = pd.DataFrame({"id": ["drug"], "case": ["case"], "control": ["control"]})
    analysis = compare(contrasts=table, by="batch")
    assert dict(summarise(analysis)[::-1])["Result"].startswith("drug in batch a: ")
    assert "“drug” stands for case vs control." in methods_text(analysis)
    names = [each.short_name for each in analysis.comparisons]
    assert names == ["batch a: drug", "batch b: drug", "interaction: drug"]


def test_names_change_no_number_and_are_saved(compare, frame, sheet, tmp_path):
    frame.to_csv(tmp_path / "m.csv")
    sheet.to_csv(tmp_path / "s.csv", index=False)
    named = compare(tmp_path / "m.csv", tmp_path / "s.csv", PAIRS, rename={"other vs control": "<b>mine"})
    assert named.comparisons[1].q_value == pytest.approx(compare(contrasts=PAIRS).comparisons[1].q_value)
    mixsieve.save(named, tmp_path / "out")
    assert json.loads((tmp_path / "out/run.json").read_text())["comparisons"][1]["short_name"] == "<b>mine"
    assert mixsieve.rerun(tmp_path / "out/run.json").comparisons[1].name == "<b>mine"
    assert "“&lt;b&gt;mine” stands for other vs control" in (tmp_path / "out/report.html").read_text("utf-8")
    assert with_question(named.settings, contrasts=PAIRS[1:]).rename
    assert not with_question(named.settings, contrasts=PAIRS[:1]).rename


def test_a_name_is_of_one_comparison(compare):
    with pytest.raises(mixsieve.InputError, match="Two comparisons would be called `case vs control`"):
        compare(contrasts=PAIRS, rename={"other vs control": "case vs control"})
    assert any("`c` was not used" in note for note in compare(rename={"typo": "c"}).notes)


def test_the_pathways_go_by_the_short_names(compare, frame, tmp_path):
    (gmt := tmp_path / "sets.gmt").write_text("mine\t\t" + "\t".join(frame.index[-40:]))
    analysis = compare(by="batch", gene_sets=[gmt])
    names = [each.short_name for each in analysis.comparisons]
    assert [name for _, name in by_comparison_plot(analysis).x.ticks] == names
    assert all(f" in {name} (" in dict(summarise(analysis))["Pathways"] for name in names)
