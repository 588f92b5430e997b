import zipfile
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import mixsieve
from mixsieve.narrative.brief import short_methods
from mixsieve.narrative.summary import methods_text
from mixsieve.report import workbook
from mixsieve.report.naming import file_names, tab_names
from mixsieve.report.readable import ReadableColumn, probability, rounded
from mixsieve.report.spreadsheet import Sheet, write_sheets
from mixsieve.report.workbook import save_workbook

# Newer python-calamine warns of a default that older ones have no option for.
pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells")

IDS = ["SEPT2", "=A1", "007", "https://example.org/a", "{=1+1}", "1e5", "TRUE", "<r>a&b</r>", "対照"]


def sheets(path):
    with CalamineWorkbook.from_path(path) as book:
        return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def table(rows):
    return pd.DataFrame(rows[1:], columns=rows[0]).set_index("id")


def saved(analysis, folder):
    save_workbook(analysis, folder / "a.xlsx")
    return sheets(folder / "a.xlsx")


def test_it_has_a_summary_the_significant_genes_and_each_gene_once(compare, frame, tmp_path):
    analysis = compare(frame.assign(symbol=frame.index.str.upper(), description="a gene"), rule="auto")
    found, results = saved(analysis, tmp_path), analysis.results
    assert list(found)[:3] == ["Summary", "case vs control", "All genes"]
    sizes = ["ci_low", "ci_high", "shrunken_log2_fold_change", "mean_log2_control", "mean_log2_case"]
    first = ["symbol", "description", "id", "log2_fold_change", "p_value", "q_value"]
    assert found["case vs control"][0] == [*first, *sizes]
    listed, expected = table(found["case vs control"]), results.query("significant")
    assert list(listed.symbol) == list(expected.index.str.upper())
    assert listed[first[4:]].to_numpy() == pytest.approx(expected[first[4:]].to_numpy(), rel=5e-3, abs=0)
    assert listed[sizes].to_numpy() == pytest.approx(expected[sizes].to_numpy().round(2))
    tested, samples = table(found["All genes"]), [*frame.columns[5:10], *frame.columns[:5]]
    assert list(tested.index) == list(results.query("status == 'tested'").index)
    assert list(tested.columns[-10:]) == samples
    assert tested[samples].to_numpy() == pytest.approx(
        analysis.normalized.loc[tested.index, samples], abs=5.1e-3
    )
    others = table(found["Not tested"])
    assert sorted([*tested.index, *others.index]) == sorted(frame.index)
    assert set(others.reason) == {"below the threshold"}
    assert ["For a paper", short_methods(analysis)] in found["Summary"]
    assert methods_text(analysis) in " ".join(text for _, text in found["Summary"])


def test_ids_stay_text(frame, tmp_path):
    found = saved(mixsieve.filter_genes(frame.set_axis([*IDS, *frame.index[len(IDS) :]])), tmp_path)
    assert list(found)[:2] == ["Summary", "Filter"]
    assert [row[0] for row in found["Filter"][1 : len(IDS) + 1]] == IDS
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        xml = archive.read("xl/worksheets/sheet2.xml")
    assert b"<f>" not in xml
    assert b"hyperlink" not in xml


def test_comparisons_stand_side_by_side_and_all_is_explained(compare, frame, tmp_path):
    analysis = compare(contrasts=[("case", "control"), ("other", "case"), ("other", "control")])
    found = saved(analysis, tmp_path)
    assert list(found)[1:4] == ["case vs control", "other vs case", "All genes"]
    genes = table(found["All genes"])
    for name in list(found)[1:3]:
        assert set(genes.index[genes[f"significant, {name}"] != "no"]) == set(table(found[name]).index)
    for each in analysis.comparisons:
        expected = pd.Series(each.p_value, frame.index)[genes.index]
        assert list(genes[f"p_value, {each.short_name}"]) == pytest.approx(list(expected), rel=5e-3, abs=0)
    assert genes.filter(like="significant").loc["g1900"].tolist() == ["up", "down", "no"]
    explained = {topic for topic, said in found.pop("Summary") if said}
    headers = {header.partition(",")[0] for rows in found.values() for header in rows[0]}
    groups = {f"mean_log2_{group}" for group in ("case", "control", "other")}
    assert {*found, *headers} - explained == {*groups, *frame.columns}


