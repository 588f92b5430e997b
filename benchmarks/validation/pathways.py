"""Whether the list of pathways can be trusted: shuffled labels and planted sets."""

import tempfile
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from harness import r_numbers
from pages import table
from validation.studies import STUDIES
from validation.trials import on_all_cores

from mixsieve.analysis import Analysis, Settings, Study, analyse
from mixsieve.analysis.naming import names_of
from mixsieve.analysis.preparing import prepare_samples
from mixsieve.analysis.samples import choose_samples, samples_of_group
from mixsieve.data import SampleSheet
from mixsieve.evaluation.flaws import thinned
from mixsieve.genes.membership import membership_of, one_row_a_gene
from mixsieve.genes.sets import BUILT_IN, built_in

RUNS, PEER_RUNS, PLANTED_RUNS, PLANTED_SETS = 200, 50, 10, 10
PEERS = ("fry", "camera", "over-representation")
# The sets' test reads neither the mixture nor the genes' weights, which would only take time.
SETTINGS = Settings(contrasts=[("case", "control")], weights="none", k=1)
_SMALL = ("hallmark", "reactome")
_DESIGNED_ON = ("leukemia", "Pickrell")


@dataclass(frozen=True)
class Draw:
    study: str
    cases: int
    controls: int

    @property
    def cells(self) -> list[str]:
        kind = "counts" if null_study(self.study)[1] else "arrays"
        return [
            f"{self.study}{' †' * (self.study not in _DESIGNED_ON)}, {kind}",
            f"{self.cases} v {self.controls}",
        ]

    def study_of(self, random: np.random.Generator) -> Study:
        matrix, sizes = null_study(self.study)[0].matrix, (self.cases, self.controls)
        groups = tuple(np.repeat(["case", "control"], sizes).tolist())
        samples = tuple(f"{group}_{number:02}" for number, group in enumerate(groups))
        values = matrix.values[:, random.permutation(len(matrix.samples))[: sum(sizes)]]
        return Study(
            replace(matrix, samples=samples, values=values), SampleSheet("", samples, {"group": groups})
        )

    def analyse(self, study: Study, sets: tuple[str, ...] = (), previous: Analysis | None = None) -> Analysis:
        scale = "counts" if null_study(self.study)[1] else "log2"
        return analyse(study, replace(SETTINGS, scale=scale, gene_sets=sets), previous=previous)


MAIN = [Draw(name, n, n) for name in _DESIGNED_ON for n in (3, 5, 10, 20)]
WITH_PEERS = MAIN[:4]
OTHERS = [
    Draw("leukemia", 3, 12),
    Draw("Gordon", 3, 3),
    Draw("Singh", 5, 5),
    Draw("yeast", 3, 3),
    Draw("yeast", 12, 12),
]
OTHER_RUNS = 100
QUESTIONS = {
    "an F-test of 3 groups": {"contrasts": (), "anova": True, "group": "three"},
    "a trend": {"contrasts": (), "trend": "dose"},
    "an interaction": {"by": "half"},
    "3 v 3 subjects with 2 replicates each": {"subject": "mouse"},
    "6 v 6 with 20% missing, mostly of low values": {},
}
PLANTED = [*MAIN, Draw("Gordon", 5, 5), Draw("yeast", 6, 6)]


@cache
def null_study(name: str) -> tuple[Study, bool]:
    """Samples among which nothing should differ, as counts or in log2, and whether they are counts."""
    public = STUDIES[name]
    settings = replace(public.settings, contrasts=(), normalize="none")
    samples = set(choose_samples(public.study, settings).samples)
    samples = tuple(sorted(samples & set(samples_of_group(public.study, ("group",), public.null_group))))
    study, expression = public.study.only(samples), prepare_samples(public.study, settings, samples)
    if expression.scale == "counts":
        return Study(study.matrix.take_rows(study.matrix.values.mean(axis=1) >= 1)), True
    return Study(replace(study.matrix, values=expression.values)), False


def peers_lists(analyses: list[Analysis]) -> list[np.ndarray]:
    """(peers, sets) for each: on the same sets, and the same row of each gene."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, str(place)) for place in range(len(analyses))]
        for file, analysis in zip(files, analyses, strict=True):
            sets, counted = analysis.set_tests[0].sets, analysis.expression.scale == "counts"
            values = analysis.study.matrix.values[sets.rows]
            shape = [*values.shape, analysis.design.sizes["case"], len(sets.names), counted]
            np.concatenate([shape, values.ravel(), sets.sizes, sets.matrix.indices]).astype(float).tofile(
                file
            )
        r_numbers("gene_sets.R", *files)
        return [np.fromfile(f"{file}.list", np.int8).reshape(len(PEERS), -1) > 0 for file in files]


def shuffled(draw: Draw) -> list[str]:
    """The share of runs that list any set."""
    whole, small, for_peers = [], [], []
    for run in range(RUNS):
        analysis = draw.analyse(draw.study_of(np.random.default_rng([14, run])))
        whole.append(analysis.set_tests[0].significant.any())
        analysis = draw.analyse(analysis.study, _SMALL, analysis)
        small.append(analysis.set_tests[0].significant.any())
        for_peers += [analysis] * (run < PEER_RUNS and draw in WITH_PEERS)
    theirs = np.mean([each.any(axis=1) for each in peers_lists(for_peers)], axis=0) if for_peers else ()
    shares = [f"{share:.1%}" for share in (np.mean(whole), np.mean(small))] + [
        f"{share:.0%}" for share in theirs
    ]
    return [*draw.cells, *shares, *[""] * (len(PEERS) - len(theirs))]


def other_question(name: str) -> list[str]:
    """The same for 12 leukemia arrays in other designs. A subject's two replicates are one array with more noise."""
    listed = []
    for run in range(OTHER_RUNS):
        random = np.random.default_rng([16, run])
        study = Draw("leukemia", 6, 6).study_of(random)
        values = study.matrix.values
        if "subject" in QUESTIONS[name]:
            values[:] = values[:, ::2].repeat(2, axis=1) + random.normal(0, 0.15, values.shape)
        if "missing" in name:
            low = values < np.median(values)
            values[random.random(values.shape) < np.where(low, 0.35, 0.05)] = np.nan
        columns = {"three": "abc" * 4, "dose": "012345" * 2, "half": "xy" * 6, "mouse": "aabbccddeeff"}
        columns = {header: tuple(cells) for header, cells in columns.items()} | dict(study.sheet.columns)
        study = study.with_sheet(SampleSheet("", study.matrix.samples, columns))
        listed.append(analyse(study, replace(SETTINGS, **QUESTIONS[name])).set_tests[-1].significant.any())
    return [name, f"{np.mean(listed):.0%}"]


