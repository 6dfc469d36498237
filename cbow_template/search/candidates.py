"""The documents that a query may be about, with their text."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..arrays.vectors import top
from .collection import Collection
from .own_words import Query

MATCHES = 100
_LEADERS = 3  # their neighbours are candidates too, whether or not they hold a word of the query


class Matches(NamedTuple):
    """The postings of a query's stems, and the scores that they add up to."""

    word: Array  # a place in the query's stems
    document: Array
    density: Array
    scores: Array  # BM25, for every document

    @classmethod
    def of(cls, query: Query, collection: Collection) -> "Matches":
        word, document, density = collection.postings.gather(query.stems)
        strengths = query.weights * collection.idf[query.stems]
        return cls(
            word, document, density, np.bincount(document, strengths[word] * saturated(density), len(collection))
        )

    def best(self, collection: Collection) -> Array:
        matching = np.flatnonzero(self.scores > 0)
        best = matching[top(self.scores[matching], MATCHES)]
        return np.union1d(best, collection.neighbours[best[:_LEADERS]])

    def densities(self, documents: Array, words: int) -> Array:
        """For an array of documents of any shape, with one more axis for the query's stems."""
        distinct, rows = np.unique(documents, return_inverse=True)
        row_of = np.full(len(self.scores), -1, np.int32)
        row_of[distinct] = np.arange(len(distinct))
        table = np.zeros((len(distinct) + 1, words), np.float32)  # the last row takes all other documents
        table[row_of[self.document], self.word] = self.density
        return table[rows]


class Hits(NamedTuple):
    """Each use of some stems in the candidates."""

    candidate: Array
    sentence: Array
    word: Array  # a place among those stems


class Candidates:
    def __init__(self, documents: Array, collection: Collection) -> None:
        self.documents, self.collection = documents, collection
        self.norms = collection.norms[documents]
        # For each token of them all:
        self.owner, self.stem, self.sentence = collection.text.gather(documents)

    def __len__(self) -> int:
        return len(self.documents)

    def find(self, stems: Array) -> Hits:
        is_wanted = np.zeros(len(self.collection.idf), bool)
        is_wanted[stems] = True
        tokens, order = np.flatnonzero(is_wanted.take(self.stem)), np.argsort(stems)
        return Hits(self.owner[tokens], self.sentence[tokens], order[stems[order].searchsorted(self.stem[tokens])])

    def densities(self, hits: Hits, words: int) -> Array:
        """How often each candidate has each word, over BM25's norm for its length."""
        counts = np.bincount(hits.candidate * words + hits.word, minlength=len(self) * words)
        return counts.reshape(len(self), words) / self.norms[:, None]

    def term_scores(self, stems: Array) -> Array:
        """What BM25 gives each candidate for each stem."""
        return saturated(self.densities(self.find(stems), len(stems))) * self.collection.idf[stems]


def saturated(density: Array) -> Array:
    """BM25's score for a word, before the idf."""
    return density / (density + 1)
