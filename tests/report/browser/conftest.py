"""Reports that are written once, and pages that show them in Chromium, from a file and offline."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import mixsieve
from mixsieve.analysis import Analysis

STILL = b'<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"><text y="20">still</text></svg>'


@dataclass(frozen=True)
class Report:
    analysis: Analysis
    path: Path


@pytest.fixture(scope="session")
def write_report(tmp_path_factory):
    def write(analysis, **patches):
        folder = tmp_path_factory.mktemp("report")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("mixsieve.report.drawing_pool.process_pool", lambda *_: None)
            patch.setattr("mixsieve.report.drawing_pool.render", lambda *_, **__: {"png": b"", "svg": STILL})
            for name, value in patches.items():
                patch.setattr(f"mixsieve.report.explorer.{name}", value)
            mixsieve.save(analysis, folder)
        return Report(analysis, folder / "report.html")

    return write


@pytest.fixture(scope="session")
def report(compare, frame, write_report, tmp_path_factory):
    """Two comparisons, with patterns and gene sets. `g0005` has too few values to test."""
    matrix = frame.assign(symbol="Sym" + frame.index.str[1:], description="kinase " + frame.index.str[::-1])
    matrix.iloc[5, 1:13] = np.nan
    sets = tmp_path_factory.mktemp("sets") / "own.gmt"
    members = {"Risers": frame.index[1850:1880], "Fallers": frame.index[1950:1975]}
    members |= {"Ribonucleoprotein complex": frame.index[1880:1910]}
    members |= {f"Quiet {at}": frame.index[at : at + 20] for at in range(900, 1300, 20)}
    sets.write_text("".join("\t".join([name, "", *genes]) + "\n" for name, genes in members.items()))
    return write_report(compare(matrix, contrasts=[("case", "control"), ("other", "case")], gene_sets=[sets]))


# Playwright runs an event loop in this thread, which must not outlast these tests.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a report. The test fails if the page has an error, breaks its policy or asks for anything."""
    contexts, faults = [], []

    def open_page(report, *, width=1280, scripts=True):
        size = {"width": width, "height": 900}
        contexts.append(browser.new_context(offline=True, viewport=size, java_script_enabled=scripts))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda asked: asked.url.startswith(("file:", "blob:")) or faults.append(asked.url))
        page.goto(report.path.as_uri())
        if scripts and report.analysis.comparisons:
            page.wait_for_selector(".volcano svg")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
