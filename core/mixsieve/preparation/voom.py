"""The values as limma takes them: counts by edgeR's filter, TMM and voom (Law et al. 2014), the rest in log2."""

from dataclasses import replace
from typing import Literal

import numpy as np

from mixsieve.data import Matrix
from mixsieve.errors import InputError
from mixsieve.model import Design
from mixsieve.model.linear import model_of, noise_about, residuals_of
from mixsieve.preparation.checks import spike_ins_apart, uneven_levels
from mixsieve.preparation.counts import tmm_factors
from mixsieve.preparation.expression import Counted, Expression
from mixsieve.preparation.intensities import Levelled, to_log2
from mixsieve.preparation.reads import effective_sizes, log_counts
from mixsieve.preparation.scales import scaled
from mixsieve.quantiles import normalize_quantiles
from mixsieve.support.messages import option
from mixsieve.support.numeric import Flags, Floats, Integers, Unstored, by_blocks, exact_sums
from mixsieve.support.text import quoted
from mixsieve.support.trends import anchors_of, lowess

MIN_COUNT, MIN_TOTAL = 10, 15
"""Those of `filterByExpr`: the reads at the median library's size, and in all samples together."""


def for_limma(matrix: Matrix, usual: Expression, design: Design) -> Expression:
    """The samples of `usual`, on its scale, and with a normalisation only if that was set. Spike-ins are genes."""
    values, controls = scaled(matrix, usual.samples, usual.scale)[0], usual.controls
    faint, counted, levelled = np.zeros(len(values), bool), None, Levelled()
    if usual.scale == "counts":
        values, faint, counted = _of_counts(matrix, values, usual, design)
    else:
        levelled = to_log2(
            values, None if controls.steady is None else design, controls, logged=usual.given.logged
        )
        values = normalize_quantiles(values) if usual.normalize == "quantile" else values
    normalised = usual.normalize == "quantile" or controls.names or (counted and usual.normalize == "auto")
    return replace(
        usual,
        values=values,
        controls=replace(controls, spike_ins=np.zeros(len(values), bool)),
        counted=counted,
        levelled=replace(levelled, floor=None),
        faint=faint,
        uneven=None if normalised else uneven_levels(values, usual.samples, ~faint),
        spike_in_gap=None if controls.names else spike_ins_apart(values[controls.spike_ins & ~faint], design),
    )


def samples_asked(design: Design) -> int:
    """How many samples `filterByExpr` asks a gene to be seen in, given the whole model matrix."""
    matrix = design.matrix()
    smallest = 1 / np.einsum("sc,cs->s", matrix, np.linalg.pinv(matrix, rtol=1e-9)).max()
    return int(np.ceil(min(smallest, 10 + 0.7 * (smallest - 10)) - 1e-9))


def _of_counts(
    matrix: Matrix, counts: Floats, usual: Expression, design: Design
) -> tuple[Floats, Flags, Counted]:
    def refuse(problem: str) -> InputError:
        return InputError(
            f"limma-voom cannot analyse `{matrix.name}`: {problem}. Use " + option("method", "mixsieve") + "."
        )

    if np.isnan(counts.min(initial=0)):
        row, column = np.argwhere(np.isnan(counts))[0]
        raise refuse(f"the count of `{matrix.ids[row]}` is missing in `{usual.samples[column]}`")
    totals = exact_sums(counts)
    # In edgeR's order of operations: rounding decides whether exactly 10 reads in the median library are enough.
    scales, least = 1e6 / totals, MIN_COUNT / np.median(totals) * 1e6
    seen = by_blocks(lambda rows: np.count_nonzero(counts[rows] * scales >= least, axis=1), counts)
    genes = (seen >= samples_asked(design)) & (np.einsum("gs->g", counts) >= MIN_TOTAL)
    if genes.sum() < 2:
        raise refuse("fewer than two rows have enough reads")
    if not (sizes := exact_sums(counts, genes)).all():
        empty = [sample for sample, size in zip(usual.samples, sizes, strict=True) if not size]
        raise refuse(f"the rows with enough reads have none in {quoted(empty)}")
    if usual.controls.names:
        sizes = effective_sizes(counts, genes, sizes, design, usual.controls)
    elif usual.normalize == "none":
        sizes = np.full(len(sizes), sizes.mean())
    else:
        sizes *= tmm_factors(counts, genes)
    logs = log_counts(counts, sizes + 1, out=counts)
    if usual.normalize == "quantile":
        logs[genes] = normalize_quantiles(logs[genes])
    weights = _weights(logs, genes, sizes + 1, design)
    how: Literal["tmm", "levels", "equal"]
    how = "levels" if usual.controls.names else "equal" if usual.normalize == "none" else "tmm"
    return logs, ~genes, Counted(how, totals, weights)


def _weights(logs: Floats, genes: Flags, sizes: Floats, design: Design) -> Unstored:
    """The inverse of the variance that the flagged genes' trend gives at each value's fitted count; else 1."""
    model, even, to_counts = model_of(design), np.ones((1, len(sizes))), np.log2(sizes / 1e6)
    level = (np.einsum("gs->g", logs) / len(sizes) + to_counts.mean())[genes]
    root_sd = np.sqrt(np.sqrt(noise_about(model, logs, even).variance[genes]))
    order = np.lexsort((root_sd, level))
    bends = anchors_of(level := level[order])
    # Where the counts do not vary at all, R's weights are infinite.
    trend = np.maximum(lowess(level, root_sd[order], span=0.5)[bends], 1e-6)

    def of(rows: Integers | Flags | slice) -> Floats:
        fitted = logs[rows] - residuals_of(model, logs[rows], even)[0] + to_counts
        weights: Floats = 1 / np.square(np.square(np.interp(fitted, level[bends], trend)))
        weights[~genes[rows]] = 1
        return weights

    return Unstored(len(logs), of)
