import json
import re
import subprocess
import sys
from html import unescape
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import mixsieve
from mixsieve.narrative.summary import methods_text


class Page(HTMLParser):
    def __init__(self, analysis, folder):
        super().__init__()
        mixsieve.save(analysis, folder)
        self.tags, self.links = set(), []
        self.source = (folder / "report.html").read_text(encoding="utf-8")
        self.feed(self.source)
        self.text = " ".join(unescape(re.sub("(?s)<script>.*?</script>|<[^>]+>", " ", self.source)).split())
        self.figures = {path.stem for path in folder.glob("figures/*.png")}

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]


@pytest.mark.figures
def test_a_report_stands_alone(frame, sheet, tmp_path):
    frame.to_csv(tmp_path / "study.csv")
    sheet.to_csv(tmp_path / "sheet.csv", index=False)
    analysis = mixsieve.compare(tmp_path / "study.csv", tmp_path / "sheet.csv", contrast=("case", "control"))
    page = Page(analysis, tmp_path / "out")
    best = analysis.results.iloc[0]
    assert page.figures == {
        "mixture",
        "bic",
        "densities",
        "pca",
        "correlation",
        "rle",
        "p_values",
        "volcano",
        "heat_map",
        "top_gene",
        "ma",
        "sizes",
        "follow_up",
        "second_mixture",
    }
    assert sum(link.startswith("data:image/svg") for link in page.links) == len(page.figures)
    assert all(link.startswith("data:") or f'id="{link[1:]}"' in page.source for link in page.links)
    assert page.source.count("<script") == 1
    assert tmp_path.name not in page.source
    assert f"{analysis.comparison.discoveries} genes significant at 5% FDR" in page.text
    assert f"{best.name} {best.log2_fold_change:+.2f}".replace("-", "−") in page.text
    assert f"{analysis.comparison.weight[analysis.component == 2].mean():.2f}" in page.text
    assert f"study.csv {analysis.study.inputs[0].sha256}" in page.text
    assert methods_text(analysis) in page.text


@pytest.mark.figures
def test_users_text_stays_text(compare, frame, sheet, tmp_path):
    name = "<script>`{{ 7*7 }}`"
    matrix = frame.rename(index=lambda gene: f"<blink>{gene}").assign(
        **{"symbol": "<marquee>", "<u>note": "<b>x"}
    )
    page = Page(compare(matrix, sheet.replace("case", name), [(name, "control")], rule="auto"), tmp_path)
    assert not page.tags & {"blink", "u", "marquee"}
    assert page.source.count("<script") == 1
    assert all(
        text in page.text for text in (f"{name} vs control", "<u>note", "<b>x", "<marquee>", "<blink>g19")
    )


@pytest.mark.figures
def test_an_annotation_table_names_the_top_genes(frame, sheet, tmp_path):
    from mixsieve.analysis import Input

    pd.DataFrame({"symbol": "ABL1"}, index=frame.index[1000:].rename("id")).to_csv(tmp_path / "names.csv")
    study = mixsieve.filter_genes(frame).study.with_file(Input("annotation", tmp_path / "names.csv"))
    analysis = mixsieve.compare(study, sheet, contrast=("case", "control"), rule="none")
    assert f"ABL1 {analysis.results.index[0]}" in Page(analysis, tmp_path / "out").text
    assert "ABL1" in (tmp_path / "out" / "figures" / "volcano.svg").read_text(encoding="utf-8")


@pytest.mark.figures
def test_figures_are_named_for_their_comparisons_and_a_later_run_clears_them(compare, cut, tmp_path):
    page = Page(compare(contrasts=[("case", "control"), ("other", "control")]), tmp_path)
    second = {f"{name}-other_vs_control" for name in ("volcano", "p_values", "heat_map", "mixture")}
    assert {"volcano-case_vs_control", "mixture", *second} <= page.figures
    assert "No gene is significant" in page.text
    assert (
        "figures/volcano-other_vs_control.svg" in json.loads((tmp_path / "run.json").read_text())["outputs"]
    )
    (tmp_path / "mine.txt").write_text("mine")
    mixsieve.save(cut, tmp_path, report=False)
    left = {path.name for path in tmp_path.iterdir()}
    assert left == {
        "filtered.tsv",
        "power.tsv",
        "genes.tsv",
        "normalized.tsv",
        "ranked.rnk",
        "results.tsv",
        "run.json",
        "sample_checks.tsv",
        "mine.txt",
    }


