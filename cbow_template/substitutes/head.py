"""A fitted validator, as its file holds it. `fitting` makes one."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..arrays.head import Head
from ..errors import CbowError
from ..storage.atomic import read_json

FORMAT_VERSION = 1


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
