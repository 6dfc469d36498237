"""Where candidates come from."""

from enum import IntFlag
from functools import lru_cache

import numpy as np

from ..arrays import Array
from ..arrays.vectors import top
from ..languages.grammar import Form
from ..languages.relation import Relation
from ..text.tokens import Kind
from .context import Context
from .evidence import Evidence, pool_of
from .mining import Fillers
from .target import Target, as_word


class Source(IntFlag):
    QUERIES = 1  # the paper's
    SHORTER_QUERY = 2
    THESAURUS = 4
    EMBEDDINGS = 8
    DICTIONARY = 16
    ENCODER = 32
    GIVEN = 64


GENERATED = Source.GIVEN - 1
_FROM_CORPUS, _FROM_THESAURUS, _FROM_EMBEDDINGS, _FROM_DICTIONARY, _FROM_MOBY = 15, 60, 50, 25, 70
_FILLERS_READ = 600
_WORTH = {
    Relation.SYNONYM: 1,
    Relation.BROADER: 0.5,
    Relation.SIMILAR: 0.5,
    Relation.DEFINING: 0.5,
    Relation.NARROWER: 0.1,
    Relation.SIBLING: 0.03,
}
_RELATION_WORTH = np.array([_WORTH.get(relation, 0) for relation in Relation], np.float32)


class Generator:
    def __init__(self, evidence: Evidence) -> None:
        self._lexicon, self._statistics = evidence.lexicon, evidence.statistics
        self._without_context = lru_cache(1 << 14)(self._neighbours)
        self.entry_of = lru_cache(1 << 16)(self._entry_of)
        self._language = self._lexicon.language

    def generate(self, context: Context) -> dict[Source, Array]:
        target, links = context.target, context.links
        linked, places = np.unique(links.entry, return_inverse=True)
        worth = np.bincount(
            places, _RELATION_WORTH[links.relation] * (links.prior + links.posterior) * links.backward**0.3
        )
        found = {
            Source.THESAURUS: self._best(
                linked[worth > 0], np.log(worth[worth > 0]), context.vector + context.sense, target, _FROM_THESAURUS
            )
        }
        if self._language.has_word_lists:
            listed, ways = self._lexicon.moby_ways[target.reading.entry]
            fit = 4 * (self._lexicon.meanings[listed] @ context.sense) + 0.5 * (ways == 3)
            best = self._best(listed, fit, context.vector + context.sense, target, _FROM_MOBY)
            found[Source.THESAURUS] = np.r_[found[Source.THESAURUS], best]
        close = context.close.entries[context.close.values[:, [0, 2]].any(1)]
        found[Source.THESAURUS] = np.r_[found[Source.THESAURUS], close]
        for source, fillers in [(Source.QUERIES, context.mined), (Source.SHORTER_QUERY, context.framed)]:
            entries, counts = self._read(fillers, target)
            found[source] = self._best(
                entries, 0.3 * np.log(counts), context.vector + context.sense, target, _FROM_CORPUS
            )
        return found | self._without_context(target.reading.entry, target.reading.kind, target.token.word)

    def as_in_paper(self, context: Context) -> dict[Source, Array]:
        """Its three filters: the same part of speech, more than one character, and seen more than once."""
        entries, counts = self._read(context.mined, context.target)
        is_kept = (
            (self._lexicon.kind[entries] == context.target.reading.kind)
            & (self._statistics.characters[entries] > 1)
            & (counts > 1)
        )
        return {Source.QUERIES: entries[is_kept]}

    def _read(self, fillers: Fillers, target: Target) -> tuple[Array, Array]:
        """The fillers as entries that could have the target's form."""
        size = min(fillers.words.searchsorted(len(self._lexicon.word_vectors)), _FILLERS_READ)
        which, entries, forms, probabilities = self._lexicon.word_readings.gather(fillers.words[:size])
        fits = (forms == target.reading.form) & (probabilities > 0.1)
        return entries[fits], fillers.counts[which[fits]]

    def _best(self, entries: Array, scores: Array, vector: Array, target: Target, count: int) -> Array:
        allowed = self._can_stand_for(entries, target.reading.kind)
        entries = entries[allowed]
        if len(entries) <= count:
            return entries
        prior = 0.3 * np.log1p(np.minimum(self._lexicon.count[entries], 500))
        return entries[top(scores[allowed] + 4 * (self._lexicon.vectors[entries] @ vector) + prior, count)]

    def _can_stand_for(self, entries: Array, kind: Kind) -> Array:
        is_word = self._statistics.is_word[entries]
        if not self._language.has_fixed_word_classes:
            return is_word
        return is_word & (self._lexicon.kind[entries] == pool_of(kind, self._language))

    def _neighbours(self, entry: int, kind: Kind, word: str) -> dict[Source, Array]:
        lexicon, statistics = self._lexicon, self._statistics
        blend = lexicon.vectors[entry] + lexicon.meanings[entry]
        if self._language.has_meaningful_characters:
            blend += statistics.spelled(word)
        pool, vectors = statistics.pools[pool_of(kind, lexicon.language)]
        keys, ours = statistics.translations[entry]
        which, translated, theirs = statistics.translated.gather(keys)
        sharing, places = np.unique(translated, return_inverse=True)
        worth = np.log(np.bincount(places, ours[which] * theirs)) + 2 * (lexicon.vectors[sharing] @ blend)
        allowed = self._can_stand_for(sharing, kind)
        return {
            Source.EMBEDDINGS: pool[top(vectors @ blend, _FROM_EMBEDDINGS * bool(blend.any()))],
            Source.DICTIONARY: sharing[allowed][top(worth[allowed], _FROM_DICTIONARY)],
        }

    def is_own_form(self, entries: Array, target: Target) -> Array:
        """The word itself, in any form or part of speech, and the phrases that start or end with it."""
        edges, word = self._statistics.edge_words, target.token.word
        own = [target.reading.entry, *(reading.entry for reading in self._lexicon.readings(word))]
        words = {target.row(0), *edges[own, :, 0].ravel().tolist()}
        is_own = (entries[:, None] == own).any(1)
        for form in {Form.BASE, target.reading.form}:
            is_own |= (edges[entries, form, :, None] == [*words - {-1}]).any((1, 2))
        return is_own

    def _entry_of(self, text: str, kind: Kind) -> tuple[str, int, bool]:
        """A given candidate's spelling in the lexicon, its entry, and whether that is of the whole or only its head."""
        lexicon, word = self._lexicon, as_word(text, self._lexicon.language).word
        if entry := lexicon.entry(word, kind):
            return word, entry, True
        parts = word.replace("-", " ").split()
        heads = [part for part in parts if part not in self._language.function_words] or parts
        for spelling in [word, " ".join(parts), "".join(parts), *(heads if kind == Kind.VERB else heads[::-1])]:
            if readings := lexicon.readings(spelling):
                entry = next((reading.entry for reading in readings if reading.kind == kind), readings[0].entry)
                return word, entry, len(spelling) >= len("".join(parts))
        return word, 0, True
