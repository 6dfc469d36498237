"""Split a phrase, sentence or question into a template and what stands around it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..errors import CbowError
from ..languages.en import words as english
from ..languages.grammar import Form, Role, Shape
from ..languages.query import tokenise
from ..templates.inventory import Inventory
from ..templates.shape import shape_of
from ..templates.spans import find_spans
from ..text.tokens import Token

_ASKING = {"who", "whom", "what", "which", "when", "where", "why", "how", "whose"}
_ASKING_OBJECT = {"who", "whom", "what", "which", "whose"}
_IN_NOUN_PHRASE = (
    Role.NAME,
    Role.NUMBER,
    Role.RARE,
    Role.DETERMINER,
    Role.ADJECTIVE,
    Role.NOUN,
    Role.NOUN_OR_VERB,
    Role.PRONOUN,
)
_TIMES = {"year", "date", "day", "century"}
# What is put before and after the text, in turn, until a template stands between two slots.
_MADE_UP: list[tuple[list[Role], list[Role]]] = [
    ([], []),
    ([Role.PRONOUN], []),
    ([Role.PRONOUN, Role.AUXILIARY], []),
    ([], [Role.PREPOSITION, Role.NAME]),
    ([], [Role.NAME]),
]


class Clause(NamedTuple):
    text: str
    tokens: list[Token]
    roles: list[Role]
    template: range  # of tokens
    shape: Shape
    subject: range  # empty if the text has none
    auxiliary: int | None  # a question's, which stands before the subject
    lacks_be: bool  # as in "the capital of France"
    lacks_object: bool  # as in "when was it founded", which is read with "in" after it
    slots: tuple[range, range] | None  # X and Y, if the clause is simple enough to exchange them


def find_clause(text: str, inventory: Inventory) -> Clause:
    grammar = inventory.grammar
    tokens = tokenise(text, inventory.lexicon.language)
    roles = grammar.roles(tokens)
    clauses = list(_questions(text, tokens, roles, inventory)) or list(_statements(text, tokens, roles, inventory))
    if not clauses:
        unknown = [token.word for token, role in zip(tokens, roles, strict=True) if role == Role.RARE]
        cause = f" Unknown words: {', '.join(unknown[:10])}." if unknown else ""
        raise CbowError(
            f"There is no template to change in {text[:80]!r}: no verb or relation joins two things.{cause}"
        )

    def merit(clause: Clause) -> tuple[float, ...]:
        after = [role for role in roles[clause.template.stop :][:2] if role != Role.DETERMINER][:1]
        known = inventory.numbers.get(clause.shape.key)
        has_verb = any(
            role == Role.VERB or role == Role.AUXILIARY for role in roles[clause.template.start : clause.template.stop]
        )
        is_common = known is not None and inventory.count[known] >= 10
        return (
            known is not None,
            has_verb,
            -clause.template.start,
            is_common,
            after in ([Role.NAME], [Role.RARE], [Role.NUMBER]),
            -len(clause.template),
        )

    return max(clauses, key=merit)


def _spans(roles: list[Role]) -> list[tuple[int, ...]]:
    return [tuple(edge - 1 for edge in span) for span in find_spans(np.array([Role.BOUNDARY, *roles, Role.BOUNDARY]))]


def _last_word(tokens: list[Token]) -> int:
    return next((place + 1 for place in reversed(range(len(tokens))) if tokens[place].word[0].isalnum()), 0)


def _shape(words: list[str], inventory: Inventory) -> Shape:
    """A negation stays in the text, so it is no part of what is swapped."""
    return shape_of(
        [word for word in map(inventory.grammar.word, words) if word.role != Role.NEGATION], inventory.grammar
    )


def _is_noun_phrase(tokens: list[Token], roles: list[Role], places: range) -> bool:
    return all(roles[place] in _IN_NOUN_PHRASE or tokens[place].word in ("of", "'s") for place in places)


def _questions(text: str, tokens: list[Token], roles: list[Role], inventory: Inventory) -> Iterator[Clause]:
    """Those whose auxiliary stands before the subject: "When was Google founded?"."""
    words = [token.word for token in tokens]
    auxiliary = next((place for place, role in enumerate(roles[:5]) if role == Role.AUXILIARY), None)
    if auxiliary is None or inventory.lexicon.language.code != "en" or (auxiliary and not _ASKING & set(words[:2])):
        return
    helper, read = words[auxiliary], inventory.grammar.word
    forms = {Form.PARTICIPLE, Form.ING} if helper in english.BE | english.HAVE else {Form.BASE}
    verbs = [at for at in range(auxiliary + 2, len(words)) if roles[at] != Role.NAME and read(words[at]).forms & forms]
    if not verbs:
        return
    start, stop = max(verbs, key=lambda place: (roles[place] == Role.VERB, -place)), _last_word(tokens)
    subject = range(auxiliary + 1, start)
    if not _is_noun_phrase(tokens, roles, subject):
        return
    asks_object = words[0] in _ASKING_OBJECT and helper not in english.BE and _TIMES.isdisjoint(words[:auxiliary])
    before = [] if helper in english.DO else [helper]
    for _, _, first, end, _, _ in _spans([Role.NAME, Role.VERB, *roles[start + 1 : stop], Role.NAME]):
        if first == 1:
            template = range(start, start + end - 1)
            lacks_object = template.stop == stop and roles[stop - 1] != Role.PREPOSITION and not asks_object
            shape = _shape([*before, *words[start : template.stop], *["in"] * lacks_object], inventory)
            yield Clause(text, tokens, roles, template, shape, subject, auxiliary, False, lacks_object, None)


def _statements(text: str, tokens: list[Token], roles: list[Role], inventory: Inventory) -> Iterator[Clause]:
    """A missing X, "is" or Y is made up, but only if the text has no template without it."""
    words, stop = [token.word for token in tokens], _last_word(tokens)
    is_english = inventory.lexicon.language.code == "en"
    read = [Role.NAME if words[0] in _ASKING_OBJECT or words[0] == "谁" else roles[0], *roles[1:stop]]
    for opening, ending in _MADE_UP:
        found = False
        for span in _spans([*opening, *read, *ending]):
            _, x_end, start, end, _, y_end = (edge - len(opening) for edge in span)
            template, subject, lacks_object = range(max(start, 0), min(end, stop)), range(max(x_end, 0)), end > stop
            if not template or (lacks_object and roles[stop - 1] != Role.VERB):
                continue
            if start < 0 and not (is_english and roles[end - 1] == Role.PREPOSITION):
                continue
            found = True
            lacks_be = start < 0 or (is_english and roles[start] in (Role.DETERMINER, Role.ADJECTIVE, Role.NOUN))
            before, after = ["is"] * lacks_be, ["in" if is_english else "于"] * lacks_object
            shape = _shape([*before, *words[template.start : template.stop], *after], inventory)
            ends_cleanly = y_end >= stop or (roles[y_end] in (Role.PREPOSITION, Role.ASIDE) and words[y_end] != "of")
            is_whole = 0 < x_end == start and not ending and not lacks_be and words[0] not in _ASKING
            is_simple = is_whole and ends_cleanly and _is_noun_phrase(tokens, roles, subject)
            slots = (subject, range(end, y_end)) if is_simple else None
            yield Clause(text, tokens, roles, template, shape, subject, None, lacks_be, lacks_object, slots)
        if found:
            return
