"""The evidence that one template can stand for another.

Each query of `first` is compared with its row of `chosen`, which are places in `second`.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..arrays.keys import look_up, pair_keys
from ..languages.relation import Relation
from ..lexicon.lexicon import Lexicon
from .embedding import UNDIRECTED, Embedding, Encodings
from .inventory import Inventory
from .wordings import CONTRASTS, TRAITS, Wordings

VERSION = 6  # of what the features mean. Weights that were fitted for another version are refused.

Features = dict[str, Array]  # each [queries, chosen], or broadcast to that

_ROWS_AT_ONCE = 512  # gathered vectors, so that they are still in the cache when they are multiplied


class Evidence(NamedTuple):
    meaning: Features  # holds whichever way the slots face
    straight: Features  # with X and Y where they are
    crossed: Features  # the same features, with the two exchanged

    def merged(self, other: "Evidence") -> "Evidence":
        return Evidence(*(ours | theirs for ours, theirs in zip(self, other, strict=True)))


class Contrast(NamedTuple):
    """Long templates look alike even if one word is an opposite, so the words that differ are judged alone."""

    our_weights: Array  # [words, queries, chosen] of the words that the other template lacks; zero for the rest
    their_weights: Array

    @classmethod
    def of(cls, first: Wordings, second: Wordings, chosen: Array) -> "Contrast":
        ours, theirs = _by_word(first.entries, second.entries, chosen)
        our_weights, their_weights = _by_word(first.weights, second.weights, chosen)
        is_same = ours[:, None] == theirs
        return cls(our_weights * ~is_same.any(1), their_weights * ~is_same.any(0))

    def main_words(self, ours: Array, theirs: Array) -> tuple[Array, Array]:
        """The weightiest word that each side has alone, or else its head."""
        our_place, their_place = (weights.argmax(0)[None] for weights in self)
        return np.take_along_axis(ours, our_place, 0)[0], np.take_along_axis(theirs, their_place, 0)[0]


def _by_word(first: Array, second: Array, chosen: Array) -> tuple[Array, Array]:
    """[words, queries, chosen]. NumPy is many times slower to reduce a short last axis than a first one."""
    return first.T[..., None], np.moveaxis(second.take(chosen, 0), 2, 0).copy()


def _products(table: Array, chosen: Array, ours: Array) -> Array:
    """The rows of `table` that each query has chosen, times its own [dim, columns]: [columns, queries, chosen]."""
    step = max(_ROWS_AT_ONCE // chosen.shape[1], 1)
    parts = [table.take(chosen[at : at + step], 0) @ ours[at : at + step] for at in range(0, len(chosen), step)]
    return np.concatenate(parts).transpose(2, 0, 1)


def _cosines(first: Array, second: Array, chosen: Array) -> Array:
    return _products(second, chosen, first[..., None])[0]


def _word_cosines(table: Array, ours: Array, theirs: Array) -> Array:
    """[our words, their words, queries, chosen], from the rows that `_by_word` gives."""
    cosines = _products(table, np.hstack(list(theirs)), table[ours[..., 0].T].transpose(0, 2, 1))
    return np.stack(np.split(cosines, len(theirs), 2), 1)


def _alignment(name: str, cosines: Array, contrast: Contrast) -> Features:
    """How well the words that only one side has are matched on the other."""
    our_main, their_main = (weights.argmax(0) for weights in contrast)
    queries, chosen = np.ix_(*map(np.arange, our_main.shape))
    return {
        f"{name}_main": cosines[our_main, their_main, queries, chosen],
        f"{name}_lost": ((1 - cosines.max(1)) * contrast.our_weights).sum(0),
        f"{name}_added": ((1 - cosines.max(0)) * contrast.their_weights).sum(0),
    }


def all_evidence(
    inventory: Inventory,
    embedding: Embedding,
    first: tuple[Wordings, Encodings],
    second: tuple[Wordings, Encodings],
    chosen: Array,
) -> tuple[Features, Features]:
    """With X and Y in place, and with them exchanged."""
    contrast = Contrast.of(first[0], second[0], chosen)
    evidence = _corpus_evidence(inventory, first[0], second[0], chosen, contrast).merged(
        _shipped_evidence(embedding, first[1], second[1], chosen, contrast)
    )
    return evidence.meaning | evidence.straight, evidence.meaning | evidence.crossed


def _corpus_evidence(
    inventory: Inventory, first: Wordings, second: Wordings, chosen: Array, contrast: Contrast
) -> Evidence:
    """From the run's vectors and counts, and from the thesauri."""
    lexicon = inventory.lexicon
    ours, theirs = _by_word(first.entries, second.entries, chosen)
    our_word, their_word = contrast.main_words(ours, theirs)
    meaning = {
        "model": _cosines(first.model, second.model, chosen),
        "expected_words": _cosines(first.expected_words, second.expected_words, chosen),
        **_alignment("vectors", _word_cosines(lexicon.vectors, ours, theirs), contrast),
        **_alignment("senses", _word_cosines(lexicon.meanings, ours, theirs), contrast),
        "word_count": np.log1p(np.minimum(lexicon.count[our_word], lexicon.count[their_word])),
        "same_head": ours[0] == theirs[0],
        "our_own_words": contrast.our_weights.sum(0),
        "their_own_words": contrast.their_weights.sum(0),
    }
    phrases = (
        np.where(phrase != words[0], phrase, word)
        for phrase, words, word in [
            (first.phrase[:, None], ours, our_word),
            (second.phrase[chosen], theirs, their_word),
        ]
    )
    strengths = _relations(lexicon, our_word, their_word, *phrases)
    meaning |= {relation.name.lower(): strengths[relation] for relation in Relation}
    for name, our_trait, their_trait in zip(TRAITS, *_by_word(first.traits, second.traits, chosen), strict=True):
        meaning |= {f"our_{name}": our_trait, f"their_{name}": their_trait}
        if name in CONTRASTS:
            meaning[f"contrast_{name}"] = np.abs(our_trait - their_trait)
    meaning["same_preposition"] = first.preposition[:, None] == second.preposition[chosen]
    return Evidence(meaning, {}, {}).merged(_slot_evidence(inventory, first, second, chosen))


