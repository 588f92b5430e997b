"""A table gives the same matrix however it was saved, or a message that names the cause."""

import bz2
import gzip
import lzma

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from mixsieve.data.cells import Notation
from mixsieve.errors import Cancelled, InputError
from mixsieve.io import delimited, read_matrix
from mixsieve.io.arrow_block import read_block
from mixsieve.io.grid import Request, convert_rows

CLEAN = "ID\t01005\tKO 2\tc\n007\t1.5\t-2\t1200.25\nNA\t4\tNA\t6e-3\nSEPT2\t7.25\t8\t9\n"
VALUES = [[1.5, -2, 1200.25], [4, np.nan, 0.006], [7.25, 8, 9]]


def each_line(change, text=CLEAN):
    return "".join(change(line) + "\n" for line in text.splitlines())


FORMS = {
    "clean": CLEAN,
    "commas": CLEAN.replace("\t", ","),
    "commas and spaces": CLEAN.replace("\t", ", "),
    "bars": CLEAN.replace("\t", "|"),
    "semicolons": CLEAN.replace("\t", ";"),
    "semicolons, decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "tabs, decimal commas": CLEAN.replace(".", ","),
    "thousands": CLEAN.replace("1200", "1,200"),
    "German thousands": CLEAN.replace(".", ",").replace("1200", "1.200"),
    "typeset minus": CLEAN.replace("-2", "−2"),
    "all quoted": each_line(lambda line: '"' + line.replace("\t", '","') + '"'),
    "write.table": CLEAN.replace("ID\t", "").replace("KO 2", '"KO 2"').replace("\t", " "),
    "header one short": CLEAN.replace("ID\t", ""),
    "header one short, padded": CLEAN.replace("ID\t", "").replace("c\n", "c\t\n"),
    "ID header empty": CLEAN.removeprefix("ID"),
    "header behind #": "#" + CLEAN,
    "BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n\t\t\t\n"),
    "padded empty rows": CLEAN + "\t\t\t\n",
    "trailing separators": each_line(lambda line: line + "\t\t"),
    "empty first column": each_line(lambda line: "\t" + line),
    "title": "Study 7, second run\n\n" + CLEAN,
    "padded title": "Study 7\t\t\t\nExported\ttoday\t\t\n" + CLEAN,
    "many comments": "# a comment\n" * 900 + CLEAN,
    "comment inside": CLEAN.replace("SEPT2", "# checked\nSEPT2"),
    "groups above the header": "\tWT\tKO\tKO\n" + CLEAN,
    "footnote": CLEAN + "Values are from RMA\n",
    "padded footnote": CLEAN + "Values are from RMA\t\t\t\n",
    "total": CLEAN + "Total\t1\t2\t3\n",
    "groups coded under the header": CLEAN.replace("007", "group\t1\t2\t2\n007"),
    "units under the header": CLEAN.replace("007", "\t-\t-\t-\n007"),
    "title beside the margin": "Study 7\n" + each_line(lambda line: "\t\t" + line),
    "pandas row numbers": "".join(
        f"{n}\t{x}\n" for n, x in zip(["", 0, 1, 2], CLEAN.splitlines(), strict=True)
    ),
    "IDs last": each_line(lambda line: "\t".join(reversed(line.split("\t", 1)))),
    **{
        f"missing as {word!r}": CLEAN.replace("\tNA", "\t" + word)
        for word in ("", "NaN", "#N/A", "null", ".")
    },
    "gzip": gzip.compress(CLEAN.encode()),
    "gzip in two members": gzip.compress(CLEAN[:30].encode()) + gzip.compress(CLEAN[30:].encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "bzip2 -1": bz2.compress(CLEAN.encode(), 1),
    "Unicode text": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("block_bytes", [7, 1 << 19])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_matrix(read, monkeypatch, form, block_bytes):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", block_bytes)
    matrix = read(FORMS[form])
    assert matrix.ids.tolist() == ["007", "NA", "SEPT2"]
    assert matrix.samples == ("01005", "KO 2", "c")
    assert not matrix.annotations
    assert_array_equal(matrix.values, VALUES)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n \n,,\n", "is empty"),
        ("ID\ta\tb\n", "no rows under it"),
        ("Gene,Description,WT 1,WT 2\n", "no rows under it"),
        ("ID\t01005\t01010\n", "no rows under it"),
        ("ID\tname\ng1\tone\ng2\ttwo\n", "no column of expression values"),
        (CLEAN.replace("\t8", "\tlow"), "line 4, column `KO 2`: `low` is not a number"),
        (CLEAN.replace("1.5", "n.d."), "line 2, column `01005`: `n.d.` is not a number"),
        (CLEAN.replace("\t8", "\t1_0"), "`1_0` is not a number"),
        (CLEAN.replace("\t8", "\t0x10"), "`0x10` is not a number"),
        (CLEAN.replace("\t8", "\t8,5"), "same decimal mark"),
        ("ID\ta\tb\ng1\t<1\t2\ng2\t<1\t3\n", "line 2, column `a`: `<1`"),
        ("ID\tS1\tS2\tS3\ng1\t1\tfailed\t2\ng2\t1\tfailed\t3\n", "line 2, column `S2`: `failed`"),
        (CLEAN.removesuffix("\t9\n"), r"line 4 \(`SEPT2`\), has 3 cells where the header has 4"),
        (CLEAN + "g4", r"line 5 \(`g4`\), has 1 cell"),
        (CLEAN + "g4\t1\t2\t3\t4\n", r"line 5 \(`g4`\), has 5 cells"),
        (CLEAN + CLEAN, "line 5, repeats the header"),
        (CLEAN.replace("SEPT2", "group\tWT\tKO\tKO\nSEPT2"), "line 4, .*right under the header"),
        ("ID\t1\t2\ng1\t1.5\t2.5\nID\t1\t2\ng2\t1.5\t2.5\n", "repeats the header"),
        (CLEAN.replace("\tc", "\tKO 2"), "more than one sample named `KO 2`"),
        (CLEAN.replace("KO 2", ""), "column 3, holds values but has no name"),
        (CLEAN.replace("\tc\n", "\n"), "names 3 columns, but the rows have 4"),
        ("g1\t5\t9\ng2\t7\t1\ng3\t2\t2\n", "has no header"),
        ("ID\ta\tb\ng1\t1,234\t17\ng2\t12,345\t5\n", "`1,234`.*layout.decimal="),
        ("ID;a;b\ng1;1.234;17\ng2;12.345;5\n", "`1.234`.*layout.decimal="),
        ('ID\ta\tnote\ng1\t1\t"5 end\n\ng2\t2\tx"\ng3\t3\tx\n', "line 2, opens a quote"),
        (CLEAN.replace("SEPT2", "\0"), "line 4, is not text.*save it again"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "damaged or cut short"),
        ("<!DOCTYPE html><p>Not found", "web page"),
        ("[CEL]\nVersion=3\n", "mixsieve rma"),
    ],
)
def test_bad_input_is_named(read, content, message):
    with pytest.raises(InputError, match=f"`study.dat`.*{message}"):
        read(content)


