import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA

import mixsieve
from mixsieve.analysis.components import components_of
from mixsieve.analysis.naming import names_of
from mixsieve.filtering import by_threshold
from mixsieve.preparation.overview import principal_components, sample_densities
from mixsieve.report.gene_plots import gene_plot
from mixsieve.report.groups import group_looks, sample_groups
from mixsieve.report.heat_maps import heat_map_plot
from mixsieve.report.mixture_plots import bic_plot, cut_plot, mixture_backdrop, mixture_plot
from mixsieve.report.palette import style
from mixsieve.report.plots import Area, Bars, Callouts, HeatMap, Line, Mark, Points, Rule, Text
from mixsieve.report.result_plots import ma_plot, p_value_plot, top_genes, volcano_plot
from mixsieve.report.sample_plots import Lineup, density_plot, pca_plot
from mixsieve.report.scales import bin_edges


def layers(plot, kind, role=None):
    return [layer for layer in plot.layers if isinstance(layer, kind) and role in (None, layer.role)]


def of_signal(values, **options):
    return mixsieve.filter_genes(pd.Series(values, index=[f"g{i}" for i in range(len(values))]), **options)


def test_the_histogram_splits_at_the_labelled_threshold(cut):
    plot = mixture_plot(cut)
    (removed,), (kept,), (rule,) = (
        layers(plot, Bars, "removed"),
        layers(plot, Bars, "kept"),
        layers(plot, Rule),
    )
    assert removed.x1[-1] == kept.x0[0] == rule.at == cut.selection.threshold
    gone = np.count_nonzero(cut.signal.values < rule.at)
    assert rule.text == f"Threshold {rule.at:.4g}\n{gone / 20:.1f}% removed ({gone} genes)"
    assert [(area.key, area.role) for area in layers(plot, Area)] == [(1, "removed"), (2, "kept")]
    assert [(text.key, text.text) for text in layers(plot, Text)] == [(1, "1"), (2, "2")]


def test_the_curves_add_up_and_hold_as_many_genes_as_the_bars(weighted):
    plot = mixture_plot(weighted)
    (bars,), (total,) = layers(plot, Bars), layers(plot, Line, "total")
    assert bars.y1.sum() == 2000
    assert total.y == pytest.approx(sum(area.y for area in layers(plot, Area)))
    assert np.trapezoid(total.y, total.x) / (bars.x1[0] - bars.x0[0]) == pytest.approx(2000, rel=0.01)


def test_removing_a_high_component_stacks_the_bars(compare):
    analysis = compare(remove=[2])
    plot = mixture_plot(analysis)
    (removed,), (kept,) = layers(plot, Bars, "removed"), layers(plot, Bars, "kept")
    assert (kept.y1 - kept.y0).sum() == analysis.selection.kept.sum() == 2000 - removed.y1.sum()
    assert not layers(plot, Rule)


@given(st.floats(-100, 100))
def test_a_drag_never_moves_the_axes(cut, threshold):
    plot = cut_plot(
        cut, mixture_backdrop(components_of(cut, "level")), by_threshold(cut.signal, threshold), None
    )
    assert (plot.x, plot.y) == (mixture_plot(cut).x, mixture_plot(cut).y)
    assert all((bars.x1 > bars.x0).all() for bars in layers(plot, Bars))


def test_weights_run_along_the_right_axis(weighted, cut):
    plot = mixture_plot(weighted)
    (line,) = layers(plot, Line, "weight")
    signal, weight = weighted.signal.values, weighted.comparison.weight
    assert line.right
    for level in 4, 9:
        assert np.interp(level, line.x, line.y) == pytest.approx(
            weight[abs(signal - level) < 0.5].mean(), abs=0.1
        )
    assert plot.right.label == "Weight (1 is average)"
    assert mixture_plot(cut).right is None


def test_outliers_and_spikes_do_not_squash_the_mixture():
    bulk = np.random.default_rng(0).normal(8, 1, 5000)
    plot = mixture_plot(of_signal(np.concatenate([bulk, np.full(3000, 7.0), [-999] * 20, [1e9]])))
    assert 2 < plot.x.limits[0] < plot.x.limits[1] < 14
    assert plot.y.limits[1] < 1000
    assert "the tallest bar has 3," in plot.y.label
    assert "21 genes" in plot.caption


def test_rounded_values_do_not_comb():
    values = np.repeat(np.arange(130) / 10, 60)
    counts = np.histogram(values, bin_edges(values))[0]
    assert set(counts[counts > 0]) == {120}


def test_component_numbers_do_not_cover_each_other(frame):
    plot = mixture_plot(mixsieve.filter_genes(frame, k=15))
    places = np.array([(t.x / np.ptp(plot.x.limits), t.y / plot.y.limits[1]) for t in layers(plot, Text)])
    touching = (np.abs(places[:, None] - places) < (0.025, 0.055)).all(axis=2)
    assert touching.sum() == len(places) > 5


def test_the_bic_curve_marks_the_k_in_use(cut):
    plot = bic_plot(cut.mixture_fit)
    (points,), (chosen,) = layers(plot, Points, "kept"), layers(plot, Points, "chosen")
    assert points.y - 1 + cut.mixture.bic == pytest.approx([cut.mixture_fit.curve[k] for k in points.keys])
    assert chosen.keys.tolist() == [2]


