"""A run's words, lemmas and senses, for queries."""

from bisect import bisect_left
from functools import cached_property, lru_cache

import numpy as np

from ..arrays import Array
from ..arrays.keys import look_up, pair_keys
from ..corpus.store import Store
from ..languages.grammar import FORMS_OF, Form, Reading
from ..storage.folders import Folder
from ..storage.ragged import Ragged
from ..text.tokens import Kind

_KINDS, _FORMS = list(Kind), list(Form)  # quicker than calling them


class Lexicon:
    """An entry is a lemma with a part of speech. Entry 0 stands for none, and its vectors are zero."""

    def __init__(self, store: Store, folder: Folder) -> None:
        self.store, self.language = store, store.language
        self.word_vectors = folder.array("word_vectors")  # whitened, of unit length
        self.lemmas = folder.strings("lemmas").tolist()
        self.kind = folder.array("kind")
        self.count = folder.array("count")
        self.vectors = folder.array("vectors")  # of the entry's forms in the corpus
        self.meanings = folder.array("meanings")  # of its senses in the thesaurus
        self.opposites = folder.array("opposites")  # of its antonyms, or zero
        self.sense_vectors = folder.array("sense_vectors")
        self.word_readings = Ragged(folder, "readings", "entry", "form", "probability")
        self.senses = Ragged(folder, "senses", "sense", "probability")
        self.links = Ragged(folder, "links", "entry", "relation", "probability")
        self.moby = Ragged(folder, "moby", "key", "weight")  # the entries listed with each; none in Chinese
        self.moby_ways = Ragged(folder, "moby", "key", "ways")  # 1 if it lists them, plus 2 if they list it
        self._ancestors = Ragged(folder, "ancestors", "sense", "shared", "own")
        self._relations = folder.array("relations.key"), folder.array("relations.strength")
        self._kind_starts = self.kind.searchsorted(np.arange(len(Kind) + 1, dtype=np.uint8)).tolist()
        self._entry = lru_cache(1 << 18)(self._find_entry)

    @cached_property
    def word_ids(self) -> dict[str, int]:
        size = len(self.word_vectors)
        return dict(zip(self.store.words.tolist(size), range(size), strict=True))

    def entries_of(self, kind: Kind) -> slice:
        return slice(self._kind_starts[kind], self._kind_starts[kind + 1])

    def entry(self, lemma: str, kind: Kind) -> int:
        return self._entry(lemma, kind)

    def _find_entry(self, lemma: str, kind: Kind) -> int:
        among = self.entries_of(kind)
        place = bisect_left(self.lemmas, lemma, among.start, among.stop)
        return place if place < among.stop and self.lemmas[place] == lemma else 0

    def namesakes(self, entry: int) -> list[int]:
        """The entry, and those of its lemma with other parts of speech."""
        lemma = self.lemmas[entry]
        return list({entry, *filter(None, (self.entry(lemma, kind) for kind in FORMS_OF))})

    def readings(self, word: str) -> list[Reading]:
        """The likeliest first. A form that the corpus lacks is still read, if its lemma is known."""
        if index := self.word_ids.get(word):
            entries, forms, probabilities = (column.tolist() for column in self.word_readings[index])
            return [
                Reading(e, _KINDS[self.kind[e]], _FORMS[f], c)
                for e, f, c in zip(entries, forms, probabilities, strict=True)
            ]
        found = [(self.entry(word, kind), kind, Form.BASE) for kind in FORMS_OF]
        for stem in sorted(self.language.possible_lemmas(word, self)):
            for kind, forms in FORMS_OF.items():
                if entry := self.entry(stem, kind):
                    found += [
                        (entry, kind, form) for form in forms if word in self.language.spellings(stem, kind, form)
                    ]
        found = sorted((item for item in found if item[0]), key=lambda item: -self.count[item[0]])
        return [Reading(*item, 1 / len(found)) for item in found]

    def relations(self, first: Array, second: Array) -> Array:
        """For each pair of entries, the strength of each thesaurus relation, from 0 to 1."""
        return look_up(*self._relations, pair_keys(first, second)).astype(np.float32)

    def related(self, entry: int) -> tuple[Array, Array]:
        keys, strengths = self._relations
        start, end = keys.searchsorted(pair_keys([entry, entry + 1], 0))
        return keys[start:end] & 0xFFFFFFFF, strengths[start:end]

    def lin_similarity(self, entry: int, others: Array) -> Array:
        """2 log P(shared class) / (log P(one sense) + log P(the other)), for the closest pair of senses."""
        classes, _, own = self._ancestors[entry]
        which, other_classes, shared, other_own = self._ancestors.gather(others)
        mine = look_up(classes, own, other_classes)
        similarity = np.zeros(len(others), np.float32)
        np.maximum.at(similarity, which, np.where(mine > 0, 2 * shared / (mine + other_own), 0))
        return similarity
