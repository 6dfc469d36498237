"""Every place in the corpus where a template stands between two slots."""

from collections.abc import Iterator

import numba
import numpy as np

from ..arrays import Array
from ..corpus.counting import map_in_order
from ..corpus.store import Store
from ..languages.grammar import Role, Word
from ..text.tokens import Kind
from .places import Place
from .spans import find_spans, hash_words

_EXAMPLE_TOKENS = 14  # the length of the ideal example sentence
_COMMON_FORMS = 1 << 17

_find_spans = numba.njit(nogil=True, cache=True)(find_spans)
_hash_words = numba.njit(nogil=True, cache=True)(hash_words)


def find_occurrences(store: Store, words: list[Word], threads: int) -> Iterator[dict[str, Array]]:
    """`words` is the vocabulary."""
    word_role = np.array([Role.BOUNDARY, *(word.role for word in words[1:]), Role.RARE], np.uint8)
    role = word_role[np.minimum(store.form_word, len(words))]
    role[(role == Role.RARE) & (store.form_kind < Kind.NUMBER)] = Role.OTHER
    role[store.form_kind == Kind.NUMBER] = Role.NUMBER
    # Any word has a capital at the start of a sentence.
    opening_role = np.where(
        (store.word_kind[store.form_word] == Kind.NAME) & (store.form_kind == Kind.NAME), np.uint8(Role.NAME), role
    )
    role[store.form_kind == Kind.NAME] = Role.NAME

    common_forms = store.forms.tolist(min(len(store.forms), _COMMON_FORMS))
    is_shouted = np.zeros(len(role), bool)
    is_shouted[: len(common_forms)] = [form.isupper() for form in common_forms]

    def scan(chunk: tuple[int, int]) -> dict[str, Array]:
        forms = np.pad(store.tokens[chunk[0] : chunk[1]], 1)
        roles, ids = role[forms], store.form_word[forms]
        boundaries = np.flatnonzero(forms == 0)
        roles[boundaries[:-1] + 1] = opening_role[forms[boundaries[:-1] + 1]]
        # Nor do capitals say anything in a sentence that is mostly written in them.
        shouted = np.flatnonzero(is_shouted[forms])
        lengths, sentences = np.diff(boundaries), boundaries.searchsorted(shouted) - 1
        shouted = shouted[(2 * np.bincount(sentences, minlength=len(lengths)) > lengths)[sentences]]
        roles[shouted] = opening_role[forms[shouted]]
        spans, hashes = _scan(roles, ids)
        x_start, x_end, start, end, y_start, y_end = spans.T
        sentence = boundaries.searchsorted(start)
        x_role, y_role = np.where(x_end > x_start, roles[x_start], Role.OTHER), roles[y_start]
        sentence_length = boundaries[sentence] - boundaries[sentence - 1]
        offset = chunk[0] - 1
        return {
            "variant": hashes[:, 1].copy(),
            "start": start + offset,
            "length": (end - start).astype(np.uint8),
            "length_misfit": np.minimum(np.abs(sentence_length - _EXAMPLE_TOKENS), 255).astype(np.uint8),
            "names": (x_role == Role.NAME).astype(np.uint8) + (y_role == Role.NAME),
            "sentence": boundaries[sentence] + offset,
            "is_joined": x_end == x_start,
            "is_pair": (x_role > Role.PRONOUN) & (y_role > Role.PRONOUN),
            "x": hashes[:, 0].copy(),
            "y": hashes[:, 2].copy(),
            "x_word": np.where((x_end > x_start) & (ids[x_end - 1] < len(words)), ids[x_end - 1], 0),
            "y_word": np.where(ids[y_end - 1] < len(words), ids[y_end - 1], 0),
            "place": Place(
                x_start=x_start + offset, x_length=x_end - x_start, gap=y_start - x_start, y_length=y_end - y_start
            ).pack(),
        }

    return map_in_order(scan, store.chunks(), threads)


@numba.njit(nogil=True, cache=True)
def _scan(roles: Array, words: Array) -> tuple[Array, Array]:
    found = _find_spans(roles)
    spans, hashes = np.empty((len(found), 6), np.int64), np.empty((len(found), 3), np.int64)
    for index, span in enumerate(found):
        spans[index] = span
        for part in range(3):
            hashes[index, part] = _hash_words(words[span[2 * part] : span[2 * part + 1]])
    return spans, hashes
