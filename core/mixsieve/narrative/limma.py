"""What the method `limma` did."""

from collections.abc import Iterator, Sequence

from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.limma import limma_name
from mixsieve.analysis.testing import Model
from mixsieve.citations import cite
from mixsieve.narrative.tests import estimates_of, label_of
from mixsieve.steps import Step

_SUBJECTS = (
    "The subjects were modelled as in MixSieve's default and not by limma's duplicateCorrelation, so this result is "
    "not exactly that of limma in R."
)


def limma_step(model: Model, comparisons: Sequence[Comparison]) -> Step:
    label = label_of(model.method, model.fit.linear.hypotheses)
    return Step(
        "Test",
        f"{limma_name(model.expression)}: {label}, with Benjamini–Hochberg",
        tuple(_methods(model, comparisons, label)),
        {"test": "moderated", "method": "limma"},
        {each.name: estimates_of(each) for each in comparisons},
        (_SUBJECTS,) if model.fit.design.subject else (),
    )


def _methods(model: Model, comparisons: Sequence[Comparison], label: str) -> Iterator[str]:
    design, counted = model.fit.design, model.expression.counted
    sides = "two-sided " if all(each.hypothesis.signed for each in comparisons) else ""
    yield (
        f"Genes were tested by the {sides}{label} of {limma_name(model.expression)} ({cite('voom', 'limma')}), "
        "in MixSieve's implementation."
    )
    if counted:
        yield "Each count was weighted by voom, from the trend of the genes' variances with their mean counts."
    prior = "one prior for all genes" if counted else "a prior that follows the mean"
    yield f"Each gene's variance was drawn toward {prior} ({cite('moderated')})."
    if design.subject:
        yield _SUBJECTS
    if len(design.sizes) > 2:
        yield f"One model was fitted to all {len(design.sizes)} groups."