def _relations(lexicon: Lexicon, our_word: Array, their_word: Array, our_phrase: Array, their_phrase: Array) -> Array:
    """The strongest of each relation between a word or phrase on each side. Most phrases are only the word again."""
    strongest = lexicon.relations(our_word, their_word)
    we_differ, they_differ = our_phrase != our_word, their_phrase != their_word
    for first, second, is_new in [
        (our_word, their_phrase, they_differ),
        (our_phrase, their_word, we_differ),
        (our_phrase, their_phrase, we_differ & they_differ),
    ]:
        strongest[is_new] = np.maximum(strongest[is_new], lexicon.relations(first[is_new], second[is_new]))
    return np.moveaxis(strongest, 2, 0) * (our_word != their_word)


def _slot_evidence(inventory: Inventory, first: Wordings, second: Wordings, chosen: Array) -> Evidence:
    """Shared entity pairs only propose candidates: siblings and opposites share them as often as paraphrases do."""
    ours, theirs = first.template[:, None], second.template[chosen]
    # A template that was seldom seen has seen few of its possible fillers.
    seen = np.minimum(inventory.count[ours], inventory.count[theirs]) * ((ours >= 0) & (theirs >= 0))
    trust = (seen / (seen + 10)).astype(np.float32)
    our_fillers = np.stack([fillers[ours[:, 0]] for fillers in inventory.fillers], 2)
    x, y = (_products(fillers, theirs, our_fillers) * trust for fillers in inventory.fillers)
    scale = (seen > 0) * (ours != theirs) / np.sqrt(inventory.count[ours] * inventory.count[theirs])
    keys = pair_keys(ours, theirs)
    order = _cosines(first.expected_order, second.expected_order, chosen)
    voices = first.voice[:, None] * second.voice[chosen]

    def facing(side: int, sign: int) -> Features:
        return {
            "x_fillers": x[side],
            "y_fillers": y[1 - side],
            "expected_order": sign * order,
            "voices": sign * voices,
        }

    meaning = {"trust": trust, "coordinated": np.log1p(300 * look_up(*inventory.coordinated, keys) * scale)}
    return Evidence(meaning, facing(0, 1), facing(1, -1))


def _shipped_evidence(
    embedding: Embedding, first: Encodings, second: Encodings, chosen: Array, contrast: Contrast
) -> Evidence:
    """From the vectors that ship with the package. It is the same whatever the corpus."""
    halves = np.stack([first.vectors, first.vectors], 2)
    halves[:, UNDIRECTED:, 1] *= -1
    straight, crossed = _products(second.vectors, chosen, halves)
    ours, theirs = _by_word(first.words, second.words, chosen)
    fitted, general = (_word_cosines(table, ours, theirs) for table in embedding.word_vectors)
    least_known = np.minimum(*_by_word(first.experience, second.experience, chosen))
    # The vectors are surest of two words that a label has compared.
    found_same, found_different = embedding.verdicts_on(*contrast.main_words(ours, theirs))
    meaning = {
        "found_same": found_same,
        "found_different": found_different,
        "general": _cosines(first.general, second.general, chosen),
        **_alignment("fitted", fitted, contrast),
        **_alignment("general", general, contrast),
        "word_experience": least_known[0],
        "template_experience": least_known[1],
    }
    return Evidence(
        meaning, {"fitted": straight, "fitted_reversed": crossed}, {"fitted": crossed, "fitted_reversed": straight}
    )


def stacked(features: Features) -> Array:
    """A row for each pair, and a column for each feature."""
    return np.array(np.broadcast_arrays(*features.values()), np.float32).reshape(len(features), -1).T
