import gzip
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal

from mixsieve.data import Matrix
from mixsieve.data.matrix import texts
from mixsieve.errors import InputError
from mixsieve.example import example_paths, write_example
from mixsieve.io import read_matrix, read_samples, write_matrix, write_table


def test_each_kind_of_column(tmp_path):
    write_table(
        tmp_path / "t",
        [
            ("id", ["=A1 nan", 'a\t"b"', '5" é']),
            ("x", np.array([0.1 + 0.2, np.nan, -3.0])),
            ("p", np.array([1e-300, -np.inf, 123456789.0])),
            ("kept", np.array([True, False, True])),
            ("rank", np.ma.masked_equal([1, 0, 2], 0)),
            ("mixed", np.array([None, 2.0, "x"], dtype=object)),
        ],
    )
    assert (tmp_path / "t").read_bytes().decode() == (
        "id\tx\tp\tkept\trank\tmixed\n"
        "=A1 nan\t0.30000000000000004\t1e-300\ttrue\t1\tNA\n"
        '"a\t""b"""\tNA\t-Inf\tfalse\tNA\t2\n'
        '5" é\t-3\t123456789\ttrue\t2\tx\n'
    )


def test_no_rows_leave_a_header(tmp_path):
    write_table(tmp_path / "t", [("id", []), ("x", np.array([]))])
    assert (tmp_path / "t").read_text() == "id\tx\n"


@given(
    values=arrays(np.float64, (4, 3), elements=st.floats(allow_infinity=False)),
    decimals=st.sampled_from([None, 0, 3, 4]),
    notes=st.lists(st.text('ab",;\té', max_size=5).map(str.strip), min_size=4, max_size=4),
)
def test_a_written_matrix_reads_back_the_same(tmp_path_factory, values, decimals, notes):
    values = values if decimals is None else values.clip(-1e6, 1e6).round(decimals)
    values[0] = 0.5
    ids = texts(["007", "NA", '"x', "g,1"])
    matrix = Matrix("m", "id", ids, ("01", "b c", "d"), values, {"note": texts(notes)})
    path = tmp_path_factory.mktemp("round") / "m"
    write_matrix(path, matrix)
    again = read_matrix(path)
    assert (again.ids.tolist(), again.samples) == (ids.tolist(), matrix.samples)
    assert again.annotations["note"].tolist() == notes
    assert_array_equal(again.values, values)


def test_the_example_is_written_back_as_it_came(tmp_path):
    path, sheet_path = example_paths()
    matrix, sheet = read_matrix(path), read_samples(sheet_path)
    assert matrix.values.shape == (12_625, 128)
    assert len(set(matrix.samples) & set(sheet.samples)) == 79
    assert (sheet.column("group").count("BCR/ABL"), sheet.column("group").count("NEG")) == (37, 42)
    write_matrix(tmp_path / "m", matrix, np.arange(12_625) % 3 == 0)
    header, *lines = gzip.decompress(path.read_bytes()).splitlines(keepends=True)
    assert (tmp_path / "m").read_bytes() == b"".join([header, *lines[::3]])


def test_the_example_never_overwrites_other_files(tmp_path):
    matrix, samples = example_paths(folder=tmp_path / "new")
    write_example(tmp_path / "new")
    write_example(tmp_path / "new")
    assert samples.read_bytes() == example_paths()[1].read_bytes()
    samples.write_text("mine")
    matrix.unlink()
    with pytest.raises(InputError, match="already exists"):
        write_example(tmp_path / "new")
    assert (samples.read_text(), matrix.exists()) == ("mine", False)
    with pytest.raises(InputError, match="cannot be written"):
        write_example(samples)


def test_reading_and_writing_leave_pandas_alone(save, tmp_path):
    script = (
        "import sys; from mixsieve.io import *; from mixsieve.data import *; from mixsieve.example import *\n"
        "m = read_matrix(sys.argv[1]); detect_scale(m); read_samples(example_paths()[1])\n"
        "write_matrix(sys.argv[2], m); write_table(sys.argv[2], [('id', m.ids), ('x', m.values[:, 0])])\n"
        "sys.exit('pandas' in sys.modules)"
    )
    path = save('ID,note,a,b\ng1,"x",1.5,NA\ng2,y,2,3\n')
    assert subprocess.run([sys.executable, "-c", script, path, tmp_path / "out"]).returncode == 0


@pytest.mark.parametrize("decimals", [None, 1])
def test_a_large_matrix_is_spelled_as_a_small_one(tmp_path, monkeypatch, decimals):
    values = np.random.default_rng(0).uniform(-2 * bool(decimals), 7, (4000, 4)).round(3 if decimals else 0)
    values[[10, 1000, 2000, 3000], [0, 1, 2, 3]] = 1e6, -40, 0.25, 3 if decimals else np.nan
    matrix = Matrix("m", "id", texts(f"g{row}" for row in range(4000)), tuple("abcd"), values)
    monkeypatch.setattr("mixsieve.support.numeric._BLOCK_VALUES", 500)
    write_matrix(tmp_path / "small", matrix, decimals=decimals)
    monkeypatch.setattr("mixsieve.io.writing._USUAL_NUMBERS", 100)
    write_matrix(tmp_path / "large", matrix, decimals=decimals)
    assert (tmp_path / "large").read_text() == (tmp_path / "small").read_text()