def test_the_users_columns_and_names_displace_none_of_ours(compare, frame, tmp_path):
    analysis = compare(frame.assign(mean_log2_case="mine", ci_low="mine"))
    found = saved(analysis, tmp_path)
    assert table(found["case vs control"]).ci_low.dtype == float
    genes = table(found["All genes"])
    assert (genes.mean_log2_case.dtype, set(genes["mean_log2_case (2)"])) == (float, {"mine"})


def test_a_ranking_has_no_list(ranked, tmp_path):
    name, rows = list(saved(ranked, tmp_path).items())[1]
    assert (name, rows[0][:3]) == ("All genes", ["id", "log2_fold_change", "statistic"])


def test_rounding_loses_no_small_number_and_crosses_no_limit():
    q_values = np.array([1.23456e-300, 0.0500004321, 0.04999996, 0.123456])
    assert probability("q", q_values, "", 0.05).cells.tolist() == [1.23e-300, 0.0500004, 0.05, 0.123]
    assert probability("q", np.array([0.012358]), "", 0.01236).cells.tolist() == [0.01236]
    changes = rounded("change", np.array([0.99961, 2.3456]), "", lambda values: values >= 1)
    assert changes.cells.tolist() == [0.9996, 2.35]
    assert rounded("slope", np.array([0.00123456, np.nan]), "").cells[0] == 0.00123


def test_tabs_get_names_that_excel_allows(tmp_path):
    long = [f"a very long name of a group vs another in time {hour}" for hour in (15, 30)]
    wanted = [
        "BCR/ABL vs NEG",
        "bcr-abl vs neg",
        "History",
        "summary",
        "'[*]'",
        "😀" * 40,
        "x" * 40,
        "x" * 41,
    ]
    names = tab_names([*wanted, *long], ["Summary"])
    assert names[:4] == ["BCR-ABL vs NEG", "bcr-abl vs neg (2)", "History (2)", "summary (2)"]
    for name, whole in zip(names[-2:], long, strict=True):
        assert {"vs", whole[-2:]} < set(name.replace("…", "").split()) < set(whole.split())
    assert all(len(name.encode("utf-16-le")) <= 62 for name in names)
    columns = [ReadableColumn("a", np.ones(1))]
    write_sheets(tmp_path / "a.xlsx", "Summary", [], [Sheet(name, columns) for name in names])
    assert list(sheets(tmp_path / "a.xlsx"))[1:] == names


def test_files_get_names_that_windows_allows():
    wanted = ["basal: a vs b", "Basal: A vs B", "CD4+ vs CD4-", '../<>:"|?*\\', "対照 vs 0.5.", "word " * 99]
    assert file_names(wanted)[:5] == [
        "basal_a_vs_b",
        "Basal_A_vs_B_2",
        "CD4_plus_vs_CD4-",
        "comparison",
        "対照_vs_0.5",
    ]
    assert len(file_names(wanted)[5]) <= 60


def test_the_same_analysis_gives_the_same_bytes(compare, frame, tmp_path):
    save_workbook(compare(frame), tmp_path / "a.xlsx")
    save_workbook(compare(frame), tmp_path / "b.xlsx")
    assert (tmp_path / "a.xlsx").read_bytes() == (tmp_path / "b.xlsx").read_bytes()


def test_cells_keep_to_what_excel_reads(tmp_path):
    words = np.array(["a\x00", "\x1b_x0041_", "\ud800", " <&> "], dtype=object)
    numbers = np.array([5e-324, -np.finfo(float).max, np.nan, 0])
    columns = [ReadableColumn("words", words), ReadableColumn("numbers", numbers)]
    write_sheets(tmp_path / "a.xlsx", "first", [], [Sheet("s", columns)])
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        strings = ElementTree.fromstring(archive.read("xl/sharedStrings.xml"))
    written = [each.text for each in strings.iterfind(".//{*}t")]
    assert written[2:] == ["a_x0000_", "_x001B__x005F_x0041_", "\ufffd", " <&> "]
    read = [row[1] for row in sheets(tmp_path / "a.xlsx")["s"][1:]]
    assert read == [2.23e-308, -9.99e307, "", 0]


