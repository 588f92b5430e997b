"""The second step: test the genes that the filter kept, or weight them all."""

from dataclasses import dataclass

import numpy as np

from mixsieve.analysis.comparison import Comparison, spread
from mixsieve.analysis.settings import Settings
from mixsieve.errors import InputError
from mixsieve.fdr import q_values
from mixsieve.fdr.adjustment import Adjustment, adjust, adjust_with_weights
from mixsieve.fdr.hidden import find_hidden_pattern
from mixsieve.filtering import Selection
from mixsieve.messages import aside
from mixsieve.model import Design
from mixsieve.numeric import Flags, Floats, Integers
from mixsieve.testing import Scores
from mixsieve.testing.moderated import moderated_scores, trend_prior
from mixsieve.testing.registry import METHODS, Trial

# With fewer residual degrees of freedom, ties and floors in real data make the ordinary t-test too liberal.
_FEWEST_DF_FOR_T = 6
_FEWEST_FOR_A_PRIOR = 200


@dataclass(frozen=True, eq=False)
class Baseline:
    """A contrast tested with no filter. It stays the same while the user moves the cut."""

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
    if settings.signal == "mean" and design.residual_df < _FEWEST_DF_FOR_T:
        return "moderated", "because so few samples measure each gene's variance poorly"
    return "t", "which lets the weights use each gene's variance as well as its mean"


def used_reference(test: str, scores: Scores) -> bool:
    """Whether this is the reference test, and it found the reference worth using."""
    return test == "reference" and scores.rank_score is not None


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
    """Test the kept genes of one contrast. `centred` bars the genes' means from the weights."""
    trial, method, kept = baseline.trial, settings.method(test), selection.kept
    if test == "moderated" and settings.test == "auto":
        scores = _moderated_apart(trial, kept, selection.background)
    elif method.borrows and kept.any() and not kept.all():
        # A prior is learned from the kept genes alone: the background's variances are not like theirs.
        scores = method.score(trial, kept)
    else:
        scores = baseline.scores.take(kept)
    if test == "reference" and not used_reference(test, scores):
        scores = _moderated_apart(trial, kept, selection.background)
    tested = kept.copy()
    tested[kept] = scores.testable
    scores = scores.take(scores.testable)

    adjustment, unfiltered_q = None, baseline.q_value
    storey = settings.adjust == "qvalue"
    if scores.p_value is not None:
        adjustment = adjust(scores.p_value, storey=storey)
        if settings.chosen_rule == "weights" and tested.any():
            unfiltered_q = spread(adjustment.q_value, tested)
            adjustment = _weigh(trial, tested, scores, test, storey=storey, centred=centred)
    return Comparison(
        contrast=trial.contrast,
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


def _moderated_apart(trial: Trial, genes: Flags, background: Flags | None) -> Scores:
    """The moderated t with one prior for the background and one for the rest.

    Near a floor, variances scatter so widely that one prior for all genes would be worth next to nothing.
    """
    parts = [genes] if background is None else [genes & background, genes & ~background]
    if min(part.sum() for part in parts) < _FEWEST_FOR_A_PRIOR:
        parts = [genes]
    statistic, p_value = np.empty((2, len(genes)))
    for part in parts:
        scores = METHODS["moderated"].score(trial, part)
        statistic[part], p_value[part] = scores.statistic, scores.p_value
    return Scores(statistic[genes], p_value[genes])


def _weigh(
    trial: Trial,
    tested: Flags,
    scores: Scores,
    test: str,
    *,
    storey: bool,
    centred: bool,
) -> Adjustment:
    effects, p_values = trial.effects.take(tested), scores.p_value
    assert p_values is not None
    covariates = [] if centred else [effects.mean]
    if not METHODS[test].borrows:
        covariates.insert(0, np.log(effects.null_variance))
    elif used_reference(test, scores):
        # It comes from other arrays, and this test's p-values allow for it. The paper's tests' do not.
        reference = trial.reference.take(tested)
        noise = np.log(np.where(reference.known, reference.mixture_variance, np.nan))
        covariates.append(np.nan_to_num(noise, nan=np.nanmedian(noise)))
    # Of the tests here, limma's plain trend test is the least often misled by ties and floors.
    steady = moderated_scores(effects, trend_prior(effects, robust=False)).p_value
    assert steady is not None
    return adjust_with_weights(
        p_values,
        covariates,
        storey=storey,
        residual_df=trial.design.residual_df,
        hidden=find_hidden_pattern(trial.values, np.flatnonzero(tested), trial.design, effects),
        any_change=float(q_values(np.nan_to_num(steady, nan=1)).min()),
    )
