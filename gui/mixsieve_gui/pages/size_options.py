"""The choice under the tab of sizes: the MA plots, the mixture of the changes, or the follow-up."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QWidget

from mixsieve.analysis import Analysis
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.follow_up import can_plan
from mixsieve.narrative.sizes import grant_sentence, mixture_sentence
from mixsieve.report.plots import Plot
from mixsieve.report.result_plots import ma_plot
from mixsieve.report.size_plots import power_plot, sizes_plot
from mixsieve_gui.widgets.boxes import column, row
from mixsieve_gui.widgets.controls import Choice, button, label
from mixsieve_gui.widgets.wording import Verbatim, spoken_captions


class SizeOptions(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.view = Choice("Plot", lambda _: self.changed.emit())
        self.sentence = label(kind="small", wrap=True)
        self.copy = button(
            "Copy the sentence", lambda: QApplication.clipboard().setText(self.sentence.text())
        )
        self.setLayout(column(self.sentence, row((self.view, 1), self.copy, gap=6), gap=4))

    @property
    def shows_genes(self) -> bool:
        return self.view.value not in ("mixture", "power")

    def job(self, analysis: Analysis, comparison: Comparison) -> Callable[[], Plot]:
        views = {"raw": "MA plot"}
        if comparison.sizes:
            views |= {"shrunken": "MA plot of the shrunken changes", "mixture": "How many genes move how far"}
        if can_plan(comparison):
            views["power"] = "Plan the follow-up"
        self.view.renew(spoken_captions(views))
        self.copy.setVisible(not self.shows_genes)
        if self.shows_genes:
            self.sentence.say("")
            return partial(ma_plot, comparison, analysis, shrunken=self.view.value == "shrunken")
        if self.view.value == "mixture":
            self.sentence.say(Verbatim(mixture_sentence(analysis, comparison)))
            return partial(sizes_plot, analysis, comparison)
        self.sentence.say(Verbatim(grant_sentence(analysis, analysis.follow_ups[comparison.name])))
        return partial(power_plot, analysis, comparison)
