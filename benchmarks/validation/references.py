"""References: hits in tiny experiments and false alarms, through `compare` and beside R's limma-trend."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
from harness import DATA
from pages import table
from validation.reference_cases import Case, Draws, compared_values, limma_trend
from validation.reference_paper import paper_figures
from validation.studies import open_study

from mixsieve.analysis import Analysis, Study, analyse
from mixsieve.evaluation.subsample_growth import with_built_reference
from mixsieve.fdr import q_values
from mixsieve.preparation import prepare
from mixsieve.preparation.copies import first_copies

# Each test study's matrix, sheet and contrast.
TESTS = {
    "Singh": ("singh_mas", "singh_mas", ("tumor", "normal")),
    "Leukemia": ("all_rma", "leukemia79", ("BCR/ABL", "NEG")),
    "Armstrong": ("armstrong_rma", "armstrong_rma", ("ALL", "MLL")),
    "Gordon": ("gordon_mas", "gordon_mas", ("mesothelioma", "adenocarcinoma")),
    "Karaman": ("karaman_mas5", "karaman_mas5", ("human", "bonobo")),
}
SMALL, TOP = (2, 3), 50


def section(folder: Path, draws: Draws | None = None) -> str:
    """The section's Markdown. Its figures are saved in `folder`, and linked as `images/NAME.png`."""
    draws = draws or Draws()
    names = [path.name.removesuffix(".tsv.gz") for path in sorted((DATA / "u95").glob("*.tsv.gz"))]
    compendium, cases = {name: _load(name, name) for name in names}, {}
    for title, (matrix, sheet, contrast) in TESTS.items():
        others = [study for name, study in compendium.items() if name != matrix]
        cases[title] = Case(with_built_reference(_load(matrix, sheet), others), contrast)
    leukemia, whole = cases["Leukemia"], compendium.pop("all_rma")
    rest = sorted(set(whole.matrix.samples).difference(*leukemia.groups))
    same_lab = replace(leukemia, study=with_built_reference(leukemia.study, [whole.only(rest)]))
    mapped = {title: case.mapped() for title, case in cases.items()}
    parts = [
        "## References for tiny experiments",
        "Five Affymetrix U95 studies are each tested against a mixed reference of seven other studies. The leukemia "
        f"study is also tested against a same-lab reference of its {len(rest)} other arrays. The default's constants "
        "were chosen on these same studies, so its lead may be smaller elsewhere.",
        "### Hits",
        f"The gold list is the top {TOP} by |t| on all of a study's samples. Hits are how many of them stand in the "
        f"top {TOP} of a small draw, averaged over {draws.default} draws. *Shuffled* is the default with the "
        f"reference's genes shuffled, over limma-trend, in the first {draws.shuffled} draws. It then falls back on the "
        "test without a reference.",
        "First with every test study quantile-mapped to its reference's distribution, so that all methods and the gold "
        "list see the same values:",
        *_hits(mapped, {}, draws),
        "Then with the studies as they come. Three are MAS 5 or older, with floors and very noisy low values:",
        *_hits(cases, {"Leukemia, same lab": same_lab}, draws),
        *_false_alarms(cases | {"Leukemia, same lab": same_lab}, draws),
        *paper_figures(Path(folder), mapped, list(compendium.values()), draws),
    ]
    return "\n\n".join(parts) + "\n"


def _load(matrix: str, sheet: str) -> Study:
    """In log2 once, so that every draw gets the whole study's transform. A copied array is kept once."""
    study = open_study(f"u95/{matrix}", f"u95/{sheet}")
    columns = np.arange(len(study.matrix.samples))
    study = study.only(
        list(compress(study.matrix.samples, first_copies(study.matrix.values, columns) == columns))
    )
    logs = prepare(study.matrix)
    return Study(replace(study.matrix, samples=logs.samples, values=logs.values), study.sheet)


