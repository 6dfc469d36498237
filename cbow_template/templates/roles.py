"""The part that a word can play in and around a template."""

from collections.abc import Set
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from ..lexicon.inflection import Form
from ..lexicon.lexicon import Lexicon
from ..text import chinese_words, english
from ..text.tokens import Kind, Token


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


_CLOSED_CLASSES: dict[str, dict[Role, Set[str]]] = {
    "en": {
        Role.OTHER: english.OTHER_FUNCTION_WORDS,
        Role.COMMA: {","},
        Role.CONJUNCTION: english.LINKS,
        Role.RELATIVE: {"who", "which", "that"},
        Role.PRONOUN: english.PRONOUNS,
        Role.DETERMINER: english.DETERMINERS,
        Role.PREPOSITION: english.PREPOSITIONS,
        Role.AUXILIARY: english.BE | english.HAVE | english.DO | english.MODALS,
        Role.NEGATION: english.NEGATIONS,
        Role.ASIDE: english.ASIDES,
    },
    "zh": {
        Role.CONJUNCTION: chinese_words.LINKS,
        Role.PRONOUN: chinese_words.PRONOUNS,
        Role.DETERMINER: chinese_words.DETERMINERS,
        Role.PREPOSITION: chinese_words.PREPOSITIONS,
        Role.AUXILIARY: chinese_words.AUXILIARIES,
        Role.NEGATION: chinese_words.NEGATIONS,
        Role.ASIDE: chinese_words.ASIDES,
    },
}
_ROLE_OF_KIND = {
    Kind.NUMBER: Role.NUMBER,
    Kind.NAME: Role.NAME,
    Kind.WORD: Role.NOUN,
    Kind.VERB: Role.VERB,
    Kind.ADJECTIVE: Role.ADJECTIVE,
    Kind.ADVERB: Role.ADVERB,
}
_VERB_CHANCE, _MAYBE_VERB_CHANCE = 0.7, 0.15


class Word(NamedTuple):
    text: str
    role: Role
    row: int  # of its vector, or 0
    entry: int  # its likeliest reading, or 0
    verb: int  # its entry as a verb, or 0
    forms: frozenset[Form]  # which forms of that verb it is
    is_mostly_name: bool


class Grammar:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._closed = {word: role for role, words in _CLOSED_CLASSES[lexicon.language].items() for word in words}
        self.word = cache(self.read)

    def read(self, text: str) -> Word:
        row = self.lexicon.word_ids.get(text, 0)
        kind = Kind(self.lexicon.store.word_kind[row])
        readings = self.lexicon.readings(text)
        verbs = [reading for reading in readings if reading.kind == Kind.VERB]
        forms = frozenset(reading.form for reading in verbs if reading.entry == verbs[0].entry)
        verb_chance = sum(reading.chance for reading in verbs)
        others = [reading for reading in readings if reading.kind != Kind.VERB]
        best = others[0] if others else None
        if text in self._closed:
            role = self._closed[text]
        elif kind in (Kind.MARK, Kind.FUNCTION):
            role = Role.OTHER
        elif verbs and (verb_chance >= _VERB_CHANCE or (Form.PARTICIPLE in forms and Form.BASE not in forms)):
            role, best = Role.VERB, verbs[0]
        elif verb_chance >= _MAYBE_VERB_CHANCE:
            role = Role.NOUN_OR_VERB
        else:
            role = _ROLE_OF_KIND.get(best.kind, Role.OTHER) if best else Role.RARE
        return Word(
            text, role, row, best.entry if best else 0, verbs[0].entry if verbs else 0, forms, kind == Kind.NAME
        )

    def roles(self, tokens: list[Token]) -> list[Role]:
        """For a sentence that someone typed, in which capitals may be missing."""
        roles = []
        for place, token in enumerate(tokens):
            word = self.word(token.word)
            opens_name = (
                word.role >= Role.ADJECTIVE and word.role != Role.VERB and [t.kind for t in tokens[1:2]] == [Kind.NAME]
            )
            is_name = token.kind == Kind.NAME and (
                place > 0 or opens_name or word.role == Role.RARE or word.is_mostly_name
            )
            if is_name or (word.is_mostly_name and word.role in (Role.NOUN, Role.ADJECTIVE)):
                roles.append(Role.NAME)
            elif word.role == Role.RARE and token.kind < Kind.NAME:
                roles.append(_ROLE_OF_KIND.get(token.kind, Role.OTHER))
            else:
                roles.append(word.role)
        return roles
