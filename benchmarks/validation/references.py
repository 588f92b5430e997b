"""References: hits in tiny experiments and false alarms, through `compare` and beside R's limma-trend."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, compress
from pathlib import Path

import numpy as np
import pandas as pd
from harness import DATA
from pages import table
from validation.reference_cases import Case, Draws, compared_values, limma_trend
from validation.reference_paper import paper_figures
from validation.studies import STUDIES, public_study

from mixsieve.analysis import Study, analyse
from mixsieve.evaluation.subsample_growth import with_built_reference
from mixsieve.fdr import q_values
from mixsieve.model import Design, fit_model
from mixsieve.preparation import prepare
from mixsieve.preparation.copies import first_copies
from mixsieve.stats.scores import student

# The U95 test studies of the GMixBayes figures: each one's matrix, sheet and contrast.
U95 = {
    "Singh": ("singh_mas", "singh_mas", ("tumor", "normal")),
    "Leukemia": ("all_rma", "leukemia79", ("BCR/ABL", "NEG")),
    "Armstrong": ("armstrong_rma", "armstrong_rma", ("ALL", "MLL")),
    "Gordon": ("gordon_mas", "gordon_mas", ("mesothelioma", "adenocarcinoma")),
    "Karaman": ("karaman_mas5", "karaman_mas5", ("human", "bonobo")),
}
# Every study that leaves 4 samples a group undrawn is tested. The others serve in the references alone.
PLUS_2 = ("GSE1145", "GSE14924_CD4", "GSE19420", "GSE38666_stroma", "GSE4183", "GSE22780", "GSE24739_G1")
U133A = ("GSE1297", "GSE6956C")
SMALL, TOP, THINNED = (2, 3), 50, 3


def section(folder: Path, draws: Draws | None = None) -> str:
    """The section's Markdown. Its figures are saved in `folder`, and linked as `images/NAME.png`."""
    draws = draws or Draws()
    names = [path.name.removesuffix(".tsv.gz") for path in sorted((DATA / "u95").glob("*.tsv.gz"))]
    compendium, u95 = {name: _load(name, name) for name in names}, {}
    for title, (matrix, sheet, contrast) in U95.items():
        u95[title] = Case(with_built_reference(_load(matrix, sheet), _all_but(compendium, matrix)), contrast)
    rows = [
        row
        for platform, cases in chain([("U95", u95.items())], _other_platforms())
        for row in _rows(platform, cases, draws)
    ]
    mapped = {title: case.mapped() for title, case in u95.items()}
    parts = [
        "## References for tiny experiments",
        "At 3 v 3 on two array platforms and in yeast, a reference put more of the true top genes first than the moderated t did. It lost on\n"
        "the two faint U133A studies, on sex differences in counts (Pickrell), and in some single studies. At 2 v 2 it gained less or\n"
        "nothing, and on arrays it gave a false list more often than limma-trend.",
        "Each study is tested against a reference of the other studies of its platform. The U133A studies use that of Plus 2, whose\n"
        "probe sets include theirs. Pickrell's is the airway study, and yeast's is the other half of its own libraries. Of the U133\n"
        "probe sets, every third is used. The test's constants were chosen on U95, and Plus 2 decided which of its terms to keep.\n"
        "U133A and the counts had no part in either.",
        f"- **Hits** are how many of the top {TOP} genes of a small draw are also in the top {TOP} by |t| of the samples that were not\n"
        f"  drawn, averaged over {draws.default} draws. They are given with a reference, for the moderated t, and for the published GMixBayes\n"
        "  test. Below about 2 hits, a ratio is mostly chance.\n"
        "- **Genes** are the numbers listed in those draws, with the reference and without.\n"
        f"- **False lists** are the share of {draws.null} random splits of one biological group that listed any gene, with the reference and\n"
        "  by limma-trend with Benjamini and Hochberg's adjustment. Such splits can differ by chance in hidden factors, such as sex.",
        *(
            part
            for size in SMALL
            for part in (f"### {size} v {size}", table(_HEADERS, [row[1:] for row in rows if row[0] == size]))
        ),
        *paper_figures(Path(folder), mapped, _all_but(compendium, "all_rma"), draws),
    ]
    return "\n\n".join(parts) + "\n"


def _all_but(studies: dict[str, Study], name: str) -> list[Study]:
    return [study for other, study in studies.items() if other != name]


