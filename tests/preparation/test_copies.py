import numpy as np
import pandas as pd
import pytest

from mixsieve import InputError, compare
from mixsieve.preparation.copies import first_copies

COPIES = {
    "exact": lambda column: column,
    "scaled": lambda column: column * 1.37,
    "shifted": lambda column: column + 0.4,
    "rounded": lambda column: column.round(1),
    "without its low values": lambda column: np.where(column > 7, column, np.nan),
}


def firsts(values):
    return list(first_copies(values, np.arange(values.shape[1])))


@pytest.mark.parametrize("kind", COPIES)
def test_a_copy_is_found(arrays, kind):
    values = arrays(3000, 6)
    values[:, 4] = COPIES[kind](values[:, 1])
    assert firsts(values) == [0, 1, 2, 3, 1, 5]


def test_an_exact_copy_is_found_in_a_small_panel(arrays):
    values = arrays(12, 4)
    values[:, 3] = values[:, 2]
    assert firsts(values) == [0, 1, 2, 2]


def test_clean_replicates_are_no_copies(random):
    assert firsts(random.normal(8, 2, (3000, 1)) + random.normal(0, 0.002, (3000, 4))) == [0, 1, 2, 3]


def test_samples_that_differ_in_one_faint_gene_are_no_copies(arrays):
    values = arrays(3000, 3)
    values[:, 1] = values[:, 0]
    values[values[:, 0].argmin(), 1] += 2
    assert firsts(values) == [0, 1, 2]


def test_a_few_genes_may_keep_their_order_in_real_samples(random):
    assert firsts(np.arange(20.0)[:, None] + random.normal(0, 0.1, (20, 4))) == [0, 1, 2, 3]


def test_nearly_empty_samples_may_be_equal(random):
    values = np.zeros((200, 3))
    values[:3] = [[1], [2], [3]]
    assert firsts(values) == [0, 1, 2]


def test_three_copies_count_once_and_all_are_named(compared, arrays):
    values = arrays(500, 8)
    values[:, 1], values[:, 2] = values[:, 0] + 1, values[:, 0] + 2
    analysis = compared(values, 5)
    assert any("`s00`, `s01`, `s02` are copies" in note for note in analysis.notes)
    once = compared(values[:, [0, *range(3, 8)]], 3)
    assert np.array_equal(analysis.comparison.p_value, once.comparison.p_value)


def test_a_copy_in_another_group_leaves_both_out(compared, arrays):
    values = arrays(500, 8)
    values[:, 7] = values[:, 0]
    analysis = compared(values, 4)
    assert analysis.design.samples == tuple(f"s0{column}" for column in range(1, 7))
    assert any("`s00`, `s07`" in note and "different groups" in note for note in analysis.notes)


@pytest.mark.parametrize("columns", [[0, 0, 1, 2], [0, 1, 0, 1]])
def test_a_refusal_that_copies_cause_names_them(compared, arrays, columns):
    with pytest.raises(InputError, match="copies of one sample"):
        compared(arrays(500, 3)[:, columns], 2)


def test_a_copy_of_a_copy_goes_back_to_the_first(arrays):
    values = arrays(3000, 4)
    values[:, 1] = values[:, 0].round(1)
    values[:, 2] = values[:, 1] * 2
    assert firsts(values) == [0, 0, 0, 3]


@pytest.mark.parametrize("role", ["blocks", "covariates", "subject"])
def test_a_copy_that_the_sheet_tells_from_its_original_leaves_both_out(arrays, role):
    matrix = pd.DataFrame(arrays(500, 12), columns=list("abcdefghijkl")).rename("g{}".format)
    matrix["a"] = matrix["b"]
    donors = np.arange(12) % 6 if role == "covariates" else list("uvwxyz") * 2
    sheet = pd.DataFrame({"group": list("ttttttcccccc"), "donor": donors}, matrix.columns)
    analysis = compare(matrix, sheet, contrast=("t", "c"), **{role: "donor"})
    assert not {"a", "b"} & set(analysis.design.samples)
    assert any("a different `donor`" in note for note in analysis.notes)
    assert "The samples a" in analysis.steps[0].methods[-1]
