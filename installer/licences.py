"""The licences of all that a bundle holds, gathered from the bundled packages themselves."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|ofl)(?!.*\.py$)", re.IGNORECASE)
_COMMON = Path("/usr/share/common-licenses")
QT_NOTICES = Path(__file__).with_name("qt-notices.txt")
_QT_FOR_PYTHON = """\
This is part of Qt for Python {version}. Copyright (C) The Qt Company Ltd. and other contributors.
MixSieve uses it unchanged, under the GNU Lesser General Public License, version 3, which is given under Qt.
You may replace it: it is in the folders PySide6 and shiboken6, in site-packages.
Its source: https://download.qt.io/official_releases/QtForPython/pyside6/PySide6-{version}-src/
"""
_QT = """\
MixSieve uses Qt {version}. Copyright (C) The Qt Company Ltd. and other contributors.
It is used unchanged, under the GNU Lesser General Public License, version 3. That follows, with the GNU General Public
License that it builds on, and then the notices of other people's code inside Qt.
You may replace Qt's libraries: they are in the folder PySide6, in site-packages.
Their source is qtbase, qtsvg and qtwayland, at https://download.qt.io/archive/qt/{series}/{version}/submodules/
"""
_OFFER = """\
Written offer of source code

The installers of MixSieve {release} hold Qt {qt} and Qt for Python {bindings}, unchanged, under the GNU Lesser General
Public License, version 3.

The publisher of this release offers anyone who has a copy of them the complete corresponding source code of both, as a
download at no charge. The offer holds for three years from the day of the release, and for as long as the release is
offered or supported. To take it up, {ask}.

The same source is at these addresses:

  https://download.qt.io/archive/qt/{series}/{qt}/submodules/  (qtbase, qtsvg and qtwayland)
  https://download.qt.io/official_releases/QtForPython/pyside6/PySide6-{bindings}-src/
"""


def source_offer(site: Path, release: str) -> str:
    """It goes beside the installers. The variable MAINTAINER gives the publisher's name and address."""
    [(_, qt, series)], [bindings] = _qt_in(site), distributions(name="shiboken6", path=[str(site)])
    publisher = os.environ.get("MAINTAINER")
    ask = (
        f"write to {publisher}"
        if publisher
        else "ask in the issue tracker of the repository that it came from"
    )
    return _OFFER.format(release=release, qt=qt, series=series, bindings=bindings.version, ask=ask)


def notices(python: Path, site: Path) -> str:
    """A list of the packages, then each one's licences. MixSieve's own come first."""
    sections = [*_of_libraries(site), *_of_qt(site), *conda_licences(python)]
    sections.sort(key=lambda section: (not section[0].startswith("mixsieve "), section[0].casefold()))
    if bare := [title for title, text in sections if not text]:
        raise SystemExit(f"No licence was found for {', '.join(bare)}, so it cannot be bundled.")
    listing = "".join(f"  {title}\n" for title, _ in sections)
    return f"This copy of MixSieve holds:\n\n{listing}" + "".join(
        section(title, text) for title, text in sections
    )


def section(title: str, text: str) -> str:
    return f"\n\n{'=' * 100}\n{title}\n{'=' * 100}\n\n{text}"


def _of_libraries(site: Path) -> Iterator[tuple[str, str]]:
    for package in distributions(path=[str(site)]):
        if package.name in ("PySide6_Essentials", "shiboken6"):
            text = _QT_FOR_PYTHON.format(version=package.version)
        else:
            text = licence_of(package)
        yield f"{package.name} {package.version}", text


def _qt_in(site: Path) -> Iterator[tuple[Path, str, str]]:
    """The library, with its version and series. They need not be those of its wheel."""
    for core in *site.glob("PySide6/Qt6Core.dll"), *site.glob("PySide6/Qt/lib/libQt6Core.so.6"):
        version, series = map(
            bytes.decode, re.search(rb"Qt ((\d+\.\d+)\.\d+) \(", core.read_bytes()).groups()
        )
        yield core, version, series


def _of_qt(site: Path) -> Iterator[tuple[str, str]]:
    for core, version, series in _qt_in(site):
        icu = [f"ICU {library.suffix[1:]}" for library in core.parent.glob("libicuuc.so.*")]
        covered = re.findall(r"(?:Qt|ICU) [\d.]+", QT_NOTICES.read_text(encoding="utf-8").splitlines()[0])
        if lacking := {f"Qt {series}", *icu} - {*covered}:
            raise SystemExit(
                f"{QT_NOTICES.name} is not for {' or '.join(sorted(lacking))}. Run qt_notices.py."
            )
        texts = _joined([_COMMON / "LGPL-3", _COMMON / "GPL-3", QT_NOTICES])
        yield " with ".join([f"Qt {version}", *icu]), f"{_QT.format(version=version, series=series)}\n{texts}"


def licence_of(package: Distribution) -> str:
    """Those of the fonts and libraries inside it too."""
    return _joined(
        Path(file.locate())
        for file in package.files or ()
        if "licenses" in file.parts or _LICENCE_FILE.match(file.name)
    )


def conda_licences(prefix: Path) -> Iterator[tuple[str, str]]:
    for file in prefix.glob("conda-meta/*.json"):
        package = json.loads(file.read_text(encoding="utf-8"))
        files = Path(package["extracted_package_dir"], "info/licenses").rglob("*")
        # Microsoft's licences come twice, as plain text and for a word processor.
        plain = (
            path
            for path in sorted(files)
            if path.is_file() and path.suffix.casefold() not in (".rtf", ".docx")
        )
        yield f"{package['name']} {package['version']}", _joined(plain)


def _joined(files: Iterable[Path]) -> str:
    texts = (file.read_text(encoding="utf-8", errors="replace").strip() for file in files)
    return f"\n\n{'-' * 40}\n\n".join(dict.fromkeys(texts))
