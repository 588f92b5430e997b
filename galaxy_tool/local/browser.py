"""Galaxy's pages in Chromium, as a user works them."""

import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, Page, Request, expect, sync_playwright
from server import USER

WAIT_MS = 180_000
# Without a graphics card, a spinner takes as much CPU as the job that it waits for.
_STILL = """
const sheet = new CSSStyleSheet();
sheet.replaceSync("*, ::before, ::after { animation: none !important }");
document.adoptedStyleSheets = [sheet];
"""
expect.set_options(timeout=WAIT_MS / 3)


@contextmanager
def logged_in(url: str, password: str) -> Iterator[Page]:
    """A page that can reach this Galaxy and nothing else."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=[
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--no-proxy-server",
                "--disable-gpu",
            ],
        )
        page = browser.new_page(
            base_url=url, viewport={"width": 1400, "height": 1100}, reduced_motion="reduce"
        )
        page.add_init_script(_STILL)
        page.set_default_timeout(WAIT_MS / 3)
        page.goto("/login/start", timeout=WAIT_MS)
        page.fill("input[name=login]", USER)
        page.fill("input[name=password]", password)
        page.click("button[name=login]")
        page.wait_for_selector("#current-history-panel", timeout=WAIT_MS)
        yield page
        browser.close()


class User:
    """Someone at the page, in a new history."""

    def __init__(self, page: Page) -> None:
        self.page = page
        if not page.locator("#current-history-panel").is_visible() or "/workflows" in page.url:
            page.goto("/")
        with page.expect_response(re.compile("create_new_current")) as created:
            page.click("[data-description='create new history']")
        self.history = created.value.json()["id"]
        # Until the page has switched, an upload would go to the last history, which can be empty too.
        page.reload()
        self._read = 0

    def upload(self, *files: Path) -> dict[str, dict[str, Any]]:
        """With Auto-detect. Returns the datasets by name."""
        page = self.page
        expect(page.locator("#current-history-panel")).to_contain_text("This history is empty")
        page.click("#activity-upload")
        with page.expect_file_chooser() as chooser:
            page.click("#regular #btn-local")
        chooser.value.set_files(files)
        page.click("#regular #btn-start")
        expect(page.locator("#regular .upload-success")).to_have_count(len(files), timeout=WAIT_MS)
        page.click("#regular #btn-reset")
        page.click("#regular #btn-close")
        return self.new_datasets()

    def make_list(self, name: str, *datasets: dict[str, Any]) -> None:
        elements = [{"src": "hda", "id": each["id"], "name": each["name"]} for each in datasets]
        about = {
            "type": "dataset_collection",
            "collection_type": "list",
            "name": name,
            "copy_elements": False,
        }
        answer = self.page.request.post(
            f"/api/histories/{self.history}/contents", data=about | {"element_identifiers": elements}
        )
        assert answer.ok, answer.text()

    def open(self, tool: str, figures: str = "None") -> None:
        """From the tool panel, because loading Galaxy's page anew takes many seconds."""
        link = self.page.locator(f"#toolbox-panel a[href*='tool_id=mixsieve_{tool}']")
        if not link.is_visible():
            self.page.locator("#toolbox-panel .toolSectionTitle", has_text="MixSieve").click()
        with self._refreshing():
            with self.page.expect_response(re.compile(f"mixsieve_{tool}/build")):
                link.click()
            # On a busy machine the last tool's form stays a while, and the new one refreshes as it appears.
            self.page.locator("h1[itemprop=name]", has_text=f"MixSieve {tool.replace('_', ' ')}").wait_for()
        if tool in ("compare", "filter"):
            self.choose("figures|format", figures)

    def field(self, name: str) -> Locator:
        return self.page.locator(f"[id='form-element-{name}']")

    @contextmanager
    def _refreshing(self) -> Iterator[None]:
        """After some choices the server sends the form anew. Wait for it, if it was asked."""
        asked: list[Request] = []

        def note(request: Request) -> None:
            if "/build" in request.url:
                asked.append(request)

        self.page.on("request", note)
        yield
        while True:
            self.page.evaluate("new Promise(done => setTimeout(() => requestAnimationFrame(done), 400))")
            if not asked:
                break
            if answer := asked.pop().response():
                answer.finished()
        self.page.remove_listener("request", note)

    def choose(self, name: str, text: str) -> None:
        self.field(name).locator(".multiselect").click()
        with self._refreshing():
            self.field(name).locator(".multiselect__option", has_text=text).first.click()

    def expect_choices(self, name: str, choices: list[str]) -> None:
        with self._listing(name) as listed:
            expect(listed).to_have_text(choices)

    def choices(self, name: str) -> str:
        with self._listing(name) as listed:
            return "\n".join(listed.all_inner_texts())

    @contextmanager
    def _listing(self, name: str) -> Iterator[Locator]:
        self.field(name).locator(".multiselect").click()
        listed = self.field(name).locator(".multiselect__element").filter(has_text=re.compile(r"\S"))
        expect(listed.first).to_be_visible()
        yield listed
        self.page.keyboard.press("Escape")

    def expect_nothing_chosen(self, name: str) -> None:
        expect(self.field(name).locator(".multiselect__single")).to_have_text("Nothing selected")

    def type(self, name: str, text: str) -> None:
        self.field(name).locator("input, textarea").first.fill(text)

    def tick(self, name: str) -> None:
        self.field(name).locator(".custom-control-label").first.click()

    def add(self, repeat: str) -> None:
        with self._refreshing():
            self.page.locator("[data-description='repeat insert']", has_text=repeat).click()

    def run(self) -> dict[str, dict[str, Any]]:
        """Press Run Tool, and wait. Returns the new datasets by what they are, such as `results`."""
        with self.page.expect_response(
            lambda answer: (
                answer.request.method == "POST" and answer.url.endswith(("/api/tools", "/api/jobs"))
            )
        ) as answer:
            self.page.click("#execute")
        assert answer.value.ok, answer.value.text()
        return self.new_datasets()

    def new_datasets(self, last: str = "") -> dict[str, dict[str, Any]]:
        """Once all have finished, and one that is called `last` is among them."""
        deadline = time.monotonic() + 2 * WAIT_MS / 1000
        query = "v=dev&keys=id,hid,name,state,extension,misc_info,history_content_type&q=visible&qv=true"
        while time.monotonic() < deadline:
            items = self.page.request.get(f"/api/histories/{self.history}/contents?{query}").json()
            new = [i for i in items if i["hid"] > self._read and i["history_content_type"] == "dataset"]
            named = {item["name"].removeprefix("MixSieve ").partition(":")[0]: item for item in new}
            if (
                new
                and {item["state"] for item in new} <= {"ok", "error", "paused"}
                and (not last or last in named)
            ):
                self._read = max(item["hid"] for item in items)
                return named
            self.page.wait_for_timeout(2500)
        raise TimeoutError(f"The history did not finish: {new}")

    def elements(self, label: str) -> dict[str, dict[str, Any]]:
        """The datasets of the newest collection whose name starts like this."""
        contents = f"/api/histories/{self.history}/contents"
        items = self.page.request.get(f"{contents}?v=dev&order=hid-dsc").json()
        found = next(i for i in items if i["type"] == "collection" and i["name"].startswith(label))
        elements = self.page.request.get(f"{contents}/dataset_collections/{found['id']}").json()["elements"]
        return {
            each["element_identifier"]: self.page.request.get(f"/api/datasets/{each['object']['id']}").json()
            for each in elements
        }

    def message(self, dataset: dict[str, Any]) -> str:
        """What the history shows when a dataset is clicked."""
        item = self.page.locator(f"#current-history-panel .content-item[data-hid='{dataset['hid']}']")
        expect(item).to_have_attribute("data-state", dataset["state"])
        item.locator(".content-title").click()
        expect(item.locator(".info .value")).to_contain_text(dataset["misc_info"].strip()[:20])
        return item.locator(".info .value").inner_text()

    def content(self, dataset: dict[str, Any]) -> bytes:
        assert dataset["state"] == "ok", dataset["misc_info"]
        return self.page.request.get(
            f"/api/datasets/{dataset['id']}/display?to_ext={dataset['extension']}"
        ).body()
