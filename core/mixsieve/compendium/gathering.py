"""Which files are the studies of a reference, and which sample sheet belongs to each."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mixsieve.analysis.study import Input
from mixsieve.compendium.scores import kind_of_scores, no_study
from mixsieve.errors import InputError
from mixsieve.reference import is_reference
from mixsieve.support.messages import aside
from mixsieve.support.text import count, quoted

_ENDINGS = re.compile(
    r"(\.(tsv|csv|txt|tab|tabular|xlsx|xlsm|xls|gct|soft|cls|counts)|\.parquet)?(\.(gz|bz2|xz))?$"
)
"""A folder's Parquet files, which are often references, are not taken for studies."""
_SHEET = re.compile(
    r"(?:^|[._ -])(?:samples|sample[._ -]?sheet|targets|pheno(?:data)?|metadata|coldata|design)$"
)
_NO_STUDY = re.compile(r"readme|licen[cs]e|~\$")
_LARGE_BYTES = 100_000


@dataclass(frozen=True)
class StudyFiles:
    matrix: Input
    sheet: Input | None = None

    @property
    def inputs(self) -> list[Input]:
        return [self.matrix, *filter(None, [self.sheet])]


def gather_studies(
    given: Sequence[Input],
    pairs: Sequence[tuple[str, Path]] = (),
    sheet_names: Mapping[Path, str] | None = None,
) -> tuple[list[StudyFiles], list[str]]:
    """The studies among files, folders and accessions, and notes on what was passed over.

    `pairs` are (a study's path or name, its sheet). Any other study takes the sheet that is named after it.
    """
    files: dict[Path, Input] = {}
    passed_over: list[str] = []
    scores: set[str] = set()
    for file in given:
        for each in _tables_in(file.path, passed_over) if file.path.is_dir() else [file]:
            if not (kind := kind_of_scores(each)):
                files.setdefault(each.path.resolve(), each)
            elif each is file:
                raise no_study(file.label, kind)
            else:
                scores.add(each.label)
    for _, path in pairs:
        files.pop(path.resolve(), None)
    stems = {stem for file in files.values() for stem in _stems(file)}
    # `all_samples.tsv` is more likely a matrix than the sheet of a study called `all`.
    sheets = [
        file
        for file in files.values()
        if (owner := _study_of(file)) is not None and (owner in {"", *stems} or not _is_large(file.path))
    ]
    studies = sorted(
        set(files.values()) - set(sheets), key=lambda file: (file.label, str(file.path.resolve()))
    )
    if not studies and sheets and pairs:
        raise InputError(
            f"Only sample sheets were given as studies: {quoted(file.label for file in sheets)}. "
            "Swap them with what was given as sheets" + aside("samples") + "."
        )
    if not studies:
        names = quoted(file.name or str(file.path) for file in given)
        raise InputError(
            f"There is no study in {names or 'what was given'}. Name matrices of "
            "genes by samples, a folder that holds them, or GEO accessions."
        )
    named: dict[Input, Input] = {}
    for name, path in pairs:
        study, sheet = _named_study(name, studies), Input("samples", path, (sheet_names or {}).get(path, ""))
        if named.setdefault(study, sheet).path.resolve() != path.resolve():
            raise _two_sheets(study, [named[study], sheet], "Give one.")
    folders = {study.path.parent for study in studies if not study.name and study.path.is_file()}
    beside = {folder: [f for f in _tables_in(folder, []) if _study_of(f) is not None] for folder in folders}
    found = [
        StudyFiles(
            study, named.get(study) or _sheet_for(study, studies, sheets, beside.get(study.path.parent, []))
        )
        for study in studies
    ]
    used = {study.sheet.path.resolve() for study in found if study.sheet}
    notes = []
    if passed_over:
        notes.append(f"Passed over what does not look like a study: {quoted(sorted(passed_over))}.")
    if scores:
        notes.append(
            f"Passed over what holds scores or calls, not expression values: {quoted(sorted(scores))}."
        )
    if idle := sorted(sheet.label for sheet in sheets if sheet.path.resolve() not in used):
        notes.append(
            f"Passed over {count(len(idle), 'sample sheet')} named after no study: {quoted(idle)}. "
            "Name a study's sheet `NAME.samples.tsv`, or say which study each belongs to"
            + aside("samples")
            + "."
        )
    return found, notes


def _tables_in(folder: Path, passed_over: list[str]) -> Iterable[Input]:
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError(
            f"`{folder}` cannot be listed: {error.strerror}. Check that you may read it."
        ) from error
    for path in paths:
        name = path.name.casefold()
        ending = _ENDINGS.search(name)
        if path.is_file() and ending and ending[2] and not _NO_STUDY.match(name):
            yield Input("matrix", path)
        elif not _is_built_here(path):
            passed_over.append(path.name)


def _is_built_here(path: Path) -> bool:
    """The notes are stored, so a reference that is kept among its studies must not change the next build."""
    with suppress(InputError):
        return is_reference(path)
    return False


def _stem(file: Input) -> str:
    return _ENDINGS.sub("", file.label.casefold(), count=1)


def _stems(file: Input) -> set[str]:
    """What a study's sheet may be named after."""
    return {_stem(file), re.sub(r"[._ -](series_matrix|counts|matrix|expression)$", "", _stem(file))}


def _is_large(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > _LARGE_BYTES


def _study_of(file: Input) -> str | None:
    """For a sample sheet, the stem of its study's name; "" for a plain `samples.tsv`. None for any other file."""
    stem = _stem(file)
    if file.label.casefold().endswith(".cls"):
        return stem
    return stem[: found.start()] if (found := _SHEET.search(stem)) else None


def _named_study(name: str, studies: Sequence[Input]) -> Input:
    """By its path or name; else by what its sheet may be called, which is all that Galaxy knows."""
    as_sheet = Input("samples", Path(), name)
    stems = {_stem(as_sheet), _study_of(as_sheet)}
    found = (
        [study for study in studies if study.path.resolve() == Path(name).resolve()]
        or [study for study in studies if name.casefold() in (study.label.casefold(), _stem(study))]
        or [study for study in studies if stems & _stems(study) or ("" in stems and len(studies) == 1)]
    )
    if len(found) != 1:
        choices = quoted(study.name or str(study.path) for study in found or studies)
        raise InputError(
            f"A sample sheet is given for `{name}`, but {'several studies have' if found else 'no study has'} that "
            f"name. Name one study for it, or in Galaxy name the sheet after one: {choices}."
        )
    return found[0]


def _sheet_for(
    study: Input, studies: Sequence[Input], given: Sequence[Input], beside: Sequence[Input]
) -> Input | None:
    folder, stem, stems = study.path.parent, _stem(study), _stems(study)
    found = [sheet for sheet in beside if _study_of(sheet) in stems]
    if not found and sum(_stem(other) == stem for other in studies) == 1:
        found = [sheet for sheet in given if _study_of(sheet) in stems]
    if not found and sum(other.path.parent == folder for other in studies) == 1:
        found = [sheet for sheet in given if _study_of(sheet) == "" and sheet.path.parent == folder]
    if len(found) > 1:
        raise _two_sheets(study, found, "Keep one, or say which is meant" + aside("samples") + ".")
    return Input("samples", found[0].path, found[0].name) if found else None


def _two_sheets(study: Input, sheets: Sequence[Input], cure: str) -> InputError:
    return InputError(
        f"`{study.label}` has more than one sample sheet: {quoted(sheet.label for sheet in sheets)}. " + cure
    )
