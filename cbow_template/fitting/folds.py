"""Which examples are held out together."""

import zlib


def group_of(text: str) -> int:
    """The same in every process, unlike `hash`. An example's fold is its group modulo the number of folds."""
    return zlib.crc32(text.encode())
