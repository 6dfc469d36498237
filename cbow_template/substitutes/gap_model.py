"""How well a word fits a gap, by a model of the corpus that knows word order. `gap_training.py` fits it.

It is CBOW with a table for each position: the two words on each side, the nearest content word on each side, and
the content words beyond those. Its output vectors are of lemmas, so that a rare form fits where its lemma does.
"""

import numpy as np

from ..arrays import Array
from ..storage.folders import Folder

VERSION = 1
TABLES, MOST_ROWS = 7, 12
_REACH, _NEAR_REACH, _CONTENT_WORDS = 11, 4, 4


def context_rows(words: Array, lemmas: Array, gap: int, rows: Array) -> int:
    """Fill `rows` with the gap's rows of the input matrix, and count them. Plain Python, which numba compiles too.

    `words` starts and ends with a boundary. `lemmas` maps a content word to its lemma, and any other word to 0.
    """
    size, count = len(lemmas), 0
    for step in (-1, 1):
        first_table = 0 if step < 0 else 4  # table 3 serves both sides
        rows[count] = first_table * size + words[gap + step]
        count += 1
        if words[gap + step] == 0:
            continue
        rows[count] = (first_table + 1) * size + words[gap + 2 * step]
        count += 1
        found = 0
        for distance in range(1, _REACH + 1):
            word = words[gap + step * distance]
            if word == 0 or found == _CONTENT_WORDS:
                break
            if lemmas[word]:
                table = first_table + 2 if found == 0 and distance <= _NEAR_REACH else 3
                rows[count] = table * size + lemmas[word]
                count, found = count + 1, found + 1
    return count


class GapModel:
    def __init__(self, folder: Folder) -> None:
        self._inputs, self._lemmas = folder.array("inputs"), folder.array("lemmas")
        self._outputs, self._biases = folder.array("outputs"), folder.array("biases")
        self._mean = folder.array("mean")

    def context(self, words: list[int], gap: int) -> Array:
        """The vector of a gap in a sentence. Rare words are -1."""
        rare, rows = len(self._lemmas) - 1, np.zeros(MOST_ROWS, np.int64)
        padded = np.array([0, *(word if 0 < word < rare else rare for word in words), 0])
        return self._inputs[rows[: context_rows(padded, self._lemmas, gap + 1, rows)]].sum(0, np.float32)

    def lemmas(self, words: Array) -> Array:
        """0 for a word that the model does not predict."""
        return self._lemmas.take(words, mode="clip")

    def fits(self, context: Array, lemmas: Array) -> tuple[Array, Array]:
        """The log-odds that each lemma stands in the gap and not somewhere else, and its vector."""
        outputs = self._outputs[lemmas]
        return np.einsum("...i,...i->...", outputs, context) + self._biases[lemmas], outputs - self._mean
