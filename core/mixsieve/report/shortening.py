"""Long names, cut to a number of letters."""

import re
from collections import defaultdict
from collections.abc import Sequence

from mixsieve.support.text import shared_start


def shortened(name: str, most: int = 24) -> str:
    """One line of at most that many characters. The middle goes, as names often differ at their ends.

    A word goes whole, unless it is most of what would be left.
    """
    name = " ".join(name.split())
    if len(name) <= most:
        return name
    start = _whole_words(name, most // 2)
    return f"{start}…{_whole_words(name[::-1], most - 1 - len(start))[::-1]}"


def shortened_apart(names: Sequence[str], most: int = 24) -> list[str]:
    """As `shortened`. Names that would then look alike first lose the start and the end that they share."""
    alike = defaultdict(list)
    for name in dict.fromkeys(names):
        alike[shortened(name, most)].append(name)
    cut = {}
    for short, own in alike.items():
        if len(own) == 1:
            cut[own[0]] = short
            continue
        start, end = (len(_shared_words([name[::way] for name in own])) for way in (1, -1))
        for name in own:
            rest = name[start : max(len(name) - end, start)]
            cut[name] = shortened("…" * bool(start) + rest + "…" * bool(end), most)
    return [cut[name] for name in names]


def _whole_words(text: str, most: int) -> str:
    words = re.sub(r"[\W_]+[^\W_]*$", "", text[: most + 1])[:most]
    return words if 2 * len(words) >= most else text[:most]


def _shared_words(names: Sequence[str]) -> str:
    return re.sub(r"[^\W_]{1,8}$", "", shared_start(names))
