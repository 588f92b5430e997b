"""The part of the Samples page that says what is compared, and what is allowed for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from mixsieve.analysis import Settings
from mixsieve.analysis.groups import (
    group_sizes,
    likely_contrasts,
    with_cells,
    with_contrasts,
    with_possible_contrasts,
)
from mixsieve.model import Contrast
from mixsieve.report.labels import shortened
from mixsieve_gui.dialogs import Dialogs
from mixsieve_gui.history import State
from mixsieve_gui.session import Session
from mixsieve_gui.widgets.boxes import STRETCH, Card, column, field, row, scrolled
from mixsieve_gui.widgets.controls import Choice, button, label, plain_caption

_ROW_HEIGHT, _ROWS_IN_VIEW = 36, 3


class MenuChoice(Choice):
    """Looks like the lists beside it, but drops a menu, in which several things can be ticked."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(name, tip=tip)
        self.menu = QMenu(self)

    def showPopup(self) -> None:
        self.menu.setMinimumWidth(self.width())
        self.menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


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
    def _pair(self) -> Contrast:
        return self._session.settings.contrasts[self._place]

    def display(self, groups: dict[str, str]) -> None:
        for choice, group in zip((self.case, self.control), self._pair, strict=True):
            choice.offer(groups if group in groups else groups | {group: group}, group)

    def _choose(self, _: str) -> None:
        """To choose the other side's group is to swap them."""
        case, control = self.case.value, self.control.value
        self._put(self._pair[::-1] if case == control else (case, control))

    def _put(self, *pair: Contrast) -> None:
        old = self._session.settings.contrasts
        self._session.adjust(
            lambda now: with_contrasts(now, (*old[: self._place], *pair, *old[self._place + 1 :]))
        )


class ComparisonCard(Card):
    def __init__(self, session: Session, dialogs: Dialogs) -> None:
        self._session, self._dialogs = session, dialogs
        self.rows: list[ContrastRow] = []
        self._spare: list[Contrast] = []
        self._rows = column(gap=6)
        self._list = scrolled(column(self._rows, STRETCH))
        self._advice = label(kind="muted", wrap=True)
        self.group = Choice(
            "Column of groups", self._choose_column, "The sheet's column that holds the groups"
        )
        self.group.setPlaceholderText("Choose a column")
        self.blocks = MenuChoice(
            "Blocks", tip="Columns such as patient or batch, whose differences are taken out of the test"
        )

        self.add = button("+ Add a comparison", self._add, "quiet")
        super().__init__(
            row(label("Compare", "heading"), STRETCH, self.add),
            self._list,
            self._advice,
            row(
                (field("Groups are in the column", self.group), 1),
                (field("Allow for pairs or batches", self.blocks), 1),
            ),
            gap=4,
        )
        self.body.setContentsMargins(14, 6, 14, 12)
        self._menu = self.blocks.menu
        self._menu.aboutToShow.connect(self._list_blocks)

    def refresh(self) -> None:
        study, settings = self._session.study, self._session.settings
        sizes = group_sizes(study, settings)
        usable = [group for group, size in sizes.items() if size > 1]
        while len(self.rows) < len(settings.contrasts):
            self.rows.append(ContrastRow(self._session, len(self.rows)))
            self._rows.addWidget(self.rows[-1])
        for place, each in enumerate(self.rows):
            each.setVisible(place < len(settings.contrasts))
            if place < len(settings.contrasts):
                each.display({group: f"{group}  ({sizes[group]})" for group in usable})
        self._list.setVisible(bool(settings.contrasts))
        self._list.setFixedHeight(_ROW_HEIGHT * min(len(settings.contrasts), _ROWS_IN_VIEW))
        taken = {frozenset(pair) for pair in settings.contrasts}
        self._spare = [pair for pair in likely_contrasts(usable[:50]) if frozenset(pair) not in taken]
        self.add.setEnabled(bool(self._spare))
        columns = study.sheet.columns if study.sheet else {settings.group: ()}
        self.group.offer(
            {header: _with_values(header, cells) for header, cells in columns.items()}, settings.group
        )
        self.group.setEnabled(study.sheet is not None)
        self.blocks.offer({settings.blocks: ", ".join(settings.blocks) or "None"}, settings.blocks)
        self.blocks.setEnabled(bool(settings.contrasts))
        self._advice.setVisible(not settings.contrasts)
        self._advice.setMinimumHeight(_ROW_HEIGHT)
        self._advice.setText(
            "Add a comparison to test two groups. Without one, the genes are only filtered."
            if self._spare
            else "Choose the column that holds the groups."
            if settings.group not in columns
            else "A comparison needs two groups, with at least two samples in each."
        )

    def _add(self) -> None:
        self._session.adjust(lambda settings: with_contrasts(settings, (*settings.contrasts, self._spare[0])))

    def _choose_column(self, header: str) -> None:
        study = self._session.study
        self._session.adjust(lambda settings: with_possible_contrasts(study, replace(settings, group=header)))

    def _list_blocks(self) -> None:
        sheet, settings = self._session.study.sheet, self._session.settings
        self._menu.clear()
        for header in sheet.columns if sheet else ():
            if header != settings.group:
                action = self._menu.addAction(plain_caption(shortened(header, 60)))
                action.setCheckable(True)
                action.setChecked(header in settings.blocks)
                action.triggered.connect(
                    lambda _=False, name=header: self._session.adjust(partial(_toggled, name))
                )
        self._menu.addSeparator()
        self._menu.addAction("Add a column…", self._add_column)

    def _add_column(self) -> None:
        name = QLineEdit("pair")
        name.selectAll()
        text = "Fill it in for each sample in the table, then tick it under “Allow for pairs or batches”."
        if self._dialogs.ask("Add a column", text, ["Add"], name) and (header := name.text().strip()):
            self._session.change(lambda state: State(with_cells(state.study, header, {}), state.settings))


def _with_values(header: str, cells: Sequence[str]) -> str:
    """`dex: control, treated`. A name alone, as GEO gives them, seldom tells which column holds the groups."""
    values = list(dict.fromkeys(filter(None, cells)))
    listed = ", ".join(shortened(value, 18) for value in values[:3]) + ", …" * (len(values) > 3)
    return f"{header}: {listed}" if values else header


def _toggled(block: str, settings: Settings) -> Settings:
    return replace(settings, blocks=tuple(sorted(set(settings.blocks) ^ {block})))
