"""Tokenise a large block of English at once."""

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Array
from ...arrays.columns import as_numpy
from ...text.tokens import Kind, normalise
from ..blocks import Block, check_length, end_sentences, sentence_marks
from . import tokeniser
from .chunks import split_chunks

# Splitting on ASCII spaces alone is quicker, so the others are left to the tokeniser, as tabs.
_WIDE_SPACE = r"[\x{85}\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}]"


def encode_block(text: bytes) -> Block:
    chunk_ids, chunks = split_chunks(text)
    bare = pc.ascii_ltrim(chunks, " ")
    check_length(bare)
    is_plain = as_numpy(pc.or_(pc.ascii_is_alpha(bare), pc.equal(bare, chunks)))
    plain, others = chunks.filter(is_plain), chunks.filter(~is_plain)
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(others)], others), "")
    rest = normalise(pc.replace_substring_regex(joined, _WIDE_SPACE, "\t")[0].as_py())
    # Each chunk's first piece starts with a space. That is all of the piece if the chunk holds no token.
    pieces = pa.array(tokeniser.TOKEN.findall(rest), pa.string())
    is_first, is_token = as_numpy(pc.starts_with(pieces, " ")), as_numpy(pc.not_equal(pieces, " "))
    forms = pa.concat_arrays([plain, pc.replace_substring(pieces.filter(is_token), "\t", " ")]).dictionary_encode()

    # Chunk i is made of pieces spans[i, 0] to spans[i, 1].
    ends = np.r_[np.arange(len(plain)), len(plain) + (np.cumsum(is_token) - is_token)[is_first], len(forms)]
    spans = np.empty((len(is_plain), 2), np.int32)
    spans[np.argsort(~is_plain, kind="stable")] = np.c_[ends[:-1], ends[1:]]
    ids = _expand(chunk_ids, spans, forms.indices.to_numpy())
    marks = sentence_marks(forms.dictionary, tokeniser.SENTENCE_ENDS, tokeniser.CLOSERS)
    return end_sentences(ids, marks), forms.dictionary


def describe_forms(forms: list[str]) -> tuple[list[str], list[str], list[Kind]]:
    """The surface, the word and the kind of each form."""
    surfaces = list(map(str.lstrip, forms))
    words = list(map(str.lower, surfaces))
    return forms, words, list(map(tokeniser.kind_of, surfaces, words))


@numba.njit(nogil=True, cache=True)
def _expand(chunks: Array, spans: Array, pieces: Array) -> Array:
    size = 0
    for chunk in chunks:
        size += spans[chunk, 1] - spans[chunk, 0]
    ids = np.empty(size, np.int32)
    filled = 0
    for chunk in chunks:
        for piece in range(spans[chunk, 0], spans[chunk, 1]):
            ids[filled] = pieces[piece]
            filled += 1
    return ids
