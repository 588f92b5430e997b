import json
import shlex
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pandas as pd
import pytest

import mixsieve
from mixsieve.cli.commands import compare
from mixsieve.cli.spelling import command_line
from mixsieve.data import Layout

COMPARE = "compare matrix.tsv --samples samples.csv --contrast KO WT --no-report"
ARRAYS = Path(__file__).parents[1] / "arrays" / "frozen"


def table(path):
    return pd.read_csv(path, sep="\t", index_col=0)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.figures
def test_the_example_prints_commands_that_work(run):
    counts, arrays = (line.split("mixsieve ", 1)[1] for line in run("example 'my demo'").splitlines()[-2:])
    assert "dex against control, paired by donor: 4 pairs" in run(counts + " --no-report")
    assert "BCR/ABL (37) vs NEG (42)" in run(arrays)
    written = contents("my demo/results")
    assert {"filtered.tsv", "genes.tsv", "results.tsv", "run.json", "report.html", "mixture.png"} <= set(
        written
    )


def test_filter_writes_the_kept_rows_as_they_came_in(run, experiment):
    printed = run("filter matrix.tsv -o out --no-report")
    genes, record = table("out/genes.tsv"), json.loads(Path("out/run.json").read_text())
    assert list(genes.columns) == ["signal", "component", "kept", "reason"]
    assert table("out/filtered.tsv").equals(experiment[0][genes["kept"]])
    assert f"{(~genes['kept']).sum()} genes removed (40." in printed
    assert record["format_version"] == 4
    assert [component["removed"] for component in record["mixture"]["components"]] == [True, False]


def test_every_setting_has_an_option():
    options = {option.name for option in compare.params}
    settings = {field.name for field in (*fields(mixsieve.Settings), *fields(Layout))}
    assert settings - options == {"layout", "builtin_reference"}  # the last is `--reference none`


def test_rerun_and_the_copied_command_give_the_same_bytes(run):
    Path("symbols.csv").write_text("id,symbol\ng001,SEPT2\n")
    run(
        f"{COMPARE} -o first --remove 1 --k 3 --block pair --exclude KO_a --annotation symbols.csv --id-column gene"
    )
    run("rerun first/run.json -o second --no-report --threads 1")
    analysis = mixsieve.rerun("first/run.json")
    line = command_line(analysis.study, analysis.settings, Path("third $(x)"))
    run(shlex.join([*shlex.split(line)[1:], "--no-report"]))
    assert contents("first") == contents("second") == contents("third $(x)")
    assert table("first/results.tsv").loc["g001", "symbol"] == "SEPT2"


def test_rerun_follows_a_moved_project_and_refuses_a_changed_input(run):
    run(f"{COMPARE} -o out")
    Path("moved").mkdir()
    for name in "out", "matrix.tsv", "samples.csv":
        shutil.move(name, "moved")
    run("rerun moved/out/run.json -o again --no-report")
    shutil.copy("moved/matrix.tsv", "original.dat")
    with Path("moved/matrix.tsv").open("a") as file:
        file.write("\n")
    assert "has changed" in run("rerun moved/out/run.json -o again", 2)
    assert "not one of the files" in run("rerun moved/out/run.json -o again --input moved/matrix.tsv", 2)
    run("rerun moved/out/run.json -o again --no-report --input original.dat")
    assert contents("again")["results.tsv"] == contents("moved/out")["results.tsv"]


def test_groups_with_no_file_travel_in_the_record(run, experiment):
    mixsieve.save(mixsieve.compare("matrix.tsv", experiment[1], contrast=("KO", "WT")), "out", report=False)
    run("rerun out/run.json -o again --no-report")
    assert contents("again") == contents("out")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a saved MixSieve analysis"),
        ("[1]", "not a saved MixSieve analysis"),
        ('{"format_version": 5}', "newer MixSieve"),
        ('{"format_version": 1, "settings": {}}', "not a saved MixSieve analysis"),
        ('{"format_version": 3, "settings": {"fdr": 7}, "chosen": {}, "samples": []}', "--fdr must be"),
    ],
)
def test_a_damaged_record_is_refused(run, text, message):
    Path("run.json").write_text(text)
    assert message in run("rerun run.json -o out", 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("filter empty.tsv -o a/out", "`empty.tsv` is empty"),
        ("filter absent.tsv -o a/out", "`absent.tsv` does not exist"),
        ("filter text.tsv -o a/out", "line 3, column `KO_a`"),
        ("filter matrix.tsv -o matrix.tsv/out", "Cannot write to `matrix.tsv/out`"),
        ("filter matrix.tsv -o a/out --remove one", "such as 1,2"),
        ("filter matrix.tsv -o a/out --name x --name y", "one for each (--name)"),
        ("compare matrix.tsv --contrast KO WT -o a/out", "Give a sample sheet"),
        (f"{COMPARE} --contrast KO het -o a/out", "no `group` called `het`"),
    ],
)
def test_bad_input_exits_2_and_leaves_nothing(run, line, message):
    Path("empty.tsv").touch()
    lines = Path("matrix.tsv").read_text().splitlines()
    lines[2] = lines[2].replace("\t", "\toops", 1)
    Path("text.tsv").write_text("\n".join(lines))
    assert message in run(line, 2)
    assert not Path("a").exists()


