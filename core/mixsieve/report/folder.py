"""The results folder: the tables, the report and the run record."""

import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mixsieve.analysis import Analysis, Study, record_text
from mixsieve.analysis.record import recorded_outputs, recorded_run
from mixsieve.errors import InputError
from mixsieve.io import write_table
from mixsieve.report.catalogue import TableEntry, tables_of
from mixsieve.report.drawing_pool import DrawingPool
from mixsieve.report.figures import too_small_for
from mixsieve.support.parallel import thread_count, with_progress
from mixsieve.support.processes import cores_to_use
from mixsieve.support.progress import Progress, silent
from mixsieve.support.staging import StrPath, Tell, checksums_in, staged_file, staged_folder

RECORD = "run.json"
WORKBOOK = "results.xlsx"


def save(
    analysis: Analysis,
    folder: StrPath,
    *,
    report: bool = True,
    workbook: bool = False,
    threads: int | None = None,
    progress: Progress = silent,
) -> None:
    """Write the results folder, whole or not at all. It replaces an earlier run's files, and no others.

    One that may have been edited since is moved to the subfolder `earlier-files`, with a warning.

    Parameters
    ----------
    analysis
        What `compare`, `filter_genes` or `rerun` returned.
    folder
        Where to write. It is made if need be.
    report
        Whether to write `report.html` and the figures too.
    workbook
        Whether to write `results.xlsx` too.
    threads
        The most cores to draw the figures on; all by default.
    progress
        Called with a step's name and its share done. It may raise `Cancelled`.
    """
    inputs = [file.path for file in analysis.inputs]
    with results_folder(folder, inputs, report=report, workbook=workbook, threads=threads) as write:
        write(analysis, progress)


def save_record(analysis: Analysis, path: StrPath) -> None:
    """Write a `run.json` alone, as the app's saved analysis."""
    path = Path(path)
    with staged_file(path, inputs=[file.path for file in analysis.inputs]) as staged:
        staged.write_text(record_text(analysis, path.parent, recorded_outputs(path)), encoding="utf-8")


def save_table(analysis: Analysis, table: TableEntry, path: StrPath) -> None:
    """Write one of `tables_of` alone."""
    if table.file not in (each.file for each in tables_of(analysis)):
        raise InputError(
            f"With its present settings, the analysis has no `{table.file}`. Choose another table."
        )
    with staged_file(path, inputs=[file.path for file in analysis.inputs]) as staged:
        table.write_to(staged, analysis)


def save_sheet(study: Study, path: StrPath, inputs: Collection[Path]) -> None:
    """Write a study's sample sheet, and never over `inputs`."""
    assert study.sheet is not None
    with staged_file(path, inputs=inputs) as staged:
        write_table(staged, [("sample", study.sheet.samples), *study.sheet.columns.items()])


@contextmanager
def results_folder(
    folder: StrPath,
    inputs: Collection[Path],
    *,
    report: bool,
    workbook: bool,
    threads: int | None,
    tell: Tell = warnings.warn,
) -> Iterator[Callable[[Analysis, Progress], None]]:
    """Claim the folder before the work starts, so that one which cannot be written is refused at once."""
    folder = Path(folder)
    with (
        staged_folder(
            folder, inputs=inputs, earlier=lambda: recorded_run(folder / RECORD), tell=tell
        ) as stage,
        DrawingPool(cores_to_use(threads) if report else 1) as pool,
    ):

        def write(analysis: Analysis, progress: Progress) -> None:
            with ExitStack() as meanwhile:
                if report:
                    from mixsieve.report.page import writing_report

                    meanwhile.enter_context(writing_report(analysis, stage, pool, progress))
                _write_tables(analysis, stage, progress)
                if workbook:
                    from mixsieve.report.workbook import write_workbook

                    write_workbook(analysis, stage / WORKBOOK, progress)
            if pool.misfits:
                tell(too_small_for(pool.misfits))
            (stage / RECORD).write_text(record_text(analysis, folder, checksums_in(stage)), encoding="utf-8")

        yield write


def _write_tables(analysis: Analysis, folder: Path, progress: Progress) -> None:
    tables = list(tables_of(analysis))
    for _ in with_progress(
        "Writing the tables",
        lambda table: table.write_to(folder / table.file, analysis),
        tables,
        threads=min(thread_count(), 2),
        progress=progress,
    ):
        pass
