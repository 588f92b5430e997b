"""What columns look like, where neither the file nor the sheet says: IDs, samples or neither."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from mixsieve.data.cells import MISSING, Notation, detect_notation, is_number, is_whole, resembles_number
from mixsieve.data.layout import Layout
from mixsieve.io.table import Table
from mixsieve.io.vocabulary import (
    describes_gene,
    is_statistic,
    names_ids,
    names_position,
    names_row_numbers,
    names_samples,
    only_describes_gene,
    stem,
    summarises_samples,
)

_FEW_WORDS, _FEW_KINDS = 3, 10


@dataclass(frozen=True)
class ColumnPreview:
    """A header and some of the cells under it, without the missing ones."""

    header: str
    cells: list[str]
    numeric: bool

    @staticmethod
    def of(header: str, cells: Sequence[str]) -> "ColumnPreview":
        present = [cell for cell in cells if cell not in MISSING]
        looked_at = present[:: len(present) // 8 + 1]
        return ColumnPreview(
            header, present, bool(present) and (all(map(is_number, looked_at)) or _has_values(present))
        )

    @property
    def undecided(self) -> bool:
        """Nothing but blanks or a few words so far: values may yet follow."""
        return not self.numeric and len(set(self.cells)) <= min(_FEW_WORDS, len(self.cells) // 10)

    @property
    def whole(self) -> bool:
        return all(map(is_whole, self.cells))


def _has_values(cells: list[str]) -> bool:
    """A share of numbers, or numbers among a few words such as `ND`. The words are then errors, not annotation."""
    times = Counter(cells)
    numbers = [cell for cell in times if resembles_number(cell)]
    words = len(times) - len(numbers)
    return 5 * sum(times[cell] for cell in numbers) > len(cells) or words <= min(_FEW_WORDS, len(numbers) - 1)


def counts_rows(column: ColumnPreview) -> bool:
    cells = column.cells
    return cells[:1] in (["0"], ["1"]) and all(cell == str(n) for n, cell in enumerate(cells, int(cells[0])))


def notation_of(table: Table, columns: Sequence[Sequence[str]], layout: Layout) -> Notation:
    """From the first cells of the `columns` of values."""
    if decimal := layout.decimal or table.decimal:
        return Notation(decimal, certain=layout.decimal is not None)
    cells = (cell for column in columns[:200] for cell in column[:500])
    return detect_notation(table.name, cells, semicolons=table.semicolons)


def guess_ids(columns: list[ColumnPreview], places: list[int]) -> int | None:
    """A few repeated words are no IDs, whatever their header, if a column of numbers tells the rows apart."""
    best = _likeliest_ids(columns, places)
    if best is None or len(set(columns[best].cells)) > min(_FEW_KINDS, len(columns[best].cells) // 3):
        return best
    numeric = [
        place for place in places if columns[place].numeric and not only_describes_gene(columns[place].header)
    ]
    stems = Counter(stem(columns[place].header) for place in numeric)

    def identifies(place: int) -> bool:
        column = columns[place]
        # Under an unknown header, they must stand in front of columns that are clearly of another kind.
        apart = stems[stem(column.header)] == 1 and all(
            stems[stem(columns[other].header)] > 1 or not columns[other].whole for other in numeric[1:]
        )
        unique = column.whole and len(set(column.cells)) == len(column.cells) >= len(columns[best].cells)
        first = place == numeric[0] and place < len(columns) - 1
        return unique and (names_ids(column.header) or (first and apart))

    return next(filter(identifies, numeric), best)


def _likeliest_ids(columns: list[ColumnPreview], places: list[int]) -> int | None:
    if not places:
        return None
    first = columns[places[0]]
    texts = [place for place in places if columns[place].cells and not columns[place].numeric]
    named = [
        p
        for p in places
        if columns[p].header and (names_ids(columns[p].header) or names_samples(columns[p].header))
    ]
    distinct = [place for place in texts if 2 * len(set(columns[place].cells)) > len(columns[place].cells)]
    better = max(
        [*named, *distinct],
        key=lambda p: (len(set(columns[p].cells)), p in distinct, p in named, -p),
        default=None,
    )
    if places[0] in named[:1] and not counts_rows(first):
        return places[0]
    of_kinds = not first.numeric and 5 * len(set(first.cells)) <= len(first.cells)
    if (describes_gene(first.header) or of_kinds) and better is not None:
        return better
    if not first.numeric:
        return places[0]
    if counts_rows(first) and len(places) > 1:
        return better if better is not None and (better == places[1] or better in named) else places[0]
    unnamed_ids = any(not columns[place].header for place in distinct)
    if len(places) > 1 and (
        not first.header
        or (not named and not unnamed_ids and _could_be_numeric_ids(first, columns, places[1:]))
    ):
        return places[0]
    return better


def _could_be_numeric_ids(first: ColumnPreview, columns: list[ColumnPreview], others: list[int]) -> bool:
    """Distinct whole numbers under a header that is unlike the samples': Entrez IDs, say."""
    if not first.whole or len(set(first.cells)) < 0.95 * len(first.cells) or "0" in first.cells:
        return False
    return all(stem(columns[place].header) != stem(first.header) for place in others)


