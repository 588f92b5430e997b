"""Each step's page. They bring pyqtgraph, so the window imports this only once it is on the screen."""

from collections.abc import Callable

from mixsieve_gui.pages.checks import ChecksPage
from mixsieve_gui.pages.commands import Commands
from mixsieve_gui.pages.mixture import MixturePage
from mixsieve_gui.pages.page import Page
from mixsieve_gui.pages.pathways import PathwaysPage
from mixsieve_gui.pages.preview import PreviewPage
from mixsieve_gui.pages.reference import ReferencePage
from mixsieve_gui.pages.results import ResultsPage
from mixsieve_gui.pages.samples import SamplesPage
from mixsieve_gui.pages.take_away import TakeAwayPage

PAGES: dict[str, Callable[[Commands], Page]] = {
    "Open": PreviewPage,
    "Samples": SamplesPage,
    "Checks": ChecksPage,
    "Mixture": MixturePage,
    "Results": ResultsPage,
    "Pathways": PathwaysPage,
    "Take away": TakeAwayPage,
    "Reference": ReferencePage,
}
