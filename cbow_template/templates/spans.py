"""Where templates stand in running text. Plain Python for a query, and compiled by numba for a corpus."""

import numpy as np

from ..arrays import Array
from ..languages.grammar import Role

MAX_WORDS = 6
MAX_ENTITY_WORDS = 5


def find_spans(roles: Array) -> list[tuple[int, int, int, int, int, int]]:
    """The start and end of X, of each template and of Y. `roles` starts and ends with a boundary.

    X is empty where the word before the template is not its subject, as in "born in Ulm and died in Bern".
    """
    spans = []
    for x_end in range(2, len(roles) - 1):
        left = roles[x_end - 1]
        is_entity = Role.PRONOUN <= left <= Role.RARE
        if not (is_entity or Role.NOUN <= left <= Role.NOUN_OR_VERB):
            continue
        x_start, start = x_end - 1, x_end
        while left == Role.NAME and roles[x_start - 1] == Role.NAME and x_end - x_start < MAX_ENTITY_WORDS:
            x_start -= 1
        is_apposition = roles[start] == Role.COMMA
        start += 1 if is_apposition else 0
        if roles[start] == Role.CONJUNCTION:
            x_start = x_end
        if Role.CONJUNCTION <= roles[start] <= Role.RELATIVE:
            start, is_apposition = start + 1, False
        while roles[start] == Role.ASIDE:
            start += 1
        opener = roles[start]
        opens_verb = Role.AUXILIARY <= opener <= Role.ADVERB or opener == Role.VERB
        if not (
            opens_verb
            or (opener == Role.NOUN_OR_VERB and is_entity)
            or (is_apposition and opener >= Role.DETERMINER and opener != Role.PREPOSITION)
        ):
            continue

        has_meaning, has_noun = False, False
        for end in range(start + 1, start + MAX_WORDS + 1):
            last = roles[end - 1]
            if last < Role.DETERMINER:
                break
            # After a noun, a verb begins another clause, unless a word such as "to" ties it on.
            ends_well = last == Role.PREPOSITION or (last >= Role.NOUN_OR_VERB and not has_noun)
            has_meaning = has_meaning or last > Role.ADVERB
            has_noun = last != Role.PREPOSITION and (
                has_noun or last == Role.DETERMINER or Role.ADJECTIVE <= last <= Role.NOUN_OR_VERB
            )
            y_start = end + 1 if roles[end] == Role.DETERMINER else end
            y_end = y_start
            while y_end - y_start < MAX_ENTITY_WORDS and roles[y_end] == Role.NAME:
                y_end += 1
            if y_end == y_start and Role.PRONOUN <= roles[y_end] <= Role.NUMBER:
                y_end += 1
            if y_end == y_start:
                while roles[y_end] == Role.RARE or Role.ADJECTIVE <= roles[y_end] <= Role.NOUN_OR_VERB:
                    y_start, y_end = y_end, y_end + 1
            if ends_well and has_meaning and y_end > y_start:
                spans.append((x_start, x_end, start, end, y_start, y_end))
    return spans


def hash_words(words: Array) -> np.int64:
    """Sixty-four bits for a sequence of word ids. The products wrap around on purpose."""
    value = np.int64(0)
    for word in words:
        value = (value ^ (value >> 29)) * np.int64(-7046029254386353131) + np.int64(word) * np.int64(
            2685821657736338717
        )
    return value
