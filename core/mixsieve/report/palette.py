"""Each role's colour, and a second cue for readers who cannot tell colours apart.

Most hues follow Okabe and Ito's, which stay distinct under the common kinds of colour blindness.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mixsieve.report.plots import Mark, Role

Dash = Literal["solid", "dashed", "dotted", "dash-dot"]
Marker = Literal["circle", "square", "triangle-up", "diamond", "triangle-down", "plus", "cross", "ring"]

ACCENT = "#0072b2"
"""Of the report, unless a style has its own."""
PALE_OPACITY = 0.28
"""Of pale bars."""
AREA_OPACITY = 0.16
"""Of the fill under a curve."""


@dataclass(frozen=True)
class Style:
    colour: str
    dash: Dash = "solid"
    marker: Marker = "circle"
    hatched: bool = False


@dataclass(frozen=True)
class Theme:
    background: str
    text: str
    muted: str
    grid: str
    heat: tuple[str, ...]
    """Evenly spaced colours, from the lowest value to the highest."""
    missing: str
    """That of a heat map's cell with no value. It is like none of those."""


LIGHT = Theme(
    "#ffffff",
    "#1c2733",
    "#5b6875",
    "#e6eaee",
    ("#084a85", "#5fa5d3", "#f7f7f7", "#ee9a62", "#a83c00"),
    "#8b939c",
)
DARK = Theme(
    "#1b2027",
    "#e8ecf0",
    "#9aa6b2",
    "#2f3741",
    ("#8fd0f7", "#2f7cb0", "#22272e", "#b85c1c", "#ffbe85"),
    "#8b939c",
)

# (on light, on dark)
_BLUE, _VERMILION, _GREEN = ("#0072b2", "#56b4e9"), ("#d55e00", "#ff8f45"), ("#008a65", "#2fcb9f")
_PURPLE, _ORANGE, _SKY = ("#b5548c", "#e59bc4"), ("#d99400", "#f0d442"), ("#56b4e9", "#b7e1f7")
_INDIGO = ("#44359b", "#9d92f5")
_OLIVE, _WINE, _BROWN = ("#8a9a1b", "#c3d45a"), ("#882255", "#d9648f"), ("#8c613c", "#c9a07a")
_INK, _GREY = (LIGHT.text, DARK.text), ("#9aa5b1", "#6d7986")

_ROLES: dict[Role, tuple[tuple[str, str], Dash, Marker]] = {
    "kept": (_BLUE, "solid", "circle"),
    "removed": (_VERMILION, "dashed", "cross"),
    "total": (_INK, "solid", "circle"),
    "threshold": (_INK, "dashed", "diamond"),
    "weight": (_PURPLE, "dash-dot", "square"),
    "hits": (("#62c39d", "#23896a"), "solid", "circle"),
    "up": (_VERMILION, "solid", "triangle-up"),
    "down": (_BLUE, "solid", "triangle-down"),
    "neutral": (_GREY, "solid", "circle"),
    "chosen": (_VERMILION, "dotted", "diamond"),
    "marked": (_INK, "solid", "ring"),
}
# The first groups avoid the colours of up and down, which a heat map shows beside them.
# The three lengths share no factor, so a look comes round again only after many groups.
_GROUP_COLOURS = (_INDIGO, _ORANGE, _GREEN, _PURPLE, _SKY, _VERMILION, _INK, _OLIVE, _WINE, _BLUE, _BROWN)
_LIST_COLOURS = (_GREEN, _PURPLE, _BLUE)
# Paler, so that a batch's bar is not taken for the groups' bar above it.
_LEVEL_COLOURS = (
    *("#8dd3c7", "#6b7f99", "#f2b6c6", "#a9885f", "#c3b8e8", "#7fa650", "#f5d98b"),
    *("#3f8f96", "#cfd6dc", "#a3617f", "#c5e39a", "#f0a884"),
)
_AMOUNT_COLOURS = ("#e3f2dc", "#c4e5c0", "#9fd4a9", "#75bf9a", "#4ea68f", "#2f8a83", "#1c6d73", "#14505e")
LEVELS, AMOUNTS = len(_LEVEL_COLOURS), len(_AMOUNT_COLOURS)
_GROUP_DASHES: tuple[Dash, ...] = ("solid", "dashed", "dash-dot", "dotted")
_GROUP_MARKERS: tuple[Marker, ...] = ("circle", "triangle-up", "square", "diamond", "triangle-down")


def theme(*, dark: bool = False) -> Theme:
    return DARK if dark else LIGHT


def group_colour(series: int) -> str:
    return style(Mark(role="group", series=series)).colour


def legible(colour: str) -> str:
    """Darkened until it and white have the contrast of 4.5 that small text needs."""
    parts = np.array(list(bytes.fromhex(colour[1:])), float)
    while (parts / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722) > 0.18:
        parts *= 0.97
    return "#" + bytes(map(int, parts)).hex()


def style(mark: Mark, *, dark: bool = False) -> Style:
    """The look of a layer, or of a bare `Mark(role=...)`."""
    if mark.role == "list":
        return Style(_LIST_COLOURS[mark.series][dark], marker=_GROUP_MARKERS[mark.series])
    if mark.role == "level":
        return Style(mark.colour or _LEVEL_COLOURS[mark.series % LEVELS])
    if mark.role == "amount":
        return Style(_AMOUNT_COLOURS[mark.series])
    if mark.role == "group":
        colours = _GROUP_COLOURS[mark.series % len(_GROUP_COLOURS)]
        dash = _GROUP_DASHES[mark.series % len(_GROUP_DASHES)]
        marker = _GROUP_MARKERS[mark.series % len(_GROUP_MARKERS)]
    else:
        colours, dash, marker = _ROLES[mark.role]
    return Style(mark.colour or colours[dark], dash, marker, hatched=mark.role == "removed")
