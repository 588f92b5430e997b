"""From the files that the user picked to a study and its first settings."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from mixsieve.analysis.groups import with_likely_groups
from mixsieve.analysis.opening import open_study
from mixsieve.analysis.record import Record
from mixsieve.analysis.settings import Settings
from mixsieve.analysis.state import State
from mixsieve.analysis.study import Input, Role, Study
from mixsieve.analysis.summing import are_transcripts
from mixsieve.analysis.swapping import naming_swapped_files
from mixsieve.arrays import is_cel
from mixsieve.arrays.finding import chip_and_layout as chip_and_layout
from mixsieve.data import Layout, SampleSheet
from mixsieve.data.aliases import match_names
from mixsieve.data.matching import check_join
from mixsieve.data.sheet import SheetFor
from mixsieve.errors import InputError
from mixsieve.example import ARRAYS, RNA_SEQ, example_paths
from mixsieve.io import list_worksheets
from mixsieve.io.download import checked_accession
from mixsieve.io.folders import find_files, tables_in
from mixsieve.io.measures import without_measure
from mixsieve.support.parallel import thread_count
from mixsieve.support.progress import Progress

_CEL, _CHIP = re.compile(r"\.cel(\.gz)?$", re.IGNORECASE), re.compile(r"\.cdf|probe", re.IGNORECASE)
_LIBRARY = re.compile(r"\.(pgf|clf)(\.gz)?$", re.IGNORECASE)
_SHEET_SMALLER = 20


def accession(text: str) -> Path:
    """What stands for a GEO record among files."""
    return Path(checked_accession(text.strip()))


def names_reference(path: Path) -> bool:
    """Any `.parquet` file but a sound table, so that a damaged one is refused as a reference."""
    if path.suffix.casefold() != ".parquet":
        return False
    from mixsieve.io.parquet import is_table

    return not is_table(path)


def sort_files(paths: Sequence[Path]) -> tuple[list[Input], bool]:
    """The files as inputs, and whether they are CEL files that still lack their CDF."""
    if len(paths) == 1 and paths[0].is_dir():
        # A pipeline's folder is left to `open_study`. In any other, one of the files may be the sheet.
        found, tables = find_files(paths[0]), tables_in(paths[0])
        if not found.what or (set(found.files) < set(tables) and len(tables) == len(found.files) + 1):
            paths = tables
    if len(references := list(filter(names_reference, paths))) == 1 < len(paths):
        inputs, lack_cdf = sort_files([path for path in paths if path not in references])
        return [*inputs, Input("reference", references[0])], lack_cdf
    # A damaged array counts by its name, so that it is refused and not skipped.
    cels = [path for path in paths if _CEL.search(path.name) or (path.is_file() and is_cel(path))]
    if not cels:
        return [Input("matrix", path) for path in paths], False
    others = [path for path in paths if path not in cels]
    chips = [path for path in others if _CHIP.search(path.name)]
    # A PGF file stands in for a missing CDF, so that the refusal says what to do instead.
    library = [path for path in others if _LIBRARY.search(path.name)]
    chips = [path for path in chips if path not in library] or library[-1:]
    sheets = [path for path in others if path not in chips + library]
    beside: dict[Role, list[Path]] = {"cdf": chips, "samples": sheets}
    inputs = [Input(role, found[0]) for role, found in beside.items() if len(found) == 1]
    return [*(Input("matrix", path) for path in cels), *inputs], len(chips) != 1


def read_files(inputs: Sequence[Input], layout: Layout, progress: Progress) -> State:
    """Among several tables that do not join, the smallest may be the sample sheet of the rest."""
    try:
        return _read(inputs, Settings(layout=layout), progress, add_platform=True)
    except InputError:
        tables = [file for file in inputs if file.role != "reference"]
        if len(tables) < 2 or any(file.role != "matrix" for file in tables):
            raise
        sizes = {file: _size(file.path) for file in tables}
        sheet, smallest = sorted(tables, key=sizes.__getitem__)[:2]
        roles = [replace(file, role="samples") if file is sheet else file for file in inputs]
        try:
            return _read(roles, Settings(layout=layout), progress, add_platform=True)
        except InputError:
            # So small a file was meant as the sheet, and what is wrong with it as a matrix would only mislead.
            if sizes[sheet] * _SHEET_SMALLER < sizes[smallest]:
                raise
        raise


def _size(path: Path) -> float:
    return path.stat().st_size if path.is_file() else math.inf if path.is_dir() else 0


def read_example(progress: Progress, *, rna_seq: bool) -> State:
    matrix, samples = example_paths(example := RNA_SEQ if rna_seq else ARRAYS)
    state = read_files([Input("matrix", matrix), Input("samples", samples)], Layout(), progress)
    return State(state.study, replace(state.settings, contrasts=(example.contrast,), blocks=example.blocks))


def read_saved(record: Record, progress: Progress) -> State:
    return State(record.load(threads=thread_count(), progress=progress), record.settings)


def with_sheet_file(path: Path, state: State, progress: Progress) -> State:
    progress("Reading the sample sheet", 0)
    old, sheet = state.study, Input("samples", path)
    # The sheet has a say in which columns of a table are samples.
    if old.files("cdf"):
        return _with_groups(open_study([sheet], matrix=old), state.settings)
    inputs = [*old.files_but("samples"), sheet]
    with naming_swapped_files(inputs, lambda files: open_study(files, add_platform=False)):
        return _read(inputs, state.settings, progress)


def with_file(file: Input, state: State, progress: Progress) -> State:
    """With a reference or an annotation table."""
    progress(f"Reading {file.label}", 0)
    old = state.study
    if file.role != "annotation" or not old.summing:
        study = old.with_file(file, progress)
        if (
            file.role != "annotation"
            or old.files("cdf")
            or not are_transcripts(study.matrix, study.gene_table)
        ):
            return State(study, state.settings)
    return with_options(
        State(replace(old, inputs=(*old.files_but(file.role), file)), state.settings), progress
    )


def without_annotation(state: State, progress: Progress) -> State:
    """The table may have been the map of the transcripts."""
    bare = state.without_annotation()
    return with_options(bare, progress) if state.study.summing else bare


def with_options(state: State, progress: Progress, **options: Any) -> State:
    """The same files, read again with these settings. Samples that are still there keep their groups."""
    old, settings = state.study, replace(state.settings, **options)
    if not old.sheet or old.sheet is old.matrix.sheet:
        return _read(old.inputs, settings, progress)
    if old.files("samples"):
        with suppress(InputError):
            return _read(old.inputs, settings, progress)
    sheet = old.sheet
    if settings.layout.measure != state.settings.layout.measure:
        sheet = replace(
            sheet, samples=tuple(without_measure(s, old.matrix.declared.measure) for s in sheet.samples)
        )

    def of_those_left(samples: Sequence[str]) -> SampleSheet:
        return sheet.only(match_names(sheet.samples, samples))

    return _read(old.files_but("samples"), settings, progress, sheet=of_those_left)


def _read(
    inputs: Sequence[Input],
    settings: Settings,
    progress: Progress,
    *,
    sheet: SheetFor | None = None,
    add_platform: bool = False,
) -> State:
    """Only a first reading adds the platform's table, which the user may since have taken away."""
    study = open_study(
        inputs,
        settings,
        sheet=sheet,
        add_platform=add_platform,
        threads=thread_count(),
        progress=progress,
    )
    if study.sheet and not study.sheet.samples:
        study = study.with_sheet(study.matrix.sheet)
    exclude = tuple(match_names(settings.exclude, study.matrix.samples).values())
    return _with_groups(study, replace(settings, exclude=exclude))


def _with_groups(study: Study, settings: Settings) -> State:
    if study.sheet:
        check_join(study.matrix, study.sheet)
    return State(study, with_likely_groups(study, settings))


def worksheets_of(inputs: Sequence[Input]) -> tuple[str, ...]:
    with suppress(InputError):
        return list_worksheets(inputs[0].path)
    return ()
