"""What an analysis is run on, and the files that it came from."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Literal

import numpy as np

from mixsieve.analysis.references import match
from mixsieve.analysis.saved import Saved
from mixsieve.analysis.summing import Summing
from mixsieve.data import Matrix, SampleSheet
from mixsieve.data.lanes import Lanes, find_lanes
from mixsieve.data.matching import with_common_names
from mixsieve.data.names import numbered_apart
from mixsieve.errors import InputError
from mixsieve.genes.platform import fetch_platform, is_platform, platform_named_in, platform_path
from mixsieve.io.download import fetch_accession, is_accession
from mixsieve.io.gene_table import GeneTable, read_gene_table
from mixsieve.io.source import Source
from mixsieve.reference import Match, Reference, read_reference
from mixsieve.support.numeric import Floats, Integers, Texts
from mixsieve.support.progress import Progress, silent

Role = Literal["matrix", "samples", "cdf", "annotation", "reference", "gene_sets"]
"""A study has no `gene_sets` of its own: the settings name them."""


@dataclass(frozen=True)
class Input:
    """One file. With a `cdf` among the inputs, the `matrix` files are CEL files."""

    role: Role
    path: Path
    name: str = ""
    """What the user calls it, where that is not the file's own name, as in Galaxy."""
    sha256: str = ""

    @property
    def label(self) -> str:
        return self.name or self.path.name

    @property
    def accession(self) -> str | None:
        """The GEO accession that this stands for. A user's own file of such a name is just a file."""
        names = {"matrix": is_accession, "samples": is_accession, "annotation": is_platform}.get(self.role)
        named = names and names(self.label)
        return self.label.upper() if named and (self.downloaded or not self.path.exists()) else None

    @property
    def downloaded(self) -> bool:
        return self.path.name.startswith((f"{self.label}_series_matrix.", f"{self.label}.soft.")) or (
            is_platform(self.label) and self.path.name == platform_path(self.label).name
        )

    def hashed(self) -> "Input":
        return replace(self, sha256=checksum(self))

    def fetched(self, progress: Progress = silent) -> "Input":
        """This input as a file on this machine."""
        if self.accession is None or self.path.is_file():
            return self
        fetch = fetch_platform if self.role == "annotation" else fetch_accession
        file = replace(self, path=fetch(self.accession, progress=progress), name=self.accession)
        if self.sha256 and checksum(file) != self.sha256:
            raise InputError(
                f"GEO has changed `{file.name}` since this analysis was run. Start a new analysis."
            )
        return file


@dataclass(frozen=True, eq=False)
class Study:
    matrix: Matrix
    sheet: SampleSheet | None = None
    inputs: tuple[Input, ...] = ()
    gene_table: GeneTable | None = None
    match: Match | None = None
    """The reference, aligned to the matrix."""
    notes: tuple[str, ...] = ()
    nuse: Floats | None = None
    """Of CEL files, as `ArrayResult.nuse`."""
    saved: Saved | None = None
    """Of a study that was opened from a `run.json`."""
    lanes: Lanes | None = None
    """What the matrix was made of, if it came with a column for each lane."""
    summing: Summing | None = None
    """Of a matrix that came as transcripts, or with lengths."""

    @property
    def reference(self) -> Reference | None:
        return self.match.reference if self.match else None

    @cached_property
    def annotations(self) -> dict[str, Texts]:
        """The matrix's own columns about the genes, then those of the annotation table."""
        own, joined = self.matrix.annotations, self.gene_table.columns if self.gene_table else {}
        return dict(zip(numbered_apart([*own, *joined]), [*own.values(), *joined.values()], strict=True))

    @cached_property
    def id_order(self) -> Integers:
        """Each gene's place among the sorted distinct IDs."""
        ids = self.matrix.ids.tolist()
        places = dict(zip(sorted(dict.fromkeys(ids)), count()))
        return np.fromiter(map(places.__getitem__, ids), np.intp, len(ids))

    @cached_property
    def platform(self) -> str | None:
        """The GEO platform that the matrix's file names."""
        files = self.files("matrix")
        return platform_named_in(files[0].path) if len(files) == 1 else None

    @property
    def missing_platform(self) -> str | None:
        """The platform, if its table would be the study's first."""
        return None if self.gene_table else self.platform

    def files(self, role: Role) -> list[Input]:
        return [file for file in self.inputs if file.role == role]

    def files_but(self, role: Role) -> tuple[Input, ...]:
        return tuple(file for file in self.inputs if file.role != role)

    def with_sheet(self, sheet: SampleSheet | None, file: Input | None = None) -> "Study":
        """This study with another sheet. If that has no `file`, `run.json` holds the sheet itself."""
        inputs = self.files_but("samples") + ((file.hashed(),) if file else ())
        return replace(self, inputs=inputs).joined(sheet)

    @property
    def as_read(self) -> Matrix:
        """The matrix with its lanes still apart."""
        return self.lanes.matrix if self.lanes else self.matrix

    def joined(self, sheet: SampleSheet | None) -> "Study":
        """With its lanes merged, and one name for each sample in the matrix and this sheet."""
        lanes, sheet = find_lanes(self.as_read, sheet) if self.nuse is None else (None, sheet)
        matrix = lanes.merged() if lanes else self.as_read
        if sheet:
            matrix, sheet = with_common_names(matrix, sheet)
        # The app knows a study by its matrix, so an edit to the sheet must not make a new one.
        same_lanes = (lanes and lanes.libraries) == (self.lanes and self.lanes.libraries)
        if same_lanes and matrix.samples == self.matrix.samples:
            return replace(self, sheet=sheet)
        return replace(self._with_matrix(matrix), sheet=sheet, lanes=lanes)

    def _with_matrix(self, matrix: Matrix) -> "Study":
        return replace(self, matrix=matrix, match=self.match and replace(self.match, matrix=matrix))

    def without_lanes(self, names: Collection[str]) -> "Study":
        """With each sample made of its other lanes, if any of these names is that of a lane."""
        if not self.lanes or set(names) <= set(self.matrix.samples):
            return self
        return self._with_matrix(replace(self.lanes.merged(names), samples=self.matrix.samples))

    def without_reference(self) -> "Study":
        return replace(self, match=None, inputs=self.files_but("reference"))

    def only(self, samples: Sequence[str]) -> "Study":
        """Some of the samples, as a study of their own that has no files."""
        values = self.matrix.values.take(self.matrix.columns_of(samples), axis=1)
        matrix = replace(self.matrix, samples=tuple(samples), values=values, sheet=None)
        aligned = self.match and replace(self.match, matrix=matrix)
        return Study(matrix, self.sheet and self.sheet.only(samples), (), self.gene_table, aligned)

    def with_file(self, file: Input, progress: Progress = silent) -> "Study":
        """This study with a reference or an annotation table, in place of any other."""
        file = file.fetched(progress).hashed()
        study = replace(self, inputs=(*self.files_but(file.role), file))
        if file.role == "reference":
            reference = read_reference(file.path, name=file.label)
            return replace(study, match=match(reference, self.matrix, self.annotations))
        return replace(study, gene_table=read_gene_table(file.path, self.matrix, name=file.label))


def checksum(file: Input) -> str:
    with Source(file.path, file.label).on_disk() as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def check_readable(file: Input) -> None:
    Source(file.path, file.label).on_disk().close()
