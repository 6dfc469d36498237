"""Answers to template queries: the nearest ones, without repeats, each with its evidence."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Any

import numpy as np

from ..arrays import Array
from ..languages.grammar import Shape, Voice
from ..text.tokens import Kind
from .inventory import Inventory
from .scorers import Scored, Scorer

QUERIES_AT_ONCE = 128
_MIRROR_ODDS = 0.4  # an answer in the other voice comes a little after the answer itself

_Found = tuple[int, float, bool]  # a template, its score, and whether it is swapped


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
        self._holding = lru_cache(1 << 12)(self._find_holding)

    def similarity(self, first: list[Shape], second: list[Shape]) -> list[float]:
        parts = (slice(start, start + QUERIES_AT_ONCE) for start in range(0, len(first), QUERIES_AT_ONCE))
        return [score for part in parts for score in self.scorer.compare(first[part], second[part]).tolist()]

    def nearest(self, queries: list[Shape], count: int, same_words: bool = False) -> Iterator[list[Template]]:
        for start in range(0, len(queries), QUERIES_AT_ONCE):
            batch = queries[start : start + QUERIES_AT_ONCE]
            scored = self.scorer.retrieve(batch, [self.excluded(query, same_words) for query in batch], count)
            if self.scorer.knows_direction:
                scored = self._without_acts(batch, scored)
            order = np.argsort(np.where(scored.templates >= 0, -scored.scores, np.inf), 1, kind="stable")
            heads = scored.templates if same_words else self.inventory.profiles.entries[scored.templates, 0]
            owns = [self.inventory.numbers.get(query.key, -1) for query in batch]
            columns = (np.take_along_axis(column, order, 1) for column in (heads, *scored))
            # Few rows are read to their end, and a memoryview makes only the numbers that are read.
            ranked = (zip(*(column.data for column in row), strict=True) for row in zip(*columns, strict=True))
            yield from self._answers(
                batch, owns, [self._distinct(*row, count) for row in zip(owns, ranked, strict=True)]
            )

    def _without_acts(self, queries: list[Shape], scored: Scored) -> Scored:
        """Whoever founded a firm was not "the founding of" it, though the thesaurus ties the two words closely."""
        voices = np.array([query.voice for query in queries])[:, None]
        doer_comes_first = voices == np.where(scored.is_swapped, Voice.BY, Voice.ACTIVE)
        is_wrong = doer_comes_first & self.inventory.names_an_act[scored.templates]
        return scored._replace(templates=np.where(is_wrong, -1, scored.templates))

    def _distinct(self, own: int, ranked: Iterator[tuple[Any, ...]], count: int) -> list[_Found]:
        """The best template for each head word, and then that template in the other voice."""
        best: dict[int, _Found] = {}
        for head, template, score, is_swapped in ranked:
            if template < 0 or len(best) == count:
                break
            if template != own and head not in best:
                best[head] = template, score, is_swapped
        found = {answer[0]: answer for answer in best.values()}
        mirrors = self.inventory.mirror.data
        for template, score, is_swapped in best.values() if self.scorer.knows_direction else ():
            if (mirror := mirrors[template]) not in (-1, own):
                lowered = _MIRROR_ODDS * score / (1 - (1 - _MIRROR_ODDS) * score)
                found.setdefault(mirror, (mirror, lowered, not is_swapped))
        return sorted(found.values(), key=itemgetter(1), reverse=True)[:count]

    def _answers(self, queries: list[Shape], owns: list[int], found: list[list[_Found]]) -> Iterator[list[Template]]:
        inventory = self.inventory
        templates = np.array([answer[0] for row in found for answer in row], np.int64)
        is_swapped = np.array([answer[2] for row in found for answer in row], bool)
        shared = inventory.shared_pairs(np.repeat(owns, list(map(len, found))), templates, is_swapped)
        evidence = zip(inventory.count[templates].tolist(), shared, strict=True)
        for query, row in zip(queries, found, strict=True):
            yield [
                Template(
                    inventory.text(template, query.is_present),
                    round(score, 4),
                    count,
                    swapped != query.is_reversed,
                    inventory.example(template, query.is_present),
                    [pair[::-1] for pair in pairs] if query.is_reversed else pairs,
                )
                for (template, score, swapped), (count, pairs) in zip(row, evidence, strict=False)
            ]

    def excluded(self, query: Shape, same_words: bool = False) -> Array:
        """The templates that hold the query's most informative word, or "re" and that word, in order."""
        if same_words:
            return np.zeros(0, np.int64)
        return self._holding(min(query.entries, key=self.inventory.lexicon.count.__getitem__))

    def _find_holding(self, rarest: int) -> Array:
        lexicon = self.inventory.lexicon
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
