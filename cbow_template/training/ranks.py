"""The processes that torchrun starts. They share out the batches and merge their weights after each round."""

import atexit
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import torch
from torch import distributed

from ..errors import CbowError
from ..model.kernels.contract import Headroom, merge_weights
from ..model.module import ExtendedCBOW, padded

# One machine may still be preparing or indexing when the others are ready, but a round takes seconds.
_START_TIMEOUT, _ROUND_TIMEOUT = timedelta(hours=12), timedelta(minutes=10)
_ROWS_PER_MESSAGE = 1 << 18


@contextmanager
def _talking() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise CbowError(f"Another rank stopped or cannot be reached: {str(error).splitlines()[0]}") from error


class Ranks:
    """Without torchrun there is one rank, and every method is trivial."""

    def __init__(self) -> None:
        is_launched = "RANK" in os.environ and "MASTER_ADDR" in os.environ
        self.count = int(os.environ.get("WORLD_SIZE", 1)) if is_launched else 1
        self.rank = int(os.environ["RANK"]) if self.count > 1 else 0
        self.local_rank = int(os.environ.get("LOCAL_RANK", 0))
        self.local_count = int(os.environ.get("LOCAL_WORLD_SIZE", 1))
        self._group: Any = None  # on the training device
        self._weights: list[tuple[torch.Tensor, torch.Tensor]] = []  # each with its value at the last merge
        if self.count > 1 and not distributed.is_initialized():
            with _talking():  # once for all the jobs of a sweep: a second group would find the first one's addresses
                distributed.init_process_group("gloo", timeout=_START_TIMEOUT)
            atexit.register(distributed.destroy_process_group)

    def wait(self) -> None:
        if self.count > 1:
            with _talking():
                distributed.barrier()

    def release(self) -> None:
        """Let go of the weights, since indexing needs the memory."""
        self._weights = []

    def from_first[Value](self, value: Value) -> Value:
        if self.count == 1:
            return value
        values = [value]
        with _talking():
            distributed.broadcast_object_list(values)
        return values[0]

    def start_from_first(self, model: ExtendedCBOW) -> None:
        if self.count == 1:
            return
        with _talking():
            distributed.barrier()
            self._group = distributed.new_group(
                backend="nccl" if model.inputs.is_cuda else "gloo", timeout=_ROUND_TIMEOUT
            )
            self._weights = []
            for weights in map(padded, model.parameters()):
                distributed.broadcast(weights, 0, group=self._group)
                self._weights.append((weights, weights.clone()))

    def total(self, *values: float) -> list[Any]:
        if self.count == 1:
            return list(values)
        summed = torch.tensor(values, dtype=torch.float64, device=self._weights[0][0].device)
        with _talking():
            distributed.all_reduce(summed, group=self._group)
        return summed.tolist()

    def merge(self, headroom: Headroom, rate: float, examples: int) -> None:
        for (weights, before), room in zip(self._weights, headroom, strict=False):
            shares = merge_weights(room, rate, examples, self.count)[:, None]
            for rows, old, share in zip(
                *(part.split(_ROWS_PER_MESSAGE) for part in (weights, before, shares)), strict=True
            ):
                with _talking():
                    distributed.all_reduce(rows.sub_(old), group=self._group)
                rows.copy_(old.addcmul_(rows, share))
