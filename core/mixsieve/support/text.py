"""Phrases that messages, summaries and the report share."""

import os
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

# Whatever the rows are, these are of genes; and what stands in backticks is the user's.
_STAYS_GENE = (
    r"`[^`]*`|\b[Gg]ene (?:set|symbol|name|Ontology|ST\b)|\bY genes?|\bgenes of the Y|\bgenes\.tsv|NCBI Gene"
    r"|housekeeping gene"
)


@dataclass(frozen=True)
class Noun:
    """What a table's rows are. Our own text is written about genes, and calling the noun on it rewrites that."""

    one: str = "gene"
    users_words: tuple[str, ...] = ()
    """Names from the user's files that have the word, and must keep it."""

    @property
    def many(self) -> str:
        return f"{self.one}s"

    def count(self, number: int) -> str:
        return count(number, self.one)

    def __call__(self, text: str) -> str:
        def renamed(found: re.Match[str]) -> str:
            return (
                found[0] if not found["word"] else self.one if found["word"] == "gene" else self.one.title()
            )

        kept = "|".join([_STAYS_GENE, *(rf"{re.escape(word)}(?!\w)" for word in self.users_words)])
        return text if self.one == "gene" else re.sub(rf"{kept}|\b(?P<word>[Gg]ene)(?=s?\b)", renamed, text)


def count(number: int, noun: str) -> str:
    """`1 gene`, `12,625 genes`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(names: Iterable[str], most: int = 5) -> str:
    """The first few names in backticks, and how many more there are."""
    listed = list(names)
    shown = ", ".join(f"`{name}`" for name in listed[:most])
    return f"{shown} and {len(listed) - most:,} more" if len(listed) > most else shown


def listed(names: Iterable[str]) -> str:
    """`a, b and c`."""
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def shared_start(names: Iterable[str]) -> str:
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in shared)


def was(number: int) -> str:
    return "was" if number == 1 else "were"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def with_minus(number: str) -> str:
    """A number with a real minus sign."""
    return number.replace("-", "−")


def printable(text: str) -> str:
    """Text without the control characters that XML, and so SVG, cannot hold."""
    return re.sub("[\x00-\x09\x0b-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)


def shell_line(words: Iterable[object]) -> str:
    """A command to paste into this system's shell, in which every word stays one word of plain text."""
    plain = [str(word) for word in words]
    if os.name != "nt":
        return shlex.join(plain)
    # PowerShell expands nothing between single quotes, and takes typographic ones for them too.
    return " ".join(
        word if re.fullmatch(r"[\w./\\:-]+", word) else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
        for word in plain
    )
