"""Tokenise a large block of English at once."""

from string import ascii_lowercase

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Array
from ...arrays.columns import as_numpy
from ...text.tokens import Kind, normalise
from .. import blocks
from . import tokeniser
from .chunks import PLAIN_WORD, split_chunks, split_parts
from .words import FUNCTION_WORDS

# Splitting on ASCII spaces alone is quicker, so the others are left to the tokeniser, as tabs.
_WIDE_SPACE = r"[\x{85}\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}]"


def encode_block(text: bytes) -> blocks.Block:
    chunk_ids, chunks = split_chunks(text)
    parts, first_parts = split_parts(chunks.dictionary)
    parts = parts.dictionary_encode()  # the empty one comes first, since the text starts with a line end
    forms, spans = _tokenise(parts.dictionary)
    part_spans = spans.take(as_numpy(parts.indices), axis=0)
    chunk_forms = _expand(as_numpy(parts.indices), spans, as_numpy(forms.indices))
    starts = np.r_[0, np.cumsum(part_spans[:, 1] - part_spans[:, 0])][first_parts].astype(np.int32)
    ids = _expand(chunk_ids, np.c_[starts[:-1], starts[1:]].take(as_numpy(chunks.indices), axis=0), chunk_forms)
    return blocks.end_sentences(ids, _marks(forms.dictionary)), forms.dictionary


def _tokenise(parts: pa.Array) -> tuple[pa.DictionaryArray, Array]:
    """The forms of all parts, and the range of them that each part is made of."""
    bare = pc.ascii_ltrim(parts, " ")
    blocks.check_length(bare)
    is_plain = as_numpy(pc.or_(pc.match_substring_regex(bare, PLAIN_WORD), pc.equal(bare, parts)))
    plain, others = parts.filter(is_plain), parts.filter(~is_plain)
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(others)], others), "")
    rest = normalise(pc.replace_substring_regex(joined, _WIDE_SPACE, "\t")[0].as_py())
    # Each part's first piece starts with a space. That is all of the piece if the part holds no token.
    pieces = pa.array(tokeniser.TOKEN.findall(rest), pa.string())
    is_first, is_token = as_numpy(pc.starts_with(pieces, " ")), as_numpy(pc.not_equal(pieces, " "))
    forms = pa.concat_arrays([plain, pc.replace_substring(pieces.filter(is_token), "\t", " ")]).dictionary_encode()

    ends = np.r_[np.arange(len(plain)), len(plain) + (np.cumsum(is_token) - is_token)[is_first], len(forms)]
    spans = np.empty((len(is_plain), 2), np.int32)
    spans[np.argsort(~is_plain, kind="stable")] = np.c_[ends[:-1], ends[1:]]
    return forms, spans


def _marks(forms: pa.Array) -> Array:
    words = pc.ascii_lower(pc.ascii_ltrim(forms, " "))
    has_stop = pc.and_(pc.ends_with(words, "."), pc.greater(pc.binary_length(words), 1))
    tests = {
        blocks.ABBREVIATION: pc.and_not(has_stop, pc.is_in(words, pa.array(tokeniser.NEVER_LAST.split()))),
        blocks.SURELY_OPENS: pc.is_in(forms, pa.array([f" {word}" for word in tokeniser.SURE_OPENERS.split()])),
        blocks.NUMBERED: pc.is_in(words, pa.array([*tokeniser.NUMBERED_WORDS.split(), *ascii_lowercase])),
    }
    return blocks.sentence_marks(forms, tokeniser.SENTENCE_ENDS, tokeniser.CLOSERS) | blocks.flags(tests)


def describe_forms(forms: list[str]) -> tuple[list[str], list[str], list[Kind]]:
    """The surface, the word and the kind of each form."""
    surfaces = list(map(str.lstrip, forms))
    words = list(map(str.lower, surfaces))
    name = Kind.NAME  # most forms are, and an enum is slow to read
    kinds = [
        name if word != surface and word not in FUNCTION_WORDS else tokeniser.kind_of(surface, word)
        for surface, word in zip(surfaces, words, strict=True)
    ]
    return forms, words, kinds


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
