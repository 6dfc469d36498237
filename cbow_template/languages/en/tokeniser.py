"""English tokens and sentence ends."""

import re

from ...text.technical import TECHNICAL, is_technical
from ...text.tokens import Kind, Token, normalise_with_offsets
from .words import FUNCTION_WORDS

_ABBREVIATIONS = "Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Lt|Col|Gen|Sgt|Capt|Rev|Sen|Rep|Gov|Inc|Ltd|Co|Corp|vs"
LONGEST_ABBREVIATION = max(map(len, _ABBREVIATIONS.split("|")))
_LETTER = r"[\w\u0300-\u036f]"
_CLITIC = rf"(?i:n't|'(?:s|re|ve|ll|d|m))(?!{_LETTER})"
# A token keeps the space before it, so that the text can be put together again.
TOKEN = re.compile(
    rf"""[ \t]?(?:
        [A-Za-z][a-z]+(?=[,\s]|$)(?!\S\S)                      # most words, quickly
      | (?=[\w-]{{0,64}}[.:@/\\+\#(${{~_-]\S|\w\#){TECHNICAL}      # few tokens pass the first test
      | (?:[A-Za-z]\.){{2,}} | (?:{_ABBREVIATIONS})\. | [A-HJ-Z]\.(?!\S)   # U.S., Dr., J.
      | \d+(?:[.,:]\d+)+                                       # 3.1, 1,000
      | {_CLITIC} | [A-Za-z]{{2,6}}(?=(?i:n't))                # did n't
      | {_LETTER}+(?:(?:[-&]|(?!{_CLITIC})'){_LETTER}+)*       # co-wrote, AT&T, O'Neill
      | \S
    ) | [ ]""",
    re.VERBOSE,
)
SENTENCE_ENDS = (".", "!", "?")
CLOSERS = ('"', "'", ")", "]")


def kind_of(surface: str, word: str) -> Kind:
    if word in FUNCTION_WORDS:
        is_acronym = len(surface) > 1 and surface.isupper() and word in ("us", "it", "who")
        return Kind.NAME if is_acronym else Kind.FUNCTION
    if word != surface or is_technical(surface):
        return Kind.NAME
    if word[0].isdigit():
        return Kind.NUMBER
    return Kind.WORD if word[0].isalpha() else Kind.MARK


def tokenise(text: str) -> list[Token]:
    clean, offsets = normalise_with_offsets(text)
    tokens = []
    for match in TOKEN.finditer(clean):
        if surface := match[0].lstrip():
            word, end = surface.lower(), match.end()
            tokens.append(Token(word, kind_of(surface, word), offsets[end - len(surface)], offsets[end]))
    return tokens