def planted(draw: Draw) -> list[str]:
    """Every gene of some sets moves by 1.5 standard errors of a typical gene, too little to find most genes alone."""
    base, counted = null_study(draw.study)
    names, logs = names_of(base), np.log2(base.matrix.values + 0.5) if counted else base.matrix.values
    usable = base.matrix.values.mean(axis=1) > (20 if counted else -np.inf)
    rows = one_row_a_gene(names, usable, np.argsort(logs.mean(axis=1), kind="stable"))
    sets = membership_of([built_in(name) for name in BUILT_IN], names, rows)
    sd = np.median((logs[rows] - logs[rows].mean(axis=0)).std(axis=1, ddof=1))
    shift, runs = 1.5 * sd * np.sqrt(1 / draw.cases + 1 / draw.controls), []
    for run in range(PLANTED_RUNS):
        random = np.random.default_rng([15, run])
        study, moved = draw.study_of(random), np.zeros(len(logs), bool)
        chosen = random.choice(
            np.flatnonzero((sets.sizes >= 20) & (sets.sizes <= 200)), PLANTED_SETS, replace=False
        )
        for place in chosen:
            own = np.isin(names.genes, names.genes[sets.rows_of(place)]) & ~moved
            # Reads cannot be added, so a rise is a fall in the controls.
            cells = own, slice(draw.cases) if random.random() < 0.5 else slice(draw.cases, None)
            values = study.matrix.values
            values[cells] = thinned(values[cells], 2**-shift, random) if counted else values[cells] - shift
            moved |= own
        runs.append((draw.analyse(study), sets.names[chosen], moved))
    scores = []
    for (analysis, truth, moved), theirs in zip(runs, peers_lists([run[0] for run in runs]), strict=True):
        test = analysis.set_tests[0]
        listed, untouched = (
            np.array([test.significant, theirs[0]]),
            test.sets.matrix @ moved[test.sets.rows] == 0,
        )
        found = listed[:, np.isin(test.sets.names, truth)].sum(axis=1) / PLANTED_SETS
        scores.append([*found, *(listed[:, untouched].sum(axis=1) / np.maximum(listed.sum(axis=1), 1))])
    return [*draw.cells, f"{shift:.2f}", *(f"{score:.2f}" for score in np.mean(scores, axis=0))]


def section(folder: Path) -> str:
    nulls, shifts = on_all_cores(shuffled, [*MAIN, *OTHERS]), on_all_cores(planted, PLANTED)
    return text(nulls, on_all_cores(other_question, QUESTIONS), shifts)


def text(nulls: list, questions: list, shifts: list) -> str:
    return f"""
## Pathways

When the groups did not differ, MixSieve seldom listed a gene set. camera and over-representation, the test of most web tools,
often did. MixSieve found at least as many planted sets as fry, but with three samples a group neither found many.

Here † marks the studies that played no part in the design of the [set test](../../docs/methods.md#gene-sets). The peers are limma's
fry and camera as they come, after voom for counts, and over-representation among the 300 best genes. They get the same
sets and the same row of each gene, and are adjusted by Benjamini and Hochberg's method.

### Sets under shuffled labels

Every listed set is false here. The table gives the share of {RUNS} runs that list any. The peers are slow, so they ran only on some
rows, with Hallmark and Reactome, in the first {PEER_RUNS} runs.

{table(["samples", "size", "MixSieve, all sets", "MixSieve, Hallmark and Reactome", *PEERS], nulls)}

Other designs were tried on 12 leukemia arrays with all sets, in {OTHER_RUNS} runs.

{table(["question", "runs that list any set"], questions)}

### Planted sets

In each of {PLANTED_RUNS} runs, all genes of {PLANTED_SETS} built-in sets move by 1.5 standard errors of a typical gene. All built-in sets are
tested. *Found* is the share of the planted sets that are listed. *False* is the share of the list that has no moved gene.

{table(["samples", "size", "log2 shift", "found", "fry's", "false", "fry's"], shifts)}
"""
