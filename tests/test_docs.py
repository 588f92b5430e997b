"""The manual's commands and code run and give what it quotes, its links lead somewhere, and it names every option."""

import gzip
import html
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pandas as pd
import pytest

import mixsieve
from mixsieve.citations import CITATIONS, Citation
from mixsieve.cli.commands import mixsieve as command

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_WORKED = re.compile(r"^## Example: .*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)

posix_only = pytest.mark.skipif(os.name == "nt", reason="the examples are written for a POSIX shell")


def text(page):
    return page.read_text(encoding="utf-8")


def examples(words):
    return re.findall(r"^```(sh|python)\n(.*?)^```", words, re.MULTILINE | re.DOTALL)


def plain_examples(page):
    """The worked ones have tests of their own."""
    return [] if page.stem == "rna-seq" else examples(_WORKED.sub("", text(page)))


def shell(code):
    done = subprocess.run(["sh", "-ec", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture
def terminal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def desk(terminal, tmp_path, monkeypatch, leukemia):
    """A folder with the files that the manual's examples name."""
    monkeypatch.setenv("MIXSIEVE_CACHE", str(tmp_path))
    matrix = leukemia.matrix.to_frame().loc[lambda frame: frame.index < "2"]
    for name, groups, first in ("new", ["KO", "WT"] * 3, 0), ("large", ["tumor", "normal"] * 10, 6):
        part = matrix.iloc[:, first : first + len(groups)]
        part.to_csv(f"{name}.tsv", sep="\t")
        pd.DataFrame({"sample": part.columns, "group": groups}).to_csv(
            f"{name}.samples.tsv", sep="\t", index=False
        )
    Path("past_runs").mkdir()
    matrix.iloc[:, 30:80].to_csv("past_runs/first.csv")
    matrix.iloc[:, 80:100].to_csv("GSE1004_series_matrix.txt.gz", sep="\t")
    Path("cel").mkdir()
    for file in (ROOT / "tests" / "arrays" / "frozen").glob("*.gz"):
        if ".cdf" in file.name.lower():
            Path("HG_U95Av2.CDF").write_bytes(gzip.decompress(file.read_bytes()))
        else:
            Path("cel", file.name).write_bytes(file.read_bytes())


@posix_only
@pytest.mark.parametrize("page", list(filter(plain_examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, desk):
    names = {}
    for language, code in plain_examples(page):
        if language == "sh":
            shell(code)
        else:
            Path("example.py").write_text(code, encoding="utf-8")
            names = runpy.run_path("example.py", names)


class Worked:
    """A worked example, after its commands have run and printed the lines that the page shows."""

    def __init__(self, name, files=()):
        page = text(ROOT / "docs" / f"{name}.md")
        page = next(iter(_WORKED.findall(page)), page)
        for file in files:
            shutil.copy(file, ".")
        [(_, self.command)] = examples(page)
        [shown] = re.findall(r"^```text\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
        self.printed = shell(self.command)
        assert [line for line in shown.splitlines() if line not in self.printed.splitlines()] == []
        self.folder = Path(self.command.split()[-1])
        self.prose = " ".join(page.replace("\n>", "\n").split())
        self.report = " ".join(html.unescape(re.sub("<.*?>", " ", text(self.folder / "report.html"))).split())
        self.genes = self.table("results")
        self.listed = self.genes[self.genes.significant]
        self.up, self.down = (
            (self.listed.log2_fold_change > 0).sum(),
            (self.listed.log2_fold_change < 0).sum(),
        )
        self.tested = (self.genes.status == "tested").sum()
        for heading in re.findall(r"under \*\*(.*?)\*\*", self.prose.partition("## Read the results")[2]):
            assert heading in self.report

    def table(self, name):
        return pd.read_csv(self.folder / f"{name}.tsv", sep="\t")

    def says(self, *phrases):
        assert [phrase for phrase in phrases if phrase not in self.prose] == []

    def again(self, old, new):
        """What the last command prints with other options. Its tables replace the first run's."""
        assert old in self.command
        return shell(
            self.command[self.command.rindex("mixsieve") :].replace(old, new).strip() + " --no-report"
        )


@posix_only
def test_the_rna_seq_example(terminal):
    run = Worked("rna-seq")
    dusp1 = run.genes.set_index("symbol").loc["DUSP1"]
    run.says(
        f"{run.up:,} are higher in the treated cells and {run.down:,} are lower",
        f"at rank {dusp1['rank']:.0f} with a log2 fold change of {dusp1.log2_fold_change:.2f}",
        f"{len(run.listed):,} of {run.tested:,} tested genes",
        f"{(run.listed.log2_fold_change.abs() >= 1).sum():,} changed at least twofold",
        f"MixSieve {mixsieve.__version__}",
    )
    assert "share follows `donor`" in run.again("--block donor", "")
    run.says(f"shrinks to {run.table('results').significant.sum():,} genes")


@posix_only
def test_the_geo_example(terminal, real_data, geo):
    series = "GSE20986_series_matrix.txt.gz"
    geo[f"/series/GSE20nnn/GSE20986/matrix/{series}"] = (real_data / "formats" / series).read_bytes()
    # Another map of the chip stands in for NCBI's, so the page quotes no figure of the names or the pathways.
    probes = pd.read_csv(real_data / "sets" / "probes_hgu133plus2.tsv.gz", sep="\t")
    table = probes[["probe", "symbol"]].to_csv(sep="\t", index=False, header=["ID", "Gene symbol"])
    geo["/platforms/GPLnnn/GPL570/annot/GPL570.annot.gz"] = gzip.compress(
        f"^Annotation\n!platform_table_begin\n{table}!platform_table_end\n".encode()
    )
    run = Worked("inputs")
    hox = run.genes.set_index("id").loc["204779_s_at"]
    assert hox.symbol == "HOXB7"
    assert hox.log2_fold_change < -5
    assert "no sample is flagged" in run.printed
    assert run.table("gene_sets").size


@posix_only
def test_the_proteomics_example(terminal, real_data):
    run = Worked("proteomics", (real_data / "proteomics").glob("fragpipe_idh.*"))
    run.says(
        f"the measure {re.search('Used the measure (`.*?`)', run.printed)[1]}",
        f"left out {re.search('Left out (.*?) contaminants', run.printed)[1]} contaminants",
        f"Of the {len(run.genes):,} proteins, {run.tested:,} have enough values",
    )


@posix_only
def test_the_factorial_example(terminal, real_data):
    run = Worked("designs", (real_data / "counts").glob("fu_mammary.*"))
    tests = run.genes.groupby("contrast", sort=False)
    basal, luminal, interaction = (set(rows.id[rows.significant]) for _, rows in tests)
    changes = run.genes.log2_fold_change[run.genes.symbol == "Lalba"]
    run.says(
        "{:.2f} in basal cells, {:.2f} in luminal cells and {:.2f} in the interaction".format(*changes),
        f"{len((basal ^ luminal) - interaction):,} genes are significant in exactly one",
    )
    combinations = "--group cell_type --group status --contrast luminal_lactate basal_lactate"
    printed = run.again("--group status --contrast lactate pregnant --by cell_type", combinations)
    assert "luminal_lactate (2) vs basal_lactate (2)" in printed


@posix_only
def test_the_tiny_example(terminal):
    run = Worked("references")
    run.again("-o tiny", "--reference none -o tiny")
    alone = run.table("results").query("significant")
    assert len(run.listed) > len(alone)
    assert "CD24" in set(run.listed.query("log2_fold_change < 0").symbol) - set(alone.symbol)
    assert run.listed.set_index("symbol").often_changes["IFI44L"] > 0.9
    run.says("it adds is CD24", f"{len(run.listed)} genes with the reference, and {len(alone)} without")


@pytest.mark.parametrize(
    ("page", "heading", "marked", "files", "label"),
    [
        ("app", "# The desktop app", r"\*\*([^*]{1,30})\*\*", "gui/**/*.py", r'"(\+ )?{}"'),
        ("rna-seq", "### In the app", r"\*\*(.*?)\*\*", "gui/**/*.py", r'"(\+ )?{}"'),
        ("rna-seq", "### In Galaxy", r"\*(.*?)\*", "galaxy_tool/*.xml", '[">]{}["<]'),
    ],
    ids=["tour", "app", "galaxy"],
)
def test_the_steps_name_real_controls(page, heading, marked, files, label):
    steps = " ".join(text(ROOT / "docs" / f"{page}.md").partition(heading)[2].partition("###")[0].split())
    source = "".join(map(text, ROOT.glob(files)))
    names = re.findall(marked, steps)
    assert names
    assert [name for name in names if not re.search(label.format(re.escape(name)), source)] == []


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("benchmarks/**/*.md"))],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_links_lead_to_files_and_headings(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", text(linked), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_every_option_is_in_the_manual():
    def flags(each):
        options = (option for option in each.params if isinstance(option, click.Option))
        yield from (option.opts[-1] for option in options)
        for name in each.list_commands(None) if isinstance(each, click.Group) else ():
            yield from flags(each.get_command(None, name))

    named = set(re.findall(r"--[\w-]+", "".join(map(text, PAGES))))
    assert set(flags(command)) - named == {"--output", "--version"}


def test_the_readme_leads_to_every_page():
    linked = re.findall(r"\]\(docs/([\w-]+\.md)", text(PAGES[0]))
    assert set(linked) == {page.name for page in PAGES[1:]}


def test_the_manual_cites_as_the_reports_do():
    known = {work.short for work in CITATIONS.values()}
    first_authors = "|".join({short.split()[0] for short in known})
    manual = " ".join("".join(map(text, PAGES)).split())
    cited = re.findall(rf"(?<!and )\b((?:{first_authors})(?: et al\.| and \w+)?) \(?(\d{{4}})\b", manual)
    assert cited
    assert {" ".join(each) for each in cited} - known == set()
    assert set(re.findall(r"doi\.org/([^\s)]+)", manual)) <= {work.doi for work in CITATIONS.values()}


def test_one_version_is_released_everywhere():
    assert f"version: {mixsieve.__version__}\n" in text(ROOT / "CITATION.cff")
    assert f"## {mixsieve.__version__} (" in text(ROOT / "CHANGELOG.md")


def test_galaxy_and_the_citation_file_cite_as_the_reports_do():
    tools = "".join(map(text, (ROOT / "galaxy_tool").glob("*.xml")))
    entries = re.findall(r'<citation type="bibtex">(.*?)</citation>', tools, re.DOTALL)
    works = {work.title: work for work in CITATIONS.values()}
    assert entries
    for entry in entries:
        plain = re.sub(r"\{([\w/]+)\}(?=[ -])", r"\1", entry.replace(r"{\"o}", "ö").replace("--", "–"))
        field = dict(re.findall(r"(\w+) = \{(.*?)\}", plain))
        authors = field["author"].replace(",", "").replace(" and ", ", ")
        source = f"{field['journal']} {field['volume']}:{field['pages']}"
        cited = Citation(authors, int(field["year"]), field["title"], source, field.get("doi", ""))
        assert cited == works[cited.title]
    dois = re.findall(r"doi: (\S+)", text(ROOT / "CITATION.cff"))
    assert dois == [CITATIONS[key].doi for key in ("adaptive_filter", "gmixbayes")]
