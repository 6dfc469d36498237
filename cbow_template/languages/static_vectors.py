"""What pretrained models know of common lemmas, as short vectors. `fitting/static_vectors.py` makes them."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..arrays.vectors import unit


class StaticVectors:
    def __init__(self, path: Path, space: str) -> None:
        with np.load(path) as saved:
            lemmas = bytes(saved["lemmas"]).decode().split("\n")
            self._vectors = np.pad(saved["vectors"], ((0, 1), (0, 0)))  # row -1 is of any unknown lemma
        self._numbers, self._space = dict(zip(lemmas, range(len(lemmas)), strict=True)), space
        self._rows = lru_cache(1 << 17)(self._find_rows)

    def _find_rows(self, lemma: str) -> tuple[int, int]:
        """Of the whole, or else of its first and last parts: words, or characters in an unspaced script."""
        if lemma in self._numbers:
            return self._numbers[lemma], -1
        parts = lemma.replace("-", self._space).split(self._space) if self._space else list(lemma) or [""]
        return self._numbers.get(parts[0], -1), self._numbers.get(parts[-1], -1)

    def of(self, lemmas: list[str]) -> Array:
        """Of unit length, or zero."""
        first, last = np.array(list(map(self._rows, lemmas))).reshape(-1, 2).T
        return unit(self._vectors[first].astype(np.float32) + self._vectors[last])
