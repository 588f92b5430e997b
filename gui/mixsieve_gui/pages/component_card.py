"""The selected component: what it is, its genes and its pathways, and the one button that removes it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mixsieve.analysis import Analysis
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.components import Components
from mixsieve.narrative.components import component_names, describe
from mixsieve.support.numeric import Flags, Integers
from mixsieve.support.text import count
from mixsieve_gui.context import Context
from mixsieve_gui.pages.gene_table import Field, GeneTable, call_field, change_field
from mixsieve_gui.pages.over_represented import OverRepresented
from mixsieve_gui.widgets.boxes import STRETCH, Card, boxed, column, divider, row
from mixsieve_gui.widgets.controls import ShortLabel, button, label
from mixsieve_gui.widgets.tabs import Tabs
from mixsieve_gui.widgets.wording import Verbatim


class ComponentCard(Card):
    def __init__(self, context: Context, toggle: Callable[[], object]) -> None:
        self._session = context.session
        self._rows: Integers = np.empty(0, np.intp)
        self._shown: tuple[Analysis, Components, Comparison | None, int] | None = None
        self._listed: object = None
        self._sought: object = None
        self.title, self.about = ShortLabel(kind="brand"), label(wrap=True)
        self.toggle = button("", toggle, tip="The methods text says so. Ctrl+Z undoes it.")
        self.tabs = Tabs("Genes", "Pathways")
        self.tabs.currentChanged.connect(self._list)
        self.genes, self.pathways = GeneTable(context, "gene"), OverRepresented(context, brief=True)
        self.genes.gene_chosen.connect(lambda place: self._session.choose_gene(int(self._rows[place])))
        self._details = boxed(
            column(
                row(self.toggle, STRETCH),
                divider(),
                row(self.tabs, STRETCH, self.genes.copy),
                (self.genes, 1),
                (self.pathways, 1),
            )
        )
        super().__init__(self.title, self.about, (self._details, 1000), STRETCH)

    def say(self, text: str) -> None:
        self._shown = None
        self.title.setText("")
        self.about.setText(text)
        self._details.hide()

    def display(
        self,
        analysis: Analysis,
        components: Components,
        comparison: Comparison | None,
        removed: Flags | None,
        number: int,
    ) -> None:
        """Without `removed`, the components of this mixture cannot be removed."""
        if not number:
            self.say("There are too few genes for a mixture.")
            return
        gone = removed is not None and removed[number - 1]
        name = component_names(analysis, components)[number - 1]
        self.title.setText(f"Component {number}: {name}{', removed' if gone else ''}")
        self.toggle.setVisible(removed is not None)
        self._details.show()
        if (shown := (analysis, components, comparison, number)) != self._shown:
            self._shown = shown
            self._rows = np.flatnonzero(components.member == number)
            self.about.setText(Verbatim(describe(analysis, components, number, comparison)))
            self._list()
        self.toggle.setText("Put them back" if gone else f"Remove these {count(len(self._rows), 'gene')}")

    def _list(self) -> None:
        if self._shown is None:
            return
        analysis, components, comparison, number = self._shown
        of_pathways = bool(self.tabs.currentIndex())
        self.genes.setVisible(not of_pathways)
        self.genes.copy.setVisible(not of_pathways)
        self.pathways.setVisible(of_pathways)
        if not of_pathways:
            self._list_genes(analysis, components, comparison)
        elif (sought := (components, number, analysis.pathways)) != self._sought:
            self._sought = sought
            # Against the whole mixture, so that a cut changes nothing.
            self.pathways.display(analysis, components.member == number, components.member > 0)

    def _list_genes(self, analysis: Analysis, components: Components, comparison: Comparison | None) -> None:
        rows = self._rows
        fields, keys = [Field("Gene", analysis.names.labels[rows], 150)], -components.signal.values[rows]
        if comparison:
            change = change_field(comparison)
            fields.append(replace(change, values=change.values[rows]))
            # Ranking every gene would slow a drag, so the q-values stand in where there are any.
            ranks = comparison.q_value + comparison.p_value if comparison.adjustment else comparison.rank
            keys = ranks[rows]
        else:
            fields.append(Field("Value", -keys, 72, ".3g"))
        if comparison and comparison.adjustment:
            signs = np.where(fields[1].values > 0, 1, -1) * comparison.hypothesis.signed
            fields.append(call_field(comparison.significant[rows], signs, "No", 96))
        self.genes.display(fields, np.argsort(keys), np.ones(len(rows), bool))
