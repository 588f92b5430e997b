"""What a comparison made of its reference."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mixsieve.analysis.testing import Model
from mixsieve.citations import cite
from mixsieve.model import Design
from mixsieve.narrative.references import describe_size, is_builtin, unit_of
from mixsieve.reference import Match, Reference
from mixsieve.stats.fitting import StudyFit
from mixsieve.stats.learned_prior import LearnedPrior, fewest_genes
from mixsieve.stats.registry import Method
from mixsieve.steps import Step
from mixsieve.support.messages import aside, warning
from mixsieve.support.text import count, quoted


def reference_step(model: Model, own: Reference | None, lacking: int) -> Step:
    """`own` is the user's reference, and `lacking` the number of tested genes that no reference has."""
    fit, method, shared = model.fit, model.method, model.shared_arrays
    used = [each.reference for each in model.variance_sources]
    methods = [_contents(each, alone=len(used) == 1) for each in used]
    summary = [f"{each.name}, {describe_size(each)}" for each in used]
    estimates: dict[str, object] = {"genes_lacking": lacking}
    if method.variance:
        summary.append("the samples were quantile-mapped to its scale for the test")
    elif learned := fit.learned:
        summary.append(worth := worth_of(learned, fit.design))
        methods.append(f"With {'them' if used[1:] else 'it'}, {worth}.")
        estimates |= {"prior_df": learned.df, "prior_df_without": learned.df_alone}
    known = np.any([each.summary.known for each in fit.used], axis=0)
    if lacking or (fit.used and (fit.genes & ~known).any()):
        who = "neither reference had a" if used[1:] else "it had no"
        methods.append(f"Genes for which {who} variance got one that follows the mean.")
    if model.builtin and model.builtin not in fit.used:
        why = _why_unused(fit, model.builtin, after=bool(fit.used))
        summary.append(f"{model.builtin.reference.name} {why}, so it got no weight")
    notes: list[str] = []
    if own and not model.own:
        notes.append(
            f"The {method.label} does not use the reference `{own.name}`. To use it, leave the test automatic."
        )
    elif own and model.own:
        if shared:
            notes.append(warning(_shared_note(own, shared, method)))
            if own in used:
                methods.append(f"It included {count(len(shared), unit_of(own))} of this experiment.")
        elif model.reference_unused:
            notes.append(
                f"The reference `{own.name}` {_why_unused(fit, model.own)}, so it was given no weight."
            )
        else:
            notes += map(warning, _namesake_note(own, fit.design.samples))
        if lacking:
            who = "Neither reference has a" if used[1:] else f"`{own.name}` has no"
            notes.append(
                f"{who} variance for {count(lacking, 'tested gene')}. The trend of variance "
                "with the mean stood in for it; the status is `not_in_reference`."
            )
    parameters = {"names": [each.name for each in used]}
    return Step("Reference", "; ".join(summary), tuple(methods), parameters, estimates, tuple(notes))


def _contents(reference: Reference, *, alone: bool) -> str:
    if is_builtin(reference):
        return (
            f"MixSieve's built-in reference summarises {reference.arrays:,} samples of {len(reference.studies)} public "
            "human and mouse RNA-seq studies, matched by gene symbol."
        )
    scale = (
        f"quantile-mapped to one distribution ({cite('quantile')})"
        if reference.normalized
        else "not renormalised"
    )
    return f"{'The' if alone else 'One'} reference held {describe_size(reference)}, {scale}."


def _why_unused(fit: StudyFit, match: Match, *, after: bool = False) -> str:
    """`after` says that it was tried on top of another reference."""
    genes = int((fit.genes & match.summary.known & (fit.linear.effects[0].variance > 0)).sum())
    if genes < (fewest := fewest_genes(match.summary)):
        return (
            f"covers only {count(genes, 'tested gene')}, and it takes {fewest:,} to learn how far to trust it"
        )
    return f"did not clearly improve on {'your own' if after else 'the trend of variance with the mean'}"


def worth_of(learned: LearnedPrior, design: Design) -> str:
    """The df that the prior gained, also as the samples that would add as many residual df to this design."""
    worth = (
        f"the variance prior was worth {learned.df:.1f} degrees of freedom instead of {learned.df_alone:.1f}"
    )
    if design.pairing:
        df, unit, each = 1, "pair", ""
    elif design.subject and design.mixed(design.subject).any():
        return worth  # a subject adds df to several strata
    else:
        df, unit = len(design.cells.levels), "subject" if design.subject else "sample"
        each = " a group" if df > 1 else ""
    more = max(learned.df - learned.df_alone, 0) / df
    like = f"under half a {unit} more" if more < 0.5 else count(int(more + 0.5), f"more {unit}")
    return f"{worth}, which for the variances is like {like}{each}"


def _namesake_note(reference: Reference, samples: Sequence[str]) -> Iterator[str]:
    """Values whose genes were each shifted cannot be recognised. Names such as `WT_1` recur, so they prove nothing."""
    if studies := [study.name for study in reference.studies if set(samples) <= set(study.samples)]:
        yield (
            f"Every sample of this experiment has a namesake in {quoted(studies)} of the reference `{reference.name}`, "
            "with other values. If they are the same samples, processed in another way, this result cannot be trusted: "
            "build the reference without them."
        )


def _shared_note(own: Reference, shared: Mapping[str, tuple[str, str]], method: Method) -> str:
    outcome = "This result cannot be trusted" if method.variance else "It was therefore given no weight"
    return (
        f"The reference `{own.name}` also holds {count(len(shared), unit_of(own))} of this experiment: "
        f"{quoted(shared)}, in {quoted(sorted({study for study, _ in shared.values()}))}. Their noise would count "
        f"twice, and their real changes as noise. {outcome}. Build the reference without them"
        + aside("exclude")
        + f"; their names there are {quoted(sorted({there for _, there in shared.values()}), most=24)}."
    )
