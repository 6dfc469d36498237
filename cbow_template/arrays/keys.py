"""Sorted keys and ranges, in NumPy alone, so that queries need nothing heavier."""

from typing import Any

import numpy as np

from . import Array


def look_up(keys: Array, values: Array, wanted: Array) -> Array:
    """The values of sorted `keys`, and zero for those that are absent."""
    if not len(keys):
        return np.zeros(wanted.shape + values.shape[1:], values.dtype)
    places = keys.searchsorted(wanted)
    found = values.take(places, 0, mode="clip")
    found[keys.take(places, mode="clip") != wanted] = 0
    return found


def pair_keys(first: Any, second: Any) -> Any:
    return (np.asarray(first, np.int64) << 32) | second


def ranges(starts: Array, lengths: Array, step: int = 1) -> tuple[Array, Array]:
    """Every number of several ranges, after the index of its range."""
    which = np.repeat(np.arange(len(starts)), lengths)
    return which, np.arange(0, step * len(which), step) + (starts - step * (np.cumsum(lengths) - lengths))[which]
