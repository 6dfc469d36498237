"""One training job, from the config to saved weights."""

import copy
import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import fields
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from ..arrays import Array
from ..config.schema import Config, setting, validate
from ..corpus.counting import counter
from ..corpus.prepare import prepare
from ..corpus.store import Store
from ..errors import CbowError
from ..model.examples import Sampler
from ..model.layout import Layout
from ..storage.cache import cache_folder
from ..storage.capacity import available_cores, require, size
from ..storage.folders import link_folder
from ..storage.run_folder import MANIFEST, RunFolder, locked, new_run_name, own_files, remove
from .board import Board
from .loop import run_epochs
from .ranks import Ranks
from .trainer import Trainer, choose_device, one_torch_thread

log = logging.getLogger(__name__)

# These say how a run is carried out, so a resumed run may change them.
_FREE_SETTINGS = ("threads", "device", "resume", "overwrite", "checkpoint_seconds", "concurrency", "stale_step")
_INDEX_DISK_PER_TOKEN, _INDEX_MEMORY, _INDEX_VECTORS_PER_WORD = 30, 1_800_000_000, 7  # measured
_SMALLER = "Lower model.dim, or raise model.min_count (or model.min_pair_count)."


class Trained(NamedTuple):
    run: RunFolder
    board: Board
    metrics: dict[str, float | str]
    threads: int


@contextmanager
def trained(config: Config) -> Iterator[Trained | None]:
    """Train, then hold the run's folder for the caller. Ranks other than the first get None."""
    validate(config)
    with ExitStack() as stack:
        with Ranks() as ranks:
            device = choose_device(config.trainer.device, ranks.local_rank)
            path, earlier = Path(config.output_dir or new_run_name()).expanduser(), None
            if ranks.rank == 0:
                stack.enter_context(locked(path))
                earlier = _earlier_run(path, config)
            config = ranks.from_first(_resumed_config(config, earlier.config) if earlier else config)
            threads = config.trainer.threads or available_cores()

            started = time.perf_counter()
            store = prepare(config.corpus, threads)
            run = RunFolder(path, config, store.fingerprint)
            run.progress.prepare_seconds = time.perf_counter() - started
            if earlier:
                run.progress = earlier.progress
            expected, run.progress = ranks.from_first(((earlier or run).fingerprint, run.progress))
            if store.fingerprint != expected:
                raise CbowError(
                    f"The corpus has changed since {path} was started, so the run cannot be resumed."
                    if earlier
                    else "The ranks read different corpora. Every machine needs the same files."
                )

            with one_torch_thread():
                trainer = _make_trainer(store, run, device, ranks)
                board = None
                if ranks.rank == 0:
                    _open_run(run, store, trainer, is_resumed=earlier is not None)
                    step = round(run.progress.position * trainer.schedule.tokens_per_passage)
                    board = stack.enter_context(closing(Board(path, step)))
                    board.config(config)
                ranks.start_from_first(trainer.model)
                run_epochs(trainer, run, ranks, board)
        metrics: dict[str, float | str] = {
            "tokens": store.token_count,
            "vocabulary": trainer.sampler.layout.words - 1,
            "examples": run.progress.examples,
            "prepare_seconds": run.progress.prepare_seconds,
            "train_seconds": run.progress.train_seconds,
            "heldout_loss": trainer.heldout_loss(),
            "backend": trainer.step.name,
            "device": device.type,
            "ranks": ranks.count,
        }
        del trainer, ranks  # indexing needs the memory
        yield Trained(run, board, metrics, threads) if board else None


def _earlier_run(path: Path, config: Config) -> RunFolder | None:
    """The run to continue, if any. Refuses a folder in which starting afresh would destroy something."""
    if not (path / MANIFEST).exists():
        if taken := [file for file in own_files(path) if not file.name.startswith("events.")]:
            raise CbowError(f"{path} is not a run, and a run would replace {taken[0]}. Choose another output_dir.")
        return None
    if config.trainer.overwrite:
        return None
    earlier = RunFolder.open(path)
    if config.trainer.resume:
        return earlier
    if earlier.progress.position:
        state = "a finished run" if earlier.progress.is_finished else "a run that trainer.resume=true would continue"
        raise CbowError(f"{path} holds {state}. Choose another output_dir, or replace it with trainer.overwrite=true.")
    return None


