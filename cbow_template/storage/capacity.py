"""How many cores and how much memory and disk this process may use, inside a container too."""

import math
import os
import shutil
from contextlib import suppress
from pathlib import Path

from ..errors import CbowError

_CGROUP, _MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
_MEMORY_PER_THREAD = 1_100_000_000  # while counting
_MAX_COUNTING_THREADS = 16


def _limits(*names: str) -> list[list[int]]:
    """The numbers in these files, for our control group and each above it that sets them, in either version."""
    groups = {""}
    with suppress(OSError):
        for line in _MEMBERSHIP.read_text().splitlines():
            own = Path(line.rpartition(":")[2].lstrip("/"))
            groups.update(str(group) for group in (own, *own.parents))
    found = []
    for group in groups:
        with suppress(OSError, ValueError):  # no such file, or "max"
            files = (_CGROUP / Path(name).parent / group / Path(name).name for name in names)
            found.append([int(word) for file in files for word in file.read_text().split()])
    return [numbers for numbers in found if numbers and min(numbers) > 0]


def available_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = _limits("cpu.max") + _limits("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")
    return min([cores, *(math.ceil(quota / period) for quota, period in quotas)])


def available_memory() -> int:
    import psutil

    limits = _limits("memory.max") + _limits("memory/memory.limit_in_bytes")
    own = psutil.Process().memory_info()
    used = own.rss - getattr(own, "shared", 0)
    return int(min([psutil.virtual_memory().available, *(limit - used for (limit,) in limits)]))


def counting_threads(wanted: int | None) -> int:
    """For preparing and indexing, where each thread takes memory."""
    return max(min(wanted or available_cores(), available_memory() // _MEMORY_PER_THREAD, _MAX_COUNTING_THREADS), 1)


def require(stage: str, memory: int, disk: int, folder: Path, advice: str = "") -> None:
    """The amounts are lower bounds, so that nothing which would fit is refused."""
    free_disk = shutil.disk_usage(folder).free
    for what, needed, free in [("memory", memory, available_memory()), (f"disk in {folder}", disk, free_disk)]:
        if needed > free:
            message = f"{stage} needs at least {size(needed)} of {what}, and {size(free)} is free. {advice}"
            raise CbowError(message.strip())


def size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{max(count / 1e6, 1):.0f} MB"
