"""One training job, from the config to saved weights."""

import copy
import logging
import time
from collections.abc import Callable, Iterator, Set
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from .. import languages
from ..arrays import Array
from ..config.paths import user_path
from ..config.schema import Config, validate
from ..corpus.counting import counter
from ..corpus.prepare import prepare
from ..corpus.readers import sources
from ..corpus.store import Store
from ..errors import CbowError
from ..model.examples import Sampler
from ..model.layout import Layout
from ..storage.cache import cache_folder
from ..storage.capacity import available_cores, counting_threads, require, size
from ..storage.manifest import State
from ..storage.run_folder import RunFolder, new_run_name, writing
from .anchor import Anchor
from .base_vectors import Base, read_base, write_base
from .board import Board, Measure
from .devices import choose_device
from .loop import Diverged, run_epochs
from .ranks import Ranks
from .resuming import starting_state
from .schedule import default_epochs
from .trainer import Trainer, one_torch_thread

log = logging.getLogger(__name__)

_INDEX_DISK_PER_TOKEN = 12
_SMALLER = "Lower model.dim, or raise model.min_count (or model.min_pair_count)."
_SMALL_CORPUS, _MIN_COUNT_WITH_BASE = 5_000_000, 2


MeasureOf = Callable[[Store, Layout], Measure]


class Trained(NamedTuple):
    run: RunFolder
    board: Board


@contextmanager
def trained(config: Config, stated: Set[str], on_start: Callable[[RunFolder], MeasureOf]) -> Iterator[Trained | None]:
    """Train, then hold the run's folder for the caller. Ranks other than the first get None, and wait for it."""
    validate(config)
    languages.load(config.corpus.language)
    ranks = Ranks()
    with ExitStack() as stack:
        path, run, measure_of = ranks.from_first(user_path(config.output_dir or new_run_name())), None, None
        if ranks.rank == 0:
            run = stack.enter_context(writing(path))
            stack.enter_context(_recorded(run, starting_state(run, config, stated)))
            measure_of = on_start(run)
        with one_torch_thread():
            board = _train(run, measure_of, path, stated, ranks, stack)
        yield Trained(run, board) if run and board else None
    ranks.wait()  # torchrun would end the first rank, still indexing, soon after the others had gone


@contextmanager
def _recorded(run: RunFolder, state: State) -> Iterator[None]:
    """Settings are on disk before any work, but are not kept if they, or the corpus, prove unusable."""
    earlier = copy.deepcopy(run.manifest and (run.manifest.next or run.manifest.current))
    is_resumed = earlier is not None and state.config.trainer.resume
    run.begin(state)
    try:
        yield
    except CbowError as error:
        if earlier and is_resumed:
            if run.state.parts.get("model") == earlier.parts.get("model"):
                run.abandon_changes(earlier)
        elif "model" not in run.state.parts or (isinstance(error, Diverged) and run.is_replacing):
            run.abandon()
        raise


def _train(
    run: RunFolder | None, measure_of: MeasureOf | None, path: Path, stated: Set[str], ranks: Ranks, stack: ExitStack
) -> Board | None:
    """Only the first rank has the run."""
    config = ranks.from_first(run and run.state.config)
    assert config
    device = choose_device(config.trainer.device, ranks.local_rank)
    store = _open_corpus(run, stated) if run else None
    state, tokens = ranks.from_first((run and run.state, store and len(store.tokens)))
    assert state
    store = store or _other_ranks_corpus(state, path)
    if (store.fingerprint, len(store.tokens)) != (state.fingerprint, tokens):
        raise CbowError("The ranks read different corpora. Every machine needs the same files.")

    trainer = _make_trainer(store, state.config, device, ranks, path)
    progress, board = state.progress, None
    if run and measure_of:
        if "base" in state.parts:
            trainer.anchor = Anchor(run.open("base"), store, trainer.model)
            trainer.anchor.reset()
        if progress.position:
            _restore(run, trainer)
        step = round(progress.position * trainer.schedule.tokens_per_passage)
        measure = measure_of(store, trainer.sampler.layout)
        board = stack.enter_context(closing(Board(run, step, measure)))
        board.config(state.config)
        about = f"{store.token_count:,} tokens and {trainer.sampler.layout.words - 1:,} words"
        log.info("Training on %s with the %s kernel, into %s", about, trainer.step.name, path)
    ranks.start_from_first(trainer.model)
    run_epochs(trainer, state, ranks, run, board)
    ranks.release()
    state.metrics = {
        "tokens": store.token_count,
        "vocabulary": trainer.sampler.layout.words - 1,
        "examples": progress.examples,
        "prepare_seconds": progress.prepare_seconds,
        "train_seconds": progress.train_seconds,
        "heldout_loss": trainer.heldout_loss(),
        "backend": trainer.step.name,
        "epochs": state.config.trainer.epochs,
        "learning_rate": trainer.schedule.rate(0),
        "device": device.type,
        "threads": trainer.threads,
        "ranks": ranks.count,
    }
    if board:
        quality = board.quality(trainer.model, progress)
        state.metrics |= quality
        board.hyperparameters(state.config, ["loss/heldout", "throughput/tokens_per_second", *quality])
    return board


