"""Tables that give each sample several times: as counts and FPKM, say, or as intensity and number of peptides."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile

from mixsieve.data.aliases import Words, words_of
from mixsieve.data.declared import Declared, Scale
from mixsieve.errors import ChoiceError, InputError
from mixsieve.io.programs import Program
from mixsieve.io.vocabulary import is_statistic, letters
from mixsieve.support.messages import aside, option
from mixsieve.support.text import quoted

ALL = "all"
"""Chosen where what looks like measures are groups, such as `Pt1` and `Pt1_norm`."""
UNLABELLED = "unlabelled"
"""The measure of columns that have only their samples' names, beside others that also name theirs."""

# The first entry that has one of a label's words gives its scale.
_WORDS: dict[str, Scale | None] = {
    "log10": "log10",
    **dict.fromkeys(["log2", "npx", "vst", "rlog", "log2cpm", "logcpm"], "log2"),
    **dict.fromkeys(["lfq", "maxlfq", "ibaq"], "protein"),
    **dict.fromkeys(["fpkm", "rpkm", "tpm", "cpm", "rpm"], "linear"),
    **dict.fromkeys(["log", "norm", "normalized", "normalised", "tmm", "normcount", "normcounts"]),
    **dict.fromkeys(
        ["count", "counts", "readcount", "readcounts", "rawcounts", "reads", "numreads"], "counts"
    ),
}
_PLAIN_WORDS = {
    "raw",
    "read",
    "expected",
    "est",
    "signal",
    "intensity",
    "abundance",
    "quantity",
    "area",
    "height",
    "peak",
}
# These also name samples, as in `Pt1_norm` beside `Pt1_tumour`.
_VAGUE_WORDS = {"raw", "read", "norm", "log", "peak", "est"}
# The whole headers of a long table's values, the best last.
_AMOUNTS = (
    r".*(value|expr|intensit|abundance|quantity|area|height|signal|lfq|npx|[tc]pm|[fr]pkm|count|normali[sz]ed).*"
    r"|(log2?)?(conc|concentration|level|amount)|log2|vst|rlog|d*c[tq](mean)?",
    r"(log2?)?(intensity|intensities|abundance|(peak)?area)",
    r"(raw|read|expected|est)?counts?|(num)?reads",
    r"npx|pgquantity",
    r"pgmaxlfq",
)
# In place of a sample's name, these mean all samples together.
_TOTALS = {(), ("combined",)}


@dataclass(frozen=True)
class Measures:
    """Each measure's columns, by position. Empty for a table with one column a sample."""

    blocks: Mapping[str, Collection[int]] = field(default_factory=dict)
    best: str | None = None
    others: Collection[int] = frozenset()
    """Columns of single samples that measure no amount."""

    @property
    def columns(self) -> set[int]:
        return {*self.others, *(place for block in self.blocks.values() for place in block)}

    def choose(self, name: str, wanted: str | None) -> str:
        """The measure that was asked for, or else the best."""
        offered = quoted(self.blocks, 20)
        if wanted is None and self.best is None:
            raise ChoiceError(
                f"`{name}` has several measures of each sample: {offered}. Choose one"
                + aside("layout.measure")
                + ".",
                tuple(self.blocks),
            )
        if wanted is None:
            return self.best or ""
        for measure in self.blocks:
            if words_of(measure) == words_of(wanted):
                return measure
        cure = f"Choose from {offered}." if self.blocks else "Leave out " + option("layout.measure") + "."
        raise InputError(f"`{name}` has no measure `{wanted}`. " + cure)


def find_measures(headers: Mapping[int, str], program: Program | None, wanted: str | None) -> Measures:
    """`wanted` is a measure too, if headers begin or end with it, whether or not it is a known one."""
    words = {place: words_of(header) for place, header in headers.items() if header}
    # MaxQuant splits a site's intensity by how many modifications the peptide had.
    wholes = set(headers.values())
    parts = {p for p, header in headers.items() if "___" in header and header.rpartition("___")[0] in wholes}
    found = (
        _of_program({p: w for p, w in words.items() if p not in parts}, program) if program else Measures()
    )
    found = replace(found, others={*found.others, *parts})
    if not found.blocks:
        generic = _of_any_table({p: w for p, w in words.items() if p not in found.others})
        found = Measures(generic.blocks, generic.best, {*found.others, *generic.others})
    if wanted and (label := words_of(wanted)) and label not in map(words_of, found.blocks):
        own = [place for place, each in words.items() if _without(label, each) is not None]
        if own:
            rest = {name: [p for p in block if p not in own] for name, block in found.blocks.items()}
            return Measures({**{n: b for n, b in rest.items() if b}, wanted: own}, found.best, found.others)
    return found


def scale_of(measure: str, headers: Collection[str], program: Program | None) -> Scale | None:
    """What the samples' headers declare."""
    if program and measure in program.measures:
        return program.measures[measure]
    if headers and all(words_of(header)[-1:] in (("ct",), ("cq",), ("dct",), ("δct",)) for header in headers):
        return "ct"
    labels = {_label(words_of(header))[0] for header in headers}
    label = labels.pop() if len(labels) == 1 else ()
    scale = next((scale for word, scale in _WORDS.items() if word in label), None)
    return scale or (program.scale if program else None)


