"""Which text is trained when, and at what rate.

Progress is one number: the passages trained so far, over all epochs. Everything else follows from it and
the seed, so a run resumes exactly, and on any device.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..config.schema import ModelConfig
from ..corpus.store import Store

_HELDOUT_SHARE, _HELDOUT_PASSAGES = 0.01, 400
_MIN_BATCHES_PER_EPOCH = 50
_SLOWING = 3  # of the rate, at each restart
_FINAL_RATE = 1e-4  # of the first, as in word2vec


def default_epochs(tokens: int, model: ModelConfig) -> int:
    """More would fit the pair model to its own text. Classic CBOW has far fewer examples in an epoch."""
    return 12 if model.predict == "word" else 6 if tokens < 15_000_000 else 4 if tokens < 40_000_000 else 3


class Batch(NamedTuple):
    passages: Array
    seed: int
    rate: float


class Schedule:
    def __init__(self, store: Store, epochs: int, rate: float, seed: int, batch_tokens: int) -> None:
        count = len(store.passages) - 1
        # The same passages are held out whatever the seed, so that runs can be compared.
        order = np.random.default_rng(0).permutation(count)
        held = min(max(int(count * _HELDOUT_SHARE), 1), _HELDOUT_PASSAGES, count - 1)
        self.heldout, self._trained = order[:held], order[held:]
        self.tokens_per_passage = len(store.tokens) / count
        self.batch_passages = max(min(int(batch_tokens / self.tokens_per_passage), count // _MIN_BATCHES_PER_EPOCH), 1)
        self.total = epochs * len(self._trained)
        self._rate, self._seed, self.restarts = rate, seed, 0
        self._order = lru_cache(2)(self._shuffled)

    def rate(self, position: int) -> float:
        return self._rate / _SLOWING**self.restarts * max(1 - position / self.total, _FINAL_RATE)

    def batches(self, position: int, count: int) -> tuple[list[Batch], int]:
        """The next batches, and the position after them."""
        found: list[Batch] = []
        while position < self.total and len(found) < count:
            epoch, start = divmod(position, len(self._trained))
            passages = self._order(epoch)[start : start + self.batch_passages]
            seed = int(np.random.SeedSequence([self._seed, position]).generate_state(1)[0])
            found.append(Batch(passages, seed, self.rate(position)))
            position += len(passages)
        return found, position

    def _shuffled(self, epoch: int) -> Array:
        return np.random.default_rng([self._seed, epoch]).permutation(self._trained)
