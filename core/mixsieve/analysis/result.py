"""A finished analysis, and its tables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mixsieve.analysis.comparing import Baseline, used_reference
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.samples import excluded_samples
from mixsieve.analysis.settings import Settings
from mixsieve.analysis.study import Study
from mixsieve.data import Matrix
from mixsieve.data.names import numbered_apart
from mixsieve.errors import InputError
from mixsieve.filtering import Selection, Signal
from mixsieve.messages import aside
from mixsieve.mixture import Mixture, MixtureFit
from mixsieve.model import Design
from mixsieve.numeric import Columns, Floats
from mixsieve.preparation import Expression
from mixsieve.testing.registry import Method
from mixsieve.text import count, quoted

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """Each step's value. `genes`, `filtered` and `results` are the output tables as DataFrames."""

    study: Study
    settings: Settings
    expression: Expression | None
    """None for a ready-made signal."""
    signal: Signal
    fit: MixtureFit | None
    """None if there are too few genes for a mixture, and the rule needs none."""
    selection: Selection
    design: Design | None = None
    test: str = ""
    """A key of `METHODS`: the test that was run, also where `auto` chose it."""
    test_reason: str = ""
    baselines: tuple[Baseline, ...] = ()
    comparisons: tuple[Comparison, ...] = ()

    def __repr__(self) -> str:
        kept = f"{self.selection.kept.sum():,} of {count(len(self.signal.values), 'gene')} kept"
        return (
            f"<Analysis: {', '.join([kept, *(f'{c.discoveries:,} significant' for c in self.comparisons)])}>"
        )

    @property
    def mixture(self) -> Mixture | None:
        return self.fit.mixture if self.fit else None

    @property
    def comparison(self) -> Comparison:
        """The first contrast's result."""
        if not self.comparisons:
            raise InputError("This analysis only filtered. Use `compare` to test two groups.")
        return self.comparisons[0]

    @property
    def method(self) -> Method:
        """The test as it was run, with the vote if there was one."""
        return self.settings.method(self.test)

    @property
    def unhelped(self) -> list[Comparison]:
        """The contrasts in which the reference test found the reference of no use, and ran the moderated t."""
        return [
            c
            for c in self.comparisons
            if self.test == "reference" and not used_reference(self.test, c.scores)
        ]

    @property
    def shared_arrays(self) -> dict[str, tuple[str, str]]:
        """The compared samples that the reference in use also holds, each with its study and its name there."""
        if not (self.study.match and self.expression and self.comparisons and self.method.needs_reference):
            return {}
        shared = self.study.match.shared_arrays
        return {sample: shared[sample] for sample in self.expression.samples if sample in shared}

    @cached_property
    def component(self) -> Floats:
        """Each gene's most probable component, counted from 1; NaN for a gene that was set aside."""
        numbers = np.full(len(self.signal.values), np.nan)
        if self.mixture:
            numbers[self.signal.usable] = self.mixture.assign(self.signal.values[self.signal.usable]) + 1
        return numbers

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know before they trust the result."""
        notes = [*self.study.matrix.notes, *(self.expression.notes if self.expression else ())]
        if self.design and (sheet := self.study.sheet):
            grouped = {
                name
                for name, group in zip(sheet.samples, sheet.column(self.settings.group), strict=True)
                if group
            }
            if loose := sorted(set(self.study.matrix.samples) - grouped - set(self.settings.exclude)):
                notes.append(
                    f"Left out {count(len(loose), 'sample')} with no group in `{sheet.name}`: {quoted(loose)}."
                )
        if (table := self.study.gene_table) and not table.listed.all():
            notes.append(
                f"`{table.name}` has no row for {count(int((~table.listed).sum()), 'gene')} of the matrix."
            )
        if any(comparison.adjustment and comparison.adjustment.faded for comparison in self.comparisons):
            notes.append(
                "A strong pattern other than the groups, such as a batch or RNA quality, runs through the samples. "
                "To keep the false discovery rate, the weights were turned down, and fewer genes may be found. "
                "Look at the PCA; if you know the cause, allow for it as a block" + aside("blocks") + "."
            )
        if self.mixture and not self.mixture.converged:
            notes.append(
                "The mixture fit stopped before it converged. Check that its curve follows the histogram."
            )
        if not self.selection.kept.any():
            notes.append("The filter removed every gene. Lower the cut.")
        if self.settings.cut_seen and self.comparisons:
            notes.append(
                "The cut was made by hand while the number of discoveries was in view, so the true false "
                "discovery rate may be above the stated one."
            )
        return (*notes, *self._reference_notes())

    def _reference_notes(self) -> Iterator[str]:
        if self.study.match is None or not self.comparisons:
            return
        name = self.study.match.reference.name
        if not self.method.needs_reference:
            yield f"The {self.method.label} does not use the reference `{name}`. To use it, leave the test automatic."
            return
        if shared := self.shared_arrays:
            yield (
                f"The reference `{name}` also holds {count(len(shared), 'array')} of this experiment: "
                f"{quoted(shared)}, in {quoted(sorted({study for study, _ in shared.values()}))}. Their noise then "
                "counts twice, so the result looks surer than it is. Build the reference without them"
                + aside("exclude")
                + f"; their names there are {quoted(sorted({there for _, there in shared.values()}), most=24)}."
            )
        if lacking := int((self.comparison.status == "not_in_reference").sum()):
            yield (
                f"`{name}` has no variance for {count(lacking, 'tested gene')}. The trend of variance with the mean "
                "stood in for it; the status is `not_in_reference`."
            )
        for comparison in self.unhelped:
            yield (
                f"For {' vs '.join(comparison.contrast)}, `{name}` did not clearly improve on the trend of variance "
                "with the mean, so it was given no weight: the result is that of the moderated t-test."
            )
        if self.method.variance and not self.method.ranks_only:
            yield (
                f"The {self.method.label} takes the reference's variances on trust, so the true false discovery rate "
                "can be far above the stated one. For p-values to rely on, leave the test automatic."
            )

    def included_matrix(self) -> Matrix:
        """The matrix as it came in, without the samples that were left out."""
        matrix = self.study.matrix
        if not (excluded := excluded_samples(self.study, self.settings)):
            return matrix
        stays = [sample not in excluded for sample in matrix.samples]
        return replace(matrix, samples=tuple(compress(matrix.samples, stays)), values=matrix.values[:, stays])

    def gene_table(self) -> Columns:
        """The columns of `genes.tsv`, in the order of the matrix."""
        columns: Columns = {
            "signal": self.signal.values,
            "component": _whole(self.component),
            "kept": self.selection.kept,
            "reason": self.selection.reasons,
        }
        return self._with_names(columns)

    def result_table(self) -> Columns:
        """The columns of `results.tsv`: each contrast in turn, best gene first."""
        tables = [
            {name: column[comparison.order] for name, column in self.comparison_table(comparison).items()}
            for comparison in self.comparisons or [self.comparison]
        ]
        return {
            name: (np.ma.concatenate if name == "rank" else np.concatenate)([table[name] for table in tables])
            for name in tables[0]
        }

    def comparison_table(self, comparison: Comparison) -> Columns:
        """One contrast's columns of `results.tsv`, in the order of the matrix."""
        columns: Columns = {
            "log2_fold_change": comparison.log2_fold_change,
            "statistic": comparison.statistic,
            "p_value": comparison.p_value,
            "q_value": comparison.q_value,
            "rank": _whole(comparison.rank),
            "status": comparison.status,
            "significant": comparison.significant,
            "mean_log2": comparison.effects.mean,
        }
        if self.settings.chosen_rule == "weights":
            columns["weight"] = comparison.q_value if comparison.weight is None else comparison.weight
        if len(self.comparisons) > 1:
            columns["contrast"] = np.full(
                len(comparison.tested), " vs ".join(comparison.contrast), dtype=object
            )
        return self._with_names(columns)

    @property
    def genes(self) -> pd.DataFrame:
        return _frame(self.gene_table())

    @property
    def results(self) -> pd.DataFrame:
        return _frame(self.result_table())

    @property
    def filtered(self) -> pd.DataFrame:
        return self.included_matrix().take_rows(self.selection.kept).to_frame(annotations=True)

    def _with_names(self, columns: Columns) -> Columns:
        ids, annotations = self.study.matrix.ids, self.study.annotations
        headers = numbered_apart(["id", *columns, *annotations])
        return dict(zip(headers, [ids, *columns.values(), *annotations.values()], strict=True))


def _whole(numbers: Floats) -> NDArray[Any]:
    return np.ma.masked_array(np.nan_to_num(numbers).astype(np.int64), np.isnan(numbers))


def _frame(table: Columns) -> pd.DataFrame:
    import pandas as pd

    columns = {
        name: pd.arrays.IntegerArray(column.data, np.ma.getmaskarray(column))
        if isinstance(column, np.ma.MaskedArray)
        else column
        for name, column in table.items()
    }
    return pd.DataFrame(columns).set_index("id")
