"""The whole analysis: Study → Prepared → Mixtures → Model → Comparisons → Pathways.

Each stage is a function from frozen values to a frozen value, and reads nothing but its arguments. So one whose
arguments are those of an earlier run is not redone, which lets the app answer while a threshold is dragged.
"""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, TypeVar

from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.limma import fit_limma, limma_beside, prepare_for_limma, select_for_limma
from mixsieve.analysis.listing import compare_kept
from mixsieve.analysis.naming import names_of
from mixsieve.analysis.overlap import picked
from mixsieve.analysis.pathways import Pathways, find_pathways
from mixsieve.analysis.patterns import find_patterns
from mixsieve.analysis.plan import plan_of
from mixsieve.analysis.preparing import prepare_study
from mixsieve.analysis.references import builtin_match
from mixsieve.analysis.result import Analysis
from mixsieve.analysis.selecting import choose_signal, fit_signal, select
from mixsieve.analysis.settings import Settings
from mixsieve.analysis.showing import shown_comparisons, shown_hypotheses, shown_pathways, shown_patterns
from mixsieve.analysis.study import Study
from mixsieve.analysis.testing import fit_and_test
from mixsieve.analysis.weighting import second_mixture, weigh
from mixsieve.model.display import Display
from mixsieve.reference.shipped import builtin_reference
from mixsieve.support.parallel import loading
from mixsieve.support.progress import Progress, silent

Value = TypeVar("Value")
Done = Mapping[Callable[..., Any], tuple[tuple[Any, ...], Any]]
"""Each stage that ran, with its arguments and its value."""


@dataclass(frozen=True)
class _Runner:
    earlier: Done
    done: dict[Callable[..., Any], tuple[tuple[Any, ...], Any]] = field(default_factory=dict)

    def __call__(self, stage: Callable[..., Value], *arguments: Any, **progress: Progress) -> Value:
        before = self.earlier.get(stage)
        value = before[1] if before and before[0] == arguments else stage(*arguments, **progress)
        self.done[stage] = arguments, value
        return value


def analyse(
    study: Study, settings: Settings, *, previous: Analysis | None = None, progress: Progress = silent
) -> Analysis:
    """Filter, and compare if the settings ask a question. Stages that `previous` shares are not redone."""
    run = _Runner(previous.done if previous else {})
    plan = plan_of(settings, reference=study.match is not None)
    study = run(Study.without_lanes, study, settings.exclude)
    known = plan.test and plan.builtin and names_of(study, settings.species).species
    with loading(builtin_reference) if known else nullcontext():
        prepared = run(prepare_study, study, settings.preparation, progress=progress)
    if plan.limma:
        prepared = run(prepare_for_limma, study, prepared)
    expression = prepared.expression
    signal = run(choose_signal, study, expression, settings.signal)
    mixture_fit = run(fit_signal, signal, settings.k, settings.max_k, progress=progress)
    if plan.limma:
        selection = run(select_for_limma, prepared, signal)
    else:
        selection = run(select, study, expression, signal, mixture_fit, plan.cut, progress=progress)
    comparisons: tuple[Comparison, ...] = ()
    model, weighting, pathways, limma, patterns = None, None, None, None, None
    if plan.test:
        names = names_of(study, settings.species)
        test = plan.test, plan.vote, settings.kappa, plan.cut.keeps_all
        if plan.limma:
            model = run(fit_limma, prepared, plan.method, progress=progress)
        else:
            limma = None if plan.method.ranks_only else run(limma_beside, study, prepared)
            builtin = run(builtin_match, study.matrix, names) if plan.builtin else None
            model = run(fit_and_test, study, prepared, *test, builtin, progress=progress)
        if plan.weighted:
            second = run(second_mixture, signal, model)
            weighting = run(weigh, signal, mixture_fit, second, model)
        limits = plan.adjust, settings.fdr, settings.min_log2_fold_change
        comparisons = run(compare_kept, study, model, selection, weighting, *limits, progress=progress)
        picked(comparisons, settings.overlap)
        patterns = run(find_patterns, model, comparisons, settings.patterns)
        pathways = run(
            find_pathways, names, study.missing_platform, model, settings.gene_sets, progress=progress
        )
        pathways = run(Pathways.at, pathways, settings.fdr)
        if settings.labels:
            display = Display(settings.labels)
            shown = run(shown_hypotheses, model.fit.design, display)
            comparisons, pathways = (
                run(shown_comparisons, comparisons, shown),
                run(shown_pathways, pathways, shown),
            )
            patterns = run(shown_patterns, patterns, display)
    return Analysis(
        study,
        settings,
        plan,
        prepared,
        signal,
        mixture_fit,
        selection,
        model,
        weighting,
        comparisons,
        pathways,
        limma,
        patterns,
        run.done,
    )
