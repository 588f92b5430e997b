import multiprocessing
import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from mixsieve import Cancelled, InputError, read_reference
from mixsieve.mixture import fit_mixtures
from mixsieve.reference import building, intake, spool


def sheet_of(matrix):
    return pd.DataFrame({"sample": matrix.columns, "group": np.resize(["x", "y"], matrix.shape[1])})


def test_variances_and_mixtures_equal_a_naive_computation(studies, build, monkeypatch):
    monkeypatch.setattr(intake, "_SLAB_VALUES", 7 * 900)
    monkeypatch.setattr(building, "BLOCK_VALUES", 9000)
    studies["a"].iloc[:, ::2] += 0.4
    studies["b"].iloc[::7, 3] = np.nan
    studies["c"] = studies["c"].iloc[5:]
    built = build(studies | {"a": (studies["a"], sheet_of(studies["a"]))}, normalize="none")

    whole = pd.concat(studies.values(), axis=1)
    a = (studies["a"].iloc[:, ::2].var(axis=1) + studies["a"].iloc[:, 1::2].var(axis=1)) / 2
    pooled = pd.concat([a, studies["b"].var(axis=1), studies["c"].var(axis=1)], axis=1).mean(axis=1)
    assert list(built.ids) == list(whole.index)
    np.testing.assert_allclose(built.summary.global_variance, whole.var(axis=1), rtol=1e-4)
    np.testing.assert_allclose(built.summary.pooled_variance, pooled, rtol=1e-4)
    direct = fit_mixtures(whole.to_numpy(np.float32))
    np.testing.assert_array_equal(built.mixtures.means, direct.means)
    np.testing.assert_allclose(
        built.summary.mixture_variance, np.nansum(direct.weights * direct.sds**2, axis=1)
    )
    assert (built.mixtures.k[:30] >= 2).all()
    np.testing.assert_array_equal(built.histograms.counts.sum(axis=1), whole.count(axis=1))
    for row in 0, 7, 500:
        values = whole.iloc[row].dropna().to_numpy(np.float32).astype(float)
        np.testing.assert_array_equal(built.histograms.counts[row], np.histogram(values, 48)[0])


def test_studies_on_other_scales_are_mapped_to_one(studies, build):
    plain = build(studies)
    studies["b"], studies["c"] = 2 ** studies["b"], studies["c"] + 3
    mapped, left = build(studies), build(studies, normalize="none")
    assert [study.scale for study in mapped.studies] == ["log2", "linear", "log2"]
    np.testing.assert_allclose(mapped.summary.global_variance, plain.summary.global_variance, rtol=1e-3)
    assert mapped.mode_counts()["one"] > 700 > 100 > left.mode_counts()["one"]
    assert "`c` lies 3.0 log2 units above" in left.notes[0]


def test_a_study_of_only_the_bright_genes_is_not_stretched(studies, build):
    plain = build(studies)
    studies["c"] = studies["c"][studies["c"].mean(axis=1) > 9]
    np.testing.assert_allclose(build(studies).summary.mean[30:], plain.summary.mean[30:], atol=0.25)


@pytest.mark.parametrize("workforce", ["threads", "processes", "broken processes", "no processes"])
def test_same_bytes_for_any_order_and_any_workers(studies, build, save, monkeypatch, workforce, cores):
    studies["a"] = pd.concat([studies["a"], studies["a"].iloc[:3] - 1])
    studies["b"] = studies["b"].iloc[10:]
    first = build([save(f"one/{name}.tsv", table) for name, table in studies.items()], "1", threads=1)
    shuffled = [
        save(f"two/{name}.tsv", table.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2))
        for name, table in reversed(studies.items())
    ]
    cores(3)
    monkeypatch.setattr(building, "_BLOCK_GENES", 100)
    monkeypatch.setattr(building, "_VALUES_FOR_PROCESSES", np.inf if workforce == "threads" else 0)
    if workforce == "broken processes":
        monkeypatch.setenv("PYTHONHASHSEED", "no number")  # Python refuses to start
    if workforce == "no processes":
        monkeypatch.setattr("loky.ProcessPoolExecutor", Mock(side_effect=NotImplementedError))
    assert build(shuffled, "2", threads=3).path.read_bytes() == first.path.read_bytes()
    assert not multiprocessing.active_children()


