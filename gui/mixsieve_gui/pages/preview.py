"""Open, once there is a study: what was understood, and the means to correct it."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from mixsieve.analysis import picked_files
from mixsieve.analysis.settings import SPIKE_INS
from mixsieve.analysis.summing import are_transcripts
from mixsieve.data import Layout, Matrix
from mixsieve.narrative.values import treatment_of
from mixsieve.report.shortening import shortened
from mixsieve.support.text import count, quoted, with_minus
from mixsieve_gui import theme
from mixsieve_gui.messages import SCALES, worded
from mixsieve_gui.pages.chosen_genes import ask_for_genes
from mixsieve_gui.pages.commands import Commands
from mixsieve_gui.pages.page import Page
from mixsieve_gui.widgets.boxes import GAP, STRETCH, Card, boxed, column, divider, field, row, scrolled
from mixsieve_gui.widgets.controls import Choice, ShortLabel, button, label, tick_box
from mixsieve_gui.widgets.figures import Figure, figure_row
from mixsieve_gui.widgets.reading_options import ReadingOptions
from mixsieve_gui.widgets.table import TableColumn, TableView
from mixsieve_gui.widgets.wording import Verbatim, spoken, spoken_captions

_NORMALIZATIONS = {
    "auto": "Automatic",
    SPIKE_INS: "To the spike-ins",
    "genes": "To genes that do not change…",
    "quantile": "By quantiles",
    "none": "Leave the values as they are",
}
_STEADY = "Such as housekeeping genes. Paste IDs or symbols, parted by spaces, commas or lines."
_MAPS = "A GTF or a tx2gene table, to sum the transcripts by."
_ROLES = {"id": "Gene ID", "annotation": "Annotation", "sample": "Sample"}
_MOST_SAMPLES, _MEASURED_ROWS = 2000, 200
# Further annotations go after the samples, whose values they would push out of view.
_LEADING = 2


class PreviewPage(Page):
    def __init__(self, commands: Commands) -> None:
        super().__init__(commands)
        self._shown: object = None
        self._worksheets: tuple[str, ...] = ()
        self._roles: dict[str, str] = {}
        self._gaps: tuple[int, int] | None = None
        self._worker = commands.context.new_worker(shown=False)
        self.genes, self.samples = Figure("Genes"), Figure("Samples")
        self.annotations = Figure("Annotation columns")
        self.scale_found, self.missing = Figure("Scale"), Figure("Missing values")
        self.table, self._name = TableView("The matrix as it was read"), ShortLabel(kind="heading")
        self.scale = Choice("Scale", self._set_scale, "What the numbers are")
        self.measure = Choice(
            "Measure",
            lambda name: self._reread(replace(self.session.settings.layout, measure=name, sample_columns=())),
            "The table gives each sample in several ways",
        )
        self._measure_field = field("Measure", self.measure)
        self._scale_reason, self._problem = label(kind="small", wrap=True), label(kind="warning", wrap=True)
        self.normalize = Choice(
            "Normalisation",
            self._normalize,
            "Automatic evens out each sample's overall level for a comparison. Use quantiles if the curves on the "
            "Samples page differ in shape.",
        )
        self.keep_transcripts = tick_box(
            "Keep the transcripts apart",
            lambda on: self._reopen(keep_transcripts=on),
            "Test each one, instead of their sums",
        )
        self.ignore_lengths = tick_box(
            "Ignore lengths (3′-tagged reads)",
            lambda on: self._reopen(ignore_lengths=on),
            "In libraries such as QuantSeq, a longer transcript gives no more reads",
        )
        self.annotate = button("Add a table…", commands.opener.browse_for_annotation)
        self.unannotate = button(
            "Remove", lambda: self.session.reread(picked_files.without_annotation), "quiet"
        )
        self.fetch = button(
            "", commands.opener.fetch_platform, tip="Download the platform's gene symbols from NCBI"
        )
        self.joined = label(kind="small", wrap=True)
        self.options = ReadingOptions()
        self.options.edited.connect(lambda: self._reread(self.options.chosen()))
        self.column = Choice("Column", lambda _: self._show_role(), "Or click a column in the table")
        self.role = Choice("Role", self._set_role, "An annotation describes the genes, and is never analysed")
        self.table.horizontalHeader().sectionClicked.connect(self._choose_column)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.table.horizontalHeader().setStretchLastSection(False)
        self.table.clicked.connect(lambda index: self._choose_column(index.column()))

        self._role_fields = boxed(row((field("Column", self.column), 1), (field("is read as", self.role), 1)))
        self._file_options = boxed(
            column(
                divider(),
                label("Reading options", "heading"),
                self._role_fields,
                self.options,
                gap=10,
            )
        )
        values = column(
            label("Values", "heading"),
            self._measure_field,
            self.keep_transcripts,
            self.ignore_lengths,
            field("Scale", self.scale),
            field("Normalisation", self.normalize),
            self._scale_reason,
        )
        names = column(
            row(label("Annotations", "heading"), STRETCH, self.unannotate, self.annotate),
            self.joined,
            self.fetch,
            gap=4,
        )
        side = Card(
            scrolled(column(self._problem, values, divider(), names, self._file_options, STRETCH, gap=10))
        )
        side.setFixedWidth(286)
        figures = figure_row(self.genes, self.samples, self.annotations, self.scale_found, self.missing)
        body = column(figures, (row((Card(self._name, self.table, gap=4), 1), side, gap=GAP), 1), gap=GAP)
        self.hint.setText("Check that your data was understood.")
        self.lay_out(
            "Open",
            body,
            button("Open a folder…", commands.opener.browse_for_folder),
            button("Open another…", commands.opener.browse),
            then="Samples",
        )

    def refresh(self) -> None:
        study, settings, analysis = self.session.study, self.session.settings, self.session.analysis
        if (shown := (study.matrix, self.session.noun)) != self._shown:
            self._shown = shown
            self._show_matrix(study.matrix)
        self.annotations.display(f"{len(study.annotations):,}")
        table = study.gene_table
        self.fetch.setText(f"Fetch {study.platform} from GEO")
        self.fetch.setVisible(study.missing_platform is not None)
        self.annotate.setVisible(table is None)
        self.unannotate.setVisible(table is not None)
        summing = study.summing
        transcripts = bool(summing and summing.transcripts)
        if table:
            joined = worded(f"{quoted(table.columns) or 'The IDs'} from `{table.name}`.")
        else:
            joined = _MAPS if transcripts else "Gene symbols and more, joined by ID."
        self.joined.setText(joined)
        self.keep_transcripts.setVisible(transcripts)
        self.keep_transcripts.setChecked(settings.keep_transcripts)
        self.ignore_lengths.setVisible(bool(summing and summing.lengths != "none"))
        self.ignore_lengths.setChecked(settings.ignore_lengths)
        expression = analysis.expression if analysis else None
        self.scale_found.display(SCALES[expression.scale] if expression else None)
        self._show_missing()
        self.scale.offer({"auto": "Automatic", **SCALES}, settings.scale)
        declared = study.matrix.declared
        self._measure_field.setVisible(len(declared.measures) > 1)
        self.measure.offer({name: name for name in declared.measures}, declared.measure)
        ready_made = len(study.matrix.samples) == 1
        reason = (
            f"{expression.given.reason} {treatment_of(expression, analysis.design, limma=analysis.plan.limma)}"
            if analysis and expression
            else ""
        )
        if ready_made:
            reason = "The file has one value a gene, which is fitted as it stands."
        self._scale_reason.setText(reason)
        for control in (self.scale, self.normalize):
            control.setEnabled(not ready_made)
        self._problem.say(self.session.problem)
        steady = settings.normalize_to
        how = SPIKE_INS if steady == (SPIKE_INS,) else "genes" if steady else settings.normalize
        self.normalize.offer(spoken_captions(_NORMALIZATIONS), how)
        self._file_options.setVisible(not study.files("cdf"))
        # Once the table is turned round or summed, the columns on screen are not those of the file.
        remade = summing and (summing.by or declared.transcripts)
        self._role_fields.setVisible(not (settings.layout.samples_in_rows or remade))
        self.options.display(settings.layout, self._worksheets)
        self._show_role()

    def _set_scale(self, scale: str) -> None:
        """The scale decides whether transcripts can be summed."""
        study = self.session.study
        if study.summing or are_transcripts(study.matrix, study.gene_table):
            self._reopen(scale=scale)
        else:
            self.session.edit(scale=scale)

    def _normalize(self, how: str) -> None:
        if how == SPIKE_INS:
            self.session.edit(normalize="auto", normalize_to=(SPIKE_INS,))
        elif how != "genes":
            self.session.edit(normalize=how, normalize_to=())
        elif names := ask_for_genes(
            self.commands.context, "Genes to normalise to", _STEADY, self.session.settings.normalize_to
        ):
            self.session.edit(normalize="auto", normalize_to=names)
        else:
            self.refresh()

    def _show_matrix(self, matrix: Matrix) -> None:
        self._worksheets = ()
        self._name.setText(Verbatim(worded(matrix.name)))
        self.genes.display(f"{len(matrix.ids):,}")
        self.samples.display(f"{len(matrix.samples):,}")
        self._gaps = None
        samples = matrix.samples[:_MOST_SAMPLES]
        described = list(matrix.annotations)
        self._roles = {matrix.id_column: "id"} | dict.fromkeys(described[:_LEADING], "annotation")
        self._roles |= dict.fromkeys(samples, "sample") | dict.fromkeys(described[_LEADING:], "annotation")
        # A number that is cut short loses its exponent, and reads as a small one.
        first = [_value(matrix, 0, gene) for gene in range(min(len(matrix.ids), _MEASURED_ROWS))]
        width = self.table.width_for([*map(shortened, samples), *first], 24, least=82)
        columns = [TableColumn(_header(matrix.id_column, 20, spoken("Gene ID")), matrix.ids.__getitem__, 150)]
        annotations = [
            TableColumn(
                _header(name, 18, "Annotation"),
                cells.__getitem__,
                140,
                colour=lambda _: theme.colours().muted,
            )
            for name, cells in matrix.annotations.items()
        ]
        columns += annotations[:_LEADING] + [
            TableColumn(_header(name, 24, "Sample"), partial(_value, matrix, place), width, True)
            for place, name in enumerate(samples)
        ]
        self.table.fill([*columns, *annotations[_LEADING:]], len(matrix.ids))
        self.column.offer({name: name for name in self._roles}, matrix.id_column)
        inputs = self.session.study.inputs
        self._worker.replace(
            "Looking at the file",
            lambda _: (
                sum(int(np.isnan(sample).sum()) for sample in matrix.values.T),
                picked_files.worksheets_of(inputs),
            ),
            partial(self._show_details, matrix),
        )

    def _show_details(self, matrix: Matrix, details: tuple[int, tuple[str, ...]]) -> None:
        missing, self._worksheets = details
        self._gaps = missing, matrix.values.size
        if self.session.is_open:
            self._show_missing()
            self.options.display(self.session.settings.layout, self._worksheets)

    def _show_missing(self) -> None:
        """As the analysis counts them, so with the zeros that stand for none; without one, the empty cells."""
        checks = self.session.analysis.checks if self.session.analysis else None
        gaps = (int(checks.totals.missing.sum()), checks.expression.values.size) if checks else self._gaps
        if gaps is None:
            self.missing.display(None)
            return
        missing, share = gaps[0], gaps[0] / gaps[1]
        self.missing.display(
            "None" if not missing else f"{share:.1%}" if share >= 0.001 else count(missing, "cell")
        )

    def _choose_column(self, place: int) -> None:
        self.column.setCurrentIndex(place)
        self._show_role()

    def _show_role(self) -> None:
        self.role.offer(spoken_captions(_ROLES), self._roles.get(self.column.value))

    def _set_role(self, role: str) -> None:
        name, layout = self.column.value, self.session.settings.layout
        if role == self._roles.get(name):
            return

        def among(names: tuple[str, ...], its_role: str) -> tuple[str, ...]:
            return (*(other for other in names if other != name), *([name] if role == its_role else []))

        self._reread(
            replace(
                layout,
                id_column=name if role == "id" else None if layout.id_column == name else layout.id_column,
                annotation_columns=among(layout.annotation_columns, "annotation"),
                sample_columns=among(layout.sample_columns, "sample"),
            )
        )

    def _reread(self, layout: Layout) -> None:
        if layout != self.session.settings.layout:
            self._reopen(layout=layout)

    def _reopen(self, **options: Any) -> None:
        self.session.reread(partial(picked_files.with_options, **options))


def _header(name: str, most: int, role: str) -> str:
    return Verbatim(f"{shortened(name, most)}\n{role}")


def _value(matrix: Matrix, sample: int, gene: int) -> str:
    value = matrix.values[gene, sample]
    return "NA" if np.isnan(value) else with_minus(f"{value:.7g}")
