"""What the checks of the samples say they found."""

from collections.abc import Iterator, Sequence

from mixsieve.analysis.checking import SampleChecks
from mixsieve.analysis.flags import WORDINGS, Flag
from mixsieve.steps import Step
from mixsieve.support.messages import Message, remedy, warning
from mixsieve.support.text import count, quoted, was

_MOST_DESCRIBED = 2


def checks_step(checks: SampleChecks) -> Step:
    if flagged := checks.by_sample:
        summary = f"{count(len(flagged), 'sample')} flagged: {quoted(sorted(flagged))}"
    elif checks.compared:
        summary = "no sample is flagged"
    else:
        summary = "no sample is flagged, but there are too few genes or samples to compare them"
    return Step(
        "Checks",
        "; ".join([summary, *unchecked(checks)]),
        estimates={"flags": [{"sample": flag.sample, "flag": flag.kind} for flag in checks.flags]},
        notes=tuple(_notes(checks.flags)),
    )


def unchecked(checks: SampleChecks) -> Iterator[str]:
    """What was not checked, so that nobody takes the lack of a flag for a pass."""
    if number := len(checks.unused):
        yield f"{count(number, 'sample')} in no comparison {was(number)} not checked"
    if column := checks.unchecked_sex:
        yield f"`{column}` was not checked, as no known genes show two sexes"


def _notes(flags: Sequence[Flag]) -> Iterator[str]:
    """One note for each kind."""
    for kind, wording in WORDINGS.items():
        if found := [flag for flag in flags if flag.kind == kind and not flag.noted]:
            said = " ".join(dict.fromkeys(flag.finding for flag in found))
            if len(found) > _MOST_DESCRIBED:
                said = f"{quoted((flag.sample for flag in found), 12)} {wording.several}."
            samples = [flag.sample for flag in found]
            # Of duplicates, one is to stay.
            several = [] if kind == "duplicate" else [samples]
            choices = several if len(found) > _MOST_DESCRIBED else [[sample] for sample in samples]
            yield warning(Message(said, " ", wording.advice, *(remedy("exclude", *each) for each in choices)))
