"""Whether a design can answer its questions, and which of its samples add nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from mixsieve.errors import InputError
from mixsieve.model.design import Design
from mixsieve.model.hypotheses import Hypothesis, answers_by_level, hypotheses_of
from mixsieve.model.subjects import df_within
from mixsieve.model.variables import Factor, Measure, crossed, distinct_within
from mixsieve.support.messages import Message, Note, aside, option, remedy, warning
from mixsieve.support.numeric import Flags, Integers
from mixsieve.support.text import count, quoted

MOST_LEVELS = 50
"""Of `by`. Each is a test of its own."""
MOST_MEANS = 400
"""Groups times levels."""


def checked(design: Design, first_copies: Integers) -> tuple[Design, tuple[str, ...]]:
    """The design without the samples that add nothing, and notes that name them. Refuses one that cannot work.

    `first_copies` has, for each sample, the first with the same values.
    """
    _check_limits(design)
    _check_groups(
        design, {name: int(design.groups.has(name).sum()) for pair in design.contrasts for name in pair}
    )
    _check_confounding(design)
    design, notes = _without_copies(design, first_copies)
    while idle := next(_idle(design), None):
        samples, why = idle
        notes.append(Note.of(why).saying(f"Left out {_named(design, samples)}: " + why))
        if samples.all():
            raise InputError("No sample is left to analyse. " + notes[-1])
        design = design.take(~samples)
    try:
        _check_groups(design, design.sizes)
        _check_questions(design)
        _check_questions(design.turned)
        _check_confounding(design)
        _check_noise(design)
    except InputError as error:
        # What was left out may be the cause.
        raise InputError(
            Message(error.message, *(" " + note for note in (*notes, *_notes(design))))
        ) from None
    return design, (*notes, *_notes(design))


def _check_limits(design: Design) -> None:
    levels, groups = len(design.levels.levels), len(design.groups.levels)
    if levels > MOST_LEVELS:
        raise InputError(
            f"`{design.levels.name}` has {levels:,} values, and at most {MOST_LEVELS} can each have a test. "
            "To allow for it instead, make it a block" + aside("blocks") + "."
        )
    if levels * groups > MOST_MEANS:
        raise InputError(
            f"The design has {levels * groups:,} groups, and the limit is {MOST_MEANS}. "
            f"Check that `{design.groups.name}` is the column of groups."
        )


def _check_groups(design: Design, sizes: dict[str, int]) -> None:
    for case, control in (*design.contrasts, *design.across):
        if case == control:
            raise InputError(f"The contrast compares `{case}` with itself. Name two different groups.")
    for group, size in sizes.items():
        if size < 2:
            kind = "subject" if design.subject and size else "sample"
            raise InputError(
                f"The group `{group}` has {count(size, kind)}. A test needs at least 2 {kind}s a "
                "group, to tell a change from noise. Add replicates, or choose other groups."
            )


def _check_questions(design: Design) -> None:
    two = _two(design)
    needs = [f"{two} of both `{case}` and `{control}`" for case, control in design.contrasts]
    if design.anova:
        needs.append(f"{two} of every group of `{design.groups.name}`, which must be two or more")
    if design.trend:
        needs.append(
            f"samples that differ in `{design.trend.name}`, with {two} at each value if it has only two"
        )
    for need, within in zip(needs, answers_by_level(design), strict=True):
        if design.by and len(within) < 2:
            raise InputError(
                f"To test within each `{design.by.name}`, at least two of its values need {need}, but "
                f"{f'only `{within[0].level}` has' if within else 'none has'}. Add replicates, choose another column"
                + aside("by")
                + ", or do without."
            )
        if not within:
            raise InputError(f"The test needs {need}. Check that column of the sheet.")


def _without_copies(design: Design, first: Integers) -> tuple[Design, list[Note]]:
    """A copy counts once. If the sheet tells its columns apart, one of them is wrong, so neither counts."""
    roles = [*design.allowed_for, *filter(None, [design.subject])]
    kept, notes = first == np.arange(len(first)), []
    for original in np.unique(first[~kept]):
        same = first == original
        said = f"{quoted(compress(design.samples, same), 12)} are copies of one sample"
        differ = ["puts them in different groups"] if len(set(design.conditions[same])) > 1 else []
        differ += [
            f"gives them a different `{role.name}`"
            for role in roles
            if np.ptp(role.columns[same], axis=0).any()
        ]
        if differ:
            kept[original] = False
            said += f". As the sheet {differ[0]}, all were left out. Correct the matrix."
        else:
            said += ", and were counted once. Check the matrix for a column that was pasted twice."
        notes.append(warning(said))
    if not kept.any():
        raise InputError("No sample is left to analyse. " + notes[-1])
    return design.take(kept), notes


def _idle(design: Design) -> Iterator[tuple[Flags, str]]:
    """Samples that would be fitted exactly, or that no test is about, with the reason."""
    for block in design.blocks:
        if (alone := _alone(block)).any():
            yield (
                alone,
                warning(
                    f"no other sample shares the `{block.name}` {quoted(compress(block.labels, alone))}, so there is "
                    "nothing to compare with. If that is a slip, correct the sheet."
                ),
            )
    named = [group for contrast in design.contrasts for group in contrast]
    if design.anova and (alone := _alone(design.groups) & ~design.groups.has(*named)).any():
        yield (
            alone,
            f"a group needs two samples, and {quoted(compress(design.groups.labels, alone))} had one.",
        )
    used = np.logical_or.reduce(
        [np.zeros(len(design.samples), bool), *(h.samples for h in hypotheses_of(design))]
    )
    if design.by and not used.all():
        levels = quoted(dict.fromkeys(compress(design.by.labels, ~used)))
        why = f"not all that is compared has {_two(design)} at `{design.by.name}` {levels}, so no test is made there."
        if used.mean() < 0.5 and len(design.by.levels) > 2:
            raise InputError(
                f"Most samples would be left out: {why} If it is a measurement, ask for its trend"
                + aside("trend")
                + ", or allow for it as one slope"
                + aside("covariates")
                + "."
            )
        if used.any():
            yield ~used, why


def _notes(design: Design) -> Iterator[str]:
    for block in design.blocks:
        if (idle := ~design.mixed(block)).any():
            yield warning(
                f"Not counted: {_named(design, idle)}. There is nothing to compare within their `{block.name}`, "
                "so they only help to measure the noise. If that is a slip, correct the sheet. If they are patients or "
                "animals, name the column as the subject instead"
                + aside("subject")
                + "."
                + remedy("subject", block.name)
            )
    for covariate in design.covariates:
        others = tuple(each for each in design.covariates if each is not covariate)
        if replace(design, covariates=others).residual_df == design.residual_df:
            yield f"`{covariate.name}` does not vary beyond what the other columns say, so it changes nothing."
    if (
        design.subject
        and not design.pairing
        and distinct_within(design.subject.codes, design.groups.codes).max() > 1
    ):
        yield warning(
            f"Samples of different groups share a `{design.subject.name}`, and were taken to come from one subject. "
            "If each group only has its own numbering, give every subject a name of its own."
        )
    for way in (design, design.turned) if design.by else ():
        for within in answers_by_level(way):
            if within and (lacking := sorted(set(way.levels.levels) - {each.level for each in within})):
                yield (
                    f"`{way.levels.name}` lacks the samples for {within[0].name} at {quoted(lacking)}: each side "
                    f"needs {_two(design)}."
                )
    if design.subject and _alone(design.subject).all():
        yield f"No two samples share a `{design.subject.name}`, so naming the subject changes nothing."


def _check_confounding(design: Design) -> None:
    terms = design.allowed_for
    if not (lost := _not_estimable(design, terms)):
        return
    if _not_estimable(design, ()):
        raise InputError(
            f"The groups of `{design.groups.name}` are confounded with the trend: each has one value of "
            f"`{design.trend and design.trend.name}`. Ask for the groups or for the trend, not both."
        )
    for term in terms:
        if hypothesis := _not_estimable(design, [term]):
            raise InputError(_confounded(design, hypothesis, term))
    raise InputError(
        f"{_subject_of(design, lost)} confounded with {quoted(term.name for term in terms)}: together these columns "
        "tell the samples apart in the same way. Allow for fewer columns, knowing that the result then mixes them in."
    )


def _confounded(design: Design, hypothesis: Hypothesis, term: Factor | Measure) -> str:
    design = hypothesis.facing(design)
    mixed = (
        f"so the one cannot be told from the other. Leave `{term.name}` out, knowing that the result then mixes "
        "the two, or add samples that part them."
    )
    start = f"{_subject_of(design, hypothesis)} confounded with `{term.name}`: "
    if isinstance(term, Measure):
        return f"{start}its numbers follow them exactly, {mixed}"
    if _alone(term).all():
        return (
            f"Each sample has a `{term.name}` of its own, so nothing is left to compare within one. Choose a column "
            "that samples share, such as the patient or the batch."
        )
    trend = design.trend if hypothesis.kind == "trend" else None
    asked = crossed((np.array(trend.values) if trend else design.groups.codes)[hypothesis.samples])
    codes = term.codes[hypothesis.samples]
    several = len(set(codes)) > 2 if trend else distinct_within(asked, codes).min() > 1
    if several and distinct_within(codes, asked).max() == 1:
        return (
            f"Each `{term.name}` belongs to one {f'value of `{trend.name}`' if trend else 'group'}, so it cannot be a "
            "block. Its samples are replicates or repeated measures of one subject, and must not count as "
            "independent: use "
            + option("subject")
            + f" for `{term.name}` instead."
            + remedy("subject", term.name)
        )
    groups = "both groups" if hypothesis.contrast else "all that is compared"
    return (
        f"{start}no value of `{term.name}` has samples of {groups}, {mixed} But do not leave out a column of patients "
        "or animals: the samples of one are not independent"
        + aside("subject")
        + ", and each group needs two."
    )


def _subject_of(design: Design, hypothesis: Hypothesis) -> str:
    design = hypothesis.facing(design)
    where = f" in `{design.levels.name}` {hypothesis.level}" if hypothesis.level else ""
    if hypothesis.contrast:
        return "The groups `{}` and `{}`{} are".format(*hypothesis.contrast, where)
    if design.trend and hypothesis.kind == "trend":
        return f"The values of `{design.trend.name}`{where} are"
    return f"The groups of `{design.groups.name}`{where} are"


def _not_estimable(design: Design, terms: Sequence[Factor | Measure]) -> Hypothesis | None:
    """The first hypothesis that the model with these terms cannot answer."""
    _, strengths, axes = np.linalg.svd(design.matrix(terms), full_matrices=False)
    spanned = axes[strengths > 1e-5]
    for hypothesis in hypotheses_of(design):
        rows = np.pad(hypothesis.rows, ((0, 0), (0, axes.shape[1] - hypothesis.rows.shape[1])))
        if np.abs(rows - rows @ spanned.T @ spanned).max() > 1e-6 * np.abs(rows).max():
            return hypothesis
    return None


def _check_noise(design: Design) -> None:
    if design.residual_df < 1:
        terms = [design.group, design.by, design.trend, *design.allowed_for]
        raise InputError(
            f"The columns {quoted(term.name for term in terms if term)} explain all {len(design.samples)} samples "
            "exactly, so nothing is left to measure the noise. Allow for less, or add samples."
        )
    if design.subject is None or _alone(design.subject).all():
        return
    name, within = design.subject.name, df_within(design, design.subject.codes)
    if within == design.residual_df:
        raise InputError(
            f"The other columns tell every `{name}` apart, so nothing is left to measure how subjects differ. "
            "Add subjects, or allow for less."
        )
    if not within:
        raise InputError(
            f"The other columns use up every difference between samples of one `{name}`, so how alike those are cannot "
            f"be measured. Keep one sample of each `{name}`" + aside("exclude") + ", or allow for less."
        )


def _two(design: Design) -> str:
    return "2 subjects" if design.subject else "2 samples"


def _alone(factor: Factor) -> Flags:
    return np.bincount(factor.codes)[factor.codes] == 1


def _named(design: Design, samples: Flags) -> str:
    return f"{count(int(samples.sum()), 'sample')}, {quoted(compress(design.samples, samples), 8)}"
