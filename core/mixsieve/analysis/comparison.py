"""One test's result: every gene's numbers, status and rank."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mixsieve.fdr.adjustment import Adjustment
from mixsieve.model import Hypothesis
from mixsieve.model.effects import Effects
from mixsieve.stats.scores import Scores
from mixsieve.stats.sizes import Sizes
from mixsieve.support.numeric import Flags, Floats, Integers, Texts, laid_out

STATUSES = {
    "tested": "tested",
    "ranked": "ranked by a statistic that gives no p-value",
    "not_in_reference": "tested with the variance trend, as the reference has no variance for the gene",
    "filtered_out": "set aside or cut before the test",
    "too_few_values": "too many values missing, or too few reads, to test",
    "no_variation": "no variation within the groups to test against",
}
"""What each `status` of `results.tsv` means."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """Arrays have one value for each gene of the matrix, in its order, and NaN where a gene has none."""

    hypothesis: Hypothesis
    effects: Effects
    scores: Scores
    """Of the tested genes only."""
    adjustment: Adjustment | None
    """Of the tested genes only; None for a statistic that only ranks."""
    tested: Flags
    kept: Flags
    unfiltered_q: Floats | None
    """The q-values that the same test gives with no cut and no weights."""
    id_order: Integers
    """Each gene's place among the sorted IDs. It settles ties."""
    fdr: float
    min_log2_fold_change: float
    in_reference: Flags | None = None
    """The genes that a reference knows, if the test uses one of the user's."""
    sizes: Sizes | None = None
    """The model's, so the same for every cut. None unless this is a t-test."""

    @property
    def name(self) -> str:
        """As in the column `contrast` of `results.tsv`."""
        return self.hypothesis.name

    @property
    def short_name(self) -> str:
        return self.hypothesis.short_name

    @property
    def log2_fold_change(self) -> Floats:
        return self.effects.difference

    @cached_property
    def interval(self) -> tuple[Floats, Floats]:
        """The ends of the log2 fold change's 95% confidence interval."""
        margin = self._spread(self.sizes.margin[self.tested] if self.sizes else None)
        return self.log2_fold_change - margin, self.log2_fold_change + margin

    @cached_property
    def shrunken_log2_fold_change(self) -> Floats:
        return self._spread(self.sizes.shrunken[self.tested] if self.sizes else None)

    @cached_property
    def statistic(self) -> Floats:
        return self._spread(self.scores.statistic)

    @cached_property
    def p_value(self) -> Floats:
        return self._spread(self.scores.p_value)

    @cached_property
    def q_value(self) -> Floats:
        return self._spread(self.adjustment.q_value if self.adjustment else None)

    @cached_property
    def weight(self) -> Floats | None:
        weighted = self.adjustment and self.adjustment.weight is not None
        return self._spread(self.adjustment.weight) if self.adjustment and weighted else None

    @cached_property
    def significant(self) -> Flags:
        return self.passes(self.q_value, self.log2_fold_change)

    @property
    def discoveries(self) -> int:
        return int(self.significant.sum())

    @property
    def unfiltered_discoveries(self) -> int:
        q_value = self.unfiltered_q
        return 0 if q_value is None else int(self.passes(q_value, self.log2_fold_change).sum())

    @cached_property
    def status(self) -> Texts:
        """A key of `STATUSES` for each gene."""
        status = np.full(len(self.tested), "too_few_values", dtype=object)
        status[np.isfinite(self.effects.difference) & (self.effects.variance == 0)] = "no_variation"
        status[~self.kept] = "filtered_out"
        status[self.tested] = "tested" if self.scores.p_value is not None else "ranked"
        if self.in_reference is not None:
            status[self.tested & ~self.in_reference] = "not_in_reference"
        return status

    @cached_property
    def order(self) -> Integers:
        """The genes, best first. Those that were not tested come last, by ID."""
        if self.scores.rank_score is not None:
            evidence = [-self._spread(self.scores.rank_score)]
        else:
            evidence = [self.p_value if self.weight is None else self.p_value / self.weight, self.q_value]
        ties = (self.effects.difference, self.effects.mean, self.id_order, -np.abs(self.statistic))
        return np.lexsort((*ties, *evidence))

    @cached_property
    def rank(self) -> Floats:
        """From 1, among the tested genes."""
        rank = np.empty(len(self.tested))
        rank[self.order] = np.arange(1, len(rank) + 1)
        return np.where(self.tested, rank, np.nan)

    def by_component(self, component: Floats | Integers, k: int) -> tuple[Floats, Integers]:
        """The mean weight of each component's tested genes, and its discoveries, given each gene's component."""
        numbers = np.nan_to_num(component[self.tested]).astype(np.intp)
        weights = np.ones(len(numbers)) if self.weight is None else self.weight[self.tested]
        genes, totals, found = (
            np.bincount(numbers, each, k + 1)[1:] for each in (None, weights, self.significant[self.tested])
        )
        return totals / np.where(genes > 0, genes, np.nan), found.astype(np.intp)

    def passes(self, q_value: Floats, log2_fold_change: Floats) -> Flags:
        """Which genes would be listed with those numbers."""
        return (q_value <= self.fdr) & (np.abs(log2_fold_change) >= self.min_log2_fold_change)

    def _spread(self, of_tested: Floats | None) -> Floats:
        return laid_out(of_tested, self.tested, len(self.tested))
