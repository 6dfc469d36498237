"""The model, written for autograd. The tuned kernels must agree with it."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..storage.folders import Folder, FolderWriter
from .examples import Examples
from .huffman import Trees

ROW_ALIGNMENT = 16  # floats: one cache line, and one AVX-512 register


class ExtendedCBOW(nn.Module):
    """Hierarchical softmax over the leaves of an example, given the mean of its context.

    `inputs` is the paper's W, and `nodes` holds one output vector for each inner node of the trees.
    """

    path_offsets: Tensor
    path_steps: Tensor

    def __init__(self, rows: int, dim: int, trees: Trees, device: torch.device | str = "cpu") -> None:
        super().__init__()
        self.trees = trees
        self.inputs = nn.Parameter(_aligned_zeros(rows, dim, torch.device(device)))
        self.nodes = nn.Parameter(_aligned_zeros(max(len(trees.visits), 1), dim, torch.device(device)))
        self.register_buffer("path_offsets", torch.tensor(trees.offsets, device=device))
        self.register_buffer("path_steps", torch.tensor(trees.steps, device=device))

    def randomise(self, seed: int) -> None:
        dim = self.inputs.shape[1]
        generator = torch.Generator(self.inputs.device).manual_seed(seed)
        self.inputs.data.uniform_(-1 / dim, 1 / dim, generator=generator)

    def forward(self, examples: Examples) -> Tensor:
        """Each example's loss: the negative log of equation 4."""
        spans, leaves = examples.spans.long(), examples.leaves.long()
        owner, places = flatten_ranges(spans[..., 0], spans[..., 1])
        vectors = functional.embedding(examples.rows[places], self.inputs, sparse=True)
        total = vectors.new_zeros(len(spans), vectors.shape[1]).index_add(0, owner, vectors)
        size = torch.bincount(owner, minlength=len(spans)).clamp(min=1)
        # The value is the mean. As in word2vec, each context row gets the undivided gradient.
        hidden = total + (total / size[:, None] - total).detach()

        owner, places = flatten_ranges(self.path_offsets[leaves], self.path_offsets[leaves + 1])
        steps = self.path_steps[places]
        scores = (functional.embedding(steps >> 1, self.nodes, sparse=True) * hidden[owner]).sum(1)
        losses = -functional.logsigmoid(scores * (1 - 2 * (steps & 1)))
        return losses.new_zeros(len(spans)).index_add(0, owner, losses)

    def save(self, out: FolderWriter) -> None:
        for name, weights in self.named_parameters():
            for block in weights.detach().split(1 << 16):
                out.append(name, block.cpu().numpy())
        for name, values in self.trees._asdict().items():
            out.append(f"trees.{name}", values)

    def restore(self, folder: Folder) -> None:
        for name, weights in self.named_parameters():
            saved = folder.array(name)
            for start in range(0, len(saved), 1 << 16):
                block = slice(start, start + (1 << 16))
                weights.data[block] = torch.from_numpy(np.array(saved[block]))

    @classmethod
    def load(cls, folder: Folder) -> "ExtendedCBOW":
        rows, dim = folder.array("inputs").shape
        model = cls(rows, dim, Trees(*(folder.array(f"trees.{name}") for name in Trees._fields)))
        model.restore(folder)
        return model


def _aligned_zeros(rows: int, dim: int, device: torch.device) -> Tensor:
    """A view of a wider matrix whose padding stays zero, so kernels need no special case for odd sizes."""
    width = -(-dim // ROW_ALIGNMENT) * ROW_ALIGNMENT
    if device.type != "cpu":
        return torch.zeros(rows, width, device=device)[:, :dim]
    # NumPy asks Linux for huge pages, which random access to rows needs. torch does not.
    flat = np.zeros(rows * width + ROW_ALIGNMENT, np.float32)
    start = -flat.ctypes.data // 4 % ROW_ALIGNMENT
    return torch.from_numpy(flat[start : start + rows * width]).view(rows, width)[:, :dim]


def padded(weights: Tensor) -> Tensor:
    """The contiguous matrix of which a parameter is a view."""
    width = weights.stride(0)
    if width % ROW_ALIGNMENT or weights.dtype != torch.float32:
        raise ValueError("The tuned kernels need the float32 rows that ExtendedCBOW allocates.")
    return weights.detach().as_strided((len(weights), width), (width, 1))


def flatten_ranges(starts: Tensor, ends: Tensor) -> tuple[Tensor, Tensor]:
    """Every index in the [examples, ranges] ranges, after the example that it belongs to."""
    lengths = (ends - starts).flatten()
    which = torch.repeat_interleave(lengths)
    shift = starts.flatten() - (lengths.cumsum(0) - lengths)
    return which // starts.shape[1], torch.arange(len(which), device=which.device) + shift[which]
