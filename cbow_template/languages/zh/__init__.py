"""Chinese. The segmenter is an extra, so it is imported only where it is used."""

from functools import cache
from typing import TYPE_CHECKING

from ...text.edits import Edit
from ...text.tokens import HAN, Kind, Token, sample_of
from ..base import Language
from ..grammar import Role, Shape, Word
from . import words

if TYPE_CHECKING:
    from ..blocks import Block
    from ..dictionary import Dictionary
    from ..rewording import Rewording
    from ..term_rules import TermRules
    from ..thesaurus import Thesaurus


class Chinese(Language):
    code, name, space = "zh", "Chinese", ""
    closed_classes, aspect_marks = words.CLOSED_CLASSES, frozenset("了着过")
    modals = words.MODALS
    has_fixed_word_classes, has_meaningful_characters = False, True
    block_characters = 1_000_000
    plain_text, list_separator = "这家公司购买了一座新楼", "、"
    invented_names = "佐凡", "贝马"
    sentence_encoder = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    masked_model = "google-bert/bert-base-chinese"

    def likeness(self, text: str) -> float:
        sample = sample_of(text)
        # One character says about as much as three letters.
        return 0.0 if sample.isascii() else min(3 * len(HAN.findall(sample)) / max(sum(map(str.isalpha, sample)), 1), 1)

    def tokenise(self, text: str) -> list[Token]:
        from .segmenter import tokenise

        return tokenise(text)

    def encode_block(self, text: bytes) -> "Block":
        from .bulk import encode_block

        return encode_block(text)

    def describe_forms(self, forms: list[str]) -> tuple[list[str], list[str], list[Kind]]:
        from .bulk import describe_forms

        return describe_forms(forms)

    def fold(self, text: str) -> str:
        from .segmenter import simplified

        return super().fold(simplified(text))

    def is_word(self, lemma: str) -> bool:
        return bool(HAN.match(lemma))

    def thesaurus(self) -> "Thesaurus":
        from .cilin import read_cilin

        return read_cilin()

    @cache  # noqa: B019 (there is one of each language)
    def rewording(self) -> "Rewording":
        from .rewording import ChineseRewording

        return ChineseRewording(self)

    def term_rules(self) -> "TermRules":
        from .terms import ChineseTerms

        return ChineseTerms()

    def dictionary(self) -> "Dictionary":
        from ..dictionary import Dictionary, read_cedict

        chinese, gloss, _ = read_cedict()
        return Dictionary(chinese, gloss, None)

    def replace(self, sentence: str, start: int, end: int, text: str) -> Edit:
        from .segmenter import is_traditional, traditional

        if is_traditional(sentence):
            return Edit(start, end, traditional(text))
        return super().replace(sentence, start, end, text)

    def is_passive(self, before: str, word: Word, is_verb: bool) -> bool:
        return before == "被"

    def is_whole(self, shape: Shape) -> bool:
        return not shape.words[-1].text.isascii()

    def is_finite(self, shape: Shape) -> bool:
        opener = shape.words[0]
        return opener.role == Role.AUXILIARY or opener.verb == shape.entries[0]


LANGUAGE = Chinese()
