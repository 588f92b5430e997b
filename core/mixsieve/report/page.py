"""`report.html`: one page that needs no other file, and the figures that go beside it."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from mixsieve._version import __version__
from mixsieve.analysis import Analysis
from mixsieve.analysis.comparison import Comparison
from mixsieve.analysis.record import references_drawn_on
from mixsieve.analysis.tables import one_group_of
from mixsieve.citations import HOW_TO_CITE
from mixsieve.narrative.brief import short_methods
from mixsieve.narrative.design import design_sentence
from mixsieve.narrative.genes import CREDITS
from mixsieve.narrative.outcomes import outcomes
from mixsieve.narrative.pathways import INDEPENDENCE, reading_advice
from mixsieve.narrative.references import OFTEN_CHANGES, describe_size, is_builtin, study_credits
from mixsieve.narrative.sizes import grant_sentence
from mixsieve.narrative.summary import methods_text, references, summarise
from mixsieve.report import tables
from mixsieve.report.catalogue import tables_of
from mixsieve.report.check_tables import checks_content
from mixsieve.report.drawing_pool import DrawingPool
from mixsieve.report.explorer import explorer_data, rows_with_values
from mixsieve.report.figure_list import FigureEntry, figures_of
from mixsieve.report.figures import natural_size, write_rendered
from mixsieve.report.packing import packed
from mixsieve.report.palette import legible
from mixsieve.report.plots import Drawable, Slot
from mixsieve.report.script import WORDS, script, script_hash
from mixsieve.report.set_section import best_set_table, over_represented_table
from mixsieve.support.messages import in_plain_words, reworded, worded
from mixsieve.support.progress import Progress
from mixsieve.support.text import Noun, count

_PIXELS_A_MM = 3.75


@dataclass(frozen=True)
class Picture:
    entry: FigureEntry
    plot: Drawable
    svg: bytes

    @property
    def widest(self) -> int:
        """In pixels. A small figure that filled the page would have larger text than the others."""
        return round(_PIXELS_A_MM * natural_size(self.plot)[0])

    @property
    def address(self) -> str:
        return "data:image/svg+xml;base64," + b64encode(self.svg).decode()


@contextmanager
def writing_report(analysis: Analysis, folder: Path, pool: DrawingPool, progress: Progress) -> Iterator[None]:
    """Write `report.html` and `figures/` into a folder. The pool draws while the block runs."""
    progress("Drawing the figures", 0)
    plots = ((entry, entry.build()) for entry in figures_of(analysis) if entry.slot)
    started = [(entry, plot, pool.start(plot, analysis.settings.style)) for entry, plot in plots]
    yield
    template, content, pictures = _template(analysis.noun), _content(analysis), []
    for entry, plot, finish in started:
        write_rendered((drawn := finish()).files, folder, entry.name)
        pictures.append(Picture(entry, plot, drawn.svg))
        progress("Drawing the figures", len(pictures) / len(started))

    def in_slot(slot: Slot, place: int | None = None) -> list[Picture]:
        return [each for each in pictures if each.entry.slot == slot and place in (None, each.entry.place)]

    (folder / "report.html").write_bytes(template.render(content, slot=in_slot).encode(errors="replace"))


@lru_cache(maxsize=1)
def _template(noun: Noun) -> Template:
    """The noun rewrites the templates before they are filled, so it never sees the user's data."""
    folder = files("mixsieve.report") / "templates"
    environment = Environment(
        loader=FunctionLoader(lambda name: noun((folder / name).read_text(encoding="utf-8"))),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "names": _with_names,
        "thousands": "{:,}".format,
        "count": count,
        "legible": legible,
    }
    environment.filters["noun"] = partial(reworded, change=noun)
    return environment.get_template("report.html")


def _content(analysis: Analysis) -> dict[str, Any]:
    compared = bool(analysis.comparisons)
    return {
        "version": __version__,
        "script": Markup(script()),
        "script_hash": script_hash(),
        "words": json.dumps({key: analysis.noun(text) for key, text in WORDS.items()}),
        "packed": compared and Markup(packed(explorer_data(analysis))),
        "with_values": compared and len(rows_with_values(analysis)),
        "overview": len(analysis.comparisons) > 1 and tables.overview_table(analysis),
        "analysis": analysis,
        "selection": analysis.selection,
        "kept": int(analysis.selection.kept.sum()),
        "summary": [line for line in summarise(analysis) if line[0] not in ("Warning", "Design", "Result")],
        "warnings": [note for note in analysis.notes if note.level == "warning" and not note.leads],
        "notes": [note for note in analysis.notes if note.level == "info"],
        "design": analysis.design and design_sentence(analysis.design),
        "mixtures": [_mixtures(analysis, each) for each in analysis.comparisons or [None]],
        "checks": analysis.checks and checks_content(analysis.checks, analysis.noun, analysis.display),
        "factors": tables.factor_table(analysis),
        "patterns": tables.pattern_summary(analysis),
        "reasons": not compared and tables.tally(outcomes(analysis, None), analysis.noun),
        "contrasts": [_contrast(analysis, place) for place in range(len(analysis.comparisons))],
        "in_chosen": over_represented_table(analysis, None),
        "independence": INDEPENDENCE,
        "files": list(tables_of(analysis)),
        "short_methods": short_methods(analysis),
        "methods": methods_text(analysis),
        "references": references(analysis),
        "often_changes": analysis.often_changes is not None and OFTEN_CHANGES,
        "studies": [
            (each.name, describe_size(each), is_builtin(each), study_credits(each))
            for each in (match.reference for match in references_drawn_on(analysis))
        ],
        "credits": CREDITS if analysis.names.species else (),
        "how_to_cite": HOW_TO_CITE,
    }


def _mixtures(analysis: Analysis, comparison: Comparison | None) -> dict[str, Any]:
    first, second = analysis.mixture_fit, analysis.second_mixture
    return {
        "first": first and tables.component_table(analysis, analysis.signal, first, comparison),
        "second": second and tables.component_table(analysis, second.signal, second.fit, comparison),
    }


def _contrast(analysis: Analysis, place: int) -> dict[str, Any]:
    comparison, sets = analysis.comparisons[place], analysis.set_tests[place] if analysis.set_tests else None
    plan = analysis.follow_ups.get(comparison.name)
    return {
        "grant": plan and grant_sentence(analysis, plan),
        "power": plan and tables.power_table(plan),
        "comparison": comparison,
        "name": comparison.short_name if len(analysis.comparisons) > 1 else comparison.hypothesis.long_name,
        "place": place,
        "limma": analysis.limma and analysis.limma.finds(comparison),
        "tested": int(comparison.tested.sum()),
        "up": int((comparison.significant & (comparison.log2_fold_change > 0)).sum()),
        "best": tables.best_names(analysis, comparison),
        "chosen": tables.chosen_gene_table(analysis, comparison),
        "top": tables.top_gene_table(analysis, comparison),
        "apart": len(one_group_of(analysis, comparison)[0]),
        "one_group": tables.top_one_group_table(analysis, comparison),
        "statuses": tables.tally(outcomes(analysis, comparison), analysis.noun),
        "sets": sets,
        "best_sets": sets and best_set_table(analysis, place),
        "in_lists": over_represented_table(analysis, comparison),
        "advice": sets and reading_advice(sets),
    }


def _with_names(text: str) -> Markup:
    """A message, with the names that it has in backticks set as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(worded(text, in_plain_words)))))
