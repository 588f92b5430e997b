"""Every option, with its default, check and help. All front ends, and `run.json`, go through this one type."""

# `declare` gives a field, not a value that instances would share.
# ruff: noqa: RUF009

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import partial
from numbers import Real
from typing import Any, Literal, get_args

from mixsieve.analysis.plan import Plan, Rule, plan_of
from mixsieve.analysis.roles import NO_SUBJECT
from mixsieve.data import Layout, Scale
from mixsieve.data.cells import spell
from mixsieve.errors import InputError
from mixsieve.filtering import SignalName
from mixsieve.genes.sets import split_choices
from mixsieve.genes.species import SpeciesName
from mixsieve.mixture import MAX_COMPONENTS
from mixsieve.model.display import Display
from mixsieve.preparation.expression import Normalization
from mixsieve.stats.published import KAPPA
from mixsieve.stats.registry import METHODS, TestName, method_for
from mixsieve.support.declarations import Command, Topic, check_fields, declarations, declare
from mixsieve.support.messages import aside, option
from mixsieve.support.style import Style, colour_code, read_style, style_of
from mixsieve.support.text import quoted

SPIKE_INS = "ercc"
"""In `normalize_to`, it stands for all spike-ins."""
MOST_PATTERNS = 24
EVERYDAY_TESTS = ("adjusted", "moderated", "t")
LOOK = ("title", "comments", "style", "labels", "order", "colours")
"""The options that change how the results are shown, and nothing of what they are."""

_ALL: tuple[Command, ...] = get_args(Command)
_FILTERING = ("compare", "filter")
_ANY_DESIGN = ("compare", "truth", "sweep")
_LISTING = (*_ANY_DESIGN, "simulate", "replicate")
_GROUPING = (*_LISTING, "subsample")
_OTHER_TESTS = [test for test in METHODS if test not in EVERYDAY_TESTS]

_of_design = partial(declare, topic=Topic.QUESTION, commands=_ANY_DESIGN, everyday=_ALL)
_of_cut = partial(declare, topic=Topic.FILTER, commands=_FILTERING, everyday=("filter",))
_of_mixture = partial(
    declare,
    topic=Topic.FILTER,
    commands=(*_ANY_DESIGN, "filter"),
    limits=(lambda number: 1 <= number <= MAX_COMPONENTS, f"from 1 to {MAX_COMPONENTS}"),
)


