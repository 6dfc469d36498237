"""Answers to template queries: the nearest ones, without repeats, each with its evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any

import numpy as np

from ..arrays import Array
from ..languages.grammar import Shape
from ..text.tokens import Kind
from .inventory import Inventory
from .scorers import Scorer
from .second_look import Claim, SecondLook

QUERIES_AT_ONCE = 128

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
    def __init__(self, inventory: Inventory, scorer: Scorer, second_looks: Sequence[SecondLook] = ()) -> None:
        self.inventory, self.scorer, self._second_looks = inventory, scorer, second_looks
        self._holding = lru_cache(1 << 12)(self._find_holding)

    def similarity(self, first: list[Shape], second: list[Shape]) -> list[float]:
        parts = (slice(start, start + QUERIES_AT_ONCE) for start in range(0, len(first), QUERIES_AT_ONCE))
        scores = [score for part in parts for score in self.scorer.compare(first[part], second[part]).tolist()]
        for look in self._second_looks:
            claims = [
                Claim(self._text(a), self._text(b), a.is_reversed != b.is_reversed)
                for a, b in zip(first, second, strict=True)
            ]
            scores = look.rescore(claims, scores)
        return scores

    def nearest(self, queries: list[Shape], count: int, same_words: bool = False) -> Iterator[list[Template]]:
        for start in range(0, len(queries), QUERIES_AT_ONCE):
            batch = queries[start : start + QUERIES_AT_ONCE]
            scored = self.scorer.retrieve(batch, [self._excluded(query, same_words) for query in batch], count)
            order = np.argsort(np.where(scored.templates >= 0, -scored.scores, np.inf), 1, kind="stable")
            heads = scored.templates if same_words else self.inventory.profiles.phrase[scored.templates]
            owns = [self.inventory.numbers.get(query.key, -1) for query in batch]
            columns = (np.take_along_axis(column, order, 1) for column in (heads, *scored))
            # Few rows are read to their end, and a memoryview makes only the numbers that are read.
            ranked = (zip(*(column.data for column in row), strict=True) for row in zip(*columns, strict=True))
            found = [_distinct(*row, count) for row in zip(owns, ranked, strict=True)]
            yield from self.look_again(batch, list(self._answers(batch, owns, found)))

    def without_second_looks(self) -> "Finder":
        return Finder(self.inventory, self.scorer)

    def look_again(self, queries: list[Shape], answers: list[list[Template]]) -> list[list[Template]]:
        """The same answers, scored and ordered with the evidence of the pretrained models, if any were named."""
        for look in self._second_looks:
            claims = [
                Claim(self._text(query), answer.text, answer.swapped != query.is_reversed)
                for query, row in zip(queries, answers, strict=True)
                for answer in row
            ]
            scores = iter(look.rescore(claims, [answer.score for row in answers for answer in row]))
            rescored = ([replace(answer, score=round(next(scores), 4)) for answer in row] for row in answers)
            answers = [sorted(row, key=attrgetter("score"), reverse=True) for row in rescored]
        return answers

    def _text(self, shape: Shape) -> str:
        return self.inventory.lexicon.language.join(word.text for word in shape.words)

    def _answers(self, queries: list[Shape], owns: list[int], found: list[list[_Found]]) -> Iterator[list[Template]]:
        inventory = self.inventory
        templates = np.array([answer[0] for row in found for answer in row], np.int64)
        is_swapped = np.array([answer[2] for row in found for answer in row], bool)
        shared = inventory.shared_pairs(np.repeat(owns, list(map(len, found))), templates, is_swapped)
        evidence = zip(inventory.count[templates].tolist(), shared, strict=True)
        for query, row in zip(queries, found, strict=True):
            answers = [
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
            # The corpus may hold one Chinese text under two segmentations, and so under two templates.
            seen, distinct = {(self._text(query), False), (self._text(query), True)}, []
            for answer in answers:
                if (answer.text, answer.swapped) not in seen:
                    seen.add((answer.text, answer.swapped))
                    distinct.append(answer)
            yield distinct

    def _excluded(self, query: Shape, same_words: bool) -> Array:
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


def _distinct(own: int, ranked: Iterator[tuple[Any, ...]], count: int) -> list[_Found]:
    """The best template for each head word, with X and Y in place and with them exchanged."""
    best: dict[tuple[int, bool], _Found] = {}
    for head, template, score, is_swapped in ranked:
        if template < 0 or len(best) == count:
            break
        if template != own:
            best.setdefault((head, is_swapped), (template, score, is_swapped))
    return list(best.values())
