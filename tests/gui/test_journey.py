import json
import os
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner
from PySide6.QtWidgets import QApplication

from mixsieve.cli.commands import mixsieve


def test_from_a_file_to_the_same_tables_as_the_command_line(user, write_study, tmp_path, monkeypatch):
    if os.environ.get("MIXSIEVE_TEST_SCREEN"):
        assert QApplication.platformName() == "xcb"
    user.will([write_study()])
    user.click(user.window.start.browse)
    preview = user.window.page("Open")
    assert [f.value.text() for f in (preview.genes, preview.samples, preview.scale_found)] == [
        "1,200",
        "8",
        "Log2",
    ]

    user.click(preview.onward)
    samples = user.window.page("Samples")
    user.click(samples.suggest)
    assert user.analysis.comparison.hypothesis.contrast == ("KO", "WT")

    user.click(samples.onward)
    user.click(user.window.page("Checks").onward)
    page = user.window.page("Mixture")
    user.drag(page.view, 4, 5, 6)
    assert page.figures.kept.value.text() == "700"

    user.click(page.onward)
    results = user.window.page("Results")
    user.tick(results.only_found)
    assert set(results.table.genes) >= set(range(1140, 1200))
    assert len(results.table.genes) == user.analysis.comparison.discoveries < 75

    user.click(results.onward)
    user.click(user.window.page("Pathways").onward)
    take_away = user.window.page("Take away")
    assert "while the number of discoveries was in view" in take_away.methods.toPlainText()
    user.will(tmp_path)
    user.click(take_away.results)
    saved = tmp_path / "study-results"
    assert (saved / "report.html").is_file()
    assert json.loads((saved / "run.json").read_text())["settings"]["cut_seen"]
    assert not user.session.unsaved

    user.will("Save the sheet…", tmp_path / "sheet.tsv")
    user.click(take_away.command)
    (tmp_path / "shell").mkdir()
    monkeypatch.chdir(tmp_path / "shell")
    done = CliRunner().invoke(mixsieve, [*shlex.split(QApplication.clipboard().text())[1:], "--no-report"])
    assert done.exit_code == 0, done.output
    for name in ("filtered.tsv", "genes.tsv", "results.tsv"):
        assert (saved / name).read_bytes() == (tmp_path / "shell" / "study-results" / name).read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="Xvfb is for Linux")
def test_the_journey_in_a_real_window():
    test = f"{__file__}::test_from_a_file_to_the_same_tables_as_the_command_line"
    command = ["xvfb-run", "-a", "-s", "-screen 0 1280x800x24", sys.executable, "-m", "pytest", "-q", test]
    environment = os.environ | {"MIXSIEVE_TEST_SCREEN": "1", "QT_QPA_PLATFORM": "xcb"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_example_opens_on_its_mixture_and_fits_a_small_screen_in_both_themes(user):
    user.click(user.window.start.array_example)
    assert user.window.step == "Mixture"
    assert "Weight in the test" in user.window.page("Mixture").mixture.legend.entries
    assert not user.session.unsaved
    for theme, dark in (("dark", True), ("light", False)):
        user.window.set_theme(theme)
        for title in user.window.titles:
            user.go(title)
            picture = user.window.grab().toImage()
            assert (picture.width(), picture.height()) == (1280, 720)
            assert (picture.pixelColor(1275, 400).lightness() < 60) == dark


@pytest.mark.parametrize(
    ("before", "environment", "message"),
    [
        ("sys.modules['PySide6'] = None", {}, 'pip install "mixsieve[gui]"'),
        (
            "sys.platform = 'linux'",
            {"DISPLAY": "", "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": ""},
            "needs a screen",
        ),
    ],
)
def test_the_command_says_plainly_why_it_cannot_start(before, environment, message):
    script = f"import sys, mixsieve_gui; {before}; mixsieve_gui.main()"
    done = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_the_command_opens_its_file_and_ends_cleanly(write_study, tmp_path):
    script = """
import mixsieve_gui
from mixsieve_gui.window import Window
Window.go_to = lambda window, title: (print(window.session.study.matrix.name), window.close())
mixsieve_gui.main()
"""
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(tmp_path)}
    command = [sys.executable, "-c", script, write_study()]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, "study.tsv\n")
    assert "Traceback" not in done.stderr


def test_the_start_screen_waits_for_no_plotting_or_statistics_library():
    script = "import sys, mixsieve_gui.launch; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not {"pyqtgraph", "matplotlib", "scipy", "pandas"}.intersection(loaded.stdout.split())


def test_the_rna_seq_example_opens_on_its_paired_result(user):
    user.click(user.window.start.rna_seq_example)
    analysis = user.analysis
    assert (user.window.step, analysis.comparison.name) == ("Results", "dex vs control")
    assert [block.name for block in analysis.design.blocks] == ["donor"]
    assert analysis.results.set_index("symbol").log2_fold_change["DUSP1"] > 2
    assert not [note for note in analysis.notes if note.level == "warning"]
    page = user.window.page("Results")
    assert user.window.height() == 720
    assert all(line.height() >= line.fontMetrics().height() for line in (page.change, page.habit))
