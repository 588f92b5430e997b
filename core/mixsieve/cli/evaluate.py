"""`mixsieve evaluate`: how the methods do where the truth is known, and at every cut."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

import click

from mixsieve import evaluation
from mixsieve.analysis import Input, Settings, Study, open_study
from mixsieve.analysis.nouns import noun_of
from mixsieve.analysis.samples import choose_samples
from mixsieve.cli import options
from mixsieve.cli.console import progress_bar, show, speaking_of
from mixsieve.cli.flags import flag
from mixsieve.cli.help import TwoHelps
from mixsieve.compendium.gathering import gather_studies
from mixsieve.errors import InputError
from mixsieve.evaluation import CONTENDERS, Scenario, Trials
from mixsieve.evaluation import subsample_growth as growing
from mixsieve.evaluation.flaws import Flaw
from mixsieve.evaluation.subsample import STATISTICS, Sampling, subsample
from mixsieve.io import write_table
from mixsieve.narrative.summary import topic_of
from mixsieve.report import evaluation_plots as plots
from mixsieve.report.figures import write_figure
from mixsieve.report.plots import Plot
from mixsieve.report.subsample_plots import subsample_plots
from mixsieve.support.messages import warning
from mixsieve.support.numeric import Columns
from mixsieve.support.progress import Progress
from mixsieve.support.staging import listed_folder
from mixsieve.support.text import Noun, count, quoted

_seed = click.option(
    "--seed", default=1, show_default=True, metavar="N", help="The same seed gives the same result."
)
_runs = click.option("--runs", default=50, show_default=True, metavar="N", help="The number of experiments.")


def _methods(names: Iterable[str]) -> options.Decorator:
    return click.option(
        "--method",
        "methods",
        multiple=True,
        type=click.Choice(list(names)),
        help="A method to evaluate. Repeatable.  [default: all]",
    )


def _scenario(name: str, help: str, **details: Any) -> options.Decorator:
    return click.option(flag(name), default=getattr(Scenario, name), show_default=True, help=help, **details)


@click.group()
def evaluate() -> None:
    """Measure how the methods do. Each command writes tables and figures."""


@evaluate.command(cls=TwoHelps)
@options.together(
    options.running,
    _scenario("per_group", "Samples in each group.", metavar="N"),
    _scenario("controls", "Samples in the control group, if that differs.", type=int, metavar="N"),
    _scenario("changed", "The share of genes that change. 0 only shuffles the labels.", metavar="SHARE"),
    _scenario("effect", "The mean log2 change.", metavar="X"),
    _scenario("spread", "The case group's SD over the controls'.", metavar="X"),
    _scenario("flaw", "What goes wrong in the case group.", type=click.Choice(get_args(Flaw))),
    _scenario(
        "noise",
        "Without MATRIX: whether genes vary in clumps of 50.",
        type=click.Choice(["independent", "clumpy"]),
    ),
    _scenario("genes", "Without MATRIX: the number of genes.", metavar="N"),
    _runs,
    _seed,
    _methods(CONTENDERS),
    options.sheet,
    options.declared_for("simulate"),
    click.option("--null-group", metavar="GROUP", help="Draw only from the samples of this group."),
    click.option(
        "--like", nargs=2, metavar="CASE CONTROL", help="Plant the largest changes of this real contrast."
    ),
    options.reading(required=False),
)
def simulate(**given: Any) -> None:
    """Simulate experiments as the filtering paper did, or plant effects in the samples of MATRIX.

    Planted effects keep your data's own noise and correlation. The samples must not really differ.
    """
    # Here, --genes is how many to simulate.
    with _evaluation(given | {"genes": ()}) as run:
        base = Scenario()
        if run.inputs or given["null_group"] or given["like"]:
            base = evaluation.planted_in(run.study, run.settings, given["null_group"], given["like"])
        shape = {name: given[name] for name in given.keys() & vars(base).keys() - {"scale"}}
        work = run.keywords("runs", "seed", "methods", "threads")
        trials = evaluation.simulate(replace(base, **shape), settings=run.settings, **work)
        run.write({"runs": trials.run_table()})
        _report_trials(run, trials)


@evaluate.command(cls=TwoHelps)
@options.together(
    options.output_folder,
    options.threads,
    options.sheet,
    options.declared_for("replicate"),
    click.option(
        "--per-group", default=10, show_default=True, metavar="N", help="Samples to draw of each group."
    ),
    _runs,
    _seed,
    _methods(CONTENDERS),
    options.reading(),
)
def replicate(**given: Any) -> None:
    """Draw experiments from a large study, and look up each discovery's direction in the samples not drawn."""
    with _evaluation(given) as run:
        work = run.keywords("per_group", "runs", "seed", "methods", "threads")
        table = evaluation.replicate(run.study, run.settings, **work)
        run.write({"summary": table})
        run.say(
            (name, f"{found:9,.0f} discoveries, at most {bound:.3f} of them false")
            for name, found, bound in zip(*table.values(), strict=True)
        )


