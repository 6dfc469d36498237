"""Lists of different lengths, stored end to end."""

import numpy as np

from ..arrays import Array
from ..arrays.keys import ranges
from .folders import Folder, FolderWriter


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
