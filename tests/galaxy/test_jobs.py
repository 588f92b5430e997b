"""`mixsieve galaxy`: what a job says, in the words of its form."""

import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from mixsieve.cli.commands import mixsieve
from mixsieve.cli.flags import flag
from mixsieve.cli.galaxy.failure import cure_first
from mixsieve.cli.galaxy.history import KEPT, ending_on_a_word, finding_first
from mixsieve.cli.galaxy.job import FILTERED
from mixsieve.cli.galaxy.wording import Form
from mixsieve.support.messages import Option, aside, option, warning

ROOT = Path(__file__).parents[2]
DATA = ROOT / "galaxy_tool/test-data"
MATRIX = [str(DATA / "matrix.tsv"), "--name", "my matrix"]
DESIGN = ["--samples", DATA / "samples.tsv", "--samples-name", "my sheet", "--contrast", "BCR/ABL", "NEG"]
SAMPLES = [f"{group}{patient}" for group in "AB" for patient in range(1, 5)]


def xml(tool):
    return next((ROOT / "galaxy_tool").glob(f"mixsieve_{tool}*.xml"))


@pytest.fixture
def job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(tool, *words, **state):
        if state:
            Path("form.json").write_text(json.dumps(state, default=str))
        return CliRunner().invoke(
            mixsieve, ["galaxy", *map(str, [xml(tool), tool, *words]), "--output", "out"]
        )

    return run


def test_the_filtered_matrix_is_known_by_its_label():
    assert Form(xml("filter")).output("filtered.tsv") == FILTERED


def test_every_option_that_a_message_names_has_a_label():
    core = ROOT / "core/mixsieve"
    sources = [
        file for file in core.rglob("*.py") if not {"cli", "evaluation"} & set(file.relative_to(core).parts)
    ]
    named = {
        name
        for file in sources
        for name in re.findall(r'\b(?:option|aside)\("([\w.]+)"', file.read_text("utf-8"))
    }
    offered = {option.opts[-1] for option in mixsieve.commands["compare"].params}
    # The wrappers name each dataset themselves, so the form has no field for that.
    checked = [name for name in named - {"names"} if flag(name) in offered]
    assert len(checked) > 15
    form = Form(xml("compare"))
    assert [name for name in checked if not form.option(Option(name)).startswith("“")] == []


def test_an_option_is_worded_with_its_choice_and_its_section():
    assert (
        Form(xml("compare")).option(Option("test", "t"))
        == "“Test” set to “t-test” under “Smallest fold change, and the test”"
    )
    assert Form(xml("compare")).option(Option("blocks")) == "“Pairing or batch”"
    assert Form(xml("compare")).option(Option("anova")).endswith("differ (ANOVA)”")
    assert Form(xml("reference")).option(Option("samples")) == "“Sample sheets”"
    assert Form(xml("rma")).text("Leave it out" + aside("exclude") + ".") == "Leave it out."


def test_a_field_that_was_not_shown_comes_with_the_choice_that_shows_it():
    cdf = "“The chip's CDF or probe table”"
    assert Form(xml("filter"), {"source": {"kind": "arrays"}}).option(Option("cdf")) == cdf
    hidden = Form(xml("filter")).option(Option("cdf"))
    assert hidden == f"{cdf}, with “Expression data” set to “Affymetrix CEL files”"


def test_the_report_points_to_the_history_only():
    pages = "".join(
        file.read_text("utf-8") for file in (ROOT / "core/mixsieve/report/templates").glob("*.html")
    )
    file = r"<code>\w+\.(?:tsv|json|rnk|xlsx)</code>"
    assert len(re.findall(file, pages)) > 5
    reworded = Form(xml("compare")).report(pages + "The file <code>ranked_2.rnk</code>")
    assert re.findall(file, reworded) == []
    assert "“MixSieve filtered matrix” (if ticked under “More outputs”)" in reworded


@pytest.mark.parametrize("width", range(1, 12))
def test_what_the_history_keeps_ends_on_a_whole_word(width):
    text = " ".join(["x" * width] * 200)
    printed = ending_on_a_word(text)
    assert set(f"\n{printed}"[:255].split()) == {"x" * width, "…"}
    assert printed.endswith(text)
    assert ending_on_a_word("It is short.") == "It is short."


def test_only_warnings_are_counted_and_come_before_the_steps():
    lines = [("Data", "long"), ("Result", "5 genes"), ("Note", "Matched."), ("Wrote", "out")]
    assert finding_first(lines, "notes") == "5 genes\nData: long\nNote: Matched.\n"
    assert finding_first([*lines, ("Warning", warning("Swapped?"))], "notes") == (
        "5 genes\n1 warning, in “notes”.\nWarning: Swapped?\nData: long\nNote: Matched.\n"
    )


