"""From p-values to q-values, with or without weights."""

from mixsieve.fdr.qvalues import estimate_null_share, q_values
from mixsieve.fdr.weights import learn_weights

__all__ = ["estimate_null_share", "learn_weights", "q_values"]
