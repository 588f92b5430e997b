"""How soon the app's pages and figures are drawn.

`python benchmarks/bench_views.py 80` prints the times for that many samples.
"""

import sys
from functools import partial

from bench_app import STALL, Bench, Times, airway, by_size, choose, in_new_process, run
from harness import Cost

SIZES = (8, 80, 800)


def text() -> str:
    times = [in_new_process(str(size), __file__) for size in SIZES]
    usual, large = ({job: seconds for job, seconds in each.items() if job != STALL} for each in times[1:])
    return f"""
With {SIZES[1]} samples, the slowest page or figure takes {Cost(max(usual.values()))} to appear, and with {SIZES[2]} it
takes {Cost(max(large.values()))}. In these jobs, the window stood still for at most
{Cost(max(t[STALL] for t in times))} at a time.

The studies are made from airway as above, and compared within each of two sites. Each time is from one run, and is
that of the first showing.

{by_size(SIZES, times)}
""".strip()


def work(bench: Bench, samples: int) -> Times:
    from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt

    from mixsieve.analysis import Settings, State
    from mixsieve_gui.pages.result_tabs import TABS
    from mixsieve_gui.plotting.export_dialog import ExportDialog

    window = bench.window
    state = State(airway(samples), Settings(group="dex", contrasts=(("treated", "control"),), by="site"))
    bench.pause()
    bench.settle(action=lambda: window.session.open(lambda _: state, partial(window.go_to, "Mixture"), print))
    checks, page, pathways = map(window.page, ("Checks", "Results", "Pathways"))
    card = page.overview
    step = partial(bench.settle, busy=lambda: card.grid and card.grid.busy)

    def tab(name: str) -> object:
        return partial(page.tabs.setCurrentIndex, TABS.index(name))

    def select(rows: int) -> None:
        cells, flags = page.table.model(), QItemSelectionModel.SelectionFlag
        picked = QItemSelection(cells.index(0, 0), cells.index(rows - 1, 0))
        page.table.selectionModel().select(picked, flags.ClearAndSelect | flags.Rows)

    step("Samples: the PCA and the distributions", partial(window.go_to, "Samples"))
    step("Checks: the flags and the PCA", partial(window.go_to, "Checks"))
    place = checks.plots.figures.index("correlation")
    step("Checks: the clustered correlations", partial(checks.plots.tabs.setCurrentIndex, place))
    step("Results: the table and the volcano plot", partial(window.go_to, "Results"))
    step("Click a gene", partial(page.table.selectRow, 3))
    sort = page.table.horizontalHeader().setSortIndicator
    step("Sort the genes by name", partial(sort, 1, Qt.SortOrder.AscendingOrder))
    step("Copy the whole table", page.table.copy.click)
    step("", partial(sort, 0, Qt.SortOrder.AscendingOrder))
    step("Paste a list of 335 genes", partial(page.search.setText, " ".join(state.study.matrix.ids[::100])))
    step("", page.search.clear)
    step("", partial(select, 6))
    step("Plots of 6 genes", tab("Genes"))
    step("", partial(select, 500))
    step("A heat map of 500 genes", tab("Heat map"))
    step("Cluster its samples too", partial(choose, card.heat_map.clustering, (True, True)))
    step("A heat map of all significant genes", partial(choose, card.heat_map.genes, "all"))
    dialogs = []

    def preview() -> None:
        dialogs.append(ExportDialog(window, window.context.new_worker(), card.figure, None))
        dialogs[0].show()

    step("Preview that as a file", preview)
    dialogs[0].reject()
    step("The overlap of the comparisons", tab("Overlap"))
    step("Pathways: the table and four plots", partial(window.go_to, "Pathways"))
    step("Click a pathway", partial(pathways.table.selectRow, 3))
    step("Search the pathways", partial(pathways.search.setText, "signal"))
    return bench.outcome()


if __name__ == "__main__":
    run(lambda bench, _: work(bench, int(sys.argv[1])))
