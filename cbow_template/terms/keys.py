"""A term's key is its text as a search engine sees it: in small letters, with spaces for hyphens."""

import re
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..languages import Language
from ..text.tokens import HAN

_BASE = np.uint64(0x9E3779B97F4A7C15)
_GAPS = re.compile(r"[-–_\t\u00a0 ]{2,}|[-–_\t\u00a0]")
_PLURAL_OF_ACRONYM = re.compile(r"s(?<=[^\W_][A-Z]s)$", re.MULTILINE)
_GREEK = "α alpha β beta γ gamma δ delta ε epsilon κ kappa λ lambda σ sigma ω omega".split()
GREEK_NAMES = dict(zip(_GREEK[::2], _GREEK[1::2], strict=True))


def key_of(text: str, language: Language) -> str:
    if text.isascii() and text.isalpha() and text[-1] != "s":
        return text.lower()
    return keys_of([" ".join(text.split())], language)[0].strip()


def keys_of(texts: list[str], language: Language) -> list[str]:
    """Many at once. A space at either end stays."""
    folded = language.fold(_PLURAL_OF_ACRONYM.sub("", "\n".join(texts)))
    return _GAPS.sub(" ", folded).split("\n") if texts else []


def is_plural_acronym(text: str) -> bool:
    return text.endswith("s") and bool(_PLURAL_OF_ACRONYM.search(text))


def has_capitals(text: str) -> bool:
    """Whether it is one word with a capital after its first letter, as WHO and mRNA are."""
    return text[1:] != text[1:].lower() and not (" " in text or HAN.search(text) or "-" in text and text.istitle())


class Hashes(NamedTuple):
    """Polynomial hashes, so that the hash of "a" + "b" is a.value + a.shift * b.value."""

    value: Array
    shift: Array
    prefixes: Array  # of every opening of every text

    @classmethod
    def of(cls, texts: list[str]) -> "Hashes":
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        ends = lengths.cumsum()
        starts = ends - lengths
        codes = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
        powers = np.full(lengths.max(initial=0) + 2, _BASE).cumprod()
        places = np.arange(len(codes)) - starts.repeat(lengths)
        sums = np.r_[np.uint64(0), (codes * powers[places]).cumsum()]
        shifts = np.r_[np.uint64(1), powers]
        return cls(sums[ends] - sums[starts], shifts[lengths], sums[1:] - sums[starts].repeat(lengths))
