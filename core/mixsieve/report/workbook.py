"""An analysis as an Excel workbook for a client. What a client would not read is left to the TSV files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mixsieve.analysis import Analysis
from mixsieve.analysis.comparison import Comparison
from mixsieve.citations import HOW_TO_CITE
from mixsieve.data.names import numbered_apart
from mixsieve.narrative.brief import short_methods
from mixsieve.narrative.summary import methods_text, references, summarise
from mixsieve.report import readable
from mixsieve.report.catalogue import tables_of
from mixsieve.report.naming import tab_names
from mixsieve.report.readable import ReadableColumn
from mixsieve.report.spreadsheet import MOST_COLUMNS, MOST_ROWS, Sections, Sheet, write_sheets
from mixsieve.support.messages import in_plain_words, worded
from mixsieve.support.numeric import Integers
from mixsieve.support.progress import Progress, silent
from mixsieve.support.staging import StrPath, staged_file
from mixsieve.support.text import capitalised

MOST_CELLS = 2_500_000
"""About 15 MB, which can still be sent by mail."""

_SUMMARY = "Summary"


@dataclass(frozen=True, eq=False)
class _Part(Sheet):
    about: str
    file: str
    """The table of the results folder that has all of it."""
    left_out: str = ""


def save_workbook(analysis: Analysis, path: StrPath, *, progress: Progress = silent) -> None:
    """Write the workbook, whole or not at all.

    It has a summary and guide, each comparison's significant genes, every tested gene with its values, and the
    best of the other tables.
    """
    with staged_file(path, inputs=[file.path for file in analysis.inputs]) as staged:
        write_workbook(analysis, staged, progress)


def write_workbook(analysis: Analysis, path: Path, progress: Progress = silent) -> None:
    """Into a folder that is itself staged."""
    progress("Writing the workbook", 0)
    lists = [_significant(analysis, each) for each in analysis.comparisons if each.discoveries]
    others = list(_excerpts(analysis))
    ours = [*_all_genes(analysis, MOST_CELLS - sum(part.cells for part in (*lists, *others))), *others]
    tabs = tab_names([part.name for part in lists], [_SUMMARY, *(part.name for part in ours)])
    parts = _within_limit([*(replace(part, name=tab) for part, tab in zip(lists, tabs, strict=True)), *ours])
    write_sheets(path, _SUMMARY, _summary(analysis, parts), parts, progress)


def _significant(analysis: Analysis, comparison: Comparison) -> _Part:
    rows = comparison.order[comparison.significant[comparison.order]]
    about = f"{comparison.hypothesis.long_name}: the significant {analysis.noun.many}, best first."
    columns = readable.comparison_columns(analysis, comparison, rows)
    return _Part(comparison.short_name, columns, about, "results.tsv")


def _all_genes(analysis: Analysis, room: int) -> Iterator[_Part]:
    """Where the samples' values would crowd out genes, they get a sheet of their own."""
    if not (comparisons := analysis.comparisons):
        return
    best = np.fmin.reduce([each.rank for each in comparisons])
    rows = comparisons[0].order[np.argsort(best[comparisons[0].order], kind="stable")]
    rows = rows[np.isfinite(best[rows])]
    names, values = readable.name_columns(analysis, rows), _values(analysis, rows)
    results = [*names, *_side_by_side(comparisons, rows), *readable.mean_columns(analysis, rows)]
    own = [
        ReadableColumn(header, cells[rows], "As it came in.", family="Each column of the input")
        for header, cells in analysis.study.annotations.items()
        if header not in (each.header for each in names)
    ]
    last = [*readable.habit_columns(analysis, rows), *own]
    name, about = (
        analysis.noun("All genes"),
        analysis.noun("Every tested gene, significant or not, best first"),
    )
    if len(comparisons) > 1:
        about += " in any comparison"
    whole = _Part(name, [*results, *values, *last], f"{about}, with the samples' values.", "results.tsv")
    if whole.cells <= room and len(whole.columns) <= MOST_COLUMNS:
        yield whole
    else:
        yield replace(whole, columns=[*results, *last], about=f"{about}.")
        yield _Part(
            "Sample values", [*names, *values], "Each sample's values, in that order.", "normalized.tsv"
        )


def _side_by_side(comparisons: Sequence[Comparison], rows: Integers) -> Iterator[ReadableColumn]:
    for each in comparisons:
        columns = readable.finding_columns(each, rows)
        if each.adjustment:
            columns.append(readable.call_column(each, rows))
        if len(comparisons) == 1:
            yield from columns
        else:
            yield from (
                replace(column, header=f"{column.header}, {each.short_name}", family=column.header)
                for column in columns
            )


