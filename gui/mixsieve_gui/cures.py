"""The buttons that a warning or an error offers."""

from collections.abc import Callable
from functools import partial

from mixsieve.analysis import State
from mixsieve.report.shortening import shortened
from mixsieve.support.messages import Option, remedies_in

Cure = tuple[str, Callable[[State], State]]

_ROLES = {
    "blocks": "Allow for “{}”",
    "covariates": "Allow for “{}” as a slope",
    "subject": "Take “{}” as the subject",
    "by": "Ask within each “{}”",
}


def cures_of(text: str) -> list[Cure]:
    return [(_caption(remedy), partial(_apply, remedy)) for remedy in remedies_in(text)]


def _caption(remedy: Option) -> str:
    if len(remedy.about) > 1:
        return f"Leave out these {len(remedy.about):,} samples"
    return _ROLES.get(remedy.name, "Leave out “{}”").format(shortened(remedy.about[0], 24))


def _apply(remedy: Option, state: State) -> State:
    if remedy.name == "exclude":
        return state.with_samples(remedy.about, False)
    return state.with_role(remedy.name, remedy.about[0])
