"""From the values as they came in to those of one known scale, with NaN for every missing one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from mixsieve.data import Matrix, Scale, ScaleGuess, detect_scale
from mixsieve.data.declared import TO_LOG2
from mixsieve.data.scale import NAMES, missing_codes
from mixsieve.errors import ChoiceError
from mixsieve.support.messages import Message, option
from mixsieve.support.numeric import Floats, take_columns


@dataclass(frozen=True)
class Given:
    """What the values were as they came in."""

    scale: Scale
    reason: str
    ratios: bool = False
    """Whether they are ratios to a control, so that a gene's mean is not its level."""
    base_assumed: bool = False
    """Whether those are logarithms whose base nobody stated."""
    missing: Mapping[float, int] = field(default_factory=dict)
    """The numbers that stood for a missing value, each with its number of cells."""

    @property
    def logged(self) -> bool:
        return self.scale in TO_LOG2


def scaled(
    matrix: Matrix, samples: Sequence[str], scale: Scale | Literal["auto"], judged_with: Collection[str] = ()
) -> tuple[Floats, Given]:
    """Those samples' values, with logarithms to the base 2 and protein intensities above 0.

    No column but theirs and those that they are `judged_with` has a say in the scale.
    """
    values, missing = take_columns(matrix.values, matrix.columns_of(samples)), {}
    guess = ScaleGuess(None, "It was set by hand.")
    if scale == "auto":
        judged = sorted({*samples, *judged_with})
        wider = len(judged) > len(samples)
        guess = detect_scale(
            matrix, take_columns(matrix.values, matrix.columns_of(judged)) if wider else values
        )
        if guess.scale is None:
            question = Message(f"The scale of `{matrix.name}` is not clear. {guess.reason}")
            for likely in guess.likely:
                question += f" For {NAMES[likely]}, use " + option("scale", likely) + "."
            raise ChoiceError(question, guess.likely)
        scale = guess.scale
    for code in missing_codes(values, abs(TO_LOG2.get(scale, 1))):
        if code or scale in TO_LOG2:
            values[coded := values == code] = np.nan
            missing[code] = int(coded.sum())
    if scale == "protein" and (unseen := values <= 0).any():
        values[unseen], missing[0] = np.nan, int(unseen.sum())
    if TO_LOG2.get(scale, 1) != 1:
        values *= TO_LOG2[scale]
    # Some two-channel series hold each sample's own intensities.
    declared = matrix.declared.ratios and bool(np.mean(values < (0 if scale in TO_LOG2 else 1)) > 0.1)
    assumed = declared and scale == "log2" and bool(guess.scale) and not matrix.declared.scale
    return values, Given(scale, guess.reason, declared or guess.ratios, assumed, missing)
