"""A prepared corpus: every token as a form id, in one mapped array."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from .. import languages
from ..arrays import Array
from ..languages.query import pieces, tokenise
from ..storage.folders import Folder

_CHUNK_TOKENS = 1 << 22
_EXAMPLE_REACH = 60


class Store:
    """Form 0 and word 0 stand before and after every sentence. Words are sorted by falling count."""

    def __init__(self, source: Path | Folder) -> None:
        self.folder = folder = source if isinstance(source, Folder) else Folder(source)
        about = folder.json("corpus")
        self.path = folder.path
        self.language = languages.load(about["language"])
        self.fingerprint: str = about["fingerprint"]
        self.tokens = folder.array("tokens")
        self.passages = folder.array("passages")  # offsets of runs of whole sentences
        self._is_format_1 = "summary" not in about
        # Offsets of rows, articles or files that hold any token, and of the end. Format 1 did not record them.
        self.documents = self.passages if self._is_format_1 else folder.array("documents")
        self.summary: list[str] = about.get("summary", [])  # what was read, and what was left out
        self.forms = folder.strings("forms")  # as written, with any space before them
        self.form_word = folder.array("form_word")
        self.form_kind = folder.array("form_kind")
        self.words = folder.strings("words")
        self.word_count = folder.array("word_count")
        self.word_kind = folder.array("word_kind")  # the most frequent one
        self._form = lru_cache(1 << 17)(self.forms.__getitem__)

    @cached_property
    def token_count(self) -> int:
        return int(self.word_count[1:].sum())

    def vocabulary_size(self, min_count: int) -> int:
        """Ids below this are the boundary and the words seen `min_count` times or more."""
        return 1 + int(np.count_nonzero(self.word_count[1:] >= min_count))

    def query_words(self, query: str) -> list[str]:
        """Cut as this corpus was. Format 1 holds "Node.js" and "Fig." in pieces."""
        words = [token.word for token in tokenise(query, self.language)]
        if not self._is_format_1:
            return words
        return [piece for word in words for piece in (pieces(word) if self.words.find(word) < 0 else [word])]

    def gather(self, passages: Array) -> Array:
        """The passages' tokens, with a boundary before and after each."""
        boundary = np.zeros(1, np.int32)
        parts = [boundary]
        for start, end in zip(self.passages[passages].tolist(), self.passages[passages + 1].tolist(), strict=True):
            parts += [self.tokens[start:end], boundary]
        return np.concatenate(parts)

    def chunks(self) -> Iterator[tuple[int, int]]:
        """Ranges of whole passages that cover the corpus."""
        marks = np.searchsorted(self.passages, np.arange(0, len(self.tokens), _CHUNK_TOKENS))
        cuts = np.unique(np.r_[self.passages[marks], self.passages[-1]]).tolist()
        return zip(cuts[:-1], cuts[1:], strict=True)

    def text(self, start: int, end: int) -> str:
        return "".join(map(self._form, self.tokens[start:end].tolist())).lstrip()

    def sentence(self, position: int) -> str:
        """The sentence around a token, cut short if it is very long."""
        low = max(position - _EXAMPLE_REACH, 0)
        window = [0, *self.tokens[low : position + _EXAMPLE_REACH].tolist(), 0]
        middle = position - low + 1
        start = middle - window[middle::-1].index(0) + 1
        return self.text(low + start - 1, low + window.index(0, middle) - 1)
