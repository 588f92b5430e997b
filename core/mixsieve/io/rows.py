"""The rows of a table that are no genes, and what is odd about the others."""

import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile

import numpy as np

from mixsieve.data.cells import MISSING, column_numbers
from mixsieve.data.ids import CONTAMINANTS, DECOYS
from mixsieve.data.matrix import Matrix
from mixsieve.data.names import repeated
from mixsieve.io.vocabulary import COUNTER_SUMMARIES, is_sample_label, is_total, letters
from mixsieve.support.messages import warning
from mixsieve.support.numeric import Floats, Integers, Texts, row_blocks
from mixsieve.support.text import count, listed, quoted

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"\d\d?[-/ ]{_MONTH}(?:[-/ ]\d{{2,4}})?|{_MONTH}-\d\d"
    r"|\d{4}-\d\d-\d\d(?: [\d:]+)?|\d\d?[/.]\d\d?[/.]\d{4}",
    re.IGNORECASE,
)
# What a search engine marks as not to be tested: a pattern for the column's header, and one for the mark.
_MARKED = {
    ("decoy", "decoys"): ("reverse|decoy", r"\+|true"),
    ("contaminant", "contaminants"): ("(potential)?contaminant", r"\+|true"),
    ("protein known only by a modified site", "proteins known only by a modified site"): (
        "onlyidentifiedbysite",
        r"\+|true",
    ),
    ("protein that is not its group's master", "proteins that are not their group's master"): (
        "master",
        ".*master ?protein ?(candidate|rejected)",
    ),
    ("protein of low confidence", "proteins of low confidence"): ("proteinfdrconfidence.*", "low"),
}
_DECOY, _CONTAMINANT, *_, _DOUBTFUL = _MARKED
_MOST_PROTEIN_FDR = 0.01


def with_id_notes(matrix: Matrix) -> Matrix:
    """Tell the user of IDs that are empty, repeated or were turned into dates."""
    ids, notes = matrix.ids.tolist(), []
    if empty := ids.count(""):
        notes.append(f"The ID is empty in {count(empty, 'row')}.")
    if len(set(ids)) < len(ids) and (twice := repeated(filter(None, ids))):
        shared = set(twice)
        rows = sum(gene in shared for gene in ids)
        notes.append(
            f"{rows:,} rows share {count(len(twice), 'duplicate ID')} ({quoted(sorted(twice), 3)}). Each row is "
            "kept apart."
        )
    if dates := list(filter(_DATE.fullmatch, ids)):
        notes.append(
            warning(
                f"Found {count(len(dates), 'ID')} in the form of a date ({quoted(dict.fromkeys(dates), 3)}). "
                "Excel does that to gene symbols such as SEPT2 and MARCH1. They are left as they are; the "
                "original file has the real names."
            )
        )
    return replace(matrix, notes=(*matrix.notes, *notes))


def without_non_genes(matrix: Matrix) -> Matrix:
    """Drop empty rows, a read counter's summaries, labels above the genes, and totals and footnotes under them."""
    ids = matrix.ids.tolist()

    def is_bare(row: int) -> bool:
        annotated = any(column[row] not in MISSING for column in matrix.annotations.values())
        return not annotated and bool(np.isnan(matrix.values[row]).all())

    empty = [row for row, gene in enumerate(ids) if not gene and is_bare(row)]
    named = [
        row
        for row, gene in enumerate(ids)
        if gene in COUNTER_SUMMARIES or (gene.startswith("# ") and is_bare(row))
    ]
    named += takewhile(lambda row: is_sample_label(ids[row]), range(len(ids)))
    for row in reversed(range(len(ids))):
        labels = [ids[row]] if ids[row] else [column[row] for column in matrix.annotations.values()]
        if any(map(is_total, labels)) or (" " in ids[row] and is_bare(row)):
            named.append(row)
        elif ids[row] not in MISSING:
            break
    if not empty and not named:
        return matrix
    left_out = [ids[row][:40] or "Total" for row in sorted(set(named))]
    notes = [f"Left out {count(len(left_out), 'row')} with no gene: {quoted(left_out)}."] if named else []
    return _without(matrix, empty + named, notes)


def without_decoys(matrix: Matrix) -> Matrix:
    """Drop a search engine's reversed sequences, its doubtful proteins, and those that come from handling."""

    def under(pattern: str) -> list[Texts]:
        return [
            c for h, c in matrix.annotations.items() if re.fullmatch(pattern, letters(h.removeprefix("C: ")))
        ]

    rows = {
        kind: [
            row
            for cells in under(header)
            for row, cell in enumerate(cells)
            if re.fullmatch(mark, cell.casefold())
        ]
        for kind, (header, mark) in _MARKED.items()
    }
    # Without a column of marks, one contaminant in a group of proteins taints its values.
    members = () if under(_MARKED[_CONTAMINANT][0]) else tuple(f";{start}" for start in CONTAMINANTS)
    for ids in (matrix.ids.tolist(), *under("proteingroup")):
        joined = "".join(ids)
        if not any(start in joined for start in DECOYS + CONTAMINANTS):
            continue
        rows[_DECOY] += [row for row, gene in enumerate(ids) if gene.startswith(DECOYS)]
        rows[_CONTAMINANT] += [
            row
            for row, gene in enumerate(ids)
            if gene.startswith(CONTAMINANTS) or (";" in gene and any(start in gene for start in members))
        ]
    # DIA-NN filters its matrices so, but not its report.
    for cells in under("globalpgqvalue"):
        rows[_DOUBTFUL] += [row for row, q in enumerate(column_numbers(list(cells))) if q > _MOST_PROTEIN_FDR]
    found = {row: kind for kind in reversed(rows) for row in rows[kind]}
    if not found:
        return matrix
    what = listed(f"{times:,} {kind[times > 1]}" for kind, times in sorted(Counter(found.values()).items()))
    examples = quoted(sorted(matrix.ids[row][:40] for row in found), 3)
    return _without(matrix, list(found), [f"Left out {what}: {examples}."])


def _without(matrix: Matrix, rows: list[int], notes: list[str]) -> Matrix:
    kept = np.delete(np.arange(len(matrix.ids)), rows)
    annotations = {header: column[kept] for header, column in matrix.annotations.items()}
    layers = {name: layer[kept] for name, layer in matrix.layers.items()}
    ids, values = matrix.ids[kept], _compacted(matrix.values, kept)
    return replace(
        matrix, ids=ids, values=values, annotations=annotations, layers=layers, notes=(*matrix.notes, *notes)
    )


def _compacted(values: Floats, kept: Integers) -> Floats:
    """The kept rows, moved up in place. Values that belong to a caller's DataFrame come read-only."""
    if not values.flags.writeable:
        return values[kept]
    for rows in row_blocks(len(kept), values.shape[1]):
        values[rows] = values[kept[rows]]
    return values[: len(kept)]


def without_infinities(matrix: Matrix) -> Matrix:
    infinite = np.isinf(matrix.values)
    if not infinite.any():
        return matrix
    row, column = np.unravel_index(infinite.argmax(), infinite.shape)
    values = matrix.values if matrix.values.flags.writeable else matrix.values.copy()
    values[infinite] = np.nan
    note = warning(
        f"Took {count(int(infinite.sum()), 'infinite value')} as missing, the first at `{matrix.ids[row]}`, "
        f"`{matrix.samples[column]}`. The logarithm of zero is infinite: if that is the cause, give the "
        "unlogged values."
    )
    return replace(matrix, values=values, notes=(*matrix.notes, note))
