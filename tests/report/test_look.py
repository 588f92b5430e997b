"""The title, the style and the display names: they reach every view, and change no result."""

import json
import re
from dataclasses import replace
from html import unescape
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from python_calamine import CalamineWorkbook

import mixsieve
from mixsieve import InputError
from mixsieve.analysis import analyse
from mixsieve.cli.commands import mixsieve as command
from mixsieve.narrative.brief import short_methods
from mixsieve.narrative.summary import methods_text, summarise
from mixsieve.report import palette
from mixsieve.report.all_figures import save_figures
from mixsieve.report.drawing_pool import DrawingPool
from mixsieve.report.explorer import explorer_data
from mixsieve.report.figure_list import figures_of
from mixsieve.report.gene_plots import gene_plot
from mixsieve.report.heat_maps import heat_map_plot
from mixsieve.report.result_plots import volcano_plot
from mixsieve.report.workbook import save_workbook
from mixsieve.support.style import Style, read_style

LOGO = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
GROUPS = {"case": "zq_ko", "control": "zq_wt", "other": "zq_het"}
PAIRS = [("zq_ko", "zq_wt"), ("zq_het", "zq_wt")]
LOOK = {
    "labels": {
        "zq_ko": "Knockout",
        "zq_wt": "Wild type",
        "zq_het": "Carrier",
        "zq_a": "Spring",
        "zq_b": "Autumn",
    }
    | {f"zq_s{number:02}": f"Mouse {number}" for number in range(13)},
    "order": ["zq_ko", "zq_het", "zq_s03"],
    "colours": {"zq_ko": "#F00"},
}


@pytest.fixture(scope="module")
def tables(frame, sheet):
    """Every real name has `zq` in it, so that one which slips through can be found."""
    renamed = sheet.assign(
        sample="zq_" + sheet["sample"], group=sheet.group.map(GROUPS), batch="zq_" + sheet.batch
    )
    matrix = frame.add_prefix("zq_")
    matrix["zq_s09"] += np.random.default_rng(0).normal(
        0, 2, len(matrix)
    )  # flagged, and so named in sentences
    return matrix, renamed


@pytest.fixture(
    scope="module",
    params=[{"blocks": "batch", "contrasts": PAIRS}, {"by": "batch", "contrasts": PAIRS[:1]}],
    ids=["blocks", "by"],
)
def both(request, tables):
    plain = mixsieve.compare(*tables, genes="g1900", **request.param)
    return plain, analyse(plain.study, replace(plain.settings, **LOOK), previous=plain)


def words_of(plot):
    if hasattr(plot, "panels"):
        return [plot.title, plot.caption, *(word for panel in plot.panels for word in words_of(panel))]
    words = [plot.title, plot.caption, plot.x.label, plot.y.label]
    words += [name for axis in (plot.x, plot.y) for _, name in axis.ticks or ()]
    return words + [
        w for e in plot.layers for w in (e.label, getattr(e, "text", ""), *getattr(e, "texts", ()))
    ]


def test_no_figure_shows_a_real_name(both):
    assert [
        (e.name, w) for e in figures_of(both[1]) for w in (e.title, *words_of(e.build())) if "zq" in w
    ] == []


def test_the_sentences_use_the_display_names(both):
    said = " ".join(
        [
            *(line for _, line in summarise(both[1])),
            *both[1].notes,
            methods_text(both[1]),
            short_methods(both[1]),
        ]
    )
    assert "Knockout against Wild type" in said
    assert "Mouse 9" in said
    assert re.findall(r".{0,40}zq.{0,20}", said) == []


def test_the_look_redoes_no_stage_and_changes_no_table(both, tmp_path):
    plain, shown = both
    assert all(shown.done[stage][1] is value for stage, (_, value) in plain.done.items())
    for name, analysis in ("plain", plain), ("shown", shown):
        mixsieve.save(analysis, tmp_path / name, report=False)
    files = [file.name for file in (tmp_path / "plain").iterdir() if file.name != "run.json"]
    assert {"overlap.tsv", "patterns.tsv"} <= set(files)
    for file in files:
        assert (tmp_path / "plain" / file).read_bytes() == (tmp_path / "shown" / file).read_bytes(), file