def test_volcano_and_ma_points_lead_back_to_their_genes(cut):
    comparison = cut.comparison
    volcano = volcano_plot(cut, comparison)
    assert sorted(np.concatenate([p.keys for p in layers(volcano, Points)])) == list(
        np.flatnonzero(comparison.tested)
    )
    (up,), (down,) = layers(volcano, Points, "up"), layers(ma_plot(comparison), Points, "down")
    assert len(up.keys) + len(down.keys) == comparison.discoveries
    assert np.isin(np.arange(1850, 1950), up.keys).mean() > 0.95
    assert 10**-up.y == pytest.approx(comparison.p_value[up.keys])
    assert (down.y < 0).all()
    assert down.x == pytest.approx(cut.expression.values[down.keys].mean(axis=1))
    assert layers(volcano, Callouts)[0].texts[0] == cut.results.index[0]


def test_the_p_value_histogram_counts_the_tested_genes(cut):
    (bars,) = layers(p_value_plot(cut.comparison), Bars)
    assert bars.y1.sum() == cut.comparison.tested.sum()
    assert bars.y1[0] == np.count_nonzero(cut.comparison.p_value < 0.025)


def test_top_genes_honour_the_fold_change_limit(compare):
    comparison = compare(rule="auto", min_log2_fold_change=1.45).comparison
    assert 0 < comparison.discoveries < 25
    assert comparison.significant[top_genes(comparison, 25)[: comparison.discoveries]].all()


def test_the_heat_map_has_only_the_contrasts_samples(compare, frame):
    analysis = compare(contrasts=[("case", "control"), ("other", "case")], normalize="none")
    plot = heat_map_plot(analysis, analysis.comparisons[1])
    (heat,) = layers(plot, HeatMap)
    samples, genes = ([name for _, name in axis.ticks] for axis in (plot.x, plot.y))
    assert samples == [*frame.columns[:5], *frame.columns[10:]]
    shown = frame.loc[genes[1:], samples].T
    assert pytest.approx(((shown - shown.mean()) / shown.std()).to_numpy()) == heat.values.T


def test_a_gene_is_drawn_by_group_without_its_missing_values(compare, frame):
    holed = frame.copy()
    holed.iloc[7, 0] = np.nan
    plot = gene_plot(compare(holed, normalize="none"), 7)
    assert plot.x.ticks == ((0, "control"), (1, "case"))
    assert layers(plot, Points)[1].y == pytest.approx(frame.iloc[7, 1:5].to_numpy())


@pytest.mark.parametrize("shape", [(2000, 13), (8, 13)])
def test_principal_components_agree_with_scikit_learn(frame, shape):
    part = frame.iloc[-shape[0] :]
    ours = principal_components(mixsieve.filter_genes(part, rule="none", scale="log2").expression)
    top = part.loc[part.var(axis=1).nlargest(500).index].T
    peer = PCA(2, svd_solver="full").fit(top)
    assert np.abs(ours.scores) == pytest.approx(np.abs(peer.transform(top)), abs=1e-8)
    assert ours.shares == pytest.approx(peer.explained_variance_ratio_)


def test_sample_plots_show_a_stray_sample(frame):
    expression = mixsieve.filter_genes(frame.assign(s03=frame.s03 + 2), rule="none").expression
    groups = ["a"] * 6 + ["b"] * 6 + [""]
    lines = {line.key: line for line in density_plot(sample_densities(expression), groups).layers}
    assert [line.label for line in lines.values() if line.label] == ["No group", "a (6)", "b (6)"]
    assert np.trapezoid(lines[0].y, lines[0].x) == pytest.approx(1, abs=0.01)
    assert [lines[i].x[lines[i].y.argmax()] for i in (0, 3)] == pytest.approx([4, 6], abs=0.15)
    assert (
        layers(
            pca_plot(principal_components(expression), Lineup(expression.samples, list(group_looks(groups)))),
            Callouts,
        )[0].texts[0]
        == "s03"
    )


def test_a_filter_alone_has_no_groups(frame, cut):
    assert sample_groups(mixsieve.filter_genes(frame)) == ("",) * 13
    assert sample_groups(cut) == ("case",) * 5 + ("control",) * 5


def test_genes_go_by_their_symbol_where_they_have_one(frame):
    named = frame.assign(**{"Gene Symbol": ["ABL1 /// ABL2", "---", *["X"] * 1998]})
    study = mixsieve.filter_genes(named).study
    assert names_of(study).labels[:2].tolist() == ["ABL1", "g0001"]


@pytest.mark.parametrize("dark", [False, True])
def test_no_two_meanings_differ_by_colour_alone(dark):
    kept, removed, up, down = (style(Mark(role=r), dark=dark) for r in ("kept", "removed", "up", "down"))
    assert (kept.dash, kept.hatched) != (removed.dash, removed.hatched)
    assert up.marker != down.marker
    groups = [style(Mark(role="group", series=n), dark=dark) for n in range(20)]
    assert len({(look.dash, look.marker) for look in groups}) == 20
