"""The Mixture page's numbers, which move together."""

import math
from typing import Any

from PySide6.QtWidgets import QAbstractSpinBox, QWidget

from mixsieve.analysis import Selection, cutting
from mixsieve.analysis.plan import Rule
from mixsieve.narrative.filtering import set_aside_for
from mixsieve.support.text import count
from mixsieve_gui.messages import gain
from mixsieve_gui.session import Session
from mixsieve_gui.widgets.boxes import column
from mixsieve_gui.widgets.controls import NumberBox
from mixsieve_gui.widgets.figures import Figure, figure_row
from mixsieve_gui.widgets.wording import Verbatim

_NO_THRESHOLD = -1e12


class CutFigures(QWidget):
    """The threshold's value, the percentage, the gene count and the discoveries. The first two can be typed."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.step = 1.0
        """The least move of the threshold that can be seen."""
        self.threshold = NumberBox(
            "Threshold",
            _NO_THRESHOLD,
            1e12,
            0.1,
            decimals=3,
            tip="Genes below this value are removed. Type to set it.",
        )
        self.threshold.setSpecialValueText("None")
        self.percent = NumberBox(
            "Percentage removed", 0, 100, 1, decimals=1, tip="The share of genes removed. Type to set it."
        )
        self.percent.setSuffix("%")
        self.threshold.entered.connect(lambda value: self._cut("threshold", threshold=value))
        self.percent.entered.connect(lambda value: self._cut("percent", percent=value))
        for box in (self.threshold, self.percent):
            box.setProperty("kind", "figure")
            box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
            box.setFixedWidth(108)
        self.removed, self.kept = Figure("Removed", self.percent), Figure("Genes kept")
        self.discoveries = Figure(
            "Discoveries", tip="A cut that you make while this is in view is noted in the methods"
        )
        row = figure_row(
            (Figure("Threshold", self.threshold), 3), (self.removed, 5), (self.kept, 4), (self.discoveries, 6)
        )
        self.setLayout(column(row))

    def display(self, selection: Selection | None) -> None:
        analysis, step = self._session.analysis, self.step
        self.setEnabled(selection is not None)
        for box in (self.threshold, self.percent):
            box.setEnabled(not self._session.settings.plan.limma)
        if analysis is None or selection is None:
            self.kept.display(None)
            self.discoveries.display(None)
            return
        decimals = min(max(2 - round(math.log10(step)), 0), 12)
        if decimals != self.threshold.decimals():
            self.threshold.set_precision(decimals, step)
        self.threshold.display(_NO_THRESHOLD if selection.threshold is None else selection.threshold)
        self.percent.display(selection.removed_percent)
        kept, total = int(selection.kept.sum()), len(selection.kept)
        self.removed.remark.setText(count(total - kept, "gene"))
        aside = not selection.cuts and kept < total
        self.removed.name.setText(f"Set aside: {set_aside_for(selection)}" if aside else "Removed")
        self.kept.display(f"{kept:,}", f"of {total:,}")
        comparison = self._session.comparison
        if comparison is None or comparison.adjustment is None:
            self.discoveries.name.setText("Discoveries")
            lack = "Set groups under Samples" if analysis.expression else "This file has no samples"
            self.discoveries.display(None, "This test only ranks" if comparison else lack)
            return
        which = f", {comparison.short_name}" if len(analysis.comparisons) > 1 else ""
        self.discoveries.name.setText(Verbatim(f"Discoveries at {100 * comparison.fdr:g}% FDR{which}"))
        self.discoveries.display(f"{comparison.discoveries:,}", gain(analysis, comparison))

    def _cut(self, rule: Rule, **value: Any) -> None:
        if analysis := self._session.analysis:
            # A step of the arrow keys from "None" starts where the genes do.
            if value.get("threshold", 0) < _NO_THRESHOLD / 2:
                value = {"threshold": cutting.lowest(analysis)}
            self._session.adjust(lambda settings: cutting.by_hand(settings, analysis, rule, **value))
