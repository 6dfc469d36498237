"""Chinese words and tags, from raw text or from People's Daily's `word/tag` lines."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

from ...errors import missing_extra
from ...text.technical import is_technical, technical_spans
from ...text.tokens import HAN, Kind, Token, normalise, normalise_with_offsets

try:
    import opencc
    import rjieba
except ImportError as error:
    raise missing_extra("Chinese support", "zh") from error

SENTENCE_ENDS = ("。", "！", "？", "!", "?")
CLOSERS = ("」", "』", "）", "》")

_LINES_AT_ONCE = 30
_HALF_WIDTH = {c: c - 0xFEE0 for c in range(0xFF10, 0xFF5B) if chr(c).isalnum()}
_FULL_WIDTH = re.compile("[０-９Ａ-Ｚａ-ｚ]+")
_TAGGED_WORD = re.compile(r"\[?(.+)/([A-Za-z]{1,4})(?:\][a-z]{1,2})?")
_LINE_ID = re.compile(r"\d{8}(-\d+){3}/m")
# jieba's tags and People's Daily's differ in their second letters, which matter only for these.
_KIND_OF_TAG = {"vn": Kind.WORD, "an": Kind.WORD, "eng": Kind.NAME} | dict.fromkeys(
    ("nr", "nrt", "nrfg", "ns", "nt", "nz", "nx"), Kind.NAME
)
_KIND_OF_INITIAL = {
    **dict.fromkeys("upcyeorqfhk", Kind.FUNCTION),
    **dict.fromkeys("abz", Kind.ADJECTIVE),
    "m": Kind.NUMBER,
    "v": Kind.VERB,
    "d": Kind.ADVERB,
}


@cache
def _converter(direction: str) -> Any:
    return opencc.OpenCC(direction)


def simplified(text: str) -> str:
    """One character for each of `text`, so that offsets hold."""
    convert = _converter("t2s").convert
    text = _FULL_WIDTH.sub(lambda match: match[0].translate(_HALF_WIDTH), text)
    converted: str = convert(text)
    return converted if len(converted) == len(text) else "".join(convert(c)[0] for c in text)


def traditional(text: str) -> str:
    return str(_converter("s2tw").convert(text))


@lru_cache(16)
def is_traditional(text: str) -> bool:
    characters = "".join(HAN.findall(text))

    def changes(convert: Callable[[str], str]) -> int:
        return sum(map(str.__ne__, characters, convert(characters)))

    return changes(simplified) > 0 and changes(simplified) > changes(traditional)


def kind_of(surface: str, tag: str = "") -> Kind:
    """jieba gives a word one tag wherever it stands, so each word of a corpus is tagged only once."""
    if surface.isascii() and is_technical(surface):
        return Kind.NAME
    if surface[0].isdigit():
        return Kind.NUMBER
    if not surface[0].isalpha():
        return Kind.MARK
    tag = (tag or rjieba.tag(surface)[0][1]).lower()
    return _KIND_OF_TAG.get(tag) or _KIND_OF_INITIAL.get(tag[0], Kind.WORD)


def cut_lines(text: str) -> Iterator[list[str]]:
    """The words of some lines, in parts. Spaces are words of their own, and a newline ends each line.

    A word that came with a tag keeps it, after a tab.
    """
    lines = text.split("\n")
    # The segmenter lets other threads run, but must then wait for its turn, so it is given many lines at once.
    for start in range(0, len(lines), _LINES_AT_ONCE):
        # Most parts pass Unicode's quick check for composed text, which one odd character fails for a whole block.
        part = simplified(normalise("\n".join(lines[start : start + _LINES_AT_ONCE])))
        given = list(map(_read_tags, part.split("\n"))) if "/" in part else []
        if any(given):
            yield from ([*(words or _cut(line)), "\n"] for line, words in zip(part.split("\n"), given, strict=True))
        else:
            yield _cut(f"{part}\n")


def _cut(text: str) -> list[str]:
    words, done = [], 0
    for start, end in technical_spans(text):
        words += [*rjieba.cut(text[done:start]), text[start:end]]
        done = end
    return words + rjieba.cut(text[done:]) if words else rjieba.cut(text)


def _read_tags(line: str) -> list[str] | None:
    """The words of a line that is tagged already, which "AC/DC" or a lone path is not."""
    if "/" not in line:
        return None
    matches = [_TAGGED_WORD.fullmatch(word) for word in line.split() if not _LINE_ID.fullmatch(word)]
    if not all(matches) or (len(matches) == 1 and (line.isascii() or technical_spans(line))):
        return None
    return [f"{match[1]}\t{match[2]}" for match in matches if match] or [" "]


def tokenise(text: str) -> list[Token]:
    clean, offsets = normalise_with_offsets(text)
    tokens, start = [], 0
    for surface in _cut(simplified(clean)):
        end = start + len(surface)
        if not surface.isspace():
            tokens.append(Token(surface.lower(), kind_of(surface), offsets[start], offsets[end]))
        start = end
    return tokens