@pytest.mark.figures
def test_a_ready_made_signal(frame, tmp_path):
    page = Page(mixsieve.filter_genes(frame.s00, percent=25), tmp_path)
    assert page.figures == {"mixture", "bic"}
    assert "1,500 genes kept 500 removed (25.0%)" in page.text
    assert "Below the threshold 500 25.0%" in page.text


@pytest.mark.figures
def test_a_statistic_that_only_ranks(ranked, tmp_path):
    page = Page(ranked, tmp_path)
    assert "p_values" not in page.figures
    assert "2,000 genes ranked" in page.text
    assert "Q-value" not in page.text


@pytest.mark.figures
def test_a_filter_that_removes_everything(compare, tmp_path):
    page = Page(compare(threshold=99), tmp_path)
    assert "The filter removed every gene" in page.text
    assert "heat_map" not in page.figures


@pytest.mark.parametrize("kind", ["one gene", "constant", "empty sample"])
@pytest.mark.figures
def test_degenerate_matrices_still_get_a_report(compare, frame, tmp_path, kind):
    matrices = {"one gene": frame.iloc[-1:], "constant": frame * 0 + 5, "empty sample": frame.iloc[:4].copy()}
    matrices["empty sample"].iloc[1:, 0] = np.nan
    page = Page(compare(matrices[kind], rule="none", scale="log2"), tmp_path)
    assert "bic" not in page.figures
    assert not re.search(r"\b(nan|inf|None)\b", page.text)


def test_cancelling_leaves_nothing(cut, tmp_path):
    def cancel(step, done):
        if step == "Drawing the figures" and done:
            raise mixsieve.Cancelled

    with pytest.raises(mixsieve.Cancelled):
        mixsieve.save(cut, tmp_path / "out", progress=cancel)
    assert not list(tmp_path.iterdir())


def test_tables_and_plot_data_load_no_drawing_library():
    modules = ("folder", "mixture_plots", "result_plots", "palette", "gene_plots", "figures")
    script = (
        "".join(f"import mixsieve.report.{name};" for name in modules) + "import sys; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"matplotlib", "jinja2", "xlsxwriter"} & set(loaded.split())


@pytest.mark.figures
def test_the_report_goes_from_the_finding_to_the_details(compare, frame, tmp_path):
    analysis = compare(
        frame.assign(symbol=frame.index.str.upper()),
        contrasts=[("case", "control"), ("other", "case")],
        genes="g1900 g0001",
    )
    mixsieve.save(analysis, tmp_path)
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    sections = ["chosen", "results", "overlap", "samples", "methods"]
    places = [html.index(f'<section id="{name}">') for name in sections]
    assert places == sorted(places)
    assert html.index(f'<td class="about">{analysis.results.symbol.iloc[0]}, ') < places[0]
    assert '>G1900</td><td class="code">g1900</td>' in html[places[0] : places[1]]
    assert html[places[2] : places[3]].count("<img") == 2


@pytest.mark.figures
def test_numbers_that_seem_to_disagree_are_explained(compare, frame, tmp_path):
    random = np.random.default_rng(0)
    noisy = frame + np.outer(random.normal(0, 0.3, len(frame)), random.normal(size=frame.shape[1]))
    noisy.iloc[:3] = noisy.iloc[3:5, :5] = np.nan
    analysis = compare(noisy, by="batch")
    text = Page(analysis, tmp_path).text
    assert "whose change depends on batch. Up are those with a higher fold change in batch b" in text
    assert "need not add up exactly" in text
    assert "3 went before the test, and the test could not use 2 of the other 1,997" in text
    removed = [each.scores.alignment.removed[0] for each in analysis.comparisons]
    assert f"{min(removed):.0%} to {max(removed):.0%}" in text
