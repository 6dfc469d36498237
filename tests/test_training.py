import errno
import json
import logging
import math
import re
import signal
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cosine
from scipy.stats import spearmanr
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import cbow_template
from cbow_template import CbowError
from cbow_template.evaluation.curves import Curves
from cbow_template.evaluation.template_scores import read_gold
from cbow_template.model.layout import Layout
from cbow_template.model.module import ExtendedCBOW
from cbow_template.storage import capacity as resources
from cbow_template.storage.manifest import Manifest
from cbow_template.storage.run_folder import Snapshot, writing
from cbow_template.training import devices, trainer
from cbow_template.training.trainer import Trainer


def weights(path):
    checkpoint = Snapshot(Path(path)).part("model")
    return checkpoint.array("inputs").tobytes(), checkpoint.array("nodes").tobytes()


def progress_of(path):
    return Manifest.read(path).current.progress


def arguments(text, folder, epochs=2):
    quick = ["model.dim=16", "model.subsample=0", "index.build=false", "trainer.threads=1", "trainer.device=cpu"]
    return ["train", f"corpus.path={text}", f"output_dir={folder}", f"trainer.epochs={epochs}", *quick]


@pytest.mark.parametrize(
    "settings", [{}, {"model": "paper"}, {"model": "cbow"}, {"model.tree": "pairs"}, {"trainer.threads": 2}]
)
def test_every_model_learns(train, settings):
    run = train(**settings)
    untrained = run.module().trees.visits.sum() * math.log(2)
    assert 0 < run.metrics["heldout_loss"] < 0.85 * untrained
    assert {"tokens", "examples", "prepare_seconds", "train_seconds", "backend"} <= set(run.metrics)


def test_threads_report_the_loss_of_all_examples(train):
    run = train(**{"trainer.threads": 2, "trainer.learning_rate": 1e-9})
    curve = EventAccumulator(str(run.path)).Reload().Scalars("loss/train")
    assert np.mean([point.value for point in curve]) == pytest.approx(run.metrics["heldout_loss"], rel=0.02)


def test_tensorboard_shows_curves_text_and_templates(run):
    tags = EventAccumulator(str(run.path)).Reload().Tags()
    assert {"loss/train", "loss/heldout", "learning_rate", "throughput/examples_per_second"} <= set(tags["scalars"])
    assert {tag.split("/")[0] for tag in tags["tensors"]} >= {"config", "nearest"}
    assert "was acquired by" in next(run.path.rglob("metadata.tsv")).read_text().splitlines()


def test_one_thread_is_bit_exact_whatever_the_hash_seed(train, cli, small_text, tmp_path):
    cli(*arguments(small_text, tmp_path / "other"), PYTHONHASHSEED="7", CBOW_TEMPLATE_CACHE=str(tmp_path / "cache"))
    assert weights(tmp_path / "other") == weights(train().path)
    assert weights(tmp_path / "other") != weights(train("seeded", seed=1).path)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_stopped_run_resumes_to_the_unbroken_result(train, cli, small_text, tmp_path, stop):
    folder, saving = tmp_path / "broken", [f"trainer.checkpoint_seconds={0 if stop == signal.SIGKILL else 999}"]
    process = cli(*arguments(small_text, folder, 60), *saving, wait=False)
    shown = ""
    while "Training:" not in shown and process.poll() is None:  # the progress bar
        shown += process.stderr.read(1)
    while stop == signal.SIGKILL and not progress_of(folder).position and process.poll() is None:
        time.sleep(0.01)
    time.sleep(0.1)
    process.send_signal(stop)
    message = process.communicate()[1]
    progress = progress_of(folder)
    assert process.returncode and progress.position and not progress.is_trained
    assert stop == signal.SIGKILL or "trainer.resume=true" in message
    train("broken", **{"trainer.epochs": 60, "trainer.resume": True})
    assert weights(folder) == weights(train("whole", **{"trainer.epochs": 60}).path)


def test_resuming_with_nothing_saved_starts_afresh(train):
    assert weights(train("first", **{"trainer.resume": True}).path) == weights(train("second").path)


def test_resuming_refuses_another_corpus_or_model(train, tmp_path):
    before = weights(train().path)
    (tmp_path / "new.txt").write_text("Other words altogether.\n" * 50)
    with pytest.raises(CbowError, match="corpus has changed"):
        train(**{"trainer.resume": True, "corpus.path": tmp_path / "new.txt"})
    with pytest.raises(CbowError, match="model.dim=8"):
        train(**{"trainer.resume": True, "model.dim": 8})
    assert weights(tmp_path / "run") == before


def test_a_run_is_replaced_only_when_asked_and_other_files_stay(train, tmp_path):
    before = weights(train().path)
    (tmp_path / "run/notes.txt").write_text("mine")
    with pytest.raises(CbowError, match="trainer.overwrite"):
        train(seed=1)
    assert weights(tmp_path / "run") == before
    assert weights(train(seed=1, **{"trainer.overwrite": True}).path) != before
    assert (tmp_path / "run/notes.txt").read_text() == "mine"


