"""From the evidence for a pair of terms to the probability that they are one thing."""

from pathlib import Path

import numpy as np

from ..arrays import Array
from ..arrays.head import Head
from ..arrays.vectors import sigmoid
from ..languages import Language
from ..storage.folders import read_json
from .kinds import CONFIDENT, Link


def weights_file(language: Language) -> Path:
    return language.weights / "terms.json"


def read_heads(language: Language) -> dict[str, Head]:
    """One for each kind of link, by its name in small letters."""
    return {name: Head.from_json(saved) for name, saved in read_json(weights_file(language))["heads"].items()}


def probabilities(head: Head, features: dict[str, Array]) -> Array:
    return sigmoid(head.margins(head.features, np.column_stack([features[name] for name in head.features])))


def score_pairs(links: Array, features: dict[str, Array], heads: dict[str, Head]) -> Array:
    scores = np.zeros(len(links), np.float32)
    for link in Link:
        rows = np.flatnonzero(links == link)
        scores[rows] = probabilities(
            heads[link.name.lower()], {name: values[rows] for name, values in features.items()}
        )
    # A pair that was judged to differ is never confident, unless the corpus itself names one as the other.
    is_contested = (features["judged_other"] > 0) & (features["definitions"] + features["cue_same"] == 0)
    return np.where(is_contested, scores * CONFIDENT, scores)
