"""The commands that analyse one study."""

from collections.abc import Callable, Collection
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from mixsieve._version import __version__
from mixsieve.analysis import Analysis, Input, Study, analyse, open_study, read_record
from mixsieve.analysis.nouns import noun_of
from mixsieve.analysis.opening import single_files
from mixsieve.analysis.showing import check_display
from mixsieve.analysis.swapping import naming_swapped_files
from mixsieve.cli import options
from mixsieve.cli.console import ANALYSED, PlainErrors, progress_bar, show, speaking_of
from mixsieve.cli.galaxy.places import by_place, with_headers
from mixsieve.cli.help import TwoHelps
from mixsieve.narrative.summary import other_notes, summarise
from mixsieve.report.folder import results_folder
from mixsieve.support.progress import Progress, silent
from mixsieve.support.text import listed, shell_line

_ELSEWHERE = {"evaluate": "evaluate", "galaxy": "galaxy.job", "reference": "reference", "rma": "rma"}


class _Commands(PlainErrors):
    """Those in other modules load when they are called for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *_ELSEWHERE})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            # A mistyped name needs them all, for click to suggest the nearest.
            for name in [cmd_name] if cmd_name in _ELSEWHERE else _ELSEWHERE:
                self.add_command(getattr(import_module(f"mixsieve.cli.{_ELSEWHERE[name]}"), name))
        return super().get_command(ctx, cmd_name)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__, message="MixSieve %(version)s")
def mixsieve() -> None:
    """Find the genes and pathways that differ in RNA-seq, proteomics or microarray data.

    New here? Run `mixsieve example demo`, then the command that it prints.
    """


@mixsieve.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.option("--tiny", "kind", flag_value="tiny", help="Write instead 3 v 3 of the leukemia arrays.")
@click.option(
    "--with-reference",
    "kind",
    flag_value="reference",
    help="Write instead another 3 v 3, and a reference built from 49 other arrays.",
)
def example(folder: Path, kind: str | None) -> None:
    """Write two studies into DIR: RNA-seq (Himes et al. 2014) and leukemia arrays (Chiaretti et al. 2004)."""
    from mixsieve.compendium import example as small
    from mixsieve.example import ARRAYS, RNA_SEQ, example_paths, write_example

    def command(*words: str | Path) -> str:
        matrix, samples, *more = words
        return shell_line(
            ["mixsieve", "compare", matrix, "--samples", samples, *more, "-o", folder / "results"]
        )

    if kind is None:
        write_example(folder)
        counts, arrays = (example_paths(each, folder) for each in (RNA_SEQ, ARRAYS))
        paired = command(*counts, "--contrast", *RNA_SEQ.contrast, "--block", *RNA_SEQ.blocks)
        tries = [("Try", paired), ("Or", command(*arrays, "--contrast", *ARRAYS.contrast))]
        written = [*counts, *arrays]
    elif kind == "tiny":
        written = [file.path for file in small.write_tiny_example(folder)]
        tries = [("Try", command(*written, "--contrast", *small.TINY_CONTRAST))]
    else:
        with progress_bar() as progress:
            written = [file.path for file in small.write_reference_example(folder, progress=progress)]
        tries = [("Try", command(*written[:2], "--contrast", *ARRAYS.contrast, "--reference", written[2]))]
    show([("Wrote", listed(map(str, written))), *tries])


@mixsieve.command("filter", cls=TwoHelps)
@options.together(options.reading(), options.annotation, options.running, options.workbook)
@options.declared_for("filter")
def filter_genes(**given: Any) -> None:
    """Remove the non-informative genes of MATRIX.

    MATRIX is genes by samples: TSV, CSV, Excel, GEO or GCT; one file a sample, their folder, or a GEO accession.
    A file with one value column is a ready-made signal.
    """
    _analyse(given)


@mixsieve.command(cls=TwoHelps)
@options.together(options.reading(), options.annotation, options.running, options.workbook, options.sheet)
@options.declared_for("compare")
@options.together(options.contrast_table, options.reference, options.style_files, by_place)
def compare(**given: Any) -> None:
    """Find the genes of MATRIX that differ between groups, or follow a number.

    MATRIX is genes by samples: RNA-seq counts, protein intensities or array values, in a file, a pipeline's
    results folder or a GEO accession.
    Ask with --contrast, --anova or --trend. The rest can stay as it is: the samples are
    normalised, shared noise is taken out, and genes are weighted instead of cut.

    \b
    For example:
      mixsieve compare counts.tsv --samples samples.tsv --contrast KO WT -o results
      mixsieve compare counts.tsv --samples samples.tsv --contrasts comparisons.csv -o results
    """
    options.settings_from(given).check_question()
    _analyse(given)


@mixsieve.command()
@click.argument("record", metavar="RUN_JSON", type=options.PATH)
@options.running
@options.workbook
@click.option(
    "--input",
    "moved",
    multiple=True,
    type=options.PATH,
    metavar="FILE",
    help="An input that has moved. Repeatable.",
)
def rerun(record: Path, moved: tuple[Path, ...], **given: Any) -> None:
    """Run a saved analysis again."""
    from mixsieve import api

    inputs = [record, *moved, *(file.path for file in read_record(record).inputs)]
    _run(
        lambda progress: api.rerun(record, moved=moved, threads=given["threads"], progress=progress),
        inputs,
        given,
    )


def _analyse(given: dict[str, Any]) -> None:
    settings, inputs = options.settings_from(given), options.inputs_from(given)

    def opened(files: list[Input], progress: Progress = silent) -> Study:
        return open_study(files, settings, threads=given["threads"], progress=progress)

    def job(progress: Progress) -> Analysis:
        with naming_swapped_files(inputs, opened):
            study = opened(inputs, progress)
            named = with_headers(settings, study) if given.get("by_place") else settings
            check_display(study, named)
            with speaking_of(noun_of(study, settings.scale), progress) as progress:
                return analyse(study, named, progress=progress)

    others = [*settings.set_files, *filter(None, map(given.get, ("contrast_table", "style", "logo")))]
    _run(job, [*(file.path for file in single_files(inputs, settings)[0]), *map(Path, others)], given)


def _run(job: Callable[[Progress], Analysis], inputs: Collection[Path], given: dict[str, Any]) -> None:
    folder, report = given["output"], not given["no_report"]
    moved: list[str] = []
    claim = results_folder(
        folder, inputs, report=report, workbook=given["workbook"], threads=given["threads"], tell=moved.append
    )
    with progress_bar() as progress, claim as write:
        analysis = job(progress)
        write(analysis, progress)
    click.get_current_context().meta[ANALYSED] = analysis
    wrote = f"{folder}; open {folder / 'report.html'}" if report else str(folder)
    show(
        [*summarise(analysis), *other_notes(analysis), *(("Note", note) for note in moved), ("Wrote", wrote)]
    )
