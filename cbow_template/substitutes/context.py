"""What is worked out once for a target, before any candidate is looked at."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..arrays.vectors import unit
from ..text.tokens import Kind
from .evidence import Evidence
from .mining import Fillers, back_off, mine
from .target import Target

_SAMPLED_OCCURRENCES = 2000  # of a query's rarest word; the paper reads 100 snippets
_NEAR, _WIDE = 0.45, 0.93  # how a context word's weight falls with each step away
_CONTEXT_WEIGHT = 7.0


class Links(NamedTuple):
    """Each entry that the thesaurus ties to one of the target's senses."""

    entry: Array
    relation: Array
    prior: Array  # the probability of that sense
    posterior: Array  # the same, in this context
    backward: Array  # the probability that the other entry has its linked sense


class Context(NamedTuple):
    target: Target
    vector: Array  # of the target's lemma
    meaning: Array  # of its senses
    sense: Array  # of its senses, weighted by how well each fits
    near: Array  # of the content words around it
    wide: Array
    neighbours: Array  # [words, dim] the closest content words, one by one
    links: Links
    mined: Fillers
    framed: Fillers


def read_context(target: Target, evidence: Evidence, is_exact: bool = False) -> Context:
    lexicon, entry = evidence.lexicon, target.reading.entry
    rows = np.array(target.rows)
    distance = np.abs(np.arange(len(rows)) - target.place)
    is_content = (rows > 0) & (rows != rows[target.place]) & (lexicon.store.word_kind[rows] >= Kind.NAME)
    rows, distance = rows[is_content], distance[is_content]
    vectors = lexicon.word_vectors[rows]
    rarity = 1e-3 / (1e-3 + lexicon.store.word_count[rows] / lexicon.store.token_count)
    near, wide = unit((np.array([[_NEAR], [_WIDE]]) ** distance * rarity).astype(np.float32) @ vectors)

    vector, meaning = lexicon.vectors[entry], lexicon.meanings[entry]
    if not entry and lexicon.language.has_meaningful_characters:
        vector = meaning = evidence.statistics.spelled(target.token.word)
    senses, prior = lexicon.senses[entry]
    sense_vectors = lexicon.sense_vectors[senses]
    posterior = prior**0.7 * np.exp(_CONTEXT_WEIGHT * (sense_vectors @ (near + wide)))
    posterior /= posterior.sum()
    which, linked, relation, backward = lexicon.links.gather(senses)
    return Context(
        target,
        vector,
        meaning,
        unit(posterior @ sense_vectors) if len(senses) else meaning,
        near,
        wide,
        vectors[np.argsort(distance, kind="stable")[:4]],
        Links(linked, relation, prior[which], posterior[which], backward),
        mine(target, evidence.index, None if is_exact else _SAMPLED_OCCURRENCES),
        back_off(target, evidence.index),
    )
