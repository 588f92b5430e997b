"""Take the manual's screenshots from the real app: `make screenshots`, or give another folder to fill."""

import os
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mixsieve.analysis import Settings, State
from mixsieve.analysis.groups import with_cells
from mixsieve_gui.launch import application
from mixsieve_gui.pages.result_tabs import TABS
from mixsieve_gui.preferences import Preferences
from mixsieve_gui.window import Window


def with_a_swap(state: State) -> State:
    """Six of the example's B-cell leukemias and six of its T-cell ones, which come last, with two labels swapped."""
    samples = [*state.study.matrix.samples[:6], *state.study.matrix.samples[-6:]]
    groups = dict(zip(samples, (f"{kind} cell" for kind in "BBTBBBTTTBTT"), strict=True))
    study = with_cells(state.study, "group", dict.fromkeys(state.study.matrix.samples, "") | groups)
    return State(study, Settings(contrasts=(("T cell", "B cell"),)))


def take(window: Window, folder: Path) -> None:
    def shoot(name: str) -> None:
        for _ in range(10):
            QApplication.processEvents()
            while window.context.busy:
                QApplication.processEvents()
                time.sleep(0.005)
        path = folder / f"app-{name}.png"
        window.grab().save(str(path))
        # A palette makes the file a third of the size.
        with Image.open(path) as picture:
            picture.convert("RGB").quantize(
                method=Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE
            ).save(path, optimize=True)

    window.set_theme("light")
    shoot("start")
    window.start.rna_seq_example.click()
    shoot("results")
    for title in ("Samples", "Mixture", "Pathways", "Take away"):
        window.go_to(title)
        shoot(title.lower().replace(" ", "-"))
    window.go_to("Results")
    window.page("Results").tabs.setCurrentIndex(TABS.index("Elsewhere"))
    shoot("reference")

    window.session.close()
    window.start.array_example.click()
    shoot("filter")
    view = window.page("Mixture").view
    start, end = view.place_of(3, 100), view.place_of(4.3, 100)
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(view.viewport(), end)
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=end)
    shoot("filter")

    window.session.change(with_a_swap)
    window.go_to("Checks")
    shoot("checks")


if __name__ == "__main__":
    # Sharp on high-resolution screens too.
    os.environ.setdefault("QT_SCALE_FACTOR", "2")
    application()
    with tempfile.TemporaryDirectory() as scratch:
        window = Window(Preferences(QSettings(f"{scratch}/settings.ini", QSettings.Format.IniFormat)))
        window.resize(1280, 800)
        window.show()
        take(window, Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "images")
        window.context.close()
