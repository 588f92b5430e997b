"""The design of an experiment, the hypotheses on it, and each gene's linear fit."""

from mixsieve.model.design import Contrast, Design
from mixsieve.model.linear import Effects, fit_effects

__all__ = ["Contrast", "Design", "Effects", "fit_effects"]
