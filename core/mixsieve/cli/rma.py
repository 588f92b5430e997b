"""`mixsieve rma`: from raw Affymetrix arrays to a matrix."""

from pathlib import Path
from typing import Any

import click

from mixsieve.analysis import Settings
from mixsieve.analysis.opening import read_arrays, study_of_arrays
from mixsieve.analysis.preparing import check_study
from mixsieve.cli import options
from mixsieve.cli.console import progress_bar, show
from mixsieve.io import write_table
from mixsieve.narrative.checks import checks_step
from mixsieve.narrative.summary import topic_of
from mixsieve.support.declarations import Topic
from mixsieve.support.messages import in_plain_words, worded
from mixsieve.support.staging import listed_folder
from mixsieve.support.text import count


@click.command()
@click.argument("matrix", metavar="CEL...", nargs=-1, required=True, type=options.PATH)
@options.file("cdf", Topic.DATA, "The chip's CDF or probe table.", required=True)
@click.option("--calls", is_flag=True, help="Also write the MAS 5.0 detection calls, to calls.tsv.")
@click.option("--pvac", is_flag=True, help="Also write the PVAC scores, to pvac.tsv, and the calls.")
@click.option("--ini", is_flag=True, help="Also write the I/NI calls, to ini.tsv.")
@options.together(options.output_folder, options.naming, options.threads)
def rma(output: Path, calls: bool, pvac: bool, ini: bool, threads: int, **given: Any) -> None:
    """Turn Affymetrix CEL files into log2 expression.tsv, by RMA, and check the arrays."""
    inputs = options.inputs_from(given)
    lines: list[tuple[str, str]] = []
    claim = listed_folder(
        output, inputs=[file.path for file in inputs], tell=lambda note: lines.append(("Note", note))
    )
    with progress_bar() as progress, claim as stage:
        arrays = read_arrays(inputs, calls=calls, pvac=pvac, ini=ini, threads=threads, progress=progress)
        ids = ("id", arrays.probe_sets)
        lines += [
            ("Data", f"{count(len(arrays.probe_sets), 'probe set')}, {count(len(arrays.samples), 'array')}")
        ]
        write_table(stage / "expression.tsv", [ids, *zip(arrays.samples, arrays.expression.T, strict=True)])
        if arrays.detection:
            write_table(
                stage / "calls.tsv", [ids, *zip(arrays.samples, arrays.detection.calls.T, strict=True)]
            )
            lines.append(("Calls", f"{(~arrays.detection.keep).sum():,} are Absent on every array"))
        if arrays.pvac:
            write_table(stage / "pvac.tsv", [ids, ("score", arrays.pvac.scores), ("kept", arrays.pvac.keep)])
            lines.append(("PVAC", f"{arrays.pvac.keep.sum():,} score above the cut of {arrays.pvac.cut:.3f}"))
        if arrays.ini:
            variances, kept = arrays.ini.variances, arrays.ini.keep
            write_table(stage / "ini.tsv", [ids, ("factor_variance", variances), ("kept", kept)])
            lines.append(("I/NI", f"{kept.sum():,} are informative"))
        checks = check_study(study_of_arrays(arrays), Settings(scale="log2"))
        write_table(stage / "sample_checks.tsv", checks.table())
        step = checks_step(checks)
        lines += [
            ("Checks", step.summary),
            # The options that the checks suggest are those of an analysis, which this command lacks.
            *((topic_of(note), worded(note, in_plain_words)) for note in (*arrays.notes, *step.notes)),
        ]
    show([*lines, ("Wrote", str(output / "expression.tsv"))])
