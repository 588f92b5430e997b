from pathlib import Path

import pytest
import xlsxwriter
from PySide6.QtWidgets import QLabel, QLineEdit, QPlainTextEdit, QPushButton

from mixsieve_gui.widgets.reading_options import ReadingOptions

CASES = Path(__file__).parents[1] / "cases"


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n", b"id\ta\tb\ng1\t1\n\x00\x01\x02"])
@pytest.mark.parametrize("name", ["bad.tsv", "bad.json"])
def test_a_bad_file_is_a_plain_message_that_leaves_the_analysis(grouped, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    before = grouped.analysis
    grouped.will([tmp_path / name], "Discard")
    grouped.keys("Ctrl+O")
    assert name in grouped.error
    assert "fault of its own" not in grouped.error
    assert grouped.analysis is before
    assert grouped.session.unsaved
    grouped.keys("Esc")
    assert not grouped.error


def test_the_preview_corrects_a_role_and_the_scale_and_keeps_the_groups(grouped):
    page = grouped.go("Open")
    grouped.click_cell(page.table, 0, 1)
    assert (page.column.value, page.role.value) == ("WT_1", "sample")
    grouped.choose(page.role, "annotation")
    assert list(grouped.session.study.matrix.annotations) == ["WT_1"]
    assert grouped.analysis.design.sizes == {"KO": 4, "WT": 3}
    grouped.choose(page.scale, "linear")
    grouped.choose(page.normalize, "quantile")
    assert page.scale_found.value.text() == "Linear"
    assert grouped.analysis.expression.normalize == "quantile"
    for _ in range(3):
        grouped.keys("Ctrl+Z")
    assert page.samples.value.text() == "8"


def test_a_workbook_with_two_matrices_asks_which(user, write_study, tmp_path):
    rows = [line.split("\t") for line in write_study().read_text().splitlines()]
    with xlsxwriter.Workbook(tmp_path / "two.xlsx", {"strings_to_numbers": True}) as book:
        for name, length in (("all", 1201), ("some", 801)):
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows[:length]):
                sheet.write_row(number, 0, row)

    def choose(dialog):
        dialog.findChild(ReadingOptions).worksheet.setCurrentText("some")
        return "Read"

    user.will([tmp_path / "two.xlsx"], choose)
    user.keys("Ctrl+O")
    page = user.window.page("Open")
    assert page.genes.value.text() == "800"
    user.choose(page.options.worksheet, "all")
    assert page.genes.value.text() == "1,200"


def test_a_column_that_stops_the_reading_can_be_named_as_annotation(user, write_study):
    path = write_study()
    path.write_text(path.read_text().rstrip().rpartition("\t")[0] + "\tsee note\n")
    user.open(path)
    assert "see note" in user.error

    def name_it(dialog):
        dialog.findChildren(QLineEdit)[-1].setText("KO_4")
        return "Read"

    user.will(name_it)
    user.click(user.window.banner.offer)
    assert list(user.session.study.matrix.annotations) == ["KO_4"]


def test_a_sheet_picked_with_its_matrix_is_told_apart(user, write_study, tmp_path):
    sheet = tmp_path / "design.csv"
    sheet.write_text(
        "sample,genotype\n" + "".join(f"{g}_{n},{g}\n" for g in ("KO", "WT") for n in range(1, 5))
    )
    user.open(sheet, write_study())
    assert (user.analysis.settings.group, user.analysis.comparison.hypothesis.contrast) == (
        "genotype",
        ("KO", "WT"),
    )


def test_a_sheet_that_does_not_fit_is_refused_as_a_sheet(user, write_study, tmp_path):
    sheet = tmp_path / "design.csv"
    sheet.write_text(
        "sample,group,reads\n"
        + "".join(f"{g}{n}fb,{g},{n} (x2)\n" for g in ("KO", "WT") for n in range(1, 5))
    )
    user.open(sheet, write_study())
    assert "“KO1fb”" in user.error
    assert "“KO_1”" in user.error


