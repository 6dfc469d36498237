"""A tagged sentence, and the places in it where other words could stand."""

from collections.abc import Set
from enum import Enum, auto
from typing import NamedTuple

from ..arrays import Array
from ..text.tokens import Kind, Token
from .close_words import Frame
from .grammar import Form

_NEARBY = 6  # words on each side


class Case(Enum):
    """Capitals mark names only in ordinary text."""

    ORDINARY = auto()
    TITLE = auto()
    CAPITALS = auto()


class TaggedWord(NamedTuple):
    text: str  # as the vocabulary spells it
    start: int
    end: int
    tag: str
    relation: str
    kind: Kind
    form: Form
    confidence: float  # the tagger's, in the kind
    lemma: str
    entry: int  # or 0
    row: int  # of its vector, or -1
    is_name: bool
    is_protected: bool  # by quotation marks, or by the user
    is_fixed: bool  # no rewrite may change it

    @property
    def token(self) -> Token:
        return Token(self.text, self.kind, self.start, self.end)


class Sentence(NamedTuple):
    text: str
    words: list[TaggedWord]
    case: Case
    probabilities: Array  # of each word having each of the tagger's tags

    def tag(self, place: int) -> str:
        """Nothing, past either end."""
        return self.words[place].tag if 0 <= place < len(self.words) else ""

    def word(self, place: int) -> str:
        return self.words[place].text if 0 <= place < len(self.words) else ""

    def relation(self, place: int) -> str:
        return self.words[place].relation if 0 <= place < len(self.words) else ""

    def offsets(self, span: range) -> tuple[int, int]:
        return self.words[span.start].start, self.words[span.stop - 1].end

    def typed(self, span: range) -> str:
        return self.text[slice(*self.offsets(span))]

    def nearby(self, span: range) -> Set[str]:
        """The lemmas that can be cues in the table of close words."""
        lemmas = {word.lemma for word in self.words[max(span.start - _NEARBY, 0) : span.stop + _NEARBY]}
        lemmas |= {lemma[-2:] for lemma in lemmas if not lemma.isascii()}  # the 纪录 of 世界纪录
        before = self.words[span.start - 1].lemma if span.start else "START"
        lemmas |= {f"{before}_", f"_{self.word(span.stop)}"}
        return lemmas | {"NAME" for word in self.words[span.stop : span.stop + 1] if word.is_name}

    @property
    def stop(self) -> int:
        """Where the marks at its end begin."""
        places = (place + 1 for place in reversed(range(len(self.words))) if self.words[place].kind != Kind.MARK)
        return next(places, 0)


class Site(NamedTuple):
    """Words that are replaced together or not at all."""

    span: range
    head: int  # the place of the word that carries its meaning
    kind: Kind
    lemma: str  # of the whole span: "give up", "be the capital of"
    frame: Frame = Frame.ANY
    template: tuple[str, ...] = ()  # its words between two slots, if it is a predicate
    tail: str = ""  # a preposition that ends the template, and that lies outside the span
    is_passive: bool = False


class Wording(NamedTuple):
    lemma: str
    is_swapped: bool = False  # the subject and the object change places
