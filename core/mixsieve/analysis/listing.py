"""From each test's p-values to its list, given the cut and the weights."""

from itertools import starmap

import numpy as np

from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.study import Study
from mixsieve.analysis.testing import Model
from mixsieve.analysis.weighting import Weighting
from mixsieve.fdr.adjustment import Adjustment, adjust
from mixsieve.filtering import Selection
from mixsieve.stats.registry import Tested
from mixsieve.stats.scores import Scores
from mixsieve.support.numeric import Flags, Floats, laid_out
from mixsieve.support.progress import Progress, silent


def compare_kept(
    study: Study,
    model: Model,
    selection: Selection,
    weighting: Weighting | None,
    adjustment: str,
    fdr: float,
    min_log2_fold_change: float,
    progress: Progress = silent,
) -> tuple[Comparison, ...]:
    """Only the q-values depend on which genes are kept."""
    kept, known = selection.kept, None
    if model.own and not model.reference_unused:
        known = np.any([each.summary.known for each in model.variance_sources], axis=0)

    def adjusted(scores: Scores, genes: Flags, weights: Floats | None) -> Adjustment | None:
        if scores.p_value is None:
            return None
        own = None if weights is None else weights[genes]
        return adjust(scores.p_value[genes], storey=adjustment == "qvalue", weights=own)

    def listed(place: int, test: Tested) -> Comparison:
        progress("Controlling the false discovery rate", place / len(model.tests))
        scores, testable = test.scores, test.scores.testable
        plain = adjusted(scores, testable, None)
        return Comparison(
            hypothesis=test.fit.hypothesis,
            effects=test.effects,
            scores=scores.take(kept & testable),
            adjustment=adjusted(scores, kept & testable, weighting.weights[place] if weighting else None),
            tested=kept & testable,
            kept=kept,
            unfiltered_q=laid_out(plain.q_value, testable, len(kept)) if plain else None,
            id_order=study.id_order,
            fdr=fdr,
            min_log2_fold_change=min_log2_fold_change,
            in_reference=known,
            sizes=test.sizes,
        )

    return tuple(starmap(listed, enumerate(model.tests)))
