import ast
import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# Neither the app nor the command imports these.
NOT_IN_A_BUNDLE = ("selector.py", "rebuild.py")


def imported_names():
    """Those inside functions too, which the self-test may never reach."""
    for file in [*ROOT.glob("core/**/*.py"), *ROOT.glob("gui/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom) and file.name not in NOT_IN_A_BUNDLE:
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((prefix + name.name).split(".") for name in node.names)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_nothing_that_mixsieve_imports_is_trimmed_away(script):
    trimming, names = script("trimming"), list(imported_names())

    def parts_of(package):
        return {name[1] for name in names if name[0] == package and len(name) > 1}

    assert {"special"} <= parts_of("scipy") <= {*trimming.KEPT_SCIPY}
    assert {"QtWidgets"} <= parts_of("PySide6") <= {f"Qt{module}" for module in trimming.KEPT_QT}
    assert not {name[0] for name in names} & {"sklearn", *trimming.LEFT_OUT_STANDARD}


def test_the_uninstaller_names_each_file_and_then_its_folder(script, tmp_path):
    write(tmp_path, {"a/b/$c.py": "", "a-b.exe": ""})
    assert script("uninstalling").removal_script(tmp_path).splitlines() == [
        r'Delete "$INSTDIR\a-b.exe"',
        r'Delete "$INSTDIR\a\b\$$c.py"',
        r'RMDir "$INSTDIR\a\b"',
        r'RMDir "$INSTDIR\a"',
    ]


def package(name, files):
    info = f"{name}-1.0.dist-info"
    record = "".join(f"{file},,\n" for file in files)
    return {f"{info}/METADATA": f"Name: {name}\nVersion: 1.0\n", f"{info}/RECORD": record, **files}


def test_the_notices_hold_the_licences_of_what_is_inside_a_package(script, tmp_path):
    files = {"plots-1.0.dist-info/licenses/BSD": "Ours", "fonts/LICENSE_X": "A font's", "license.py": "Code"}
    write(tmp_path, package("plots", files))
    text = script("licences").notices(tmp_path, tmp_path)
    assert [part in text for part in ("plots 1.0", "Ours", "A font's", "Code")] == [True, True, True, False]


def test_a_package_without_a_licence_is_not_bundled(script, tmp_path):
    write(tmp_path, package("bare", {"bare.py": ""}))
    with pytest.raises(SystemExit, match="No licence was found for bare"):
        script("licences").notices(tmp_path, tmp_path)


def qt(version, icu):
    libraries = {"libQt6Core.so.6": f"\0Qt {version} (x86_64)\0", f"libicuuc.so.{icu}": ""}
    return {f"PySide6/Qt/lib/{name}": text for name, text in libraries.items()}


def pinned_qt():
    return re.search(r"PySide6_Essentials==(\d+\.\d+)", (ROOT / "constraints.txt").read_text("utf-8"))[1]


def test_the_notices_name_the_version_of_qt_and_hold_those_of_the_code_inside_it(script, tmp_path):
    write(tmp_path, qt(f"{pinned_qt()}.9", 73))
    text = script("licences").notices(tmp_path, tmp_path)
    assert f"\n  Qt {pinned_qt()}.9 with ICU 73\n" in text
    holders = "The Qt Company", "Unicode, Inc.", "Behdad Esfahbod", "Werner Lemberg", "Philip Hazel"
    assert not [words for words in (*holders, "LESSER GENERAL PUBLIC LICENSE") if words not in text]


@pytest.mark.parametrize(("version", "icu", "other"), [("6.1", 73, "Qt 6.1"), (pinned_qt(), 7, "ICU 7")])
def test_qt_is_not_bundled_with_the_notices_of_another_series(script, tmp_path, version, icu, other):
    write(tmp_path, qt(f"{version}.0", icu))
    with pytest.raises(SystemExit, match=f"is not for {other}\\. Run qt_notices.py"):
        script("licences").notices(tmp_path, tmp_path)


def test_each_licence_that_the_code_inside_qt_names_is_given_in_full(script):
    text = script("licences").QT_NOTICES.read_text(encoding="utf-8")
    entries = dict(re.findall(r"^---- ([^\n]+) ----\n(.*?)(?=^---- |\Z)", text, re.MULTILINE | re.DOTALL))
    named = {word for line in re.findall(r"^Licence: (.*)", text, re.MULTILINE) for word in line.split()}
    assert {f"2. {name}" for name in named - {"AND", "OR"}} == {title for title in entries if title[0] == "2"}
    # Some packages have no licence file, or one that only points to another.
    assert not [
        title for title, body in entries.items() if title[0] == "3" and "copyright" not in body.lower()
    ]


def test_the_conda_recipe_has_the_licences_of_the_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    about = (ROOT / "installer/conda/recipe.yaml").read_text(encoding="utf-8").split("\nabout:")[1]
    assert f"license: {project['license']}\n" in about
    assert re.findall(r"- (\S+)", about) == project["license-files"]


def test_the_offer_of_source_names_the_bundled_versions_and_whom_to_ask(script, tmp_path, monkeypatch):
    write(tmp_path, qt("6.12.3", 73) | package("shiboken6", {}))
    monkeypatch.setenv("MAINTAINER", "A core <core@example.org>")
    offer = " ".join(script("licences").source_offer(tmp_path, "9.9").split())
    assert "MixSieve 9.9 hold Qt 6.12.3 and Qt for Python 1.0" in offer
    assert "write to A core <core@example.org>" in offer
