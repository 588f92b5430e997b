"""Writes docs/validation.md and its figures."""

from functools import partial

from pages import DOCS, write_page
from validation import errors, paper, peers, references, subjects

OPENING = """
# Validation

`make validation` measures all of this again, in about half an hour, and `make validation ONLY=peers` one section.
It needs the [public data and the R packages](development.md#real-data-and-r). Every run is seeded. *Default* is
`compare` with no options; *moderated* is limma's robust trend test; *t* is the plain t-test. All report at a
promised FDR of 5%, with an estimated share of unchanged genes.
"""

if __name__ == "__main__":
    sections = {
        "errors": errors,
        "peers": peers,
        "subjects": subjects,
        "paper": paper,
        "references": references,
    }
    images = DOCS / "images"
    write_page(
        "validation.md", OPENING, {key: partial(module.section, images) for key, module in sections.items()}
    )
