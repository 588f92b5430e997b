"""What a change of the settings did to a list of genes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mixsieve.analysis.plan import Plan
from mixsieve.analysis.result import Analysis
from mixsieve.analysis.settings import Settings


@dataclass(frozen=True, eq=False)
class Lists:
    """The little of an analysis that it takes to tell how the next one differs."""

    settings: Settings
    plan: Plan
    hits: Mapping[str, Mapping[str, str]]
    """By each comparison's own name: its hits' IDs and labels, from the smallest p-value."""

    @staticmethod
    def of(analysis: Analysis) -> "Lists":
        names, hits = analysis.names, {}
        for each in analysis.comparisons:
            rows = np.flatnonzero(each.significant)
            rows = rows[np.lexsort((each.id_order[rows], each.p_value[rows]))]
            if each.adjustment:
                hits[each.hypothesis.own_names[0]] = dict(
                    zip(names.ids[rows].tolist(), names.labels[rows].tolist(), strict=True)
                )
        return Lists(analysis.settings, analysis.plan, hits)

    def beyond(self, other: "Lists", comparison: str) -> list[str]:
        """The labels of its hits that the other lacks. Both must have the comparison."""
        theirs = other.hits[comparison]
        return [label for gene, label in self.hits[comparison].items() if gene not in theirs]
