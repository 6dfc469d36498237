"""The lemmas and pairs of lemmas of which a template's shipped vector is the sum."""

from enum import IntEnum
from typing import NamedTuple

from ..languages.grammar import Role, Shape, Voice
from ..lexicon.lexicon import Lexicon
from .profiles import content_entries

_SKIPPED = (Role.ADVERB, Role.ASIDE, Role.NEGATION)


class Part(IntEnum):
    """What a unit does in its template. Each part weighs the dimensions of the unit's vector in its own way."""

    TRANSITIVE = 0  # the head of "bought", and of "was bought by"
    INTRANSITIVE = 1  # of "moved to"
    PASSIVE = 2  # of "was sold to"
    NOMINAL = 3  # of "is the owner of" and "is close to"
    INNER = 4  # any other content word
    FUNCTION = 5
    PHRASE = 6  # the thesaurus's lemma for several words: "step down"
    CHARACTER = 7
    LINK = 8  # neighbours, or the whole template. Only labels give these a vector.


class Unit(NamedTuple):
    name: str
    part: Part


def head_part(shape: Shape, lexicon: Lexicon) -> Part:
    head, before = shape.entries[-1], ""
    for word in shape.words:
        if word.verb == head and shape.voice != Voice.BY and lexicon.language.is_passive(before, word, True):
            return Part.PASSIVE
        before = before if word.role in _SKIPPED else word.text
    if all(word.verb != head for word in shape.words):
        return Part.NOMINAL
    return Part.INTRANSITIVE if shape.preposition and shape.voice == Voice.NONE else Part.TRANSITIVE


def units_of(shape: Shape, lexicon: Lexicon) -> list[Unit]:
    """A verb has the same units in both voices. `Voice.BY` only says that its slots are exchanged."""
    language, part = lexicon.language, head_part(shape, lexicon)
    head, *inner = (lexicon.lemmas[entry] for entry in content_entries(shape))
    contents = {lexicon.lemmas[entry] for entry in shape.entries}
    prepositions = [w.text for w in shape.words if w.role == Role.PREPOSITION and w.text not in language.aspect_marks]
    chain = [lemma for lemma in shape.lemmas if lemma in contents or lemma in prepositions]
    if shape.voice == Voice.BY:
        chain, prepositions = chain[:-1], prepositions[:-1]
    units = [Unit(head, part), *(Unit(lemma, Part.INNER) for lemma in inner)]
    units += [Unit(word, Part.FUNCTION) for word in prepositions]
    units += [Unit(word.text, Part.FUNCTION) for word in shape.words if word.role == Role.NEGATION]
    if (phrase := shape.phrase(lexicon)) != shape.entries[-1]:
        units.append(Unit(lexicon.lemmas[phrase], Part.PHRASE))
    if language.has_meaningful_characters:
        units += [Unit(character, Part.CHARACTER) for character in "".join(chain)]
    if len(chain) > 2:
        units += [Unit(f"{first}+{second}", Part.LINK) for first, second in zip(chain, chain[1:], strict=False)]
    return [*units, Unit("+".join([part.name, *chain]), Part.LINK)]
