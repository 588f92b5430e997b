import csv
import io
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import mixsieve
from mixsieve.report.tables import top_gene_table

GENES = "#result-explorer .listing"
HOSTILE = [
    "</script><script>window.ran=1</script>",
    '<img src=x onerror="window.ran=1">',
    "__proto__",
    "=1+1",
    "@SUM(A1)",
    "-2+3",
    "a\u2028b'c\",=d",
    "$& {} {{ 7*7 }} -->",
    "bell\x07gene",
]


def search(page, text):
    page.locator("#result-explorer").get_by_role("searchbox").fill(text)


def listed(page):
    return page.locator(f"{GENES} tbody td:first-child").all_text_contents()


def saved(page, button):
    # Chromium drops downloads beyond ten a second.
    page.wait_for_timeout(110)
    with page.expect_download() as started:
        button.click()
    return started.value.path().read_bytes().decode("utf-8-sig")


def saved_table(page, listing=GENES):
    return saved(page, page.locator(listing).get_by_role("button", name="Save this table"))


def saved_texts(page, figure):
    drawing = ElementTree.fromstring(saved(page, page.locator(figure).get_by_text("Save as SVG")))
    assert drawing.tag == "{http://www.w3.org/2000/svg}svg"
    assert not {each.tag.split("}")[1] for each in drawing.iter()} - {
        "svg",
        "rect",
        "text",
        "path",
        "circle",
        "title",
    }
    return list(drawing.itertext())


def results(report, place=0):
    table = report.analysis.results
    return table[table.contrast == report.analysis.comparisons[place].name]


def test_the_live_table_reads_as_the_printed_one(visit, report):
    rows = visit(report).locator(f"{GENES} tbody tr")
    columns = top_gene_table(report.analysis, report.analysis.comparison)
    for place in range(10):
        assert rows.nth(place).locator("td").all_text_contents() == [each.cells[place] for each in columns]


def test_a_gene_is_found_by_symbol_id_name_or_list(visit, report):
    page = visit(report)
    for text in "sym1234", " G1234 ", "4321g kinase":
        search(page, text)
        assert listed(page) == ["Sym1234"]
        expect(page.locator(".panel .name")).to_contain_text("Sym1234 g1234 · kinase 4321g")
    search(page, "Sym1900, g0007 nonesuch")
    assert listed(page) == ["Sym1900", "Sym0007"]
    expect(page.locator(".notice")).to_contain_text("is called nonesuch. The others are in the table")
    search(page, "nonesuch")
    expect(page.locator(".notice")).to_contain_text("No gene of this study is called “nonesuch”")


def test_a_gene_shows_its_values_its_means_and_every_result(visit, report, sheet):
    page = visit(report)
    search(page, "Sym1900")
    values = report.analysis.normalized.loc["g1900"]
    shown = dict(text.split(": ") for text in page.locator(".panel .sample title").all_text_contents())
    assert {sample: float(value) for sample, value in shown.items()} == pytest.approx(dict(values), abs=0.06)
    bars = [
        float(re.split("[ H]", each.get_attribute("d"))[1]) for each in page.locator(".panel .mean").all()
    ]
    means = values.groupby(sheet.set_index("sample").group).mean()
    assert np.corrcoef(bars, means)[0, 1] < -0.999
    for place, row in enumerate(page.locator(".panel tbody tr").all()):
        expect(row).to_contain_text(
            f"{results(report, place).log2_fold_change['g1900']:+.2f}".replace("-", "−")
        )
    assert place == 1


def test_an_untested_gene_says_why(visit, report):
    page = visit(report)
    search(page, "g0005")
    expect(page.locator(".panel tbody tr").first).to_contain_text("Not tested: too few values")
    expect(page.locator(".panel .sample")).to_have_count(1)


def test_the_table_is_sorted_filtered_paged_and_saved_as_shown(visit, report):
    page, table = visit(report), results(report)
    page.locator(GENES).get_by_role("button", name="Next").click()
    assert listed(page) == list(table.symbol[10:20])
    header = page.locator(GENES).get_by_role("button", name="Log2 fold change")
    for rising in True, False:
        header.click()
        assert listed(page) == list(table.sort_values("log2_fold_change", ascending=rising).symbol[:10])
    page.locator("#result-explorer").get_by_label("Show").select_option(label="Significant, down")
    page.get_by_label("Log2 change of at least").fill("1.2")
    wanted = table[table.significant & (table.log2_fold_change <= -1.2)].sort_values("log2_fold_change")[::-1]
    got = pd.read_csv(io.StringIO(saved_table(page)))
    assert list(got.ID) == list(wanted.index)
    assert len(got) > 10
    assert list(got["Log2 fold change"]) == pytest.approx(list(wanted.log2_fold_change), abs=0.0051)
    assert list(got["Q-value"]) == pytest.approx(list(wanted.q_value), rel=0.051, abs=0)


