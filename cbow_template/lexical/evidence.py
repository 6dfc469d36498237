"""Everything that a run knows about words, opened for queries."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..corpus.search import SearchIndex
from ..lexicon.inflection import FORMS_OF, Form
from ..lexicon.lexicon import Lexicon
from ..sparse import Ragged, look_up, unit
from ..storage import Array, Folder
from ..text.tokens import Kind
from .dependencies import Dependencies

TAGS = [(kind, form) for kind, forms in FORMS_OF.items() for form in (Form.BASE, *forms)]


def pool_of(kind: Kind, language: str) -> Kind:
    """Which entries can stand for one of this kind. Chinese words change their part of speech too freely to tell."""
    return kind if language == "en" and kind in FORMS_OF else Kind.WORD


class Side(NamedTuple):
    """For each word, what stands next to it on one side."""

    vectors: Array  # the mean of those words
    tags: Array  # how much likelier than usual each of TAGS is there, as a log


class Statistics:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.edge_words = folder.array("edge_words")  # [entries, forms, first and last]
        self.spaces, self.characters = folder.array("spaces"), folder.array("characters")
        self.is_word = folder.array("is_word")  # fit to be a substitute: no name, number or mark
        self.following, self.preceding = (
            Side(folder.array(f"{name}.vectors"), folder.array(f"{name}.tags")) for name in ("following", "preceding")
        )
        self.pools = Ragged(folder, "pools", "entry", "vectors")
        self.translations = Ragged(folder, "translations", "key", "weight")
        self.pieces = Ragged(folder, "pieces", "key", "weight")
        self.translated = Ragged(folder, "translated", "entry", "weight")

    @cached_property
    def spelling(self) -> tuple[Array, Array]:
        """Chinese only: each entry's first four characters, and the mean vector of all of them."""
        return self._folder.array("codes"), self._folder.array("spelling_vectors")

    @cached_property
    def _characters(self) -> tuple[Array, Array]:
        return self._folder.array("character.code"), self._folder.array("character.vectors")

    def spelled(self, word: str) -> Array:
        return unit(look_up(*self._characters, np.array(list(map(ord, word)), np.uint32)).sum(0))


@dataclass(frozen=True)
class Evidence:
    lexicon: Lexicon
    index: SearchIndex
    statistics: Statistics
    dependencies: Dependencies | None  # None until `cbow-template parse` has run
