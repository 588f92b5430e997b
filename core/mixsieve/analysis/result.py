"""A finished analysis: the value of each stage, and the names that programs know them by."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from mixsieve.analysis import list_tables, tables
from mixsieve.analysis.checking import SampleChecks
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.enrichment import GeneList, gene_lists, over_representation
from mixsieve.analysis.follow_up import FollowUp, can_plan, plan_follow_up, power_table
from mixsieve.analysis.gene_choice import GeneChoice, find_genes
from mixsieve.analysis.limma import Limma
from mixsieve.analysis.naming import names_of
from mixsieve.analysis.nouns import noun_of
from mixsieve.analysis.one_group import one_group_table
from mixsieve.analysis.overlap import picked
from mixsieve.analysis.pathways import Pathways
from mixsieve.analysis.patterns import Patterns
from mixsieve.analysis.plan import Plan
from mixsieve.analysis.preparing import Prepared
from mixsieve.analysis.settings import Settings
from mixsieve.analysis.study import Input, Study
from mixsieve.analysis.testing import Model
from mixsieve.analysis.variation import Variation
from mixsieve.analysis.weighting import Weighting, WeightMixture
from mixsieve.errors import InputError
from mixsieve.filtering import Selection, Signal
from mixsieve.genes import Names
from mixsieve.genes.enrichment import OverRepresentation
from mixsieve.genes.result import SetTest
from mixsieve.mixture import Mixture, MixtureFit
from mixsieve.model import Design
from mixsieve.model.display import Display
from mixsieve.preparation import Expression
from mixsieve.stats.learned_prior import LearnedPrior
from mixsieve.steps import Step
from mixsieve.support.messages import Note
from mixsieve.support.numeric import Columns, Floats, Integers
from mixsieve.support.text import Noun

if TYPE_CHECKING:
    import pandas as pd

    from mixsieve.analysis.stages import Done


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """`genes`, `filtered`, `normalized` and `results` are the output tables as DataFrames."""

    study: Study
    settings: Settings
    plan: Plan
    prepared: Prepared
    signal: Signal
    mixture_fit: MixtureFit | None
    """None if there are too few genes for a mixture, and the rule needs none."""
    selection: Selection
    model: Model | None
    """This and the next three are empty if the settings ask no question."""
    weighting: Weighting | None
    comparisons: tuple[Comparison, ...]
    pathways: Pathways | None
    limma: Limma | None
    """What the lists are held against. None if they are limma's own, or it has no answer."""
    gene_patterns: Patterns | None
    """None with two groups, or with hardly any changed genes."""
    done: Done

    def __repr__(self) -> str:
        kept = f"{self.selection.kept.sum():,} of {self.noun.count(len(self.signal.values))} kept"
        return (
            f"<Analysis: {', '.join([kept, *(f'{c.discoveries:,} significant' for c in self.comparisons)])}>"
        )

    @property
    def samples(self) -> tuple[str, ...]:
        """Those that were analysed, in the order of their names."""
        return self.prepared.samples.samples

    @cached_property
    def display(self) -> Display:
        """What to call the samples and groups in figures and sentences, their order, and their colours."""
        return self.settings.display

    @cached_property
    def design(self) -> Design | None:
        design = self.prepared.samples.design
        return replace(design, display=self.display) if design and design.display != self.display else design

    @property
    def expression(self) -> Expression | None:
        return self.prepared.expression

    @property
    def checks(self) -> SampleChecks | None:
        return self.prepared.checks

    @property
    def test(self) -> str:
        """The name of the test that ran, also where `auto` chose it."""
        return self.plan.test

    @property
    def names(self) -> Names:
        """Each row's symbol, label for a plot, description and chromosome, and the species."""
        return names_of(self.study, self.settings.species)

    @property
    def noun(self) -> Noun:
        """What a row is: a gene, a protein, a transcript, a site or a metabolite."""
        given = (*self.display.labels, *(self.design.names if self.design else ()))
        scale = self.expression.scale if self.expression else None
        return noun_of(self.study, scale, [name for _, name in given])

    @property
    def inputs(self) -> tuple[Input, ...]:
        """The study's files, then those of the gene sets."""
        return (*self.study.inputs, *(self.pathways.files if self.pathways else ()))

    @property
    def mixture(self) -> Mixture | None:
        return self.mixture_fit.mixture if self.mixture_fit else None

    @property
    def second_mixture(self) -> WeightMixture | None:
        """The one that the weights come from, beside that of the signal."""
        return self.weighting.second if self.weighting else None

    @property
    def hidden_factors(self) -> tuple[Variation, ...]:
        """The strongest hidden factors, with what they follow. A sample has its display name."""
        found = self.model.hidden_factors if self.model else ()
        return tuple(replace(each, sample=each.sample and self.display.name(each.sample)) for each in found)

    @property
    def learned(self) -> LearnedPrior | None:
        """The prior that the reference gave the default test, if it gave one."""
        return self.model.fit.learned if self.model else None

    @property
    def often_changes(self) -> Floats | None:
        """How often each gene changes in the references' studies, if any of them tells."""
        return self.model.often_changes if self.model else None

    @property
    def comparison(self) -> Comparison:
        """The first test's result."""
        if not self.comparisons:
            raise InputError("This analysis only filtered. Use `compare` to test two groups.")
        return self.comparisons[0]

    @property
    def overlapped(self) -> tuple[Comparison, ...]:
        """The comparisons that the settings pick for the overlap; all by default."""
        return picked(self.comparisons, self.settings.overlap)

    @property
    def set_tests(self) -> tuple[SetTest, ...]:
        """The gene sets' result for each of the `comparisons`, or for none."""
        return self.pathways.tests if self.pathways else ()

    @cached_property
    def component(self) -> Floats:
        """Each gene's most probable component, counted from 1; NaN for a gene that was set aside."""
        return (
            self.signal.components_in(self.mixture)
            if self.mixture
            else np.full(len(self.signal.values), np.nan)
        )

    @cached_property
    def gene_choice(self) -> GeneChoice:
        """The genes that the settings name for the figures."""
        return find_genes(self.study, self.settings.genes, self.settings.species)

    @cached_property
    def in_lists(self) -> dict[GeneList, OverRepresentation]:
        """What is over-represented in each of the `gene_lists`, if gene sets were tested."""
        lists = gene_lists(self) if self.set_tests else []
        return {each: over_representation(self, each.rows, each.background) for each in lists}

    @cached_property
    def one_group(self) -> tuple[Integers, Columns]:
        """The rows that one group has and another lacks, and their columns."""
        return one_group_table(self.expression, self.design, self.comparisons)

    @cached_property
    def follow_ups(self) -> dict[str, FollowUp]:
        """What a new study would find, by the name of each comparison that is a t-test of two groups."""
        design, fit = self.design, filter(can_plan, self.comparisons)
        return {each.name: plan_follow_up(design, each) for each in fit} if design else {}

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """What each step says it did, in the order that they were taken."""
        from mixsieve.narrative.steps import steps_of

        return steps_of(self)

    @property
    def notes(self) -> tuple[Note, ...]:
        """What to know before relying on the result: first the warnings, of what may make it wrong."""
        notes = (Note.of(note) for step in self.steps for note in step.notes)
        return tuple(sorted(notes, key=lambda note: (not note.leads, note.level != "warning")))

    @property
    def results(self) -> pd.DataFrame:
        return tables.frame(tables.result_table(self))

    @property
    def genes(self) -> pd.DataFrame:
        return tables.frame(tables.gene_table(self))

    @property
    def one_group_only(self) -> pd.DataFrame:
        return tables.frame(tables.one_group_table(self))

    @property
    def gene_sets(self) -> pd.DataFrame:
        """`gene_sets.tsv`, indexed by set."""
        return self._of_sets(tables.set_table(self))

    @property
    def over_represented(self) -> pd.DataFrame:
        """`over_represented.tsv`, indexed by set."""
        return self._of_sets(tables.over_represented_table(self))

    def _of_sets(self, table: Columns | None) -> pd.DataFrame:
        if table is None:
            why = self.pathways.problem if self.pathways else "It takes a comparison."
            raise InputError("No gene sets were tested. " + (why or "None were asked for."))
        return tables.frame(table)

    @property
    def patterns(self) -> pd.DataFrame:
        return tables.frame(list_tables.pattern_table(self))

    @property
    def pattern_pathways(self) -> pd.DataFrame:
        return tables.frame(list_tables.pattern_pathway_table(self))

    @property
    def overlap(self) -> pd.DataFrame:
        return tables.frame(list_tables.overlap_table(self))

    @property
    def overlap_pathways(self) -> pd.DataFrame:
        return tables.frame(list_tables.overlap_pathway_table(self))

    @property
    def sample_checks(self) -> pd.DataFrame:
        if self.checks is None:
            raise InputError("The input has one value a gene, and no samples to check.")
        return tables.frame(self.checks.table())

    @property
    def filtered(self) -> pd.DataFrame:
        return tables.included_matrix(self).take_rows(self.selection.kept).to_frame(annotations=True)

    @property
    def normalized(self) -> pd.DataFrame:
        return tables.normalized_matrix(self).to_frame()

    @property
    def without_batch(self) -> pd.DataFrame:
        return tables.unbatched_matrix(self).to_frame()

    @property
    def power(self) -> pd.DataFrame:
        """`power.tsv`, indexed by the number of samples a group."""
        if not self.follow_ups:
            raise InputError("Planning a follow-up takes a comparison of two groups that gives p-values.")
        return tables.frame(power_table(self.follow_ups.values()))
