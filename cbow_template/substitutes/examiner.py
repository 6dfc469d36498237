"""From a query to a table of candidates and their features. Answering and fitting share it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Array
from ..arrays.vectors import top
from ..errors import CbowError
from ..languages.query import unknown_words
from ..text.tokens import Kind
from .candidates import GENERATED, Generator, Source
from .context import read_context
from .evidence import Evidence, pool_of
from .features import Features, describe
from .target import MAX_CANDIDATES, Target, WordQuery, find_span, find_target

_FROM_ENCODER = 15
_BEST_BY_HEAD, _BEST_BY_BOTH = 12, 18  # get the encoder's slow look


class Gap(Protocol):
    """What a masked language model makes of one place in one sentence."""

    def likelihoods(self, words: tuple[str, ...]) -> Array:
        """Quick: one log-probability for each."""

    def features(self, words: list[str]) -> Features:
        """Slow: the sentence is read again with each."""


class MaskedModel(Protocol):
    name: str

    def read(self, before: str, word: str, after: str) -> Gap: ...


class Table(NamedTuple):
    target: Target
    entries: Array
    lemmas: list[str]
    sources: Array
    given: Array  # the row of each candidate that the query gave
    names: list[str]
    values: Array  # [candidates, names]
    gap: Gap | None

    @property
    def is_generated(self) -> Array:
        return self.sources & int(GENERATED) > 0


class Examiner:
    def __init__(self, evidence: Evidence, as_in_paper: bool = False, model: MaskedModel | None = None) -> None:
        self.evidence, self._as_in_paper, self._model = evidence, as_in_paper, model
        self._generator = Generator(evidence)
        self._inflected_pools: dict[tuple[int, int], tuple[str, ...]] = {}

    def examine(self, query: WordQuery) -> Table:
        evidence, generator = self.evidence, self._generator
        start, end = find_span(query, evidence.lexicon.language)
        sentence, gap = query.sentence, None
        if self._model:
            gap = self._model.read(sentence[:start], sentence[start:end], sentence[end:])
        target = find_target(sentence, start, end, evidence, takes_particle=query.candidates is None)
        if target.reading.kind == Kind.FUNCTION and evidence.lexicon.language.has_fixed_word_classes:
            raise CbowError(
                f"{target.token.word!r} is not a noun, verb, adjective or adverb, so it has no substitutes."
            )
        context = read_context(target, evidence, self._as_in_paper)
        if not context.vector.any() and not gap:
            raise unknown_words([target.token.word])
        found = generator.as_in_paper(context) if self._as_in_paper else generator.generate(context)
        if gap:
            found[Source.ENCODER] = self._proposals(target, gap)
        own, places = np.unique(np.concatenate(list(found.values())), return_inverse=True)
        flags = np.zeros(len(own), np.int64)
        np.bitwise_or.at(flags, places, np.repeat(list(map(int, found)), list(map(len, found.values()))))
        is_other = ~generator.is_own_form(own, target)
        entries, sources = own[is_other].tolist(), flags[is_other].tolist()
        generated, lemmas = len(entries), list(map(self.evidence.lexicon.lemmas.__getitem__, entries))

        given, is_partial = [], [False] * generated
        rows = dict(zip(lemmas, range(generated), strict=True)) if query.candidates else {}
        for text in _checked(query.candidates):
            word, entry, is_whole = generator.entry_of(text, target.reading.kind)
            lemma = self.evidence.lexicon.lemmas[entry] if entry and is_whole else word
            given.append(rows.setdefault(lemma, len(entries)))
            if given[-1] == len(entries):
                entries.append(entry)
                lemmas.append(lemma)
                sources.append(0)
                is_partial.append(not is_whole)
            sources[given[-1]] |= Source.GIVEN

        ids, features = np.array(entries, np.int64), {}
        if entries:
            features = describe(context, evidence, ids, generated, not self._as_in_paper)
            features["is_phrase"] |= is_partial
            features["is_unknown_phrase"] = np.array(is_partial)
        values = np.array(list(features.values()), np.float32).reshape(len(features), len(ids)).T
        return Table(
            target, ids, lemmas, np.array(sources, np.int64), np.array(given, np.int64), list(features), values, gap
        )

    def _proposals(self, target: Target, gap: Gap) -> Array:
        lexicon, form = self.evidence.lexicon, target.reading.form
        kind = pool_of(target.reading.kind, lexicon.language)
        pool = self.evidence.statistics.pools[kind][0]
        if (kind, form) not in self._inflected_pools:
            self._inflected_pools[kind, form] = tuple(
                lexicon.language.inflect(lexicon.lemmas[entry], kind, form) for entry in pool.tolist()
            )
        return pool[top(gap.likelihoods(self._inflected_pools[kind, form]), _FROM_ENCODER)] if len(pool) else pool


def _checked(candidates: Sequence[str] | None) -> Sequence[str]:
    if candidates is None:
        return ()
    if isinstance(candidates, str) or not all(isinstance(text, str) and text.strip() for text in candidates):
        raise CbowError("The candidates must be a list of words.")
    if len(candidates) > MAX_CANDIDATES:
        raise CbowError(f"There are more candidates than the limit of {MAX_CANDIDATES:,}.")
    return candidates


def look_closer(table: Table, margins: Array, with_generated: bool = True) -> Table:
    """The given candidates and the best generated ones, with the first head's margin and the encoder's features."""
    assert table.gap
    reading = table.target.reading
    words = [table.target.language.inflect(lemma, reading.kind, reading.form) for lemma in table.lemmas]
    own = np.flatnonzero(table.is_generated & with_generated)
    combined = margins[own] + 0.5 * table.gap.likelihoods(tuple(words))[own]
    rows = np.unique(np.r_[own[top(margins[own], _BEST_BY_HEAD)], own[top(combined, _BEST_BY_BOTH)], table.given])
    features = {"first_margin": margins[rows], "first_gap": margins[rows] - margins[table.is_generated].max(initial=-5)}
    features |= table.gap.features([words[row] for row in rows])
    return Table(
        table.target,
        table.entries[rows],
        [table.lemmas[row] for row in rows],
        table.sources[rows],
        rows.searchsorted(table.given),
        [*table.names, *features],
        np.column_stack([table.values[rows], *features.values()]).astype(np.float32),
        None,
    )
