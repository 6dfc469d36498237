"""Choose the device, and find out before any work whether the GPU kernel runs on it."""

import logging
from functools import cache

import numpy as np
import torch

from ..errors import CbowError
from ..model.examples import Examples
from ..model.huffman import build_trees
from ..model.kernels.contract import Headroom, Step
from ..model.kernels.reference import ReferenceStep
from ..model.module import ExtendedCBOW

log = logging.getLogger(__name__)


def choose_device(name: str, local_rank: int = 0) -> torch.device:
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if not torch.cuda.is_available():
        reason = "no CUDA GPU is visible" if torch.version.cuda else "this build of torch has no CUDA support"
        raise CbowError(f"trainer.device=cuda, but {reason}. Use trainer.device=cpu.")
    if local_rank >= torch.cuda.device_count():
        raise CbowError(f"More processes were started than this machine has GPUs ({torch.cuda.device_count()}).")
    torch.cuda.set_device(local_rank)
    device = torch.device("cuda", local_rank)
    _can_run_triton(device)
    return device


def gpu_step(model: ExtendedCBOW, headroom: Headroom, concurrency: int) -> Step:
    if not _can_run_triton(model.inputs.device):
        return ReferenceStep(model, headroom, concurrency)
    from ..model.kernels.cuda import CudaStep

    return CudaStep(model, headroom, concurrency)


@cache
def _can_run_triton(device: torch.device) -> bool:
    """Windows has no Triton, and elsewhere it needs a C compiler and a card that it supports."""
    model = ExtendedCBOW(2, 16, build_trees(np.ones(2)), device)
    example = Examples(*(torch.tensor(ids, dtype=torch.int32, device=device) for ids in ([1], [[[0, 1]]], [[1]])))
    headroom = Headroom(*(torch.ones(len(weights), device=device) for weights in model.parameters()))
    try:
        from ..model.kernels.cuda import CudaStep

        CudaStep(model, headroom, concurrency=1)(example, 0.1).item()
    except Exception as error:  # Triton passes on whatever its compiler and driver raise
        reason = str(error).strip().partition("\n")[0][:200]
        log.warning("Triton cannot run here (%s). The slower torch step trains on the GPU instead.", reason)
        return False
    return True
