"""The design of an experiment, the hypotheses on it, and each gene's linear fit."""

from mixsieve.model.design import Contrast, Design
from mixsieve.model.effects import Effects
from mixsieve.model.hypotheses import Hypothesis, hypotheses_of
from mixsieve.model.linear import Fit, fit_model
from mixsieve.model.variables import Factor, Measure

__all__ = [
    "Contrast",
    "Design",
    "Effects",
    "Factor",
    "Fit",
    "Hypothesis",
    "Measure",
    "fit_model",
    "hypotheses_of",
]
