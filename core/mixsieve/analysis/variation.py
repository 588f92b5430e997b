"""The hidden factors as the user sees them: how strong they are, and which columns of the sheet they follow."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mixsieve.analysis import roles
from mixsieve.data import SampleSheet
from mixsieve.errors import InputError
from mixsieve.model import Design, Factor
from mixsieve.model.checks import checked
from mixsieve.model.hidden import Factors
from mixsieve.model.linear import chance_of_effect
from mixsieve.support.numeric import Flags, Floats
from mixsieve.support.text import listed

Role = Literal["blocks", "covariates", "subject"]

SHOWN = 5
_MOST_LABELS = 100
# A column must explain this much of a factor, and chance must do so this seldom for any column and factor.
_FOLLOWS, _CHANCE = 0.25, 0.05


@dataclass(frozen=True, eq=False)
class Variation:
    """One way in which the samples vary: a hidden factor, or a principal component."""

    scores: Floats
    """One for each sample."""
    variance_share: float
    columns: tuple[str, ...]
    """Those of the sheet that it follows, the closest first."""
    sample: str | None
    """The one that makes up most of it, if any."""
    role: Role | None = "blocks"
    """How the closest column can be allowed for. One that lies within the groups cannot be a block."""

    @property
    def follows(self) -> str:
        if self.columns:
            return listed(f"the column {name}" for name in self.columns[:3])
        return f"the sample {self.sample}" if self.sample else "no column of the sheet"


def strongest_factors(factors: Factors, design: Design, sheet: SampleSheet) -> tuple[Variation, ...]:
    """The strongest factors."""
    known = Design(
        samples=design.samples,
        blocks=(design.cells, *design.blocks),
        covariates=(*design.covariates, *filter(None, [design.trend])),
    )
    sheet = sheet.only(design.samples).in_order()
    return tuple(
        replace(each, role=_role(design, sheet, each.columns[0])) if each.columns else each
        for each in variations_among(factors.scores[:SHOWN], factors.variance_share, known, sheet)
    )


def _role(design: Design, sheet: SampleSheet, name: str) -> Role | None:
    """Found by trying, so that the advice is never refused."""
    measured = roles.may_be_measured(Factor(name, sheet.columns[name]))
    trials: dict[Role, Callable[[], Design]] = {
        "covariates" if measured else "blocks": lambda: (
            replace(design, covariates=(*design.covariates, roles.measure(sheet, name)))
            if measured
            else replace(design, blocks=(*design.blocks, roles.block(sheet, name)))
        ),
        "subject": lambda: replace(design, subject=roles.factor(sheet, name)),
    }
    for role, trial in trials.items():
        with suppress(InputError):
            checked(trial(), np.arange(len(design.samples)))
            return role
    return None


def variations_among(
    scores: Floats, shares: Floats, known: Design, sheet: SampleSheet
) -> tuple[Variation, ...]:
    """What each row of unit-length `scores` follows, beyond the `known` terms. The sheet is in their order."""
    chances = {}
    for name, cells in sheet.columns.items() if len(scores) else ():
        if asked := _as_question(known, sheet, name, cells):
            chances[name] = chance_of_effect(scores[:, asked[1]], asked[0], _FOLLOWS)
    limit = _CHANCE / max(len(chances) * len(scores), 1)
    return tuple(
        Variation(
            own,
            float(shares[place]),
            tuple(
                name
                for _, name in sorted((p[place], name) for name, p in chances.items() if p[place] < limit)
            ),
            known.samples[np.argmax(own**2)] if (own**2).max() > 0.5 else None,
        )
        for place, own in enumerate(scores)
    )


def _as_question(
    known: Design, sheet: SampleSheet, name: str, cells: tuple[str, ...]
) -> tuple[Design, Flags] | None:
    """The known terms with that column asked about, and the samples that count. None if each has its own label."""
    labels = Factor(name, cells)
    filled = ~labels.has("")
    if roles.may_be_measured(labels.take(filled)) and roles.holds_numbers(cells):
        part = known.take(filled)
        return replace(part, trend=roles.measure(sheet.only(part.samples), name)), filled
    if 1 < len(labels.levels) <= min(len(cells) / 2, _MOST_LABELS):
        return replace(known, group=labels), np.ones(len(cells), bool)
    return None
