"""The two studies that come with MixSieve. LICENSE.txt has their credits and licences."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

from mixsieve.errors import InputError


class Example(NamedTuple):
    name: str
    contrast: tuple[str, str]
    blocks: tuple[str, ...] = ()


RNA_SEQ = Example("airway", ("dex", "control"), ("donor",))
ARRAYS = Example("leukemia", ("BCR/ABL", "NEG"))


def example_paths(example: Example = ARRAYS, folder: Path = Path(__file__).parent) -> tuple[Path, Path]:
    """The matrix and its sample sheet, by default in the package."""
    return folder / f"{example.name}.tsv.gz", folder / f"{example.name}.samples.tsv"


def write_example(folder: str | PathLike[str]) -> None:
    """Copy both studies into a folder."""
    packaged = (*example_paths(RNA_SEQ), *example_paths(ARRAYS))
    contents = {Path(folder) / file.name: file.read_bytes() for file in packaged}
    try:
        for path, content in contents.items():
            if path.exists() and path.read_bytes() != content:
                raise InputError(f"`{path}` already exists and is not the example. Choose another folder.")
        Path(folder).mkdir(parents=True, exist_ok=True)
        for path, content in contents.items():
            if not path.exists():
                _write_whole(path, content)
    except OSError as error:
        raise InputError(
            f"The example cannot be written to `{folder}`: {error.strerror}. Choose another folder."
        ) from error


def _write_whole(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
