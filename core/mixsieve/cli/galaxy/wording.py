"""Options and files as a Galaxy tool calls them."""

import re
from functools import partial
from html import escape
from pathlib import Path

from mixsieve.cli.flags import flag
from mixsieve.cli.galaxy.tool_xml import Field, State, fields_of, outputs_of, read_tool
from mixsieve.support.messages import Option, in_plain_words, reworded, worded

_TOOLS = {"`mixsieve rma`": "MixSieve RMA", "`mixsieve reference build`": "MixSieve reference build"}
_THING = r"(?:an?|the|their|its|another) (?:\w+ )?(?:{})s?\b"


class Form:
    """One tool's labels, and what was entered under them."""

    def __init__(self, xml: Path, state: State | None = None) -> None:
        tool = read_tool(xml)
        self.state = state or {}
        self.fields, self.outputs = fields_of(tool, self.state), outputs_of(tool)

    def field(self, name: str) -> Field | None:
        return next((each for each in self.fields if each.key in (flag(name), name)), None)

    def option(self, named: Option) -> str:
        """A `Wording`. An aside for a field that this form lacks is left out."""
        if field := self.field(named.name):
            return _setting(field, named.value)
        # A question such as the ANOVA has no field of its own, only its place in a list.
        chooser = next(
            (each for each in self.fields if each.key == "kind" and named.name in each.choices), None
        )
        return _setting(chooser, named.name) if chooser else in_plain_words(named)

    def lacks(self, named: Option) -> bool:
        return self.option(named) == in_plain_words(named)

    def text(self, message: str, *, failed: bool = False) -> str:
        """A history has no folders, and no plots unless the job went well and wrote a report."""
        absent = "folder" if "report.html" in self.outputs and not failed else "folder|plot"
        text = worded(reworded(message, partial(_without, things=absent)), self.option)
        for command, tool in _TOOLS.items():
            text = text.replace(command, tool)
        return text

    def output(self, file: str) -> str:
        return self.outputs[file].label

    def report(self, page: str) -> str:
        """The report, with its pointers to files turned into pointers to the history."""

        def pointer(found: re.Match[str]) -> str:
            output = next((each for file, each in self.outputs.items() if re.fullmatch(file, found[2])), None)
            if output is None:
                return found[0]
            more = " (if ticked under “More outputs”)" if output.on_request else ""
            return f"{'The dataset ' if found[1] else 'and '}“{escape(output.label)}”{more}"

        return re.sub(r"(?:(The file )|(?<=, )and )<code>([\w.]+)</code>", pointer, page)


def place_of(field: Field) -> str:
    return f"“{field.label}”" + (f" under “{field.section}”" if field.section else "")


def _setting(field: Field, value: str) -> str:
    if field.behind and value in field.behind[0].choices:
        return _setting(field.behind[0], value)
    words = f"“{field.label}”"
    if choice := field.choices.get(value):
        words += f" set to “{choice}”"
    elif value == "none" and field.choices:
        words += " with none ticked"
    if field.behind:
        return f"{words}, with {_setting(*field.behind)}"
    return words + (f" under “{field.section}”" if field.section else "")


def _without(text: str, things: str) -> str:
    """Where these are among several things, the others are left. Names in backticks are the user's, and stay."""
    thing = _THING.format(things)
    among = rf"(?:,? (?:or|and)|,) {thing}(?: that [\w ]+)?(?=[,.;])|\b{thing} (?:or|and) "
    return re.sub(rf"(`[^`]*`)|{among}", lambda found: found[1] or "", text)
