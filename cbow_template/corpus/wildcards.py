"""Wildcard queries over the token store."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array
from ..arrays.keys import look_up
from ..arrays.vectors import top
from ..errors import CbowError
from ..storage.folders import Folder
from ..storage.ragged import Ragged
from .store import Store

WILDCARD = -1
_BITS = 21
SEQUENCE_WORDS = (1 << _BITS) - 1  # counts of sequences lump all rarer words together under this id
_POSITIONS_AT_ONCE = 1 << 22


def bigram_keys(first: Any, second: Any) -> Any:
    return (first << _BITS) | second


def split_bigram_keys(keys: Array) -> tuple[Array, Array]:
    return keys >> _BITS, keys & SEQUENCE_WORDS


def frame_keys(left: Any, middle: Any, right: Any) -> Any:
    """The middle word comes last, so that all fillers of one frame lie together."""
    return (bigram_keys(left, right) << _BITS) | middle


@dataclass(frozen=True)
class Filler:
    text: str
    count: int
    example: str


class SearchIndex:
    def __init__(self, store: Store, folder: Folder) -> None:
        self._store = store
        self._postings = Ragged(folder, "postings", "position")
        self.bigrams = folder.array("bigrams.key"), folder.array("bigrams.count")
        self._frames = folder.array("frames.key"), folder.array("frames.count")

    def find(self, pattern: Sequence[int], limit: int | None = None) -> Array:
        """Where each match starts. A pattern holds word ids, and WILDCARD for any one token of the sentence.

        With a limit, only an even sample of that many occurrences of the rarest word is tried.
        """
        tokens, form_word = self._store.tokens, self._store.form_word
        anchor, *others = sorted(range(len(pattern)), key=lambda place: -pattern[place])  # high ids are rare
        (positions,) = self._postings[pattern[anchor]]
        if limit:
            positions = positions[:: len(positions) // limit + 1]
        found = []
        for first in range(0, len(positions), _POSITIONS_AT_ONCE):
            starts = positions[first : first + _POSITIONS_AT_ONCE].astype(np.int64) - anchor
            for place in others:
                # The store starts and ends with a boundary, which is what a clipped position reads.
                forms = tokens.take(starts + place, mode="clip")
                starts = starts[forms != 0 if pattern[place] == WILDCARD else form_word.take(forms) == pattern[place]]
            found.append(starts)
        return np.concatenate(found)

    def words_at(self, positions: Array) -> Array:
        return self._store.form_word.take(self._store.tokens.take(positions))

    def frame_fillers(self, left: int, right: int) -> tuple[Array, Array]:
        """The words seen twice or more between two others (0 is a sentence's edge), and their counts."""
        keys, counts = self._frames
        first = frame_keys(min(left, SEQUENCE_WORDS), 0, min(right, SEQUENCE_WORDS))
        start, end = keys.searchsorted([first, first + SEQUENCE_WORDS])
        return keys[start:end] & SEQUENCE_WORDS, counts[start:end]

    def count(self, *words: Any) -> Array:
        """How often sequences of two or three words occur, if twice or more. A negative id matches nothing."""
        ids = [np.asarray(word, np.int64) for word in words]
        return look_up(*self.bigrams, bigram_keys(*ids)) if len(ids) == 2 else look_up(*self._frames, frame_keys(*ids))

    def search(self, query: str, count: int) -> list[Filler]:
        store = self._store
        words = store.query_words(query.replace("＊", "*"))
        if set(words) == {"*"}:
            raise CbowError("A search needs at least one word beside the wildcard.")
        ids = self.word_ids([word for word in words if word != "*"])
        starts = self.find([WILDCARD if word == "*" else ids[word] for word in words])
        places = [place for place, word in enumerate(words) if word == "*"] or list(range(len(words)))
        starts, counts = self._groups(starts, places)
        best = top(counts, count)
        fillers = self.words_at(starts[best, None] + places).tolist()
        join = store.language.join if store.language.space else " ".join  # each wildcard's word stays apart
        return [
            Filler(join(map(store.words.__getitem__, filler)), times, store.sentence(start))
            for filler, times, start in zip(fillers, counts[best].tolist(), starts[best].tolist(), strict=True)
        ]

    def _groups(self, starts: Array, places: list[int]) -> tuple[Array, Array]:
        """The first match with each set of words at `places`, and how many have it.

        One place is read at a time, so that memory does not grow with the number of wildcards.
        """
        for place in reversed(places):
            starts = starts[self.words_at(starts + place).argsort(kind="stable")]
        is_edge = np.zeros(len(starts) + 1, bool)
        is_edge[0] = is_edge[-1] = True
        for place in places:
            words = self.words_at(starts + place)
            is_edge[1:-1] |= words[1:] != words[:-1]
        edges = np.flatnonzero(is_edge)
        return starts[edges[:-1]], np.diff(edges)

    def word_ids(self, words: list[str]) -> dict[str, int]:
        """For any word of the corpus, however rare."""
        ids = {word: self._store.words.find(word) for word in words}
        if unknown := [word for word in words if ids[word] < 0]:
            raise CbowError(f"These words are not in the corpus: {', '.join(dict.fromkeys(unknown))}")
        return ids
