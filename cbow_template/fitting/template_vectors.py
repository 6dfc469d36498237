"""Fit the shipped vectors of templates: a pretrained encoder's lemmas, moved until they agree with the labels."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..arrays import Array
from ..arrays.keys import pair_keys
from ..arrays.vectors import unit
from ..languages.close_words import Closeness
from ..languages.relation import Relation
from ..lexicon.lexicon import Lexicon
from ..model.module import flatten_ranges
from ..templates.embedding import DIRECTED, GENERAL, SPARE_ROWS, UNDIRECTED, Bags, Embedding, Vocabulary
from ..templates.units import Part
from ..text.tokens import Kind
from .paum import descend

PRETRAINED = 256  # axes of the encoder's vectors that fitting may draw on
_EPOCHS, _BATCH = 12, 4096
_ROW_RATE, _SHARED_RATE = 0.06, 0.04
_ROW_DECAY = 1.0
_SHARPNESS = 5  # logits for a unit of cosine
_LINK_DROPOUT = 0.3  # or links would learn everything, and leave nothing for templates that have none
_THESAURUS_WEIGHT = 0.3
_START_GATES = {Part.INNER: 0.7, Part.FUNCTION: 0.4, Part.CHARACTER: 0.4}


class Comparisons(NamedTuple):
    """Pairs of bags, by their places."""

    first: Array
    second: Array
    targets: Array  # [pairs, 2] straight and crossed; NaN where unknown
    weights: Array

    def select(self, chosen: Array) -> "Comparisons":
        return Comparisons(*(column[chosen] for column in self))


class _Encoder(nn.Module):
    """A lemma's vector is a map of its pretrained one, which carries over to unlabelled lemmas, plus a shift."""

    def __init__(self, pretrained: Array, rows: int, bags: Bags) -> None:
        super().__init__()
        self.pretrained = functional.pad(torch.tensor(pretrained), (0, 0, 0, rows - len(pretrained)))
        self._rows, self._parts, self._offsets = map(torch.tensor, (bags.rows, bags.parts, bags.offsets))
        axes = torch.eye(pretrained.shape[1], PRETRAINED)
        self.map = nn.Parameter(torch.hstack([axes[:, :UNDIRECTED], axes[:, :DIRECTED]]))
        self.shifts = nn.Parameter(torch.zeros(rows, UNDIRECTED + DIRECTED))
        gates = torch.tensor([_START_GATES.get(part, 1.0) for part in Part])
        self.gates = nn.Parameter(gates[:, None].repeat(1, UNDIRECTED + DIRECTED))
        self.threshold = nn.Parameter(torch.tensor(0.5))

    def rows(self, rows: Tensor) -> Tensor:
        is_named = rows[:, None] > SPARE_ROWS
        return self.pretrained[rows] @ self.map + self.shifts.index_select(0, rows) * is_named

    def forward(self, chosen: Tensor, generator: torch.Generator) -> Tensor:
        distinct, places = chosen.unique(return_inverse=True)
        owner, units = flatten_ranges(self._offsets[distinct, None], self._offsets[distinct + 1, None])
        has_links = torch.rand(len(distinct), generator=generator) >= _LINK_DROPOUT
        is_kept = has_links[owner] | (self._parts[units] != Part.LINK)
        owner, units = owner[is_kept], units[is_kept]
        rows, row_places = self._rows[units].unique(return_inverse=True)
        weighted = self.rows(rows).index_select(0, row_places) * self.gates.index_select(0, self._parts[units])
        sums = weighted.new_zeros(len(distinct), weighted.shape[1]).index_add(0, owner, weighted)
        return functional.normalize(sums).index_select(0, places)


