"""The changed genes, sorted by the shapes of their profiles across three groups or more."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.means import group_means
from mixsieve.analysis.shapes import shape_names
from mixsieve.analysis.testing import Model
from mixsieve.mixture.profiles import fit_profiles
from mixsieve.model import Design
from mixsieve.model.arrangement import Arrangement, arrangement_of
from mixsieve.model.batches import less_effects
from mixsieve.model.display import Display
from mixsieve.model.variables import crossed
from mixsieve.support.numeric import Flags, Floats, Integers

FEWEST_GENES = 10
# The least sure genes only join the patterns. They hold most of the false discoveries, which would form their own.
FITTED_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class Pattern:
    number: int
    """From 1, the largest first."""
    rows: Integers
    """Its genes, the most typical first."""
    probabilities: Floats
    """That each one belongs here, and not to another pattern."""
    correlations: Floats
    """That of each one's profile with the pattern's."""
    changes: Floats
    """(genes, conditions): their log2 changes from the first condition, or from the first of its part of the study."""
    quartiles: Floats
    """(3, conditions): those of the changes."""
    shape: str
    """In words."""
    table_shape: str
    """The same with the groups' real names."""

    @property
    def strongest(self) -> Integers:
        """The more typical half of its genes, those that change most first."""
        return self.rows[
            np.argsort(-np.ptp(self.changes[: (len(self.rows) + 1) // 2], axis=1), kind="stable")
        ]


@dataclass(frozen=True, eq=False)
class Patterns:
    """They are worked out on first use, so that a threshold can be dragged without them."""

    model: Model
    arrangement: Arrangement
    rows: Integers
    """The genes that any comparison lists, in the order of their IDs."""
    q_values: Floats
    """Each one's lowest."""
    asked: int | None
    apart: Integers
    """Each sample's part of the study. No question is about the gaps between parts, which may dwarf all others."""
    shown: "tuple[Patterns, Display] | None" = None
    """The same under the real names, which holds the fit, and the names to show."""

    @cached_property
    def each(self) -> tuple[Pattern, ...]:
        if self.shown:
            real, say = self.shown[0].each, self.shown[1].name
            names = shape_names([each.quartiles[1] for each in real], self.arrangement, say)
            return tuple(replace(each, shape=name) for each, name in zip(real, names, strict=True))
        design, codes = self.model.fit.design, self.arrangement.codes
        profiles = _profiles(self.model.expression.values[self.rows], design, codes)
        parts = self.apart[np.unique(codes, return_index=True)[1]]
        shapes = _of_length_one(profiles - group_means(profiles, parts)[:, parts])
        changes = profiles - profiles[:, np.unique(parts, return_index=True)[1][parts]]
        mixture = fit_profiles(shapes[self.q_values <= np.quantile(self.q_values, FITTED_SHARE)], self.asked)
        shares = mixture.posterior(shapes)[0]
        nearest, probabilities = shares.argmax(axis=0), shares.max(axis=0)
        correlations = (shapes * _of_length_one(mixture.means)[nearest]).sum(axis=1)
        order, sizes = np.argsort(-correlations, kind="stable"), np.bincount(nearest)
        members = [order[nearest[order] == k] for k in np.argsort(-sizes, kind="stable") if sizes[k]]
        quartiles = [np.quantile(changes[own], [0.25, 0.5, 0.75], axis=0) for own in members]
        names = shape_names([each[1] for each in quartiles], self.arrangement)
        return tuple(
            Pattern(
                number,
                self.rows[own],
                probabilities[own],
                correlations[own],
                changes[own],
                spread,
                name,
                name,
            )
            for number, (own, spread, name) in enumerate(zip(members, quartiles, names, strict=True), 1)
        )

    def genes(self, pattern: Pattern) -> Flags:
        """For each row of the matrix, whether it is in that pattern."""
        return np.bincount(pattern.rows, minlength=len(self.model.expression.values)) > 0


def find_patterns(model: Model, comparisons: tuple[Comparison, ...], asked: int | None) -> Patterns | None:
    """None with two groups, or with hardly any changed genes."""
    design = model.fit.design
    if design.conditions.max() < 2 or len((arrangement := arrangement_of(design)).conditions) < 3:
        return None
    rows = np.flatnonzero(np.any([each.significant for each in comparisons], axis=0))
    rows = rows[np.argsort(comparisons[0].id_order[rows], kind="stable")]
    if len(rows) < FEWEST_GENES:
        return None
    series = crossed(arrangement.series)
    across = any(
        np.ptp(series[each.hypothesis.samples]) for each in comparisons if not each.hypothesis.interaction
    )
    apart = design.levels.codes if across else crossed(design.levels.codes, series)
    q_values = np.fmin.reduce([each.q_value[rows] for each in comparisons])
    return Patterns(model, arrangement, rows, q_values, asked, apart)


def _profiles(values: Floats, design: Design, conditions: Integers) -> Floats:
    """Each gene's mean in each condition, less the blocks, covariates and subjects as they show within conditions.

    Where a gene was never seen, it gets its lowest mean.
    """
    batches = (*design.allowed_for, *filter(None, [design.subject]))
    means = group_means(less_effects(values, batches, np.eye(conditions.max() + 1)[conditions]), conditions)
    return np.where(np.isnan(means), np.nanmin(means, axis=1, keepdims=True), means)


def _of_length_one(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12))
