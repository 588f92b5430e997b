"""Retake docs/images/galaxy-compare.png, with `make galaxy` running: screenshot.py URL PASSWORD."""

import sys
import tempfile
from pathlib import Path

from browser import User, logged_in
from server import TOOLS, mixsieve

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, logged_in(*sys.argv[1:]) as page:
        mixsieve("example", folder)
        user = User(page)
        user.upload(Path(folder, "airway.tsv.gz"), Path(folder, "airway.samples.tsv"))
        page.goto("/?tool_id=mixsieve_compare")
        user.choose("source|matrix", "airway.tsv")
        user.choose("design|kind", "from a tab-separated sheet")
        user.choose("design|samples", "airway.samples.tsv")
        user.choose("design|groups|case", "dex")
        user.choose("design|groups|control", "control")
        user.field("source|kind").evaluate("field => field.scrollIntoView({block: 'end'})")
        page.screenshot(path=TOOLS.parent / "docs/images/galaxy-compare.png")
