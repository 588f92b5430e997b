"""The menu bar, and with it every shortcut."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from mixsieve import __version__
from mixsieve.analysis import HOW_TO_CITE
from mixsieve.narrative.genes import CREDITS
from mixsieve_gui import theme
from mixsieve_gui.pages.look_dialog import edit_look
from mixsieve_gui.pages.names_dialog import edit_names
from mixsieve_gui.widgets.boxes import STRETCH, column, row
from mixsieve_gui.widgets.controls import label, plain_caption
from mixsieve_gui.widgets.wording import Verbatim, write

if TYPE_CHECKING:
    from mixsieve_gui.window import Window

_ABOUT = (
    "MixSieve finds the genes and pathways that differ between samples. It is free software under the "
    "MIT licence, built with Qt for Python (LGPL), pyqtgraph and the Inter typeface (SIL Open Font License). "
    "The examples are the studies of Himes et al. (2014) and Chiaretti et al. (2004).\n\n" + " ".join(CREDITS)
)


class Menus:
    def __init__(self, window: Window) -> None:
        self._window, self._context = window, window.context
        self._conditions: dict[QAction, Callable[[], object]] = {}
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        help_menu = bar.addMenu("&Help")
        self._add(help_menu, "&Keyboard shortcuts", self._show_shortcuts, "F1")
        self._add(help_menu, "How to &cite", self.show_citation)
        self._add(help_menu, "&About MixSieve", self._show_about).setMenuRole(QAction.MenuRole.AboutRole)

    def refresh(self) -> None:
        for action, applies in self._conditions.items():
            action.setEnabled(bool(applies()))

    def show_citation(self) -> None:
        if self._context.dialogs.ask("How to cite", HOW_TO_CITE, ["Copy"], way_out="Close"):
            self._window.exporter.copy(HOW_TO_CITE, "the citation")

    def _fill_file(self, menu: QMenu) -> None:
        window, session = self._window, self._context.session
        opener, exporter = window.opener, window.exporter
        self._add(menu, "&Open…", opener.browse, "Ctrl+O")
        self._add(menu, "Open a fol&der…", opener.browse_for_folder)
        self._add(menu, "Open from &GEO…", opener.ask_for_accession, "Ctrl+G")
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._fill_recent, recent))
        self._add(menu, "Open the RNA-seq e&xample", opener.open_rna_seq_example)
        self._add(menu, "Open the microarra&y example", opener.open_array_example)
        self._add(menu, "Open the &3 v 3 example", opener.open_small_example)
        menu.addSeparator()
        self._add(
            menu, "&Load a sample sheet…", opener.browse_for_sheet, "Ctrl+L", when=lambda: session.is_open
        )
        self._add(menu, "Add gene a&nnotations…", opener.browse_for_annotation, when=lambda: session.is_open)
        references = window.references
        self._add(menu, "O&pen a reference…", references.browse)
        self._add(menu, "&Build a reference…", window.build_reference)
        self._add(menu, "Re&move the reference", references.remove, when=lambda: references.shown)
        menu.addSeparator()
        for caption, act, keys in (
            ("&Save the analysis", exporter.save, "Ctrl+S"),
            ("Save the analysis &as…", partial(exporter.save, ask=True), "Ctrl+Shift+S"),
            ("Save the r&esults…", exporter.save_results, "Ctrl+E"),
            ("Save a &workbook…", exporter.save_workbook, "Ctrl+Shift+E"),
            ("Save all f&igures…", exporter.save_figures, ""),
            ("Apply to a &folder…", exporter.apply_to_folder, ""),
        ):
            self._add(menu, caption, act, keys, when=lambda: session.analysis)
        menu.addSeparator()
        self._add(menu, "&Close the analysis", window.close_analysis, "Ctrl+W", when=lambda: session.is_open)
        self._add(menu, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_edit(self, menu: QMenu) -> None:
        window, session = self._window, self._context.session
        self._add(
            menu, "&Undo", session.undo, "Ctrl+Z", when=lambda: session.is_open and session.history.past
        )
        self._add(
            menu,
            "&Redo",
            session.redo,
            "Ctrl+Shift+Z; Ctrl+Y",
            when=lambda: session.is_open and session.history.future,
        )
        menu.addSeparator()
        self._add(
            menu,
            "&Find a gene",
            window.find_gene,
            "Ctrl+F",
            when=lambda: session.is_open or window.step == "Reference",
        )
        for caption, act, keys in (
            ("Back to the &automatic filter", window.reset_filter, "Ctrl+R"),
            ("Copy as co&mmand", window.exporter.copy_command, "Ctrl+Shift+C"),
        ):
            self._add(menu, caption, act, keys, when=lambda: session.is_open)
        for caption, edit in ("&Names, order and colours…", edit_names), ("&Title and style…", edit_look):
            self._add(menu, caption, partial(edit, self._context), when=lambda: session.analysis)
        menu.addSeparator()
        self._add(menu, "&Stop the running job", window.stop, "Esc")

    def _fill_view(self, menu: QMenu) -> None:
        window, session = self._window, self._context.session
        for number, title in enumerate(window.titles[:-1], 1):
            go = partial(window.go_to, title)
            self._add(menu, f"Step &{number}: {title}", go, f"Ctrl+{number}", when=lambda: session.is_open)
        self._add(menu, "&Reference", partial(window.go_to, "Reference"), f"Ctrl+{len(window.titles)}")
        menu.addSeparator()
        themes, group = menu.addMenu("T&heme"), QActionGroup(menu)
        for name, caption in theme.NAMES.items():
            action = group.addAction(self._add(themes, caption, partial(window.set_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == self._context.preferences.theme)

    def _fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._context.preferences.recent:
            self._add(
                menu, Verbatim(plain_caption(str(path))), partial(self._window.opener.open_files, [path])
            )
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)

    def _add(
        self,
        menu: QMenu,
        caption: str,
        act: Callable[[], object],
        keys: str = "",
        *,
        when: Callable[[], object] | None = None,
    ) -> QAction:
        action = menu.addAction("")
        write(action, QAction.setText, caption)
        action.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
        action.triggered.connect(lambda: act())
        if when:
            self._conditions[action] = when
        return action

    def _show_shortcuts(self) -> None:
        lines = [
            row(
                label(action.text().replace("&", "").removesuffix("…")),
                STRETCH,
                label(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText), "muted"),
            )
            for action in self._window.findChildren(QAction)
            if not action.shortcut().isEmpty()
        ]
        text = "Tab moves between controls. On the mixture, ← and → move the threshold. In a table, Space ticks a row."
        self._context.dialogs.ask("Keyboard shortcuts", text, [], column(*lines, gap=4), way_out="Close")

    def _show_about(self) -> None:
        self._context.dialogs.ask(f"MixSieve {__version__}", _ABOUT, [], way_out="Close")
