"""`mixsieve-gui --self-test`: does this copy work? Whatever it writes goes to a folder that it then removes."""

import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, QTimer

from mixsieve import __version__
from mixsieve.analysis import Analysis
from mixsieve.analysis.tables import group_columns
from mixsieve.compendium.jobs import builtin_reference, trial_build, worker_starts
from mixsieve.narrative.references import study_credits
from mixsieve.report.figures import save_figure
from mixsieve.report.folder import save
from mixsieve.report.mixture_plots import mixture_plot
from mixsieve_gui.launch import application
from mixsieve_gui.preferences import Preferences
from mixsieve_gui.window import Window

# The three probe sets of ABL1, the gene that defines the BCR/ABL group, and their log2 fold changes in limma.
# Evening out the arrays' levels moves those by under 0.01.
_TOP_GENES = {"1636_g_at": 1.1000, "39730_at": 1.1525, "1635_at": 1.2027}
# Another processor's rounding may move some genes across the FDR.
_DISCOVERIES = range(448, 471)
_PATIENCE_SECONDS = 300


class Failure(Exception):
    pass


def run() -> int:
    """The exit status: 0 if every check passed, else 1."""
    print(f"MixSieve {__version__} on {sys.platform}")
    with tempfile.TemporaryDirectory(prefix="mixsieve-", ignore_cleanup_errors=True) as scratch:
        # Matplotlib and Fontconfig would leave their lists of fonts in the user's home.
        os.environ.update(MPLCONFIGDIR=scratch, XDG_CACHE_HOME=scratch)
        try:
            for passed in _checks(Path(scratch)):
                print(f"ok: {passed}", flush=True)
        except Exception as error:
            if not isinstance(error, Failure):
                traceback.print_exception(error)
            print(f"The self-test FAILED: {error}")
            return 1
    print("The self-test passed.")
    return 0


def _checks(folder: Path) -> Iterator[str]:
    application()
    # Qt hands an error in a slot or a painter to this hook, and carries on.
    errors: list[BaseException] = []
    sys.excepthook = lambda kind, error, trace: errors.append(error)
    window = Window(Preferences(QSettings(str(folder / "preferences.ini"), QSettings.Format.IniFormat)))
    try:
        window.show()
        _wait_until(window.windowHandle().isExposed, "the window to open")
        _expect(not window.windowIcon().pixmap(32).isNull(), "Qt cannot draw the app's icons.")
        yield "the window opens"
        window.start.array_example.click()
        _settle(window)
        if not (analysis := window.session.analysis):
            raise Failure(f"The example was not analysed. {window.session.problem}")
        yield _check_answer(analysis)
        for title in window.titles:
            window.go_to(title)
            _settle(window)
            window.repaint()
        if errors:
            raise errors[0]
        yield "every page is drawn"
        yield _check_exports(analysis, folder)
        yield _check_reference(analysis, folder)
        yield _check_downloads()
    finally:
        window.hide()
        window.context.close()


def _check_answer(analysis: Analysis) -> str:
    comparison, ids = analysis.comparisons[0], analysis.study.matrix.ids
    control, case = group_columns(analysis)[0].values()
    top = {ids[row]: float(case[row] - control[row]) for row in comparison.order[: len(_TOP_GENES)]}
    _expect(
        all(abs(top.get(gene, 0) - change) < 0.01 for gene, change in _TOP_GENES.items()),
        f"The example's top genes are {top}, but should be {_TOP_GENES}.",
    )
    _expect(
        comparison.discoveries in _DISCOVERIES,
        f"The example gives {comparison.discoveries} genes, not {_DISCOVERIES[0]} to {_DISCOVERIES[-1]}.",
    )
    _expect(
        analysis.names.symbols[comparison.order[0]] == "ABL1" and any(analysis.set_tests[0].significant),
        "The built-in gene names or pathways are damaged.",
    )
    return f"the example gives {comparison.discoveries} genes, with ABL1 first"


def _check_exports(analysis: Analysis, folder: Path) -> str:
    from python_calamine import CalamineWorkbook

    from mixsieve.report.workbook import save_workbook

    gene, workbook = next(iter(_TOP_GENES)), folder / "results.xlsx"
    save(analysis, folder / "results")
    for name in "results.tsv", "report.html":
        _expect(gene in (folder / "results" / name).read_text(encoding="utf-8"), f"{name} lacks {gene}.")
    save_figure(mixture_plot(analysis), folder / "mixture.pdf")
    save_workbook(analysis, workbook)
    with CalamineWorkbook.from_path(workbook) as book:
        rows = (row for name in book.sheet_names for row in book.get_sheet_by_name(name).to_python(nrows=9))
        _expect(any(gene in row for row in rows), f"The workbook lacks {gene}.")
    return "the tables, the report, a PDF figure and a workbook are written"


def _check_reference(analysis: Analysis, folder: Path) -> str:
    reference = trial_build(analysis.study, folder)
    _expect(len(reference.ids) == len(analysis.study.matrix.ids), "The reference lacks some genes.")
    builtin = builtin_reference()
    _expect(len(study_credits(builtin)) == len(builtin.studies), "The built-in reference lacks its credits.")
    _expect(worker_starts(folder, _PATIENCE_SECONDS), "A worker process cannot be started.")
    return "the built-in reference opens, one is built on 2 threads, and a worker process starts"


def _check_downloads() -> str:
    """Nothing is downloaded."""
    import ssl

    ssl.create_default_context()
    return "HTTPS, for GEO, is available"


def _settle(window: Window) -> None:
    _wait_until(lambda: not window.context.busy, "the analysis")
    _expect(not window.banner.is_error, window.banner.message.text())


def _wait_until(done: Callable[[], bool], awaited: str) -> None:
    deadline, loop = time.monotonic() + _PATIENCE_SECONDS, QEventLoop()
    while True:
        QTimer.singleShot(20, loop.quit)
        loop.exec()
        if done():
            return
        _expect(time.monotonic() < deadline, f"It waited {_PATIENCE_SECONDS} s for {awaited}.")


def _expect(holds: bool, complaint: str) -> None:
    if not holds:
        raise Failure(complaint)
