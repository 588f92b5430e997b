"""A reference as one Parquet file. docs/references.md describes the format."""

import json
import zlib
from base64 import b64decode, b64encode
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mixsieve.data.matrix import texts
from mixsieve.errors import InputError
from mixsieve.io.source import REFERENCE_KEY
from mixsieve.io.writing import arrow_array, arrow_texts
from mixsieve.mixture import MixtureBatch
from mixsieve.reference.gene_summary import ReferenceSummary
from mixsieve.reference.model import Fingerprints, Histograms, Reference, StudyRecord
from mixsieve.support.numeric import Columns
from mixsieve.support.staging import StrPath

FORMAT_VERSION = 2

_VERSION, _PROVENANCE, _CHECKSUM = REFERENCE_KEY, b"mixsieve.provenance", b"mixsieve.checksum"
_MAGIC = b"PAR1"
# A gene needs about 1 kB, and no matrix has more than 5 million.
_MOST_CELLS = 1_000_000_000
# Each part's fields with their columns. A name that ends in `_` stands for columns numbered from 1.
_COLUMNS: dict[str, tuple[type, dict[str, str]]] = {
    "summary": (
        ReferenceSummary,
        {name: name for name in ("mean", "global_variance", "pooled_variance", "mixture_variance")}
        | {"profile": "profile_", "loadings": "loading_", "changes": "changes"},
    ),
    "mixtures": (
        MixtureBatch,
        {"n": "arrays", "k": "k", "log_likelihood": "log_likelihood", "converged": "converged"}
        | {"weights": "weight_", "means": "mean_", "sds": "sd_"},
    ),
    "histograms": (Histograms, {"lowest": "lowest", "highest": "highest", "counts": "bin_"}),
}


def write_reference(reference: Reference, path: Path) -> None:
    """The same reference always gives the same bytes."""
    import pyarrow.parquet as pq

    columns = _flat_columns(reference)
    provenance = json.dumps(_provenance(reference)).encode()
    arrays = [arrow_texts(reference.ids), *map(arrow_array, columns.values())]
    metadata = {
        _VERSION: str(FORMAT_VERSION),
        _PROVENANCE: provenance,
        _CHECKSUM: _checksum(provenance, list(reference.ids), columns),
    }
    table = pa.Table.from_arrays(arrays, ["id", *columns])
    options: dict[str, Any] = {"compression": "zstd", "use_dictionary": False, "store_schema": False}
    options["use_byte_stream_split"] = list(columns)
    with (
        path.open("wb") as file,
        pq.ParquetWriter(file, table.schema, write_page_checksum=True, **options) as writer,
    ):
        writer.write_table(table)
        writer.add_key_value_metadata(metadata)


def read_reference(path: StrPath, *, name: str = "") -> Reference:
    """Open a reference. `name` is what the user calls it, where that is not the file's own name."""
    import pyarrow.parquet as pq

    path = Path(path)
    name = name or path.name
    foreign = InputError(
        f"`{name}` is not a MixSieve reference. Choose a file that `mixsieve reference build` made."
    )
    if not _is_parquet(path):
        raise foreign
    try:
        with path.open("rb") as stream, pq.ParquetFile(stream, page_checksum_verification=True) as file:
            metadata = file.metadata.metadata or {}
            if _VERSION not in metadata:
                raise foreign
            if int(metadata[_VERSION]) > FORMAT_VERSION:
                raise InputError(f"`{name}` was built by a newer MixSieve. Update MixSieve to open it.")
            if file.metadata.num_rows * file.metadata.num_columns > _MOST_CELLS:
                raise ValueError("too large")
            table = file.read(use_threads=False)
        ids = table["id"].to_pylist()
        columns = {
            header: np.from_dlpack(table[header].combine_chunks()) for header in table.column_names[1:]
        }
        if metadata[_CHECKSUM] != _checksum(metadata[_PROVENANCE], ids, columns):
            raise ValueError("wrong checksum")
        if int(metadata[_VERSION]) == 1:
            columns["changes"] = np.zeros(len(ids))  # as if no study had groups
        return _reference(name, path, ids, columns, json.loads(metadata[_PROVENANCE]))
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"`{name}` is damaged or cut short. Copy it again, or build it again.") from error


def is_reference(path: Path) -> bool:
    """Whether a file says that it is a reference, of whatever version."""
    import pyarrow.parquet as pq

    try:
        if not _is_parquet(path):
            return False
        with path.open("rb") as stream:
            return _VERSION in (pq.read_metadata(stream).metadata or {})
    except (pa.ArrowException, OSError, ValueError):
        return False


def _is_parquet(path: Path) -> bool:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"`{path}` is a folder or a pipe, not a reference. Name the file itself.")
        with path.open("rb") as stream:
            return stream.read(len(_MAGIC)) == _MAGIC
    except OSError as error:
        raise InputError(
            f"`{path}` cannot be read: {error.strerror}. Check the name and the folder."
        ) from error


def _flat_columns(reference: Reference) -> Columns:
    columns: Columns = {}
    for part, (_, headers) in _COLUMNS.items():
        for field, header in headers.items():
            values = getattr(getattr(reference, part), field)
            if header.endswith("_"):
                columns |= {f"{header}{number}": column for number, column in enumerate(values.T, 1)}
            else:
                columns[header] = values
    return {
        header: np.ascontiguousarray(column, np.float64 if column.dtype.kind == "f" else np.int32)
        for header, column in columns.items()
    }


def _provenance(reference: Reference) -> dict[str, Any]:
    return {
        "mixsieve_version": reference.built_with,
        "normalized": reference.normalized,
        "studies": [asdict(study) for study in reference.studies],
        "notes": reference.notes,
        "distribution": reference.distribution.tolist(),
        "fingerprint_rows": reference.fingerprints.rows.tolist(),
        "fingerprints": b64encode(reference.fingerprints.ranks.tobytes()).decode(),
    }


def _checksum(provenance: bytes, ids: list[str], columns: Columns) -> bytes:
    """Parquet's own checksums cover the pages, but neither their headers nor the metadata."""
    total = zlib.crc32(provenance + json.dumps([ids, list(columns)]).encode())
    for column in columns.values():
        total = zlib.crc32(column.data, total)
    return f"{total:08x}".encode()


def _reference(name: str, path: Path, ids: list[str], columns: Columns, stored: dict[str, Any]) -> Reference:
    def field(header: str) -> NDArray[Any]:
        if not header.endswith("_"):
            return columns[header].astype(
                {"converged": bool, "k": np.intp, "arrays": np.intp}.get(header, float)
            )
        numbered = [column for other, column in columns.items() if other.rstrip("0123456789") == header]
        return np.column_stack(numbered) if numbered else np.empty((len(ids), 0))

    parts = {
        part: kind(**{attribute: field(header) for attribute, header in headers.items()})
        for part, (kind, headers) in _COLUMNS.items()
    }
    studies = tuple(
        StudyRecord(**study | {name: tuple(study[name]) for name in ("samples", "excluded", "grouped_by")})
        for study in stored["studies"]
    )
    rows = np.array(stored["fingerprint_rows"], np.intp)
    ranks = np.frombuffer(b64decode(stored["fingerprints"]), np.uint8)
    return Reference(
        name=name,
        path=path,
        ids=texts(ids),
        distribution=np.array(stored["distribution"]),
        normalized=stored["normalized"],
        studies=studies,
        fingerprints=Fingerprints(
            rows, ranks.reshape(sum(len(study.samples) for study in studies), len(rows))
        ),
        notes=tuple(stored["notes"]),
        built_with=stored["mixsieve_version"],
        **parts,
    )
