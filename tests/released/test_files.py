"""What earlier releases stored opens whole, and says so where it now gives another result."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import mixsieve
from mixsieve.analysis import analyse
from mixsieve.cli.commands import mixsieve as command
from mixsieve.reference import storage

FROZEN = Path(__file__).parent
CHANGED = {
    "0.1.0/default": "the default test and the weighting of the genes have changed",
    "0.1.0/default_with_reference": "the test with a reference and the weighting of the genes have changed",
    "0.1.0/cyber_t": "the Cyber-T test has changed",
    "0.1.0/moderated_after_cut": "the moderated t-test after a cut has changed",
    "0.1.0/counts_cut": "the number of reads that a gene needs has changed",
    "0.2.0/default": "the normalisation and the default test have changed",
    "0.2.0/default_with_reference": "the normalisation and the default test have changed",
    "0.2.0/counts_in_pairs": "the normalisation and the default test have changed",
}
ALL = sorted(f"{path.parent.name}/{path.stem}" for path in FROZEN.glob("*/*.json"))


def said(analysis):
    return "".join(note for note in analysis.notes if "saved" in note)


def gives_the_same(analysis, name):
    release, record = name.split("/")
    then = pd.read_csv(FROZEN / release / "found.tsv.gz", sep="\t", index_col=0)[record]
    now = analysis.results["q_value"] if analysis.comparisons else analysis.genes["signal"]
    return np.allclose(now[~now.index.duplicated()].reindex(then.index), then, rtol=1e-4, equal_nan=True)


@pytest.mark.parametrize("name", ALL)
def test_every_setting_and_input_of_a_record_is_kept(name):
    stored = json.loads((FROZEN / f"{name}.json").read_text(encoding="utf-8"))
    analysis = mixsieve.rerun(FROZEN / f"{name}.json")
    now, then = json.loads(json.dumps(asdict(analysis.settings))), stored["settings"]
    assert then.pop("layout").items() <= now["layout"].items()
    # `none` did not stop counts from being scaled.
    then |= {"normalize": "auto"} if stored["chosen"]["scale"] == "counts" else {}
    for settings in now, then:
        settings["gene_sets"] = [Path(each).name for each in settings.get("gene_sets", ())]
    for setting, value in then.items():
        # What it chose by itself may have to be spelled out.
        assert now[setting] in (value, stored["chosen"].get(setting, value) if value == "auto" else value)
    assert [file.sha256 for file in analysis.inputs] == [file["sha256"] for file in stored["inputs"]]
    assert list(analysis.expression.samples) == stored["samples"]


@pytest.mark.parametrize("name", [name for name in ALL if name not in CHANGED])
def test_an_unchanged_method_gives_the_saved_result_with_no_note(name):
    analysis = mixsieve.rerun(FROZEN / f"{name}.json")
    assert gives_the_same(analysis, name)
    assert not said(analysis)


@pytest.mark.parametrize("name", CHANGED)
def test_a_changed_method_is_named(name):
    analysis = mixsieve.rerun(FROZEN / f"{name}.json")
    assert not gives_the_same(analysis, name)
    assert f"saved by MixSieve {name[:5]}. Since then, {CHANGED[name]}." in analysis.notes[0]


def test_the_command_and_its_report_say_it_too_and_the_new_record_does_not(tmp_path):
    done = CliRunner().invoke(
        command, ["rerun", str(FROZEN / "0.1.0/default.json"), "-o", str(tmp_path / "again")]
    )
    assert CHANGED["0.1.0/default"] in " ".join(done.output.split())
    assert CHANGED["0.1.0/default"] in (tmp_path / "again" / "report.html").read_text(encoding="utf-8")
    assert not said(mixsieve.rerun(tmp_path / "again" / "run.json"))


def test_the_note_goes_once_the_user_changes_the_analysis():
    opened = mixsieve.rerun(FROZEN / "0.1.0/default.json")
    study, settings = opened.study, opened.settings
    assert said(analyse(study, replace(settings, genes=("1000_at",))))
    assert not said(analyse(study, replace(settings, fdr=0.1)))
    assert not said(analyse(study.with_sheet(study.sheet), settings))


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_reference_opens_whole(release):
    path = FROZEN / release / "reference.parquet"
    opened, table = mixsieve.read_reference(path), pq.read_table(path)
    assert list(opened.ids) == table.column(0).to_pylist()
    columns = storage._flat_columns(opened)
    for header in table.column_names[1:]:
        np.testing.assert_array_equal(columns[header], table[header].to_numpy(), err_msg=header)
    stored = json.loads(pq.read_metadata(path).metadata[b"mixsieve.provenance"])
    assert json.loads(json.dumps(storage._provenance(opened))).items() >= stored.items()
