"""What the languages share when they tokenise a large block of text at once.

A block becomes ids into its own list of forms. A form is a token as written, with the space before it
if there was one and, if the language has a tagger, a tab and its tag. The empty form ends a sentence.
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


_ENDS, _CLOSES, OPENS, _STANDS_ALONE = 1, 2, 4, 8


def sentence_marks(forms: pa.Array, ends: tuple[str, ...], closers: tuple[str, ...]) -> Array:
    tests = {
        _ENDS: pc.is_in(forms, pa.array(ends)),
        _CLOSES: pc.is_in(forms, pa.array(closers)),
        OPENS: pc.match_substring_regex(forms, r"""^ [\p{Lu}\d"'(\[]"""),
        _STANDS_ALONE: pc.is_in(forms, pa.array([f" {end}" for end in ends])),  # in text tokenised before
    }
    return (np.array(list(tests)) @ list(map(as_numpy, tests.values()))).astype(np.uint8)


@numba.njit(nogil=True, cache=True)
def end_sentences(ids: Array, marks: Array) -> Array:
    """Put one zero after every sentence, and none anywhere else."""
    out = np.empty(2 * len(ids), np.int32)
    filled, pending = 0, 0
    for form in ids:
        mark = marks[form]
        is_tail = pending and mark & (_ENDS | _CLOSES)
        is_cut = form == 0 or (pending and not is_tail and (mark & OPENS or pending & _STANDS_ALONE))
        if is_cut and filled and out[filled - 1]:
            out[filled] = 0
            filled += 1
        if form:
            out[filled] = form
            filled += 1
        if not is_tail:
            pending = mark & (_ENDS | _STANDS_ALONE)
    return out[:filled]