def _hits(cases: dict[str, Case], extras: dict[str, Case], draws: Draws) -> Iterable[str]:
    rows = []
    for size in SMALL:
        found = {title: _score(case, size, draws) for title, case in cases.items()}
        mean = np.mean(list(found.values()), axis=0)
        shown = (
            found
            | {"**Mean of the five**": mean}
            | {t: _score(case, size, draws) for t, case in extras.items()}
        )
        for title, (default, limma, gmixbayes, shuffled, beside) in shown.items():
            pairs = (default, limma), (default, gmixbayes), (shuffled, beside)
            rows.append([f"{size} v {size}", title, *(f"{x:.1f}" for x in (default, limma, gmixbayes))])
            rows[-1] += [f"{ours / theirs:.2f}" if theirs else "" for ours, theirs in pairs]
    yield table(
        ["size", "study", "default", "limma-trend", "GMixBayes", "÷ limma", "÷ GMixBayes", "shuffled"], rows
    )


def _score(case: Case, size: int, draws: Draws) -> np.ndarray:
    """Mean hits of the default, limma-trend and GMixBayes; then of a shuffled reference, and limma-trend beside it."""
    plain, random = replace(case.settings, rule="none"), np.random.default_rng([2010, size])
    gold = analyse(case.study, replace(plain, test="t")).comparison.order[:TOP]

    def hits(analysis: Analysis) -> int:
        return int((analysis.comparison.rank[gold] <= TOP).sum())

    default, published, shuffled, experiments = [], [], [], []
    for draw in range(draws.default):
        study = case.experiment(*(random.choice(group, size, replace=False) for group in case.groups))
        analysis = analyse(study, case.settings)
        default.append(hits(analysis))
        published.append(hits(analyse(study, replace(plain, test="gmixbayes"), previous=analysis)))
        experiments.append(compared_values(analysis))
        if draw < draws.shuffled:
            wrong = replace(study.match, rows=np.random.default_rng(draw).permutation(study.match.rows))
            shuffled.append(hits(analyse(replace(study, match=wrong), case.settings)))
    limma = [np.isin(np.argsort(p)[:TOP], gold).sum() for p in limma_trend(experiments)]
    return np.array([np.mean(each) for each in (default, limma, published, shuffled, limma[: len(shuffled)])])


def _false_alarms(cases: dict[str, Case], draws: Draws) -> Iterable[str]:
    yield "### False alarms"
    yield (
        f"Each row is {draws.null} splits of one biological group, so no gene differs. A list is a split with any "
        "discovery at 5% FDR; limma-trend's are by Benjamini and Hochberg. Such splits can differ by chance in hidden "
        f"factors, such as a patient's sex. The studies are as they come. "
        f"One split is {100 / draws.null:.1f} points of a row."
    )
    rows = []
    for size in SMALL:
        found = {title: _null(case, size, draws) for title, case in cases.items()}
        rows += [
            [f"{size} v {size}", title, *(f"{x:.1%}" for x in shares)] for title, shares in found.items()
        ]
    headers = ["p < 0.01, default", "p < 0.01, limma-trend", "lists, default", "lists, limma-trend"]
    yield table(["size", "study", *headers], rows)


def _null(case: Case, size: int, draws: Draws) -> np.ndarray:
    random, ours, experiments = np.random.default_rng([2004, size]), [], []
    # In a small group, the splits would repeat each other.
    groups = [group for group in case.groups if len(group) > 15]
    for draw in range(draws.null):
        study = case.experiment(*random.choice(groups[draw % len(groups)], (2, size), replace=False))
        analysis = analyse(study, case.settings)
        result = analysis.comparison
        ours.append([np.mean(result.p_value[result.tested] < 0.01), result.discoveries > 0])
        experiments.append(compared_values(analysis))
    tested = [p[~np.isnan(p)] for p in limma_trend(experiments)]
    theirs = [[np.mean(p < 0.01), q_values(p).min() <= 0.05] for p in tested]
    return np.column_stack([np.mean(ours, axis=0), np.mean(theirs, axis=0)]).ravel()
