"""How soon the app opens and answers, in a real window: on this screen, or under Xvfb if there is none.

`python benchmarks/bench_app.py 80` prints the times for that many samples, and `... launch` those of the start.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness import DATA, Cost
from pages import table

SIZES, LAUNCHES, GENES = (8, 80), 3, 60_000
PAUSE_SECONDS = 1.5
"""How long a user takes over the start screen."""
PAINT, EXAMPLE = "See the start screen, from the launch", "See the example analysed, from the click"
STALL = "The longest that the window stood still in any of these"
COMPARE, SAVE = "Choose the groups: test the genes and the pathways", "Save the results, with the report"

Times = dict[str, float]


def text() -> str:
    start = fastest(in_new_process("launch") for _ in range(LAUNCHES))
    hasty = fastest(in_new_process("hurry") for _ in range(LAUNCHES))
    small, large = times = [in_new_process(str(size)) for size in SIZES]
    return f"""
The app is on the screen in {Cost(start[PAINT])}. An RNA-seq study of {SIZES[0]} samples is compared in
{Cost(small[COMPARE])} and saved in {Cost(small[SAVE])}; one of {SIZES[1]} takes {Cost(large[COMPARE])} and
{Cost(large[SAVE])}. You can go on using the window meanwhile.

The example appears {Cost(start[EXAMPLE])} after a click that comes {PAUSE_SECONDS} s after the start screen. After a
click at once it takes {Cost(hasty[EXAMPLE])}, because the app is still loading.

The study of {SIZES[0]} samples is airway, with 33,469 genes. The larger one repeats its samples with added noise. Each
time in the table is from one run, and lasts from the click until the page is drawn.

{by_size(SIZES, times)}

On the Mixture page, with {GENES:,} tested genes in 8 samples:

