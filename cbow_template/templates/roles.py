"""The part that a word can play in and around a template."""

from functools import cache

from ..languages.grammar import Form, Role, Word
from ..lexicon.lexicon import Lexicon
from ..text.tokens import Kind, Token

_ROLE_OF_KIND = {
    Kind.NUMBER: Role.NUMBER,
    Kind.NAME: Role.NAME,
    Kind.WORD: Role.NOUN,
    Kind.VERB: Role.VERB,
    Kind.ADJECTIVE: Role.ADJECTIVE,
    Kind.ADVERB: Role.ADVERB,
}
_VERB_PROBABILITY, _MAYBE_VERB_PROBABILITY = 0.7, 0.15


class Grammar:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._closed = {word: role for role, words in lexicon.language.closed_classes.items() for word in words}
        self.word = cache(self.read)

    def read(self, text: str) -> Word:
        row = self.lexicon.word_ids.get(text, 0)
        kind = Kind(self.lexicon.store.word_kind[row])
        readings = self.lexicon.readings(text)
        verbs = [reading for reading in readings if reading.kind == Kind.VERB]
        forms = frozenset(reading.form for reading in verbs if reading.entry == verbs[0].entry)
        verb_probability = sum(reading.probability for reading in verbs)
        others = [reading for reading in readings if reading.kind != Kind.VERB]
        best = others[0] if others else None
        if text in self._closed:
            role = self._closed[text]
        elif kind in (Kind.MARK, Kind.FUNCTION):
            role = Role.OTHER
        elif verbs and (verb_probability >= _VERB_PROBABILITY or (Form.PARTICIPLE in forms and Form.BASE not in forms)):
            role, best = Role.VERB, verbs[0]
        elif verb_probability >= _MAYBE_VERB_PROBABILITY:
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
