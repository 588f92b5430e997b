"""The tables of the sample checks, as text for the report and the app."""

import numpy as np

from mixsieve.analysis.checking import SampleChecks
from mixsieve.analysis.flags import WORDINGS, Kind
from mixsieve.analysis.showing import rewording
from mixsieve.model.display import Display
from mixsieve.narrative.checks import checks_step, unchecked
from mixsieve.report.check_plots import components_follow
from mixsieve.report.plots import GENES
from mixsieve.report.readable import cell_names
from mixsieve.report.shortening import shortened
from mixsieve.report.tables import TextColumn
from mixsieve.support.text import Noun, capitalised, with_minus

MOST_ROWS = 24

_MEASURES = {
    "distance": (
        "Distance",
        ".1f",
        "How much it differs from the samples most like it, as a mean square. 1 is usual.",
    ),
    "correlation": ("Correlation", ".3f", "With the genes' medians over all samples."),
    "library_size": ("Library size", ",.0f", "Its total count."),
    "genes_detected": (
        "Genes detected",
        ",.0f",
        "The genes with a value; for counts and intensities, above 0.",
    ),
    "missing_values": ("Missing", ",.0f", "The genes with no value."),
    "rle_median": ("RLE median", "z.2f", "Its median log2 ratio to the genes' medians. It should be near 0."),
    "rle_iqr": ("RLE spread", ".2f", "The interquartile range of those ratios."),
    "nuse_median": ("NUSE", ".3f", "How badly its probes fit the RMA model. 1 is usual."),
}


def measure_columns(checks: SampleChecks, *, noun: Noun = GENES) -> list[tuple[TextColumn, str]]:
    """The measures that the samples have, each with what it means. There is a cell for each of `checks.samples`."""
    columns = []
    for name, (header, form, meaning) in _MEASURES.items():
        values = checks.measures[name]
        if np.nan_to_num(values).any():
            cells = [with_minus(format(x, form)) if x == x else "" for x in values.tolist()]
            columns.append((TextColumn(noun(header), cells), noun(meaning)))
    return columns


def _sample_table(checks: SampleChecks, noun: Noun, display: Display) -> list[TextColumn]:
    """The flagged samples, then the others; of a large study, those of them that are most remote."""
    places = {name: place for place, name in enumerate(checks.samples)}
    others = [name for name in display.ordered(checks.samples) if name not in checks.by_sample]
    if len(checks.samples) > MOST_ROWS:
        others.sort(key=lambda name: -np.nan_to_num(checks.remoteness[places[name]]))
    names = [*(name for name in checks.by_sample if name in places), *others][:MOST_ROWS]
    rows, design = [places[name] for name in names], checks.design
    shown = cell_names(design, display)
    groups = [shown[cell] for cell in design.cells.labels]
    columns = [TextColumn("Sample", [shortened(display.name(name), 40) for name in names], "id")]
    if display.names(names) != names:
        columns.append(TextColumn("In the files", [shortened(name, 40) for name in names], "id"))
    if any(groups):
        columns.append(TextColumn("Group", [shortened(groups[row]) for row in rows], "text"))
    if checks.flags:
        columns.append(TextColumn("Flag", [checks.titles(name) for name in names], "text"))
    measures = measure_columns(checks, noun=noun)
    return columns + [TextColumn(each.header, [each.cells[row] for row in rows]) for each, _ in measures]


def _follow_table(checks: SampleChecks, noun: Noun, display: Display) -> list[TextColumn]:
    names, shares, follows = ([line[place] for line in components_follow(checks)] for place in range(3))
    return [
        TextColumn("Principal component", names, "text"),
        TextColumn("Share of the variance", shares),
        TextColumn("Follows", [rewording(display)(noun(text)).replace("`", "") for text in follows], "text"),
    ]


def checks_content(checks: SampleChecks, noun: Noun, display: Display = Display()) -> dict[str, object]:
    """What the report's `checks.html` prints."""
    shown = rewording(display)
    return {
        "flags": [
            (WORDINGS[kind], list(map(shown, said))) for kind in WORDINGS if (said := _findings(checks, kind))
        ],
        "summary": capitalised(shown(checks_step(checks).summary)),
        "gaps": [capitalised(gap) for gap in unchecked(checks)] if checks.flags else [],
        "samples": len(checks.samples),
        "table": _sample_table(checks, noun, display),
        "components": _follow_table(checks, noun, display),
        "meanings": [(column.header, meaning) for column, meaning in measure_columns(checks, noun=noun)],
    }


def _findings(checks: SampleChecks, kind: Kind) -> list[str]:
    said = list(dict.fromkeys(flag.finding for flag in checks.flags if flag.kind == kind))
    return said if len(said) <= MOST_ROWS else [*said[:MOST_ROWS], "`sample_checks.tsv` has the others."]
