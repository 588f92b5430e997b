import os
import pickle
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path_factory):
    """No test can reach NCBI or the user's cache: this address opens no socket."""
    monkeypatch.setenv("MIXSIEVE_GEO_URL", "offline:")
    monkeypatch.setenv("MIXSIEVE_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))


_DRAWN = {}


def _blank(plot, *_, **__):
    return {"png": b"", "svg": b""}


def _drawn_once(plot, *formats, **options):
    from mixsieve.report.figures import render

    if (key := pickle.dumps((plot, formats, options))) not in _DRAWN:
        _DRAWN[key] = render(plot, *formats, **options)
    return _DRAWN[key]


@pytest.fixture(autouse=True)
def report_figures(request, monkeypatch):
    """Drawing takes most of a report's time, so its plots are built but their files are empty, unless a marker asks."""
    if not request.node.get_closest_marker("drawing_workers"):
        draw = _drawn_once if request.node.get_closest_marker("figures") else _blank
        monkeypatch.setattr("mixsieve.report.drawing_pool.process_pool", lambda *_: None)
        monkeypatch.setattr("mixsieve.report.drawing_pool.render", draw)


@pytest.fixture
def geo(monkeypatch, tmp_path):
    """What the server holds, by path. None makes it hang, and a number is an HTTP error."""
    files, release = {}, threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path not in files:
                self.send_error(404)
            elif isinstance(files[self.path], int):
                self.send_error(files[self.path])
            elif files[self.path] is None:
                release.wait(5)
            else:
                self.send_response(200)
                self.end_headers()
                self.wfile.write(files[self.path])

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        monkeypatch.setenv("MIXSIEVE_GEO_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("MIXSIEVE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "*")
        yield files
        release.set()
        server.shutdown()
        thread.join()


@pytest.fixture(scope="session")
def real_data():
    """The folder of public studies. It is not part of the repository; CI must have it."""
    folder = Path(os.environ.get("MIXSIEVE_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no real data in {folder}")
    return folder


@pytest.fixture(scope="session")
def leukemia():
    """The packaged example, as a Study."""
    from mixsieve.analysis import Input, open_study
    from mixsieve.example import example_paths

    matrix, samples = example_paths()
    return open_study([Input("matrix", matrix), Input("samples", samples)])


@pytest.fixture
def experiment():
    """A matrix and its sheet: 400 background genes, then 600 expressed ones whose last 100 are up in `KO`."""
    random = np.random.default_rng(7)
    levels = np.concatenate([random.normal(3, 0.4, 400), random.normal(8, 1.2, 600)])
    values = levels[:, None] + random.normal(0, 0.3, (1000, 10))
    values[900:, :5] += 1.5
    sheet = pd.DataFrame({"group": ["KO"] * 5 + ["WT"] * 5, "pair": list("abcde") * 2})
    sheet.insert(0, "sample", sheet.group + "_" + sheet.pair)
    genes = pd.Index([f"g{number:03}" for number in range(1000)], name="gene")
    return pd.DataFrame(values.round(4), genes, list(sheet["sample"])), sheet


@pytest.fixture
def cores(monkeypatch):
    """Call it to say how many the process may use."""

    def allow(number):
        monkeypatch.setattr("os.sched_getaffinity", lambda _: range(number), raising=False)
        monkeypatch.setattr("pyarrow.cpu_count", lambda: number)

    return allow
