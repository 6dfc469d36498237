"""Training examples, sampled from a run of tokens on whichever device holds it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..arrays import Array
from ..config.schema import ModelConfig
from ..corpus.store import Store
from ..errors import CbowError
from ..text.tokens import Kind
from .layout import Layout


class Examples(NamedTuple):
    """The one shape that serves every model. All three are contiguous int32 tensors."""

    rows: Tensor  # [tokens] input rows
    spans: Tensor  # [examples, spans, 2] ranges of `rows` whose mean is the example's context
    leaves: Tensor  # [examples, leaves] what the example predicts

    def select(self, chosen: Tensor | slice) -> "Examples":
        return Examples(self.rows, self.spans[chosen], self.leaves[chosen])


def target_probabilities(store: Store, config: ModelConfig) -> Array:
    """For each word of the vocabulary, the probability that an occurrence of it is predicted."""
    size = store.vocabulary_size(config.min_count)
    lowest_kind = Kind.NUMBER if config.slots == "content" else Kind.FUNCTION
    counts = np.where(store.word_kind[:size] >= lowest_kind, store.word_count[:size], 0)
    if not config.subsample:
        return (counts > 0).astype(np.float32)
    rarity = config.subsample * counts.sum() / np.maximum(counts, 1)
    return np.where(counts > 0, np.minimum(np.sqrt(rarity) + rarity, 1), 0).astype(np.float32)


class Sampler:
    def __init__(self, store: Store, config: ModelConfig, device: torch.device) -> None:
        self._config, self._device = config, device
        self.layout = Layout.of(store, config)
        self.pair_keys: Tensor | None = None  # sorted; set for a tree over the observed pairs
        # Rare words share one last id, which is never kept.
        rows = np.minimum(store.form_word, self.layout.words)
        self._form_row = torch.tensor(rows, dtype=torch.int32, device=device)
        self._probability = torch.tensor(np.append(target_probabilities(store, config), np.float32(0)), device=device)
        if config.predict == "word":
            self._probability[0] = 1

    def __call__(self, tokens: Array, seed: int) -> Examples:
        """`tokens` starts and ends with a boundary."""
        return self.from_rows(self._form_row.index_select(0, torch.from_numpy(tokens).to(self._device)), seed)

    def from_rows(self, rows: Tensor, seed: int) -> Examples:
        """From the ids of words. Any that has no vector is `layout.words`."""
        generator = torch.Generator(self._device).manual_seed(seed)
        if self._config.predict == "word":
            return self._words(rows, generator)
        examples = self._pairs(rows, generator)
        if self.pair_keys is None:
            examples.leaves[:, 1] += self.layout.words
            return examples
        keys = self.pair_key(examples.leaves)
        leaves = torch.searchsorted(self.pair_keys, keys, out_int32=True).clamp_(max=len(self.pair_keys) - 1)
        return examples._replace(leaves=leaves[:, None]).select(self.pair_keys[leaves] == keys)

    def pair_key(self, leaves: Tensor) -> Tensor:
        return leaves[:, 0].long() * self.layout.words + leaves[:, 1] % self.layout.words

    def _drawn(self, rows: Tensor, generator: torch.Generator) -> Tensor:
        draws = torch.rand(len(rows), generator=generator, device=self._device)
        return draws < self._probability.index_select(0, rows)

    def _words(self, rows: Tensor, generator: torch.Generator) -> Examples:
        """Classic CBOW: drop frequent words, then predict each word from a window of random width."""
        rows = rows.index_select(0, _where(self._drawn(rows, generator)))
        centre = _where(rows)
        start, end = _sentence_bounds(rows, centre)
        reach = torch.empty_like(centre).random_(1, self._config.window + 1, generator=generator)
        after = centre + 1
        spans = [torch.maximum(centre - reach, start), centre, after, torch.minimum(after + reach, end)]
        return Examples(rows, _stack(spans), rows.index_select(0, centre)[:, None])

    def _pairs(self, rows: Tensor, generator: torch.Generator) -> Examples:
        """Equation 3: two different words of a sentence, from the words before, between and after."""
        distance, window = self._config.max_distance, self._config.window
        rows = rows.index_select(0, _where(rows < self.layout.words))
        slots = _where(self._drawn(rows, generator))
        start, end = _sentence_bounds(rows, slots)
        limit = torch.minimum(slots + distance + 1, end)
        following = torch.cat([slots, slots.new_full((distance + 1,), len(rows))])[1:].unfold(0, distance, 1)
        left, gap = (following[:-1] < limit[:, None]).nonzero().T
        first, last = slots.index_select(0, left), slots.index_select(0, left + gap + 1)
        different = _where(rows.index_select(0, first) != rows.index_select(0, last))
        left, first, last = (column.index_select(0, different) for column in (left, first, last))

        spans = [torch.maximum(first - window, start.index_select(0, left)), first, first + 1, last]
        spans += [last + 1, torch.minimum(last + 1 + window, end.index_select(0, left))]
        leaves = _columns([rows.index_select(0, first), rows.index_select(0, last)])
        if self.layout.bigrams:
            inner = first + 1 + len(rows)
            spans += [inner, torch.maximum(last - 1 + len(rows), inner)]
            rows = torch.cat([rows, self.layout.bigram_rows(rows[:-1].long(), rows[1:].long()).int()])
        return Examples(rows, _stack(spans), leaves)


def _where(mask: Tensor) -> Tensor:
    # On a CPU, torch branches on every element, and NumPy does not.
    return (torch.from_numpy(np.flatnonzero(mask.numpy())) if mask.is_cpu else mask.nonzero()[:, 0]).int()


def _stack(bounds: list[Tensor]) -> Tensor:
    return _columns(bounds).view(-1, len(bounds) // 2, 2)


def _columns(columns: list[Tensor]) -> Tensor:
    """As `torch.stack(columns, 1)`, which on a CPU copies one number at a time."""
    table = columns[0].new_empty(len(columns[0]), len(columns))
    for place, column in enumerate(columns):
        table[:, place] = column
    return table


def _sentence_bounds(rows: Tensor, positions: Tensor) -> tuple[Tensor, Tensor]:
    is_boundary = rows == 0
    boundaries = _where(is_boundary)
    sentence = is_boundary.cumsum(0, dtype=torch.int32).index_select(0, positions)
    return boundaries.index_select(0, sentence - 1) + 1, boundaries.index_select(0, sentence)


def text_examples(texts: Iterable[str], store: Store, config: ModelConfig, seed: int) -> Examples:
    """Every example of some sentences, with no subsampling."""
    if config.tree == "pairs":
        raise CbowError("A run with model.tree=pairs does not keep its list of pairs, so it takes no new text.")
    sampler = Sampler(store, replace(config, subsample=0), torch.device("cpu"))
    size, rows = sampler.layout.words, [0]
    for text in [texts] if isinstance(texts, str) else texts:
        rows += [row if 0 < row < size else size for row in map(store.words.find, store.query_words(text))] + [0]
    return sampler.from_rows(torch.tensor(rows, dtype=torch.int32), seed)
