"""A sentence encoder's evidence for a query's candidates."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from ..arrays.vectors import top
from .collection import Collection

if TYPE_CHECKING:
    from ..pretrained.sentences import SentenceEncoder

MAX_ENCODED = 20_000  # documents; a larger collection would keep its first query waiting for hours on a CPU
_NEAREST = 30
_ENCODED_FOR_A_QUERY = 30


class SemanticSearch:
    def __init__(self, encoder: "SentenceEncoder", collection: Collection) -> None:
        self._encoder = encoder
        self._vectors: Array | None = None
        self._vector = lru_cache(MAX_ENCODED)(lambda number: encoder.encode([collection.document(number)])[0])
        if len(collection) <= MAX_ENCODED:
            self._vectors = encoder.encode_inventory(
                list(map(collection.document, range(len(collection)))), "documents", batch=16
            )

    def examine(self, text: str, documents: Array, bm25: Array) -> tuple[Array, dict[str, Array]]:
        """The candidates, with any that only the encoder finds, and their features."""
        query = self._encoder.encode([text])[0]
        if self._vectors is None:
            documents = documents[top(bm25[documents], _ENCODED_FOR_A_QUERY)]
            vectors = np.stack(list(map(self._vector, documents.tolist())))
        else:
            documents = np.union1d(documents, top(self._vectors @ query, _NEAREST))
            vectors = self._vectors[documents]
        return documents, {"encoder": 2 * vectors @ query}
