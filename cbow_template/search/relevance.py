"""Evidence that a candidate is relevant.

Each feature is scaled to a like spread, whatever the query's length, since the fitter holds all weights down alike.
"""

import numpy as np

from ..arrays import Array
from ..arrays.vectors import unit
from .candidates import Candidates, Hits, Matches, saturated
from .own_words import Query

_NEIGHBOURS_SHARE = 0.7  # of a candidate's smoothed counts
_FIRST_GUESS = {"bm25": 3.5, "smoothed": 3.5, "answer": 3.5, "title": 1.75, "encoder": 3.5}  # log odds for each unit
_TITLE_PRIOR = 5  # about one rare word, so that a title of one word is no perfect match
_SENTENCE_KEYS = 1 << 16  # more than any document has sentences


def features(query: Query, matches: Matches, candidates: Candidates, encoded: dict[str, Array]) -> dict[str, Array]:
    collection, documents = candidates.collection, candidates.documents
    strengths = query.weights * collection.idf[query.stems]
    hits = candidates.find(query.stems)
    own = candidates.densities(hits, len(strengths))
    neighbours, shares = collection.neighbours[documents], collection.neighbour_shares[documents]
    around = np.einsum("dn,dnw->dw", shares, matches.densities(neighbours, len(strengths)))
    found = {
        "bm25": saturated(own) @ unit(strengths),
        # Similar documents tend to be relevant together, and each lacks some of the words that it might have used.
        "smoothed": saturated(own + _NEIGHBOURS_SHARE * (around - own)) @ unit(strengths),
        "neighbours": np.sqrt((shares * matches.scores[neighbours] ** 2).sum(1)) / np.linalg.norm(strengths),
        "answer": _answer(query, candidates, hits),
        "title": _title(strengths, candidates, hits),
        **encoded,
    }
    return found | {"topic": _topic(collection.topics[documents].astype(np.float32), found)}


def _answer(query: Query, candidates: Candidates, hits: Hits) -> Array:
    """The share of the query in the best sentence, and in the best two that follow one another.

    Squared, it counts only where so short a passage holds most of the query, as the answer to a question does.
    """
    collection = candidates.collection
    # An answer must hold the plain words too, so they count for more here than in BM25.
    shares = query.weights / collection.topicality[query.stems] * np.sqrt(collection.idf[query.stems])
    sentences, rows = np.unique(hits.candidate * _SENTENCE_KEYS + hits.sentence, return_inverse=True)
    alone = np.zeros((len(sentences), len(shares)), np.float32)
    alone[rows, hits.word] = 1
    with_next, followed = alone.copy(), np.flatnonzero(np.diff(sentences) == 1)
    with_next[followed] = np.maximum(alone[followed], alone[followed + 1])
    best = np.zeros((2, len(candidates)), np.float32)
    for row, holds in zip(best, (alone, with_next), strict=True):
        np.maximum.at(row, sentences // _SENTENCE_KEYS, holds @ shares / shares.sum())
    return 2 * (best**2).sum(0)


def _title(strengths: Array, candidates: Candidates, hits: Hits) -> Array:
    """Twice the Dice overlap of the query with the first sentence."""
    collection, is_first = candidates.collection, hits.sentence == 0
    holds = np.zeros((len(candidates), len(strengths)), np.float32)
    holds[hits.candidate[is_first], hits.word[is_first]] = 1
    tokens = np.flatnonzero(candidates.sentence == 0)
    stems = candidates.stem[tokens]
    size = np.bincount(candidates.owner[tokens], collection.idf[stems] * collection.topicality[stems], len(candidates))
    return 4 * (holds @ strengths) / (size + strengths.sum() + _TITLE_PRIOR)


def _topic(topics: Array, found: dict[str, Array]) -> Array:
    """The cosine with the leading candidates. Where one leads by far, that is itself, so feedback cannot drift."""
    log_odds = np.sum([weight * found[name] for name, weight in _FIRST_GUESS.items() if name in found], 0)
    return topics @ unit(np.exp(log_odds - log_odds.max()) @ topics)
