"""From a row for each gene in each sample to genes by samples."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mixsieve.data.aliases import words_of
from mixsieve.data.cells import Notation, is_number, spell
from mixsieve.data.declared import Declared
from mixsieve.data.layout import Layout
from mixsieve.data.matrix import Matrix, texts
from mixsieve.data.names import numbered_apart
from mixsieve.data.sheet import SampleSheet, sheet_cells
from mixsieve.errors import InputError
from mixsieve.io.limits import check_size
from mixsieve.io.measures import Measures, amount_rank, scale_of
from mixsieve.io.programs import program_of
from mixsieve.io.quantifiers import length_layers
from mixsieve.io.table import Table
from mixsieve.io.vocabulary import (
    describes_gene,
    is_statistic,
    names_ids,
    names_runs,
    names_samples,
)
from mixsieve.io.whole_columns import Coded, WholeColumns
from mixsieve.support.messages import aside, option, warning
from mixsieve.support.numeric import Floats, Integers
from mixsieve.support.text import count, quoted

# Without a word for it in the header, a table must be fuller to pass for a long one.
_LEAST_SHARE_IF_NAMED, _LEAST_SHARE = 0.02, 0.6


def could_measure(header: str) -> bool:
    return (
        bool(header) and not describes_gene(header) and (amount_rank(header) > 0 or not is_statistic(header))
    )


def as_words(column: Coded | Floats) -> Coded:
    if isinstance(column, Coded):
        return column
    numbers, codes = np.unique(column, return_inverse=True)
    return Coded(codes, list(map(spell, numbers.tolist())))


def _constancy(groups: Coded) -> Callable[[Coded | Floats], list[str] | None]:
    """A function that gives a column's one cell for each group, or None if a group has several."""
    example = np.zeros(len(groups.words), dtype=np.intp)
    example[groups.codes] = np.arange(len(groups.codes))

    def cells_of(column: Coded | Floats) -> list[str] | None:
        cells = column.codes if isinstance(column, Coded) else column
        own = cells[example]
        for rows in (slice(10_000), slice(None)):
            if not np.array_equal(own[groups.codes[rows]], cells[rows], equal_nan=True):
                return None
        return list(map(column.words.__getitem__ if isinstance(column, Coded) else spell, own.tolist()))

    return cells_of


