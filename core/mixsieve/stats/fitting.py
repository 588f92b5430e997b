"""The one fit of all genes that a comparison's tests share."""

from dataclasses import dataclass, replace

import numpy as np

from mixsieve.model import Design, Effects, Fit, Hypothesis, fit_model
from mixsieve.preparation.precision import Precision
from mixsieve.reference import Match
from mixsieve.reference.gene_summary import ReferenceSummary
from mixsieve.stats.adjusted import Noise, noise_of
from mixsieve.stats.learned_prior import LearnedPrior, learn_prior
from mixsieve.stats.moderated import trend_prior
from mixsieve.stats.published import KAPPA
from mixsieve.support.numeric import Flags, Floats, Rows, by_blocks
from mixsieve.support.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class StudyFit:
    """All that a test may draw on."""

    values: Floats
    design: Design
    linear: Fit
    genes: Flags
    """Those to test."""
    noise: Noise | None = None
    reference: ReferenceSummary | None = None
    """The user's."""
    kappa: float = KAPPA
    learned: LearnedPrior | None = None
    """Under precision weights: the prior that the references give, if they are of use."""
    mapped: "StudyFit | None" = None
    """Without them: the same on the reference's scale, where the reference's variances apply as they stand."""
    used: tuple[Match, ...] = ()
    """The references that `learned` draws on."""
    level: Floats | None = None
    """Under precision weights: each gene's mean under them, which its prior follows."""

    @property
    def each(self) -> list["HypothesisFit"]:
        return [HypothesisFit(self, place) for place in range(len(self.linear.hypotheses))]


@dataclass(frozen=True, eq=False)
class HypothesisFit:
    shared: StudyFit
    place: int

    @property
    def hypothesis(self) -> Hypothesis:
        return self.shared.linear.hypotheses[self.place]

    @property
    def effects(self) -> Effects:
        return self.shared.linear.effects[self.place]

    @property
    def own(self) -> Effects:
        """Those of the genes to test."""
        return self.effects.take(self.shared.genes)

    @property
    def pair(self) -> tuple[Floats, Floats]:
        """Those genes' values in the case group, and in the control group."""
        assert self.hypothesis.contrast is not None
        fit = self.shared
        case, control = (
            fit.values.compress(fit.design.groups.has(name), axis=1) for name in self.hypothesis.contrast
        )
        return case[fit.genes], control[fit.genes]

    @property
    def mapped(self) -> "HypothesisFit":
        assert self.shared.mapped is not None
        return HypothesisFit(self.shared.mapped, self.place)

    def reference_variance(self, kind: str) -> Floats:
        """Each gene's global, pooled or mixture variance. Where the reference has none, the trend's, on its scale."""
        assert self.shared.reference is not None
        known, variance = self.shared.reference.known, getattr(self.shared.reference, f"{kind}_variance")
        if known.all():
            return variance
        trend = trend_prior(self.mapped.effects).variance
        both = known & (trend > 0)
        scale = np.median(variance[both] / trend[both]) if both.any() else 1
        return np.where(known, variance, scale * trend)


def fit_study(
    values: Floats,
    design: Design,
    genes: Flags,
    precision: Precision | None = None,
    match: Match | None = None,
    kappa: float = KAPPA,
    progress: Progress = silent,
    builtin: Match | None = None,
) -> StudyFit:
    """`match` is the user's reference."""
    weights = precision.weights if precision else None
    linear = fit_model(values, design, weights, residuals=bool(precision), progress=progress)
    noise, learned, mapped, level = None, None, None, None
    used: tuple[Match, ...] = ()
    if precision:
        level = _weighted_mean(values, precision.weights)
        first = replace(linear.effects[0], mean=level)
        offered = [each for each in (match, builtin) if each and not each.shared_among(design.samples)]
        if offered:
            have_a_say = genes | precision.floored
            learned = learn_prior(
                replace(first, df=first.df * have_a_say), [each.summary for each in offered]
            )
        used = tuple(offered[place] for place in learned.used) if learned else ()
        noise = noise_of(
            replace(linear, effects=(first,)),
            design,
            values,
            genes,
            precision.typical,
            precision.floored,
            learned,
        )
    elif match:
        mapped = fit_study(match.mapped(values), design, genes)
    linear, summary = replace(linear, residuals=None), match.summary if match else None
    return StudyFit(values, design, linear, genes, noise, summary, kappa, learned, mapped, used, level)


def _weighted_mean(values: Floats, weights: Rows) -> Floats:
    """A gene that is off in one group has its noise measured in the other, and must not pass for faint."""

    def means(rows: slice) -> Floats:
        missing = np.isnan(values[rows])
        counted = np.where(missing, 0, weights[rows if len(weights) > 1 else slice(1)])
        with np.errstate(invalid="ignore"):
            total = np.einsum("gs,gs->g", np.where(missing, 0, values[rows]), counted)
            return np.asarray(total / np.einsum("gs->g", counted))

    return by_blocks(means, values)
