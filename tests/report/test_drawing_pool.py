import multiprocessing
import os

import pytest

import mixsieve
from mixsieve.errors import Cancelled
from mixsieve.report import drawing_pool
from mixsieve.report.drawing_pool import DrawingPool
from mixsieve.report.figures import render
from mixsieve.report.result_plots import volcano_plot

pytestmark = pytest.mark.drawing_workers


@pytest.fixture
def plot(weighted):
    return volcano_plot(weighted, weighted.comparison)


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_workers_write_the_same_bytes_as_one_thread(weighted, tmp_path, monkeypatch, cores):
    mixsieve.save(weighted, tmp_path / "one", threads=1)
    cores(2)
    monkeypatch.setattr("mixsieve.report.figures._ONE_AT_A_TIME", None)  # this process can no longer draw
    mixsieve.save(weighted, tmp_path / "two", threads=2)
    assert contents(tmp_path / "one") == contents(tmp_path / "two")


def test_without_processes_this_one_draws(plot, monkeypatch):
    monkeypatch.setattr(drawing_pool, "process_pool", lambda *_: None)
    with DrawingPool(2) as pool:
        assert pool.start(plot)().files == render(plot)


def test_a_report_can_be_saved_in_the_users_own_pool(weighted, tmp_path, monkeypatch):
    monkeypatch.setitem(multiprocessing.current_process()._config, "daemon", True)
    mixsieve.save(weighted, tmp_path / "out", threads=2)
    assert (tmp_path / "out/figures/volcano.png").exists()


def test_when_the_workers_die_this_process_draws(plot, monkeypatch):
    monkeypatch.setattr(drawing_pool, "_load", lambda: os._exit(1))
    with DrawingPool(2) as pool:
        assert pool.start(plot)().files == pool.start(plot)().files == render(plot)


def test_a_cancelled_report_leaves_nothing(weighted, tmp_path):
    def progress(step, share):
        if step == "Drawing the figures" and share:
            raise Cancelled

    with pytest.raises(Cancelled):
        mixsieve.save(weighted, tmp_path / "out", threads=2, progress=progress)
    assert not list(tmp_path.iterdir())
