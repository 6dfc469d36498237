"""Share a long batch of queries among the cores. Forked workers share the run's mapped files."""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Any

from ..storage.capacity import available_cores

_MAX_WORKERS = 8
_MIN_SHARED, _MAX_PART = 100, 128  # queries

_answer: Callable[[list[Any]], str]


def _start(answer: Callable[[list[Any]], str]) -> None:
    from threadpoolctl import threadpool_limits

    global _answer
    _answer = answer
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _work(queries: list[Any]) -> str:
    return _answer(queries)


def answer_batches(answer: Callable[[list[Any]], str], batches: Iterable[list[Any]], may_fork: bool) -> Iterator[str]:
    """The output of each batch, in order and in parts."""
    workers = min(available_cores(), _MAX_WORKERS) if may_fork and sys.platform == "linux" else 1
    with ExitStack() as stack:
        pool = None
        for batch in batches:
            if workers == 1 or len(batch) < _MIN_SHARED:
                yield answer(batch)
                continue
            if pool is None:
                yield answer([batch.pop(0)])  # loads what the workers would each have to
                pool = stack.enter_context(multiprocessing.get_context("fork").Pool(workers, _start, [answer]))
            size = min(len(batch) // (4 * workers) + 1, _MAX_PART)
            yield from pool.imap(_work, [batch[start : start + size] for start in range(0, len(batch), size)])
