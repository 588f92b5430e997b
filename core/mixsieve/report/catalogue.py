"""The tables that an analysis has. The folder, the workbook, the report, the app and Galaxy offer these."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from mixsieve.analysis import Analysis, list_tables, tables
from mixsieve.analysis.follow_up import can_plan, power_table
from mixsieve.analysis.overlap import with_lists
from mixsieve.genes.rnk import write_ranked
from mixsieve.io import write_matrix, write_table
from mixsieve.report import excerpts
from mixsieve.support.numeric import Columns

DECIMALS = 4
"""Of a sample's log2 values: 0.004% of the expression. All digits would take twice the room and the time."""


@dataclass(frozen=True)
class TableEntry:
    file: str
    """Its name in the results folder."""
    title: str
    """Its name in the app, and that of its sheet."""
    about: str
    """What it holds, as the end of a sentence."""
    build: Callable[[Analysis], Columns] | None = None
    """Its columns, for a TSV file."""
    write: Callable[[Path, Analysis, int], None] | None = None
    """Instead of `build`, for a file that is written in another way. It is given the `place`."""
    exists: Callable[[Analysis], object] = lambda _: True
    excerpt: excerpts.Excerpt | None = None
    """Its sheet in the workbook."""
    each_comparison: bool = False
    """Whether each comparison has a file of its own."""
    place: int = 0
    """Which comparison's file this is."""

    def write_to(self, path: Path, analysis: Analysis) -> None:
        if self.build:
            write_table(path, self.build(analysis))
        elif self.write:
            self.write(path, analysis, self.place)


RANKED = TableEntry(
    "ranked.rnk",
    "Ranked list",
    "each tested gene's statistic, for GSEA or fgsea",
    write=lambda path, analysis, place: write_ranked(path, tables.ranked_table(analysis, place)),
    exists=lambda analysis: analysis.comparisons,
    each_comparison=True,
)
TABLES = (
    TableEntry(
        "results.tsv",
        "Results",
        "every gene's result, best first",
        tables.result_table,
        exists=lambda analysis: analysis.comparisons,
    ),
    TableEntry(
        "gene_sets.tsv",
        "Pathways",
        "every tested gene set, best first",
        lambda analysis: tables.set_table(analysis) or {},
        exists=lambda analysis: analysis.set_tests,
        excerpt=excerpts.PATHWAYS,
    ),
    TableEntry(
        "over_represented.tsv",
        "Over-represented",
        "the gene sets that are common in the up, down and chosen lists, by p-values that assume independence",
        lambda analysis: tables.over_represented_table(analysis) or {},
        exists=lambda analysis: analysis.set_tests,
        excerpt=excerpts.OVER_REPRESENTED,
    ),
    TableEntry(
        "patterns.tsv",
        "Patterns",
        "each significant gene's pattern and profile",
        list_tables.pattern_table,
        exists=lambda analysis: analysis.gene_patterns,
        excerpt=excerpts.PATTERNS,
    ),
    TableEntry(
        "pattern_pathways.tsv",
        "Pathways of the patterns",
        "the sets that are over-represented in each pattern",
        list_tables.pattern_pathway_table,
        exists=lambda analysis: analysis.gene_patterns and analysis.set_tests,
        excerpt=excerpts.PATTERN_PATHWAYS,
    ),
    TableEntry(
        "overlap.tsv",
        "Overlap",
        "each significant gene's region of the overlap, with its call and change in each comparison",
        list_tables.overlap_table,
        exists=lambda analysis: with_lists(analysis.overlapped)[1:],
    ),
    TableEntry(
        "overlap_pathways.tsv",
        "Pathways of the overlap",
        "the sets that are over-represented in each of the overlap's largest regions",
        list_tables.overlap_pathway_table,
        exists=lambda analysis: with_lists(analysis.overlapped)[1:] and analysis.set_tests,
    ),
    TableEntry(
        "one_group_only.tsv",
        "One group only",
        "the genes that one group shows and another lacks, where chance does not explain it",
        tables.one_group_table,
        exists=lambda analysis: len(analysis.one_group[0]),
        excerpt=excerpts.ONE_GROUP,
    ),
    TableEntry(
        "normalized.tsv",
        "Normalised values",
        "the log2 values that were tested",
        write=lambda path, analysis, _: write_matrix(
            path, tables.normalized_matrix(analysis), decimals=DECIMALS
        ),
        exists=lambda analysis: analysis.comparisons,
    ),
    TableEntry(
        "without_batch.tsv",
        "Values without the batch",
        "those values with the blocks and covariates taken out, for pictures and not for tests",
        write=lambda path, analysis, _: write_matrix(
            path, tables.unbatched_matrix(analysis), decimals=DECIMALS
        ),
        exists=lambda analysis: analysis.prepared.unbatched,
    ),
    RANKED,
    TableEntry(
        "power.tsv",
        "Follow-up",
        "the share of 1.5-fold and twofold changes that 3 to 20 samples a group would find",
        lambda analysis: power_table(analysis.follow_ups.values()),
        exists=lambda analysis: any(map(can_plan, analysis.comparisons)),
        excerpt=excerpts.FOLLOW_UP,
    ),
    TableEntry(
        "sample_checks.tsv",
        "Sample checks",
        "each sample's measures, and a flag if it looks wrong",
        lambda analysis: analysis.checks.table() if analysis.checks else {},
        exists=lambda analysis: analysis.checks,
        excerpt=excerpts.SAMPLE_CHECKS,
    ),
    TableEntry(
        "genes.tsv",
        "Filter",
        "the reason why each gene stayed or went",
        tables.gene_table,
        excerpt=excerpts.FILTER,
    ),
    TableEntry(
        "filtered.tsv",
        "Filtered matrix",
        "the kept rows of the matrix, as they came in",
        write=lambda path, analysis, _: write_matrix(
            path, tables.included_matrix(analysis), analysis.selection.kept
        ),
    ),
)


def tables_of(analysis: Analysis) -> Iterator[TableEntry]:
    """Those that this analysis has, in its own words. None is built until it is asked for."""
    for entry in TABLES:
        if entry.exists(analysis):
            for place in range(len(analysis.comparisons) if entry.each_comparison else 1):
                yield table_for(entry, analysis, place)


def table_for(entry: TableEntry, analysis: Analysis, place: int) -> TableEntry:
    """One of `TABLES`, as one comparison of an analysis has it."""
    of = which(analysis, place) if entry.each_comparison else ""
    title, about = (analysis.noun(words) + of for words in (entry.title, entry.about))
    file = entry.file.replace(".", f"_{place + 1}.") if place else entry.file
    return replace(entry, file=file, title=title, about=about, place=place)


def which(analysis: Analysis, place: int) -> str:
    """What ends the title of a table or figure of one of several comparisons."""
    return f": {analysis.comparisons[place].short_name}" if len(analysis.comparisons) > 1 else ""
