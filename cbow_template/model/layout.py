"""Which row of the input matrix a word or a bigram has. Queries use this too, so it needs no torch."""

from typing import Any, NamedTuple

from ..config.schema import ModelConfig
from ..corpus.store import Store

_TOKENS_PER_BIGRAM_ROW = 50


class Layout(NamedTuple):
    """A word's row is its id in the store. Hashed bigrams follow the words."""

    words: int
    bigrams: int

    @classmethod
    def of(cls, store: Store, config: ModelConfig) -> "Layout":
        bigrams = min(config.bigram_rows, store.token_count // _TOKENS_PER_BIGRAM_ROW + 1000)
        return cls(store.vocabulary_size(config.min_count), bigrams if config.predict == "pair" else 0)

    @property
    def rows(self) -> int:
        return self.words + self.bigrams

    def bigram_rows(self, first: Any, second: Any) -> Any:
        """For integers, or for 64-bit arrays or tensors."""
        return self.words + (first * 1_000_000_007 + second * 7919) % self.bigrams
