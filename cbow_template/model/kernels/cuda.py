"""The fused step on a GPU, in Triton. A fixed number of programs each take one example after another."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from ..examples import Examples
from ..module import ExtendedCBOW, padded
from .contract import Headroom

_FLOATS_PER_THREAD = 16  # of one tile of rows


def kernel_shape(width: int, spans: int, leaves: int, tile: int | None = None) -> dict[str, int]:
    """The kernel's compile-time arguments. One warp to a program keeps its sums out of shared memory."""
    block = triton.next_power_of_2(width)
    warps = min(max(block // 256, 1), 8)
    tile = tile or max(min(32 * warps * _FLOATS_PER_THREAD // block, 16), 1)
    return {"WIDTH": width, "BLOCK": block, "SPANS": spans, "LEAVES": leaves, "TILE": tile, "num_warps": warps}


class CudaStep:
    name = "triton"

    def __init__(self, model: ExtendedCBOW, headroom: Headroom, concurrency: int, tile: int | None = None) -> None:
        self._weights = [padded(weights) for weights in model.parameters()]
        self._paths = model.path_offsets, model.path_steps
        self._max_rates = [rows / concurrency for rows in headroom]
        self._concurrency, self._tile = concurrency, tile

    def __call__(self, examples: Examples, rate: float) -> Tensor:
        count, spans, _ = examples.spans.shape
        losses = torch.zeros(self._concurrency, dtype=torch.float64, device=examples.rows.device)
        if count:
            shape = kernel_shape(self._weights[0].shape[1], spans, examples.leaves.shape[1], self._tile)
            train_kernel[(self._concurrency,)](
                *examples, *self._paths, *self._weights, *self._max_rates, losses, count, float(rate), **shape
            )
        return losses.sum()


@triton.jit
def _context_tile(
    rows: tl.tensor, spans: tl.tensor, first: tl.tensor, SPANS: tl.constexpr, TILE: tl.constexpr
) -> tuple:
    """Rows `first` onwards of the spans laid end to end, which of them exist, and how many there are."""
    index = first + tl.arange(0, TILE)
    place = tl.zeros([TILE], tl.int32)
    size = 0
    for span in tl.static_range(SPANS):
        start = tl.load(spans + 2 * span)
        place = tl.where(index >= size, start + index - size, place)
        size += tl.load(spans + 2 * span + 1) - start
    return tl.load(rows + place, index < size, 0).to(tl.int64), index < size, size


@triton.jit(do_not_specialize=["count"])
def train_kernel(
    rows: tl.tensor,
    spans: tl.tensor,
    leaves: tl.tensor,
    offsets: tl.tensor,
    steps: tl.tensor,
    inputs: tl.tensor,
    nodes: tl.tensor,
    input_rates: tl.tensor,
    node_rates: tl.tensor,
    losses: tl.tensor,
    count: tl.tensor,
    rate: tl.tensor,
    WIDTH: tl.constexpr,
    BLOCK: tl.constexpr,
    SPANS: tl.constexpr,
    LEAVES: tl.constexpr,
    TILE: tl.constexpr,
) -> None:
    """The arithmetic of the CPU kernel, with each row's rate capped and its change added atomically.

    Weights are loaded past the L1 cache (.cg), which other programs' additions do not update.
    """
    columns = tl.arange(0, BLOCK)[None, :]
    inside = columns < WIDTH
    loss = tl.zeros([TILE], tl.float64)
    example = tl.program_id(0)
    while example < count:
        own_spans = spans + example.to(tl.int64) * (2 * SPANS)
        row, exists, size = _context_tile(rows, own_spans, 0, SPANS, TILE)
        total = tl.zeros([BLOCK], tl.float32)
        first = 0
        while first < size:
            row, exists, size = _context_tile(rows, own_spans, first, SPANS, TILE)
            pointers = inputs + row[:, None] * WIDTH + columns
            total += tl.sum(tl.load(pointers, exists[:, None] & inside, 0.0, cache_modifier=".cg"), 0)
            first += TILE
        hidden = (total / tl.maximum(size, 1).to(tl.float32))[None, :]

        gradient = tl.zeros([BLOCK], tl.float32)
        for slot in tl.static_range(LEAVES):
            leaf = tl.load(leaves + example * LEAVES + slot)
            place = tl.load(offsets + leaf)
            end = tl.load(offsets + leaf + 1)
            while place < end:
                on_path = place + tl.arange(0, TILE) < end
                step = tl.load(steps + place + tl.arange(0, TILE), on_path, 0)
                node = (step >> 1).to(tl.int64)
                node_pointers = nodes + node[:, None] * WIDTH + columns
                vectors = tl.load(node_pointers, on_path[:, None] & inside, 0.0, cache_modifier=".cg")
                sign = tl.where(on_path, 1.0 - 2.0 * (step & 1).to(tl.float32), 0.0)
                z = sign * tl.sum(vectors * hidden, 1)
                softplus = tl.maximum(-z, 0.0) + tl.log(1.0 + tl.exp(-tl.abs(z)))
                loss += tl.where(on_path, softplus, 0.0).to(tl.float64)
                pull = sign * tl.sigmoid(-z)
                gradient += tl.sum(pull[:, None] * vectors, 0)
                if rate > 0:
                    scaled = pull * tl.minimum(tl.load(node_rates + node), rate)
                    tl.atomic_add(node_pointers, scaled[:, None] * hidden, on_path[:, None] & inside, sem="relaxed")
                place += TILE

        first = 0
        while (first < size) & (rate > 0):
            row, exists, size = _context_tile(rows, own_spans, first, SPANS, TILE)
            change = tl.minimum(tl.load(input_rates + row), rate)[:, None] * gradient[None, :]
            tl.atomic_add(inputs + row[:, None] * WIDTH + columns, change, exists[:, None] & inside, sem="relaxed")
            first += TILE
        example += tl.num_programs(0)
    tl.store(losses + tl.program_id(0), tl.sum(loss, 0))
