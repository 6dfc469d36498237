"""The small network that scores templates and substitutes, in NumPy, so that queries need no torch."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import CbowError
from . import Array

_ARRAYS = ("mean", "scale", "linear", "hidden", "hidden_bias", "output")


@dataclass
class Head:
    """margin = linear . x + output . relu(hidden x + hidden_bias) + bias, for the standardised features x."""

    features: list[str]
    mean: Array
    scale: Array
    linear: Array
    hidden: Array  # [units, features]
    hidden_bias: Array
    output: Array
    bias: float

    def margins(self, names: list[str], values: Array) -> Array:
        """`values` has a row for each candidate and a column for each name."""
        if names != self.features:
            if unknown := [name for name in self.features if name not in names]:
                raise CbowError(f"These weights were fitted on features that this run lacks: {unknown[0]}.")
            values = values[:, [names.index(name) for name in self.features]]
        standard = standardise(values, self.mean, self.scale)
        return (
            standard @ self.linear
            + np.maximum(standard @ self.hidden.T + self.hidden_bias, 0) @ self.output
            + self.bias
        )

    def to_json(self) -> dict[str, Any]:
        arrays = {name: " ".join(f"{value:.5g}" for value in getattr(self, name).ravel()) for name in _ARRAYS}
        return {"features": " ".join(self.features), **arrays, "bias": round(self.bias, 5)}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Head":
        features = saved["features"].split()
        arrays = {name: np.array(saved[name].split(), np.float32) for name in _ARRAYS}
        arrays["hidden"] = arrays["hidden"].reshape(-1, len(features))
        return cls(features, bias=saved["bias"], **arrays)


def standardise(values: Array, mean: Array, scale: Array) -> Array:
    """Clipped, so that a corpus unlike the one fitted on cannot let one feature decide alone."""
    return np.clip((values - mean) / scale, -8, 8)
