import shlex
import threading
import time

import numpy as np
import pytest
from click.testing import CliRunner
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from mixsieve import build_reference, read_reference
from mixsieve.analysis import METHODS
from mixsieve.cli.commands import mixsieve
from mixsieve.compendium import jobs
from mixsieve.report.plots import Points
from mixsieve_gui.pages.gene_table import fields_of
from mixsieve_gui.pages.result_tabs import TABS
from mixsieve_gui.pages.take_away import offered_figures
from mixsieve_gui.steps import reference_status


@pytest.fixture
def past(write_study):
    """A folder of two earlier studies."""
    samples = [f"old{number}" for number in range(12)]
    write_study("past/a.tsv", samples, seed=1)
    return write_study("past/b.tsv", samples, seed=2).parent


@pytest.fixture
def reference(past, tmp_path):
    return build_reference([past], tmp_path / "lab.parquet", threads=1).path


@pytest.fixture
def results(grouped, reference):
    page = grouped.go("Results")
    grouped.drop(reference)
    assert grouped.analysis.test == "reference"
    return page


def test_a_reference_is_built_and_browsed_before_any_data_is_open(
    user, past, write_study, geo_series, tmp_path
):
    page = user.go("Reference")
    assert not page.form.build.isEnabled()
    user.will(past)
    user.click(page.form.folder)
    user.will([write_study("c.tsv", seed=3), write_study("unwanted.tsv", seed=4)])
    user.click(page.form.files)
    user.click_cell(page.form.table, 2)
    user.click(page.form.take_out)
    user.type(page.form.accessions, "GPL96")
    assert "“GPL96” is not a GEO series" in user.error
    user.type(page.form.accessions, geo_series.lower())
    user.type(page.form.exclude, "WT_1, KO_1")
    user.will(tmp_path / "built")
    user.click(page.form.build)

    built = read_reference(tmp_path / "built.parquet")
    assert [page.studies.cells.columns[0].text(row) for row in range(4)] == [
        geo_series,
        "a.tsv",
        "b.tsv",
        "c.tsv",
    ]
    assert (page.arrays.value.text(), built.arrays) == ("38", 38)
    assert page.shares["one"].value.text() == f"{np.mean(built.mixtures.k == 1):.1%}"
    user.type(page.search, "G1199")
    assert page.gene.plot.title.startswith(f"g1199: {built.mixtures.k[built.rows['g1199']]} mode")
    user.will("Save…", tmp_path / "gene.png")
    page.gene.save_asked.emit(page.gene.plot)
    user.wait()
    assert (tmp_path / "gene.png").read_bytes().startswith(b"\x89PNG")
    user.type(page.search, "nonesuch")
    assert page.gene.plot is None

    user.will([write_study()])
    user.click(page.data)
    assert user.session.study.reference is None
    user.click(user.window.banner.offer)
    assert user.session.study.reference.arrays == 38


def test_a_cancelled_build_leaves_no_file_and_keeps_the_list(user, past, tmp_path, monkeypatch):
    real, stopped = jobs.build_from, threading.Event()

    def slow(*arguments, progress, **options):
        def hold(step, done):
            while True:
                progress("Fitting", 0.5)
                time.sleep(0.002)

        try:
            return real(*arguments, progress=hold, **options)
        finally:
            stopped.set()

    monkeypatch.setattr(jobs, "build_from", slow)
    page, activity = user.go("Reference"), user.window.context.activity
    user.drop(past)
    user.will(tmp_path / "built")
    user.click(page.form.build, wait=False)
    user.qtbot.waitUntil(lambda: activity.isVisible() and activity.step.text() == "Fitting…")
    assert not page.form.build.isEnabled()
    user.click(activity.cancel)
    assert stopped.wait(10)
    assert not list(tmp_path.glob("*built*"))
    assert page.form.build.isEnabled()
    assert page.form.studies == [past]


def test_a_reference_built_over_the_one_in_use_waits_to_be_taken_up(grouped, results, past):
    page = grouped.go("Reference")
    grouped.click(page.new)
    grouped.will([past / "a.tsv"])
    grouped.click(page.form.files)
    grouped.window.context.dialogs.pick_target = lambda *_: grouped.session.study.reference.path
    grouped.click(page.form.build)
    grouped.keys("Ctrl+Z")
    grouped.keys("Ctrl+Shift+Z")
    assert (grouped.session.study.reference.arrays, page.arrays.value.text()) == (24, "12")
    grouped.click(page.use)
    assert grouped.session.study.reference.arrays == 12
    assert not page.use.isVisible()


