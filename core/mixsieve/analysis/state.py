"""An analysis that is still being set up, one edit at a time."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from mixsieve.analysis.asking import in_role
from mixsieve.analysis.groups import cells_of, with_cells, with_possible_contrasts
from mixsieve.analysis.settings import Settings
from mixsieve.analysis.study import Study
from mixsieve.stats.registry import METHODS


@dataclass(frozen=True)
class State:
    """All that the user has decided."""

    study: Study
    settings: Settings

    def with_cells(self, column: str, cells: Mapping[str, str]) -> "State":
        """With some samples' cells of the sheet set, and the questions that it then allows."""
        if cells.items() <= cells_of(self.study, column).items():
            return self
        study = with_cells(self.study, column, cells)
        return State(study, with_possible_contrasts(study, self.settings))

    def with_samples(self, samples: Collection[str], used: bool) -> "State":
        """With these samples put back, or left out."""
        left_out = set(self.settings.exclude)
        exclude = tuple(sorted(left_out.difference(samples) if used else left_out.union(samples)))
        return State(self.study, with_possible_contrasts(self.study, replace(self.settings, exclude=exclude)))

    def with_role(self, role: str, column: str | None) -> "State":
        """As `in_role`. The comparisons across a column go when it is no longer the one to test within."""
        settings = in_role(self.settings, role, column)
        moved = settings.by != self.settings.by
        return State(self.study, with_possible_contrasts(self.study, settings) if moved else settings)

    def without_reference(self) -> "State":
        """A test that needs the reference goes with it."""
        method = METHODS.get(self.settings.test)
        settings = self.settings.with_test("auto") if method and method.needs_reference else self.settings
        return State(self.study.without_reference(), settings)

    def without_annotation(self) -> "State":
        inputs = self.study.files_but("annotation")
        return State(replace(self.study, gene_table=None, inputs=inputs), self.settings)
