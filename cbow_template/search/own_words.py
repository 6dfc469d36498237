"""A query's own words, weighted by how much they say about its subject."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import CbowError
from ..languages import Language
from ..text.files import first_undecodable
from ..text.tokens import Kind, normalise
from .analysis import split_words
from .collection import Collection
from .engines import within_clause_limit

MAX_QUERY_CHARACTERS = 100_000
FUNCTION_WORD_WEIGHT = 0.3
_MAX_WORD_CHARACTERS = 255  # Lucene cuts a longer word into several
_NAME_WITH_SIGNS = re.compile(r"\.\w{1,20}|\w{1,20}[+#]{1,2}")


@dataclass
class Word:
    text: str
    stem: int  # -1 for a word whose weight is not fitted, such as a stop word or one that no document holds
    weight: float


class Query(NamedTuple):
    text: str
    words: list[Word]  # each once, in the order typed
    # For the words that the documents hold:
    stems: Array
    weights: Array


class _Typed(NamedTuple):
    word: str
    written: str  # "c++" stays whole, for an analyser that can tell it from "c"
    is_function: bool


def parse(text: str, collection: Collection) -> Query:
    typed = _typed(text, collection.language)
    words: dict[tuple[str, str], Word] = {}
    seen = set()
    for item, stem in zip(typed, collection.language.stems([item.word for item in typed]), strict=True):
        is_stop_word = item.word in collection.language.stop_words
        number = -1 if is_stop_word else collection.number(stem)
        key = stem, item.written if is_stop_word or item.written != item.word else ""
        word = words.setdefault(key, Word(item.written, -1 if number in seen else number, 0.0))
        seen.add(number)
        topicality = 1.0 if number < 0 else float(collection.topicality[number])
        word.weight += topicality * (FUNCTION_WORD_WEIGHT if item.is_function else 1)
    kept = _within_limit(list(words.values()))
    known = [word for word in kept if word.stem >= 0]
    return Query(
        text=text,
        words=kept,
        stems=np.array([word.stem for word in known], np.int64),
        weights=np.array([word.weight for word in known], np.float32),
    )


def _typed(text: str, language: Language) -> list[_Typed]:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise CbowError(f"The query is over the limit of {MAX_QUERY_CHARACTERS:,} characters.")
    if first_undecodable(text) >= 0:
        raise CbowError("The query is not UTF-8 text.")
    typed = []
    for token in language.tokenise(text):
        written = normalise(text[token.start : token.end]).lower()
        words = [word[:_MAX_WORD_CHARACTERS] for word in split_words(written)]
        is_whole = len(words) == 1 and _NAME_WITH_SIGNS.fullmatch(written)
        typed += [_Typed(word, written if is_whole else word, token.kind == Kind.FUNCTION) for word in words]
    if not typed:
        raise CbowError(f"The query {text[:60]!r} has no words.")
    return typed


def _within_limit(words: list[Word]) -> list[Word]:
    """Of a very long query, the known words that weigh most."""
    order = sorted(range(len(words)), key=lambda place: (words[place].stem < 0, -words[place].weight))
    return [words[place] for place in sorted(order[: within_clause_limit(words[place].text for place in order)])]
