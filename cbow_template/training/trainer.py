"""A model, its examples and its step on one device. It needs only torch, NumPy, numba and Triton."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from ..arrays import Array
from ..config.schema import Config
from ..corpus.store import Store
from ..errors import CbowError
from ..model.examples import Examples, Sampler, target_probabilities
from ..model.huffman import Trees, build_trees
from ..model.kernels.contract import Headroom, Step
from ..model.kernels.cpu import CpuStep
from ..model.module import ExtendedCBOW, flatten_ranges
from ..storage.capacity import available_cores
from .anchor import Anchor
from .devices import gpu_step
from .schedule import Batch, Schedule, default_epochs

_BATCH_TOKENS = {"cpu": 1 << 17, "cuda": 1 << 22}
_MIN_TOKENS_PER_THREAD = 1_000_000  # with fewer, threads see too little of each other's updates
_MIN_JUDGED = 300  # held-out examples: with fewer, their loss is mostly noise
_SURVEY_TOKENS = 1 << 19
_MIN_WAVES_PER_EPOCH = 1000  # a small corpus needs enough updates that see each other


@contextmanager
def one_torch_thread() -> Iterator[None]:
    """Each training thread samples for itself, so torch's own pool would only compete with them."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


class Trainer:
    def __init__(
        self, store: Store, config: Config, device: torch.device, pairs: tuple[Array, Array] | None = None
    ) -> None:
        """`pairs` holds the keys and counts of the observed pairs, for a tree over them."""
        settings = config.trainer
        self._store, self._seed = store, config.seed
        useful = max(min(store.token_count // _MIN_TOKENS_PER_THREAD, available_cores()), 2)
        self.threads = min(settings.threads or available_cores(), useful) if device.type == "cpu" else 1
        self._pool = ThreadPoolExecutor(self.threads)  # its threads end when the trainer is dropped
        epochs = settings.epochs or default_epochs(store.token_count, config.model)
        self.schedule = Schedule(store, epochs, settings.learning_rate, config.seed, _BATCH_TOKENS[device.type])
        self.sampler = Sampler(store, config.model, device)
        if pairs is not None:
            self.sampler.pair_keys = torch.tensor(pairs[0], device=device)
        self.model = ExtendedCBOW(self.sampler.layout.rows, config.model.dim, _trees(store, config, pairs), device)
        self.model.randomise(config.seed)

        passages = np.random.default_rng(0).permutation(len(store.passages) - 1)
        passages = passages[: int(_SURVEY_TOKENS / self.schedule.tokens_per_passage)]
        survey = self.sampler(store.gather(passages), 0)
        if not len(survey.spans):
            raise no_examples(config)
        heldout = self.sampler(store.gather(self.schedule.heldout), 0)
        self.heldout = heldout if len(heldout.spans) else survey  # only a toy corpus has none
        _, places = flatten_ranges(survey.spans[..., 0].long(), survey.spans[..., 1].long())
        input_visits = torch.bincount(survey.rows[places], minlength=len(self.model.inputs)) / len(survey.spans)
        node_visits = torch.tensor(self.model.trees.visits, device=device)
        self.headroom = Headroom.from_visits(input_visits, node_visits, settings.stale_step)
        self.untrained_loss = float(node_visits.sum()) * np.log(2)
        leaves = self.heldout.leaves.long()
        depths = self.model.path_offsets[leaves + 1] - self.model.path_offsets[leaves]
        self._heldout_untrained_loss = float(depths.sum()) / len(leaves) * np.log(2)

        per_epoch = len(survey.spans) * (len(store.passages) - 1) // len(passages)
        self.concurrency = max(min(settings.concurrency, per_epoch // _MIN_WAVES_PER_EPOCH), 1)
        # Neighbouring examples share rows, so they must not be in flight together.
        self.shuffles = device.type == "cuda"
        self.step: Step = (
            gpu_step(self.model, self.headroom, self.concurrency)
            if device.type == "cuda"
            else CpuStep(self.model, self.headroom, self.threads)
        )
        self.anchor: Anchor | None = None

    def restart(self) -> None:
        """From the first weights, at a lower rate."""
        self.schedule.restarts += 1
        self.model.randomise(self._seed)
        self.model.nodes.data.zero_()
        if self.anchor:
            self.anchor.reset()

    def is_worse_than_untrained(self) -> bool:
        return len(self.heldout.spans) >= _MIN_JUDGED and self.heldout_loss() > 1.001 * self._heldout_untrained_loss

    def examples(self, batch: Batch) -> Examples:
        # On a GPU the last kernel is still running while this text is gathered.
        examples = self.sampler(self._store.gather(batch.passages), batch.seed)
        if not self.shuffles:
            return examples
        device = examples.rows.device
        generator = torch.Generator(device).manual_seed(batch.seed + 1)
        return examples.select(torch.randperm(len(examples.spans), generator=generator, device=device))

    def train(self, batches: list[Batch]) -> tuple[float, int]:
        """The summed loss, and the number of examples."""

        def run(batch: Batch) -> tuple[Tensor, int]:
            examples = self.examples(batch)
            return self.step(examples, batch.rate), len(examples.spans)

        results = list(map(run, batches) if self.threads == 1 else self._pool.map(run, batches))
        return sum(float(loss) for loss, _ in results), sum(count for _, count in results)

    def heldout_loss(self) -> float:
        return float(self.step(self.heldout, 0.0)) / len(self.heldout.spans)


def no_examples(config: Config) -> CbowError:
    model = config.model
    causes = f"model.min_count={model.min_count}"
    if model.tree == "pairs":
        causes += f", model.min_pair_count={model.min_pair_count}"
    return CbowError(f"There is nothing to train on. Give more text, or lower {causes}, or set model.subsample=0.")


def _trees(store: Store, config: Config, pairs: tuple[Array, Array] | None) -> Trees:
    if pairs is None:
        probabilities = target_probabilities(store, config.model)
        weights = probabilities * store.word_count[: len(probabilities)]
    else:
        weights = pairs[1]
    if np.count_nonzero(weights) < 2:
        raise no_examples(config)
    return build_trees(weights, copies=2 if config.model.predict == "pair" and pairs is None else 1)
