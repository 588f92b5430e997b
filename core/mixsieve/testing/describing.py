"""What a test says it did, and of the reference that it used."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mixsieve.citations import cite
from mixsieve.messages import aside
from mixsieve.model import Hypothesis
from mixsieve.reference import Match
from mixsieve.reference.describing import describe_size
from mixsieve.steps import Step
from mixsieve.testing.registry import Method
from mixsieve.testing.scores import Scores
from mixsieve.text import count, quoted


def label_of(method: Method, hypotheses: Sequence[Hypothesis]) -> str:
    """`moderated t-test`, `moderated F-test` or `moderated t-test and F-test`."""
    signs = {hypothesis.signed for hypothesis in hypotheses}
    return method.label.replace(
        "t-test", " and ".join(f"{'t' if s else 'F'}-test" for s in sorted(signs)[::-1])
    )


def step_of_test(
    method: Method, hypothesis: Hypothesis, scores: Scores, *, groups: int, untested: int
) -> Step:
    """From the scores of the tested genes."""
    sides = "two-sided " * (hypothesis.signed and not method.ranks_only)
    verb = "ranked" if method.ranks_only else "tested"
    methods = [f"Genes were {verb} by the {sides}{label_of(method, [hypothesis])}.", *scores.methods]
    if groups > 2 and method.takes_any_design:
        methods.append(f"One model was fitted to all {groups} groups.")
    if untested:
        methods.append("Genes with too few values, or with no variation to test against, were not tested.")
    estimates: dict[str, object] = {"tested": len(scores.statistic), "used_reference": scores.used_reference}
    if scores.prior and len(scores.prior.df):
        typical = float(np.quantile(scores.prior.df, 0.5, method="lower"))
        estimates["prior_df"] = typical if np.isfinite(typical) else "infinite"
    return Step("Test", methods=tuple(methods), estimates=estimates, notes=scores.notes)


def reference_step(match: Match, method: Method, shared: Mapping[str, tuple[str, str]], lacking: int) -> Step:
    """`shared` are the experiment's arrays that it holds, and `lacking` the tested genes that it does not."""
    reference = match.reference
    if not method.needs_reference:
        unused = f"The {method.label} does not use the reference `{reference.name}`."
        return Step("Reference", notes=(f"{unused} To use it, leave the test automatic.",))
    scale = (
        f"quantile-mapped to one distribution ({cite('quantile')})"
        if reference.normalized
        else "not renormalised"
    )
    methods = [f"The reference held {describe_size(reference)}, {scale}."]
    methods += [f"It included {count(len(shared), 'array')} of this experiment."] if shared else []
    methods += ["Genes for which it had no variance got one that follows the mean."] if lacking else []
    mapped = "; the samples were quantile-mapped to its scale for the test" * bool(method.variance)
    return Step(
        "Reference",
        f"{reference.name}, {describe_size(reference)}{mapped}",
        tuple(methods),
        {"name": reference.name},
        {"genes_lacking": lacking},
        tuple(_reference_notes(reference.name, shared, lacking)),
    )


def _reference_notes(name: str, shared: Mapping[str, tuple[str, str]], lacking: int) -> Iterator[str]:
    if shared:
        yield (
            f"The reference `{name}` also holds {count(len(shared), 'array')} of this experiment: "
            f"{quoted(shared)}, in {quoted(sorted({study for study, _ in shared.values()}))}. Their noise then "
            "counts twice, so the result looks surer than it is. Build the reference without them"
            + aside("exclude")
            + f"; their names there are {quoted(sorted({there for _, there in shared.values()}), most=24)}."
        )
    if lacking:
        yield (
            f"`{name}` has no variance for {count(lacking, 'tested gene')}. The trend of variance with the mean "
            "stood in for it; the status is `not_in_reference`."
        )
