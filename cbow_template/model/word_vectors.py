"""A run's word vectors. Queries use this too, so it needs no torch."""

import numpy as np

from ..arrays import Array
from ..corpus.store import Store
from ..storage.run_folder import Snapshot
from .layout import Layout


def word_vectors(run: Snapshot) -> tuple[list[str], Array]:
    """The vocabulary from the most frequent word down, and then the words that only the run's base has."""
    inputs, store = run.part("model").array("inputs"), Store(run.part("corpus"))
    size = Layout.of(store, run.state.config.model).words
    words, vectors = store.words.tolist(size)[1:], inputs[1:size]
    if "base" not in run.parts:
        return words, vectors
    other_words, other_vectors = base_words(run)
    return words + other_words, np.vstack([vectors, other_vectors])


def base_words(run: Snapshot) -> tuple[list[str], Array]:
    """The words that only the run's base has a vector for, the most frequent first."""
    base = run.part("base")
    return base.strings("other.words").tolist(), base.array("other.vectors")
