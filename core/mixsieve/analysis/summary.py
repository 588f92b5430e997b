"""An analysis in a few lines: what was chosen, why, and what came of it."""

from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.result import Analysis
from mixsieve.reference.describing import describe_size
from mixsieve.text import count


def summarise(analysis: Analysis) -> list[tuple[str, str]]:
    """(topic, sentence) pairs."""
    matrix, expression, mixture = analysis.study.matrix, analysis.expression, analysis.mixture
    genes = count(len(matrix.ids), "gene")
    if expression is None:
        lines = [("Data", f"{genes} with one value each, fitted as it stands")]
    else:
        used = f"{len(expression.samples):,} of " if len(expression.samples) < len(matrix.samples) else ""
        lines = [
            ("Data", f"{genes}, {used}{count(len(matrix.samples), 'sample')}"),
            ("Scale", f"{expression.scale}. {expression.scale_reason}"),
        ]
    if mixture:
        how = "as set" if analysis.settings.k else "chosen by BIC"
        lines.append(("Mixture", f"{count(mixture.k, 'component')} of the {analysis.signal.label}, {how}"))
    lines.append(("Rule", f"{analysis.settings.chosen_rule}: {analysis.selection.explanation}"))
    if analysis.selection.removed_percent or not analysis.design:
        lines.append(("Filter", describe_cut(analysis)))
    if analysis.design:
        if analysis.method.needs_reference and (reference := analysis.study.reference):
            scale = "; the samples were quantile-mapped to its scale for the test" * bool(
                analysis.method.variance
            )
            lines.append(("Reference", f"{reference.name}, {describe_size(reference)}{scale}"))
        lines.append(("Test", f"{analysis.method.label}, {analysis.test_reason}"))
        sizes = analysis.design.sizes
        for comparison in analysis.comparisons:
            groups = " vs ".join(f"{group} ({sizes[group]})" for group in comparison.contrast)
            lines.append(("Result", f"{groups}: {describe_discoveries(analysis, comparison)}"))
    return lines


def describe_cut(analysis: Analysis) -> str:
    """The threshold's value, the percentage and the gene count, always together."""
    selection = analysis.selection
    kept = int(selection.kept.sum())
    where = "" if selection.threshold is None else f" at a threshold of {selection.threshold:.4g}"
    removed = count(len(selection.kept) - kept, "gene")
    return f"{removed} removed ({selection.removed_percent:.1f}%){where}, {kept:,} kept"


def describe_discoveries(analysis: Analysis, comparison: Comparison) -> str:
    if comparison.adjustment is None:
        return f"{count(int(comparison.tested.sum()), 'gene')} ranked; this statistic gives no p-values"
    found = f"{count(comparison.discoveries, 'gene')} at {100 * comparison.fdr:g}% FDR"
    if comparison.min_log2_fold_change:
        found += f" and |log2 fold change| ≥ {comparison.min_log2_fold_change:g}"
    rule = analysis.settings.chosen_rule
    if rule == "none":
        return found
    return f"{found} ({comparison.unfiltered_discoveries:,} without {'weights' if rule == 'weights' else 'a filter'})"
