"""Find a short weighted query for which an engine's BM25 ranks the candidates as we do."""

import numpy as np

from ..arrays import Array
from ..arrays.vectors import top
from .candidates import Candidates, saturated
from .own_words import Query

MAX_ADDED = 40
_FEEDBACK_DOCUMENTS = 10
_PENALTY = 0.01
_LEAST_SHARE = 0.25  # of its first weight, that a word of the query keeps


def feedback_stems(query: Query, candidates: Candidates, relevance: Array) -> Array:
    """The stems that say most about the best candidates. Two must share one, or it names a document and no subject."""
    collection = candidates.collection
    best = candidates.documents[top(relevance, _FEEDBACK_DOCUMENTS)]
    rank, stems, _ = collection.text.gather(best)
    keys, counts = np.unique(stems.astype(np.int64) * _FEEDBACK_DOCUMENTS + rank, return_counts=True)
    stems, rank = np.divmod(keys, _FEEDBACK_DOCUMENTS)
    distinct, which, holders = np.unique(stems, return_inverse=True, return_counts=True)
    merit = np.bincount(which, saturated(counts / collection.norms[best[rank]]) / (rank + 2)) * collection.idf[distinct]
    merit *= collection.topicality[distinct]
    allowed = np.flatnonzero((holders > 1) & ~collection.is_function[distinct] & ~np.isin(distinct, query.stems))
    chosen = distinct[allowed[top(merit[allowed], 2 * MAX_ADDED)]].tolist()
    # Analysers disagree on numbers and punctuation, and a single letter is mostly an initial.
    words = [stem for stem in chosen if (text := collection.spellings[stem]).isalpha() and len(text) > 1]
    return np.array(words[:MAX_ADDED], np.int64)


def fit_weights(stems: Array, prior: Array, candidates: Candidates, relevance: Array) -> Array:
    """Ridge regression of the relevance on BM25's term scores, drawn towards the prior weights.

    Where BM25 already ranks as we do, the prior is the answer, and so nothing is added.
    """
    order = np.argsort(-relevance, kind="stable")
    care = 1 / (np.arange(len(order)) + 10.0)  # the first ranks matter most
    care /= care.sum()
    scores, target = candidates.term_scores(stems)[order], relevance[order]
    scores, target = scores - care @ scores, target - care @ target
    target *= np.sqrt(care @ (scores @ prior) ** 2 / (care @ target**2 + 1e-12))
    penalty = _PENALTY * (np.maximum(candidates.collection.idf[stems], 2) / 2) ** 2
    gram = (scores.T * care) @ scores + np.diag(penalty)
    least = _LEAST_SHARE * prior
    moments = (scores.T * care) @ target + penalty * prior - gram @ least
    # Engines refuse a negative boost, so a term that wants less than its least is held there.
    free = np.arange(len(stems))
    while ((extra := np.linalg.solve(gram[np.ix_(free, free)], moments[free])) < 0).any():
        free = free[extra >= 0]
    least[free] += extra
    return least
