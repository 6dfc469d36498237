"""F_DS: Lin's similarity of two words' dependency triples."""

import numpy as np

from ..arrays import Array
from ..storage.folders import Folder
from ..storage.ragged import Ragged, overlap


class Dependencies:
    def __init__(self, folder: Folder) -> None:
        self.triples = Ragged(folder, "triples", "key", "information")  # the key numbers a (relation, word)
        self.totals = folder.array("totals")
        self.counts = folder.array("counts")  # of each entry in the parsed text

    def similarity(self, entry: int, others: Array) -> Array:
        """Equation 3."""
        which, ours, theirs = overlap(self.triples, entry, others)
        return np.bincount(which, ours + theirs, len(others)) / np.maximum(
            self.totals[entry] + self.totals[others], 1e-30
        )
