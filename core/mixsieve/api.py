"""The library's front door: one call for each command, on DataFrames or files."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mixsieve.analysis import Analysis, Input, Settings, Study, analyse, load_study, read_record
from mixsieve.compendium.gathering import gather_studies
from mixsieve.compendium.studies import BUILD_DEFAULTS, build_from
from mixsieve.data import Matrix, SampleSheet, example_paths, read_matrix, read_samples
from mixsieve.errors import InputError
from mixsieve.messages import aside
from mixsieve.progress import Progress, silent
from mixsieve.reference import Reference
from mixsieve.staging import StrPath

if TYPE_CHECKING:
    import pandas as pd

    MatrixLike = pd.DataFrame | pd.Series[Any] | Matrix | Study | StrPath | Sequence[StrPath]
    SheetLike = pd.DataFrame | pd.Series[Any] | SampleSheet | StrPath
    OneMatrix = pd.DataFrame | Matrix | Study | StrPath
    StudyLike = OneMatrix | tuple[OneMatrix, SheetLike]

_DEFAULTS = Settings()


def filter_genes(
    matrix: MatrixLike,
    *,
    annotation: StrPath | None = None,
    cdf: StrPath | None = None,
    settings: Settings = _DEFAULTS,
    progress: Progress = silent,
    **options: Any,
) -> Analysis:
    """Fit the mixture and decide which genes stay. `options` are fields of `Settings`, and win over it."""
    settings = replace(settings, **options)
    return analyse(_study(matrix, annotation, cdf, settings, progress), settings, progress=progress)


def compare(
    matrix: MatrixLike,
    samples: SheetLike | None = None,
    *,
    contrast: tuple[str, str] | None = None,
    reference: Reference | StrPath | None = None,
    annotation: StrPath | None = None,
    cdf: StrPath | None = None,
    settings: Settings = _DEFAULTS,
    progress: Progress = silent,
    **options: Any,
) -> Analysis:
    """Test `contrast`, a (case, control) pair, or several `contrasts`. `options` are fields of `Settings`."""
    if contrast is not None:
        options["contrasts"] = (contrast, *options.get("contrasts", ()))
    settings = replace(settings, **options)
    if not settings.contrasts:
        raise InputError('Name the groups to compare: contrast=("case", "control").')
    study = _with_samples(_study(matrix, annotation, cdf, settings, progress), samples)
    if isinstance(reference, Reference):
        study = study.with_file(Input("reference", reference.path, reference.name))
    elif reference is not None:
        study = study.with_file(Input("reference", Path(reference)))
    return analyse(study, settings, progress=progress)


def build_reference(
    studies: StudyLike | list[StudyLike] | Mapping[str, StudyLike],
    output: StrPath,
    *,
    threads: int | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Reference:
    """Write a reference, on all cores unless `threads` says otherwise.

    A study is a file, a folder of them, a GEO accession, a DataFrame, or a (matrix, sample sheet) tuple. A dict
    names them. `options` are `normalize` (here "quantile" by default), `scale`, `group`, `exclude` and `layout`.
    """
    if unknown := sorted(options.keys() - {"normalize", "scale", "group", "exclude", "layout"}):
        raise TypeError(f"build_reference() has no option {unknown[0]!r}")
    settings = replace(BUILD_DEFAULTS, **options)
    if isinstance(studies, Mapping):
        named = list(studies.items())
    else:
        named = [("", each) for each in (studies if isinstance(studies, list | Iterator) else [studies])]
    files, pairs, loaded = [], [], []
    for name, study in named:
        if isinstance(study, tuple) and len(study) != 2:
            raise InputError("A tuple is one study: (matrix, sample sheet). Give several studies as a list.")
        matrix, samples = study if isinstance(study, tuple) else (study, None)
        if isinstance(matrix, str | os.PathLike) and isinstance(samples, str | os.PathLike | None):
            files.append(Input("matrix", Path(matrix), name))
            pairs += [(os.fspath(matrix), Path(samples))] if samples else []
        else:
            whole = _with_samples(_expression(matrix, None, settings, progress), samples)
            loaded.append(replace(whole, matrix=replace(whole.matrix, name=name or whole.matrix.name)))
    found, notes = gather_studies(files, pairs) if files or not loaded else ([], [])
    cores = os.cpu_count() or 1
    threads = cores if threads is None else min(threads, cores)
    built = build_from([*found, *loaded], Path(output), settings, threads=threads, progress=progress)
    return replace(built, notes=(*notes, *built.notes))


def rerun(
    record: StrPath, *, moved: Sequence[StrPath] = (), threads: int = 1, progress: Progress = silent
) -> Analysis:
    """Run a saved analysis again, on the very files that it was run on. `moved` says where some now are."""
    saved = read_record(record).relocated([Path(path) for path in moved])
    for file, problem in saved.problems().items():
        state = "has changed since it was run" if problem == "changed" else "is no longer there"
        raise InputError(
            f"`{record}` was run on `{file.label}`, but `{file.path}` {state}. "
            "Say where the original is" + aside("moved") + ", or start a new analysis."
        )
    return analyse(saved.load(threads=threads, progress=progress), saved.settings, progress=progress)


def load_example() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The leukemia study of Chiaretti et al. (2004): its matrix, and its sample sheet."""
    import pandas as pd

    matrix, samples = example_paths()
    sheet = read_samples(samples)
    return read_matrix(matrix).to_frame(), pd.DataFrame({"sample": sheet.samples, **sheet.columns})


def _study(
    matrix: MatrixLike,
    annotation: StrPath | None,
    cdf: StrPath | None,
    settings: Settings,
    progress: Progress,
) -> Study:
    study = _expression(matrix, cdf, settings, progress)
    return study if annotation is None else study.with_file(Input("annotation", Path(annotation)))


def _with_samples(study: Study, samples: SheetLike | None) -> Study:
    if samples is None:
        return study
    if isinstance(samples, str | os.PathLike):
        return study.with_file(Input("samples", Path(samples)))
    if isinstance(samples, SampleSheet):
        return study.with_sheet(samples)
    return study.with_sheet(SampleSheet.from_frame(samples, matrix_samples=study.matrix.samples))


def _expression(matrix: MatrixLike, cdf: StrPath | None, settings: Settings, progress: Progress) -> Study:
    if isinstance(matrix, Study):
        return matrix
    if isinstance(matrix, Matrix):
        return Study(matrix, matrix.sheet)
    if isinstance(matrix, str | os.PathLike | Sequence):
        paths = [matrix] if isinstance(matrix, str | os.PathLike) else matrix
        inputs = [Input("matrix", Path(path)) for path in paths] + ([Input("cdf", Path(cdf))] if cdf else [])
        return load_study(inputs, settings.layout, progress=progress)
    return Study(Matrix.from_frame(matrix, layout=settings.layout))
