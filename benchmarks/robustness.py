"""Checks of training that are too slow for the tests.

python -m benchmarks.robustness CHECK CORPUS WORK

staleness  the GPU's update rule, simulated at its default concurrency, against serial updates
ranks      two gloo ranks against one process
kills      SIGKILL at 20 random moments, each resumed and compared bit for bit with an unbroken run
switches   SIGKILL at 20 random moments of overwriting and 20 of indexing; the run must answer after each
scale      ten varied copies of the corpus against one: the time and the memory of a whole run
"""

import argparse
import hashlib
import random
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import torch

import cbow_template
from benchmarks.measure import OURS, print_header, print_row, process, train, use_cache
from benchmarks.peers import plain_lines
from cbow_template.config.schema import Config, CorpusConfig
from cbow_template.corpus.prepare import prepare
from cbow_template.model.kernels.reference import ReferenceStep
from cbow_template.storage.run_folder import Snapshot
from cbow_template.training.trainer import Trainer

LIMIT = 0.01


def compare_losses(losses):
    print_header("Training", "Held-out loss", "Against the first")
    first = next(iter(losses.values()))
    for name, loss in losses.items():
        print_row(name, loss, f"{loss / first - 1:+.2%}")
    return max(losses.values()) <= first * (1 + LIMIT)


def staleness(corpus, work):
    store, config, losses = prepare(CorpusConfig(path=corpus), 2), Config(), {}
    config.trainer.threads, config.trainer.epochs = 1, 2
    for is_stale in (False, True):
        trainer = Trainer(store, config, torch.device("cpu"))
        kernel = trainer.step
        if is_stale:
            trainer.step, trainer.shuffles = ReferenceStep(trainer.model, trainer.headroom, trainer.concurrency), True
        trainer.train(trainer.schedule.batches(0, trainer.schedule.total)[0])
        trainer.step = kernel
        losses[f"{trainer.concurrency} examples at once" if is_stale else "serial"] = trainer.heldout_loss()
    return compare_losses(losses)


def ranks(corpus, work):
    settings = [
        f"corpus.path={corpus}",
        "trainer.threads=1",
        "trainer.device=cpu",
        "index.build=false",
        "trainer.overwrite=true",
    ]
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    losses = {}
    for name, command in [("one process", OURS), ("two ranks", [*launcher, *OURS[1:]])]:
        process([*command, "train", *settings, f"output_dir={work / 'ranks'}"])
        metrics = cbow_template.load(work / "ranks").metrics
        losses[f"{name}, {metrics['train_seconds']:.0f} s"] = metrics["heldout_loss"]
    return compare_losses(losses)


def kills(corpus, work):
    """Each run starts with an empty cache, so that some die while they prepare the corpus."""
    folder, cache = work / "killed", work / "killed-cache"
    settings = [
        "trainer.threads=1",
        "trainer.device=cpu",
        "trainer.epochs=2",
        "model.dim=32",
        "trainer.checkpoint_seconds=0.2",
    ]
    command = [*OURS, "train", f"corpus.path={corpus}", f"output_dir={folder}", "index.build=false", *settings]
    use_cache(cache)

    def start_afresh():
        for path in (folder, cache):
            shutil.rmtree(path, ignore_errors=True)

    def digest():
        checkpoint = Snapshot(folder).part("model")
        return hashlib.sha256(checkpoint.array("inputs").tobytes() + checkpoint.array("nodes").tobytes()).digest()

    start_afresh()
    seconds, expected = process(command).seconds, digest()
    print_header("Killed after (s)", "Passages saved", "Same as unbroken")
    results, generator = [], random.Random(0)
    while len(results) < 20:
        start_afresh()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        with suppress(subprocess.TimeoutExpired):
            child.wait(moment := generator.uniform(0, seconds))
        child.kill()
        if child.wait() == 0:
            continue  # it had finished
        saved = 0
        with suppress(cbow_template.CbowError):
            saved = Snapshot(folder).state.progress.position
        process([*command, "trainer.resume=true"])
        results.append(digest() == expected)
        print_row(moment, saved, results[-1])
    return all(results)


def switches(corpus, work):
    """After each kill the run must give the answers of the whole old run, or of the whole new one."""
    folder, generator = work / "switched", random.Random(0)
    settings = ["trainer.threads=1", "trainer.device=cpu", "trainer.epochs=2", "trainer.checkpoint_seconds=0.1"]
    overwrite = [*OURS, "train", f"corpus.path={corpus}", f"output_dir={folder}", "trainer.overwrite=true", *settings]

    def answers():
        run = cbow_template.load(folder)
        run.check()
        return run.config.seed, [run.nearest(text) for text in run.sample_templates(3)]

    known, results = {}, []
    for seed in (0, 1):
        process([*overwrite, f"seed={seed}"])
        known[seed] = answers()[1]
    print_header("Killed", "After (s)", "Answers as a whole run")
    for name, command in [("overwriting", overwrite), ("indexing", [*OURS, "index", str(folder)])]:
        seconds, killed = process(command).seconds, 0
        while killed < 20:
            other_seed = [f"seed={1 - answers()[0]}"] * (command is overwrite)
            child = subprocess.Popen(command + other_seed, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            with suppress(subprocess.TimeoutExpired):
                child.wait(moment := generator.uniform(0, seconds))
            child.kill()
            if child.wait():
                seed, found = answers()
                results.append(found == known[seed])
                killed += 1
                print_row(name, moment, results[-1])
    return all(results)


def scale(corpus, work):
    """In each copy, the long capitalised words get another ending, so that the vocabulary grows with the text."""
    copies = work / "copies"
    copies.mkdir(exist_ok=True)
    text = plain_lines(corpus, work / "text.txt").read_text("utf-8")
    marked = re.sub(r"\b[A-Z][a-z]{7,}", "\\g<0>\x01", text)
    for copy in range(10):
        (copies / f"{copy}.txt").write_text(marked.replace("\x01", "qwxzjkvbf"[copy - 1] * (copy > 0)), "utf-8")
    del text, marked
    use_cache(work / "scale-cache")
    print_header(
        "Copies", "Tokens", "Vocabulary", "Prepare (s)", "One epoch (s)", "Index (s)", "Whole (s)", "Peak memory (MB)"
    )
    found = []
    for count, path in [(1, copies / "0.txt"), (10, copies)]:
        cost = train(work / "scale", path, "trainer.epochs=1", "trainer.device=cpu")
        metrics = cbow_template.load(work / "scale").metrics
        found.append(cost.seconds)
        times = [metrics[f"{stage}_seconds"] for stage in ("prepare", "train", "index")] + [cost.seconds]
        print_row(count, f"{metrics['tokens']:,}", f"{metrics['vocabulary']:,}", *times, f"{cost.megabytes:,.0f}")
    for path in (copies, work / "scale", work / "scale-cache"):
        shutil.rmtree(path)
    return found[1] <= 11 * found[0] and cost.megabytes < 6000


def main():
    checks = {check.__name__: check for check in (staleness, ranks, kills, switches, scale)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=checks)
    parser.add_argument("corpus")
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    use_cache(arguments.work / "cache")
    if not checks[arguments.check](arguments.corpus, arguments.work):
        sys.exit("FAILED")


if __name__ == "__main__":
    main()
