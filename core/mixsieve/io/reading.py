"""From files to a Matrix or a SampleSheet. The content tells the format; the file's name never does."""

from collections.abc import Iterator, Sequence, Sized
from dataclasses import replace
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path

from mixsieve.data.aliases import match_names
from mixsieve.data.cells import is_number
from mixsieve.data.layout import Layout
from mixsieve.data.matrix import Matrix
from mixsieve.data.sheet import SampleSheet, SheetFor
from mixsieve.errors import InputError
from mixsieve.io.assembly import assemble
from mixsieve.io.delimited import open_text
from mixsieve.io.folders import labels_of, names_by_folder
from mixsieve.io.formats import find_table
from mixsieve.io.grid import Grid
from mixsieve.io.joining import join, with_shared_ids
from mixsieve.io.library_files import refuse_library_file
from mixsieve.io.limits import check_size
from mixsieve.io.quantifiers import read_quantified, with_scaled_counts_declared, with_strand
from mixsieve.io.roles import named_by, named_columns
from mixsieve.io.rows import with_id_notes
from mixsieve.io.sheet_reading import sheet_in
from mixsieve.io.source import Source
from mixsieve.io.vocabulary import names_samples
from mixsieve.support.messages import aside, option, warning
from mixsieve.support.progress import Progress, share_of, silent
from mixsieve.support.text import count, quoted

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FILES = {
    (
        b"[CEL]",
        b"\x40\0\0\0\x04\0\0\0",
        b"\x3b\x01\0\0\0",
    ): "a raw Affymetrix array. Give the chip's CDF with it, or make a matrix with `mixsieve rma` first",
    (b"%%MatrixMarket",): "a sparse Matrix Market file. Save it as a table of genes by samples",
    (
        b"<!DOCTYPE",
        b"<!doctype",
        b"<html",
        b"<?xml",
    ): "a web page or XML, not a table. Download or save the table itself",
    (
        b"<Header>",
    ): "a NanoString RCC file, which holds one sample. Export the counts of all samples from nSolver as one table",
    (b"RDX", b"X\n\0\0"): "an R data file. Save the table from R with `write.csv`",
    (
        b"\x89HDF",
        b"%PDF",
        b"\x89PNG",
    ): "not a text table or a workbook. Save the table as TSV, CSV or .xlsx",
}
_DETECT = Layout()


def read_matrix(
    *paths: str | PathLike[str],
    layout: Layout = _DETECT,
    names: Sequence[str] | None = None,
    sheet: SheetFor | None = None,
    progress: Progress = silent,
) -> Matrix:
    """Read a matrix, or several files to be joined by ID.

    `names` stand for the files' names, in messages and as the names of samples that have a file each.
    The columns that a `sheet` names are samples, and no other can make a file fail.
    """
    if not paths:
        raise InputError("No matrix was given. Name at least one file.")
    if names is not None:
        check_names(names, paths)
    if len(paths) > 1 and len(layout.sample_columns) == 1 and layout.measure is None:
        # A column that every file has is no sample, but what to take for each file's sample.
        layout = replace(layout, measure=layout.sample_columns[0], sample_columns=())
    files = list(map(Path, paths))
    labels = names or labels_of(files)
    parts: list[Matrix] = []
    samples = 0
    for place, path in enumerate(files):
        source = Source(path, labels[place])
        read = partial(_read_file, source, layout, progress=share_of(progress, place, len(paths)))
        try:
            # To match each of a thousand files with the whole sheet would take minutes.
            part = read(sheet if len(paths) == 1 else None)
        except InputError:
            if len(paths) == 1 or sheet is None:
                raise
            part = read(sheet)
        parts.append(with_shared_ids(part, parts[0]) if parts else part)
        samples += len(part.samples)
        check_size(source.name, len(part.ids), samples)
    matrix = (
        join(parts, names_by_folder(labels, files)) if parts[1:] else with_scaled_counts_declared(parts[0])
    )
    return with_id_notes(with_strand(matrix, chosen=bool(layout.measure or layout.sample_columns)))


def check_names(names: Sized, paths: Sized) -> None:
    if len(names) != len(paths):
        raise InputError(
            f"Got {count(len(names), 'name')} for {count(len(paths), 'file')}. Give one for each"
            + aside("names")
            + "."
        )


class SheetFile:
    """A sample sheet's rows. Which of their cells name the samples depends on the matrix."""

    def __init__(self, path: str | PathLike[str], *, name: str | None = None) -> None:
        self._tables, errors = [], []
        for _, grid in grids(Source(Path(path), name or Path(path).name), None, silent):
            try:
                self._tables.append(sheet_in(grid))
            except InputError as error:
                errors.append(error)
        if not self._tables:
            raise errors[0]

    def sheet(self, matrix_samples: Sequence[str]) -> SampleSheet:
        """From the worksheet that names most of these samples."""
        sheets, errors = [], []
        for table in self._tables:
            try:
                sheets.append(table(matrix_samples))
            except InputError as error:
                errors.append(error)
        if not sheets:
            raise errors[0]
        return max(sheets, key=lambda sheet: len(match_names(sheet.samples, matrix_samples)))


