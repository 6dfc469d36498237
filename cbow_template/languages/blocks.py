"""What the languages share when they tokenise a large block of text at once.

A block becomes ids into its own list of forms. A form is a token as written, with the space before it
if there was one and, if the text was tagged, a tab and its tag. The empty form ends a sentence.
"""

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Array
from ..arrays.columns import as_numpy
from ..errors import CbowError

MAX_TOKEN_CHARACTERS = 100_000


Block = tuple[Array, pa.Array]


def check_length(chunks: pa.Array) -> None:
    too_long = chunks.filter(pc.greater(pc.utf8_length(chunks), MAX_TOKEN_CHARACTERS))
    if len(too_long):
        start = too_long[0].as_py()[:30]
        raise CbowError(f"the word {start!r}... is over the limit of {MAX_TOKEN_CHARACTERS:,} characters.")


# What a form says about the ends of sentences.
_ENDS, _CLOSES, OPENS, _STANDS_ALONE, _LOWER, _CAPITAL, _DIGIT = (1 << bit for bit in range(7))
ABBREVIATION = 1 << 7  # holds its own stop, which ends a sentence only before a sure opener
SURELY_OPENS = 1 << 8
NUMBERED = 1 << 9  # a word that is an abbreviation when a stop and a number follow it


def sentence_marks(forms: pa.Array, ends: tuple[str, ...], closers: tuple[str, ...]) -> Array:
    first = pc.utf8_slice_codeunits(pc.ascii_ltrim(forms, " "), 0, 1)
    is_capital, is_digit = pc.utf8_is_upper(first), pc.utf8_is_decimal(first)
    may_open = pc.or_(pc.or_(is_capital, is_digit), pc.is_in(first, pa.array("\"'([{")))
    return flags(
        {
            _ENDS: pc.is_in(forms, pa.array(ends)),
            _CLOSES: pc.is_in(forms, pa.array(closers)),
            OPENS: pc.and_(pc.starts_with(forms, " "), may_open),
            _STANDS_ALONE: pc.is_in(forms, pa.array([f" {end}" for end in ends])),  # in text tokenised before
            _LOWER: pc.and_not(pc.utf8_is_alpha(first), is_capital),
            _CAPITAL: is_capital,
            _DIGIT: is_digit,
        }
    )


def flags(tests: dict[int, pa.Array]) -> Array:
    return np.bitwise_or.reduce([as_numpy(test) * np.uint16(flag) for flag, test in tests.items()])


@numba.njit(nogil=True, cache=True)
def end_sentences(ids: Array, marks: Array) -> Array:
    """Put one zero after every sentence, and none anywhere else."""
    out = np.empty(2 * len(ids), np.int32)
    filled, pending, case, previous = 0, 0, 0, 0
    for form in ids:
        mark = marks[form]
        is_tail = pending & ~ABBREVIATION and mark & (_ENDS | _CLOSES)
        is_cut = form == 0 or (pending and not is_tail and _opens_sentence(mark, pending, case))
        if is_cut and filled and out[filled - 1]:
            out[filled] = 0
            filled += 1
            case = 0
        if form:
            out[filled] = form
            filled += 1
        if not is_tail:
            pending = mark & (_ENDS | _STANDS_ALONE | ABBREVIATION)
            if pending == _ENDS:
                pending |= previous & NUMBERED
        case, previous = case or mark & (_LOWER | _CAPITAL), mark
    return out[:filled]


@numba.njit(nogil=True, cache=True)
def _opens_sentence(mark: int, pending: int, case: int) -> bool:
    """After a sentence that began with no capital, the next needs none either."""
    if pending & ABBREVIATION:
        return bool(mark & SURELY_OPENS)
    if pending & NUMBERED:
        return bool(mark & OPENS and not mark & _DIGIT)
    return bool(mark & OPENS or pending & _STANDS_ALONE or mark & case & _LOWER)
