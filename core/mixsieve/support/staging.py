"""Output that appears whole or not at all, and never in place of an input or of somebody's edits."""

import hashlib
import os
import re
import shutil
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from mixsieve.errors import InputError
from mixsieve.support.parallel import in_threads
from mixsieve.support.text import quoted, was

StrPath = str | os.PathLike[str]
Checksums = Mapping[str, str]
"""The SHA-256 of each file as it was written, by its relative path. It is "" if none was recorded."""
Tell = Callable[[str], object]

ANY_CONTENT = "any"
"""In place of a checksum, for a file that may be replaced whatever it holds."""

_ASIDE = "earlier-files"
_LISTING, _LOCK = ".mixsieve-files", ".mixsieve-lock"
_OUTPUT_NAME = re.compile(r"(figures/)?\w[\w.-]*\.(tsv|html|png|svg|xlsx|rnk)|run\.json")
_STAGE_NAME = re.compile(r"\.mixsieve-\w{8}(-new)?")


@contextmanager
def staged_folder(
    folder: StrPath,
    *,
    inputs: Collection[Path] = (),
    earlier: Callable[[], Checksums] = dict,
    tell: Tell = warnings.warn,
) -> Iterator[Path]:
    """Yield an empty folder. If the block ends well, its files take the place of the `earlier` ones in `folder`.

    If anything fails, `folder` is as it was. Its other files are never touched: a clash with one is refused.
    `earlier` is asked only then, as another run may have finished in the meantime.
    An earlier file that may have been edited is moved into a subfolder, and `tell` gets a note that says so.
    """
    folder = Path(folder)
    try:
        with ExitStack() as undo:
            _make_folders(folder, undo)
            with ExitStack() as cleanup:
                with _locked(folder):
                    # Not `mkdtemp`: on Windows, files made in its folders stay closed to other users for good.
                    work = folder / f".mixsieve-{uuid4().hex[:8]}"
                    (work / "new").mkdir(parents=True)
                    cleanup.callback(shutil.rmtree, work, ignore_errors=True)
                    cleanup.enter_context(_locked(work))
                yield work / "new"
                with _locked(folder):
                    note = _publish(work, folder, inputs, earlier())
            undo.pop_all()
    except OSError as error:
        raise InputError(
            f"Cannot write to `{folder}`: {error.strerror or error}. "
            "Choose a folder that you may write to and that has room, and close its files in other programs."
        ) from error
    if note:
        tell(note)


@contextmanager
def listed_folder(
    folder: StrPath, *, inputs: Collection[Path] = (), tell: Tell = warnings.warn
) -> Iterator[Path]:
    """A `staged_folder` with no `run.json`. A hidden list tells the next run which files it may replace."""

    def earlier() -> Checksums:
        return {**_listed(Path(folder)), _LISTING: ANY_CONTENT}

    with staged_folder(folder, inputs=inputs, earlier=earlier, tell=tell) as stage:
        yield stage
        _write_listing(stage, checksums_in(stage))


@contextmanager
def staged_file(path: StrPath, *, inputs: Collection[Path] = ()) -> Iterator[Path]:
    """Yield a path to write, which becomes `path` if the block ends well."""
    path = Path(path)
    _check_replaceable(path, inputs)
    with staged_folder(path.parent, inputs=inputs, earlier=lambda: {path.name: ANY_CONTENT}) as stage:
        yield stage / path.name


def new_folder(parent: Path, name: str) -> Path:
    """The first of `name`, `name-2` and so on that is not taken. It is not made."""
    folders = (parent / (f"{name}-{number}" if number > 1 else name) for number in count(1))
    return next(folder for folder in folders if not os.path.lexists(folder))


def checksums_in(stage: Path) -> Checksums:
    names = _names_in(stage)
    return dict(zip(names, in_threads(lambda name: _checksum(stage / name), names), strict=True))


def _checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _is_as_written(path: Path, checksum: str) -> bool:
    """A file's date proves nothing: copying a folder can give an edited file the date of the others."""
    with suppress(OSError):
        return checksum == ANY_CONTENT or (path.is_file() and checksum == _checksum(path))
    return False


def _names_in(stage: Path) -> list[str]:
    """The files below a folder, as relative paths."""
    return sorted(path.relative_to(stage).as_posix() for path in stage.rglob("*") if path.is_file())


