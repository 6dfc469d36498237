"""What is worked out once for a target, before any candidate is looked at."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..arrays.vectors import unit
from ..languages.close_words import UNLISTED, Closeness, Listing
from ..languages.grammar import FORMS_OF
from ..lexicon.lexicon import Lexicon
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


class Close(NamedTuple):
    """Each entry that the table of close words ties to the target."""

    entries: Array  # sorted
    values: Array  # its closeness, its rank, whether it lists the target, and how many close words list it


class Context(NamedTuple):
    target: Target
    vector: Array  # of the target's lemma
    meaning: Array  # of its senses
    sense: Array  # of its senses, weighted by how well each fits
    near: Array  # of the content words around it
    wide: Array
    neighbours: Array  # [words, dim] the closest content words, one by one
    links: Links
    close: Close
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
        _close_words(target, evidence.lexicon),
        mine(target, evidence.index, None if is_exact else _SAMPLED_OCCURRENCES),
        back_off(target, evidence.index),
    )


def _close_words(target: Target, lexicon: Lexicon) -> Close:
    table, kind = lexicon.language.rewording().close_words, target.reading.kind
    lemma = lexicon.lemmas[target.reading.entry] or target.token.word
    kinds = [kind] if lexicon.language.has_fixed_word_classes else [*FORMS_OF, Kind.FUNCTION]
    listed: dict[str, Listing] = {}
    backward, second = set[str](), Counter[str]()
    for kind in kinds:
        for word, listing in table.of(lemma, kind, target.frame, target.nearby).items():
            listed[word] = max(listing, listed.get(word, UNLISTED))
        backward |= table.listing(lemma, kind)
        second.update(
            other
            for word, listing in listed.items()
            if listing.closeness >= Closeness.LOOSE
            for other in table.of(word, kind)
        )
    rows = {
        entry: (*listed.get(word, UNLISTED), word in backward, second[word])
        for word in (*listed, *backward, *second)
        for kind in kinds
        if (entry := lexicon.entry(word, kind))
    }
    entries = sorted(rows)
    return Close(np.array(entries, np.int64), np.array([rows[entry] for entry in entries], np.float32).reshape(-1, 4))
