"""Templates as they are worded, with all that the scorer compares. A query and an answer are described alike."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..languages import Language
from ..languages.grammar import Role, Shape, Voice
from .inventory import Inventory
from .profiles import Profiles, content_entries
from .units import Part, head_part

# Two templates that differ in one of these seldom say the same.
CONTRASTS = (
    "is_negated",
    "is_modal",
    "has_preposition",
    "is_passive",
    "is_nominal",
    "has_object",
    "auxiliaries",
    "content_words",
)
TRAITS = (*CONTRASTS, "is_finite", "log_count")


class Wordings(NamedTuple):
    """The fields that `Profiles` has mean the same."""

    entries: Array
    weights: Array
    phrase: Array
    preposition: Array
    voice: Array
    model: Array
    template: Array
    traits: Array  # [n, TRAITS]
    expected_words: Array  # by the pair model, in either slot
    expected_order: Array


def describe(shapes: list[Shape], profiles: Profiles, inventory: Inventory) -> Wordings:
    expected_words, expected_order = inventory.pair_model.predictions(profiles.model)
    return Wordings(
        **{name: getattr(profiles, name) for name in Wordings._fields if name in Profiles._fields},
        traits=np.array([_traits(shape, inventory) for shape in shapes], np.float32),
        expected_words=expected_words,
        expected_order=expected_order,
    )


def is_modal(shape: Shape, language: Language) -> bool:
    return any(word.text in language.modals for word in shape.words)


def _traits(shape: Shape, inventory: Inventory) -> list[float]:
    part, template = head_part(shape, inventory.lexicon), inventory.numbers.get(shape.key)
    # "Was" and "is" only carry the tense of a passive or a noun. "May" and "had" change what is said.
    needs_auxiliary = shape.voice == Voice.BY or part in (Part.PASSIVE, Part.NOMINAL)
    language = inventory.lexicon.language
    is_negated, has_preposition = shape.is_negated, shape.preposition > 0
    if language.has_meaningful_characters:
        # A segmenter may join these to the verb: 不需, 降至.
        first, last = shape.words[0].text[0], shape.words[-1].text[-1]
        is_negated = is_negated or first in language.closed_classes[Role.NEGATION]
        has_preposition = last in language.closed_classes[Role.PREPOSITION] and last not in language.aspect_marks
    return [
        is_negated,
        is_modal(shape, language),
        has_preposition,
        part == Part.PASSIVE,
        part == Part.NOMINAL,
        shape.voice != Voice.NONE,
        max(sum(word.role == Role.AUXILIARY for word in shape.words) - needs_auxiliary, 0),
        len(content_entries(shape)),
        language.is_finite(shape),
        0 if template is None else np.log1p(inventory.count[template]),
    ]
