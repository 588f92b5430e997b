"""Chosen genes, the heat map, the grid, overlaps and the export dialog, by real clicks."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QPlainTextEdit

from mixsieve.report.plots import Bars, Callouts, HeatMap, Line, Points
from mixsieve_gui.pages.result_tabs import TABS

SHIFT = Qt.KeyboardModifier.ShiftModifier


def open_tab(user, page, name):
    user.click(page.tabs, page.tabs.tabRect(TABS.index(name)).center())
    return page.overview


def layers(card, kind):
    return [each for each in card.plot.layers if isinstance(each, kind)]


def paste(user, box, text):
    QApplication.clipboard().setText(text)
    QTest.keySequence(box, "Ctrl+V")
    user.wait()


@pytest.fixture
def three_groups(user, write_study, tmp_path):
    """A user with the comparisons C vs A and C vs B, in two batches."""
    samples = [f"{group}{number}" for group in "ABC" for number in range(4)]
    sheet = tmp_path / "sheet.tsv"
    sheet.write_text("sample\tgroup\tbatch\n" + "".join(f"{s}\t{s[0]}\tb{int(s[1]) % 2}\n" for s in samples))
    user.open(write_study(samples=samples), sheet)
    user.session.edit(contrasts=[("C", "A"), ("C", "B")], min_log2_fold_change=2)
    user.wait()
    return user


def test_selected_rows_name_the_plots_and_fill_the_heat_map_and_the_grid(grouped, qtbot):
    page = grouped.go("Results")
    grouped.click_cell(page.table, 2)
    grouped.click_cell(page.table, 9, modifier=SHIFT)
    rows = page.table.genes[2:10].tolist()
    names = [f"g{row}" for row in rows]
    assert page.table.selected_rows() == list(range(2, 10))
    assert (list(grouped.analysis.settings.genes), page.chosen.edit.text()) == (names, "8 chosen genes…")
    assert list(layers(page.overview, Callouts)[0].texts) == names
    assert sorted(layers(open_tab(grouped, page, "Heat map"), HeatMap)[0].keys) == sorted(rows)

    grid = open_tab(grouped, page, "Genes").grid
    for shown in names[:6], names[6:]:
        qtbot.waitUntil(lambda: not grid.busy)
        assert [title.text() for cell, title, _ in grid.cells if cell.isVisible()] == shown
        if grid.forward.isEnabled():
            grouped.click(grid.forward)

    grouped.click_cell(page.table, 0)
    assert len(grouped.analysis.settings.genes) == 8
    grouped.click(page.chosen.clear)
    assert page.overview.figure.title == "Top 6 genes"
    grouped.keys("Ctrl+Z")
    assert list(grouped.analysis.settings.genes) == names


def test_a_pasted_list_is_chosen_shows_what_is_lacking_and_is_saved(grouped, tmp_path):
    page = grouped.go("Results")
    paste(grouped, page.search, "g1199 G7  nope g3 <b>")
    assert sorted(page.table.genes) == [3, 7, 1199]
    assert (page.unmatched.isVisible(), page.unmatched.text()) == (True, "Nothing matches “nope”, “<b>”.")
    grouped.will(tmp_path / "saved")
    grouped.keys("Ctrl+S")
    grouped.open(tmp_path / "saved.json")
    page = grouped.go("Results")
    assert (page.search.text(), page.unmatched.isVisible()) == ("", False)
    assert sorted(layers(page.overview, Callouts)[0].texts) == ["g1199", "g3", "g7"]


def test_the_list_can_be_edited_in_a_dialog(grouped):
    def write(dialog):
        QTest.keyClicks(dialog.findChild(QPlainTextEdit), "g5, g6 typo")
        assert any(
            "2 genes found. Nothing matches “typo”" in str(each.property("text"))
            for each in dialog.children()
        )
        return "Use these genes"

    grouped.will(write)
    grouped.click(grouped.go("Results").chosen.edit)
    assert grouped.analysis.gene_choice.rows.tolist() == [5, 6]
    assert any("“typo”" in note for note in grouped.window.notes.texts)


def test_selecting_every_row_to_copy_it_chooses_nothing(grouped):
    QTest.keySequence(grouped.go("Results").table, "Ctrl+A")
    grouped.wait()
    assert grouped.analysis.settings.genes == ()


def test_searches_are_cleared_with_the_study(user, write_study):
    user.open(write_study(ids=["mine"]))
    for title in "Mixture", "Results":
        user.type(user.go(title).search, "mine")
    user.open(write_study("next.tsv", seed=1))
    assert len(user.go("Results").table.genes) == 1200
    assert (user.go("Mixture").search.text(), user.go("Mixture").found.text()) == ("", "")


def test_the_heat_map_takes_any_number_of_rows_trees_and_bars(three_groups):
    user = three_groups
    card = open_tab(user, user.go("Results"), "Heat map")
    options = card.heat_map
    assert (layers(card, HeatMap)[0].values.shape, len(layers(card, Line))) == ((25, 8), 1)
    user.type(options.most, "700")
    user.choose(options.clustering, (True, True))
    assert (layers(card, HeatMap)[0].values.shape, len(layers(card, Line))) == ((700, 8), 2)
    user.click(options.bars)
    user.click(options.menu, options.menu.actionGeometry(options.menu.actions()[0]).center())
    assert {"A", "C", "batch b0", "batch b1"} < set(card.legend.entries)
    user.choose(options.genes, "all")
    keys = layers(card, HeatMap)[0].keys
    assert sorted(keys) == np.flatnonzero(user.analysis.comparison.significant).tolist()
    user.click_plot(card.view, 3, 5)
    assert user.session.gene == keys[5]


def test_a_click_on_the_overlap_lists_its_genes(three_groups):
    user = three_groups
    page = user.go("Results")
    card = open_tab(user, page, "Overlap")
    first, second = (each.significant for each in user.analysis.comparisons)
    for x, genes, words in (
        (-1.2, first & ~second, "in C vs A only"),
        (0.1, first & second, "in both comparisons"),
    ):
        user.click_plot(card.view, x, 0.4)
        assert genes.any()
        assert (sorted(page.table.genes), page.region.text()) == (
            np.flatnonzero(genes).tolist(),
            f"Significant {words}",
        )
    user.choose(card.overlaps.view, "upset")
    user.click_plot(card.view, layers(card, Bars)[0].keys.tolist().index(2), -0.1)
    assert sorted(page.table.genes) == np.flatnonzero(second & ~first).tolist()
    user.click(page.show_all)
    assert (len(page.table.genes), page.region.isVisible()) == (1200, False)
    user.choose(card.overlaps.direction, "down")
    assert not len(layers(card, Bars)[0].keys)

    user.choose(card.overlaps.view, 1)
    both = layers(card, Points)[3]
    far = int(both.x.argmax())
    user.click_plot(card.view, both.x[far], both.y[far])
    assert user.session.gene == both.keys[far]
    user.choose(page.controls.contrast, "C vs B")
    assert (card.plot.x.label, card.plot.y.label) == ("Log2 FC, C vs B", "Log2 FC, C vs A")
    user.session.edit(contrasts=[("C", "A")])
    user.wait()
    assert (card.tab, page.gene.isVisible()) == ("Volcano", True)


def test_a_figure_is_previewed_and_saved_at_the_size_asked_for(grouped, qtbot, tmp_path):
    def enter(dialog, box, text):
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Return)
        grouped.wait()
        assert dialog.isVisible()

    def fill(dialog):
        for box, text in (dialog.across, "30"), (dialog.up, "30"), (dialog.text, "24"):
            enter(dialog, box, text)
        assert ("no room" in dialog.preview.text(), dialog.save.isEnabled()) == (True, False)
        for box, text in (dialog.across, "127"), (dialog.up, "64"), (dialog.text, "7"):
            enter(dialog, box, text)
        before = dialog.preview.pixmap().toImage()
        assert before.width() / before.height() == pytest.approx(127 / 64, rel=0.01)
        QTest.keyClicks(dialog.title, "Figure 1. ")
        grouped.wait()
        assert dialog.preview.pixmap().toImage() != before
        return "Save…"

    def again(dialog):
        assert (dialog.across.value(), dialog.text.value()) == (127, 7)
        return "Cancel"

    page = grouped.go("Results")
    grouped.will(fill, tmp_path / "figure", again)
    for _ in range(2):
        grouped.click(page.save_figure)
    assert QImage(str(tmp_path / "figure.png")).size().toTuple() == (1500, 755)


def test_the_component_table_shows_all_of_its_text(user, real_data):
    user.open(*(real_data / "counts" / f"airway_{name}.csv" for name in ("counts", "metadata")))
    user.session.edit(group="dex", contrasts=[("treated", "control")])
    user.wait()
    table = user.go("Mixture").components
    user.click_cell(table, 0)
    user.click(user.window.page("Mixture").card.toggle)
    assert table.model().index(0, 0).data() == "1  silent, removed"
    assert table.model().index(0, 4).data().startswith("−")
    assert all(table.columnWidth(c) >= table.sizeHintForColumn(c) for c in range(table.model().columnCount()))
    assert table.horizontalScrollBar().maximum() == 0


def test_a_heat_map_says_when_names_have_no_room(grouped, qtbot):
    def shrink(dialog):
        grouped.wait()
        assert not dialog.warning.isVisible()
        dialog.up.setValue(70)
        grouped.wait()
        assert (dialog.warning.isVisible(), dialog.save.isEnabled()) == (True, True)
        assert "no room for 60 names" in dialog.warning.text()
        return "Cancel"

    page = grouped.go("Results")
    card = open_tab(grouped, page, "Heat map")
    grouped.type(card.heat_map.most, "60")
    qtbot.waitUntil(lambda: "Only some rows have room" in card.remark.text())
    grouped.will(shrink)
    grouped.click(page.save_figure)
    grouped.type(card.heat_map.most, "10")
    card.repaint()
    grouped.wait()
    assert not card.remark.isVisible()


def test_a_saved_figure_has_the_legend_that_its_card_has_no_room_for(grouped):
    card = grouped.go("Samples").densities
    assert not card.legend.entries
    assert {layer.label for layer in card.figure.layers} >= {"KO (4)", "WT (4)"}


def test_the_heat_map_is_without_the_batch_until_that_is_unticked(three_groups):
    user = three_groups
    card = open_tab(user, user.go("Results"), "Heat map")
    assert not card.heat_map.without_batch.isVisible()
    user.session.edit(blocks=["batch"])
    user.wait()
    assert card.plot.title.endswith("batch taken out")
    user.tick(card.heat_map.without_batch)
    assert card.plot.title.endswith("C vs A")


def test_a_click_on_a_pattern_lists_its_genes_and_pathways(three_groups, tmp_path):
    user = three_groups
    (gmt := tmp_path / "sets.gmt").write_text(
        "raised\t\t" + "\t".join(f"g{row}" for row in range(1140, 1200))
    )
    user.session.edit(min_log2_fold_change=0, gene_sets=[gmt])
    user.wait()
    page = user.go("Results")
    assert "each" not in vars(user.analysis.gene_patterns)
    card = open_tab(user, page, "Patterns")
    user.qtbot.waitUntil(lambda: not card.grid.busy)
    user.click(card.grid.cells[0][0])
    assert page.region.text() == "Pattern 1. High in C"
    assert sorted(page.table.genes) == sorted(user.analysis.gene_patterns.each[0].rows)
    user.click(page.region_tabs, page.region_tabs.tabRect(1).center())
    assert (page.table.isVisible(), page.pathways.table.fields[0].text(0)) == (False, "raised")
    user.choose(card.patterns.number, 3)
    assert (len(card.figure.panels), page.table.isVisible(), len(page.table.genes)) == (3, True, 1200)
    assert user.window.height() == 720


def test_lists_are_picked_and_keep_their_place_when_renamed(three_groups):
    user = three_groups
    user.session.edit(contrasts=[("C", "A"), ("C", "B"), ("B", "A")], anova=True)
    user.wait()
    page = user.go("Results")
    card = open_tab(user, page, "Overlap")

    def tick(dialog):
        for box in dialog.findChildren(QCheckBox)[:2]:
            box.setChecked(True)
        return "Show"

    user.will(tick)
    user.click(card.overlaps.lists)
    assert card.overlaps.view.value == "venn"
    user.choose(page.controls.contrast, "C vs B")
    for typed, name in ("mine", "mine"), ("", "C vs B"):
        user.will(lambda dialog, typed=typed: dialog.findChild(QLineEdit).setText(typed) or "Rename")
        user.click(page.controls.rename)
        assert (page.controls.contrast.currentText(), card.overlaps.overlap.names) == (name, ("C vs A", name))


def test_a_pathways_heat_map_says_what_was_taken_out(three_groups, tmp_path):
    user = three_groups
    (gmt := tmp_path / "sets.gmt").write_text(
        "raised\t\t" + "\t".join(f"g{row}" for row in range(1140, 1200))
    )
    for blocks, ending in ([], ""), (["batch"], ", batch taken out"):
        user.session.edit(gene_sets=[gmt], blocks=blocks)
        user.wait()
        assert user.go("Pathways").heat_map.title.text() == f"Its leading genes{ending}"
