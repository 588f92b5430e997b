"""`mixsieve reference`: turn earlier studies into a reference, and look into one."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from mixsieve.analysis.searching import symbol_in
from mixsieve.cli import options
from mixsieve.cli.console import progress_bar, show
from mixsieve.cli.help import TwoHelps
from mixsieve.compendium.gathering import gather_studies
from mixsieve.compendium.studies import BUILD_DEFAULTS, build_from
from mixsieve.data.names import numbered_apart
from mixsieve.errors import InputError
from mixsieve.io import write_table
from mixsieve.narrative.references import (
    describe_habit,
    describe_reference,
    is_builtin,
    reference_gene_table,
    study_credits,
    study_table,
    unit_of,
)
from mixsieve.narrative.summary import topic_of
from mixsieve.reference import Reference, read_reference
from mixsieve.reference.shipped import builtin_reference
from mixsieve.report.figures import write_figure
from mixsieve.report.reference_plots import modes_plot, reference_gene_plot
from mixsieve.support.declarations import Topic
from mixsieve.support.messages import reworded
from mixsieve.support.staging import listed_folder
from mixsieve.support.text import Noun, count


@click.group()
def reference() -> None:
    """Build a reference from earlier studies, or look into one."""


@reference.command(cls=TwoHelps)
@click.argument("studies", metavar="STUDY...", nargs=-1, required=True, type=options.PATH)
@options.together(
    click.option(
        "-o", "--output", required=True, type=options.PATH, metavar="FILE", help="The file to write."
    ),
    click.option(
        "--samples",
        "pairs",
        nargs=2,
        multiple=True,
        type=(str, options.PATH),
        metavar="STUDY SHEET",
        help="A study, by its path or name, and its sample sheet. Repeatable.",
    ),
    options.under(
        Topic.OUTPUT,
        "--samples-name",
        "sheet_names",
        multiple=True,
        metavar="TEXT",
        help="What to call each sheet, in order.",
    ),
    click.option(
        "--group",
        default=BUILD_DEFAULTS.group,
        show_default=True,
        metavar="COLUMN",
        help="The sheets' column of groups.",
    ),
    click.option(
        "--normalize",
        type=click.Choice(["none", "quantile"], case_sensitive=False),
        default=BUILD_DEFAULTS.normalize,
        show_default=True,
        help="Map all samples to one distribution, or leave a jointly normalised set alone.",
    ),
    click.option(
        "--shareable",
        is_flag=True,
        help="Keep only rounded summaries across the studies, and nothing of any one sample.",
    ),
    options.declared_for("build"),
    options.naming,
    options.threads,
)
def build(studies: tuple[Path, ...], output: Path, pairs: tuple[tuple[str, Path], ...], **given: Any) -> None:
    """Build a reference from earlier studies.

    A STUDY is a matrix, a folder of matrices, or a GEO accession. A sample sheet beside it, named
    NAME.samples.tsv, keeps the differences between its groups out of the variances.
    """
    settings = options.settings_from(given)
    sheets = options.named_files([path for _, path in pairs], given["sheet_names"])
    found, notes = gather_studies(
        options.named_files(studies, given["names"]), pairs, {sheet.path: sheet.name for sheet in sheets}
    )
    with progress_bar() as progress:
        built = build_from(
            found,
            output,
            settings,
            notes=notes,
            shareable=given["shareable"],
            threads=given["threads"],
            progress=progress,
        )
    _show_about(built, _overview(built))
    show([("Wrote", f"{output}; use it with `mixsieve compare --reference`")])


@reference.command("show")
@click.argument("file", metavar="auto|FILE")
@click.option(
    "--gene", "genes", multiple=True, metavar="ID", help="A gene to show, with its mixture. Repeatable."
)
@click.option("-o", "--output", type=options.PATH, metavar="DIR", help="A folder for the tables and figures.")
@click.option(
    "--name", default="", metavar="TEXT", help="What to call the reference, instead of its file name."
)
def show_reference(file: str, genes: tuple[str, ...], output: Path | None, name: str) -> None:
    """Show a reference's studies, how many modes its genes have, and any gene's mixture.

    `auto` is the built-in reference.
    """
    opened = builtin_reference() if file.casefold() == "auto" else read_reference(Path(file), name=name)
    rows = list(dict.fromkeys(_row(opened, gene) for gene in genes))
    if output:
        _write(opened, rows, output)
    # The built-in one's many credits would push a gene out of view.
    _show_about(opened, describe_reference(opened) if rows and is_builtin(opened) else _overview(opened))
    for row in rows:
        _show_about(opened, _gene(opened, row))
    if output:
        show([("Wrote", str(output))])
    elif rows:
        show([("Figures", "add -o DIR to draw each one's mixture")])


def _row(opened: Reference, gene: str) -> int:
    try:
        return opened.find(symbol_in(opened, gene))
    except InputError as error:
        if not is_builtin(opened):
            raise
        raise InputError(
            f"The built-in reference has no gene `{gene}`. It leaves out genes that few studies express, XIST and "
            "those of the Y chromosome. Give a human, mouse or rat gene by its symbol or Ensembl ID."
        ) from error


def _show_about(opened: Reference, lines: Iterable[tuple[str, str]]) -> None:
    of_proteins = all(study.scale == "protein" for study in opened.studies)
    noun = Noun("protein" if of_proteins else "gene", tuple(study.name for study in opened.studies))
    show((noun(topic), reworded(sentence, noun)) for topic, sentence in lines)


def _overview(opened: Reference) -> Iterator[tuple[str, str]]:
    yield from describe_reference(opened)
    if is_builtin(opened):
        yield from (("Study", credit) for credit in study_credits(opened))
        return
    for study in opened.studies:
        groups = (
            f"{count(study.groups, 'group')} by {', '.join(study.grouped_by)}"
            if study.grouped_by
            else "no groups"
        )
        size = f"{count(len(study.samples), unit_of(opened))}, {count(study.genes, 'gene')}"
        yield "Study", f"{study.name}: {size}, {study.scale}, {groups}"
    yield from ((topic_of(note), note) for note in opened.notes)


def _gene(opened: Reference, row: int) -> Iterator[tuple[str, str]]:
    mixture, summary = opened.mixtures[row], opened.summary
    about = f"{opened.ids[row]}: {count(mixture.n, unit_of(opened))}"
    if not mixture.k:
        yield "Gene", f"{about}, with no variation to fit"
        return
    variances = ", ".join(
        f"{kind} {getattr(summary, f'{kind}_variance')[row]:.3g}" for kind in ("global", "pooled", "mixture")
    )
    yield "Gene", f"{about}, {count(mixture.k, 'mode')}; variances: {variances}"
    for weight, mean, sd in zip(mixture.weights, mixture.means, mixture.sds, strict=True):
        yield "", f"{weight:6.1%} at {mean:.2f}, SD {sd:.2f}"
    if habit := describe_habit(opened.often_changes[row]):
        yield "", habit


def _write(opened: Reference, rows: list[int], folder: Path) -> None:
    with listed_folder(folder, inputs=[opened.path], tell=lambda note: show([("Note", note)])) as stage:
        write_table(stage / "reference_studies.tsv", study_table(opened))
        write_table(stage / "reference_genes.tsv", reference_gene_table(opened))
        write_figure(modes_plot(opened), stage, "modes")
        # Some disks do not tell letter case apart.
        names = numbered_apart(re.sub(r"[^a-z0-9.-]", "_", opened.ids[row].lower())[:80] for row in rows)
        for row, name in zip(rows, names, strict=True):
            write_figure(reference_gene_plot(opened, row), stage, f"gene_{name}")
