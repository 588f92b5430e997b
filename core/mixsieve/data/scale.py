"""What kind of numbers a matrix holds: what its file declares, checked against the values."""

import re
from dataclasses import dataclass

import numpy as np

from mixsieve.data.declared import TO_LOG2, Scale
from mixsieve.data.ids import UNIPROT
from mixsieve.data.matrix import Matrix
from mixsieve.support.numeric import Floats, by_level, row_moments

# 2^40 is beyond any scanner or sequencer, and most mass spectrometers; nearly any of them passes 2^6.
_HIGHEST_LOG, _LOWEST_TOP = 40.0, 6.0
# No logarithm of an abundance passes the first, and no log10 of a read count or of a protein's intensity the others.
_HIGHEST_LOG_TPM, _HIGHEST_LOG10_COUNT, _HIGHEST_LOG10 = 24.0, 8.0, 13.0
# Half of a qPCR's wells need more cycles than the first, even after preamplification, and none the second.
_USUAL_CYCLES, _MOST_CYCLES = 12.0, 60.0
_PANEL_GENES = 1000
_JUDGED_VALUES, _FEWEST_JUDGED_GENES = 500_000, 2000
_CODES = (88, 99, 666, 888, 999, 9999, 99999)
_UNIPROT = re.compile(rf"(sp\||tr\|)?({UNIPROT})\b")
NAMES: dict[Scale, str] = {
    "log2": "log2 values",
    "log10": "log10 values",
    "ln": "natural logarithms",
    "ct": "Ct values",
    "linear": "unlogged values",
    "counts": "counts",
    "protein": "protein intensities",
}


@dataclass(frozen=True)
class ScaleGuess:
    """`reason` is a sentence for the user. `scale` is None if the values could be of several kinds."""

    scale: Scale | None
    reason: str
    ratios: bool = False
    """Whether the values look like ratios to a control, whatever the file declares."""
    likely: tuple[Scale, ...] = ()
    """The kinds to ask about, if there is no `scale`."""


def missing_codes(values: Floats, to_log2: float = 1) -> list[float]:
    """The numbers, such as −99, that stand for a missing value: the usual codes, far from all other values."""
    ends = {float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))}
    suspects = sorted(end for end in ends if abs(end) in _CODES or end in (0, -1))
    # Beside 0 or −1, the other values must be logarithms, which counts are too high for.
    if not suspects or (max(ends) > _log_ceiling(np.inf) and all(abs(end) <= 1 for end in suspects)):
        return []
    others = np.isin(values, suspects, invert=True)
    lowest = np.fmin.reduce(values, axis=None, where=others, initial=np.inf)
    highest = np.fmax.reduce(values, axis=None, where=others, initial=-np.inf)
    logs = -_HIGHEST_LOG <= lowest <= highest <= _log_ceiling(lowest) and bool((values[others] % 1 > 0).any())
    return [
        code
        for code in suspects
        if (code < -1 and lowest >= 0) or (logs and (abs(code) > 1 or to_log2 * lowest > _LOWEST_TOP))
    ]


