import numpy as np
import pandas as pd
import pytest

import mixsieve
from mixsieve.data import Matrix
from mixsieve.data.matrix import texts
from mixsieve.model import Design
from mixsieve.preparation import prepare


def groups_of(values, cases):
    return ["a"] * cases + ["b"] * (values.shape[1] - cases)


@pytest.fixture
def prepared():
    """The expression and design of an array whose first columns are the cases."""

    def run(values, cases, scale="log2"):
        samples = tuple(f"s{column:02}" for column in range(values.shape[1]))
        matrix = Matrix("values", "id", texts(map(str, range(len(values)))), samples, values.astype(float))
        design = Design.of_groups(groups_of(values, cases), ("a", "b"))
        return prepare(matrix, design=design, scale=scale, normalize="auto"), design

    return run


@pytest.fixture
def compared():
    """The analysis of such an array, with no weights on the p-values. Its samples are `s00`, `s01`…"""

    def run(values, cases, scale="log2"):
        samples = [f"s{column:02}" for column in range(values.shape[1])]
        frame = pd.DataFrame(values, [f"g{row}" for row in range(len(values))], samples)
        sheet = pd.Series(groups_of(values, cases), samples)
        return mixsieve.compare(frame, sheet, contrast=("a", "b"), scale=scale, weights="none", k=1)

    return run


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def arrays(random):
    """log2 values with no change, and samples of one level."""
    return lambda genes, samples: random.normal(8, 2, (genes, 1)) + random.normal(0, 0.3, (genes, samples))
