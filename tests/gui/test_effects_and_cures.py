from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QFrame, QLabel, QPlainTextEdit

from mixsieve.support.messages import Note, warning


def hits(user):
    return set(user.analysis.names.labels[user.analysis.comparison.significant])


def in_view(user):
    frames = [each for each in user.window.notes.findChildren(QFrame) if each.isVisible()]
    return [
        (f.objectName(), f.findChild(QLabel).text()) for f in frames if f.objectName() in ("warning", "info")
    ]


def open_with(user, tmp_path, columns, shift=0, swap=False):
    """Two groups of six. `shift` is how far each sample moves a third of the genes."""
    random = np.random.default_rng(1)
    values = random.normal(random.normal(8, 1.5, (1500, 1)), 0.25, (1500, 12))
    values[:150, 6:] += random.choice([-2, 2], (150, 1))
    values[1000:] += random.normal(0, 1, (500, 1)) * shift
    samples, groups = [f"s{place:02}" for place in range(12)], ["WT"] * 6 + ["KO"] * 6
    groups[0] = "KO" if swap else "WT"
    header = "\t".join(["id", *samples])
    formats = ["g%d", *12 * ["%.4f"]]
    np.savetxt(tmp_path / "m.tsv", np.c_[np.arange(1500), values], formats, "\t", header=header, comments="")
    rows = [["sample", "group", *columns], *zip(samples, groups, *columns.values(), strict=True)]
    (tmp_path / "sheet.tsv").write_text("\n".join("\t".join(map(str, row)) for row in rows))
    user.open(tmp_path / "m.tsv", tmp_path / "sheet.tsv")
    return user.go("Samples").comparisons


def test_a_drag_is_one_change_whose_lost_genes_are_named(grouped):
    page, effect, before = grouped.go("Mixture"), grouped.window.effect, hits(grouped)
    grouped.drag(page.view, 4, 9, 10, 10.5)
    after = hits(grouped)
    assert (set(effect.lost), set(effect.gained)) == (before - after, after - before)
    assert f"{len(before)} → {len(after)} hits" in effect.summary.text()
    assert f"Lost {len(before - after)}: {effect.lost[0]}, " in effect.names["Lost"].text()
    listed = []
    grouped.will(
        lambda dialog: listed.extend(t.toPlainText() for t in dialog.findChildren(QPlainTextEdit)) or "Close"
    )
    grouped.click(effect.show_all)
    assert set(listed[1].split()) == before - after
    grouped.click(effect.undo)
    assert (hits(grouped), set(effect.gained)) == (before, before - after)


def test_a_change_on_any_page_tells_its_effect_and_a_new_study_has_none(grouped, write_study):
    effect, before = grouped.window.effect, hits(grouped)
    grouped.type(grouped.go("Results").controls.fdr, "40")
    assert set(effect.gained) == hits(grouped) - before != set()
    grouped.session.use_samples(["KO_1", "KO_2", "KO_3"], False)
    grouped.wait()
    assert "Dropped KO vs WT" in effect.summary.text()
    grouped.will([write_study("other.tsv", seed=1)], "Discard")
    grouped.keys("Ctrl+O")
    assert not any([effect.summary.isVisible(), effect.undo.isVisible()])


def test_a_flagged_sample_is_left_out_from_its_warning(user, tmp_path):
    open_with(user, tmp_path, {}, swap=True)
    user.press(user.window.notes, "Leave out “s00”")
    assert (user.analysis.settings.exclude, in_view(user)) == (("s00",), [])


@pytest.mark.parametrize(
    ("cells", "caption", "role"),
    [
        (list("AAAAABABBBBB"), "Allow for “lot”", "blocks"),
        (
            [1.1, 2.3, 3.2, 1.7, 2.9, 6.4, 3.6, 7.2, 8.3, 6.9, 7.7, 5.5],
            "Allow for “lot” as a slope",
            "covariates",
        ),
    ],
)
def test_a_column_that_the_noise_follows_is_allowed_for_from_its_note(user, tmp_path, cells, caption, role):
    shift = np.array([cell == "B" if isinstance(cell, str) else cell / 5 for cell in cells], float)
    open_with(user, tmp_path, {"lot": cells}, shift)
    user.click(user.window.notes.switch)
    user.press(user.window.notes, caption)
    assert getattr(user.analysis.settings, role) == ("lot",)


def test_a_refused_change_is_made_by_leaving_out_those_with_no_age(user, tmp_path):
    card = open_with(user, tmp_path, {"age": ["", 31, 45, 52, "", 38, 61, 47, "", 29, 55, 43]})
    user.tick_in(card.covariates, "age")
    assert "no “age” for 3 samples" in user.error
    user.press(user.window.banner, "Leave out these 3 samples")
    settings = user.analysis.settings
    assert (settings.covariates, settings.exclude, user.error) == (("age",), ("s00", "s04", "s08"), "")
    assert "Left out s00, s04 and s08" in user.window.effect.summary.text()
    user.click(user.window.effect.undo)
    assert "Put back s00, s04 and s08" in user.window.effect.summary.text()


