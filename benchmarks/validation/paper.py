"""The filtering paper's figures and numbers, from this code."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import DATA
from pages import table
from validation.studies import leukemia, public_study

import mixsieve
from mixsieve import Settings
from mixsieve.evaluation import Scenario, against_truth, read_truth, simulate, sweep
from mixsieve.report import evaluation_plots as plots
from mixsieve.report.figures import render
from mixsieve.report.mixture_plots import mixture_plot
from mixsieve.report.plots import Plot

# The K that the paper must have used, and its percentages for top3 and k-means.
PUBLISHED = {
    "leukemia_mean": (5, 26.2, 98.2),
    "leukemia_linear_variance": (5, 27.7, 62.5),
    "leukemia_log_variance": (2, 0, 48.35),
    "rat_means": (6, 51.3, 70.1),
}
HEADER = ("signal", "K", "top3: paper", "here", "kmeans: paper", "here", "K by BIC", "top3", "kmeans", "auto")
RUNS = 50


def section(folder: Path) -> str:
    def figure(name: str, plot: Plot) -> str:
        (folder / f"{name}.png").write_bytes(render(plot, ["png"], dpi=90)["png"])
        return f"![{plot.title}](images/{name}.png)"

    rat = mixsieve.filter_genes(DATA / "signals" / "rat_means.tsv", rule="kmeans", k=6)
    simulated = simulate(Scenario(), runs=RUNS, methods=["default", "t", "S_50", "V_50", "AS", "AV"])
    summary = simulated.summary_table()
    simulated_rows = zip(
        summary["method"],
        *(summary[name].round(3) for name in ("sensitivity", "false_discovery_proportion", "auc")),
        strict=True,
    )

    spike, settings = (
        public_study("truth/golden_spike"),
        Settings(contrasts=(("spike", "control"),), normalize="none"),
    )
    plain = replace(settings, test="t", weights="none")
    truth, _ = read_truth(DATA / "truth" / "golden_spike.truth.tsv", spike.matrix)
    spiked = against_truth(spike, settings, truth)
    ranking = spiked.summary_table()
    spiked_rows = zip(
        ranking["method"],
        *(ranking[name].round(3) for name in ("auc", "best_f1", "false_discovery_proportion")),
        strict=True,
    )

    cuts = sweep(leukemia(), replace(plain, contrasts=(("BCR/ABL", "NEG"),)))
    alv = next(p.discoveries for p in cuts.points if (p.signal, p.rule) == ("log-variance", "kmeans"))
    return f"""
## The filtering paper, redrawn

MixSieve's mixture filters come from Marczyk et al. (2013). With the paper's number of components (K), its rules `top3` and
`kmeans` remove nearly the same shares of genes here. With the K that MixSieve chooses by the Bayesian information criterion (BIC),
the shares can be very different.

The table gives the percentages of genes removed, first at the paper's K and then at MixSieve's. The paper had 83 leukemia arrays,
and the public set has 79. The figures are numbered as in the paper, and [Evaluating methods](../../docs/evaluating.md) explains the methods' names
and scores.

{table(HEADER, map(_signal_row, PUBLISHED))}

**Figure 1.** The rat means at the paper's K, cut by k-means.

{figure("paper-mixture", mixture_plot(rat))}

**Figure 2.** The clumpy simulation, 5 v 5, over {RUNS} runs. It is a reconstruction, since the paper does not give
all of its parameters. The paper found K = 3 for the means in 92% of runs and K = 4 for the variances in 85%, and
AS to be the best filter. Here the commonest K is {_commonest_k("mean")} for the means and
{_commonest_k("linear-variance")} for the variances.

{figure("paper-simulation", plots.sensitivity_curves(simulated))}

{table(["method", "sensitivity", "FDP", "AUC"], simulated_rows)}

**Figures 3 and 4.** The Golden Spike set (Choe et al. 2005) stands in for the paper's Platinum set. Its unchanged
genes do not have uniform p-values, so no method keeps its FDR here, and only the ranking counts. Nearly all of
them are unspiked, which flatters a cut on the mean: such cuts beat the default.

{figure("paper-spike", plots.sensitivity_curves(spiked))}

{figure("paper-f1", plots.sweep_plot(sweep(spike, plain, truth=truth), f1=True))}

{table(["method", "AUC", "best F1", "FDP"], spiked_rows)}

**Figure 5.** Leukemia. The paper's best adaptive filter was k-means on the log variance, which finds {alv} here;
its PVAC found 290.

{figure("paper-sweep", plots.sweep_plot(cuts))}
"""


def _signal_row(name: str) -> list[object]:
    k, top3, kmeans = PUBLISHED[name]
    path = DATA / "signals" / f"{name}.tsv"

    def removed(rule: str, k: int | None = None) -> str:
        return f"{mixsieve.filter_genes(path, rule=rule, k=k).selection.removed_percent:.1f}"

    free = [mixsieve.filter_genes(path).mixture.k, *map(removed, ("top3", "kmeans", "auto"))]
    return [name.replace("_", " "), k, top3, removed("top3", k), kmeans, removed("kmeans", k), *free]


def _commonest_k(signal: str) -> str:
    studies = (Scenario().draw(np.random.default_rng([1, run]))[0] for run in range(RUNS))
    found = Counter(mixsieve.filter_genes(study, signal=signal, scale="log2").mixture.k for study in studies)
    ((k, runs),) = found.most_common(1)
    return f"{k} ({runs / RUNS:.0%} of runs)"
