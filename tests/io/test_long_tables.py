"""Tables with a row for each gene in each sample, wide ones that resemble them, and Parquet."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mixsieve.analysis.picked_files import names_reference
from mixsieve.data import Layout, SampleSheet
from mixsieve.errors import ChoiceError, InputError
from mixsieve.io import read_matrix, read_samples
from mixsieve.io.frames import matrix_from_frame

REFERENCE = Path(__file__).parents[1] / "released" / "0.1.0" / "reference.parquet"
SAMPLES = ("wt1", "wt2", "ko1", "ko2")
SHEET = SampleSheet("sheet", SAMPLES, {"group": ("wt", "wt", "ko", "ko")}).for_matrix
RANDOM = np.random.default_rng(0)
WIDE = pd.DataFrame(RANDOM.lognormal(6, 1, (600, 4)).round(2), [f"g{n}" for n in range(600)], SAMPLES)


def long(gene="gene", sample="sample", value="value"):
    return WIDE.rename_axis(gene).reset_index().melt(gene, var_name=sample, value_name=value)


def is_right(matrix):
    return matrix.values.shape == WIDE.shape and np.array_equal(
        matrix.to_frame().loc[WIDE.index, WIDE.columns], WIDE
    )


@pytest.fixture(params=["csv", "parquet", "frame"])
def opened(request, tmp_path):
    def opened(frame, sheet=None, **layout):
        if request.param == "frame":
            return matrix_from_frame(frame, layout=Layout(**layout), sheet=sheet)
        getattr(frame, f"to_{request.param}")(tmp_path / "study", index=False)
        return read_matrix(tmp_path / "study", layout=Layout(**layout), sheet=sheet)

    return opened


@pytest.mark.parametrize(
    "headers",
    [
        ("gene", "sample", "value"),
        ("Var1", "Var2", "Freq"),
        ("gene_id", "name", "tpm"),
        ("Protein", "originalRUN", "LogIntensities"),
        ("Target Name", "Sample Name", "RQ"),
    ],
)
def test_any_headers_in_any_order(opened, headers):
    frame = long(*headers)
    for each in (frame, frame.sort_values(headers[0]), frame.sample(frac=1, random_state=0).iloc[:, ::-1]):
        assert is_right(opened(each))


def test_what_is_constant_describes_samples_or_genes(opened):
    frame = long()
    frame = frame.assign(group=frame["sample"].str[:2], rin=frame["sample"].str[2].astype(int) + 0.5)
    frame = frame.assign(symbol=frame.gene.str.upper(), gc_share=frame.gene.str[1:].astype(int) / 8)
    matrix = opened(frame)
    assert is_right(matrix)
    assert matrix.sheet.columns == {"group": ("wt", "wt", "ko", "ko"), "rin": ("1.5", "2.5", "1.5", "2.5")}
    assert {header: cells[4] for header, cells in matrix.annotations.items()} == {
        "symbol": "G4",
        "gc_share": "0.5",
    }


def test_the_samples_are_told_from_their_groups(opened):
    frame = long("Var1", "animal").assign(diet=lambda frame: frame.animal.str[:2])
    assert is_right(opened(frame.rename_axis("index").reset_index()))


def test_numbers_may_name_both(read):
    frame = long("entrez_id").replace(dict(zip(SAMPLES, ["01", "02", "03", "04"], strict=True)))
    matrix = read(frame.assign(entrez_id=frame.entrez_id.str[1:]).to_csv())
    assert (matrix.samples, matrix.ids[7]) == (("01", "02", "03", "04"), "7")


def test_several_values_are_measures(opened):
    frame = long(value="count").assign(tpm=RANDOM.random(2400), p_value=RANDOM.random(2400))
    assert is_right(matrix := opened(frame))
    assert (matrix.declared.measures, matrix.declared.scale) == (("count", "tpm"), "counts")
    assert opened(frame, measure="TPM").values[:, 0] == pytest.approx(frame.tpm[:600].to_numpy())
    with pytest.raises(ChoiceError, match="`green`, `red`"):
        opened(long(value="red").assign(green=frame.tpm))


def test_the_sheet_or_the_user_finds_the_samples(opened):
    frame = long(sample="mouse", value="red").assign(green=RANDOM.random(2400))
    assert is_right(opened(frame, SHEET, measure="red"))
    assert is_right(opened(frame, sample_columns=("mouse",), measure="red"))


def test_absent_rows_are_missing_values(opened):
    matrix = opened(long(value="count").drop(index=[601, 602]))
    assert np.argwhere(np.isnan(matrix.values)).tolist() == [[1, 1], [2, 1]]
    assert "2 absent counts" in matrix.notes[-1]


def test_two_values_for_a_pair_are_refused(opened):
    with pytest.raises(InputError, match=r"more than one `value` for `g3` in `wt1`.*combine them"):
        opened(pd.concat([long(), long()[3:4].assign(value=1.0)], ignore_index=True))
    with pytest.raises(InputError, match="give each its own name"):
        opened(long(sample="group").assign(group=lambda frame: frame.group.str[:2]))


def test_samples_that_the_sheet_leaves_out_cannot_stop_the_reading(save):
    frame = long()
    controls = [frame[:600].assign(sample="control", value=value) for value in (1.0, 2.0, "failed")]
    matrix = read_matrix(save(pd.concat([frame, *controls]).to_csv(index=False)), sheet=SHEET)
    assert is_right(matrix)
    assert "`control`" in matrix.notes[-1]


def test_text_among_the_values_is_placed(read):
    with pytest.raises(InputError, match="`g599` in `ko2`, column `value`: `high` is not a number"):
        read(long()[:-1].to_csv(index=False) + "g599,ko2,high\n")


def test_irregular_text(read):
    text = long().to_csv(sep=";", decimal=",", index=False).replace(";wt1", "; wt1 ", 9)
    assert is_right(read(f"My study\n\n{text}\nExported on Monday\n"))


def test_a_report_on_precursors_gives_its_proteins(opened):
    proteins = long("Protein.Group", "Run", "PG.MaxLFQ")
    frame = pd.concat([proteins.assign(**{"Precursor.Id": proteins["Protein.Group"] + z}) for z in "KR"])
    for header in ("Precursor.Quantity", "Precursor.Normalised", "RT", "Q.Value", "Ms1.Area", "Ms2.Area"):
        frame[header] = RANDOM.random(len(frame))
    frame["Global.PG.Q.Value"] = 0.001
    frame = frame.reset_index(drop=True)
    assert is_right(matrix := opened(frame))
    assert (matrix.id_column, matrix.declared.scale) == ("Protein.Group", "protein")
    assert opened(frame, measure="Precursor.Normalised").values.shape == (1200, 4)
    frame.loc[frame["Protein.Group"] == "g5", "Global.PG.Q.Value"] = 0.04
    assert set(WIDE.index).difference(opened(frame).ids) == {"g5"}


@pytest.mark.parametrize(
    ("second", "samples", "sheet"),
    [
        ("tissue", SAMPLES, None),
        ("sample", SAMPLES, None),
        ("library", ("wt", "ko", "het", "mock"), None),
        ("run", ("wt", "ko", "het", "mock"), None),
        ("tissue", ("wt", "ko", "het", "mock"), None),
        ("sample", ("wt1", "wt2", "ko1", "ko2", "count"), SHEET),
    ],
)
def test_a_wide_table_with_repeated_ids_stays_wide(opened, second, samples, sheet):
    frame = pd.DataFrame(RANDOM.random((60, len(samples))), columns=samples)
    frame.insert(0, second, ["liver", "brain"] * 30)
    frame.insert(0, "gene", np.repeat(WIDE.index[:30], 2))
    matrix = opened(frame, sheet)
    assert (len(matrix.ids), matrix.samples[:4]) == (60, samples[:4])


def test_one_sample_with_repeated_ids_stays_one(opened):
    frame = pd.DataFrame(
        {"symbol": np.repeat(WIDE.index[:200], 3), "kind": RANDOM.choice(list("abcdefg"), 600)}
    )
    assert opened(frame.assign(count=range(600))).values.shape == (600, 1)


def test_rows_with_ids_of_their_own_stay_apart(opened):
    frame = long(sample="origin", value="count").assign(guide=[f"sg{n}" for n in range(2400)])
    assert opened(frame).values.shape == (2400, 1)


def test_a_total_is_no_sample(read):
    assert is_right(read(long()[["sample", "gene", "value"]].to_csv(index=False) + "Total,,5e6\n"))


def test_a_sheet_of_lanes_is_no_long_table(read):
    rows = "".join(f"{s},{s[:2]},L{lane},{RANDOM.integers(1e6)}\n" for s in SAMPLES for lane in range(4))
    with pytest.raises(InputError, match="as a sample sheet does"):
        read(f"sample,group,lane,reads\n{rows}")


def test_parquet_holds_wide_tables_and_sheets_too(tmp_path):
    WIDE.assign(lists=[[1]] * 600).to_parquet(path := tmp_path / "wide.parquet")
    assert is_right(read_matrix(path))
    assert not names_reference(path)
    pd.DataFrame({"sample": SAMPLES, "dose": [0, 0, 5, None]}).to_parquet(path)
    assert read_samples(path).columns == {"dose": ("0", "0", "5", "")}


def test_a_reference_is_called_that():
    assert names_reference(REFERENCE)
    with pytest.raises(InputError, match="is a MixSieve reference"):
        read_matrix(REFERENCE)


def test_damaged_parquet_is_refused(save):
    content = long().to_parquet()
    for damaged in (content[:2000], content[:20] + bytes(500) + content[520:]):
        with pytest.raises(InputError, match="Parquet file that cannot be read"):
            read_matrix(save(damaged))


@pytest.mark.parametrize("headers", [("gene", "name", "value"), ("Var1", "Var2", "Freq")])
def test_row_numbers_without_a_title(tmp_path, headers):
    long(*headers).to_csv(tmp_path / "study")
    assert is_right(read_matrix(tmp_path / "study"))


def test_a_last_word_is_no_sample(save):
    matrix = read_matrix(save(long()[["sample", "gene", "value"]].to_csv(index=False) + "END\n"))
    assert is_right(matrix)
    assert "`END`" in matrix.notes[-1]


def test_categories_that_no_row_has_are_neither_genes_nor_samples(opened):
    frame = long().astype({"gene": "category", "sample": "category"})
    assert is_right(opened(frame.assign(gene=frame["gene"].cat.add_categories("gone"))))
    assert is_right(opened(frame.assign(sample=frame["sample"].cat.add_categories("ko3"))))


def test_lengths_lose_the_rows_that_the_counts_lose(opened):
    frame = long("Name", "sample", "NumReads").replace({"Name": {"g0": "__no_feature"}})
    matrix = opened(frame.assign(TPM=frame.NumReads / 2, EffectiveLength=frame.NumReads * 2))
    assert len(matrix.ids) == len(WIDE) - 1
    assert np.array_equal(matrix.layers["abundance"], matrix.values / 2)
    assert np.array_equal(matrix.layers["length"], matrix.values * 2)