def measure_note(declared: Declared) -> Iterator[str]:
    """Only if there was a choice."""
    if declared.measure and (others := [name for name in declared.measures if name != declared.measure]):
        said = f"Used the measure `{declared.measure}`. The table also has {quoted(others, 10)}"
        yield said + aside("layout.measure") + "."


def amount_rank(header: str) -> int:
    """How good a measure a long table's column is by its name, and 0 if that names none."""
    if re.search(r"(\b|_)([pq]|adj.?p).?val|quality|noise", header, re.IGNORECASE):
        return 0
    return max(
        (rank for rank, each in enumerate(_AMOUNTS, 1) if re.fullmatch(each, letters(header))), default=0
    )


def without_measure(header: str, measure: str) -> str:
    """`LFQ intensity wt1` as `wt1`."""
    label = r"[\W_]*".join(map(re.escape, words_of(measure)))
    return re.sub(rf"^{label}[\W_]+|[\W_]+{label}$", "", header, flags=re.IGNORECASE) if label else header


def _without(label: Words, words: Words) -> Words | None:
    """The sample's name, if the header has that label."""
    if words[: len(label)] == label:
        return words[len(label) :]
    return words[: -len(label)] if words[-len(label) :] == label else None


def _of_program(headers: Mapping[int, Words], program: Program) -> Measures:
    labels = sorted(
        ((words_of(name), name) for name in [*program.measures, *program.others]),
        key=lambda pair: -len(pair[0]),
    )
    found: dict[str, list[int]] = defaultdict(list)
    lines = {place: " ".join(words) for place, words in headers.items()}
    sums = [
        sums
        for sign, sums in program.sums.items()
        if any(re.fullmatch(sign, line) for line in lines.values())
    ]
    for place, words in headers.items():
        for label, name in () if any(re.fullmatch(each, lines[place]) for each in sums) else labels:
            if (sample := _without(label, words)) is not None:
                if sample not in _TOTALS and not is_statistic(" ".join(sample)):
                    found[name].append(place)
                break
    kept = {name: places for name, places in found.items() if len(places) > 1}
    blocks = {name: kept[name] for name in program.measures if name in kept}
    best = next(iter(blocks), None)
    return Measures(blocks, best, {place for name in program.others for place in kept.get(name, ())})


def _label(words: Words) -> tuple[Words, Words]:
    """The words at either end of a header that name a measure, and the others."""

    def is_known(word: str) -> bool:
        return word in _WORDS or word in _PLAIN_WORDS

    start = len(list(takewhile(is_known, words)))
    end = len(words) - len(list(takewhile(is_known, reversed(words[start:]))))
    return words[:start] + words[end:], words[start:end]


def _of_any_table(headers: Mapping[int, Words]) -> Measures:
    """`Norm_1` may be a normal sample and `RAW_1` a cell line, so a label counts only if its samples come again."""
    samples: dict[str, dict[int, Words]] = defaultdict(dict)
    for place, words in headers.items():
        label, sample = _label(words)
        if sample:
            samples[" ".join(label) or UNLABELLED][place] = sample
    labels_of: dict[Words, set[str]] = defaultdict(set)
    for name, block in samples.items():
        for sample in block.values():
            labels_of[sample].add(name)
    blocks = {}
    for name, block in samples.items():
        again = [place for place, sample in block.items() if len(labels_of[sample]) > 1]
        if len(again) > 1 and (name == UNLABELLED or 2 * len(again) > len(block)):
            blocks[name] = again if name == UNLABELLED else list(block)
    replicates = all(sample[0].isdecimal() for name in blocks for sample in samples[name].values())
    others = set()
    for name, block in samples.items():
        if name != UNLABELLED and set(name.split()) - _VAGUE_WORDS and (beside := _beside(block, samples)):
            blocks[name] = list(block)
            others |= beside
    if not others and (len(blocks) < 2 or (replicates and blocks.keys() <= {"raw", "norm", "log"})):
        return Measures()
    best = [name for name in blocks if scale_of("", [f"{name} x"], None) == "counts"]
    if not best and len(amounts := [name for name in blocks if not name.endswith("height")]) == 1:
        best = amounts
    if len(best) == 1:
        return Measures(blocks, best[0], others)
    return Measures({**blocks, ALL: [place for block in blocks.values() for place in block]}, None, others)


def _beside(measure: Mapping[int, Words], samples: Mapping[str, Mapping[int, Words]]) -> set[int]:
    """The columns that say one more thing of each of a measure's samples, as `wt1_conf_lo` does beside `wt1_FPKM`."""
    names = set(measure.values())
    fields: dict[Words, list[int]] = defaultdict(list)
    for place, words in samples.get(UNLABELLED, {}).items():
        for cut in range(1, len(words)):
            for name, rest in ((words[:cut], words[cut:]), (words[cut:], words[:cut])):
                # A number or a single letter is a replicate's.
                if name in names and "".join(rest).isalpha() and len("".join(rest)) > 1:
                    fields[rest].append(place)
    return {place for places in fields.values() if len(places) == len(names) > 1 for place in places}