@evaluate.command(cls=TwoHelps)
@options.together(
    options.running,
    click.option(
        "--truth",
        "truth_file",
        required=True,
        type=options.PATH,
        metavar="FILE",
        help="The genes that changed: a list of IDs, or a table with a column of 1 and 0.",
    ),
    click.option("--truth-column", metavar="COLUMN", help="That column, where several could be meant."),
    _methods(CONTENDERS),
    options.sheet,
    options.declared_for("truth"),
    options.reading(),
)
def truth(truth_file: Path, truth_column: str | None, **given: Any) -> None:
    """Score the methods on a study whose changed genes are known: sensitivity against FDR, AUC and F1."""
    with _evaluation(given, truth_file) as run:
        changed, known = evaluation.read_truth(truth_file, run.study.matrix, column=truth_column)
        trials = evaluation.against_truth(
            run.study, run.settings, changed, known=known, **run.keywords("methods")
        )
        cuts = evaluation.sweep(run.study, run.settings, truth=changed, known=known, progress=run.progress)
        run.write({"sweep": cuts.table()}, f1=plots.sweep_plot(cuts, f1=True))
        scored = (
            f"{changed.sum():,} changed {run.noun.many} and {(known & ~changed).sum():,} taken as unchanged"
        )
        run.say([("Truth", scored)])
        _report_trials(run, trials)


@evaluate.command(cls=TwoHelps)
@options.together(
    options.running, options.sheet, options.declared_for("sweep"), options.reference, options.reading()
)
def sweep(**given: Any) -> None:
    """Count the discoveries at every cut of each signal, and mark where each rule cuts."""
    with _evaluation(given) as run:
        cuts = evaluation.sweep(run.study, run.settings, progress=run.progress)
        run.write({"sweep": cuts.table()}, sweep=plots.sweep_plot(cuts))
        run.say(
            (cut.rule, f"{cut.signal}: {cut.percent_removed:.1f}% removed, {cut.discoveries:,} discoveries")
            for cut in cuts.points
            if cut.rule != "percent"
        )


