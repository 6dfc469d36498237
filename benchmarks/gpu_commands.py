"""The part of `benchmarks.gpu` that runs whole commands: each on the GPU, and again with the GPU hidden."""

import json
import os
import subprocess
import sys
import time

import numpy as np
import torch

import cbow_template
from benchmarks.measure import OURS, print_header, print_row
from cbow_template.text.tokens import Kind

LOSS_TOLERANCE = 0.03  # each device draws its own held-out examples
SCORE_TOLERANCE = 0.05  # pretrained models run in half-width floats
QUERIES = 200


def on_both(command, stdin="", **environment):
    """The seconds and the output of `command(side)`, for the sides "gpu" and "cpu"."""
    found = []
    for side, hidden in (("gpu", {}), ("cpu", {"CUDA_VISIBLE_DEVICES": ""})):
        words, start = list(map(str, command(side))), time.perf_counter()
        done = subprocess.run(
            words, input=stdin, capture_output=True, encoding="utf-8", env=os.environ | environment | hidden
        )
        if done.returncode:
            sys.exit(f"FAILED: {' '.join(words)}\n{done.stderr[-2000:]}")
        found.append((time.perf_counter() - start, done.stdout))
    return found


def check_training(corpus, work):
    """Each case leaves the runs NAME-gpu and NAME-cpu."""
    ranks = max(torch.cuda.device_count(), 1)
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", f"--nproc-per-node={ranks}", *OURS[1:]]
    short = [f"corpus.path={corpus}", "trainer.epochs=1", "index.build=false"]
    cases = {
        "default": (OURS, [f"corpus.path={corpus}"], {}),
        "cbow": (OURS, [*short, "model=cbow"], {}),
        "base": (OURS, [f"base={work / 'default-cpu'}"], {}),
        "torchrun": (torchrun, short, {}),
        "no-compiler": (OURS, ["index.build=false"], {"CC": "false", "TRITON_CACHE_DIR": str(work / "no-triton")}),
    }
    print_header(
        "Run", "Kernel", "Whole, s", "Training, s", "Whole on the CPU", "Training on the CPU", "Loss against CPU"
    )
    gaps = []
    for name, (program, settings, environment) in cases.items():
        start = [*program, "train", "trainer.overwrite=true", *settings]
        timed = on_both(lambda side: [*start, f"output_dir={work / name}-{side}"], **environment)  # noqa: B023
        gpu, cpu = (cbow_template.load(f"{work / name}-{side}").metrics for side in ("gpu", "cpu"))
        gaps.append(gpu["heldout_loss"] / cpu["heldout_loss"] - 1)
        seconds = timed[0][0], gpu["train_seconds"], timed[1][0], cpu["train_seconds"]
        print_row(name, gpu["backend"], *seconds, f"{gaps[-1]:+.2%}")
    return max(gaps) <= LOSS_TOLERANCE


def scores_of(output):
    """By the number of the query and the text of the answer."""
    rows = map(json.loads, output.splitlines())
    return {
        (number, answer["text"]): answer.get("score", answer.get("weight"))
        for number, row in enumerate(rows)
        for answer in row.get("results", row.get("terms", []))
    }


def check_models(path, verifier):
    run = cbow_template.load(path)
    store, language = run.store, run.store.language
    templates = run.sample_templates(QUERIES)
    nouns = np.flatnonzero(store.form_kind[store.tokens[:1_000_000]] == Kind.WORD)
    places = np.random.default_rng(0).choice(nouns, QUERIES).tolist()
    sentences, words = [store.sentence(at) for at in places], [store.text(at, at + 1) for at in places]
    gaps = [
        json.dumps({"sentence": sentence, "word": word, "occurrence": 1})
        for sentence, word in zip(sentences, words, strict=True)
    ]
    cases = [
        ("nearest", "--encoder", language.sentence_encoder, templates),
        ("expand", "--encoder", language.sentence_encoder, sentences),
        ("substitute", "--encoder", language.masked_model, gaps),
        ("nearest", "--verifier", verifier, templates),
        ("paraphrase", "--verifier", verifier, sentences),
        ("synonyms", "--verifier", verifier, words),
    ]
    print_header(f"{QUERIES} queries", "Seconds", "On the CPU", "Mean difference in score")
    differences = []
    for command, option, model, lines in cases:
        # Each side has a cache of its own, or the second would read the first one's vectors.
        def words_of(side, command=command, option=option, model=model):
            cache = f"CBOW_TEMPLATE_CACHE={path.with_name(f'cache-{side}')}"
            return ["env", cache, *OURS, command, path, "-", "--json", option, model]

        (gpu_seconds, gpu), (cpu_seconds, cpu) = on_both(words_of, "\n".join(lines))
        gpu, cpu = scores_of(gpu), scores_of(cpu)
        differences.append(np.mean([abs(gpu[key] - cpu[key]) for key in gpu.keys() & cpu.keys()]))
        print_row(f"{command} {option}", gpu_seconds, cpu_seconds, differences[-1])
    return np.max(differences) <= SCORE_TOLERANCE


def check_commands(corpus, work, verifier):
    is_trained = check_training(corpus, work)
    print()
    return check_models(work / "base-gpu", verifier) and is_trained
