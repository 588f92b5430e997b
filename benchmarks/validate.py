"""Writes validation/README.md and its figures."""

from functools import partial
from pathlib import Path

from pages import write_page
from validation import (
    biology,
    builtin,
    errors,
    paper,
    pathways,
    patterns,
    peers,
    proteins,
    references,
    sample_checks,
    sizes,
    subjects,
    units,
)

FOLDER = Path(__file__).parent / "validation"
OPENING = """
# Validation

How right MixSieve's results are, on public studies and beside the usual R packages. The manual has the
[conclusions](../../docs/validation.md).

| Term | Meaning |
| --- | --- |
| default | `mixsieve compare` with no options |
| peer | the R method beside it: limma-trend, or voom for counts, unless another is named |
| FDR | the false discovery rate that a list states. It is 5% throughout, with an estimated share of unchanged genes unless a section says otherwise |
| FDP | the false discovery proportion: the share of a list that really is false. 0.05 is 5% |
| sensitivity | the share of the truly changed genes that are listed |
| 3 v 3 | three samples in each group |
| † | a study that was set aside: no term or constant of the default was chosen on it |

`make validation` measures everything again in about an hour and a half, and `make validation ONLY=peers` one section. It needs the
[public data and the R packages](../../docs/development.md#real-data-and-r). Every run is seeded.
"""

if __name__ == "__main__":
    sections = {
        "builtin": builtin,
        "errors": errors,
        "peers": peers,
        "sizes": sizes,
        "units": units,
        "proteins": proteins,
        "subjects": subjects,
        "checks": sample_checks,
        "pathways": pathways,
        "biology": biology,
        "patterns": patterns,
        "paper": paper,
        "references": references,
    }
    images = FOLDER / "images"
    write_page(
        FOLDER / "README.md",
        OPENING,
        {key: partial(module.section, images) for key, module in sections.items()},
    )
