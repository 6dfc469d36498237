"""Ridge logistic regression by Newton's method, for heads that have too few labels for hidden units."""

import numpy as np

from ..arrays import Array
from ..arrays.head import Head, standardise
from ..arrays.vectors import sigmoid

_STEPS = 25


def fit_ridge(names: list[str], values: Array, labels: Array, penalties: Array, mean: Array, scale: Array) -> Head:
    """`penalties` has one for each feature, and then one for the bias."""
    inputs, weights = np.c_[standardise(values, mean, scale), np.ones(len(values))], np.zeros(len(names) + 1)
    for _ in range(_STEPS):
        predicted = sigmoid(inputs @ weights)
        curvature = (inputs.T * predicted * (1 - predicted)) @ inputs + np.diag(penalties)
        weights -= np.linalg.solve(curvature, inputs.T @ (predicted - labels) + penalties * weights)
    none = np.zeros(0)
    return Head(
        features=names,
        mean=mean,
        scale=scale,
        linear=weights[:-1],
        hidden=none.reshape(0, len(names)),
        hidden_bias=none,
        output=none,
        bias=float(weights[-1]),
    )
