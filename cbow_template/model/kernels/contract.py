"""What the three forms of the step share."""

from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from ..examples import Examples


class Step(Protocol):
    """Gradient descent on the module's own tensors. A rate of zero only measures."""

    name: str

    def __call__(self, examples: Examples, rate: float) -> Tensor:
        """The summed loss, as a float64 scalar on the model's device."""


class Headroom(NamedTuple):
    """For each row, the most that (learning rate x examples in flight) may be.

    Examples that read the same weights all push a busy row the same way, and their sum overshoots. How
    often a row is visited is known before training, so its rate can be capped by one look-up.
    """

    inputs: Tensor
    nodes: Tensor

    @classmethod
    def from_visits(cls, inputs: Tensor, nodes: Tensor, stale_step: float) -> "Headroom":
        return cls(*(stale_step / visits.float().clamp(min=1e-12) for visits in (inputs, nodes)))


def merge_weights(headroom: Tensor, rate: float, examples: float, workers: int) -> Tensor:
    """How much of each worker's change to add to a row, after `examples` among them all.

    Quiet rows take the sum, and busy rows, which each worker has moved all the way, take the mean.
    """
    return torch.clamp(headroom / max(rate * examples, 1e-12), 1 / workers, 1)
