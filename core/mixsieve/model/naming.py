"""What the comparisons are called in short."""

import re
from collections import Counter
from collections.abc import Sequence

from mixsieve.model.design import Contrast

_SHORT_ENOUGH = 24
_BETWEEN_WORDS = re.compile(r"[ _]+|(?<![0-9])\.|\.(?![0-9])")


def short_contrasts(contrasts: Sequence[Contrast]) -> dict[Contrast, str]:
    """If any is long, what two groups share is said once: `basal: lactate vs pregnant`."""
    full = {pair: " vs ".join(pair) for pair in contrasts}
    if all(len(name) <= _SHORT_ENOUGH for name in full.values()):
        return full
    short = {pair: _shared_first(*pair) or name for pair, name in full.items()}
    uses = Counter(short.values())
    return {pair: name if uses[name] == 1 else full[pair] for pair, name in short.items()}


def short_level(column: str, level: str) -> str:
    """A level such as `F` or `15` means nothing without its column."""
    return level if sum(map(str.isalpha, level)) > 1 else f"{column} {level}"


def _shared_first(case: str, control: str) -> str:
    first, second = (_BETWEEN_WORDS.split(group) for group in (case, control))
    if len(first) != len(second):
        return ""
    shared = [a for a, b in zip(first, second, strict=True) if a == b]
    own = [
        " ".join(side)
        for side in zip(*((a, b) for a, b in zip(first, second, strict=True) if a != b), strict=True)
    ]
    return f"{' '.join(shared)}: {' vs '.join(own)}" if shared and own else ""
