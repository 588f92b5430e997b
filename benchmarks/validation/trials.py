"""Scenarios as `mixsieve evaluate` runs them, with R's peers on the same draws."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np
from joblib import Parallel, delayed
from validation import in_r
from validation.studies import STUDIES, planted

from mixsieve.analysis import Settings
from mixsieve.evaluation import Scenario, simulate
from mixsieve.evaluation.simulation import CONTRAST


@dataclass(frozen=True)
class Trial:
    study: str
    """Empty for the paper's simulation."""
    per_group: int
    shape: dict = field(default_factory=dict)

    @property
    def scenario(self) -> Scenario:
        if not self.study:
            return Scenario(genes=7000, per_group=self.per_group, **self.shape)
        return planted(self.study, self.per_group, **self.shape)

    @property
    def aside(self) -> bool:
        return bool(self.study) and STUDIES[self.study].aside

    @property
    def flawed(self) -> bool:
        return "flaw" in self.shape or "spread" in self.shape

    @property
    def sizes(self) -> str:
        return f"{self.per_group} v {self.shape.get('controls', self.per_group)}"

    @property
    def peers(self) -> tuple[str, ...]:
        return in_r.COUNT_PEERS if self.scenario.scale == "counts" else in_r.ARRAY_PEERS

    def ours(self, runs: int) -> np.ndarray:
        """Each run's discoveries, false discovery proportion and sensitivity."""
        trials = simulate(self.scenario, runs=runs, methods=["default"])
        return np.array(
            [
                trials.values("default", name)
                for name in ("discoveries", "false_discovery_proportion", "sensitivity")
            ]
        )

    def theirs(self, runs: int, peer: str = "") -> np.ndarray:
        """The same of a peer, by default the first, on the same draws without the flaw."""
        scenario, truths = replace(self.scenario, flaw="none", spread=1), []

        def draws():
            for run in range(runs):
                study, truth = scenario.draw(np.random.default_rng([1, run]))
                truths.append(truth)
                yield study

        settings = Settings(contrasts=[CONTRAST], scale=scenario.scale)
        listed = np.array(in_r.lists(peer or self.peers[0], draws(), settings)) != 0
        size, true = listed.sum(axis=1), (listed & truths).sum(axis=1)
        return np.array(
            [size, (size - true) / np.maximum(size, 1), true / np.maximum(np.sum(truths, axis=1), 1)]
        )


def on_all_cores(work: Callable, jobs: Iterable) -> list:
    return Parallel(-1)(delayed(work)(job) for job in jobs)
