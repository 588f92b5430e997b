"""What a <test> cannot express, run by check.py against its Galaxy."""

import json
import os

import pytest
from bioblend.galaxy import GalaxyInstance
from bioblend.util import attach_file
from server import TOOLS, WORKFLOW, mixsieve

DATA = TOOLS / "test-data"
AWKWARD = """it's "ΔKO" $(echo x) #2"""


class History:
    def __init__(self):
        self.galaxy = GalaxyInstance(os.environ["GALAXY_URL"], key=os.environ["GALAXY_KEY"])
        self.id = self.galaxy.histories.create_history("MixSieve tests")["id"]

    def upload(self, files, *, collection=False):
        """One job for all files, because each job takes seconds. `files` has each path by its name."""
        elements = [{"src": "files", "name": name, "ext": "auto", "auto_decompress": True} for name in files]
        target = {"destination": {"type": "hdca" if collection else "hdas"}, "elements": elements}
        target |= {"collection_type": "list", "name": "files"} if collection else {}
        answer = self.galaxy.make_post_request(
            f"{self.galaxy.url}/tools/fetch",
            {"history_id": self.id, "targets": [target]}
            | {f"files_{n}|file_data": attach_file(str(path)) for n, path in enumerate(files.values())},
            files_attached=True,
        )
        self.wait(answer)
        if collection:
            return {"src": "hdca", "id": answer["output_collections"][0]["id"]}
        return [{"src": "hda", "id": output["id"]} for output in answer["outputs"]]

    def run(self, tool, inputs):
        """Each job's outputs, by name."""
        jobs = self.wait(
            self.galaxy.tools.run_tool(self.id, f"mixsieve_{tool}", inputs | {"figures|format": "none"})
        )
        return [
            {name: {"src": "hda", "id": out["id"]} for name, out in job["outputs"].items()} for job in jobs
        ]

    def wait(self, answer):
        for job in answer["jobs"]:
            self.galaxy.jobs.wait_for_job(job["id"], maxwait=600, interval=1, check=False)
        jobs = [self.galaxy.jobs.show_job(job["id"], full_details=True) for job in answer["jobs"]]
        assert [job["stderr"] for job in jobs if job["state"] != "ok"] == []
        return jobs

    def read(self, dataset):
        return self.galaxy.datasets.download_dataset(dataset["id"])


@pytest.fixture
def history():
    return History()


def test_leukemia_gives_the_results_of_the_command_line_and_reruns(history, tmp_path):
    mixsieve("example", tmp_path)
    matrix, sheet = tmp_path / "leukemia.tsv.gz", tmp_path / "leukemia.samples.tsv"
    mixsieve("compare", matrix, "--samples", sheet, "--contrast", "BCR/ABL", "NEG", "-o", tmp_path / "direct")
    expected = (tmp_path / "direct/results.tsv").read_bytes()

    datasets = history.upload({AWKWARD: matrix, "the sheet": sheet})
    groups = {"design|case": "BCR/ABL", "design|control": "NEG"}
    [outputs] = history.run("compare", {"source|matrix": datasets[0], "design|samples": datasets[1]} | groups)
    assert history.read(outputs["results"]) == expected

    record = json.loads(history.read(outputs["record"]))
    assert [file["name"] for file in record["inputs"]] == [AWKWARD, "the sheet"]
    moved = []
    for file, dataset in zip(record["inputs"], datasets, strict=True):
        file["path"] = file["relative_path"] = "/on/another/machine.dat"
        (download := tmp_path / dataset["id"]).write_bytes(history.read(dataset))
        moved += ["--input", download]
    (tmp_path / "run.json").write_text(json.dumps(record))
    mixsieve("rerun", tmp_path / "run.json", *moved, "--no-report", "-o", tmp_path / "again")
    assert (tmp_path / "again/results.tsv").read_bytes() == expected


def test_compare_maps_over_a_collection_with_a_csv_sheet(history):
    matrices = history.upload(
        {AWKWARD: DATA / "matrix.tsv", "packed": DATA / "matrix.csv.gz"}, collection=True
    )
    [sheet] = history.upload({"sheet.csv": DATA / "samples.csv"})
    inputs = {
        "design|samples": sheet,
        "design|group": "the 'kind' $HOME",
        "design|case": AWKWARD,
        "design|control": "BCR/ABL",
        "source|matrix": {"batch": True, "values": [matrices]},
    }
    jobs = history.run("compare", inputs)
    records = [json.loads(history.read(outputs["record"])) for outputs in jobs]
    assert [record["inputs"][0]["name"] for record in records] == [AWKWARD, "packed"]
    assert records[0]["settings"]["group"] == "the 'kind' $HOME"
    assert records[0]["settings"]["contrasts"] == [[AWKWARD, "BCR/ABL"]]
    assert history.read(jobs[0]["results"]) == history.read(jobs[1]["results"])


def test_cel_files_are_filtered_by_their_detection_calls(history):
    cels = history.upload({file.name: file for file in sorted(DATA.glob("*.CEL.gz"))}, collection=True)
    [cdf] = history.upload({"Tiny-1.CDF.gz": DATA / "Tiny-1.CDF.gz"})
    inputs = {"source|kind": "arrays", "source|cels": cels, "source|cdf": cdf, "genes|rule": "detection"}
    [outputs] = history.run("filter", inputs)
    assert history.read(outputs["gene_table"]).count(b"not_detected") == 20
    assert history.read(outputs["filtered"]).startswith(b"id\tarray1\tarray2\t")


def test_the_workflow_opens_without_a_review(history):
    """The API runs a workflow that lacks a parameter, but the browser's form refuses it."""
    galaxy = history.galaxy
    workflow = galaxy.workflows.import_workflow_dict({"yaml_content": WORKFLOW.read_text()})
    url = f"{galaxy.url}/workflows/{workflow['id']}/download"
    assert galaxy.make_get_request(url, params={"style": "editor"}).json()["upgrade_messages"] == {}
