"""Columns of strings in Arrow, which works on them without a Python object for each, and without the GIL."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from . import Array


def as_numpy(column: pa.Array) -> Array:
    return np.asarray(column.to_numpy(zero_copy_only=False))


def lines_of(text: bytes) -> pa.Array:
    """Those that are not empty."""
    lines = pc.split_pattern(pa.array([text]).cast(pa.string()), "\n").values
    return lines.filter(pc.not_equal(lines, ""))


def before(column: pa.Array, separator: str) -> pa.Array:
    return pc.list_element(pc.split_pattern(column, separator, max_splits=1), 0)


def flatten(lists: pa.ListArray) -> tuple[Array, pa.Array]:
    """The row of each item, and the items."""
    return as_numpy(pc.list_parent_indices(lists)), lists.flatten()


def places_in(column: pa.Array, values: Any) -> Array:
    """Where each string first stands among `values`, or -1."""
    return as_numpy(pc.index_in(column, pa.array(values, pa.string())).fill_null(-1))


def map_distinct(function: Callable[[str], Any], column: pa.Array) -> Array:
    encoded = column.dictionary_encode()
    return np.array(list(map(function, encoded.dictionary.to_pylist())))[as_numpy(encoded.indices)]