def test_order_and_colours(tables):
    shown = mixsieve.compare(*tables, contrasts=PAIRS, blocks="batch", style={"colours": ["#111111"]}, **LOOK)
    plot = gene_plot(shown, 1900)
    assert [name for _, name in plot.x.ticks] == ["Knockout", "Carrier", "Wild type"]
    groups = [layer for layer in plot.layers if layer.role == "group"]
    assert [palette.style(each).colour for each in groups] == ["#ff0000", palette.group_colour(1), "#111111"]
    assert np.allclose(groups[0].x, 0, atol=0.3)
    assert np.array_equal(np.sort(groups[0].y), np.sort(shown.expression.values[1900, :5]))
    assert [name for _, name in heat_map_plot(shown).x.ticks][:3] == ["Mouse 3", "Mouse 0", "Mouse 1"]


@pytest.mark.parametrize(
    ("look", "said"),
    [
        ({"labels": {"zq_KO": "x"}}, "no sample or group `zq_KO`.*`zq_"),
        ({"colours": {"zq_s01": "#123456"}}, "no group `zq_s01`"),
        ({"colours": {"zq_ko": "reddish"}}, "not a colour code"),
        ({"labels": {"zq_ko": "zq_wt"}}, "would both be shown as"),
    ],
)
def test_bad_names_are_refused(tables, look, said):
    with pytest.raises(InputError, match=said):
        mixsieve.compare(*tables, contrasts=PAIRS, **look)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("colors = []", "Write `colours`"),
        ("accent = #123456", "quotation marks"),
        ('accent = "red; }"', "not a colour code"),
        ('colours = "#123456"', "must be a list"),
        ('logo = "gone.png"', "gone.png` cannot be read"),
        ('logo = "huge.png"', "larger than 1 MB"),
        ('logo = "style.toml"', "not a PNG, JPEG or SVG"),
        ('logo = "data:text/html;base64,AAAA"', "holds no picture"),
        ('font = "DejaVu Sanz"', "not installed.*`DejaVu Sans`"),
        ('font = "a</style>"', "not the name of a font"),
        ("figure_size = [7, 5]", "from 30 to 600 mm"),
        ("font_size = nan", "from 4 to 24"),
        ("name = 3", "must be text"),
    ],
)
def test_a_bad_style_names_the_file_and_the_cure(tmp_path, text, said):
    (tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n" + bytes(10**6))
    (tmp_path / "style.toml").write_text(text)
    with pytest.raises(InputError, match=f"style.toml.*{said}"):
        read_style(tmp_path / "style.toml")


@pytest.fixture
def style_file(tmp_path):
    (tmp_path / "logo.svg").write_text(LOGO)
    text = 'name = "Core <i>& \\"Co\\" 🧬"\nlogo = "logo.svg"\naccent = "#ff0"\nfont = "dejavu serif"\n'
    (tmp_path / "style.toml").write_text(text, encoding="utf-8")
    return tmp_path / "style.toml"


def test_a_saved_style_needs_no_other_file(style_file):
    style = read_style(style_file)
    with pytest.raises(InputError, match="did not come with it"):
        read_style(style_file, alone=True)
    style_file.write_text(style.text, encoding="utf-8")
    assert read_style(style_file, alone=True) == style


def test_a_rerun_gives_the_same_report_without_the_style_file(tables, style_file, tmp_path):
    tables[0].to_csv(tmp_path / "m.csv")
    tables[1].to_csv(tmp_path / "s.csv", index=False)
    words = ["compare", tmp_path / "m.csv", "--samples", tmp_path / "s.csv", "--contrast", *PAIRS[0]]
    words += ["--style", style_file, "--title", "<u>My genes</u>", "--comments", "One\n</p><u>{{ 2 }}"]
    words += ["--label", "zq_ko", "<u>KO", "-o", tmp_path / "first"]
    assert CliRunner().invoke(command, list(map(str, words))).exit_code == 0
    style_file.unlink()
    (tmp_path / "logo.svg").unlink()
    mixsieve.save(mixsieve.rerun(tmp_path / "first/run.json"), tmp_path / "again")
    page = (tmp_path / "first/report.html").read_text("utf-8")
    assert page == (tmp_path / "again/report.html").read_text("utf-8")
    assert not re.search(r"<u>|Core <i>|alert\(1", page)
    for text in (
        "<u>My genes</u>",
        "One\n</p><u>{{ 2 }}",
        'Core <i>& "Co"',
        "higher in <u>KO",
        '"DejaVu Serif"',
    ):
        assert text in unescape(page)
    assert '<img src="data:image/svg+xml;base64,PHN2Zy' in page
    assert "--accent: #ffff00" not in page  # white text could not be read on it

    record = json.loads((tmp_path / "first/run.json").read_text())
    record["settings"]["style"]["font"] = "Only On Their Computer"
    (tmp_path / "moved.json").write_text(json.dumps(record))
    assert mixsieve.rerun(tmp_path / "moved.json").settings.style.font == "Only On Their Computer"


def size_mm(svg):
    root = ElementTree.fromstring(svg)
    return tuple(round(float(root.get(side).removesuffix("pt")) * 25.4 / 72) for side in ("width", "height"))


@pytest.mark.figures
def test_the_files_have_the_styles_size_and_font_and_one_that_cannot_fit_keeps_its_own(weighted):
    volcano, heat = volcano_plot(weighted, weighted.comparison), heat_map_plot(weighted)
    heat = replace(heat, y=replace(heat.y, ticks=((0, "W" * 24),)))
    with DrawingPool(1) as pool:
        drawn = pool.start(volcano, Style(figure_size=(85, 70), font="DejaVu Serif"))()
        assert size_mm(drawn.files["svg"]) == (85, 70) != size_mm(drawn.svg)
        assert b"DejaVu Serif" in drawn.files["svg"]
        assert size_mm(pool.start(heat, Style(figure_size=(30, 30)))().files["svg"]) != (30, 30)
        assert pool.misfits == [heat.title]


def test_all_figures_are_saved_at_one_size(weighted, tmp_path):
    assert save_figures(weighted, tmp_path, "svg", style=Style(figure_size=(150, 100))) == []
    sizes = [size_mm(file.read_bytes()) for file in tmp_path.iterdir()]
    assert sizes == [(150, 100)] * len(list(figures_of(weighted)))


def test_samples_that_are_left_out_or_stand_out_go_by_their_display_names(tables):
    matrix = tables[0].assign(zq_s09=tables[0].zq_s08)
    matrix["zq_s02"] += np.random.default_rng(0).normal(0, 0.5, len(matrix))
    shown = mixsieve.compare(matrix, tables[1], contrasts=PAIRS, blocks="batch", exclude=["zq_s00"], **LOOK)
    assert "The sample Mouse 0 was excluded. The samples Mouse 8 and Mouse 9 were left out" in methods_text(
        shown
    )
    assert "follows the sample Mouse 2" in dict(summarise(shown))["Hidden"]
    assert "zq" not in " ".join([methods_text(shown), *(line for _, line in summarise(shown))])


def test_the_explorer_shows_no_real_name(both):
    said = json.dumps(explorer_data(both[1]), default=lambda _: None)
    assert "Mouse 9" in said
    assert "zq" not in said


def test_the_workbook_has_the_display_names_and_their_key(both, tmp_path):
    save_workbook(both[1], tmp_path / "a.xlsx")
    with CalamineWorkbook.from_path(tmp_path / "a.xlsx") as book:
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
            for name in book.sheet_names
        }
    assert {"Patterns", "Sample checks"} < set(sheets)
    real = [row for rows in sheets.values() for row in rows if "zq" in str(row)]
    assert sorted(real) == sorted([shown, name] for name, shown in LOOK["labels"].items())
