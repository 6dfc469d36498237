"""Queries on standard input."""

import codecs
from collections.abc import Iterator
from io import IncrementalNewlineDecoder
from typing import Any

from ..errors import CbowError
from ..text.files import first_undecodable

MAX_LINE_CHARACTERS = 1_000_000


def batches_of_lines(stream: Any) -> Iterator[list[str | CbowError]]:
    """The lines that have arrived so far, so that a program can wait for each answer. Blank ones are skipped."""
    decoder = IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")("surrogateescape"), translate=False)
    held, number, is_open = "", 0, True
    while is_open:
        is_open = bool(data := stream.read1(1 << 20))
        text = held + decoder.decode(data, final=not is_open) + "\n" * (not is_open)
        *lines, held = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        held = held[: MAX_LINE_CHARACTERS + 1]
        yield [_checked(line, place) for place, line in enumerate(lines, number + 1) if line.strip()]
        number += len(lines)


def _checked(line: str, number: int) -> str | CbowError:
    if len(line) > MAX_LINE_CHARACTERS:
        return CbowError(f"Standard input, line {number}: over the limit of {MAX_LINE_CHARACTERS:,} characters.")
    if first_undecodable(line) >= 0:
        return CbowError(f"Standard input, line {number}: this is not UTF-8 text.")
    return line.removeprefix("\ufeff")
