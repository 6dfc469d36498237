"""State what a stage needs before it starts, and refuse what cannot fit."""

import logging
import os
import shutil
from contextlib import suppress
from pathlib import Path

from ..errors import CbowError

log = logging.getLogger(__name__)


def available_memory() -> int:
    import psutil

    memory = int(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # a container's limit, where there is one
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return memory


def require(stage: str, memory: int, disk: int, folder: Path, advice: str = "") -> None:
    log.info("%s needs about %s of memory and %s of disk.", stage, size(memory), size(disk))
    free_disk = shutil.disk_usage(folder).free
    for what, needed, free in [("memory", memory, available_memory()), (f"disk in {folder}", disk, free_disk)]:
        if needed > free:
            raise CbowError(f"{stage} needs about {size(needed)} of {what}, and {size(free)} is free. {advice}".strip())


def size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{max(count / 1e6, 1):.0f} MB"


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
