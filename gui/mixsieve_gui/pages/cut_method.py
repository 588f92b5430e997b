"""What lies under Advanced on the Mixture page. Each control has a line that says what it does, and what else."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from mixsieve.analysis import Analysis, Selection, Settings, cutting
from mixsieve.report.mixture_plots import bic_plot
from mixsieve_gui.messages import RULES, SIGNALS, sentence
from mixsieve_gui.plotting.card import PlotCard
from mixsieve_gui.session import Session
from mixsieve_gui.widgets.boxes import column, field
from mixsieve_gui.widgets.controls import Choice, label, tick_box
from mixsieve_gui.widgets.wording import spoken_captions

_SIGNAL = "The number that a cut goes by. Another one drops a threshold or components that you chose."
_SIGNAL_AND_TEST = (
    "A variance also switches to the plain t-test, which finds far fewer genes in small groups."
)
_K = "BIC weighs how well a mixture fits against its size. Another number puts removed components back."
_RULE = "Top 3 keeps the three highest components, and k-means the higher of two clusters of them."
_RULE_AND_TEST = (
    "Both switch to the plain t-test, as in their paper. They, and keeping every gene, end the weights."
)
_WEIGHTS = "Components that hold many discoveries get more weight, so their genes are found more easily."


class MethodPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.rule = Choice(
            "Rule", lambda rule: session.adjust(lambda now: cutting.with_rule(now, session.analysis, rule))
        )
        self.signal = Choice(
            "Judge genes by", lambda signal: session.adjust(lambda now: cutting.with_signal(now, signal))
        )
        self.signal.setPlaceholderText("As given in the file")
        self.k = Choice("Number of components", lambda k: session.adjust(lambda now: cutting.with_k(now, k)))
        self.weights = tick_box(
            "Weight the genes", lambda on: session.adjust(lambda now: cutting.with_weights(now, on))
        )
        self.of_signal, of_k, self.of_rule, self._of_weights = (
            label(text, "small", wrap=True) for text in ("", _K, "", _WEIGHTS)
        )
        self.setLayout(
            column(
                label("Advanced", "brand"),
                column(field("Judge genes by", self.signal), self.of_signal, gap=4),
                column(field("Components", self.k), of_k, gap=4),
                column(field("Rule", self.rule), self.of_rule, gap=4),
                column(self.weights, self._of_weights, gap=4),
                gap=12,
            )
        )

    def display(self, selection: Selection | None) -> None:
        study, settings, analysis = self._session.study, self._session.settings, self._session.analysis
        plan, unavailable = settings.plan, cutting.unavailable_rules(study, settings, analysis)
        rules = {rule: name for rule, name in RULES.items() if rule not in unavailable}
        self.rule.offer(spoken_captions(rules), plan.cut.rule)
        self.rule.setEnabled(not plan.limma)
        ready_made = len(study.matrix.samples) == 1
        caught_up = analysis is not None and analysis.settings is settings
        self.signal.offer(
            SIGNALS, analysis.signal.name if analysis and (caught_up or ready_made) else settings.signal
        )
        self.signal.setEnabled(not ready_made)
        curve = analysis.mixture_fit.curve if analysis and analysis.mixture_fit else {}
        numbers = range(1, max(settings.max_k, settings.k or Settings.max_k) + 1)
        by_bic = f"{min(curve, key=curve.__getitem__)}, the best by BIC" if curve else "The best by BIC"
        self.k.offer({None: by_bic, **{k: str(k) for k in numbers}}, settings.k)
        for part in self.weights, self._of_weights:
            part.setVisible(settings.compares)
        self.weights.setEnabled(plan.weighable)
        self.weights.setChecked(plan.weighted)
        follows = settings.compares and settings.test == "auto" and not plan.limma
        self.of_signal.setText(f"{_SIGNAL} {_SIGNAL_AND_TEST}" if follows else _SIGNAL)
        rules_do = f"{_RULE} {_RULE_AND_TEST}" if follows else _RULE
        self.of_rule.setText(f"{sentence(selection.explanation)} {rules_do}" if selection else rules_do)


class BicCard(PlotCard):
    def __init__(self, session: Session) -> None:
        super().__init__("How many components?")
        self._drawn: object = None
        self.view.name_of = lambda k: f"Fit {k} components"
        self.view.picked.connect(lambda k: session.adjust(lambda now: cutting.with_k(now, k)))

    def display(self, analysis: Analysis) -> None:
        if analysis.mixture_fit is None:
            self.say("There are too few genes for a mixture.")
        elif analysis.mixture_fit is not self._drawn:
            plot = bic_plot(analysis.mixture_fit)
            self.show_plot(replace(plot, y=replace(plot.y, label="Misfit")), legend=())
        self._drawn = analysis.mixture_fit
