"""An analysis as an Excel workbook, in which every ID stays the text that it is."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from mixsieve.analysis import Analysis, methods_text, references, summarise
from mixsieve.citations import HOW_TO_CITE
from mixsieve.errors import InputError
from mixsieve.messages import in_plain_words, worded
from mixsieve.numeric import Columns
from mixsieve.progress import Progress, silent
from mixsieve.staging import StrPath, staged_file

# Excel's limits for a sheet, and for a cell.
_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
_BLOCK_ROWS = 2000
_NUMBER_FORMATS = {"p_value": "0.00E+00", "q_value": "0.00E+00"}


def save_workbook(analysis: Analysis, path: StrPath, *, progress: Progress = silent) -> None:
    """Write the sheets Summary, Results (one for each test) and Genes, whole or not at all."""
    genes = analysis.gene_table()
    _check_size(genes, path)
    with (
        staged_file(path, inputs=[file.path for file in analysis.study.inputs]) as staged,
        # XlsxWriter's own scratch files go where a failure or a cancel sweeps them away.
        TemporaryDirectory(dir=staged.parent) as scratch,
    ):
        try:
            with Workbook(staged, {"constant_memory": True, "tmpdir": scratch}) as book:
                _write_summary(book, analysis)
                for name, table in (*_results(analysis), ("Genes", genes)):
                    _write_table(book, name, table, progress)
        except FileCreateError as error:
            raise error.args[0] from error


def _results(analysis: Analysis) -> Iterator[tuple[str, Columns]]:
    for number, comparison in enumerate(analysis.comparisons, 1):
        table = {
            name: cells[comparison.order] for name, cells in analysis.comparison_table(comparison).items()
        }
        yield f"Results {number}" if len(analysis.comparisons) > 1 else "Results", table


def _check_size(genes: Columns, path: StrPath) -> None:
    texts = (column for column in genes.values() if column.dtype == object)
    for size, most, what in (
        (len(genes["id"]), _MOST_ROWS - 1, "genes"),
        # Results have a few more columns than Genes.
        (len(genes), _MOST_COLUMNS - 20, "columns"),
        (
            max(max(map(len, filter(None, column)), default=0) for column in texts),
            _MOST_CHARACTERS,
            "characters in one cell",
        ),
    ):
        if size > most:
            raise InputError(
                f"`{Path(path).name}` would have {size:,} {what}, but Excel has room for {most:,}. "
                "Save the results folder instead: its tables have no such limit."
            )


def _write_summary(book: Workbook, analysis: Analysis) -> None:
    sheet = book.add_worksheet("Summary")
    bold = book.add_format({"bold": True, "valign": "top"})
    wrapped = book.add_format({"text_wrap": True, "valign": "top", "num_format": "@"})
    sheet.set_column(0, 0, 14)
    sheet.set_column(1, 1, 130)
    lines = [
        *summarise(analysis),
        *(("Note", worded(note, in_plain_words)) for note in analysis.notes),
        ("Methods", methods_text(analysis)),
        *(("Reference", reference) for reference in references(analysis)),
        ("How to cite", HOW_TO_CITE),
        *(("Input", f"{file.label} (SHA-256 {file.sha256})") for file in analysis.study.inputs),
    ]
    for row, (topic, text) in enumerate(lines):
        sheet.write_string(row, 0, topic, bold)
        _write_text(sheet, row, 1, text, wrapped)


def _write_table(book: Workbook, name: str, table: Columns, progress: Progress) -> None:
    sheet = book.add_worksheet(name)
    header = book.add_format({"bold": True, "bottom": 1, "bg_color": "#F3F6F9", "num_format": "@"})
    writers, formats = [], []
    for column, (title, cells) in enumerate(table.items()):
        kind = cells.dtype.kind
        # The text format keeps SEPT2 from becoming a date when someone edits its cell.
        shown = {"O": "@", "f": _NUMBER_FORMATS.get(title, "0.000")}.get(kind, "General")
        formats.append(book.add_format({"num_format": shown}))
        writers.append({"O": _write_text, "b": type(sheet).write_boolean}.get(kind, type(sheet).write_number))
        sheet.set_column(column, column, min(max(len(title) + 5, 20 if kind == "O" else 11), 40))
        _write_text(sheet, 0, column, title, header)
    rows = len(table["id"])
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, rows, len(table) - 1)
    for start in range(0, rows, _BLOCK_ROWS):
        progress(f"Writing the sheet {name}", start / rows)
        block = [_cells(cells[start : start + _BLOCK_ROWS]) for cells in table.values()]
        for row, values in enumerate(zip(*block, strict=True), start + 1):
            for column, value in enumerate(values):
                if value is not None:
                    writers[column](sheet, row, column, value, formats[column])


def _cells(column: NDArray[Any]) -> list[Any]:
    """None for a cell that stays empty."""
    return (np.ma.masked_invalid(column) if column.dtype.kind == "f" else column).tolist()


def _write_text(sheet: Any, row: int, column: int, text: str, cell_format: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own rich-text XML, and would write it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], cell_format)
    else:
        sheet.write_string(row, column, text, cell_format)
