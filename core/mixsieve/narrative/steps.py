"""What each step of an analysis says it did. The summary, the methods text and `run.json` only print these."""

from collections.abc import Iterator
from dataclasses import replace

from mixsieve.analysis.result import Analysis
from mixsieve.analysis.saved import Findings
from mixsieve.analysis.showing import rewording
from mixsieve.analysis.testing import Model
from mixsieve.narrative.checks import checks_step
from mixsieve.narrative.data import data_step
from mixsieve.narrative.design import design_step
from mixsieve.narrative.factors import factors_step
from mixsieve.narrative.filtering import filter_step, mixture_step, rule_step
from mixsieve.narrative.genes import names_step, sets_step
from mixsieve.narrative.limma import limma_step
from mixsieve.narrative.lists import control_step, one_group_step, weights_step
from mixsieve.narrative.outcomes import tested_step
from mixsieve.narrative.patterns import patterns_step
from mixsieve.narrative.precision import precision_step
from mixsieve.narrative.reference_use import reference_step
from mixsieve.narrative.references import build_notes
from mixsieve.narrative.sizes import SIZES_STEP
from mixsieve.narrative.tests import label_of, step_of_test
from mixsieve.narrative.values import values_step
from mixsieve.stats import METHODS
from mixsieve.steps import Step, merged
from mixsieve.support.messages import warning


def steps_of(analysis: Analysis) -> tuple[Step, ...]:
    """In the order that they were taken, with the rows called what they are."""
    steps = [step.reworded(analysis.noun) for step in _steps(analysis)]
    # Pathways are made of genes, whatever the rows are.
    if (pathways := analysis.pathways) and (model := analysis.model):
        adjusted = bool(model.factors and len(model.factors.shared))
        step = sets_step(pathways.tests, analysis.names, built_in=pathways.built_in, adjusted=adjusted)
        steps.append(replace(step, notes=pathways.notes))
    if analysis.settings.genes:
        steps.append(analysis.gene_choice.step.reworded(analysis.noun))
    shown = rewording(analysis.display, analysis.comparisons)
    # A name is in backticks so that it becomes the display name. A paper has none.
    steps = [step.reworded(shown) for step in steps]
    return tuple(
        replace(step, methods=tuple(each.replace("`", "") for each in step.methods)) for step in steps
    )


def _steps(analysis: Analysis) -> Iterator[Step]:
    study, settings, selection = analysis.study, analysis.settings, analysis.selection
    expression, signal = analysis.expression, analysis.signal
    data = data_step(study, settings, expression, analysis.prepared.samples.idle)
    yield replace(data, notes=(*_since_saved(analysis), *data.notes))
    if expression and analysis.checks:
        yield values_step(expression, analysis.design, study.matrix.name, limma=analysis.plan.limma)
        yield checks_step(analysis.checks)
    usable = expression.testable if expression else signal.usable
    yield names_step(analysis.names, usable, settings.species, study.missing_platform)
    if analysis.mixture_fit and not analysis.plan.limma:
        used = selection.from_mixture or bool(analysis.weighting)
        yield mixture_step(signal, analysis.mixture_fit, by_bic=not settings.k, used=used)
    rule = rule_step(analysis.plan.cut, signal, selection)
    yield replace(rule, summary="") if analysis.plan.limma else rule
    yield filter_step(selection, compared=bool(analysis.design), seen=settings.cut_seen)
    if analysis.model:
        yield from _comparing_steps(analysis, analysis.model)


def _since_saved(analysis: Analysis) -> tuple[str, ...]:
    """How the result differs from the saved one, as long as the user has changed nothing."""
    saved, checksums = analysis.study.saved, (file.sha256 for file in analysis.inputs)
    if not (saved and saved.is_of(analysis.settings, checksums, analysis.study.sheet)):
        return ()
    notes = saved.notes(
        Findings.of(
            analysis.expression, analysis.mixture, analysis.selection, analysis.test, analysis.comparisons
        )
    )
    return tuple(map(warning, notes))


def _comparing_steps(analysis: Analysis, model: Model) -> Iterator[Step]:
    design = replace(model.fit.design, display=analysis.display)
    method, comparisons = model.method, analysis.comparisons
    yield from tested_step(comparisons)
    yield design_step(design, model.fit.linear, analysis.prepared.samples.notes)
    yield from (_limma_steps if analysis.plan.limma else _test_steps)(analysis, model)
    control = merged({each.name: control_step(each) for each in comparisons})
    apart = ["Each test was adjusted separately."] if len(comparisons) > 1 and not method.ranks_only else []
    yield replace(control, methods=(*control.methods, *apart))
    if any(each.sizes for each in comparisons):
        yield SIZES_STEP
    if len(rows := analysis.one_group[0]):
        yield one_group_step(rows)
    if analysis.gene_patterns:
        yield patterns_step(analysis.gene_patterns)


def _limma_steps(analysis: Analysis, model: Model) -> Iterator[Step]:
    if files := analysis.study.files("reference"):
        yield Step("Reference", notes=(f"limma does not use the reference `{files[0].label}`.",))
    yield limma_step(model, analysis.comparisons)


def _test_steps(analysis: Analysis, model: Model) -> Iterator[Step]:
    method, comparisons = model.method, analysis.comparisons
    if model.precision:
        yield precision_step(model.precision, model.expression)
    if (reference := analysis.study.reference) or model.builtin:
        lacking = int((analysis.comparison.status == "not_in_reference").sum())
        step = reference_step(model, reference, lacking)
        yield replace(step, notes=(*step.notes, *(build_notes(reference) if reference else ())))
    reason = analysis.plan.test_reason
    if model.reference_unused:
        method, reason = METHODS["adjusted"], "the default, because your reference was given no weight"
    tests = {each.name: step_of_test(analysis.test, method, model.fit, each) for each in comparisons}
    summary = f"{label_of(method, model.fit.linear.hypotheses)}, {reason}"
    yield replace(merged(tests), summary=summary, parameters={"test": analysis.test})
    if model.factors:
        alignments = {each.name: each.scores.alignment for each in comparisons if each.scores.alignment}
        yield factors_step(model.factors, analysis.hidden_factors, alignments)
    if analysis.weighting:
        yield weights_step(analysis.weighting)
