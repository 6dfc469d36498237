"""A template's words, reduced to what tells it from other templates."""

from ..errors import CbowError
from ..languages.grammar import Role, Shape, Word
from ..languages.query import tokenise, unknown_words
from .roles import Grammar

_TRIMMED_BEFORE = (Role.OTHER, Role.COMMA, Role.CONJUNCTION, Role.RELATIVE)
_TRIMMED_AFTER = (*_TRIMMED_BEFORE, Role.DETERMINER)
_MEANINGFUL = {role for role in Role if role > Role.ADVERB} | {Role.NAME, Role.NUMBER}
_VERBAL, _SKIPPED = {Role.VERB, Role.AUXILIARY}, {Role.ADVERB, Role.ASIDE, Role.NEGATION}
_PREPOSITION, _AUXILIARY = Role.PREPOSITION, Role.AUXILIARY  # an enum is slow to read


def shape_of(words: list[Word], grammar: Grammar) -> Shape:
    """An index reads hundreds of thousands, so this makes one pass over the words."""
    lexicon, language = grammar.lexicon, grammar.lexicon.language
    meaningful = [place for place, word in enumerate(words) if word.role in _MEANINGFUL] or _most_meaningful(words)
    lemmas: list[str] = []
    after: list[Word] = []  # the prepositions that follow the head
    entries, parts, before, opener, is_passive, is_negated = [], [], "", None, False, False
    for place, word in enumerate(words):
        lemma, role = word.text, word.role
        if place in meaningful:
            is_verb = word.verb and (role in _VERBAL or language.expects_verb(before, word, words[place + 1 :]))
            entries.append(word.verb if is_verb else word.entry)
            is_passive = language.is_passive(before, word, bool(is_verb))
            lemma, after = lexicon.lemmas[entries[-1]], []
            parts.append(lemma)
        elif role == _PREPOSITION and lemma not in language.aspect_marks:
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
    tail = [word.text for word in after[after[0].text in language.particles :]] if after else []
    voice = language.voice(head, entry, tail, is_passive, lexicon)
    # With a preposition, voice is left out: "founded in" is nearly always short for "was founded in".
    key = "not " * is_negated + "be " * (is_passive and not tail) + " ".join(parts)
    return Shape(
        words=words,
        entries=entries,
        lemmas=lemmas,
        preposition=after[-1].row if after else 0,
        voice=voice,
        is_negated=is_negated,
        is_present=language.is_present(opener or head),
        key=key,
    )


def _most_meaningful(words: list[Word]) -> list[int]:
    """For a template with no content word, as in "has" or "is in"."""
    known = (place for place, word in enumerate(words) if word.entry)
    return sorted(known, key=lambda place: (words[place].role == Role.ADVERB, bool(words[place].verb), place))[-1:]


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
