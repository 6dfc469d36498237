"""What a language knows of whole sentences: where other words may go, and how to put them there."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Set
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from ..text.edits import Edit
from ..text.tokens import Kind, Token
from .close_words import CloseWords, Frame
from .grammar import Form, Lemmas, Word
from .sentence import Sentence, Site, Wording
from .static_vectors import StaticVectors
from .tagger import Tagger
from .trees import Tree

if TYPE_CHECKING:
    from .base import Language

IsPhrase = Callable[[str, Kind], bool]  # whether several words are known as one lemma


class Construction(NamedTuple):
    """The same content words in another grammatical frame."""

    name: str
    head: int  # the place of the word that must suit it
    edits: list[Edit]
    probe: tuple[str, ...]  # words that a corpus has side by side if that word does
    template: str = ""  # set if the subject and the object changed places
    is_reordering: bool = False  # it brings no new wording


class Rewording(ABC):
    classes: Mapping[str, tuple[Kind, Form]]  # of the tagger's tags. Any other is a function word or a mark.
    name_tag: str
    fixed_words: Set[str]  # negations, quantifiers, units and dates, by their lemmas
    construction_names: tuple[str, ...]

    def __init__(self, language: "Language") -> None:
        self.language = language

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(self.language.weights / "tagger.npz")

    @cached_property
    def close_words(self) -> CloseWords:
        return CloseWords(self.language.weights.parent / "close_words.txt")

    @cached_property
    def static_vectors(self) -> StaticVectors:
        return StaticVectors(self.language.weights / "vectors.npz", self.language.space)

    @abstractmethod
    def sites(self, sentence: Sentence, is_phrase: IsPhrase) -> Iterator[Site]:
        """None of them cuts a phrasal verb, an idiom or a compound."""

    @abstractmethod
    def read_template(self, site: Site, template: list[Word], lexicon: Lemmas) -> str | None:
        """The lemma that a template of the inventory would put at a site, if it can stand there."""

    @abstractmethod
    def put(self, sentence: Sentence, site: Site, wording: Wording) -> list[Edit] | None:
        """Nothing, if the result would not be grammatical."""

    @abstractmethod
    def constructions(self, sentence: Sentence, sites: list[Site]) -> Iterator[Construction]: ...

    @abstractmethod
    def frame(self, sentence: Sentence, verb: int) -> Frame: ...

    def lemma(self, word: str, kind: Kind, form: Form) -> str:
        """Of an inflected word that the run lacks, as a small corpus lacks even common ones."""
        return word

    def split(self, tokens: list[Token]) -> list[Token]:
        """Cut the tokens that hold several words."""
        return tokens

    def particle(self, sentence: Sentence, verb: int) -> int | None:
        """The place of the word that makes a phrasal verb of it."""
        return None

    def vary(self, tree: Tree, lexicon: Lemmas, random: Random) -> Tree:
        """A statement as a question, a command or in another tense, for the tagger to learn from."""
        return tree
