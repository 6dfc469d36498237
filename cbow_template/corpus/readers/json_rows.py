"""The rows of JSON Lines and of JSON arrays, read in bounded memory."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from ...errors import CbowError
from ...text.files import MAX_ROW_CHARACTERS, split_lines

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_ROWS = re.compile(r"[\s,\ufeff]*")


def line_rows(pieces: Iterator[str], path: Path) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(split_lines(pieces, path), 1):
        if line := line.strip().removeprefix("\ufeff"):
            try:
                value = _DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                raise CbowError(f"{_broken(error, path, number)} Each line must hold one object.") from None
            for row in value if is_table(value) else [value]:
                yield number, row


def is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def array_rows(pieces: Iterator[str], path: Path) -> Iterator[tuple[int, Any]]:
    """The items of each outermost array, and any value that stands outside one."""
    held, line, is_inside = "", 1, False
    waiting: list[str] = []
    for piece in chain(pieces, [None]):
        waiting.append(piece or "")
        if piece is not None and sum(map(len, waiting)) < len(held) / 2:
            continue  # a long value is parsed from its start each time
        held, place, waiting = "".join([held, *waiting]), 0, []
        while True:
            start = _BETWEEN_ROWS.match(held, place).end()  # type: ignore[union-attr]
            line, place = line + held.count("\n", place, start), start
            if place == len(held):
                break
            if held[place] == ("]" if is_inside else "["):
                place, is_inside = place + 1, not is_inside
                continue
            try:
                value, end = _DECODER.raw_decode(held, place)
            except (ValueError, RecursionError) as error:
                if piece is None or not _may_be_cut_short(error, held):
                    below = held.count("\n", place, getattr(error, "pos", place))
                    raise CbowError(_broken(error, path, line + below)) from None
                break
            yield line, value
            line, place = line + held.count("\n", place, end), end
        held = held[place:]
        if len(held) > MAX_ROW_CHARACTERS:
            raise CbowError(
                f"{path}, line {line}: one value is over the limit of {MAX_ROW_CHARACTERS:,} characters. "
                "Save the rows as one array, or as JSON Lines."
            )
    if is_inside:
        raise CbowError(f"{path}, line {line}: broken JSON (the array is never closed).")


def _may_be_cut_short(error: Exception, held: str) -> bool:
    return isinstance(error, json.JSONDecodeError) and (len(held) - error.pos < 20 or "Unterminated" in error.msg)


def _broken(error: Exception, path: Path, line: int) -> str:
    return f"{path}, line {line}: broken JSON ({getattr(error, 'msg', 'nested too deeply')})."