def test_a_script_needs_no_main_guard(studies, save, tmp_path):
    for name, table in studies.items():
        save(f"studies/{name}.tsv", table)
    (tmp_path / "script.py").write_text(
        "import mixsieve, mixsieve.reference.building as b\n"
        "b._VALUES_FOR_PROCESSES = 0\n"
        "open('runs', 'a').write('x')\n"
        "print(mixsieve.build_reference('studies', 'out.parquet').arrays)\n"
    )
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert (done.stdout, done.stderr, (tmp_path / "runs").read_text()) == ("60\n", "", "x")


def test_degenerate_genes_arrays_and_ids_do_not_stop_it(studies, build):
    a = studies["a"]
    a.iloc[40], a.iloc[41], a.iloc[42, 1:], a["a05"] = 5.0, np.nan, np.nan, np.nan
    a = pd.concat([a, a.iloc[[50]] + 2])
    built = build({"a": a, "again": a.iloc[:, :2]}, normalize="none")
    assert built.arrays == 23
    assert "g041_at" not in built.rows
    assert not built.summary.known[[built.find("g040_at"), built.find("g042_at")]].any()
    assert built.summary.mean[built.find("G050_AT")] == pytest.approx(a.iloc[-1].mean())
    notes = " ".join(built.notes)
    assert all(
        words in notes for words in ("several rows for 1 ID", "`a05`", "2 samples of `again`, already there")
    )
    assert read_reference(built.path).mode_counts()["none"] == 2


@pytest.mark.parametrize(
    "headers",
    [
        "log2_fold_change statistic p_value q_value mean_log2 weight",
        "signal component",
        "mean global_variance pooled_variance mixture_variance",
        "logFC AveExpr t P.Value adj.P.Val B",
        "logFC logCPM F PValue FDR",
    ],
)
def test_results_among_the_studies_are_refused(studies, build, save, headers):
    save("past/a.tsv", studies["a"])
    results = save("past/top.tsv", studies["b"].iloc[:, : len(headers.split())], header=headers.split())
    with pytest.raises(InputError, match=r"`top\.tsv` holds results"):
        build(results.parent)


@pytest.mark.parametrize("headers", ["T B", "A B F logFC P.Value"])
def test_samples_may_have_the_letters_of_statistics(studies, build, save, headers):
    short = save("short.tsv", studies["b"].iloc[:, : len(headers.split())], header=headers.split())
    assert "B" in build({"a": studies["a"], "short": short}).studies[1].samples


def test_one_array_a_file(studies, build):
    built = build({name: studies["a"][[name]] for name in studies["a"].columns[:5]})
    np.testing.assert_array_equal(built.summary.pooled_variance, built.summary.global_variance)
    assert read_reference(built.path).summary.loadings.shape == (900, 0)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda s: s | {"c": s["c"].rename("x{}".format)}, {}, "`c` and `a` have only 0 IDs in common"),
        (lambda s: s | {"c": s["c"].sub(s["c"].mean(axis=1), axis=0)}, {}, "`c` have each been centred"),
        (lambda s: {"a": s["a"].iloc[:, :3]}, {}, "at least 4 samples"),
        (lambda s: s | {"c": (s["c"], sheet_of(s["b"]))}, {}, "that `c` lacks"),
        (lambda s: [], {}, "no study"),
        (lambda s: ["nowhere.tsv"], {}, "`nowhere.tsv` does not exist"),
        (dict, {"exclude": ["a01", "a99"]}, "No study has a sample `a99`"),
        (dict, {"group": "tissue"}, "a column `tissue`"),
        (dict, {"threads": 0}, "1 or more"),
    ],
)
def test_refusals_leave_nothing_behind(studies, build, tmp_path, change, options, message):
    with pytest.raises(InputError, match=message):
        build(change(studies), **options)
    assert not list(tmp_path.iterdir())


