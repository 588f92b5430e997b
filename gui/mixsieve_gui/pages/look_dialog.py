"""The report's title and comments, and the facility's style."""

from base64 import b64decode
from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QPlainTextEdit

from mixsieve.errors import InputError
from mixsieve.report.palette import ACCENT, group_colour
from mixsieve.support.fonts import installed_fonts
from mixsieve.support.style import FONT_NAME, Style, read_style
from mixsieve_gui.context import Context
from mixsieve_gui.dialogs import lay_out
from mixsieve_gui.exporter import save_style
from mixsieve_gui.messages import explain
from mixsieve_gui.widgets.boxes import STRETCH, boxed, divider, field, row
from mixsieve_gui.widgets.controls import Choice, button, label, text_box
from mixsieve_gui.widgets.look import ColourButton, FigureSize
from mixsieve_gui.widgets.wording import Verbatim

_COLOURS = 6


def edit_look(context: Context) -> None:
    dialog = LookDialog(context)
    if dialog.exec():
        context.preferences.style = dialog.chosen
        context.session.edit(
            title=dialog.title.text(), comments=dialog.comments.toPlainText(), style=dialog.chosen
        )
    dialog.deleteLater()


class LookDialog(QDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.banner.window())
        self._context, settings = context, context.session.settings
        self.setWindowTitle("Title and style")
        self.title, self.name = (
            text_box("By default, the comparison", "Title"),
            text_box("Such as Genomics Core", "Facility"),
        )
        self.title.setText(settings.title)
        self.comments = QPlainTextEdit(tabChangesFocus=True)
        self.comments.setPlainText(settings.comments)
        self.comments.setAccessibleName("Comments")
        self.comments.setFixedHeight(76)
        self.logo = label(kind="muted")
        self.logo.setFixedHeight(32)
        self.no_logo = button("Remove", lambda: self._show(replace(self.chosen, logo="")), "quiet")
        self.accent = ColourButton("The colour of the report's header and links", ACCENT)
        self.colours = [
            ColourButton(f"The colour of group {n + 1}", group_colour(n)) for n in range(_COLOURS)
        ]
        self.typeface, self.sizes = Choice("Font"), FigureSize(settings.style)
        self.problem = label(kind="warning", wrap=True)
        self.problem.hide()
        done = button("Apply", self.accept, "primary")
        lay_out(
            self,
            self.windowTitle(),
            field("Title of the report", self.title),
            field("Your comments, for the top of the report", self.comments),
            divider(),
            row(
                label("Your facility's style", "heading"),
                label("Remembered for the next study", "small"),
                STRETCH,
                button("Open…", lambda: self._try(self._open), "quiet"),
                button("Save…", lambda: self._try(lambda: save_style(context, self.chosen)), "quiet"),
                button("Reset", lambda: self._show(Style()), "quiet"),
            ),
            row((field("Facility", self.name), 1), (field("Font", self.typeface), 1)),
            row(
                button("Choose a logo…", lambda: self._try(self._pick_logo)), self.logo, self.no_logo, STRETCH
            ),
            row(
                field("Report colour", self.accent),
                12,
                field("Group colours", boxed(row(*self.colours))),
                STRETCH,
            ),
            self.sizes,
            self.problem,
            answers=[done, button("Cancel", self.reject)],
        )
        self.setMinimumWidth(580)
        self._show(settings.style)

    @property
    def chosen(self) -> Style:
        """A file may have more colours than there are buttons, and those stay."""
        given = self._style.colours
        used = max([len(given), *(place for place, each in enumerate(self.colours, 1) if each.chosen)])
        colours = [*(each.chosen or each.usual for each in self.colours), *given[_COLOURS:]][:used]
        return replace(
            self.sizes.applied_to(self._style),
            name=self.name.text(),
            font=self.typeface.value,
            accent=self.accent.chosen,
            colours=tuple(colours),
        )

    def _show(self, style: Style) -> None:
        self._style = style
        self.name.setText(style.name)
        fonts = {name: name for name in (*installed_fonts(), style.font) if FONT_NAME.fullmatch(name)}
        self.typeface.offer({"": "The usual one", **fonts}, style.font)
        self.accent.display(style.accent)
        for each, colour in zip_longest(self.colours, style.colours[:_COLOURS]):
            each.display(colour or "")
        self.sizes.display(style)
        self.no_logo.setVisible(bool(style.logo))
        self.logo.setText("A logo is set" if style.logo else "PNG, JPEG or SVG")
        picture = QPixmap()
        if style.logo and picture.loadFromData(b64decode(style.logo.partition(",")[2] + "==")):
            smooth = Qt.TransformationMode.SmoothTransformation
            self.logo.setPixmap(picture.scaled(240, 32, Qt.AspectRatioMode.KeepAspectRatio, smooth))

    def _try(self, act: Callable[[], object]) -> None:
        try:
            act()
            self.problem.say("")
        except InputError as error:
            self.problem.say(Verbatim(explain(error)))

    def _open(self) -> None:
        for path in self._context.dialogs.pick_files("Open a style", several=False):
            self._show(read_style(path, path.name))

    def _pick_logo(self) -> None:
        for path in self._context.dialogs.pick_files("Choose a logo", several=False):
            self._show(self.chosen.with_logo(path, path.name))
