"""`run.json`: what was run on which files, and what came of it. It is also the app's saved analysis."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, get_args

from mixsieve._version import __version__
from mixsieve.analysis.migrations import changed_methods, changed_reading, migrated_settings
from mixsieve.analysis.opening import open_study
from mixsieve.analysis.result import Analysis
from mixsieve.analysis.saved import Findings, Saved
from mixsieve.analysis.settings import Settings
from mixsieve.analysis.study import Input, Role, Study, checksum
from mixsieve.data import Layout, SampleSheet
from mixsieve.errors import InputError
from mixsieve.reference import Match
from mixsieve.support.messages import in_plain_words, worded
from mixsieve.support.progress import Progress, silent
from mixsieve.support.staging import ANY_CONTENT, Checksums
from mixsieve.support.style import Style

FORMAT_VERSION = 4

_MOST_BYTES = 64_000_000
_DAMAGE = (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError)


@dataclass(frozen=True)
class Record:
    """What it takes to run an analysis again."""

    settings: Settings
    inputs: tuple[Input, ...]
    """Each at the first likely place that has its very content; else where it was last."""
    sheet: SampleSheet | None
    """Groups that were assigned in the app, and have no file."""
    version: str
    """That of the MixSieve that saved it."""
    findings: Findings
    changed: tuple[str, ...]
    """As in `Saved`."""
    format_version: int = FORMAT_VERSION

    def __post_init__(self) -> None:
        """The settings name the GMT files where they now are."""
        found = [str(file.path) for file in self.inputs if file.role == "gene_sets"]
        places = dict(zip(self.settings.set_files, found, strict=False))
        sets = tuple(places.get(word, word) for word in self.settings.gene_sets)
        object.__setattr__(self, "settings", replace(self.settings, gene_sets=sets))

    def problems(self) -> dict[Input, str]:
        """The inputs that have `changed`, or are `missing` and cannot be downloaded again."""
        return {
            file: "changed" if file.path.is_file() else "missing"
            for file in self.inputs
            if not _is_intact(file) and (file.path.is_file() or not file.accession)
        }

    def relocated(self, paths: Sequence[Path]) -> "Record":
        """This record with moved inputs, which are told apart by their content."""
        places = {checksum(Input("matrix", path)): path for path in paths}
        for sha256 in places.keys() - {file.sha256 for file in self.inputs}:
            raise InputError(
                f"`{places[sha256]}` is not one of the files that this analysis was run on, or it has changed. "
                "Give the original file, or start a new analysis."
            )
        return replace(self, inputs=tuple(replace(f, path=places.get(f.sha256, f.path)) for f in self.inputs))

    def load(self, *, threads: int = 1, progress: Progress = silent) -> Study:
        sheet = self.sheet.for_matrix if self.sheet else None
        inputs = [file for file in self.inputs if file.role != "gene_sets"]
        study = open_study(
            inputs, self.settings, sheet=sheet, add_platform=False, threads=threads, progress=progress
        )
        checksums = frozenset(file.sha256 for file in self.inputs)
        changed = self.changed + changed_reading(self.format_version, study)
        saved = Saved(self.version, self.findings, changed, self.settings, checksums, study.sheet)
        return replace(study, saved=saved)


def record_text(analysis: Analysis, folder: Path, outputs: Checksums) -> str:
    """The content of a `run.json` that is to be saved in `folder`, beside those `outputs`."""
    study, selection, expression = analysis.study, analysis.selection, analysis.expression
    own_sheet = study.sheet and study.sheet is not study.matrix.sheet and not study.files("samples")
    record = {
        "format_version": FORMAT_VERSION,
        "mixsieve_version": __version__,
        "settings": asdict(analysis.settings),
        "inputs": [_input_entry(file, folder) for file in analysis.inputs],
        "sheet": _sheet_entry(study.sheet) if study.sheet and own_sheet else None,
        "outputs": sorted(outputs),
        "output_checksums": outputs,
        "chosen": {
            "scale": expression.scale if expression else None,
            "scale_reason": expression.given.reason if expression else None,
            "signal": analysis.signal.name,
            "rule": analysis.settings.plan.cut.rule,
            "rule_reason": selection.explanation,
            "threshold": selection.threshold,
            "test": analysis.test or None,
            "test_reason": analysis.plan.test_reason or None,
        },
        "steps": [
            {
                "name": step.name,
                "summary": step.summary,
                "parameters": step.parameters,
                "estimates": step.estimates,
                "citations": [work.short for work in step.citations],
            }
            for step in analysis.steps
        ],
        "reference": _reference_entry(analysis),
        "references_used": [
            {
                **_about(each),
                "builtin": each is not study.match,
                "for_variances": analysis.model and each in analysis.model.variance_sources,
            }
            for each in references_drawn_on(analysis)
        ],
        "notes": [worded(note, in_plain_words) for note in analysis.notes],
        "samples": expression.samples if expression else [],
        "genes": len(selection.kept),
        "kept": int(selection.kept.sum()),
        "mixture": _mixture_entry(analysis),
        "comparisons": [
            {
                "name": comparison.name,
                "short_name": comparison.hypothesis.table_name,
                **dict(zip(("case", "control"), comparison.hypothesis.contrast or (None, None), strict=True)),
                "tested": int(comparison.tested.sum()),
                "discoveries": comparison.discoveries,
                "discoveries_without_filter": comparison.unfiltered_discoveries,
                "pi0": comparison.adjustment.null_share if comparison.adjustment else None,
            }
            for comparison in analysis.comparisons
        ],
    }
    return json.dumps(record | {"record_checksum": _checksum_of(record)}, indent=2, allow_nan=False) + "\n"


def references_drawn_on(analysis: Analysis) -> tuple[Match, ...]:
    """Those that gave the test its variances, or the results their `often_changes`."""
    model = analysis.model
    return (model.drawn_on or model.variance_sources) if model else ()


def read_record(path: str | os.PathLike[str]) -> Record:
    path = Path(path)
    try:
        stored = _parse(path)
        if stored["format_version"] > FORMAT_VERSION:
            raise InputError("it was saved by a newer MixSieve. Update MixSieve to open it.")
        options = migrated_settings(stored)
        options["layout"] = Layout(**options.get("layout", {}))
        # As it stands: a font that this computer lacks must not keep the analysis shut.
        options["style"] = Style(**options.get("style", {}))
        settings = Settings(**options)
        inputs = tuple(_find(entry, path.parent) for entry in stored["inputs"])
        if all(file.role == "gene_sets" for file in inputs):
            raise InputError("it was made from a DataFrame, not from files. Run it again from Python.")
        sheet = _stored_sheet(stored["sheet"]) if stored.get("sheet") else None
        version = str(stored["mixsieve_version"])
        changed = changed_methods(stored)
        return Record(settings, inputs, sheet, version, _outcome(stored), changed, stored["format_version"])
    except OSError as error:
        raise InputError(
            f"`{path}` cannot be read: {error.strerror}. Check the name and the folder."
        ) from error
    except InputError as error:
        raise InputError(f"`{path}` cannot be opened: " + error.message) from error
    except _DAMAGE as error:
        raise InputError(
            f"`{path}` is not a saved MixSieve analysis, or it is damaged ({type(error).__name__}: {error}). "
            "Choose the `run.json` of a results folder."
        ) from error


def recorded_outputs(path: Path) -> Checksums:
    """The files that were written with a `run.json`; none if there is no such record."""
    try:
        stored = _parse(path)
        return {
            str(name): str(stored.get("output_checksums", {}).get(name, "")) for name in stored["outputs"]
        }
    except (OSError, *_DAMAGE):
        return {}


def recorded_run(path: Path) -> Checksums:
    """`recorded_outputs`, and the record itself. One with no outputs is an analysis that the user saved."""
    if not (outputs := recorded_outputs(path)):
        return {}
    stored = _parse(path)
    checksum = str(stored.pop("record_checksum", ""))
    return {**outputs, path.name: ANY_CONTENT if checksum == _checksum_of(stored) else checksum}


def _checksum_of(record: Any) -> str:
    """A file cannot hold the checksum of its own bytes, so this is that of its other keys."""
    return hashlib.sha256(json.dumps(record).encode()).hexdigest()


def _parse(path: Path) -> Any:
    with path.open(encoding="utf-8-sig") as stream:
        return json.loads(stream.read(_MOST_BYTES))


def _input_entry(file: Input, folder: Path) -> dict[str, str]:
    entry = {"role": file.role, "name": file.label, "path": str(file.path.resolve()), "sha256": file.sha256}
    with suppress(ValueError):  # Windows has no relative path to another drive
        entry["relative_path"] = Path(os.path.relpath(entry["path"], folder.resolve())).as_posix()
    return entry


def _about(match: Match) -> dict[str, Any]:
    return {
        "name": match.reference.name,
        "studies": [study.name for study in match.reference.studies],
        "arrays": match.reference.arrays,
        "genes_matched": int(match.summary.known.sum()),
    }


def _reference_entry(analysis: Analysis) -> dict[str, Any] | None:
    """The user's own, used or not."""
    if analysis.study.match is None or analysis.model is None:
        return None
    return {
        **_about(analysis.study.match),
        "used": analysis.plan.method.needs_reference and not analysis.model.reference_unused,
        "shared_arrays": list(analysis.model.shared_arrays),
    }


