"""The checks of the samples: what their table costs, and how long their views hold the window."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from harness import DATA, Cost, Row

from mixsieve.analysis import Input, Settings, Study, open_study
from mixsieve.analysis.checking import check_samples
from mixsieve.analysis.preparing import prepare_samples
from mixsieve.analysis.samples import choose_samples
from mixsieve.data import Matrix, SampleSheet
from mixsieve.data.matrix import texts

INTRO = """
The checks took at most about a second, even for 2,000 samples. These are processor times, on GSE4183 and on
simulated counts. A stall is a time in which the window does not answer.
"""

SETTINGS = Settings(contrasts=[("disease", "control")], test="moderated")


def arrays() -> Study:
    stem = DATA / "u133" / "GSE4183"
    return open_study(
        [Input("matrix", Path(f"{stem}.tsv.gz")), Input("samples", Path(f"{stem}.samples.tsv"))]
    )


def simulated(genes: int, samples: int) -> Study:
    """Counts in two groups and ten batches, with one label in a hundred wrong."""
    random = np.random.default_rng(0)
    values = random.standard_normal((genes, samples))
    values *= 0.4
    values += random.normal(6, 2, (genes, 1))
    values[: genes // 20, ::2] += 1
    np.rint(np.exp2(values, out=values), out=values)
    names = tuple(f"s{place:04}" for place in range(samples))
    columns = {
        "group": tuple(("disease", "control")[(place + (place % 101 == 0)) % 2] for place in range(samples)),
        "batch": tuple(f"b{10 * place // samples}" for place in range(samples)),
    }
    matrix = Matrix("counts", "id", texts(f"g{row}" for row in range(genes)), names, values)
    return Study(matrix, SampleSheet("the sheet", names, columns))


def _size(study: Study) -> str:
    return "{:,} × {:,}".format(*study.matrix.values.shape)


def measure() -> Iterator[Row]:
    for build in (
        arrays,
        *(partial(simulated, *size) for size in ((20_000, 12), (60_000, 1000), (20_000, 2000))),
    ):
        study = build()
        chosen = choose_samples(study, SETTINGS)
        expression = prepare_samples(study, replace(SETTINGS, normalize="none"), chosen.samples)
        times = []
        for _ in range(3):
            start = time.process_time()
            check_samples(study, SETTINGS, chosen, expression).table()
            times.append(time.process_time() - start)
        yield Row(f"Measure and flag the samples, {_size(study)}", Cost(min(times)))
    xvfb = ["xvfb-run", "--auto-servernum"] * (sys.platform == "linux" and not os.environ.get("DISPLAY"))
    for kind in "arrays", "simulated":
        done = subprocess.run([*xvfb, sys.executable, __file__, kind], check=True, stdout=subprocess.PIPE)
        size, stalls = json.loads(done.stdout)
        worst = max(stalls, key=stalls.get)
        yield Row(f"App, {size}: the longest stall in Checks", Cost(stalls[worst]), remark=worst)


def stalls_of(study: Study, folder: Path) -> dict[str, float]:
    from bench_app import Bench

    from mixsieve.analysis import State

    bench, stalls = Bench(folder), {}
    window, page = bench.window, bench.window.page("Checks")

    def timed(name: str, action: object) -> None:
        for turn in range(sys.maxsize):
            start, idle = time.thread_time(), turn > 3 and not window.context.busy
            (bench.app.processEvents if turn else action)()
            stalls[name] = max(stalls.get(name, 0), time.thread_time() - start)
            if idle:
                return
            time.sleep(0.005)

    def choose(choice: object, place: int) -> None:
        choice.setCurrentIndex(place)
        choice.activated.emit(place)

    bench.settle(
        action=lambda: window.session.open(
            lambda _: State(study, SETTINGS), partial(window.go_to, "Samples"), print
        )
    )
    timed("showing the page", partial(window.go_to, "Checks"))
    timed("other components", partial(choose, page.plots.up, 2))
    for place, name in enumerate(page.plots.figures):
        timed(f"showing {name}", partial(page.plots.tabs.setCurrentIndex, place))
        timed(
            f"colouring {name}", partial(choose, page.plots.colour, (place + 1) % page.plots.colour.count())
        )
        timed(f"selecting all in {name}", page.table.selectAll)
        timed(f"selecting one in {name}", partial(page.table.selectRow, place))
    timed("leaving a sample out", page.toggle.click)
    window.context.close()
    return stalls


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        study = arrays() if sys.argv[1:] == ["arrays"] else simulated(5000, 2000)
        print(json.dumps([_size(study), stalls_of(study, Path(scratch))]))