@pytest.mark.parametrize("letter", ["x", "😀"])
def test_a_cell_that_is_too_long_is_shortened(frame, tmp_path, letter):
    save_workbook(mixsieve.filter_genes(frame.rename(index={"g0000": letter * 40_000})), tmp_path / "a.xlsx")
    cell = sheets(tmp_path / "a.xlsx")["Filter"][1][0]
    assert (len(cell.encode("utf-16-le")) // 2, cell[-2:]) == (32_767, f"{letter}…")


def test_beyond_a_size_the_largest_sheets_lose_their_last_rows(compare, tmp_path, monkeypatch):
    whole = saved(analysis := compare(), tmp_path)
    assert "Left out" not in dict(whole["Summary"])
    monkeypatch.setattr(workbook, "MOST_CELLS", 32_000)
    found = saved(analysis, tmp_path)
    said = dict(found.pop("Summary"))["Left out"]
    assert 31_900 < sum(len(rows[0]) * (len(rows) - 1) for rows in found.values()) <= 32_000
    genes, values = table(found["All genes"]), table(found["Sample values"])
    assert list(genes.index) == list(table(whole["All genes"]).index)
    assert list(values.index) == list(genes.index[: len(values)])
    assert f"first {len(values):,} of its {len(genes):,} rows. normalized.tsv has all" in said
    monkeypatch.setattr(workbook, "MOST_COLUMNS", 10)
    assert "10 of its 11 columns" in dict(saved(analysis, tmp_path)["Summary"])["Left out"]


def test_cancelling_keeps_the_old_file(cut, tmp_path):
    def cancel(step, done):
        raise mixsieve.Cancelled

    (tmp_path / "a.xlsx").write_text("old")
    with pytest.raises(mixsieve.Cancelled):
        save_workbook(cut, tmp_path / "a.xlsx", progress=cancel)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_input_is_never_overwritten(frame, tmp_path):
    frame.to_csv(tmp_path / "a.csv")
    with pytest.raises(mixsieve.InputError, match="one of the inputs"):
        save_workbook(mixsieve.filter_genes(tmp_path / "a.csv"), tmp_path / "a.csv")


def test_ids_lead_where_only_the_controls_have_a_name(compare, frame, tmp_path):
    probes = ["AFFX-BioB-5_at", *(f"{900_000 + row}_s_at" for row in range(1, len(frame)))]
    save_workbook(compare(frame.set_axis(probes)), tmp_path / "a.xlsx")
    assert sheets(tmp_path / "a.xlsx")["case vs control"][0][:2] == ["id", "description"]


def test_a_trend_lists_the_samples_by_their_numbers(frame, tmp_path):
    sheet = pd.DataFrame({"sample": frame.columns, "dose": range(13, 0, -1)})
    save_workbook(mixsieve.compare(frame, sheet, trend="dose"), tmp_path / "a.xlsx")
    header = sheets(tmp_path / "a.xlsx")["All genes"][0]
    assert [name for name in header if name in frame] == list(frame.columns[::-1])


def test_it_opens_on_the_title_the_maker_and_every_line_of_the_comments(compare, tmp_path):
    comments = "One\n\nTwo\nThree"
    found = saved(compare(title="=My study", comments=comments, style={"name": "The Core"}), tmp_path)
    assert found["Summary"][1:4] == [["Title", "=My study"], ["Made by", "The Core"], ["Comments", comments]]
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        rows = ElementTree.fromstring(archive.read("xl/worksheets/sheet1.xml")).findall(".//{*}row")
    assert float(rows[3].get("ht")) > 3.5 * float(rows[1].get("ht"))
    assert saved(compare(), tmp_path)["Summary"][1][0] == "Design"


def test_an_untested_gene_has_the_reason_that_the_report_gives(real_data, tmp_path):
    matrix, sheet = sorted((real_data / "proteomics").glob("fragpipe_idh.*"))
    found = saved(mixsieve.compare(matrix, sheet, contrast=("IDHmut", "IDHwt"), gene_sets="none"), tmp_path)
    reasons = table(found["Not tested"]).reason
    assert set(reasons.index[reasons.str.contains("one group only")]) == set(
        table(found["One group only"]).index
    )
