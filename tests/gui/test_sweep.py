import threading
import time

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mixsieve import evaluation
from mixsieve.report.plots import Line


@pytest.fixture
def held(monkeypatch):
    """The sweep goes on until this is set."""
    real, gate = evaluation.sweep, threading.Event()

    def slow(study, settings, progress):
        while not gate.is_set():
            progress("Trying every cut", 0.5)
            time.sleep(0.002)
        return real(study, settings, progress=progress)

    monkeypatch.setattr(evaluation, "sweep", slow)
    return gate


def test_the_curves_agree_with_a_cut_and_what_follows_them_is_not_blind(grouped):
    page = grouped.advanced()
    grouped.choose(page.method.rule, "kmeans")
    assert page.sweep.plot is None
    grouped.click(page.sweep.switch)
    assert not grouped.analysis.settings.cut_seen
    curve = next(layer for layer in page.sweep.plot.layers if isinstance(layer, Line))
    grouped.type(page.figures.percent, "30")
    assert page.sweep.isVisible()
    assert np.interp(30, curve.x, curve.y) == pytest.approx(grouped.analysis.comparison.discoveries)

    for rule in ("auto", "auto", "none", "weights"):
        grouped.choose(page.method.rule, rule)
        assert grouped.analysis.settings.cut_seen == (rule == "auto")
    grouped.type(grouped.go("Results").controls.fdr, "10")
    grouped.go("Mixture")
    assert not page.sweep.isVisible()
    assert page.components.isVisible()


def test_a_cut_does_not_wait_for_the_sweep_and_cancel_puts_it_away(grouped, held):
    page, activity = grouped.advanced(), grouped.window.context.activity
    grouped.click(page.sweep.switch, wait=False)
    QTest.keyClick(page.view, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    grouped.qtbot.waitUntil(lambda: grouped.analysis.settings.threshold is not None)
    grouped.qtbot.waitUntil(activity.isVisible)
    assert page.sweep.isVisible()
    grouped.click(activity.cancel)
    assert not page.sweep.isVisible()
    assert not grouped.session.sweep_seen


def test_a_sweep_stops_when_its_analysis_is_closed(grouped, held):
    grouped.click(grouped.advanced().sweep.switch, wait=False)
    grouped.session.close()
    assert not any(worker.tasks for worker in grouped.window.context.workers)


def test_there_is_no_sweep_without_groups(user, write_study):
    user.open(write_study())
    assert not user.advanced().sweep.switch.isVisible()