class LongTable:
    """Some rows of a table, and the column that names their samples."""

    def __init__(
        self, table: Table, column: WholeColumns, notation: Notation, by: int, sure: bool, layout: Layout
    ) -> None:
        self.table, self.column, self.notation, self.layout = table, column, notation, layout
        self.by, self.sure, self.samples = by, sure, as_words(column(by))
        self.named = sure or names_runs(table.header[by]) or names_samples(table.header[by])

    def matrix(self, could_be_ids: list[int], could_be_values: list[int]) -> Matrix | None:
        """None if it is no long table after all."""
        header = self.table.header
        keys = {place: self.column(place) for place in could_be_ids}
        crossed = {p: genes for p, column in keys.items() if self._cross(genes := as_words(column))}
        # Transcripts or guides that have a row each, beside their genes, make it a wide table.
        own_ids = any(
            header[p] and not is_number(each.words[0]) and len(each.words) == len(each.codes)
            for p, each in keys.items()
            if isinstance(each, Coded) and each.words
        )
        if not crossed or (own_ids and not self.sure and not names_runs(header[self.by])):
            return None
        finest = max(crossed, key=lambda place: len(crossed[place].words))
        if (measures := self._measures(could_be_values, crossed[finest])) is None:
            return None
        measure = measures.choose(self.table.name, self.layout.measure)
        (place,) = measures.blocks[measure]
        numbers = self._numbers(place, crossed[finest])
        # A report on peptides repeats each protein's value. The rows are then the proteins.
        single = {
            p: len(genes.words) for p, genes in crossed.items() if not len(self._spread(genes, numbers)[1])
        }
        if not single:
            raise self._ambiguous(finest, crossed[finest], numbers, measure)
        program = program_of(header)
        usual = [p for p in single if program and header[p] in program.ids]
        ids = max(
            (p for p, size in single.items() if size <= 1.1 * min(single.values())),
            key=lambda p: (p in usual, single[p], names_ids(header[p])),
        )
        scale = scale_of(measure, [f"sample {measure}"], program if usual else None)
        declared = Declared(by="the header", scale=scale, measure=measure, measures=tuple(measures.blocks))
        genes = crossed[ids]
        layers = {
            name: self._spread(genes, self._numbers(p, genes))[0]
            for name, p in length_layers(header, measure).items()
        }
        matrix = self._described(ids, genes, place, self._spread(genes, numbers)[0], declared)
        return replace(matrix, layers=layers)

    def _pairs(self, genes: Coded) -> Integers:
        return genes.codes.astype(np.intp) * len(self.samples.words) + self.samples.codes

    def _cross(self, genes: Coded) -> bool:
        """Whether genes come in several samples, and samples have several genes."""
        shape = len(genes.words), len(self.samples.words)
        least = max(
            1.2 * max(shape), (_LEAST_SHARE_IF_NAMED if self.named else _LEAST_SHARE) * shape[0] * shape[1]
        )
        if len(genes.codes) <= least:
            return False
        check_size(self.table.name, *shape)
        seen = np.zeros(shape[0] * shape[1], dtype=bool)
        seen[self._pairs(genes)] = True
        return bool(np.count_nonzero(seen) > least)

    def _measures(self, places: list[int], genes: Coded) -> Measures | None:
        """None if the columns of numbers may well be samples, as in a wide table of several tissues."""
        header, tests = self.table.header, (_constancy(genes), _constancy(self.samples))
        wanted = words_of(self.layout.measure or "")
        varying = {
            header[p]: [p]
            for p in places
            if (wanted and words_of(header[p]) == wanted)
            or (
                could_measure(header[p])
                and header[p] not in self.layout.annotation_columns
                and not any(test(self.column(p)) for test in tests)
            )
        }
        ranks = {name: amount_rank(name) for name in varying}
        known = any(ranks.values()) if self.named else all(ranks.values())
        if not varying or not (self.sure or known or len(varying) == 1):
            return None
        best = [name for name, rank in ranks.items() if rank == max(ranks.values())]
        offered = sorted(
            name for name in varying if ranks[name] or not any(ranks.values()) or words_of(name) == wanted
        )
        return Measures({name: varying[name] for name in offered}, best[0] if len(best) == 1 else None)

    def _numbers(self, place: int, genes: Coded) -> Floats:
        if not isinstance(column := self.column(place), Coded):
            return column
        name, header = self.table.name, self.table.header[place]
        return column.numbers(self.notation, header, lambda row: f"`{name}`, {self._pair(genes, row)}")

    def _spread(self, genes: Coded, numbers: Floats) -> tuple[Floats, Integers]:
        """Genes by samples, and the rows whose value lost its place to another."""
        rows = np.flatnonzero(~np.isnan(numbers))
        pairs, values = self._pairs(genes)[rows], np.full(len(genes.words) * len(self.samples.words), np.nan)
        values[pairs] = numbers[rows]
        return values.reshape(len(genes.words), -1), rows[values[pairs] != numbers[rows]]

    def _pair(self, genes: Coded, row: int) -> str:
        return f"`{genes.words[genes.codes[row]]}` in `{self.samples.words[self.samples.codes[row]]}`"

    def _ambiguous(self, ids: int, genes: Coded, numbers: Floats, measure: str) -> InputError:
        header, row = self.table.header, self._spread(genes, numbers)[1][0]
        return InputError(
            f"`{self.table.name}` has a row for each `{header[ids]}` in each `{header[self.by]}`, but more than "
            f"one `{measure}` for {self._pair(genes, row)}. If those are different samples, give each its own "
            "name in a column `sample`. If they are repeated measurements, or a protein's peptides, combine "
            "them first, or give the program's table of proteins. If other columns tell them apart, name "
            "those with " + option("layout.id_column") + " and " + option("layout.sample_columns") + "."
        )

    def _described(self, ids: int, genes: Coded, measured: int, values: Floats, declared: Declared) -> Matrix:
        table, samples = self.table, tuple(self.samples.words)
        of_gene, of_sample = _constancy(genes), _constancy(self.samples)
        annotations, described = {}, {}
        for place, name in enumerate(numbered_apart(table.header)):
            if table.header[place] and place not in (ids, self.by, measured):
                column = self.column(place)
                if cells := of_gene(column):
                    annotations[name] = texts(cells)
                elif cells := of_sample(column):
                    described[name] = sheet_cells(cells)
        id_column = table.header[ids] or "id"
        notes = [
            f"The table has a row for each gene in each sample. Took the samples from `{table.header[self.by]}`, "
            f"the IDs from `{id_column}` and the values from `{declared.measure}`."
        ]
        if others := [name for name in declared.measures if name != declared.measure]:
            notes[0] += f" It also has {quoted(others, 10)}" + aside("layout.measure") + "."
        if declared.scale == "counts" and (gaps := int(np.isnan(values).sum())):
            cure = "If the table leaves out zeros, add their rows."
            notes.append(warning(f"Took {count(gaps, 'absent count')} as missing. {cure}"))
        sheet = SampleSheet(table.name, samples, described) if described else None
        ours = texts(genes.words)
        return Matrix(
            table.name, id_column, ours, samples, values, annotations, (*table.notes, *notes), sheet, declared
        )