def test_the_volcano_answers_the_pointer(visit, report):
    page, gene = visit(report), results(report).log2_fold_change.idxmin().replace("g", "Sym")
    search(page, gene)
    page.locator(".volcano").scroll_into_view_if_needed()
    ring = page.locator(".volcano .chosen").bounding_box()
    search(page, "")
    expect(page.locator(".panel .name")).not_to_contain_text(gene)
    middle = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    page.mouse.move(*middle)
    expect(page.locator(".tip b")).to_have_text(gene)
    page.mouse.click(*middle)
    expect(page.locator(".panel .name")).to_contain_text(gene)


def test_a_pathway_and_a_pattern_open_their_genes(visit, report, frame):
    page, patterns = visit(report), report.analysis.patterns
    page.get_by_label("Find a gene set").fill("fall")
    assert list(pd.read_csv(io.StringIO(saved_table(page, "#set-explorer")))["Genes"]) == [25]
    for button, genes in (
        (page.locator("#set-explorer").get_by_role("button", name="Fallers"), frame.index[1950:1975]),
        (page.locator("#patterns td button").first, patterns.index[patterns.pattern == 1]),
    ):
        button.click()
        expect(page.locator(".notice")).to_be_in_viewport()
        assert set(pd.read_csv(io.StringIO(saved_table(page))).ID) == set(genes)
        rings = "".join(each.get_attribute("d") for each in page.locator(".volcano .ringed").all())
        assert rings.count("M") == len(genes)
    page.get_by_role("button", name="Show all genes").click()
    expect(page.locator(GENES)).to_contain_text("1 to 10 of 2,000")


def test_comparisons_are_switched(visit, report):
    page = visit(report)
    page.get_by_role("button", name="other vs case").click()
    assert listed(page) == list(results(report, 1).symbol[:10])
    expect(page.locator(".volcano svg")).to_contain_text("other vs case")
    expect(page.locator('[data-comparison="0"]:visible')).to_have_count(0)
    page.locator("nav select").select_option(label="case vs control")
    assert listed(page) == list(results(report).symbol[:10])


def test_live_and_still_figures_are_saved(visit, report):
    page = visit(report)
    assert "Volcano plot: case vs control" in saved_texts(page, ".volcano")
    assert {listed(page)[0], "control"} <= set(saved_texts(page, ".panel"))
    assert saved_texts(page, "#patterns figure") == ["still"]
    assert page.locator("figure").count() == page.locator("figure button").count()


def test_the_keyboard_is_enough(visit, report):
    page = visit(report)

    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"The Tab key does not reach {selector}")

    tab_to("#result-explorer > input")
    page.keyboard.type("sym001")
    tab_to(f"{GENES} th button")
    page.keyboard.press("Enter")
    tab_to(f"{GENES} tr:nth-child(3) button")
    page.keyboard.press("Enter")
    expect(page.locator(".panel .name")).to_contain_text("Sym0012")


def test_the_methods_are_copied(visit, report):
    page = visit(report)
    page.get_by_role("button", name="Copy for a paper").click()
    box = page.get_by_label("Find a gene set")
    box.press("ControlOrMeta+v")
    expect(box).to_have_value(page.locator(".methods").first.text_content())


def test_a_phone_needs_no_sideways_scrolling(visit, report):
    page = visit(report, width=400)
    search(page, "Sym1900")
    expect(page.locator(".panel svg")).to_be_visible()
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 400
    # A table that scrolls would show 9.7 of a q-value of 9.7e−10.
    tables = page.locator(":is(#results, #pathways) .table:visible")
    assert not any(tables.evaluate_all("all => all.map(each => each.scrollWidth > each.clientWidth)"))


@pytest.mark.parametrize("scripts", [True, False])
def test_paper_has_every_part_and_no_control(visit, report, scripts):
    page = visit(report, scripts=scripts)
    page.emulate_media(media="print")
    assert page.locator("img:visible").count() == len(list(report.path.parent.glob("figures/*.svg")))
    expect(page.get_by_text("Top 25 genes").locator("visible=true")).to_have_count(2)
    expect(page.locator("#files")).to_be_visible()
    expect(page.locator(":is(button.plain, input, select, nav):visible")).to_have_count(0)


def test_without_scripts_it_is_a_whole_report(visit, report):
    page = visit(report, scripts=False)
    expect(page.locator("button, input, select")).to_have_count(0)
    text = page.locator("main").inner_text()
    assert all(each in text for each in (results(report).symbol.iloc[24], "Risers", "analysed with MixSieve"))
    assert "Click" not in text
    page.locator("#results summary", has_text="other vs case").click()
    expect(page.locator("#results table:visible")).to_have_count(2)


