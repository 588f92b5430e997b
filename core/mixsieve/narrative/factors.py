"""The hidden factors, and what to do about those that follow a column of the sheet."""

from collections.abc import Iterator

from mixsieve.analysis.variation import Variation
from mixsieve.model.hidden import Alignment, Factors
from mixsieve.steps import Step
from mixsieve.support.messages import Message, aside, remedy, warning
from mixsieve.support.text import count, quoted

_CURES = {
    "blocks": " If that is a batch or another nuisance, and not an effect of what you test, allow for it as a block"
    + aside("blocks")
    + ".",
    "covariates": " If that is a nuisance, and not an effect of what you test, allow for it as a measurement"
    + aside("covariates")
    + ".",
    "subject": " If its values are patients, animals or batches, name it as the subject"
    + aside("subject")
    + ".",
    None: "",
}


def factors_step(
    factors: Factors, hidden_factors: tuple[Variation, ...], alignments: dict[str, Alignment]
) -> Step:
    """`alignments` has what each test, by name, did about them."""
    if not hidden_factors:
        return Step("Hidden", "the genes share no noise beyond chance")
    removed = {name: alignment.removed for name, alignment in alignments.items()}
    gone = [float((shares * factors.variance_share).sum()) for shares in removed.values()] or [0]
    taken = "–".join(dict.fromkeys(f"{share:.0%}" for share in (min(gone), max(gone))))
    return Step(
        "Hidden",
        f"{count(len(factors.shared), 'factor')} that many genes share; "
        f"{taken} of the noise was taken out with them. The strongest follows {hidden_factors[0].follows}",
        estimates={
            "variance_share": factors.variance_share.round(4).tolist(),
            "follows": [list(each.columns) for each in hidden_factors],
            "removed": {name: shares.round(4).tolist() for name, shares in removed.items()},
        },
        notes=tuple(_advice(hidden_factors, alignments)),
    )


def _advice(hidden_factors: tuple[Variation, ...], alignments: dict[str, Alignment]) -> Iterator[str]:
    """Only the user knows whether a column is a nuisance, so none is made a block unasked."""
    for role, cure in _CURES.items():
        known = {
            place: each.columns[0]
            for place, each in enumerate(hidden_factors)
            if each.columns and each.role == role
        }
        leaning = [
            name
            for place, name in known.items()
            if any(alignment.stayed[place] for alignment in alignments.values())
        ]
        if known:
            columns = dict.fromkeys(leaning or known.values())
            said = f"Noise that many genes share follows {quoted(columns)} of the sheet."
            cures = Message(cure, *(remedy(role, name) for name in columns if role))
            stayed = " It also lines up with what is tested, so it was left in, and many listed genes may be due to it."
            yield warning(said + stayed + cures) if leaning else said + cures
