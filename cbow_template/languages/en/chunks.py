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
_NEWLINE, _BLANK, _STOP, _QUOTE, _HYPHEN, _NINE = b'\n ."-9'
PLAIN_WORD = "^[A-Za-z0-9]+(-[A-Za-z0-9]+)*$"  # always one token
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
_MIX = np.uint64(0x9E3779B97F4A7C15)


def split_chunks(text: bytes) -> tuple[Array, pa.Array]:
    """The text as ids, and its distinct chunks. Each starts with a space, and an empty one stands around every line.

    Brackets and stops around a plain word are chunks of their own, with no space. That leaves a third as many
    distinct chunks for the tokeniser.
    """
    data, offsets = _split(np.frombuffer(text + b"\n", np.uint8), _CLASSES, LONGEST_ABBREVIATION)
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))  # the eight bytes from each place
    ids, kept = _drop_repeats(eights, offsets, _MASKS)
    chunks = pa.StringArray.from_buffers(len(ids), pa.py_buffer(offsets), pa.py_buffer(data))
    distinct = chunks.take(kept).dictionary_encode()
    return distinct.indices.to_numpy().take(ids), distinct.dictionary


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
def _split(text: Array, classes: Array, longest_abbreviation: int) -> tuple[Array, Array]:
    """Indices are unsigned, which spares each of them a test for counting from the end."""
    data, offsets = np.empty(len(text) + 17, np.uint8), np.zeros(len(text) + 2, np.int32)
    one = np.uint64(1)
    place, filled, count = np.uint64(0), np.uint64(0), np.uint64(2)
    while place < len(text):
        if classes[text[place]] == _SPACE:
            offsets[count] = filled
            count += np.uint64(text[place] == _NEWLINE)
            place += one
            continue
        data[filled] = _BLANK
        first = place
        shift = filled + one - first
        while classes[text[place]] == _OPENER or text[place] == _QUOTE:
            data[place + shift] = text[place]
            place += one
        start = place
        while classes[text[place]] == _ALPHANUMERIC or (
            text[place] == _HYPHEN and place > start and classes[text[place + one]] == _ALPHANUMERIC
        ):
            data[place + shift] = text[place]
            place += one
        end = place
        is_plain = end > start and (text[end] != _STOP or end - start > longest_abbreviation or text[start] <= _NINE)
        while classes[text[place]] != _SPACE:
            is_plain &= classes[text[place]] == _CLOSER
            data[place + shift] = text[place]
            place += one
        if is_plain:
            for cut in range(first + one, start + one):
                offsets[count] = cut + shift
                count += one
            for cut in range(end, place):
                offsets[count] = cut + shift
                count += one
        filled = place + shift
        offsets[count] = filled
        count += one
    return data, offsets[:count]
