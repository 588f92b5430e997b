import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from mixsieve.data import Layout, SampleSheet
from mixsieve.errors import InputError
from mixsieve.io.frames import matrix_from_frame, sheet_in_frame


@pytest.fixture
def frame():
    return pd.DataFrame([[1.5, 2.0], [3.0, np.nan]], pd.Index(["007", "NA"], name="probe"), ["01", "b"])


def test_a_frame_goes_there_and_back_without_a_copy(frame):
    matrix = matrix_from_frame(frame)
    assert np.shares_memory(matrix.values, frame.to_numpy())
    pd.testing.assert_frame_equal(matrix.to_frame(), frame, check_index_type=False)


def test_ids_come_from_a_text_column_if_the_index_only_numbers_rows(frame):
    matrix = matrix_from_frame(frame.set_axis(["g1", "g2"]).reset_index().assign(Length=[10, 20]).iloc[::-1])
    assert (matrix.ids.tolist(), matrix.samples) == (["g2", "g1"], ("01", "b"))
    assert matrix.annotations["Length"].tolist() == ["20", "10"]


def test_bare_numbers_are_all_samples():
    matrix = matrix_from_frame(pd.DataFrame(np.arange(1, 7).reshape(2, 3)))
    assert (matrix.ids.tolist(), matrix.samples) == (["0", "1"], ("0", "1", "2"))


def test_a_series_is_one_sample(frame):
    assert matrix_from_frame(frame["01"].rename(None)).values.tolist() == [[1.5], [3]]


@pytest.mark.parametrize("dtype", ["Float64", "float32", object, "string"])
def test_other_types_of_column(frame, dtype):
    assert_array_equal(matrix_from_frame(frame.astype(dtype)).values, frame.to_numpy())


def test_the_callers_frame_is_never_changed():
    frame = pd.DataFrame([[9.0, 9.0], [np.inf, 2.0], [1.0, 3.0]], ["__no_feature", "g1", "g2"], ["a", "b"])
    for given in (frame, frame.iloc[1:]):
        assert_array_equal(matrix_from_frame(given).values, [[np.nan, 2], [1, 3]])
    assert frame.to_numpy().tolist() == [[9, 9], [np.inf, 2], [1, 3]]


def test_bad_frames(frame):
    for bad, message in [
        (frame.assign(b=[1, "low"]), "row `NA`, column `b`: `low` is not a number"),
        (frame.set_axis(["a", "a"], axis=1), "more than one sample named `a`"),
        (frame.iloc[:0], "is empty"),
        (frame.to_numpy(), "must be a pandas DataFrame"),
    ]:
        with pytest.raises(InputError, match=message):
            matrix_from_frame(bad)


@pytest.mark.parametrize(("rows", "ids"), [([False, True], ["NA"]), ([1, 0], ["NA", "007"]), ([], [])])
def test_take_rows(frame, rows, ids):
    taken = matrix_from_frame(frame.assign(symbol=["x", "y"])).take_rows(rows)
    assert taken.ids.tolist() == ids
    assert_array_equal(taken.values, frame.loc[ids].to_numpy())
    assert len(taken.annotations["symbol"]) == len(ids)


def test_sheets_from_frames():
    groups = pd.Series([1, None], index=["a", "b"])
    for given in (groups, groups.to_frame("group"), pd.DataFrame({"group": [1, None], "sample": ["a", "b"]})):
        assert sheet_in_frame(given, "s")(()) == SampleSheet("s", ("a", "b"), {"group": ("1", "")})


def test_the_decimal_mark_is_only_for_text():
    frame = pd.DataFrame({"a": [7.123, "1,5"], "b": [7.123, 2.0]}, ["g1", "g2"])
    matrix = matrix_from_frame(frame, layout=Layout(decimal=","))
    assert_array_equal(matrix.values, [[7.123, 7.123], [1.5, 2]])
