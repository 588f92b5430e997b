"""The top of the Results page: how many genes were found, and the test and limits that found them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mixsieve.analysis import METHODS, Analysis
from mixsieve.analysis.asking import renamed
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.cutting import with_vote
from mixsieve.analysis.settings import EVERYDAY_TESTS
from mixsieve.narrative.summary import beside_limma
from mixsieve.narrative.tests import label_of
from mixsieve.support.text import capitalised
from mixsieve_gui.dialogs import Dialogs
from mixsieve_gui.messages import METHOD_NAMES, sentence
from mixsieve_gui.session import Session
from mixsieve_gui.widgets.boxes import STRETCH, Card, boxed, column, divider, field, row
from mixsieve_gui.widgets.controls import (
    Choice,
    NumberBox,
    button,
    explain_on_hover,
    label,
    plain_tip,
    text_box,
    tick_box,
)
from mixsieve_gui.widgets.figures import Figure
from mixsieve_gui.widgets.wording import Verbatim, spoken

_ADJUSTMENTS = {"qvalue": "Storey's q-value", "bh": "Benjamini–Hochberg"}
_PAPER = "From the GMixBayes paper. Use it to repeat that method, not for p-values to publish."
UNFOLD = "advanced"
"""The last entry in the list of everyday tests."""
_ABOUT = {
    "auto": "Recommended. MixSieve picks the test that suits your settings.",
    "adjusted": "Borrows variance from similar genes, trusts noisy samples less, and takes out noise that many "
    "genes share.",
    "t": "Student's test. Each gene is judged on its own values, so it finds little in small groups.",
    "welch": "Like Student's test, but each group has its own variance.",
    "moderated": "Borrows variance from genes of similar expression, as limma does.",
    "reference": "The adjusted test, which also borrows variance from the reference as far as that helps.",
    "cyber-t": "An older way to borrow variance from genes of similar expression.",
    **dict.fromkeys(("gmixbayes", "global-bayes", "pooled-bayes"), _PAPER),
    **dict.fromkeys(("mixture", "global", "pooled"), "Ranks the genes with the reference's variances alone."),
    "regularized": "Ranks the genes by a t statistic that holds back those of tiny variance.",
    "fold": "Ranks the genes by the size of their change, however much they vary.",
    UNFOLD: "Other tests, and the statistics of earlier papers, to repeat their methods.",
}


class ComparisonChoice(Choice):
    def __init__(self, session: Session) -> None:
        super().__init__(
            "Comparison", session.choose_comparison, "Which comparison Results and Pathways show"
        )
        self._session = session

    def display(self, analysis: Analysis) -> None:
        names = {each.hypothesis.own_names[0]: each.short_name for each in analysis.comparisons}
        self.offer(names, list(names)[self._session.place])


class ResultControls(QWidget):
    def __init__(self, session: Session, dialogs: Dialogs) -> None:
        super().__init__()
        self._session, self._dialogs = session, dialogs
        self.rename = button("Rename…", self._rename, "quiet", "Give this comparison a name of your own")
        self.found = Figure("Significant genes")
        self.limma = label(kind="small")
        self.contrast = ComparisonChoice(session)
        self.method = Choice(
            "Method",
            lambda method: session.adjust(lambda now: now.with_method(method)),
            "limma gives what R does: voom for counts, and limma-trend for other values",
        )
        self.test = Choice("Test", self._choose_test)
        self.statistic = Choice("Another test", self._choose_test, _ABOUT[UNFOLD])
        self.statistic.setPlaceholderText("Choose a test")
        self._unfolded = False
        self.kappa = NumberBox(
            "Kappa",
            2.1,
            1000,
            1,
            decimals=1,
            tip="Each group is made up to this many samples with ones from the reference",
        )
        self.kappa.entered.connect(lambda kappa: session.edit(kappa=kappa))
        self.vote = tick_box(
            "Vote with the regularized t",
            lambda on: session.adjust(lambda now: with_vote(now, on)),
            "Merge the ranks of the two. The vote gives no p-values.",
        )
        self._kappa_field = boxed(row(label("Kappa", "small"), self.kappa))
        heading = row(label("Advanced", "heading"), 8, label("Another test", "small"))
        self.statistic.setFixedWidth(320)
        self.about = label(kind="small", wrap=True)
        self.advanced = boxed(
            column(
                divider(), row(heading, self.statistic, self._kappa_field, self.vote, (self.about, 1), gap=12)
            )
        )
        self.advanced.hide()
        self.adjust = Choice(
            "FDR method",
            lambda how: session.edit(adjust=how),
            "How p-values become q-values. Benjamini–Hochberg is the more cautious",
        )
        self.fdr = NumberBox(
            "False discovery rate",
            0.01,
            99,
            1,
            decimals=2,
            tip="The share of false genes that you accept in the list",
        )
        self.fdr.setSuffix("%")
        self.fdr.entered.connect(lambda percent: session.edit(fdr=round(percent / 100, 6)))
        self.change = NumberBox(
            "Log2 fold change cut-off",
            0,
            99,
            0.25,
            decimals=2,
            tip="Count only genes that change this much; 1 is twofold",
        )
        self.change.entered.connect(lambda least: session.edit(min_log2_fold_change=least))
        self._contrast_field = boxed(
            row(label("Comparison", "small"), (self.contrast, 2), self.rename, STRETCH)
        )
        for box in (self.fdr, self.change, self.kappa):
            box.setFixedWidth(92)
        card = Card(
            self._contrast_field,
            row(
                (self.found, 7),
                divider(upright=True),
                (field("Method", self.method), 3),
                (field("Test", self.test), 6),
                (field("FDR method", self.adjust), 5),
                field("FDR", self.fdr),
                field("Log2 FC cut-off", self.change),
                gap=12,
            ),
            self.limma,
            self.advanced,
            gap=6,
        )
        card.body.setContentsMargins(16, 10, 14, 10)
        self.setLayout(column(card))

    def display(self, analysis: Analysis) -> Comparison | None:
        """Returns the comparison that is chosen."""
        if (comparison := self._session.comparison) is None:
            return None
        settings = self._session.settings
        several = len(analysis.comparisons) > 1
        self.contrast.display(analysis)
        self._contrast_field.setVisible(several)
        self._offer_tests(analysis, comparison)
        method = METHODS.get(settings.test)
        self.vote.setVisible(bool(method and method.variance))
        self._kappa_field.setVisible(bool(method and method.takes_kappa))
        self.kappa.display(settings.kappa)
        self.vote.setChecked(settings.vote)
        self.adjust.offer(_ADJUSTMENTS, settings.plan.adjust)
        self.fdr.display(100 * settings.fdr)
        self.change.display(settings.min_log2_fold_change)
        for control in (self.adjust, self.fdr, self.change):
            control.setEnabled(comparison.adjustment is not None)
        self.method.offer(METHOD_NAMES, settings.method)
        self.test.setEnabled(not settings.plan.limma)
        if settings.plan.limma:
            self.adjust.setEnabled(False)
            self.advanced.hide()
        self.limma.say(beside_limma(analysis, comparison))
        self.found.name.setText(
            "Significant genes" if several else Verbatim(f"Significant in {comparison.short_name}")
        )
        if comparison.adjustment:
            self.found.display(f"{comparison.discoveries:,}")
        else:
            self.found.display(None, "This test only ranks")
        return comparison

    def _offer_tests(self, analysis: Analysis, comparison: Comparison) -> None:
        settings = self._session.settings
        everyday = {"auto": "Automatic (recommended)"}
        advanced: dict[str, str] = {}
        for name, method in METHODS.items():
            if (analysis.study.match or not method.needs_reference) and (
                method.takes_any_design or settings.is_plain
            ):
                caption = capitalised(label_of(method, [comparison.hypothesis]))
                offered = everyday if name in EVERYDAY_TESTS else advanced
                offered[name] = f"{caption} (ranks only)" if method.ranks_only else caption
        if analysis.settings.test == "auto":
            everyday["auto"] = f"Automatic: {label_of(METHODS[analysis.test], [comparison.hypothesis])}"
        self.test.offer(
            everyday | {UNFOLD: "Advanced…"}, UNFOLD if settings.test in advanced else settings.test
        )
        self.statistic.offer(advanced, settings.test)
        self.about.setText(_ABOUT[settings.test if settings.test in advanced else UNFOLD])
        self.advanced.setVisible(self._unfolded or settings.test in advanced)
        for choice in self.test, self.statistic:
            for place, name in enumerate(choice.values):
                choice.setItemData(place, plain_tip(spoken(_ABOUT[name])), Qt.ItemDataRole.ToolTipRole)
        in_use = sentence(f"in use is the {analysis.plan.method.label}, {analysis.plan.test_reason}")
        explain_on_hover(self.test, f"{in_use} {_ABOUT[analysis.test]}")

    def _rename(self) -> None:
        if comparison := self._session.comparison:
            name = text_box("Name")
            name.setText(comparison.short_name)
            name.selectAll()
            about = f"{comparison.hypothesis.own_names[0]}. With an empty box, the name is automatic."
            if (
                self._dialogs.ask("Rename the comparison", about, ["Rename"], name)
                and name.text() != comparison.short_name
            ):
                self._session.adjust(lambda now: renamed(now, comparison, name.text()))

    def _choose_test(self, test: str) -> None:
        """Unfolding changes nothing yet, and any everyday test folds the rest away again."""
        self._unfolded = test == UNFOLD
        self._session.adjust(lambda now: now if self._unfolded else now.with_test(test))
