import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QToolTip

from mixsieve.analysis import METHODS
from mixsieve.report.plots import Points
from mixsieve_gui.pages.result_controls import _ABOUT, UNFOLD


def click_header(user, table, name):
    header, place = table.horizontalHeader(), [field.header for field in table.fields].index(name)
    user.click(header.viewport(), QPoint(header.sectionViewportPosition(place) + 25, 10))


def test_the_table_and_the_plots_are_linked_both_ways(grouped):
    page = grouped.go("Results")
    grouped.click_cell(page.table, 3, 1)
    assert page.gene.plot.title == page.table.model().index(3, 1).data()
    for tab in (0, 1):
        grouped.type(page.search, "g1", enter=False)
        grouped.click(page.tabs, page.tabs.tabRect(tab).center())
        rest = next(layer for layer in page.overview.plot.layers if isinstance(layer, Points))
        lone = int(np.argmax(rest.x) if tab else np.argmin(rest.x))
        grouped.click_plot(page.overview.view, rest.x[lone], rest.y[lone])
        assert page.table.genes[page.table.selected_rows()].tolist() == [rest.keys[lone]]
        assert page.gene.plot.title == f"g{rest.keys[lone]}"
    grouped.click(page.tabs, page.tabs.tabRect(3).center())
    grouped.click_plot(page.overview.view, 1, 2)
    assert grouped.session.gene == page.overview.plot.layers[0].keys[2]


def test_sorting_keeps_the_chosen_gene_and_puts_untested_genes_last(grouped):
    grouped.drag(grouped.go("Mixture").view, 4, 6)
    page = grouped.go("Results")
    grouped.click_cell(page.table, 2)
    for direction in (1, -1):
        click_header(grouped, page.table, "P-value")
        p_values = grouped.analysis.comparison.p_value[page.table.genes]
        assert (direction * np.diff(p_values[:700]) >= 0).all()
        assert np.isnan(p_values[700:]).all()
        assert page.table.genes[page.table.selected_rows()].tolist() == [grouped.session.gene]
    click_header(grouped, page.table, "Gene")
    assert page.table.genes[:3].tolist() == [0, 1, 10]


def test_search_takes_a_part_of_a_name_or_a_list_of_whole_names(grouped):
    page = grouped.go("Results")
    grouped.type(page.search, "G119", enter=False)
    assert sorted(page.table.genes) == [119, *range(1190, 1200)]
    page.search.setText("g1\ng2\r\ng3, g4")
    assert sorted(page.table.genes) == [1, 2, 3, 4]
    assert page.tally.text() == "4 of 1,200 genes"


def test_the_limits_change_the_list(grouped):
    controls = grouped.go("Results").controls
    grouped.type(controls.fdr, "20")
    grouped.type(controls.change, "2")
    comparison = grouped.analysis.comparison
    expected = ((comparison.q_value <= 0.2) & (np.abs(comparison.log2_fold_change) >= 2)).sum()
    assert 0 < expected < 60
    assert controls.found.value.text() == str(expected)


def test_every_test_on_offer_runs_and_draws(grouped):
    page = grouped.go("Results")
    for test in [*page.controls.test.values[1:-1], *page.controls.statistic.values]:
        grouped.choose_test(test)
        assert (grouped.analysis.test, grouped.error) == (test, "")
        for tab in range(page.tabs.count()):
            page.tabs.setCurrentIndex(tab)
            page.grab()


def test_the_papers_statistics_are_folded_away_until_asked_for(grouped):
    controls, before = grouped.go("Results").controls, grouped.analysis
    assert controls.test.values == ["auto", "adjusted", "t", "moderated", UNFOLD]
    assert not controls.advanced.isVisible()
    grouped.choose(controls.test, UNFOLD)
    assert (controls.advanced.isVisible(), controls.test.value, grouped.analysis) == (True, "auto", before)
    grouped.choose(controls.statistic, "fold")
    assert (grouped.analysis.test, controls.test.value) == ("fold", UNFOLD)
    grouped.choose(controls.test, "auto")
    assert not controls.advanced.isVisible()
    grouped.keys("Ctrl+Z")
    assert (controls.advanced.isVisible(), controls.statistic.value) == (True, "fold")


def test_an_invalid_pairing_is_refused_in_the_apps_words(grouped):
    grouped.choose(grouped.advanced().method.signal, "log-variance")
    controls, before = grouped.go("Results").controls, grouped.analysis
    grouped.choose(controls.test, "moderated")
    assert "cannot follow a filter on variance" in grouped.error
    assert "--" not in grouped.error
    assert (grouped.analysis, controls.test.value) == (before, "auto")


