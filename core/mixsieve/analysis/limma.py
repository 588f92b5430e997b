"""limma-voom for counts and limma-trend for the rest: as the method, and as what another list is held against."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.preparing import Prepared, prepare_study
from mixsieve.analysis.settings import Settings
from mixsieve.analysis.study import Study
from mixsieve.analysis.testing import Model
from mixsieve.errors import InputError
from mixsieve.fdr import q_values
from mixsieve.filtering import Selection, Signal
from mixsieve.model import fit_model
from mixsieve.preparation import Expression
from mixsieve.preparation.precision import Precision
from mixsieve.preparation.voom import for_limma
from mixsieve.stats.ebayes import ebayes
from mixsieve.stats.fitting import StudyFit
from mixsieve.stats.registry import Method, Tested
from mixsieve.support.numeric import Floats, laid_out
from mixsieve.support.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class LimmaTest:
    """Arrays have one value for each gene of the matrix, and NaN where limma gives none."""

    log2_fold_change: Floats
    p_value: Floats
    q_value: Floats
    """Benjamini and Hochberg's."""


@dataclass(frozen=True, eq=False)
class Limma:
    name: str
    tests: Mapping[str, LimmaTest]
    """By the names of the comparisons, in their order."""

    def finds(self, comparison: Comparison) -> tuple[int, int]:
        """How many genes it lists within that comparison's limits, and how many of those the comparison lists."""
        test = self.tests[comparison.name]
        listed = comparison.passes(test.q_value, test.log2_fold_change)
        return int(listed.sum()), int((listed & comparison.significant).sum())


def limma_name(expression: Expression) -> str:
    return "limma-voom" if expression.counted else "limma-trend"


def run_limma(study: Study, settings: Settings) -> Limma:
    """The numbers of the method `limma`, without the mixture, the pathways and the words."""
    settings.check_question()
    study = study.without_lanes(settings.exclude)
    return _limma(study, prepare_study(study, settings.preparation))


def limma_beside(study: Study, prepared: Prepared) -> Limma | None:
    """None if limma has no answer, which must not stop another method. With subjects, ours is not quite limma's."""
    if prepared.samples.design and not prepared.samples.design.subject:
        with suppress(InputError, MemoryError, np.linalg.LinAlgError):
            return _limma(study, prepared)
    return None


def prepare_for_limma(study: Study, prepared: Prepared) -> Prepared:
    assert prepared.expression is not None
    assert prepared.checks is not None
    assert prepared.samples.design is not None
    expression = for_limma(study.matrix, prepared.expression, prepared.samples.design)
    return Prepared(prepared.samples, expression, replace(prepared.checks, expression=expression))


def select_for_limma(prepared: Prepared, signal: Signal) -> Selection:
    assert prepared.expression is not None
    reasons = np.where(prepared.expression.faint, signal.set_aside, "kept")
    enough = " that has enough reads" if prepared.expression.counted else ""
    return Selection(reasons, f"every gene{enough} was kept", cuts=False)


def fit_limma(prepared: Prepared, method: Method, progress: Progress = silent) -> Model:
    expression, design = prepared.expression, prepared.samples.design
    assert expression is not None
    assert design is not None
    weights, genes, precision = expression.weights, ~expression.faint, None
    linear = fit_model(expression.values, design, weights, progress=progress)
    fit = StudyFit(expression.values, design, linear, genes)
    tests = tuple(
        Tested(
            each,
            ebayes(each.own, trend=weights is None).laid_out(np.flatnonzero(genes), len(genes)),
            each.effects,
        )
        for each in fit.each
    )
    if weights is not None:
        tested = weights[genes]
        typical = np.median(tested / tested.mean(axis=1, keepdims=True), axis=0)
        precision = Precision(weights, typical, typical)
    return Model(expression, method, precision, fit, tests, None, (), {})


def _limma(study: Study, prepared: Prepared) -> Limma:
    expression, design = prepare_for_limma(study, prepared).expression, prepared.samples.design
    assert expression is not None
    assert design is not None
    genes, weights = ~expression.faint, expression.weights
    fit, tests = fit_model(expression.values, design, weights), {}
    for hypothesis, whole in zip(fit.hypotheses, fit.effects, strict=True):
        effects = whole.take(genes)
        p_value = laid_out(ebayes(effects, trend=weights is None).p_value, genes, len(genes))
        tested = ~np.isnan(p_value)
        tests[hypothesis.name] = LimmaTest(
            laid_out(effects.difference, genes, len(genes)),
            p_value,
            laid_out(q_values(p_value[tested]), tested, len(genes)),
        )
    return Limma(limma_name(expression), tests)
