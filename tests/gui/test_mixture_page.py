import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mixsieve.report.plots import Callouts


def badge(view, number):
    return next(
        (t.x, t.y) for t in view.plot.layers if getattr(t, "place", "") == "badge" and t.key == number
    )


def column(table, place):
    return [table.model().index(row, place).data() for row in range(table.model().rowCount())]


def show(user, page, view):
    user.click(page.tabs, page.tabs.tabRect(view).center())


def test_a_click_on_a_component_shows_it_and_changes_nothing(grouped):
    page, before = grouped.go("Mixture"), grouped.analysis
    assert page.card.title.text() == "Component 2: typical"
    grouped.click_plot(page.view, *badge(page.view, 1))
    assert grouped.analysis is before
    assert page.card.title.text() == "Component 1: silent"
    assert page.components.selected_rows() == [0]
    assert set(column(page.card.genes, 0)) == {f"g{row}" for row in range(500)}
    weight = before.comparison.weight[:500].mean()
    assert f"mean weight is {weight:.2f}, so they need more evidence" in page.card.about.text()

    grouped.click_cell(page.components, 1, 2)
    assert f"Of them, {before.comparison.significant[500:].sum()} are hits" in page.card.about.text()
    grouped.click_cell(page.card.genes, 0)
    assert grouped.session.gene >= 1140
    QTest.keyClick(page.components, Qt.Key.Key_Up)
    assert (page.number, grouped.analysis) == (1, before)


def test_a_button_removes_the_component_and_puts_it_back(grouped):
    page = grouped.go("Mixture")
    grouped.click_cell(page.components, 0)
    grouped.press(page.card, "Remove these 500 genes")
    assert (grouped.analysis.settings.remove, grouped.analysis.settings.cut_seen) == ((1,), True)
    assert (page.figures.kept.value.text(), page.figures.percent.text()) == ("700", "41.7%")
    assert column(page.components, 0) == ["1  silent, removed", "2  typical"]
    grouped.press(page.card, "Put them back")
    assert grouped.analysis.selection.kept.all()


def test_a_component_has_its_pathways_also_once_it_is_removed(grouped, tmp_path):
    sets = tmp_path / "sets.gmt"
    sets.write_text(
        "\n".join(f"from{at}\t\t" + "\t".join(f"g{at + row}" for row in range(40)) for at in (0, 600))
    )
    grouped.session.edit(gene_sets=(str(sets),))
    page = grouped.go("Mixture")
    grouped.click(page.card.tabs, page.card.tabs.tabRect(1).center())
    assert column(page.card.pathways.table, 0)[0] == "from600"
    grouped.click_cell(page.components, 0)
    grouped.click(page.card.toggle)
    assert (column(page.card.pathways.table, 0)[0], column(page.card.pathways.table, 1)[0]) == ("from0", "40")


def test_hits_and_chosen_genes_are_marked_on_the_histogram(grouped):
    grouped.session.edit(genes=("g3", "g1199"))
    layers = grouped.go("Mixture").view.plot.layers
    hits, means = next(each for each in layers if each.role == "hits"), grouped.analysis.signal.values
    counts = np.histogram(means[grouped.analysis.comparison.significant], np.append(hits.x0, hits.x1[-1]))[0]
    assert ((hits.y1 > 0) == (counts > 0)).all()
    assert hits.y1.max() == counts.max()
    names = next(each for each in layers if isinstance(each, Callouts))
    assert dict(zip(names.texts, names.x, strict=True)) == {"g3": means[3], "g1199": means[1199]}


def test_the_other_mixtures_are_views_that_cannot_cut(grouped):
    page, before, purposes = grouped.go("Mixture"), grouped.analysis, set()
    for view, axis in ((1, "own variance"), (2, "fold change")):
        show(grouped, page, view)
        assert axis in page.view.plot.x.label
        assert sum(int(cell.replace(",", "")) for cell in column(page.components, 1)) == 1200
        grouped.drag(page.view, *page.view.plot.x.limits)
        assert not page.card.toggle.isVisible()
        purposes.add(page.purpose.text())
    assert (grouped.analysis, len(purposes)) == (before, 2)
    assert column(page.components, 0)[0] == "1  still"
    assert sum(map(int, column(page.components, 1)[2:])) == 60

    show(grouped, page, 1)
    grouped.tick(grouped.advanced().method.weights)
    assert "only where a comparison takes weights" in page.mixture.message.text()


