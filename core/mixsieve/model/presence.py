"""Genes that one group has and another lacks, beyond what their intensity explains. No test gives them a fold change.

A gene's *pattern* is its number of values on either side of a comparison. If the groups do not differ, a gene with
three values is as likely to have them in any three samples, but for the samples' depths. So the genes of like
intensity whose gaps fall on both sides tell how many will have them on one side by chance. That needs no model of
why values go missing, and the upward bias of a mean of seen values is the same for both kinds of gene.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from mixsieve.model.design import Design
from mixsieve.model.hypotheses import Hypothesis
from mixsieve.support.numeric import Flags, Floats, Integers, Texts, mean_of

_BAND_GENES, _MOST_BANDS, _GAPPY_GENES = 150, 20, 10
# An absence says nothing below a group's detection limit: this quantile of its values, or less if few are missing.
_FAINTEST = 0.1


@dataclass(frozen=True, eq=False)
class OneSided:
    """One entry for each such gene."""

    rows: Integers
    seen_in: Texts
    """The group in the largest share of whose samples it was seen."""
    absent_from: Texts
    samples_seen: Integers
    samples: Integers
    """The size of that group."""
    mean: Floats
    strays: Integers
    """Its values in the groups that it is absent from: at most one in each."""
    q_value: Floats


def one_sided(values: Floats, design: Design, hypothesis: Hypothesis, fdr: float) -> OneSided | None:
    """Those that pass at that false discovery rate. None for a question that has no groups."""
    if hypothesis.kind == "trend" or hypothesis.interaction:
        return None
    groups = hypothesis.facing(design).groups
    names = np.array(sorted(hypothesis.contrast or groups.levels), dtype=object)
    members = np.array([hypothesis.samples & groups.has(name) for name in names])
    names, values = names[members.any(axis=1)], values[:, members.any(axis=0)]
    members = members[np.ix_(members.any(axis=1), members.any(axis=0))]
    q_value = absence_q_values(values, members)
    rows = np.flatnonzero(q_value <= fdr)
    seen, sizes = ~np.isnan(values[rows]) @ members.T.astype(np.intp), members.sum(axis=1)
    best, absent = (seen / sizes).argmax(axis=1), _lacks(seen, sizes)
    return OneSided(
        rows,
        names[best],
        np.array([", ".join(names[each]) for each in absent], dtype=object),
        seen[np.arange(len(rows)), best],
        sizes[best],
        mean_of(np.where(members[best], values[rows], np.nan), 1),
        (seen * absent).sum(axis=1),
        q_value[rows],
    )


def absence_q_values(values: Floats, members: Flags) -> Floats:
    """Of values (genes, samples) and members (groups, samples). NaN for a gene whose pattern is not one-sided.

    Each group is held against all the others. The patterns are taken from the least expected on, and a q-value is
    the number of genes expected so far over the number found.
    """
    seen, means = ~np.isnan(values), mean_of(values, 1)
    limit = max(np.nanquantile(values[:, each], min(_FAINTEST, 1 - seen[:, each].mean())) for each in members)
    rows = np.flatnonzero((seen.sum(axis=1) > 1) & (means >= limit))
    chance, expected = np.full(len(values), np.inf), [np.empty(0)]
    depths = _depths(seen)
    for band in _bands(rows, means[rows]):
        shown = seen[band]
        for side in members[: 1 if len(members) == 2 else None]:
            lopsided = _lopsided(side.sum(), (~side).sum())
            pattern = shown[:, side].sum(axis=1), shown[:, ~side].sum(axis=1)
            by_chance = _expected(shown[~lopsided[pattern]], side, depths, lopsided)
            chance[band] = np.minimum(chance[band], np.where(lopsided, by_chance, np.inf)[pattern])
            expected.append(by_chance[lopsided])
    found = np.flatnonzero(np.isfinite(chance))
    found = found[np.argsort(chance[found])]
    ordered = np.sort(np.concatenate(expected))
    false = np.cumsum(ordered)[np.searchsorted(ordered, chance[found], "right") - 1]
    q_value = np.full(len(values), np.nan)
    q_value[found[::-1]] = np.minimum.accumulate((false / np.arange(1, len(found) + 1))[::-1]).clip(max=1)
    return q_value


def _bands(rows: Integers, means: Floats) -> list[Integers]:
    """The rows in sets of like intensity. Equal means stay together, so the rows' order cannot matter."""
    size = max(_BAND_GENES, len(rows) // _MOST_BANDS)
    edges = np.sort(means)[::-1][size : 1 - size : size]
    band = np.digitize(means, edges)
    return [rows[band == each] for each in np.unique(band)]


def _lacks(seen: Integers, size: Integers | int) -> Flags:
    """One value is too few for a test, and may be a false identification."""
    return (seen <= 1) & (2 * seen < size)


def _lopsided(left: int, right: int) -> Flags:
    """(left + 1, right + 1): the patterns in which a side lacks the gene, and the other leads by two and by half."""
    a, b = np.arange(left + 1)[:, None], np.arange(right + 1)
    return (_lacks(b, right) & (a - b >= max(2, left / 2))) | (_lacks(a, left) & (b - a >= max(2, right / 2)))


def _depths(seen: Flags) -> Floats:
    """Each sample's chance to show a gene that the average sample shows half the time (Rasch's model, by pairs)."""
    alone = np.log(seen.T.astype(float) @ ~seen + 1)
    return 1 / (1 + np.exp((alone.T - alone).mean(axis=1)))


def _expected(mixed: Flags, side: Flags, depths: Floats, lopsided: Flags) -> Floats:
    """How many genes of a band have each pattern by chance, judged by those of its genes that are not lopsided."""
    totals = np.add.outer(*map(np.arange, lopsided.shape))
    odds = _pattern_chances(depths, side)
    of_mixed = np.bincount(totals.ravel(), (odds * ~lopsided).ravel())
    found = np.bincount(mixed.sum(axis=1), minlength=len(of_mixed))
    # Where gaps occur, a total that no gene happens to have is not impossible: count up to one gene more.
    genes = found + min(1, found[:-1].sum() / _GAPPY_GENES)
    counted = odds * (genes / np.maximum(of_mixed, 1e-200))[totals]
    # No pattern is rarer than independent gaps make it.
    independent = _pattern_chances((mixed.sum(axis=0) + 0.5) / (len(mixed) + 1), side)
    return np.maximum(counted, (len(mixed) + 1) * independent)


def _pattern_chances(shown: Floats, side: Flags) -> Floats:
    """Of each pattern, if each sample shows a gene independently with its own chance."""
    left, right = (reduce(np.convolve, np.c_[1 - part, part]) for part in (shown[side], shown[~side]))
    return np.outer(left, right)
