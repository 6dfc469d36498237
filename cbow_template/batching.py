"""Many queries at once, where one bad query spoils only its own answer."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from .errors import CbowError

_QUERIES_AT_ONCE = 512


def attempt[Query, Answer](function: Callable[[Query], Answer], query: Query | CbowError) -> Answer | CbowError:
    try:
        return query if isinstance(query, CbowError) else function(query)
    except CbowError as error:
        return error


def answer_each[Query, Parsed, Answer](
    queries: Iterable[Query | CbowError],
    parse: Callable[[Query], Parsed],
    answer: Callable[[list[Parsed]], Iterable[Answer]],
) -> Iterator[Answer | CbowError]:
    remaining = iter(queries)
    while parsed := [attempt(parse, query) for query in islice(remaining, _QUERIES_AT_ONCE)]:
        answers = iter(answer([item for item in parsed if not isinstance(item, CbowError)]))
        yield from (item if isinstance(item, CbowError) else next(answers) for item in parsed)


def only[Answer](answers: Iterable[Answer | CbowError]) -> Answer:
    (answer,) = answers
    if isinstance(answer, CbowError):
        raise answer
    return answer


def each_of[Query](kind: type[Query], queries: Iterable[Any]) -> Iterator[Query | CbowError]:
    """An error takes the place of anything else, such as a table's missing value."""
    if isinstance(queries, str):
        raise CbowError("A batch is a list of queries, not one text.")
    return (
        query if isinstance(query, kind | CbowError) else CbowError(f"Expected a {kind.__name__}, not {query!r:.60}.")
        for query in queries
    )


def text_pairs(pairs: Iterable[Any]) -> Iterator[Sequence[str] | CbowError]:
    for pair in pairs:
        is_pair = isinstance(pair, Collection) and not isinstance(pair, str) and len(pair) == 2
        if isinstance(pair, CbowError) or (is_pair and all(isinstance(text, str) for text in pair)):
            yield pair
        else:
            yield CbowError(f"Expected two texts, not {pair!r:.60}.")
