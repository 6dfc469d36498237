"""Files of word vectors: word2vec's text and binary formats, GloVe's, and fastText's .vec."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

import numpy as np

from ..arrays import Array
from ..errors import CbowError
from ..text.files import extension, open_bytes

MAX_WORDS = 1_000_000
_MAX_LINE_BYTES = 1 << 20


def read_vectors(path: Path) -> tuple[list[str], Array]:
    """Entries of several words, which some GloVe files have, are left out."""
    try:
        with open_bytes(path) as stream:
            rows = [(word, vector) for word, vector in _rows(stream, extension(path) == ".bin") if " " not in word]
        rows = [(word, vector) for word, vector in rows if word and word.isprintable()]
        vectors = np.array([vector for _, vector in rows], np.float32)
        if not vectors.size or not np.isfinite(vectors).all():
            raise ValueError("it has no vectors, or some are not finite")
    except ValueError as error:
        raise CbowError(
            f"base={path} is not a file of word2vec, GloVe or fastText (.vec) vectors: {str(error)[:200]}"
        ) from None
    return [word for word, _ in rows], vectors


def _rows(stream: IO[bytes], is_binary: bool) -> Iterator[tuple[str, Array]]:
    first = stream.readline(_MAX_LINE_BYTES).removeprefix(b"\xef\xbb\xbf")
    cells = first.split()
    has_header = len(cells) == 2 and all(map(bytes.isdigit, cells))  # GloVe's files have none
    count, dim = (min(int(cells[0]), MAX_WORDS), int(cells[1])) if has_header else (MAX_WORDS, len(cells) - 1)
    if not 0 < dim < _MAX_LINE_BYTES or (is_binary and not has_header):
        raise ValueError("its first line gives no dimension")
    rows = _binary_rows(stream, dim) if is_binary else _text_rows(chain([] if has_header else [first], stream), dim)
    found = 0
    for word, vector in islice(rows, count):
        if len(vector) != dim:
            raise ValueError(f"the vector of {word[:40].decode(errors='replace')!r} does not have {dim} numbers")
        found += 1
        yield word.decode(), vector
    if has_header and found < count:
        raise ValueError(f"it ends after {found:,} of {count:,} words")


def _text_rows(lines: Iterator[bytes], dim: int) -> Iterator[tuple[bytes, Array]]:
    for line in filter(bytes.strip, lines):
        word, *numbers = line.rsplit(maxsplit=dim)
        yield word, np.array(numbers, np.float32)


def _binary_rows(stream: IO[bytes], dim: int) -> Iterator[tuple[bytes, Array]]:
    """A word, a space, the floats, and in some files a newline."""
    while True:
        word = bytearray()
        while (byte := stream.read(1)) not in (b" ", b""):
            word += byte
        if not byte:
            return
        yield bytes(word.lstrip(b"\n")), np.frombuffer(stream.read(4 * dim), "<f4")
