"""What a history gets that a results folder lacks."""

from dataclasses import replace
from pathlib import Path

from mixsieve.analysis import Analysis
from mixsieve.cli.galaxy.tool_xml import State
from mixsieve.cli.galaxy.wording import Form
from mixsieve.io import write_table
from mixsieve.report.all_figures import save_figures
from mixsieve.report.figures import FORMATS, too_small_for
from mixsieve.report.naming import file_names
from mixsieve.report.readable import call_column, comparison_columns
from mixsieve.support.style import SIZES_MM

_ASPECT = 4 / 3
_OF_SETS = "gene_sets.tsv", "over_represented.tsv"


def write_comparisons(analysis: Analysis) -> None:
    """A table to read for each comparison, with every tested gene."""
    (folder := Path("comparisons")).mkdir(exist_ok=True)
    names = file_names([each.short_name for each in analysis.comparisons])
    for name, comparison in zip(names, analysis.comparisons, strict=True):
        rows = comparison.order[comparison.tested[comparison.order]]
        columns = comparison_columns(analysis, comparison, rows)
        columns += [call_column(comparison, rows)] if comparison.adjustment else []
        write_table(folder / f"{name}.tsv", [(column.header, column.cells) for column in columns])


def write_figures(analysis: Analysis, asked: State) -> list[tuple[str, str]]:
    """In the form's format and size. Returns the lines for the summary."""
    if asked.get("format") not in FORMATS:
        return []
    style, width, height = analysis.settings.style, asked.get("width") or 0, asked.get("height") or 0
    if width or height:
        least, most = SIZES_MM
        size = width or min(height * _ASPECT, most), height or max(width / _ASPECT, least)
        style = replace(style, figure_size=size)
    misfits = save_figures(analysis, "figures", asked["format"], style=style)
    return [("Note", too_small_for(misfits))] if misfits else []


def explain_empty_tables(analysis: Analysis | None, form: Form, summary: str) -> None:
    """Galaxy makes a dataset even of a table that was not written. Its one cell then says why."""
    for file, output in form.outputs.items():
        path = Path("out", file)
        if output.single and path.suffix == ".tsv" and path.parent.exists() and not path.exists():
            why = f"These data give no such table. See “{summary}”."
            if file in _OF_SETS and analysis and analysis.pathways:
                unasked = "No gene sets were chosen. Tick some under “Pathways”."
                why = form.text(analysis.pathways.problem) or unasked
            write_table(path, [("Why this table is empty", [why])])
