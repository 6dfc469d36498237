"""Tokenise a large block of text at once.

A block becomes ids into its own list of forms. A form is a token as written, with the space before it
if there was one and, in Chinese, a tab and its tag. The empty form ends a sentence.
"""

from collections.abc import Callable

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..columns import as_numpy, before
from ..errors import CbowError
from ..storage import Array
from ..text import english
from ..text.tokens import Kind, normalise
from .chunks import split_chunks

MAX_TOKEN_CHARACTERS = 100_000

# Splitting on ASCII spaces alone is quicker, so the others are left to the tokeniser, as tabs.
_WIDE_SPACE = r"[\x{85}\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}]"

Block = tuple[Array, pa.Array]


def encode_english(text: bytes) -> Block:
    chunk_ids, chunks = split_chunks(text)
    bare = pc.ascii_ltrim(chunks, " ")
    _check_length(bare)
    is_plain = as_numpy(pc.or_(pc.ascii_is_alpha(bare), pc.equal(bare, chunks)))
    plain, others = chunks.filter(is_plain), chunks.filter(~is_plain)
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(others)], others), "")
    rest = normalise(pc.replace_substring_regex(joined, _WIDE_SPACE, "\t")[0].as_py())
    # Each chunk's first piece starts with a space. That is all of the piece if the chunk holds no token.
    pieces = pa.array(english.TOKEN.findall(rest), pa.string())
    is_first, is_token = as_numpy(pc.starts_with(pieces, " ")), as_numpy(pc.not_equal(pieces, " "))
    forms = pa.concat_arrays([plain, pc.replace_substring(pieces.filter(is_token), "\t", " ")]).dictionary_encode()

    # Chunk i is made of pieces spans[i, 0] to spans[i, 1].
    ends = np.r_[np.arange(len(plain)), len(plain) + (np.cumsum(is_token) - is_token)[is_first], len(forms)]
    spans = np.empty((len(is_plain), 2), np.int32)
    spans[np.argsort(~is_plain, kind="stable")] = np.c_[ends[:-1], ends[1:]]
    ids = _expand(chunk_ids, spans, forms.indices.to_numpy())
    marks = _marks(forms.dictionary, english.SENTENCE_ENDS, english.CLOSERS)
    return _end_sentences(ids, marks), forms.dictionary


def encode_chinese(text: bytes) -> Block:
    from ..text import chinese

    parts = chinese.tag_lines(map(normalise, text.decode().split("\n")))
    tagged = pa.concat_arrays(
        [pa.array(["\n"]), *(pa.array(list(map("\t".join, part)), pa.string()) for part in parts)]
    )
    words = tagged.dictionary_encode()
    _check_length(words.dictionary)
    ids = as_numpy(words.indices)
    is_newline = as_numpy(pc.match_substring(words.dictionary, "\n"))
    is_space = as_numpy(pc.utf8_is_space(pc.utf8_slice_codeunits(words.dictionary, 0, 1))) & ~is_newline
    # Twice the word's id, and one more if a space stands before it.
    spaced = np.where(is_newline[ids], 0, 2 * ids + np.roll(is_space[ids], 1))[~is_space[ids]]
    used = pa.array(spaced).dictionary_encode()
    word, has_space = np.divmod(as_numpy(used.dictionary)[1:], 2)
    forms = pc.binary_join_element_wise(pa.array(["", " "]).take(has_space), words.dictionary.take(word), "")
    forms = pa.concat_arrays([pa.array([""]), forms])
    marks = _marks(before(forms, "\t"), chinese.SENTENCE_ENDS, chinese.CLOSERS) | _OPENS
    return _end_sentences(as_numpy(used.indices), marks), forms


def describe_english(forms: list[str]) -> tuple[list[str], list[str], list[Kind]]:
    """The surface, the word and the kind of each form."""
    surfaces = list(map(str.lstrip, forms))
    words = list(map(str.lower, surfaces))
    return forms, words, list(map(english.kind_of, surfaces, words))


def describe_chinese(forms: list[str]) -> tuple[list[str], list[str], list[Kind]]:
    from ..text import chinese

    surfaces, tags = zip(*(form.split("\t") for form in forms), strict=True)
    words = [surface.lstrip().lower() for surface in surfaces]
    return list(surfaces), words, list(map(chinese.kind_of, words, tags))


ENCODERS: dict[str, Callable[[bytes], Block]] = {"en": encode_english, "zh": encode_chinese}
DESCRIBERS = {"en": describe_english, "zh": describe_chinese}


def _check_length(chunks: pa.Array) -> None:
    too_long = chunks.filter(pc.greater(pc.utf8_length(chunks), MAX_TOKEN_CHARACTERS))
    if len(too_long):
        start = too_long[0].as_py()[:30]
        raise CbowError(f"the word {start!r}... is over the limit of {MAX_TOKEN_CHARACTERS:,} characters.")


_ENDS, _CLOSES, _OPENS, _STANDS_ALONE = 1, 2, 4, 8


def _marks(forms: pa.Array, ends: tuple[str, ...], closers: tuple[str, ...]) -> Array:
    tests = {
        _ENDS: pc.is_in(forms, pa.array(ends)),
        _CLOSES: pc.is_in(forms, pa.array(closers)),
        _OPENS: pc.match_substring_regex(forms, r"""^ [\p{Lu}\d"'(\[]"""),
        _STANDS_ALONE: pc.is_in(forms, pa.array([f" {end}" for end in ends])),  # in text tokenised before
    }
    return (np.array(list(tests)) @ list(map(as_numpy, tests.values()))).astype(np.uint8)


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


@numba.njit(nogil=True, cache=True)
def _end_sentences(ids: Array, marks: Array) -> Array:
    """Put one zero after every sentence, and none anywhere else."""
    out = np.empty(2 * len(ids), np.int32)
    filled, pending = 0, 0
    for form in ids:
        mark = marks[form]
        is_tail = pending and mark & (_ENDS | _CLOSES)
        is_cut = form == 0 or (pending and not is_tail and (mark & _OPENS or pending & _STANDS_ALONE))
        if is_cut and filled and out[filled - 1]:
            out[filled] = 0
            filled += 1
        if form:
            out[filled] = form
            filled += 1
        if not is_tail:
            pending = mark & (_ENDS | _STANDS_ALONE)
    return out[:filled]
