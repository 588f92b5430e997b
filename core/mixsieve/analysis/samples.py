"""From the sample sheet and the settings to the samples that are analysed, and their design."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from mixsieve.analysis.settings import Settings
from mixsieve.analysis.study import Study
from mixsieve.data import Matrix, SampleSheet
from mixsieve.data.names import find_name
from mixsieve.data.sheet import sheet_cells
from mixsieve.errors import InputError
from mixsieve.messages import aside
from mixsieve.model import Design
from mixsieve.preparation import Expression, prepare
from mixsieve.text import count, quoted


def choose_samples(study: Study, settings: Settings) -> tuple[tuple[str, ...], Design | None]:
    """The samples in the order of their names, and their design if there is a contrast."""
    matrix = study.matrix
    excluded = excluded_samples(study, settings)
    if not settings.contrasts:
        samples = tuple(sorted(set(matrix.samples) - excluded))
        if not samples:
            raise InputError(f"Every sample of `{matrix.name}` is left out. Keep at least one.")
        return samples, None
    sheet = _sheet(study)
    groups = sheet.column(settings.group)
    level = partial(_level, sheet, settings.group)
    contrasts = tuple((level(case), level(control)) for case, control in settings.contrasts)
    compared = {group for contrast in contrasts for group in contrast}
    _check_spelling(sheet, settings.group, compared, set(groups) - compared)
    rows = [row for row, name in enumerate(sheet.samples) if groups[row] in compared and name not in excluded]
    _check_join(sheet, matrix, [sheet.samples[row] for row in rows])
    rows.sort(key=sheet.samples.__getitem__)
    blocks = {name: _block(sheet, name, rows) for name in settings.blocks}
    return tuple(sheet.samples[row] for row in rows), Design(
        tuple(groups[row] for row in rows), contrasts, blocks
    )


def excluded_samples(study: Study, settings: Settings) -> set[str]:
    known = list(dict.fromkeys([*study.matrix.samples, *(study.sheet.samples if study.sheet else ())]))
    return {
        known[find_name(name, known, owner=study.matrix.name, kind="sample")] for name in settings.exclude
    }


def samples_of_group(study: Study, column: str, group: str) -> list[str]:
    sheet = _sheet(study)
    level = _level(sheet, column, group)
    return [sample for sample, cell in zip(sheet.samples, sheet.column(column), strict=True) if cell == level]


def prepare_samples(
    study: Study, settings: Settings, samples: Sequence[str], groups: Sequence[str] = ()
) -> Expression:
    """Those samples' log2 values, as the settings ask for them."""
    of_scale = partial(
        prepare, study.matrix, samples, groups=groups, quantile=settings.normalize == "quantile"
    )
    if study.files("cdf") and settings.scale == "auto":
        return replace(of_scale(scale="log2"), scale_reason="RMA gives log2 values.")
    return of_scale(scale=settings.scale)


def _sheet(study: Study) -> SampleSheet:
    if study.sheet is None:
        raise InputError(
            f"`{study.matrix.name}` does not say which group each sample is in. Give a sample sheet"
            + aside("samples")
            + ", with the columns `sample` and `group`."
        )
    return study.sheet


def _check_join(sheet: SampleSheet, matrix: Matrix, analysed: Sequence[str]) -> None:
    """A sheet that has all of the matrix's samples may have more, as GEO's do, if those are not analysed."""
    if set(matrix.samples) <= set(sheet.samples):
        sheet = sheet.only([*matrix.samples, *analysed])
    sheet.positions_in(matrix)


def _level(sheet: SampleSheet, column: str, name: str) -> str:
    if sheet_cells([name]) == ("",):
        raise InputError(f"`{name}` means a missing value in a sample sheet. Give that group another name.")
    levels = sorted(set(sheet.column(column)) - {""})
    return levels[find_name(name, levels, owner=sheet.name, kind=f"`{column}` called")]


def _block(sheet: SampleSheet, name: str, rows: list[int]) -> tuple[str, ...]:
    cells = sheet.column(name)
    if blank := [sheet.samples[row] for row in rows if not cells[row]]:
        raise InputError(
            f"`{sheet.name}` gives no `{name}` for {count(len(blank), 'sample')}: {quoted(blank)}. "
            "Fill that in, or leave those samples out" + aside("exclude") + "."
        )
    labels = tuple(cells[row] for row in rows)
    _check_spelling(sheet, name, set(labels), set(labels))
    return labels


def _check_spelling(sheet: SampleSheet, column: str, used: set[str], others: set[str]) -> None:
    """`Control` beside `control` is nearly always a slip, which would quietly drop or split samples."""
    spellings = {name.strip().casefold(): name for name in sorted(used)}
    for other in sorted(others):
        if (name := spellings.get(other.strip().casefold(), other)) != other:
            raise InputError(
                f"The column `{column}` of `{sheet.name}` has both `{name}` and `{other}`. "
                "If they are the same, spell them alike; if not, give them clearly different names."
            )
