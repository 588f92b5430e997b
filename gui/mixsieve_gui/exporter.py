"""Taking things away: the results folder, the workbook, figures, the saved analysis and the command.

The writers are imported on use: they bring libraries that the window does not need in order to open.
"""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from mixsieve.analysis import Analysis
from mixsieve.analysis.record import recorded_outputs
from mixsieve.errors import InputError
from mixsieve.report.all_figures import save_figures
from mixsieve.report.batch import FileResult, apply_to_folder
from mixsieve.report.catalogue import RANKED, TableEntry, table_for
from mixsieve.report.figures import FORMATS, save_figure, too_small_for
from mixsieve.report.folder import save, save_record, save_sheet, save_table
from mixsieve.report.plots import Drawable
from mixsieve.support.progress import Progress
from mixsieve.support.staging import new_folder, staged_file
from mixsieve.support.style import Style
from mixsieve.support.text import count
from mixsieve_gui import theme
from mixsieve_gui.context import Context
from mixsieve_gui.messages import worded
from mixsieve_gui.plotting.export_dialog import KINDS, Export, ExportDialog
from mixsieve_gui.widgets.boxes import field
from mixsieve_gui.widgets.controls import Choice
from mixsieve_gui.widgets.look import FigureSize
from mixsieve_gui.widgets.table import TableColumn, TableView


