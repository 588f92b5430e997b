"""Writes README.md."""

from functools import partial
from importlib import import_module
from pathlib import Path

from harness import Row
from pages import machine, table, write_page

TITLES = {
    "commands": "Beside R",
    "transcripts": "From transcripts to genes",
    "features": "Each kind of analysis",
    "large": "Very large studies",
    "mixture": "The mixture engine",
    "reference": "References",
    "arrays": "Raw arrays",
    "checks": "Sample checks",
    "app": "The app",
    "views": "The app's figures",
}

OPENING = f"""
# Benchmarks

The manual has the [conclusions](../docs/validation.md#speed).

The times were measured on {machine()}. Each peer ran beside MixSieve in the same run, and a time is the fastest of a
few. Memory is the peak of the largest process. `make benchmarks` measures everything again, and `make benchmarks
ONLY=mixture` one section. It needs the [public data and the R packages](../docs/development.md#real-data-and-r).
"""


def ratio(row: Row) -> str:
    if row.peer is None:
        return ""
    times = row.peer.seconds / row.ours.seconds
    return f"{times:.0f}×" if times >= 100 else f"{times:#.3g}×" if times >= 1 else f"{times:.2f}×"


def rows_table(rows: list[Row]) -> str:
    columns = {
        "job": [row.job for row in rows],
        "MixSieve": [str(row.ours) for row in rows],
        "peer": [f"{row.peer_name}: {row.peer}" if row.peer else "" for row in rows],
        "peer ÷ MixSieve": [ratio(row) for row in rows],
        "remark": [row.remark for row in rows],
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    return table(filled, zip(*filled.values(), strict=True))


def section(key: str) -> str:
    """A module may have an `INTRO`. It has `measure()`, which yields rows, or else `text()`."""
    module = import_module(f"bench_{key}")
    body = module.text() if hasattr(module, "text") else rows_table(list(module.measure()))
    return "\n\n".join(filter(None, [f"## {TITLES[key]}", getattr(module, "INTRO", "").strip(), body]))


if __name__ == "__main__":
    write_page(Path(__file__).with_name("README.md"), OPENING, {key: partial(section, key) for key in TITLES})
