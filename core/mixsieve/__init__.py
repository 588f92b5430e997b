"""MixSieve finds the genes and pathways that differ between samples. See docs/library.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mixsieve._version import __version__ as __version__
from mixsieve.errors import Cancelled as Cancelled
from mixsieve.errors import InputError as InputError

if TYPE_CHECKING:
    from mixsieve.analysis import Analysis as Analysis
    from mixsieve.analysis import Settings as Settings
    from mixsieve.analysis.enrichment import pathways_in as pathways_in
    from mixsieve.api import build_reference as build_reference
    from mixsieve.api import compare as compare
    from mixsieve.api import filter_genes as filter_genes
    from mixsieve.api import load_example as load_example
    from mixsieve.api import rerun as rerun
    from mixsieve.mixture import fit_mixture as fit_mixture
    from mixsieve.reference import Reference as Reference
    from mixsieve.reference import read_reference as read_reference
    from mixsieve.report.folder import save as save
    from mixsieve.selector import MixtureSelector as MixtureSelector

# Loaded on first use, so that the app's window is up before NumPy is, and no command waits for scikit-learn.
_HOMES = {
    "Analysis": "analysis",
    "MixtureSelector": "selector",
    "Reference": "reference",
    "Settings": "analysis",
    "build_reference": "api",
    "compare": "api",
    "filter_genes": "api",
    "fit_mixture": "mixture",
    "load_example": "api",
    "pathways_in": "analysis.enrichment",
    "read_reference": "reference",
    "rerun": "api",
    "save": "report.folder",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mixsieve' has no attribute {name!r}")
    return getattr(import_module(f"mixsieve.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*_HOMES, "Cancelled", "InputError", "__version__"]
