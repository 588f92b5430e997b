"""What the methods paragraph says of each test, and of the reference."""

from collections.abc import Iterator

from mixsieve.analysis import Analysis
from mixsieve.reference.describing import describe_size
from mixsieve.report.citations import cite
from mixsieve.text import count

_TREND = f"follows the mean and is robust to outliers ({cite('moderated', 'robust_prior')})"
# What follows a test's name, for each key of `METHODS` that needs no sentence of its own.
ASIDES = {"welch": f" ({cite('welch')})", "moderated": f", whose prior variance {_TREND}"}

_REGULARIZED = (
    "The regularized t adds the 5th percentile of all genes' variances to each gene's own "
    f"({cite('geo_adjusted')})."
)
_VARIANCES = {
    "global": f"its variance over all arrays of the reference ({cite('geo_adjusted')})",
    "pooled": f"the mean of its variances within the reference's studies ({cite('geo_adjusted')})",
    "mixture": "the weighted mean variance of the components of its Gaussian mixture in the reference, whose "
    f"number was chosen by BIC ({cite('gmixbayes')})",
}


def explain_test(analysis: Analysis) -> Iterator[str]:
    """The sentences that follow the one which names the test."""
    method, settings = analysis.method, analysis.settings
    if analysis.test == "cyber-t":
        yield (
            "In each group, a gene's prior variance was the mean variance of the 101 genes nearest in mean, worth "
            f"10 samples ({cite('cyber_t')})."
        )
    if method.needs_reference:
        yield from _reference(analysis)
    if analysis.test == "reference":
        yield from _learned(analysis)
    elif method.takes_kappa:
        yield (
            f"Each gene's prior variance was {_VARIANCES[method.variance]}; it was joined with the gene's own in "
            f"the Bayesian framework of Cyber-T ({cite('cyber_t')}), with κ = {settings.kappa:g}."
        )
    elif method.variance:
        yield f"Each gene's own variance was replaced by {_VARIANCES[method.variance]}."
    if method.needs_reference and any((c.status == "not_in_reference").any() for c in analysis.comparisons):
        yield f"Genes for which the reference had no variance got one that {_TREND}."
    if analysis.test == "regularized" or settings.vote:
        yield _REGULARIZED
    if settings.vote:
        yield "The vote ordered the genes by 0.75 times the better of their two ranks plus 0.25 times the worse."


def _reference(analysis: Analysis) -> Iterator[str]:
    reference = analysis.study.reference
    assert reference is not None
    scale = (
        f"quantile-mapped to one distribution ({cite('quantile')})"
        if reference.normalized
        else "not renormalised"
    )
    yield f"The reference held {describe_size(reference)}, {scale}."
    if shared := analysis.shared_arrays:
        yield f"It included {count(len(shared), 'array')} of this experiment."
    if analysis.method.variance:
        yield (
            "For the statistic, the experiment's samples were quantile-mapped to the reference's distribution; the "
            "fold changes are those from before this mapping."
        )


def _learned(analysis: Analysis) -> Iterator[str]:
    unhelped = analysis.unhelped
    if len(unhelped) < len(analysis.comparisons):
        yield (
            f"This is a moderated t-test ({cite('moderated')}) whose prior was learned from the experiment, by "
            "regressing the genes' variances on their means and on their levels, variances and co-variation in the "
            f"reference, which include the variance within each gene's Gaussian mixture components "
            f"({cite('gmixbayes')}). "
            "Its p-values allow for genes that switch between states, for noise that many genes share, and for the "
            "reference being wrong about a gene. Genes were ranked by the t statistic less that shared noise, with a "
            "gain for genes that vary more, so their order differs from that of the p-values."
        )
    if unhelped:
        contrasts = " and ".join(" vs ".join(comparison.contrast) for comparison in unhelped)
        yield (
            f"For {contrasts}, the reference did not clearly improve the prediction of the genes' variances and was "
            f"given no weight, which leaves the moderated t-test, whose prior variance {_TREND}."
        )
