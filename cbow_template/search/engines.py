"""An expanded query, and its text in the query languages of search engines."""

import re
from dataclasses import dataclass
from typing import Any

from ..errors import CbowError

FIELD = "text"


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
        texts = (re.sub(r'["\\]', r"\\\g<0>", term.text) for term in self)
        return " OR ".join(f'{name}:"{text}"^{term.weight:.3f}' for text, term in zip(texts, self, strict=True))

    def opensearch(self, field: str = FIELD) -> dict[str, Any]:
        """The body of a search request to OpenSearch or Elasticsearch."""
        name = _checked(field)
        clauses = [{"match": {name: {"query": term.text, "boost": term.weight}}} for term in self]
        return {"query": {"bool": {"should": clauses}}}


def _checked(field: str) -> str:
    if not field.strip() or not field.isprintable():
        raise CbowError(f"{field!r} is not the name of a field.")
    return field
