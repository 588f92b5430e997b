"""The commands as whole processes, from file to files, beside the same jobs in R."""

import gzip
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import DATA, MIXSIEVE, Row, r_command, time_in_turns, time_process

from mixsieve.example import example_paths

INTRO = """
These are whole programs, from start to exit, on real studies. Each R script reads with `data.table` and writes one
table of genes. "Tables only" is `--no-report --gene-sets none`, which still checks the samples, runs limma beside the
default, and writes the symbols, the normalised values and the other tables. Pathways and the report, with its figures,
are the default. Each program has its default threads: MixSieve may use both cores, and R starts no workers.
"""

TABLES_ONLY = ["--no-report", "--gene-sets", "none"]
COUNTS = {
    "Airway, 4 pairs": (
        "counts/airway_counts.csv",
        "counts/airway_metadata.csv",
        ("treated", "control"),
        "celltype",
        "dex",
    ),
    "Mouse liver, 3 v 3": (
        "rnaseq/liver_hfd.tsv.gz",
        "rnaseq/liver_hfd.samples.tsv",
        ("HFD", "Chow"),
        "group",
    ),
    "Dendritic cells, 20 pairs": (
        "rnaseq/dc_mtb_infection.tsv.gz",
        "rnaseq/dc_mtb_infection.samples.tsv",
        ("infect", "noninf"),
        "donor",
        "group",
    ),
}
ARRAYS = {
    "Leukemia arrays, 12,625 × 79": (*example_paths(), "BCR/ABL", "NEG"),
    "GSE4183 arrays, 54,675 × 23": (
        DATA / "u133" / "GSE4183.tsv.gz",
        DATA / "u133" / "GSE4183.samples.tsv",
        "disease",
        "control",
    ),
}


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for study in COUNTS:
            yield from _counts(study, folder)
        for study, (matrix, sheet, *contrast) in ARRAYS.items():
            ours = [
                MIXSIEVE,
                "compare",
                matrix,
                "--samples",
                sheet,
                "--contrast",
                *contrast,
                "-o",
                folder / "out",
            ]
            theirs = r_command("limma_ihw.R", matrix, sheet, *contrast, folder)
            bare, whole, peer = time_in_turns([[*ours, *TABLES_ONLY], ours, theirs], 3)
            yield Row(f"{study}, tables only", bare, "limma and IHW", peer)
            yield Row(f"{study}, with pathways and report", whole, "limma and IHW", peer)
        example, _ = example_paths()
        ours = [MIXSIEVE, "filter", example, "-o", folder / "out", "--no-report"]
        cost, peer = time_in_turns([ours, r_command("mclust_filter.R", example, folder)], 3)
        yield Row("`filter --no-report` on the leukemia arrays, 12,625 × 128", cost, "mclust", peer)


def _counts(study: str, folder: Path) -> Iterator[Row]:
    counts, sheet, contrast, *terms = COUNTS[study]
    # R's reader needs another package for a compressed file.
    matrix, sheet = folder / Path(counts).name.removesuffix(".gz"), DATA / sheet
    matrix.write_bytes((gzip.decompress if counts.endswith(".gz") else bytes)((DATA / counts).read_bytes()))
    ours = [MIXSIEVE, "compare", matrix, "--samples", sheet, "-o", folder / "out", "--contrast", *contrast]
    ours += ["--group", terms[-1], *(word for block in terms[:-1] for word in ("--block", block))]
    theirs = {
        name: r_command("counts.R", name, matrix, sheet, folder, *terms)
        for name in ("voom", "edgeR", "DESeq2")
    }
    bare, default, voom, edger = time_in_turns(
        [[*ours, *TABLES_ONLY], ours, theirs["voom"], theirs["edgeR"]], 4
    )
    for name, peer in ("voom", voom), ("edgeR", edger):
        yield Row(f"{study}, tables only", bare, name, peer)
    for name, peer in ("voom", voom), ("edgeR", edger), ("DESeq2", time_process(theirs["DESeq2"], 1)):
        yield Row(f"{study}, with pathways and report", default, name, peer)