def test_a_warning_that_leads_comes_before_the_finding(job):
    cases = ROOT / "tests/cases"
    design = ["--samples", cases / "batch.samples.tsv", "--contrast", "B", "A"]
    assert job("compare", cases / "batch.tsv", *design, "--no-report").output.startswith("Warning: `batch`")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ('"treated"\t"smoker"\t"patient"', '"{}"\t"{}"\t"{}"\t"p{}"'),
        ("sample,treated,smoker,patient", "{},{},{},p{}"),
        ("sample;treated;smoker;patient", "{};{};{};p{}"),
        ("# by hand\nsample\ttreated\tsmoker\tpatient", "{}\t{}\t{}\tp{}"),
    ],
)
def test_a_place_is_the_column_whose_cells_the_form_showed(job, header, row):
    rows = [
        row.format(name, "yes" if name[0] == "A" else "no", "yes" if name[1] in "12" else "no", name[1])
        for name in SAMPLES
    ]
    Path("sheet").write_text("\n".join([header, *rows]) + "\n")
    design = ["--samples", "sheet", "--by-place", "--group", "2", "--block", "4", "--contrast", "yes", "no"]
    done = job("compare", *MATRIX, *design, "--no-report")
    assert re.match(r"yes .*: [34]\d genes at 5% FDR", done.output), done.output
    assert done.output.endswith(Path("summary.txt").read_text("utf-8"))
    settings = json.loads(Path("out/run.json").read_text("utf-8"))["settings"]
    assert (settings["group"], settings["blocks"]) == ("treated", ["patient"])


def test_the_column_of_names_is_no_pairing(job):
    design = ["--samples", DATA / "samples.tsv", "--by-place", "--group", "2", "--block", "1"]
    done = job("compare", *MATRIX, *design, "--contrast", "BCR/ABL", "NEG")
    assert done.exit_code == 2
    assert "holds the samples' names" in done.output
    assert "(“Pairing or batch”)" in done.output


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["reference", "build"], "“Studies”: Choose a collection, or add"),
        (["filter"], "“Matrix”: Choose a dataset"),
        (["rma", DATA / "array1.CEL.gz"], "“The chip's CDF or probe table”: Choose a dataset"),
        (["filter", *MATRIX, "--remove", "x"], "“Components to remove”: `x` is not"),
    ],
)
def test_a_gap_in_the_form_gets_no_usage_text(job, words, expected):
    done = job(*words)
    assert done.exit_code == 2
    assert done.output.startswith(expected)


def test_swapped_lists_are_named_as_the_history_names_them(job):
    shutil.copy(DATA / "samples.tsv", "dataset_1.dat")
    sheets = ["--samples", "liver", DATA / "matrix.tsv", "--samples-name", "liver.tsv"]
    done = job("reference", "build", "dataset_1.dat", "--name", "liver.samples.tsv", *sheets)
    assert done.output.startswith("Swap them with what was given as sheets (“Sample sheets”).")
    assert "`liver.samples.tsv`" in done.output


def test_our_filtered_matrix_is_recognised(job):
    done = job("filter", DATA / "matrix.tsv", "--name", "MixSieve filtered matrix: cut auto", "--no-report")
    assert "already filtered" in done.output[:KEPT]
    assert "already filtered" not in job("filter", *MATRIX, "--no-report").output


def test_the_tools_test_of_patterns_and_overlap_holds(job):
    awkward = next(
        each.text
        for each in ElementTree.parse(xml("compare").with_name("macros.xml")).iter("token")
        if each.get("name") == "@AWKWARD@"
    )
    pairs = ("BCR/ABL", "NEG"), (awkward, "NEG"), ("BCR/ABL", awkward)
    words = [word for pair in pairs for word in ("--contrast", *pair)]
    words += ["--samples", DATA / "samples.tsv", "--gene-sets", DATA / "sets.gmt", "--patterns", 2]
    words += [
        "--rename",
        "BCR/ABL vs NEG",
        "the fusion's",
        "--overlap",
        "the fusion's",
        "--overlap",
        f"{awkward} vs NEG",
    ]
    assert job("compare", *MATRIX, *words).exit_code == 0
    tables = ElementTree.parse(xml("compare")).findall("tests/test/output_collection[@name='lists']/element")
    assert len(tables) == 4
    for table in tables:
        text = Path("out", f"{table.get('name')}.tsv").read_text(encoding="utf-8")
        assert re.search(f"^{table.find('.//has_line_matching').get('expression')}$", text, re.M), text[:900]
        assert all(
            text.partition("\n")[0].count("\t") + 1 == int(n.get("n")) for n in table.iter("has_n_columns")
        )


@pytest.mark.parametrize("words", [[], ["--reference", "none"]])
def test_the_built_in_reference_is_the_default_and_can_be_turned_off(job, words):
    design = ["--samples", DATA / "samples.tsv", "--contrast", "BCR/ABL", "NEG"]
    done = job("compare", *MATRIX, *design, "--annotation", DATA / "symbols.tsv", *words)
    assert done.exit_code == 0, done.output
    assert ("often_changes" in Path("out/results.tsv").read_text("utf-8")) == (not words)
    assert ("The studies of the reference" in Path("out/report.html").read_text("utf-8")) == (not words)


