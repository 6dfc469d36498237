"""Everything that a run knows about words, opened for queries."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..arrays.keys import look_up
from ..arrays.vectors import unit
from ..corpus.wildcards import SearchIndex
from ..languages import Language
from ..languages.grammar import FORMS_OF
from ..lexicon.analysis import Analyser
from ..lexicon.lexicon import Lexicon
from ..model.output_layer import OutputLayer
from ..storage.folders import Folder
from ..storage.ragged import Ragged
from ..text.tokens import Kind
from .dependencies import Dependencies
from .gap_model import GapModel


def pool_of(kind: Kind, language: Language) -> Kind:
    """Which entries can stand for one of this kind. In some languages, any can."""
    return kind if language.has_fixed_word_classes and kind in FORMS_OF else Kind.WORD


class Statistics:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.edge_words = folder.array("edge_words")  # [entries, forms, first and last]
        self.spaces, self.characters = folder.array("spaces"), folder.array("characters")
        self.is_word = folder.array("is_word")  # fit to be a substitute: no name, number or mark
        # For each word, the mean vector of the words next to it on one side.
        self.following, self.preceding = folder.array("following.vectors"), folder.array("preceding.vectors")
        self.pools = Ragged(folder, "pools", "entry", "vectors")
        self.translations = Ragged(folder, "translations", "key", "weight")
        self.pieces = Ragged(folder, "pieces", "key", "weight")
        self.translated = Ragged(folder, "translated", "entry", "weight")

    @cached_property
    def spelling(self) -> tuple[Array, Array]:
        """Where characters have meanings: each entry's first four characters, and the mean vector of all of them."""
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
    load_gap_model: Callable[[], GapModel]  # which trains it, the first time
    output_layer: OutputLayer
    dependencies: Dependencies | None  # None until `cbow-template parse` has run

    @cached_property
    def analyser(self) -> Analyser:
        return Analyser(self.lexicon, self.index)

    @cached_property
    def gap_model(self) -> GapModel:
        return self.load_gap_model()
