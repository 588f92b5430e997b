"""Files that give one sample in several ways: those of Salmon, kallisto, RSEM and STAR."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import digits
from typing import NamedTuple

import numpy as np

from mixsieve.data.cells import is_number
from mixsieve.data.declared import Declared, Scale
from mixsieve.data.layout import Layout
from mixsieve.data.matrix import ABUNDANCE, LENGTH, Matrix, texts
from mixsieve.data.names import find_name
from mixsieve.data.sheet import SheetFor
from mixsieve.errors import InputError
from mixsieve.io.columns import notation_of
from mixsieve.io.grid import Request
from mixsieve.io.measures import Measures, measure_note
from mixsieve.io.roles import named_by
from mixsieve.io.rows import without_infinities, without_non_genes
from mixsieve.io.table import Table
from mixsieve.io.vocabulary import is_total, letters, names_samples
from mixsieve.support.messages import aside, warning


class _Quantifier(NamedTuple):
    name: str
    counts: tuple[str, ...]
    """One header, or those of either strand, the forward and the reverse one."""
    abundances: tuple[str, ...] = ()
    """TPM first."""
    length: str = ""


_STRANDS = ("unstranded", "forward", "reverse")
_QUANTIFIERS = (
    _Quantifier("Salmon", ("NumReads",), ("TPM",), "EffectiveLength"),
    _Quantifier("kallisto", ("est_counts",), ("tpm",), "eff_length"),
    _Quantifier("RSEM", ("expected_count",), ("TPM", "FPKM"), "effective_length"),
    _Quantifier("STAR", _STRANDS),
    _Quantifier(
        "STAR",
        ("unstranded", "stranded_first", "stranded_second"),
        ("tpm_unstranded", "fpkm_unstranded", "fpkm_uq_unstranded"),
    ),
)
_IDS = ("name", "targetid", "transcriptid", "geneid", "id")
# Of the reads that have a strand: the least share on one strand, and the most on either of an unstranded library.
_STRANDED, _UNSTRANDED = 0.8, 0.65
_SCALED_COUNTS = re.compile(r"length[\W_]*scaled|merged\.\w+_counts", re.I)


def read_quantified(table: Table, layout: Layout, sheet: SheetFor | None) -> Matrix | None:
    """None if the table is no such file. What the counts must still be judged by is in the matrix's layers."""
    places = {letters(header): place for place, header in enumerate(table.header)}
    program = next((each for each in _QUANTIFIERS if _wrote(each, places)), None)
    if program is None or layout.samples_in_rows or layout.sample_columns[1:]:
        return None
    if len(named_by(sheet, table.header, in_part=False)) > 1:
        return None  # totals, beside the samples' own columns
    if sum(letters(header).rstrip(digits) == letters(program.counts[0]) for header in table.header) > 1:
        raise InputError(
            f"`{table.name}` holds several of {program.name}'s files side by side, without their samples' names. "
            "Give those files or their folder, or put each sample's name in its headers."
        )
    ids = next((places[header] for header in _IDS if header in places), 0)
    if layout.id_column is not None:
        ids = find_name(layout.id_column, table.header, owner=table.name)
    if any(map(names_samples, table.header)) or 2 * len({row[ids] for row in table.preview}) <= len(
        table.preview
    ):
        return None  # a row for each gene in each of several samples

    scales: dict[str, Scale] = dict.fromkeys(program.counts, "counts")
    scales |= {name: "linear" for name in program.abundances if letters(name) in places}
    wanted = layout.measure or next(iter(layout.sample_columns), None)
    measure = Measures(dict.fromkeys(scales, ()), program.counts[0]).choose(table.name, wanted)
    layers = length_layers(table.header, measure)
    if scales[measure] == "counts" and program.counts[1:]:
        layers = {
            strand: places[letters(name)] for strand, name in zip(_STRANDS, program.counts, strict=True)
        }

    numbers = sorted({places[letters(measure)], *layers.values()})
    last = table.preview[-1]
    words = [p for p, header in enumerate(table.header) if p not in numbers and _is_text(header, last[p])]
    numeric = [cells for p, cells in enumerate(zip(*table.preview, strict=True)) if p not in (ids, *words)]
    notation = notation_of(table, numeric, layout)
    body = table.read(Request(table.header, sorted({ids, *words}), numbers, notation))
    matrix = Matrix(
        table.name,
        table.header[ids] or "id",
        texts(body.texts[ids]),
        tuple(letters(table.header[place]) for place in numbers),
        body.values,
        {table.header[place]: texts(body.texts[place]) for place in words if place != ids},
        table.notes,
    )
    # Only STAR writes rows that are no genes, and to look at each transcript of each file takes long.
    if program.counts[1:] or "" in body.texts[ids] or any(map(is_total, matrix.ids[-1:])):
        matrix = without_non_genes(matrix)
    columns = dict(zip(numbers, np.hsplit(matrix.values, len(numbers)), strict=True))
    matrix = replace(
        matrix,
        samples=(measure,),
        values=columns[places[letters(measure)]],
        layers={name: columns[place] for name, place in layers.items()},
        declared=Declared(
            by=f"{program.name}'s table",
            scale=scales[measure],
            measure=measure,
            measures=tuple(scales),
            transcripts=bool(program.length) and not _lists_genes(table, ids, places.get("length")),
        ),
    )
    if scales[measure] != "counts" or not program.counts[1:]:
        matrix = replace(matrix, notes=(*matrix.notes, *measure_note(matrix.declared)))
    return without_infinities(matrix)


