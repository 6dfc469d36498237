"""Lists of strings, stored as one array of bytes."""

import re
from bisect import bisect_left
from functools import cached_property

from ..arrays import Array

_EARLY_STRINGS = 1 << 18


class Strings:
    """A mapped list of strings, none of which holds a newline."""

    def __init__(self, data: Array, ends: Array) -> None:
        self._data, self._ends = data.data, ends.data

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> str:
        return str(self._data[self._ends[index] : self._ends[index + 1] - 1], "utf-8")

    def find(self, text: str) -> int:
        """The index of a string other than the first, or -1. Late ones take a scan."""
        if index := self._early.get(text):
            return index
        match = re.search(b"\n" + re.escape(text.encode()) + b"\n", self._data)
        return bisect_left(self._ends, match.start() + 1) if match else -1

    @cached_property
    def _early(self) -> dict[str, int]:
        return {text: index for index, text in enumerate(self.tolist(min(len(self), _EARLY_STRINGS)))}

    def tolist(self, stop: int | None = None) -> list[str]:
        end = self._ends[len(self) if stop is None else stop]
        return str(self._data[:end], "utf-8").split("\n")[:-1]
