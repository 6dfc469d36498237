"""A pretrained model's evidence on a pair of templates, weighed against the score that the pair has without it."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Array
from ..arrays.head import Head
from ..arrays.vectors import sigmoid, unit
from ..languages import Language
from .features import Features, stacked
from .inventory import Inventory
from .weights import Weights

HOPELESS = 0.01  # no second look raises a lower score far enough to be worth its time
_CENTRING_TEMPLATES = 256


class TextEncoder(Protocol):
    def encode(self, texts: list[str]) -> Array: ...


class EntailmentModel(Protocol):
    def entailment(self, premises: list[str], hypotheses: list[str]) -> Array: ...


class Claim(NamedTuple):
    """That "X first Y" says what "X second Y" does, or "Y second X" if it is swapped."""

    first: str
    second: str
    is_swapped: bool

    def sentences(self, language: Language) -> tuple[str, str]:
        x, y = language.invented_names
        second = [y, self.second, x] if self.is_swapped else [x, self.second, y]
        return language.join([x, self.first, y]), language.join(second)


Measure = Callable[[list[Claim]], Features]


def log_odds(probabilities: Array) -> Array:
    clipped = np.clip(probabilities, 1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))


def by_encoder(encoder: TextEncoder, inventory: Inventory) -> Measure:
    # Centring makes the cosines of different encoders alike.
    centre = encoder.encode(list(map(inventory.text, range(min(len(inventory), _CENTRING_TEMPLATES))))).mean(0)

    def measure(claims: list[Claim]) -> Features:
        texts, places = np.unique([[claim.first, claim.second] for claim in claims], return_inverse=True)
        vectors = unit(encoder.encode(texts.tolist()) - centre)[places.reshape(-1, 2)]
        return {"encoder": (vectors[:, 0] * vectors[:, 1]).sum(1)}

    return measure


def by_entailment(model: EntailmentModel, language: Language) -> Measure:
    def measure(claims: list[Claim]) -> Features:
        first, second = map(list, zip(*(claim.sentences(language) for claim in claims), strict=True))
        forward, backward = np.split(log_odds(model.entailment(first + second, second + first)), 2)
        return {"forward": forward, "backward": backward}

    return measure


class SecondLook(NamedTuple):
    measure: Measure
    head: Head

    def rescore(self, claims: list[Claim], scores: list[float]) -> list[float]:
        found = np.array(scores)
        if len(hopeful := np.flatnonzero(found >= HOPELESS)):
            features = {"first_look": log_odds(found[hopeful])} | self.measure([claims[place] for place in hopeful])
            found[hopeful] = sigmoid(self.head.margins(list(features), stacked(features)))
        return list(found.tolist())


def second_looks(
    inventory: Inventory, weights: Weights, encoder: TextEncoder | None, verifier: EntailmentModel | None
) -> list[SecondLook]:
    heads, looks = weights.second_looks, []
    if encoder:
        looks.append(SecondLook(by_encoder(encoder, inventory), heads["encoder"]))
    if verifier:
        looks.append(SecondLook(by_entailment(verifier, inventory.lexicon.language), heads["verifier"]))
    return looks
