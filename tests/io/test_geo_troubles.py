"""Web pages, a busy server and series without values. The server is on loopback."""

import gzip
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mixsieve
from mixsieve import InputError
from mixsieve.genes.platform import fetch_platform
from mixsieve.io import download, read_matrix, read_samples
from mixsieve.io.download import fetch_accession

CASES = Path(__file__).parents[1] / "cases"
SERIES = "/series/GSEnnn/GSE7/matrix/GSE7_series_matrix.txt.gz"
FAMILY = "/platforms/GPLnnn/GPL9/soft/GPL9_family.soft.gz"
QUERY = "/query/acc.cgi?targ=self&acc=GPL9&form=text&view=data"
TABLE = "^PLATFORM = GPL9\n!platform_table_begin\nID\tGene Symbol\np1\tTP53\n!platform_table_end\n"
PAGE = b"\n<!doctype html><title>Checking your browser</title>"


@pytest.mark.parametrize("path", [SERIES, FAMILY, QUERY])
def test_a_web_page_is_known_and_never_kept(geo, tmp_path, path):
    geo[path] = PAGE
    with pytest.raises(InputError, match=r"a web page, such as a CAPTCHA.*in a browser") as caught:
        fetch_accession("GSE7") if path == SERIES else fetch_platform("GPL9")
    assert "family" not in str(caught.value)
    assert not list(tmp_path.iterdir())


def test_a_busy_server_is_tried_again_but_not_for_ever(geo, monkeypatch):
    geo[SERIES], pauses = 503, []
    monkeypatch.setattr(download.time, "sleep", pauses.append)
    with pytest.raises(InputError, match="busy"):
        fetch_accession("GSE7")
    assert pauses == [1, 2, 4]
    monkeypatch.setattr(download.time, "sleep", lambda _: geo.update({SERIES: gzip.compress(b"content")}))
    assert fetch_accession("GSE7").is_file()


@pytest.mark.parametrize("block", [7, 2**18])
def test_the_file_host_comes_first_and_is_read_only_as_far_as_the_table(geo, monkeypatch, block):
    monkeypatch.setattr(download, "_BLOCK", block)
    geo |= {FAMILY: gzip.compress((TABLE + "^SAMPLE = GSM1\n" * 999).encode())[:-12], QUERY: PAGE}
    assert fetch_platform("GPL9").read_text() == "ID\tsymbol\np1\tTP53\n"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (gzip.compress(TABLE.encode(), mtime=0)[:-20], "cut short"),
        (gzip.compress(b"^PLATFORM = GPL9\n^SAMPLE = GSM1\n" * 999, mtime=0)[:-12], "GEO has no table"),
    ],
)
def test_a_family_file_without_a_whole_table(geo, content, said):
    geo |= {FAMILY: content, QUERY: PAGE}
    with pytest.raises(InputError, match=said):
        fetch_platform("GPL9")


@pytest.mark.parametrize(
    ("taxon", "files", "wanted"),
    [
        (
            9606,
            "SRP1 a_fpkm.txt.gz",
            "NCBI's `GSE7_raw_counts_GRCh38.p13_NCBI.tsv.gz` (or, failing that, the",
        ),
        (10090, "a_fpkm.txt.gz a_counts.csv.gz a.bw", "the supplementary file `a_counts.csv.gz`."),
        (10090, "GSE7_RAW.tar", "the samples' files in `GSE7_RAW.tar`"),
    ],
)
def test_an_empty_series_names_the_file_to_fetch(tmp_path, taxon, files, wanted):
    lines = [
        "!Series_geo_accession\tGSE7",
        "!Series_type\tExpression profiling by high throughput sequencing",
        f"!Series_sample_taxid\t{taxon}",
        *(f"!Series_supplementary_file\tftp://host/{file}" for file in files.split()),
        "!series_matrix_table_begin\nID_REF\tGSM1\tGSM2\n!series_matrix_table_end",
    ]
    (tmp_path / "series.txt").write_text("\n".join(lines))
    with pytest.raises(InputError, match=re.escape(f"Download {wanted}")):
        read_matrix(tmp_path / "series.txt")


def test_the_advice_for_a_real_series_works(geo, real_data, tmp_path):
    series = (real_data / "formats/GSE52778_series_matrix.txt").read_bytes()
    geo["/series/GSE52nnn/GSE52778/matrix/GSE52778_series_matrix.txt.gz"] = gzip.compress(series)
    options = {"group": "treatment", "contrast": ("Dexamethasone", "Untreated"), "blocks": "cell line"}
    with pytest.raises(InputError, match='samples="GSE52778"'):
        mixsieve.compare("GSE52778", **options)
    random = np.random.default_rng(0)
    counts = pd.DataFrame(random.poisson(random.lognormal(4, 2, (500, 1)), (500, 16)))
    counts = counts.set_axis([f"GSM{1275862 + n}" for n in range(16)], axis=1).rename_axis("GeneID")
    counts.to_csv(path := tmp_path / "counts.tsv.gz", sep="\t")
    analysis = mixsieve.compare(path, samples="GSE52778", **options)
    assert len(analysis.design.samples) == 8
    mixsieve.save(analysis, tmp_path / "out", report=False)
    assert mixsieve.rerun(tmp_path / "out/run.json").results.equals(analysis.results)
    with pytest.raises(InputError, match="write one with the matrix's own names"):
        mixsieve.compare(counts.set_axis(list("abcdefghijklmnop"), axis=1), "GSE52778", **options)


def test_a_family_file_is_a_sheet():
    files = CASES / "soft_sheet_a.tsv", CASES / "soft_sheet_a.family.soft"
    assert mixsieve.compare(*files, contrast=("ko", "wt"), group="genotype").comparison.discoveries == 30
    with pytest.raises(InputError, match="this one as the sample sheet"):
        read_matrix(files[1])


def test_a_family_file_with_tables_and_uneven_characteristics(tmp_path):
    table = "#VALUE = signal\n!sample_table_begin\nID_REF\tVALUE\np1\t7.5\n!sample_table_end\n"
    (path := tmp_path / "family.soft").write_text(
        f"^SERIES = GSE7\n{TABLE}^SAMPLE = GSM1\n!Sample_title = one\n!Sample_characteristics_ch1 = sex: F\n"
        f'!Sample_characteristics_ch1 = diet: fat = 60%, "HFD"\n{table}'
        f"^SAMPLE = GSM2\n!Sample_title = two\n!Sample_characteristics_ch1 = diet: chow\n{table}"
    )
    sheet = read_samples(path, matrix_samples=["two", "one"])
    assert sheet.samples == ("one", "two")
    assert (sheet.column("sex"), sheet.column("diet")) == (("F", ""), ('fat = 60%, "HFD"', "chow"))


def test_a_datasets_soft_file_is_a_sheet(real_data):
    path = real_data / "formats/GDS507.soft.gz"
    assert read_samples(path) == read_matrix(path).sheet