def _mixture_entry(analysis: Analysis) -> dict[str, Any] | None:
    if analysis.mixture_fit is None:
        return None
    mixture = analysis.mixture_fit.mixture
    parts = (mixture.weights, mixture.means, mixture.sds, analysis.selection.removes(mixture))
    return {
        "k": mixture.k,
        "bic": mixture.bic,
        "log_likelihood": mixture.log_likelihood,
        "converged": mixture.converged,
        "components": [
            dict(zip(("weight", "mean", "sd", "removed"), component, strict=True))
            for component in zip(*(part.tolist() for part in parts), strict=True)
        ],
        "bic_by_k": dict(analysis.mixture_fit.curve),
    }


def _outcome(stored: Any) -> Findings:
    def number(value: Any) -> float | None:
        return None if value is None else float(value)

    chosen, tests = stored["chosen"], stored["comparisons"]
    return Findings(
        scale=chosen["scale"],
        samples=len(stored["samples"]),
        genes=int(stored["genes"]),
        kept=int(stored["kept"]),
        threshold=number(chosen["threshold"]),
        log_likelihood=number(stored["mixture"] and stored["mixture"]["log_likelihood"]),
        test=chosen["test"],
        tested=tuple(int(each["tested"]) for each in tests),
        discoveries=tuple(int(each["discoveries"]) for each in tests),
        null_shares=tuple(number(each["pi0"]) for each in tests),
    )


