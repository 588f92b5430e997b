"""Errors and notes that name the option which cures them. Each front end words that option in its own way."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Self


@dataclass(frozen=True)
class Option:
    name: str
    """Its keyword in Python. A field of `Layout` is `layout.worksheet`."""
    value: str = ""
    aside: bool = False
    """Whether it stands in brackets, so that the sentence is whole without it."""
    about: tuple[str, ...] = ()
    """The samples or the column to give it, for a front end with buttons. It then has no words in the sentence."""


Wording = Callable[[Option], str]
"""What a front end calls an option. An aside that it words as "" is left out."""


class Message(str):
    """Text with options in it, put together with `+`. As a plain string it gives them as Python keywords."""

    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: str | Option) -> Self:
        flat = tuple(each for part in parts for each in getattr(part, "parts", [part]))
        message = super().__new__(cls, _joined(flat, _keyword))
        message.parts = flat
        return message

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)


class Note(Message):
    """What the user should know of a result. Plain text among the notes only tells what happened."""

    level: Literal["info", "warning"] = "info"
    """A warning says what may make the result wrong."""
    leads: bool = False
    """Whether it puts the whole result in doubt, and so comes before it."""

    @staticmethod
    def of(text: str) -> "Note":
        return text if isinstance(text, Note) else Note(text)

    def saying(self, text: str) -> "Note":
        """At this level, in other words."""
        note = Note(text)
        note.level, note.leads = self.level, self.leads
        return note


def warning(text: str, *, leads: bool = False) -> Note:
    note = Note(text)
    note.level, note.leads = "warning", leads
    return note


def reworded(text: str, change: Callable[[str], str]) -> Message:
    """With its words changed, and its options as they are."""
    return Message(*(part if isinstance(part, Option) else change(part) for part in Message(text).parts))


def option(name: str, value: str = "") -> Message:
    """An option as a part of a sentence."""
    return Message(Option(name, value))


def aside(name: str, value: str = "") -> Message:
    """An option in brackets, with the space before them."""
    return Message(Option(name, value, aside=True))


def remedy(name: str, *about: str) -> Message:
    """What a button beside the message may do: give the option these samples, or this column."""
    return Message(Option(name, about=about)) if about else Message()


def remedies_in(text: str) -> list[Option]:
    return list(
        dict.fromkeys(part for part in Message(text).parts if isinstance(part, Option) and part.about)
    )


def worded(text: str, wording: Wording) -> str:
    """Any text, with its options as a front end calls them."""
    return _joined(Message(text).parts, wording)


def options_in(text: str) -> set[str]:
    """The names of the options that a text names."""
    return {part.name for part in Message(text).parts if isinstance(part, Option)}


def in_plain_words(named: Option) -> str:
    """The wording for files, whose readers may have used any front end, or none."""
    name = named.name.rpartition(".")[2].replace("_", " ")
    return "" if named.aside else f"the {name} `{named.value}`" if named.value else f"the option `{name}`"


def _keyword(named: Option) -> str:
    return f'{named.name}="{named.value}"' if named.value else f"{named.name}="


def _joined(parts: tuple[str | Option, ...], wording: Wording) -> str:
    def spelled(named: Option) -> str:
        words = "" if named.about else wording(named)
        return f" ({words})" if words and named.aside else words

    return "".join(spelled(part) if isinstance(part, Option) else part for part in parts)
