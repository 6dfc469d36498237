"""Time a process or a call."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

OURS = [sys.executable, "-m", "cbow_template"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float = float("nan")  # the most that was resident, less mapped files


def process(command, stdin=b"", allowed=(0,)):
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        source.write(stdin)
        source.seek(0)
        start, peak = time.perf_counter(), 0
        # Output goes to a file: grep stops at its first match when it writes to /dev/null.
        child = subprocess.Popen(list(map(str, command)), stdin=source, stdout=output, stderr=errors)
        watched = psutil.Process(child.pid)
        while child.poll() is None:
            with suppress(psutil.Error):
                memory = watched.memory_info()
                peak = max(peak, memory.rss - getattr(memory, "shared", 0))
            time.sleep(min(max((time.perf_counter() - start) / 100, 0.001), 0.05))
        seconds = time.perf_counter() - start
        if child.returncode not in allowed:
            errors.seek(0)
            raise RuntimeError(f"{command} failed:\n{errors.read().decode()[-2000:]}")
    return Cost(seconds, peak / 1e6)


def call(function):
    start = time.perf_counter()
    function()
    return Cost(time.perf_counter() - start)


def in_turns(repeats, *measures):
    """The median of each. Taking turns lets a slow spell of the machine fall on all of them."""
    rounds = [[measure() for measure in measures] for _ in range(repeats)]
    return [sorted(costs)[repeats // 2] for costs in zip(*rounds, strict=True)]


def train(folder, corpus, *settings):
    return process(
        [*OURS, "train", f"corpus.path={corpus}", f"output_dir={folder}", "trainer.overwrite=true", *settings]
    )


def use_cache(folder):
    os.environ["CBOW_TEMPLATE_CACHE"] = str(folder)


def print_header(*names):
    print("| " + " | ".join(names) + " |\n" + "|---" * len(names) + "|", flush=True)


def print_row(*cells):
    print(
        "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )
