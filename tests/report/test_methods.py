import re
from pathlib import Path

import numpy as np
import pytest

import mixsieve
from mixsieve.analysis import Input, Settings, analyse, open_study
from mixsieve.narrative.brief import short_methods
from mixsieve.narrative.summary import methods_text, references, summarise

# The options, what the text must say, and what it must not.
CASES = [
    (
        {},
        ["cross-fitted", "and the log of each gene's own variance", "level was taken from", "Ritchie"],
        ["the filter removed", "voom"],
    ),
    (
        {"test": "moderated"},
        ["Smyth 2004; Phipson et al. 2016", "expression (2 components)."],
        ["own variance", "Ritchie"],
    ),
    ({"adjust": "bh"}, ["Weighted p-values were adjusted by the Benjamini"], ["Storey"]),
    (
        {"rule": "auto", "weights": "none"},
        ["2 components", "by BIC", "valley", "799 genes (40.0%)", "Bourgon"],
        ["Genovese"],
    ),
    ({"rule": "top3", "k": 4}, ["4 components", "set by hand", "three highest"], ["BIC"]),
    ({"rule": "kmeans", "signal": "log-variance"}, ["log variance of log2", "k-means"], ["mean log2"]),
    ({"remove": [1]}, ["Component 1, counted by rising mean, was removed by hand"], ["in view"]),
    (
        {"percent": 30, "weights": "none"},
        ["the 30% of genes with the lowest mean", "600 genes (30.0%)"],
        ["mixture"],
    ),
    ({"threshold": 6, "cut_seen": True}, ["threshold of 6,", "discoveries was in view"], ["did not use"]),
    ({"rule": "none", "test": "welch"}, ["No genes were filtered", "Welch 1947"], ["mixture", "kept"]),
    ({"blocks": ["batch"]}, ["allowed for batch"], ["separately"]),
    ({"exclude": ["s00"]}, ["9 of the 13 samples", "s00 was excluded", "case (n = 4)"], ["Missing"]),
    ({"fdr": 0.1, "min_log2_fold_change": 1}, ["rate of 10%", "at least 1;", "before this limit"], ["of 5%"]),
    ({"normalize": "quantile"}, ["quantile-normalised (Bolstad et al. 2003)"], ["TMM"]),
    (
        {"contrasts": [("case", "control"), ("other", "control")]},
        ["other (n = 3) with control", "all 3 groups", "Each test was adjusted separately"],
        ["of the 13"],
    ),
    ({"contrasts": [("case", "control"), ("other", "case")], "test": "welch"}, ["Welch"], ["One model"]),
]


@pytest.mark.parametrize(("options", "said", "unsaid"), CASES)
def test_the_text_is_true_to_the_settings(compare, options, said, unsaid):
    analysis = compare(**options)
    text = methods_text(analysis)
    assert [phrase for phrase in said if phrase not in text] == []
    assert [phrase for phrase in unsaid if phrase in text] == []
    years = {match[1:] for match in re.findall(r"[a-z.] (?:19|20)\d\d(?=[;)])", text)}
    assert years == {" " + re.search(r"\((\d{4})\)", work)[1] for work in references(analysis)}
    short = short_methods(analysis)
    assert 50 < len(short.split()) < 150
    assert all(work.strip() in text for work in re.findall(r"[^(;]+ (?:19|20)\d\d(?=[;)])", short))


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        ({}, ["case against control: 5 against 5 samples", "changed least", "weighted", "of 5%"], ["exclu"]),
        ({"method": "limma"}, ["implementation of limma-trend", "Benjamini"], ["weight", "Storey"]),
        ({"test": "welch", "weights": "none", "normalize": "none"}, ["no further norm"], ["Smyth", "weight"]),
        ({"threshold": 6, "cut_seen": True}, ["set by hand", "in view", "were tested."], ["well enough"]),
        ({"exclude": ["s00"], "blocks": ["batch"]}, ["1 sample was excluded", "allowing for batch"], []),
        ({"fdr": 0.1, "min_log2_fold_change": 1}, ["rate of 10%", "at least 1."], ["5%"]),
    ],
)
def test_the_short_text_is_true_to_the_settings(compare, options, said, unsaid):
    text = short_methods(compare(**options))
    assert [phrase for phrase in said if phrase not in text] == []
    assert [phrase for phrase in unsaid if phrase in text] == []


def test_q_values_are_named_where_the_unchanged_share_was_estimated(compare, frame):
    # With few changed genes, the estimate can reach 1 by chance.
    many = frame.copy()
    many.iloc[800:1400, :5] += np.resize([1.2, -1.2], (600, 1))
    analysis = compare(many)
    share = analysis.comparisons[0].adjustment.null_share
    assert share < 0.8
    assert "Weighted p-values were converted to q-values (Storey" in methods_text(analysis)
    assert f"share of the weight was estimated at {share:.2f}" in methods_text(analysis)
    assert "Storey" not in methods_text(compare(many, adjust="bh"))


def test_counts(compare, frame):
    counts = np.floor(2**frame).astype(int)
    counts.iloc[:5] = 0
    counts.iloc[5:] += 20
    text = methods_text(compare(counts))
    assert "Each library's size was taken from" in text
    assert "(TMM; Robinson and Oshlack 2010)" in methods_text(mixsieve.filter_genes(counts))
    assert "5 genes were set aside (too few reads to test)" in text


def test_centred_genes_are_weighted_by_variance_alone(compare, frame):
    text = methods_text(compare(frame.sub(frame.mean(axis=1), axis=0)))
    assert "own variance" in text
    assert "mean log2 expression" not in text


def test_missing_values(compare, frame):
    holed = frame.copy()
    holed.iloc[0, :5] = np.nan
    text = methods_text(compare(holed, rule="none"))
    assert "not imputed" in text
    assert "Of the 2,000 genes that were kept, 1,999 were tested; the others had too few values" in text


def test_the_counts_of_tested_genes_agree(compare, frame):
    """Three genes go before the test. Each comparison then loses two that it alone lacks, and one that both lack."""
    holed = frame.copy()
    holed.iloc[:3] = holed.iloc[3:5, :5] = holed.iloc[5:7, 10:] = holed.iloc[7, 5:10] = np.nan
    analysis = compare(holed, contrasts=[("case", "control"), ("other", "control")])
    assert "Of 2,000 genes, 1,996 were measured well enough to test." in short_methods(analysis)
    assert "Of the 1,997 genes that were kept, 1,994 were tested in each comparison" in methods_text(analysis)
    assert "Of 2,000 genes, 1,994 were measured" in short_methods(compare(holed))
    assert "Tested" not in dict(summarise(compare()))


def test_each_count_of_gene_sets_names_its_comparison(compare, frame, tmp_path):
    members = {"Risers": frame.index[1850:1880], "Quiet": frame.index[900:920]}
    (tmp_path / "a.gmt").write_text(
        "".join("\t".join([name, "", *genes]) + "\n" for name, genes in members.items())
    )
    pairs = [("case", "control"), ("case", "other"), ("other", "control")]
    analysis = compare(contrasts=pairs, anova=True, gene_sets=[tmp_path / "a.gmt"])
    said = dict(summarise(analysis))["Pathways"]
    assert said.startswith(
        "2 gene sets tested; at 5% FDR, 1 in case vs control (first: Risers); 1 in case vs other"
    )
    assert said.endswith("; 1 in 1 other comparison")


def test_a_ready_made_signal(frame):
    text = methods_text(mixsieve.filter_genes(frame.s00))
    assert "one value, the signal, for each of 2,000 genes" in text
    assert not re.search("sample|tested|log2", text)


def test_a_statistic_that_only_ranks(ranked):
    text = methods_text(ranked)
    assert "only ranks" in text
    assert not re.search("significant|q-value|two-sided", text)


def test_raw_arrays():
    folder = Path(__file__).parents[1] / "arrays" / "frozen"
    cels = [Input("matrix", path) for path in sorted(folder.glob("*.CEL.gz"))]
    study = open_study([*cels, Input("cdf", folder / "Tiny-1.CDF.gz")])
    text = methods_text(analyse(study, Settings(rule="detection")))
    assert "6 arrays by RMA (Irizarry et al. 2003)" in text
    assert "Absent on every array were removed (Liu et al. 2002)" in text
