"""Contrasts that name two values of the column to test within."""

import numpy as np
import pandas as pd
import pytest

import mixsieve
from mixsieve.errors import InputError

OPTIONS = {"group": "stage", "by": "cell", "gene_sets": "none"}


@pytest.fixture(scope="module")
def study():
    random = np.random.default_rng(0)
    cells = [
        (stage, cell) for stage in ("early", "mid", "late") for cell in ("basal", "luminal") for _ in "123"
    ]
    sheet = pd.DataFrame(cells, columns=["stage", "cell"]).assign(sample=[f"s{n:02}" for n in range(18)])
    sheet["dose"] = random.uniform(0, 5, 18).round(1)
    values = random.normal(random.normal(8, 1, (800, 1)), 0.3, (800, 18))
    values[:80, 15:] += 2
    return pd.DataFrame(values, [f"g{n}" for n in range(800)], sheet["sample"].tolist()), sheet


@pytest.mark.parametrize("more", [{}, {"method": "limma"}, {"trend": "dose"}])
def test_they_equal_the_same_contrasts_with_the_factors_exchanged(study, more):
    mixed = [("late", "early"), ("LUMINAL", "basal"), ("mid", "early")]
    both = mixsieve.compare(*study, contrasts=mixed, **OPTIONS, **more)
    across = [each for each in both.comparisons if each.hypothesis.across]
    assert [each.name for each in across] == [
        f"luminal vs basal in stage {at}" for at in ("early", "late", "mid")
    ]
    assert [each.discoveries > 70 for each in across] == [False, True, False]
    if "trend" not in more:
        turned = mixsieve.compare(*study, group="cell", by="stage", contrasts=[("luminal", "basal")], **more)
        for ours, theirs in zip(across, turned.comparisons, strict=False):
            np.testing.assert_allclose(ours.log2_fold_change, theirs.log2_fold_change, atol=1e-6)
            np.testing.assert_allclose(ours.p_value, theirs.p_value, rtol=1e-4)


def test_alone_they_bring_the_interaction(study):
    names = [
        c.name for c in mixsieve.compare(*study, contrasts=[("luminal", "basal")], **OPTIONS).comparisons
    ]
    assert (len(names), names[-1]) == (4, "luminal vs basal: interaction with stage")


def test_they_are_saved_reported_and_renamed(study, tmp_path):
    contrasts, rename = [("late", "early"), ("luminal", "basal")], [("luminal vs basal", "Lineage")]
    analysis = mixsieve.compare(*study, contrasts=contrasts, rename=rename, **OPTIONS)
    mixsieve.save(analysis, tmp_path / "out")
    assert "Lineage in stage late" in set(analysis.results["contrast"])
    assert not any("was not used" in note for note in analysis.notes)
    assert "luminal against basal within each stage" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize(
    ("contrast", "said"),
    [
        (("luminl", "basal"), "no `cell` called `luminl`"),
        (("basal", "basal"), "with itself"),
        (("late", "basal"), "`basal`"),
    ],
)
def test_a_mistake_is_named(study, contrast, said):
    with pytest.raises(InputError, match=said):
        mixsieve.compare(*study, contrasts=[("late", "early"), contrast], **OPTIONS)
