"""Opening things: matrices, CEL files, sample sheets, the examples and saved analyses."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from mixsieve.analysis import Input, Record, State, picked_files, read_record
from mixsieve.analysis.opening import platform_input
from mixsieve.compendium.jobs import read_small_example
from mixsieve.data import Layout
from mixsieve.errors import ChoiceError, InputError
from mixsieve.report.shortening import shortened
from mixsieve.support.messages import options_in
from mixsieve.support.progress import Progress
from mixsieve.support.text import count, quoted
from mixsieve_gui.context import Context
from mixsieve_gui.messages import explain, worded
from mixsieve_gui.widgets.wording import spoken

Found = TypeVar("Found")


def saved_analysis(path: Path) -> Path | None:
    """A folder stands for its `run.json`, if it has one."""
    if (path / "run.json").is_file():
        return path / "run.json"
    return path if path.suffix.casefold() == ".json" else None


class Opener(QObject):
    opened = Signal(str)
    """With the title of the step to show."""
    reference_given = Signal(Path)

    def __init__(
        self, parent: QObject, context: Context, unless_unsaved: Callable[[Callable[[], object]], None]
    ) -> None:
        """`unless_unsaved` runs its argument once the open analysis may go."""
        super().__init__(parent)
        self._context, self._unless_unsaved = context, unless_unsaved
        self._worker = context.new_worker()

    def browse(self) -> None:
        self.open_files(self._context.dialogs.pick_files("Open a matrix, CEL files or a saved analysis"))

    def browse_for_folder(self) -> None:
        if folder := self._context.dialogs.pick_folder("Open a pipeline's results folder"):
            self.open_files([folder])

    def open_rna_seq_example(self) -> None:
        self._unless_unsaved(lambda: self._open(partial(picked_files.read_example, rna_seq=True), "Results"))

    def open_array_example(self) -> None:
        self._unless_unsaved(lambda: self._open(partial(picked_files.read_example, rna_seq=False), "Mixture"))

    def open_small_example(self) -> None:
        self._unless_unsaved(lambda: self._open(read_small_example, "Results"))

    def ask_for_accession(self) -> None:
        text = "MixSieve downloads the series or DataSet from NCBI, with what GEO says about its samples."
        typed: str | None = ""
        while (
            typed := self._context.dialogs.ask_text("Open from GEO", text, "Open", typed or "", "GSE20986")
        ) is not None:
            try:
                path = picked_files.accession(typed)
            except InputError as error:
                text = explain(error)
            else:
                self.open_files([path])
                return

    def open_files(self, paths: Sequence[Path]) -> None:
        if len(paths) == 1 and picked_files.names_reference(paths[0]):
            self.reference_given.emit(paths[0])
        elif len(paths) == 1 and (record := saved_analysis(paths[0])):
            self._unless_unsaved(lambda: self._check_record(record, partial(read_record, record)))
        elif paths:
            self._unless_unsaved(
                lambda: self._look(lambda: picked_files.sort_files(paths), self._open_sorted)
            )

    def browse_for_sheet(self) -> None:
        for path in self._context.dialogs.pick_files("Load a sample sheet", several=False):
            self.load_sheet(path)

    def load_sheet(self, path: Path) -> None:
        self._context.session.reread(partial(picked_files.with_sheet_file, path))

    def browse_for_annotation(self) -> None:
        for path in self._context.dialogs.pick_files(
            spoken("Add a table of gene annotations"), several=False
        ):
            self._context.session.reread(partial(picked_files.with_file, Input("annotation", path)))

    def fetch_platform(self) -> None:
        if platform := self._context.session.study.platform:
            self._context.session.reread(partial(picked_files.with_file, platform_input(platform)))

    def _open_sorted(self, found: tuple[list[Input], bool]) -> None:
        inputs, lack_cdf = found
        if lack_cdf:
            self._look(
                lambda: picked_files.chip_and_layout(inputs[0].path), partial(self._ask_for_cdf, inputs)
            )
        else:
            self._read(inputs, Layout())

    def _ask_for_cdf(self, inputs: list[Input], found: tuple[str, Path | None]) -> None:
        chip, layout = found
        chip, dialogs = shortened(chip, 40), self._context.dialogs
        arrays = count(sum(file.role == "matrix" for file in inputs), "raw Affymetrix array")
        named = f" ({chip}.CDF)" if chip else ""
        why = (
            f"To turn {arrays} into a matrix, MixSieve needs to know which probes belong to which gene. "
            f"That is in the chip's CDF file{named} or in its probe table; "
            "both come from the chip's maker. A Gene ST or Clariom array needs a custom CDF, such as Brainarray's."
        )
        answers = ["Use that file", "Choose the CDF…"] if layout else ["Choose the CDF…"]
        title = f"These are {chip} arrays" if chip else "Which chip are these from?"
        answer = dialogs.ask(
            title, why + (f" {layout.name} lies beside the arrays." if layout else ""), answers
        )
        if answer == answers[-1]:
            picked = dialogs.pick_files(
                f"Choose the CDF or probe table of {chip or 'the chip'}", several=False
            )
            layout = next(iter(picked), None)
        if answer and layout:
            self._read([*inputs, Input("cdf", layout)], Layout())

    def _read(self, inputs: list[Input], layout: Layout) -> None:
        def refuse(error: Exception) -> None:
            if not isinstance(error, InputError) or any(
                f.role == "cdf" or not f.path.is_file() for f in inputs
            ):
                self._context.show_error(error)
            elif isinstance(error, ChoiceError) and error.choices:
                if measure := self._context.dialogs.ask("Which measure?", explain(error), error.choices):
                    self._read(inputs, replace(layout, measure=measure))
            elif "layout.worksheet" in options_in(error.message):
                correct(error)
            else:
                self._context.banner.show_error(explain(error), ("Reading options…", partial(correct, error)))

        def correct(error: Exception) -> None:
            def ask(worksheets: tuple[str, ...]) -> None:
                if other := self._context.dialogs.ask_layout(explain(error), layout, worksheets):
                    self._read(inputs, other)

            self._look(partial(picked_files.worksheets_of, inputs), ask)

        single = sum(file.role == "matrix" for file in inputs) == 1
        recent = inputs[0].path if single else None
        self._open(partial(picked_files.read_files, inputs, layout), "Open", recent=recent, failed=refuse)

    def _check_record(self, path: Path, read: Callable[[], Record], *, intact: bool = True) -> None:
        def check() -> tuple[Record, dict[Input, str]]:
            record = read()
            return record, record.problems()

        self._look(check, lambda found: self._open_record(path, *found, intact=intact))

    def _open_record(self, path: Path, record: Record, problems: dict[Input, str], *, intact: bool) -> None:
        if problems:
            missing = [str(file.path) for file, problem in problems.items() if problem == "missing"]
            if missing:
                title, answers = "An input has moved", ["Find it…"]
                text = f"This analysis needs {quoted(missing)}, which cannot be found there now."
            else:
                title, answers = "An input has changed", ["Find the original…", "Use it as it is now"]
                text = (
                    f"The content of {quoted(str(file.path) for file in problems)} is not what it was when this "
                    "analysis was saved, so the results may differ from those you had."
                )
            answer = self._context.dialogs.ask(title, worded(text), answers)
            if answer == answers[0] and (found := self._context.dialogs.pick_files("Find the input")):
                self._check_record(path, partial(record.relocated, found), intact=False)
            if answer in (None, answers[0]):
                return
        step = "Results" if record.settings.compares else "Mixture"
        read = partial(picked_files.read_saved, record)
        self._open(read, step, recent=path, file=path, as_saved=intact and not problems)

    def _look(self, job: Callable[[], Found], done: Callable[[Found], object]) -> None:
        self._worker.replace("Opening", lambda _: job(), done)

    def _open(
        self,
        read: Callable[[Progress], State],
        step: str,
        *,
        recent: Path | None = None,
        file: Path | None = None,
        as_saved: bool = True,
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        def done() -> None:
            if recent:
                self._context.preferences.add_recent(recent)
            self.opened.emit(step)

        def styled(progress: Progress) -> State:
            """A saved analysis keeps its own style."""
            state = read(progress)
            return state if file else State(state.study, replace(state.settings, style=style))

        style = self._context.preferences.style
        self._context.banner.hide()
        self._context.session.open(
            styled, done, failed or self._context.show_error, file=file, as_saved=as_saved
        )
