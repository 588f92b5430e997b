"""What the workbook has of the folder's other tables: the rows and columns that a client would read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from mixsieve.analysis import Analysis, list_tables, tables
from mixsieve.analysis.follow_up import power_table
from mixsieve.analysis.showing import rewording
from mixsieve.data.matrix import texts
from mixsieve.narrative.outcomes import outcomes
from mixsieve.report.readable import ReadableColumn, cell_names, name_columns, probability, rounded
from mixsieve.support.numeric import Columns, end_to_end

_MOST_PATHWAYS, _MOST_IN_A_LIST = 100, 25
_SET = {
    "title": "The pathway, or other gene set.",
    "collection": "The collection that it is from.",
}
_CONTRAST = {"contrast": "The comparison."}
_SET_NAME = {"set": "The set's name in its collection."}
_IN_LIST = {
    "in_list": "How many of the set's members are in the list.",
    "expected": "How many a random list would have.",
    "fold_enrichment": "The first of those over the second.",
    "q_value": "The set's q-value. It takes the members for independent, so it describes a list and proves nothing.",
    "genes": "The members that are in the list.",
}
_PATTERN = {"pattern": "The pattern's number, as in the report.", "shape": "The pattern in words."}


@dataclass(frozen=True)
class Excerpt:
    build: Callable[[Analysis], list[ReadableColumn]]
    about: str = ""
    """What it holds, if that is less than the table does."""


def _columns(analysis: Analysis, table: Columns, meanings: Mapping[str, str]) -> list[ReadableColumn]:
    """Those of `meanings` that hold anything, in its order. Everything goes by its name in the report."""
    short = {each.name: each.short_name for each in analysis.comparisons}
    columns = []
    for header in (each for each in meanings if each in table):
        cells, meaning = table[header], meanings[header]
        if header == "contrast":
            if len(short) > 1:
                columns.append(ReadableColumn(header, texts(short.get(each, "") for each in cells), meaning))
        elif header in ("sample", "seen_in", "absent_from"):
            columns.append(ReadableColumn(header, texts(analysis.display.names(cells)), meaning))
        elif header == "shape" and analysis.gene_patterns:
            shapes = texts(each.shape for each in analysis.gene_patterns.each)
            columns.append(ReadableColumn(header, shapes[table["pattern"] - 1], meaning))
        elif header in ("p_value", "q_value"):
            columns.append(probability(header, cells, meaning, analysis.settings.fdr))
        elif cells.dtype.kind != "f":
            columns.append(ReadableColumn(header, cells, meaning))
        elif header == "library_size" and np.isfinite(cells).any():
            columns.append(ReadableColumn(header, cells.round(), meaning, 0))
        elif np.isfinite(cells).any():
            columns.append(rounded(header, cells, meaning))
    return columns


def _pathways(analysis: Analysis) -> list[ReadableColumn]:
    parts = []
    for test in analysis.set_tests:
        best = test.distinct[(test.significant | test.candidate)[test.distinct]][:_MOST_PATHWAYS]
        part = {header: cells[best] for header, cells in test.table(analysis.names.labels).items()}
        parts.append(part | {"contrast": texts([test.name] * len(best))})
    meanings = {
        "direction": "Whether its members go up or down.",
        "mean_log2_fold_change": "The mean over its members.",
        "size": "How many of its members were measured.",
        "q_value": "The lowest false discovery rate at which the set is listed.",
        "significant": "Whether that is within the chosen rate. If not, the set is only a candidate.",
        "leading_genes": "The members with the largest confident change in its direction.",
    }
    return _columns(analysis, end_to_end(parts), _SET | _CONTRAST | meanings | _SET_NAME)


def _over_represented(analysis: Analysis) -> list[ReadableColumn]:
    parts = []
    for genes, found in analysis.in_lists.items():
        # The mixture's components are the method's workings, unless they are all that was asked for.
        if analysis.comparisons and genes.name.startswith("component"):
            continue
        best = found.best(_MOST_IN_A_LIST)
        whose = {"list": genes.name, "contrast": genes.comparison.name if genes.comparison else ""}
        parts.append(
            found.table(best) | {header: texts([text] * len(best)) for header, text in whose.items()}
        )
    meanings = _SET | _CONTRAST | {"list": "Which list of genes."} | _IN_LIST
    return _columns(analysis, end_to_end(parts), meanings) if parts else []


def _patterns(analysis: Analysis) -> list[ReadableColumn]:
    assert analysis.gene_patterns is not None
    rows = np.concatenate([each.rows for each in analysis.gene_patterns.each])
    meanings = _PATTERN | {"probability": "How likely the gene is to belong to that pattern."}
    return [*name_columns(analysis, rows), *_columns(analysis, list_tables.pattern_table(analysis), meanings)]


def _pattern_pathways(analysis: Analysis) -> list[ReadableColumn]:
    return _columns(analysis, list_tables.pattern_pathway_table(analysis), _SET | _PATTERN | _IN_LIST)


def _one_group(analysis: Analysis) -> list[ReadableColumn]:
    rows, table = analysis.one_group
    meanings = _CONTRAST | {
        "seen_in": "The group that has the gene.",
        "absent_from": "The group that lacks it.",
        "samples_seen": "In how many samples of the first it was seen.",
        "samples": "How many samples that group has.",
        "mean_log2": "Its mean log2 value there.",
        "stray_values": "How many values it has where it is called absent.",
        "q_value": "The lowest false discovery rate at which its absence is listed.",
    }
    return [*name_columns(analysis, rows), *_columns(analysis, table, meanings)]


def _follow_up(analysis: Analysis) -> list[ReadableColumn]:
    meanings = _CONTRAST | {
        "samples_per_group": "The size of a new study.",
        "log2_fold_change": "The true change: 0.58 is 1.5-fold, and 1 is twofold.",
        "share_found": "The share of such changes that it would find.",
    }
    return _columns(analysis, power_table(analysis.follow_ups.values()), meanings)


def _sample_checks(analysis: Analysis) -> list[ReadableColumn]:
    assert analysis.checks is not None
    meanings = {
        "sample": "The sample.",
        "group": "Its group.",
        "flag": "Empty if the sample looks right.",
        "library_size": "Its total count.",
        "genes_detected": "How many genes it shows.",
        "missing_values": "How many genes have no value in it.",
        "nuse_median": "How badly its probes fit. 1 is usual.",
        "correlation": "Its correlation with the genes' medians.",
        "distance": "How far it is from the samples that are most like it. 1 is usual.",
        "note": "What was seen, and what to do.",
    }
    table, groups = analysis.checks.table(), cell_names(analysis.checks.design, analysis.display)
    shown = rewording(analysis.display)
    table["group"] = texts(groups.get(each, "") for each in table["group"])
    table["note"] = texts(shown(each or "") for each in table["note"])
    return _columns(analysis, table, meanings)


def _filter(analysis: Analysis) -> list[ReadableColumn]:
    """After a comparison, it only has to say why a gene is on no other sheet."""
    comparisons = analysis.comparisons
    table = tables.gene_table(analysis) | {"reason": outcomes(analysis, next(iter(comparisons), None))}
    if comparisons:
        rows = np.flatnonzero(~np.logical_or.reduce([each.tested for each in comparisons]))
        meanings = {"reason": "Why the gene was not tested."}
    else:
        rows = np.arange(len(analysis.selection.kept))
        meanings = {
            "signal": "The value that the filter looks at.",
            "component": "The gene's component of the mixture, counted from the lowest.",
            "kept": "Whether the gene stays.",
            "reason": "Why the gene stayed or went.",
        }
    return [*name_columns(analysis, rows), *(each.at(rows) for each in _columns(analysis, table, meanings))]


PATHWAYS = Excerpt(
    _pathways,
    f"each comparison's significant gene sets, up to {_MOST_PATHWAYS}, best first and without near repeats; or "
    "its best candidates, if none is significant",
)
OVER_REPRESENTED = Excerpt(
    _over_represented, f"up to {_MOST_IN_A_LIST} gene sets that are common in each list of genes"
)
PATTERNS = Excerpt(_patterns, "each significant gene's pattern across the groups")
PATTERN_PATHWAYS = Excerpt(_pattern_pathways)
ONE_GROUP = Excerpt(_one_group)
FOLLOW_UP = Excerpt(_follow_up)
SAMPLE_CHECKS = Excerpt(_sample_checks)
FILTER = Excerpt(_filter)
