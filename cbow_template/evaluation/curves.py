"""Scores of the vectors alone, quick enough to be taken during training."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from ..arrays.vectors import unit
from ..config.paths import bundled, gensim_data
from ..corpus.store import Store
from ..errors import CbowError
from ..model.layout import Layout
from ..text.files import numbered_lines
from .gold_files import read_labelled
from .measures import average_precision, spearman
from .template_scores import DIRECTION, LABELLED, PROBES, RATED, Gold, read_gold

_MIN_ROWS = 5


def read_curve_sets(patterns: Any) -> list[Gold]:
    """The built-in sets, and then the user's."""
    given = [] if patterns is None else read_labelled(patterns, "trainer.gold")
    usable = [gold for gold in given if isinstance(gold, Gold) and gold.kind in (RATED, LABELLED, DIRECTION, PROBES)]
    if given and not usable:
        raise CbowError("trainer.gold names no rated pairs, labelled pairs, directions or probes of templates.")
    lines = numbered_lines(gensim_data("wordsim353.tsv"))
    rows = [line.split("\t") for _, line in lines if not line.startswith("#")]
    word_pairs = Gold("wordsim353", RATED, rows, np.array([float(row[2]) for row in rows]))
    return [read_gold(bundled("data") / "probes.tsv")._replace(name="built-in probes"), word_pairs, *usable]


class Curves:
    """A text is the mean of its words' vectors, as in equation 5. Rows with an unknown word are left out."""

    def __init__(self, sets: list[Gold], store: Store, layout: Layout) -> None:
        self._language, self._rows = store.language, list[list[int]]()
        self._ids = {word: row for row, word in enumerate(store.words.tolist(layout.words))}
        self._numbers: dict[str, int] = {}
        self._scorers = {gold.name: scorer for gold in sets if (scorer := self._scorer(gold))}

    def __call__(self, look_up: Callable[[Array], Array]) -> dict[str, float]:
        if not self._scorers:
            return {}
        lengths = np.array(list(map(len, self._rows)))
        means = np.add.reduceat(look_up(np.concatenate(self._rows)), lengths.cumsum() - lengths) / lengths[:, None]
        vectors = unit(means - means.mean(0))
        return {name: scorer(vectors) for name, scorer in self._scorers.items()}

    def _number(self, text: str) -> int:
        """Of the text's vector, or -1."""
        if text not in self._numbers:
            rows = [self._ids.get(token.word, 0) for token in self._language.tokenise(text)]
            is_known = bool(rows) and all(rows)
            self._numbers[text] = len(self._rows) if is_known else -1
            self._rows += [rows] * is_known
        return self._numbers[text]

    def _scorer(self, gold: Gold) -> Callable[[Array], float] | None:
        if gold.kind == PROBES:
            return self._probe_scorer(gold.rows)
        texts = np.array([[self._number(text) for text in row[: 2 + (gold.kind == DIRECTION)]] for row in gold.rows])
        is_known = (texts >= 0).all(1)
        if is_known.sum() < _MIN_ROWS:
            return None

        def score(vectors: Array) -> float:
            first, *others = vectors[texts[is_known].T]
            cosines = [(first * other).sum(1) for other in others]
            if gold.kind == DIRECTION:
                return float(np.mean(cosines[0] > cosines[1]))
            return (spearman if gold.kind == RATED else average_precision)(cosines[0], gold.values[is_known])

        return score

    def _probe_scorer(self, rows: Sequence[Sequence[str]]) -> Callable[[Array], float] | None:
        """There is no inventory yet, so each probe ranks the accepted answers of all probes."""
        accepted = {self._number(row[0]): {*map(self._number, row[1].split("|"))} - {-1} for row in rows}
        queries = [query for query, answers in accepted.items() if query >= 0 and answers]
        if len(queries) < _MIN_ROWS:
            return None
        pool = np.array(sorted(set().union(*accepted.values())))
        is_right = np.array([np.isin(pool, list(accepted[query])) for query in queries])

        def score(vectors: Array) -> float:
            cosines = np.where(pool == np.array(queries)[:, None], -2, vectors[queries] @ vectors[pool].T)
            best_right = np.where(is_right, cosines, -2).max(1, keepdims=True)
            return float(np.mean(1 / (1 + (cosines > best_right).sum(1))))

        return score
