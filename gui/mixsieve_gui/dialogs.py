"""The questions that the app asks."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QPushButton, QWidget

from mixsieve.data import Layout
from mixsieve_gui.preferences import Preferences
from mixsieve_gui.widgets.boxes import STRETCH, Part, column, field, row
from mixsieve_gui.widgets.controls import button, label
from mixsieve_gui.widgets.reading_options import ReadingOptions
from mixsieve_gui.widgets.wording import Verbatim

_KINDS = {
    "json": "MixSieve analysis",
    "parquet": "MixSieve reference",
    "pdf": "PDF figure",
    "png": "PNG picture",
    "rnk": "Ranked gene list",
    "svg": "SVG drawing",
    "toml": "MixSieve style",
    "tsv": "Tab-separated table",
    "xlsx": "Excel workbook",
}


def lay_out(dialog: QDialog, title: str, *content: Part, answers: Sequence[QPushButton]) -> None:
    """Enter gives the first answer."""
    heading = label(Verbatim(title), "title", wrap=True)
    layout = column(heading, *content, row(STRETCH, *answers[::-1]), gap=10)
    layout.setContentsMargins(22, 20, 22, 18)
    dialog.setLayout(layout)
    for each in dialog.findChildren(QPushButton):
        each.setAutoDefault(each in answers)
    answers[0].setDefault(True)


class Dialogs:
    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        self._window, self._preferences = window, preferences

    def pick_files(self, title: str, *, several: bool = True) -> list[Path]:
        """Any file is on offer: its content tells its format, not its name."""
        dialog = QFileDialog(self._window, title, str(self._preferences.folder))
        dialog.setFileMode(
            QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile
        )
        return self._pick(dialog)

    def pick_folder(self, title: str) -> Path | None:
        dialog = QFileDialog(self._window, title, str(self._preferences.folder))
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        return next(iter(self._pick(dialog)), None)

    def pick_target(self, title: str, name: str, kinds: Sequence[str]) -> Path | None:
        """A file to write, with one of these endings."""
        endings = {f"{_KINDS[kind]} (*.{kind})": kind for kind in kinds}
        dialog = QFileDialog(self._window, title, str(self._preferences.folder), ";;".join(endings))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(kinds[0])
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(endings[chosen]))
        dialog.selectFile(f"{name}.{kinds[0]}")
        return next(iter(self._pick(dialog)), None)

    def ask(
        self, title: str, text: str, answers: Sequence[str], *content: Part, way_out: str = "Cancel"
    ) -> str | None:
        """The answer that was clicked, or None for the way out. The first is the default. The words stay as given."""
        dialog = QDialog(self._window)
        dialog.setWindowTitle("MixSieve")
        dialog.setMinimumWidth(480)
        message = label(Verbatim(text), wrap=True)
        message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        buttons = [
            button(answer, lambda code=code: dialog.done(code), "primary" if code == 1 else "")  # type: ignore[misc]
            for code, answer in enumerate(answers, 1)
        ]
        buttons.append(button(way_out, dialog.reject))
        lay_out(dialog, title, message, *content, 8, answers=buttons)
        (dialog.findChild(QLineEdit) or buttons[0]).setFocus()
        code = dialog.exec()
        dialog.deleteLater()
        return answers[code - 1] if code else None

    def ask_text(self, title: str, text: str, answer: str, typed: str, example: str) -> str | None:
        line = QLineEdit(typed, placeholderText=f"Such as {example}")
        line.setAccessibleName(title)
        return line.text() if self.ask(title, text, [answer], line) else None

    def ask_layout(self, problem: str, layout: Layout, worksheets: Sequence[str]) -> Layout | None:
        """For a file that could not be read, whose columns therefore have to be named by hand."""
        options = ReadingOptions()
        options.display(layout, worksheets)
        ids = QLineEdit(layout.id_column or "", placeholderText="Automatic")
        others = QLineEdit(", ".join(layout.annotation_columns), placeholderText="Such as Length, Start")
        fields = row(field("ID column", ids), field("Columns that are not samples", others))
        if not self.ask("Reading options", problem, ["Read"], options, fields):
            return None
        names = tuple(filter(None, map(str.strip, others.text().split(","))))
        return replace(options.chosen(), id_column=ids.text().strip() or None, annotation_columns=names)

    def _pick(self, dialog: QFileDialog) -> list[Path]:
        dialog.resize(820, 520)
        paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
        dialog.deleteLater()
        if paths:
            self._preferences.folder = paths[0] if paths[0].is_dir() else paths[0].parent
        return paths