@dataclass(frozen=True, kw_only=True)
class Preparation:
    """The options that decide which samples are analysed, with what design and on what values."""

    exclude: tuple[str, ...] = declare(
        (), "A sample to leave out.", Topic.DATA, commands=_ALL, everyday=_ALL, metavar="SAMPLE"
    )
    group: str | tuple[str, ...] = declare(
        "group",
        "The sample sheet's column of groups. With several, the groups are their combinations, such as KO_treated.",
        Topic.QUESTION,
        commands=_GROUPING,
        everyday=_ALL,
        metavar="COLUMN",
    )
    contrasts: tuple[tuple[str, str], ...] = declare(
        (),
        "Two groups to compare. A positive fold change is higher in the first, the case.",
        Topic.QUESTION,
        commands=(*_ANY_DESIGN, "replicate", "subsample"),
        everyday=_ALL,
        flag="contrast",
        metavar="CASE CONTROL",
        converts={Real: lambda number: spell(float(number))},  # as the cells of a column of numbers are
    )
    rename: tuple[tuple[str, str], ...] = declare(
        (),
        "A comparison, by its full or its short name, and the name to give it.",
        Topic.OUTPUT,
        metavar="COMPARISON NAME",
    )
    anova: bool = _of_design(False, "Test whether the groups differ at all.")
    trend: str | None = _of_design(
        None, "Test the slope on a column of numbers, such as dose or time.", metavar="COLUMN"
    )
    by: str | None = declare(
        None,
        "Test within each value of this column, and then whether the answers differ. A contrast may also name two "
        "of its values.",
        Topic.QUESTION,
        metavar="COLUMN",
    )
    blocks: tuple[str, ...] = _of_design(
        (), "A column of pairs or batches to allow for.", flag="block", metavar="COLUMN"
    )
    covariates: tuple[str, ...] = _of_design(
        (), "A column of numbers to allow for, such as age.", flag="covariate", metavar="COLUMN"
    )
    subject: str | None = declare(
        None,
        "A column, such as patient, whose samples with one value are replicates or repeated measures. "
        "By default one is sought; `none` turns that off.",
        Topic.QUESTION,
        commands=_ANY_DESIGN,
        metavar="COLUMN",
    )
    scale: Literal["auto", Scale] = declare(
        "auto", "The kind of values. `auto` finds it.", Topic.DATA, commands=_ALL
    )
    normalize: Normalization = declare(
        "auto",
        "`auto` evens out the samples' levels for a comparison, and scales counts by TMM. "
        "`quantile` gives all samples one distribution, and `none` leaves them.",
        Topic.DATA,
        commands=(*_GROUPING, "filter"),
    )
    normalize_to: tuple[str, ...] = declare(
        (),
        "IDs or symbols of genes that are known not to change, or `ercc` for the spike-ins. They alone set the levels.",
        Topic.DATA,
        metavar="LIST|ercc",
    )
    species: Literal["auto", SpeciesName, "none"] = declare(
        "auto",
        "Whose genes the IDs are, for symbols and pathways. `none` uses no built-in names.",
        Topic.DATA,
        commands=_FILTERING,
    )

    @property
    def compares(self) -> bool:
        """Whether there is a question to test."""
        return self.uses_groups or self.trend is not None

    @property
    def uses_groups(self) -> bool:
        return bool(self.contrasts) or self.anova

    @property
    def group_columns(self) -> tuple[str, ...]:
        return (self.group,) if isinstance(self.group, str) else self.group

    @property
    def roles(self) -> list[tuple[str, str]]:
        """Each column of the sheet that the design uses, with its role in words."""
        columns = {
            "the groups": self.group_columns if self.uses_groups else (),
            "the trend": (self.trend,),
            "the column to test within": (self.by,),
            "a block": self.blocks,
            "a covariate": self.covariates,
            "the subject": () if self.subject == NO_SUBJECT else (self.subject,),
        }
        return [(name, role) for role, names in columns.items() for name in names if name is not None]

    @property
    def is_plain(self) -> bool:
        """Whether pairs of groups are compared with nothing allowed for, which every test can do."""
        return not self.anova and all(role == "the groups" for _, role in self.roles)