def _values(analysis: Analysis, rows: Integers) -> list[ReadableColumn]:
    """The samples, in the order of the groups' means, and then of a trend's numbers."""
    design, expression = analysis.design, analysis.expression
    assert design is not None
    assert expression is not None
    order = np.lexsort((*([design.trend.values] if design.trend else ()), design.cells.codes))
    names = analysis.display.names(expression.samples)
    meaning = (
        "The sample's normalised log2 value; of counts, log2 counts per million. Empty if it is missing."
    )
    return [
        replace(
            readable.rounded(names[place], expression.values[rows, place], meaning),
            family="Each sample's name",
        )
        for place in order.tolist()
    ]


def _excerpts(analysis: Analysis) -> Iterator[_Part]:
    parts = []
    for table in tables_of(analysis):
        if table.excerpt and (columns := table.excerpt.build(analysis)) and len(columns[0].cells):
            about = analysis.noun(table.excerpt.about) or table.about
            parts.append(_Part(table.title, columns, f"{capitalised(about)}.", table.file))
    # With nothing tested, the filter's sheet is the finding.
    for part in parts if analysis.comparisons else sorted(parts, key=lambda part: part.file != "genes.tsv"):
        if part.file == "genes.tsv" and analysis.comparisons:
            about = analysis.noun("The genes that no comparison tested, and why.")
            yield replace(part, name="Not tested", about=about)
        else:
            yield part


def _within_limit(parts: Sequence[_Part]) -> list[_Part]:
    """Beyond `MOST_CELLS`, the largest sheets lose their last rows, until all fit."""
    room, share = MOST_CELLS, MOST_CELLS
    for done, cells in enumerate(sorted(part.cells for part in parts)):
        share = room // (len(parts) - done)
        if cells > share:
            break
        room -= cells
    return [_cut(part, share) for part in parts]


def _cut(part: _Part, cells: int) -> _Part:
    columns = part.columns[:MOST_COLUMNS]
    rows = min(part.rows, max(cells // len(columns), 1), MOST_ROWS)
    sizes = (rows, part.rows, "rows"), (len(columns), len(part.columns), "columns")
    kept = " and ".join(f"{some:,} of its {whole:,} {what}" for some, whole, what in sizes if some < whole)
    said = f"To keep the workbook small, “{part.name}” has only the first {kept}. {part.file} has all."
    headers = numbered_apart(column.header for column in columns)
    columns = [
        replace(each.at(slice(rows)), header=name) for each, name in zip(columns, headers, strict=True)
    ]
    return replace(part, columns=columns, left_out=said if kept else "")


def _summary(analysis: Analysis, parts: Sequence[_Part]) -> Sections:
    lines = summarise(analysis)
    settings = analysis.settings
    own = ("Title", settings.title), ("Made by", settings.style.name), ("Comments", settings.comments)
    findings = [
        *((topic, text) for topic, text in own if text.strip()),
        *(line for line in lines if line[0] == "Design"),
        *(line for line in lines if line[0] == "Result"),
        *(("Warning", note) for note in analysis.notes if note.level == "warning"),
    ]
    steps = [line for line in lines if line[0] not in ("Design", "Result", "Warning")]
    rest = "Numbers are rounded. The TSV files of the results folder have every row, column and digit."
    sheets = [
        *((part.name, part.about) for part in parts),
        *(("Left out", part.left_out) for part in parts if part.left_out),
        ("Everything else", rest),
    ]
    changes = [
        (each.short_name, f"The log2 fold change is {each.hypothesis.change}.")
        for each in analysis.comparisons
    ]
    methods = [
        ("For a paper", short_methods(analysis)),
        ("In full", methods_text(analysis)),
        *(("Reference", reference) for reference in references(analysis)),
        ("How to cite", HOW_TO_CITE),
        *(("Input", f"{file.label} (SHA-256 {file.sha256})") for file in analysis.inputs),
    ]
    sections = [
        ("Question and answer", findings if analysis.comparisons else [*findings, *steps]),
        ("Sheets", sheets),
        ("Comparisons", changes),
        (
            "Names in the TSV files",
            [(analysis.display.name(real), real) for real, _ in analysis.display.labels],
        ),
        *_column_guides(analysis, parts),
        ("What was done", steps if analysis.comparisons else []),
        ("Notes", [("Note", note) for note in analysis.notes if note.level == "info"]),
        ("Methods", methods),
    ]
    return [
        (heading, [(topic, worded(said, in_plain_words)) for topic, said in lines])
        for heading, lines in sections
        if lines
    ]


def _column_guides(analysis: Analysis, parts: Sequence[_Part]) -> Sections:
    """Each column is explained once, under the first sheet that has it."""
    guides: dict[str, list[tuple[str, str]]] = {}
    explained = set()
    for part in parts:
        of_genes = part.file in ("results.tsv", "normalized.tsv")
        heading = analysis.noun("Columns of the genes") if of_genes else f"Columns of “{part.name}”"
        for column in part.columns:
            if (line := (column.family or column.header, column.meaning)) not in explained:
                explained.add(line)
                guides.setdefault(heading, []).append((line[0], analysis.noun(line[1])))
    return list(guides.items())
