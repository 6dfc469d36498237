"""Word similarity and analogies, in the formats that gensim reads."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..arrays.vectors import unit
from ..errors import CbowError
from ..text.files import numbered_lines
from .measures import Score, bootstrap, mean, spearman
from .template_scores import parse_rating

ANALOGY_WORDS = 30_000  # as in word2vec's own test


def score_word_pairs(words: Sequence[str], vectors: Array, path: Path) -> list[Score]:
    """Two words and a rating a line. As is usual, pairs with an unknown word are left out, and counted."""
    ids, rows, unknown = {word: index for index, word in enumerate(words)}, [], 0
    lines = [(number, line) for number, line in numbered_lines(path) if not line.startswith("#")]
    for number, line in lines:
        cells = line.lower().split()
        if number == lines[0][0] and not cells[-1][-1].isdigit():
            continue  # a header
        if len(cells) != 3:
            raise CbowError(f"{path}, line {number}: expected two words and a rating.")
        rating = parse_rating(cells[2], f"{path}, line {number}")
        if cells[0] in ids and cells[1] in ids:
            rows.append((unit(vectors[ids[cells[0]]]) @ unit(vectors[ids[cells[1]]]), rating))
        else:
            unknown += 1
    return [bootstrap(path.stem, "Spearman", spearman, *np.array(rows).T, unanswered=unknown)] if rows else []


def score_analogies(words: Sequence[str], vectors: Array, path: Path) -> list[Score]:
    """Four words a line: a is to b as c is to d. Questions with rarer words are left out, and counted."""
    ids, known = {word: index for index, word in enumerate(words[:ANALOGY_WORDS])}, unit(vectors[:ANALOGY_WORDS])
    questions = []
    for number, line in numbered_lines(path):
        if not line.startswith(":"):
            questions.append([ids.get(word, -1) for word in line.lower().split()])
            if len(questions[-1]) != 4:
                raise CbowError(f"{path}, line {number}: expected four words.")
    asked = np.array([question for question in questions if -1 not in question]).reshape(-1, 4)
    hits = []
    for start in range(0, len(asked), 1024):
        a, b, c, d = asked[start : start + 1024].T
        cosines = (known[b] - known[a] + known[c]) @ known.T
        cosines[np.arange(len(a)), [a, b, c]] = -np.inf
        hits.append(cosines.argmax(1) == d)
    return (
        [bootstrap(path.stem, "accuracy", mean, np.concatenate(hits), unanswered=len(questions) - len(asked))]
        if hits
        else []
    )