def test_a_new_run_replaces_the_old_one_and_nothing_else(run):
    run(f"{COMPARE} -o out")
    Path("out/notes.txt").write_text("mine")
    before = contents("out")
    run(f"{COMPARE} -o out --remove 9", 2)
    assert "one of the inputs" in run("filter out/filtered.tsv -o out --no-report", 2)
    assert "one of the inputs" in run("rerun out/run.json -o out --no-report", 2)
    assert contents("out") == before
    run("filter matrix.tsv -o out --no-report")
    assert set(contents("out")) == {"filtered.tsv", "genes.tsv", "run.json", "sample_checks.tsv", "notes.txt"}


def test_a_users_own_file_of_the_same_name_is_not_overwritten(run):
    Path("genes.tsv").write_text("mine")
    assert "already has `genes.tsv`" in run("filter matrix.tsv -o . --no-report", 2)
    assert Path("genes.tsv").read_text() == "mine"


def test_filter_imports_no_heavy_library(run):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "mixsieve",
        "filter",
        "matrix.tsv",
        "-o",
        "o",
        "--no-report",
    ]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "numpy" in imported
    assert not imported & {"pandas", "scipy", "sklearn", "matplotlib", "jinja2", "rich"}


def test_a_mistyped_command_is_matched_with_those_that_load_late():
    command = [sys.executable, "-c", "from mixsieve.cli import main; main()", "referense"]
    assert "Did you mean 'reference'?" in subprocess.run(command, capture_output=True, text=True).stderr


def test_cel_files_give_a_matrix_or_go_straight_through_a_probe_filter(run):
    (cdf,) = (path for path in ARRAYS.iterdir() if "cdf" in path.name.lower())
    cels = shlex.join(
        map(str, [*sorted(p for p in ARRAYS.iterdir() if ".cel" in p.name.lower()), "--cdf", cdf])
    )
    run(f"rma {cels} --pvac --ini -o rma")
    expected = {
        "pvac": table("rma/pvac.tsv")["kept"],
        "ini": table("rma/ini.tsv")["kept"],
        "detection": (table("rma/calls.tsv") != "A").any(axis=1),
    }
    for rule, kept in expected.items():
        assert "RMA gives log2" in run(f"filter {cels} --rule {rule} -o {rule} --no-report")
        assert 0 < kept.sum() < len(kept)
        assert table(f"{rule}/filtered.tsv").equals(table("rma/expression.tsv")[kept])


def test_rma_suggests_no_option_that_it_lacks(run):
    (cdf,) = (path for path in ARRAYS.iterdir() if "cdf" in path.name.lower())
    cels = sorted(path for path in ARRAYS.iterdir() if ".cel" in path.name.lower())
    Path("copy.CEL").write_bytes(cels[0].read_bytes())
    printed = run(shlex.join(map(str, ["rma", *cels, "copy.CEL", "--cdf", cdf, "-o", "rma"])))
    assert "leave one out." in printed
    assert "--exclude" not in printed


def test_evaluate_writes_tables_and_figures(run):
    design = "matrix.tsv --samples samples.csv --contrast KO WT"
    Path("truth.txt").write_text("\n".join(f"g{number}" for number in range(900, 1000)))
    run(f"evaluate truth {design} --truth truth.txt -o truth")
    assert table("truth/summary.tsv").loc["default", "sensitivity"] > 0.95
    assert {"curves.png", "f1.svg", "sweep.tsv"} <= set(contents("truth"))
    assert "kmeans" in run(f"evaluate sweep {design} -o sweep --no-report")
    run(
        "evaluate simulate matrix.tsv --samples samples.csv --null-group WT --per-group 2 --runs 3 --method t -o null"
    )
    assert list(table("null/runs.tsv")["run"]) == [1, 2, 3]


def test_evaluate_replaces_its_own_files_and_no_others(run):
    simulate = "evaluate simulate --runs 1 --genes 200 --method t"
    Path("summary.tsv").write_text("mine")
    assert "already has `summary.tsv`" in run(f"{simulate} -o . --no-report", 2)
    run(f"{simulate} -o out")
    run(f"{simulate} -o out --no-report")
    assert not Path("out/figures").exists()


def test_evaluate_says_where_it_kept_an_edited_file(run):
    simulate = "evaluate simulate --runs 1 --genes 200 --method t -o out --no-report"
    run(simulate)
    Path("out/summary.tsv").write_text("mine")
    assert "`summary.tsv` changed" in run(simulate)
    assert Path("out/earlier-files/summary.tsv").read_text() == "mine"


def test_chosen_genes_and_the_workbook(run, experiment):
    first, second, third = experiment[0].index[:3]
    said = run(f"{COMPARE} --genes '{first} {second},nope' --genes {third} --workbook -o out")
    assert "no gene has as its ID or symbol: `nope`" in " ".join(said.split())
    assert mixsieve.rerun("out/run.json").gene_choice.rows.tolist() == [0, 1, 2]
    run("rerun out/run.json --workbook --no-report -o again")
    assert contents("again")["results.xlsx"] == contents("out")["results.xlsx"]
    run(f"{COMPARE} -o out")
    assert "results.xlsx" not in contents("out")
