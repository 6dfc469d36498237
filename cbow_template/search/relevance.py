"""Evidence that a candidate is relevant. Each feature is scaled so that a long query scores as a short one does."""

import numpy as np

from ..arrays import Array
from ..arrays.vectors import unit
from .candidates import Candidates, Matches, saturated
from .own_words import Query

_NEIGHBOURS_SHARE = 0.7  # of a candidate's smoothed counts
_SHARPNESS = 3.5


def features(query: Query, matches: Matches, candidates: Candidates, encoded: dict[str, Array]) -> dict[str, Array]:
    collection, documents = candidates.collection, candidates.documents
    strengths = query.weights * collection.idf[query.stems]
    scaled = unit(strengths)
    tokens, word = candidates.find(query.stems)
    own = candidates.densities(candidates.owner[tokens], word, len(strengths))
    neighbours, shares = collection.neighbours[documents], collection.neighbour_shares[documents]
    around = np.einsum("dn,dnw->dw", shares, matches.densities(neighbours, len(strengths)))
    found = {
        "bm25": saturated(own) @ scaled,
        # Similar documents tend to be relevant together, and each lacks some of the words that it might have used.
        "smoothed": saturated(own + _NEIGHBOURS_SHARE * (around - own)) @ scaled,
        "neighbours": np.sqrt((shares * matches.scores[neighbours] ** 2).sum(1)) / np.linalg.norm(strengths),
        "phrases": _phrases(query, scaled, candidates, tokens, word),
        **_sentences(query, candidates, tokens, word),
        **encoded,
    }
    first_guess = sum(found.get(name, 0) for name in ("bm25", "smoothed", "answer", "encoder")) + found["title"] / 2
    return found | {"topic": _topic(collection.topics[documents].astype(np.float32), first_guess)}


def _topic(topics: Array, first_guess: Array) -> Array:
    """The cosine with the leading candidates. Where one leads by far, that is itself, so feedback cannot drift."""
    return topics @ unit(np.exp(_SHARPNESS * (first_guess - first_guess.max())) @ topics)


def _phrases(query: Query, scaled: Array, candidates: Candidates, tokens: Array, word: Array) -> Array:
    """BM25 for the pairs of words that stand side by side in the query."""
    size = len(scaled)
    pairs = np.unique(query.sequence[:-1] * size + query.sequence[1:])
    seen = word[:-1] * size + word[1:]
    is_joined = (np.diff(tokens) == 1) & (np.diff(candidates.sentence[tokens]) == 0)
    found = np.flatnonzero(is_joined & (np.diff(candidates.owner[tokens]) == 0) & np.isin(seen, pairs))
    densities = candidates.densities(candidates.owner[tokens[found]], pairs.searchsorted(seen[found]), len(pairs))
    return saturated(densities) @ np.minimum(scaled[pairs // size], scaled[pairs % size])


def _sentences(query: Query, candidates: Candidates, tokens: Array, word: Array) -> dict[str, Array]:
    """Squared shares of the query, so that they count only where a short passage holds most of it: an answer."""
    collection = candidates.collection
    idf = collection.idf[query.stems]
    owner, sentence = candidates.owner[tokens], candidates.sentence[tokens]
    # Candidates lie apart, so that only consecutive sentences of one differ by 1.
    keys, rows = np.unique((owner << 17) + sentence, return_inverse=True)
    holds = np.zeros((len(keys), len(idf)), np.float32)
    holds[rows, word] = 1
    with_next = holds.copy()
    followed = np.flatnonzero(np.diff(keys) == 1)
    with_next[followed] = np.maximum(holds[followed], holds[followed + 1])
    shares = query.weights / collection.topicality[query.stems] * np.sqrt(idf)
    shares /= shares.sum()
    best = np.zeros((2, len(candidates)), np.float32)
    np.maximum.at(best[0], keys >> 17, holds @ shares)
    np.maximum.at(best[1], keys >> 17, with_next @ shares)

    is_title = keys % (1 << 17) == 0
    in_title = np.zeros((len(candidates), len(idf)), np.float32)
    in_title[keys[is_title] >> 17] = holds[is_title]
    first = np.flatnonzero(candidates.sentence == 0)
    stems = candidates.stem[first]
    title = np.bincount(candidates.owner[first], collection.idf[stems] * collection.topicality[stems], len(candidates))
    strengths = query.weights * idf
    dice = 2 * (in_title @ strengths) / (title + strengths.sum() + 5)
    return {"answer": 2 * (best**2).sum(0), "title": 2 * dice}
