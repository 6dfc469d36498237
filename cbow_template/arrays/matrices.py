"""Matrix helpers for building indexes. They import SciPy, which queries do without."""

import numpy as np
from scipy import sparse

from . import Array


def matrix(rows: Array, columns: Array, values: Array | float, shape: tuple[int, int]) -> sparse.csr_array:
    """Repeated cells are summed."""
    return sparse.csr_array((np.broadcast_to(np.float32(values), len(rows)), (rows, columns)), shape=shape)


def whitening(vectors: Array, weights: Array) -> tuple[Array, Array]:
    """The mean to take away, and the matrix that then gives every direction the same variance."""
    mean = np.average(vectors, 0, weights)
    centred = (vectors - mean) * np.sqrt(weights / weights.sum())[:, None]
    variances, axes = np.linalg.eigh(centred.T @ centred)
    spreads = np.sqrt(np.maximum(variances, 0) + 0.01 * variances.mean() + 1e-12)
    return mean.astype(np.float32), (axes / spreads).astype(np.float32)
