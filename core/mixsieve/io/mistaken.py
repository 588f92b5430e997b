"""Tables that are given as a matrix by mistake: results, sample sheets and long reports."""

from collections.abc import Sequence

from mixsieve.data.layout import Layout
from mixsieve.errors import InputError
from mixsieve.io.columns import ColumnPreview
from mixsieve.io.vocabulary import describes_sample, letters, names_genes, names_groups, names_samples
from mixsieve.support.messages import aside

_RESULTS = "holds results, not expression values. Give the matrix that they came from"
_LONG = "has a row for each {} in each run. Give {}, which has a column for each run"
# A table that has all of these headers is that.
_KINDS = {
    ("log2foldchange", "qvalue", "status"): _RESULTS,
    ("signal", "component", "kept"): _RESULTS,
    ("set", "collection", "direction"): _RESULTS,
    ("seenin", "samplesseen"): _RESULTS,
    ("sample", "flag"): _RESULTS,
    ("run", "precursorid"): _LONG.format("precursor", "DIA-NN's `pg_matrix.tsv`"),
    ("rfilename", "pgquantity"): _LONG.format("protein", "Spectronaut's pivot report"),
    ("rawfile", "retentiontime"): _LONG.format("peptide", "MaxQuant's `proteinGroups.txt`"),
}
_MOST_SHEET_NUMBERS, _MOST_SHEET_ROWS = 8, 200


def check_is_matrix(name: str, columns: Sequence[ColumnPreview], layout: Layout) -> None:
    headers = {letters(column.header) for column in columns}
    for signs, what in _KINDS.items():
        if headers.issuperset(signs):
            raise InputError(f"`{name}` {what}.")
    numbers = sum(column.numeric for column in columns[1:])
    if layout.id_column is None and _is_sheet(columns, numbers):
        turned = (
            " If its columns of numbers are genes, say that samples are in rows"
            + aside("layout.samples_in_rows")
            + "."
        )
        raise InputError(
            f"`{name}` has a row for each sample, as a sample sheet does. Give it as the sheet"
            + aside("samples")
            + ", beside a matrix of genes by samples."
            + (turned if numbers else "")
        )


def _is_sheet(columns: Sequence[ColumnPreview], numbers: int) -> bool:
    """A matrix may have `Sample` in its corner, or a column `group` about its genes, but hardly both."""
    if any(names_genes(column.header) for column in columns):
        return False
    groups = any(names_groups(each.header) and len(set(each.cells)) < len(each.cells) for each in columns)
    small = numbers <= _MOST_SHEET_NUMBERS and len(columns[0].cells) < _MOST_SHEET_ROWS
    if not names_samples(columns[0].header):
        return groups and small
    return groups or not numbers or (small and any(describes_sample(each.header) for each in columns[1:]))
