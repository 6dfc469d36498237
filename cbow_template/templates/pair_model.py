"""What the trained model predicts about the two words around a template."""

import numpy as np

from ..arrays import Array
from ..arrays.vectors import unit

_NODES = 8192  # the busiest of each tree; nearly every prediction is decided in these
_AXES = 32


class PairModel:
    """Compares two templates by their predictions, without listing any pair.

    The trees for X and for Y have one shape, so a template gives each node two logits. Their difference is what makes
    log P(x, y | template) differ from log P(y, x | template), and their sum is what the two orders share. Summed over
    the nodes, as often as the corpus visits each, the product of two templates' logits is a product of short vectors.
    """

    def __init__(self, nodes: Array, visits: Array, has_two_trees: bool, whitening: Array) -> None:
        # Queries hold whitened template vectors, and the nodes expect the model's own.
        weighted = nodes[: 2 * _NODES] @ np.linalg.pinv(whitening).T * np.sqrt(visits[: 2 * _NODES, None])
        x, y = (weighted[0::2], weighted[1::2]) if has_two_trees else (weighted, weighted)
        self._either_order, self._order = _main_axes(x + y), _main_axes(x - y)

    def predictions(self, vectors: Array) -> tuple[Array, Array]:
        """Which words each template expects, and in which slot. Classic CBOW has no slots, so its second is zero."""
        return unit(vectors @ self._either_order), unit(vectors @ self._order)


def _main_axes(logits: Array) -> Array:
    variances, axes = np.linalg.eigh(logits.T @ logits)
    return (axes * np.sqrt(np.maximum(variances, 0)))[:, -_AXES:].astype(np.float32)
