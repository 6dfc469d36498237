"""Fit the weights that rank a query's candidates, by a smooth form of nDCG."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from ..arrays import Array
from ..arrays.vectors import sigmoid

PENALTY = 3e-4  # strong, so that features that say the same share the weight
CUT_OFF = 14  # a document of this rank earns half of its discounted gain


class Ranked(NamedTuple):
    """One query's candidates."""

    features: Array  # candidates by features
    gains: Array  # as a share of the ideal DCG


class Pairs(NamedTuple):
    """Each relevant candidate, beside every other candidate of its query."""

    differences: Array  # the other's features, less the relevant one's
    relevant: Array  # a place in `gains`
    gains: Array


def fit(collections: Sequence[Sequence[Ranked]]) -> Array:
    """Each collection counts the same, however many queries it has. No weight is negative."""
    pairs = pairs_of(collections)
    size = pairs.differences.shape[1]
    found = minimize(loss, np.ones(size), (pairs,), "L-BFGS-B", jac=True, bounds=[(0, None)] * size, tol=1e-5)
    return np.asarray(found.x)


def pairs_of(collections: Sequence[Sequence[Ranked]]) -> Pairs:
    differences, gains = [], []
    for queries in collections:
        for query in queries:
            for place in np.flatnonzero(query.gains):
                differences.append(np.delete(query.features, place, 0) - query.features[place])
                gains.append(query.gains[place] / len(queries) / len(collections))
    relevant = np.repeat(np.arange(len(gains)), list(map(len, differences)))
    return Pairs(np.concatenate(differences, dtype=np.float32), relevant, np.array(gains))


def loss(weights: Array, pairs: Pairs) -> tuple[float, Array]:
    """And its gradient. A rank is 1 plus the sigmoids of the others' leads."""
    is_above = sigmoid(pairs.differences @ weights.astype(np.float32))
    rank = 1 + np.bincount(pairs.relevant, is_above, len(pairs.gains))
    kept = 1 / (1 + (rank / CUT_OFF) ** 3)
    earned = pairs.gains * kept / np.log2(1 + rank)
    slope = earned * (3 * (1 - kept) / rank + 1 / ((1 + rank) * np.log(1 + rank)))
    gradient = (slope.astype(np.float32)[pairs.relevant] * is_above * (1 - is_above)) @ pairs.differences
    return float(PENALTY * weights @ weights / 2 - earned.sum()), PENALTY * weights + gradient
