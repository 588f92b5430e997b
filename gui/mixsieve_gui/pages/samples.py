"""Samples: who is in which group, and what is compared."""

from mixsieve.analysis import sample_densities
from mixsieve.analysis.groups import cells_of, groups_of, suggest_groups
from mixsieve.report.check_plots import check_plot
from mixsieve.report.groups import sample_groups
from mixsieve.report.labels import value_unit
from mixsieve.report.plots import Plot
from mixsieve.report.sample_plots import density_plot
from mixsieve.report.shortening import shortened
from mixsieve.support.text import count
from mixsieve_gui import theme
from mixsieve_gui.messages import NO_SAMPLES
from mixsieve_gui.pages.commands import Commands
from mixsieve_gui.pages.comparisons import ComparisonCard
from mixsieve_gui.pages.page import Page
from mixsieve_gui.plotting.card import PlotCard
from mixsieve_gui.widgets.boxes import GAP, Card, boxed, column, row
from mixsieve_gui.widgets.controls import ShortLabel, button, label, text_box
from mixsieve_gui.widgets.table import TableColumn, TableView
from mixsieve_gui.widgets.wording import Verbatim


class SamplesPage(Page):
    def __init__(self, commands: Commands) -> None:
        super().__init__(commands)
        self._worker = commands.context.new_worker(shown=False)
        self._expression: object = None
        self._drawn: tuple[str, ...] = ()
        """The samples in the plots, by their keys."""
        self._suggestion: dict[str, str] = {}
        self.table, self._tally = TableView("Samples"), ShortLabel(kind="heading")
        self.table.selection_changed.connect(self._show_selection)
        self.group_name = text_box("Group for the selected samples")
        self.group_name.returnPressed.connect(self._assign)
        self.assign = button(
            "Assign", self._assign, tip="Put the selected samples in this group; no name clears it"
        )
        self.load = button(
            "Load a sheet…",
            commands.opener.browse_for_sheet,
            tip="A table with a row for each sample. Or drop it here.",
        )
        self.suggest = button(
            "Use these",
            lambda: self._set_cells(self.session.settings.group_columns[0], self._suggestion),
            "primary",
        )
        self._suggested = label(kind="small", wrap=True)
        self._offer = boxed(row((self._suggested, 1), self.suggest))
        self.comparisons = ComparisonCard(self.session, commands.context.dialogs)
        self.pca, self.densities = PlotCard("Similarity (PCA)", legend_lines=4), PlotCard("Distributions")
        for card in (self.pca, self.densities):
            card.view.name_of = lambda key: self._drawn[key] if self._drawn else ""
            card.view.picked.connect(self._select)

        left = Card(
            row((self._tally, 1), self.load), self._offer, self.table, row((self.group_name, 1), self.assign)
        )
        right = boxed(
            column(self.comparisons, (row((self.pca, 6), (self.densities, 5), gap=GAP), 1), gap=GAP)
        )
        self.lay_out("Samples", self.split("samples", (left, 37), (right, 63)), then="Checks")

    def refresh(self) -> None:
        study, settings = self.session.study, self.session.settings
        samples, left_out = study.matrix.samples, set(settings.exclude)
        groups, analysis = groups_of(study, settings), self.session.analysis
        analysed = set(analysis.samples if analysis and analysis.study.matrix is study.matrix else samples)
        self._tally.setText(
            count(len(samples), "sample") + (f", {len(left_out)} left out" if left_out else "")
        )
        self.comparisons.refresh()
        self.hint.setText(
            "Untick a sample to leave it out. Click a point or a curve to find its sample."
            if settings.compares
            else "Click “Add a comparison”, and choose the two groups."
            if self.comparisons.add.isEnabled()
            else "Say which column of the sheet holds the groups, or select samples and name their group."
            if study.sheet and not any(groups.values())
            else "Load a sheet, or select samples and name their group. To filter only, skip this step."
        )

        def colour(place: int) -> str | None:
            unused = samples[place] in left_out or samples[place] not in analysed
            return theme.colours().faint if unused else None

        def cells(header: str) -> TableColumn:
            texts = list(cells_of(study, header).values())
            return TableColumn(
                Verbatim(header),
                texts.__getitem__,
                self.table.width_for([header, *texts], 24, least=84, most=200),
                colour=colour,
                edit=lambda place, text: self._set_cells(header, {samples[place]: text.strip()}),
            )

        in_use = [*settings.group_columns, *(name for name, _ in settings.roles)]
        own = study.sheet.columns if study.sheet else {}
        # The empty column for groups that are still to be set must not push the sheet's own out of view.
        headers = sorted(dict.fromkeys([*in_use, *own]), key=lambda header: header not in own)
        names = TableColumn(
            "sample",
            samples.__getitem__,
            self.table.width_for(["sample", *samples], 52, least=84, most=200),
            colour=colour,
            ticked=lambda p: samples[p] not in left_out,
            edit=self._use,
        )
        self.table.fill([names, *map(cells, headers)], len(samples))
        self._suggestion = {} if any(groups.values()) else suggest_groups(samples)
        self._offer.setVisible(bool(self._suggestion))
        suggested = ", ".join(shortened(name) for name in list(dict.fromkeys(self._suggestion.values()))[:8])
        self._suggested.setText(Verbatim(f"The names suggest these groups: {suggested}"))
        self._refresh_plots()
        self._show_selection()

    def _refresh_plots(self) -> None:
        analysis = self.session.analysis
        if analysis is None or analysis.expression is None:
            self._worker.cancel()
            self._expression, self._drawn = None, ()
            for card in (self.pca, self.densities):
                card.say(self.session.problem or NO_SAMPLES)
        elif analysis.expression is not self._expression:
            expression, groups = analysis.expression, sample_groups(analysis)
            if self._drawn != expression.samples:
                # The keys of the old plots would now name the wrong samples.
                for card in (self.pca, self.densities):
                    card.say("Drawing…")
            self._expression, self._drawn = expression, expression.samples
            self._worker.replace(
                "Drawing the samples",
                lambda _: (
                    check_plot(analysis, "pca"),
                    density_plot(sample_densities(expression), groups, value_unit(analysis)),
                ),
                self._draw,
            )

    def _draw(self, plots: tuple[Plot, Plot]) -> None:
        self.pca.show_plot(plots[0])
        self.densities.show_plot(plots[1], legend=())

    def _selected(self) -> list[str]:
        samples = self.session.study.matrix.samples
        return [samples[place] for place in self.table.selected_rows()]

    def _show_selection(self) -> None:
        selected = set(self._selected())
        self.assign.setEnabled(bool(selected) and len(self.session.settings.group_columns) == 1)
        self.assign.setText(f"Assign {len(selected):,}" if selected else "Assign")
        for card in (self.pca, self.densities):
            card.view.choose({key for key, sample in enumerate(self._drawn) if sample in selected})

    def _select(self, key: int) -> None:
        samples = self.session.study.matrix.samples
        if self._drawn and self._drawn[key] in samples:
            self.table.selectRow(samples.index(self._drawn[key]))

    def _assign(self) -> None:
        if selected := self._selected():
            self._set_cells(
                self.session.settings.group_columns[0],
                dict.fromkeys(selected, self.group_name.text().strip()),
            )
            self.group_name.clear()
            self.table.clearSelection()
            self.table.setFocus()

    def _set_cells(self, header: str, cells: dict[str, str]) -> None:
        self.session.change(lambda state: state.with_cells(header, cells))

    def _use(self, place: int, used: bool) -> None:
        """Ticking one of several selected samples ticks them all."""
        selected, sample = self._selected(), self.session.study.matrix.samples[place]
        self.session.use_samples(selected if sample in selected else [sample], used)
