"""How the methods do: on simulated experiments, against known truth, and at every cut."""

from mixsieve.evaluation.contenders import CONTENDERS
from mixsieve.evaluation.replication import replicate
from mixsieve.evaluation.scoring import FDR_GRID, Score, score
from mixsieve.evaluation.simulation import Scenario, planted_in
from mixsieve.evaluation.sweeping import Sweep, sweep
from mixsieve.evaluation.trials import Trials, against_truth, simulate
from mixsieve.evaluation.truth import read_truth

__all__ = [
    "CONTENDERS",
    "FDR_GRID",
    "Scenario",
    "Score",
    "Sweep",
    "Trials",
    "against_truth",
    "planted_in",
    "read_truth",
    "replicate",
    "score",
    "simulate",
    "sweep",
]
