"""The reference that ships, and references that are matched by gene."""

import csv
import json

import numpy as np
import pandas as pd
import pytest

import mixsieve
from mixsieve import InputError
from mixsieve.analysis import record_text
from mixsieve.compendium.builtin import build_builtin, read_studies
from mixsieve.genes import name_genes
from mixsieve.genes.catalog import catalog_of
from mixsieve.narrative.summary import methods_text
from mixsieve.reference import shipped

SHEET = pd.Series(["KO"] * 3 + ["WT"] * 3, list("abcdef"))


def counts_like_the_reference(seed, samples="abcdef"):
    """Its genes' noise, and a twofold rise in the first half of the samples for 150 genes that often change."""
    reference, random = shipped.builtin_reference(), np.random.default_rng(seed)
    rows = np.flatnonzero(reference.summary.mean > 3)[::3]
    sd = 0.7 * np.sqrt(reference.summary.pooled_variance[rows])
    logs = (
        reference.summary.mean[rows, None] + 4 + sd[:, None] * random.normal(size=(len(rows), len(samples)))
    )
    changed = np.zeros(len(rows), bool)
    changed[np.flatnonzero(reference.often_changes[rows] > 0.7)[:150]] = True
    logs[changed, : len(samples) // 2] += 1
    return pd.DataFrame(random.poisson(2**logs), reference.ids[rows], list(samples)), changed


def compare(counts, sheet=SHEET, **options):
    return mixsieve.compare(counts, sheet, contrast=("KO", "WT"), gene_sets="none", **options)


def as_ids(counts, species, kind):
    """The rows that have such an ID, under it."""
    catalog, humans = catalog_of(species), name_genes(counts.index.to_numpy(object)).genes
    own = dict(zip(*catalog.orthologs[::-1].tolist(), strict=True)) if species != "human" else None
    ids = {gene: each for each, gene in catalog.ids(kind).items()}
    renamed = counts.set_axis([ids.get(own.get(gene) if own else gene) for gene in humans.tolist()])
    return renamed[renamed.index.notna() & ~renamed.index.duplicated()]


@pytest.fixture(scope="module")
def experiment():
    return counts_like_the_reference(0)


def test_it_is_small_and_holds_nothing_of_any_sample():
    reference = shipped.builtin_reference()
    assert shipped.PATH.stat().st_size < 4_000_000
    assert {sample for study in reference.studies for sample in study.samples} == {""}
    assert not reference.histograms.counts.size
    assert not len(reference.fingerprints.rows)


def test_each_study_has_a_credit_and_none_is_an_example():
    with shipped.STUDIES.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == len(shipped.builtin_reference().studies)
    assert all(row["credit"] for row in rows)
    assert not [row for row in rows if any(each in row["name"] for each in ("lncap", "airway", "fu_mammary"))]


def test_the_script_makes_the_shipped_one(real_data, tmp_path):
    built = build_builtin(read_studies(real_data / "rnaseq").values(), tmp_path / "again.parquet")
    reference = shipped.builtin_reference()
    assert list(built.ids) == list(reference.ids)
    for name in "mean", "pooled_variance", "changes":
        np.testing.assert_allclose(vars(built.summary)[name], vars(reference.summary)[name], 0.01, 0.001)


def test_the_default_finds_more_with_it_and_none_turns_it_off(experiment):
    counts, changed = experiment
    helped, alone = compare(counts), compare(counts, reference="none")
    found = helped.comparison.significant
    assert found[changed].sum() > 1.1 * alone.comparison.significant[changed].sum()
    assert found[~changed].sum() < 0.1 * found.sum()
    assert helped.learned.df > 1.5 * helped.learned.df_alone
    assert helped.results["often_changes"].between(0, 1).mean() > 0.95
    assert alone.learned is None
    assert "often_changes" not in alone.results


def test_it_gets_no_say_where_it_predicts_nothing(experiment):
    counts = experiment[0]
    level = counts.sum(axis=1).sort_values().index
    swapped = np.random.default_rng(0).permuted(
        level[: len(level) // 50 * 50].to_numpy().reshape(-1, 50), axis=1
    )
    counts = counts.loc[level[: swapped.size]].set_axis(swapped.ravel())
    np.testing.assert_array_equal(
        compare(counts).comparison.q_value, compare(counts, reference="none").comparison.q_value
    )


def test_a_knocked_out_gene_that_never_changes_elsewhere_is_found():
    counts, changed = counts_like_the_reference(1)
    counts, reference = counts[~changed].copy(), shipped.builtin_reference()
    gene = min(counts.index, key=lambda gene: reference.often_changes[reference.rows[gene]])
    counts.loc[gene, list("abc")] //= 4
    found = compare(counts).results
    assert found.index[0] == gene
    assert found.loc[gene, "q_value"] < 0.05
    assert found.loc[gene, "often_changes"] < 0.01


@pytest.mark.parametrize(
    ("species", "kind"), [("human", "ensembl"), ("mouse", "entrez"), ("zebrafish", "ensembl")]
)
def test_it_is_matched_whatever_the_id_and_species(experiment, species, kind):
    learned = compare(as_ids(experiment[0], species, kind)).learned
    assert learned.df > 1.3 * learned.df_alone


def test_order_changes_no_bit(experiment):
    shuffled = experiment[0].sample(frac=1, random_state=0).iloc[:, ::-1]
    pd.testing.assert_frame_equal(compare(experiment[0]).results, compare(shuffled).results, check_exact=True)


def test_a_reference_by_entrez_ids_serves_a_study_by_ensembl_ids_beside_the_built_in_one(tmp_path):
    def with_noise_of_this_lab(seed, samples):
        counts = counts_like_the_reference(seed, samples)[0]
        sd = np.random.default_rng(9).exponential(0.12, (len(counts), 1))
        return (counts * np.exp(sd * np.random.default_rng(seed).normal(size=counts.shape))).round()

    earlier = as_ids(with_noise_of_this_lab(2, "ghijklmnopqr"), "mouse", "entrez")
    own = mixsieve.build_reference({"earlier": earlier}, tmp_path / "lab.parquet")
    counts = as_ids(with_noise_of_this_lab(3, "abcdef"), "mouse", "ensembl")
    both, alone = compare(counts, reference=own), compare(counts, reference=[own, "none"])
    assert [each.reference.name for each in alone.model.fit.used] == [own.name]
    assert both.model.fit.used[0].reference.name == own.name
    assert both.learned.df > compare(counts).learned.df


def test_studies_are_joined_by_id_else_by_symbol_else_by_ortholog(tmp_path):
    first, second = (counts_like_the_reference(seed)[0].iloc[::8] for seed in (4, 5))
    mouse = as_ids(first, "mouse", "entrez")

    def built(*kind):
        studies = {"first": mouse, "second": as_ids(second, *kind)}
        reference = mixsieve.build_reference(studies, tmp_path / "joined.parquet", threads=1)
        assert len(reference.ids) < 1.1 * len(second)
        return set(reference.ids), " ".join(reference.notes)

    ids, notes = built("mouse", "entrez")
    assert ids == set(mouse.index)
    assert "joined" not in notes
    ids, notes = built("mouse", "ensembl")
    assert ids >= set(name_genes(mouse.index.to_numpy(object)).labels)
    assert "joined by gene symbol" in notes
    ids, notes = built("human", "ensembl")
    assert len(ids & set(second.index)) > 0.95 * len(ids)
    assert "several species" in notes


def test_a_reference_without_groups_leaves_often_changes_to_the_built_in_one(experiment, tmp_path):
    earlier = counts_like_the_reference(6, [f"old{number}" for number in range(60)])[0]
    own = mixsieve.build_reference({"earlier": earlier}, tmp_path / "lab.parquet", threads=1)
    both, alone = (compare(experiment[0], reference=each) for each in (own, [own, "none"]))
    assert both.model.builtin not in both.model.fit.used
    used = json.loads(record_text(both, tmp_path, {}))["references_used"]
    assert [(each["builtin"], each["for_variances"]) for each in used] == [(False, True), (True, False)]
    np.testing.assert_array_equal(both.comparison.q_value, alone.comparison.q_value)
    assert both.results["often_changes"].between(0, 1).mean() > 0.95
    assert "often_changes" not in alone.results
    assert "each gene varies in the reference" in methods_text(both)
    assert "each gene varies and changes in the reference" in methods_text(compare(experiment[0]))


def test_the_methods_own_up_to_the_genes_that_it_lacks(experiment):
    counts = experiment[0][lambda frame: frame.index.isin(catalog_of("human").symbols)]
    counts = counts[[gene in shipped.builtin_reference().rows for gene in counts.index]]
    said = "Genes for which it had no variance got one that follows the mean"
    assert said not in methods_text(compare(counts))
    assert said in methods_text(compare(counts.rename(index={counts.index[0]: "novel"})))


def test_auto_and_none_cannot_both_be_given(experiment):
    with pytest.raises(InputError, match="one of `auto` and `none`"):
        compare(experiment[0], reference=["auto", "none"])


def test_a_record_from_before_it_reruns_without_it(experiment, tmp_path):
    experiment[0].rename_axis("gene").to_csv(tmp_path / "counts.csv")
    SHEET.rename("group").rename_axis("sample").to_csv(tmp_path / "sheet.csv")
    mixsieve.save(compare(tmp_path / "counts.csv", tmp_path / "sheet.csv"), tmp_path / "out", report=False)
    record = tmp_path / "out" / "run.json"
    assert mixsieve.rerun(record).learned
    stored = json.loads(record.read_text(encoding="utf-8"))
    del stored["settings"]["builtin_reference"]
    record.write_text(json.dumps(stored | {"format_version": 3}), encoding="utf-8")
    assert mixsieve.rerun(record).learned is None