def _other_platforms() -> Iterator[tuple[str, Iterable[tuple[str, Case]]]]:
    """References are built as they are needed."""
    kept = sorted(public_study(f"u133/{PLUS_2[0]}").matrix.ids)[::THINNED]

    def thinned(name: str) -> Study:
        study = public_study(f"u133/{name}")
        return Study(study.matrix.take_rows(pd.Index(study.matrix.ids).isin(kept)), study.sheet)

    plus_2 = {name: thinned(name) for name in PLUS_2}
    for platform, names in (("Plus 2", PLUS_2[:-1]), ("U133A", U133A)):
        built = ((name, with_built_reference(thinned(name), _all_but(plus_2, name))) for name in names)
        yield platform, ((name, Case(study, ("disease", "control"))) for name, study in built)
    pickrell = with_built_reference(STUDIES["Pickrell"].study, [STUDIES["airway"].study])
    yeast = STUDIES["yeast"]
    good = sorted(set(yeast.study.matrix.samples) - set(yeast.settings.exclude))
    halves = with_built_reference(yeast.study.only(good[::2]), [yeast.study.only(good[1::2])])
    cases = {
        "Pickrell": Case(pickrell, ("male", "female"), "counts"),
        "Yeast": Case(halves, yeast.contrast, "counts"),
    }
    yield "counts", cases.items()


def _load(matrix: str, sheet: str) -> Study:
    """In log2 once, so that every draw gets the whole study's transform. A copied array is kept once."""
    study = public_study(f"u95/{matrix}", f"u95/{sheet}")
    columns = np.arange(len(study.matrix.samples))
    study = study.only(
        list(compress(study.matrix.samples, first_copies(study.matrix.values, columns) == columns))
    )
    logs = prepare(study.matrix)
    return Study(replace(study.matrix, samples=logs.samples, values=logs.values), study.sheet)


_HEADERS = [
    "study",
    "hits",
    "moderated t",
    "GMixBayes",
    "÷ moderated t",
    "genes",
    "without",
    "false lists",
    "limma-trend",
]


def _rows(platform: str, cases: Iterable[tuple[str, Case]], draws: Draws) -> Iterator[list]:
    """Each study's, and their mean. A row starts with its size."""
    found = {
        title: np.array([[*_real(case, size, draws), *_null(case, size, draws)] for size in SMALL])
        for title, case in cases
    }
    for title, numbers in (found | {f"**{platform}, mean**": np.mean(list(found.values()), axis=0)}).items():
        for size, (ours, plain, published, genes, without, *lists) in zip(SMALL, numbers, strict=True):
            hits = [f"{x:.1f}" for x in (ours, plain, published)] + [f"{ours / plain:.2f}" if plain else ""]
            print(
                row := [size, title, *hits, f"{genes:.0f}", f"{without:.0f}", *(f"{x:.0%}" for x in lists)],
                flush=True,
            )
            yield row


def _real(case: Case, size: int, draws: Draws) -> np.ndarray:
    """Mean hits with the reference, of the moderated t and of GMixBayes; then the discoveries with it and without."""
    settings, random, found = case.settings, np.random.default_rng([2010, size]), []
    whole = analyse(case.study, replace(settings, test="t", weights="none"))
    values = pd.DataFrame(whole.expression.values, columns=whole.expression.samples)
    for _ in range(draws.default):
        drawn = [random.choice(group, size, replace=False) for group in case.groups]
        rest = [sorted(set(group) - set(own)) for group, own in zip(case.groups, drawn, strict=True)]
        design = Design.of_groups("a" * len(rest[0]) + "b" * len(rest[1]), ("a", "b"))
        t = student(fit_model(values[rest[0] + rest[1]].to_numpy(), design).effects[0]).statistic
        gold = np.argsort(-np.abs(np.where(whole.comparison.tested, t, np.nan)))[:TOP]
        ours = analyse(case.experiment(*drawn), settings)
        without, plain, published = (
            analyse(ours.study, replace(settings, test=test, weights=weights), previous=ours).comparison
            for test, weights in (("adjusted", "auto"), ("moderated", "none"), ("gmixbayes", "none"))
        )
        hits = [(each.rank[gold] <= TOP).sum() for each in (ours.comparison, plain, published)]
        found.append([*hits, ours.comparison.discoveries, without.discoveries])
    return np.mean(found, axis=0)


def _null(case: Case, size: int, draws: Draws) -> tuple[float, float]:
    random, ours, experiments = np.random.default_rng([2004, size]), [], []
    # In a small group, the splits would repeat each other.
    groups = [group for group in case.groups if len(group) >= min(16, max(map(len, case.groups)))]
    for draw in range(draws.null):
        study = case.experiment(*random.choice(groups[draw % len(groups)], (2, size), replace=False))
        analysis = analyse(study, case.settings)
        ours.append(analysis.comparison.discoveries > 0)
        experiments.append(compared_values(analysis))
    return np.mean(ours), np.mean([q_values(p[~np.isnan(p)]).min() <= 0.05 for p in limma_trend(experiments)])
