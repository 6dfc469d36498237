"""Ragged lists and sorted keys, in NumPy alone, so that queries need nothing heavier."""

from typing import Any

import numpy as np

from .storage import Array, Folder, FolderWriter


def unit(vectors: Array) -> Array:
    norms = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return (vectors / np.maximum(norms, 1e-12)).astype(np.float32, copy=False)


def top(scores: Array, count: int) -> Array:
    """Indices of the highest scores, best first."""
    chosen = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    return chosen[np.argsort(-scores[chosen], kind="stable")]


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


class Ragged:
    """For each owner, a list of rows with named columns."""

    def __init__(self, folder: Folder, name: str, *columns: str) -> None:
        self.offsets = folder.array(f"{name}.offsets")
        self.columns = [folder.array(f"{name}.{column}") for column in columns]

    def __getitem__(self, owner: int) -> list[Array]:
        start, end = self.offsets[owner : owner + 2].tolist()
        return [column[start:end] for column in self.columns]

    def sizes(self, owners: Array) -> Array:
        return self.offsets[owners + 1] - self.offsets[owners]

    def gather(self, owners: Array) -> tuple[Array, ...]:
        """The rows of several owners, after the index in `owners` of each row."""
        starts = self.offsets[owners]
        which, places = ranges(starts, self.offsets[owners + 1] - starts)
        return which, *(column[places] for column in self.columns)

    @staticmethod
    def write(out: FolderWriter, name: str, owners: Array, size: int, **columns: Array) -> None:
        order = np.argsort(owners, kind="stable")
        out.append(f"{name}.offsets", np.r_[0, np.cumsum(np.bincount(owners, minlength=size))], np.int64)
        for column, values in columns.items():
            out.append(f"{name}.{column}", values[order])


def overlap(table: Ragged, owner: int, others: Array) -> tuple[Array, Array, Array]:
    """For a table of keys and non-zero values: each key that another shares, as its index and both values."""
    keys, values = table[owner]
    if not len(keys):
        return np.zeros(0, np.int64), values, values
    dense = np.zeros(keys.max() + 2, values.dtype)
    dense[keys] = values
    which, other_keys, theirs = table.gather(others)
    ours = dense.take(other_keys, mode="clip")
    shared = ours.nonzero()[0]
    return which[shared], ours[shared], theirs[shared]
