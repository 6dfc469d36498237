"""What the trained hierarchical softmax expects in a gap. Queries use this, so it needs no torch."""

import numpy as np

from ..arrays import Array
from ..arrays.keys import ranges
from ..config.schema import ModelConfig
from ..storage.folders import Folder
from .layout import Layout

_TEMPLATE_WORDS = 3  # between the gap and the other slot, which is not known


class OutputLayer:
    def __init__(self, checkpoint: Folder, layout: Layout, config: ModelConfig) -> None:
        self._inputs, self._nodes = checkpoint.array("inputs"), checkpoint.array("nodes")
        self._offsets, self._steps = checkpoint.array("trees.offsets"), checkpoint.array("trees.steps")
        self._words, self._window = layout.words, config.window
        self._is_pair, self._has_word_leaves = (
            config.predict == "pair",
            config.predict == "word" or config.tree == "slots",
        )

    def log_probabilities(self, sentence: list[int], gap: int, words: Array) -> Array:
        """log P(word | the words around the gap), or NaN for a word that the model does not predict. Rare words are -1.

        A model of pairs reads the gap as the slot that has more of the sentence on its template's side.
        """
        if not self._has_word_leaves:
            return np.full(len(words), np.nan)
        is_y = self._is_pair and gap > len(sentence) - 1 - gap
        far = self._window + _TEMPLATE_WORDS * self._is_pair
        before, after = (far, self._window) if is_y else (self._window, far)
        rows = [row for row in sentence[max(gap - before, 0) : gap] + sentence[gap + 1 : gap + 1 + after] if row > 0]
        hidden = self._inputs[rows].sum(0) / max(len(rows), 1)
        leaves = np.maximum(words, 0) + self._words * is_y
        lengths = (self._offsets[leaves + 1] - self._offsets[leaves]) * (words > 0)
        which, places = ranges(self._offsets[leaves], lengths)
        steps = self._steps[places]
        nodes, shared = np.unique(steps >> 1, return_inverse=True)
        scores = (self._nodes[nodes] @ hidden)[shared] * (1 - 2 * (steps & 1))
        return np.where(lengths > 0, -np.bincount(which, np.logaddexp(0, -scores), len(words)), np.nan)
