"""The forms in Chromium, as a new user meets them. A job takes many seconds, so each test checks several things."""

import gzip
import json
import os
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from itertools import combinations
from urllib.parse import urlsplit

import pytest
from browser import User, logged_in
from playwright.sync_api import expect
from server import BUILD, TOOLS, WORKFLOW, mixsieve

DATA = TOOLS / "test-data"
MATRIX = DATA / "matrix.tsv"
SAMPLES = [f"{group}{patient}" for group in "AB" for patient in "1234"]


@pytest.fixture(scope="module")
def page():
    with logged_in(os.environ["GALAXY_URL"], os.environ["GALAXY_PASSWORD"]) as page:
        yield page


@pytest.fixture
def user(page, request):
    yield User(page)
    page.screenshot(path=BUILD / "reports" / f"{request.node.name}.png")


@pytest.fixture
def geo(tmp_path):
    """A stand-in for NCBI on loopback, with the series GSE1."""
    file = tmp_path / "series/GSEnnn/GSE1/matrix/GSE1_series_matrix.txt.gz"
    file.parent.mkdir(parents=True)
    file.write_bytes(gzip.compress((DATA / "series_matrix.txt").read_bytes()))
    address = "127.0.0.1", urlsplit(os.environ["MIXSIEVE_GEO_URL"]).port
    with HTTPServer(address, partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield
        server.shutdown()


def written(path, header, row):
    path.write_text("\n".join([header, *map(row, SAMPLES)]) + "\n")
    return path


def test_compare_with_a_sheet_from_r_and_a_csv_sheet(user, tmp_path):
    def yes(condition):
        return "yes" if condition else "no"

    from_r = written(
        tmp_path / "from_r.txt",
        '"treated"\t"smoker"\t"patient"',
        lambda name: f'"{name}"\t"{yes(name[0] == "A")}"\t"{yes(name[1] in "12")}"\t"p{name[1]}"',
    )
    commas = written(
        tmp_path / "commas.csv",
        "sample,site,group,patient",
        lambda name: ",".join(
            [name, '"Oslo, north"' if name[1] == "1" else "Rome", yes(name[0] == "A"), name[1]]
        ),
    )
    user.upload(MATRIX, commas, from_r)
    mixsieve(
        *("compare", MATRIX, "--samples", from_r, "--group", "treated", "--contrast", "yes", "no"),
        *("--block", "patient", "--no-report", "-o", tmp_path / "direct"),
    )

    user.open("compare")
    user.expect_nothing_chosen("source|matrix")
    user.choose("source|matrix", "matrix.tsv")
    user.choose("design|kind", "with commas")
    user.choose("design|samples", "commas.csv")
    user.choose("design|groups|column", "Column 3")
    user.expect_choices("design|groups|case", ["yes", "no"])
    user.add("Further contrast")
    user.expect_choices("design|groups|further_0|control", ["yes", "no"])
    user.add("Pairing or batch")
    user.choose("design|blocks_0|block", "Column 4")
    user.choose("design|kind", "from a tab-separated sheet")
    user.choose("design|samples", "from_r.txt")
    # Galaxy cannot skip a header that it does not know, and this one is a field short.
    user.expect_choices("design|groups|case", ["smoker", "yes", "no"])
    user.choose("design|groups|case", "yes")
    user.choose("design|groups|control", "no")
    user.add("Pairing or batch")
    user.expect_nothing_chosen("design|blocks_0|block")
    user.choose("design|blocks_0|block", "4")
    picked = user.run()
    for output, file in ("results", "results.tsv"), ("sample checks", "sample_checks.tsv"):
        assert user.content(picked[output]) == (tmp_path / "direct" / file).read_bytes()
    assert "yes vs no in column 2, paired or in batches, FDR 0.05" in picked["results"]["name"]
    assert " genes at 5% FDR" in user.message(picked["results"])[:70]
    assert b"results.tsv" not in user.content(picked["report"])

    user.open("compare")
    user.expect_nothing_chosen("source|matrix")
    user.choose("source|matrix", ": matrix.tsv")
    user.choose("design|samples", "commas.csv")
    user.type("design|case", "yes")
    user.type("design|control", "no")
    user.add("Pairing or batch")
    user.type("design|blocks_0|block", "patient")
    user.tick("workbook")
    typed = user.run()
    assert "yes vs no in group, paired" in typed["results"]["name"]
    assert user.content(typed["results"]) == user.content(picked["results"])
    assert user.content(typed["workbook"]).startswith(b"PK")


def test_filter_words_its_errors_for_the_form_and_knows_its_own_output(user, tmp_path):
    user.upload(
        MATRIX, written(tmp_path / "ages.tsv", "sample\tgroup\tage", lambda n: f"{n}\t{n[0]}\t4{n[1]}")
    )
    user.open("filter")
    user.choose("source|matrix", "ages.tsv")
    message = user.message(user.run()["filtered matrix"])
    assert message.strip().startswith("“Matrix”: ")
    assert "“Each row is a sample”" in message[:110]
    assert "`ages.tsv` has a row for each sample" in message
    assert "as the sheet" not in message
    assert "--" not in message

    user.open("filter")
    user.choose("source|matrix", "matrix.tsv")
    user.choose("genes|rule", "Remove a percentage")
    user.type("genes|percent", "25")
    once = user.run()["filtered matrix"]
    assert user.content(once).count(b"\n") == 451
    assert "450" in user.message(once)[:120]

    user.open("filter")
    user.expect_nothing_chosen("source|matrix")
    user.choose("source|matrix", "filtered matrix: cut percent 25")
    twice = user.run()
    assert "already filtered" in user.message(twice["filtered matrix"])
    assert b"already filtered" in user.content(twice["summary and notes"])


def test_rma_takes_every_version_of_cel_file(user, tmp_path):
    files = []
    for packed in (DATA / name for name in ("v3.cel.gz", "calvin.cel.gz", "array3.CEL.gz")):
        content = gzip.decompress(packed.read_bytes())
        files.append(tmp_path / packed.stem)
        # Galaxy takes a text file for JSON only if it is as large as a real one.
        files[-1].write_bytes(content + b"\n" * 60_000 * content.startswith(b"[CEL]"))
    cdf = DATA / "Tiny-1.CDF.gz"
    uploaded = user.upload(*files, cdf)
    arrays = [uploaded[file.name] for file in files]
    assert {each["extension"] for each in arrays} == {"cel", "json"}
    user.make_list("my arrays", *arrays)
    mixsieve("rma", *files, "--cdf", cdf, "--calls", "-o", tmp_path / "direct")

    user.open("rma")
    user.choose("cels", "my arrays")
    user.expect_nothing_chosen("cdf")
    user.choose("cdf", "Tiny-1")
    user.tick("calls")
    outputs = user.run()
    assert user.content(outputs["log2 expression"]) == (tmp_path / "direct/expression.tsv").read_bytes()
    assert user.content(outputs["detection calls"]) == (tmp_path / "direct/calls.tsv").read_bytes()


def test_rma_leaves_a_list_of_tables_alone(user):
    uploaded = user.upload(DATA / "A1.counts.tsv", DATA / "A2.counts.tsv", DATA / "Tiny-1.CDF.gz")
    user.make_list("my tables", uploaded["A1.counts.tsv"], uploaded["A2.counts.tsv"])
    user.open("rma")
    user.expect_nothing_chosen("cels")
    assert "conversion" not in user.choices("cels")
    user.choose("cels", "my tables")
    user.choose("cdf", "Tiny-1")
    message = user.message(user.run()["log2 expression"])
    assert message.strip().startswith("“CEL files”: Choose the .CEL")
    assert {(each["extension"], each["state"]) for each in user.elements("my tables").values()} == {
        ("tabular", "ok")
    }


def test_a_semicolon_sheet_gives_what_a_paper_needs(user, tmp_path):
    sheet = written(
        tmp_path / "excel.csv", "sample;group", lambda name: f"{name};{'KO' if name[0] == 'A' else 'WT'}"
    )
    (reads := tmp_path / "reads.fasta").write_text(">read\nACGT\n")
    user.upload(MATRIX, sheet, DATA / "annotation.tsv", reads)
    user.open("compare", figures="SVG")
    user.choose("source|matrix", "matrix.tsv")
    user.choose("design|kind", "with commas")
    user.choose("design|samples", "excel.csv")
    expect(user.field("design|samples")).to_contain_text("This one is not parted by commas")
    user.choose("design|kind", "with semicolons")
    user.choose("design|samples", "excel.csv")
    user.expect_choices("design|groups|case", ["KO", "WT"])
    user.choose("design|groups|case", "KO")
    user.choose("design|groups|control", "WT")
    user.choose("annotation", "annotation.tsv")
    user.type("figures|width", "127")
    outputs = user.run()
    assert user.content(user.elements("MixSieve table of each")["KO_vs_WT"]).startswith(b"symbol\t")
    assert b'width="360pt" height="270pt"' in user.content(user.elements("MixSieve figures")["volcano"])
    assert b"could be recognised" in user.content(outputs["pathways"])

    user.open("compare")
    for field in "source|matrix", "design|samples":
        offered = user.choices(field)
        assert "excel.csv" in offered
        assert [
            name for name in ("report", "run.json", "mixture plot", "reads.fasta") if name in offered
        ] == []
    user.choose("source|matrix", ": matrix.tsv")
    user.choose("design|samples", "excel.csv")
    user.type("design|case", "a knockout " * 20)
    user.type("design|control", "WT")
    message = user.message(user.run()["results"]).strip()
    assert message.startswith("“Case group”: Choose from `KO`, `WT`.")
    assert message.endswith((" a …", " knockout …"))


def test_references_and_geo_accessions(user, geo):
    user.open("reference_build")
    assert "“Studies”: Choose a collection" in user.message(user.run()["reference"])

    user.open("reference_build")
    user.add("Study from GEO")
    user.type("accessions_0|accession", "GSE1")
    user.type("group", "disease state")
    built = user.run()
    assert b"GSE1\t8\t" in user.content(built["studies of the reference"])
    assert user.message(built["reference"]).strip().startswith("600 genes")

    for kind, name in ("this server offers", "Simulated studies"), ("from my history", "MixSieve reference"):
        user.open("compare")
        user.choose("source|kind", "A GEO accession")
        user.type("source|accession", " gse1 ")
        user.choose("prior|kind", kind)
        if kind == "from my history":
            user.expect_nothing_chosen("prior|reference")
            user.choose("prior|reference", name)
        user.type("design|group", "disease state")
        user.type("design|case", "tumour")
        user.type("design|control", "normal")
        record = json.loads(user.content(user.run()["run.json"]))
        assert record["chosen"]["test"] == "reference"
        assert record["inputs"][0]["name"] == "GSE1"
        assert record["inputs"][0]["path"].endswith("/working/geo/GSE1_series_matrix.txt.gz")
        assert record["inputs"][-1]["name"].startswith(name)


def test_the_workflow_is_readable_and_needs_no_sheet_for_a_geo_file(user, page):
    user.upload(DATA / "series_matrix.txt")
    workflow = page.request.post(
        "/api/workflows", data={"workflow": {"yaml_content": WORKFLOW.read_text()}}
    ).json()
    page.goto(f"/workflows/edit?id={workflow['id']}")
    steps = page.locator(".workflow-node")
    expect(steps).to_have_count(11)
    expect(steps.filter(has_text="Compare").first).to_contain_text("Case group")
    boxes = [step.bounding_box() for step in steps.all()]
    page.screenshot(path=BUILD / "reports" / "workflow.png")
    for a, b in combinations(boxes, 2):
        sides = ("x", "width"), ("y", "height")
        assert any(a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at] for at, size in sides), (a, b)

    page.goto(f"/workflows/run?id={workflow['id']}")
    matrix = page.locator("[data-label='Matrix']")
    expect(matrix.locator(".multiselect__single")).to_have_text("Nothing selected")
    matrix.locator(".multiselect").click()
    matrix.locator(".multiselect__option", has_text="series_matrix.txt").click()
    for label, text in (
        ("Column of groups", "disease state"),
        ("Case group", "tumour"),
        ("Control group", "normal"),
    ):
        page.locator(f"[data-label='{label}'] input").first.fill(text)
    page.click("#run-workflow")
    outputs = user.new_datasets(last="Significant gene IDs")
    assert b"g600" in user.content(outputs["Significant gene IDs"]).split()
    for name in (
        "Report",
        "Summary and notes",
        "Pathways",
        "All genes",
        "Significant genes",
        "Significant gene IDs",
    ):
        assert outputs[name]["name"] == f"{name}: tumour vs normal"
    assert list(user.elements("Table: tumour vs normal")) == ["tumour_vs_normal"]
