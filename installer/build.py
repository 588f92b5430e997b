"""Build one system's installers into dist/. See docs/install.md."""

import argparse
import runpy
import shutil
import tempfile
from pathlib import Path

from bundle import LINUX, ROOT, WINDOWS, assemble
from for_linux import pack_linux
from for_windows import pack_windows
from licences import source_offer

MOST_BYTES = 150_000_000
_SYSTEMS = {"linux": (LINUX, pack_linux), "windows": (WINDOWS, pack_windows)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=_SYSTEMS)
    system, pack = _SYSTEMS[parser.parse_args().system]
    version = runpy.run_path(str(ROOT / "core/mixsieve/_version.py"))["__version__"]
    (ROOT / "dist").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, f"mixsieve-{version}")
        folder.mkdir()
        offer = source_offer(assemble(system, folder, Path(scratch)), version)
        (ROOT / "dist" / f"mixsieve-{version}-qt-source-offer.txt").write_text(offer, encoding="utf-8")
        for file in pack(folder, version):
            size = file.stat().st_size
            if size > MOST_BYTES:
                raise SystemExit(f"{file.name} has {size / 1e6:.0f} MB, which is too much. See trimming.py.")
            shutil.move(file, ROOT / "dist" / file.name)
            print(f"dist/{file.name}: {size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
