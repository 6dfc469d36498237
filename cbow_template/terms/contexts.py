"""Vectors for terms of any length, from the words around their uses."""

import numpy as np
from scipy import sparse

from ..arrays import Array
from ..arrays.vectors import top, unit
from ..lexicon.lexicon import Lexicon
from ..text.tokens import Kind
from .matching import Uses

_WINDOW = 6
_NESTED_WEIGHT = 0.1  # "York" says little about itself inside "New York"
_LANDMARKS = 4000
_PAIRS_AT_ONCE = 1 << 14


def context_features(lexicon: Lexicon, uses: Uses, words: Array, counts: Array, pairs: Array) -> dict[str, Array]:
    """`words` holds the word of each term that is one word with a vector, and 0 for the others."""
    trained = lexicon.word_vectors
    # Row 0 stands for all the terms that the corpus lacks.
    seen = np.unique(uses.term)
    row = np.zeros(len(words), np.int64)
    row[seen] = np.arange(1, len(seen) + 1)
    uses, pairs, words, counts = (
        uses._replace(term=row[uses.term]),
        row[pairs],
        np.r_[0, words[seen]],
        np.r_[0, counts[seen]],
    )
    left, right, topic = _contexts(lexicon, uses, len(words))
    # A linear map from contexts to trained vectors, fitted on words, gives every term a vector (à la carte).
    contexts = np.hstack([left, right, topic])
    known = np.flatnonzero(words)
    weighted = contexts[known] * np.log1p(counts[known], dtype=np.float32)[:, None]
    gram = weighted.T @ contexts[known]
    ridge = (0.1 * gram.trace() / len(gram) + 1e-3) * np.eye(len(gram))
    induced = unit(contexts @ np.linalg.solve(gram + ridge, weighted.T @ trained[words[known]]).astype(np.float32))
    vectors = unit(induced + trained[words])
    cosine = _cosines(vectors, pairs)
    gaps = np.sort(cosine[:, None] - _nearest(vectors, counts, np.unique(pairs[cosine != 0]))[pairs], 1)
    rivals = np.zeros(len(words), np.float32)
    np.maximum.at(rivals, pairs, cosine[:, None])
    leads = np.sort(cosine[:, None] - rivals[pairs], 1)
    is_seen = cosine != 0
    return {
        "cosine": cosine,
        "neighbours": (_cosines(left, pairs) + _cosines(right, pairs)) / 2,
        "topic": _cosines(topic, pairs),
        "gap_low": gaps[:, 0] * is_seen,
        "gap_high": gaps[:, 1] * is_seen,
        "lead_low": leads[:, 0] * is_seen,
        "lead_high": leads[:, 1] * is_seen,
    }


def _contexts(lexicon: Lexicon, uses: Uses, size: int) -> list[Array]:
    store, vectors = lexicon.store, lexicon.word_vectors
    counts = store.word_count[: len(vectors)]
    informativeness = np.where(store.word_kind[: len(vectors)] > Kind.NUMBER, 1 / (1 + 1e3 * counts / counts.sum()), 0)
    offsets = np.r_[0, np.bincount(uses.term, minlength=size).cumsum()]
    weights = np.where(uses.is_nested, _NESTED_WEIGHT, 1).astype(np.float32)

    def total(places: Array, rows: Array) -> Array:
        """`places` has a row for each use."""
        words = store.form_word[store.tokens.take(places, mode="clip")]
        words[words >= len(rows)] = 0
        width = places.shape[1]
        table = sparse.csr_array((weights.repeat(width), words.ravel(), offsets * width), shape=(size, len(rows)))
        table.data *= np.asarray(rows.any(1))[table.indices]
        table.eliminate_zeros()
        return unit(table @ rows)

    steps, topical = np.arange(_WINDOW), vectors * informativeness.astype(np.float32)[:, None]
    before, after = uses.start[:, None] - 1 - steps, uses.end[:, None] + steps
    found = [total(before[:, :1], vectors), total(after[:, :1], vectors), total(np.c_[before, after], topical)]
    is_seen = np.diff(offsets)[:, None] > 0
    return [unit((part - part.sum(0) / max(is_seen.sum(), 1)) * is_seen) for part in found]


def _cosines(vectors: Array, pairs: Array) -> Array:
    batches = np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1)
    return np.concatenate([np.einsum("ij,ij->i", vectors[batch[:, 0]], vectors[batch[:, 1]]) for batch in batches])


def _nearest(vectors: Array, counts: Array, terms: Array) -> Array:
    """How close each term is to any other frequent one. In a crowd of siblings, a high cosine means less."""
    landmarks = top(counts, _LANDMARKS)
    place = np.full(len(vectors), len(landmarks))
    place[landmarks] = np.arange(len(landmarks))
    columns = np.r_[vectors[landmarks], np.zeros_like(vectors[:1])].T
    found = np.zeros(len(vectors), np.float32)
    for batch in np.array_split(terms, len(terms) // 512 + 1):
        cosines = vectors[batch] @ columns
        cosines[np.arange(len(batch)), place[batch]] = 0
        found[batch] = cosines.max(1)
    return found