def test_warnings_are_read_in_turn_and_all_notes_can_be_unfolded(grouped):
    notes, long = grouped.window.notes, "A sample may be swapped. " * 20
    notes.show_notes((warning(long), warning("Another."), Note.of("The names were matched.")))
    grouped.wait()
    assert (notes.switch.text(), in_view(grouped)) == ("2 warnings, 1 note", [("warning", long)])
    text = next(each for each in notes.findChildren(QLabel) if each.isVisible())
    assert text.visibleRegion().boundingRect().height() >= text.heightForWidth(text.width()) > 0
    grouped.press(notes, "Next of 1 more")
    grouped.press(notes, "Got it")
    assert not notes.isVisible()
    grouped.click(notes.switch)
    assert [kind for kind, _ in in_view(grouped)] == ["warning", "warning", "info"]


def test_a_message_covers_no_part_of_the_page(grouped):
    page, banner = grouped.go("Results"), grouped.window.banner
    banner.show_news("Saved the results. " * 30)
    grouped.wait()
    assert banner.mapToGlobal(banner.rect().topLeft()).y() >= page.mapToGlobal(page.rect().bottomLeft()).y()


def test_a_comparison_across_the_other_factor_is_one_click(user, tmp_path):
    card = open_with(
        user, tmp_path, {"sex": list("FFFMMMFFMMMM")}, np.array([c == "M" for c in "FFFMMMFFMMMM"])
    )
    user.choose(card.by, "sex")
    assert card.rows[0].case.currentText() == "KO  (F 2, M 4)"
    before = [each.discoveries for each in user.analysis.comparisons]
    user.press(card, "+ Compare across “sex”")
    assert card.rows[1].case.currentText() == "M  (WT 3, KO 4)"
    found = {each.short_name: each.discoveries for each in user.analysis.comparisons}
    assert list(found.values())[:3] == before
    assert min(found["KO: M vs F"], found["WT: M vs F"]) > 150
    user.choose(card.by, None)
    assert (user.analysis.settings.contrasts, user.error) == ((("KO", "WT"),), "")
    assert "Dropped M vs F" in user.window.effect.summary.text()


def test_no_comparison_and_no_tab_is_half_hidden(user, tmp_path):
    card = open_with(user, tmp_path, {"kind": list("aabbccddeeff")})
    user.window.resize(1440, 860)
    user.choose(card.group, "kind")
    for _ in range(4):
        user.click(card.add)
    assert all(row.visibleRegion().boundingRect() == row.rect() for row in card.rows[:4])
    tabs = user.go("Results").tabs
    ends = [tabs.tabRect(place).right() for place in range(tabs.count())]
    assert min(abs(end - tabs.width()) for end in ends) <= 2


def test_the_button_beside_a_change_takes_back_that_one_even_if_it_was_an_undo(grouped):
    effect, controls = grouped.window.effect, grouped.go("Results").controls
    for fdr in "20", "40":
        grouped.type(controls.fdr, fdr)
    grouped.click(effect.undo)
    assert (effect.undo.isVisible(), effect.redo.isVisible()) == (False, True)
    grouped.click(effect.redo)
    assert (grouped.analysis.settings.fdr, effect.undo.isVisible(), effect.redo.isVisible()) == (
        0.4,
        True,
        False,
    )


def test_long_names_of_the_gained_leave_room_for_the_lost(grouped):
    effect, session = grouped.window.effect, grouped.session
    (own,) = session.lists.hits
    old = {f"old{place}": 40 * "W" for place in range(12)}
    session.lists_before = replace(session.lists, hits={own: old})
    effect.refresh()
    grouped.wait()
    widths = [each.visibleRegion().boundingRect().width() for each in effect.names.values()]
    assert min(widths) > effect.width() / 4


def test_an_empty_list_is_not_called_the_same_hits(user, tmp_path):
    card = open_with(user, tmp_path, {"lot": list("AB" * 6)})
    user.choose(card.group, "lot")
    user.type(user.go("Results").controls.fdr, "1")
    assert "Still no hits" in user.window.effect.summary.text()
    assert user.window.effect.summary.width() > user.window.effect.width() / 2


def test_the_sizes_across_count_only_the_groups_that_are_analysed(user, tmp_path):
    card = open_with(user, tmp_path, {"stage": list("aaaabbbbcccc"), "sex": list("FFMM" * 3)})
    user.session.edit(group="stage", by="sex", contrasts=(("b", "a"),))
    user.wait()
    user.press(card, "+ Compare across “sex”")
    assert card.rows[1].case.currentText() == "M  (a 2, b 2)"
