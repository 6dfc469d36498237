"""English inflection, from LemmInflect's table and regular rules for the words that it lacks."""

import gzip
import re
from functools import cache

from ...text.tokens import Kind
from ..base import Lemma
from ..grammar import DEGREES, FORMS_OF, Form, Lemmas
from ..packaged import packaged_file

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
    found["wake", Kind.VERB] = ["woke/waked", "woken/waked", "waking", "wakes"]
    found |= {(noun, Kind.WORD): [noun] for noun in ("aircraft", "spacecraft")}
    found["quit", Kind.VERB] = ["quit/quitted", "quit/quitted", "quitting", "quits"]
    return found | {("be", Kind.VERB): ["was/were", "been", "being", "is/are/am"]}


def spellings(lemma: str, kind: Kind, form: Form) -> list[str]:
    """The usual spelling comes first. There is none for a degree that needs "more" or "most"."""
    if form not in FORMS_OF.get(kind, ()):
        return [lemma]
    if " " in lemma and form not in DEGREES:
        if kind == Kind.VERB:
            head, rest = lemma.split(" ", 1)
            return [f"{word} {rest}" for word in spellings(head, kind, form)]
        rest, of, tail = lemma.partition(" of ")
        rest, space, head = rest.rpartition(" ")
        return [f"{rest}{space}{word}{of}{tail}" for word in spellings(head, kind, form)]
    if cells := table().get((lemma, kind)):
        cell = cells[FORMS_OF[kind].index(form)] or (cells[0] if form == Form.PARTICIPLE else "")
        if cell or form in DEGREES:
            return cell.split("/") if cell else []
    if form in DEGREES:
        return []
    prefix, hyphen, stem = lemma.rpartition("-")
    if hyphen and (stem, kind) in table():
        return [f"{prefix}-{word}" for word in spellings(stem, kind, form)]
    return [_regular(lemma, form)]


@cache
def lemmas_of(kind: Kind, form: Form) -> dict[str, str]:
    """By each spelling of that form."""
    lemmas = (lemma for lemma, own_kind in table() if own_kind == kind)
    return {spelling: lemma for lemma in lemmas for spelling in spellings(lemma, kind, form)}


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


# Roughly how often a lemma is met in each form.
_FORM_SHARES = {
    Kind.WORD: {Form.BASE: 0.75, Form.S: 0.25},
    Kind.VERB: {Form.BASE: 0.25, Form.S: 0.1, Form.PAST: 0.25, Form.PARTICIPLE: 0.25, Form.ING: 0.15},
    Kind.ADJECTIVE: {Form.BASE: 0.9, Form.COMPARATIVE: 0.05, Form.SUPERLATIVE: 0.05},
    Kind.ADVERB: {Form.BASE: 0.98, Form.COMPARATIVE: 0.01, Form.SUPERLATIVE: 0.01},
}


def vocabulary_readings(ids: dict[str, int], uses: dict[Lemma, float]) -> list[tuple[int, Lemma, Form, float]]:
    lemmas = dict.fromkeys(table(), 0.1) | uses
    # A verb with a prefix, such as co-wrote, is read like the verb.
    verbs = {form: lemma for lemma, kind in table() if kind == Kind.VERB for form in spellings(lemma, kind, Form.PAST)}
    for word in ids:
        if word[:3] in ("co-", "re-") and word[3:] in verbs:
            lemmas.setdefault((word[:3] + verbs[word[3:]], Kind.VERB), 1.0)
    # A regular form changes no more than the lemma's last letter, which rules most lemmas out quickly.
    stems = {word[:-cut] for word in ids for cut in range(1, 5)}
    irregular = table()
    readings = [(ids["born"], ("be born", Kind.VERB), Form.PARTICIPLE, 1e3)] if "born" in ids else []
    for (lemma, kind), count in lemmas.items():
        if " " in lemma or not (lemma[:-1] in stems or (lemma, kind) in irregular or "-" in lemma):
            continue
        for form in (Form.BASE, *FORMS_OF[kind]):
            for rank, spelling in enumerate(spellings(lemma, kind, form)):
                if spelling in ids:
                    weight = count * _FORM_SHARES[kind][form] * (0.1 if rank else 1)
                    readings.append((ids[spelling], (lemma, kind), form, weight))
    return readings


def possible_lemmas(word: str, lexicon: Lemmas) -> set[str]:
    stems = {word[:-cut] + end for cut in range(1, 5) for end in ("", "e", "y")} if len(word) < 40 else set()
    if " " in word:  # "took over"
        verb, rest = word.split(" ", 1)
        stems |= {f"{lexicon.lemmas[reading.entry]} {rest}" for reading in lexicon.readings(verb)}
    return stems


def likely_form(word: str) -> Form:
    endings = {"ing": Form.ING, "ed": Form.PAST, "ss": Form.BASE, "us": Form.BASE, "s": Form.S}
    return next((form for ending, form in endings.items() if word.endswith(ending)), Form.BASE)
