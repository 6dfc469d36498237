"""The sentences in which a corpus itself says that two terms are one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..arrays.keys import pair_keys
from ..arrays.vectors import top
from ..languages.term_rules import Alias
from ..text.tokens import HAN
from .acronyms import Acronym, defined_acronyms, fit_of, is_short_form
from .keys import has_capitals
from .wording import Wording

_MAX_BRACKETED = 4  # tokens of an alias with no cue
_COMMON_WORDS = 30_000
_RECURRENCE = 0.35  # is worth this much cosine
_MAX_PLAIN_BRACKETS = 12_000


class Definition(NamedTuple):
    position: int  # of a token of its sentence
    claim: Acronym | Alias


def find_definitions(wording: Wording, vectors: Array) -> Iterator[Definition]:
    """Few sentences are worth reading, and their tokens tell which."""
    store, rules, is_cased = wording.store, wording.rules, wording.is_cased
    function_words, signs = frozenset(store.language.function_words), _Signs(wording)
    found: tuple[list[Array], ...] = [], [], []
    for start, end in store.chunks():
        tokens = np.r_[0, store.tokens[start:end], np.zeros(_MAX_BRACKETED + 2, np.int32)]
        for places, find in zip(found, (signs.acronyms, signs.cues, signs.brackets), strict=True):
            places.append(find(tokens) + start - 1)
    acronyms, cues, brackets = map(np.concatenate, found)

    def sentences(positions: Array) -> Iterator[tuple[int, str]]:
        for position in _one_for_each_sentence(np.unique(positions), store.tokens):
            yield position, store.sentence(position) if is_cased else store.sentence(position).lower()

    defined: set[str] = set()
    for position, sentence in sentences(acronyms):
        for acronym in defined_acronyms(sentence, function_words, is_cased):
            defined.update(acronym[:2])
            yield Definition(position, acronym)
    for position, sentence in sentences(cues):
        for alias in rules.aliases(sentence):
            short, long = sorted(alias[:2], key=len)
            is_short = is_short_form(short, is_cased) and has_capitals(short) >= is_cased and not HAN.search(long)
            fit = fit_of(short, long, function_words) if is_short else None
            yield Definition(position, Acronym(short, long, fit, short == alias.first, is_whole=True) if fit else alias)
    for position, sentence in sentences(_likely_brackets(brackets, wording, vectors)):
        for alias in rules.bracketed(sentence):
            if alias.second not in defined or HAN.search(alias.first):
                yield Definition(position, alias)


class _Signs:
    """Where, in a run of tokens, a definition may stand."""

    def __init__(self, wording: Wording) -> None:
        rules, among = wording.rules, wording.among
        self._is_content, self._has_capitals = wording.is_content, wording.has_capitals
        self._opens, self._closes, self._is_or = among("([（"), among(")]）"), among(rules.or_words)
        self._ends_item, self._is_colon = among(";:(,="), among(";:=")
        self._is_cue, self._is_weak_cue = among(rules.cue_words), among(rules.weak_cue_words)
        self._leads_cue = among(filter(rules.may_lead_cue, wording.words[:_COMMON_WORDS]))
        lengths = np.fromiter(map(len, wording.texts), np.int64) * wording.is_content
        self._is_short = wording.has_capitals if wording.is_cased else (lengths > 1) & (lengths < 11)
        self._is_tiny = (lengths > 1) & (lengths < 5)
        self._initial = np.array(wording.keys, "U1").view(np.uint32)

    def acronyms(self, tokens: Array) -> Array:
        at, initial = np.flatnonzero(self._opens[tokens]), self._initial
        before, first, second, third = (tokens[at + step] for step in (-1, 1, 2, 3))
        is_quoted = ~self._is_content[first] & (first > 0)
        is_echo = (initial[tokens[at[:, None] - np.arange(1, 4)]] == initial[first, None]).any(1)
        is_inside = self._is_short[first] | (self._is_tiny[first] & is_echo)
        is_inside &= self._closes[second] | self._ends_item[second] | self._closes[third]
        is_before = self._is_short[before] & (initial[before] == initial[np.where(is_quoted, second, first)])
        listed = np.flatnonzero(self._has_capitals[tokens])
        listed = listed[self._ends_item[tokens[listed + 1]] & (initial[tokens[listed]] == initial[tokens[listed + 2]])]
        listed = listed[self._is_colon[tokens[listed - 1]] | self._is_colon[tokens[listed + 1]]]
        return np.r_[at[is_inside | is_before | (is_quoted & self._is_short[second])], listed]

    def cues(self, tokens: Array) -> Array:
        cues, at = np.flatnonzero(self._is_cue[tokens]), np.flatnonzero(self._opens[tokens])
        is_led = ~self._is_weak_cue[tokens[cues]] | self._leads_cue[tokens[cues - 1]]
        return np.r_[cues[is_led], at[self._is_or[tokens[at + 1]]]]

    def brackets(self, tokens: Array) -> Array:
        """The places of the two brackets around a few content words, after a content word."""
        at, found = np.flatnonzero(self._opens[tokens]), []
        for length in range(1, _MAX_BRACKETED + 1):
            at = at[self._is_content[tokens[at + length]] & self._is_content[tokens[at - 1]]]
            whole = at[self._closes[tokens[at + length + 1]]]
            found.append(np.c_[whole, whole + length + 1])
        return np.concatenate(found)


def _likely_brackets(places: Array, wording: Wording, vectors: Array) -> Array:
    """Few brackets hold an alias. In a large corpus, those are read that recur or join words of like meaning."""
    heads = np.sort(wording.store.form_word[wording.store.tokens[places - 1]], 1)
    _, pair, counts = np.unique(pair_keys(*heads.T), return_inverse=True, return_counts=True)
    first, second = np.where(heads < len(vectors), heads, 0).T
    merit = np.einsum("ij,ij->i", vectors[first], vectors[second]) + _RECURRENCE * (counts[pair] > 1)
    return places[top(merit, _MAX_PLAIN_BRACKETS), 0]


def _one_for_each_sentence(positions: Array, tokens: Array, reach: int = 40) -> list[int]:
    """A long sentence is read in several windows."""
    kept: list[int] = []
    for position in positions.tolist():
        if not kept or position - kept[-1] > reach or not tokens[kept[-1] : position].all():
            kept.append(position)
    return kept