def _open_corpus(run: RunFolder, stated: Set[str]) -> Store:
    """The run gets a copy of the prepared text, so that damage to either stays where it is."""
    state, config = run.state, run.state.config
    if "corpus" in state.parts:
        _refuse_changed_corpus(run, is_named=any(key.startswith("corpus") for key in stated))
        run.sources().verify()
        return Store(run.open("corpus"))
    base = _read_base(config, stated)
    started = time.perf_counter()
    store = _prepare(config)
    if state.fingerprint not in ("", store.fingerprint):
        raise _changed_corpus(run)
    with run.new_part("corpus") as out:
        store.folder.copy_to(out)
    state.fingerprint, state.progress.prepare_seconds = store.fingerprint, time.perf_counter() - started
    config.trainer.epochs = config.trainer.epochs or default_epochs(store.token_count, config.model)
    if base:
        is_default = config.model.min_count == Config().model.min_count and "model.min_count" not in stated
        if is_default and store.token_count < _SMALL_CORPUS:
            config.model.min_count = _MIN_COUNT_WITH_BASE  # the base knows most of what the corpus says too seldom
        with run.new_part("base") as out:
            write_base(base, store, Layout.of(store, config.model), out)
    run.save()
    return store


def _read_base(config: Config, stated: Set[str]) -> Base | None:
    if config.base is None:
        return None
    base = read_base(config.base, languages.load(config.corpus.language))
    dim = base.vectors.shape[1]
    if config.model.dim != dim and ("model.dim" in stated or config.model.dim != Config().model.dim):
        raise CbowError(f"base={config.base} has {dim} dimensions, and model.dim={config.model.dim}. Leave that out.")
    config.model.dim = dim
    validate(config)
    return base


def _refuse_changed_corpus(run: RunFolder, is_named: bool) -> None:
    """A run holds its own text, so it does without files that are gone, unless this command names them."""
    corpus = run.state.config.corpus
    try:
        paths = sources.find_files(corpus)
    except CbowError:
        if is_named:
            raise
        return
    if sources.fingerprint(corpus, paths) != run.state.fingerprint:
        raise _changed_corpus(run)


def _changed_corpus(run: RunFolder) -> CbowError:
    return CbowError(f"The corpus has changed since {run.path} was started, so the run cannot be resumed.")


def _other_ranks_corpus(state: State, path: Path) -> Store:
    if (shared := path / state.parts["corpus"]).exists() and (store := Store(shared)).fingerprint == state.fingerprint:
        return store
    return _prepare(state.config)


def _prepare(config: Config) -> Store:
    is_classic = config.model.predict == "word"  # which needs no rule of any language
    return prepare(config.corpus, counting_threads(config.trainer.threads), any_language=is_classic)


def _restore(run: RunFolder, trainer: Trainer) -> None:
    trainer.model.restore(run.open("model"))
    log.info("Resuming at %.0f%%.", 100 * run.state.progress.position / trainer.schedule.total)


def _make_trainer(store: Store, config: Config, device: torch.device, ranks: Ranks, path: Path) -> Trainer:
    config = copy.deepcopy(config)
    config.trainer.threads = config.trainer.threads or max(available_cores() // ranks.local_count, 1)
    layout = Layout.of(store, config.model)
    pairs = _observed_pairs(store, config) if config.model.tree == "pairs" else None
    nodes = len(pairs[0]) if pairs else layout.words * (2 if config.model.predict == "pair" else 1)
    weights = 4 * (layout.rows + nodes) * config.model.dim
    needed = weights * (2 if ranks.count > 1 else 1) + 100 * nodes
    if device.type == "cuda" and needed > (free := torch.cuda.mem_get_info(device)[0]):
        raise CbowError(f"The model needs {size(needed)} of GPU memory, and {size(free)} is free. {_SMALLER}")
    if ranks.rank == 0:
        memory = needed * ranks.local_count if device.type == "cpu" else 0
        disk = 2 * weights + _INDEX_DISK_PER_TOKEN * store.token_count * config.index.build
        require("Training", memory, disk, path, _SMALLER)
    return Trainer(store, config, device, pairs)


def _observed_pairs(store: Store, config: Config) -> tuple[Array, Array]:
    settings = copy.copy(config.model)
    settings.subsample = 0
    sampler = Sampler(store, settings, torch.device("cpu"))
    passages = np.arange(len(store.passages) - 1)
    parts = np.array_split(passages, len(store.tokens) // 500_000 + 1)
    keys = (sampler.pair_key(sampler(store.gather(part), 0).leaves).numpy() for part in parts)
    with counter(cache_folder(), counting_threads(config.trainer.threads)) as counts:
        batches = list(counts.count_keys("pairs", keys, config.model.min_pair_count))
    return np.concatenate([batch["key"] for batch in batches]), np.concatenate([batch["count"] for batch in batches])
