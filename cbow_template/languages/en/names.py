"""Which words are names, in a corpus whose capitals do not say."""

import re
from functools import cache

from ...text.tokens import Kind
from . import inflection
from .thesauri import read_wordnet
from .tokeniser import kind_of

_PREFIX = re.compile(r"^(?:un|non|re|pre|post|anti|co|de|sub|super|hyper|inter|intra|over|under|multi|semi|micro)")
_DERIVED = re.compile(r".{3}(?:ed|ing|ly|tions?|sions?|ments?|ness|it(?:y|ies)|ics?|ical|able|ous|ive|i[sz]es?|isms?)$")
# WordNet has only nouns, verbs, adjectives and adverbs.
_UNLISTED = """anyone anybody anything everyone everybody everything something others else whilst whenever wherever
    whereby whoever whichever myself yourself ourselves oneself yours ours hers theirs versus ought hey"""


@cache
def _common_words() -> set[str]:
    lemmas = set(read_wordnet().members.lemma.to_pylist())
    cells = (cell for (lemma, _), row in inflection.table().items() if lemma in lemmas for cell in row)
    return lemmas.union(_UNLISTED.split(), *(cell.split("/") for cell in cells))


def kinds_without_case(surfaces: list[str], kinds: list[Kind]) -> list[Kind]:
    """A name is a word that no dictionary has in lower case, and that is not built as common words are."""
    common = _common_words()

    def is_common(word: str) -> bool:
        word = word.rpartition("-")[2]
        stems = (word, word.removesuffix("s"), _PREFIX.sub("", word) if len(word) > 7 else word)
        return len(word) < 3 or word.endswith(".") or not common.isdisjoint(stems) or bool(_DERIVED.search(word))

    def kind(surface: str, as_written: Kind) -> Kind:
        word = surface.lower()
        if surface not in (word, surface.upper()):  # the odd word that has its capital
            return as_written
        plain = kind_of(word, word)
        return Kind.NAME if plain == Kind.WORD and not is_common(word) else plain

    return list(map(kind, map(str.lstrip, surfaces), kinds))