def test_a_workers_refusal_reaches_the_user(studies, build, save, tmp_path, monkeypatch):
    monkeypatch.setattr(building, "_VALUES_FOR_PROCESSES", 0)
    (tmp_path / "a.tsv").write_text("id\tx\ty\n")
    with pytest.raises(InputError, match=r"`a\.tsv`"):
        build([tmp_path / "a.tsv", save("b.tsv", studies["b"])], threads=2)


@pytest.mark.parametrize("step", ["Reading", "Putting", "Fitting", "Writing"])
@pytest.mark.parametrize("interruption", [Cancelled, KeyboardInterrupt])
def test_an_interrupted_build_leaves_the_old_reference(studies, build, tmp_path, step, interruption):
    old = build(studies["c"]).path.read_bytes()

    def progress(name, done):
        assert 0 <= done <= 1
        if name.startswith(step):
            raise interruption

    with pytest.raises(interruption):
        build(studies, progress=progress)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


def test_a_full_disk_is_explained(studies, build, monkeypatch, tmp_path):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(spool.Spool, "fit", full)
    with pytest.raises(InputError, match="No space left"):
        build(studies)
    assert not list(tmp_path.iterdir())


def test_only_a_reference_or_an_empty_file_is_replaced(studies, build, save, tmp_path):
    matrix = save("a.tsv", studies["a"])
    studies["b"].to_parquet(tmp_path / "table.parquet")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for name, message in ("a.tsv", "one of the inputs"), ("table.parquet", "not a reference"):
        with pytest.raises(InputError, match=message):
            build(matrix, name)
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}
    (tmp_path / "out.parquet").touch()
    build(matrix)
    assert read_reference(build(matrix, exclude=["a00"]).path).studies[0].excluded == ("a00",)


def test_rmas_side_tables_are_passed_over_in_a_folder_and_refused_by_name(studies, build, save):
    a = studies["a"]
    folder = save("rma/expression.tsv", a).parent
    save("rma/samples.tsv", sheet_of(a))
    sides = [
        save("rma/calls.tsv", a.map(lambda value: "PMA"[int(value) % 3])),
        save("rma/pvac.tsv", pd.DataFrame({"score": a["a00"] / 20, "kept": "true"})),
        save("rma/ini.tsv.gz", pd.DataFrame({"factor_variance": a["a00"] / 20, "kept": "false"})),
    ]
    built = read_reference(build(folder).path)
    assert [(study.name, study.groups) for study in built.studies] == [("expression.tsv", 2)]
    assert built.notes[0].endswith("not expression values: `calls.tsv`, `ini.tsv.gz`, `pvac.tsv`.")
    for side, kind in zip(sides, ["detection calls", "PVAC scores", "I/NI calls"], strict=True):
        with pytest.raises(InputError, match=f"`{side.name}` holds {kind}, not expression"):
            build([folder / "expression.tsv", side])


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (lambda b: b.rank(pct=True), "scores or p-values"),
        (lambda b: (b > 6) * 1 + (b > 7), "calls, coded as numbers"),
    ],
)
def test_scores_and_calls_are_known_by_their_values_too(studies, build, change, kind):
    with pytest.raises(InputError, match=f"`b` holds {kind},"):
        build(studies | {"b": change(studies["b"])})


def test_small_values_of_a_stated_scale_are_a_study(studies, build):
    assert build(studies["a"] / 20, scale="log2").arrays == 24


def test_a_reference_among_its_studies_does_not_change_the_next_build(studies, build, save):
    folder = save("past/a.tsv", studies["a"]).parent
    assert (
        build(folder, "past/out.parquet").path.read_bytes()
        == build(folder, "past/out.parquet").path.read_bytes()
    )
