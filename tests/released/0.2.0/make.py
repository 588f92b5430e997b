"""How this folder's records, tables and reference were written. It needs MixSieve 0.2.0; never rewrite them."""

import os
import shutil
import tempfile
from pathlib import Path

import pandas as pd

import mixsieve

assert mixsieve.__version__ == "0.2.0"
HERE = Path(__file__).resolve().parent
MATRIX, COUNTS, SHEET = "0.1.0/matrix.tsv", "0.1.0/counts.tsv", "0.2.0/samples.tsv"
TWO = {"contrast": ("BCR/ABL", "NEG")}
PLAIN = {"test": "moderated", "rule": "none", "normalize": "none"}
COMPARISONS = {
    "default": (MATRIX, TWO | {"genes": ["1000_at"], "gene_sets": ["hallmark", "0.2.0/sets.gmt"]}),
    "default_with_reference": (MATRIX, TWO | {"reference": "0.2.0/reference.parquet"}),
    "counts_in_pairs": (COUNTS, TWO | {"blocks": ["pair"], "min_log2_fold_change": 0.5}),
    "cut": (MATRIX, TWO | {"percent": 30, "test": "t", "normalize": "none", "weights": "none"}),
    "anova": (MATRIX, PLAIN | {"group": ("group", "site"), "anova": True}),
    "interaction": (MATRIX, TWO | PLAIN | {"by": "site", "adjust": "bh"}),
    "trend": (MATRIX, PLAIN | {"trend": "dose", "covariates": ["age"], "species": "none"}),
    "subjects": (MATRIX, TWO | PLAIN | {"subject": "mouse"}),
}

os.chdir(tempfile.mkdtemp())
shutil.copytree(HERE.with_name("0.1.0"), "0.1.0")
Path("0.2.0").mkdir()
sheet = pd.read_csv("0.1.0/samples.tsv", sep="\t", dtype=str).assign(
    site=list("xxyy") * 2, dose=[0, 1, 2, 4] * 2, age=[31, 45, 52, 38, 60, 29, 41, 47], mouse=list("klklmnmn")
)
sheet.to_csv(SHEET, sep="\t", index=False)
others = mixsieve.load_example()[0].iloc[::42].drop(columns=sheet["sample"])
Path("0.2.0/sets.gmt").write_text("\t".join(["first", "", *others.index[:20]]) + "\n")
studies = {"first": others.iloc[:, :20], "second": others.iloc[:, 20:40]}
mixsieve.build_reference(studies, "0.2.0/reference.parquet")
runs = {name: mixsieve.compare(file, SHEET, **options) for name, (file, options) in COMPARISONS.items()}
runs["filter"] = mixsieve.filter_genes(MATRIX, rule="components", remove=[1], exclude=[sheet["sample"][0]])
runs["own_sheet"] = mixsieve.compare(MATRIX, sheet, **TWO, **PLAIN)
found = {}
for name, analysis in runs.items():
    mixsieve.save(analysis, name, report=False)
    shutil.copy(f"{name}/run.json", HERE / f"{name}.json")
    table = analysis.results["q_value"] if analysis.comparisons else analysis.genes["signal"]
    found[name] = table[~table.index.duplicated()]
pd.DataFrame(found).to_csv(HERE / "found.tsv.gz", sep="\t", float_format="%.6g")
shutil.copytree("0.2.0", HERE, dirs_exist_ok=True)
shutil.rmtree(Path.cwd())
