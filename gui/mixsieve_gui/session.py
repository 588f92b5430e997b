"""The open analysis and its history. Views read it and ask it for changes; it knows no view."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from mixsieve.analysis import Analysis, Settings, State, Study, analyse
from mixsieve.analysis.changes import Lists
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.cutting import after_sweep
from mixsieve.analysis.nouns import noun_of
from mixsieve.analysis.warming import load_ahead
from mixsieve.errors import InputError
from mixsieve.support.messages import Note, remedies_in, reworded, warning
from mixsieve.support.progress import Progress
from mixsieve.support.text import Noun
from mixsieve_gui.history import History
from mixsieve_gui.messages import worded
from mixsieve_gui.workers import Worker


@dataclass(frozen=True)
class Attempt:
    """What came of analysing the state that a history has reached."""

    history: History
    analysis: Analysis | None
    problem: str = ""
    """Why there is no analysis. A study that cannot be analysed yet stays open, so that it can be mended."""
    lists: Lists | None = None


class Session(QObject):
    changed = Signal()
    failed = Signal(Exception, object)
    """The error, and the state that was refused, if it is known."""
    gene_chosen = Signal()
    settled = Signal()
    """A change has worked."""

    def __init__(self, parent: QObject, worker: Worker) -> None:
        super().__init__(parent)
        self._worker = worker
        self.gene: int | None = None
        """The row of the matrix that every view points out."""
        self._comparison = ""
        self.file: Path | None = None
        """Where the analysis is saved."""
        self.reading = False
        """Whether files are being read. Edits would then apply to a study that is about to go."""
        self.sweep_seen = False
        """Whether the discoveries at every cut have been on screen."""
        self.lists_before: Lists | None = None
        """Those from before the last change. A drag is one change."""
        self.went_back = False
        """Whether the last change was to undo another."""
        self._attempt: Attempt | None = None
        self._asked: History | None = None
        self._saved: State | None = None
        self._waiting: list[Callable[[], object]] = []

    @property
    def is_open(self) -> bool:
        return self._attempt is not None

    @property
    def history(self) -> History:
        """Up to what was last asked for, which the controls show. The analysis may still be catching up."""
        assert self._attempt is not None
        return self._asked or self._attempt.history

    @property
    def study(self) -> Study:
        return self.history.now.study

    @property
    def settings(self) -> Settings:
        return self.history.now.settings

    @property
    def analysis(self) -> Analysis | None:
        return self._attempt.analysis if self._attempt else None

    @property
    def lists(self) -> Lists | None:
        return self._attempt.lists if self._attempt else None

    @property
    def place(self) -> int:
        """Which of the analysis's comparisons every page shows."""
        names = [each.hypothesis.own_names[0] for each in self.analysis.comparisons] if self.analysis else []
        return names.index(self._comparison) if self._comparison in names else 0

    @property
    def comparison(self) -> Comparison | None:
        return self.analysis.comparisons[self.place] if self.analysis and self.analysis.comparisons else None

    @property
    def problem(self) -> str:
        return worded(self._attempt.problem) if self._attempt else ""

    @property
    def noun(self) -> Noun:
        return self.analysis.noun if self.analysis else noun_of(self.study) if self.is_open else Noun()

    @property
    def notes(self) -> tuple[Note, ...]:
        if self.analysis:
            return self.analysis.notes
        if self._attempt is None:
            return ()
        curable = [warning(self._attempt.problem)] if remedies_in(self._attempt.problem) else []
        notes = [*curable, *map(Note.of, self.study.matrix.notes)]
        return tuple(note.saying(reworded(note, self.noun)) for note in notes)

    @property
    def busy(self) -> bool:
        return bool(self._worker.tasks)

    @property
    def unsaved(self) -> bool:
        return self.is_open and self.history.now != self._saved

    def warm_up(self) -> None:
        self._worker.prepare(load_ahead)

    def open(
        self,
        read: Callable[[Progress], State],
        done: Callable[[], object],
        failed: Callable[[Exception], object],
        *,
        file: Path | None = None,
        as_saved: bool = True,
    ) -> None:
        """Start afresh with what `read` returns. Until it has, the old analysis stays."""

        def begin(attempt: Attempt) -> None:
            self._saved, self.file = attempt.history.now if as_saved else None, file
            # `done` picks the page first, so that no other is drawn in vain.
            self._attempt, self.gene, self.sweep_seen = attempt, None, False
            self.lists_before = None
            done()
            self._settle(attempt)

        def refuse(error: Exception) -> None:
            self._revert()
            failed(error)

        self._revert()
        self.reading = True
        self._worker.replace(
            "Opening", lambda progress: _analyse(History(read(progress)), None, progress), begin, refuse
        )

    def close(self) -> None:
        self._attempt, self._saved, self.file, self.gene = None, None, None, None
        self.lists_before = None
        self.cancel()

    def edit(self, **options: Any) -> None:
        """Change some fields of the settings."""
        self.adjust(partial(replace, **options))

    def adjust(self, edit: Callable[[Settings], Settings], *, gesture: object = None) -> None:
        """Change the settings. The changes of one `gesture`, such as a drag, are undone together."""

        def adjusted(state: State) -> State:
            settings = edit(state.settings)
            return State(state.study, after_sweep(state.settings, settings) if self.sweep_seen else settings)

        self.change(adjusted, gesture=gesture)

    def use_samples(self, samples: Collection[str], used: bool) -> None:
        """Leave samples out, or put them back, as one step of the history."""
        self.adjust(lambda _: self.history.now.with_samples(samples, used).settings)

    def change(self, edit: Callable[[State], State], *, gesture: object = None) -> None:
        """Change the settings, the sample sheet or both."""
        try:
            history = self.history.then(edit(self.history.now), gesture)
        except InputError as error:
            self.failed.emit(error, None)
            history = self.history
        self._go_to(history)

    def reread(self, read: Callable[[State, Progress], State]) -> None:
        """Make a change that has to read a file."""
        if not self.reading:
            self.reading, history = True, self.history
            self._run(lambda progress: history.then(read(history.now, progress)))

    def undo(self) -> None:
        self._go_to(self.history.undone())

    def redo(self) -> None:
        self._go_to(self.history.redone())

    def cancel(self) -> None:
        """Stop, and go back to the last finished analysis."""
        self._worker.cancel()
        self._revert()

    def choose_gene(self, row: int | None) -> None:
        if row != self.gene:
            self.gene = row
            self.gene_chosen.emit()

    def choose_comparison(self, name: str) -> None:
        """By its full name, which stays when the user gives it another."""
        self._comparison = name
        self.changed.emit()

    def when_settled(self, use: Callable[[Analysis], object]) -> None:
        """Use the analysis once it has caught up with the controls, so that nothing stale is saved."""
        if self.busy:
            self._waiting.append(partial(self.when_settled, use))
        elif self.analysis:
            use(self.analysis)

    def mark_saved(self, analysis: Analysis, file: Path | None = None) -> None:
        if self.is_open and analysis.study.matrix is self.study.matrix:
            self._saved, self.file = State(analysis.study, analysis.settings), file or self.file
            self.changed.emit()

    def _go_to(self, history: History) -> None:
        if history is not self.history and not self.reading:
            self._asked = history
            self._run(lambda _: history)
        self.changed.emit()

    def _run(self, ask: Callable[[Progress], History]) -> None:
        previous = self.analysis

        def job(progress: Progress) -> Attempt:
            return _analyse(ask(progress), previous, progress)

        self._worker.replace("Analysing", job, self._settle, self._refuse)

    def _settle(self, attempt: Attempt) -> None:
        if (
            not self._attempt
            or self._attempt.history.now.study.matrix is not attempt.history.now.study.matrix
        ):
            self.gene = None
        gesture = attempt.history.gesture
        if (
            self._attempt
            and self._attempt is not attempt
            and (not gesture or gesture is not self._attempt.history.gesture)
        ):
            self.lists_before = self.lists
            self.went_back = len(attempt.history.future) > len(self._attempt.history.future)
        self._attempt, waiting = attempt, self._waiting
        self._revert()
        self.settled.emit()
        for proceed in waiting:
            proceed()

    def _refuse(self, error: Exception) -> None:
        refused = self._asked.now if self._asked else None
        self._revert()
        self.failed.emit(error, refused)

    def _revert(self) -> None:
        self._asked, self._waiting, self.reading = None, [], False
        self.changed.emit()


def _analyse(history: History, previous: Analysis | None, progress: Progress) -> Attempt:
    """A change that would spoil a working analysis is refused, unless it is a step back or a new reading."""
    try:
        analysis = analyse(history.now.study, history.now.settings, previous=previous, progress=progress)
    except InputError as error:
        if previous and previous.study.matrix is history.now.study.matrix and not history.future:
            raise
        return Attempt(history, None, error.message)
    # These are worked out on first use, which is better here than on the UI thread; but a drag cannot wait.
    _ = [comparison.shrunken_log2_fold_change for comparison in analysis.comparisons]  # fitted once a model
    if history.gesture is None:
        _ = analysis.notes, [comparison.rank for comparison in analysis.comparisons]
        _ = [test.distinct for test in analysis.set_tests]
    return Attempt(history, analysis, lists=Lists.of(analysis))
