"""The report's tables, as text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mixsieve.analysis import Analysis, over_representation
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.components import of_signal
from mixsieve.analysis.follow_up import SAMPLES, FollowUp
from mixsieve.analysis.tables import calls, one_group_of
from mixsieve.data.matrix import texts
from mixsieve.filtering import Signal
from mixsieve.mixture import MixtureFit
from mixsieve.narrative.components import component_names
from mixsieve.narrative.sizes import as_share, unit_of
from mixsieve.report.labels import gene_names
from mixsieve.report.result_plots import TOP_GENES, top_genes
from mixsieve.report.shortening import shortened
from mixsieve.support.numeric import Integers, Texts
from mixsieve.support.text import Noun, capitalised, with_minus

LEAST_SHARE = 1e-300
"""A smaller p-value may have become 0, so only this limit is shown."""

# More would not fit on the page. results.tsv has them all.
_MOST_CHOSEN, _MOST_BEST = 50, 6
_PLANNED = 3, 4, 5, 6, 8, 10, 12, 15, 20


@dataclass(frozen=True)
class TextColumn:
    header: str
    cells: list[str]
    kind: str = "number"
    """Its class in the page's style sheet."""
    opens: Sequence[str] = ()
    """What a click on each cell shows, where the script runs: a kind of thing, and its place in the data."""


def overview_table(analysis: Analysis) -> list[TextColumn]:
    """A row for each comparison."""
    each = analysis.comparisons

    def counted(header: str, numbers: Sequence[int | None], kind: str = "number") -> TextColumn:
        return TextColumn(header, ["–" if number is None else f"{number:,}" for number in numbers], kind)

    def going(sign: int) -> list[int | None]:
        return [
            int((one.significant & (sign * one.log2_fold_change > 0)).sum())
            if one.hypothesis.signed
            else None
            for one in each
        ]

    columns = [
        TextColumn(
            "Comparison", [one.short_name for one in each], "id", opening("comparison", range(len(each)))
        ),
        counted("Tested", [int(one.tested.sum()) for one in each], "number minor"),
    ]
    if not analysis.comparison.adjustment:
        return columns
    columns += [
        counted("Significant", [one.discoveries for one in each], "number key"),
        counted("▲ Up", going(1)),
        counted("▼ Down", going(-1)),
    ]
    if analysis.set_tests:
        found = [int(test.significant.sum()) for test in analysis.set_tests]
        columns.append(counted("Gene sets", found, "number minor"))
    firsts = [", ".join(best_names(analysis, one)[:4]) for one in each]
    return [*columns, TextColumn("The list starts with", firsts, "about")]


def component_table(
    analysis: Analysis, signal: Signal, fit: MixtureFit, comparison: Comparison | None
) -> list[TextColumn]:
    """It counts genes, and leaves out the curves' areas: a broad curve can be large, and be no gene's best."""
    components, mixture = of_signal(signal, fit), fit.mixture
    component, names = components.member, component_names(analysis, components)
    members = [component == number for number in range(1, mixture.k + 1)]
    columns = [
        TextColumn("Component", [f"{number}, {name}" for number, name in enumerate(names, 1)], "text"),
        TextColumn("Mean", [formatted(mean, ".4g") for mean in mixture.means]),
        TextColumn("SD", [formatted(sd, ".3g") for sd in mixture.sds]),
        TextColumn(analysis.noun("Genes that it fits best"), [f"{genes.sum():,}" for genes in members]),
    ]
    if not analysis.selection.kept[analysis.signal.usable].all():
        columns.append(
            TextColumn(
                analysis.noun("Genes kept"),
                [f"{analysis.selection.kept[genes].sum():,}" for genes in members],
            )
        )
    if comparison:
        weights, found = comparison.by_component(component, mixture.k)
        if comparison.weight is not None:
            columns.append(TextColumn("Mean weight", [f"{w:.2f}" if w == w else "–" for w in weights]))
        if comparison.adjustment:
            columns.append(TextColumn("Significant", [f"{number:,}" for number in found]))
    return columns


