"""The second step: test the genes that the filter kept, or weight them all."""

from dataclasses import dataclass

import numpy as np

from mixsieve.analysis.comparison import Comparison, spread
from mixsieve.analysis.settings import Settings
from mixsieve.errors import InputError
from mixsieve.fdr.adjustment import adjust, weigh
from mixsieve.filtering import Selection
from mixsieve.messages import aside
from mixsieve.model import Design
from mixsieve.numeric import Floats, Integers
from mixsieve.testing import METHODS, Scores, Trial
from mixsieve.testing.moderated import moderated_apart

# With fewer residual degrees of freedom, ties and floors in real data make the ordinary t-test too liberal.
_FEWEST_DF_FOR_T = 6


@dataclass(frozen=True, eq=False)
class Baseline:
    """A hypothesis tested with no filter. It stays the same while the user moves the cut."""

    trial: Trial
    scores: Scores
    q_value: Floats | None


def choose_test(settings: Settings, design: Design, *, reference: bool = False) -> tuple[str, str]:
    """The test, and why. The choice rests on the design and the options, never on the results."""
    if settings.test != "auto":
        if METHODS[settings.test].needs_reference and not reference:
            raise InputError(
                f"The {METHODS[settings.test].label} needs a reference. Build one from earlier studies and give it"
                + aside("reference")
                + ", or choose another test."
            )
        return settings.test, "as set"
    if reference:
        return "reference", "because a reference was given"
    if settings.chosen_rule != "weights":
        return "t", "which any filter may precede"
    if settings.signal == "mean" and (design.subject or design.residual_df < _FEWEST_DF_FOR_T):
        few = "subjects" if design.subject else "samples"
        return "moderated", f"because so few {few} measure each gene's variance poorly"
    return "t", "which lets the weights use each gene's variance as well as its mean"


def run_baseline(trial: Trial, test: str, settings: Settings) -> Baseline:
    scores = settings.method(test).score(trial, np.ones(len(trial.values), dtype=bool))
    if scores.p_value is None:
        return Baseline(trial, scores, None)
    adjustment = adjust(scores.p_value[scores.testable], storey=settings.adjust == "qvalue")
    return Baseline(trial, scores, spread(adjustment.q_value, scores.testable))


def compare_kept(
    baseline: Baseline,
    selection: Selection,
    test: str,
    settings: Settings,
    *,
    id_order: Integers,
    centred: bool = False,
) -> Comparison:
    """Test the kept genes of one hypothesis. `centred` bars the genes' means from the weights."""
    trial, method, kept = baseline.trial, settings.method(test), selection.kept
    if test == "moderated" and settings.test == "auto":
        scores = moderated_apart(trial.effects, kept, selection.background)
    elif method.borrows and kept.any() and not kept.all():
        # A prior is learned from the kept genes alone: the background's variances are not like theirs.
        scores = method.score(trial, kept)
    else:
        scores = baseline.scores.take(kept)
    if test == "reference" and not scores.used_reference:
        scores = moderated_apart(trial.effects, kept, selection.background, after=scores)
    tested = kept.copy()
    tested[kept] = scores.testable
    scores = scores.take(scores.testable)

    adjustment, unfiltered_q = None, baseline.q_value
    storey = settings.adjust == "qvalue"
    if scores.p_value is not None:
        adjustment = adjust(scores.p_value, storey=storey)
        if settings.chosen_rule == "weights" and tested.any():
            unfiltered_q = spread(adjustment.q_value, tested)
            adjustment = weigh(trial, tested, scores, test, storey=storey, centred=centred)
    return Comparison(
        hypothesis=trial.hypothesis,
        effects=trial.effects,
        scores=scores,
        adjustment=adjustment,
        tested=tested,
        kept=kept,
        unfiltered_q=unfiltered_q,
        id_order=id_order,
        fdr=settings.fdr,
        min_log2_fold_change=settings.min_log2_fold_change,
        in_reference=trial.reference.known if method.needs_reference else None,
    )
