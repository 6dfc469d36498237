"""The training loop: rounds of batches, with logging, checkpoints and stops between them."""

import logging
import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from tqdm import tqdm

from ..errors import CbowError
from ..storage.manifest import State
from ..storage.run_folder import RunFolder
from .board import Board
from .ranks import Ranks
from .trainer import Trainer

log = logging.getLogger(__name__)

_BATCHES_PER_THREAD = 64  # in a round: a few seconds of work
_MIN_ROUNDS = 50
_MIN_BATCHES_PER_THREAD = 4  # so that threads seldom wait for each other
_HELDOUT_POINTS = 20
_MAX_RESTARTS = 3
_DIVERGED = 3  # times the loss of an untrained model


class Stopped(KeyboardInterrupt):
    """Training was asked to stop, and saved a checkpoint first."""


class Diverged(CbowError):
    """The weights are of no use."""


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    requested = threading.Event()
    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    before = {number: signal.signal(number, lambda *_: requested.set()) for number in numbers}
    try:
        yield requested
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def run_epochs(trainer: Trainer, state: State, ranks: Ranks, run: RunFolder | None, board: Board | None) -> None:
    """Only the rank that has the run and the board writes."""
    schedule, progress = trainer.schedule, state.progress
    schedule.restarts = progress.restarts
    workers = ranks.from_first(trainer.threads) * ranks.count
    per_worker = schedule.total // (schedule.batch_passages * _MIN_ROUNDS * workers)
    round_batches = workers * min(
        max(per_worker, _MIN_BATCHES_PER_THREAD if workers > ranks.count else 1), _BATCHES_PER_THREAD
    )
    first_loss = trainer.heldout_loss()  # this also compiles the kernel, so the rounds time only training
    if board is not None and not progress.position:
        board.scalars({"loss/heldout": first_loss}, 0)
    saved_at = time.monotonic()

    def tokens(passages: int) -> int:
        return round(passages * schedule.tokens_per_passage)

    bar = tqdm(
        desc="Training", total=tokens(schedule.total), initial=tokens(progress.position),
        unit="tok", unit_scale=True, disable=board is None, mininterval=1,
    )  # fmt: skip
    with bar, _stop_requests() as stop_requested:
        while not progress.is_trained:
            started, before = time.perf_counter(), progress.position
            batches, after = schedule.batches(before, round_batches)
            own = trainer.train(batches[ranks.rank :: ranks.count])
            if trainer.anchor:
                trainer.anchor.pull((after - before) / schedule.total)
            loss, examples, stops = ranks.total(*own, stop_requested.is_set())
            ranks.merge(trainer.headroom, batches[0].rate, examples)
            seconds = time.perf_counter() - started
            mean_loss = loss / max(examples, 1)
            if not mean_loss <= _DIVERGED * trainer.untrained_loss:
                raise _diverged(state)

            if after == schedule.total and ranks.from_first(run is not None and trainer.is_worse_than_untrained()):
                _restart(trainer, state, ranks, board)
                bar.reset()
                progress.train_seconds += seconds
                continue
            progress.position, progress.is_trained = after, after == schedule.total
            progress.examples += int(examples)
            progress.train_seconds += seconds
            if run and board:
                bar.set_postfix(loss=f"{mean_loss:.3f}", refresh=False)
                bar.update(tokens(after) - tokens(before))
                scalars = {"learning_rate": batches[-1].rate, "throughput/examples_per_second": examples / seconds}
                scalars["throughput/tokens_per_second"] = tokens(after - before) / seconds
                if examples:
                    scalars["loss/train"] = mean_loss
                if after * _HELDOUT_POINTS // schedule.total > before * _HELDOUT_POINTS // schedule.total:
                    scalars["loss/heldout"] = trainer.heldout_loss()
                    scalars |= board.quality(trainer.model, progress)
                board.scalars(scalars, tokens(after))
                if (
                    stops
                    or progress.is_trained
                    or time.monotonic() - saved_at >= state.config.trainer.checkpoint_seconds
                ):
                    _save(trainer, run)
                    saved_at = time.monotonic()
            if stops:
                ranks.from_first(None)  # or torchrun would end the first rank while it saves
                raise Stopped(f"Stopped and saved. Continue with: trainer.resume=true output_dir={run and run.path}")


def _restart(trainer: Trainer, state: State, ranks: Ranks, board: Board | None) -> None:
    """What rate a corpus bears depends on its size and on most of the model's settings, and shows only at the end."""
    problem = "The model predicts held-out text worse than an untrained one"
    if state.progress.restarts == _MAX_RESTARTS:
        raise Diverged(f"{problem}. Lower trainer.learning_rate or trainer.epochs, or give more text.")
    trainer.restart()
    ranks.start_from_first(trainer.model)
    state.progress.position, state.progress.examples, state.progress.restarts = 0, 0, trainer.schedule.restarts
    if board:
        log.warning("%s. Training starts again, at a learning rate of %.2g.", problem, trainer.schedule.rate(0))
        board.forget_curves()


def _save(trainer: Trainer, run: RunFolder) -> None:
    extremes = [float(edge) for weights in trainer.model.parameters() for edge in torch.aminmax(weights.detach())]
    if not all(map(math.isfinite, extremes)):
        raise _diverged(run.state)
    state = run.state
    with run.new_part("model") as out:
        trainer.model.save(out)
    state.parts = state.sources
    run.save()


def _diverged(state: State) -> Diverged:
    return Diverged(
        f"Training diverged at trainer.learning_rate={state.config.trainer.learning_rate}. Any earlier checkpoint "
        "is kept. Lower the rate (on a GPU, or trainer.stale_step) and run again."
    )
