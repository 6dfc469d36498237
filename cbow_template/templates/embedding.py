"""Vectors for templates that ship with the package: what is a synonym, an opposite or a converse in the language.

A vector has two halves. Exchanging X and Y leaves the first as it is, and changes the sign of the second.
"""

import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from ..arrays import Array
from ..arrays.keys import look_up, pair_keys
from ..arrays.vectors import unit
from ..errors import CbowError
from ..languages.grammar import Shape, Voice
from ..lexicon.lexicon import Lexicon
from .profiles import CONTENT_WORDS, content_entries
from .units import Part, units_of

UNDIRECTED, DIRECTED = 80, 48  # the sizes of the halves
GENERAL = 64
SPARE_ROWS = 256  # random vectors, shared by unknown lemmas, so that one still matches itself and nothing else
_LEVELS = 15  # on each side of zero, when saved. More cost space and change no score.


class Bags(NamedTuple):
    """The units of template i are those from `offsets[i]` to `offsets[i + 1]`. The last is the whole template's."""

    rows: Array
    parts: Array
    offsets: Array
    signs: Array  # of each template's directed half
    words: Array  # [templates, CONTENT_WORDS] the rows of its content words, or 0


class Encodings(NamedTuple):
    vectors: Array  # fitted to labels
    general: Array  # as the pretrained encoder had them
    words: Array
    experience: Array  # [templates, 2] how much the labels said of its least known word, and of it as a whole


class Vocabulary:
    """Row 0 is empty, and the spare rows follow it. Then come lemmas, and then links."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self._rows = {name: row for row, name in enumerate(names, 1 + SPARE_ROWS)}

    def __len__(self) -> int:
        return 1 + SPARE_ROWS + len(self.names)

    def row(self, name: str, part: Part = Part.INNER) -> int:
        if row := self._rows.get(name):
            return row
        return 0 if part >= Part.PHRASE else 1 + zlib.crc32(name.encode()) % SPARE_ROWS

    def bags(self, shapes: list[Shape], lexicon: Lexicon) -> Bags:
        units = [units_of(shape, lexicon) for shape in shapes]
        words = np.zeros((len(shapes), CONTENT_WORDS), np.int32)
        for rows, shape in zip(words, shapes, strict=True):
            own = [self.row(lexicon.lemmas[entry]) for entry in content_entries(shape)[:CONTENT_WORDS]]
            rows[: len(own)] = own
        return Bags(
            rows=np.array([self.row(*item) for bag in units for item in bag]),
            parts=np.array([item.part for bag in units for item in bag]),
            offsets=np.cumsum([0, *map(len, units)]),
            signs=np.array([-1 if shape.voice == Voice.BY else 1 for shape in shapes], np.float32),
            words=words,
        )


@dataclass
class Embedding:
    vocabulary: Vocabulary
    vectors: Array  # [rows, UNDIRECTED + DIRECTED]
    general: Array  # [rows before the links, GENERAL]
    gates: Array  # [parts, UNDIRECTED + DIRECTED]
    experience: Array  # [rows] the log of how many labelled pairs held each
    verdict_keys: Array  # the pairs of rows by which labelled templates differed, the lower row first; sorted
    verdicts: Array  # [those pairs, 2] the log of how often the two templates said the same, and how often not

    def verdicts_on(self, first: Array, second: Array) -> Array:
        """[2, ...], and zero for two words that no label sets against each other."""
        keys = pair_keys(np.minimum(first, second), np.maximum(first, second))
        return np.moveaxis(look_up(self.verdict_keys, self.verdicts, keys), -1, 0)

    def encode(self, bags: Bags) -> Encodings:
        starts = bags.offsets[:-1]
        vectors = unit(np.add.reduceat(self.vectors[bags.rows] * self.gates[bags.parts], starts))
        vectors[:, UNDIRECTED:] *= bags.signs[:, None]
        lemmas = np.where(bags.parts == Part.LINK, 0, bags.rows)
        least = np.where(bags.words > 0, self.experience[bags.words], np.inf).min(1)
        return Encodings(
            vectors=vectors,
            general=unit(np.add.reduceat(self.general[lemmas], starts)),
            words=bags.words,
            experience=np.column_stack([least, self.experience[bags.rows[bags.offsets[1:] - 1]]]),
        )

    @cached_property
    def word_vectors(self) -> tuple[Array, Array]:
        """Of unit length: the fitted ones, and the general ones."""
        return unit(self.vectors[: len(self.general)]), unit(self.general)

    @cached_property
    def checksum(self) -> int:
        """Every fit moves the gates."""
        return zlib.crc32(self.gates.tobytes())

    def write(self, path: Path) -> None:
        arrays = {"gates": self.gates, "experience": self.experience.astype(np.float16)}
        arrays |= {"verdict_steps": np.diff(self.verdict_keys, prepend=0), "verdicts": self.verdicts.astype(np.float16)}
        for name in ("vectors", "general"):
            scales = np.abs(values := getattr(self, name)).max(1, keepdims=True) / _LEVELS
            arrays |= {name: np.rint(values / np.maximum(scales, 1e-9)).astype(np.int8), f"{name}_scales": scales}
        arrays["names"] = np.frombuffer("\n".join(self.vocabulary.names).encode(), np.uint8)
        np.savez_compressed(path, **arrays)  # type: ignore[arg-type]

    @classmethod
    def read(cls, path: Path) -> "Embedding":
        try:
            with np.load(path) as saved:
                return cls(
                    vocabulary=Vocabulary(saved["names"].tobytes().decode().split("\n")),
                    vectors=saved["vectors"] * saved["vectors_scales"],
                    general=saved["general"] * saved["general_scales"],
                    gates=saved["gates"],
                    experience=saved["experience"].astype(np.float32),
                    verdict_keys=saved["verdict_steps"].cumsum(),
                    verdicts=saved["verdicts"].astype(np.float32),
                )
        except (OSError, ValueError, KeyError, BadZipFile, zlib.error) as error:
            raise CbowError(f"{path} is missing or damaged. Install cbow-template again. {error}") from error
