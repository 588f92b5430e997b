"""The core's sentences as the app shows them."""

from mixsieve.analysis import METHODS, Analysis
from mixsieve.analysis.comparison import Comparison
from mixsieve.errors import InputError
from mixsieve.support import messages
from mixsieve.support.messages import Option
from mixsieve.support.text import capitalised

ALLOWANCES = {"blocks": "Pairs or batches", "covariates": "Measurements", "subject": "Same subject"}
"""The captions of the controls that say what to allow for."""
NO_SAMPLES = "This file has one value a gene, and no samples to compare."
SCALES = {
    "log2": "Log2",
    "log10": "Log10",
    "ln": "Natural log",
    "ct": "qPCR Ct",
    "linear": "Linear",
    "counts": "Counts",
    "protein": "Protein intensities",
}
SIGNALS = {
    "mean": "Mean expression",
    "log-variance": "Variance of log2 values",
    "linear-variance": "Variance of linear values",
}
RULES = {
    "weights": "No cut",
    "auto": "Cut the background",
    "top3": "Keep the top 3 components",
    "kmeans": "Split by k-means",
    "components": "Components, by hand",
    "threshold": "Threshold, by hand",
    "percent": "Percentage, by hand",
    "detection": "Detection calls (MAS 5.0)",
    "pvac": "Probe agreement (PVAC)",
    "ini": "Informative probe sets (I/NI)",
    "none": "Keep every gene",
}
METHOD_NAMES = {"mixsieve": "MixSieve", "limma": "limma"}
_CONTROLS = {
    "fdr": "The false discovery rate",
    "kappa": "Kappa",
    "percent": "The percentage",
    **{name: f"“{caption}”" for name, caption in ALLOWANCES.items()},
}


def worded(text: str) -> str:
    """With the app's controls for options, and quotation marks for the backticks around the user's own names."""
    pieces = messages.worded(text, _as_control).split("`")
    return "".join(f"“{piece}”" if place % 2 else piece for place, piece in enumerate(pieces))


def _as_control(named: Option) -> str:
    if named.name in ("normalize", "normalize_to"):
        return "“Normalisation”, under Open"
    if named.name == "scale" and named.value:
        return f"“{SCALES[named.value]}” as the “Scale”, under Open"
    if named.name in ("scale", "layout.measure"):
        return f"“{named.name.removeprefix('layout.').title()}”, under Open"
    if named.aside and named.name not in ALLOWANCES:
        return ""
    if named.name.startswith("layout."):
        return "the reading options"
    if named.name == "subject" and named.value:
        return f"“None” under {_CONTROLS['subject']}"
    if named.name == "method" and named.value:
        return f"“{METHOD_NAMES[named.value]}” as the “Method”, under Results"
    if named.name == "test" and named.value:
        return f"the {METHODS[named.value].label}"
    return _CONTROLS.get(named.name) or messages.in_plain_words(named)


def sentence(clause: str) -> str:
    return worded(f"{capitalised(clause)}.")


def explain(error: BaseException) -> str:
    if isinstance(error, InputError):
        return worded(error.message)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Close other programs, or use a larger machine."
    return f"MixSieve hit a fault of its own ({type(error).__name__}: {error}). Your analysis is as it was."


def gain(analysis: Analysis, comparison: Comparison) -> str:
    """What the cut on screen was worth or, with no cut, what limma finds."""
    if not analysis.selection.cuts:
        limma = analysis.limma
        return f"({limma.name} finds {limma.finds(comparison)[0]:,})" if limma else ""
    return f"({comparison.unfiltered_discoveries:,} without {'weights or ' if analysis.weighting else ''}a filter)"
