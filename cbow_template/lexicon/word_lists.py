"""Word lists such as Moby's. They hold far more near-synonyms than a thesaurus, but no senses or parts of speech."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from ..arrays.columns import as_numpy
from ..arrays.matrices import matrix
from ..languages import Language
from ..languages.grammar import FORMS_OF
from ..storage.folders import FolderWriter
from ..storage.ragged import Ragged
from .entries import Entries


def write_word_lists(entries: Entries, language: Language, out: FolderWriter) -> sparse.csr_array:
    """Returns, for two entries of one kind, 1 if the first lists the second, plus 2 if the second lists the first."""
    size = len(entries.kinds)
    lines = language.word_lists()
    listed = sparse.csr_array((size, size), dtype=np.float32) if lines is None else _listed(lines, entries)
    listed = (listed + 2 * listed.T).tocsr().sorted_indices()
    table = listed.tocoo()
    weights = 1 / np.log(2 + np.bincount(table.col)[table.col])
    weights /= np.sqrt(np.bincount(table.row, weights**2))[table.row]
    columns = {"key": table.col, "weight": weights.astype(np.float32), "ways": table.data.astype(np.uint8)}
    Ragged.write(out, "moby", table.row, size, **columns)
    return listed


def _listed(lines: pa.ListArray, entries: Entries) -> sparse.csr_array:
    words, offsets = lines.values.dictionary_encode(), as_numpy(lines.offsets)
    ids = as_numpy(words.indices)
    pairs = []
    for kind in FORMS_OF:
        word = entries.find(words.dictionary, kind).take(ids)
        head = np.repeat(word[offsets[:-1]], np.diff(offsets))
        known = np.flatnonzero((head > 0) & (word > 0) & (head != word))
        pairs.append([head[known], word[known]])
    first, second = np.hstack(pairs)
    return matrix(first, second, 1, (len(entries.kinds),) * 2).sign()
