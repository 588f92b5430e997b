"""A methods paragraph for a paper. It says what this analysis did, and nothing that it did not."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from mixsieve._version import __version__
from mixsieve.analysis import METHODS, Analysis
from mixsieve.fdr.weights import LAMBDA
from mixsieve.filtering import REASONS
from mixsieve.model import Design
from mixsieve.preparation.expression import FEW_READS
from mixsieve.report.citations import cite, cited_in
from mixsieve.report.statistics_text import ASIDES, explain_test
from mixsieve.text import count

_MIXTURE_RULES = ("auto", "kmeans", "top3", "components")


def methods_text(analysis: Analysis) -> str:
    """One paragraph of plain text. `references` lists the works that it cites."""
    sentences = [f"The data were analysed with MixSieve {__version__}.", *_data(analysis), *_filter(analysis)]
    if analysis.design:
        sentences += [*_test(analysis, analysis.design), *_error_control(analysis, analysis.design)]
    return " ".join(sentences)


def references(analysis: Analysis) -> list[str]:
    """The works that `methods_text` cites, in full."""
    return [str(work) for work in cited_in(methods_text(analysis))]


def _data(analysis: Analysis) -> Iterator[str]:
    matrix, expression = analysis.study.matrix, analysis.expression
    genes = count(len(matrix.ids), "gene")
    if expression is None:
        yield f"The input gave one value, the signal, for each of {genes}; it was used as it stood."
        return
    treatment = expression.treatment.replace("(TMM)", f"(TMM; {cite('tmm')})")
    treatment = treatment.replace("quantile-normalised", f"quantile-normalised ({cite('quantile')})")
    if analysis.study.files("cdf"):
        yield f"Expression was computed from {count(len(matrix.samples), 'array')} by RMA ({cite('rma')})."
    used = f"{len(expression.samples):,} of the " if len(expression.samples) < len(matrix.samples) else ""
    yield f"The analysis covered {genes} in {used}{count(len(matrix.samples), 'sample')}."
    if excluded := sorted(set(analysis.settings.exclude)):
        yield f"The sample{'s' * (len(excluded) > 1)} {_listed(excluded)} {_was(len(excluded))} excluded."
    yield treatment
    if (expression.moments[0] < len(expression.samples)).any():
        yield "Missing values were left out, not imputed."
    if expression.centred:
        yield "The genes had each been centred, so their means were used neither to filter nor to weight."


def _filter(analysis: Analysis) -> Iterator[str]:
    settings, selection, signal = analysis.settings, analysis.selection, analysis.signal
    rule = settings.chosen_rule
    if rule == "none":
        yield "No genes were filtered out."
        return
    if aside := Counter(signal.set_aside[~signal.usable].tolist()):
        kinds = "; ".join(
            REASONS[reason] + f": {number:,}" * (len(aside) > 1) for reason, number in sorted(aside.items())
        )
        yield f"First, {count(aside.total(), 'gene')} {_was(aside.total())} set aside ({kinds})."
    if rule == "weights":
        if sparse := int((selection.reasons == "few_reads").sum()):
            yield f"The {count(sparse, 'gene')} with fewer than {FEW_READS} reads in all {_was(sparse)} not tested."
        return
    if analysis.fit and rule in _MIXTURE_RULES:
        tried = f"from 1 to {max(analysis.fit.curve)}"
        how = "set by hand" if settings.k else f"chosen {tried} by BIC ({cite('bic')})"
        yield (
            f"A Gaussian mixture of {count(analysis.fit.mixture.k, 'component')} was fitted to the genes' "
            f"{signal.label} ({cite('adaptive_filter')}); their number was {how}."
        )
    yield _rule(analysis)
    kept, removed = int(selection.kept.sum()), count(int((~selection.kept).sum()), "gene")
    where = "" if selection.threshold is None else f" at a threshold of {selection.threshold:.4g},"
    yield f"In all, the filter removed {removed} ({selection.removed_percent:.1f}%){where} and kept {kept:,}."
    if not analysis.design:
        return
    if settings.cut_seen:
        yield (
            "The cut was made by hand while the number of discoveries was in view, so it was not blind to the "
            "groups, and the true false discovery rate may be above the stated one."
        )
    elif not selection.kept.all():
        yield f"The filter did not use the samples' groups ({cite('independent_filter')})."


def _rule(analysis: Analysis) -> str:
    settings, selection, label = analysis.settings, analysis.selection, analysis.signal.label
    why = selection.explanation
    sentence = why[0].upper() + why[1:]
    match settings.chosen_rule:
        case "auto":
            return f"By MixSieve's automatic rule, {why}."
        case "components":
            numbers = [str(number) for number in sorted(set(settings.remove))]
            return f"Component{'s' * (len(numbers) > 1)} {_listed(numbers)}, counted by rising mean, " + (
                f"{_was(len(numbers))} removed by hand."
            )
        case "percent":
            return f"The filter was set to remove the {settings.percent:g}% of genes with the lowest {label}."
        case "threshold":
            return f"Genes with a {label} below a threshold set by hand were removed."
        case "detection" | "pvac":
            return f"{sentence} ({cite(settings.chosen_rule)})."
    return f"{sentence}."


def _test(analysis: Analysis, design: Design) -> Iterator[str]:
    method, sizes = analysis.method, design.sizes
    pairs = _listed(f"{a} (n = {sizes[a]}) with {b} (n = {sizes[b]})" for a, b in design.contrasts)
    kind = method.label if method.ranks_only else f"two-sided {method.label}"
    verb = "ranked" if method.ranks_only else "tested"
    filtered = not analysis.selection.kept.all()
    genes = "Each kept gene" if filtered else "Each gene"
    yield f"{genes} was {verb} by the {kind}{ASIDES.get(analysis.test, '')}, comparing {pairs}."
    yield from explain_test(analysis)
    fell_back = analysis.unhelped and analysis.selection.background is not None
    if fell_back or (analysis.test == "moderated" and analysis.settings.test == "auto"):
        yield "Where the mixture of the means set a low background apart, those genes had a prior of their own."
    if design.blocks:
        yield f"The linear model allowed for {_listed(design.blocks)} as fixed effects."
    if len(sizes) > 2 and method.takes_blocks:
        yield f"One model was fitted to all {len(sizes)} groups."
    if any((comparison.kept & ~comparison.tested).any() for comparison in analysis.comparisons):
        yield "Genes with too few values, or with no variation to test against, were not tested."


def _error_control(analysis: Analysis, design: Design) -> Iterator[str]:
    settings = analysis.settings
    if analysis.method.ranks_only:
        yield "This statistic only ranks the genes: it gives no p-values, and no false discovery rate was controlled."
        return
    weighted = any(comparison.weight is not None for comparison in analysis.comparisons)
    if weighted:
        yield from _weights(analysis)
    apart = ", for each contrast separately" if len(design.contrasts) > 1 else ""
    p_values = "Weighted p-values" if weighted else "P-values"
    if settings.adjust == "bh":
        yield f"{p_values} were adjusted by the Benjamini–Hochberg procedure ({cite('bh')}){apart}."
    else:
        shares = _listed(f"{c.adjustment.null_share:.2f}" for c in analysis.comparisons if c.adjustment)
        yield (
            f"{p_values} were converted to q-values ({cite('qvalue')}){apart}, with the "
            f"{'weighted ' * weighted}share of unchanged genes estimated at {shares}."
        )
        if weighted:
            pattern = ", and allows for the strongest pattern in the residuals" * (design.residual_df >= 3)
            yield f"That estimate errs upward by design{pattern}."
    if weighted:
        yield (
            f"As safeguards, no gene with a p-value above {LAMBDA:g} could be called, and no adjusted value was "
            "allowed below the smallest unweighted Benjamini–Hochberg value of limma's trend test, so that weights "
            "could lengthen a list but not create one."
        )
    yield f"Genes were called significant at a false discovery rate of {100 * settings.fdr:g}%."
    if settings.min_log2_fold_change:
        yield (
            f"That list was then limited to genes with an absolute log2 fold change of at least "
            f"{settings.min_log2_fold_change:g}; the false discovery rate refers to the list before this limit."
        )


def _weights(analysis: Analysis) -> Iterator[str]:
    if all(c.weight is None or np.ptp(c.weight[c.tested]) == 0 for c in analysis.comparisons):
        yield "Weights were to be learned for the genes, but all came out equal."
        return
    centred = analysis.expression is not None and analysis.expression.centred
    variance = "variance without regard to the groups"
    covariates = [*["mean"] * (not centred), *[variance] * (not METHODS[analysis.test].borrows)]
    if analysis.test == "reference" and len(analysis.unhelped) < len(analysis.comparisons):
        covariates.append("variance in the reference")
    yield (
        f"Instead of being cut by a filter, each gene's p-value was weighted ({cite('weighting')}) by the "
        f"gene's place in Gaussian mixtures ({cite('adaptive_filter')}) of its {' and of its '.join(covariates)}. "
        "The weights were learned by cross-fitting, so that no gene's p-value set its own weight "
        f"({cite('cross_weighting')})."
    )


def _listed(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def _was(number: int) -> str:
    return "was" if number == 1 else "were"
