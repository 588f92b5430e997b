"""Which samples are compared, and what else is known about them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from mixsieve.errors import InputError
from mixsieve.numeric import Floats
from mixsieve.text import count, quoted

Contrast = tuple[str, str]
"""The case group, then the control group."""


@dataclass(frozen=True)
class Design:
    """Each sample's group and blocks (its pair, its batch), and the contrasts to test. It checks itself."""

    groups: tuple[str, ...]
    contrasts: tuple[Contrast, ...]
    blocks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for case, control in self.contrasts:
            if case == control:
                raise InputError(f"The contrast compares `{case}` with itself. Name two different groups.")
        for group, size in self.sizes.items():
            if size < 2:
                raise InputError(
                    f"The group `{group}` has {count(size, 'sample')}. A test needs at least 2 samples a "
                    "group, to tell a change from noise. Add replicates, or choose other groups."
                )
        for names in [*([name] for name in self.blocks), list(self.blocks)] if self.blocks else []:
            self._check_blocks(names)

    @property
    def sizes(self) -> dict[str, int]:
        """The number of samples of each group, in the order that the contrasts name them."""
        found = Counter(self.groups)
        return {group: found[group] for contrast in self.contrasts for group in contrast}

    @property
    def residual_df(self) -> int:
        """The degrees of freedom left to measure the noise of a gene with no missing values."""
        return len(self.groups) - int(np.linalg.matrix_rank(self.model()))

    def model(self) -> Floats:
        """The model matrix (samples, columns): one column a group, by name, then one for each block level."""
        return np.hstack([indicators(labels) for labels in (self.groups, *self.blocks.values())])

    def coefficients(self, contrast: Contrast) -> Floats:
        """The contrast over the group columns of `model`."""
        levels = np.array(sorted(set(self.groups)), dtype=object)
        signs: Floats = (levels == contrast[0]).astype(float) - (levels == contrast[1])
        return signs

    def _check_blocks(self, names: Sequence[str]) -> None:
        model = np.hstack([indicators(labels) for labels in (self.groups, *(self.blocks[n] for n in names))])
        rank = np.linalg.matrix_rank(model)
        for case, control in self.contrasts:
            signs = self.coefficients((case, control))
            asked = np.pad(signs, (0, model.shape[1] - len(signs)))
            if np.linalg.matrix_rank(np.vstack([model, asked])) > rank:
                raise InputError(
                    f"The groups `{case}` and `{control}` are confounded with {quoted(names)}: "
                    + (
                        f"no value of `{names[0]}` has samples of both groups"
                        if len(names) == 1
                        else "together these columns tell which group a sample is in"
                    )
                    + f", so a difference between the groups cannot be told from one of {quoted(names)}. "
                    "Leave that block out, knowing that the result then mixes the two, "
                    "or add samples of both groups to the same block."
                )
        if rank >= len(self.groups):
            raise InputError(
                f"The groups and {quoted(names)} explain all {len(self.groups)} samples exactly, so nothing "
                "is left to measure the noise. Use fewer blocks, or add samples."
            )


def indicators(labels: Sequence[str]) -> Floats:
    """One 0/1 column for each distinct label, in sorted order: (samples, labels)."""
    levels, codes = np.unique(np.array(labels, dtype=object), return_inverse=True)
    return np.eye(len(levels))[codes]