def length_layers(header: Sequence[str], measure: str) -> dict[str, int]:
    """Where the TPM and the effective lengths are, if the measure is a quantifier's counts and the table has both."""
    places = {letters(name): place for place, name in enumerate(header)}
    for program in _QUANTIFIERS:
        length = letters(program.length)
        if length and letters(measure) == letters(program.counts[0]) and {"tpm", length} <= places.keys():
            return {ABUNDANCE: places["tpm"], LENGTH: places[length]}
    return {}


def _wrote(program: _Quantifier, places: Mapping[str, int]) -> bool:
    known = {letters(header) for header in (*program.counts, *program.abundances, program.length) if header}
    return all(letters(header) in places for header in program.counts) and len(known & places.keys()) > 1


def _lists_genes(table: Table, ids: int, length: int | None) -> bool:
    """Salmon's two files have one header. Only a gene's length, a mean over its transcripts, can have a fraction."""
    fractions = length is not None and any(re.search(r"\.\d*[1-9]", row[length]) for row in table.preview)
    return fractions or letters(table.header[ids]) == "geneid" or ".genes." in table.name


def _is_text(header: str, cell: str) -> bool:
    return bool(header) and (letters(header).startswith("gene") or not is_number(cell))


def with_strand(matrix: Matrix, chosen: bool) -> Matrix:
    """STAR's counts for the strand that the totals show, unless one was `chosen`. Any other matrix stays as it is."""
    if _STRANDS[0] not in matrix.layers:
        return matrix
    forward, reverse = (np.nansum(matrix.layers[strand], axis=0) for strand in _STRANDS[1:])
    shares = (forward / np.maximum(forward + reverse, 1))[forward + reverse > 0]
    signs = np.abs(shares - 0.5) <= _UNSTRANDED - 0.5, shares >= _STRANDED, 1 - shares >= _STRANDED
    shown = next((place for place, sign in enumerate(signs) if sign.all()), None)
    names = matrix.declared.measures
    used = names.index(matrix.declared.measure) if chosen else shown or 0
    ends = dict.fromkeys(f"{share:.0%}" for share in np.sort(shares)[[0, -1] if len(shares) else []])
    seen = f"{' to '.join(ends) or 'None'} of each sample's reads are on the forward strand"
    said = f"Used STAR's column `{names[used]}`" + aside("layout.measure") + f". {seen}"
    if shown is None:
        note: str = warning(
            said + ", so the samples differ, or fit no kind of library. Check how the libraries were made."
        )
    elif used in (shown, 0):
        kind = ("an unstranded", "a forward-stranded", "a reverse-stranded")[shown]
        note = said + f", as in {kind} library."
    else:
        note = warning(said + f", so this looks like the wrong strand. Choose `{names[shown]}`.")
    return replace(
        matrix,
        samples=(names[used],) if len(matrix.samples) == 1 else matrix.samples,
        values=matrix.layers[_STRANDS[used]],
        layers={},
        notes=(*matrix.notes, note),
        declared=replace(matrix.declared, measure=names[used]),
    )


def with_scaled_counts_declared(matrix: Matrix) -> Matrix:
    """Counts that tximport has scaled are never whole, so only their file's name can tell them from intensities."""
    name = matrix.name.rpartition("/")[2]
    if matrix.declared.scale or not _SCALED_COUNTS.search(name) or re.search("norm|[cr]pm|pkm", name, re.I):
        return matrix
    return replace(matrix, declared=replace(matrix.declared, by="the file's name", scale="counts"))
