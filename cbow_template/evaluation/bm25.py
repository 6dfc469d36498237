"""BM25 from bm25s, set up as Lucene's, for weighted queries."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

import bm25s
import numpy as np
from scipy import sparse

from ..arrays import Array
from ..arrays.vectors import top
from ..errors import CbowError
from ..languages import Language
from ..search.analysis import K1, B, analyse
from ..search.engines import Term

DEPTH = 100
_RM3_DOCUMENTS, _RM3_TERMS, _RM3_SHARE = 10, 10, 0.5  # Anserini's defaults


class Engine:
    def __init__(self, documents: Mapping[str, str], language: Language) -> None:
        self.ids, self.language = list(documents), language
        self.stems: dict[str, int] = {}
        self.texts = [
            [self.stems.setdefault(stem, len(self.stems)) for stem in analyse(text, language)]
            for text in documents.values()
        ]
        if not self.stems:
            raise CbowError("The documents hold no words.")
        index = bm25s.BM25(k1=K1, b=B, method="lucene")
        index.index((self.texts, self.stems), create_empty_token=False, show_progress=False)
        # bm25s takes no weights in a query, but it keeps every stem's score for every document.
        columns = index.scores["data"], index.scores["indices"], index.scores["indptr"]
        self.term_scores = sparse.csr_array(columns, (len(self.stems), len(self.ids)))

    @cached_property
    def lengths(self) -> Array:
        return np.array(list(map(len, self.texts)))

    def weights(self, terms: Iterable[Term]) -> dict[int, float]:
        """As `match` clauses have it: each word of a term gets the term's weight."""
        weights: dict[int, float] = {}
        for term in terms:
            for stem in analyse(term.text, self.language):
                if (number := self.stems.get(stem)) is not None:
                    weights[number] = weights.get(number, 0) + term.weight
        return weights

    def as_typed(self, query: str) -> dict[int, float]:
        return self.weights([Term(query, 1.0, "query")])

    def scores(self, weights: Mapping[int, float]) -> Array:
        return np.array(list(weights.values())) @ self.term_scores[list(weights)]

    def ranking(self, scores: Array) -> dict[str, float]:
        return {self.ids[place]: float(scores[place]) for place in top(scores, DEPTH).tolist() if scores[place] > 0}

    def rm3(self, query: str) -> dict[int, float]:
        """Pseudo-relevance feedback by a relevance model, mixed with the query."""
        own = self.as_typed(query)
        scores = self.scores(own)
        model: Counter[int] = Counter()
        for document in top(scores, _RM3_DOCUMENTS).tolist():
            text = self.texts[document]
            model.update({stem: scores[document] * count / len(text) for stem, count in Counter(text).items()})
        # Anserini too passes over the stems of more than a tenth of the documents.
        is_rare = np.diff(self.term_scores.indptr) <= len(self.ids) / 10
        feedback = [(stem, weight) for stem, weight in model.most_common() if is_rare[stem] and weight > 0][:_RM3_TERMS]
        mixed = {stem: (1 - _RM3_SHARE) * weight / sum(own.values()) for stem, weight in own.items()}
        total = sum(weight for _, weight in feedback)
        for stem, weight in feedback:
            mixed[stem] = mixed.get(stem, 0) + _RM3_SHARE * weight / total
        return mixed
