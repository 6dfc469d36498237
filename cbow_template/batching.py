"""Many queries at once, where one bad query spoils only its own answer."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from .errors import CbowError

_QUERIES_AT_ONCE = 512

Query = TypeVar("Query")
Parsed = TypeVar("Parsed")
Answer = TypeVar("Answer")


def attempt(function: Callable[[Query], Answer], query: Query | CbowError) -> Answer | CbowError:
    try:
        return query if isinstance(query, CbowError) else function(query)
    except CbowError as error:
        return error


def answer_each(
    queries: Iterable[Query | CbowError],
    parse: Callable[[Query], Parsed],
    answer: Callable[[list[Parsed]], Iterable[Answer]],
) -> Iterator[Answer | CbowError]:
    remaining = iter(queries)
    while parsed := [attempt(parse, query) for query in islice(remaining, _QUERIES_AT_ONCE)]:
        answers = iter(answer([item for item in parsed if not isinstance(item, CbowError)]))
        yield from (item if isinstance(item, CbowError) else next(answers) for item in parsed)


def only(answers: Iterable[Answer | CbowError]) -> Answer:
    (answer,) = answers
    if isinstance(answer, CbowError):
        raise answer
    return answer
