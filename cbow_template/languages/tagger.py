"""A small convolutional tagger that is blind to case, in NumPy. `fitting/tagger.py` makes its weights."""

import zlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..text.technical import is_technical
from ..text.tokens import Kind, Token

AFFIX_ROWS = 4096
PLACEHOLDER = "{name}"  # every address, path and code name is read as this
DILATIONS = (1, 2, 1, 3)
SUMMARY_LAYER = 2  # from here on, each word also sees a summary of the whole sentence


class Tags(NamedTuple):
    tags: list[str]  # the Penn Treebank's, or the Penn Chinese Treebank's
    relations: list[str]  # of each word to its head
    probabilities: Array  # [words, Tagger.tags]


def affix_rows(word: str, kind: int) -> list[int]:
    """What an unknown word is told by."""
    if is_technical(word):
        word, kind = PLACEHOLDER, Kind.NAME
    affixes = (f"{word[:1]}<", f">{word[-1:]}", f">>{word[-2:]}", f">>>{word[-3:]}", f"{kind:d} {min(len(word), 5)}")
    return [zlib.crc32(affix.encode()) % AFFIX_ROWS for affix in affixes]


class Tagger:
    def __init__(self, path: Path) -> None:
        with np.load(path) as saved:
            texts = {name: bytes(saved[name]).decode().split("\n") for name in ("vocabulary", "tags", "relations")}
            self._weights = {name: saved[name].astype(np.float32) for name in saved if name not in texts}
        self.tags, self._relations = texts["tags"], texts["relations"]
        self._rows = {word: row for row, word in enumerate(texts["vocabulary"])}
        self._embed = lru_cache(1 << 16)(self._embedding)

    def knows(self, word: str) -> bool:
        return word in self._rows

    def _embedding(self, word: str, kind: int) -> Array:
        weights = self._weights
        own = weights["words"][self._rows.get(word, 0)] * weights["word_scale"]
        both = np.concatenate([own, weights["affixes"][affix_rows(word, kind)].sum(0)])
        return both @ weights["input"] + weights["input_bias"]

    def tag(self, tokens: list[Token]) -> Tags:
        weights, length = self._weights, len(tokens)
        hidden = np.array([self._embed(token.word, token.kind) for token in tokens])
        width = hidden.shape[1]
        for layer, step in enumerate(DILATIONS):
            if layer == SUMMARY_LAYER:
                hidden = hidden + hidden.max(0) @ weights["summary"]
            window = np.zeros((length, 3 * width), np.float32)
            window[step:, :width], window[:, width:-width] = hidden[:-step], hidden
            window[:-step, -width:] = hidden[step:]
            hidden = hidden + np.maximum(window @ weights[f"layer{layer}"] + weights[f"layer{layer}_bias"], 0)
        scores = hidden @ weights["output"] + weights["output_bias"]
        tags, relations = scores[:, : len(self.tags)], scores[:, len(self.tags) :]
        odds = np.exp(tags - tags.max(1, keepdims=True))
        return Tags(
            tags=[self.tags[index] for index in tags.argmax(1).tolist()],
            relations=[self._relations[index] for index in relations.argmax(1).tolist()],
            probabilities=odds / odds.sum(1, keepdims=True),
        )
