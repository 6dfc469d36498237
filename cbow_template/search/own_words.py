"""A query's own words, weighted by how much they say about its subject."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import CbowError
from ..text.files import first_undecodable
from ..text.tokens import Kind, normalise
from .analysis import split_words
from .collection import Collection

MAX_QUERY_CHARACTERS = 100_000
# Lucene refuses more than 1,024 clauses. This leaves room for the added terms, and for the user's own filters.
MAX_OWN_CLAUSES = 500
FUNCTION_WORD_WEIGHT = 0.3
_MAX_WORD_CHARACTERS = 255  # Lucene cuts a longer word into several


@dataclass
class Word:
    text: str
    stem: int  # -1 for a stop word, or one that no document holds
    weight: float
    source: str = "query"


class Query(NamedTuple):
    text: str
    words: list[Word]  # one for each stem, in the order typed
    # For the words that the documents hold:
    stems: Array
    weights: Array
    sequence: Array  # places in `stems`, as the words follow one another


def parse(text: str, collection: Collection) -> Query:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise CbowError(f"The query is over the limit of {MAX_QUERY_CHARACTERS:,} characters.")
    if first_undecodable(text) >= 0:
        raise CbowError("The query is not UTF-8 text.")
    language = collection.language
    typed = []
    for token in language.tokenise(text):
        written = normalise(text[token.start : token.end]).lower()
        pieces = [piece[:_MAX_WORD_CHARACTERS] for piece in split_words(written)]
        # "C++" stays whole for an analyser that can tell it from "C".
        is_whole = len(pieces) == 1 and len(written) <= len(pieces[0]) + 2
        typed += [(written if is_whole else piece, piece, token.kind == Kind.FUNCTION) for piece in pieces]
    if not typed:
        raise CbowError(f"The query {text[:60]!r} has no words.")

    words: dict[tuple[str, bool], Word] = {}
    sequence = []
    for (written, piece, is_function), stem in zip(typed, language.stems([item[1] for item in typed]), strict=True):
        is_stop_word = piece in language.stop_words
        number = -1 if is_stop_word else collection.number(stem)
        word = words.setdefault((stem, is_stop_word), Word(written, number, 0.0))
        topicality = 1.0 if number < 0 else float(collection.topicality[number])
        word.weight += topicality * (FUNCTION_WORD_WEIGHT if is_function else 1)
        sequence.append(number)
    return query_of(text, _within_limit(list(words.values())), sequence)


def query_of(text: str, words: list[Word], sequence: list[int]) -> Query:
    known = [word for word in words if word.stem >= 0]
    places = {word.stem: place for place, word in enumerate(known)}
    return Query(
        text=text,
        words=words,
        stems=np.array([word.stem for word in known], np.int64),
        weights=np.array([word.weight for word in known], np.float32),
        sequence=np.array([places[stem] for stem in sequence if stem in places], np.int64),
    )


def _within_limit(words: list[Word]) -> list[Word]:
    """Of a very long query, the words that weigh most. An analyser may make a clause of each Chinese character."""
    order = sorted(range(len(words)), key=lambda place: (words[place].stem < 0, -words[place].weight))
    clauses = np.cumsum([1 if words[place].text.isascii() else len(words[place].text) for place in order])
    return [words[place] for place in sorted(order[: clauses.searchsorted(MAX_OWN_CLAUSES, "right")])]
