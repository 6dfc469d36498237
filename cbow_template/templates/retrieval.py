"""Find the few templates of an inventory that are worth scoring for a query."""

import numpy as np

from ..arrays import Array
from ..arrays.keys import look_up, pair_keys
from ..arrays.vectors import top, unit
from ..batching import attempt
from ..errors import CbowError
from ..storage.folders import Folder, FolderWriter
from .embedding import UNDIRECTED, Embedding, Encodings
from .inventory import Inventory
from .profiles import Profiles, search_vectors
from .wordings import Wordings, describe

_CORPUS_AXES, _CORPUS_WEIGHT = 48, 0.6
_HEAD_START = 0.015  # for each factor of e in a template's count
_FRAGMENT_HANDICAP = 0.15
_BY_PAIRS = 8
_TEXTS_AT_ONCE = 4096
_TEMPLATES_AT_ONCE = 1024  # so that their products are still in the cache when they are added
_LOWEST = np.finfo(np.float32).min


def best_places(scores: Array, excluded: list[Array], count: int) -> Array:
    """Each row's highest places that are not excluded, or -1. `scores` is [queries, templates]."""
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


def write_answers(inventory: Inventory, embedding: Embedding, out: FolderWriter) -> None:
    """Each wording is read as a query would be, so that a pair has one score, whichever command asks."""
    texts = inventory.folder.strings("texts").tolist()
    parsed = {text: attempt(inventory.parse, text) for text in dict.fromkeys(texts)}
    shapes = {text: shape for text, shape in parsed.items() if not isinstance(shape, CbowError)}
    if not shapes:
        raise CbowError("This run's corpus has no template that can be read on its own.")
    place = {text: place for place, text in enumerate(shapes)}
    places = np.array([place.get(text, -1) for text in texts], np.int32).reshape(-1, 2)
    out.append("places", places)
    distinct = list(shapes.values())
    for start in range(0, len(distinct), _TEXTS_AT_ONCE):
        part = distinct[start : start + _TEXTS_AT_ONCE]
        out.append_columns("wordings", [describe(part, inventory.profile(part), inventory)._asdict()])
        out.append_columns(
            "encodings", [embedding.encode(embedding.vocabulary.bags(part, inventory.lexicon))._asdict()]
        )

    corpus = inventory.search_vectors[:, :-1]
    axes = np.linalg.eigh(corpus.T @ corpus)[1][:, -_CORPUS_AXES:]
    prior = _HEAD_START * np.log(inventory.count) - _FRAGMENT_HANDICAP * ~inventory.is_finite
    shipped = out.mapped("encodings.vectors")[places[:, 0]]
    out.append("axes", axes)
    out.append("undirected", np.column_stack([shipped[:, :UNDIRECTED], unit(corpus @ axes), prior]), np.float32)
    out.append("directed", shipped[:, UNDIRECTED:])


class Answers:
    """The inventory's templates, ready to be found and scored."""

    def __init__(self, inventory: Inventory, folder: Folder) -> None:
        self._inventory = inventory
        self.places = folder.array("places")  # [templates, 2] of its past and its present wording, or -1
        self.wordings = Wordings(*(folder.array(f"wordings.{name}") for name in Wordings._fields))
        self.encodings = Encodings(*(folder.array(f"encodings.{name}") for name in Encodings._fields))
        self._axes, self._undirected, self._directed = map(folder.array, ("axes", "undirected", "directed"))

    def candidates(self, profiles: Profiles, encodings: Encodings, excluded: list[Array], count: int) -> Array:
        """[queries, candidates], with -1 in empty places. A converse is as near as a synonym."""
        corpus = _CORPUS_WEIGHT * unit(search_vectors(profiles, 0)[:, :-1] @ self._axes)
        ones = np.ones(len(corpus), np.float32)
        undirected = np.column_stack([encodings.vectors[:, :UNDIRECTED], corpus, ones])
        directed = encodings.vectors[:, UNDIRECTED:].copy()
        nearness = np.empty((len(corpus), len(self.places)), np.float32)
        for start in range(0, len(self.places), _TEMPLATES_AT_ONCE):
            block = slice(start, start + _TEMPLATES_AT_ONCE)
            either_way = np.abs(directed @ self._directed[block].T)
            np.add(undirected @ self._undirected[block].T, either_way, out=nearness[:, block])
        templates = np.sort(np.hstack([best_places(nearness, excluded, count), self._by_pairs(profiles, excluded)]))
        templates[:, 1:][templates[:, 1:] == templates[:, :-1]] = -1
        return templates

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
