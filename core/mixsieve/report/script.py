"""The report's script, and the words that it shows. The noun rewrites the words, and never the code."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

_PARTS = "unpack", "elements", "saving", "chart", "volcano", "gene", "table", "genes", "sets", "page"

WORDS = {
    "comparison": "Comparison",
    "search": "Find a gene: a symbol, an ID, words of its name, or a pasted list",
    "searchSets": "Find a gene set",
    "saveFigure": "Save as SVG",
    "saveTable": "Save this table",
    "genesFile": "genes",
    "setsFile": "pathways",
    "show": "Show",
    "all": "All genes",
    "tested": "Tested",
    "significant": "Significant",
    "up": "Significant, up",
    "down": "Significant, down",
    "leastChange": "Log2 change of at least",
    "previous": "Previous",
    "next": "Next",
    "rows": "{} to {} of {}",
    "noRows": "Nothing matches the search and the filters.",
    "noGene": "No gene of this study is called “{}”. Try its official symbol, its ID, or a word of its name.",
    "notFound": "No gene of this study is called {}. The others are in the table.",
    "inList": "{}: its {} genes are in the table, and the tested ones are ringed on the volcano plot.",
    "closeList": "Show all genes",
    "gene": "Gene",
    "id": "ID",
    "rank": "Rank",
    "change": "Log2 fold change",
    "interval": "95% CI",
    "range": "{} to {}",
    "mean": "Mean log2",
    "statistic": "Statistic",
    "p": "P-value",
    "q": "Q-value",
    "often": "Often changes",
    "untested": "Not tested: {}",
    "noValues": "No sample has a value for this gene.",
    "leftOut": "This gene's values were left out to keep the report small. They are in normalized.tsv.",
    "pointAt": "Point at a gene to name it, and click it to see its values.",
    "eachPoint": "Each point is a sample.",
    "eachBar": "Each bar is a group's mean.",
    "eachLine": "Thin lines join matched samples.",
    "set": "Gene set",
    "collection": "From",
    "size": "Genes",
    "shift": "Mean log2 change",
    "leading": "Leading genes",
    "distinctSets": "Without near-duplicates",
    "allSets": "All gene sets",
}
"""The script puts its numbers and names in place of each `{}`."""


@cache
def script() -> str:
    """It is also an HTML comment, so a sanitiser that only strips the tags around it does not print it."""
    folder = files("mixsieve.report") / "scripts"
    code = "\n".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in _PARTS)
    return f'<!--\n"use strict";\n{code}//-->'


def script_hash() -> str:
    """What the page's Content-Security-Policy knows it by."""
    return "sha256-" + b64encode(sha256(script().encode()).digest()).decode()
