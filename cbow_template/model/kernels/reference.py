"""The step by autograd. With a concurrency above one, it simulates the GPU's stale reads."""

import torch
from torch import Tensor

from ..examples import Examples
from ..module import ExtendedCBOW
from .contract import Headroom


class ReferenceStep:
    name = "autograd"

    def __init__(self, model: ExtendedCBOW, headroom: Headroom, concurrency: int = 1) -> None:
        self._model, self._headroom, self._concurrency = model, headroom, concurrency

    def __call__(self, examples: Examples, rate: float) -> Tensor:
        model = self._model
        total = torch.zeros((), dtype=torch.float64, device=model.inputs.device)
        for start in range(0, len(examples.spans), self._concurrency):
            loss = model(examples.select(slice(start, start + self._concurrency))).sum()
            gradients = torch.autograd.grad(loss, [model.inputs, model.nodes])
            for weights, gradient, headroom in zip(model.parameters(), gradients, self._headroom, strict=True):
                rows = gradient._indices()[0]
                rates = (headroom[rows].to(weights.dtype) / self._concurrency).clamp(max=rate)
                weights.data.index_add_(0, rows, gradient._values().mul_(rates[:, None]), alpha=-1)
            total += loss.detach()
        return total
