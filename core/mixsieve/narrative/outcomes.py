"""What became of the genes: which were tested, and why the others were not."""

from collections.abc import Iterator, Sequence

import numpy as np

from mixsieve.analysis.comparison import STATUSES, Comparison
from mixsieve.analysis.result import Analysis
from mixsieve.analysis.tables import one_group_of
from mixsieve.filtering import REASONS
from mixsieve.steps import Step
from mixsieve.support.numeric import Texts


def outcomes(analysis: Analysis, comparison: Comparison | None) -> Texts:
    """What became of each gene. The filter's reasons and the test's are one list, so no cause is counted twice."""
    reasons, said = analysis.selection.reasons, np.empty(len(analysis.names.ids), object)
    for key in set(reasons.tolist()):
        said[reasons == key] = analysis.noun(REASONS[key])
    if comparison:
        status = comparison.status
        for key in set(status.tolist()) - {"filtered_out"}:
            said[status == key] = analysis.noun(STATUSES[key])
        few = np.isin(reasons, ["missing", "few_reads"]) | (status == "too_few_values")
        counts = analysis.expression and analysis.expression.counted
        said[few] = REASONS["few_reads"] if counts else "too few values to test"
        apart = one_group_of(analysis, comparison)[0]
        said[apart[~comparison.tested[apart]]] = "seen in one group only, which gives no fold change"
    return said


def tested_step(comparisons: Sequence[Comparison]) -> Iterator[Step]:
    """Only where a test could not use every gene that the filter kept, so that both counts are explained."""
    kept, tested = int(comparisons[0].kept.sum()), [int(each.tested.sum()) for each in comparisons]
    if min(tested) < kept:
        each = " in each comparison" if comparisons[1:] else ""
        others = "the others had too few values for the comparison, or no variation"
        yield Step(
            "Tested",
            f"{span(tested)} of the {kept:,} kept{each}; {others}",
            (f"Of the {kept:,} genes that were kept, {span(tested)} were tested{each}; {others}.",),
        )


def span(numbers: Sequence[int]) -> str:
    """`589 to 4,409`, or one number if they are all the same."""
    return " to ".join(f"{number:,}" for number in sorted({min(numbers), max(numbers)}))
