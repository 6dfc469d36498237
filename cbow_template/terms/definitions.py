"""The sentences in which a corpus itself says that two terms are one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..arrays.keys import pair_keys
from ..languages.term_rules import Alias, Cue
from ..text.tokens import HAN
from .acronyms import Acronym, defined_acronyms, fit_of, is_short_form
from .keys import has_capitals
from .wording import Wording

_OPENING, _CLOSING = frozenset("([（"), frozenset(")]）")
_MAX_BRACKETED = 4  # tokens of an alias with no cue
_COMMON_WORDS = 30_000
_RECURRENCE = 0.35  # is worth this much cosine
_MAX_PLAIN_BRACKETS = 8_000


class Definition(NamedTuple):
    position: int  # of a token of its sentence
    claim: Acronym | Alias


def find_definitions(wording: Wording, vectors: Array) -> Iterator[Definition]:
    store, is_cased = wording.store, wording.is_cased
    function_words = frozenset(store.language.function_words)
    for position in _cue_positions(wording, vectors).tolist():
        sentence = store.sentence(position) if is_cased else store.sentence(position).lower()
        acronyms = list(defined_acronyms(sentence, function_words, is_cased))
        explained = {text for acronym in acronyms for text in (acronym.short, acronym.long)}
        for alias in wording.rules.aliases(sentence):
            if alias.cue == Cue.BRACKETS and alias.second in explained:
                continue
            short, long = sorted(alias[:2], key=len)
            is_short = (
                alias.cue != Cue.BRACKETS
                and is_short_form(short, is_cased)
                and has_capitals(short) >= is_cased
                and not HAN.search(long)
            )
            if is_short and (fit := fit_of(short, long, function_words)):
                yield Definition(position, Acronym(short, long, fit, short == alias.first, is_whole=True))
            elif alias.second not in explained:
                yield Definition(position, alias)
        yield from (Definition(position, acronym) for acronym in acronyms)


def _cue_positions(wording: Wording, vectors: Array) -> Array:
    """A token of each sentence that is worth reading, which few are."""
    store = wording.store
    is_cue, opens, closes = map(wording.among, (frozenset(wording.rules.cue_words), _OPENING, _CLOSING))
    is_or, ends_item = wording.among(frozenset(wording.rules.or_words)), wording.among(frozenset(";:(,="))
    is_weak = wording.among(frozenset(wording.rules.weak_cue_words))
    is_lead = wording.among(frozenset(filter(wording.rules.may_lead_cue, wording.words[:_COMMON_WORDS])))
    is_short = wording.has_capitals
    if not wording.is_cased:
        is_short = wording.is_content & np.array([1 < len(text) < 11 for text in wording.texts])
    is_tiny = wording.is_content & np.array([1 < len(text) < 5 for text in wording.texts])
    initial = np.array(wording.keys, "U1").view(np.uint32)
    is_colon = wording.among(frozenset(";:="))
    sure, plain = [], []
    for start, end in store.chunks():
        tokens = np.r_[0, store.tokens[start:end], np.zeros(_MAX_BRACKETED + 2, np.int32)]
        at = np.flatnonzero(opens[tokens])
        before, inside = tokens[at - 1], tokens[at + 1]
        second, third = tokens[at + 2], tokens[at + 3]
        is_defining = (is_short[inside] | is_tiny[inside]) & (closes[second] | ends_item[second] | closes[third])
        is_defining |= is_short[second] & ~wording.is_content[inside] & (inside > 0)  # in quotation marks
        is_defining |= is_short[before] & (initial[before] == initial[inside]) | is_or[inside]
        is_defining |= is_short[before] & ~wording.is_content[inside] & (initial[before] == initial[second])
        shorts = np.flatnonzero(wording.has_capitals[tokens])
        listed = shorts[ends_item[tokens[shorts + 1]] & (is_colon[tokens[shorts - 1]] | is_colon[tokens[shorts + 1]])]
        listed = listed[initial[tokens[listed]] == initial[tokens[listed + 2]]]
        cues = np.flatnonzero(is_cue[tokens])
        cues = cues[~is_weak[tokens[cues]] | is_lead[tokens[cues - 1]]]
        found = np.r_[at[is_defining], listed, cues]
        sure.append(found + start - 1)
        for length in range(1, _MAX_BRACKETED + 1):
            at = at[wording.is_content[tokens[at + length]] & wording.is_content[tokens[at - 1]]]
            whole = at[closes[tokens[at + length + 1]]]
            heads = store.form_word[tokens[np.c_[whole - 1, whole + length]]]
            plain.append(np.c_[whole + start - 1, heads])
    positions = np.unique(np.r_[np.concatenate(sure), _likely_brackets(np.concatenate(plain), vectors)])
    return _one_for_each_sentence(positions, store.tokens)


def _likely_brackets(rows: Array, vectors: Array) -> Array:
    """Few brackets hold an alias. In a large corpus, those are read that recur or join words of like meaning."""
    position, first, second = rows.T
    _, pair, counts = np.unique(pair_keys(*np.sort(rows[:, 1:], 1).T), return_inverse=True, return_counts=True)
    first, second = (np.where(words < len(vectors), words, 0) for words in (first, second))
    merit = np.einsum("ij,ij->i", vectors[first], vectors[second]) + _RECURRENCE * (counts[pair] > 1)
    return position[np.argsort(-merit, kind="stable")[:_MAX_PLAIN_BRACKETS]]


def _one_for_each_sentence(positions: Array, tokens: Array, reach: int = 40) -> Array:
    """A long sentence is read in several windows."""
    kept: list[int] = []
    for position in positions.tolist():
        if not kept or position - kept[-1] > reach or not tokens[kept[-1] : position].all():
            kept.append(position)
    return np.array(kept, np.int64)
