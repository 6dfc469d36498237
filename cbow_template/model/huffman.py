"""Huffman trees, as the flat paths that every kernel reads."""

from typing import NamedTuple

import numba
import numpy as np

from ..arrays import Array


class Trees(NamedTuple):
    """Leaf i's path is `steps[offsets[i]:offsets[i + 1]]`, from the leaf up. A step is 2 * node + branch.

    Nodes are numbered from the root down, so the busiest rows lie together at the front.
    """

    offsets: Array
    steps: Array
    visits: Array  # the share of examples that pass through each node


def build_trees(weights: Array, copies: int = 1) -> Trees:
    """`copies` trees of one shape with nodes of their own. A leaf of weight zero has no path."""
    order = np.argsort(weights, kind="stable")
    offsets, steps, node_weights = _build(order[weights[order] > 0], weights.astype(np.float64))
    return Trees(
        np.concatenate([[0], *(offsets[1:] + copy * len(steps) for copy in range(copies))]),
        np.concatenate([((steps >> 1) * copies + copy) * 2 + (steps & 1) for copy in range(copies)]),
        np.repeat(node_weights / weights.sum(), copies).astype(np.float32),
    )


@numba.njit(cache=True)
def _build(leaves: Array, weights: Array) -> tuple[Array, Array, Array]:
    # Two queues: leaves by rising weight, and merged nodes, which are made in that order too.
    nodes = max(len(leaves) - 1, 0)
    node_weights = np.zeros(nodes)
    leaf_step = np.full(len(weights), -1, np.int32)
    node_step = np.full(nodes, -1, np.int32)
    next_leaf, next_node = 0, nodes - 1
    for node in range(nodes - 1, -1, -1):
        for branch in range(2):
            if next_leaf < len(leaves) and (next_node == node or weights[leaves[next_leaf]] <= node_weights[next_node]):
                leaf_step[leaves[next_leaf]] = 2 * node + branch
                node_weights[node] += weights[leaves[next_leaf]]
                next_leaf += 1
            else:
                node_step[next_node] = 2 * node + branch
                node_weights[node] += node_weights[next_node]
                next_node -= 1

    depth = np.ones(nodes, np.int64)
    for node in range(1, nodes):
        depth[node] += depth[node_step[node] >> 1]
    offsets = np.zeros(len(weights) + 1, np.int64)
    for leaf, step in enumerate(leaf_step):
        offsets[leaf + 1] = offsets[leaf] + (depth[step >> 1] if step >= 0 else 0)
    steps = np.empty(offsets[-1], np.int32)
    for leaf in range(len(weights)):
        step = leaf_step[leaf]
        for place in range(offsets[leaf], offsets[leaf + 1]):
            steps[place] = step
            step = node_step[step >> 1]
    return offsets, steps, node_weights
