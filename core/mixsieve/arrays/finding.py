"""The layout that CEL files need: which chip they name, and whether its file lies beside them."""

from contextlib import suppress
from pathlib import Path

from mixsieve.arrays.cel import read_cel
from mixsieve.io.vocabulary import letters


def chip_and_layout(cel: Path) -> tuple[str, Path | None]:
    """The chip's name, empty if the array does not record it; and a layout named for it, in the array's folder."""
    chip = read_cel(cel).chip
    # Makers and packagers differ in their punctuation: `HG_U95Av2` has `HG-U95Av2_probe_tab`.
    starts = tuple(letters(chip) + kind for kind in ("cdf", "probe"))
    with suppress(OSError):
        named = [path for path in cel.parent.iterdir() if chip and letters(path.name).startswith(starts)]
        return chip, min(filter(Path.is_file, named), default=None)
    return chip, None