@dataclass(frozen=True, kw_only=True)
class Settings(Preparation):
    """The options of an analysis. With no question it only filters."""

    layout: Layout = declare(
        Layout(), "Corrections to how a file's rows and columns are read.", Topic.LAYOUT, commands=_ALL
    )
    keep_transcripts: bool = declare(
        False,
        "Analyse transcripts as they are, instead of summing them to genes.",
        Topic.DATA,
        commands=(*_GROUPING, "filter"),
    )
    ignore_lengths: bool = declare(
        False,
        "Do not correct the counts of Salmon, kallisto or RSEM for the genes' lengths. For 3′-tagged libraries.",
        Topic.DATA,
        commands=(*_GROUPING, "filter"),
    )

    signal: SignalName = _of_cut("mean", "What each gene is judged by. The mixture is fitted to it.")
    k: int | None = _of_mixture(None, "The number of components. By default BIC chooses it.")
    max_k: int = _of_mixture(15, "The most components to try.")
    rule: Rule | None = _of_cut(
        None,
        "How genes are removed. By default a filter finds its own cut, and a comparison weights the genes instead.",
    )
    remove: tuple[int, ...] = _of_cut(
        (),
        "Remove these components, by their numbers in the mixture plot.",
        metavar="1,2",
        limits=(lambda numbers: all(number >= 1 for number in numbers), "component numbers, counted from 1"),
    )
    percent: float | None = _of_cut(
        None,
        "Remove this percentage of the genes, from the lowest signal up.",
        metavar="P",
        limits=(lambda percent: 0 <= percent < 100, "from 0 to below 100"),
    )
    threshold: float | None = _of_cut(None, "Remove the genes whose signal is below this value.")
    cut_seen: bool = declare(
        False, "Say in the methods that the cut was chosen with the discoveries in view.", Topic.FILTER
    )

    method: Literal["mixsieve", "limma"] = declare(
        "mixsieve",
        "`limma` gives what R does: voom for counts, limma-trend for other values, and Benjamini–Hochberg.",
        Topic.TEST,
        everyday=_ALL,
    )
    test: Literal["auto", TestName] = declare(
        "auto",
        "`auto` is the `adjusted` t-test, unless a reference or the rule calls for another. "
        "`moderated` is as in limma, and `t` is the plain t-test.",
        Topic.TEST,
        commands=("compare", "sweep"),
        everyday=_ALL,
        advanced_help=f"Other tests and the papers' statistics: {quoted(_OTHER_TESTS, len(_OTHER_TESTS))}.",
        metavar="NAME",
    )
    builtin_reference: bool = declare(
        True, "Whether to use the built-in reference. `reference` sets it.", Topic.TEST, commands=()
    )
    weights: Literal["auto", "none"] = declare(
        "auto", "Whether genes are weighted by their components.", Topic.TEST, commands=("compare", "sweep")
    )
    kappa: float = declare(
        KAPPA,
        "For the papers' Bayesian tests: how many samples each group is made up to with prior ones.",
        Topic.TEST,
        commands=("compare", "sweep", "subsample"),
        limits=(lambda kappa: 2 < kappa <= 1000, "above 2 and at most 1000 (the paper used 6 to 15)"),
    )
    vote: bool = declare(
        False,
        "For the papers' tests with a reference: merge their ranks with the regularized t's.",
        Topic.TEST,
    )
    adjust: Literal["qvalue", "bh"] = declare(
        "qvalue", "Storey's q-values, or Benjamini and Hochberg's.", Topic.TEST, commands=_LISTING
    )
    fdr: float = declare(
        0.05,
        "The false discovery rate.",
        Topic.TEST,
        commands=_LISTING,
        everyday=_ALL,
        metavar="RATE",
        limits=(lambda rate: 0 < rate < 1, "between 0 and 1, such as 0.05 for 5%"),
    )
    min_log2_fold_change: float = declare(
        0.0,
        "The smallest change, up or down, that counts as significant. 1 means two-fold.",
        Topic.TEST,
        everyday=_ALL,
        limits=(lambda change: change >= 0, "0 or more"),
    )
    genes: tuple[str, ...] = declare(
        (),
        "IDs or symbols of your own genes, parted by commas or spaces, to show in the figures and find their pathways.",
        Topic.OUTPUT,
        everyday=_ALL,
        metavar="LIST",
    )
    patterns: int | None = declare(
        None,
        "With three groups or more: how many patterns to sort the changed genes into. By default the data choose.",
        Topic.OUTPUT,
        limits=(lambda number: 1 <= number <= MOST_PATTERNS, f"from 1 to {MOST_PATTERNS}"),
    )
    overlap: tuple[str, ...] = declare(
        (),
        "A comparison to overlap, by name; all by default. The first two also have their changes drawn against "
        "each other.",
        Topic.OUTPUT,
        metavar="COMPARISON",
    )
    gene_sets: tuple[str, ...] = declare(
        (),
        "The pathways to test: `hallmark`, `reactome`, `wikipathways`, `go`, `all` four (the default), "
        "a GMT file, or `none`.",
        Topic.TEST,
        everyday=_ALL,
        metavar="NAME|FILE",
        converts={os.PathLike: os.fspath},
    )

    title: str = declare("", "The report's title.", Topic.LOOK, metavar="TEXT")
    comments: str = declare("", "Your comments, for the top of the report.", Topic.LOOK, metavar="TEXT")
    style: Style = declare(
        Style(),
        "A TOML file with your facility's name, logo, colours, font and figure size.",
        Topic.LOOK,
        metavar="FILE",
        converts={str: read_style, os.PathLike: read_style, Mapping: style_of, type(None): lambda _: Style()},
    )
    labels: tuple[tuple[str, str], ...] = declare(
        (),
        "A sample or a group, and what the figures and the report are to call it.",
        Topic.LOOK,
        flag="label",
        metavar="NAME TEXT",
    )
    order: tuple[str, ...] = declare(
        (), "The sample or group to show next. Those not given come last.", Topic.LOOK, metavar="NAME"
    )
    colours: tuple[tuple[str, str], ...] = declare(
        (),
        "A group, and its colour as a code such as #0072b2.",
        Topic.LOOK,
        flag="colour",
        metavar="GROUP CODE",
    )

    def __post_init__(self) -> None:
        check_fields(self)
        object.__setattr__(self, "colours", tuple((name, colour_code(code)) for name, code in self.colours))
        self._check_comparison()
        _ = self.plan

    @property
    def plan(self) -> Plan:
        """What these settings come to for a study with no reference."""
        return plan_of(self)

    @property
    def preparation(self) -> Preparation:
        return Preparation(**{option.name: getattr(self, option.name) for option in fields(Preparation)})

    @property
    def display(self) -> Display:
        return Display(self.labels, self.order, self.colours, self.style.colours)

    @property
    def set_files(self) -> list[str]:
        """The GMT files among `gene_sets`."""
        return split_choices(self.gene_sets)[1]

    def with_test(self, test: Any) -> "Settings":
        """These settings with another test, less the kappa, vote and weights that it cannot take."""
        method = METHODS.get(test)
        vote = self.vote and bool(method and method.variance)
        unweighted = self.rule == "weights" and (vote or bool(method and method.ranks_only))
        kappa = self.kappa if method and method.takes_kappa else KAPPA
        return replace(self, test=test, vote=vote, kappa=kappa, rule=None if unweighted else self.rule)

    def with_method(self, method: Any) -> "Settings":
        """These settings with another method, which brings its own cut and test."""
        return (
            self if method == self.method else replace(self.with_rule(None).with_test("auto"), method=method)
        )

    def with_rule(self, rule: Rule | None, **value: Any) -> "Settings":
        """These settings with another rule and, if it takes one, its value. The old rule's value is dropped."""
        cleared: dict[str, Any] = {"remove": (), "percent": None, "threshold": None, "cut_seen": False}
        return replace(self, rule=rule, **cleared | value)

    @staticmethod
    def choices(name: str) -> tuple[str, ...]:
        """The words that an option accepts; none for a number or free text."""
        return declarations(Settings)[name].choices

    def _check_comparison(self) -> None:
        if "none" in self.gene_sets and len(set(self.gene_sets)) > 1:
            raise InputError(
                option("gene_sets", "none") + " cannot go with other gene sets. Give one or the other."
            )
        if self.normalize_to and self.normalize != "auto":
            raise InputError(
                option("normalize_to")
                + " cannot go with "
                + option("normalize", self.normalize)
                + ". Give one of them."
            )
        if len(set(self.contrasts)) < len(self.contrasts):
            raise InputError("The same contrast is given twice. Give each once.")
        for name, given, takers in (
            ("kappa", self.kappa != KAPPA, [test for test, method in METHODS.items() if method.takes_kappa]),
            ("vote", self.vote, [test for test, method in METHODS.items() if method.variance]),
        ):
            if given and self.test not in takers:
                raise InputError(
                    option(name) + f" belongs to the tests {quoted(takers, len(takers))}, but the test is "
                    f"`{self.test}`. Choose one of those"
                    + aside("test")
                    + ", or leave out "
                    + option(name)
                    + "."
                )
        if self.test == "auto":
            return
        method = method_for(self.test, vote=self.vote)
        if not (self.is_plain or method.takes_any_design):
            others = option("test", "reference" if method.needs_reference else "moderated")
            raise InputError(
                f"The {method.label} only compares two groups, and can allow for nothing else. Use "
                + others
                + "."
            )

    def check_question(self) -> None:
        """Refuse to compare with nothing to test."""
        if not self.compares:
            raise InputError(
                "Say what to test: two groups"
                + aside("contrasts")
                + ", any difference among the groups"
                + aside("anova")
                + ", or a trend with a number"
                + aside("trend")
                + "."
            )