def _resumed_config(given: Config, saved: Config) -> Config:
    """Settings left at their defaults are the saved run's. Others must agree with it."""
    resumed, defaults = copy.deepcopy(given), Config()
    sections = [
        f"{name}.{field.name}"
        for name in ("corpus", "model", "trainer", "index")
        for field in fields(getattr(given, name))
    ]
    for key in ["seed", *sections]:
        section, _, name = key.rpartition(".")
        new, old = setting(given, key), setting(saved, key)
        if new == old or name in _FREE_SETTINGS:
            continue
        if new == setting(defaults, key):
            setattr(getattr(resumed, section) if section else resumed, name, old)
        elif section not in ("corpus", "index"):  # the corpus is compared by its content, and indexes are made again
            raise CbowError(f"Cannot resume with {key}={new}: the run was started with {old}.")
    return resumed


def _make_trainer(store: Store, run: RunFolder, device: torch.device, ranks: Ranks) -> Trainer:
    config = copy.deepcopy(run.config)
    config.trainer.threads = config.trainer.threads or max(available_cores() // ranks.local_count, 1)
    layout = Layout.of(store, config.model)
    pairs = _observed_pairs(store, config, config.trainer.threads) if config.model.tree == "pairs" else None
    nodes = len(pairs[0]) if pairs else layout.words * (2 if config.model.predict == "pair" else 1)
    weights = 4 * (layout.rows + nodes) * config.model.dim
    needed = weights * (2 if ranks.count > 1 else 1) + 100 * nodes
    if device.type == "cuda" and needed > (free := torch.cuda.mem_get_info(device)[0]):
        raise CbowError(f"The model needs {size(needed)} of GPU memory, and {size(free)} is free. {_SMALLER}")
    if ranks.rank == 0:
        memory, disk = needed * ranks.local_count if device.type == "cpu" else 0, 2 * weights
        if config.index.build:
            vectors = _INDEX_VECTORS_PER_WORD * 4 * layout.words * config.model.dim
            memory = max(memory, min(200 * store.token_count, _INDEX_MEMORY) + vectors)
            disk += _INDEX_DISK_PER_TOKEN * store.token_count + vectors
        require("Training", memory, disk, run.path, _SMALLER)
    return Trainer(store, config, device, pairs)


def _observed_pairs(store: Store, config: Config, threads: int) -> tuple[Array, Array]:
    settings = copy.copy(config.model)
    settings.subsample = 0
    sampler = Sampler(store, settings, torch.device("cpu"))
    passages = np.arange(len(store.passages) - 1)
    parts = np.array_split(passages, len(store.tokens) // 500_000 + 1)
    keys = (sampler.pair_key(sampler(store.gather(part), 0).leaves).numpy() for part in parts)
    with counter(cache_folder(), threads) as counts:
        batches = list(counts.count_keys("pairs", keys, config.model.min_pair_count))
    return np.concatenate([batch["key"] for batch in batches]), np.concatenate([batch["count"] for batch in batches])


def _open_run(run: RunFolder, store: Store, trainer: Trainer, is_resumed: bool) -> None:
    if is_resumed and run.progress.position:
        trainer.model.restore(run.checkpoint())
        log.info("Resuming at %.0f%%.", 100 * run.progress.position / trainer.schedule.total)
    else:
        was_run = (run.path / MANIFEST).exists()
        run.write()
        if was_run:
            remove(run.path)
    link_folder(store.path, run.path / "corpus")
    about = f"{store.token_count:,} tokens and {trainer.sampler.layout.words - 1:,} words"
    log.info("Training on %s with the %s kernel, into %s", about, trainer.step.name, run.path)
