"""Turn a query into weighted terms: rank the run's own documents well, then find terms that reproduce that ranking."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..storage.folders import read_json
from ..terms.glossary import Glossary
from .candidates import Candidates, Matches
from .collection import Collection
from .distillation import feedback_stems, fit_weights
from .engines import Expansion, Term, within_clause_limit
from .other_names import other_names, other_scripts
from .own_words import Query, parse
from .relevance import features
from .semantic import SemanticSearch

WEIGHTS = Path(__file__).with_name("weights.json")
_LEAST_WEIGHT = 0.02  # of an added term


class Examined(NamedTuple):
    candidates: Candidates
    features: dict[str, Array]


class Expander:
    def __init__(
        self, collection: Collection, glossary: Glossary | None = None, semantic: SemanticSearch | None = None
    ) -> None:
        self.collection, self.glossary, self.semantic = collection, glossary, semantic
        self.weights: dict[str, float] = read_json(WEIGHTS)["with encoder" if semantic else "alone"]

    def expand(self, text: str) -> Expansion:
        query = parse(text, self.collection)
        return self.terms(query, self.examine(query), self.weights)

    def examine(self, query: Query) -> Examined | None:
        """None if the documents hold no word of the query that could tell its subject."""
        matches = Matches.of(query, self.collection)
        documents = matches.best(self.collection)
        if not len(documents) or self.collection.is_function[query.stems].all():
            return None
        encoded: dict[str, Array] = {}
        if self.semantic:
            documents, encoded = self.semantic.examine(query.text, documents, matches.scores)
        candidates = Candidates(documents, self.collection)
        return Examined(candidates, features(query, matches, candidates, encoded))

    def terms(self, query: Query, examined: Examined | None, weights: dict[str, float]) -> Expansion:
        fitted: dict[int, float] = {}
        if examined:
            relevance = np.sum([weight * examined.features[name] for name, weight in weights.items()], 0)
            added = feedback_stems(query, examined.candidates, relevance)
            stems, prior = np.r_[query.stems, added], np.r_[query.weights, np.zeros(len(added))]
            found = fit_weights(stems, prior, examined.candidates, relevance)
            fitted = dict(zip(stems.tolist(), found.tolist(), strict=True))
        own = [Term(word.text, round(fitted.pop(word.stem, word.weight), 3), "query") for word in query.words]
        new = [Term(self.collection.spellings[stem], round(weight, 3), "documents") for stem, weight in fitted.items()]
        new += other_scripts(query, own, self.collection)
        if self.glossary:
            new += other_names(query, self.collection, self.glossary)
        return Expansion(own + _heaviest(new))


def _heaviest(terms: list[Term]) -> list[Term]:
    """A term with two sources gets both weights, and the name of the later."""
    merged: dict[str, Term] = {}
    for term in terms:
        before = merged[term.text].weight if term.text in merged else 0
        merged[term.text] = replace(term, weight=round(before + term.weight, 3))
    kept = sorted((term for term in merged.values() if term.weight >= _LEAST_WEIGHT), key=lambda term: -term.weight)
    return kept[: within_clause_limit(term.text for term in kept)]
