import numpy as np

from mixsieve_gui.pages.over_represented import OverRepresented


def test_only_the_last_list_is_shown(user):
    user.window.opener.open_array_example()
    user.wait()
    analysis, widget = user.analysis, OverRepresented(user.window.context)
    sets = analysis.set_tests[0].sets
    for title in "Hypoxia", "Apoptosis":
        rows = sets.rows_of(sets.titles.tolist().index(title))
        widget.display(analysis, np.isin(np.arange(len(analysis.names.ids)), rows))
    user.wait()
    assert widget.table.fields[0].text(0) == "Apoptosis"
    widget.display(analysis, np.zeros(len(analysis.names.ids), bool))
    user.wait()
    assert (len(widget.table.genes), widget.summary.text()) == (0, "This list has none of the tested genes.")
    widget.deleteLater()
