"""Scores on labelled templates. A file's header says which kind it is."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import CbowError
from ..languages.grammar import Role, Shape
from ..templates.finder import Finder, Template
from ..text.tables import header_among, read_table
from .measures import Score, average_precision, bootstrap, mean, spearman

RATED = ("first", "second", "score")
LABELLED = ("first", "second", "paraphrase")
DIRECTION = ("template", "paraphrase", "inverse")
PROBES = ("template", "accepted")
TRAPS = ("template", "same", "different")
KINDS = (RATED, LABELLED, DIRECTION, PROBES, TRAPS)
CONFIDENT = 0.5
PROBE_DEPTH = 10
_TRUTHS = {"1": 1, "true": 1, "yes": 1, "1.0": 1, "0": 0, "false": 0, "no": 0, "0.0": 0}


class Gold(NamedTuple):
    name: str
    kind: tuple[str, ...]
    rows: list[list[str]]
    values: Array  # the ratings or labels, if the kind has them


def parse_label(text: str, place: str) -> int:
    if text.lower() not in _TRUTHS:
        raise CbowError(f"{place}: {text!r} is not 1 or 0.")
    return _TRUTHS[text.lower()]


def parse_rating(text: str, place: str) -> float:
    with suppress(ValueError):
        if math.isfinite(value := float(text.replace(",", "."))):
            return value
    raise CbowError(f"{place}: {text!r} is not a number.")


def read_gold(path: Path) -> Gold:
    kind = header_among(path, KINDS)
    rows = list(read_table(path, kind))
    parsers: dict[tuple[str, ...], Callable[[str, str], float]] = {RATED: parse_rating, LABELLED: parse_label}
    values = [parsers[kind](cells[2], f"{path}, line {number}") for number, cells in rows if kind in parsers]
    return Gold(path.name.partition(".")[0], kind, [cells for _, cells in rows], np.array(values))


def parse_all(finder: Finder, texts: list[str]) -> list[Shape | None]:
    shapes: list[Shape | None] = []
    for text in texts:
        try:
            shapes.append(finder.inventory.parse(text))
        except CbowError:
            shapes.append(None)
    return shapes


def parse_pairs(finder: Finder, gold: Gold, column: int = 1) -> tuple[list[int], list[Shape], list[Shape]]:
    """The rows that can be answered, and their two templates."""
    first, second = (parse_all(finder, [row[place] for row in gold.rows]) for place in (0, column))
    known = [(row, a, b) for row, (a, b) in enumerate(zip(first, second, strict=True)) if a and b]
    return [item[0] for item in known], [item[1] for item in known], [item[2] for item in known]


def _similarities(finder: Finder, gold: Gold, column: int = 1) -> Array:
    """Minus infinity where a word is unknown."""
    known, first, second = parse_pairs(finder, gold, column)
    scores = np.full(len(gold.rows), -np.inf)
    scores[known] = finder.similarity(first, second)
    return scores


def is_accepted(text: str, accepted: str) -> bool:
    phrases = "|".join(re.escape(phrase.strip().lower()) for phrase in accepted.split("|") if phrase.strip())
    return bool(re.search(rf"(?<![a-z-])(?:{phrases})(?![a-z-]| by\b)", text))


def reciprocal_rank(answers: list[Template], accepted: str) -> float:
    straight = (answer for answer in answers if not answer.swapped)
    return next((1 / rank for rank, answer in enumerate(straight, 1) if is_accepted(answer.text, accepted)), 0)


def score_templates(finder: Finder, gold: Gold) -> list[Score]:
    return _score_traps(finder, gold) if gold.kind == TRAPS else [_score(finder, gold)]


def _score(finder: Finder, gold: Gold) -> Score:
    if gold.kind == PROBES:
        shapes = parse_all(finder, [row[0] for row in gold.rows])
        answers = finder.nearest(list(filter(None, shapes)), PROBE_DEPTH)
        ranks = [
            reciprocal_rank(next(answers), row[1]) if shape else 0 for shape, row in zip(shapes, gold.rows, strict=True)
        ]
        return bootstrap(gold.name, "mean reciprocal rank", mean, np.array(ranks), unanswered=shapes.count(None))
    scores = _similarities(finder, gold)
    if gold.kind == DIRECTION:
        inverse = _similarities(finder, gold, 2)
        is_known = np.isfinite(scores + inverse)
        return bootstrap(gold.name, "accuracy", mean, is_known & (scores > inverse), unanswered=int(np.sum(~is_known)))
    name, measure = ("Spearman", spearman) if gold.kind == RATED else ("average precision", average_precision)
    return bootstrap(gold.name, name, measure, scores, gold.values, unanswered=int(np.isinf(scores).sum()))


def _plain(text: str, finder: Finder) -> str:
    """Without articles and auxiliaries, which no trap is about."""
    language = finder.inventory.lexicon.language
    dropped = {*language.articles, *language.closed_classes[Role.AUXILIARY], *language.aspect_marks}
    return language.join(token.word for token in language.tokenise(text) if token.word not in dropped)


def _score_traps(finder: Finder, gold: Gold) -> list[Score]:
    """A row holds a template, those that mean the same, and those that do not. Unknown words are not confident."""
    shapes = parse_all(finder, [row[0] for row in gold.rows])
    answers = finder.nearest(list(filter(None, shapes)), PROBE_DEPTH)
    confident = [
        {_plain(a.text, finder) for a in next(answers) if a.score >= CONFIDENT and not a.swapped} if shape else set()
        for shape in shapes
    ]
    scores = []
    for column, is_right, of_nearest, of_similarity in [
        (2, False, "clean", "refuses"),
        (1, True, "answered", "accepts"),
    ]:
        listed = [row[column].split("|") for row in gold.rows]
        is_found = [
            any(_plain(text, finder) in found for text in row) for row, found in zip(listed, confident, strict=True)
        ]
        pairs = [[row[0], text] for row, texts in zip(gold.rows, listed, strict=True) for text in texts]
        is_confident = _similarities(finder, gold._replace(rows=pairs)) >= CONFIDENT
        scores += [
            bootstrap(
                gold.name, f"nearest: {of_nearest}", mean, np.array(is_found) == is_right, unanswered=shapes.count(None)
            ),
            bootstrap(gold.name, f"similarity: {of_similarity}", mean, is_confident == is_right),
        ]
    return scores
