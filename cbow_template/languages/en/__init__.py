"""English."""

import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from ...text.edits import Edit, cased_like
from ...text.tokens import Kind, Token, sample_of
from ..base import Language
from ..grammar import TAGS, Reading
from . import inflection, stemming, syntax, tokeniser, words

if TYPE_CHECKING:
    import pyarrow as pa

    from ..blocks import Block
    from ..dictionary import Dictionary
    from ..rewording import Rewording
    from ..term_rules import TermRules
    from ..thesaurus import Thesaurus


class English(Language):
    code, name, space = "en", "English", " "
    closed_classes, function_words, particles = words.CLOSED_CLASSES, words.FUNCTION_WORDS, words.PARTICLES
    articles = frozenset(["a", "an", "the"])
    modals = frozenset(["can", "cannot", "could", "may", "might", "must", "should"])  # "will" only carries a tense
    has_word_lists = True
    plain_text, list_separator = "the company bought a new building", " or"
    invented_names = "Zorvan", "Belmar"
    sentence_encoder, masked_model = "sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"

    tokenise = staticmethod(tokeniser.tokenise)
    stop_words, stems = stemming.STOP_WORDS, staticmethod(stemming.stems)
    spellings = staticmethod(inflection.spellings)
    inflect = staticmethod(inflection.inflect)
    vocabulary_readings = staticmethod(inflection.vocabulary_readings)
    possible_lemmas = staticmethod(inflection.possible_lemmas)
    form_in_context = staticmethod(syntax.form_in_context)
    expects_verb = staticmethod(syntax.expects_verb)
    is_passive = staticmethod(syntax.is_passive)
    voice = staticmethod(syntax.voice)
    is_present = staticmethod(syntax.is_present)
    is_whole = staticmethod(syntax.is_whole)
    is_finite = staticmethod(syntax.is_finite)
    wording_merit = staticmethod(syntax.wording_merit)

    def likeness(self, text: str) -> float:
        sample = sample_of(text)
        return 1.0 if sample.isascii() else len(re.findall("[A-Za-z]", sample)) / max(sum(map(str.isalpha, sample)), 1)

    def encode_block(self, text: bytes) -> "Block":
        from .bulk import encode_block

        return encode_block(text)

    def describe_forms(self, forms: list[str]) -> tuple[list[str], list[str], list[Kind]]:
        from .bulk import describe_forms

        return describe_forms(forms)

    def kinds_without_case(self, surfaces: list[str], kinds: list[Kind]) -> list[Kind]:
        from .names import kinds_without_case

        return kinds_without_case(surfaces, kinds)

    def join(self, words: Iterable[str]) -> str:
        return " ".join(words).replace(" 's", "'s").replace(" n't", "n't").replace(" ,", ",")

    def thesaurus(self) -> "Thesaurus":
        from .thesauri import read_wordnet

        return read_wordnet()

    def word_lists(self) -> "pa.ListArray":
        from .thesauri import read_moby

        return read_moby()

    @cache  # noqa: B019 (there is one of each language)
    def rewording(self) -> "Rewording":
        from .rewording import EnglishRewording

        return EnglishRewording(self)

    def term_rules(self) -> "TermRules":
        from .terms import EnglishTerms

        return EnglishTerms()

    def dictionary(self) -> "Dictionary":
        from ..dictionary import Dictionary, read_cedict

        chinese, gloss, is_verb = read_cedict()
        return Dictionary(gloss, chinese, is_verb)

    def guess_readings(self, word: str) -> list[Reading]:
        return [Reading(0, kind, form, 1) for kind, form in TAGS if inflection.likely_form(word) == form]

    def agreeing_edits(self, sentence: str, before: Token, text: str) -> list[Edit]:
        if before.word not in ("a", "an"):
            return []
        typed, wanted = sentence[before.start : before.end], inflection.article(text)
        is_shouted = typed.isupper() and text.isupper()
        return [Edit(before.start, before.end, wanted.upper() if is_shouted else cased_like(wanted, typed))]


LANGUAGE = English()
