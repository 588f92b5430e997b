"""Whether arrays belong with each other and with a layout. A wrong layout gives plausible nonsense."""

import re
from itertools import accumulate

import numpy as np

from mixsieve.arrays.cel import Cel
from mixsieve.arrays.chip import ChipLayout
from mixsieve.errors import InputError
from mixsieve.numeric import Floats, Integers

# Random groups of cells agree to 0.00 ± 0.01 at this many probe sets; real ones reach 0.3 or more.
LEAST_AGREEMENT = 0.05
LEAST_SETS_TO_JUDGE = 200


def check_same_chip(cel: Cel, name: str, first: Cel, first_name: str) -> None:
    named_apart = cel.chip and first.chip and _words(cel.chip)[-1:] != _words(first.chip)[-1:]
    if named_apart or (cel.columns, cel.rows) != (first.columns, first.rows):
        raise InputError(
            f"The arrays are of different chips: `{first_name}` is {_chip_of(first)}, but `{name}` is "
            f"{_chip_of(cel)}. Process each chip's arrays separately."
        )


def check_layout(cel: Cel, name: str, layout: ChipLayout, layout_name: str) -> None:
    """Compare the grids, and the chips' names where both files give one."""
    grid = (cel.columns, cel.rows)
    cure = "Choose the CDF file or probe table of that chip."
    if layout.grid is None:
        x, y = layout.pm[:, 0].max(), layout.pm[:, 1].max()
        if x < cel.columns and y < cel.rows:
            return
        claim = f"has probes as far as x = {x}, y = {y}"
    else:
        claim = f"describes {_describe(layout.chips[0] if layout.chips else '', *layout.grid)}"
        if layout.grid == grid:
            if not (cel.chip and layout.chips) or names_chip(layout, cel.chip):
                return
            cure += f" If this is a custom CDF for it, its chip name must start with `{cel.chip}_`."
    raise InputError(
        f"`{layout_name}` is the wrong layout: it {claim}, but `{name}` is {_chip_of(cel)}. {cure}"
    )


def names_chip(layout: ChipLayout, chip: str) -> bool:
    """Custom CDFs drop punctuation and add words: `HGU133Plus2_Hs_ENTREZG` is for `HG-U133_Plus_2`."""
    return any(whole in _words(name) for name in layout.chips for whole in _words(chip)[-1:])


def probe_agreement(pm: Floats, sizes: Integers) -> float:
    """The share of one array's log variance that probe sets explain, beyond chance (adjusted R²)."""
    centred = np.log1p(pm)
    centred -= centred.mean()
    total = np.square(centred).sum()
    between = (np.add.reduceat(centred, np.cumsum(sizes) - sizes) ** 2 / sizes).sum()
    spare = len(pm) - len(sizes)
    return float(1 - (1 - between / total) * (len(pm) - 1) / spare) if spare and total else 1.0


def check_agreement(best: float, cel: Cel, layout: ChipLayout, layout_name: str) -> None:
    """Where no name vouches for a layout, the best array's `probe_agreement` must."""
    if (
        best < LEAST_AGREEMENT
        and len(layout.sizes) >= LEAST_SETS_TO_JUDGE
        and not names_chip(layout, cel.chip)
    ):
        raise InputError(
            f"`{layout_name}` is the wrong layout: on every array, the probes that it puts in one set are no "
            f"more alike than cells picked at random. Each array is {_chip_of(cel)}. "
            "Choose the CDF file or probe table of that chip."
        )


def _words(chip: str) -> list[str]:
    """`HG-U133A_2` gives `hg`, `hgu133a`, `hgu133a2`."""
    return list(accumulate(re.findall(r"[a-z0-9]+", chip[:200].lower())))


def _chip_of(cel: Cel) -> str:
    return _describe(cel.chip, cel.columns, cel.rows)


def _describe(chip: str, columns: int, rows: int) -> str:
    return f"`{chip}` ({columns} × {rows} cells)" if chip else f"a chip of {columns} × {rows} cells"
