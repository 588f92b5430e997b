"""Experiments whose truth is known: the filtering paper's simulation, and effects planted in real arrays."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mixsieve.analysis import Settings, Study
from mixsieve.analysis.samples import choose_samples, prepare_samples, samples_of_group
from mixsieve.data import Matrix, SampleSheet
from mixsieve.data.limits import check_size
from mixsieve.data.matrix import texts
from mixsieve.errors import InputError
from mixsieve.messages import option
from mixsieve.mixture import MIN_VALUES
from mixsieve.numeric import Flags, Floats
from mixsieve.text import count

CONTRAST = ("case", "control")

_NOISE_VARIANCE = 0.18
_CLUMP = 50


@dataclass(frozen=True, eq=False, kw_only=True)
class Scenario:
    """How each simulated experiment is drawn."""

    noise: Literal["independent", "clumpy"] = "clumpy"
    genes: int = 50_000
    null_arrays: Floats | None = None
    """(genes, arrays) log2 values with no real difference among them. They replace `noise` and `genes`."""
    per_group: int = 5
    changed: float = 0.15
    """The share of genes that change. 0 only shuffles the labels."""
    effect: float = 1.0
    """The mean log2 change. Its SD is a quarter of that."""

    def __post_init__(self) -> None:
        if not 0 <= self.changed < 1:
            raise InputError(
                option("changed") + f" must be a share from 0 to below 1, such as 0.15, not {self.changed}."
            )
        if not 0 < self.effect <= 20:
            raise InputError(
                option("effect") + f" must be a log2 change above 0 and up to 20, not {self.effect}."
            )
        if self.per_group < 2 or self.genes < MIN_VALUES:
            raise InputError(f"A simulation needs at least 2 samples a group and {MIN_VALUES} genes.")
        check_size("the simulation", self.genes, 2 * self.per_group)
        if self.null_arrays is not None and (have := self.null_arrays.shape[1]) < 2 * self.per_group:
            raise InputError(
                f"Two groups of {self.per_group} need {2 * self.per_group} null arrays, but the matrix has "
                f"{count(have, 'array')} to draw from. Lower "
                + option("per_group")
                + ", or give more arrays."
            )

    def draw(self, random: np.random.Generator) -> tuple[Study, Flags]:
        """One experiment, and which of its genes truly changed."""
        values = self._noise(random)
        truth = random.permutation(len(values)) < round(self.changed * len(values))
        effects = random.normal(self.effect, self.effect / 4, np.count_nonzero(truth))
        if self.null_arrays is not None:
            effects *= random.choice([-1, 1], len(effects))
        values[truth, : self.per_group] += effects[:, None]
        groups = tuple(group for group in CONTRAST for _ in range(self.per_group))
        samples = tuple(f"{group}_{number}" for number, group in enumerate(groups, 1))
        matrix = Matrix("the simulation", "id", texts(map(str, range(len(values)))), samples, values)
        return Study(matrix, SampleSheet("the simulation", samples, {"group": groups})), truth

    def _noise(self, random: np.random.Generator) -> Floats:
        samples = 2 * self.per_group
        if self.null_arrays is not None:
            return self.null_arrays.take(random.permutation(self.null_arrays.shape[1])[:samples], axis=1)
        shared = _NOISE_VARIANCE / 2 if self.noise == "clumpy" else 0
        variances = random.uniform(0, _NOISE_VARIANCE - shared, (self.genes, 1))
        clumps = random.normal(0, np.sqrt(shared), (self.genes // _CLUMP + 1, samples))
        return (
            random.normal(size=(self.genes, samples)) * np.sqrt(variances)
            + clumps[np.arange(self.genes) // _CLUMP]
        )


def null_arrays(study: Study, settings: Settings, group: str | None = None) -> Floats:
    """The log2 values of a study's samples, or of one group's, to plant effects in."""
    samples = choose_samples(study, settings).samples
    if group is not None:
        samples = tuple(sorted(set(samples) & set(samples_of_group(study, settings.group_columns, group))))
    values = prepare_samples(study, settings, samples).values
    # Effects go to random rows, which must not depend on the order of the file's.
    return values[np.lexsort((values[:, 0], study.id_order))]
