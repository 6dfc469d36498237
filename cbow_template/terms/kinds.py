"""The kinds of answer."""

from enum import IntEnum


class Link(IntEnum):
    """How two terms come to be one thing. Each kind has its own scorer."""

    SPELLING = 0
    ACRONYM = 1  # or its long form
    ALIAS = 2
    SYNONYM = 3


MIN_SCORE = 0.2  # no answer is better than a likely wrong one
CONFIDENT = 0.5  # from this score on, an answer is more likely right than wrong
