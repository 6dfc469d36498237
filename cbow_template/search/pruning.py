"""Keep the largest values of a sparse matrix, in bounded memory."""

import numpy as np
from scipy import sparse

from ..arrays import Array
from ..arrays.keys import ranges

VALUES_AT_ONCE = 1 << 22


def batches(costs: Array, limit: int) -> list[slice]:
    """Consecutive items whose costs add up to about the limit."""
    cuts = np.flatnonzero(np.diff(np.cumsum(costs) // limit)) + 1
    return list(map(slice, [0, *cuts], [*cuts, len(costs)]))


def largest_in_rows(rows: sparse.csr_array, count: int) -> sparse.csr_array:
    """Each row's values come from the largest down. They must be float32, and none negative."""
    sizes = np.diff(rows.indptr)
    kept_sizes, parts = np.minimum(sizes, count), []
    for chosen in batches(sizes, VALUES_AT_ONCE):
        start, end = rows.indptr[chosen.start], rows.indptr[chosen.stop]
        # One sort orders by row and then by falling value, since such floats sort as their bits do.
        keys = np.repeat(np.arange(len(sizes[chosen])) << 32, sizes[chosen]) - rows.data[start:end].view(np.int32)
        _, places = ranges(rows.indptr[chosen] - start, kept_sizes[chosen])
        parts.append(np.argsort(keys)[places] + start)
    kept = np.concatenate(parts)
    return sparse.csr_array((rows.data[kept], rows.indices[kept], np.r_[0, np.cumsum(kept_sizes)]), rows.shape)
