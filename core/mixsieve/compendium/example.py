"""Tiny experiments from the leukemia study: one for the built-in reference, and one with a reference of its own."""

from dataclasses import replace
from pathlib import Path

from mixsieve.analysis.study import Input, Study
from mixsieve.compendium.studies import build_from
from mixsieve.errors import InputError
from mixsieve.example import ARRAYS, example_paths
from mixsieve.io import read_matrix, read_samples, write_matrix, write_table
from mixsieve.reference import is_reference, read_reference
from mixsieve.support.progress import Progress, silent
from mixsieve.support.staging import ANY_CONTENT, StrPath, staged_folder

TINY_CONTRAST = ("ALL1/AF4", "NEG")

_OTHERS = "the other leukemia arrays (Chiaretti et al. 2004)"
_OTHERS_SHEET = example_paths()[1].with_name("others.samples.tsv")


def write_tiny_example(folder: StrPath) -> tuple[Input, Input]:
    """Write a matrix and its sheet into a folder, and return them ready for `open_study`."""
    with staged_folder(folder, earlier=lambda: dict.fromkeys(_files("af4_3v3"), ANY_CONTENT)) as stage:
        return _write_experiment(Path(folder), stage, "af4_3v3", TINY_CONTRAST)


def write_reference_example(folder: StrPath, *, progress: Progress = silent) -> tuple[Input, Input, Input]:
    """Another experiment, and a reference of the other subtypes. One that is there already is not built again."""
    reference = Path(folder, "leukemia_49.reference.parquet")
    with staged_folder(folder, earlier=lambda: dict.fromkeys(_files("leukemia_3v3"), ANY_CONTENT)) as stage:
        experiment = _write_experiment(Path(folder), stage, "leukemia_3v3", ARRAYS.contrast)
        if not reference.exists():
            whole, sheet = read_matrix(example_paths()[0]), read_samples(_OTHERS_SHEET)
            others = Study(replace(whole, name=_OTHERS), sheet).only(sheet.samples)
            build_from([others], stage / reference.name, progress=progress)
        elif not is_reference(reference) or [study.name for study in read_reference(reference).studies] != [
            _OTHERS
        ]:
            raise _taken(reference)
    return *experiment, Input("reference", reference)


def _files(name: str) -> tuple[str, str]:
    return f"{name}.tsv", f"{name}.samples.tsv"


def _write_experiment(folder: Path, stage: Path, name: str, contrast: tuple[str, str]) -> tuple[Input, Input]:
    """The first three arrays of each group, by their names."""
    sheets = map(read_samples, (example_paths()[1], _OTHERS_SHEET))
    groups = dict(pair for each in sheets for pair in zip(each.samples, each.column("group"), strict=True))
    chosen = [each for group in contrast for each in [s for s in sorted(groups) if groups[s] == group][:3]]
    matrix, samples = (folder / file for file in _files(name))
    write_matrix(stage / matrix.name, Study(read_matrix(example_paths()[0])).only(chosen).matrix)
    write_table(stage / samples.name, [("sample", chosen), ("group", [groups[each] for each in chosen])])
    for path in matrix, samples:
        if path.exists() and path.read_bytes() != (stage / path.name).read_bytes():
            raise _taken(path)
    return Input("matrix", matrix), Input("samples", samples)


def _taken(path: Path) -> InputError:
    return InputError(f"`{path}` already exists and is not the example. Choose another folder.")