def test_airway_counts_go_from_their_sheet_to_a_paired_test(user, real_data):
    user.open(real_data / "counts" / "airway_counts.csv", real_data / "counts" / "airway_metadata.csv")
    card = user.go("Samples").comparisons
    user.choose(card.group, "dex")
    assert card.group.currentText() == "dex: control, treated"
    unpaired = user.analysis.comparison.discoveries
    user.tick_in(card.blocks, "celltype")
    assert card.sentence.text() == "treated against control, paired by celltype: 4 pairs (groups from dex)"
    assert user.analysis.comparison.hypothesis.contrast == ("treated", "control")
    assert user.analysis.comparison.discoveries > unpaired > 1000


def test_a_ready_made_signal_offers_nothing_that_needs_samples(user, write_study):
    user.open(write_study(samples=["value"]))
    assert not user.go("Open").normalize.isEnabled()
    assert "Set groups" not in [
        b.text() for b in user.go("Results").findChildren(QPushButton) if b.isVisible()
    ]


@pytest.mark.parametrize(
    ("name", "samples", "contrasts"),
    [
        ("formats/GDS507.soft.gz", 17, (("RCC", "normal"),)),
        ("formats/htseq", 4, (("KO", "WT"),)),
        ("signals/rat_means.tsv", 1, ()),
    ],
)
def test_real_files_open_and_every_page_shows_them(user, real_data, name, samples, contrasts):
    user.window.opener.open_files([real_data / name])
    user.wait()
    assert (len(user.session.study.matrix.samples), user.analysis.settings.contrasts) == (samples, contrasts)
    for title in user.window.titles:
        user.go(title).grab()
    assert not user.error


def test_cel_files_ask_for_their_cdf_and_offer_the_probe_rules(user, real_data):
    folder = real_data / "cel" / "test3"
    user.will(sorted((folder / "v4").iterdir()), "Choose the CDF…", [folder / "cdf_text" / "Test3.CDF"])
    user.keys("Ctrl+O")
    assert "These are Test3 arrays" in user.asked[1]
    assert not any("by hand" in each.text() for each in user.go("Open").findChildren(QLabel))
    method = user.advanced().method
    assert "pvac" in method.rule.values
    user.choose(method.rule, "detection")
    assert "not_detected" in user.analysis.selection.reasons


def test_the_layout_beside_cel_files_is_offered(user):
    folder = Path(__file__).parents[1] / "arrays" / "frozen"
    user.will(sorted(folder.glob("*.CEL.gz")), "Use that file")
    user.keys("Ctrl+O")
    assert "These are Tiny-1 arrays" in user.asked[1]
    assert user.session.study.files("cdf")[0].path == folder / "Tiny-1.CDF.gz"
    user.choose(user.advanced().method.rule, "ini")
    assert user.analysis.selection.kept.sum() == 28


def test_a_pgf_among_cel_files_is_named(user, tmp_path):
    cels = [tmp_path / f"array{number}.CEL.gz" for number in (1, 2)]
    for cel in cels:
        cel.write_bytes((Path(__file__).parents[1] / "arrays" / "frozen" / cel.name).read_bytes())
    for kind in "clf", "pgf":
        (tmp_path / f"chip.{kind}").write_text(f"#%{kind}_format_version=1.0\n")
    user.will([*cels, tmp_path / "chip.clf", tmp_path / "chip.pgf"])
    user.keys("Ctrl+O")
    assert "probe group (PGF) file" in user.error


def test_a_table_is_turned_round_and_back(user, write_study):
    user.open(write_study())
    page = user.go("Open")
    for genes, upright in (("8", False), ("1,200", True)):
        user.tick(page.options.samples_in_rows)
        assert (page.genes.value.text(), page.role.isVisible()) == (genes, upright)


