"""The fitted weights of the template scorer, as a language's folder holds them. `fitting` makes them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..arrays.head import Head
from ..errors import CbowError
from ..storage.atomic import read_json, write_json
from . import features
from .embedding import Embedding


@dataclass
class Weights:
    embedding: Embedding
    head: Head
    second_looks: dict[str, Head]  # by the kind of pretrained model whose evidence each adds
    fitted_on: dict[str, Any]  # the labels, runs and pretrained models

    def write(self, folder: Path) -> None:
        self.embedding.write(folder / "templates.npz")
        saved = {
            "features_version": features.VERSION,
            "fitted_on": self.fitted_on,
            "head": self.head.to_json(),
            "second_looks": {kind: head.to_json() for kind, head in self.second_looks.items()},
        }
        write_json(folder / "templates.json", saved)


@cache
def read_weights(folder: Path) -> Weights:
    file = folder / "templates.json"
    saved = read_json(file)
    try:
        if saved["features_version"] != features.VERSION:
            raise CbowError(
                f"{file} was fitted for version {saved['features_version']} of the features, and this is version "
                f"{features.VERSION}. Fit it again, as docs/templates.md shows."
            )
        looks = {kind: Head.from_json(head) for kind, head in saved["second_looks"].items()}
        head, fitted_on = Head.from_json(saved["head"]), saved["fitted_on"]
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise CbowError(f"{file} does not hold template weights: {error!r}") from error
    return Weights(Embedding.read(folder / "templates.npz"), head, looks, fitted_on)
