"""The terms in which every language describes its words and templates."""

from enum import IntEnum
from typing import NamedTuple, Protocol

from ..text.tokens import Kind


class Form(IntEnum):
    BASE = 0
    S = 1  # a plural, or the third person
    PAST = 2
    PARTICIPLE = 3
    ING = 4
    COMPARATIVE = 5
    SUPERLATIVE = 6


DEGREES = (Form.COMPARATIVE, Form.SUPERLATIVE)
FORMS_OF = {
    Kind.WORD: (Form.S,),
    Kind.VERB: (Form.PAST, Form.PARTICIPLE, Form.ING, Form.S),
    Kind.ADJECTIVE: DEGREES,
    Kind.ADVERB: DEGREES,
}
TAGS = [(kind, form) for kind, forms in FORMS_OF.items() for form in (Form.BASE, *forms)]


class Role(IntEnum):
    """Roles from DETERMINER upwards may stand inside a template, and from ADVERB upwards they give it meaning."""

    BOUNDARY = 0
    OTHER = 1
    COMMA = 2
    CONJUNCTION = 3
    RELATIVE = 4
    PRONOUN = 5
    NAME = 6
    NUMBER = 7
    RARE = 8  # has no vector, so it can only fill a slot
    DETERMINER = 9
    PREPOSITION = 10
    AUXILIARY = 11
    NEGATION = 12
    ASIDE = 13
    ADVERB = 14
    ADJECTIVE = 15
    NOUN = 16
    NOUN_OR_VERB = 17
    VERB = 18


class Voice(IntEnum):
    """The two that mirror each other multiply to -1."""

    BY = -1  # was bought by
    NONE = 0
    ACTIVE = 1  # bought; is the buyer of


class Reading(NamedTuple):
    entry: int
    kind: Kind
    form: Form
    probability: float


class Lemmas(Protocol):
    """What a language's rules may ask of a run's lexicon. An entry is a lemma with a part of speech."""

    lemmas: list[str]

    def entry(self, lemma: str, kind: Kind) -> int: ...

    def readings(self, word: str) -> list[Reading]: ...


class Word(NamedTuple):
    text: str
    role: Role
    row: int  # of its vector, or 0
    entry: int  # its likeliest reading, or 0
    verb: int  # its entry as a verb, or 0
    forms: frozenset[Form]  # which forms of that verb it is
    is_mostly_name: bool


class Shape(NamedTuple):
    words: list[Word]
    entries: list[int]  # of the content words. The last is the head.
    lemmas: list[str]  # from the first content word on, without adverbs
    preposition: int  # the row of the last word, if it is one
    voice: Voice
    is_negated: bool
    is_present: bool
    key: str  # the same for trivial variants: any tense, article or adverb
    is_reversed: bool = False  # the query named its slots as "Y ... X"

    def phrase(self, lexicon: Lemmas) -> int:
        """The thesaurus's entry for several of the words together, or else the head."""
        openings = (" ".join(self.lemmas[:length]) for length in (3, 2) if len(self.lemmas) >= length)
        return next(filter(None, (lexicon.entry(opening, Kind.VERB) for opening in openings)), self.entries[-1])
