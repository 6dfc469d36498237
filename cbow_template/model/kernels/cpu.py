"""The fused step on a CPU. Threads call it at once, and share all rows but the busiest."""

import math
import threading
from typing import Any

import numba
import numpy as np
import torch
from llvmlite.binding import get_host_cpu_features
from torch import Tensor

from ...arrays import Array
from ..examples import Examples
from ..module import ExtendedCBOW, padded
from .contract import Headroom, merge_weights
from .simd import LANES, dot, filled, load, maximum, prefetch, product, store, with_sign

# Every example writes the top of the tree. Shared, those cache lines would do nothing but travel between
# cores, so each thread trains a copy of the first rows and merges it now and then.
_PRIVATE_ROWS = 512
_EXAMPLES_PER_MERGE = 1 << 14
_CACHED_ROWS = 128  # rows before this are not worth prefetching
# A strip of the hidden vector and one of its gradient must fit the vector registers together.
_STRIP_BLOCKS = 12 if get_host_cpu_features().get("avx512f") else 2
_ONE = (0,)  # the width of a row of one block


def _strips(blocks: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The width of the strips into which a row is cut, and that of the last."""
    width = math.ceil(blocks / math.ceil(blocks / _STRIP_BLOCKS))
    return (0,) * width, (0,) * ((blocks - 1) % width + 1)


class CpuStep:
    name = "numba"

    def __init__(self, model: ExtendedCBOW, headroom: Headroom, threads: int = 1) -> None:
        self._shared = [padded(weights).numpy() for weights in model.parameters()]
        self._paths = model.path_offsets.numpy(), model.path_steps.numpy()
        self._longest_path = int(np.diff(self._paths[0]).max())
        self._headroom, self._threads = headroom, threads
        self._blocks = (0,) * (self._shared[0].shape[1] // LANES)
        self._strips = _strips(len(self._blocks))
        self._local = threading.local()
        if threads > 1:  # compile now, not while the other threads wait
            none = np.zeros((2, 0, LANES), np.float32)
            _exchange_rows(none[0], none, none.ravel(), self._blocks)

    def __call__(self, examples: Examples, rate: float) -> Tensor:
        rows, spans, leaves = (tensor.numpy() for tensor in examples)
        if self._threads == 1 or rate == 0:
            loss = self._run(rows, spans, leaves, [shared[:0] for shared in self._shared], rate)
            return torch.tensor(loss, dtype=torch.float64)
        if not hasattr(self._local, "copies"):
            self._local.copies = [  # made by torch, which aligns them to cache lines
                torch.zeros(2, *shared[:_PRIVATE_ROWS].shape).numpy() for shared in self._shared
            ]
        copies, parts = self._local.copies, max(-(-len(spans) // _EXAMPLES_PER_MERGE), 1)
        in_flight = len(spans) / parts * self._threads
        weights = [
            merge_weights(room[:_PRIVATE_ROWS], rate, in_flight, self._threads).numpy() for room in self._headroom
        ]

        def exchange() -> None:
            for arrays in zip(self._shared, copies, weights, strict=True):
                _exchange_rows(*arrays, self._blocks)

        exchange()
        loss = 0.0
        for part in zip(np.array_split(spans, parts), np.array_split(leaves, parts), strict=True):
            loss += self._run(rows, *part, [copy[0] for copy in copies], rate)
            exchange()
        return torch.tensor(loss, dtype=torch.float64)

    def _run(self, rows: Array, spans: Array, leaves: Array, private: list[Array], rate: float) -> float:
        inputs, nodes = ((a.ctypes.data, b.ctypes.data, len(b)) for a, b in zip(self._shared, private, strict=True))
        # Scratch for one example: the addresses of its context and of its nodes, two numbers for each node, and the
        # context's mean, which torch aligns to a cache line.
        context, room = np.empty(len(rows) * spans.shape[1], np.int64), leaves.shape[1] * self._longest_path + LANES
        hidden = torch.empty(LANES * len(self._blocks))
        scratch = context, np.empty(room, np.int64), *np.zeros((2, room), np.float32), hidden.data_ptr()
        widths = self._blocks, *self._strips
        return float(_train(rows, spans, leaves, *self._paths, *scratch, inputs, nodes, np.float32(rate), *widths))


@numba.njit(nogil=True, cache=True)
def _exchange_rows(shared: Array, copies: Array, weights: Array, blocks: Any) -> None:
    """Add what a thread has changed to the shared rows, then start its copies again from those."""
    for row in range(len(weights)):
        change = load(copies[0, row].ctypes.data, blocks) - load(copies[1, row].ctypes.data, blocks)
        values = load(shared[row].ctypes.data, blocks) + change * weights[row]
        store(shared[row].ctypes.data, values)
        store(copies[0, row].ctypes.data, values)
        store(copies[1, row].ctypes.data, values)


@numba.njit(inline="always")
def _address(matrix: tuple[int, int, int], row: int, blocks: Any) -> int:
    shared, private, private_rows = matrix
    return (private if row < private_rows else shared) + row * (4 * LANES * len(blocks))


@numba.njit(inline="always")
def _exp_of_negative(x: Any) -> Any:
    """exp(x) as exp(x / 32) ** 32, since a short series is exact enough near zero."""
    t = maximum(x, -30.0) * (1 / 32)
    square = t * t
    y = (1.0 + t) + square * ((0.5 + t * (1 / 6)) + square * (1 / 24 + t * (1 / 120) + square * (1 / 720)))
    for _ in range(5):
        y = y * y
    return y


@numba.njit(inline="always")
def _average(context: Array, size: int, hidden_at: int, column: int, strip: Any) -> None:
    total = filled(0.0, strip)
    for index in range(size):
        total = total + load(context[index] + column, strip)
    store(hidden_at + column, total * (np.float32(1) / np.float32(max(size, 1))))


@numba.njit(inline="always")
def _update(
    path: Array, steps: Array, length: int, context: Array, size: int, hidden_at: int, column: int, strip: Any
) -> None:
    hidden, gradient = load(hidden_at + column, strip), filled(0.0, strip)
    for index in range(length):
        address, step = path[index] + column, steps[index]
        vector = load(address, strip)
        gradient = gradient + vector * step
        store(address, vector + hidden * step)
    for index in range(size):
        address = context[index] + column
        store(address, load(address, strip) + gradient)


# With its runtime, numba would count references to arrays in every example, and each atomic count stalls the core.
@numba.njit(nogil=True, cache=True, error_model="numpy", _nrt=False)
def _train(
    rows: Array,
    spans: Array,
    leaves: Array,
    offsets: Array,
    steps: Array,
    context: Array,
    path: Array,
    signs: Array,
    scores: Array,
    hidden_at: int,
    inputs: tuple[int, int, int],
    nodes: tuple[int, int, int],
    rate: Any,
    blocks: Any,
    strip: Any,
    last_strip: Any,
) -> float:
    """With h the context's mean, s = +1 or -1 the branch taken, and z = s * (node . h):

    loss = sum(log(1 + exp(-z))),  g = rate * s * sigmoid(-z),  node += g * h,  context += sum(g * node)
    """
    last_column = 4 * LANES * (len(blocks) - len(last_strip))
    loss, odds = 0.0, 1.0  # the log of `odds` is owed to `loss`: one log serves many nodes
    last = len(spans) - 1
    for example in range(len(spans)):
        # Each look-up of a later example needs the one before it, so they are fetched a stage apart.
        for slot in range(leaves.shape[1]):
            prefetch(offsets.ctypes.data + 8 * leaves[min(example + 6, last), slot], _ONE)
            prefetch(steps.ctypes.data + 4 * offsets[leaves[min(example + 4, last), slot]], (0, 0))
        coming = min(example + 2, last)
        for slot in range(leaves.shape[1]):
            leaf = leaves[coming, slot]
            for place in range(offsets[leaf], offsets[leaf + 1]):
                node = steps[np.uint64(place)] >> 1
                if node < _CACHED_ROWS:
                    break
                prefetch(_address(nodes, node, blocks), blocks)
        for span in range(spans.shape[1]):
            for place in range(max(spans[coming, span, 0], spans[max(coming - 1, 0), span, 1]), spans[coming, span, 1]):
                prefetch(_address(inputs, rows[np.uint64(place)], blocks), blocks)

        size = np.uint64(0)
        for span in range(spans.shape[1]):
            for place in range(spans[example, span, 0], spans[example, span, 1]):
                context[size] = _address(inputs, rows[np.uint64(place)], blocks)
                size += np.uint64(1)
        for column in range(0, last_column, 4 * LANES * len(strip)):
            _average(context, size, hidden_at, column, strip)
        _average(context, size, hidden_at, last_column, last_strip)

        hidden, length = load(hidden_at, blocks), np.uint64(0)
        for slot in range(leaves.shape[1]):
            leaf = leaves[example, slot]
            for place in range(offsets[leaf], offsets[leaf + 1]):
                step = steps[np.uint64(place)]
                path[length] = _address(nodes, step >> 1, blocks)
                signs[length] = 1 - 2 * (step & 1)
                scores[length] = dot(load(path[length], blocks), hidden)
                length += np.uint64(1)
        store(signs.ctypes.data + np.uint64(4) * length, filled(0.0, _ONE))  # lanes past the end count for nothing

        for start in range(0, length, LANES):
            sign = load(signs.ctypes.data + 4 * start, _ONE)
            used = sign * sign
            z = load(scores.ctypes.data + 4 * start, _ONE) * sign
            small = _exp_of_negative(with_sign(z, -1.0)) * used
            sigmoid = 0.5 - with_sign(1.0 / (1.0 + small) - 0.5, z)
            store(scores.ctypes.data + 4 * start, sigmoid * sign * rate)
            loss += dot(maximum(0.0 - z, 0.0), used)
            odds *= product(1.0 + small, _ONE)
            if odds > 1e200:
                loss, odds = loss + math.log(odds), 1.0
        if rate == 0:
            continue

        for column in range(0, last_column, 4 * LANES * len(strip)):
            _update(path, scores, length, context, size, hidden_at, column, strip)
        _update(path, scores, length, context, size, hidden_at, last_column, last_strip)
    return loss + math.log(odds)