def test_the_papers_methods_are_folded_away_and_say_what_else_they_change(grouped):
    page = grouped.go("Mixture")
    assert not any(
        part.isVisible() for part in (page.method.rule, page.method.signal, page.bic, page.sweep.switch)
    )
    grouped.click(page.advanced)
    assert all("plain t-test" in line.text() for line in (page.method.of_signal, page.method.of_rule))
    grouped.choose(page.method.signal, "log-variance")
    assert "Test: adjusted t-test → equal-variance t-test" in grouped.window.effect.summary.text()
    assert (page.tabs.currentIndex(), page.view.cuttable) == (1, True)


def test_the_numbers_move_together_under_a_drag_which_is_undone_as_one(grouped):
    page = grouped.go("Mixture")
    weighted = grouped.analysis.comparison.discoveries
    grouped.drag(page.view, 4, 5, 7, 9)
    threshold = grouped.analysis.settings.threshold
    kept = int((grouped.session.study.matrix.values.mean(axis=1) >= threshold).sum())
    assert threshold == pytest.approx(9, abs=0.03)
    assert page.figures.threshold.value() == threshold
    assert page.figures.kept.value.text() == str(kept)
    assert page.figures.percent.value() == pytest.approx(100 - kept / 12, abs=0.051)
    assert page.figures.discoveries.value.text() == str(grouped.analysis.comparison.discoveries)

    grouped.keys("Ctrl+Z")
    assert grouped.analysis.settings.plan.cut.rule == "weights"
    assert page.figures.discoveries.value.text() == str(weighted)
    grouped.keys("Ctrl+Shift+Z")
    assert grouped.analysis.settings.threshold == threshold
    grouped.click(page.automatic)
    assert (grouped.analysis.settings.plan.cut.rule, grouped.analysis.settings.cut_seen) == ("weights", False)
    assert not page.automatic.isVisible()


def test_the_cut_is_on_screen_before_the_worker_answers(grouped):
    page = grouped.go("Mixture")
    before = grouped.analysis
    grouped.click_cell(page.components, 0)
    grouped.click(page.card.toggle, wait=False)
    assert grouped.analysis is before
    assert page.figures.kept.value.text() == "700"


def test_a_cut_with_no_discoveries_in_view_is_not_marked(user, write_study):
    user.open(write_study())
    user.drag(user.go("Mixture").view, 4, 6)
    assert user.analysis.settings.plan.cut.rule == "threshold"
    assert not user.analysis.settings.cut_seen


def test_the_cut_can_be_typed_and_nudged(grouped):
    page = grouped.go("Mixture")
    grouped.type(page.figures.percent, "25")
    assert grouped.analysis.selection.kept.sum() == 900
    grouped.type(page.figures.threshold, "6.5")
    QTest.keyClick(page.view, Qt.Key.Key_Right)
    grouped.wait()
    assert grouped.analysis.settings.threshold == pytest.approx(6.5 + page.view.step)
    grouped.type(page.figures.percent, "100")
    assert "below 100" in grouped.error
    assert page.figures.percent.value() == 41.7
    grouped.keys("Ctrl+Z")
    assert grouped.analysis.settings.threshold == 6.5


def test_every_rule_on_offer_works(grouped):
    method = grouped.advanced().method
    assert "pvac" not in method.rule.values
    for rule in method.rule.values[::-1]:
        grouped.choose(method.rule, rule)
        assert (grouped.analysis.settings.plan.cut.rule, grouped.error) == (rule, "")


def test_a_new_k_or_signal_drops_a_cut_that_it_makes_meaningless(grouped):
    page = grouped.go("Mixture")
    grouped.click(page.card.toggle)
    points = grouped.advanced().bic.plot.layers[1]
    grouped.click_plot(page.bic.view, 4, points.y[3])
    assert (grouped.analysis.mixture.k, grouped.analysis.settings.remove) == (4, ())
    grouped.drag(page.view, 4, 6)
    grouped.choose(page.method.signal, "log-variance")
    assert (grouped.analysis.signal.name, grouped.analysis.settings.threshold) == ("log-variance", None)


