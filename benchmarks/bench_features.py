"""Each kind of analysis on a small study and on ten times its samples, by the command line and by the library."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from harness import MIXSIEVE, Cost, time_call, time_process
from pages import table

import mixsieve
from mixsieve.cli.flags import flag
from mixsieve.genes.catalog import catalog_of

GENES, SIZES = 20_000, (12, 120)

INTRO = f"""
The studies are simulated, with {GENES:,} human genes, of which a tenth change. Every job reads its files and writes
the results folder, without pathways, report or workbook unless its row adds them. A command's time includes starting
Python. The library's is `compare` and `save` in a Python that is already running.
"""


@dataclass(frozen=True)
class Job:
    name: str
    options: dict[str, object] = field(default_factory=dict)
    file: str = "counts.tsv"
    report: bool = False
    workbook: bool = False

    def command(self) -> list[str]:
        words = ["--no-report"] * (not self.report) + ["--workbook"] * self.workbook
        for name, value in self.keywords().items():
            values = [] if value is True else value if isinstance(value, tuple) else [value]
            words += [flag(name), *values] if value else []
        return words

    def keywords(self) -> dict[str, object]:
        return {"contrast": ("treated", "control"), "gene_sets": "none"} | self.options


JOBS = [
    Job("Counts in two groups"),
    Job("… from an Excel file", file="counts.xlsx"),
    Job("… from a long table", file="long.tsv"),
    Job("… as CPM", file="cpm.tsv"),
    Job("… without the built-in reference", {"reference": "none"}),
    Job("… by limma", {"method": "limma"}),
    Job("… with all built-in pathways", {"gene_sets": "all"}),
    Job("… with the report", report=True),
    Job("… with the workbook", workbook=True),
    Job("… with all three", {"gene_sets": "all"}, report=True, workbook=True),
    Job("Pairs", {"blocks": "pair"}),
    Job("Replicates of one subject", {"subject": "subject"}),
    Job("A factorial of 2 × 2", {"by": "strain"}),
    Job("A factorial with all three", {"by": "strain", "gene_sets": "all"}, report=True, workbook=True),
    Job("An ANOVA of three groups", {"contrast": None, "anova": True, "group": "tissue"}),
    Job(
        "… with its patterns' pathways",
        {"contrast": None, "anova": True, "group": "tissue", "gene_sets": "all"},
    ),
    Job("A trend", {"contrast": None, "trend": "dose"}),
    Job("Array intensities", file="arrays.tsv"),
    Job("Proteins, a tenth missing", {"scale": "protein"}, file="proteins.tsv"),
]


def write_studies(folder: Path, samples: int) -> None:
    random, place = np.random.default_rng(0), np.arange(samples)
    sheet = pd.DataFrame(
        {
            "group": np.where(place % 2, "treated", "control"),
            "pair": [f"p{at // 2}" for at in place],
            "subject": [f"s{at // 4}-{at % 2}" for at in place],
            "strain": np.where(place < samples // 2, "wild", "mutant"),
            "tissue": [("liver", "lung", "liver", "skin")[at % 4] for at in place],
            "dose": place % 4,
        },
        pd.Index([f"S{at}" for at in place], name="sample"),
    )
    sheet.to_csv(folder / "samples.csv")
    noise = random.normal(0, random.gamma(4, 0.08, (GENES, 1)), (GENES, samples))
    changes = random.normal(0, 1, (GENES, 1)) * (random.random((GENES, 1)) < 0.1)
    ids = pd.Index(list(catalog_of("human").ids("ensembl"))[:GENES], name="gene")
    levels = pd.DataFrame(random.normal(8, 2.5, (GENES, 1)) + changes * (place % 2) + noise, ids, sheet.index)
    counts = pd.DataFrame(random.poisson(np.exp2(levels)), ids, sheet.index)
    counts.to_csv(folder / "counts.tsv", sep="\t")
    counts.to_excel(folder / "counts.xlsx")
    counts.stack().rename("count").to_csv(folder / "long.tsv", sep="\t")
    (1e6 * counts / counts.sum()).round(4).to_csv(folder / "cpm.tsv", sep="\t")
    levels.round(4).to_csv(folder / "arrays.tsv", sep="\t")
    seen = levels + random.normal(0, 1, levels.shape) > 4.5
    np.exp2(levels + 15).round().where(seen).to_csv(folder / "proteins.tsv", sep="\t")


def timed(job: Job, folder: Path) -> tuple[Cost, Cost]:
    matrix, sheet, out = folder / job.file, folder / "samples.csv", folder / "out"

    def library() -> None:
        analysis = mixsieve.compare(matrix, sheet, **job.keywords())
        mixsieve.save(analysis, out, report=job.report, workbook=job.workbook)

    command = [MIXSIEVE, "compare", matrix, "--samples", sheet, "-o", out, *job.command()]
    return time_process(command, 2), time_call(library, 2)


def text() -> str:
    costs = []
    for samples in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            write_studies(Path(folder), samples)
            costs += zip(*(timed(job, Path(folder)) for job in JOBS), strict=True)
    titles = [f"{way}, {samples} samples" for samples in SIZES for way in ("command", "library")]
    return table(["job", *titles], zip([job.name for job in JOBS], *costs, strict=True))
