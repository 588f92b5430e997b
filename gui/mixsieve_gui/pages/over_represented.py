"""The gene sets that are over-represented in any list of genes."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from mixsieve.analysis import Analysis, over_representation
from mixsieve.analysis.enrichment import GeneList, gene_lists
from mixsieve.narrative.pathways import INDEPENDENCE, list_summary
from mixsieve.support.numeric import Columns, Flags
from mixsieve_gui.context import Context
from mixsieve_gui.messages import explain
from mixsieve_gui.pages.chosen_genes import ask_for_genes
from mixsieve_gui.pages.gene_table import Field, GeneTable
from mixsieve_gui.pages.set_table import name_field, of_sets
from mixsieve_gui.widgets.boxes import STRETCH, Card, column, row
from mixsieve_gui.widgets.controls import Choice, button, label
from mixsieve_gui.widgets.wording import Verbatim, spoken

_LISTS = {
    "up": "Genes that went up",
    "down": "Genes that went down",
    "changed": "Significant genes",
    "chosen": "Chosen genes",
}
_HOW = "Paste IDs or symbols, or select several rows of the table under Results. The figures show these genes too."


class OverRepresented(QWidget):
    """Call `display` with any rows. It answers when its worker has, and only to the last call."""

    def __init__(self, context: Context, *, brief: bool = False) -> None:
        """If `brief`, it has only the columns that fit a narrow panel."""
        super().__init__()
        self._brief = brief
        self._worker = context.new_worker(shown=False)
        self.summary, self.table = label(wrap=True), GeneTable(context, "set")
        self.table.setWordWrap(True)
        caveat = label(INDEPENDENCE, "small", wrap=True)
        self.setLayout(column(row((self.summary, 1), self.table.copy), (self.table, 1), caveat, gap=6))

    def display(self, analysis: Analysis, rows: Flags, background: Flags | None = None) -> None:
        """The arguments are those of `over_representation`."""

        def work(_: object) -> tuple[str, Columns]:
            found = over_representation(analysis, rows, background)
            return list_summary(found), found.table(found.distinct)

        self.say("Looking…")
        self._worker.replace("Looking", work, self._show, lambda error: self.say(explain(error)))

    def say(self, text: str) -> None:
        """In place of any result."""
        self._worker.cancel()
        self.summary.setText(Verbatim(text))
        self.table.display(self.table.fields, np.empty(0, np.intp), np.empty(0, bool))

    def _show(self, result: tuple[str, Columns]) -> None:
        summary, table = result
        fields = [
            name_field(table["title"]),
            Field("In list", table["in_list"], 58, ",.0f", "The list's genes that are in the set"),
            Field("Expected", table["expected"], 78, ",.2f", "How many a random list would have"),
            Field("Q-value", table["q_value"], 74, "p", INDEPENDENCE),
            Field("From", table["collection"], 118),
            Field("Set size", table["size"], 68, ",.0f", "The set's genes among the tested ones"),
            Field("Genes", table["genes"], 400),
        ]
        if self._brief:
            fields = [replace(fields[0], width=204), fields[1], fields[3]]
        self.summary.setText(Verbatim(summary))
        self.table.display(of_sets(fields), np.arange(len(table["set"])), np.ones(len(table["set"]), bool))


class InLists(Card):
    """The same for one of the analysis's own lists, which the user picks."""

    def __init__(self, context: Context) -> None:
        self.which, self.found = Choice("List", lambda _: self._look()), OverRepresented(context)
        self.paste = button("Choose genes…", self._ask, tip=_HOW)
        super().__init__(row(self.which, self.paste, STRETCH), (self.found, 1))
        self.which.setMinimumWidth(260)
        self._context = context
        self._shown: tuple[Analysis, int] | None = None
        self._lists: dict[str, GeneList] = {}

    def display(self, analysis: Analysis, place: int) -> None:
        """Genes that were just chosen come into view."""
        if self._shown == (analysis, place):
            return
        before = self._shown[0].settings.genes if self._shown else ()
        self._shown, comparison = (analysis, place), analysis.comparisons[place]
        self._lists = {
            each.name: each for each in gene_lists(analysis) if each.comparison in (comparison, None)
        }
        captions = {
            name: f"{spoken(_LISTS.get(name, f'Genes of mixture {name}'))} ({each.rows.sum():,})"
            for name, each in self._lists.items()
        }
        if analysis.settings.genes not in (before, ()):
            self.which.offer(captions, "chosen")
        else:
            self.which.renew(captions)
        self._look()

    def _look(self) -> None:
        assert self._shown is not None
        genes = self._lists[self.which.value]
        if genes.rows.any():
            self.found.display(self._shown[0], genes.rows, genes.background)
        else:
            self.found.say(spoken(f"This list is empty. {_HOW}"))

    def _ask(self) -> None:
        session = self._context.session
        if (names := ask_for_genes(self._context, "Choose genes", _HOW, session.settings.genes)) is not None:
            session.edit(genes=names)
