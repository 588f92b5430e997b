"""A plot as plain data, which matplotlib draws for files and pyqtgraph for the screen."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

import numpy as np

from mixsieve.support.numeric import Floats, Integers
from mixsieve.support.text import Noun

FONT_SIZE = 9.5
"""The size of text, in points, for which the sizes of markers and margins are given."""

WORDY_COLUMNS = 3

GENES = Noun()
"""What the rows are, for a plot that is given neither an analysis nor its noun."""

Role = Literal[
    "kept",
    "removed",
    "total",
    "threshold",
    "weight",
    "hits",
    "up",
    "down",
    "neutral",
    "chosen",
    "marked",
    "group",
    "level",
    "amount",
    "list",
]
"""What a layer means. `palette.style` turns it into a colour and a second cue."""

Slot = Literal[
    "components",
    "samples",
    "factors",
    "chosen",
    "result",
    "sizes",
    "top_list",
    "top_row",
    "worth",
    "in_reference",
    "pathways",
    "top_pathway",
    "follow_up",
    "patterns",
    "overlap",
    "mixture",
    "second_mixture",
    "filter",
]
"""The places for figures in a report, from the top."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """What every layer has. Coordinates are in the units of the data, also on a log axis."""

    role: Role
    series: int = 0
    """Counted from 0: which `group` or method, `list` of genes, `level` of a column, or shade of an `amount`."""
    colour: str = ""
    """The user's, instead of that of its role and series."""
    label: str = ""
    """Its entry in the legend, if any."""
    key: int | None = None
    """What a click on it picks: a component's number, counted from 1, or a sample's column."""
    right: bool = False
    """Whether it is measured on the plot's right-hand axis."""


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Rectangles from `x0` to `x1` and from `y0` to `y1`."""

    x0: Floats
    x1: Floats
    y0: Floats
    y1: Floats
    _: KW_ONLY
    pale: bool = False
    """Whether it is a backdrop for other layers."""
    keys: Integers | None = None
    """What a click anywhere above or below each bar picks."""


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """A curve, broken where `y` is NaN."""

    x: Floats
    y: Floats
    _: KW_ONLY
    thin: bool = False
    """Whether it is one of a crowd."""


def strokes(*points: Floats) -> Floats:
    """One coordinate of a `Line` that is many short ones: each runs through its place in these arrays."""
    return np.column_stack([*points, np.full(len(points[0]), np.nan)]).ravel()


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """A curve, filled down to 0."""

    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Points(Mark):
    x: Floats
    y: Floats
    _: KW_ONLY
    keys: Integers | None = None
    """What a click on each point picks: a gene's row, a sample's column, or a K."""
    size: float = 7
    """The diameter, in points."""


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A straight line across the plot, where that axis has the value `at`."""

    axis: Literal["x", "y"]
    at: float
    text: str = ""
    """Written beside it, on the side with more room. It may have several lines."""


@dataclass(frozen=True, eq=False)
class Text(Mark):
    x: float
    y: float
    text: str
    _: KW_ONLY
    place: Literal["above", "below", "left", "right", "centre", "badge"] = "above"
    """Where it stands in relation to its point. A badge is a disc in the role's colour, centred on it."""
    room: tuple[float, float] | None = None
    """The width and the height that it must fit into, in the units of the data."""
    backed: bool = False
    """Whether, on screen, it hides the curves that would run through it."""


@dataclass(frozen=True, eq=False)
class Callouts(Mark):
    """Names of points, placed where there is room once the plot's size is known. The first get the best places."""

    x: Floats
    y: Floats
    texts: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Disc(Mark):
    """A tinted circle of a `diagram`. A click picks the sum of the keys of all the discs under it."""

    x: float
    y: float
    radius: float


@dataclass(frozen=True, eq=False)
class HeatMap(Mark):
    """`values[row, column]` fills the unit square around x = column, y = row. NaN has the theme's `missing` colour."""

    values: Floats
    limit: float
    """The colours run from `centre` − limit to `centre` + limit."""
    scale_label: str
    _: KW_ONLY
    keys: Integers | None = None
    """What a click on each row picks: a gene's row, or a sample's column."""
    centre: float = 0

    @property
    def has_missing(self) -> bool:
        return bool(np.isnan(self.values).any())

    def sampled(self, rows: int, columns: int) -> Floats:
        """At most so many rows and columns, evenly spaced: all that a picture of that size can show."""
        down, across = (
            ((np.arange(min(size, most)) + 0.5) * max(size / most, 1)).astype(np.intp)
            for size, most in zip(self.values.shape, (rows, columns), strict=True)
        )
        return self.values[np.ix_(down, across)]


Layer = Bars | Line | Area | Points | Rule | Text | Callouts | Disc | HeatMap


@dataclass(frozen=True)
class Axis:
    label: str = ""
    limits: tuple[float, float] | None = None
    """Left then right, or bottom then top, so a falling pair turns the axis round. None fits the layers."""
    log: bool = False
    ticks: tuple[tuple[float, str], ...] | None = None
    """Places and their names, instead of round numbers."""
    unnamed: str = ""
    """The label, if the names have no room."""


@dataclass(frozen=True, eq=False)
class Plot:
    """All text is plain text, and may come from the user's files."""

    title: str
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    """From the back to the front."""
    caption: str = ""
    """How to read it. It also serves those who cannot see it."""
    right: Axis | None = None
    shape: Literal["plain", "wide", "tall"] = "plain"
    """The proportions that suit it on a page."""
    diagram: bool = False
    """Whether it has no axes, and a unit is as long across as it is up."""

    @property
    def points(self) -> Floats:
        """The places of all its points: (n, 2)."""
        clouds = [np.column_stack([each.x, each.y]) for each in self.layers if isinstance(each, Points)]
        return np.concatenate([np.empty((0, 2)), *clouds])

    def about(self, noun: Noun) -> "Plot":
        """With the caption, the axes' labels and the legend calling a row by the study's noun.

        The title, the ticks and the names of points and groups are often the user's text, and stay.
        """

        def said(text: str) -> str:
            # The noun would not know a user's name that has been cut short.
            return text if "…" in text else noun(text)

        x, y = (replace(axis, label=said(axis.label)) for axis in (self.x, self.y))
        layers = tuple(
            layer if layer.role in ("group", "level", "amount") else replace(layer, label=said(layer.label))
            for layer in self.layers
        )
        return replace(self, x=x, y=y, layers=layers, caption=noun(self.caption))


@dataclass(frozen=True, eq=False)
class Grid:
    """Small plots in rows. They have the same axis labels and legend, which are shown once."""

    title: str
    panels: tuple[Plot, ...]
    caption: str = ""
    wordy: bool = False
    """Whether the panels' titles are phrases, which need wide panels and two lines."""


Drawable = Plot | Grid
