"""What the rest of the package may ask of a language. The defaults suit one with no inflection."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import TYPE_CHECKING

from ..text.edits import Edit, cased_like
from ..text.tokens import Kind, Token, normalise
from .grammar import Form, Lemmas, Reading, Role, Shape, Voice, Word

if TYPE_CHECKING:  # queries do without Arrow
    import pyarrow as pa

    from .blocks import Block
    from .dictionary import Dictionary
    from .rewording import Rewording
    from .term_rules import TermRules
    from .thesaurus import Thesaurus

Lemma = tuple[str, Kind]


class Language(ABC):
    code: str
    name: str
    space: str  # between two words
    closed_classes: Mapping[Role, Set[str]]
    function_words: Set[str] = frozenset()  # those that their spelling alone tells
    has_fixed_word_classes = True  # so that a substitute must have the word's part of speech
    has_meaningful_characters = False  # so that an unseen word's meaning follows from them
    block_characters = 16_000_000  # tokenised at once

    @property
    def weights(self) -> Path:
        """The folder of its fitted weights."""
        return Path(__file__).parent / self.code / "weights"

    # Tokens

    @abstractmethod
    def likeness(self, text: str) -> float:
        """From 0 to 1: how much of the text is in this language's script."""

    @abstractmethod
    def tokenise(self, text: str) -> list[Token]: ...

    @abstractmethod
    def encode_block(self, text: bytes) -> "Block":
        """The tokens of `tokenise`, for many lines at once, with their sentence ends."""

    @abstractmethod
    def describe_forms(self, forms: list[str]) -> tuple[list[str], list[str], list[Kind]]:
        """The surface, the word and the kind of each form of a block."""

    def kinds_without_case(self, surfaces: list[str], kinds: list[Kind]) -> list[Kind]:
        """Better kinds than those of `describe_forms`, for a corpus that is all in lower case or in capitals."""
        return kinds

    def fold(self, text: str) -> str:
        """As the vocabulary spells it."""
        return normalise(text).lower()

    def join(self, words: Iterable[str]) -> str:
        return self.space.join(words)

    def is_word(self, lemma: str) -> bool:
        """Whether it could be offered as a substitute."""
        return lemma[:1].isalpha()

    # Resources

    @abstractmethod
    def thesaurus(self) -> "Thesaurus": ...

    @abstractmethod
    def dictionary(self) -> "Dictionary":
        """Translations into any other language."""

    @abstractmethod
    def term_rules(self) -> "TermRules": ...

    def word_lists(self) -> "pa.ListArray | None":
        """Loose synonyms with no senses: each list starts with the word that the rest go with."""
        return None

    has_word_lists = False

    # Inflection

    def spellings(self, lemma: str, kind: Kind, form: Form) -> list[str]:
        """The usual one comes first."""
        return [lemma]

    def inflect(self, lemma: str, kind: Kind, form: Form) -> str:
        return lemma

    def vocabulary_readings(
        self, ids: dict[str, int], uses: dict[Lemma, float]
    ) -> list[tuple[int, Lemma, Form, float]]:
        """For words that are forms of a lemma: the word's id, that lemma, the form and a weight."""
        return []

    def possible_lemmas(self, word: str, lexicon: Lemmas) -> Set[str]:
        """What a word that the corpus lacks might be a form of."""
        return frozenset()

    def guess_readings(self, word: str) -> list[Reading]:
        """For a word that nothing knows."""
        return []

    def form_in_context(self, form: Form, forms: Set[Form], before: list[str], after: list[str]) -> Form:
        """Where the word's `forms` are spelled alike and the statistics chose `form`."""
        return form

    def replace(self, sentence: str, start: int, end: int, text: str) -> Edit:
        """New words, written as the sentence around them is."""
        return Edit(start, end, cased_like(text, sentence[start:end]))

    def agreeing_edits(self, sentence: str, before: Token, text: str) -> list[Edit]:
        """What must change in the token before a new word."""
        return []

    # Templates

    aspect_marks: Set[str] = frozenset()  # stand where prepositions do, but do not tell templates apart
    particles: Set[str] = frozenset()  # belong to the verb before them
    modals: Set[str] = frozenset()  # say that something may or must be so, and not that it is

    def expects_verb(self, before: str, word: Word, rest: list[Word]) -> bool:
        """For a word of a template that may or may not be a verb."""
        return not before

    @abstractmethod
    def is_passive(self, before: str, word: Word, is_verb: bool) -> bool: ...

    def voice(self, head: Word, entry: int, tail: list[str], is_passive: bool, lexicon: Lemmas) -> Voice:
        """`entry` is the head's reading, and `tail` holds the prepositions after it."""
        return Voice.NONE

    def is_present(self, opener: Word) -> bool:
        return True

    def is_whole(self, shape: Shape) -> bool:
        """Whether the words can stand between two slots as they are."""
        return True

    @abstractmethod
    def is_finite(self, shape: Shape) -> bool:
        """Whether "X ... Y" is a sentence."""

    def wording_merit(self, shape: Shape) -> float:
        """From 0 to 1: how well this wording can stand for the other tenses of its template."""
        return 1.0

    articles: Set[str] = frozenset()

    # Search engines

    stop_words: Set[str] = frozenset()  # those that Lucene's analyser for the language leaves out

    def stems(self, words: list[str]) -> list[str]:
        """One for each word, shared by the spellings that a search should not tell apart."""
        return self.fold("\n".join(words)).splitlines()

    # Sentences

    @abstractmethod
    def rewording(self) -> "Rewording":
        """Its tagger, its close words, and its rules for putting other words into a sentence."""

    # Pretrained models

    plain_text: str  # which a model of this language cuts into few pieces
    list_separator: str  # between two words that say the same
    invented_names: tuple[str, str]  # for the slots of a template that an entailment model reads
    sentence_encoder: str  # recommended
    masked_model: str
