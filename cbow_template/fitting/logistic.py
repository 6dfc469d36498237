"""Fit the shared head so that its margin is the log odds of a label."""

from collections import deque
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..arrays import Array
from ..arrays.head import Head, standardise
from .paum import PaumHead, descend

_STEPS, _BATCH = 1500, 1024
_LEARNING_RATE, _WEIGHT_DECAY = 0.01, 0.1


def fit_logistic(
    names: list[str], values: Array, targets: Array, weights: Array, sources: Array, hidden: int, seed: int
) -> Head:
    """Other people's labels are stricter or looser than ours, so each source above 0 gets a scale and a bias."""
    mean, scale = values.mean(0), np.maximum(values.std(0), 0.05)
    inputs, wanted, weighing = (
        torch.tensor(array, dtype=torch.float32)
        for array in (standardise(values, mean, scale), targets, weights / weights.mean())
    )
    source = torch.tensor(sources)
    head, habits = PaumHead(len(names), hidden, 1.0, seed), torch.zeros(int(sources.max()) + 1, 2, requires_grad=True)

    def loss_of(batch: Tensor) -> Tensor:
        log_scale, bias = (habits[source[batch]] * (source[batch, None] > 0)).T
        logits = head(inputs[batch]) * log_scale.exp() + bias
        return functional.binary_cross_entropy_with_logits(logits, wanted[batch], weighing[batch], reduction="sum")

    groups: list[dict[str, Any]] = [{"params": head.parameters()}, {"params": [habits], "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    epochs = -(-_STEPS // -(-len(values) // _BATCH))
    deque(descend(optimiser, loss_of, np.arange(len(values)), epochs=epochs, batch=_BATCH, seed=seed), 0)
    return head.fitted(names, mean, scale)
