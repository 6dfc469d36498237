"""Two ways to judge templates: a cosine, and a weighing of all the evidence."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Array
from ..arrays.vectors import sigmoid, unit
from ..languages.grammar import Shape
from ..storage.folders import Folder, FolderWriter
from . import features
from .embedding import Encodings
from .features import all_evidence, stacked
from .inventory import Inventory
from .profiles import input_means
from .retrieval import Answers, best_places, write_answers
from .weights import Weights
from .wordings import Wordings, describe

_LEAST_CANDIDATES = 40

Derive = Callable[[str, int, Callable[[FolderWriter], None]], Folder]  # keeps an index, by its name and version


class Scored(NamedTuple):
    """Each is [queries, candidates]. A candidate of -1 is an empty place."""

    templates: Array
    scores: Array
    is_swapped: Array


class Scorer(Protocol):
    def compare(self, first: list[Shape], second: list[Shape]) -> Array:
        """How well each second can stand for its first, with X and Y staying where they are."""

    def retrieve(self, queries: list[Shape], excluded: list[Array], count: int) -> Scored:
        """Likely answers to each query from the inventory, but none of its excluded ones."""


class CosineScorer:
    """The paper's method, for any function from templates to vectors."""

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
        templates = best_places(cosines, excluded, max(5 * count, _LEAST_CANDIDATES))
        return Scored(templates, np.take_along_axis(cosines, templates, 1), np.zeros(templates.shape, bool))


class EvidenceScorer:
    """A small network over `features`. Its score is the probability that one template can stand for the other."""

    def __init__(self, inventory: Inventory, weights: Weights, derive: Derive) -> None:
        self._inventory, self._weights, self._derive = inventory, weights, derive

    def compare(self, first: list[Shape], second: list[Shape]) -> Array:
        ours, theirs = (
            (describe(shapes, self._inventory.profile(shapes), self._inventory), self._encode(shapes))
            for shapes in (first, second)
        )
        straight, crossed = self._margins(ours, theirs, np.arange(len(second))[:, None])
        is_crossed = np.array([a.is_reversed != b.is_reversed for a, b in zip(first, second, strict=True)])
        return sigmoid(np.where(is_crossed, crossed[:, 0], straight[:, 0]))

    def retrieve(self, queries: list[Shape], excluded: list[Array], count: int) -> Scored:
        answers, profiles, encodings = self._answers, self._inventory.profile(queries), self._encode(queries)
        templates = answers.candidates(profiles, encodings, excluded, max(4 * count, _LEAST_CANDIDATES))
        places = answers.places[templates, np.array([[int(query.is_present)] for query in queries])]
        ours = describe(queries, profiles, self._inventory), encodings
        straight, crossed = self._margins(ours, (answers.wordings, answers.encodings), places)
        return Scored(np.where(places >= 0, templates, -1), sigmoid(np.maximum(straight, crossed)), crossed > straight)

    def _encode(self, shapes: list[Shape]) -> Encodings:
        embedding = self._weights.embedding
        return embedding.encode(embedding.vocabulary.bags(shapes, self._inventory.lexicon))

    def _margins(
        self, ours: tuple[Wordings, Encodings], theirs: tuple[Wordings, Encodings], chosen: Array
    ) -> list[Array]:
        """With X and Y in place, and exchanged."""
        facings = all_evidence(self._inventory, self._weights.embedding, ours, theirs, chosen)
        return [self._weights.head.margins(list(facing), stacked(facing)).reshape(chosen.shape) for facing in facings]

    @cached_property
    def _answers(self) -> Answers:
        inventory, embedding = self._inventory, self._weights.embedding
        name = f"templates-{embedding.checksum:08x}"
        return Answers(
            inventory, self._derive(name, features.VERSION, lambda out: write_answers(inventory, embedding, out))
        )
