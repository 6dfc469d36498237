"""An entailment model's opinion of two terms, and what it does to their score."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from ..arrays.head import Head
from ..storage.folders import read_json
from .scorer import probabilities

if TYPE_CHECKING:
    from ..pretrained.entailment import Verifier

WEIGHTS = Path(__file__).with_name("verified.json")


def verifier_features(verifier: "Verifier", pairs: Sequence[tuple[str, str]], scores: Array) -> dict[str, Array]:
    """Entailment is asked both ways, since a broader term follows from a narrower one too."""
    first, second = ([pair[side] for pair in pairs] for side in (0, 1))
    weaker, stronger = np.sort(verifier.entailment(first + second, second + first).reshape(2, -1), 0)
    clipped = np.clip([scores, weaker, stronger], 1e-4, 1 - 1e-4)
    return dict(zip(("score", "weaker", "stronger"), np.log(clipped / (1 - clipped)), strict=True))


def verified_scores(verifier: "Verifier", pairs: Sequence[tuple[str, str]], scores: Array) -> Array:
    return probabilities(_head(), verifier_features(verifier, pairs, scores))


@cache
def _head() -> Head:
    return Head.from_json(read_json(WEIGHTS))
