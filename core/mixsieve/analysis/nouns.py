"""What a study's rows are, by their IDs, the headers and the scale."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from mixsieve.analysis.study import Study
from mixsieve.data.ids import TRANSCRIPT, UNIPROT
from mixsieve.genes.recognition import sample_of
from mixsieve.support.text import Noun


class _Signs(NamedTuple):
    ids: str
    id_header: str
    annotation: str = "(?!)"
    """The header of a column that no other kind of table has."""


_KINDS = {
    "precursor": _Signs("(?!)", r"(eg )?precursor( ?id)?"),
    "site": _Signs(
        r".+[_:-][STYK][1-9]\d*(_+\d|_M\d)?$",
        r"(phospho)?site( id)?",
        r"positions? within proteins|sequence window|localization prob",
    ),
    "peptide": _Signs("(?!)", r"peptide( ?sequence)?|(modified|stripped) ?sequence"),
    "transcript": _Signs(TRANSCRIPT, r"(transcript|tx)( ?id| name)?"),
    "metabolite": _Signs(
        r"HMDB\d+|CHEBI:\d+|LM[A-Z]{2}\d{8}",
        r"(metabolite|compound|lipid|biochemical)s?( id| name)?",
        r"(row )?m/?z|(metabolite|biochemical)( id| name)?",
    ),
    "protein": _Signs(
        rf"(sp\||tr\|)?({UNIPROT})\b|ENS[A-Z]*P\d{{11}}|[NX]P_\d+",
        r"(majority )?protein( ?(id|name|group|accession))?s?|uniprot( id)?",
        r"olink ?id|seq ?id",
    ),
}
_GENE = re.compile(r"\b[Gg]enes?\b")
_NOUNS: WeakKeyDictionary[Study, Noun] = WeakKeyDictionary()


def noun_of(study: Study, scale: str | None = None, names: Iterable[str] = ()) -> Noun:
    """`scale` is that of the values, if it is known. `names` are those that the user gave outside the files."""
    if study not in _NOUNS:
        _NOUNS[study] = Noun(_kind(study), tuple(filter(_GENE.search, _users_words(study))))
    noun = _NOUNS[study]
    proteins = "protein" in (scale, study.matrix.declared.scale)
    words = sorted({*noun.users_words, *filter(_GENE.search, names)}, key=lambda word: (-len(word), word))
    return Noun("protein" if proteins and noun.one == "gene" else noun.one, tuple(words))


def _kind(study: Study) -> str:
    if study.summing and study.summing.by:
        return "gene"
    matrix = study.matrix
    ids = sample_of(matrix.ids)
    for kind, signs in _KINDS.items():
        if (
            _is_header(signs.id_header, matrix.id_column)
            or any(_is_header(signs.annotation, each) for each in (matrix.id_column, *matrix.annotations))
            or 2 * sum(bool(re.match(signs.ids, each)) for each in ids) > len(ids)
        ):
            return kind
    return "gene"


def _is_header(pattern: str, header: str) -> bool:
    return bool(re.fullmatch(pattern, re.sub(r"[._]", " ", header), re.IGNORECASE))


def _users_words(study: Study) -> Iterator[str]:
    yield from (study.matrix.name, *study.matrix.samples, *(file.label for file in study.inputs))
    for header, cells in study.sheet.columns.items() if study.sheet else ():
        yield from (header, *set(cells))
