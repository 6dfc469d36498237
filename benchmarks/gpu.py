"""Check the CUDA path on a real GPU: parity, convergence, and speed over tile sizes and concurrencies.

python -m benchmarks.gpu RUN [--commands CORPUS]

That needs only torch, Triton, NumPy and numba, and the run may come from another machine. --commands needs the package
with its extras. It goes on to whole runs on that English text (with a base, under torchrun, and without Triton), and
to every query that takes a pretrained model.
"""

import argparse
import os
import sys
import time
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from benchmarks import parity
from cbow_template.config.schema import Config
from cbow_template.corpus.store import Store
from cbow_template.errors import CbowError
from cbow_template.model.kernels.cuda import CudaStep
from cbow_template.model.kernels.reference import ReferenceStep
from cbow_template.storage.run_folder import Snapshot
from cbow_template.training.devices import choose_device
from cbow_template.training.trainer import Trainer, one_torch_thread

TOLERANCE, LOSS_TOLERANCE = 1e-4, 0.01


def timed(trainer, positions=None):
    """Examples a second over the schedule, or over its start, with sampling and without compilation."""
    trainer.step(trainer.examples(trainer.schedule.batches(0, 1)[0][0]).select(slice(2)), 0.0).item()
    batches, _ = trainer.schedule.batches(0, positions or trainer.schedule.total)
    start = time.perf_counter()
    _, examples = trainer.train(batches)  # reading the loss waits for the device
    return examples / (time.perf_counter() - start)


def bytes_per_example(trainer):
    """Each row of a path or a context is read once and written once."""
    examples = trainer.examples(trainer.schedule.batches(0, 1)[0][0])
    rows = (examples.spans[..., 1] - examples.spans[..., 0]).sum(1).float().mean() + trainer.model.trees.visits.sum()
    return float(rows) * 2 * 4 * trainer.model.inputs.stride(0)


def copy_bandwidth(device):
    source = torch.zeros(1 << (28 if device.type == "cuda" else 20), device=device)
    target = source.clone()
    target[0].item()
    start = time.perf_counter()
    for _ in range(20):
        target.copy_(source)
    target[0].item()
    return 20 * 2 * source.nbytes / (time.perf_counter() - start)


def check_parity(device, dims):
    step = partial(CudaStep, concurrency=1)
    # One launch for each example: within a launch, nothing orders one example's additions before the next one's reads.
    worst = max(max(parity.errors(step, shape, dim, device, 6, True, 1)) for shape, dim in product(parity.SHAPES, dims))
    print(f"Parity with float64 autograd: worst relative error {worst:.1e} (limit {TOLERANCE})")
    return worst < TOLERANCE


def run_corpus(path):
    """Of a run, or of a copy of the folder that holds its text."""
    return Store(Snapshot(path).part("corpus") if (path / "run.json").exists() else path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--dim", type=int, default=128)
    parser.add_argument("--parity-dims", type=int, nargs="+", default=[7, 100, 128, 300])
    parser.add_argument("--tiles", type=int, nargs="+", default=[2, 4, 8, 16])
    parser.add_argument("--concurrencies", type=int, nargs="+", default=[2048, 4096, 8192, 16384])
    parser.add_argument("--commands", metavar="CORPUS")
    parser.add_argument("--verifier", default="cross-encoder/nli-deberta-v3-xsmall")
    arguments = parser.parse_args()
    is_rehearsal = os.environ.get("TRITON_INTERPRET") == "1"
    device, store, config = choose_device("cpu" if is_rehearsal else "cuda"), run_corpus(arguments.run), Config()
    config.trainer.epochs, config.model.dim = arguments.epochs, arguments.dim
    print("The Triton interpreter, on a CPU" if is_rehearsal else torch.cuda.get_device_name(device))
    is_exact = check_parity(device, arguments.parity_dims)

    def trainer_with(make_step):
        trainer = Trainer(store, config, device)
        trainer.step, trainer.shuffles, trainer.threads = make_step(trainer), True, 1
        return trainer

    with one_torch_thread():
        on_cpu = Trainer(store, config, torch.device("cpu"))
        cpu_speed = timed(on_cpu)
    # Both devices are judged on the same held-out examples, which each would otherwise draw for itself.
    heldout, cpu_loss = on_cpu.heldout, on_cpu.heldout_loss()
    reference = timed(trainer_with(lambda t: ReferenceStep(t.model, t.headroom, max(arguments.concurrencies))), 2)
    limit = copy_bandwidth(device) / bytes_per_example(on_cpu)
    print(f"numba, {on_cpu.threads} threads: {cpu_speed / 1e6:.2f}M examples/s, held-out loss {cpu_loss:.3f}")
    print(f"autograd on the device: {reference / 1e6:.2f}M examples/s")
    print(f"memory limit, with no cache: {limit / 1e6:.1f}M examples/s\n")

    print(
        "| Tile | Concurrency | M examples/s | x autograd | x numba | Share of limit | Loss against CPU |\n"
        + "|---" * 7
        + "|"
    )
    gaps = []
    for tile, concurrency in [(None, None), *product(arguments.tiles, arguments.concurrencies)]:
        trainer = trainer_with(
            lambda t, tile=tile, n=concurrency: CudaStep(t.model, t.headroom, n or t.concurrency, tile)
        )
        trainer.heldout = type(heldout)(*(tensor.to(device) for tensor in heldout))
        speed = timed(trainer)
        gaps.append(trainer.heldout_loss() / cpu_loss - 1)
        ratios = f"{speed / 1e6:.1f} | {speed / reference:.1f} | {speed / cpu_speed:.1f} | {speed / limit:.0%}"
        print(
            f"| {tile or 'default'} | {concurrency or trainer.concurrency} | {ratios} | {gaps[-1]:+.2%} |",
            flush=True,
        )
    if arguments.commands:
        from benchmarks.gpu_commands import check_commands

        print()
        with TemporaryDirectory() as work:
            if not check_commands(arguments.commands, Path(work), arguments.verifier):
                sys.exit("FAILED: a command's loss or scores differ from the CPU's.")
    if not (is_exact and gaps[0] <= LOSS_TOLERANCE):
        sys.exit("FAILED: parity, or the default's held-out loss is over 1% above the CPU's.")
    print("\nPassed.")


if __name__ == "__main__":
    try:
        main()
    except CbowError as error:
        sys.exit(f"Error: {error}")
