"""Which samples are analysed, what is asked of them, and what is allowed for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TypeVar

import numpy as np

from mixsieve.model.display import Display
from mixsieve.model.variables import Factor, Measure, crossed, distinct_within
from mixsieve.support.numeric import Flags, Floats, Integers

Contrast = tuple[str, str]
"""The case group, then the control group."""

Variable = TypeVar("Variable", Factor, Measure)


@dataclass(frozen=True, kw_only=True)
class Design:
    """A model matrix with named terms. `model.checks` says whether it can answer its questions."""

    samples: tuple[str, ...]
    group: Factor | None = None
    """None where only a trend is asked for."""
    contrasts: tuple[Contrast, ...] = ()
    across: tuple[Contrast, ...] = ()
    """Pairs of the levels of `by`, to compare within each group."""
    anova: bool = False
    trend: Measure | None = None
    by: Factor | None = None
    """Each question is asked within each of its levels, and then whether the answers differ."""
    blocks: tuple[Factor, ...] = ()
    covariates: tuple[Measure, ...] = ()
    subject: Factor | None = None
    """A random effect, so not among the terms."""
    names: tuple[tuple[str, str], ...] = ()
    """Comparisons, each by its full or its short name, with the name that the user gave it."""
    display: Display = Display()
    """Only for words and pictures. The design that is fitted has none."""

    @staticmethod
    def of_groups(groups: Sequence[str], *contrasts: Contrast, **blocks: Sequence[str]) -> "Design":
        """Contrasts among samples that are known only by their place."""
        return Design(
            samples=tuple(map(str, range(len(groups)))),
            group=Factor("group", tuple(groups)),
            contrasts=contrasts,
            blocks=tuple(Factor(name, tuple(labels)) for name, labels in blocks.items()),
        )

    @property
    def groups(self) -> Factor:
        """`group`, or one nameless group of all samples."""
        return self.group or Factor("", ("",) * len(self.samples))

    @property
    def levels(self) -> Factor:
        """`by`, or one nameless level of all samples."""
        return self.by or Factor("", ("",) * len(self.samples))

    @cached_property
    def turned(self) -> "Design":
        """With the two factors in each other's roles, which makes plain contrasts of those `across`."""
        return replace(
            self, group=self.by, by=self.group, contrasts=self.across, across=(), anova=False, trend=None
        )

    @cached_property
    def cells(self) -> Factor:
        """Each sample's group within its level."""
        pairs = zip(self.groups.labels, self.levels.labels, strict=True)
        return Factor("", tuple(", ".join(filter(None, pair)) for pair in pairs))

    @cached_property
    def asked(self) -> Floats:
        """The columns that hypotheses are about: a mean for each level and group, then a slope for each level."""
        levels = self.levels.columns
        means = (levels[:, :, None] * self.groups.columns[:, None]).reshape(len(levels), -1)
        return np.hstack([means, levels * self.trend.columns]) if self.trend else means

    @property
    def allowed_for(self) -> tuple[Factor | Measure, ...]:
        return (*self.blocks, *self.covariates)

    def matrix(self, terms: Sequence[Factor | Measure] | None = None) -> Floats:
        """(samples, columns): `asked`, then those terms (all by default). Some columns are redundant."""
        return np.hstack(
            [self.asked, *(term.columns for term in (self.allowed_for if terms is None else terms))]
        )

    @cached_property
    def residual_df(self) -> int:
        """The degrees of freedom left to measure the noise of a gene with no missing values."""
        return len(self.samples) - int(np.linalg.matrix_rank(self.matrix()))

    @cached_property
    def conditions(self) -> Integers:
        """A code for each sample, shared by those that no question tells apart."""
        return crossed(self.groups.codes, self.levels.codes, *([self.trend.values] if self.trend else []))

    @cached_property
    def informative(self) -> Flags:
        """The samples that bear on the questions. The others only measure the noise."""
        return np.logical_and.reduce([np.ones(len(self.samples), bool), *map(self.mixed, self.blocks)])

    def mixed(self, block: Factor) -> Flags:
        """The samples whose value of a block has more than one condition."""
        return distinct_within(block.codes, self.conditions)[block.codes] > 1

    @cached_property
    def pairing(self) -> Factor | None:
        """The block, or the subject, each of whose values has one sample of each of two groups."""
        if len(self.groups.levels) != 2:
            return None
        for factor in (*self.blocks, *filter(None, [self.subject])):
            paired = (np.bincount(factor.codes) == 2) & (
                distinct_within(factor.codes, self.groups.codes) == 2
            )
            if paired[factor.codes[self.informative]].all():
                return factor
        return None

    def size(self, samples: Flags) -> int:
        """How many of these samples count: with subjects, how many subjects they are."""
        counted = samples & self.informative
        return len(set(self.subject.codes[counted])) if self.subject else int(counted.sum())

    @property
    def sizes(self) -> dict[str, int]:
        """The `size` of each group, in the order that the contrasts name them."""
        named = [group for contrast in self.contrasts for group in contrast]
        return {
            name: self.size(self.groups.has(name)) for name in (*named, *self.groups.levels) if self.group
        }

    def take(self, samples: Flags) -> "Design":
        """The design of some of the samples."""

        def part(variable: Variable | None) -> Variable | None:
            return variable.take(samples) if variable else None

        return replace(
            self,
            samples=tuple(compress(self.samples, samples)),
            group=part(self.group),
            trend=part(self.trend),
            by=part(self.by),
            subject=part(self.subject),
            blocks=tuple(block.take(samples) for block in self.blocks),
            covariates=tuple(covariate.take(samples) for covariate in self.covariates),
        )
