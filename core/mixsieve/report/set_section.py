"""What the report holds about gene sets."""

import numpy as np

from mixsieve.analysis import Analysis
from mixsieve.analysis.comparison import Comparison
from mixsieve.genes.result import SetTest
from mixsieve.report.set_plots import TOP_SETS
from mixsieve.report.tables import TextColumn, change_format, formatted, opening
from mixsieve.support.numeric import Texts

LEADING_SHOWN = 4

_BEST_OF_A_COLLECTION, _BEST_OF_A_LIST = 3, 5


def best_set_table(analysis: Analysis, contrast: int) -> list[TextColumn]:
    """The best distinct sets, then the best significant ones of each collection that those leave out."""
    test, labels = analysis.set_tests[contrast], analysis.names.labels
    sets, distinct = test.sets, test.distinct
    shown = np.arange(len(distinct)) < TOP_SETS
    for collection in range(len(sets.labels)):
        own = (sets.collection[distinct] == collection) & test.significant[distinct]
        shown[np.flatnonzero(own)[:_BEST_OF_A_COLLECTION]] = True
    places, form = distinct[shown], change_format(analysis.comparisons[contrast])
    similar = np.bincount(test.folded_into + 1, minlength=len(sets.names) + 1)[1:]
    return [
        TextColumn(
            "Gene set",
            [f"{sets.titles[p]} (+{similar[p]} alike)" if similar[p] else sets.titles[p] for p in places],
            "text",
        ),
        TextColumn("From", [sets.labels[each] for each in sets.collection[places]], "code"),
        TextColumn("Genes", [f"{size:,}" for size in sets.sizes[places]]),
        TextColumn(
            "Mean log2 change", [formatted(shift, form) for shift in test.shift[places]], "number minor"
        ),
        TextColumn("Q-value", [formatted(q, ".1e") for q in test.q_value[places]]),
        TextColumn("Significant", set_calls(test)[places].tolist(), "call"),
        TextColumn(
            "Leading genes",
            [", ".join(labels[test.leading_rows(place)[:LEADING_SHOWN]]) for place in places],
            "about",
        ),
    ]


def set_calls(test: SetTest) -> Texts:
    way = np.array(["yes", "▲ up", "▼ down"], object)[test.sign.astype(np.intp)]
    return np.where(test.significant, way, np.where(test.candidate, "no, a candidate", "no"))


def over_represented_table(analysis: Analysis, comparison: Comparison | None) -> list[TextColumn]:
    """The best distinct sets of a comparison's lists, or of the chosen genes. Empty if they have none."""
    best = [
        (genes.name, found, place)
        for genes, found in analysis.in_lists.items()
        if genes.comparison is comparison and (comparison or genes.name == "chosen")
        for place in found.best(_BEST_OF_A_LIST)
    ]
    columns = [
        TextColumn("List", [name for name, _, _ in best], "text"),
        TextColumn(
            "Gene set",
            [found.sets.titles[at] for _, found, at in best],
            "text",
            opening("set", (at for _, _, at in best)),
        ),
        TextColumn(
            "In the list, of those tested",
            [f"{found.hits[at]:,} of {found.size[at]:,}" for _, found, at in best],
        ),
        TextColumn(
            "Expected by chance", [f"{found.expected[at]:,.1f}" for _, found, at in best], "number minor"
        ),
        TextColumn("Q-value", [formatted(found.q_value[at], ".1e") for _, found, at in best]),
    ]
    return columns if best else []
