import gzip
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from mixsieve.analysis.tables import group_columns
from mixsieve.genes.catalog import catalog_of
from mixsieve.report.plots import HeatMap, Points


@pytest.fixture
def example(user):
    user.window.opener.open_array_example()
    user.wait()
    return user


def listed(page):
    return page.test.sets.titles[page.table.genes].tolist()


def shown_genes(page):
    marked = [layer for layer in page.volcano.plot.layers if isinstance(layer, Points)][-1]
    heat = next(layer for layer in page.heat_map.plot.layers if isinstance(layer, HeatMap))
    return set(marked.keys), set(heat.keys)


def test_a_click_on_a_set_shows_its_genes_and_its_score(example):
    page = example.go("Pathways")
    test = page.test
    assert page.chosen == test.order[0]
    example.click_cell(page.table, 2)
    third = test.distinct[2]
    assert page.chosen == third
    assert shown_genes(page) == (set(test.sets.rows_of(third)), set(test.leading[third]))
    scores = {layer.series: layer.y.mean() for layer in page.score.plot.layers if isinstance(layer, Points)}
    # The scores are of the values as they are; the set's own change has the hidden factors taken out.
    control, case = group_columns(example.analysis)[0].values()
    assert scores[1] - scores[0] == pytest.approx((case - control)[test.sets.rows_of(third)].mean())

    example.click_plot(page.dots.view, test.shift[test.distinct[4]], 4)
    assert (page.chosen, page.table.selected_rows()) == (test.distinct[4], [4])
    example.session.edit(fdr=0.1)
    example.wait()
    assert page.test.significant.sum() > test.significant.sum()
    assert page.chosen == test.distinct[4]


def test_search_collection_and_folding(example, tmp_path):
    page = example.go("Pathways")
    folded = len(listed(page))
    example.tick(page.fold)
    assert folded < len(listed(page)) == len(page.test.order)
    example.choose(page.collection, "Hallmark")
    assert len(listed(page)) == 50
    example.type(page.search, "response estrogen")
    assert sorted(listed(page)) == ["Estrogen response early", "Estrogen response late"]
    example.click(page.table.copy)
    assert QApplication.clipboard().text().count("Estrogen response") == 2
    example.type(page.search, "abl1")
    assert "G2M checkpoint" in listed(page)
    example.type(page.search, "no such thing")
    assert (listed(page), page.volcano.plot, page.table.copy.isEnabled()) == ([], None, False)

    example.will(tmp_path / "genes.rnk")
    example.click(page.save_ranked)
    assert (tmp_path / "genes.rnk").read_text().startswith("ABL1\t")


def test_the_species_and_the_sets_can_be_changed_and_undone(example):
    page = example.go("Pathways")
    assert page.controls.species.currentText() == "Detected: human"
    example.choose(page.controls.sets, ("hallmark",))
    assert page.test.sets.labels == ("Hallmark",)
    example.choose(page.controls.species, "mouse")
    assert "could be recognised as mouse genes" in page.problem.text.text()
    example.keys("Ctrl+Z")
    example.choose(page.controls.sets, ("none",))
    example.click(page.problem.offer)
    assert len(page.test.sets.labels) == 6


def test_unknown_genes_get_sets_from_a_file(grouped, tmp_path):
    page = grouped.go("Pathways")
    assert "None of 1,200 IDs could be recognised" in page.problem.text.text()
    bad, own = tmp_path / "bad.gmt", tmp_path / "own.gmt"
    bad.write_text("a,b,c\n")
    own.write_text("\t".join(["<b>raised</b>", "na", *(f"g{row}" for row in range(1150, 1200))]))
    grouped.will([bad])
    grouped.click(page.controls.add)
    assert "line 1, has no tabs" in grouped.error
    grouped.will([own])
    grouped.click(page.controls.add)
    assert (listed(page), page.test.significant.tolist()) == (["<b>raised</b>"], [True])
    grouped.click(page.controls.remove)
    assert (page.test, grouped.session.settings.gene_sets) == (None, ())