def test_users_text_stays_text(visit, write_report, compare, frame, sheet, tmp_path):
    names = dict(zip(frame.index[1900:], HOSTILE, strict=False))
    samples = dict(zip(frame.columns, HOSTILE, strict=False))
    sets = tmp_path / "own.gmt"
    sets.write_text(f"{HOSTILE[1]}\t\t" + "\t".join([*HOSTILE[:6], *frame.index[1860:1880]]))
    matrix = frame.rename(index=names, columns=samples).assign(**{f"note {HOSTILE[3]}": HOSTILE[0]})
    groups = sheet.replace(samples | {"case": HOSTILE[1], "control": "__proto__"})
    page = visit(write_report(compare(matrix, groups, [(HOSTILE[1], "__proto__")], gene_sets=[sets])))
    cells = {cell for row in csv.reader(io.StringIO(saved_table(page))) for cell in row}
    assert {f"'{name}" if name[0] in "=@-" else name for name in HOSTILE} <= cells
    assert not [cell for cell in cells if re.match(r"[=@+]|-(?![\d.]+$)", cell)]
    for name in HOSTILE:
        search(page, name)
        assert listed(page)[0] == name
        assert re.sub("\x07", " ", name) in saved_texts(page, ".panel")
    assert any(text.startswith(HOSTILE[0]) for text in saved_texts(page, ".panel"))
    page.locator("#set-explorer tbody button").click()
    expect(page.locator(".notice")).to_contain_text(HOSTILE[1])
    assert saved_texts(page, ".volcano")
    expect(page.locator("script")).to_have_count(1)
    expect(page.locator("[onerror]")).to_have_count(0)
    assert page.evaluate("window.ran") is None


def test_a_large_study_of_proteins_says_what_was_left_out(visit, write_report, compare, frame):
    analysis = compare(frame.rename_axis("Protein IDs"), genes="g0001")
    assert analysis.noun.one == "protein"
    page = visit(write_report(analysis, VALUE_BUDGET=100 * len(analysis.samples)))
    expect(
        page.get_by_text("only the best 100 proteins. The file normalized.tsv has those of the other 1,900")
    ).to_be_visible()
    best = analysis.results.index
    for gene, drawn in ("g0001", True), (best[98], True), (best[99], False):
        search(page, gene)
        expect(page.locator(".panel svg")).to_have_count(int(drawn))
    expect(page.locator(".panel")).to_contain_text("This protein's values were left out")
    expect(page.locator(".panel td.call")).to_be_visible()


@pytest.mark.parametrize("kind", ["ranks", "trend", "anova", "nothing tested", "filter"])
def test_every_kind_of_analysis_opens(visit, write_report, compare, frame, sheet, request, kind):
    analysis = {
        "ranks": lambda: request.getfixturevalue("ranked"),
        "trend": lambda: compare(frame, sheet.assign(dose=range(13)), (), trend="dose"),
        "anova": lambda: compare(contrasts=(), anova=True),
        "nothing tested": lambda: compare(threshold=99),
        "filter": lambda: mixsieve.filter_genes(frame),
    }[kind]()
    page = visit(write_report(analysis))
    expect(page.get_by_text("Save as SVG").locator("visible=true").first).to_be_visible()
    assert not re.search(r"\b(NaN|undefined|null)\b", page.locator("main").inner_html())
    assert len(listed(page)) == (10 if analysis.comparisons else 0)


def test_a_list_keeps_a_gene_whose_name_is_part_of_anothers(visit, write_report, compare, frame):
    page = visit(
        write_report(compare(frame.rename(index={"g1900": "IL6", "g0900": "IL6R", "g0901": "IL6ST"})))
    )
    search(page, "IL6 IL6R")
    assert listed(page) == ["IL6", "IL6R"]
    expect(page.locator(".notice")).to_be_empty()
    search(page, "IL6")
    assert len(listed(page)) == 3


def test_a_p_value_of_0_is_shown_as_below_a_limit(visit, write_report, compare):
    values = np.random.default_rng(0).normal(9, 0.2, (300, 200))
    values[0] = values[0] / 100 + np.repeat([12, 9], 100)
    matrix = pd.DataFrame(values).rename(index="g{}".format, columns="s{}".format)
    groups = pd.DataFrame({"sample": matrix.columns, "group": np.repeat(["case", "control"], 100)})
    analysis = compare(matrix, groups, test="welch", normalize="none")
    assert analysis.results.p_value.iloc[0] < 1e-300
    page = visit(write_report(analysis))
    for table in GENES, "#results .still":
        expect(page.locator(f"{table} tbody tr").first).to_contain_text("<1e−300")
    assert pd.read_csv(io.StringIO(saved_table(page)))["P-value"][0] == 1e-300