def read_samples(path: str | PathLike[str], *, matrix_samples: Sequence[str] = ()) -> SampleSheet:
    """Read a sample sheet. `matrix_samples` help to find the column of names, and the worksheet."""
    return SheetFile(path).sheet(matrix_samples)


def list_worksheets(path: str | PathLike[str]) -> tuple[str, ...]:
    """A workbook's worksheets; none for any other file."""
    source = Source(Path(path), Path(path).name)
    if not source.first_bytes(4).startswith(_WORKBOOKS):
        return ()
    from mixsieve.io.excel import Workbook

    return tuple(Workbook(source).worksheets)


def grids(source: Source, worksheet: str | None, progress: Progress) -> Iterator[tuple[str, Grid]]:
    """A text file's one grid, or the worksheets that could be meant, each with its title."""
    start = source.first_bytes(4096)
    refuse_library_file(source.name, start)
    for beginnings, what in _OTHER_FILES.items():
        if start.startswith(beginnings):
            raise InputError(f"`{source.name}` is {what}.")
    if start.startswith(b"PAR1\x15"):
        from mixsieve.io.parquet import ParquetGrid

        yield "", ParquetGrid(source)
        return
    if not start.startswith(_WORKBOOKS):
        yield "", open_text(source, progress)
        return
    from mixsieve.io.excel import Workbook

    book = Workbook(source)
    found = False
    for title in book.visible if worksheet is None else [book.find(worksheet)]:
        grid = book.grid(title, progress)
        if next(grid.rows(), None):
            found = True
            yield title if len(book.worksheets) > 1 else "", grid
    if not found:
        where = f"Worksheet `{worksheet}` of " if worksheet else ""
        raise InputError(f"{where}`{source.name}` is empty. Check that it was saved whole.")


def _read_file(source: Source, layout: Layout, sheet: SheetFor | None, progress: Progress) -> Matrix:
    sheets = list(grids(source, layout.worksheet, progress))
    sizes = [_numbers_in(grid) for _, grid in sheets] if len(sheets) > 1 else [1]
    # Notes and sample sheets hold few numbers. Between two matrices, only the user can choose.
    likely = [pair for pair, size in zip(sheets, sizes, strict=True) if 4 * size >= max(sizes)]
    if len(likely) > 1 and sheet:
        likely = [pair for pair in likely if _has_samples_of(sheet, pair[1])] or likely
    if len(likely) > 1 and max(sizes):
        raise InputError(
            f"`{source.name}` has more than one worksheet that could be the matrix: "
            f"{quoted((title for title, _ in likely), 10)}. Choose one with "
            + option("layout.worksheet")
            + "."
        )
    title, grid = likely[0]
    matrix = _read_grid(grid, layout, sheet)
    return replace(matrix, notes=(f"Read the worksheet `{title}`.", *matrix.notes)) if title else matrix


def _has_samples_of(sheet: SheetFor, grid: Grid) -> bool:
    return any(len(named_by(sheet, row.cells, in_part=False)) > 1 for row in islice(grid.rows(), 10))


def _numbers_in(grid: Grid) -> int:
    return sum(is_number(cell) for row in islice(grid.rows(), 2000) for cell in row.cells[:200])


def _read_grid(grid: Grid, layout: Layout, sheet: SheetFor | None) -> Matrix:
    # A Parquet file says what its header is.
    table = grid.table() if hasattr(grid, "table") else find_table(grid, layout)
    if quantified := read_quantified(table, layout, sheet):
        return quantified
    columns = len(table.header)
    wide = columns > (100 if names_samples(table.header[0]) else 2000)
    undecided = table.samples is None and not layout.samples_in_rows and layout.id_column is None
    if (
        undecided
        and wide
        and _has_few_rows(grid, columns // 4)
        and not named_columns(table, range(1, columns), sheet, in_part=False)
    ):
        matrix = assemble(table, replace(layout, samples_in_rows=True), sheet)
        note = warning(
            "The table is far wider than it is long, so its rows were read as samples and its columns as "
            "genes. If the rows are genes, name their column with " + option("layout.id_column") + "."
        )
        return replace(matrix, notes=(note, *matrix.notes))
    return assemble(table, layout, sheet)


def _has_few_rows(grid: Grid, most: int) -> bool:
    return next(islice(grid.rows(), min(most, 600), None), None) is None
