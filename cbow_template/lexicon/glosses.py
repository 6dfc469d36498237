"""The words of the thesaurus's definitions."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ..arrays import Array
from ..arrays.columns import as_numpy, before, flatten, places_in
from ..arrays.matrices import matrix
from ..languages import Language
from ..languages.grammar import FORMS_OF
from ..languages.thesaurus import Thesaurus
from .entries import Entries

_LETTERS_ALONE = np.array([byte if "a" <= chr(byte) <= "z" else ord(" ") for byte in range(256)], np.uint8)
_DEFINING_WORDS = 6


def gloss_words(thesaurus: Thesaurus, vocabulary: list[str]) -> sparse.csr_array:
    """How often each word stands in each sense's gloss."""
    sense, words = _words(thesaurus.gloss)
    ids = places_in(words, vocabulary)
    return matrix(sense[ids >= 0], ids[ids >= 0], 1, (len(thesaurus.kind), len(vocabulary)))


def defining_entries(thesaurus: Thesaurus, entries: Entries, language: Language) -> sparse.csr_array:
    """Earlier words count for more. What follows a quotation mark is an example, not the definition."""
    definitions = pc.replace_substring_regex(before(thesaurus.gloss, '"'), r"\(.*?\)", "")
    clause_sense, clauses = flatten(pc.split_pattern(definitions, ";"))
    clause, words = _words(clauses)
    sense, place = clause_sense[clause], np.arange(len(clause)) - clause.searchsorted(clause)
    is_defining = (place < _DEFINING_WORDS) & (places_in(words, list(language.function_words)) < 0)
    entry = np.zeros(len(words), np.int32)
    for kind in FORMS_OF:
        chosen = is_defining & (thesaurus.kind[sense] == kind)
        entry[chosen] = entries.find(words.filter(chosen), kind)
    found = entry > 0
    return matrix(sense[found], entry[found], 1 / (1 + place[found]) ** 2, (len(thesaurus.kind), len(entries.kinds)))


def _words(texts: pa.Array) -> tuple[Array, pa.Array]:
    """The runs of three small letters or more, after the row of each."""
    *layout, data = texts.buffers()
    letters = pa.py_buffer(_LETTERS_ALONE[np.frombuffer(data, np.uint8)])
    spaced = pa.Array.from_buffers(texts.type, len(texts), [*layout, letters], offset=texts.offset)
    row, words = flatten(pc.ascii_split_whitespace(spaced))
    is_long = as_numpy(pc.binary_length(words)) >= 3
    return row[is_long], words.filter(is_long)
