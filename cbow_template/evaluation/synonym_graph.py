"""Score a query as Lucene does with a `synonym_graph` filter before the stop words and the stemmer."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from ..arrays import Array
from ..search.analysis import K1, B, engine_words
from .bm25 import Engine

Phrase = tuple[str, ...]


class SynonymGraph:
    def __init__(self, lines: Iterable[str], engine: Engine) -> None:
        """The lines are rules in Solr's format: `a, b` or `a => b, c`."""
        self._engine = engine
        self._rules: dict[Phrase, dict[Phrase, None]] = {}
        for line in lines:
            if line.strip() and not line.startswith("#"):
                sides = [list(self._phrases(side)) for side in _split(line, "=>")]
                for phrase in sides[0]:
                    self._rules.setdefault(phrase, {}).update(dict.fromkeys(sides[-1]))
        self._longest = max(map(len, self._rules), default=0)

    def _phrases(self, side: str) -> Iterator[Phrase]:
        for text in _split(side, ","):
            if words := engine_words(re.sub(r"\\(.)", r"\1", text), self._engine.language):
                yield tuple(words)

    def scores(self, query: str) -> Array:
        """Single words that stand for one another count as one. Beside a longer synonym, each is a phrase."""
        groups = [list(filter(None, map(self._stems, group))) for group in self._alternatives(query)]
        total = np.zeros(len(self._engine.ids))
        for phrases in groups:
            if len(phrases) == 1:
                total += self._engine.scores({stem: 1.0 for stem in phrases[0] if stem >= 0})
            elif any(len(phrase) > 1 for phrase in phrases):
                total += sum(self._bm25(self._counts(phrase), sum(map(self._idf, phrase))) for phrase in phrases)
            elif phrases:
                total += self._bm25(sum(map(self._counts, phrases)), min(self._idf(phrase[0]) for phrase in phrases))
        return total

    def _alternatives(self, query: str) -> Iterator[list[Phrase]]:
        """From the left, the longest rule that matches takes its words."""
        words = tuple(engine_words(query, self._engine.language))
        while words:
            size = next(
                (size for size in range(min(self._longest, len(words)), 0, -1) if words[:size] in self._rules), 1
            )
            yield list(self._rules.get(words[:size], [words[:size]]))
            words = words[size:]

    def _stems(self, phrase: Phrase) -> tuple[int, ...]:
        """-1 for one that no document holds."""
        language = self._engine.language
        stems = language.stems([word for word in phrase if word not in language.stop_words])
        return tuple(self._engine.stems.get(stem, -1) for stem in stems)

    def _holders(self, stem: int) -> Array:
        table = self._engine.term_scores
        return table.indices[table.indptr[stem] : table.indptr[stem + 1]] if stem >= 0 else np.zeros(0, np.int32)

    def _idf(self, stem: int) -> float:
        holders = len(self._holders(stem))
        return float(np.log1p((len(self._engine.ids) - holders + 0.5) / (holders + 0.5)))

    def _counts(self, phrase: tuple[int, ...]) -> Array:
        counts = np.zeros(len(self._engine.ids))
        for document in min(map(self._holders, phrase), key=len).tolist():
            text = self._engine.texts[document]
            counts[document] = list(zip(*(text[start:] for start in range(len(phrase))), strict=False)).count(phrase)
        return counts

    def _bm25(self, counts: Array | int, idf: float) -> Array:
        lengths = self._engine.lengths
        return idf * counts / (counts + K1 * (1 - B + B * lengths / lengths.mean()))


def _split(text: str, separator: str) -> list[str]:
    """Except where a backslash escapes it."""
    return re.findall(rf"((?:\\.|(?!{separator}).)+)(?:{separator})?", text)
