"""A table of proteins is called that, and the user's own words are left alone."""

import json
import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

import mixsieve
from mixsieve.analysis import analyse
from mixsieve.citations import HOW_TO_CITE
from mixsieve.narrative.brief import short_methods
from mixsieve.narrative.genes import CREDITS
from mixsieve.narrative.summary import methods_text, references
from mixsieve.report.catalogue import tables_of
from mixsieve.report.figure_list import figures_of
from mixsieve.report.gene_plots import gene_plot
from mixsieve.report.heat_maps import heat_map_plot
from mixsieve.report.result_plots import volcano_plot

GROUP, LONG_GROUP = "gene knockout", "gene silenced by a hairpin for two days"
DESCRIPTION = "Gene 33 product"
# These are of genes whatever the rows are, or are the names of files and of the user's groups.
STAYS = rf"[Gg]ene (sets?|symbols?|Ontology)|NCBI Gene|genes\.tsv|{GROUP}|gene silen|`Gene`"


def wrongly_called(text, analysis):
    """The works that are cited and the user's descriptions are not ours to change."""
    described = (each for each in analysis.names.descriptions if "gene" in (each or "").lower())
    for theirs in (HOW_TO_CITE, *CREDITS, *references(analysis), *described):
        text = text.replace(theirs, "")
    return re.findall(r".{0,40}\b[Gg]enes?\b.{0,40}", re.sub(STAYS, "", text))


def visible(path):
    source = re.sub("</?code>", "`", path.read_text(encoding="utf-8"))
    return unescape(re.sub(r"(?s)<style.*?</style>|<script.*?</script>|<[^>]+>", " ", source))


def words_in(folder):
    """Of the report, the figures, and the workbook's tabs and summary."""
    page = (folder / "report.html").read_text(encoding="utf-8")
    book = CalamineWorkbook.from_path(folder / "results.xlsx")
    summary = [
        " ".join(row) for row in book.get_sheet_by_name("Summary", load_merged_cells=False).to_python()
    ]
    script_words = json.loads(unescape(re.search('data-words="(.*?)"', page)[1])).values()
    figures = [visible(path) for path in folder.glob("figures/*.svg")]
    return "\n".join([*book.sheet_names, *summary, *figures, *re.findall('alt="(.*?)"', page), *script_words])


@pytest.fixture(scope="module")
def proteins(compare, frame, sheet):
    matrix = frame[1400:].rename(index=lambda gene: f"P1{gene[1:]}").assign(description=DESCRIPTION)
    matrix.iloc[:12, :5] = np.nan
    groups = sheet.replace({"case": GROUP, "other": LONG_GROUP})
    return compare(matrix, groups, [(GROUP, "control"), (LONG_GROUP, "control")], genes="P11900 P11901")


def test_no_file_calls_a_protein_a_gene(proteins, tmp_path):
    mixsieve.save(proteins, tmp_path, workbook=True, threads=1)
    report = visible(tmp_path / "report.html")
    assert not wrongly_called(report + words_in(tmp_path), proteins)
    assert all(words in report for words in ("Top 25 proteins", f"{GROUP} vs control", DESCRIPTION))
    assert "protein knockout" not in report + words_in(tmp_path)
    assert "genes_detected" in (tmp_path / "sample_checks.tsv").read_text(encoding="utf-8")


def test_the_apps_lists_say_protein(proteins):
    assert not wrongly_called(
        "\n".join(each.title for each in (*figures_of(proteins), *tables_of(proteins))), proteins
    )


def test_the_users_words_stay_in_plots(proteins):
    assert LONG_GROUP in volcano_plot(proteins, proteins.comparisons[1]).x.label
    assert GROUP in [name for _, name in gene_plot(proteins, 0).x.ticks]
    assert heat_map_plot(proteins, title="My genes").title == "My genes"


def test_the_fragpipe_study(real_data, tmp_path):
    matrix, sheet = sorted((real_data / "proteomics").glob("fragpipe_idh.*"))
    analysis = mixsieve.compare(matrix, sheet, contrast=("IDHmut", "IDHwt"), gene_sets="none")
    mixsieve.save(analysis, tmp_path, workbook=True)
    assert not wrongly_called(visible(tmp_path / "report.html") + words_in(tmp_path), analysis)


def test_a_display_name_keeps_its_gene(proteins):
    shown = analyse(
        proteins.study, replace(proteins.settings, labels={"control": "No gene edited"}), previous=proteins
    )
    for text in short_methods(shown), methods_text(shown):
        assert "No gene edited" in text
        assert "No protein edited" not in text
