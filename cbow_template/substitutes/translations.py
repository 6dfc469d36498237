"""The translations behind the feature F_TS: the language's own, or the user's table."""

import re

import pyarrow as pa

from .. import languages
from ..config.paths import user_path
from ..languages import Language
from ..languages.dictionary import Dictionary
from ..text.tables import read_table
from ..text.tokens import HAN, normalise

_PIECE = re.compile(rf"{HAN.pattern}|[^\W\d_]+")
_FUNCTION_WORDS = frozenset().union(*(languages.load(code).function_words for code in languages.codes()))


def read_dictionary(language: Language, path: str | None) -> Dictionary:
    if path is None:
        return language.dictionary()
    rows = [cells for _, cells in read_table(user_path(path), ("word", "translation"))]
    words = [language.fold(word) for word, _ in rows]
    return Dictionary(pa.array(words), pa.array([normalise(translation).lower() for _, translation in rows]), None)


def pieces(translation: str) -> list[str]:
    """Its content words or its characters, which translations share more often than they are the same."""
    return [piece for piece in _PIECE.findall(translation) if piece not in _FUNCTION_WORDS]
