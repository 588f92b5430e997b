"""The foot of the window: what the last change did to the list, and to the other settings."""

from collections.abc import Iterator

from PySide6.QtWidgets import QFrame, QPlainTextEdit

from mixsieve.analysis.changes import Lists
from mixsieve.support.text import count, listed
from mixsieve_gui.context import Context
from mixsieve_gui.messages import ALLOWANCES, METHOD_NAMES, RULES, SIGNALS
from mixsieve_gui.widgets.boxes import column, field, row
from mixsieve_gui.widgets.controls import ShortLabel, button, plain_tip
from mixsieve_gui.widgets.notices import FOOT_HEIGHT
from mixsieve_gui.widgets.wording import Verbatim, spoken

_NAMED, _SAMPLES = 10, 3
_WAITING = "Whenever you change something, the genes that it gained and lost are named here."


class EffectBar(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._session, self._dialogs = context.session, context.dialogs
        self.gained: list[str] = []
        self.lost: list[str] = []
        self._shown: object = None
        self.summary = ShortLabel()
        self.names = {verb: ShortLabel(kind="small") for verb in self._lists}
        """A label each, so that long names of the gained cannot push the lost out of view."""
        self._waiting = ShortLabel(kind="small")
        names = row(self._waiting, *((each, 1) for each in self.names.values()), gap=18)
        names.addStretch()  # With all its labels hidden, the row would squeeze the summary.
        self.show_all = button("List them…", self._list, "quiet", "Every gene that was gained or lost")
        self.undo = button("Undo", self._session.undo, "quiet", "Ctrl+Z")
        self.redo = button("Redo", self._session.redo, "quiet", "Make the change that was undone again")
        self.setLayout(row(4, (column(self.summary, names, gap=0), 1), self.show_all, self.undo, self.redo))
        self.setFixedHeight(FOOT_HEIGHT)

    def refresh(self) -> None:
        session = self._session
        before, now = session.lists_before, session.lists
        name = session.comparison
        # Either button takes back the change that is named beside it, and no earlier one.
        self.undo.setVisible(bool(before and session.history.past) and not session.went_back)
        self.redo.setVisible(bool(before) and session.went_back)
        if (shown := (before, now, name and name.name)) == self._shown:
            return
        self._shown, self.gained, self.lost = shown, [], []
        said, own = [], name.hypothesis.own_names[0] if name else ""
        if before and now and name and own in before.hits and own in now.hits:
            self.gained, self.lost = now.beyond(before, own), before.beyond(now, own)
            which = f" in {name.short_name}" if len(now.hits) > 1 else ""
            sizes = f"{len(before.hits[own]):,} → {len(now.hits[own]):,} hits"
            same = "The same hits" if now.hits[own] else "Still no hits"
            said.append(f"{sizes if self.gained or self.lost else same}{which}")
        said += _differences(before, now) if before and now else ()
        summary = f"Last change:  {'   ·   '.join(said)}" if said else ""
        self.summary.say(Verbatim(summary))
        self.summary.setToolTip(plain_tip("\n".join(said)))
        for verb, genes in self._lists.items():
            self.names[verb].say(Verbatim(f"{verb} {len(genes):,}: {_some(genes)}" if genes else ""))
        self._waiting.say("" if said else _WAITING)
        self.show_all.setVisible(bool(self.gained or self.lost))

    @property
    def _lists(self) -> dict[str, list[str]]:
        return {"Gained": self.gained, "Lost": self.lost}

    def _list(self) -> None:
        fields = []
        for verb, genes in self._lists.items():
            text = QPlainTextEdit("\n".join(genes), readOnly=True)
            text.setMinimumHeight(280)
            fields.append(field(f"{verb} {len(genes):,}, the strongest first", text))
        self._dialogs.ask("What the last change did", self.summary.text(), [], row(*fields), way_out="Close")


def _some(genes: list[str]) -> str:
    return ", ".join(genes[:_NAMED]) + ("…" if genes[_NAMED:] else "")


def _differences(before: Lists, now: Lists) -> Iterator[str]:
    """Those that one control may make to another, whichever made them."""
    old = _choices(before)
    for name, value in _choices(now).items():
        if old.get(name, value) != value:
            yield f"{name}: {old[name] or 'none'} → {value or 'none'}"
    left_out = [each.settings.exclude for each in (before, now)]
    for verb, (first, second) in {"Put back": left_out, "Left out": left_out[::-1]}.items():
        if samples := [name for name in first if name not in second]:
            yield f"{verb} {listed(samples) if len(samples) <= _SAMPLES else count(len(samples), 'sample')}"
    pairs = [[" vs ".join(pair) for pair in each.settings.contrasts] for each in (before, now)]
    for verb, (these, those) in {"Dropped": pairs, "Added": pairs[::-1]}.items():
        if only := [pair for pair in these if pair not in those]:
            yield f"{verb} {listed(only)}"


def _choices(lists: Lists) -> dict[str, str]:
    settings, plan = lists.settings, lists.plan
    of_cut = {
        "Rule": spoken(RULES[plan.cut.rule]),
        "Judged by": SIGNALS[settings.signal],
        "Components": str(settings.k or "by BIC"),
    }
    if not settings.compares:
        return of_cut
    of_test = {
        "Test": plan.method.label,
        "Method": METHOD_NAMES[settings.method],
        "Weights": "on" if plan.weighted else "off",
        "Kappa": f"{settings.kappa:g}",
        "Separately for each": settings.by or "",
        "Trend": settings.trend or "",
        ALLOWANCES["blocks"]: ", ".join(settings.blocks),
        ALLOWANCES["covariates"]: ", ".join(settings.covariates),
        ALLOWANCES["subject"]: settings.subject or "automatic",
    }
    return of_test | of_cut
