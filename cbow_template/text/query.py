"""Queries, tokenised as the corpus was."""

from collections.abc import Iterable

from ..errors import CbowError
from . import english
from .tokens import Token, is_mostly_chinese, normalise

MAX_QUERY_CHARACTERS = 10_000


def check_query(text: str) -> None:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise CbowError(f"The query is longer than the limit of {MAX_QUERY_CHARACTERS:,} characters.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise CbowError("The query is not valid UTF-8.") from None


def tokenise(text: str, language: str) -> list[Token]:
    check_query(text)
    if language == "zh":
        from . import chinese

        tokens = chinese.tokenise(text)
    elif is_mostly_chinese(text):
        raise CbowError(f"{text[:40]!r} is Chinese, but this run was trained with corpus.language=en.")
    else:
        tokens = english.tokenise(text)
    if not tokens:
        raise CbowError("The query is empty.")
    return tokens


def as_in_vocabulary(word: str, language: str) -> str:
    """For a word that someone else has cut out."""
    if language == "zh":
        from .chinese import simplified

        word = simplified(word)
    return normalise(word).lower()


def join(words: Iterable[str], language: str) -> str:
    if language == "zh":
        return "".join(words)
    return " ".join(words).replace(" 's", "'s").replace(" n't", "n't").replace(" ,", ",")


def unknown_words(words: Iterable[str]) -> CbowError:
    names = ", ".join(dict.fromkeys(words))
    return CbowError(f"Unknown words (too rare in this run's corpus, or not in it): {names}")
