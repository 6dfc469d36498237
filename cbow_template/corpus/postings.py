"""Build the positional index and the counts of short word sequences."""

from collections.abc import Iterator

import numba
import numpy as np

from ..arrays import Array
from ..storage.folders import FolderWriter
from .counting import Counter
from .store import Store
from .wildcards import SEQUENCE_WORDS, bigram_keys, frame_keys

_MIN_SEQUENCE_COUNT = 2


def write_search_index(store: Store, counts: Counter, out: FolderWriter) -> None:
    offsets = np.r_[0, np.cumsum(store.word_count)]
    out.append("postings.offsets", offsets, np.int64)
    # The file is written out before it is mapped: on a full disk, a write to a sparse map kills the process.
    dtype = np.uint32 if len(store.tokens) < 1 << 32 else np.int64
    for start in range(0, store.token_count, 1 << 24):
        out.append("postings.position", np.zeros(min(store.token_count - start, 1 << 24), dtype))
    _fill_postings(store.tokens, store.form_word, offsets, out.mapped("postings.position"))

    def words(after: int) -> Iterator[Array]:
        for start, end in store.chunks():
            ids = store.form_word[store.tokens[start - 1 : end + after]]
            yield np.minimum(ids, SEQUENCE_WORDS).astype(np.int64)

    bigrams = (bigram_keys(ids[:-1], ids[1:]) for ids in words(0))
    frames = (frame_keys(ids[:-2], ids[1:-1], ids[2:])[ids[1:-1] != 0] for ids in words(1))
    for name, keys in [("bigrams", bigrams), ("frames", frames)]:
        out.append_columns(name, counts.count_keys(name, keys, _MIN_SEQUENCE_COUNT))


@numba.njit(nogil=True, cache=True)
def _fill_postings(tokens: Array, form_word: Array, next_place: Array, postings: Array) -> None:
    for position in range(len(tokens)):
        word = form_word[tokens[position]]
        if word:
            postings[next_place[word]] = position
            next_place[word] += 1
