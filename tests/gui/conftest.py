"""A window driven as a user drives it. Tests run off screen, unless MIXSIEVE_TEST_SCREEN is set."""

import gc
import gzip
import os
import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, QSettings, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit, QPushButton

from mixsieve_gui import theme
from mixsieve_gui.preferences import Preferences
from mixsieve_gui.window import Window

if not os.environ.get("MIXSIEVE_TEST_SCREEN"):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
SAMPLES = [f"{group}_{number}" for group in ("WT", "KO") for number in range(1, 5)]


class User:
    def __init__(self, qtbot, settings_file):
        self.qtbot, self.settings_file = qtbot, settings_file
        self.replies, self.asked, self.windows = [], [], []
        self._replier = QTimer(interval=5)
        self._replier.timeout.connect(self._reply)
        self._replier.start()
        self.launch()

    def launch(self):
        self.window = Window(Preferences(QSettings(str(self.settings_file), QSettings.Format.IniFormat)))
        self.windows.append(self.window)
        self.session = self.window.session
        self.window.resize(1280, 720)
        with self.qtbot.waitExposed(self.window):
            self.window.show()

    @property
    def analysis(self):
        return self.session.analysis

    @property
    def error(self):
        return self.window.banner.message.text() if self.window.banner.is_error else ""

    def will(self, *replies):
        """Answers to the coming dialogs: a button's caption, files to pick, or a function of the dialog."""
        self.replies += replies

    def wait(self):
        for _ in range(2):
            self.qtbot.waitUntil(lambda: not self.window.context.busy, timeout=60_000)
            QApplication.processEvents()

    def open(self, *paths):
        self.will(list(paths))
        self.keys("Ctrl+O")

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        self.window.dropEvent(QDropEvent(QPointF(600, 300), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
        self.wait()
        self.wait()

    def go(self, title):
        self.click(self.window.sidebar.steps[self.window.titles.index(title)])
        return self.window.page(title)

    def advanced(self):
        """The Mixture page, with Advanced unfolded."""
        page = self.go("Mixture")
        if not page.method.isVisible():
            self.click(page.advanced)
        return page

    def press(self, parent, caption):
        self.click(next(b for b in parent.findChildren(QPushButton) if b.text() == caption and b.isVisible()))

    def click(self, widget, place=None, modifier=PLAIN, wait=True):
        assert widget.isVisible()
        assert widget.isEnabled()
        QTest.mouseClick(widget, LEFT, modifier, place or widget.rect().center())
        if wait:
            self.wait()

    def tick(self, box):
        self.click(box, QPoint(8, box.height() // 2))

    def click_cell(self, table, row, column=0, modifier=PLAIN, tick=False):
        box = table.visualRect(table.model().index(row, column))
        self.click(
            table.viewport(), QPoint(box.left() + 12, box.center().y()) if tick else box.center(), modifier
        )

    def click_plot(self, view, x, y):
        self.click(view.viewport(), view.place_of(x, y))

    def drag(self, view, *values):
        places = [view.place_of(value, view.plot.y.limits[1] / 2) for value in values]
        QTest.mousePress(view.viewport(), LEFT, PLAIN, places[0])
        for place in places[1:]:
            QTest.mouseMove(view.viewport(), place)
            self.wait()
        QTest.mouseRelease(view.viewport(), LEFT, PLAIN, places[-1])
        self.wait()

    def choose(self, choice, value):
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(choice.values.index(value), 0))
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        self.wait()

    def choose_test(self, name):
        controls = self.window.page("Results").controls
        if name in controls.test.values:
            self.choose(controls.test, name)
        else:
            self.choose(controls.test, controls.test.values[-1])
            self.choose(controls.statistic, name)

    def tick_in(self, choice, header):
        """A column in a list that drops a menu."""
        self.click(choice)
        action = next(each for each in choice.menu.actions() if each.text().startswith(f"{header}:"))
        self.click(choice.menu, choice.menu.actionGeometry(action).center())

    def type(self, widget, text, enter=True):
        widget.setFocus()
        widget.selectAll()
        QTest.keyClick(widget, Qt.Key.Key_Delete)
        QTest.keyClicks(widget, text)
        if enter:
            QTest.keyClick(widget, Qt.Key.Key_Return)
        self.wait()

    def keys(self, sequence):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.window, sequence)
        self.wait()

    def leave(self):
        self._replier.stop()
        for window in self.windows:
            window.hide()
            window.context.close()
            window.deleteLater()
        QApplication.clipboard().clear()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _reply(self):
        if (dialog := QApplication.activeModalWidget()) is None:
            return
        self.asked.append(" ".join(label.text() for label in dialog.findChildren(QLabel)))
        try:
            assert self.replies, f"an unexpected dialog: {self.asked[-1]}"
            reply = self.replies.pop(0)
            reply = reply(dialog) if callable(reply) else reply
            if isinstance(dialog, QFileDialog) and reply != "Cancel":
                paths = reply if isinstance(reply, list) else [reply]
                dialog.setDirectory(str(paths[0].parent))
                names = " ".join(f'"{path.name}"' for path in paths) if paths[1:] else str(paths[0])
                dialog.findChild(QLineEdit, "fileNameEdit").setText(names)
                dialog.accept()
            else:
                buttons = {each.text().replace("&", ""): each for each in dialog.findChildren(QPushButton)}
                QTest.mouseClick(buttons[reply], LEFT)
        finally:
            if dialog.isVisible():
                dialog.reject()


@pytest.fixture(scope="session")
def themed(qapp):
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    theme.install(qapp)


@pytest.fixture
def user(themed, qtbot, tmp_path, monkeypatch):
    """Fails the test if a thread or a widget outlives the window, or if an expected dialog never came."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    # Pages are built as a test goes to them. The journey in a real window builds them ahead too.
    monkeypatch.setattr("mixsieve_gui.window._BUILD_PAUSE_MS", 3_600_000)
    threads = set(threading.enumerate())
    # As in the app, no collection may destroy widgets on a worker's thread.
    gc.disable()
    user = User(qtbot, tmp_path / "settings.ini")
    yield user
    user.leave()
    leaked = [widget for widget in QApplication.topLevelWidgets() if not widget.inherits("QTipLabel")]
    gc.enable()
    gc.collect(0)
    assert not user.replies
    assert not leaked, [widget.property("text") for widget in leaked]
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def write_study(tmp_path):
    """Writes 1,200 genes in two populations, of which the last 60 are up in the last four samples."""

    def write(name="study.tsv", samples=SAMPLES, ids=(), seed=0):
        random = np.random.default_rng(seed)
        levels = np.concatenate([random.normal(4, 0.4, 500), random.normal(9.5, 0.8, 700)])
        values = random.normal(levels[:, None], 0.25, (len(levels), len(samples)))
        values[-60:, -4:] += 2
        names = [*(f"g{row}" for row in range(len(levels) - len(ids))), *ids]
        lines = [
            "\t".join([gene, *(f"{x:.4f}" for x in row)]) for gene, row in zip(names, values, strict=True)
        ]
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join(["\t".join(["id", *samples]), *lines]) + "\n", encoding="utf-8")
        return path

    return write


@pytest.fixture
def geo_series(write_study, tmp_path, monkeypatch):
    """The accession of a series that the cache already has."""
    rows = write_study("cache/rows.tsv", [f"GSM{number}" for number in range(1, 9)], seed=7).read_text()
    header, _, body = rows.removeprefix("id\t").partition("\n")
    genotypes = "\t".join(f"genotype: {sample[:2]}" for sample in SAMPLES)
    text = (
        f"!Series_title\tA test\n!Sample_geo_accession\t{header}\n!Sample_characteristics_ch1\t{genotypes}\n"
        f"!series_matrix_table_begin\nID_REF\t{header}\n{body}!series_matrix_table_end\n"
    )
    (tmp_path / "cache" / "GSE12_series_matrix.txt.gz").write_bytes(gzip.compress(text.encode()))
    monkeypatch.setenv("MIXSIEVE_CACHE", str(tmp_path / "cache"))
    return "GSE12"


@pytest.fixture
def symbols(tmp_path):
    """An annotation table for the study."""
    path = tmp_path / "symbols.tsv"
    path.write_text("\n".join(["id\tsymbol", *(f"g{row}\tSYM{row}" for row in range(1200))]))
    return path


@pytest.fixture
def grouped(user, write_study):
    """A user who has opened the study and accepted its groups."""
    user.open(write_study())
    user.click(user.go("Samples").suggest)
    return user