def test_the_measure_is_asked_for_and_can_be_changed_with_the_groups_kept(user):
    user.will([CASES / "scale_from_unused_a.tsv"], "raw")
    user.keys("Ctrl+O")
    assert "several measures" in user.asked[-1]
    user.click(user.go("Samples").suggest)
    page = user.go("Open")
    assert (page.measure.value, page.scale_found.value.text()) == ("raw", "Linear")
    user.choose(page.measure, "log2")
    assert page.scale_found.value.text() == "Log2"
    assert user.analysis.design.sizes == {"ko": 3, "wt": 3}


def test_proteins_of_one_group_alone_can_be_listed(user, tmp_path):
    text = (CASES / "intensity_as_counts_a.txt").read_text()
    text += "".join(f"ON{n}\t0\t0\t0\t5e7\t6e7\t7e7\n" for n in range(12))
    (tmp_path / "proteins.txt").write_text(text)
    user.open(tmp_path / "proteins.txt")
    assert user.go("Open").scale_found.value.text() == "Protein intensities"
    user.click(user.go("Samples").suggest)
    page = user.go("Results")
    user.tick(page.one_group)
    assert "ON0" in user.session.study.matrix.ids[page.table.genes]
    assert len(page.table.genes) == len(user.analysis.one_group_only)
    calls = next(field for field in page.table.fields if field.header == "Significant")
    assert calls.values[-1] == "Only in ko"


def test_cycles_are_asked_about_beside_the_choice_of_scale(user):
    user.open(CASES / "ct.tsv")
    page = user.go("Open")
    assert "use “qPCR Ct” as the “Scale”" in user.session.problem
    user.choose(page.scale, "ct")
    assert page.scale_found.value.text() == "qPCR Ct"


def test_a_sheet_that_comes_later_has_its_say_in_the_columns(user):
    user.open(CASES / "count_fpkm_a.xls")
    sheet = user.settings_file.with_name("sheet.csv")
    sheet.write_text(
        "sample,group\n" + "".join(f"{g}{n}_fpkm,{g}\n" for g in ("wt", "ko") for n in (1, 2, 3))
    )
    user.window.opener.load_sheet(sheet)
    user.wait()
    assert user.go("Open").measure.value == "fpkm"
    assert user.analysis.comparison.discoveries >= 30


def test_a_protein_table_shows_its_values_and_counts_its_zeros_as_missing(user, tmp_path):
    header, *rows = (CASES / "intensity_as_counts_a.txt").read_text().splitlines()
    rows += [f"off{number}\t0\t0\t0\t5e7\t6e7\t7e7" for number in range(20)]
    notes = "".join(f"\tnote {letter}" for letter in "abcdefghij")
    (tmp_path / "proteins.txt").write_text("\n".join(line + notes for line in (header, *rows)))
    user.open(tmp_path / "proteins.txt")
    page, matrix = user.go("Open"), user.session.study.matrix
    assert page.missing.value.text() == f"{(matrix.values == 0).mean():.1%}"
    assert (len(matrix.annotations), page.table.cells.columns[3].header[-6:]) == (10, "Sample")
    for place, name in (3, matrix.samples[0]), (9, "note c"):
        page.table.scrollTo(page.table.model().index(0, place))
        user.click_cell(page.table, 0, place)
        assert page.column.value == name


def test_the_samples_can_be_normalised_to_steady_genes_or_to_spike_ins(grouped):
    page = grouped.go("Open")

    def write(dialog):
        dialog.findChild(QPlainTextEdit).setPlainText("g700, g701")
        return "Use these genes"

    grouped.will(write)
    grouped.choose(page.normalize, "genes")
    assert "normalised to g700 and g701" in grouped.analysis.steps[1].summary
    grouped.choose(page.normalize, "ercc")
    assert "no spike-ins" in grouped.error
    grouped.choose(page.normalize, "none")
    assert (grouped.analysis.settings.normalize_to, page.normalize.value) == ((), "none")
