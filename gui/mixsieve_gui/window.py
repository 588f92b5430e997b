"""The main window: the sidebar, one page for each step, and what spans them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMargins, QMimeData, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QStackedWidget

from mixsieve.analysis import cutting, picked_files
from mixsieve.narrative.references import build_notes
from mixsieve.support.messages import Note
from mixsieve_gui import theme
from mixsieve_gui.context import Context
from mixsieve_gui.effect import EffectBar
from mixsieve_gui.exporter import Exporter
from mixsieve_gui.menus import Menus
from mixsieve_gui.notes import NotesPanel
from mixsieve_gui.opener import Opener, saved_analysis
from mixsieve_gui.pages.commands import Commands
from mixsieve_gui.pages.start import StartPage
from mixsieve_gui.preferences import Preferences
from mixsieve_gui.references import References
from mixsieve_gui.steps import TITLES, reference_status, statuses
from mixsieve_gui.widgets.boxes import boxed, column, row
from mixsieve_gui.widgets.sidebar import Sidebar
from mixsieve_gui.widgets.wording import use_noun

if TYPE_CHECKING:
    from mixsieve_gui.pages.page import Page

_BUILD_PAUSE_MS = 60


class Window(QMainWindow):
    titles = TITLES

    def __init__(self, preferences: Preferences) -> None:
        theme.apply(preferences.theme)
        super().__init__()
        self.context = Context(self, preferences)
        self.session, self.banner = self.context.session, self.context.banner
        self.exporter = Exporter(self.context)
        self.opener = Opener(self, self.context, self._unless_unsaved)
        self.references = References(self, self.context)
        self._commands = Commands(self.context, self.opener, self.exporter, self.references, self.go_to)
        self.step = "Open"
        self._pages: dict[str, Page] = {}
        self._may_close = self._painted = False
        self.start, self._stack = StartPage(self._commands), QStackedWidget()
        self._stack.addWidget(self.start)
        self.notes, self.effect = NotesPanel(self.session), EffectBar(self.context)
        self.sidebar = Sidebar(self.titles, self.notes.switch, self.context.activity)
        content = column(self.notes, (self._stack, 1), self.banner, self.effect, gap=6)
        content.setContentsMargins(18, 10, 18, 6)
        self.setCentralWidget(boxed(row(self.sidebar, (content, 1), gap=0)))
        self.menus = Menus(self)
        self.setAcceptDrops(True)

        self.session.changed.connect(self._refresh)
        self.session.gene_chosen.connect(self._show_gene)
        self.session.settled.connect(self._clear_error)
        self.banner.shown_changed.connect(self._show_effect)
        self.opener.opened.connect(self.notes.forget)
        self.opener.opened.connect(self.go_to)
        self.opener.opened.connect(self.references.offer_spare)
        self.opener.reference_given.connect(self.references.open)
        self.references.opened.connect(self._show_reference)
        self.sidebar.step_chosen.connect(lambda place: self.go_to(self.titles[place]))
        self.context.activity.cancelled.connect(self.stop)
        self.context.activity.shown_changed.connect(self._lock_while_reading)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        if not self.restoreGeometry(preferences.layout("window")):
            # With room for the title bar.
            self.resize(
                self.screen().availableSize().shrunkBy(QMargins(0, 32, 0, 0)).boundedTo(QSize(1440, 860))
            )
        self._refresh()
        self.start.setFocus()
        self._builder = QTimer(self, interval=_BUILD_PAUSE_MS)
        self._builder.timeout.connect(self._build_ahead)

    def page(self, title: str) -> Page:
        """Pages are built after the window is up: in idle moments, or when one is needed."""
        if title not in self._pages:
            from mixsieve_gui.pages.by_title import PAGES

            self._pages[title] = page = PAGES[title](self._commands)
            self._stack.addWidget(page)
        return self._pages[title]

    def go_to(self, title: str) -> None:
        self.step = title
        self._refresh()
        self._in_view.setFocus()

    def build_reference(self, studies: Sequence[Path] = ()) -> None:
        from mixsieve_gui.pages.reference import ReferencePage

        self.go_to("Reference")
        page = self.page("Reference")
        assert isinstance(page, ReferencePage)
        page.show_form(True)
        page.form.add(studies)

    def find_gene(self) -> None:
        if self.step not in ("Mixture", "Pathways", "Reference"):
            self.go_to("Results")
        self.page(self.step).start_search()

    def reset_filter(self) -> None:
        self.session.adjust(cutting.automatic)

    def set_theme(self, name: str) -> None:
        self.context.preferences.theme = name
        theme.apply(name)

    def stop(self) -> None:
        """Cancel what is running; with nothing running, put the banner away."""
        if not self.context.activity.busy:
            self.banner.hide()
        for worker in self.context.activity.workers:
            worker.cancel()
        self.session.cancel()

    def close_analysis(self) -> None:
        self._clear_error()
        self._unless_unsaved(self.session.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            stopping = "Something is still being saved. If you quit now, it will not be written."
            writing = self.exporter.worker.tasks or self.references.builder.tasks
            if not writing or self.context.dialogs.ask("Quit now?", stopping, ["Quit"]):
                self._unless_unsaved(self._allow_closing)
        event.setAccepted(self._may_close)
        if self._may_close:
            self.context.preferences.set_layout("window", self.saveGeometry())
            for splitter in self.findChildren(QSplitter):
                if splitter.objectName():
                    self.context.preferences.set_layout(splitter.objectName(), splitter.saveState())
            self.hide()
            self._builder.stop()
            self.context.close()

    def paintEvent(self, event: QPaintEvent) -> None:
        """The start screen comes first. What the rest needs is loaded while the user looks for a file."""
        if not self._painted:
            self._painted = True
            self._builder.start()
            QTimer.singleShot(0, self, self.session.warm_up)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = _files(event.mimeData())
        # The program that the files came from waits until this returns, so no question may be asked here.
        QTimer.singleShot(0, self, lambda: self._take_dropped(paths))
        event.acceptProposedAction()

    @property
    def _in_view(self) -> Page | StartPage:
        return self.page(self.step) if self.session.is_open or self.step == "Reference" else self.start

    def _take_dropped(self, paths: list[Path]) -> None:
        """On the Samples page, one table is the sample sheet. On the Reference page, tables are studies."""
        tables = not any(saved_analysis(path) or picked_files.names_reference(path) for path in paths)
        if tables and self.step == "Samples" and len(paths) == 1 and not paths[0].is_dir():
            self.opener.load_sheet(paths[0])
        elif tables and self.step == "Reference":
            self.build_reference(paths)
        else:
            self.opener.open_files(paths)

    def _show_reference(self) -> None:
        """Results shows a new reference by itself."""
        self.go_to("Results" if self.step == "Results" else "Reference")

    def _build_ahead(self) -> None:
        """Python runs one thread at a time, so pages that are not wanted yet must not hold up an analysis."""
        if self.session.busy and self._pages:
            return
        if title := next((title for title in self.titles if title not in self._pages), None):
            self.page(title).ensurePolished()
        else:
            self._builder.stop()

    def _allow_closing(self) -> None:
        self._may_close = True
        # Saving may have had to wait for the analysis, and the request to close is then long gone.
        QTimer.singleShot(0, self, self.close)

    def _unless_unsaved(self, proceed: Callable[[], object]) -> None:
        if not self.session.unsaved:
            proceed()
            return
        answers = ["Save", "Discard"] if self.session.analysis else ["Discard"]
        text = (
            "Your groups and settings will be lost if you do not save them. Your data files stay as they are."
        )
        answer = self.context.dialogs.ask("Save this analysis?", text, answers)
        if answer == "Save":
            self.exporter.save(then=proceed)
        elif answer:
            proceed()

    def _refresh(self) -> None:
        session = self.session
        if not session.is_open and self.step != "Reference":
            self.step = "Open"
        use_noun(session.noun)
        page = self._in_view
        self._stack.setCurrentWidget(page)
        page.refresh()
        self._show_gene()
        found = statuses(session) | {"Reference": reference_status(session, self.references.spare)}
        for title, step in zip(self.titles, self.sidebar.steps, strict=True):
            step.setEnabled(session.is_open or title in ("Open", "Reference"))
            step.setChecked(title == self.step)
            step.set_status(found.get(title, ""))
        reference = self.references.shown if self.step == "Reference" else None
        notes = dict.fromkeys((*map(Note.of, build_notes(reference) if reference else ()), *session.notes))
        self.notes.show_notes(tuple(notes), [note for note in notes if note.leads and self.step == "Results"])
        self._show_effect()
        name = f"{session.study.matrix.name.replace('[*]', '[*][*]')}[*] – " if session.is_open else "[*]"
        self.setWindowTitle(f"{name}MixSieve")
        self.setWindowModified(session.unsaved)
        self.menus.refresh()

    def _show_effect(self) -> None:
        self.effect.setVisible(self.session.is_open and self.banner.isHidden())
        if self.session.is_open:
            self.effect.refresh()

    def _show_gene(self) -> None:
        if self.session.is_open:
            self.page(self.step).show_gene()

    def _clear_error(self) -> None:
        if self.banner.is_error:
            self.banner.hide()

    def _lock_while_reading(self) -> None:
        self._stack.setEnabled(not (self.session.reading and self.context.activity.isVisible()))

    def _follow_system(self) -> None:
        theme.apply(self.context.preferences.theme)


def _files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