def test_the_chosen_gene_is_drawn_in_its_reference(grouped, results):
    grouped.click_cell(results.table, 3)
    plot = results.gene.plot
    assert plot.title.startswith(f"g{results.table.genes[3]}: ")
    drawn = {layer.label: layer.x for layer in plot.layers if isinstance(layer, Points)}
    assert len(drawn["KO"]) == len(drawn["WT"]) == 4
    assert drawn["KO"].min() > drawn["WT"].max()
    grouped.click(results.tabs, results.tabs.tabRect(5).center())
    grouped.click_cell(results.table, 5)
    assert results.overview.plot.title == f"g{results.table.genes[5]}"
    grouped.session.edit(labels=((grouped.analysis.samples[0], "First"),))
    grouped.wait()
    assert results.overview.view.name_of(0) == "First"


def test_removing_the_reference_takes_its_test_along_and_can_be_undone(grouped, results):
    grouped.choose_test("gmixbayes")
    grouped.tick(results.controls.vote)
    grouped.click(results.tabs, results.tabs.tabRect(5).center())
    grouped.click(grouped.go("Reference").remove)
    grouped.go("Results")
    assert (grouped.analysis.study.reference, grouped.analysis.settings.test) == (None, "auto")
    assert "gmixbayes" not in results.controls.statistic.values
    assert results.overview.plot.title != results.gene.plot.title
    grouped.keys("Ctrl+Z")
    assert grouped.analysis.settings.vote
    assert "mode" in results.gene.plot.title


def test_a_component_lists_the_best_of_a_vote_first(grouped, results):
    grouped.choose_test("gmixbayes")
    grouped.tick(results.controls.vote)
    page = grouped.go("Mixture")
    grouped.click_cell(page.components, 1)
    grouped.click_cell(page.card.genes, 0)
    assert grouped.session.gene == grouped.analysis.comparison.order[0]


def test_every_test_fills_the_table_and_the_plots(grouped, results):
    controls = results.controls
    assert {*controls.test.values[1:-1], *controls.statistic.values} == set(METHODS)
    grouped.tick(results.only_found)
    for name, method in METHODS.items():
        grouped.choose_test(name)
        assert (controls.kappa.isVisible(), controls.vote.isVisible()) == (
            method.takes_kappa,
            bool(method.variance),
        )
        assert grouped.analysis.test == name
        assert len(results.table.genes) == 1200 or not method.ranks_only
        for tab in range(4):
            grouped.click(results.tabs, results.tabs.tabRect(tab).center())
            assert (results.overview.plot is None) == (tab == 2 and method.ranks_only)
        assert all(build().layers for build in offered_figures(grouped.analysis, 0).values())
    assert "weights" not in grouped.advanced().method.rule.values


def test_tests_that_cannot_take_blocks_are_not_offered(user, write_study, reference, tmp_path):
    rows = [f"{group}_{pair}\t{group}\tp{pair}" for group in ("WT", "KO") for pair in range(1, 5)]
    (tmp_path / "sheet.tsv").write_text("\n".join(["sample\tgroup\tpair", *rows]))
    user.open(write_study(), tmp_path / "sheet.tsv", reference)
    user.session.edit(blocks=("pair",))
    user.wait()
    controls = user.go("Results").controls
    assert set(METHODS) - {*controls.test.values, *controls.statistic.values} == {
        "welch",
        "cyber-t",
        "gmixbayes",
        "global-bayes",
        "pooled-bayes",
    }


def test_a_wrong_or_damaged_reference_leaves_the_analysis_as_it_was(user, write_study, reference, tmp_path):
    user.open(write_study(ids=[f"other{row}" for row in range(1200)]))
    before, page = user.analysis, user.go("Reference")
    (tmp_path / "cut.parquet").write_bytes(reference.read_bytes()[:5000])
    user.will([tmp_path / "cut.parquet"])
    user.click(page.open)
    assert "cut.parquet" in user.error
    user.will([reference])
    next(a for a in user.window.findChildren(QAction) if a.text() == "O&pen a reference…").trigger()
    user.wait()
    assert "platform" in user.error
    assert user.analysis is before
    assert page.use.isVisible()
    user.click(page.remove)
    assert page.form.isVisible()


