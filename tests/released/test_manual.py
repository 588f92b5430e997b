"""Programs that follow the manual of an earlier release still run."""

import gzip
import os
import re
import runpy
import shutil
import subprocess
import sys
from operator import attrgetter
from pathlib import Path

import pandas as pd
import pytest

import mixsieve

HERE = Path(__file__).parent
PAGES = {
    f"{manual.parent.name}/{page}": text
    for manual in sorted(HERE.glob("*/manual.md"))
    for page, text in re.findall(
        r"^## (\S+)(.*?)(?=^## |\Z)", manual.read_text(encoding="utf-8"), re.M | re.S
    )
}
REAL = {
    "0.2.0/factorial": "counts/fu_mammary.*",
    "0.2.0/geo": "formats/GSE20986_series_matrix.txt.gz",
    "0.2.0/proteomics": "proteomics/fragpipe_idh.*",
    "0.2.0/rna-seq": "counts/airway_*",
}


@pytest.fixture
def desk(tmp_path, monkeypatch, leukemia):
    """A folder with the files that those examples name, and the Python names that they take as given."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("MIXSIEVE_CACHE", str(tmp_path))
    matrix = leukemia.matrix.to_frame().loc[lambda frame: frame.index < "2"]
    for name, groups, first in ("new", ["KO", "WT"] * 3, 0), ("large", ["tumor", "normal"] * 10, 6):
        part = matrix.iloc[:, first : first + len(groups)]
        part.to_csv(f"{name}.tsv", sep="\t")
        pd.DataFrame({"group": groups}, pd.Index(part.columns, name="sample")).to_csv(
            f"{name}.samples.tsv", sep="\t"
        )
    Path("past_runs").mkdir()
    matrix.iloc[:, 30:80].to_csv("past_runs/first.csv")
    matrix.iloc[:, 80:100].to_csv("GSE1004_series_matrix.txt.gz", sep="\t")
    arrays = HERE.parent / "arrays" / "frozen"
    Path("HG_U95Av2.CDF").write_bytes(gzip.decompress((arrays / "Tiny-1.CDF.gz").read_bytes()))
    Path("cel").mkdir()
    for file in arrays.glob("array?.CEL.gz"):
        Path("cel", file.name).write_bytes(file.read_bytes())
    analysis = mixsieve.compare("new.tsv", "new.samples.tsv", contrast=("KO", "WT"))
    own = matrix.iloc[:, 100:]
    return {"analysis": analysis, "matrix": own, "sheet": pd.Series("one", own.columns)}


@pytest.mark.skipif(os.name == "nt", reason="the examples are written for a POSIX shell")
@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page, desk, request):
    for file in request.getfixturevalue("real_data").glob(REAL[page]) if page in REAL else ():
        if page.endswith("geo"):
            request.getfixturevalue("geo")[f"/series/GSE20nnn/GSE20986/matrix/{file.name}"] = (
                file.read_bytes()
            )
        else:
            shutil.copy(file, ".")
    examples = re.findall(r"^```(sh|python)\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)
    assert examples
    for language, code in examples:
        if language == "sh":
            done = subprocess.run(["sh", "-ec", code], capture_output=True, text=True)
            assert (done.returncode, done.stderr) == (0, "")
        else:
            Path("example.py").write_text(code, encoding="utf-8")
            desk = runpy.run_path("example.py", desk)


def test_the_names_in_their_text_are_there():
    from mixsieve.data import Layout
    from mixsieve.mixture import fit_mixtures
    from mixsieve.quantiles import normalize_quantiles

    matrix = pd.read_csv(HERE / "0.1.0" / "matrix.tsv", sep="\t", index_col=0)
    assert normalize_quantiles(matrix.to_numpy()).shape == matrix.shape
    assert len(fit_mixtures(matrix.to_numpy().T, max_k=9, threads=2).k) == matrix.shape[1]
    assert all(
        map(callable, attrgetter("Cancelled", "InputError", "fit_mixture", "read_reference")(mixsieve))
    )
    settings = mixsieve.Settings(contrasts=[("BCR/ABL", "NEG")], percent=30, layout=Layout(decimal="."))
    analysis = mixsieve.compare(matrix, HERE / "0.1.0" / "samples.tsv", settings=settings)
    for owner, names in {
        "": "results genes filtered normalized one_group_only comparisons test notes sample_checks checks.flags",
        "names.": "species symbols labels descriptions chromosomes",
        "mixture.": "k bic weights means sds converged",
        "selection.": "kept threshold removed_percent explanation",
        "comparison.": "name discoveries unfiltered_discoveries log2_fold_change p_value q_value significant",
    }.items():
        assert all(attrgetter(owner + name)(analysis) is not None for name in names.split())
    step = attrgetter("name", "summary", "methods", "parameters", "estimates", "citations")
    assert all(None not in step(each) for each in analysis.steps)
