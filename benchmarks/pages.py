"""The generated pages beside the scripts: a fixed opening, then sections that can each be measured again alone."""

import platform
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from mixsieve.support.processes import cores_to_use


def table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    titles = list(header)
    return "\n".join(
        "| " + " | ".join(map(str, row)) + " |" for row in [titles, ["---"] * len(titles), *rows]
    )


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    processor = model[1] if model else platform.machine()
    return f"{cores_to_use(None)} cores of an {processor}, {platform.system()}, Python {platform.python_version()}"


def write_page(path: Path, opening: str, sections: Mapping[str, Callable[[], str]]) -> None:
    """Measure the sections that the command line names (all by default), and keep the others as they are."""
    if unknown := set(sys.argv[1:]) - set(sections):
        sys.exit(f"No section {', '.join(unknown)}. Choose from {', '.join(sections)}.")
    for key in sys.argv[1:] or sections:
        fresh = sections[key]()
        print(fresh, flush=True)
        marked = re.split(r"<!-- (\w+) -->", path.read_text(encoding="utf-8")) if path.exists() else [""]
        texts = dict(zip(marked[1::2], marked[2::2], strict=True)) | {key: fresh}
        parts = [f"<!-- {each} -->\n{texts[each].strip()}" for each in sections if each in texts]
        path.write_text("\n\n".join([opening.strip(), *parts]) + "\n", encoding="utf-8")
