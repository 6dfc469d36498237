"""A fitted validator, in NumPy, so that queries need no torch. `fitting` makes one."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import CbowError
from ..storage.atomic import read_json

FORMAT_VERSION = 1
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
        """Positive for an accepted candidate. `values` has a row for each candidate and a column for each name."""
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


@dataclass
class Validator:
    language: str
    head: Head
    encoder: str | None = None  # the model that `second` was fitted with
    second: Head | None = None  # judges the best candidates again, with the encoder's features too
    fitted_on: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        heads = {"head": self.head.to_json(), "second": self.second and self.second.to_json()}
        return {
            "format_version": FORMAT_VERSION,
            "fitted_on": self.fitted_on,
            "language": self.language,
            "encoder": self.encoder,
            **heads,
        }

    @classmethod
    def read(cls, path: Path) -> "Validator":
        file = path / "head.json" if path.is_dir() else path
        saved = read_json(file)
        try:
            if saved["format_version"] != FORMAT_VERSION:
                raise CbowError(f"{file} has format version {saved['format_version']}. Upgrade cbow-template.")
            second = saved["second"] and Head.from_json(saved["second"])
            return cls(saved["language"], Head.from_json(saved["head"]), saved["encoder"], second, saved["fitted_on"])
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise CbowError(f"{file} is not a fitted head: {error!r}") from error
