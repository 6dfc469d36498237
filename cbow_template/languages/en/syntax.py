"""What the words of an English template say of its verb: its form, voice and tense."""

from collections.abc import Set

from ...text.tokens import Kind
from ..grammar import Form, Lemmas, Role, Shape, Voice, Word
from .words import ASIDES, BE, DETERMINERS, DO, HAVE, MODALS, NEGATIONS

_PAST_FORMS = {Form.PAST, Form.PARTICIPLE}
_SKIPPED = ASIDES | NEGATIONS
_BEFORE_PARTICIPLES = BE | HAVE | DETERMINERS | {"'s", "get", "got"}


def form_in_context(form: Form, forms: Set[Form], before: list[str], after: list[str]) -> Form:
    """Regular verbs spell the past and the participle alike, so the corpus says little about them."""
    if form in _PAST_FORMS and forms >= _PAST_FORMS:
        before = [word for word in before if word not in _SKIPPED and not word.endswith("ly")]
        if after[:1] == ["by"] or not before or before[-1] in _BEFORE_PARTICIPLES:
            return Form.PARTICIPLE
    return form


def expects_verb(before: str, word: Word, rest: list[Word]) -> bool:
    if before in BE or before in HAVE:
        return bool(word.forms & {Form.PARTICIPLE, Form.ING})
    if not before:
        return not rest or rest[0].text != "of"
    return before == "to" or before in MODALS or before in DO


def is_passive(before: str, word: Word, is_verb: bool) -> bool:
    return is_verb and before in BE and Form.PARTICIPLE in word.forms


def voice(head: Word, entry: int, tail: list[str], is_passive: bool, lexicon: Lemmas) -> Voice:
    if entry != head.verb:
        return Voice.ACTIVE if tail == ["of"] and _is_doer(lexicon.lemmas[entry], lexicon) else Voice.NONE
    if tail == ["by"] and Form.PARTICIPLE in head.forms:
        return Voice.BY
    return Voice.NONE if tail or is_passive else Voice.ACTIVE


def _is_doer(noun: str, lexicon: Lemmas) -> bool:
    stems = (noun[:-1], noun[:-2], noun[:-3], noun[:-2] + "e") if noun.endswith(("er", "or")) and len(noun) > 4 else ()
    return any(lexicon.entry(stem, Kind.VERB) for stem in stems if len(stem) > 2)


def is_present(opener: Word) -> bool:
    return opener.forms.isdisjoint(_PAST_FORMS) and opener.text not in ("be", "would", "could")


def is_whole(shape: Shape) -> bool:
    """Not "was founder", before a name."""
    last = shape.words[-1]
    return last.role == Role.PREPOSITION or shape.entries[-1] == last.verb


def is_finite(shape: Shape) -> bool:
    opener = shape.words[0]
    if opener.role == Role.AUXILIARY:
        return opener.text not in ("be", "been", "being", "having")
    is_verb = opener.verb == shape.entries[0] and shape.voice != Voice.BY
    return is_verb and bool(opener.forms & {Form.PAST, Form.S})


def wording_merit(shape: Shape) -> float:
    opener = shape.words[0]
    is_short_passive = opener.text not in BE and Form.PARTICIPLE in opener.forms
    modals = sum(word.text in MODALS for word in shape.words)
    return (0.3 if is_short_passive else 1) * (0.3 if opener.text in HAVE else 1) * 0.01**modals