def _find(entry: dict[str, str], folder: Path) -> Input:
    """An input may have moved with its results, or have been downloaded from Galaxy to lie beside them."""
    if entry["role"] not in get_args(Role):
        raise ValueError(f"unknown role `{entry['role']}`")
    name = Path(entry["name"]).name
    places = [
        Path(entry["path"]),
        folder / entry.get("relative_path", name),
        folder / name,
        folder / ".." / name,
    ]
    files = [Input(entry["role"], place, entry["name"], entry["sha256"]) for place in places]  # type: ignore[arg-type]
    present = [file for file in files if file.path.is_file()]
    # A checksum takes time, so it is left for later where there is nothing to choose between.
    intact = filter(_is_intact, present) if present[1:] else ()
    return next(iter(intact), (present or files)[0])


def _is_intact(file: Input) -> bool:
    return file.path.is_file() and checksum(file) == file.sha256


def _sheet_entry(sheet: SampleSheet) -> dict[str, Any]:
    return {"name": sheet.name, "samples": sheet.samples, "columns": dict(sheet.columns)}


def _stored_sheet(entry: dict[str, Any]) -> SampleSheet:
    samples = tuple(map(str, entry["samples"]))
    columns = {name: tuple(map(str, cells)) for name, cells in entry["columns"].items()}
    if any(len(cells) != len(samples) for cells in columns.values()):
        raise ValueError("the sample sheet's columns differ in length")
    return SampleSheet(str(entry["name"]), samples, columns)
