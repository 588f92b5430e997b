"""A design read back in words."""

from collections.abc import Iterator

import numpy as np

from mixsieve.citations import cite
from mixsieve.model.design import Design
from mixsieve.model.hypotheses import Hypothesis
from mixsieve.model.linear import Fit, influence
from mixsieve.model.variables import Factor, distinct_within
from mixsieve.steps import Step
from mixsieve.support.text import count, listed


def design_sentence(design: Design, *, source: bool = True) -> str:
    """`treated against control, paired by celltype: 4 pairs (groups from dex)`."""
    questions = [" against ".join(design.display.names(contrast)) for contrast in design.contrasts]
    if design.anova:
        questions.append(f"any difference among the {len(design.groups.levels)} groups")
    if design.trend:
        questions.append(f"the trend with {design.trend.name}")
    clauses = [listed(questions)]
    if design.by:
        clauses.append(f"within each {design.by.name} and between them")
    if design.across:
        clauses.append(f"and {_across(design)}")
    if design.pairing:
        clauses.append(f"paired by {design.pairing.name}")
    others = [f"{b.name} ({count(len(b.levels), 'value')})" for b in design.blocks if b is not design.pairing]
    if others := others + [f"{covariate.name} (as a slope)" for covariate in design.covariates]:
        clauses.append(f"allowing for {listed(others)}")
    if design.subject and design.subject is not design.pairing:
        clauses.append(f"with {_repeats(design, design.subject)} of each {design.subject.name}")
    group = design.group.name if design.group and source else ""
    column = "" if group.casefold() in ("", "group", "groups") else f" (groups from {group})"
    return f"{', '.join(clauses)}: {_extent(design)}{column}"


def with_sizes(design: Design, hypothesis: Hypothesis) -> str:
    """A hypothesis's name; for a contrast with the size of each group: `KO (4) vs WT (3)`."""
    if (
        not hypothesis.contrast
        or hypothesis.interaction
        or not hypothesis.name.startswith(" vs ".join(hypothesis.contrast))
    ):
        return hypothesis.long_name
    counted, groups = hypothesis.samples, hypothesis.facing(design).groups
    if design.blocks and len(groups.levels) > 2:
        # A block that has neither side's partner, as a pair of two other groups, has no part in the estimate.
        counted = counted & (influence(design, [hypothesis], np.ones(len(counted)))[1][0][:, 0] ** 2 > 1e-18)
    sizes = (
        f"{design.display.name(g)} ({design.size(counted & groups.has(g))})" for g in hypothesis.contrast
    )
    return " vs ".join(sizes) + hypothesis.long_name.removeprefix(" vs ".join(hypothesis.sides))


def design_step(design: Design, fit: Fit, notes: tuple[str, ...]) -> Step:
    variables = {"group": design.group, "by": design.by, "trend": design.trend, "subject": design.subject}
    return Step(
        "Design",
        design_sentence(design),
        tuple(_methods(design, fit)),
        {role: variable.name for role, variable in variables.items() if variable}
        | {"blocks": [b.name for b in design.blocks], "covariates": [c.name for c in design.covariates]},
        {"sizes": design.sizes, "residual_df": design.residual_df, "subject_correlation": fit.correlation},
        notes,
    )


def _methods(design: Design, fit: Fit) -> Iterator[str]:
    sizes, unit = design.sizes, " subjects" if design.subject else ""
    groups = {group: f"{design.display.name(group)} (n = {size}{unit})" for group, size in sizes.items()}
    questions = (
        [f"comparing {listed(f'{groups[a]} with {groups[b]}' for a, b in design.contrasts)}"]
        if design.contrasts
        else []
    )
    if design.anova:
        questions.append(f"testing for any difference among {listed(groups.values())}")
    if design.trend:
        questions.append(
            f"testing the slope of log2 expression on {design.trend.name} (n = {design.size(design.informative)}{unit})"
        )
    yield f"The expression of each gene was modelled, {listed(questions)}."
    for old, new in design.names:
        if new and any(new in each.name for each in fit.hypotheses):
            yield f"“{new}” stands for {old}."
    if design.trend and design.group:
        yield f"The groups and the slope on {design.trend.name} were each adjusted for the other."
    if design.by:
        levels = listed(design.display.names(design.by.levels))
        yield (
            f"This was done within each value of {design.by.name} ({levels}), in one model, and the "
            f"interaction with {design.by.name} was tested."
        )
    if design.across:
        yield f"The same model tested {_across(design)}."
    if design.pairing:
        yield f"The samples were paired by {design.pairing.name}."
    if design.blocks:
        yield f"The linear model allowed for {listed(block.name for block in design.blocks)} as fixed effects."
    if design.covariates:
        yield f"The model had a linear term for {listed(covariate.name for covariate in design.covariates)}."
    if design.subject and fit.correlation is not None:
        yield (
            f"Samples of the same {design.subject.name} were treated as {_repeats(design, design.subject)}, by "
            f"generalised least squares with a common correlation of {fit.correlation:.2f} ({cite('correlation')}); "
            "each gene's variance was estimated separately between and within subjects, and each test used that "
            "of its own level."
        )


def _across(design: Design) -> str:
    pairs = (" against ".join(design.display.names(pair)) for pair in design.across)
    return f"{listed(pairs)} within each {design.groups.name}"


def _repeats(design: Design, subject: Factor) -> str:
    return (
        "repeated measures" if distinct_within(subject.codes, design.conditions).max() > 1 else "replicates"
    )


def _extent(design: Design) -> str:
    """`4 pairs`, `5 against 4 samples`, `6 subjects in 12 samples`."""
    samples, unit = int(design.informative.sum()), "subject" if design.subject else "sample"
    if design.pairing:
        return count(samples // 2, "pair")
    sizes, whole = design.sizes, design.size(np.ones(len(design.samples), bool))
    two = len(sizes) == 2 and design.contrasts and sum(sizes.values()) == whole
    text = "{} against {} {}s".format(*sizes.values(), unit) if two else count(whole, unit)
    return f"{text} in {count(samples, 'sample')}" if design.subject else text
