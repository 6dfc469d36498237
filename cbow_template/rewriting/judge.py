"""The probability that a changed sentence is grammatical and means the same. `fitting/rewrite_judge.py` fits it."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..arrays.head import Head
from ..arrays.vectors import sigmoid
from ..languages.close_words import UNLISTED, Closeness, Frame
from ..languages.grammar import FORMS_OF
from ..languages.query import tokenise
from ..languages.relation import Relation
from ..storage.atomic import read_json
from ..substitutes.evidence import Evidence
from ..substitutes.sense_features import Features
from ..text.tokens import Kind
from .changes import Change

WEIGHTS = "judge.json"
_PRIOR_COUNT = 3.0  # keeps a rare word's few neighbours from saying much
_TERM_COUNT, _TERM_SHARE = 5, 0.1  # of a word's uses, beside one neighbour


class _Edges(NamedTuple):
    """The rows of the words at a change's two ends, and of those outside them."""

    outer_left: Array
    left: Array
    old_first: Array
    old_last: Array
    new_first: Array
    new_last: Array
    right: Array
    outer_right: Array


class Judge:
    def __init__(self, evidence: Evidence) -> None:
        self._lexicon, self._index = evidence.lexicon, evidence.index
        self._rewording = self._lexicon.language.rewording()
        self._rows = lru_cache(1 << 16)(self._find_rows)
        self._entry = lru_cache(1 << 16)(self._find_entry)

    def scores(self, changes: list[Change]) -> Array:
        if not changes:
            return np.zeros(0)
        features = self.describe(changes)
        scores = sigmoid(self._head.margins(list(features), np.array(list(features.values()), np.float32).T))
        return scores * ~(self._is_opposite(changes) | self._breaks_term(changes))

    def _breaks_term(self, changes: list[Change]) -> Array:
        """A collection's own terms, such as "simply supported", are too rare among the labels to be learnt."""
        edges, store = self._all_edges(changes), self._lexicon.store
        found = np.zeros(len(changes), bool)
        for old, new, neighbour, seen in [
            (edges.old_first, edges.new_first, edges.left, lambda word: self._index.count(edges.left, word)),
            (edges.old_last, edges.new_last, edges.right, lambda word: self._index.count(word, edges.right)),
        ]:
            is_term = seen(old) >= np.maximum(_TERM_COUNT, _TERM_SHARE * store.word_count[old])
            found |= is_term & (store.word_kind[neighbour] >= Kind.WORD) & (seen(new) == 0)
        return found & [change.site.kind != Kind.VERB for change in changes]

    def _all_edges(self, changes: list[Change]) -> _Edges:
        return _Edges(*np.array(list(map(self._edges, changes))).T)

    def _is_opposite(self, changes: list[Change]) -> Array:
        """Too few are proposed for a weight to be learnt, and each would turn the meaning round."""
        is_opposite = self._lexicon.relations(*self._entries(changes))[:, Relation.OPPOSITE] > 0
        return is_opposite & [
            not (c.construction or c.wording.is_swapped) and c.listing.closeness < Closeness.USUAL for c in changes
        ]

    def _entries(self, changes: list[Change]) -> tuple[Array, Array]:
        """Of the old words and of the new."""
        old = [self._entry(change.site.lemma, change.site.kind) for change in changes]
        return np.array(old), np.array([self._entry(change.wording.lemma, change.site.kind) for change in changes])

    @cached_property
    def _head(self) -> Head:
        return Head.from_json(read_json(self._lexicon.language.weights / WEIGHTS)["head"])

    def describe(self, changes: list[Change]) -> Features:
        """A construction keeps its words, so the evidence on words is zero for it."""
        names = [change.construction.name if change.construction else "" for change in changes]
        is_reworded = np.array(names) == ""
        of_words = self._origins(changes) | self._meanings(changes) | self._neighbours(changes)
        features = {name: values * is_reworded for name, values in of_words.items()}
        features |= {name: np.array(names) == name for name in self._rewording.construction_names}
        features["construction"] = ~is_reworded
        features["construction_attested"] = np.array(list(map(self._attested, changes)))
        features["doubt"] = np.array([1 - change.sentence.words[change.site.head].confidence for change in changes])
        return features

    def _origins(self, changes: list[Change]) -> Features:
        closeness, rank = np.array([change.listing for change in changes]).T
        template = np.array([change.template.score if change.template else 0 for change in changes])
        kinds = np.array([change.site.kind for change in changes])
        is_sure, table = closeness >= Closeness.CUED, self._rewording.close_words
        features = {level.name.lower(): closeness == level for level in Closeness if level}
        features |= {f"is_{kind.name.lower()}": kinds == kind for kind in FORMS_OF}
        return features | {
            "rank": np.log1p(rank),
            "template": template,
            "template_unless_sure": template**2 * ~is_sure,
            "passed_over": np.array([(c.site.lemma, c.site.kind) in table for c in changes]) & (closeness == 0),
            "listed_back": np.array([self._is_listed_back(change) for change in changes]),
            "swapped": np.array([change.wording.is_swapped for change in changes]),
            "passive_site": np.array([change.site.is_passive for change in changes]),
            "intransitive": np.array([change.site.frame == Frame.INTRANSITIVE for change in changes]),
            "phrase_site": np.array([len(change.site.span) > 1 for change in changes]),
            "phrase_wording": np.array([len(self._rows(change.wording.lemma)) > 1 for change in changes]),
            "one_character": np.array([min(len(c.wording.lemma), len(c.site.lemma)) == 1 for c in changes]),
        }

    def _is_listed_back(self, change: Change) -> bool:
        listed = self._rewording.close_words.of(change.wording.lemma, change.site.kind)
        return listed.get(change.site.lemma, UNLISTED).closeness >= Closeness.USUAL

    def _meanings(self, changes: list[Change]) -> Features:
        lexicon, (old, new) = self._lexicon, self._entries(changes)
        relations = lexicon.relations(old, new)
        return {
            "cosine": np.einsum("ij,ij->i", lexicon.vectors[old], lexicon.vectors[new]),
            "meaning": np.einsum("ij,ij->i", lexicon.meanings[old], lexicon.meanings[new]),
            "synonym": relations[:, Relation.SYNONYM] ** 0.5,
            "senses": np.log1p(lexicon.senses.sizes(old)),
            "usual_senses": np.log1p(lexicon.senses.sizes(old))
            * [c.listing.closeness == Closeness.USUAL for c in changes],
            "new_senses": np.log1p(lexicon.senses.sizes(new)),
        }

    def _find_entry(self, lemma: str, kind: Kind) -> int:
        """Of the whole phrase, or else of its rarest word."""
        if entry := self._lexicon.entry(lemma, kind):
            return entry
        row = max(self._rows(lemma))
        return int(self._lexicon.word_readings[row][0][0]) if row > 0 else 0

    def _find_rows(self, text: str) -> list[int]:
        return [self._lexicon.word_ids.get(token.word, -1) for token in tokenise(text, self._lexicon.language)]

    def _edges(self, change: Change) -> tuple[int, ...]:
        words, edit = change.sentence.words, change.edits[0]
        rows = [-1, 0, *(word.row for word in words), 0, -1]
        inside = [place + 2 for place in change.site.span if edit.start <= words[place].start < edit.end]
        if change.wording.is_swapped or change.construction or not inside:
            return (-1,) * len(_Edges._fields)
        start, last, new = inside[0], inside[-1], self._rows(edit.text.lower())
        return (
            rows[start - 2],
            rows[start - 1],
            rows[start],
            rows[last],
            new[0],
            new[-1],
            rows[last + 1],
            rows[last + 2],
        )

    def _neighbours(self, changes: list[Change]) -> Features:
        """A word that its neighbours expect, and whose substitute they do not, is part of a set phrase."""
        edges, count = self._all_edges(changes), self._index.count
        left, right = edges.left, edges.right
        counts = self._lexicon.store.word_count
        features = {}
        for side, old, new, seen in [
            ("left", edges.old_first, edges.new_first, lambda word: count(left, word)),
            ("right", edges.old_last, edges.new_last, lambda word: count(word, right)),
            ("far_left", edges.old_first, edges.new_first, lambda word: count(edges.outer_left, left, word)),
            ("far_right", edges.old_last, edges.new_last, lambda word: count(word, right, edges.outer_right)),
        ]:
            # How often the new word would stand there, if it were used as the old one is.
            expected = seen(old) * (counts[new] * (new > 0)) / np.maximum(counts[old], 1)
            ratio = np.log((seen(new) + _PRIOR_COUNT) / (expected + _PRIOR_COUNT))
            features[f"{side}_shortfall"], features[f"{side}_seen"] = np.minimum(ratio, 0), seen(new) > 0
        rarity = np.log(
            (counts[edges.new_first] * (edges.new_first > 0) + 20)
            / (counts[edges.old_first] * (edges.old_first > 0) + 20)
        )
        return features | {"rarer": np.minimum(rarity, 0)}

    def _attested(self, change: Change) -> float:
        """How much more often than by chance the corpus uses a word in this construction, as a log."""
        if not change.construction:
            return 0.0
        rows = np.array([self._lexicon.word_ids.get(word, -1) for word in change.construction.probe[:3]])
        if len(rows) < 2 or rows.min() < 0:
            return 0.0
        store = self._lexicon.store
        expected = store.token_count * np.prod(store.word_count[rows] / store.token_count)
        return float(np.clip(np.log((self._index.count(*rows[:, None])[0] + 1) / (expected + 1)), -2, 2))