def test_a_gene_is_found_by_its_exact_name_first(grouped):
    page = grouped.go("Mixture")
    grouped.drag(page.view, 4, 6)
    grouped.keys("Ctrl+F")
    assert page.search.hasFocus()
    grouped.type(page.search, "G11")
    assert page.found.text().startswith("g11 is at")
    assert "component 1. It is removed" in page.found.text()
    grouped.type(page.search, "nothing")
    assert page.found.text() == "No gene has that name."


def test_centred_genes_are_judged_by_their_variance(user, tmp_path):
    values = np.random.default_rng(0).normal(0, np.linspace(0.2, 2, 600)[:, None], (600, 8))
    values -= values.mean(axis=1, keepdims=True)
    path = tmp_path / "centred.tsv"
    header = "\t".join(["id", *"abcdefgh"])
    np.savetxt(path, np.c_[np.arange(600), values], ["g%d", *8 * ["%.5f"]], "\t", header=header, comments="")
    user.open(path)
    page = user.go("Mixture")
    assert page.view.isVisible()
    assert page.method.signal.value == "log-variance"


def test_a_study_that_cannot_be_analysed_yet_stays_open_to_be_mended(user, tmp_path):
    values = np.random.default_rng(0).normal(np.linspace(2, 5, 600)[:, None], 0.1, (600, 8))
    path = tmp_path / "low.tsv"
    header = "\t".join(["id", *"abcdefgh"])
    np.savetxt(path, np.c_[np.arange(600), values], ["g%d", *8 * ["%.5f"]], "\t", header=header, comments="")
    user.open(path)
    for title in ("Samples", "Checks", "Results", "Pathways", "Take away", "Mixture"):
        page = user.go(title)
    assert "use “Log10” as the “Scale”, under Open" in page.problem.text.text()
    user.choose(user.go("Open").scale, "log10")
    assert user.go("Mixture").view.isVisible()
    user.keys("Ctrl+Z")
    assert page.problem.isVisible()


def test_the_component_table_comes_to_rest_at_any_height(grouped):
    grouped.session.edit(k=6)
    table, resized = grouped.go("Mixture").components, []
    table.horizontalHeader().geometriesChanged.connect(lambda: resized.append(True))
    for height in range(160, 190, 3):
        table.setFixedHeight(height)
        for _ in range(3):
            resized.clear()
            grouped.wait()
        assert not resized


def test_back_to_automatic_works_where_the_test_bars_the_signal_on_screen(grouped):
    method = grouped.advanced().method
    grouped.choose(method.rule, "none")
    grouped.choose(method.signal, "log-variance")
    grouped.choose(grouped.go("Results").controls.test, "moderated")
    grouped.click(grouped.go("Mixture").automatic)
    assert (grouped.analysis.signal.name, method.rule.value, grouped.error) == ("mean", "weights", "")


def test_each_component_shows_its_weight_and_discoveries_and_removing_it_changes_nothing_else(grouped):
    page, before = grouped.go("Mixture"), grouped.analysis
    cells = page.components.model()
    weights, found = ([float(cells.index(row, place).data()) for row in range(2)] for place in (3, 2))
    assert weights[1] > 1 > weights[0]
    assert sum(found) == before.comparison.discoveries
    grouped.click(page.card.toggle)
    after = grouped.analysis
    assert (after.test, after.weighting, after.model) == (before.test, before.weighting, before.model)
    grouped.click(page.card.toggle)
    assert grouped.analysis.comparison.discoveries == before.comparison.discoveries


def test_another_study_opens_on_the_view_that_can_be_cut(grouped, write_study):
    page = grouped.go("Mixture")
    page.tabs.setCurrentIndex(2)
    grouped.will([write_study("other.tsv", seed=1)], *["Discard"] * grouped.session.unsaved)
    grouped.keys("Ctrl+O")
    assert (grouped.go("Mixture").tabs.currentIndex(), page.view.cuttable) == (0, True)