class VectorFitter:
    def __init__(self, vocabulary: Vocabulary, lemma_vectors: Array, bags: Bags, lexicon: Lexicon) -> None:
        """`lemma_vectors` belong to the first names of the vocabulary."""
        spare = unit(np.random.default_rng(0).normal(size=(SPARE_ROWS, lemma_vectors.shape[1])))
        self._pretrained = np.vstack([np.zeros_like(spare[:1]), spare, lemma_vectors])
        self._vocabulary, self._labelled = vocabulary, bags
        self._bags, self._thesaurus = _with_thesaurus(bags, vocabulary, lexicon)

    def fit(self, labelled: Comparisons, seed: int) -> Embedding:
        encoder = _Encoder(self._pretrained, len(self._vocabulary), self._bags)
        signs, generator = torch.tensor(self._bags.signs), torch.Generator().manual_seed(seed)
        first, second, targets, weights = (
            torch.tensor(np.concatenate(columns)) for columns in zip(labelled, self._thesaurus, strict=True)
        )
        weights = (weights[:, None] * ~targets.isnan()).float()

        def loss_of(batch: Tensor) -> Tensor:
            ours, theirs = encoder(torch.cat([first[batch], second[batch]]), generator).chunk(2)
            undirected, directed = (half.sum(1) for half in (ours * theirs).split([UNDIRECTED, DIRECTED], 1))
            directed = directed * signs[first[batch]] * signs[second[batch]]
            logits = _SHARPNESS * (torch.stack([undirected + directed, undirected - directed], 1) - encoder.threshold)
            wanted = targets[batch].nan_to_num().float()
            return functional.binary_cross_entropy_with_logits(logits, wanted, weights[batch], reduction="sum")

        groups = [
            {"params": [encoder.shifts], "lr": _ROW_RATE, "weight_decay": _ROW_DECAY},
            {"params": [encoder.map, encoder.gates, encoder.threshold], "lr": _SHARED_RATE, "weight_decay": 0},
        ]
        optimiser = torch.optim.AdamW(groups, eps=0.05, fused=True)
        deque(descend(optimiser, loss_of, np.arange(len(first)), epochs=_EPOCHS, batch=_BATCH, seed=seed), 0)
        verdict_keys, verdicts = self._verdicts(labelled)
        return Embedding(
            vocabulary=self._vocabulary,
            vectors=encoder.rows(torch.arange(len(self._vocabulary))).detach().numpy(),
            general=unit(self._pretrained[:, :GENERAL]),
            gates=encoder.gates.detach().numpy(),
            experience=self._experience(labelled),
            verdict_keys=verdict_keys,
            verdicts=verdicts,
        )

    def _verdicts(self, labelled: Comparisons) -> tuple[Array, Array]:
        """Only from templates that differ by one word each: "less strong" for "weaker" says nothing of "strong"."""
        bags, first, second = self._labelled, labelled.first, labelled.second
        ours, theirs = bags.words[first, :, None], bags.words[second, None]
        is_same = ours == theirs  # [pairs, our words, their words]
        differs = ~is_same.any(1, keepdims=True) & ~is_same.any(2, keepdims=True) & (ours > 0) & (theirs > 0)
        lower, higher = np.minimum(ours, theirs), np.maximum(ours, theirs)
        differs &= (differs.sum((1, 2), keepdims=True) == 1) & (lower > SPARE_ROWS)
        pair = differs.nonzero()[0]
        keys, places = np.unique(pair_keys(lower[differs], higher[differs]), return_inverse=True)
        # Converses, such as "higher" and "lower", count as neither. Another voice only exchanges the slots.
        same = np.nan_to_num(np.where(bags.signs[first] == bags.signs[second], *labelled.targets.T))
        different = 1 - np.nanmax(labelled.targets, 1)
        counts = [np.bincount(places, (labelled.weights * share)[pair]) for share in (same, different)]
        return keys, np.log1p(np.column_stack(counts))

    def _experience(self, labelled: Comparisons) -> Array:
        bags = self._labelled
        uses = np.bincount(np.append(labelled.first, labelled.second), np.tile(labelled.weights, 2), len(bags.signs))
        counts = np.bincount(bags.rows, np.repeat(uses, np.diff(bags.offsets)), len(self._vocabulary))
        counts[: 1 + SPARE_ROWS] = 0
        return np.log1p(counts).astype(np.float32)


def _with_thesaurus(bags: Bags, vocabulary: Vocabulary, lexicon: Lexicon) -> tuple[Bags, Comparisons]:
    """The thesaurus's antonyms, as many of its closest synonyms, and the close words, as templates of one word."""
    rows = np.array([vocabulary.row(lemma, Part.PHRASE) for lemma in lexicon.lemmas])
    entries = np.flatnonzero(rows)
    others, strengths = zip(*map(lexicon.related, entries.tolist()), strict=True)
    ours, theirs = np.repeat(entries, list(map(len, others))), np.concatenate(others)
    strength = np.concatenate(strengths) * ((rows[theirs] > 0) & (rows[theirs] != rows[ours]))[:, None]
    opposite = np.flatnonzero(strength[:, Relation.OPPOSITE] > 0.5)
    mutual = strength[:, Relation.SYNONYM] * (1 + strength[:, Relation.LISTED])
    chosen = np.append(opposite, np.argsort(-mutual, kind="stable")[: len(opposite)])
    close = np.array([pair for pair in _close_words(lexicon) if rows[pair].all()], int).reshape(-1, 2)
    used = np.concatenate([ours[chosen], close[:, 0], theirs[chosen], close[:, 1]])
    places = len(bags.signs) + np.arange(len(used))
    longer = Bags(
        rows=np.append(bags.rows, rows[used]),
        parts=np.append(bags.parts, np.where(lexicon.kind[used] == Kind.VERB, Part.TRANSITIVE, Part.NOMINAL)),
        offsets=np.append(bags.offsets, bags.offsets[-1] + 1 + np.arange(len(used))),
        signs=np.append(bags.signs, np.ones(len(used), np.float32)),
        words=bags.words,
    )
    first, second = np.split(places, 2)
    targets = np.column_stack([np.arange(len(first)) >= len(opposite), np.full(len(first), np.nan)])
    return longer, Comparisons(first, second, targets, np.full(len(first), _THESAURUS_WEIGHT))


def _close_words(lexicon: Lexicon) -> Iterator[list[int]]:
    """The pairs of entries that the language's table says can usually stand for each other."""
    table = lexicon.language.rewording().close_words
    for lemma, kind in table:
        for other, listing in table.of(lemma, kind).items():
            if listing.closeness != Closeness.LOOSE:
                yield [lexicon.entry(lemma, kind), lexicon.entry(other, kind)]
