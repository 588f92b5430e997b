"""The first screen: drop a file, try an example, or go back to a recent one."""

from functools import partial

from PySide6.QtWidgets import QApplication, QFrame, QWidget

from mixsieve.report.shortening import shortened
from mixsieve_gui.pages.commands import Commands
from mixsieve_gui.widgets.boxes import GAP, STRETCH, Card, boxed, clear, column, row
from mixsieve_gui.widgets.controls import ShortLabel, button, label

_RECENT = 4
_FORMATS = (
    "A table with its sample sheet, a pipeline's results folder, a GEO or GCT file, CEL files or an analysis"
)
_EXAMPLES = "Explore a published study. Its groups are already set."


class StartPage(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self.browse = button(
            "Choose files…", commands.opener.browse, "primary", "Open one file or several (Ctrl+O)"
        )
        self.folder = button(
            "Choose a folder…",
            commands.opener.browse_for_folder,
            tip="The results of Salmon, kallisto, RSEM, STAR or nf-core",
        )
        self.rna_seq_example = button(
            "RNA-seq example",
            commands.opener.open_rna_seq_example,
            tip="Airway cells of four donors, with and without dexamethasone (Himes et al. 2014)",
        )
        self.geo = button(
            "Open from GEO…",
            commands.opener.ask_for_accession,
            tip="By its accession, such as GSE20986 (Ctrl+G)",
        )
        self.array_example = button(
            "Microarray example",
            commands.opener.open_array_example,
            tip="79 leukemias, with and without the BCR/ABL fusion (Chiaretti et al. 2004)",
        )
        self._recent = column(gap=0)
        icon = label(centred=True)
        icon.setPixmap(QApplication.windowIcon().pixmap(56, 56))
        drop = QFrame()
        drop.setObjectName("drop")
        drop.setFixedHeight(190)
        drop.setLayout(
            column(
                STRETCH,
                label("Drop your expression data here", "title", centred=True),
                label(_FORMATS, "muted", wrap=True, centred=True),
                10,
                row(STRETCH, self.browse, self.folder, self.geo, STRETCH),
                STRETCH,
            )
        )
        example = Card(
            label("No data to hand?", "heading"),
            label(_EXAMPLES, "muted", wrap=True),
            STRETCH,
            row(self.rna_seq_example, self.array_example, STRETCH),
        )
        recent = Card(label("Recent", "heading"), self._recent, STRETCH, gap=6)
        example.setMinimumHeight(132)
        middle = boxed(
            column(
                icon,
                label("Find the genes that matter", "display", centred=True),
                label(
                    "Compare groups of samples in RNA-seq, proteomics or microarray data.",
                    "lead",
                    centred=True,
                ),
                14,
                drop,
                GAP - 8,
                row((example, 1), (recent, 1), gap=GAP),
            )
        )
        middle.setFixedWidth(760)
        self.setLayout(column(STRETCH, row(STRETCH, middle, STRETCH), STRETCH, 16))

    def refresh(self) -> None:
        clear(self._recent)
        paths = self._commands.context.preferences.recent[:_RECENT]
        for path in paths:
            reopen = partial(self._commands.opener.open_files, [path])
            link = button(shortened(path.name, 28), reopen, "quiet", str(path))
            self._recent.addWidget(boxed(row(link, (ShortLabel(path.parent.name, "small"), 1), gap=2)))
        if not paths:
            self._recent.addWidget(
                label("Files that you open or save will be listed here.", "muted", wrap=True)
            )
