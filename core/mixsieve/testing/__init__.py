"""Variance priors and test statistics. `METHODS` is their registry."""

from mixsieve.testing.registry import METHODS, Method, Trial
from mixsieve.testing.scores import Scores, student, welch

__all__ = ["METHODS", "Method", "Scores", "Trial", "student", "welch"]
