"""A kernel's change in weights against float64 autograd. The tests and the GPU check share it."""

import numpy as np
import torch

from cbow_template.model.examples import Examples
from cbow_template.model.huffman import build_trees
from cbow_template.model.kernels.contract import Headroom
from cbow_template.model.kernels.reference import ReferenceStep
from cbow_template.model.module import ExtendedCBOW

# Spans and leaves of an example: classic CBOW, a tree for each slot (with and without bigrams), a tree over pairs.
SHAPES = {"cbow": (2, 1), "default": (4, 2), "paper": (3, 2), "pairs": (3, 1)}
ROWS, LEAVES = 12, 40


def random_model(dim, leaves, device="cpu"):
    """The tree is deeper than a tile is long, and the nodes are not zero, so every term counts."""
    model = ExtendedCBOW(ROWS, dim, build_trees(1.7 ** np.arange(LEAVES), leaves), device)
    generator = torch.Generator().manual_seed(dim)
    for weights in model.parameters():
        weights.data.copy_(torch.randn(weights.shape, generator=generator) / dim**0.25)
    return model


def random_examples(spans, leaves, count, device="cpu"):
    """So few rows that contexts repeat words. Some spans are empty, and so is the whole first context."""
    generator = np.random.default_rng(spans)
    starts = generator.integers(50, size=(count, spans))
    ends = starts + generator.integers(8, size=starts.shape) * (np.arange(count) > 0)[:, None]
    targets = generator.integers(LEAVES, size=(count, leaves)) + LEAVES * np.arange(leaves)
    arrays = generator.integers(ROWS, size=60), np.stack([starts, ends], 2), targets
    return Examples(*(torch.tensor(array, dtype=torch.int32, device=device) for array in arrays))


def headroom(model, is_capped):
    rooms = (
        torch.linspace(0.01 if is_capped else 1e9, 0.1 if is_capped else 1e9, len(w), device=w.device)
        for w in model.parameters()
    )
    return Headroom(*rooms)


def errors(make_step, shape, dim, device="cpu", count=12, is_capped=False, at_once=None):
    """The largest relative error in the loss and in each matrix's change. A kernel that does nothing gets 1."""
    spans, leaves = SHAPES[shape]
    model, exact = random_model(dim, leaves, device), random_model(dim, leaves).double()
    before = [weights.detach().clone() for weights in exact.parameters()]
    expected = ReferenceStep(exact, headroom(exact, is_capped))(random_examples(spans, leaves, count), 0.05).item()
    step, examples, at_once = (
        make_step(model, headroom(model, is_capped)),
        random_examples(spans, leaves, count, device),
        at_once or count,
    )
    loss = sum(step(examples.select(slice(start, start + at_once)), 0.05).item() for start in range(0, count, at_once))
    found = [abs(loss - expected) / expected]
    for ours, theirs, old in zip(model.parameters(), exact.parameters(), before, strict=True):
        found.append(((ours.cpu().double() - theirs).abs().max() / (theirs - old).abs().max()).item())
    return found