def pattern_summary(analysis: Analysis) -> list[TextColumn]:
    if not (patterns := analysis.gene_patterns):
        return []
    each = patterns.each
    columns = [
        TextColumn(
            "Pattern",
            [f"{one.number}. {one.shape}" for one in each],
            "text",
            opening("pattern", range(len(each))),
        ),
        TextColumn(analysis.noun("Genes"), [f"{len(one.rows):,}" for one in each]),
        TextColumn(
            "Strongest", [", ".join(gene_names(analysis, one.strongest[:5])) for one in each], "about"
        ),
    ]
    if analysis.set_tests:
        found = (over_representation(analysis, patterns.genes(one)) for one in each)
        titles = ["; ".join(sets.sets.titles[sets.distinct[:2]]) for sets in found]
        columns.append(TextColumn("Most over-represented", titles, "text"))
    return columns


def factor_table(analysis: Analysis) -> list[TextColumn]:
    hidden_factors = analysis.hidden_factors
    columns = [
        TextColumn("Factor", [str(number + 1) for number in range(len(hidden_factors))], "text"),
        TextColumn("Share of the noise", [f"{each.variance_share:.0%}" for each in hidden_factors]),
        TextColumn("Follows", [each.follows for each in hidden_factors], "text"),
    ]
    removed = [each.scores.alignment.removed for each in analysis.comparisons if each.scores.alignment]
    if removed:
        header = "Taken out, least to most over the comparisons" if removed[1:] else "Taken out"
        ends = np.column_stack([np.min(removed, axis=0), np.max(removed, axis=0)])[: len(hidden_factors)]
        cells = [" to ".join(dict.fromkeys(f"{share:.0%}" for share in pair)) for pair in ends]
        columns.append(TextColumn(header, cells))
    return columns


def top_gene_table(analysis: Analysis, comparison: Comparison) -> list[TextColumn]:
    rows = top_genes(comparison, TOP_GENES)
    columns = _named(analysis, rows)
    numbers = [
        ("Log2 fold change", comparison.log2_fold_change, change_format(comparison), "number"),
        ("Mean log2", comparison.effects.mean, ".2f", "number minor"),
    ]
    if comparison.adjustment is None:
        numbers.append(("Statistic", comparison.statistic, ".2f", "number"))
    else:
        numbers += [
            ("P-value", comparison.p_value, ".1e", "number minor"),
            ("Q-value", comparison.q_value, ".1e", "number"),
        ]
    columns += [
        TextColumn(name, [formatted(x, form) for x in values[rows]], kind)
        for name, values, form, kind in numbers
    ]
    return [
        *columns,
        *([_calls(comparison, rows)] if comparison.adjustment else []),
        *_habits(analysis, rows),
    ]


def top_one_group_table(analysis: Analysis, comparison: Comparison) -> list[TextColumn]:
    """The first of the genes that one group has and another lacks."""
    rows, found = one_group_of(analysis, comparison)
    top = slice(TOP_GENES)
    seen = zip(found["samples_seen"][top], found["samples"][top], strict=True)
    return [
        *_named(analysis, rows[top]),
        TextColumn("Seen in", analysis.display.names(found["seen_in"][top]), "text"),
        TextColumn("Samples", [f"{some} of {all_}" for some, all_ in seen]),
        TextColumn("Stray values", [str(strays) for strays in found["stray_values"][top]], "number minor"),
        TextColumn("Mean log2", [formatted(mean, ".2f") for mean in found["mean_log2"][top]], "number minor"),
        TextColumn("Q-value", [formatted(q, ".1e") for q in found["q_value"][top]]),
    ]


def chosen_gene_table(analysis: Analysis, comparison: Comparison) -> list[TextColumn]:
    """The first of the chosen genes, in the user's order."""
    rows, form = analysis.gene_choice.rows[:_MOST_CHOSEN], change_format(comparison)
    changes = np.where(comparison.tested[rows], comparison.log2_fold_change[rows], np.nan)
    columns = [*_named(analysis, rows), TextColumn("Log2 fold change", [formatted(x, form) for x in changes])]
    columns += _intervals(comparison, rows)
    if comparison.adjustment:
        columns += [
            TextColumn("Q-value", [formatted(x, ".1e") for x in comparison.q_value[rows]]),
            _calls(comparison, rows),
        ]
    return [*columns, *_habits(analysis, rows)]


