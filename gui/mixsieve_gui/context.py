"""What the parts of one window share."""

from PySide6.QtWidgets import QWidget

from mixsieve.analysis import State
from mixsieve.errors import InputError
from mixsieve_gui.cures import cures_of
from mixsieve_gui.dialogs import Dialogs
from mixsieve_gui.messages import explain
from mixsieve_gui.preferences import Preferences
from mixsieve_gui.session import Session
from mixsieve_gui.widgets.notices import Activity, Banner
from mixsieve_gui.widgets.wording import Verbatim, spoken
from mixsieve_gui.workers import Worker


class Context:
    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        self._window = window
        self.preferences = preferences
        self.dialogs = Dialogs(window, preferences)
        self.banner, self.activity = Banner(window), Activity()
        self.workers: list[Worker] = []
        self.session = Session(window, self.new_worker())
        self.session.failed.connect(self._show_refusal)

    def new_worker(self, *, shown: bool = True) -> Worker:
        """One that is closed with the window. If `shown`, its jobs have a progress bar and can be cancelled."""
        worker = Worker(self._window, self.show_error)
        self.workers.append(worker)
        if shown:
            self.activity.watch(worker)
        return worker

    @property
    def busy(self) -> bool:
        return any(worker.tasks for worker in self.workers)

    def close(self) -> None:
        for worker in self.workers:
            worker.close()

    def show_error(self, error: Exception) -> None:
        self.banner.show_error(explain(error))

    def _show_refusal(self, error: Exception, refused: State | None) -> None:
        """A cure makes the change that was refused, together with what that needs."""
        offer = None
        if refused and isinstance(error, InputError) and (cures := cures_of(error.message)):
            caption, cure = cures[0]
            offer = Verbatim(caption), lambda: self.session.change(lambda _: cure(refused))
        self.banner.show_error(spoken(explain(error)), offer)
