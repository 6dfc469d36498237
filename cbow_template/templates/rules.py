"""The paraphrases of templates that are sure enough to be written to a file."""

from dataclasses import dataclass, replace

import numpy as np

from ..batching import attempt
from ..errors import CbowError
from .finder import Finder, Template

THRESHOLD = 0.95
_ANSWERS_PER_TEMPLATE = 5
_MIN_COUNT = 5  # rarer templates are mostly fragments, and nobody searches for them


@dataclass(frozen=True)
class Rule:
    text: str
    count: int
    synonyms: list[Template]  # never empty; the best comes first


def confident_answers(finder: Finder, threshold: float = THRESHOLD) -> list[Rule]:
    """Each common template with its confident answers, the swapped ones too. The most frequent comes first."""
    return list(_confident(finder, threshold).values())


def synonym_rules(finder: Finder, threshold: float = THRESHOLD) -> list[Rule]:
    """A search engine applies a rule blindly, so nothing is swapped, and each side is an answer for the other."""
    found, inventory = _confident(finder, threshold), finder.inventory
    number = {inventory.text(template, is_present): template for template in found for is_present in (False, True)}
    straight = {
        template: {number[a.text]: a for a in rule.synonyms if not a.swapped and a.text in number}
        for template, rule in found.items()
    }
    mutual = (
        replace(found[template], synonyms=[answer for other, answer in others.items() if template in straight[other]])
        for template, others in straight.items()
    )
    return [rule for rule in mutual if rule.synonyms]


def _confident(finder: Finder, threshold: float) -> dict[int, Rule]:
    inventory = finder.inventory
    is_common = inventory.count >= min(_MIN_COUNT, np.median(inventory.count) + 1)
    chosen = np.flatnonzero(inventory.is_finite & is_common).tolist()
    # Out of its sentence, a wording may be cut into other words, which the run does not know.
    parsed = {template: attempt(inventory.parse, inventory.text(template)) for template in chosen}
    shapes = {template: shape for template, shape in parsed.items() if not isinstance(shape, CbowError)}
    # A pretrained model is slow, so it sees only what is confident without it.
    found = finder.without_second_looks().nearest(list(shapes.values()), _ANSWERS_PER_TEMPLATE)
    checked = finder.look_again(list(shapes.values()), [_at_least(threshold, answers) for answers in found])
    return {
        template: Rule(inventory.text(template), int(inventory.count[template]), kept)
        for template, answers in zip(shapes, checked, strict=True)
        if (kept := _at_least(threshold, answers))
    }


def _at_least(threshold: float, answers: list[Template]) -> list[Template]:
    return [answer for answer in answers if answer.score >= threshold]
