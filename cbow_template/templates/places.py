"""Where a template's two entities stand in the corpus, as one number that SQL can sort and arrays can store."""

from typing import Any, NamedTuple

import numpy as np

_LENGTH_BITS, _GAP_BITS = 4, 12


class Place(NamedTuple):
    """Each field is a number of tokens, or an array of them."""

    x_start: Any
    x_length: Any
    gap: Any  # from the start of X to the start of Y
    y_length: Any

    def pack(self) -> Any:
        """Packed places sort by `x_start`."""
        packed = self.x_start << _LENGTH_BITS | self.x_length
        packed = packed << _GAP_BITS | np.minimum(self.gap, (1 << _GAP_BITS) - 1)
        return packed << _LENGTH_BITS | self.y_length

    @classmethod
    def unpack(cls, packed: Any) -> "Place":
        packed, y_length = divmod(packed, 1 << _LENGTH_BITS)
        packed, gap = divmod(packed, 1 << _GAP_BITS)
        x_start, x_length = divmod(packed, 1 << _LENGTH_BITS)
        return cls(x_start=x_start, x_length=x_length, gap=gap, y_length=y_length)

    @property
    def x_end(self) -> Any:
        return self.x_start + self.x_length

    @property
    def y_start(self) -> Any:
        return self.x_start + self.gap

    @property
    def y_end(self) -> Any:
        return self.y_start + self.y_length
