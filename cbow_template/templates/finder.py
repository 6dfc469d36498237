"""Answers to template queries: the nearest ones, without repeats, each with its evidence."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..storage import Array
from ..text.tokens import Kind
from .inventory import Inventory
from .scorers import Scorer
from .shape import Shape

QUERIES_AT_ONCE = 128
_MIRROR_ODDS = 0.4  # an answer in the other voice comes a little after the answer itself


@dataclass(frozen=True)
class Template:
    text: str
    score: float
    count: int
    swapped: bool  # X and Y change places
    example: str
    shared_pairs: list[tuple[str, str]]  # X and Y of the query, which both templates join in the corpus


class Finder:
    def __init__(self, inventory: Inventory, scorer: Scorer) -> None:
        self.inventory, self.scorer = inventory, scorer

    def similarity(self, first: list[Shape], second: list[Shape]) -> list[float]:
        parts = (slice(start, start + QUERIES_AT_ONCE) for start in range(0, len(first), QUERIES_AT_ONCE))
        return [score for part in parts for score in self.scorer.compare(first[part], second[part]).tolist()]

    def nearest(self, queries: list[Shape], count: int, same_words: bool = False) -> Iterator[list[Template]]:
        for start in range(0, len(queries), QUERIES_AT_ONCE):
            batch = queries[start : start + QUERIES_AT_ONCE]
            scored = self.scorer.retrieve(batch, [self.barred(query, same_words) for query in batch], count)
            order = np.argsort(np.where(scored.templates >= 0, -scored.scores, np.inf), 1, kind="stable")
            heads = scored.templates if same_words else self.inventory.profiles.entries[scored.templates, 0]
            columns = (np.take_along_axis(column, order, 1).tolist() for column in (heads, *scored))
            for query, *row in zip(batch, *columns, strict=True):
                own = self.inventory.numbers.get(query.key, -1)
                yield [self._answer(query, own, *found) for found in self._distinct(own, zip(*row, strict=True), count)]

    def _distinct(
        self, own: int, ranked: Iterator[tuple[int, int, float, bool]], count: int
    ) -> list[tuple[int, float, bool]]:
        """The best template for each head word, and then that template in the other voice."""
        best: dict[int, tuple[int, float, bool]] = {}
        for head, template, score, is_swapped in ranked:
            if template < 0 or len(best) == count:
                break
            if template != own:
                best.setdefault(head, (template, score, is_swapped))
        found = {answer[0]: answer for answer in best.values()}
        for template, score, is_swapped in best.values() if self.scorer.knows_direction else ():
            if (mirror := int(self.inventory.mirror[template])) not in (-1, own):
                lowered = _MIRROR_ODDS * score / (1 - (1 - _MIRROR_ODDS) * score)
                found.setdefault(mirror, (mirror, lowered, not is_swapped))
        return sorted(found.values(), key=lambda answer: -answer[1])[:count]

    def _answer(self, query: Shape, own: int, template: int, score: float, is_swapped: bool) -> Template:
        inventory = self.inventory
        pairs = inventory.shared_pairs(own, template, is_swapped)
        return Template(
            inventory.text(template, query.is_present),
            round(score, 4),
            int(inventory.count[template]),
            is_swapped != query.is_reversed,
            inventory.example(template, query.is_present),
            [pair[::-1] for pair in pairs] if query.is_reversed else pairs,
        )

    def barred(self, query: Shape, same_words: bool = False) -> Array:
        """The templates that hold the query's most telling word, or "re" and that word, in order."""
        if same_words:
            return np.zeros(0, np.int64)
        lexicon = self.inventory.lexicon
        rarest = min(query.entries, key=lexicon.count.__getitem__)
        entries, templates = self._by_entry
        again = (lexicon.entry(prefix + lexicon.lemmas[rarest], Kind.VERB) for prefix in ("re", "re-"))
        found = [
            templates[slice(*entries.searchsorted(np.array([entry, entry + 1], np.int32)))]
            for entry in (*lexicon.namesakes(rarest), *filter(None, again))
        ]
        return np.sort(np.concatenate(found))

    @cached_property
    def _by_entry(self) -> tuple[Array, Array]:
        return self.inventory.folder.array("by_entry.entry"), self.inventory.folder.array("by_entry.template")
