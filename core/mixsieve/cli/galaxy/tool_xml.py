"""A Galaxy tool's fields and outputs, read from its XML."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

State = Mapping[str, Any]
"""What the user entered, nested as the form is. A dataset is its path."""


@dataclass(frozen=True)
class Field:
    key: str
    """Its flag or, if it has none, its name."""
    label: str
    section: str
    choices: Mapping[str, str]
    kind: str
    needed: bool
    entered: tuple[str, ...]
    behind: "tuple[Field, str] | None"
    """If it was not shown: the list, and the choice in it, that would show it."""


@dataclass(frozen=True)
class Output:
    label: str
    on_request: bool
    single: bool
    """Whether it is one dataset, and no collection."""


def read_tool(path: Path) -> Element:
    """The tool, with its macros in place."""
    tool = ElementTree.parse(path).getroot()
    imported = [ElementTree.parse(path.parent / str(each.text)).getroot() for each in tool.iter("import")]
    macros = {macro.attrib["name"]: macro for file in (*imported, tool) for macro in file.iter("xml")}

    def expanded(element: Element, tokens: Mapping[str, str], yielded: list[Element]) -> Iterator[Element]:
        attributes = {key: tokens.get(value, value) for key, value in element.items()}
        inner = [each for child in element for each in expanded(child, tokens, yielded)]
        if element.tag == "expand":
            given = {f"@{name.upper()}@": value for name, value in attributes.items()}
            for child in macros[attributes["macro"]]:
                yield from expanded(child, given, inner)
        elif element.tag == "yield" and (name := element.get("name")):
            yield from (each for token in yielded if token.get("name") == name for each in token)
        elif element.tag == "yield":
            yield from (each for each in yielded if each.tag != "token")
        else:
            copy = Element(element.tag, attributes)
            copy.text = element.text
            copy.extend(inner)
            yield copy

    return next(expanded(tool, {}, []))


def fields_of(tool: Element, state: State) -> list[Field]:
    """Those that were shown come first."""
    fields = [field for inputs in tool.findall("inputs") for field in _fields(inputs, state)]
    return sorted(fields, key=lambda field: field.behind is not None)


def outputs_of(tool: Element) -> dict[str, Output]:
    """What the history calls each file."""
    outputs = {}
    for output in tool.findall("outputs/*"):
        found = output.find("discover_datasets")
        file = output.attrib["from_work_dir"] if found is None else found.attrib["pattern"]
        name = re.sub(r"^out/|.*\(\?P<designation>|\)\\", "", file)
        label = output.attrib["label"].partition(":")[0]
        outputs[name] = Output(label, output.find("filter") is not None, found is None)
    return outputs


def _fields(
    parent: Element,
    state: State,
    section: str = "",
    repeat: str = "",
    behind: tuple[Field, str] | None = None,
) -> Iterator[Field]:
    for child in parent:
        title = child.get("title", "")
        name = child.get("name") or child.get("argument", "").lstrip("-").replace("-", "_")
        own = state.get(name)
        if child.tag == "section":
            yield from _fields(child, own or {}, title, repeat, behind)
        elif child.tag == "repeat":
            for each in own or [{}]:
                yield from _fields(child, each, section, title, behind)
        elif child.tag == "conditional":
            yield (chooser := next(_fields(child, own or {}, section, repeat, behind)))
            chosen = chooser.entered or [each.get("value") for each in child.findall("param/*[@selected]")]
            for case in child.findall("when"):
                hidden = None if case.get("value") in chosen else (chooser, case.attrib["value"])
                yield from _fields(case, {} if hidden else own or {}, section, repeat, behind or hidden)
        elif child.tag == "param":
            yield Field(
                key=child.get("argument") or name,
                label=repeat or child.attrib["label"],
                section=section,
                choices={option.attrib["value"]: str(option.text) for option in child.findall("option")},
                kind=child.attrib["type"],
                needed=child.get("help", "").startswith("Needed."),
                entered=tuple(
                    str(each).strip() for each in (own if isinstance(own, list) else [own]) if each
                ),
                behind=behind,
            )
