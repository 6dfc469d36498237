"""Section 2 of the paper: wildcard queries around a word, and what fills them in the corpus."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..corpus.wildcards import WILDCARD, SearchIndex
from ..languages import Language
from ..languages.grammar import Role
from ..text.tokens import Kind, Token
from .target import Target

MIN_CONTENT_WORDS, MAX_WORDS, MAX_CONTENT_WORDS = 2, 5, 3  # N1, N2 and N3


class Fillers(NamedTuple):
    words: Array  # sorted
    counts: Array


def _is_content(token: Token, language: Language) -> bool:
    """As in the paper's example, pronouns and numbers are content words and the copula is not."""
    pronouns, auxiliaries = (language.closed_classes[role] for role in (Role.PRONOUN, Role.AUXILIARY))
    return token.word in pronouns or (token.kind >= Kind.NUMBER and (token.word not in auxiliaries))


def query_windows(tokens: list[Token], place: int, language: Language) -> list[tuple[int, int]]:
    """Rules R1 to R4, as ranges of tokens. As in the paper, any mark ends a sentence."""
    low, high = place, place + 1
    while low > max(place - MAX_WORDS, 0) and tokens[low - 1].kind != Kind.MARK:
        low -= 1
    while high < min(place + 1 + MAX_WORDS, len(tokens)) and tokens[high].kind != Kind.MARK:
        high += 1
    content = [index != place and _is_content(tokens[index], language) for index in range(low, high)]
    return [
        (start, end)
        for start in range(low, max(place, low + 1))
        for end in range(min(high, start + MAX_WORDS + 1), min(place + 1, high - 1), -1)
        if MIN_CONTENT_WORDS <= sum(content[start - low : end - low]) <= MAX_CONTENT_WORDS
    ]


def mine(target: Target, index: SearchIndex, limit: int | None) -> Fillers:
    """R5 and R6: the word becomes a wildcard, and the rest must match exactly.

    Each place in the corpus counts once, however many queries find it, so only the shortest need to run.
    """
    windows = query_windows(target.tokens, target.place, target.language)
    places = [np.zeros(0, np.int64)]
    for start, end in windows:
        if any(start <= a and b <= end and (a, b) != (start, end) for a, b in windows):
            continue
        pattern = target.rows[start:end]
        pattern[target.place - start] = 0
        if -1 not in pattern:
            pattern[target.place - start] = WILDCARD
            places.append(index.find(pattern, limit) + (target.place - start))
    return Fillers(*np.unique(index.words_at(np.unique(np.concatenate(places))), return_counts=True))


def back_off(target: Target, index: SearchIndex) -> Fillers:
    """One word on each side."""
    left, right = target.row(-1), target.row(1)
    return Fillers(*index.frame_fillers(left, right)) if min(left, right) >= 0 else Fillers(*np.zeros((2, 0), np.int64))
