import json
import multiprocessing
import threading
import time
from functools import partial

import pytest

from mixsieve.analysis import analyse
from mixsieve.report import folder
from mixsieve_gui import session
from mixsieve_gui.workers import Task


def hold(gate, progress):
    """Stand in for a long step, which reports progress until the gate opens."""
    while not gate.is_set():
        progress("Thinking hard", 0.5)
        time.sleep(0.002)


@pytest.fixture
def gate(grouped, monkeypatch):
    gate = threading.Event()

    def slow(*arguments, progress, **options):
        assert threading.current_thread() is not threading.main_thread()
        hold(gate, progress)
        return analyse(*arguments, progress=progress, **options)

    monkeypatch.setattr(session, "analyse", slow)
    return gate


def test_cancel_goes_back_to_the_last_finished_analysis(grouped, gate):
    page, activity, before = grouped.go("Mixture"), grouped.window.context.activity, grouped.analysis
    grouped.click(page.card.toggle, wait=False)
    grouped.qtbot.waitUntil(lambda: activity.isVisible() and activity.step.text() == "Thinking hard…")
    grouped.click(activity.cancel)
    assert grouped.analysis is before
    assert (page.figures.kept.value.text(), page.method.rule.value) == ("1,200", "weights")
    assert not activity.isVisible()


def test_a_stale_result_never_replaces_a_newer_one(grouped, monkeypatch):
    started, release, seen = threading.Event(), threading.Event(), []

    def deaf(study, settings, progress, **options):
        started.set()
        release.wait(10)
        return analyse(study, settings, **options)

    monkeypatch.setattr(session, "analyse", deaf)
    grouped.session.settled.connect(lambda: seen.append(grouped.analysis.settings.fdr))
    grouped.session.edit(fdr=0.2)
    assert started.wait(10)
    grouped.session.edit(fdr=0.01)
    release.set()
    grouped.wait()
    assert seen == [0.01]


def test_saving_waits_for_the_analysis_to_catch_up(grouped, gate, tmp_path):
    grouped.session.edit(fdr=0.2)
    grouped.will(tmp_path / "run.json")
    grouped.window.exporter.save()
    assert not (tmp_path / "run.json").exists()
    gate.set()
    grouped.wait()
    assert json.loads((tmp_path / "run.json").read_text())["settings"]["fdr"] == 0.2


def test_closing_during_jobs_stops_them_and_leaves_no_files(grouped, gate, tmp_path, monkeypatch):
    writing = threading.Event()

    def write(analysis, stage, progress):
        (stage / "genes.tsv").write_text("half")
        writing.set()
        hold(gate, progress)

    monkeypatch.setattr(folder, "_write_tables", write)
    grouped.will(tmp_path, "Quit", "Discard")
    grouped.window.exporter.save_results()
    assert writing.wait(10)
    grouped.session.edit(fdr=0.2)
    assert grouped.window.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("mixsieve")]
    assert not (tmp_path / "study-results").exists()


def test_a_fault_in_a_job_is_a_message_and_costs_no_history(grouped, monkeypatch):
    grouped.session.edit(fdr=0.2)
    grouped.wait()
    grouped.keys("Ctrl+Z")
    before = grouped.analysis
    with monkeypatch.context() as patch:
        patch.setattr(session, "analyse", lambda *_, **__: 1 / 0)
        grouped.session.edit(fdr=0.1)
        grouped.wait()
    assert "ZeroDivisionError" in grouped.error
    assert grouped.analysis is before
    grouped.keys("Ctrl+Y")
    assert (grouped.analysis.settings.fdr, grouped.error) == (0.2, "")


@pytest.mark.parametrize("step", ["Writing the tables", "Drawing the figures"])
@pytest.mark.drawing_workers
def test_a_cancelled_save_leaves_no_file_or_process_and_can_be_done_again(
    grouped, tmp_path, monkeypatch, step, cores
):
    """It is stopped in the middle of that step, while other processes draw."""
    reached, report, worker = threading.Event(), Task.report, grouped.window.exporter.worker

    def pause(task, name, done):
        if name == step and done and not reached.is_set():
            reached.set()
            hold(threading.Event(), partial(report, task))
        report(task, name, done)

    cores(2)
    monkeypatch.setattr(Task, "report", pause)
    (place := tmp_path / "place").mkdir()
    grouped.will(place, place)
    grouped.window.exporter.save_results()
    grouped.qtbot.waitUntil(reached.is_set, timeout=60_000)
    assert multiprocessing.active_children()
    grouped.keys("Esc")
    worker.queue("Waiting", bool, bool, print)
    grouped.wait()
    assert (list(place.iterdir()), multiprocessing.active_children(), grouped.error) == ([], [], "")
    assert grouped.session.unsaved

    grouped.keys("Ctrl+E")
    assert (place / "study-results" / "figures" / "volcano.png").read_bytes().startswith(b"\x89PNG")
    assert (multiprocessing.active_children(), grouped.session.unsaved) == ([], False)
