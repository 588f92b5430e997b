"""Signals, and the rules that turn a signal and its mixture into a keep or remove decision."""

from mixsieve.filtering.rules import (
    REASONS,
    Selection,
    by_auto,
    by_components,
    by_kmeans,
    by_percent,
    by_threshold,
    by_top3,
    keep_all,
    keep_detected,
    keep_usable,
)
from mixsieve.filtering.signals import (
    SIGNAL_LABELS,
    Signal,
    SignalName,
    compute_signal,
    ready_made_signal,
    variance_signal,
)

__all__ = [
    "REASONS",
    "SIGNAL_LABELS",
    "Selection",
    "Signal",
    "SignalName",
    "by_auto",
    "by_components",
    "by_kmeans",
    "by_percent",
    "by_threshold",
    "by_top3",
    "compute_signal",
    "keep_all",
    "keep_detected",
    "keep_usable",
    "ready_made_signal",
    "variance_signal",
]
