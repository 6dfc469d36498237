"""Tokenise a large block of Chinese at once."""

from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays.columns import as_numpy, before
from ...text.tokens import Kind
from ..blocks import OPENS, Block, check_length, end_sentences, sentence_marks
from . import segmenter


def encode_block(text: bytes) -> Block:
    parts = chain([["\n"]], segmenter.cut_lines(text.decode()))
    words = pa.concat_arrays([pa.array(part, pa.string()) for part in parts]).dictionary_encode()
    check_length(words.dictionary)
    ids = as_numpy(words.indices)
    is_newline = as_numpy(pc.match_substring(words.dictionary, "\n"))
    is_space = as_numpy(pc.utf8_is_space(pc.utf8_slice_codeunits(words.dictionary, 0, 1))) & ~is_newline
    # Twice the word's id, and one more if a space stands before it.
    spaced = np.where(is_newline[ids], 0, 2 * ids + np.roll(is_space[ids], 1))[~is_space[ids]]
    used = pa.array(spaced).dictionary_encode()
    word, has_space = np.divmod(as_numpy(used.dictionary)[1:], 2)
    forms = pc.binary_join_element_wise(pa.array(["", " "]).take(has_space), words.dictionary.take(word), "")
    forms = pa.concat_arrays([pa.array([""]), forms])
    marks = sentence_marks(before(forms, "\t"), segmenter.SENTENCE_ENDS, segmenter.CLOSERS) | OPENS
    return end_sentences(as_numpy(used.indices), marks), forms


def describe_forms(forms: list[str]) -> tuple[list[str], list[str], list[Kind]]:
    surfaces, _, tags = zip(*(form.partition("\t") for form in forms), strict=True)
    words = [surface.lstrip().lower() for surface in surfaces]
    return list(surfaces), words, list(map(segmenter.kind_of, map(str.lstrip, surfaces), tags))