def long_table(rows=3000):
    return "ID\tnote\ta\tb\n" + "".join(f"g{row}\t\t{row}.5\t2\n" for row in range(rows))


def test_a_late_error_has_its_line(read, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 1000)
    with pytest.raises(InputError, match="line 3,004, column `b`: `oops`"):
        read(f"Title\n\n{long_table()}g\t\t1\toops\n".replace("\n", "\r\n"))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_matrix(tmp_path / "absent.tsv")
    with pytest.raises(InputError, match="is a folder"):
        read_matrix(tmp_path)


@pytest.mark.parametrize(("mark", "expected"), [(".", [1234, 17]), (",", [1.234, 17])])
def test_the_decimal_option_settles_a_doubt(read, mark, expected):
    assert read("ID\ta\tb\ng1\t1,234\t17\n", decimal=mark).values.tolist() == [expected]


@pytest.mark.parametrize("block_bytes", [5, 1 << 19])
def test_quoted_cells_keep_separators_quotes_and_line_breaks(read, monkeypatch, block_bytes):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", block_bytes)
    matrix = read('ID,note,a\ng1,"kinase, 2",1\ng2,"two\nlines",2\ng3,"a ""b""",3\ng4,5" end,4\n')
    assert matrix.annotations["note"].tolist() == ["kinase, 2", "two\nlines", 'a "b"', '5" end']
    assert matrix.values.ravel().tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("block_bytes", [5, 1 << 19])
@pytest.mark.parametrize("line", ["{0}|{1}|{2}|{2}\n", "{0}|{2}|{2}|{1}\n"])
def test_a_stray_quote_is_text(read, monkeypatch, separator, block_bytes, line):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", block_bytes)
    notes = ['"cut off', "x", '5" end', '"also cut', '"and this', "y", '"and the last']
    rows = [line.format(f"g{row}", note, row) for row, note in enumerate(notes)]
    header = line.replace("{2}", "a", 1).format("ID", "note", "b")
    matrix = read((header + "".join(rows)).replace("|", separator))
    assert matrix.annotations["note"].tolist() == notes
    assert matrix.values[:, 1].tolist() == list(range(len(notes)))


