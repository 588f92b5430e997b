"""A GEO platform's table, which says what gene each probe measures."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice, takewhile
from pathlib import Path

from mixsieve.errors import InputError
from mixsieve.genes.own import own_descriptions, own_ids, own_symbols
from mixsieve.io import write_table
from mixsieve.io.download import WEB_URL, cache_folder, download, geo_address, shelf_of
from mixsieve.io.source import Source
from mixsieve.support.progress import Progress, silent
from mixsieve.support.staging import staged_file

_PLATFORM = re.compile(r"GPL[1-9][0-9]{0,8}", re.IGNORECASE)
# A series lists all its platforms; its samples, only that of this matrix.
_NAMED = re.compile(rb'^(?:!Sample_platform_id\t"?|!dataset_platform = )(GPL[1-9][0-9]{0,8})\b', re.MULTILINE)
_PREAMBLE_BYTES = 2**25
# A platform's family file goes on with every sample ever run on it, for many gigabytes.
_PAST_TABLE = re.compile(rb"\n(!platform_table_end|\^SAMPLE)")


def is_platform(text: str) -> bool:
    return bool(_PLATFORM.fullmatch(text))


def platform_named_in(path: Path) -> str | None:
    """The platform of a series matrix or a DataSet. Any other file has none."""
    source = Source(path, path.name)
    try:
        if not source.first_bytes(16).lstrip(b'\xef\xbb\xbf"').startswith((b"!", b"^")):
            return None
        named = _NAMED.search(source.first_bytes(2**17)) or _NAMED.search(source.first_bytes(_PREAMBLE_BYTES))
    except InputError:
        return None
    return named[1].decode() if named else None


def platform_path(platform: str) -> Path:
    return cache_folder() / f"{platform.upper()}.genes.tsv"


def fetch_platform(platform: str, *, progress: Progress = silent) -> Path:
    """The probes' symbols, names and IDs, downloaded unless the cache has them. The other columns are dropped."""
    cached, platform = platform_path(platform), platform.upper()
    if cached.is_file():
        return cached
    # NCBI keeps the annotation of the common platforms up to date. The others have only their maker's table.
    folder = f"{geo_address()}/platforms/{shelf_of(platform)}"
    query = f"{geo_address(WEB_URL)}/query/acc.cgi?targ=self&acc={platform}&form=text&view=data"
    annotation, family = f"{folder}/annot/{platform}.annot.gz", f"{folder}/soft/{platform}_family.soft.gz"
    with staged_file(cached) as staged:
        for address in annotation, family, query:
            with staged.open("wb") as file:
                if address == family:
                    found = download(address, platform, file, progress, until=_PAST_TABLE, by_hand=query)
                else:
                    found = download(address, platform, file, progress)
            if found and (columns := _about_genes(_columns(Source(staged, platform), progress))):
                write_table(staged, columns)
                return cached
            if found and address == family:
                break  # the site has the same table
        raise InputError(
            f"GEO has no table for `{platform}` that names its probes' genes. Check the accession, or get a table "
            "from the chip's maker."
        )


def _columns(source: Source, progress: Progress) -> dict[str, list[str]]:
    text = source.text(progress).decode()
    if "!platform_table_begin" in text and "!platform_table_end" not in text:
        raise InputError(f"The table of `{source.name}` was cut short. Check the connection, and try again.")
    header, *rows = list(_table_rows(text)) or [[]]
    return {
        title: [row[place] if place < len(row) else "" for row in rows] for place, title in enumerate(header)
    }


def _table_rows(text: str) -> Iterator[list[str]]:
    lines = islice(dropwhile(lambda line: line != "!platform_table_begin", text.split("\n")), 1, None)
    return (line.split("\t") for line in takewhile(lambda line: line != "!platform_table_end", lines))


def _about_genes(columns: dict[str, list[str]]) -> dict[str, list[str]]:
    """Nothing, if no column names a gene."""
    kept = {header: columns[header] for header in own_ids(columns) if any(columns[header])}
    if descriptions := own_descriptions(columns):
        kept = {"description": descriptions} | kept
    if symbols := own_symbols(columns):
        kept = {"symbol": symbols[1]} | kept
    return {"ID": columns["ID"]} | kept if kept and "ID" in columns else {}
