"""Cut English text into chunks that can be tokenised apart, so that each distinct one is tokenised only once."""

import numba
import numpy as np
import pyarrow as pa

from ...arrays import Array
from .tokeniser import LONGEST_ABBREVIATION

_OTHER, _ALPHANUMERIC, _OPENER, _CLOSER, _SPACE = range(5)
_CLASSES = np.full(256, _OTHER, np.uint8)
_CLASSES[[byte for byte in range(128) if chr(byte).isalnum()]] = _ALPHANUMERIC
_CLASSES[list(b"([")] = _OPENER
_CLASSES[list(b'.,;:)]"')] = _CLOSER
_CLASSES[list(b" \t\n\v\f\r")] = _SPACE
_NEWLINE, _BLANK, _STOP, _QUOTE, _HYPHEN, _NINE, _APOSTROPHE, _S = b"\n .\"-9's"
PLAIN_WORD = "^[A-Za-z0-9]+(-[A-Za-z0-9]+)*$"  # always one token
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
_PADDING = b" " + bytes(16)  # ends the last chunk, and lets sixteen bytes be read from any
_MIX = np.uint64(0x9E3779B97F4A7C15)


def split_chunks(text: bytes) -> tuple[Array, pa.DictionaryArray]:
    """The text as places in an array of chunks. Each is one byte of white space, and what follows up to the next."""
    data = np.frombuffer(b"".join([b"\n", text, b"\n", _PADDING]), np.uint8)
    offsets = _spaces(data, _CLASSES)
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))  # the eight bytes from each place
    ids, kept = _drop_repeats(eights, offsets, _MASKS)
    return ids, _strings(data, offsets).take(kept).dictionary_encode()


def split_parts(chunks: pa.Array) -> tuple[pa.Array, Array]:
    """The parts of all chunks, and where those of each chunk start. An empty part stands for a line end.

    A chunk's first part starts with a space. Brackets, stops and "'s" around a plain word are parts of their own, which
    leaves few for the tokeniser.
    """
    offsets = np.frombuffer(chunks.buffers()[1], np.int32, len(chunks) + 1)
    text = np.append(np.frombuffer(chunks.buffers()[2], np.uint8, offsets[-1]), np.uint8(_BLANK))
    cuts, firsts = _split(text, offsets, _CLASSES, LONGEST_ABBREVIATION)
    return _strings(text, cuts), firsts


def _strings(data: Array, offsets: Array) -> pa.Array:
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))


@numba.njit(nogil=True, cache=True)
def _spaces(data: Array, classes: Array) -> Array:
    """With no branch, since the length of a word cannot be foreseen. Unsigned indices spare a test too."""
    places, count = np.empty(len(data) + 1, np.int32), np.uint64(0)
    for place in range(np.uint64(len(data))):
        places[count] = place
        count += np.uint64(classes[data[place]] == _SPACE)
    return places[:count]


@numba.njit(nogil=True, cache=True)
def _drop_repeats(eights: Array, offsets: Array, masks: Array) -> tuple[Array, Array]:
    """A small cache of short chunks catches most repeats, several times quicker than a table of them all."""
    cache = np.zeros((1 << 16, 3), np.uint64)
    ids, kept = np.empty(len(offsets) - 1, np.int32), np.empty(len(offsets) - 1, np.int32)
    count = 0
    for chunk in range(len(ids)):
        start, length = offsets[chunk], min(offsets[chunk + 1] - offsets[chunk], 16)
        low = eights[start] & masks[min(length, 8)]
        high = eights[start + 8] & masks[min(max(length - 8, 0), 7)] | np.uint64(length + 1) << np.uint64(56)
        slot = (low * _MIX + high) * _MIX >> np.uint64(48)
        if cache[slot, 0] != low or cache[slot, 1] != high or length == 16:
            cache[slot, 0], cache[slot, 1], cache[slot, 2] = low, high, count
            kept[count] = chunk
            count += 1
        ids[chunk] = cache[slot, 2]
    return ids, kept[:count]


@numba.njit(nogil=True, cache=True)
def _split(text: Array, offsets: Array, classes: Array, longest_abbreviation: int) -> tuple[Array, Array]:
    """Each chunk's white space becomes a blank, in place."""
    cuts, firsts, count = np.empty(2 * len(text), np.int32), np.empty(len(offsets), np.int32), 0
    for chunk in range(len(offsets) - 1):
        first, last = offsets[chunk], offsets[chunk + 1]
        firsts[chunk] = count
        for _ in range(2 if text[first] == _NEWLINE else 1):
            cuts[count] = first
            count += 1
        text[first] = _BLANK
        start = first + 1
        while classes[text[start]] == _OPENER or text[start] == _QUOTE:
            start += 1
        end = start
        while classes[text[end]] == _ALPHANUMERIC or (
            text[end] == _HYPHEN and end > start and classes[text[end + 1]] == _ALPHANUMERIC
        ):
            end += 1
        is_plain = end > start and (text[end] != _STOP or end - start > longest_abbreviation or text[start] <= _NINE)
        closers = end + 2 if text[end] == _APOSTROPHE and text[end + 1] == _S else end
        for place in range(closers, last):
            is_plain &= classes[text[place]] == _CLOSER
        if is_plain:
            for cut in range(first + 2, last):
                if cut <= start or cut == end or cut >= closers:
                    cuts[count] = cut
                    count += 1
    firsts[-1], cuts[count] = count, offsets[-1]
    return cuts[: count + 1], firsts