def test_the_reference_its_test_and_the_annotations_go_wherever_the_analysis_goes(
    grouped, results, write_study, symbols, tmp_path
):
    grouped.choose_test("gmixbayes")
    grouped.type(results.controls.kappa, "9")
    grouped.tick(results.controls.vote)
    grouped.will([symbols])
    grouped.click(grouped.go("Open").annotate)
    before, page = grouped.analysis, grouped.go("Take away")
    assert (before.settings.kappa, before.settings.vote) == (9, True)
    grouped.will(tmp_path, tmp_path / "book", "Save the sheet…", tmp_path / "groups")
    for each in (page.results, page.workbook, page.command):
        grouped.click(each)
    assert (tmp_path / "book.xlsx").is_file()
    table = (tmp_path / "study-results" / "results.tsv").read_bytes()
    assert b"SYM1199" in table
    words = [*shlex.split(QApplication.clipboard().text())[1:-1], str(tmp_path / "typed"), "--no-report"]
    done = CliRunner().invoke(mixsieve, words)
    assert done.exit_code == 0, done.output
    assert (tmp_path / "typed" / "results.tsv").read_bytes() == table

    grouped.will(write_study("many/same.tsv").parent, tmp_path, "Close")
    grouped.click(page.batch)
    assert (tmp_path / "many-results" / "same-results" / "results.tsv").read_bytes() == table

    grouped.keys("Ctrl+W")
    grouped.open(tmp_path / "study-results" / "run.json")
    assert grouped.analysis.results.equals(before.results)
    assert results.controls.vote.isChecked()


def test_the_small_example_shows_what_the_built_in_reference_adds(user, monkeypatch, tmp_path):
    def status():
        return reference_status(user.session, None)

    monkeypatch.setenv("MIXSIEVE_CACHE", str(tmp_path))
    user.window.opener.open_small_example()
    user.wait()
    page, helped = user.window.page("Results"), user.analysis.comparison
    assert (helped.name, status()) == ("ALL1/AF4 vs NEG", "Built-in")
    assert "Often changes" in [field.header for field in fields_of(user.analysis, helped)]
    page.tabs.setCurrentIndex(TABS.index("Elsewhere"))
    user.click_cell(page.table, 1)
    assert page.overview.plot.title.startswith(user.analysis.names.labels[page.table.genes[1]])
    assert "elsewhere it changes" in page.habit.text()

    user.tick(user.go("Reference").builtin)
    user.go("Results")
    assert (status(), page.overview.tab, page.habit.isVisible()) == ("Off", "Volcano", False)
    assert user.analysis.comparison.discoveries < helped.discoveries
    user.click(user.go("Take away").command)
    assert "--reference none" in QApplication.clipboard().text()
    user.keys("Ctrl+Z")
    assert user.go("Reference").builtin.isChecked()
    assert user.analysis.comparison.discoveries == helped.discoveries


def test_the_built_in_reference_is_browsed_with_no_data_open(user):
    page = user.go("Reference")
    user.click(page.look)
    for name in "DUSP1", "Dusp1", "ENSG00000120129":
        user.type(page.search, name)
        assert page.gene.plot.title.startswith("DUSP1: ")
    assert "A usual suspect" in page.found.text()
    user.click(page.back)
    assert page.form.isVisible()


def test_a_shareable_reference_is_built_and_browsed(user, past, tmp_path):
    page = user.go("Reference")
    user.drop(past)
    user.tick(page.form.shareable)
    user.will(tmp_path / "built")
    user.click(page.form.build)
    assert {
        name for study in read_reference(tmp_path / "built.parquet").studies for name in study.samples
    } == {""}
    assert page.gene.plot.y.label == "Density"


def test_the_builds_notes_follow_a_reference_into_the_analysis(grouped, past, tmp_path):
    (past / "calls.tsv").write_text("id\ta\tb\ng1\tP\tA\n")
    grouped.drop(build_reference(past, tmp_path / "lab.parquet", threads=1).path)
    for step in "Results", "Reference":
        grouped.go(step)
        assert sum("calls.tsv" in note for note in grouped.window.notes.texts) == 1


def test_tabs_that_do_not_fit_are_listed_by_name(user, write_study, reference):
    user.open(write_study(samples=[f"{group}_{n}" for group in ("A", "B", "C") for n in range(1, 5)]))
    user.click(user.go("Samples").suggest)
    page = user.go("Results")
    tabs = page.overview.tab_row
    assert not tabs.more.isVisible()
    user.session.edit(contrasts=(("C", "A"), ("C", "B")))
    user.wait()
    user.drop(reference)
    user.window.resize(1150, 720)
    user.wait()
    user.click(tabs.more)
    action = next(each for each in tabs.menu.actions() if each.text() == "Overlap")
    user.click(tabs.menu, tabs.menu.actionGeometry(action).center())
    assert page.overview.tab == "Overlap"
    assert page.tabs.rect().contains(page.tabs.tabRect(page.tabs.currentIndex()).center())
    user.window.resize(2200, 720)
    user.wait()
    assert not tabs.more.isVisible()
