"""The jobs on references that the app runs, each as one call."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mixsieve.analysis import Input, State, Study
from mixsieve.analysis.picked_files import read_files
from mixsieve.compendium.example import write_tiny_example
from mixsieve.compendium.gathering import gather_studies
from mixsieve.compendium.studies import BUILD_DEFAULTS, build_from
from mixsieve.data import Layout
from mixsieve.io.download import cache_folder
from mixsieve.reference import Reference
from mixsieve.reference import read_reference as read_reference
from mixsieve.reference.jobs import start_workers
from mixsieve.reference.shipped import builtin_reference as builtin_reference
from mixsieve.support.parallel import thread_count
from mixsieve.support.progress import Progress


def build_from_paths(
    studies: Sequence[Path],
    output: Path,
    progress: Progress,
    *,
    normalize: bool,
    exclude: tuple[str, ...],
    shareable: bool = False,
) -> tuple[Reference, list[str]]:
    """A study is a file, a folder or a GEO accession. Also returns notes on what was passed over."""
    settings = replace(BUILD_DEFAULTS, normalize="quantile" if normalize else "none", exclude=exclude)
    found, notes = gather_studies([Input("matrix", path) for path in studies])
    built = build_from(
        found, output, settings, notes=notes, shareable=shareable, threads=thread_count(), progress=progress
    )
    return built, notes


def read_small_example(progress: Progress) -> State:
    return read_files(write_tiny_example(cache_folder() / "example"), Layout(), progress)


def trial_build(study: Study, folder: Path) -> Reference:
    """A reference of a few of its samples, built on two threads and read back."""
    path = folder / "reference.parquet"
    build_from([study.only(study.matrix.samples[:8])], path, threads=2)
    return read_reference(path)


def worker_starts(folder: Path, patience_seconds: float) -> bool:
    """Only a large build starts processes, and it would hide their failure by doing their jobs itself."""
    with start_workers(folder, threads=2, processes=True) as workers:
        worker = workers.processes and workers.processes.submit(os.getpid).result(patience_seconds)
    return worker not in (None, os.getpid())
