"""The top of the Pathways page: how many sets were found, and which species and sets are in use."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from mixsieve.analysis import Analysis, SetTest, Settings
from mixsieve.analysis.naming import species_label
from mixsieve.support.text import capitalised, count
from mixsieve_gui.context import Context
from mixsieve_gui.pages.result_controls import ComparisonChoice
from mixsieve_gui.widgets.boxes import STRETCH, Card, column, divider, field, row
from mixsieve_gui.widgets.controls import Choice, button, explain_on_hover
from mixsieve_gui.widgets.figures import Figure
from mixsieve_gui.widgets.wording import Verbatim

_BUILT_IN = {
    "all": "All built in",
    "hallmark": "Hallmark",
    "reactome": "Reactome",
    "wikipathways": "WikiPathways",
    "go": "Gene Ontology",
}


class PathwayControls(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._session = context, context.session
        self.found = Figure("Significant sets")
        self.contrast = ComparisonChoice(context.session)
        self.species = Choice(
            "Species", lambda name: context.session.edit(species=name), "Which species the IDs are from"
        )
        self.sets = Choice("Gene sets", self._use, "The built-in collections to test")
        self.add = button("Add a GMT file…", self.browse, tip="Test your own gene sets too")
        self.remove = button("Remove", self._remove_files, "quiet")
        self._contrast_field = field("Comparison", self.contrast)
        card = Card(
            row(
                (self.found, 4),
                divider(upright=True),
                (self._contrast_field, 9),
                (field("Species", self.species), 4),
                (field("Gene sets", self.sets), 4),
                column(STRETCH, row(self.add, self.remove)),
                gap=12,
            )
        )
        card.body.setContentsMargins(16, 10, 14, 10)
        self.setLayout(column(card))

    def display(self, analysis: Analysis) -> SetTest | None:
        """Returns the test that is chosen."""
        settings, files = self._session.settings, self._files
        detected = analysis.names.species if analysis.settings.species == "auto" else None
        automatic = f"Detected: {detected.label}" if detected else "Automatic"
        species = {name: capitalised(species_label(name)) for name in Settings.choices("species")}
        self.species.offer(species | {"auto": automatic, "none": "Another"}, settings.species)
        words = self._words or ("none" if files else "all",)
        offered: dict[tuple[str, ...], str] = {(word,): caption for word, caption in _BUILT_IN.items()}
        offered[("none",)] = "Only my own" if files else "None"
        self.sets.offer(offered | {words: offered.get(words, ", ".join(words))}, words)
        self.remove.setVisible(bool(files))
        explain_on_hover(
            self.remove, Verbatim(f"Stop testing {', '.join(Path(file).name for file in files)}")
        )

        self.contrast.display(analysis)
        self._contrast_field.setVisible(len(analysis.comparisons) > 1)
        if not analysis.set_tests:
            self.found.display(None)
            return None
        test = analysis.set_tests[self._session.place]
        self.found.name.setText(f"Significant at {100 * test.fdr:g}% FDR")
        self.found.display(f"{test.significant.sum():,}", f"of {count(len(test.order), 'set')}")
        return test

    def browse(self) -> None:
        if paths := self._context.dialogs.pick_files("Add gene sets from a GMT file"):
            kept = [word for word in self._session.settings.gene_sets or ["all"] if word != "none"]
            self._session.edit(gene_sets=tuple(dict.fromkeys([*kept, *map(str, paths)])))

    @property
    def _files(self) -> list[str]:
        return self._session.settings.set_files

    @property
    def _words(self) -> tuple[str, ...]:
        return tuple(word.lower() for word in self._session.settings.gene_sets if word not in self._files)

    def _use(self, words: tuple[str, ...]) -> None:
        self._choose(self._files if words == ("none",) and self._files else [*words, *self._files])

    def _remove_files(self) -> None:
        self._choose(list(self._words))

    def _choose(self, choices: list[str]) -> None:
        self._session.edit(gene_sets=() if choices == ["all"] else tuple(choices))
