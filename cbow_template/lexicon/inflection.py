"""English inflection, from LemmInflect's table and regular rules for the words that it lacks."""

import gzip
import re
from enum import IntEnum
from functools import cache

from ..text.packaged import packaged_file
from ..text.tokens import Kind


class Form(IntEnum):
    BASE = 0
    S = 1  # a plural, or the third person
    PAST = 2
    PARTICIPLE = 3
    ING = 4
    COMPARATIVE = 5
    SUPERLATIVE = 6


_DEGREES = (Form.COMPARATIVE, Form.SUPERLATIVE)
FORMS_OF = {
    Kind.WORD: (Form.S,),
    Kind.VERB: (Form.PAST, Form.PARTICIPLE, Form.ING, Form.S),
    Kind.ADJECTIVE: _DEGREES,
    Kind.ADVERB: _DEGREES,
}
_KINDS = {"noun": Kind.WORD, "verb": Kind.VERB, "adj": Kind.ADJECTIVE, "adv": Kind.ADVERB}
_SILENT_H = re.compile(r"h(our|onest|ono|eir)")
_CONSONANT_SOUND = re.compile(r"eu|ewe|on(c?e\b)|u[bcfklrstv][aeiou]|uni(?![mn]|de)|unani|ukr")


@cache
def table() -> dict[tuple[str, Kind], list[str]]:
    """For each lemma, its cells in the order of FORMS_OF. A cell holds spellings separated by slashes."""
    path = packaged_file("lemminflect==0.2.3", "lemminflect/resources/infl_lu.csv.gz", "The table of inflections")
    rows = (line.split(",") for line in gzip.decompress(path.read_bytes()).decode().splitlines())
    found = {(lemma, _KINDS[kind]): cells for lemma, kind, *cells in rows if kind in _KINDS and lemma.islower()}
    found["bear", Kind.VERB] = ["bore", "borne", "bearing", "bears"]  # "born" is read as "be born"
    return found | {("be", Kind.VERB): ["was/were", "been", "being", "is/are/am"]}


def spellings(lemma: str, kind: Kind, form: Form) -> list[str]:
    """The usual spelling comes first. There is none for a degree that needs "more" or "most"."""
    if form not in FORMS_OF.get(kind, ()):
        return [lemma]
    if " " in lemma and form not in _DEGREES:
        if kind == Kind.VERB:
            head, rest = lemma.split(" ", 1)
            return [f"{word} {rest}" for word in spellings(head, kind, form)]
        rest, of, tail = lemma.partition(" of ")
        rest, space, head = rest.rpartition(" ")
        return [f"{rest}{space}{word}{of}{tail}" for word in spellings(head, kind, form)]
    if cells := table().get((lemma, kind)):
        cell = cells[FORMS_OF[kind].index(form)] or (cells[0] if form == Form.PARTICIPLE else "")
        if cell or form in _DEGREES:
            return cell.split("/") if cell else []
    if form in _DEGREES:
        return []
    prefix, hyphen, stem = lemma.rpartition("-")
    if hyphen and (stem, kind) in table():
        return [f"{prefix}-{word}" for word in spellings(stem, kind, form)]
    return [_regular(lemma, form)]


def inflect(lemma: str, kind: Kind, form: Form) -> str:
    found = spellings(lemma, kind, form)
    return found[0] if found else f"{'more' if form == Form.COMPARATIVE else 'most'} {lemma}"


def _regular(lemma: str, form: Form) -> str:
    if form == Form.ING:
        return re.sub(r"(?<=[^eoy])e$", "", lemma) + "ing"
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", lemma)
    if form == Form.S:
        return stem + ("es" if stem.endswith(("s", "x", "z", "ch", "sh")) else "s")
    return stem.removesuffix("e") + "ed"


def article(word: str) -> str:
    word = word.lower()
    is_vowel = bool(_SILENT_H.match(word)) or (word[0] in "aeiou" and not _CONSONANT_SOUND.match(word))
    return "an" if is_vowel else "a"
