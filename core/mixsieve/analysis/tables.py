"""The columns of an analysis's tables."""

from __future__ import annotations

from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.naming import with_names
from mixsieve.analysis.pathways import ranked_genes, signed_evidence
from mixsieve.analysis.samples import excluded_samples
from mixsieve.data import Matrix
from mixsieve.data.names import numbered_apart
from mixsieve.errors import InputError
from mixsieve.support.messages import aside
from mixsieve.support.numeric import Columns, Floats, Integers, Texts, end_to_end

if TYPE_CHECKING:
    import pandas as pd

    from mixsieve.analysis.result import Analysis

SIZES = "ci_low", "ci_high", "shrunken_log2_fold_change"
"""The last columns of `results.tsv`."""

_ALL = slice(None)


def included_matrix(analysis: Analysis) -> Matrix:
    """The matrix as it came in, without the samples that were left out."""
    matrix = analysis.study.matrix
    if not (excluded := excluded_samples(analysis.study, analysis.settings)):
        return matrix
    stays = [sample not in excluded for sample in matrix.samples]
    return replace(matrix, samples=tuple(compress(matrix.samples, stays)), values=matrix.values[:, stays])


def normalized_matrix(analysis: Analysis) -> Matrix:
    """The log2 values that were tested, with the samples in the order of their names."""
    if analysis.expression is None:
        raise InputError("This file has one value a gene, so it has no samples to normalise.")
    matrix = analysis.study.matrix
    return Matrix(matrix.name, "id", matrix.ids, analysis.expression.samples, analysis.expression.values)


def unbatched_matrix(analysis: Analysis) -> Matrix:
    """The same, less the blocks and covariates."""
    if (unbatched := analysis.prepared.unbatched) is None:
        raise InputError(
            "The design has no blocks or covariates to take out. Name them" + aside("blocks") + "."
        )
    return replace(normalized_matrix(analysis), values=unbatched.expression.values)


def group_columns(analysis: Analysis) -> tuple[Columns, Columns]:
    """Each group's plain mean of the log2 values and its number of values, within each level of `by`."""
    if analysis.model is None:
        return {}, {}
    cells = {name: place for place, name in enumerate(analysis.model.fit.design.cells.levels) if name}
    means, sizes = analysis.model.by_group
    return (
        {f"mean_log2_{name}": means[:, place] for name, place in cells.items()},
        {f"n_{name}": sizes[:, place] for name, place in cells.items()},
    )


def gene_table(analysis: Analysis) -> Columns:
    """The columns of `genes.tsv`, in the order of the matrix."""
    columns: Columns = {
        "signal": analysis.signal.values,
        "component": _whole(analysis.component),
        "kept": analysis.selection.kept,
        "reason": analysis.selection.reasons,
    }
    return with_gene_names(analysis, columns)


def result_table(analysis: Analysis) -> Columns:
    """The columns of `results.tsv`: each test in turn, best gene first."""
    tables = [
        {name: column[comparison.order] for name, column in comparison_table(analysis, comparison).items()}
        for comparison in analysis.comparisons or [analysis.comparison]
    ]
    return end_to_end(tables)


def comparison_table(analysis: Analysis, comparison: Comparison) -> Columns:
    """One test's columns of `results.tsv`, in the order of the matrix."""
    columns: Columns = {
        "log2_fold_change": comparison.log2_fold_change,
        "statistic": comparison.statistic,
        "p_value": comparison.p_value,
        "q_value": comparison.q_value,
        "rank": _whole(comparison.rank),
        "status": comparison.status,
        "significant": comparison.significant,
        "mean_log2": comparison.effects.mean,
    }
    if analysis.plan.weighted:
        equal = np.where(comparison.tested, 1.0, np.nan)
        columns["weight"] = equal if comparison.weight is None else comparison.weight
    if len(analysis.comparisons) > 1:
        columns["contrast"] = np.full(len(comparison.tested), comparison.name, dtype=object)
    named = with_gene_names(analysis, columns)
    often = analysis.often_changes
    sizes = dict(zip(SIZES, (*comparison.interval, comparison.shrunken_log2_fold_change), strict=True))
    parts = named, *group_columns(analysis), {} if often is None else {"often_changes": often.round(3)}, sizes
    headers = numbered_apart([header for part in parts for header in part])
    return dict(zip(headers, [cells for part in parts for cells in part.values()], strict=True))


def one_group_of(analysis: Analysis, comparison: Comparison) -> tuple[Integers, Columns]:
    """One test's part of `one_group_only.tsv`: its rows of the matrix, and their columns."""
    rows, columns = analysis.one_group
    own = columns["contrast"] == comparison.name
    return rows[own], {header: cells[own] for header, cells in columns.items()}


def one_group_table(analysis: Analysis) -> Columns:
    """The columns of `one_group_only.tsv`, which may have no rows."""
    rows, columns = analysis.one_group
    table = with_gene_names(analysis, columns, rows)
    # Programs may take the other columns by their places.
    return dict(sorted(table.items(), key=lambda column: column[0] in ("stray_values", "q_value")))


def set_table(analysis: Analysis) -> Columns | None:
    """The columns of `gene_sets.tsv`: each test in turn, best set first. None if no set was tested."""
    return analysis.pathways.table(analysis.names.labels) if analysis.pathways else None


def over_represented_table(analysis: Analysis) -> Columns | None:
    """The columns of `over_represented.tsv`: each list in turn, best set first. None if no set was tested."""
    tables = []
    for genes, found in analysis.in_lists.items():
        table, rows = found.table(), len(found.order)
        whose = {"list": genes.name, "contrast": genes.comparison and genes.comparison.name}
        cells = {header: np.full(rows, text, dtype=object) for header, text in whose.items()}
        tables.append({"set": table["set"]} | cells | table)
    return end_to_end(tables) if tables else None


def ranked_table(analysis: Analysis, contrast: int = 0) -> Columns:
    """One test's `.rnk` file: each tested gene once, with its statistic, from the highest."""
    comparison = (analysis.comparisons or [analysis.comparison])[contrast]
    assert analysis.model is not None
    assert analysis.pathways is not None
    evidence = signed_evidence(analysis.model, analysis.model.tests[contrast])
    return ranked_genes(analysis.names, analysis.pathways.rows, evidence, comparison.tested)


def calls(comparison: Comparison, up: str, down: str, untested: str) -> Texts:
    """Whether each gene is significant, and which way it went, in these words."""
    way = np.where(comparison.log2_fold_change > 0, up, down) if comparison.hypothesis.signed else "yes"
    return np.where(comparison.significant, way, np.where(comparison.tested, "no", untested))


def with_gene_names(analysis: Analysis, columns: Columns, rows: Integers | slice = _ALL) -> Columns:
    ids = analysis.study.matrix.ids[rows]
    annotations = {
        header: cells[rows] for header, cells in with_names(analysis.study, analysis.names).items()
    }
    headers = numbered_apart(["id", *columns, *annotations])
    return dict(zip(headers, [ids, *columns.values(), *annotations.values()], strict=True))


def _whole(numbers: Floats) -> NDArray[Any]:
    return np.ma.masked_array(np.nan_to_num(numbers).astype(np.int64), np.isnan(numbers))


def frame(table: Columns) -> pd.DataFrame:
    import pandas as pd

    columns = {
        name: pd.arrays.IntegerArray(column.data, np.ma.getmaskarray(column))
        if isinstance(column, np.ma.MaskedArray)
        else column
        for name, column in table.items()
    }
    return pd.DataFrame(columns).set_index(next(iter(columns)))
