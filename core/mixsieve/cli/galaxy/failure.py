"""Why a job is red. The history shows about 110 characters of that, so the field and the cure come first."""

import re
from collections.abc import Mapping

from mixsieve.cli.galaxy.tool_xml import Field
from mixsieve.cli.galaxy.wording import Form, place_of
from mixsieve.support.messages import Message, Option, in_plain_words
from mixsieve.support.text import capitalised

_CURE = re.compile(
    r"(If|To|For|Or|Otherwise|Add|Allow|Ask|Bring|Build|Check|Choose|Compare|Copy|Correct|Download|Fill|Filter|Give|"
    r"Install|Keep|Leave|Make|Mark|Name|Process|Put|Remove|Rename|Run|Save|Say|Set|Spell|Split|Swap|Try|Unpack|Update|"
    r"Use|Wait|Write)\b"
)
"""How the first sentence of a cure starts. If none does, the last one says what is needed."""
_LACKING = "\0"
"""Marks an option that the form has no field for."""


def nothing_chosen(field: Field) -> str:
    thing = "collection" if field.kind == "data_collection" else "dataset"
    return f"{place_of(field)}: Choose a {thing}, and run the tool again. This field was left empty."


def cure_first(message: str, form: Form, datasets: Mapping[str, str]) -> str:
    """`datasets` has the path of each by its name. A cure that takes a field which the form lacks is left out."""
    parts = [
        in_plain_words(part) + _LACKING if isinstance(part, Option) and form.lacks(part) else part
        for part in Message(message).parts
    ]
    sentences = _split(form.text(Message(*parts), failed=True), r"(?<=[.?]) (?=[A-Z`“])")
    last = max(len(sentences) - 1, 1)
    start = next((place for place, each in enumerate(sentences) if _CURE.match(each)), last)
    cause = " ".join(sentences[:start]).replace(_LACKING, "")
    cure = " ".join(filter(None, map(_possible, sentences[start:])))
    if sentences[start:] and not cure:
        cure = "Choose something else."
    field = _at_fault(cause, form, datasets)
    lead = f"{place_of(field)}:" if field and f"“{field.label}”" not in cure[:60] else ""
    return " ".join(filter(None, [lead, cure, cause]))


def _possible(sentence: str) -> str:
    """Those of its alternatives that the form allows."""
    if _LACKING not in sentence:
        return sentence
    ways = [way for way in _split(sentence.removesuffix("."), r"[,;] or ") if _LACKING not in way]
    return capitalised(", or ".join(ways)) + "." if ways else ""


def _at_fault(cause: str, form: Form, datasets: Mapping[str, str]) -> Field | None:
    """The field with the text that the cause quotes last, or else with the dataset that it names first."""
    typed = [
        field
        for field in form.fields
        for text in field.entered
        if field.kind in ("text", "select") and re.search(rf"`{re.escape(text)}`[^`]*\Z", cause)
    ]
    named = sorted((cause.find(f"`{name}`"), path) for name, path in datasets.items() if f"`{name}`" in cause)
    chosen = [field for _, path in named for field in form.fields if path in field.entered]
    return next(iter(typed + chosen), None)


def _split(text: str, at: str) -> list[str]:
    """Never inside a name or a label."""
    gaps = [found for found in re.finditer(rf"`[^`]*`|“[^”]*”|(?P<gap>{at})", text) if found["gap"]]
    edges = [0, *(edge for gap in gaps for edge in gap.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
