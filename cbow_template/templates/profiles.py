"""Templates as columns of numbers, so that thousands of pairs can be compared at once."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..arrays.vectors import unit
from ..languages.grammar import Role, Shape
from ..lexicon.lexicon import Lexicon
from ..model.layout import Layout

CONTENT_WORDS = 3  # compared one by one; the rest count only in the means


class Profiles(NamedTuple):
    entries: Array  # [n, CONTENT_WORDS], the head first
    weights: Array  # of those entries, summing to one
    phrase: Array
    preposition: Array
    voice: Array
    is_negated: Array
    words: Array  # [n, dim] the mean vector of the content lemmas
    meaning: Array  # [n, dim] the same for their senses
    model: Array  # [n, dim] equation 5 with the template's bigrams, whitened
    template: Array  # the nearest thing to it in the inventory, for its slots and pairs; or -1


def input_means(shapes: list[Shape], inputs: Array, layout: Layout) -> Array:
    """The mean of each template's input rows: equation 5, with bigrams if the model has them."""
    rows = [[word.row for word in shape.words if word.row] or [0] for shape in shapes]
    lengths = np.array(list(map(len, rows)))
    means = np.empty((len(shapes), inputs.shape[1]), np.float32)
    for length in set(lengths.tolist()):
        chosen = np.flatnonzero(lengths == length)
        ids = np.array([rows[index] for index in chosen.tolist()])
        if layout.bigrams:
            ids = np.hstack([ids, layout.bigram_rows(ids[:, :-1], ids[:, 1:])])
        means[chosen] = inputs[ids.T].mean(0)
    return means


def content_entries(shape: Shape) -> list[int]:
    """From the head backwards, and then the adverbs: "less" turns "is less likely than" around."""
    adverbs = (word.entry for word in shape.words if word.role == Role.ADVERB and word.entry not in shape.entries)
    return [*shape.entries[::-1], *filter(None, adverbs)]


def profile(shapes: list[Shape], model: Array, template: Array, lexicon: Lexicon) -> Profiles:
    contents = list(map(content_entries, shapes))
    entries = np.zeros((len(shapes), max(CONTENT_WORDS, *map(len, contents))), np.int32)
    for row, content in zip(entries, contents, strict=True):
        row[: len(content)] = content
    # Rarer words say more.
    rarity = np.log(lexicon.store.token_count / (lexicon.count[entries] + 50) + 1).astype(np.float32) * (entries > 0)
    phrase = np.array([shape.phrase(lexicon) for shape in shapes], np.int32)
    words, meaning = (
        unit(np.matmul(rarity[:, None], vectors[entries])[:, 0]) for vectors in (lexicon.vectors, lexicon.meanings)
    )
    meaning = unit(meaning + lexicon.meanings[phrase] * (phrase != entries[:, 0])[:, None])
    weights = rarity[:, :CONTENT_WORDS]
    return Profiles(
        entries[:, :CONTENT_WORDS],
        weights / weights.sum(1, keepdims=True),
        phrase,
        np.array([shape.preposition for shape in shapes], np.int32),
        np.array([shape.voice for shape in shapes], np.int8),
        np.array([shape.is_negated for shape in shapes]),
        words,
        meaning,
        model,
        template,
    )


def search_vectors(profiles: Profiles, prior: Array | float) -> Array:
    """One product of these finds candidates. The last column lets well-attested templates start ahead."""
    blocks = [0.8 * unit(profiles.words + profiles.meaning), 0.6 * profiles.model]
    return np.column_stack([*blocks, np.broadcast_to(np.float32(prior), len(profiles.model))])
