"""How a thesaurus relates two words."""

from enum import IntEnum


class Relation(IntEnum):
    SYNONYM = 0
    BROADER = 1
    NARROWER = 2
    SIMILAR = 3
    OPPOSITE = 4
    DERIVED = 5
    SIBLING = 6
    DEFINING = 7  # a word of the same part of speech in the definition
    LISTED = 8  # the Moby thesaurus lists the two together
    OPPOSED = 9  # it lists the second with an antonym of the first, and not with the first


BETWEEN_SENSES = list(Relation)[: Relation.DEFINING]
