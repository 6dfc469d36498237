"""Whole queries: the template is swapped, and the words outside it may be too."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays.vectors import sigmoid
from ..errors import CbowError
from ..languages.grammar import Role
from ..substitutes.substituter import Substituter, distinct
from ..substitutes.target import WordQuery
from ..templates.finder import Finder, Template
from ..text.edits import Edit, apply, cased_like
from ..text.tokens import Kind
from .clauses import Clause, find_clause
from .conjugation import Conjugator

_OPEN_ROLES = (Role.ADVERB, Role.ADJECTIVE, Role.NOUN, Role.NOUN_OR_VERB, Role.VERB)
_WORDS_TRIED = 6
_SPARE_TEMPLATES = 10  # some cannot be put into a given clause
_LOWEST_SHARE = 0.15  # of the best score
_CASES = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}


@dataclass(frozen=True)
class Rewrite:
    text: str
    score: float  # the template's, times the substitute's if there is one
    template: str  # the one put in, as the inventory has it
    swapped: bool
    substitutes: dict[str, str]  # words outside the template, and what took their place


class Paraphraser:
    def __init__(self, finder: Finder, substituter: Substituter) -> None:
        self._finder, self._substituter = finder, substituter
        self._language = finder.inventory.lexicon.language

    def split(self, text: str) -> Clause:
        return find_clause(text, self._finder.inventory)

    def rewrite(self, clauses: list[Clause], count: int) -> Iterator[list[Rewrite]]:
        answers = self._finder.nearest([clause.shape for clause in clauses], count + _SPARE_TEMPLATES)
        for clause, templates in zip(clauses, answers, strict=True):
            found: dict[str, Rewrite] = {}
            for rewrite in sorted(self._rewrites(clause, templates), key=lambda rewrite: -rewrite.score):
                found.setdefault(rewrite.text, rewrite)
            found.pop(clause.text, None)
            ranked = list(found.values())[:count]
            yield [rewrite for rewrite in ranked if rewrite.score >= _LOWEST_SHARE * ranked[0].score]

    def _rewrites(self, clause: Clause, templates: list[Template]) -> Iterator[Rewrite]:
        conjugator = Conjugator(clause, self._finder.inventory.grammar)
        is_first = True
        for template in templates:
            pieces = conjugator.pieces(template.text, template.swapped)
            if pieces is None:
                continue
            edits = [
                self._language.replace(clause.text, clause.tokens[start].start, clause.tokens[end - 1].end, text)
                for start, end, text in pieces
            ]
            if template.swapped:
                yield Rewrite(
                    apply(clause.text, edits + self._exchange(clause)), template.score, template.text, True, {}
                )
                continue
            yield Rewrite(apply(clause.text, edits), template.score, template.text, False, {})
            for score, changes in self._substitutes(clause) if is_first else ():
                substitutes = {clause.text[changes[0].start : changes[0].end]: changes[0].text}
                yield Rewrite(
                    apply(clause.text, edits + changes),
                    round(template.score * score, 4),
                    template.text,
                    False,
                    substitutes,
                )
            is_first = False

    def _exchange(self, clause: Clause) -> list[Edit]:
        assert clause.slots
        (x_start, x_end), (y_start, y_end) = spans = [
            (clause.tokens[s.start].start, clause.tokens[s.stop - 1].end) for s in clause.slots
        ]
        x, y = (clause.text[start:end] for start, end in spans)
        if self._language.code == "en":
            has_capital = x[0].isupper()
            x = (
                x
                if clause.roles[clause.slots[0].start] == Role.NAME or x.isupper() and len(x) > 1
                else x[0].lower() + x[1:]
            )
            x, y = _CASES.get(x, x), next((subject for subject, case in _CASES.items() if case == y), y)
            if y == "i" or (has_capital and clause.roles[clause.slots[1].start] not in (Role.NAME, Role.RARE)):
                y = cased_like(y, "A")
        return [Edit(x_start, x_end, y), Edit(y_start, y_end, x)]

    def _substitutes(self, clause: Clause) -> Iterator[tuple[float, list[Edit]]]:
        """The best validated substitute of each plain word outside the template."""
        roles = [Role.BOUNDARY, *clause.roles, Role.BOUNDARY]
        places = [
            place
            for place, role in enumerate(clause.roles)
            if role in _OPEN_ROLES
            and clause.tokens[place].kind != Kind.NAME
            and place not in clause.template
            and not roles[place] == Role.NAME == roles[place + 2]
        ]
        for token in (clause.tokens[place] for place in places[:_WORDS_TRIED]):
            try:
                table, margins = self._substituter.judge(WordQuery(clause.text, None, token.start, token.end))
            except CbowError:  # a word with no substitutes stays
                continue
            for row in distinct(table, np.argsort(-margins), 1):
                if margins[row] > 0:
                    yield float(sigmoid(margins[row])), table.target.edits(table.lemmas[row])
