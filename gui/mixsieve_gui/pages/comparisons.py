"""The part of the Samples page that says what the user wants to know, and what is allowed for."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from mixsieve.analysis import State, asking
from mixsieve.analysis.contrast_files import with_contrast_file
from mixsieve.analysis.groups import (
    likely_contrasts,
    sizes_both_ways,
    with_cells,
    with_question,
)
from mixsieve.analysis.roles import NO_SUBJECT
from mixsieve.narrative.design import design_sentence
from mixsieve.report.shortening import shortened
from mixsieve_gui.dialogs import Dialogs
from mixsieve_gui.messages import ALLOWANCES
from mixsieve_gui.session import Session
from mixsieve_gui.widgets.boxes import STRETCH, Card, boxed, column, divider, field, row, scrolled
from mixsieve_gui.widgets.controls import Choice, button, drop_menu, label, list_ticks
from mixsieve_gui.widgets.wording import Verbatim

_ROW_HEIGHT, _ROWS_IN_VIEW = 36, 4
_LEVEL_LETTERS = 24
_QUESTIONS: dict[asking.Question, str] = {
    "contrasts": "How two groups differ",
    "anova": "Whether any of the groups differ",
    "trend": "What follows a number, such as dose",
}


class MenuChoice(Choice):
    """Looks like the lists beside it, but drops a menu, in which several columns can be ticked."""

    def __init__(
        self, name: str, toggle: Callable[[str], object], add: Callable[[], object], tip: str
    ) -> None:
        super().__init__(name, tip=tip)
        self.menu, self._toggle, self._add = QMenu(self), toggle, add
        self._columns: Mapping[str, str] = {}

    def display(self, columns: Mapping[str, str], ticked: tuple[str, ...]) -> None:
        self._columns = columns
        self.offer({ticked: ", ".join(ticked) or "None"}, ticked)

    def showPopup(self) -> None:
        list_ticks(self.menu, self._columns, self.value, self._toggle)
        self.menu.addSeparator()
        self.menu.addAction("Add a column…", self._add)
        self.menu.setMinimumWidth(self.width())
        drop_menu(self.menu, self)


class ContrastRow(QWidget):
    def __init__(self, session: Session, place: int) -> None:
        super().__init__()
        self._session, self._place = session, place
        self.case = Choice("Case group", self._choose, "A positive fold change means higher in this group")
        self.control = Choice("Control group", self._choose, "The group that changes are measured from")
        self.swap = button(
            "Swap", lambda: self._put(self._pair[::-1]), "quiet", "Swap the case and the control"
        )
        self.remove = button("Remove", self._put, "quiet", "Do without this comparison")
        self.setLayout(
            row((self.case, 1), label("against", "muted"), (self.control, 1), self.swap, self.remove)
        )

    @property
    def _pair(self) -> tuple[str, str]:
        return self._session.settings.contrasts[self._place]

    def display(self, groups: dict[str, str]) -> None:
        for choice, group in zip((self.case, self.control), self._pair, strict=True):
            choice.offer(groups if group in groups else groups | {group: group}, group)

    def _choose(self, _: str) -> None:
        """To choose the other side's group is to swap them."""
        case, control = self.case.value, self.control.value
        self._put(self._pair[::-1] if case == control else (case, control))

    def _put(self, *pair: tuple[str, str]) -> None:
        old = self._session.settings.contrasts
        self._session.adjust(
            lambda now: with_question(now, contrasts=(*old[: self._place], *pair, *old[self._place + 1 :]))
        )


