"""Checks: which samples look wrong and what to do about them, beside the plots that show it."""

from functools import partial

from PySide6.QtCore import Qt

from mixsieve.analysis.checking import SampleChecks
from mixsieve.analysis.flags import Flag
from mixsieve.analysis.groups import groups_of
from mixsieve.narrative.checks import checks_step, unchecked
from mixsieve.report.check_tables import measure_columns
from mixsieve.report.shortening import shortened
from mixsieve.support.text import count
from mixsieve_gui import theme
from mixsieve_gui.messages import sentence, worded
from mixsieve_gui.pages.check_plots import CheckPlots
from mixsieve_gui.pages.commands import Commands
from mixsieve_gui.pages.page import Page
from mixsieve_gui.widgets.boxes import STRETCH, Card, row
from mixsieve_gui.widgets.controls import ShortLabel, button, label
from mixsieve_gui.widgets.table import TableColumn, TableView
from mixsieve_gui.widgets.wording import Verbatim, spoken

_SOUND = (
    "Each sample was checked for too few reads or genes, for being an outlier or a duplicate, and for looking like "
    "another group. A flag needs clear evidence, so look at the plots too."
)


class ChecksPage(Page):
    def __init__(self, commands: Commands) -> None:
        super().__init__(commands)
        self.rows: list[str] = []
        """The samples in the table: the flagged, those left out, then the rest."""
        self._checks: SampleChecks | None = None
        self._flags: dict[str, list[Flag]] = {}
        self._left_out: set[str] = set()
        self._filled: object = None
        self.table, self.tally = TableView("Sample checks"), ShortLabel(kind="heading")
        self.table.selection_changed.connect(self._show_selection)
        self.finding, self.advice = label(kind="warning", wrap=True), label(kind="small", wrap=True)
        self.finding.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.gaps = label(kind="small", wrap=True)
        self.toggle = button("Leave out", self._toggle, tip="The methods text says so. Ctrl+Z undoes it.")
        self.correct = button("Correct the sheet", lambda: commands.go_to("Samples"), "quiet")
        self.plots = CheckPlots(commands.context)
        self.plots.sample_picked.connect(self._select)
        left = Card(
            self.tally,
            self.gaps,
            (self.table, 1),
            self.finding,
            self.advice,
            row(self.toggle, self.correct, STRETCH),
        )
        self.hint.setText("A flag only tells: no sample is relabelled or left out unless you do it.")
        self.lay_out("Checks", self.split("checks", (left, 42), (self.plots, 58)), then="Mixture")

    def refresh(self) -> None:
        analysis = self.session.analysis
        self._checks = analysis.checks if analysis else None
        self._left_out = set(self.session.settings.exclude) & set(self.session.study.matrix.samples)
        if (state := (self._checks, self._left_out)) != self._filled:
            self._filled = state
            self._fill()
        self.plots.display(analysis, self.session.problem)
        self._show_selection()

    def _fill(self) -> None:
        checks, selected, left_out = self._checks, self._selected(), self._left_out
        self._flags = flags = {
            name: own for name, own in (checks.by_sample if checks else {}).items() if name not in left_out
        }
        places = {name: place for place, name in enumerate(checks.samples if checks else ())}
        self.rows = rows = list(dict.fromkeys([*flags, *sorted(left_out), *places]))
        groups = groups_of(self.session.study, self.session.settings)

        def status(row: int) -> str:
            return "Left out" if rows[row] in left_out else checks.titles(rows[row]) if checks else ""

        def colour(row: int) -> str | None:
            colours = theme.colours()
            return colours.faint if rows[row] in left_out else colours.error if rows[row] in flags else None

        def measure(cells: list[str], row: int) -> str:
            return cells[places[rows[row]]] if rows[row] in places else ""

        width = partial(self.table.width_for, most=170)
        flag_width = self.table.width_for(["Flag", *(own[0].title for own in flags.values())], 22, least=70)
        columns = [
            TableColumn(
                "Sample",
                rows.__getitem__,
                width([*rows, "Sample"], 52),
                colour=colour,
                ticked=lambda row: rows[row] not in left_out,
                edit=self._tick,
            ),
            TableColumn("Flag", status, flag_width, colour=colour),
        ]
        if any(groups.values()):
            group_width = width([*groups.values(), "Group"], 24)
            columns.append(TableColumn("Group", lambda row: groups.get(rows[row], ""), group_width))
        for measured, tip in measure_columns(checks) if checks else ():
            header = spoken(measured.header)
            columns.append(
                TableColumn(header, partial(measure, measured.cells), width([header], 30), True, tip)
            )
        self.table.fill(columns, len(rows))
        self.table.clearSelection()
        # The sample that was just left out stays in hand, so that one click brings it back.
        if shown := next((name for name in (*selected, *flags) if name in rows), None):
            self._select(shown)
        self.gaps.say(" ".join(map(sentence, unchecked(checks) if checks else ())))
        tally = f"{len(flags):,} of {count(len({*places, *flags} - left_out), 'sample')} flagged"
        tally = tally if flags else "No sample is flagged" if checks else "Nothing to check"
        self.tally.setText(tally + (f", {len(left_out):,} left out" if left_out else ""))

    def _selected(self) -> list[str]:
        return [self.rows[row] for row in self.table.selected_rows() if row < len(self.rows)]

    def _select(self, sample: str) -> None:
        if sample in self.rows:
            self.table.selectRow(self.rows.index(sample))

    def _show_selection(self) -> None:
        selected = self._selected()
        flags = self._flags.get(selected[0], []) if len(selected) == 1 else []
        back = bool(selected) and set(selected) <= self._left_out
        self.finding.say(" ".join(worded(flag.finding) for flag in flags))
        if flags:
            self.advice.setText(worded(flags[0].advice))
        elif back:
            self.advice.setText("Left out of the analysis. The methods text and the saved analysis say so.")
        elif self._checks and not self._checks.compared:
            self.advice.setText(sentence(checks_step(self._checks).summary))
        else:
            self.advice.setText(_SOUND if self._checks else "")
        self.correct.setVisible(any(flag.kind in ("wrong_group", "wrong_sex") for flag in flags))
        which = shortened(selected[0], 18) if len(selected) == 1 else count(len(selected), "sample")
        self.toggle.setEnabled(bool(selected))
        verb = "Put back" if back else "Leave out"
        self.toggle.setText(Verbatim(f"{verb} {which}" if selected else verb))
        self.plots.point_out(selected)

    def _toggle(self) -> None:
        selected = self._selected()
        self.session.use_samples(selected, set(selected) <= self._left_out)

    def _tick(self, row: int, used: bool) -> None:
        selected = self._selected()
        self.session.use_samples(selected if self.rows[row] in selected else [self.rows[row]], used)