SOURCE = {"kind": "matrix", "matrix": DATA / "matrix.tsv"}


@pytest.mark.parametrize(
    ("typed", "start"),
    [
        ({"case": "KO"}, "“Case group”: Choose from `BCR/ABL`, `NEG`"),
        ({"control": "WT"}, "“Control group”: Choose from `BCR/ABL`, `NEG`"),
        ({"group": "arm"}, "“Column of groups”: Choose from `group`"),
    ],
)
def test_a_wrong_name_starts_with_its_field_and_the_right_ones(job, typed, start):
    design = {"kind": "typed", "group": "group", "case": "BCR/ABL", "control": "NEG"} | typed
    words = ["--group", design["group"], "--contrast", design["case"], design["control"]]
    done = job("compare", *MATRIX, *DESIGN[:4], *words, source=SOURCE, design=design)
    assert done.output.startswith(start)


@pytest.mark.parametrize(
    ("message", "said"),
    [
        (
            "`m. A` is empty. It has no rows. Copy it. Or not.",
            "“Matrix”: Copy it. Or not. `m. A` is empty. It has no rows.",
        ),
        ("`m. A` is empty. It needs rows.", "“Matrix”: It needs rows. `m. A` is empty."),
        ("There are too few.", "There are too few."),
        (
            "It is bad. Give those files or their folder, or name them.",
            "Give those files, or name them. It is bad.",
        ),
        (
            "It is bad. Look no further. Check the plots and the records.",
            "Check the records. It is bad. Look no further.",
        ),
        ("`x and the folder.` is bad. Copy it.", "Copy it. `x and the folder.` is bad."),
        ("It is bad. Use " + option("blocks") + ", or add samples.", "Add samples. It is bad."),
        (
            "`m. A` is a sheet. Give it as one" + aside("samples") + ".",
            "“Matrix”: Choose something else. `m. A` is a sheet.",
        ),
    ],
)
def test_the_cure_comes_first_and_takes_only_what_the_form_has(message, said):
    form = Form(xml("filter"), {"source": {"kind": "matrix", "matrix": "1.dat"}})
    assert cure_first(message, form, {"m. A": "1.dat"}) == said


def test_a_note_names_plots_only_where_there_are_some():
    note = "Look at the plots and the lab's records."
    assert Form(xml("rma")).text(note) == "Look at the lab's records."
    assert Form(xml("filter")).text(note) == note


@pytest.mark.parametrize(
    ("state", "start"),
    [
        ({"source": {"kind": "collection", "files": []}}, "“Files”: Choose a collection"),
        (
            {"source": {"kind": "arrays", "cels": ["1.dat"], "cdf": None}},
            "“The chip's CDF or probe table”: Choose",
        ),
        (
            {"source": SOURCE, "prior": {"kind": "history", "reference": None}},
            "“Reference”: Choose a dataset",
        ),
        (
            {"source": SOURCE, "design": {"kind": "table", "contrasts": None}},
            "“Table of comparisons”: Choose",
        ),
    ],
)
def test_a_needed_field_that_was_left_empty_stops_the_job(job, state, start):
    done = job("compare", *MATRIX, *DESIGN, **state)
    assert done.exit_code == 2
    assert done.output.startswith(start)


def test_each_comparison_has_a_table_with_the_symbol_first(job):
    words = ["--contrast", "NEG", "BCR/ABL", "--annotation", DATA / "annotation.tsv", "--no-report"]
    assert job("compare", *MATRIX, *DESIGN, *words).exit_code == 0
    for name, call in ("BCR_ABL_vs_NEG", "up"), ("NEG_vs_BCR_ABL", "down"):
        header, *rows = (
            line.split("\t") for line in Path(f"comparisons/{name}.tsv").read_text().splitlines()
        )
        assert (header[0], header[-1], len(rows)) == ("symbol", "significant", 600)
        assert next(row[-1] for row in rows if row[0] == "SYM600") == call
        assert (rows[0][-1] != "no", rows[-1][-1]) == (True, "no")


@pytest.mark.parametrize(("width", "height", "size"), [(180, 100, (180, 100)), (160, None, (160, 120))])
def test_the_figures_have_the_format_and_the_size_of_the_form(job, width, height, size):
    figures = {"format": "pdf", "width": width, "height": height}
    assert job("filter", *MATRIX, "--no-report", source=SOURCE, figures=figures).exit_code == 0
    box = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+)", Path("figures/mixture.pdf").read_bytes())
    assert [float(side) * 25.4 / 72 for side in box.groups()] == pytest.approx(size, abs=0.5)


@pytest.mark.parametrize(
    ("words", "why"),
    [([], "None of 600 IDs could be recognised"), (["--gene-sets", "none"], "No gene sets were chosen")],
)
def test_an_empty_table_of_pathways_says_why(job, words, why):
    assert job("compare", *MATRIX, *DESIGN, *words, "--no-report").exit_code == 0
    for file in "gene_sets.tsv", "over_represented.tsv":
        assert why in Path("out", file).read_text("utf-8")