{table(["what you do", "median time"], [[job, Cost(each)] for job, each in in_new_process("mixture").items()])}
""".strip()


def fastest(runs: Iterable[Times]) -> Times:
    """Each job in the run that other programs disturbed least."""
    done = list(runs)
    return {job: min(run[job] for run in done) for job in done[0]}


def by_size(sizes: Iterable[int], times: list[Times]) -> str:
    rows = [[job, *(Cost(each[job]) for each in times)] for job in times[0]]
    return table(["what you do", *(f"{size} samples" for size in sizes)], rows)


def in_new_process(part: str, script: str = __file__) -> Times:
    has_screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    xvfb = [] if has_screen else ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24"]
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    command = [*xvfb, sys.executable, script, part]
    done = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, timeout=300)
    return json.loads(done.stdout)


class Bench:
    """A window, set up as `mixsieve-gui` does it, and a clock on its event loop."""

    def __init__(self, folder: Path) -> None:
        from mixsieve_gui import prepare_process

        prepare_process()
        from PySide6.QtCore import QEvent, QObject, QSettings

        from mixsieve_gui.launch import application
        from mixsieve_gui.preferences import Preferences
        from mixsieve_gui.window import Window

        class Watcher(QObject):
            painted = False

            def eventFilter(self, widget: QObject, event: QEvent) -> bool:
                self.painted |= event.type() == QEvent.Type.Paint
                return False

        self.app, self.watcher = application(), Watcher()
        self.times: Times = {}
        self.stalls: Times = {}
        self.window = Window(Preferences(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)))
        self.window.resize(1280, 720)
        self.window.show()

    def until(self, done: Callable[[], object], name: str = "", action: Callable[[], object] = int) -> float:
        """Act, then run the event loop until `done`. The longest turn of the loop is noted under `name`."""
        start = time.perf_counter()
        while True:
            before = time.perf_counter()
            action()
            if name:
                self.stalls[name] = max(self.stalls.get(name, 0), time.perf_counter() - before)
            if action == self.app.processEvents and done():
                return time.perf_counter() - start
            action = self.app.processEvents
            time.sleep(0.001)

    def until_painted(self, widget: object, name: str = "", action: Callable[[], object] = int) -> float:
        widget.installEventFilter(self.watcher)
        self.watcher.painted = False
        seconds = self.until(lambda: self.watcher.painted, name, action)
        widget.removeEventFilter(self.watcher)
        return seconds

    def settle(
        self, name: str = "", action: Callable[[], object] = int, busy: Callable[[], object] = bool
    ) -> float:
        """Until every job is done and its result is drawn. The time is noted under `name`."""

        def idle() -> bool:
            return not (self.window.context.busy or busy())

        seconds = self.until(idle, name, action) + self.until(idle, name)
        assert not self.window.banner.is_error, self.window.banner.message.text()
        if name:
            self.times[name] = seconds
        return seconds

    def pause(self) -> None:
        later = time.perf_counter() + PAUSE_SECONDS
        self.until(lambda: time.perf_counter() > later)

    def outcome(self) -> Times:
        print({name: round(seconds, 3) for name, seconds in self.stalls.items()}, file=sys.stderr)
        return self.times | {STALL: max(self.stalls.values())}


def choose(choice: object, value: object) -> None:
    choice.setCurrentIndex(choice.values.index(value))
    choice.activated.emit(choice.currentIndex())


def airway(samples: int) -> object:
    """With further copies of its donors, each with noise of its own. Every other donor is of a second site."""
    import numpy as np

    from mixsieve.analysis import Input, Study, open_study
    from mixsieve.data import Matrix, SampleSheet

    matrix = open_study([Input("matrix", DATA / "counts" / "airway_counts.csv")]).matrix
    random, places = np.random.default_rng(0), range(samples)
    values = np.tile(matrix.values, samples // 8)
    values[:, 8:] = random.poisson(values[:, 8:] * random.gamma(25, 1 / 25, values[:, 8:].shape))
    names = tuple(f"s{place:03}" for place in places)
    columns = {
        "dex": tuple(("control", "treated")[place % 2] for place in places),
        "donor": tuple(f"d{place // 2}" for place in places),
        "site": tuple("AB"[place // 2 % 2] for place in places),
    }
    return Study(Matrix("airway", "id", matrix.ids, names, values), SampleSheet("sheet", names, columns))


def launch(bench: Bench, started: float, *, pause: bool) -> Times:
    window = bench.window
    bench.until_painted(window.start.array_example)
    painted = time.time() - started
    if pause:
        bench.pause()
    seconds = bench.until(lambda: window.step == "Mixture", action=window.start.array_example.click)
    view = window.page("Mixture").view.viewport()
    return {PAINT: painted, EXAMPLE: seconds + bench.until_painted(view, action=view.update)}


def work(bench: Bench, samples: int, folder: Path) -> Times:
    from mixsieve.analysis import asking
    from mixsieve.io import write_matrix, write_table

    window, session, study = bench.window, bench.window.session, airway(samples)
    files = [folder / "counts.tsv", folder / "sheet.tsv"]
    write_matrix(files[0], study.matrix)
    write_table(files[1], [("sample", study.sheet.samples), *study.sheet.columns.items()])
    bench.pause()
    bench.settle("Open the counts and their sheet", partial(window.opener.open_files, files))
    bench.settle(action=partial(window.go_to, "Samples"))
    card = window.page("Samples").comparisons
    bench.settle(COMPARE, partial(choose, card.group, "dex"))
    bench.settle("Ask separately for each of two sites", partial(choose, card.by, "site"))
    bench.settle(action=session.undo)
    bench.settle("Allow for subjects that were sampled twice", partial(choose, card.subject, "donor"))
    bench.settle(
        "Allow for pairs", lambda: session.adjust(lambda now: asking.in_role(now, "blocks", "donor"))
    )
    bench.settle(action=partial(window.go_to, "Checks"))
    bench.settle(
        "Leave a pair out, and check the rest", partial(session.use_samples, ["s000", "s001"], False)
    )
    bench.settle(action=session.undo)

    bench.settle(action=partial(window.go_to, "Results"))
    bench.settle("Change the FDR", partial(window.page("Results").controls.fdr.setValue, 10))
    window.context.dialogs.pick_folder = lambda title: folder
    window.context.dialogs.pick_target = lambda *_: folder / "results.xlsx"
    bench.settle(SAVE, window.exporter.save_results)
    bench.settle("Save a workbook", window.exporter.save_workbook)
    return bench.outcome()


def mixture(bench: Bench) -> Times:
    """Each time is the median of several clicks, or of a drag's steps."""
    import numpy as np
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest

    from mixsieve.analysis import Settings, State
    from mixsieve.data.matrix import texts

    window, study = bench.window, airway(8)
    # Copies of the expressed genes, so that every gene is tested.
    random, matrix = np.random.default_rng(0), study.matrix
    values = random.choice(matrix.values[matrix.values.min(axis=1) > 15], GENES)
    ids = texts([*matrix.ids, *(f"g{row}" for row in range(GENES - len(matrix.ids)))])
    study = replace(study, matrix=replace(matrix, ids=ids, values=random.poisson(values).astype(float)))
    state = State(study, Settings(group="dex", contrasts=(("treated", "control"),)))
    bench.pause()
    bench.settle(action=lambda: window.session.open(lambda _: state, partial(window.go_to, "Mixture"), print))
    bench.pause()
    page, left, times = window.page("Mixture"), Qt.MouseButton.LeftButton, defaultdict(list)
    canvas = page.view.viewport()

    def act(name: str, action: Callable[[], object], *, cuts: bool = True) -> None:
        before = window.session.settings
        times[f"{name}: the plot follows"].append(seconds := bench.until_painted(canvas, action=action))
        seconds += bench.settle()
        if cuts:
            assert window.session.analysis.settings != before
            times[f"{name}: the gained and lost genes follow"].append(seconds)

    for number in (1, 2) * 4:
        act("Select a component", partial(page.view.picked.emit, number), cuts=False)
    for _ in range(8):
        act("Remove it, or put it back", page.card.toggle.click)
    QTest.mousePress(canvas, left, pos=QPoint(100, 100))
    for x in range(120, 360, 12):
        act("Drag the threshold", partial(QTest.mouseMove, canvas, QPoint(x, 100)))
    QTest.mouseRelease(canvas, left, pos=QPoint(360, 100))
    return {name: statistics.median(each) for name, each in times.items()}


def run(job: Callable[[Bench, Path], Times]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        print(json.dumps(job(bench, Path(scratch))))
        bench.window.context.close()


if __name__ == "__main__":
    part, *started = sys.argv[1:]
    if part.isdecimal():
        run(lambda bench, folder: work(bench, int(part), folder))
    elif part == "mixture":
        run(lambda bench, _: mixture(bench))
    elif started:
        run(lambda bench, _: launch(bench, float(started[0]), pause=part == "launch"))
    else:
        # The clock starts here, once Xvfb is up, and so includes the start of Python.
        os.execv(sys.executable, [sys.executable, __file__, part, str(time.time())])
