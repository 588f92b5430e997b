"""The rows are called what they are on every page, and only a warning looks like one."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QTabBar, QTableView, QWidget

from mixsieve.analysis import HOW_TO_CITE
from mixsieve_gui.plotting.card import PlotCard
from mixsieve_gui.plotting.view import PlotView

PROTEINS = [f"P{number:05}" for number in range(1200)]
OF_GENES = re.compile(rf"gene (set|symbol|name|ontology)|{re.escape(HOW_TO_CITE)}", re.IGNORECASE)


def texts_of(widget):
    yield from (widget.toolTip(), widget.accessibleName(), widget.accessibleDescription())
    if isinstance(widget, QLabel | QAbstractButton):
        yield widget.text()
    elif isinstance(widget, PlotView) and (plot := widget.plot):
        yield from (plot.title, plot.x.label, plot.y.label, *(layer.label for layer in plot.layers))
    elif isinstance(widget, QLineEdit):
        yield widget.placeholderText()
    elif isinstance(widget, QTabBar):
        for place in range(widget.count()):
            yield from (widget.tabText(place), widget.tabToolTip(place))
    elif isinstance(widget, QComboBox) and widget.isVisible():
        for place in range(widget.count()):
            yield from (widget.itemText(place), widget.itemData(place, Qt.ItemDataRole.ToolTipRole) or "")
    elif isinstance(widget, QTableView):
        for place in range(widget.model().columnCount()):
            for role in Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole:
                yield widget.model().headerData(place, Qt.Orientation.Horizontal, role.value)


def words_in(part):
    """A card's hidden grid is of an earlier plot."""
    grids = [card.grid for card in part.findChildren(PlotCard) if card.grid and not card.grid.isVisible()]
    stale = {each for grid in grids for each in [grid, *grid.findChildren(QWidget)]}
    return {text for each in part.findChildren(QWidget) if each not in stale for text in texts_of(each)}


def walk(user):
    """The words of every page but Pathways, whose sets are of genes, and of the sidebar and the menus."""
    found = set()
    for title in user.window.titles:
        page = user.go(title)
        if title == "Results":
            for tab in range(page.tabs.count()):
                page.tabs.setCurrentIndex(tab)
                user.wait()
                found |= words_in(page)
        if title == "Mixture":
            user.advanced()
        if title != "Pathways":
            found |= words_in(page)
    found |= words_in(user.window.sidebar) | {each.text() for each in user.window.findChildren(QAction)}
    return found


def saying(word, texts):
    return {text for text in texts if re.search(rf"\b{word}s?\b", OF_GENES.sub("", text), re.IGNORECASE)}


def test_no_page_calls_a_protein_a_gene_and_the_next_study_has_its_own_word(user, write_study):
    user.open(write_study(ids=PROTEINS))
    user.click(user.go("Samples").suggest)
    words = walk(user)
    assert not saying("gene", words)
    assert {"Proteins kept", "Keep every protein", "&Find a protein", "1,200 proteins", "Proteins"} <= words
    assert {"Its genes", "Find a pathway or gene"} <= words_in(user.go("Pathways"))
    assert HOW_TO_CITE in words_in(user.go("Take away"))

    user.will([write_study("genes.tsv")], "Discard")
    user.keys("Ctrl+O")
    user.click(user.go("Samples").suggest)
    assert saying("protein", walk(user)) <= {"Protein intensities"}


@pytest.mark.parametrize("group", ["gene", "my gene"])
def test_the_users_own_words_are_never_changed(user, write_study, tmp_path, group):
    samples = [f"s{number}" for number in range(8)]
    rows = [f"{name}\t{group if place > 3 else 'WT'}\tx" for place, name in enumerate(samples)]
    (tmp_path / "sheet.tsv").write_text("\n".join(["sample\tgroup\tGene", *rows]))
    user.open(write_study("gene list.tsv", samples, [*PROTEINS[1:], "gene-1"]), tmp_path / "sheet.tsv")
    assert "gene list.tsv" in words_in(user.go("Open"))
    assert {"Gene", f"{group}  (4)"} <= words_in(user.go("Samples"))
    assert f"Significant in {group} vs WT" in words_in(user.go("Results"))
    page = user.go("Mixture")
    user.type(page.search, "gene-1")
    assert page.found.text().startswith("gene-1 is at")
    (sets := tmp_path / "gene.gmt").write_text("\t".join(["own", "na", *PROTEINS[1:40]]))
    user.will([sets])
    user.click(user.go("Pathways").controls.add)
    assert "Stop testing gene.gmt" in words_in(user.window.page("Pathways"))
