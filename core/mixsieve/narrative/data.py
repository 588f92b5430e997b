"""What was read, and how much of it was analysed."""

from collections.abc import Iterator, Sequence

from mixsieve.analysis.settings import Preparation
from mixsieve.analysis.study import Study
from mixsieve.analysis.summing import BUILT_IN, Summing
from mixsieve.citations import cite
from mixsieve.genes.transcripts import TRANSCRIPT_SOURCE
from mixsieve.preparation import Expression
from mixsieve.steps import Step
from mixsieve.support.text import count, listed, was


def data_step(
    study: Study, settings: Preparation, expression: Expression | None, idle: Sequence[str]
) -> Step:
    matrix, table = study.matrix, study.gene_table
    genes, samples = count(len(matrix.ids), "gene"), count(len(matrix.samples), "sample")
    notes = [*study.notes, *matrix.notes, *(study.sheet.notes if study.sheet else ())]
    if table and not table.listed.all():
        notes.append(
            f"`{table.name}` has no row for {count(int((~table.listed).sum()), 'gene')} of the matrix."
        )
    if expression is None:
        said = f"The input gave one value, the signal, for each of {genes}; it was used as it stood."
        return Step("Data", f"{genes} with one value each, fitted as it stands", (said,), notes=tuple(notes))
    used = f"{len(expression.samples):,} of " if len(expression.samples) < len(matrix.samples) else ""
    methods = [f"The analysis covered {genes} in {used and used + 'the '}{samples}."]
    if study.files("cdf"):
        methods.insert(
            0, f"Expression was computed from {count(len(matrix.samples), 'array')} by RMA ({cite('rma')})."
        )
    if study.summing:
        methods[:0] = _summing_methods(study.summing)
    if study.lanes:
        methods.append(f"The lanes or runs of each sample were {study.lanes.treatment}.")
    if excluded := sorted(set(settings.exclude)):
        methods.append(f"{_the_samples(excluded)} excluded.")
    if idle:
        methods.append(
            f"{_the_samples(idle)} left out, for repeating another column or having no sample to be compared with."
        )
    return Step(
        "Data", f"{genes}, {used}{samples}", tuple(methods), {"exclude": excluded}, notes=tuple(notes)
    )


def _summing_methods(summing: Summing) -> Iterator[str]:
    if summing.by:
        by, total = summing.by, count(summing.transcripts, "transcript")
        by += f" of {TRANSCRIPT_SOURCE}" if summing.by == BUILT_IN else ""
        yield f"The estimates for {summing.summed:,} of {total} were summed to genes by {by}."
    if summing.lengths == "corrected":
        yield (
            "To allow for changes in transcript length, counts were computed from the abundances and each gene's "
            f"mean effective length, as in tximport's lengthScaledTPM ({cite('tximport')})."
        )
    elif summing.lengths == "ignored":
        yield "The estimated counts were not corrected for transcript length."


def _the_samples(names: Sequence[str]) -> str:
    return f"The sample{'s' if names[1:] else ''} {listed(f'`{name}`' for name in names)} {was(len(names))}"
