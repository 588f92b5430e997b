import gzip

import pandas as pd
import pytest

from mixsieve import InputError
from mixsieve.analysis import Input
from mixsieve.compendium.gathering import gather_studies
from mixsieve.compendium.studies import replicate_groups
from mixsieve.data import SampleSheet


@pytest.fixture
def gather(tmp_path):
    def gathered(files, given=("",), pairs=()):
        for name in files:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text("x" * (200_000 if "all_" in name else 1))
        inputs = [Input("matrix", tmp_path / name) for name in given]
        found, notes = gather_studies(inputs, [(study, tmp_path / sheet) for study, sheet in pairs])
        relative = [[file.path.relative_to(tmp_path).as_posix() for file in study.inputs] for study in found]
        return relative, " ".join(notes)

    return gathered


def test_a_folders_sheets_go_with_their_studies(gather):
    pairs = [
        ["B_counts.CSV", "b_SampleSheet.xlsx"],
        ["GSE1_series_matrix.txt.gz", "GSE1.targets.txt"],
        ["a.tsv.gz", "a.samples.tsv"],
        ["all_samples.tsv"],
        ["c.gct", "c.cls"],
    ]
    others = ["README.txt", "old.parquet", ".hidden.tsv", "lost.samples.tsv", "deeper/d.tsv"]
    found, notes = gather([*(name for pair in pairs for name in pair), *others])
    assert found == pairs
    assert all(name in notes for name in ("README.txt", "old.parquet", "lost.samples.tsv", "deeper"))


def test_a_named_file_finds_its_sheet_and_counts_once(gather):
    files = ["a.tsv", "a.samples.tsv", "b.tsv"]
    assert gather(files, ["a.tsv"]) == gather(files, ["a.samples.tsv", "a.tsv", "a.tsv"]) == ([files[:2]], "")


@pytest.mark.parametrize("sheet", ["a.samples.tsv", "a.samples.parquet"])
def test_a_parquet_study_finds_its_sheet(gather, sheet):
    files = ["a.parquet", sheet]
    assert gather(files, files) == ([files], "")


def test_a_folder_for_each_run(gather):
    runs = [[f"{run}/matrix.tsv", f"{run}/samples.csv"] for run in ("one", "two")]
    assert gather(runs[0] + runs[1], ["two", "one"]) == (runs, "")


def test_explicit_pairs_win_and_settle_doubt(gather):
    files = ["a.tsv", "a.samples.tsv", "a.targets.txt", "groups.csv"]
    with pytest.raises(InputError, match="more than one sample sheet"):
        gather(files)
    assert gather(files, pairs=[("a", "groups.csv")])[0] == [["a.tsv", "groups.csv"]]
    with pytest.raises(InputError, match="no study has that name"):
        gather(files, pairs=[("b", "groups.csv")])


@pytest.mark.parametrize("name", ["liver", "Liver_targets", "liver.samples.tsv.gz", "liver_counts.metadata"])
def test_a_pair_may_name_its_study_as_a_sheet_would(gather, name):
    files = ["kidney.tsv", "liver_counts.csv.gz", "groups.csv"]
    assert gather(files, pairs=[(name, "groups.csv")])[0] == [files[:1], files[1:]]


def test_a_plain_samples_sheet_pairs_with_the_only_study(gather):
    files = ["a.tsv", "groups.csv"]
    assert gather(files, pairs=[("samples", "groups.csv")])[0] == [files]
    with pytest.raises(InputError, match="name the sheet after one"):
        gather(["b.tsv"], pairs=[("samples", "groups.csv")])


def test_two_pairs_for_one_study_are_refused(gather):
    files = ["a.tsv", "one.csv", "two.csv"]
    with pytest.raises(InputError, match=r"more than one sample sheet: `one\.csv`, `two\.csv`"):
        gather(files, pairs=[("a", "one.csv"), ("a.tsv", "two.csv")])


def test_groups_come_from_the_group_column_or_from_the_factors():
    samples = tuple("abcdefgh")
    columns = {
        "title": samples,
        "organism": ("human",) * 8,
        "dose": tuple("00110011"),
        "tissue": tuple("LLLLKKKK"),
    }
    groups, used = replicate_groups(SampleSheet("", samples, columns), samples, "group")
    assert (used, pd.factorize(pd.Series(groups))[0].tolist()) == (
        ("dose", "tissue"),
        [0, 0, 1, 1, 2, 2, 3, 3],
    )
    sheet = SampleSheet("", samples, columns | {"Group": tuple("xyxyxyxy")})
    assert replicate_groups(sheet, ["a", "b", "unlisted"], "group") == (("x", "y", ""), ("Group",))
    assert replicate_groups(sheet, ["a", "h"], "tissue") == (("L", "K"), ("tissue",))


def test_an_accession_brings_its_own_groups(studies, build, tmp_path, monkeypatch):
    table = studies["c"].set_axis([f"GSM{number}" for number in range(16)], axis=1)
    lines = [
        "!Series_title\tA series",
        "\t".join(["!Sample_geo_accession", *table]),
        "\t".join(["!Sample_characteristics_ch1", *["agent: drug", "agent: none"] * 8]),
        "!series_matrix_table_begin",
        table.to_csv(sep="\t", index_label="ID_REF") + "!series_matrix_table_end\n",
    ]
    monkeypatch.setenv("MIXSIEVE_CACHE", str(tmp_path))
    (tmp_path / "GSE7_series_matrix.txt.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    (study,) = build("gse7").studies
    assert (study.name, study.groups, study.grouped_by) == ("GSE7", 2, ("agent",))