@contextmanager
def _locked(folder: Path, *, wait: bool = True) -> Iterator[None]:
    """The system frees the lock of a killed process."""
    with FileLock(folder / _LOCK, blocking=wait):
        try:
            yield
        finally:
            with suppress(OSError):  # on Windows it is open, and FileLock removes it
                (folder / _LOCK).unlink()


def _abandoned(folder: Path) -> Iterator[Path]:
    """The working folders of runs that were killed."""
    for work in folder.glob(".mixsieve-*"):
        if _STAGE_NAME.fullmatch(work.name) and work.is_dir() and not work.is_symlink():
            with suppress(OSError):
                with _locked(work, wait=False):
                    pass
                yield work


def _listed(folder: Path) -> Checksums:
    with suppress(OSError):
        lines = (folder / _LISTING).read_text(encoding="utf-8", errors="replace").splitlines()
        return {name: checksum for name, _, checksum in (line.partition("\t") for line in lines)}
    return {}


def _write_listing(folder: Path, files: Checksums) -> None:
    (folder / _LISTING).write_text("\n".join(map("\t".join, files.items())), encoding="utf-8")


def _publish(work: Path, folder: Path, inputs: Collection[Path], earlier: Checksums) -> str:
    """The old files all go before a new one comes, so that even a kill leaves no mix. Returns the note, if any."""
    names, abandoned = _names_in(work / "new"), list(_abandoned(folder))
    # A run that was killed while it moved its files has listed them. They are left to the next of its kind.
    unfinished = {each: _listed(each) for each in abandoned}
    abandoned = [each for each, moved in unfinished.items() if not moved or set(moved) & set(names)]
    ours = {name: checksum for each in abandoned for name, checksum in unfinished[each].items()} | {**earlier}
    for name in names:
        _check_replaceable(folder / name, inputs)
    if foreign := [name for name in names if name not in ours and os.path.lexists(folder / name)]:
        raise InputError(
            f"`{folder}` already has {quoted(foreign)}, which no earlier run of this command wrote there and "
            "which would be overwritten. Choose another folder."
        )
    # The list of earlier files comes from a file, which could name anything.
    stale = filter(_OUTPUT_NAME.fullmatch, ours)
    old = [name for name in stale if (folder / name).is_file() and not _is_input(folder / name, inputs)]
    present = [name for name in sorted({*names, *old}) if os.path.lexists(folder / name)]
    intact = in_threads(lambda name: _is_as_written(folder / name, ours[name]), present)
    edited = [name for name, same in zip(present, intact, strict=True) if not same]
    aside = new_folder(folder, _ASIDE)
    _write_listing(work, dict.fromkeys([*present, *names], ""))
    with ExitStack() as undo:
        for number, name in enumerate(present):
            place = aside / name if name in edited else work / str(number)
            _make_folders(place.parent, undo)
            undo.callback((folder / name).rename(place).rename, folder / name)
        for name in names:
            _make_folders((folder / name).parent, undo)
            shutil.move(work / "new" / name, folder / name)
            undo.callback((folder / name).unlink)
        undo.pop_all()
    for each in abandoned:
        shutil.rmtree(each, ignore_errors=True)
    for emptied in {(folder / name).parent for name in old} - {folder}:
        _remove_if_empty(emptied)
    return _note_on({name: ours[name] for name in edited}, aside) if edited else ""


def _note_on(edited: Checksums, aside: Path) -> str:
    if all(edited.values()):
        return (
            f"{quoted(edited)} changed after the last run, and {was(len(edited))} moved to `{aside}` so that your "
            "edits are not lost. The new results do not have those edits."
        )
    return (
        f"The last run left no checksums to show whether its files were edited, so they were moved to `{aside}`. "
        "Delete that folder if you do not need them."
    )


def _make_folders(folder: Path, undo: ExitStack) -> None:
    for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
        missing.mkdir(exist_ok=True)
        undo.callback(_remove_if_empty, missing)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _check_replaceable(target: Path, inputs: Collection[Path]) -> None:
    if _is_input(target, inputs):
        raise InputError(f"`{target}` is one of the inputs, and would be overwritten. Write somewhere else.")
    if target.is_dir():
        raise InputError(
            f"`{target}` is a folder, but a file of that name is to be written. Write somewhere else."
        )


def _is_input(target: Path, inputs: Collection[Path]) -> bool:
    return target.exists() and any(path.exists() and target.samefile(path) for path in inputs)