def detect_scale(matrix: Matrix, values: Floats | None = None) -> ScaleGuess:
    """Judge a matrix by some of its columns, or by all. Neither row nor column order matters."""
    values = matrix.values if values is None else values
    rows = values[by_level(values, max(_FEWEST_JUDGED_GENES, _JUDGED_VALUES // max(values.shape[1], 1)))]
    rows[np.isin(rows, missing_codes(rows) if rows.size else [])] = np.nan
    seen, declared = rows[~np.isnan(rows)], matrix.declared
    if not len(seen):
        return ScaleGuess("log2", "There are no values to judge by.")
    span = f"The values run from {_plain(seen.min())} to {_plain(seen.max())}"
    said = f"{declared.by} has them as {NAMES[declared.scale]}" if declared.scale else ""
    if declared.scale not in TO_LOG2 and _are_fold_changes(rows, seen):
        return ScaleGuess("linear", f"{span}, and lie near 1 for most genes, as unlogged ratios do.", True)
    if seen.max() < _MOST_CYCLES and (declared.scale == "ct" or _may_be_cycles(matrix, rows, seen)):
        sign = f"and {said}" if declared.scale == "ct" else "as qPCR cycles do"
        return ScaleGuess(None, f"{span}, {sign}, which fall as expression rises.", likely=("ct", "log2"))
    if found := _unlogged(matrix, seen):
        # Small whole numbers are counts of spectra, whatever the table, and no count is negative.
        belied = (declared.scale, found[0]) == ("protein", "counts") or (
            declared.scale == "counts" and seen.min() < 0
        )
        if declared.scale and declared.scale not in TO_LOG2 and not belied:
            return ScaleGuess(declared.scale, f"{span}, and {said}.")
        return ScaleGuess(found[0], f"{span}{found[1]}.")
    if declared.scale in TO_LOG2:
        return ScaleGuess(declared.scale, f"{span}, and {said}.", _are_log_ratios(rows))
    if seen.min() >= 0 and np.ptp(seen) > 0:
        if declared.scale == "linear" and seen.max() > _HIGHEST_LOG_TPM:
            return ScaleGuess("linear", f"{span}, and {said}.")
        if declared.scale == "linear" and len(values) < _PANEL_GENES:
            return ScaleGuess(None, f"{span}, as logarithms do, but {said}.", likely=("linear", "log2"))
    ratios = _are_log_ratios(rows)
    if not ratios and (sign := _unlike_log2(rows, seen, declared.scale)):
        return ScaleGuess(None, f"{span}, {sign}.", likely=("log10", "log2", "linear"))
    return ScaleGuess("log2", f"{span}, as logarithms do.", ratios)


def _log_ceiling(lowest: float) -> float:
    """Intensities in a small unit may pass the usual limit, but then the lowest is high too: none spans 2^30."""
    return float(np.clip(lowest + 30, _HIGHEST_LOG, 50))


def _may_be_cycles(matrix: Matrix, rows: Floats, seen: Floats) -> bool:
    """Cycles share their range with the log2 of a mass spectrometer's intensities, but there high means faint."""
    if matrix.declared.scale not in (None, "protein") or np.median(seen) < _USUAL_CYCLES:
        return False
    if seen.min() < 0 or not (seen % 1).any():
        return False
    # Wells that never rose are given the last cycle.
    if seen.max() % 1 == 0 and np.count_nonzero(seen == seen.max()) > max(2, len(seen) / 1000):
        return True
    # Faint genes are the noisy ones. Where the noise does not show which end they are at, the size and names decide.
    means, noise = _levels_and_noise(rows)
    if len(set(means)) > 1 and len(set(noise)) > 1:
        rising = np.corrcoef(np.searchsorted(np.sort(means), means), np.searchsorted(np.sort(noise), noise))
        if abs(rising[0, 1]) > 0.2 + 2 / np.sqrt(len(means)):
            return bool(rising[0, 1] > 0)
    return len(matrix.ids) < _PANEL_GENES and not (matrix.declared.scale or _has_protein_ids(matrix))


def _unlike_log2(rows: Floats, seen: Floats, declared: Scale | None) -> str:
    """The sign, if any, that logarithms are to a larger base, which shrinks their top, spread and noise alike."""
    lowest, top = seen.min(), seen.max()
    if len(seen) < 200 or not lowest < top < _HIGHEST_LOG10:
        return ""
    if np.mean(seen < 0) < 0.1 and (top < _HIGHEST_LOG10_COUNT or declared == "protein"):
        return "which is low for log2 values"
    # The lowest value may stand for all that was not seen.
    means, noise = _levels_and_noise(np.where(rows > lowest, rows, np.nan))
    if not len(means):
        return ""
    # In log2, genes' levels have an SD of 1.4 to 3.6, and their noise is 0.1 to 1. Centred genes have no levels.
    spread, usual = means.std(), np.median(noise)
    narrow = 2 * usual < spread < 1.25 and spread * usual < 0.25
    return "and differ less than log2 values do, between genes and between samples" if narrow else ""


def _levels_and_noise(rows: Floats) -> tuple[Floats, Floats]:
    """The mean and SD of each gene that varies."""
    _, means, variances = row_moments(rows)
    return means[variances > 0], np.sqrt(variances[variances > 0])


def _has_protein_ids(matrix: Matrix) -> bool:
    return 2 * sum(map(bool, map(_UNIPROT.match, matrix.ids.tolist()))) > len(matrix.ids)


def _unlogged(matrix: Matrix, seen: Floats) -> tuple[Scale, str] | None:
    """The scale and the sign of it, unless the values could be logarithms."""
    positive, lowest = seen[seen > 0], seen.min()
    whole = bool((np.rint(seen) == seen).all())
    # A stray value among logarithms must not cause a second logarithm.
    high = np.count_nonzero(np.abs(seen) > _log_ceiling(lowest)) > max(1, len(seen) // 2000)
    if lowest >= 0 and high:
        proteins = _has_protein_ids(matrix)
        if np.mean(positive < 1000) < 0.02 and (lowest == 0 or proteins):
            return "protein", ", with hardly any small ones, as a mass spectrometer's intensities do"
        if proteins and not whole:
            return "protein", " and the IDs are those of proteins"
    if whole and lowest >= 0 and _reaches_few_reads(seen):
        return "counts", " and are whole numbers, as read counts are"
    if lowest >= 0 and seen.max() > _HIGHEST_LOG and _reaches_few_reads(seen) and _often_whole(positive):
        return "counts", " and many are whole, as estimated read counts are"
    if high:
        return "linear", ", too high for logarithms"
    # Unlogged values in small units: nine in ten lie in the lowest 4% of the range.
    tail = positive > 0.04 * min(seen.max(), _HIGHEST_LOG)
    if lowest >= 0 and len(positive) >= 200 and tail.mean() < 0.1:
        return "linear", ", most near zero and a few far above, as unlogged ones do"
    return None


def _reaches_few_reads(seen: Floats) -> bool:
    """Counts thin out to nothing; rounded intensities stop at a background, or pile up on a floor."""
    lowest = seen.min()
    return bool(lowest == 0 or (lowest <= 20 and np.mean(seen == lowest) < 0.05))


def _often_whole(positive: Floats) -> bool:
    """Reads that fit one gene alone leave its estimated count whole, which rounding cannot explain.

    Of values rounded to any number of decimals, or to four digits, a ninth as many are whole as have one decimal.
    """
    small = positive[(positive < 1000) & (positive > positive.min())]
    whole, tenths = small % 1 == 0, np.abs(10 * small - np.rint(10 * small)) < 1e-9
    return len(np.unique(small[whole])) >= 10 and whole.mean() > 0.02 and whole.sum() > 0.3 * tenths.sum()


def _are_fold_changes(rows: Floats, seen: Floats) -> bool:
    """Nearly every gene has a control, or its own mean, at about 1, and many other values are not far off."""
    if seen.min() < 0 or np.mean(seen == 0) > 0.02 or np.mean((seen > 0.5) & (seen < 2) & (seen != 1)) < 0.15:
        return False
    lowest, highest = np.fmin.reduce(rows, axis=1), np.fmax.reduce(rows, axis=1)
    return bool(np.sum((lowest < 1.25) & (highest > 0.8)) > 0.8 * np.isfinite(lowest).sum())


def _are_log_ratios(rows: Floats) -> bool:
    """The genes' means crowd around 0, and some lie well below it. Levels spread over several log2 units."""
    if not (rows < 0).any():
        return False
    counts, means, variances = row_moments(rows)
    if not (varied := variances > 0).any():
        return False
    low, middle, high = np.quantile(means[varied], [0.25, 0.5, 0.75])
    below = means[varied] < -3.5 * np.sqrt(np.median(variances[varied]) / counts[varied])
    return bool(abs(middle) < 0.5 and high - low < 1.5 and below.mean() > 0.01)


def _plain(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 and abs(value) < 1e15 else f"{value:.3g}"
