"""How a corpus writes its words: their keys, and what their capitals mean."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..corpus.store import Store
from ..text.tokens import Kind
from .keys import has_capitals, is_plural_acronym, keys_of


class Wording:
    """Arrays and lists have an item for each form of the store."""

    def __init__(self, store: Store) -> None:
        self.store, self.rules = store, store.language.term_rules()
        forms = store.forms.tolist()
        keys = keys_of(forms, store.language)
        self.texts = [form.lstrip() for form in forms]
        self.keys = [key.strip() for key in keys]
        self.is_spaced = np.array([key[:1] == " " for key in keys])
        self.counts = np.zeros(len(forms), np.int64)
        for start, end in store.chunks():
            self.counts += np.bincount(store.tokens[start:end], minlength=len(forms))
        has_case = np.array([text.lower() != text.upper() for text in self.texts])
        has_capital = has_case & ~np.array(list(map(str.islower, self.texts)))
        share = self.counts[has_capital].sum() / max(self.counts[has_case].sum(), 1)
        # Latin words in an unspaced language are mostly names, whatever the corpus.
        self.is_cased = bool(0.002 < share < 0.9 or (share and not store.language.space))
        self.is_capitalised = np.array([text[:1].isupper() for text in self.texts]) & self.is_cased
        self.has_capitals = has_capital & self.is_cased
        for form in np.flatnonzero(self.has_capitals).tolist():
            self.has_capitals[form] = has_capitals(self.texts[form])
        self.is_plural_acronym = self.has_capitals.copy()
        for form in np.flatnonzero(self.has_capitals).tolist():
            self.is_plural_acronym[form] = is_plural_acronym(self.texts[form])
        self.is_content = store.form_kind > Kind.NUMBER

    def among(self, words: Iterable[str]) -> Array:
        """Which forms are those words."""
        found = np.zeros(len(self.store.words), bool)
        found[[self._word_ids[word] for word in words if word in self._word_ids]] = True
        return found[self.store.form_word]

    def identity(self, text: str, key: str) -> str:
        """The key, but in capitals for an acronym that is also a word, so that WHO and "who" stay apart."""
        is_apart = has_capitals(text) and (self.is_cased and key in self._mostly_small or self.rules.is_ordinary(key))
        return key.upper() if is_apart else key

    def split(self, key: str) -> list[str]:
        """Its words, or its characters where words have no spaces."""
        return key.split() if self.store.language.space or key.isascii() else list(key)

    @cached_property
    def parts(self) -> set[str]:
        """All that `split` finds in the corpus. A mark at the end of a word may be a token of its own."""
        found = {part for key in set(self.keys) for part in self.split(key)}
        return found | {part + mark for part in found for mark in ("'s", ".")}

    @cached_property
    def words(self) -> list[str]:
        return self.store.words.tolist()

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    @cached_property
    def _mostly_small(self) -> set[str]:
        store = self.store
        capitals = np.bincount(store.form_word, self.counts * self.has_capitals, len(store.words))
        return {self.words[word] for word in np.flatnonzero(store.word_count > 2 * capitals + 1).tolist()}
