import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import mixsieve

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "sheet.csv"
    rows = [f"s{n},{'abc'[n // 4]},p{n % 4},{'xyz'[n // 4]}" for n in range(12)]
    path.write_text("\n".join(["sample,dose,patient,day", *rows]))
    return path


def test_groups_are_assigned_by_selecting_rows(user, write_study):
    user.open(write_study(samples=list("abcdefgh")))
    page = user.go("Samples")
    assert not page.suggest.isVisible()
    for first, last, name in ((4, 7, "treated"), (0, 3, "control")):
        assert not user.analysis.comparisons
        user.click_cell(page.table, first, 1)
        user.click_cell(page.table, last, 1, SHIFT)
        user.type(page.group_name, name)
    assert user.analysis.comparison.log2_fold_change[-1] > 1
    assert list(page.pca.legend.entries) == ["control (4)", "treated (4)"]
    user.click(page.comparisons.rows[0].swap)
    assert user.analysis.comparison.log2_fold_change[-1] < -1


def test_an_outlier_is_clicked_in_the_pca_and_left_out(grouped):
    page = grouped.go("Samples")
    points = page.pca.plot.layers[0]
    sample = grouped.analysis.expression.samples[points.keys[0]]
    grouped.click_plot(page.pca.view, points.x[0], points.y[0])
    (row,) = page.table.selected_rows()
    grouped.click_cell(page.table, row, tick=True)
    assert grouped.analysis.settings.exclude == (sample,)
    assert len(page.densities.plot.layers) == 7
    grouped.click_cell(page.table, row, tick=True)
    assert len(grouped.analysis.expression.samples) == 8


def test_a_dropped_sheet_gives_contrasts_and_blocks(user, write_study, sheet):
    user.drop(write_study(samples=[f"s{n}" for n in range(12)]))
    card = user.go("Samples").comparisons
    user.drop(sheet)
    assert card.group.value is None
    user.choose(card.group, "dose")
    user.click(card.add)
    user.click(card.add)
    assert user.analysis.settings.contrasts == (("b", "a"), ("c", "a"))

    for block in ("patient", "day"):
        user.tick_in(card.blocks, block)
    assert "confounded" in user.error
    assert user.analysis.settings.blocks == ("patient",)
    assert card.blocks.currentText() == "patient"

    results = user.go("Results")
    user.choose(results.controls.contrast, "c vs a")
    assert results.controls.found.value.text() == str(user.analysis.comparisons[1].discoveries) != "0"
    assert "c vs a" in results.overview.plot.title


def test_a_sheet_that_does_not_fit_changes_nothing(grouped, sheet):
    before = grouped.analysis
    grouped.will([sheet])
    grouped.click(grouped.go("Samples").load)
    assert "sheet.csv" in grouped.error
    assert grouped.analysis is before


def test_a_cell_is_edited_in_place_and_a_column_added(grouped):
    page = grouped.go("Samples")
    grouped.click_cell(page.table, 0, 1)
    QTest.keyClick(page.table, Qt.Key.Key_F2)
    grouped.type(page.table.focusWidget(), "KO")
    assert grouped.analysis.design.sizes == {"KO": 5, "WT": 3}
    grouped.click(page.comparisons.blocks)
    menu = page.comparisons.blocks.menu
    grouped.will("Add")
    grouped.click(menu, menu.actionGeometry(menu.actions()[-1]).center())
    assert list(grouped.session.study.sheet.columns) == ["group", "pair"]


def test_removing_the_last_comparison_goes_back_to_filtering(grouped):
    grouped.click(grouped.go("Samples").comparisons.rows[0].remove)
    assert grouped.analysis.settings.plan.cut.rule == "auto"
    results = grouped.go("Results")
    grouped.tick(results.only_found)
    assert len(results.table.genes) == grouped.analysis.selection.kept.sum() < 1200


def test_with_many_groups_it_names_them_all_and_leads_to_a_comparison(user, write_study):
    user.open(
        write_study(
            samples=[
                f"{kind}_{when}_{n}"
                for kind in ("basal", "luminal")
                for when in ("virgin", "pregnant", "lactating")
                for n in (1, 2)
            ]
        )
    )
    page = user.go("Samples")
    user.click(page.suggest)
    assert "Add a comparison" in page.hint.text()
    assert len(page.pca.legend.entries) == 6
    assert page.pca.legend.sizeHint().width() <= page.pca.legend.width() * page.pca.legend.height() / 18
    assert user.go("Pathways").problem.offer.text() == "Choose the groups to compare"


def test_the_sheets_own_columns_come_before_an_empty_one_for_groups(user, write_study, sheet):
    user.open(write_study(samples=[f"s{n}" for n in range(12)]), sheet)
    headers = [each.header for each in user.go("Samples").table.cells.columns]
    assert headers == ["sample", "dose", "patient", "day", "group"]


@pytest.mark.parametrize(("step", "dropped"), [("Samples", "saved/RUN.JSON"), ("Reference", "saved")])
def test_a_saved_analysis_opens_wherever_it_is_dropped(user, write_study, tmp_path, step, dropped):
    mixsieve.save(mixsieve.filter_genes(write_study(), percent=30), tmp_path / "saved", report=False)
    if not (tmp_path / dropped).exists():
        (tmp_path / "saved" / "run.json").rename(tmp_path / dropped)
    user.open(write_study())
    user.window.go_to(step)
    user.drop(tmp_path / dropped)
    assert user.analysis.settings.percent == 30