class ComparisonCard(Card):
    def __init__(self, session: Session, dialogs: Dialogs) -> None:
        self._session, self._dialogs = session, dialogs
        self.rows: list[ContrastRow] = []
        self._spare: list[tuple[str, str]] = []
        self._spare_across: list[tuple[str, str]] = []
        self._rows = column(gap=6)
        self._list = scrolled(column(self._rows, STRETCH))
        self.sentence = label(kind="heading", wrap=True)
        self.question = Choice("What do you want to know?", self._ask)
        self.group = Choice(
            "Column of groups", self._choose_groups, "The sheet's column that holds the groups"
        )
        self.group.setPlaceholderText("Choose a column")
        self.combined = MenuChoice(
            "Combined with",
            self._combine,
            self._add_column,
            "Further columns of groups. The groups are then the combinations, such as KO_treated",
        )
        self.trend = Choice(
            "Column of numbers", partial(self._give, "trend"), "Each gene's slope on it is tested"
        )
        self.by = Choice(
            "Separately for each",
            partial(self._give, "by"),
            "Ask within each value of a column, such as cell type or time, and test whether the answers differ",
        )
        self.blocks, self.covariates = (
            MenuChoice(ALLOWANCES[role], partial(self._give, role), self._add_column, tip)
            for role, tip in (
                (
                    "blocks",
                    "Columns such as donor or batch, each of whose values has samples of several groups",
                ),
                ("covariates", "Numbers such as age or RNA quality, each taken out as one slope"),
            )
        )
        self.subject = Choice(
            ALLOWANCES["subject"],
            partial(self._give, "subject"),
            "A column such as patient or mouse, whose samples are replicates or repeated measures of one",
        )
        self.add = button("+ Add a comparison", lambda: self._add(self._spare), "quiet")
        self.add_across = button(
            "", lambda: self._add(self._spare_across), "quiet", "Compare two of its values, within each group"
        )
        self.load = button(
            "Load a table…",
            self._load,
            "quiet",
            "A table of comparisons, with the columns case and control, or as nf-core writes it",
        )
        self._of_groups = [
            field("Groups are in the column", self.group),
            field("Combined with", self.combined),
        ]
        self._of_trend = field("The numbers are in the column", self.trend)
        self._allowances = boxed(
            row(
                (field("Separately for each", self.by), 1),
                divider(upright=True),
                label("Allow for", "muted"),
                *((field(caption, getattr(self, role)), 1) for role, caption in ALLOWANCES.items()),
            )
        )
        super().__init__(
            row(
                (field("What do you want to know?", self.question), 6),
                (self._of_groups[0], 5),
                (self._of_groups[1], 3),
                (self._of_trend, 8),
            ),
            self._list,
            row(self.add, self.add_across, STRETCH, self.load),
            self._allowances,
            divider(),
            self.sentence,
        )
        self._of_trend.hide()

    def refresh(self) -> None:
        study, settings = self._session.study, self._session.settings
        question = asking.question_of(settings)
        self.question.offer(_QUESTIONS, question)
        for part in self._of_groups:
            part.setVisible(question != "trend")
        self._of_trend.setVisible(question == "trend")
        self._refresh_contrasts(question)

        first, *others = settings.group_columns
        sheet = study.sheet.columns if study.sheet else {first: ()}
        columns = {header: _with_values(header, cells) for header, cells in sheet.items()}
        numbers = {header: columns[header] for header in asking.number_columns(study)}
        self.group.offer(columns, first)
        self.group.setEnabled(study.sheet is not None)
        self.combined.display(
            {
                header: text
                for header, text in columns.items()
                if header in others or header not in (first, *dict(settings.roles))
            },
            tuple(others),
        )
        self.trend.offer(numbers | ({} if settings.trend in (None, *numbers) else columns), settings.trend)
        taken = (*(settings.group_columns if settings.uses_groups else ()), settings.trend)
        free = {header: text for header, text in columns.items() if header not in taken}
        self.by.offer({None: "No column", **free}, settings.by)
        self.subject.offer({None: "Automatic", NO_SUBJECT: "None", **free}, settings.subject)
        self.blocks.display(free, settings.blocks)
        self.covariates.display(
            {header: text for header, text in free.items() if header in (*numbers, *settings.covariates)},
            settings.covariates,
        )
        self._allowances.setEnabled(settings.compares)
        self.sentence.setText(self._read_back(first in sheet))

    def _refresh_contrasts(self, question: asking.Question) -> None:
        study, settings, analysis = self._session.study, self._session.settings, self._session.analysis
        design = analysis.design if analysis and analysis.settings is settings else None
        groups, levels = (
            {name: _with_sizes(name, sizes) for name, sizes in way.items()}
            for way in sizes_both_ways(study, settings, design)
        )
        while len(self.rows) < len(settings.contrasts):
            self.rows.append(ContrastRow(self._session, len(self.rows)))
            self._rows.addWidget(self.rows[-1])
        for place, each in enumerate(self.rows):
            each.setVisible(place < len(settings.contrasts))
            if place < len(settings.contrasts):
                each.display(
                    levels if set(settings.contrasts[place]) <= levels.keys() - groups.keys() else groups
                )
        self._list.setVisible(bool(settings.contrasts))
        self._list.setFixedHeight(_ROW_HEIGHT * min(len(settings.contrasts), _ROWS_IN_VIEW))
        taken = {frozenset(pair) for pair in settings.contrasts}
        self._spare, self._spare_across = (
            [pair for pair in likely_contrasts(list(names)[:50]) if frozenset(pair) not in taken]
            for names in (groups, [name for name in levels if name not in groups])
        )
        self.add_across.setText(Verbatim(f"+ Compare across “{shortened(settings.by or '', 24)}”"))
        self.add_across.setVisible(question == "contrasts" and bool(self._spare_across))
        self.add.setVisible(question == "contrasts")
        self.add.setEnabled(bool(self._spare))
        self.load.setVisible(question == "contrasts")

    def _read_back(self, has_groups: bool) -> str:
        if self._session.settings.compares:
            design = self._session.analysis and self._session.analysis.design
            return Verbatim(design_sentence(design)) if design else self._session.problem
        if self._spare:
            return "Add a comparison to test two groups. Without one, the genes are only filtered."
        if has_groups:
            return "A comparison needs two groups, with at least two samples in each."
        return "Choose the column that holds the groups."

    def _add(self, spare: list[tuple[str, str]]) -> None:
        self._session.adjust(lambda now: with_question(now, contrasts=(*now.contrasts, spare[0])))

    def _load(self) -> None:
        for path in self._dialogs.pick_files("Load a table of comparisons", several=False):
            self._session.reread(partial(with_contrast_file, path))

    def _ask(self, question: asking.Question) -> None:
        self._session.adjust(lambda now: asking.asked(self._session.study, now, question))

    def _give(self, role: str, header: str | None) -> None:
        self._session.change(lambda state: state.with_role(role, header))

    def _choose_groups(self, *headers: str) -> None:
        self._session.adjust(lambda now: asking.grouped_by(self._session.study, now, headers))

    def _combine(self, header: str) -> None:
        now = self._session.settings.group_columns
        self._choose_groups(*([name for name in now if name != header] if header in now else [*now, header]))

    def _add_column(self) -> None:
        name = QLineEdit("pair")
        name.selectAll()
        text = "Fill it in for each sample in the table, then choose it here."
        if self._dialogs.ask("Add a column", text, ["Add"], name) and (header := name.text().strip()):
            self._session.change(lambda state: State(with_cells(state.study, header, {}), state.settings))


def _with_sizes(name: str, sizes: Mapping[str, int]) -> str:
    """`treated  (4)`, or for each level: `treated  (basal 2, luminal 2)`, and `(2 + 2)` if that is long."""
    named = ", ".join(f"{level} {size}".strip() for level, size in sizes.items())
    return f"{name}  ({named if len(named) <= _LEVEL_LETTERS else ' + '.join(map(str, sizes.values()))})"


def _with_values(header: str, cells: Sequence[str]) -> str:
    """`dex: control, treated`. A name alone, as GEO gives them, seldom tells which column holds the groups."""
    values = list(dict.fromkeys(filter(None, cells)))
    shown = [*values[:3], "…"] if len(values) > 3 else values
    listed = ", ".join(shortened(value, 18) for value in shown)
    return f"{header}: {listed}" if values else header
