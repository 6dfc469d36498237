"""A template's words, reduced to what tells it from other templates."""

from enum import IntEnum
from typing import NamedTuple

from ..errors import CbowError
from ..lexicon.inflection import Form
from ..lexicon.lexicon import Lexicon
from ..text import english
from ..text.query import tokenise, unknown_words
from ..text.tokens import Kind
from .roles import Grammar, Role, Word

_ASPECT_MARKS = ("了", "着", "过")
_TRIMMED_BEFORE = (Role.OTHER, Role.COMMA, Role.CONJUNCTION, Role.RELATIVE)
_TRIMMED_AFTER = (*_TRIMMED_BEFORE, Role.DETERMINER)
_MEANINGFUL = {role for role in Role if role > Role.ADVERB} | {Role.NAME, Role.NUMBER}
_VERBAL, _SKIPPED = {Role.VERB, Role.AUXILIARY}, {Role.ADVERB, Role.ASIDE, Role.NEGATION}
_PREPOSITION, _AUXILIARY, _PARTICIPLE = Role.PREPOSITION, Role.AUXILIARY, Form.PARTICIPLE  # an enum is slow to read
_PAST_FORMS = {Form.PAST, Form.PARTICIPLE}


class Voice(IntEnum):
    """The two that mirror each other multiply to -1."""

    BY = -1  # was bought by
    NONE = 0
    ACTIVE = 1  # bought; is the buyer of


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

    def phrase(self, lexicon: Lexicon) -> int:
        """The thesaurus's entry for several of the words together, or else the head."""
        openings = (" ".join(self.lemmas[:length]) for length in (3, 2) if len(self.lemmas) >= length)
        return next(filter(None, (lexicon.entry(opening, Kind.VERB) for opening in openings)), self.entries[-1])

    @property
    def mirror_key(self) -> str:
        """The key of the same verb in the other voice, or nothing."""
        if self.voice == Voice.NONE or self.key.endswith(" of"):
            return ""
        return f"{self.key} by" if self.voice == Voice.ACTIVE else self.key.removesuffix(" by")


def shape_of(words: list[Word], grammar: Grammar) -> Shape:
    """An index reads hundreds of thousands, so this makes one pass over the words."""
    lexicon = grammar.lexicon
    meaningful = [place for place, word in enumerate(words) if word.role in _MEANINGFUL] or _most_meaningful(words)
    lemmas: list[str] = []
    after: list[Word] = []  # the prepositions that follow the head
    entries, parts, before, opener, is_passive, is_negated = [], [], "", None, False, False
    for place, word in enumerate(words):
        lemma, role = word.text, word.role
        if place in meaningful:
            is_verb = word.verb and (role in _VERBAL or _expects_verb(before, word, words[place + 1 :]))
            entries.append(word.verb if is_verb else word.entry)
            is_passive = bool(is_verb and before in english.BE and _PARTICIPLE in word.forms) or before == "被"
            lemma, after = lexicon.lemmas[entries[-1]], []
            parts.append(lemma)
        elif role == _PREPOSITION and lemma not in _ASPECT_MARKS:
            parts.append(lemma)
            after.append(word)
        if role not in _SKIPPED:
            before = word.text
            if lemmas or place in meaningful:
                lemmas.append(lemma)
        elif role == Role.NEGATION:
            is_negated = True
        if opener is None and (word.verb or role == _AUXILIARY):
            opener = word

    head, entry = words[meaningful[-1]], entries[-1]
    tail = [word.text for word in after[after[0].text in english.PARTICLES :]] if after else []
    voice = Voice.NONE
    if entry == head.verb and lexicon.language == "en":
        if tail == ["by"] and _PARTICIPLE in head.forms:
            voice = Voice.BY
        elif not tail and not is_passive:
            voice = Voice.ACTIVE
    elif tail == ["of"] and _is_doer(lexicon.lemmas[entry], grammar):
        voice = Voice.ACTIVE
    # With a preposition, voice is left out: "founded in" is nearly always short for "was founded in".
    key = "not " * is_negated + "be " * (is_passive and not tail) + " ".join(parts)
    opener = opener or head
    is_present = opener.forms.isdisjoint(_PAST_FORMS) and opener.text not in ("be", "would", "could")
    return Shape(words, entries, lemmas, after[-1].row if after else 0, voice, is_negated, is_present, key)


def _most_meaningful(words: list[Word]) -> list[int]:
    """For a template with no content word, as in "has" or "is in"."""
    known = (place for place, word in enumerate(words) if word.entry)
    return sorted(known, key=lambda place: (words[place].role == Role.ADVERB, bool(words[place].verb), place))[-1:]


def _is_doer(noun: str, grammar: Grammar) -> bool:
    stems = (noun[:-1], noun[:-2], noun[:-3], noun[:-2] + "e") if noun.endswith(("er", "or")) and len(noun) > 4 else ()
    return any(grammar.lexicon.entry(stem, Kind.VERB) for stem in stems if len(stem) > 2)


def _expects_verb(before: str, word: Word, rest: list[Word]) -> bool:
    if before in english.BE or before in english.HAVE:
        return bool(word.forms & {Form.PARTICIPLE, Form.ING})
    if not before:
        return not rest or rest[0].text != "of"
    return before == "to" or before in english.MODALS or before in english.DO


def parse_template(text: str, grammar: Grammar) -> Shape:
    """A template as a user types it, with or without X and Y at its ends."""
    typed = [token.word for token in tokenise(text, grammar.lexicon.language)]
    typed = [
        part for word in typed for part in (["x", "."] if word == "x." else ["y", "."] if word == "y." else [word])
    ]
    slots = [place for place, word in enumerate(typed) if word in ("x", "y")]
    is_reversed = bool(slots) and typed[slots[0]] == ("y" if slots[0] == 0 else "x")
    words = [grammar.word(word) for word in typed if word not in ("x", "y")]
    words = [
        word._replace(role=Role.OTHER) if not word.text[0].isalnum() and word.role == Role.RARE else word
        for word in words
    ]
    while len(words) > 1 and words[0].role in _TRIMMED_BEFORE:
        words.pop(0)
    while len(words) > 1 and words[-1].role in _TRIMMED_AFTER:
        words.pop()
    if unknown := [word.text for word in words if word.role == Role.RARE]:
        raise unknown_words(unknown)
    if not any(word.entry and word.text[0].isalnum() for word in words):
        raise CbowError(f"{text!r} has no words between its slots.")
    return shape_of(words, grammar)._replace(is_reversed=is_reversed)
