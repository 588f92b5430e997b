"""The tables of the patterns and of the overlap: which list each gene is in, and each list's pathways."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from mixsieve.analysis.enrichment import over_representation
from mixsieve.analysis.overlap import MOST_REGIONS, Overlap, overlap_of, with_lists
from mixsieve.analysis.patterns import FEWEST_GENES, Patterns
from mixsieve.analysis.tables import calls, with_gene_names
from mixsieve.data.matrix import texts
from mixsieve.errors import InputError
from mixsieve.support.numeric import Columns, Flags, Integers, end_to_end

if TYPE_CHECKING:
    from mixsieve.analysis.result import Analysis

_MOST_SETS = 25


def pattern_table(analysis: Analysis) -> Columns:
    """The columns of `patterns.tsv`: each pattern in turn, its most typical gene first."""
    patterns = _patterns_of(analysis)
    parts = [
        {
            "pattern": np.full(len(each.rows), each.number),
            "probability": each.probabilities.round(4),
            "shape": texts([each.table_shape] * len(each.rows)),
            "correlation": each.correlations.round(4),
        }
        | {
            f"log2_change, {' '.join(filter(None, condition))}": changes.round(4) + 0.0
            for condition, changes in zip(patterns.arrangement.conditions, each.changes.T, strict=True)
        }
        for each in patterns.each
    ]
    return with_gene_names(analysis, end_to_end(parts), np.concatenate([each.rows for each in patterns.each]))


def pattern_pathway_table(analysis: Analysis) -> Columns:
    patterns = _patterns_of(analysis)
    lists = (
        ({"pattern": each.number, "shape": each.table_shape}, patterns.genes(each)) for each in patterns.each
    )
    return _pathways(analysis, lists)


def shared_genes(analysis: Analysis) -> tuple[Integers, Columns]:
    """The rows that any overlapped comparison lists, those in the most lists first, and their columns."""
    overlap, comparisons = _overlap_of(analysis), with_lists(analysis.overlapped)
    lists = np.bitwise_count(overlap.regions).astype(np.intp)
    order = comparisons[0].order
    rows = order[np.lexsort((overlap.regions[order], -lists[order]))][: np.count_nonzero(lists)]
    table: Columns = {"significant_in": lists[rows]}
    for each in comparisons:
        table[f"call, {each.name}"] = calls(each, "up", "down", "")[rows]
        table[f"log2_fold_change, {each.name}"] = each.log2_fold_change[rows]
    names = {region: overlap.name(region) for region in overlap.sizes}
    return rows, table | {"region": texts(names[region] for region in overlap.regions[rows].tolist())}


def overlap_table(analysis: Analysis) -> Columns:
    """The columns of `overlap.tsv`."""
    rows, columns = shared_genes(analysis)
    return with_gene_names(analysis, {"region": columns["region"]} | columns, rows)


def overlap_pathway_table(analysis: Analysis) -> Columns:
    """Of the largest regions."""
    overlap = _overlap_of(analysis)
    regions = list(overlap.sizes)[:MOST_REGIONS] or [-1]
    return _pathways(analysis, (({"region": overlap.name(each)}, overlap.genes(each)) for each in regions))


def _overlap_of(analysis: Analysis) -> Overlap:
    if len(with_lists(analysis.overlapped)) < 2:
        raise InputError("An overlap takes two comparisons or more that list genes.")
    return overlap_of(analysis.overlapped, real_names=True)


def _patterns_of(analysis: Analysis) -> Patterns:
    if analysis.gene_patterns is None:
        raise InputError(
            f"Patterns take three groups or more, and at least {FEWEST_GENES} significant genes."
        )
    return analysis.gene_patterns


def _pathways(analysis: Analysis, lists: Iterable[tuple[Mapping[str, object], Flags]]) -> Columns:
    """Each list's best distinct sets, after the cells that say which list it is."""
    parts = []
    for about, genes in lists:
        found = over_representation(analysis, genes)
        best = found.distinct[:_MOST_SETS]
        cells = {
            header: np.full(len(best), cell, object if isinstance(cell, str) else None)
            for header, cell in about.items()
        }
        parts.append(cells | found.table(best))
    return end_to_end(parts)
