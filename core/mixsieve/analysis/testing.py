"""The model of a comparison: every gene is fitted once and tested once, whatever the cut and the weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from mixsieve.analysis.means import means_and_sizes
from mixsieve.analysis.preparing import Prepared
from mixsieve.analysis.replicates import check_takes_subject
from mixsieve.analysis.study import Study
from mixsieve.analysis.variation import Variation, strongest_factors
from mixsieve.errors import InputError
from mixsieve.model.hidden import Factors
from mixsieve.preparation import Expression
from mixsieve.preparation.precision import Precision, precision_of
from mixsieve.reference.matching import Match, often_changes
from mixsieve.stats import Method
from mixsieve.stats.fitting import StudyFit, fit_study
from mixsieve.stats.registry import Tested, method_for
from mixsieve.support.messages import option
from mixsieve.support.numeric import Floats, Integers
from mixsieve.support.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Model:
    expression: Expression
    method: Method
    precision: Precision | None
    fit: StudyFit
    tests: tuple[Tested, ...]
    """One for each hypothesis."""
    factors: Factors | None
    """The hidden factors, if a test allowed for them."""
    hidden_factors: tuple[Variation, ...]
    """The strongest of those, with what they follow."""
    shared_arrays: Mapping[str, tuple[str, str]]
    """The compared samples that the reference in use also holds, each with its study and its name there."""
    own: Match | None = None
    """The user's reference, if the test takes one."""
    builtin: Match | None = None
    """The built-in one, if the test takes it and it knows any of the genes."""

    @property
    def reference_unused(self) -> bool:
        """Whether the reference test found the user's reference of no use, and ran the default."""
        return self.method.needs_reference and self.method.weighted and self.own not in self.fit.used

    @property
    def variance_sources(self) -> tuple[Match, ...]:
        """The references that gave the test its variances."""
        return (self.own,) if self.own and self.method.variance else self.fit.used

    @cached_property
    def drawn_on(self) -> tuple[Match, ...]:
        """The references that were of use, and the built-in one if none of those tells which genes often change."""
        if self.builtin and self.builtin not in self.fit.used and often_changes(self.fit.used) is None:
            return (*self.fit.used, self.builtin)
        return self.fit.used

    @cached_property
    def often_changes(self) -> Floats | None:
        """From 0 to 1."""
        return often_changes(self.drawn_on)

    @cached_property
    def by_group(self) -> tuple[Floats, Integers]:
        """(genes, groups within levels): the plain means, and the numbers of values."""
        return means_and_sizes(self.expression.values, self.fit.design.cells.codes)


def fit_and_test(
    study: Study,
    prepared: Prepared,
    test: str,
    vote: bool,
    kappa: float,
    keeps_all: bool,
    builtin: Match | None = None,
    progress: Progress = silent,
) -> Model:
    """With `keeps_all`, a test that needs no precision weights also takes the genes that were set aside."""
    expression, design, method = prepared.expression, prepared.samples.design, method_for(test, vote=vote)
    assert expression is not None
    assert design is not None
    check_takes_subject(design, method)
    if expression.centred and method.variance:
        raise InputError(
            f"The genes of `{study.matrix.name}` have each been centred, so they cannot be put on the reference's "
            f"scale, which the {method.label} needs. Use " + option("test", "reference") + "."
        )
    genes = expression.testable | (keeps_all and not method.weighted)
    precision = precision_of(expression, design, genes) if method.weighted else None
    match = study.match if method.needs_reference else None
    fit = fit_study(expression.values, design, genes, precision, match, kappa, progress, builtin)
    tests = tuple(map(method.run, fit.each))
    factors = next((each.scores.alignment.factors for each in tests if each.scores.alignment), None)
    hidden_factors = strongest_factors(factors, design, study.sheet) if factors and study.sheet else ()
    return Model(
        expression,
        method,
        precision,
        fit,
        tests,
        factors,
        hidden_factors,
        match.shared_among(design.samples) if match else {},
        match,
        builtin,
    )
