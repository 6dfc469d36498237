"""What a token is, in any language."""

import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple


class Kind(IntEnum):
    """Kinds from NUMBER upwards are content words. Untagged English words are all WORD."""

    BOUNDARY = 0
    MARK = 1
    FUNCTION = 2
    NUMBER = 3
    NAME = 4
    WORD = 5
    VERB = 6
    ADJECTIVE = 7
    ADVERB = 8


class Token(NamedTuple):
    word: str  # as the vocabulary has it: normalised, in lower case, simplified
    kind: Kind
    start: int  # character offsets into the text as typed
    end: int


HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003134f]")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_PLAIN = {"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "\u2010": "-", "\u2011": "-"}


def normalise(text: str) -> str:
    """Undo what editors do to text, so that the same words give the same tokens."""
    text = _INVISIBLE.sub("", text)
    for fancy, plain in _PLAIN.items():
        text = text.replace(fancy, plain)
    return unicodedata.normalize("NFC", text)


def normalise_with_offsets(text: str) -> tuple[str, list[int]]:
    """The normalised text, and where each of its characters (and its end) lies in `text`."""
    if normalise(text) == text:
        return text, list(range(len(text) + 1))
    starts = [i for i, character in enumerate(text) if i == 0 or not _joins_previous(character)]
    clusters = [normalise(text[a:b]) for a, b in zip(starts, [*starts[1:], len(text)], strict=True)]
    offsets = [start for start, cluster in zip(starts, clusters, strict=True) for _ in cluster]
    return "".join(clusters), [*offsets, len(text)]


def _joins_previous(character: str) -> bool:
    is_hangul_tail = "\u1160" <= character <= "\u11ff"
    return is_hangul_tail or unicodedata.category(character).startswith("M")


def sample_of(text: str) -> str:
    """Characters from all over a text, enough to tell its script."""
    return text[:: len(text) // 20_000 + 1]
