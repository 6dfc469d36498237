"""What a pretrained encoder knows of the common lemmas, as short vectors to start fitting from."""

import numpy as np

from ..arrays import Array
from ..arrays.vectors import unit
from ..pretrained import sentence_encoder
from ..templates.inventory import Inventory
from ..text.tokens import Kind

_MAX_LEMMAS = 16_000
_STATIC_WEIGHT = 0.8  # of the vectors that the language ships for substitutes, which come from another model
_KIND_WEIGHT = {Kind.VERB: 40, Kind.ADVERB: 3, Kind.ADJECTIVE: 1.5, Kind.WORD: 1}  # templates are mostly verbs


def common_lemmas(inventory: Inventory) -> list[str]:
    """The lemmas that templates are likely to hold, judging by one large run."""
    lexicon, language = inventory.lexicon, inventory.lexicon.language
    merit = lexicon.count * np.array([_KIND_WEIGHT.get(kind, 0) for kind in Kind])[lexicon.kind]
    for entries in (*inventory.profiles.entries.T, inventory.profiles.phrase):
        np.add.at(merit, entries, 100 * inventory.count)
    closed = sorted(word for words in language.closed_classes.values() for word in words)
    ranked = (lexicon.lemmas[entry] for entry in np.argsort(-merit, kind="stable")[: np.count_nonzero(merit)].tolist())
    return list(dict.fromkeys(lemma for lemma in (*closed, *ranked) if language.is_word(lemma)))[:_MAX_LEMMAS]


def lemma_vectors(inventory: Inventory, model: str, dim: int) -> tuple[list[str], Array]:
    lemmas = common_lemmas(inventory)
    encoder = sentence_encoder(model, inventory.lexicon.language)
    assert encoder
    static = inventory.lexicon.language.rewording().static_vectors.of(lemmas)
    encoded = shortened(encoder.encode_inventory(lemmas, "lemmas"), dim)
    return lemmas, shortened(np.hstack([encoded, _STATIC_WEIGHT * static]), dim)


def shortened(vectors: Array, width: int) -> Array:
    """Half-way to whitening: the first few axes say more of a word's frequency and topic than of its meaning."""
    vectors = vectors - vectors.mean(0)
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    return unit(vectors @ (axes / np.maximum(variances, 1e-9) ** 0.25)[:, ::-1][:, :width])
