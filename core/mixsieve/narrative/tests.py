"""What each test did."""

from collections.abc import Iterator, Sequence

import numpy as np

from mixsieve.analysis.comparison import Comparison
from mixsieve.citations import cite
from mixsieve.model import Hypothesis
from mixsieve.model.hidden import HALF_ALIGNED
from mixsieve.stats.fitting import StudyFit
from mixsieve.stats.learned_prior import DOUBT
from mixsieve.stats.published import CYBER_T_GENES, CYBER_T_SAMPLES
from mixsieve.stats.registry import Method
from mixsieve.steps import Step
from mixsieve.support.messages import warning

_SPREADS = (
    "Where a gene's groups differed in spread, its standard error and degrees of freedom were corrected as in "
    f"Welch's test ({cite('welch')}), with each group's variance drawn toward the gene's."
)
_FACTORS = (
    f"Hidden factors ({cite('hidden_factors')}) were estimated as the principal components of the standardised "
    "residuals that exceeded those of independent genes. How far each lined up with the hypothesis was measured by "
    "robust regression across genes, as a score z that is standard normal under chance. Of a factor's variance beyond "
    f"that of independent genes, the share 2^−(z/{HALF_ALIGNED:g})⁴ was removed from the fold changes, the variances "
    "and the degrees of freedom, so that a factor which may be the effect itself stayed.",
)

_LEARNED = (
    "By a regression on these data, the prior also followed what the reference holds for the gene, such as its level, "
    f"its variance, and the variance within its Gaussian mixture components ({cite('gmixbayes')}).",
    f"The prior's degrees of freedom counted {1 - DOUBT:.0%} of the scatter that the reference explained.",
)

_VARIANCES = {
    "global": f"its variance over all samples of the reference ({cite('geo_adjusted')})",
    "pooled": f"the mean of its variances within the reference's studies ({cite('geo_adjusted')})",
    "mixture": "the weighted mean variance of the components of its Gaussian mixture in the reference, whose "
    f"number was chosen by BIC ({cite('gmixbayes')})",
}
_MAPPED = (
    "For the statistic, the experiment's samples were quantile-mapped to the reference's distribution; the "
    "fold changes are those from before this mapping."
)
_ALONE = {
    "welch": f"Each group had a variance of its own ({cite('welch')}).",
    "cyber-t": f"In each group, a gene's prior standard deviation was the mean of those of the {CYBER_T_GENES} genes "
    f"nearest in mean, worth {CYBER_T_SAMPLES:g} samples ({cite('cyber_t')}).",
    "regularized": "The regularized t adds the 5th percentile of all genes' variances to each gene's own "
    f"({cite('geo_adjusted')}).",
}


def label_of(method: Method, hypotheses: Sequence[Hypothesis]) -> str:
    """`moderated t-test`, `moderated F-test` or `moderated t-test and F-test`."""
    signs = {hypothesis.signed for hypothesis in hypotheses}
    return method.label.replace(
        "t-test", " and ".join(f"{'t' if s else 'F'}-test" for s in sorted(signs)[::-1])
    )


def step_of_test(test: str, method: Method, fit: StudyFit, comparison: Comparison) -> Step:
    """`test` is the name of the `method`, which may be in a vote."""
    hypothesis, groups = comparison.hypothesis, len(fit.design.sizes)
    sides = "two-sided " if hypothesis.signed and not method.ranks_only else ""
    methods = [
        f"Genes were {'ranked' if method.ranks_only else 'tested'} by the {sides}{label_of(method, [hypothesis])}."
    ]
    methods += _of_reference(method, fit.kappa) if method.variance else _of_own_data(test, fit, comparison)
    if groups > 2 and method.takes_any_design:
        methods.append(f"One model was fitted to all {groups} groups.")
    trusting = warning(
        f"The {method.label} takes the reference's variances on trust, so the true false discovery rate can be far "
        "above the stated one. For p-values to rely on, leave the test automatic."
    )
    notes = (trusting,) if method.takes_kappa and not method.votes else ()
    return Step("Test", methods=tuple(methods), estimates=estimates_of(comparison), notes=notes)


def estimates_of(comparison: Comparison) -> dict[str, object]:
    scores = comparison.scores
    estimates: dict[str, object] = {"tested": len(scores.statistic), "used_reference": scores.used_reference}
    if scores.prior and len(scores.prior.df):
        typical = float(np.quantile(scores.prior.df, 0.5, method="lower"))
        estimates["prior_df"] = typical if np.isfinite(typical) else "infinite"
    return estimates


def _of_own_data(test: str, fit: StudyFit, comparison: Comparison) -> Iterator[str]:
    if test in _ALONE:
        yield _ALONE[test]
    if test not in ("moderated", "adjusted", "reference"):
        return
    robust = f"and is robust to outliers ({cite('moderated', 'robust_prior')})"
    how = robust if test == "moderated" else f"({cite('moderated')})"
    yield f"Each gene's variance was drawn toward a prior that follows the mean {how}."
    if comparison.effects.strata:
        yield (
            "That prior also followed the gene's variance at the design's other levels, "
            "as far as the two went together."
        )
    if comparison.scores.used_reference:
        yield from _LEARNED
    if fit.noise:
        yield _SPREADS
    if (alignment := comparison.scores.alignment) and len(alignment.z):
        yield from _FACTORS


def _of_reference(method: Method, kappa: float) -> Iterator[str]:
    """The statistics of the GMixBayes paper."""
    yield _MAPPED
    if method.takes_kappa:
        yield f"Each gene's prior variance was {_VARIANCES[method.variance]}."
        joined = f"The prior was joined with the gene's own variance as in Cyber-T ({cite('cyber_t')})"
        yield f"{joined}, with κ = {kappa:g}."
    else:
        yield f"Each gene's own variance was replaced by {_VARIANCES[method.variance]}."
    if method.votes:
        yield _ALONE["regularized"]
        yield "The vote ordered the genes by 0.75 times the better of their two ranks plus 0.25 times the worse."
