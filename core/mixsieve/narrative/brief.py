"""The methods in about 120 words, for the body of a paper. The steps' own sentences are the full text."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mixsieve._version import __version__
from mixsieve.analysis.limma import limma_name
from mixsieve.analysis.result import Analysis
from mixsieve.analysis.testing import Model
from mixsieve.citations import cite
from mixsieve.narrative.design import design_sentence
from mixsieve.narrative.filtering import CUT_SEEN, how_cut
from mixsieve.narrative.genes import SETS_SOURCE
from mixsieve.narrative.references import is_builtin
from mixsieve.narrative.tests import label_of
from mixsieve.narrative.values import normalised_to
from mixsieve.preparation import Expression
from mixsieve.stats import METHODS
from mixsieve.support.text import count, listed, was


def short_methods(analysis: Analysis) -> str:
    """Plain text. It cites some of the works of `references`."""
    sentences = [f"The data were analysed with MixSieve {__version__}.", *_data(analysis), *_filter(analysis)]
    if model := analysis.model:
        sentences += [*_test(analysis, model), *_lists(analysis)]
    # Pathways are made of genes, whatever the rows are.
    return " ".join([*map(analysis.noun, sentences), *_pathways(analysis)])


def _data(analysis: Analysis) -> Iterator[str]:
    study = analysis.study
    if study.files("cdf"):
        yield f"Expression was computed by RMA ({cite('rma')})."
    if study.summing and study.summing.lengths == "corrected":
        yield f"Counts were corrected for length as in tximport ({cite('tximport')})."
    if excluded := len(set(analysis.settings.exclude)):
        yield f"{count(excluded, 'sample')} {was(excluded)} excluded."
    if expression := analysis.expression:
        yield f"{_scale(expression)}, {_normalisation(expression)}."
        if (expression.moments[0] < len(expression.samples)).any():
            yield "Missing values were not imputed."


def _scale(expression: Expression) -> str:
    if not (counted := expression.counted) or (expression.given.logged and counted.sizes == "equal"):
        return "Values were analysed on the log2 scale"
    counts = "Counts, worked back from the given values," if counted.recovered else "Counts"
    return f"{counts} were analysed as log2 counts per million"


def _normalisation(expression: Expression) -> str:
    sizes = expression.counted.sizes if expression.counted else None
    if expression.normalize == "quantile":
        return f"after quantile normalisation ({cite('quantile')})"
    if sizes == "tmm":
        return f"after TMM normalisation ({cite('tmm')})"
    if sizes == "levels" or expression.levelled.levels is not None:
        return f"normalised to {normalised_to(expression) or 'the genes that changed least'}"
    return "with no further normalisation"


def _filter(analysis: Analysis) -> Iterator[str]:
    selection = analysis.selection
    if selection.cuts:
        if selection.from_mixture:
            signal = analysis.signal.label
            yield f"The genes were filtered by a Gaussian mixture of their {signal} ({cite('adaptive_filter')})."
        yield how_cut(analysis.plan.cut, analysis.signal, selection)
    if analysis.model and analysis.settings.cut_seen:
        yield CUT_SEEN
    tested = [each.tested for each in analysis.comparisons]
    if not (kept := np.any(tested or [selection.kept], axis=0)).all():
        why = (
            "were kept"
            if not tested
            else "were tested"
            if selection.cuts
            else "were measured well enough to test"
        )
        yield f"Of {count(len(kept), 'gene')}, {kept.sum():,} {why}."


def _test(analysis: Analysis, model: Model) -> Iterator[str]:
    method, hypotheses = model.method, model.fit.linear.hypotheses
    design = replace(model.fit.design, display=analysis.display)
    yield f"The analysis tested {design_sentence(design, source=False)}."
    if analysis.plan.limma:
        name = limma_name(model.expression)
        yield f"Genes were tested by MixSieve's implementation of {name} ({cite('voom', 'limma')})."
        return
    label = label_of(METHODS["adjusted"] if method.weighted else method, hypotheses)
    if method.weighted:
        label += f", a moderated test ({cite('moderated')}) with precision weights"
    if any(each.scores.alignment and each.scores.alignment.removed.any() for each in analysis.comparisons):
        label += f" and an allowance for hidden factors ({cite('hidden_factors')})"
    yield f"Genes were {'ranked' if method.ranks_only else 'tested'} by the {label}."
    if used := model.variance_sources:
        sources = listed(
            "MixSieve's reference of public RNA-seq studies"
            if is_builtin(each.reference)
            else f"a reference of {count(each.reference.arrays, 'earlier sample')}"
            for each in used
        )
        yield f"Variances drew on {sources}."


def _lists(analysis: Analysis) -> Iterator[str]:
    first = analysis.comparisons[0]
    if first.adjustment is None:
        yield "No false discovery rate was controlled."
        return
    if analysis.weighting:
        yield f"P-values were weighted by Gaussian mixtures of the genes ({cite('adaptive_filter')})."
    ways = {
        "qvalue" if each.adjustment.null_share < 1 else "bh"
        for each in analysis.comparisons
        if each.adjustment
    }
    least = first.min_log2_fold_change
    yield (
        f"Genes were called significant at a false discovery rate of {100 * first.fdr:g}% ({cite(*sorted(ways))})"
        + (" in each comparison" if analysis.comparisons[1:] else "")
        + (f", and then limited to absolute log2 fold changes of at least {least:g}." if least else ".")
    )


def _pathways(analysis: Analysis) -> Iterator[str]:
    if (pathways := analysis.pathways) and pathways.tests:
        sources = [f"{SETS_SOURCE} ({cite('hallmark')})"] if pathways.built_in else []
        sources += ["a custom collection"] if analysis.settings.set_files else []
        yield f"Gene sets of {listed(sources)} were tested by their scores in each sample, on the same model."
