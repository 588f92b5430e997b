"""A profile's shape in plain words."""

from collections.abc import Callable, Sequence

import numpy as np

from mixsieve.model.arrangement import Arrangement
from mixsieve.support.numeric import Floats
from mixsieve.support.text import capitalised

# A difference is put into words if it is this share of the profile's whole range.
_NOTICED = 0.3
_NEAR_PEAK = 0.75
_FLAT = "flat"


def shape_names(
    medians: Sequence[Floats], arrangement: Arrangement, say: Callable[[str], str] = str
) -> list[str]:
    """One for each pattern. Where the words are those of an earlier one, they go on to say how it differs."""
    names, last = [], dict[str, int]()
    for place, own in enumerate(medians):
        name = _shape_name(own, arrangement, say)
        twin, last[name] = last.get(name), place
        if twin is not None:
            gaps = own / (np.ptp(own) or 1) - medians[twin] / (np.ptp(medians[twin]) or 1)
            most = int(np.abs(gaps).argmax())
            where = " ".join(say(part) for part in arrangement.conditions[most] if part)
            name += (
                f" ({where} relatively {'higher' if gaps[most] > 0 else 'lower'} than in pattern {twin + 1})"
            )
        names.append(name)
    return names


def _shape_name(medians: Floats, arrangement: Arrangement, say: Callable[[str], str]) -> str:
    """`Up, peak at 30min`, or `basal: high in lactate`. Series that are flat go unnamed."""
    least, steps = _NOTICED * np.ptp(medians), [say(step) for _, step in arrangement.conditions]
    describe = _course if arrangement.numeric else _ranking
    lines = {
        say(name): (medians[own], [steps[each] for each in own]) for name, own in arrangement.courses.items()
    }
    said = {name: describe(*line, least) for name, line in lines.items()}
    highest, level = max(lines, key=lambda name: lines[name][0].mean()), 0.0
    if len(lines) > 1 and all(own == lines[highest][1] for _, own in lines.values()):
        curves = np.array([curve for curve, _ in lines.values()])
        gaps = lines[highest][0] - curves
        level = gaps.min(axis=1).max()
        if np.ptp(gaps, axis=1).max() < least:
            said = dict.fromkeys(said, describe(curves.mean(axis=0), lines[highest][1], least))
    alike = len(set(said.values())) == 1
    parts = [words if alike else f"{name}: {words}" for name, words in said.items() if words != _FLAT]
    if level > least or (len(lines) > 1 and not parts):
        parts.insert(0, f"Higher in {highest}")
    name = "; ".join(dict.fromkeys(parts)) or "mixed"
    return capitalised(name) if alike else name


def _course(curve: Floats, steps: list[str], least: float) -> str:
    change = curve - curve[0]
    if np.ptp(change) <= least:
        return _FLAT
    furthest = int(np.abs(change).argmax())
    rises = change[furthest] > 0
    change = change if rises else -change
    way, other = ("up", "down") if rises else ("down", "up")
    if change[:furthest].min() < -least:
        return f"{other} at {steps[int(change[:furthest].argmin())]}, {way} at {steps[furthest]}"
    if change[furthest:].min() < -least:
        return f"{way} at {steps[furthest]}, {other} at {steps[furthest + int(change[furthest:].argmin())]}"
    if change[furthest] - change[-1] > least:
        first, last = np.flatnonzero(change >= _NEAR_PEAK * change[furthest])[[0, -1]]
        when = steps[first] if first == last else f"{steps[first]}–{steps[last]}"
        return f"{way}, {'peak' if rises else 'lowest'} at {when}"
    return f"{way} from {steps[int(np.argmax(change >= change[furthest] / 2))]}"


def _ranking(curve: Floats, steps: list[str], least: float) -> str:
    if np.ptp(curve) <= least:
        return _FLAT
    share = (curve - curve.min()) / np.ptp(curve)
    high, low = (
        [step for step, inside in zip(steps, side, strict=True) if inside]
        for side in (share > 1 - _NOTICED, share < _NOTICED)
    )
    said = f"high in {', '.join(high)}", f"low in {', '.join(low)}"
    return ", ".join(said) if len(high) + len(low) < len(steps) else said[len(low) < len(high)]
