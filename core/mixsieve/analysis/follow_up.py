"""What a new study of the same two groups would find, by its number of samples."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from mixsieve.analysis.comparison import Comparison
from mixsieve.model import Design
from mixsieve.stats.power import power
from mixsieve.support.numeric import Columns, Floats, end_to_end

SAMPLES = np.arange(3, 21)
FOLDS = 1.5, 2.0


@dataclass(frozen=True, eq=False)
class FollowUp:
    comparison: Comparison
    found: dict[float, Floats]
    """For each of the `FOLDS`: the share of such changes that each number of `SAMPLES` a group would find."""
    paired: bool
    by_subject: bool
    """Whether the numbers count subjects, each with as many samples as here."""


def can_plan(comparison: Comparison) -> bool:
    """It takes a t-test of two groups."""
    hypothesis = comparison.hypothesis
    return bool(
        hypothesis.contrast and not hypothesis.interaction and comparison.sizes and comparison.tested.any()
    )


def plan_follow_up(design: Design, comparison: Comparison) -> FollowUp:
    """The test's own standard errors hold the depth, the weights and what the design allows for."""
    hypothesis, scores = comparison.hypothesis, comparison.scores
    assert hypothesis.contrast is not None
    assert scores.standard_error is not None
    assert scores.df is not None
    groups = hypothesis.facing(design).groups
    sizes = [design.size(hypothesis.samples & groups.has(group)) for group in hypothesis.contrast]
    df = float(np.median(scores.df))
    sds = scores.standard_error / np.sqrt(1 / sizes[0] + 1 / sizes[1])
    borrowed = max(df - np.median(comparison.effects.df[comparison.tested]), 0)
    samples = SAMPLES.astype(float)
    new_df = float(borrowed) + (samples - 1) * (1 if design.pairing else 2)
    found = {fold: power(np.log2(fold), sds, df, samples, new_df, comparison.fdr) for fold in FOLDS}
    return FollowUp(comparison, found, bool(design.pairing), bool(design.subject))


def power_table(plans: Iterable[FollowUp]) -> Columns:
    """The columns of `power.tsv`."""
    return end_to_end(
        [
            {
                "samples_per_group": SAMPLES,
                "log2_fold_change": np.full(len(SAMPLES), np.log2(fold).round(3)),
                "share_found": found.round(3),
                "contrast": np.full(len(SAMPLES), plan.comparison.name, dtype=object),
            }
            for plan in plans
            for fold, found in plan.found.items()
        ]
    )
