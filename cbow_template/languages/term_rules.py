"""What `terms` asks of a language: how it writes a term, and how it gives one another name."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Set
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .thesaurus import Thesaurus


class Cue(Enum):
    """What announces another name."""

    SAME = auto()  # also known as
    SHORT = auto()  # abbreviated as
    FORMER = auto()  # formerly called
    LOOSE = auto()  # called, which often follows a description and not a name
    BRACKETS = auto()  # nothing but brackets


class Alias(NamedTuple):
    first: str
    second: str
    cue: Cue
    is_subject: bool  # the first opens its sentence, so the cue cannot belong to a longer phrase
    is_description: bool  # the first is indefinite, as "a new method" is
    is_closed: bool  # punctuation follows the second, so it is whole


class TermRules(ABC):
    cue_words: Set[str]  # every sentence in which `aliases` finds a cue holds one of these
    weak_cue_words: Set[str] = frozenset()  # those that count only after a word that `may_lead_cue`
    and_words: Set[str]  # between siblings
    or_words: Set[str]  # between siblings or synonyms

    @abstractmethod
    def aliases(self, sentence: str) -> Iterator[Alias]:
        """Those that words announce."""

    @abstractmethod
    def bracketed(self, sentence: str) -> Iterator[Alias]:
        """Those that only stand in brackets after a term."""

    @abstractmethod
    def thesaurus(self) -> "Thesaurus":
        """With its names, in their own case."""

    def cross_references(self) -> list[tuple[str, str]]:
        """Words that the dictionary gives as short for another, or as another way to write it."""
        return []

    def may_lead_cue(self, word: str) -> bool:
        return True

    def respell(self, text: str) -> str:
        """One spelling for all the regional ones. The text is folded, and may have many lines."""
        return text

    def plural(self, term: str) -> str:
        return term

    def singular(self, term: str) -> str:
        return term

    def is_ordinary(self, word: str) -> bool:
        """Whether a dictionary has it in small letters, in any form."""
        return False
