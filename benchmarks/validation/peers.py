"""The default beside R's methods: discoveries on real studies, and sensitivity on planted effects."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from harness import r_numbers
from pages import table
from validation.studies import leukemia, one_group, open_study, planted_effect

import mixsieve
from mixsieve import Analysis
from mixsieve.evaluation import Scenario
from mixsieve.evaluation.simulation import CONTRAST

PEERS = ("t", "limma-trend", "t after LV 50%", "IHW: t, LV", "IHW: trend, S")
RUNS = 20


def section(folder: Path) -> str:
    studies = {
        "leukemia": (leukemia(), "BCR/ABL", "NEG"),
        "Armstrong": (open_study("u95/armstrong_rma"), "ALL", "MLL"),
        "GSE9601": (open_study("u95/chan_GSE9601_rma"), "HCMV", "HCMV_LY"),
        "GSE3585": (open_study("u133/GSE3585"), "disease", "control"),
        "GSE4183": (open_study("u133/GSE4183"), "disease", "control"),
    }
    unseen = {
        "GSE1297": (open_study("u133/GSE1297"), "disease", "control"),
        "GSE6956C, unpaired": (open_study("u133/GSE6956C"), "disease", "control"),
        "CLL": (open_study("u95/cll_gcrma"), "progres.", "stable"),
        "Karaman": (open_study("u95/karaman_mas5"), "human", "bonobo"),
    }
    rows, ratios = [], []
    for name, (study, *contrast) in (studies | unseen).items():
        analysis = mixsieve.compare(study, contrast=tuple(contrast))
        theirs = _peers([analysis], [np.zeros(len(study.matrix.ids), bool)])[0, :, 0].astype(int)
        ours = analysis.comparison.discoveries
        ratios.append(ours / theirs.max() if theirs.max() else np.nan)
        rows.append(
            [
                f"{name}, {' v '.join(contrast)}",
                *theirs,
                f"**{ours}**",
                f"{ratios[-1]:.2f}".replace("nan", ""),
            ]
        )
    return f"""
## Beside the peers

Discoveries at 5% FDR. S is the mean and LV the log variance; the last column is the default over the best peer,
which differs from study to study. The weights were designed with the first five studies in view, and the
geometric mean of their ratios is {np.exp(np.log(ratios[: len(studies)]).mean()):.2f}.
On GSE1297 a strong hidden pattern switches the weights off, and the default loses.

{table(["study", *PEERS, "default", "ratio"], rows)}

Sensitivity (and FDP) with effects planted in the 42 NEG leukemia arrays as above, over {RUNS} runs:

{table(["a group", *PEERS, "default"], map(_planted_row, (3, 5, 20)))}
"""


def _planted_row(per_group: int) -> list[object]:
    arrays = one_group(leukemia(), "NEG")
    scenario = Scenario(
        null_arrays=arrays, per_group=per_group, changed=0.1, effect=planted_effect(arrays, per_group)
    )
    studies, truths = zip(
        *(scenario.draw(np.random.default_rng([1, run])) for run in range(RUNS)), strict=True
    )
    analyses = [mixsieve.compare(study, contrast=CONTRAST, scale="log2") for study in studies]
    ours = [
        [[a.comparison.discoveries, (a.comparison.significant & t).sum()]]
        for a, t in zip(analyses, truths, strict=True)
    ]
    found, true = np.concatenate([_peers(analyses, truths), ours], axis=1).T
    reached, false = true.mean(axis=1) / truths[0].sum(), ((found - true) / np.maximum(found, 1)).mean(axis=1)
    return [per_group, *(f"{share:.3f} ({error:.3f})" for share, error in zip(reached, false, strict=True))]


def _peers(analyses: Sequence[Analysis], truths: Sequence[np.ndarray]) -> np.ndarray:
    """Discoveries and true discoveries among the tested genes: (analyses, peers, 2)."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.txt") for number in range(len(analyses))]
        for file, analysis, truth in zip(files, analyses, truths, strict=True):
            cases = analysis.design.groups.has(analysis.design.contrasts[0][0])
            values = analysis.expression.values
            rows = np.column_stack([truth, values[:, cases], values[:, ~cases]])
            np.savetxt(file, rows[analysis.comparison.tested], "%.10g")
        return np.reshape(r_numbers("discoveries.R", str(cases.sum()), *files), (len(files), len(PEERS), 2))