def test_each_comparison_has_its_own_sets_and_results_shows_the_same_one(example):
    example.session.edit(contrasts=[("BCR/ABL", "NEG"), ("NEG", "BCR/ABL")], gene_sets="hallmark")
    example.wait()
    page = example.go("Pathways")
    first = page.test
    example.choose(page.controls.contrast, "NEG vs BCR/ABL")
    np.testing.assert_allclose(page.test.shift, -first.shift)
    assert "NEG vs BCR/ABL" in page.volcano.plot.x.label
    results = example.go("Results")
    assert results.comparison.name == "NEG vs BCR/ABL"
    example.choose(results.controls.contrast, "BCR/ABL vs NEG")
    assert example.go("Pathways").test is first


def test_without_groups_it_leads_to_the_samples(user, write_study):
    user.open(write_study())
    user.click(user.go("Pathways").problem.offer)
    assert user.window.step == "Samples"


def test_the_example_can_be_searched_by_symbol(example):
    page = example.go("Results")
    example.type(page.search, "abl1")
    assert "1636_g_at" in example.analysis.study.matrix.ids[page.table.genes]


@pytest.mark.parametrize("step", ["Open", "Pathways", "by accession"])
def test_the_platform_of_a_series_is_fetched(user, geo_series, geo, tmp_path, step):
    cached = tmp_path / "cache" / "GSE12_series_matrix.txt.gz"
    first, rest = gzip.decompress(cached.read_bytes()).split(b"\n", 1)
    cached.write_bytes(gzip.compress(b"\n".join([first, b"!Sample_platform_id" + b"\tGPL5" * 8, rest])))
    rows = "".join(f"g{row}\t{symbol}\n" for row, symbol in enumerate(catalog_of("human").symbols[:1200]))
    table = f"!platform_table_begin\nID\tGene symbol\n{rows}!platform_table_end\n"
    geo["/platforms/GPLnnn/GPL5/annot/GPL5.annot.gz"] = gzip.compress(table.encode())
    if step == "by accession":
        user.window.opener.open_files([Path(geo_series)])
        user.wait()
    else:
        user.open(cached)
        assert user.analysis.names.species is None
        page = user.go(step)
        offer = page.fetch if step == "Open" else page.problem.offer
        assert offer.text() == "Fetch GPL5 from GEO"
        user.click(offer)
    assert user.go("Pathways").test is not None
    assert not user.go("Open").fetch.isVisible()


def test_the_lists_follow_the_genes_that_are_selected(example):
    page = example.go("Pathways")
    example.click(page.tabs, page.tabs.tabRect(2).center())
    table, up = page.in_lists.found.table, example.analysis.over_represented.query("list == 'up'")
    assert table.fields[0].text(0) == up["title"].iloc[0]
    sets = page.test.sets
    rows = sets.rows_of(sets.titles.tolist().index("Hypoxia"))
    example.go("Results").chosen.choose(example.analysis.names.ids[rows].tolist())
    example.wait()
    example.go("Pathways")
    assert (page.in_lists.which.value, table.fields[0].text(0)) == ("chosen", "Hypoxia")
    example.session.edit(genes=())
    example.wait()
    assert (len(table.genes), "empty" in page.in_lists.found.summary.text()) == (0, True)


def test_a_click_by_comparison_draws_that_sets_curve(example):
    page = example.go("Pathways")
    assert not page.tabs.isTabVisible(1)
    example.session.edit(contrasts=(("BCR/ABL", "NEG"), ("NEG", "BCR/ABL")))
    example.wait()
    example.click(page.tabs, page.tabs.tabRect(1).center())
    example.click_plot(page.by_comparison.view, 0.3, 4)
    assert page.chosen == page.by_comparison.plot.layers[0].keys[4]
    assert page.curve.plot.layers[-1].y.min() == page.test.running_enrichment(page.chosen)[1].min()


def test_a_long_name_gets_a_taller_row(example):
    page = example.go("Pathways")
    example.type(page.search, "immunoglobulin superfamily domains")
    page.table.grab()
    long = page.table.rowHeight(0)
    example.type(page.search, "G2M checkpoint")
    page.table.grab()
    assert long > 2 * page.table.rowHeight(0)


def test_the_sets_are_folded_before_the_page_needs_them(example):
    example.go("Results")
    example.session.edit(fdr=0.1)
    example.wait()
    assert "folded_into" in vars(example.analysis.set_tests[0])
