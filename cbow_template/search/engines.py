"""An expanded query, and its text in the query languages of search engines."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from ..errors import CbowError

FIELD = "text"
# For a query's own words, and again for the added ones. Lucene allows 1,024, and users have filters of their own.
_MAX_CLAUSES = 400


@dataclass(frozen=True)
class Term:
    text: str
    weight: float
    source: str


class Expansion(list[Term]):
    """The whole query to run: its own words as they were typed, and then the added ones from the heaviest down."""

    def lucene(self, field: str = FIELD) -> str:
        """For Solr's `q`, or a `query_string` query. Quotation marks keep each term from being read as syntax."""
        name = re.sub(r"\W(?<!\.)|^(?=(?:AND|OR|NOT)$)", r"\\\g<0>", _checked(field))
        return " OR ".join(f"{name}:{_quoted(term.text)}^{term.weight:.3f}" for term in self)

    def opensearch(self, field: str = FIELD) -> dict[str, Any]:
        """The body of a search request to OpenSearch or Elasticsearch."""
        name = _checked(field)
        clauses = [{"match": {name: {"query": term.text, "boost": term.weight}}} for term in self]
        return {"query": {"bool": {"should": clauses}}}


def within_clause_limit(texts: Iterable[str]) -> int:
    """How many of the first terms fit. An analyser may make a clause of each Chinese character."""
    clauses = accumulate(len(text.split()) if text.isascii() else len(text) for text in texts)
    return bisect_right(list(clauses), _MAX_CLAUSES)


def _quoted(text: str) -> str:
    """Word by word, since a phrase would match less than a `match` clause does."""
    words = ['"' + re.sub(r'["\\]', r"\\\g<0>", word) + '"' for word in text.split(" ")]
    return words[0] if len(words) == 1 else f"({' OR '.join(words)})"


def _checked(field: str) -> str:
    if not field.strip() or not field.isprintable():
        raise CbowError(f"{field!r} is not the name of a field.")
    return field
