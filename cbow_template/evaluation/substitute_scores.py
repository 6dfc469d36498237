"""The measures of lexical substitution."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..substitutes.examiner import Table
from ..substitutes.substituter import distinct
from .labelled_words import Item, WordSet
from .measures import Score, bootstrap, f_measure, mean, precision, recall

POSITIVE_SHARE = 0.15  # as in the paper's data
GUESSES = 10


class Prediction(NamedTuple):
    generated: dict[str, float]  # lemmas and their margins, best first
    given: dict[str, float]

    @classmethod
    def of(cls, item: Item, table: Table, margins: Array) -> "Prediction":
        rows = distinct(table, np.argsort(-margins, kind="stable"), len(margins))
        given = dict(zip(item.query.candidates or (), margins[table.given].tolist(), strict=False))
        return cls(dict(zip([table.lemmas[row] for row in rows], margins[rows].tolist(), strict=True)), given)


NO_PREDICTION = Prediction({}, {})


def spelling(word: str) -> str:
    """The official scorer ignores hyphens, and any gap after "non"."""
    return re.sub(r"^non[- ]", "non", word.strip()).replace("-", " ") if "-" in word or " " in word else word


def credits(guesses: Sequence[str], votes: dict[str, float]) -> list[float]:
    """Each guess's share of the item's votes."""
    shares = {spelling(word): count / sum(votes.values()) for word, count in votes.items()}
    return [shares.get(spelling(guess), 0) for guess in guesses]


def semeval_scores(
    name: str, gold: Sequence[dict[str, float]], guesses: Sequence[Sequence[str]], measure: str
) -> list[Score]:
    """`best` or `oot`, and the same for the one answer that most people gave. Both are percentages."""
    totals, hits = [], []
    for votes, answers in zip(gold, guesses, strict=True):
        found = credits(answers if measure == "best" else answers[:GUESSES], votes)
        totals.append(100 * sum(found) / (max(len(found), 1) if measure == "best" else 1))
        modes = [word for word, count in votes.items() if count == max(votes.values())]
        if len(modes) == 1:
            hits.append(100 * (spelling(modes[0]) in map(spelling, answers[: 1 if measure == "best" else GUESSES])))
    scores = [bootstrap(name, measure, mean, np.array(totals), unanswered=sum(not answers for answers in guesses))]
    return scores + ([bootstrap(name, f"{measure} mode", mean, np.array(hits))] if hits else [])


def generalised_average_precision(ranked: Sequence[float], gold: Sequence[float]) -> float:
    """Kishida's GAP, from the gold weight at each rank and all of the item's weights."""

    def total(weights: Array) -> float:
        return float(np.sum((weights > 0) * np.cumsum(weights) / np.arange(1, len(weights) + 1)))

    return total(np.array(ranked)) / total(np.sort(gold)[::-1])


def validation_sample(is_positive: Array) -> Array:
    """A seeded sample of the rows in which 15% are positive, or all of them if more already are."""
    positives, negatives = np.flatnonzero(is_positive), np.flatnonzero(~is_positive)
    wanted = round(len(positives) * (1 - POSITIVE_SHARE) / POSITIVE_SHARE) or len(negatives)
    return np.r_[positives, np.random.default_rng(0).permutation(negatives)[:wanted]]


def score_words(words: WordSet, predictions: Sequence[Prediction]) -> list[Score]:
    name, pairs = words.name, list(zip(words.items, predictions, strict=True))
    right = [item.right for item in words.items]
    guesses = [list(found.generated)[:GUESSES] for votes, found in zip(right, predictions, strict=True) if votes]
    right = list(filter(None, right))
    scores = []
    if any(guesses):
        hits = [100 * any(credits(answers[:1], votes)) for answers, votes in zip(guesses, right, strict=True)]
        scores.append(bootstrap(name, "P@1", mean, np.array(hits), unanswered=guesses.count([])))
        scores += semeval_scores(name, right, [answers[:1] for answers in guesses], "best")[:1]
        scores += semeval_scores(name, right, guesses, "oot")[:1]

    gaps = []
    for item, found in pairs:
        gold = [item.votes[word] for word in item.query.candidates or () if word in item.votes]
        if gold and len(gold) < len(item.query.candidates or ()):  # otherwise any order finds them all
            ranked = sorted(found.given, key=found.given.__getitem__, reverse=True)
            gaps.append(100 * generalised_average_precision([item.votes.get(word, 0) for word in ranked], gold))
    if gaps:
        scores.append(bootstrap(name, "GAP", mean, np.array(gaps)))

    decisions: list[tuple[bool, bool]] = []
    for item, found in pairs:
        if item.labels is None:
            decisions += zip(
                (m > 0 for m in found.generated.values()),
                map(bool, credits(list(found.generated), item.votes)),
                strict=True,
            )
        else:
            decisions += [(found.given.get(word, 0) > 0, label > 0) for word, label in item.labels.items() if label]
    if decisions:
        accepted, is_positive = np.array(decisions).T
        sample = validation_sample(is_positive)
        for label, measure in [("precision", precision), ("recall", recall), ("F", f_measure)]:
            scores.append(bootstrap(name, f"validator {label}", measure, accepted[sample], is_positive[sample]))
    return scores
