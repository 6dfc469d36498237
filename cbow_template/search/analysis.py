"""Words and stems as a search engine's analyser makes them, which is not how the corpus was tokenised."""

import re

from ..languages import Language
from ..text.tokens import normalise

K1, B = 1.2, 0.75  # Lucene's defaults for BM25

# Unicode's word boundaries, as in Lucene's standard tokenizer: "o'neill", "3.5" and "node.js" stay whole.
# An ending that stands alone ('s, n't) is no word, and a possessive one is dropped.
_WORD = re.compile(
    r"(?:^'(?:s|re|ve|ll|d|m)$|^n't$|(?<=\w)'s\b)"
    r"|([^\W_]\w*(?:(?:(?<=[^\W\d])(?:\.|'(?!s\b))(?=[^\W\d])|(?<=\d)[.,](?=\d))\w+)*)"
)


def split_words(text: str) -> list[str]:
    """In lower case. A language with no spaces must be segmented first."""
    return list(filter(None, _WORD.findall(normalise(text).lower())))


def engine_words(text: str, language: Language) -> list[str]:
    """Stop words are among them."""
    if not language.space:
        text = " ".join(text[token.start : token.end] for token in language.tokenise(text))
    return split_words(text)


def analyse(text: str, language: Language) -> list[str]:
    """The stems that an engine would index."""
    return language.stems([word for word in engine_words(text, language) if word not in language.stop_words])