def test_users_text_stays_text_on_screen_and_on_the_clipboard(user, write_study):
    ids = ["<b>x</b>", "=A1", "SEPT2"]
    samples = [f"{group}_{n}" for group in ("<i>a&b", "<img>") for n in range(4)]
    user.open(write_study("<u>[*]&.tsv", samples, ids))
    user.click(user.go("Samples").suggest)
    page = user.go("Results")
    user.type(page.search, ",".join(ids))
    assert page.gene.title.text() in ids

    QTest.keySequence(page.table, "Ctrl+A")
    QTest.keySequence(page.table, "Ctrl+C")
    user.wait()
    copied = QApplication.clipboard().mimeData()
    assert sorted(line.split("\t")[1] for line in copied.text().splitlines()[1:]) == ids
    assert "<td class=text>&lt;b&gt;x&lt;/b&gt;</td>" in copied.html()
    assert "<td class=text>=A1</td>" in copied.html()

    user.type(page.search, "<b>")
    assert "&lt;b&gt;x" in page.table.model().index(0, 1).data(Qt.ItemDataRole.ToolTipRole)
    view = page.overview.view
    layer = next(each for each in view.plot.layers if isinstance(each, Points) and 1197 in each.keys)
    view.name_of = lambda gene: ids[0]
    QTest.mouseMove(view.viewport(), view.place_of(layer.x[0], layer.y[0]))
    assert "&lt;b&gt;x" in QToolTip.text()
    QToolTip.hideText()
    assert any(
        "<img> vs <i>a&b" in item.toPlainText() for item in view.items() if hasattr(item, "toPlainText")
    )
    for title in user.window.titles:
        user.go(title)
    labels = [label for label in user.window.findChildren(QLabel) if not label.isWindow()]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    assert user.window.windowHandle().title().startswith("<u>[*]&.tsv")


def test_a_hidden_batch_is_shown_with_the_column_that_it_follows(user, real_data):
    user.open(*(real_data / "truth" / f"gse5859_sex.{ending}" for ending in ("tsv.gz", "samples.tsv")))
    page = user.go("Results")
    user.click(page.tabs, page.tabs.tabRect(4).center())
    assert page.overview.plot.title == "Hidden factors, by month"
    assert "Factor 2 follows the column month" in page.overview.remark.text()
    assert "many listed genes may be due to it" in user.window.notes.texts[0]


def test_the_box_of_tests_says_what_each_one_does(grouped):
    assert set(_ABOUT) == {"auto", UNFOLD, *METHODS}
    box = grouped.go("Results").controls.test
    assert box.accessibleDescription().startswith("In use is the adjusted t-test, the default. Borrows")
    assert "as limma does" in box.itemData(box.values.index("moderated"), Qt.ItemDataRole.ToolTipRole)
    grouped.choose(box, "t")
    assert box.itemText(0) == "Automatic (recommended)"


def test_limma_is_one_choice_that_drops_the_cut_and_disables_what_it_does_not_take(grouped):
    cut = grouped.go("Mixture")
    grouped.drag(cut.view, 4, 6)
    assert cut.figures.discoveries.remark.text().endswith("without weights or a filter)")
    controls = grouped.go("Results").controls
    said = controls.limma.text()
    grouped.choose(controls.method, "limma")
    assert said.startswith(f"limma-trend finds {grouped.analysis.comparison.discoveries:,}, of which")
    assert (controls.limma.text(), controls.adjust.currentText()) == ("", "Benjamini–Hochberg")
    unused = (
        controls.test,
        controls.adjust,
        cut.method.rule,
        cut.method.weights,
        cut.figures.percent,
    )
    grouped.go("Mixture")
    assert not any(control.isEnabled() for control in unused)
    grouped.drag(cut.view, 4, 6)
    assert not any([cut.card.toggle.isVisible(), grouped.analysis.selection.cuts, grouped.error])
    assert any("not normalised further" in each.text() for each in grouped.go("Open").findChildren(QLabel))
    grouped.choose(grouped.go("Results").controls.method, "mixsieve")
    grouped.go("Mixture")
    assert all(control.isEnabled() for control in unused)


def test_sizes_are_in_the_table_under_the_gene_and_in_their_tab(grouped):
    page, found = grouped.go("Results"), grouped.analysis.comparison
    grouped.click_cell(page.table, 3, 1)
    gene, fields = grouped.session.gene, {field.header: field for field in page.table.fields}
    assert fields["Shrunken"].values is found.shrunken_log2_fold_change
    assert f"95% CI {fields['CI low'].text(gene)} to {fields['CI high'].text(gene)}" in page.change.text()
    grouped.click(page.tabs, page.tabs.tabRect(1).center())
    sizes = page.overview.sizes
    for view, title in ("shrunken", "MA plot, shrunken"), ("mixture", "Sizes of"), ("power", "Planning"):
        grouped.choose(sizes.view, view)
        assert page.overview.plot.title.startswith(title)
    assert grouped.window.height() == 720
    grouped.click(sizes.copy)
    assert "3 samples a group are expected to find" in QApplication.clipboard().text()
    grouped.choose_test("fold")
    assert (sizes.view.values, page.change.isVisible(), page.gene.isVisible()) == (["raw"], False, True)