def power_table(plan: FollowUp) -> list[TextColumn]:
    shown = np.isin(SAMPLES, _PLANNED)
    return [
        TextColumn(capitalised(unit_of(plan)), [str(size) for size in SAMPLES[shown]]),
        *(
            TextColumn(f"{fold:g}-fold changes found", [as_share(each) for each in found[shown]])
            for fold, found in plan.found.items()
        ),
    ]


def _intervals(comparison: Comparison, rows: Integers) -> list[TextColumn]:
    form, (low, high) = change_format(comparison), comparison.interval
    cells = [
        f"{formatted(low[row], form)} to {formatted(high[row], form)}" if comparison.tested[row] else "–"
        for row in rows
    ]
    return [TextColumn("95% CI", cells, "number minor")] if comparison.sizes else []


def best_names(analysis: Analysis, comparison: Comparison) -> list[str]:
    """Those of the first significant genes, each once."""
    rows = top_genes(comparison, TOP_GENES)
    names = dict.fromkeys(analysis.names.labels[rows[comparison.significant[rows]]])
    return [shortened(name, 30) for name in names][:_MOST_BEST]


def _named(analysis: Analysis, rows: Integers) -> list[TextColumn]:
    names, opens = analysis.names, opening("gene", analysis.comparison.id_order[rows])
    labels = [shortened(gene, 40) for gene in names.labels[rows]]
    columns = [TextColumn(analysis.noun("Gene"), labels, "id", opens)]
    if (names.labels[rows] != names.ids[rows]).any():
        columns.append(TextColumn("ID", [shortened(gene, 40) for gene in names.ids[rows]], "code"))
    if about := descriptions(analysis):
        columns.append(TextColumn(about[0], [shortened(cell, 70) for cell in about[1][rows]], "about"))
    return columns


def descriptions(analysis: Analysis) -> tuple[str, Texts] | None:
    """The one column that says what each gene is. More would not fit on the page, and `results.tsv` has them all."""
    names = analysis.names
    if any(names.descriptions):
        return "Name", names.descriptions
    for header, cells in analysis.study.annotations.items():
        if header != names.symbol_header:
            return header, texts(cell or "" for cell in cells)
    return None


def opening(kind: str, places: Iterable[int]) -> list[str]:
    return [f"{kind} {place}" for place in places]


def _habits(analysis: Analysis, rows: Integers) -> list[TextColumn]:
    shares = analysis.often_changes
    return (
        [] if shares is None else [TextColumn("Often changes", [formatted(x, ".2f") for x in shares[rows]])]
    )


def _calls(comparison: Comparison, rows: Integers) -> TextColumn:
    return TextColumn("Significant", gene_calls(comparison)[rows].tolist(), "call")


def gene_calls(comparison: Comparison) -> Texts:
    return calls(comparison, "▲ up", "▼ down", "not tested")


def change_format(comparison: Comparison) -> str:
    """A slope can be tiny in any unit, and the change of an F-test has no sign."""
    digits = "#.3g" if comparison.hypothesis.kind == "trend" else ".2f"
    return f"+{digits}" if comparison.hypothesis.signed else digits


def tally(said: Texts, noun: Noun) -> list[TextColumn]:
    """How many genes had each outcome, the most common first."""
    found = sorted(Counter(said.tolist()).items(), key=lambda each: (-each[1], each[0]))
    return [
        TextColumn("Outcome", [capitalised(outcome) for outcome, _ in found], "text"),
        TextColumn(noun("Genes"), [f"{genes:,}" for _, genes in found]),
        TextColumn("Share", [f"{genes / len(said):.1%}" for _, genes in found]),
    ]


def formatted(value: float, form: str) -> str:
    if np.isnan(value):
        return "–"
    if form.endswith("e") and value <= LEAST_SHARE:
        return with_minus(f"<{LEAST_SHARE:g}")
    if form.endswith("e") and value >= 0.001:
        form = "#.2g"
    return with_minus(format(value, form))
