"""Word another template as a clause words its own: the same tense, number, auxiliaries and negation."""

from typing import NamedTuple

from ..languages.en import words as english
from ..languages.en.inflection import inflect
from ..languages.grammar import Form, Role, Word
from ..languages.query import tokenise
from ..templates.roles import Grammar
from ..text.tokens import Kind
from .clauses import Clause

Piece = tuple[int, int, str]  # a range of the clause's tokens, and its new text

_BE = {Form.BASE: "be", Form.PARTICIPLE: "been", Form.ING: "being"}
_FORM_OF_BE = {word: form for form, word in _BE.items()} | {"was": Form.PAST, "were": Form.PAST}
_MODIFIERS = (Role.NEGATION, Role.ASIDE, Role.ADVERB)
_PLURAL_PRONOUNS = {"they", "we", "you", "them", "us", "i", "me"}
_PLACES_AND_TIMES = ("in", "at", "on")


class Core(NamedTuple):
    """A template from its main verb on. In a passive, that verb is "be"."""

    start: int
    is_be: bool
    rest: int  # where the words after that verb and its modifiers start


def _core(words: list[Word]) -> Core:
    for start, word in enumerate(words):
        rest = next(
            (place for place in range(start + 1, len(words)) if words[place].role not in _MODIFIERS), len(words)
        )
        following = words[rest] if rest < len(words) else None
        if word.role in _MODIFIERS or word.text in english.MODALS:
            continue
        wanted = Form.ING if word.text in english.BE else Form.PARTICIPLE if word.text in english.HAVE else Form.BASE
        is_auxiliary = word.role == Role.AUXILIARY and following and wanted in following.forms
        if not is_auxiliary:
            return Core(start, word.text in english.BE, rest if word.text in english.BE else start + 1)
    return Core(0, False, 1)


