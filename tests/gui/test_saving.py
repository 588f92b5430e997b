import json
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtWidgets import QPushButton, QSplitter
from python_calamine import CalamineWorkbook

from mixsieve.report.folder import save
from mixsieve_gui import theme
from mixsieve_gui.widgets.table import TableView


@pytest.fixture
def saved(grouped, tmp_path):
    """The user has cut by hand, saved and closed the analysis."""
    grouped.drag(grouped.go("Mixture").view, 4, 6)
    grouped.will(tmp_path / "mine")
    grouped.keys("Ctrl+S")
    grouped.before = grouped.analysis
    grouped.keys("Ctrl+W")
    assert not grouped.session.is_open
    return tmp_path / "mine.json"


def test_a_saved_analysis_reopens_from_the_recent_files(grouped, saved):
    grouped.window.close()
    grouped.launch()
    grouped.click(next(b for b in grouped.window.start.findChildren(QPushButton) if b.text() == saved.name))
    assert grouped.analysis.settings == grouped.before.settings
    assert grouped.analysis.results.equals(grouped.before.results)
    assert not grouped.session.unsaved

    grouped.keys("Ctrl+R")
    assert grouped.window.isWindowModified()
    grouped.keys("Ctrl+S")
    assert json.loads(saved.read_text())["settings"]["threshold"] is None


def test_a_moved_input_is_asked_for_and_checked(grouped, saved, write_study, tmp_path):
    moved = (tmp_path / "study.tsv").rename(tmp_path / "renamed.tsv")
    grouped.will([saved], "Find it…", [write_study("other.tsv", seed=1)])
    grouped.keys("Ctrl+O")
    assert "other.tsv” is not one of the files" in grouped.error
    grouped.will([saved], "Find it…", [moved])
    grouped.keys("Ctrl+O")
    assert grouped.analysis.results.equals(grouped.before.results)
    assert grouped.session.unsaved


def test_a_changed_input_is_used_only_after_a_notice(grouped, saved, write_study):
    write_study(seed=1)
    grouped.will([saved], "Cancel")
    grouped.keys("Ctrl+O")
    assert "An input has changed" in grouped.asked[-1]
    assert not grouped.session.is_open
    grouped.will([saved], "Use it as it is now")
    grouped.keys("Ctrl+O")
    assert grouped.session.unsaved


def test_unsaved_work_is_never_dropped_unasked(grouped, tmp_path):
    for replies in (["Cancel"], ["Save", "Cancel"]):
        grouped.will(*replies)
        assert not grouped.window.close()
    grouped.will("Cancel")
    grouped.keys("Ctrl+W")
    assert grouped.session.unsaved
    grouped.will("Save", tmp_path / "work.json")
    assert grouped.window.close()
    assert json.loads((tmp_path / "work.json").read_text())["sheet"]["columns"]["group"][0] == "WT"


def test_saving_never_changes_an_earlier_results_folder(grouped, tmp_path):
    record = tmp_path / "study-results" / "run.json"
    save(grouped.analysis, record.parent, report=False)
    content = record.read_bytes()
    grouped.will([record], "Discard")
    grouped.keys("Ctrl+O")
    grouped.drag(grouped.go("Mixture").view, 4, 6)
    grouped.will(tmp_path / "later.json", tmp_path)
    grouped.keys("Ctrl+S")
    grouped.keys("Ctrl+E")
    assert record.read_bytes() == content
    assert (tmp_path / "study-results-2" / "results.tsv").is_file()
    assert (tmp_path / "study-results-2" / "results.xlsx").is_file()


def pick_format(kind, dialog):
    dialog.kind.setCurrentIndex(dialog.kind.values.index(kind))
    return "Save…"


def test_the_workbook_and_each_kind_of_figure(user, write_study, tmp_path):
    user.open(write_study(ids=["=A1", "SEPT2"]))
    user.click(user.go("Samples").suggest)
    page = user.go("Take away")
    user.will(tmp_path / "book")
    user.click(page.workbook)
    book = CalamineWorkbook.from_path(tmp_path / "book.xlsx")
    rows = book.get_sheet_by_name("All genes", load_merged_cells=False).to_python()
    assert {"=A1", "SEPT2"} <= {row[0] for row in rows}
    for figure, kind, start in (
        ("Mixture", "png", b"\x89PNG"),
        ("MA plot", "svg", b"<"),
        ("Heat map", "pdf", b"%PDF"),
    ):
        user.choose(page.figure, figure)
        user.will(partial(pick_format, kind), tmp_path / "figure")
        user.click(page.save_figure)
        assert (tmp_path / f"figure.{kind}").read_bytes().startswith(start)


def test_one_table_is_saved_alone(user, write_study, tmp_path):
    user.open(write_study())
    user.click(user.go("Samples").suggest)
    page = user.go("Take away")
    user.choose(page.table, "normalized.tsv")
    user.will(tmp_path / "values")
    user.click(page.save_table)
    assert (tmp_path / "values.tsv").read_text().startswith("id\t")


def test_one_bad_file_does_not_stop_a_folder(user, write_study, tmp_path):
    user.open(write_study("many/b.tsv"))
    (tmp_path / "many" / "a.tsv").write_text("nothing here")
    shown = []

    def read(dialog):
        model = dialog.findChild(TableView).model()
        shown.extend(
            (model.index(row, 0).data(), model.index(row, 1).data()) for row in range(model.rowCount())
        )
        return "Close"

    user.will(tmp_path / "many", tmp_path, read)
    user.click(user.go("Take away").batch)
    assert shown == [("a.tsv", "✕ Failed"), ("b.tsv", "✓ Done")]
    assert [path.name for path in (tmp_path / "many-results").iterdir()] == ["b-results"]


def test_the_theme_and_the_layout_are_remembered(user, write_study):
    def splitter():
        user.open(write_study())
        return user.go("Samples").findChild(QSplitter)

    user.window.set_theme("dark")
    moved = splitter()
    moved.moveSplitter(420, 1)
    sizes = moved.sizes()
    user.window.close()
    theme.apply("light")
    user.launch()
    assert theme.is_dark()
    assert splitter().sizes() == pytest.approx(sizes, abs=2)


def test_an_analysis_of_an_earlier_release_says_what_has_changed_since(user):
    user.open(Path(__file__).parents[1] / "released" / "0.1.0" / "default.json")
    assert user.window.notes.texts[0].startswith("This analysis was saved by MixSieve 0.1.0. Since then")
