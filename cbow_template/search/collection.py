"""A run's documents as a search engine sees them."""

from bisect import bisect_left
from functools import lru_cache

from ..corpus.store import Store
from ..storage.folders import Folder
from ..storage.ragged import Ragged

VERSION = 2  # of what `build` writes


class Collection:
    def __init__(self, store: Store, folder: Folder) -> None:
        self.store, self.language = store, store.language
        # For each stem
        self.stems = folder.strings("stems")
        self.spellings = folder.strings("spellings")
        self.is_function = folder.array("is_function")
        self.idf = folder.array("idf")
        self.topicality = folder.array("topicality")
        self.postings = Ragged(folder, "postings", "document", "density")  # a density is a count over BM25's norm
        # For each document
        self.text = Ragged(folder, "text", "stem", "sentence")
        self.norms = folder.array("norms")
        self.neighbours = folder.array("neighbours")
        self.neighbour_shares = folder.array("neighbour_shares")  # they sum to 1, or to 0 if it has none
        self.topics = folder.array("topics")
        self.starts, self.ends = folder.array("starts"), folder.array("ends")
        self.number = lru_cache(1 << 16)(self._number)

    def __len__(self) -> int:
        return len(self.norms)

    def _number(self, stem: str) -> int:
        """-1 if no document holds it."""
        place = bisect_left(self.stems, stem)
        return place if place < len(self.stems) and self.stems[place] == stem else -1

    def document(self, number: int) -> str:
        return self.store.text(self.starts[number], self.ends[number])
