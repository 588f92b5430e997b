import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import mixsieve
from mixsieve.analysis import analyse, patterns
from mixsieve.mixture.profiles import fit_profiles
from mixsieve.report.gene_plots import gene_plot
from mixsieve.report.pattern_plots import pattern_grid
from mixsieve.report.plots import Points

TIMES = ["0h", "30min", "2h", "4h"]
SHAPES = {
    "Up from 30min": [0, 1, 1, 1],
    "Down from 4h": [0, 0, 0, -1],
    "Down, lowest at 2h": [0, 0, -1, 0],
    "Up at 30min, down at 2h": [0, 1, -1, 0],
}
COURSES = list(SHAPES.values())
TRUTH = np.repeat(np.arange(4), [100, 60, 40, 20])


def study(groups=TIMES, shapes=COURSES):
    random = np.random.default_rng(0)
    values = random.normal(random.normal(9, 1, (1500, 1)), 0.2, (1500, 3 * len(groups)))
    values[: len(TRUTH)] += np.repeat(np.array(shapes)[TRUTH], 3, axis=1) * random.uniform(
        1, 3, (len(TRUTH), 1)
    )
    frame = pd.DataFrame(values).rename(index="g{}".format, columns="s{:02}".format)
    return frame, pd.DataFrame({"sample": frame.columns, "group": np.repeat(groups, 3)})


def planted(analysis):
    return analysis.patterns.loc[[f"g{row}" for row in range(len(TRUTH))]]


@pytest.fixture(scope="module")
def course():
    return mixsieve.compare(*study(), anova=True)


def test_planted_shapes_come_back_under_their_names(course):
    assert adjusted_rand_score(TRUTH, planted(course).pattern) > 0.98
    assert [each.shape for each in course.gene_patterns.each] == list(SHAPES)
    assert set(course.patterns.index) == set(course.results.query("significant").index)


def test_genes_are_sure_of_a_distinct_pattern_and_unsure_of_a_split_one(course):
    split = mixsieve.compare(*study(), anova=True, patterns=2 * len(SHAPES))
    assert planted(course).probability.mean() > 0.99
    assert 1 / (2 * len(SHAPES)) <= planted(split).probability.min() < 0.6


def test_the_order_of_rows_and_columns_changes_nothing(course):
    frame, sheet = study()
    again = mixsieve.compare(frame.sample(frac=1, random_state=0).iloc[:, ::-1], sheet[::-1], anova=True)
    pd.testing.assert_frame_equal(again.patterns, course.patterns, check_exact=True)


def test_the_fit_is_scikit_learns_where_the_widths_are_equal():
    random = np.random.default_rng(1)
    points = np.eye(4)[np.repeat([0, 1, 2], [900, 600, 300])] + random.normal(0, 0.25, (1800, 4))
    ours, theirs = (
        fit_profiles(points),
        GaussianMixture(3, covariance_type="spherical", random_state=0).fit(points),
    )
    assert ours.means[np.argsort(ours.weights)] == pytest.approx(
        theirs.means_[np.argsort(theirs.weights_)], abs=0.01
    )
    assert ours.posterior(points)[1] / len(points) == pytest.approx(theirs.score(points), abs=0.005)


def test_more_patterns_than_shapes_are_not_made_up():
    assert len(fit_profiles(np.repeat(np.eye(2), 10, axis=0), 5).weights) == 2


def test_they_wait_until_they_are_asked_for_and_outlast_other_changes(course, monkeypatch):
    monkeypatch.setattr(patterns, "fit_profiles", None)
    assert mixsieve.compare(*study(), anova=True).steps[-2].name == "Patterns"
    monkeypatch.undo()

    def changed(**options):
        return analyse(course.study, mixsieve.Settings(anova=True, **options), previous=course).gene_patterns

    assert changed(genes="g1") is course.gene_patterns
    assert len(changed(patterns=2).each) == 2