def test_two_runs_cannot_share_a_folder(train, tmp_path):
    with writing(tmp_path / "run"), pytest.raises(CbowError, match="Another run"):
        train()


def test_a_full_disk_leaves_the_last_checkpoint_whole(train, tmp_path, monkeypatch):
    save, calls = ExtendedCBOW.save, []

    def fill_up(model, out):
        calls.append(save(model, out))
        if len(calls) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(ExtendedCBOW, "save", fill_up)
    with pytest.raises(CbowError, match="No space left.*trainer.resume=true"):
        train(**{"trainer.checkpoint_seconds": 0})
    assert progress_of(tmp_path / "run").position
    assert weights(train(**{"trainer.resume": True}).path) == weights(train("whole").path)


def test_divergence_stops_at_once_and_keeps_the_last_checkpoint(train, tmp_path, monkeypatch):
    step, rounds = Trainer.train, []

    def blow_up(trainer, batches):
        rounds.append(batches)
        return step(trainer, [batch._replace(rate=1e6) for batch in batches] if len(rounds) > 2 else batches)

    monkeypatch.setattr(Trainer, "train", blow_up)
    with pytest.raises(CbowError, match="diverged.*learning_rate"):
        train(**{"trainer.checkpoint_seconds": 0})
    assert len(rounds) == 3
    assert np.isfinite(cbow_template.load(tmp_path / "run").word_vectors()[1]).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model.min_count": 10**6}, "nothing to train on.*model.min_count"),
        ({"model.dimm": 8}, "dimm"),
        ({"model.dim": "wide"}, "model.dim"),
        ({"model.dim": 0}, "model.dim=0"),
        ({"model": "skipgram"}, "cbow, default, paper"),
        ({"corpus.language": "fr"}, "en, zh"),
    ],
)
def test_bad_settings_name_the_cause(train, tmp_path, settings, message):
    with pytest.raises(CbowError, match=message):
        train(**settings)
    assert not (tmp_path / "run").exists()


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_cuda_where_there_is_none_is_an_error(train):
    with pytest.raises(CbowError, match="trainer.device=cuda"):
        train(**{"trainer.device": "cuda"})


def test_what_cannot_fit_is_refused_at_once(train, monkeypatch):
    monkeypatch.setattr(resources, "available_memory", lambda: 1000)
    with pytest.raises(CbowError, match="needs at least .* of memory"):
        train()


def test_checkpoints_hold_no_pickle(run):
    files = [path for path in run.path.glob("*/*") if path.parent.name != "projector"]
    assert {path.suffix for path in files} == {".npy", ".npz", ".json"}
    assert all(np.load(path, allow_pickle=False).dtype != object for path in files if path.suffix == ".npy")


def test_a_moved_run_answers_and_a_damaged_or_newer_one_says_so(run, run_copy):
    assert cbow_template.load(run_copy).nearest("bought") == run.nearest("bought")
    file = next(run_copy.glob("model*/inputs.npy"))
    file.write_bytes(file.read_bytes()[:-8])
    with pytest.raises(CbowError, match="inputs.npy is missing or truncated"):
        cbow_template.load(run_copy)
    manifest = run_copy / "run.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 3}))
    with pytest.raises(CbowError, match="format version 3"):
        cbow_template.load(run_copy)


def torchrun(python, small_text, folder, epochs, more=(), **options):
    launcher = [
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--rdzv-backend=c10d",
        "--rdzv-endpoint=127.0.0.1:0",
        "--local-addr=127.0.0.1",
    ]
    return python(
        *launcher,
        "-m",
        "cbow_template",
        *arguments(small_text, folder, epochs),
        *more,
        GLOO_SOCKET_IFNAME="lo",
        **options,
    )


def test_two_ranks_end_near_one_process(train, python, small_text, tmp_path):
    done = torchrun(python, small_text, tmp_path / "two", 40)
    assert done.returncode == 0, done.stderr
    two, one = cbow_template.load(tmp_path / "two").metrics, train(**{"trainer.epochs": 40}).metrics
    assert (two["ranks"], two["examples"]) == (2, one["examples"])
    assert two["heldout_loss"] == pytest.approx(one["heldout_loss"], rel=0.01)
    assert len(list((tmp_path / "two").glob("events.*"))) == 1


def test_a_dead_rank_ends_the_job(python, small_text, tmp_path):
    import psutil

    process = torchrun(python, small_text, tmp_path / "two", 100_000, wait=False)
    while not list((tmp_path / "two").glob("events.*")) and process.poll() is None:
        time.sleep(0.05)
    next(child for child in psutil.Process(process.pid).children() if child.environ().get("RANK") == "1").kill()
    message = process.communicate(timeout=90)[1]
    assert process.returncode
    assert re.search("Another rank stopped|SIGKILL", message)