@given(
    st.lists(st.sampled_from(["µg", "95°C", "Müller", "–", "’s", "™", "Ångström"]), min_size=1, max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([0, 3000]),
)
def test_text_is_the_same_in_every_encoding(tmp_path_factory, words, encoding, plain_rows):
    path = tmp_path_factory.mktemp("encoded") / "m"
    path.write_bytes((long_table(plain_rows) + "".join(f"g\t{w}\t1\t2\n" for w in words)).encode(encoding))
    assert read_matrix(path).annotations["note"][plain_rows:].tolist() == words


@pytest.mark.parametrize(
    "content",
    [
        "ID\tvalue\na\t7.5\nb\t7.25\nc\t8\n",
        "ID\tmean\na\t7.5\nb\t7.25\nc\t8\n",
        "a\t7.5\nb\t7.25\nc\t8\n",
        "11,7.5\n25,7.25\n31,8\n",
        "value\n7.5\n7.25\n8\n",
        "mean log2 value\n7.5\n7.25\n8\n",
        "7.5\n7.25\n8\n",
        "value\n7,5\n7,25\n8\n",
        '"x"\n"a" 7.5\n"b" 7.25\n"c" 8\n',
    ],
)
def test_one_column_of_values(read, content):
    assert read(content).values.tolist() == [[7.5], [7.25], [8]]


def test_infinities_become_missing_with_a_note(read):
    matrix = read("ID\ta\tb\ng1\t1\t-Inf\ng2\t1e999\t2\n")
    assert_array_equal(matrix.values, [[1, np.nan], [np.nan, 2]])
    assert "2 infinite values as missing, the first at `g1`, `b`" in matrix.notes[0]


def test_duplicate_and_date_ids_are_kept_and_noted(read):
    matrix = read("ID\ta\tb\n1-Mar\t1\t2\n1-Mar\t3\t4\nSEPT2\t5\t6\nDEC1\t7\t8\n")
    assert matrix.ids.tolist() == ["1-Mar", "1-Mar", "SEPT2", "DEC1"]
    assert "2 rows share 1 duplicate ID" in matrix.notes[0]
    assert "2 IDs in the form of a date" in matrix.notes[1]


def test_progress_rises_and_can_cancel(save, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 9000)
    path, shares = save(long_table()), []
    read_matrix(path, progress=lambda step, done: shares.append(done))
    assert shares == sorted(shares)
    assert shares[0] < shares[-1] == 1

    def cancel(step, done):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_matrix(path, progress=cancel)


def test_threads_do_not_change_the_order(read, monkeypatch, cores):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 500)
    cores(5)
    assert_array_equal(read(long_table()).values[:, 0], np.arange(3000) + 0.5)


CELLS = st.sampled_from(
    ["1", "-2.5", "3,5", "1e3", "+4", ".5", "5.", "NA", "", "inf", '"6"', '""', " 7", "x", '"a,b"']
)


@given(st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=2), st.sampled_from(".,"))
def test_the_fast_and_the_careful_reading_agree(rows, mark):
    lines = ["\t".join(["g", *row]) + "\n" for row in rows]
    request = Request(["id", "note", "a", "b"], [0, 1], [2, 3], Notation(mark))
    if fast := read_block("".join(lines).encode(), "\t", request):
        careful = convert_rows("x", delimited.split_lines("x", lines, "\t", 1), request)
        assert fast.texts == careful.texts
        assert_array_equal(fast.values, careful.values)


@pytest.mark.parametrize("line", ['"g,1",1.5,NA', '"g,1","1.5",""', '"g,1",1.5,'])
def test_ordinary_lines_take_the_fast_way(line):
    body = read_block(f"{line}\n".encode(), ",", Request(["id", "a", "b"], [0], [1, 2], Notation()))
    assert body.texts == {0: ["g,1"]}
    assert_array_equal(body.values, [[1.5, np.nan]])


def test_more_rows_than_the_first_ones_foretell(read, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 2000)
    text = long_table().replace("\t\t", f"\t{'x' * 2000}\t", 60)
    assert_array_equal(read(text).values[:, 0], np.arange(3000) + 0.5)