def guess_samples(columns: list[ColumnPreview], places: list[int]) -> set[int]:
    def known(column: ColumnPreview) -> bool:
        if names_position(column.header):
            return not (column.numeric and any("." in cell for cell in column.cells))
        numbers_rows = names_row_numbers(column.header) and counts_rows(column)
        return (
            numbers_rows
            or describes_gene(column.header)
            or (bool(column.header) and names_ids(column.header))
        )

    unknown = [place for place in places if not known(columns[place])]
    numeric = [place for place in unknown if columns[place].numeric]
    if len(numeric) > 1:
        numeric = [place for place in numeric if not summarises_samples(columns[place].header)]
    # Where all columns are ratios or means, those are the samples.
    if len(plain := [place for place in numeric if not is_statistic(columns[place].header)]) > 1:
        numeric = plain
    samples = _without_outsiders(columns, _main_run(columns, places, numeric))
    if not samples:
        return set()
    # An empty column among the samples is a failed sample; text under a replicate's name is an error.
    stems = {stem(columns[place].header) for place in samples}
    empty = {place for place in unknown if not columns[place].cells and place > samples[0]}
    alike = {place for place in unknown if stem(columns[place].header) in stems and columns[place].header}
    return {*samples, *empty, *alike}


def _main_run(columns: list[ColumnPreview], places: list[int], numeric: list[int]) -> list[int]:
    """Leave out numeric columns that lie among the text columns in front of the samples."""
    candidates = set(numeric)
    parted = groupby(places, key=lambda place: bool(columns[place].cells) and not columns[place].numeric)
    runs = [[place for place in run if place in candidates] for is_text, run in parted if not is_text]
    main = max(runs, key=len, default=[])
    if 3 * len(main) <= 2 * len(numeric):
        return numeric
    return [place for place in numeric if place >= main[0]]


def _without_outsiders(columns: list[ColumnPreview], places: list[int]) -> list[int]:
    """Leave out large whole numbers beside log values: IDs or positions under a header we do not know."""
    whole = [place for place in places if columns[place].whole]
    rest = sorted(set(places).difference(whole))
    if not whole or len(rest) < 2:
        return places
    typical = median(_digits(columns[place]) for place in rest)
    outsiders = {
        place for place in whole if len(columns[place].cells) >= 10 and _digits(columns[place]) >= typical + 2
    }
    return [place for place in places if place not in outsiders]


def _digits(column: ColumnPreview) -> float:
    """The usual number of digits before the decimal mark."""
    return median(len(cell.lstrip("-").replace(",", ".").partition(".")[0]) for cell in column.cells)
