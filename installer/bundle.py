"""A bundle: a Python of its own, with MixSieve and its libraries. Both systems' bundles are made on Linux.

It is not frozen, so that it can start worker processes, and Qt can be replaced as the LGPL asks.
"""

import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

from fetching import GLIBC, fetch
from licences import notices
from trimming import LEFT_OUT_PACKAGES, trim_libraries, trim_python
from uv import find_uv_bin

ROOT = Path(__file__).parents[1]
ICON = ROOT / "gui/mixsieve_gui/assets/icon.svg"
PYTHON_VERSION = "3.11"
# Every name in a Windows bundle's top folder has "mixsieve" in it, so none can clash with a file of the user's.
PYTHON_FOLDER = "mixsieve-python"
LICENCES = "mixsieve-licences.txt"
DEB_HOME = "/opt/mixsieve"

# Python also comes with Tk, SQLite, readline and a C++ runtime, which would shadow the system's newer one.
_PYTHON_PARTS = {
    *("python", "bzip2", "libexpat", "libffi", "liblzma", "libzlib", "openssl"),
    *("ucrt", "vc14_runtime"),
}


@dataclass(frozen=True)
class System:
    conda: str
    wheels: str
    library: str
    """Where Python keeps its standard library."""


LINUX = System("linux-64", f"x86_64-manylinux_{GLIBC.replace('.', '_')}", f"lib/python{PYTHON_VERSION}")
WINDOWS = System("win-64", "x86_64-pc-windows-msvc", "Lib")


def run(*words: object, **options: object) -> None:
    subprocess.run([str(word) for word in words], check=True, **options)


def assemble(system: System, folder: Path, scratch: Path) -> Path:
    """Put Python, the libraries and the licences into `folder`. Returns the libraries' folder."""
    python, builder = folder / PYTHON_FOLDER, scratch / "builder"
    site = python / system.library / "site-packages"
    _install_python(system, python)
    # Bytecode is the same on every system, but not in every version of Python.
    _install_python(LINUX, builder)
    interpreter = builder / f"bin/python{PYTHON_VERSION}"
    _install_libraries(system, site, interpreter)
    (folder / LICENCES).write_text(notices(python, site), encoding="utf-8")
    trim_python(python, python / system.library)
    trim_libraries(site)
    # Unchecked, since installers do not keep the files' times. Python then never writes into the bundle.
    options = ("-qf", "-j0", "--invalidation-mode=unchecked-hash", "-s", folder)
    run(interpreter, "-I", "-m", "compileall", *options, python / system.library)
    return site


def _install_python(system: System, prefix: Path) -> None:
    # OpenSSL reads settings from the home that is written into it, so that must be a place that only root can write.
    home = f"{DEB_HOME}/{PYTHON_FOLDER}"
    fetch(system.conda, f"python={PYTHON_VERSION}", prefix, only=_PYTHON_PARTS, home=home)


def _install_libraries(system: System, site: Path, interpreter: Path) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"]["gui"]]
    install = (find_uv_bin(), "pip", "install", "--quiet", "--link-mode=copy", "--python", interpreter)
    run(
        *install,
        *("--target", site, "--python-platform", system.wheels, "--only-binary", ":all:"),
        *(name for name in wanted if not name.startswith(LEFT_OUT_PACKAGES)),
        *("--constraints", "constraints.txt"),
        cwd=ROOT,
    )
    run(*install, "--target", site, "--no-deps", "--refresh-package", "mixsieve", ".", cwd=ROOT)