def test_two_groups_have_none():
    analysis = mixsieve.compare(*study(), contrast=("2h", "0h"))
    with pytest.raises(mixsieve.InputError, match="three groups"):
        _ = analysis.patterns


def test_an_uneven_batch_and_missing_values_leave_the_shapes():
    frame, sheet = study()
    sheet["batch"] = list("aababbaababb")
    frame += np.outer(np.random.default_rng(2).normal(0, 3, len(frame)), sheet.batch == "b")
    frame.iloc[::7, 0] = np.nan
    analysis = mixsieve.compare(frame, sheet, anova=True, blocks=["batch"])
    found = analysis.patterns.pattern.reindex(frame.index[: len(TRUTH)], fill_value=0)
    assert adjusted_rand_score(TRUTH, found) > 0.9


@pytest.mark.parametrize(
    "question",
    [
        {"contrast": ("drug", "ctl"), "by": "cell"},
        {"group": ["cell", "group"], "contrasts": [("liver_drug", "liver_ctl"), ("lung_drug", "lung_ctl")]},
    ],
)
def test_differences_that_nobody_asked_about_are_no_part_of_a_shape(question):
    frame, sheet = study(["ctl", "drug"] * 2, [[0, 1, 0, 1], [0, -1, 0, -1], [0, 1, 0, 0], [0, 0, 0, 1]])
    sheet["cell"] = np.repeat(["liver", "lung"], 6)
    frame += np.outer(np.random.default_rng(3).normal(0, 2, len(frame)), sheet.cell == "lung")
    analysis = mixsieve.compare(frame, sheet, **question)
    assert planted(analysis)["shape"].groupby(TRUTH).agg(lambda names: names.mode()[0]).tolist() == [
        "High in drug",
        "High in ctl",
        "liver: high in drug",
        "lung: high in drug",
    ]


def test_times_get_a_real_axis_and_the_columns_keep_their_places(course):
    for plot in gene_plot(course, 0), pattern_grid(course).panels[0]:
        assert plot.x.ticks == ((0, "0h"), (0.125, "30min"), (0.5, "2h"), (1, "4h"))
        assert {x for each in plot.layers if isinstance(each, Points) for x in each.x} == {0, 0.125, 0.5, 1}
    assert list(course.results.filter(like="mean_log2_")) == [
        f"mean_log2_{t}" for t in ("0h", "2h", "4h", "30min")
    ]


def test_each_pattern_has_its_own_pathways(tmp_path):
    (gmt := tmp_path / "sets.gmt").write_text(
        "".join(
            f"set{k}\t\t" + "\t".join(f"g{row}" for row in np.flatnonzero(k == TRUTH)) + "\n"
            for k in range(4)
        )
    )
    found = mixsieve.compare(*study(), anova=True, gene_sets=[gmt]).pattern_pathways
    assert found.set.to_dict() == {k + 1: f"set{k}" for k in range(4)}


def test_a_donors_line_does_not_run_from_one_level_to_the_next():
    frame, sheet = study(["ctl", "drug"] * 2)
    sheet["cell"], sheet["donor"] = np.repeat(["liver", "lung"], 6), list("abc") * 4
    analysis = mixsieve.compare(frame, sheet, contrast=("drug", "ctl"), by="cell", blocks=["donor"])
    steps = np.diff(gene_plot(analysis, 0).layers[0].x)
    assert (np.isfinite(steps).sum(), np.nanmax(steps) < 0.5) == (6, True)


def test_patterns_of_one_kind_say_how_they_differ():
    shapes = [[0, 1, 1, 1], [0, 0.6, 1, 1], *COURSES[1:3]]
    frame, sheet = study(shapes=3 * np.array(shapes))
    found = mixsieve.compare(frame, sheet, anova=True, patterns=4, labels={"30min": "Half an hour"})
    assert [each.shape for each in found.gene_patterns.each][:2] == [
        "Up from Half an hour",
        "Up from Half an hour (Half an hour relatively lower than in pattern 1)",
    ]
    assert found.patterns["shape"].nunique() == 4
