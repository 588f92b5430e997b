"""The steps, and where each stands, in a few words for the sidebar."""

from mixsieve.analysis import Reference
from mixsieve.analysis.groups import group_sizes
from mixsieve.narrative.references import unit_of
from mixsieve.support.text import count
from mixsieve_gui.session import Session

TITLES = ("Open", "Samples", "Checks", "Mixture", "Results", "Pathways", "Take away", "Reference")


def reference_status(session: Session, spare: Reference | None) -> str:
    if spare or not session.is_open:
        return "Yours is not in use" if spare else "Built-in"
    own, model = session.study.reference, session.analysis.model if session.analysis else None
    if own is None and not session.settings.builtin_reference:
        return "Off"
    if model is None:
        return "Waiting for groups"
    builtin = model.builtin in model.fit.used
    if own and model.own and not model.reference_unused:
        return "Yours and built-in" if builtin else count(own.arrays, unit_of(own))
    if builtin:
        return "Built-in only" if own else "Built-in"
    if model.own or model.builtin:
        return "Did not help"
    return "IDs not known" if session.analysis and session.analysis.plan.builtin else "Not used by the test"


def statuses(session: Session) -> dict[str, str]:
    if not session.is_open:
        return {}
    matrix, settings, analysis = session.study.matrix, session.settings, session.analysis
    sizes = group_sizes(session.study, settings)
    found = {
        "Open": session.noun.count(len(matrix.ids)),
        "Samples": count(len(sizes), "group") if sizes else "No groups yet",
        "Take away": "Not saved" if session.unsaved else "",
    }
    design = analysis.design if analysis else None
    if design and design.trend and not design.group:
        found["Samples"] = f"{len(design.samples):,} along {design.trend.name}"
    elif design and len(design.contrasts) == 1 and not design.anova:
        found["Samples"] = " vs ".join(f"{design.sizes[group]} {group}" for group in design.contrasts[0])
    if analysis is None:
        return found | {"Mixture": "Needs attention"}
    if analysis.checks:
        flagged = len(analysis.checks.by_sample)
        found["Checks"] = f"{flagged:,} flagged" if flagged else "None flagged"
    found["Mixture"] = f"{analysis.selection.removed_percent:.1f}% removed"
    if analysis.comparisons and not analysis.selection.cuts:
        found["Mixture"] = "Weighted, not cut" if analysis.weighting else "Not cut"
    if len(tests := analysis.set_tests) == 1:
        found["Pathways"] = f"{tests[0].significant.sum():,} significant"
    elif tests:
        found["Pathways"] = f"{count(len(tests[0].order), 'set')} tested"
    elif analysis.pathways:
        found["Pathways"] = "IDs not known" if analysis.pathways.problem else "Off"
    if len(analysis.comparisons) > 1:
        found["Results"] = count(len(analysis.comparisons), "comparison")
    elif analysis.comparisons:
        found["Results"] = (
            f"{analysis.comparison.discoveries:,} significant" if analysis.comparison.adjustment else "Ranked"
        )
    else:
        found["Results"] = f"{analysis.selection.kept.sum():,} kept"
    return found
