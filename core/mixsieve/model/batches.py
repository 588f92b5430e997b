"""Values less what the design only allows for, as limma's `removeBatchEffect` gives them. They are for pictures."""

from collections.abc import Sequence

import numpy as np

from mixsieve.model.design import Design
from mixsieve.model.least_squares import ALIASED
from mixsieve.model.variables import Factor, Measure, distinct_within
from mixsieve.support.numeric import Flags, Floats, by_level, row_blocks
from mixsieve.support.parallel import one_blas_thread


def batches_of(design: Design) -> tuple[Factor | Measure, ...]:
    """The blocks and covariates, and subjects that each have every group. Other subjects are the replicates."""
    subject, cells = design.subject, design.cells
    if subject and design.mixed(subject).all():
        whole = distinct_within(subject.codes, cells.codes).min() == len(cells.levels)
        return (*design.allowed_for, subject) if whole else design.allowed_for
    return design.allowed_for


def without_batches(values: Floats, design: Design) -> Floats:
    return less_effects(values, batches_of(design), design.asked)


def less_effects(values: Floats, batches: Sequence[Factor | Measure], asked: Floats) -> Floats:
    """Each gene keeps its mean and its gaps, and whatever cannot be told from the columns of `asked`."""
    if not batches:
        return values
    terms, cleaned = np.hstack([each.columns for each in batches]), values.copy()
    # One order for any order of the rows, so that every product rounds alike.
    order = by_level(values)
    gappy = np.isnan(values).sum(axis=1)[order] > 0
    with one_blas_thread():
        [estimator] = _estimators(asked, terms, np.ones((1, len(terms)), bool))
        whole, rest, centred = order[~gappy], order[gappy], terms - terms.mean(axis=0)
        for rows in (whole[block] for block in row_blocks(len(whole), len(terms))):
            cleaned[rows] -= (values[rows] - values[rows, :1]) @ estimator @ centred.T
        for rows in (rest[block] for block in row_blocks(len(rest), terms.size)):
            present = ~np.isnan(values[rows])
            estimators = _estimators(asked, terms, present)
            shifts = np.einsum("gs,gsk->gk", np.nan_to_num(values[rows]), estimators) @ terms.T * present
            cleaned[rows] -= shifts - (shifts.sum(axis=1) / np.maximum(present.sum(axis=1), 1))[:, None]
    return cleaned


def _estimators(asked: Floats, terms: Floats, present: Flags) -> Floats:
    """(genes, samples, terms): what gives the terms' least-squares effects; the smallest, if several fit."""

    def inverse(columns: Floats) -> Floats:
        strengths, axes = np.linalg.eigh(columns.mT @ columns)
        return np.asarray(
            columns @ (axes / np.where(strengths > ALIASED, strengths, np.inf)[:, None]) @ axes.mT
        )

    asked, terms = asked * present[:, :, None], terms * present[:, :, None]
    return inverse(terms - asked @ (inverse(asked).mT @ terms))