class Conjugator:
    def __init__(self, clause: Clause, grammar: Grammar) -> None:
        self._clause, self._grammar, self._language = clause, grammar, grammar.lexicon.language
        self._words = [grammar.word(clause.tokens[place].word) for place in clause.template]
        self._core = _core(self._words)

    def pieces(self, template: str, is_swapped: bool) -> list[Piece] | None:
        """Nothing if the template cannot be put into this clause."""
        clause = self._clause
        words = [self._grammar.word(token.word) for token in tokenise(template, self._language)]
        if (is_swapped and not clause.slots) or any(word.role == Role.NEGATION for word in words):
            return None
        if clause.lacks_object:
            if words[-1].text not in (*_PLACES_AND_TIMES, "于", "在"):
                return None
            words.pop()
        if self._language.code == "zh":
            if self._words[-1].text in ("了", "过") and words[-1].role != Role.PREPOSITION:
                words.append(self._words[-1])
            modifiers = next(
                place for place, word in enumerate([*self._words, None]) if not word or word.role not in _MODIFIERS
            )
            return [
                (
                    min(clause.template.start + modifiers, clause.template.stop - 1),
                    clause.template.stop,
                    self._language.join(word.text for word in words),
                )
            ]
        core = _core(words)
        verb, rest = words[core.start], [word.text for word in words[core.rest :]]
        is_be = core.is_be
        if not is_be and not verb.verb:
            return None
        if not is_be and Form.PARTICIPLE in verb.forms and (rest[-1:] == ["by"] or verb.forms == {Form.PARTICIPLE}):
            is_be, rest = True, [verb.text, *rest]  # the corpus has it only without its "was"
        is_plural = self._is_plural(clause.slots[1]) if is_swapped and clause.slots else self._has_plural_subject()
        if is_be and is_plural and rest[:1] in (["a"], ["an"]):
            return None
        lemma = "be" if is_be else self._grammar.lexicon.lemmas[verb.verb]
        if clause.auxiliary is not None:
            return self._question(clause.auxiliary, lemma, rest, is_plural)
        return self._statement(lemma, rest, is_plural)

    def _statement(self, lemma: str, rest: list[str], is_plural: bool) -> list[Piece] | None:
        clause, core, words = self._clause, self._core, self._words
        start, stop, own = clause.template.start + core.start, clause.template.stop, words[core.start]
        before = [word.text for word in words[: core.start] if word.role == Role.AUXILIARY]
        is_reduced = (
            not core.is_be
            and not before
            and Form.PARTICIPLE in own.forms
            and (Form.PAST not in own.forms or words[-1].text == "by")
        )
        if clause.lacks_be or is_reduced:
            opens_with_noun = bool(rest) and not self._grammar.word(rest[0]).forms & {Form.PARTICIPLE}
            if lemma != "be" or not rest or opens_with_noun != clause.lacks_be:
                return None
            drops_article = rest[0] in english.DETERMINERS and words[0].role != Role.DETERMINER
            return [
                (clause.template.start if clause.lacks_be else start, stop, self._language.join(rest[drops_article:]))
            ]
        if lemma == "be" and before and before[-1] in english.DO | english.BE:
            return None
        modifiers = [word.text for word in words[core.start + 1 : core.rest]]  # "was never sold"
        verb = self._finite(lemma, self._form(own, before, core.is_be), is_plural)
        if lemma != "be" and {"not", "n't"} & set(modifiers):
            if before:
                return None
            return [
                (
                    start,
                    stop,
                    self._language.join(
                        [self._finite("do", self._form(own, before, True), is_plural), *modifiers, lemma, *rest]
                    ),
                )
            ]
        if lemma == "be" and not before and core.start:  # "never sold" becomes "was never sold"
            return [
                (
                    clause.template.start,
                    stop,
                    self._language.join([verb, *(word.text for word in words[: core.start]), *modifiers, *rest]),
                )
            ]
        return [
            (
                start,
                stop,
                self._language.join([verb, *modifiers, *rest] if lemma == "be" else [*modifiers, verb, *rest]),
            )
        ]

    def _question(self, auxiliary: int, lemma: str, rest: list[str], is_plural: bool) -> list[Piece] | None:
        template, helper = self._clause.template, self._clause.tokens[auxiliary].word
        is_progressive = helper in english.BE and Form.PARTICIPLE not in self._words[0].forms
        if helper in english.BE | english.DO and not is_progressive:
            form = Form.PAST if helper in ("did", "was", "were") else Form.S
            opening = self._finite("be" if lemma == "be" else "do", form, is_plural)
            words = rest if lemma == "be" else [lemma, *rest]
            return (
                [(auxiliary, auxiliary + 1, opening), (template.start, template.stop, self._language.join(words))]
                if words
                else None
            )
        verb = self._finite(lemma, self._form(self._words[0], [helper], False), is_plural)
        return [(template.start, template.stop, self._language.join([verb, *rest]))]

    def _form(self, own: Word, before: list[str], is_be: bool) -> Form:
        """S stands for the present tense, in either number."""
        if before:
            return (
                Form.PARTICIPLE if before[-1] in english.HAVE else Form.ING if before[-1] in english.BE else Form.BASE
            )
        if is_be:
            return _FORM_OF_BE.get(own.text, Form.S)
        if not self._clause.subject and own.forms == {Form.BASE}:
            return Form.BASE
        return next((form for form in (Form.PAST, Form.ING) if form in own.forms), Form.S)

    def _finite(self, lemma: str, form: Form, is_plural: bool) -> str:
        if lemma != "be":
            return lemma if form == Form.S and is_plural else inflect(lemma, Kind.VERB, form)
        if [self._clause.tokens[place].word for place in self._clause.subject] == ["i"] and form not in _BE:
            return "was" if form == Form.PAST else "am"
        return _BE.get(form) or (("was", "were") if form == Form.PAST else ("is", "are"))[is_plural]

    def _has_plural_subject(self) -> bool:
        clause = self._clause
        first = self._grammar.word(
            clause.tokens[clause.template.start if clause.auxiliary is None else clause.auxiliary].word
        )
        if first.text in ("are", "were", "do", "have") or first.forms == {Form.BASE}:
            return True
        return first.text != "was" and Form.S not in first.forms and self._is_plural(clause.subject)

    def _is_plural(self, phrase: range) -> bool:
        words = [self._clause.tokens[place].word for place in phrase]
        if not words:
            return False
        head = words.index("of") - 1 if "of" in words[1:] else len(words) - 1
        is_name = self._clause.roles[phrase[head]] == Role.NAME
        readings = [reading for reading in self._grammar.lexicon.readings(words[head]) if reading.kind == Kind.WORD]
        is_plural_noun = bool(readings) and readings[0].form == Form.S and (not is_name or words[0] == "the")
        return "and" in words or words[head] in _PLURAL_PRONOUNS or is_plural_noun