@evaluate.command("subsample", cls=TwoHelps)
@options.together(
    options.running,
    options.sheet,
    options.declared_for("subsample"),
    options.reference,
    click.option(
        "--reference-study",
        "others",
        multiple=True,
        type=options.PATH,
        metavar="STUDY",
        help="A study, or a folder of them, to build references of several sizes from. Repeatable.",
    ),
    click.option(
        "--reference-size",
        "arrays",
        multiple=True,
        type=int,
        metavar="N",
        help="Arrays in such a reference. Repeatable.  [default: a tenth, a quarter, a half and all]",
    ),
    click.option(
        "--builds",
        default=3,
        type=click.IntRange(1),
        show_default=True,
        metavar="N",
        help="References built at each size.",
    ),
    click.option(
        "--per-group",
        "sizes",
        multiple=True,
        type=int,
        metavar="N",
        help="Samples to draw. Repeatable.  [default: 2 to 5]",
    ),
    click.option(
        "--top", default=Sampling.top, show_default=True, metavar="K", help="The length of the lists."
    ),
    click.option(
        "--repeats", default=Sampling.repeats, show_default=True, metavar="N", help="Draws at each size."
    ),
    _seed,
    _methods(STATISTICS),
    options.reading(),
)
def repeated_sampling(others: tuple[Path, ...], arrays: tuple[int, ...], builds: int, **given: Any) -> None:
    """Draw small experiments from a large study, and count how much of its top list each statistic finds."""
    sampling = Sampling(**{name: given[name] for name in ("sizes", "top", "repeats", "seed")})
    if arrays and not others:
        raise InputError("References of several sizes need studies to be built from. Add --reference-study.")
    files, notes = gather_studies([Input("matrix", path) for path in others]) if others else ([], [])
    paths = [file.path for each in files for file in each.inputs]
    with _evaluation(given | {"test": "gmixbayes"}, *paths) as run:  # a test that takes --kappa
        study, work = run.study, run.keywords("threads")
        own = {file.sha256 for file in study.files("matrix")}
        compendium = [open_study(each.inputs, add_platform=False, progress=run.progress) for each in files]
        if same := [other.matrix.name for other in compendium if other.inputs[0].sha256 in own]:
            notes.append(f"Left {quoted(same)}, the study itself, out of the references.")
            compendium = [other for other in compendium if other.inputs[0].sha256 not in own]
        if others:
            arrays = tuple(growing.reference_sizes(compendium, arrays))
            study = study if study.match else growing.with_built_reference(study, compendium, **work)
        result, growth = subsample(study, run.settings, sampling, methods=given["methods"], **work), {}
        if others:
            growth = growing.by_reference_size(
                study, run.settings, compendium, sampling, arrays=arrays, builds=builds, **work
            )
            run.write({"reference_size": growing.growth_table(growth)})
        run.write({"hits": result.table()}, **subsample_plots(result, growth))
        if not study.match:
            notes.append("With no --reference, only the statistics that need none were scored.")
        elif shared := study.match.shared_among(choose_samples(study, run.settings).samples):
            arrays_held = count(len(shared), "array")
            notes.append(
                warning(f"The reference holds {arrays_held} of this study, which flatters its tests.")
            )
        run.say([(f"Hits of {result.top}", "".join(f"{f'{size} v {size}':>8}" for size in result.sizes))])
        run.say((name, "".join(f"{hits:8.1f}" for hits in result.mean(name))) for name in result.hits)
        run.say((topic_of(note), note) for note in notes)


@dataclass
class _Run:
    """A command at work. What it says is shown once its files are in place."""

    given: Mapping[str, Any]
    settings: Settings
    inputs: list[Input]
    stage: Path
    progress: Progress
    lines: list[tuple[str, str]] = field(default_factory=list)

    @cached_property
    def study(self) -> Study:
        return open_study(self.inputs, self.settings, add_platform=False, **self.keywords("threads"))

    @property
    def noun(self) -> Noun:
        return noun_of(self.study, self.settings.scale) if self.inputs else Noun()

    def keywords(self, *names: str) -> dict[str, Any]:
        """Those options, and the progress."""
        return {name: self.given[name] for name in names} | {"progress": self.progress}

    def write(self, tables: Mapping[str, Columns], /, **figures: Plot) -> None:
        for name, table in tables.items():
            write_table(self.stage / f"{name}.tsv", table)
        for name, plot in () if self.given.get("no_report") else figures.items():
            write_figure(plot, self.stage, name)

    def say(self, lines: Iterable[tuple[str, str]]) -> None:
        self.lines += lines


@contextmanager
def _evaluation(given: dict[str, Any], *other_inputs: Path) -> Iterator[_Run]:
    settings, inputs = options.settings_from(given), options.inputs_from(given)
    paths = [*(file.path for file in inputs), *other_inputs]
    claim = listed_folder(given["output"], inputs=paths, tell=lambda note: run.say([("Note", note)]))
    with progress_bar() as progress, claim as stage:
        run = _Run(given, settings, inputs, stage, progress)
        with speaking_of(run.noun, progress) as run.progress:
            yield run
    show([*run.lines, ("Wrote", str(given["output"]))])


def _report_trials(run: _Run, trials: Trials) -> None:
    table = trials.summary_table()
    run.write(
        {"summary": table, "curves": trials.curve_table()},
        curves=plots.sensitivity_curves(trials),
        sensitivity=plots.sensitivity_bars(trials),
        false_discoveries=plots.error_bars(trials),
    )
    names = ("method", "discoveries", "false_discovery_proportion", "sensitivity", "auc")
    run.say(
        (
            method,
            f"{found:9,.0f} discoveries, {false:.3f} of them false; sensitivity {reached:.3f}, AUC {auc:.3f}",
        )
        for method, found, false, reached, auc in zip(*(table[name] for name in names), strict=True)
    )