class Exporter:
    def __init__(self, desk: Context) -> None:
        self._desk, self._session, self._dialogs = desk, desk.session, desk.dialogs
        self.worker, self._previewer = desk.new_worker(), desk.new_worker(shown=False)
        self._last_export: Export | None = None

    def save(self, *, ask: bool = False, then: Callable[[], object] | None = None) -> None:
        """The record of a results folder is never changed unasked: it would no longer fit the tables beside it."""
        path = self._session.file
        if ask or path is None or recorded_outputs(path):
            path = self._dialogs.pick_target("Save the analysis", f"{self._name}.run", ["json"])

        def write(analysis: Analysis) -> None:
            assert path is not None
            try:
                save_record(analysis, path)
            except InputError as error:
                self._desk.show_error(error)
                return
            self._session.mark_saved(analysis, path)
            self._desk.preferences.add_recent(path)
            self._desk.banner.show_news(f"Saved the analysis as {path}")
            if then:
                then()

        if path:
            self._session.when_settled(write)

    def save_results(self) -> None:
        """Into a new folder, so that nothing is ever replaced."""
        if parent := self._dialogs.pick_folder("Choose where to put the results folder"):
            folder = new_folder(parent, f"{self._name}-results")

            def done(analysis: Analysis) -> None:
                self._session.mark_saved(analysis)
                self._desk.preferences.add_recent(folder / "run.json")
                self._announce(f"Saved the results in {folder}", folder)

            self._write(
                lambda analysis, progress: save(analysis, folder, workbook=True, progress=progress), done
            )

    def save_workbook(self) -> None:
        def write(path: Path, analysis: Analysis, progress: Progress) -> None:
            from mixsieve.report.workbook import save_workbook

            save_workbook(analysis, path, progress=progress)

        self._write_file("Save a workbook", "results", "xlsx", write)

    def save_table(self, table: TableEntry) -> None:
        name, _, kind = table.file.rpartition(".")
        self._write_file(
            "Save a table", name, kind, lambda path, analysis, _: save_table(analysis, table, path)
        )

    def save_ranked(self) -> None:
        """Of the comparison in view."""
        if analysis := self._session.analysis:
            self.save_table(table_for(RANKED, analysis, self._session.place))

    def save_figure(self, title: str, build: Callable[[], Drawable]) -> None:
        """Ask how it should look, and then where it should go."""
        ask = partial(self._ask_about_figure, title)
        self.worker.queue("Drawing the figure", lambda _: build(), ask)

    def save_figures(self) -> None:
        """All of them, into a new folder."""
        style = self._session.settings.style
        kind, sizes = Choice("File format"), FigureSize(style)
        kind.offer(KINDS, self._last_export.kind if self._last_export else "pdf")
        sizes.same.setChecked(True)
        text = "They go into a new folder, in the font of your style."
        if not self._dialogs.ask("Save all figures", text, ["Save…"], field("File format", kind), sizes):
            return
        ending, style = kind.value, sizes.applied_to(style)
        if not (parent := self._dialogs.pick_folder("Choose where to put the folder of figures")):
            return
        folder = new_folder(parent, f"{self._name}-figures")
        misfits: list[str] = []

        def write(analysis: Analysis, progress: Progress) -> None:
            misfits.extend(save_figures(analysis, folder, ending, style=style, progress=progress))

        def done(_: Analysis) -> None:
            but = f". {worded(too_small_for(misfits))}" if misfits else ""
            self._announce(f"Saved the figures in {folder}{but}", folder)

        self._write(write, done)

    def _ask_about_figure(self, title: str, plot: Drawable) -> None:
        """A reference's figures need no analysis."""
        font = (self._session.settings.style if self._session.is_open else self._desk.preferences.style).font
        dialog = ExportDialog(self._desk.banner.window(), self._previewer, plot, self._last_export, font)
        accepted, chosen = dialog.exec(), dialog.chosen
        dialog.deleteLater()
        if not accepted:
            return
        self._last_export, is_open, inputs = chosen, self._session.is_open, self._inputs
        name = _file_name(f"{self._name if is_open else 'reference'}-{title.lower()}")
        kinds = sorted(FORMATS, key=lambda each: each != chosen.kind)
        if path := self._dialogs.pick_target("Save a figure", name, kinds):
            self.worker.queue(
                "Drawing the figure",
                lambda _: save_figure(
                    plot,
                    path,
                    size_mm=chosen.size_mm,
                    font_size=chosen.font_size,
                    font=font,
                    title=chosen.title,
                    inputs=inputs,
                ),
                lambda _: self._announce(f"Saved {path}", path.parent),
            )

    def copy_command(self) -> None:
        try:
            if command := self._command():
                self.copy(command, "the command")
        except InputError as error:
            self._desk.show_error(error)

    def _command(self) -> str | None:
        """None if the user will not save a file that it needs."""
        from mixsieve.cli.spelling import command_line

        study, settings, path, style = self._session.study, self._session.settings, None, None
        sheet = study.sheet
        if settings.compares and sheet and sheet is not study.matrix.sheet and not study.files("samples"):
            why = "The command line reads groups from a file, and yours were set in the app."
            if self._dialogs.ask("Save the sample sheet first", why, ["Save the sheet…"]):
                path = self._dialogs.pick_target("Save the sample sheet", f"{self._name}.samples", ["tsv"])
            if not path:
                return None
            save_sheet(study, path, self._inputs)
        if settings.compares and settings.style != Style():
            why = "The command line reads your facility's style from a file."
            answer = self._dialogs.ask("Save the style first", why, ["Save the style…", "Leave it out"])
            if answer != "Leave it out" and not (
                answer and (style := save_style(self._desk, settings.style))
            ):
                return None
        return command_line(study, settings, Path(f"{self._name}-results"), sheet=path, style=style)

    def copy(self, text: str, what: str) -> None:
        QApplication.clipboard().setText(text)
        self._desk.banner.show_news(f"Copied {what} to the clipboard")

    def apply_to_folder(self) -> None:
        if not (folder := self._dialogs.pick_folder("Choose the folder of matrices to analyse")):
            return
        if not (parent := self._dialogs.pick_folder("Choose where to put their results")):
            return
        output = new_folder(parent, f"{_file_name(folder.name)}-results")
        outcomes: list[FileResult] = []
        self._write(
            lambda model, progress: outcomes.extend(
                apply_to_folder(model, folder, output, progress=progress)
            ),
            lambda _: self._show_outcomes(outcomes, output),
        )

    @property
    def _inputs(self) -> list[Path]:
        """The files that must never be written over."""
        source = self._session.analysis or (self._session.study if self._session.is_open else None)
        return [file.path for file in source.inputs] if source else []

    @property
    def _name(self) -> str:
        files = self._session.study.files("matrix")
        name = Path(files[0].label.removesuffix(".gz")).stem if len(files) == 1 else files[0].path.parent.name
        return _file_name(name)

    def _write(self, job: Callable[[Analysis, Progress], object], done: Callable[[Analysis], object]) -> None:
        self._session.when_settled(
            lambda analysis: self.worker.queue("Saving", partial(job, analysis), lambda _: done(analysis))
        )

    def _write_file(
        self, title: str, name: str, kind: str, write: Callable[[Path, Analysis, Progress], object]
    ) -> None:
        if path := self._dialogs.pick_target(title, f"{self._name}-{name}", [kind]):
            self._write(partial(write, path), lambda _: self._announce(f"Saved {path}", path.parent))

    def _announce(self, news: str, folder: Path) -> None:
        self._desk.banner.show_news(news, ("Show the folder", partial(_reveal, folder)))

    def _show_outcomes(self, outcomes: list[FileResult], output: Path) -> None:
        def colour(row: int) -> str | None:
            return None if outcomes[row].folder else theme.colours().error

        table = TableView("Each file's outcome")
        columns = [
            TableColumn("File", lambda row: outcomes[row].file.name, 190),
            TableColumn(
                "Outcome", lambda row: "✓ Done" if outcomes[row].folder else "✕ Failed", 90, colour=colour
            ),
            TableColumn("Details", lambda row: worded(outcomes[row].message), 480),
        ]
        table.fill(columns, len(outcomes))
        table.setMinimumSize(800, 260)
        table.setWordWrap(True)
        table.resizeRowsToContents()
        done = sum(outcome.folder is not None for outcome in outcomes)
        title = f"Analysed {done:,} of {count(len(outcomes), 'file')}"
        text = f"The results are in {output}" if done else "Nothing was written."
        if self._dialogs.ask(title, text, ["Show the folder"] if done else [], table, way_out="Close"):
            _reveal(output)


def save_style(context: Context, style: Style) -> Path | None:
    """Ask where, and write it there."""
    if path := context.dialogs.pick_target("Save the style", _file_name(style.name or "style"), ["toml"]):
        with staged_file(path, inputs=[file.path for file in context.session.study.inputs]) as staged:
            staged.write_text(style.text, encoding="utf-8")
    return path


def _file_name(text: str) -> str:
    return re.sub(r"[^\w.]+", "-", text).strip("-.")[:80] or "study"


def _reveal(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
