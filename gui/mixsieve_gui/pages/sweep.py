"""What every cut would find, worked out when the user asks."""

import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal

from mixsieve.analysis import Analysis, Settings, State
from mixsieve.analysis.cutting import sweep_question
from mixsieve.report.plots import Layer, Plot, Rule, Text
from mixsieve.support.progress import Progress
from mixsieve_gui.context import Context
from mixsieve_gui.messages import SIGNALS
from mixsieve_gui.plotting.card import PlotCard
from mixsieve_gui.widgets.boxes import boxed, column
from mixsieve_gui.widgets.controls import button, label
from mixsieve_gui.widgets.wording import spoken

_TIP = (
    "See the discoveries at every cut. A cut that you make after that is no longer blind to the groups, "
    "and the methods text says so."
)
_RULES = {"auto": "background", "top3": "top 3", "kmeans": "k-means"}
_PAUSE_SECONDS = 0.05


class SweepCard(PlotCard):
    toggled = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._session, self._worker = context.session, context.new_worker()
        self.wanted = False
        self.switch = button("", self._toggle)
        self.offer = boxed(column(self.switch, label(_TIP, "small", wrap=True), gap=4))
        self._asked: State | None = None
        self._curves: Plot | None = None
        self._marked: float | None = None
        self._worker.busy_changed.connect(self._close_if_stopped)
        self._session.changed.connect(self._drop_if_stale)

    def display(self, analysis: Analysis | None) -> None:
        self._drop_if_stale()
        self.offer.setVisible(self._asked is not None)
        self.switch.setText("Back to the components" if self.wanted else "Try every cut")
        if not (self.wanted and analysis):
            return
        if self._curves is None:
            self._marked = None
            self.say("Trying every cut…")
        elif (removed := analysis.selection.removed_percent) != self._marked:
            self._marked = removed
            now = [Rule("x", removed, role="threshold")] if removed else []
            self.show_plot(replace(self._curves, layers=(*self._curves.layers, *now)))

    def _drop_if_stale(self) -> None:
        """Curves that belong to other groups, samples or tests are put away."""
        if (question := sweep_question(self._session.analysis)) != self._asked:
            self._asked, self._curves, self.wanted = question, None, False
            self._worker.cancel()

    def _toggle(self) -> None:
        self.wanted = not self.wanted
        if not self.wanted:
            self._worker.cancel()
        elif self._asked and self._curves is None:
            job = partial(self._sweep, self._asked)
            self._worker.replace("Trying every cut", job, self._show)
        self.toggled.emit()

    def _sweep(self, question: State, progress: Progress) -> Plot:
        from mixsieve.evaluation import sweep
        from mixsieve.report.evaluation_plots import sweep_plot

        def give_way(step: str, done: float) -> None:
            """A drag's own discoveries come first."""
            progress(step, done)
            while self._session.busy:
                time.sleep(_PAUSE_SECONDS)
                progress(step, done)

        plot = sweep_plot(sweep(question.study, question.settings, progress=give_way))
        layers = tuple(map(_in_the_pages_words, plot.layers))
        return replace(plot, title=plot.y.label, y=replace(plot.y, label=spoken("Genes")), layers=layers)

    def _show(self, curves: Plot) -> None:
        self._curves, self._session.sweep_seen = curves, True
        self.toggled.emit()

    def _close_if_stopped(self) -> None:
        if self.wanted and self._curves is None and not self._worker.tasks:
            self.wanted = False
            self.toggled.emit()


def _in_the_pages_words(layer: Layer) -> Layer:
    if isinstance(layer, Text):
        return replace(layer, text=_RULES.get(layer.text, layer.text))
    # Only the curves have labels, and their series are the signals.
    return replace(layer, label=SIGNALS[Settings.choices("signal")[layer.series]]) if layer.label else layer
