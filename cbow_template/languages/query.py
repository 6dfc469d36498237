"""Queries, tokenised as the corpus was."""

import re
from collections.abc import Iterable

from ..errors import CbowError
from ..text.tokens import Token
from . import Language, detect
from .foreign import identify

MAX_QUERY_CHARACTERS = 10_000


def check_query(text: str) -> None:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise CbowError(f"The query is longer than the limit of {MAX_QUERY_CHARACTERS:,} characters.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise CbowError("The query is not valid UTF-8.") from None


def unknown_words(words: Iterable[str]) -> CbowError:
    names = ", ".join(dict.fromkeys(words))
    return CbowError(f"Unknown words (too rare in this run's corpus, or not in it): {names}")


def pieces(word: str) -> list[str]:
    """A technical token or an abbreviation, cut as the text of a format-1 run was."""
    return re.findall(r"\d+(?:[.,:]\d+)+|\w+(?:[-&']\w+)*|\S", word)


def tokenise(text: str, language: Language) -> list[Token]:
    check_query(text)
    # Any language borrows spaced words, but no other tokeniser can cut an unspaced one.
    if not text.isascii() and (found := detect(text)) is not language and not found.space:
        name = (identify(text, language) or found).name
        raise CbowError(f"{text[:40]!r} is {name}, but this run was trained with corpus.language={language.code}.")
    if not (tokens := language.tokenise(text)):
        raise CbowError("The query is empty.")
    return tokens


def caseless_tokens(text: str, language: Language) -> list[Token]:
    """The same tokens whatever capitals the text has. Their offsets hold for the text as typed."""
    lower = text.lower()
    return tokenise(lower if len(lower) == len(text) else "".join(each.lower()[0] for each in text), language)
