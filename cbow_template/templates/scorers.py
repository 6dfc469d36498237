"""Two ways to judge templates: a cosine, and a weighing of all the evidence."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Array
from ..arrays.keys import look_up, pair_keys
from ..arrays.vectors import sigmoid, top, unit
from ..languages.grammar import Shape
from ..storage.atomic import read_json
from .features import Features, meaning_features, prior_features, slot_features
from .inventory import Inventory
from .profiles import Profiles, input_means, search_vectors

WEIGHTS = Path(__file__).with_name("weights.json")
_BY_VECTOR, _BY_PAIRS, _BY_ENCODER = 80, 20, 30  # candidates from each source
_LOWEST = np.finfo(np.float32).min
_SWAP_MARGIN = 1.5  # slots are exchanged only on clear evidence


class Scored(NamedTuple):
    """Each is [queries, candidates]. A candidate of -1 is an empty place."""

    templates: Array
    scores: Array
    is_swapped: Array


class Scorer(Protocol):
    knows_direction: bool

    def compare(self, first: list[Shape], second: list[Shape]) -> Array:
        """How well each second can stand for its first, with X and Y staying where they are."""

    def retrieve(self, queries: list[Shape], excluded: list[Array], count: int) -> Scored:
        """Likely answers to each query from the inventory, but none of its excluded ones."""


class TextEncoder(Protocol):
    def encode(self, texts: list[str]) -> Array: ...

    def encode_inventory(self, texts: list[str]) -> Array: ...


def _best(scores: Array, excluded: list[Array], count: int) -> Array:
    """Each row's highest places that are not excluded. `scores` is [queries, templates]."""
    found = np.full((len(scores), count), -1)
    # Looking only at what beats the same rank of a sample is several times quicker than partitioning it all.
    stride = 8 if scores.shape[1] > 100 * count else 1
    rank = min(count if stride == 1 else count // 3, scores.shape[1])
    for places, row, bar in zip(found, scores, excluded, strict=True):
        row[bar] = -np.inf
        sample = row[::stride].copy()
        sample.partition(-rank)
        (likely,) = (row >= max(sample[-rank], _LOWEST)).nonzero()
        chosen = likely[top(row[likely], count)]
        places[: len(chosen)] = chosen
    return found


class CosineScorer:
    """The paper's method, for any function from templates to vectors."""

    knows_direction = False

    def __init__(self, embed: Callable[[list[Shape]], Array], inventory_vectors: Callable[[], Array]) -> None:
        self._embed, self._inventory_vectors = embed, inventory_vectors

    @classmethod
    def of_model(cls, inventory: Inventory) -> "CosineScorer":
        return cls(
            lambda shapes: input_means(shapes, inventory.inputs, inventory.layout), lambda: inventory.search_vectors
        )

    @cached_property
    def _vectors(self) -> Array:
        return self._inventory_vectors()

    def compare(self, first: list[Shape], second: list[Shape]) -> Array:
        return (unit(self._embed(first)) * unit(self._embed(second))).sum(1)

    def retrieve(self, queries: list[Shape], excluded: list[Array], count: int) -> Scored:
        cosines = unit(self._embed(queries)) @ self._vectors.T
        templates = _best(cosines, excluded, max(5 * count, _BY_VECTOR))
        return Scored(templates, np.take_along_axis(cosines, templates, 1), np.zeros(templates.shape, bool))


class EvidenceScorer:
    """A logistic model of the features in `evidence`. Its scores lie between 0 and 1."""

    knows_direction = True

    def __init__(self, inventory: Inventory, encoder: TextEncoder | None = None) -> None:
        self._inventory, self._encoder = inventory, encoder
        self.weights: dict[str, dict[str, float]] = read_json(WEIGHTS)["encoder" if encoder else "corpus"]
        self.prior = prior_features(inventory)

    def compare(self, first: list[Shape], second: list[Shape]) -> Array:
        meaning, straight, crossed = self.pair_features(first, second)
        is_crossed = np.array([a.is_reversed != b.is_reversed for a, b in zip(first, second, strict=True)])
        weights = self.weights["pairs"]
        slots = np.where(is_crossed[:, None], _logits(crossed, weights), _logits(straight, weights))
        return sigmoid(weights["bias"] + _logits(meaning, weights) + slots)[:, 0]

    def retrieve(self, queries: list[Shape], excluded: list[Array], count: int) -> Scored:
        templates, meaning, straight, crossed = self.candidate_features(queries, excluded, count)
        weights = self.weights["answers"]
        facing = _logits(straight, weights), _logits(crossed, weights) - _SWAP_MARGIN
        logits = weights["bias"] + _logits(meaning, weights) + np.maximum(*facing)
        return Scored(templates, sigmoid(logits), facing[1] > facing[0])

    def pair_features(self, first: list[Shape], second: list[Shape]) -> tuple[Features, Features, Features]:
        chosen = np.arange(len(second))[:, None]
        features = self._features(self._inventory.profile(first), self._inventory.profile(second), chosen)
        if self._encoder:
            features[0]["encoder"] = (self._encoded(first) * self._encoded(second)).sum(1, keepdims=True)
        return features

    def candidate_features(
        self, queries: list[Shape], excluded: list[Array], count: int
    ) -> tuple[Array, Features, Features, Features]:
        inventory, profiles = self._inventory, self._inventory.profile(queries)
        nearness = search_vectors(profiles, 1) @ inventory.search_vectors.T
        sources = [_best(nearness, excluded, max(4 * count, _BY_VECTOR)), self._by_pairs(profiles, excluded)]
        if self._encoder:
            cosines = self._encoded(queries) @ self._encoded_inventory[1].T
            sources.append(_best(cosines + self.prior["log_count"].astype(np.float32) / 2, excluded, _BY_ENCODER))
        templates = np.sort(np.hstack(sources))
        templates[:, 1:][templates[:, 1:] == templates[:, :-1]] = -1
        meaning, straight, crossed = self._features(profiles, inventory.profiles, templates)
        meaning |= {name: values[templates] for name, values in self.prior.items()}
        if self._encoder:
            meaning["encoder"] = np.take_along_axis(cosines, templates, 1)
        return templates, meaning, straight, crossed

    def _by_pairs(self, profiles: Profiles, excluded: list[Array]) -> Array:
        query, partner, shared = self._inventory.partners(profiles.template)
        bars = pair_keys(np.repeat(np.arange(len(excluded)), list(map(len, excluded))), np.concatenate(excluded))
        is_allowed = ~look_up(bars, np.ones(len(bars), bool), pair_keys(query, partner))
        query, partner, shared = query[is_allowed], partner[is_allowed], shared[is_allowed]
        partner = partner[np.lexsort((-shared / np.sqrt(self._inventory.count[partner]), query))]
        rank = np.arange(len(query)) - query.searchsorted(query)
        kept = rank < _BY_PAIRS
        found = np.full((len(excluded), _BY_PAIRS), -1)
        found[query[kept], rank[kept]] = partner[kept]
        return found

    def _features(self, first: Profiles, second: Profiles, chosen: Array) -> tuple[Features, Features, Features]:
        return meaning_features(self._inventory, first, second, chosen), *slot_features(
            self._inventory, first, second, chosen
        )

    @cached_property
    def _encoded_inventory(self) -> tuple[Array, Array]:
        """Its mean, and its vectors less that mean. Centring makes the cosines of different encoders alike."""
        assert self._encoder
        vectors = self._encoder.encode_inventory(
            [self._inventory.text(template) for template in range(len(self._inventory))]
        )
        return vectors.mean(0), unit(vectors - vectors.mean(0))

    def _encoded(self, shapes: list[Shape]) -> Array:
        assert self._encoder
        texts = [self._inventory.lexicon.language.join(word.text for word in shape.words) for shape in shapes]
        return unit(self._encoder.encode(texts) - self._encoded_inventory[0])


def _logits(features: Features, weights: dict[str, float]) -> Array:
    return np.asarray(sum(np.float32(weights[name]) * values for name, values in features.items()))
