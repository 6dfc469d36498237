"""Dense vectors and scores, in NumPy alone, so that queries need nothing heavier."""

import numpy as np

from . import Array


def unit(vectors: Array) -> Array:
    norms = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return (vectors / np.maximum(norms, 1e-12)).astype(np.float32, copy=False)


def top(scores: Array, count: int) -> Array:
    """Indices of the highest scores, best first."""
    chosen = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    return chosen[np.argsort(-scores[chosen], kind="stable")]


def sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(logits / 2)
