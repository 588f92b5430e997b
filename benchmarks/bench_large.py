"""Simulated studies of a thousand samples, and of hundreds of blocks."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import MIXSIEVE, Cost, Row, r_numbers, time_call, time_process

import mixsieve
from mixsieve.data import Matrix
from mixsieve.data.matrix import texts
from mixsieve.io import read_matrix, write_matrix
from mixsieve.support.parallel import thread_count

INTRO = "These studies are simulated. Time and memory grow in step with the number of values."

SAMPLES = 1_000
READ = "import sys; from mixsieve.io import read_matrix; read_matrix(sys.argv[1])"


def write_study(path: Path, genes: int, *, counts: bool) -> None:
    random = np.random.default_rng(0)
    values = random.normal(random.normal(6, 2, (genes, 1)), 0.5, (genes, SAMPLES))
    values = np.floor(np.exp2(values)) if counts else values.round(4)
    ids = texts(f"gene{row}" for row in range(genes))
    write_matrix(path, Matrix(path.name, "id", ids, tuple(f"S{column}" for column in range(SAMPLES)), values))


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        study, sheet = Path(name, "study.tsv"), Path(name, "samples.csv")
        sheet.write_text("sample,group\n" + "".join(f"S{at},{'ab'[at % 2]}\n" for at in range(SAMPLES)))
        compare = [
            MIXSIEVE,
            "compare",
            study,
            "--samples",
            sheet,
            "--contrast",
            "a",
            "b",
            "-o",
            Path(name, "out"),
        ]
        for genes, kind in (6_000, "log2 values"), (60_000, "log2 values"), (60_000, "counts"):
            write_study(study, genes, counts=kind == "counts")
            size = f"{genes:,} × {SAMPLES:,} {kind}"
            yield Row(f"`compare` with its report, {size}", time_process(compare, 1))
            if genes > 6_000:
                yield _reading(study, size)
    yield from _two_blocks()


def _reading(path: Path, size: str) -> Row:
    seconds = time_call(partial(read_matrix, path), repeats=2).seconds
    megabytes = time_process([sys.executable, "-c", READ, path], repeats=1).megabytes
    (peer,) = r_numbers("fread.R", path, str(thread_count()))
    remark = f"{path.stat().st_size / 1e6:.0f} MB of text; {thread_count()} threads each"
    return Row(f"Only reading {size}", Cost(seconds, megabytes), "data.table::fread", Cost(peer), remark)


def _two_blocks() -> Iterator[Row]:
    random, samples = np.random.default_rng(0), [f"s{number}" for number in range(400)]
    columns = {"group": ["a", "b"] * 200, "pair": np.arange(400) // 2, "plate": random.permutation(400) % 50}
    values = random.normal(8, 2, (10_000, 1)) + random.normal(0, 0.5, (10_000, 400))
    for missing in 0, 0.02:
        matrix = pd.DataFrame(
            np.where(random.random(values.shape) < missing, np.nan, values), columns=samples
        )
        job = partial(
            mixsieve.compare, matrix.rename("g{}".format), pd.DataFrame(columns, samples), contrast=("a", "b")
        )
        cost = time_call(partial(job, blocks=["pair", "plate"]), 2)
        yield Row(f"`mixsieve.compare`, 10,000 genes in 200 pairs and 50 plates, {missing:.0%} missing", cost)
