"""The GMixBayes paper's repeated sampling: how much of a large study's top list a few of its arrays find."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from mixsieve.analysis import METHODS, Settings, Study
from mixsieve.analysis.preparing import prepare_samples
from mixsieve.data.matrix import texts
from mixsieve.errors import InputError
from mixsieve.evaluation.contenders import check_methods, design_of, single_contrast
from mixsieve.evaluation.trials import MOST_RUNS
from mixsieve.model import Design
from mixsieve.preparation.precision import precision_of
from mixsieve.stats import Scores
from mixsieve.stats.fitting import HypothesisFit, fit_study
from mixsieve.stats.registry import Method, method_for
from mixsieve.support.messages import aside, option
from mixsieve.support.numeric import Columns, Floats, Integers
from mixsieve.support.parallel import with_progress
from mixsieve.support.progress import Progress, silent
from mixsieve.support.text import count, quoted

STATISTICS: dict[str, Method] = {
    **{test: method for test, method in reversed(METHODS.items()) if test not in ("adjusted", "welch")},
    **{f"{test}+vote": method_for(test, vote=True) for test in ("global", "pooled", "gmixbayes")},
}
"""What can be scored: the tests, and the paper's three hybrid votes."""

_PAPER_SIZES = (2, 3, 4, 5)


@dataclass(frozen=True, kw_only=True)
class Sampling:
    sizes: tuple[int, ...] = ()
    """Samples a group. By default 2 to 5, as far as the study allows."""
    top: int = 50
    repeats: int = 500
    seed: int = 1

    def __post_init__(self) -> None:
        for name, fits, allowed in (
            ("per_group", all(size >= 2 for size in self.sizes), "2 or more"),
            ("top", self.top >= 1, "1 or more"),
            ("repeats", 1 <= self.repeats <= MOST_RUNS, f"from 1 to {MOST_RUNS:,}"),
            ("seed", self.seed >= 0, "0 or more"),
        ):
            if not fits:
                raise InputError(option(name) + f" must be {allowed}.")


@dataclass(frozen=True, eq=False)
class Subsamples:
    """Each statistic's hits, as (sizes, repeats): how many of its top genes are in the gold list."""

    sizes: tuple[int, ...]
    top: int
    hits: Mapping[str, Integers]

    @staticmethod
    def pooled(parts: Sequence["Subsamples"]) -> "Subsamples":
        """The repeats of several runs as one, such as of several studies."""
        hits = {name: np.hstack([part.hits[name] for part in parts]) for name in parts[0].hits}
        return replace(parts[0], hits=hits)

    def mean(self, statistic: str) -> Floats:
        """One value a size."""
        return self.hits[statistic].mean(axis=1)

    def table(self) -> Columns:
        """A row for each statistic and size."""
        hits = np.vstack(list(self.hits.values()))
        repeats = hits.shape[1]
        return {
            "method": np.repeat(texts(self.hits), len(self.sizes)),
            "per_group": np.tile(self.sizes, len(self.hits)),
            "hits": hits.mean(axis=1),
            "hits_se": hits.std(axis=1) / (np.sqrt(repeats - 1) or np.nan),
            "top": np.full(len(hits), self.top),
            "repeats": np.full(len(hits), repeats),
        }


_PAPER = Sampling()


def subsample(
    study: Study,
    settings: Settings,
    sampling: Sampling = _PAPER,
    *,
    methods: Sequence[str] = (),
    first_repeat: int = 0,
    threads: int = 1,
    progress: Progress = silent,
) -> Subsamples:
    """Score `methods` (by default all that the study allows) as `compare` runs them, with no cut and no gene weights.

    The gold list is the top by |t| on all samples, which are normalised together. A draw depends on the seed, its
    size and its number alone.
    """
    names = _names(methods, study)
    if not single_contrast(settings).is_plain:
        raise InputError("Repeated sampling draws each group by itself, so it cannot allow for blocks.")
    design = design_of(study, settings)
    expression = prepare_samples(study, settings, design.samples, design)
    contrast, sizes = design.contrasts[0], _sizes(sampling, design)
    (whole,) = fit_study(expression.values, design, expression.testable).each
    plain = METHODS["t"].run(whole).scores
    if sampling.top >= plain.testable.sum():
        raise InputError(
            f"`{study.matrix.name}` has {count(int(plain.testable.sum()), 'gene')} to test, so every statistic "
            f"would find the top {sampling.top:,}. Lower " + option("top") + "."
        )
    gold = _top(replace(plain, rank_score=np.abs(plain.statistic)), study.id_order, sampling.top)
    members = [np.flatnonzero(design.groups.has(group)) for group in contrast]

    chosen = [STATISTICS[name] for name in names]
    match = study.match if any(method.needs_reference for method in chosen) else None

    def draw(job: tuple[int, int]) -> list[int]:
        size, random = job[0], np.random.default_rng([sampling.seed, *job])
        drawn = np.concatenate([random.choice(group, size, replace=False) for group in members])
        small = Design.of_groups((contrast[0],) * size + (contrast[1],) * size, contrast)
        part = replace(expression, values=expression.values.take(drawn, axis=1))
        if part.counted and part.weights is not None:
            part = replace(part, counted=replace(part.counted, weights=part.weights[:].take(drawn, axis=1)))

        @cache
        def fit(weighted: bool) -> HypothesisFit:
            precision = precision_of(part, small, part.testable) if weighted else None
            return fit_study(part.values, small, part.testable, precision, match, settings.kappa).each[0]

        scores = (method.run(fit(method.weighted)).scores for method in chosen)
        return [len(np.intersect1d(gold, _top(each, study.id_order, sampling.top))) for each in scores]

    jobs = [(size, first_repeat + repeat) for size in sizes for repeat in range(sampling.repeats)]
    rows = list(with_progress("Drawing small experiments", draw, jobs, threads=threads, progress=progress))
    hits = np.array(rows).T.reshape(len(names), len(sizes), sampling.repeats)
    return Subsamples(sizes, sampling.top, dict(zip(names, hits, strict=True)))


def _names(methods: Sequence[str], study: Study) -> list[str]:
    check_methods(methods, STATISTICS)
    possible = [name for name, method in STATISTICS.items() if study.match or not method.needs_reference]
    if lacking := [name for name in methods if name not in possible]:
        raise InputError(f"There is no reference for {quoted(lacking)}. Give one" + aside("reference") + ".")
    return list(dict.fromkeys(methods or possible))


def _sizes(sampling: Sampling, design: Design) -> tuple[int, ...]:
    group, smallest = min(design.sizes.items(), key=lambda item: item[1])
    sizes = (
        tuple(sorted(set(sampling.sizes))) or tuple(size for size in _PAPER_SIZES if size < smallest) or (2,)
    )
    if sizes[-1] >= smallest:
        raise InputError(
            f"The group `{group}` has {count(smallest, 'sample')}, too few to draw {sizes[-1]} in different ways. "
            "Repeated sampling needs a study that is much larger than its draws" + aside("per_group") + "."
        )
    return sizes


def _top(scores: Scores, id_order: Integers, most: int) -> Integers:
    """The best genes. IDs settle ties, so the order of the rows cannot."""
    key = scores.p_value if scores.rank_score is None else -scores.rank_score
    assert key is not None
    key = np.where(scores.testable, key, np.nan)
    worst = np.partition(key, most - 1)[most - 1]
    close = np.flatnonzero(scores.testable & ~(key > worst))
    return close[np.lexsort((id_order[close], key[close]))][:most]
