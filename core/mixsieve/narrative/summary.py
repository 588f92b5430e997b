"""An analysis in words: what its steps said they did, and what came of it."""

from mixsieve._version import __version__
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.result import Analysis
from mixsieve.narrative.design import with_sizes
from mixsieve.support.messages import Note


def summarise(analysis: Analysis) -> list[tuple[str, str]]:
    """(topic, sentence) pairs: the warnings, the design, the other steps, then the results."""
    steps = sorted(analysis.steps, key=lambda step: step.name != "Design")
    lines: list[tuple[str, str]] = [("Warning", note) for note in analysis.notes if note.leads]
    lines += [(step.name, step.summary) for step in steps if step.summary]
    for comparison in analysis.comparisons:
        assert analysis.design is not None
        name = with_sizes(analysis.design, comparison.hypothesis)
        lines.append(("Result", f"{name}: {describe_discoveries(analysis, comparison)}"))
    return lines


def other_notes(analysis: Analysis) -> list[tuple[str, str]]:
    """What follows the summary: the notes that it does not begin with."""
    return [(topic_of(note), note) for note in analysis.notes if not note.leads]


def topic_of(note: str) -> str:
    return "Warning" if Note.of(note).level == "warning" else "Note"


def beside_limma(analysis: Analysis, comparison: Comparison) -> str:
    """`limma-voom finds 480, of which 471 are listed here`. Empty if there is no such yardstick."""
    if analysis.limma is None:
        return ""
    found, shared = analysis.limma.finds(comparison)
    said = f"{analysis.limma.name} finds {found:,}"
    return f"{said}, of which {shared:,} {'is' if shared == 1 else 'are'} listed here" if found else said


def methods_text(analysis: Analysis) -> str:
    """One paragraph of plain text for a paper. `references` lists the works that it cites."""
    sentences = (sentence for step in analysis.steps for sentence in step.methods)
    return " ".join([f"The data were analysed with MixSieve {__version__}.", *sentences])


def references(analysis: Analysis) -> list[str]:
    """The works that `methods_text` cites, in full."""
    return sorted({str(work) for step in analysis.steps for work in step.citations})


def describe_discoveries(analysis: Analysis, comparison: Comparison) -> str:
    if comparison.adjustment is None:
        return f"{analysis.noun.count(int(comparison.tested.sum()))} ranked; this statistic gives no p-values"
    found = f"{analysis.noun.count(comparison.discoveries)} at {100 * comparison.fdr:g}% FDR"
    if comparison.min_log2_fold_change:
        found += f" and |log2 fold change| ≥ {comparison.min_log2_fold_change:g}"
    return "; ".join(filter(None, [found, beside_limma(analysis, comparison)]))
