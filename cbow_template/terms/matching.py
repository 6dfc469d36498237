"""Find a large dictionary of terms in a corpus, in one pass."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..arrays.keys import look_up, pair_keys
from .keys import Hashes
from .wording import Wording

_SAMPLE = 120  # about so many uses of each term are kept
_MAX_TOKENS = 16
_MIXER = np.uint64(0xD6E8FEB86659FD93)


class Uses(NamedTuple):
    term: Array
    start: Array
    end: Array
    is_plural: Array
    is_nested: Array  # within a longer term
    forms: Array  # a hash that two uses share if they are written alike

    def where(self, chosen: Array) -> "Uses":
        return Uses(*(column[chosen] for column in self))

    @staticmethod
    def joined(parts: list["Uses"]) -> "Uses":
        return Uses(*map(np.concatenate, zip(*parts, strict=True)))


class Matches(NamedTuple):
    counts: Array
    sample: Uses  # sorted by term
    joins: dict[str, Array]  # for each kind of joining word, how often it stands between the terms of each pair


class Matcher:
    """`terms` holds identities, as `Wording` gives them. `plurals` leads from further keys to their terms."""

    def __init__(self, wording: Wording, terms: dict[str, int], plurals: dict[str, int]) -> None:
        self._wording, self._size = wording, len(terms)
        self._first = Hashes.of(["\n", *(key or "\t" for key in wording.keys[1:])])
        bare, space = Hashes.of(["\n", *wording.keys[1:]]), Hashes.of([" "])
        self._value = np.where(wording.is_spaced, space.value + space.shift * bare.value, bare.value)
        self._shift = np.where(wording.is_spaced, space.shift * bare.shift, bare.shift)
        wanted = Hashes.of([*terms, *plurals])
        order = wanted.value.argsort()
        # Twice the term, and one more for a plural, counted from 2 so that 0 stands for none.
        codes = np.r_[2 * np.fromiter(terms.values(), np.int64), 2 * np.fromiter(plurals.values(), np.int64) + 1] + 2
        self._wanted = wanted.value[order], codes[order]
        self._bits = max(int(8 * len(wanted.prefixes)).bit_length(), 8)
        self._is_prefix = np.zeros(1 << self._bits, np.uint8)
        self._is_prefix[self._slots(wanted.prefixes)] = 1
        self._is_prefix[self._slots(wanted.value)] = 2
        self._alone = look_up(*self._wanted, self._first.value)
        for form in np.flatnonzero(wording.has_capitals).tolist():
            if (term := terms.get(wording.keys[form].upper())) is not None:
                self._alone[form] = 2 * term + 2

    def find(self, pairs: Array, joiners: dict[str, Array]) -> Matches:
        """`pairs` holds sorted pair keys, and each of `joiners` tells the forms of one kind."""
        store, random = self._wording.store, np.random.default_rng(0)
        counts, kept, draws = np.zeros(self._size, np.int64), [], []
        joins = {name: np.zeros(len(pairs) + 1, np.int64) for name in joiners}
        for start, end in store.chunks():
            tokens = np.r_[0, store.tokens[start:end], np.zeros(_MAX_TOKENS, np.int32)]
            uses = Uses.joined(list(self._by_length(tokens)))
            # Later uses are longer, so these hold the longest term that starts, or ends, at each place.
            starting, ending = np.full((2, len(tokens)), -1)
            starting[uses.start], ending[uses.end] = np.arange(len(uses.term)), np.arange(len(uses.term))
            for name, is_joiner in joiners.items():
                at = np.flatnonzero(is_joiner[tokens])
                sides = np.c_[ending[at], starting[at + 1]]
                terms = np.sort(uses.term[sides[(sides >= 0).all(1)]], 1)
                rows = look_up(pairs, np.arange(1, len(pairs) + 1), pair_keys(*terms.T))
                joins[name] += np.bincount(rows, minlength=len(pairs) + 1)
            reach = np.zeros(len(tokens), np.int64)
            reach[uses.start] = uses.end
            is_nested = (reach[uses.start] > uses.end) | (np.maximum.accumulate(reach)[uses.start - 1] >= uses.end)
            counts += np.bincount(uses.term, minlength=self._size)
            kept.append(uses._replace(start=uses.start + start - 1, end=uses.end + start - 1, is_nested=is_nested))
            draws.append(random.random(len(uses.term), np.float32))
            chosen = [draw * counts[part.term] < _SAMPLE for part, draw in zip(kept, draws, strict=True)]
            kept = [Uses.joined([part.where(rows) for part, rows in zip(kept, chosen, strict=True)])]
            draws = [np.concatenate([draw[rows] for draw, rows in zip(draws, chosen, strict=True)])]
        sample = kept[0].where(kept[0].term.argsort(kind="stable"))
        return Matches(counts, sample, {name: found[1:] for name, found in joins.items()})

    def _by_length(self, tokens: Array) -> Iterator[Uses]:
        is_plural = self._wording.is_plural_acronym
        start = np.flatnonzero(self._is_prefix[self._slots(self._first.value)][tokens] | (self._alone > 0)[tokens])
        last = tokens[start]
        value, shift, forms = self._first.value[last], self._first.shift[last], last.astype(np.uint64)
        codes = self._alone[last]
        for length in range(1, _MAX_TOKENS):
            found = np.flatnonzero(codes)
            plural = (codes[found] & 1).astype(bool) | is_plural[last[found]]
            yield Uses(codes[found] // 2 - 1, start[found], start[found] + length, plural, plural, forms[found])
            last = tokens[start + length]
            value = value + shift * self._value[last]
            state = self._is_prefix[self._slots(value)]
            going = np.flatnonzero(state)
            start, last, value, state = start[going], last[going], value[going], state[going]
            shift, forms = shift[going] * self._shift[last], forms[going] * _MIXER + last.astype(np.uint64)
            codes = np.zeros(len(start), np.int64)
            codes[state == 2] = look_up(*self._wanted, value[state == 2])

    def _slots(self, hashes: Array) -> Array:
        return ((hashes * _MIXER) >> np.uint64(64 - self._bits)).astype(np.int64)