def test_a_sweep_on_a_base_runs_under_torchrun_and_every_job_is_indexed(python, small_text, tmp_path, train):
    more = ["-m", "seed=1,2", "index.build=true", f"base={train().path}"]
    done = torchrun(python, small_text, tmp_path / "sweep", 1, more)
    assert done.returncode == 0, done.stderr
    runs = [cbow_template.load(tmp_path / f"sweep/seed-{seed}") for seed in (1, 2)]
    assert all(run.metrics["ranks"] == 2 and run.search("Zortek *") for run in runs)


def test_many_threads_on_a_small_corpus_train_as_well_as_two(train, monkeypatch):
    monkeypatch.setattr(trainer, "available_cores", lambda: 64)
    two, many = (train(str(count), **{"trainer.threads": count}).metrics for count in (2, 64))
    assert many["heldout_loss"] == pytest.approx(two["heldout_loss"], rel=0.03)


def test_where_triton_cannot_run_the_torch_step_trains_and_says_so(run, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("cbow_template"), "propagate", True)
    job = Trainer(run.store, run.config, torch.device("cpu"))  # Triton cannot run on a CPU's tensors
    job.step, before = devices.gpu_step(job.model, job.headroom, 64), job.heldout_loss()
    job.train(job.schedule.batches(0, 3)[0])
    assert job.step.name == "autograd" and job.heldout_loss() < before
    assert "torch step" in caplog.text


@pytest.mark.parametrize(
    "files",
    [
        {"cpu.max": "max 100000", "jobs/cpu.max": "250000 100000", "jobs/mine/memory.max": "15000000000"},
        {
            "cpu/cpu.cfs_quota_us": "300000",
            "cpu/cpu.cfs_period_us": "100000",
            "memory/jobs/mine/memory.limit_in_bytes": "15000000000",
        },
    ],
)
def test_a_containers_limits_are_respected_on_a_large_host(tmp_path, monkeypatch, files):
    for name, content in {**files, "membership": "0::/jobs/mine"}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    monkeypatch.setattr(resources, "_CGROUP", tmp_path)
    monkeypatch.setattr(resources, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(192), raising=False)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10**12))
    assert resources.available_cores() == 3
    assert 5e9 < resources.available_memory() < 15e9
    assert 4 < resources.counting_threads(192) < 15


def test_a_model_worse_than_untrained_trains_again_more_slowly_or_is_an_error(train, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "_MIN_JUDGED", 1)
    words = np.random.default_rng(0).choice([f"w{a}{b}" for a in "abcdefghij" for b in "klmnopqrst"], (2000, 8))
    (tmp_path / "noise.txt").write_text("".join(" ".join(row) + ".\n" for row in words))
    run = train(**{"corpus.path": tmp_path / "noise.txt", "trainer.learning_rate": 0.1})
    assert run.metrics["learning_rate"] < 0.1
    assert run.metrics["heldout_loss"] < 1.01 * run.module().trees.visits.sum() * math.log(2)
    monkeypatch.setattr(Trainer, "is_worse_than_untrained", lambda _: True)
    with pytest.raises(CbowError, match="worse than an untrained"):
        train("hopeless")


def test_quality_curves_follow_equation_5_and_settings_are_logged_for_comparison(train, tmp_path):
    pairs = [("bought", other) for other in ("acquired", "purchased", "beat", "founded", "died in", "was born in")]
    ratings = [6, 5, 4, 3, 2, 1]
    rows = (f"{a}\t{b}\t{rating}\n" for (a, b), rating in zip(pairs, ratings, strict=True))
    (tmp_path / "mine.tsv").write_text("first\tsecond\tscore\n" + "".join(rows))
    run = train(**{"trainer.gold": tmp_path / "mine.tsv"})
    events = EventAccumulator(str(run.path)).Reload()
    assert events.Scalars("quality/mine")[-1].value == pytest.approx(run.metrics["quality/mine"])
    assert b"model.dim" in events.PluginTagToContent("hparams")["_hparams_/session_start_info"]

    vectors = dict(zip(*run.word_vectors(), strict=True))
    means = {text: np.mean([vectors[word] for word in text.split()], 0) for pair in pairs for text in pair}
    centre = np.mean(list(means.values()), 0)
    cosines = [1 - cosine(means[a] - centre, means[b] - centre) for a, b in pairs]
    curves = Curves([read_gold(tmp_path / "mine.tsv")], run.store, Layout.of(run.store, run.config.model))
    inputs = run.module().inputs.detach().numpy()
    assert curves(inputs.__getitem__)["mine"] == pytest.approx(spearmanr(cosines, ratings).statistic)


def test_the_module_takes_a_users_own_sentences(run):
    module = run.module()
    usual, odd = (module(run.examples([text])) for text in ("Zortek bought Zorlab.", "lamp bought river."))
    assert len(usual) == len(odd) == 3 and usual.mean() < odd.mean()
