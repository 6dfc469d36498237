"""A run on disk: what is deleted, what readers see meanwhile, and what resuming restores."""

import json
import pickle
import shutil
import tarfile
from pathlib import Path

import corpora
import numpy as np
import pytest
from conftest import ROOT
from test_training import weights

import cbow_template
from cbow_template import CbowError
from cbow_template.arrays.vectors import unit
from cbow_template.cli.overrides import job_folder
from cbow_template.pipeline import indexes
from cbow_template.storage.folders import Folder, new_folder
from cbow_template.storage.manifest import Manifest
from cbow_template.storage.run_folder import own_files
from cbow_template.training import job

OVERWRITE, RESUME = {"trainer.overwrite": True}, {"trainer.resume": True}


def flip_a_bit(file):
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    with file.open("r+b") as stream:  # in place, as a failing disk would
        stream.write(data)


def stop(*_, **__):
    raise KeyboardInterrupt


@pytest.fixture
def format_1(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "format-1"


@pytest.mark.parametrize("fixture", ["run_copy", "format_1"])
def test_overwriting_deletes_all_of_our_files_and_none_of_the_users(request, fixture, train):
    folder = request.getfixturevalue(fixture)
    names = ["templates/mine.txt", "model-2024/notes.txt", "corpus/more.txt", "projector/a.tsv", "evaluation.json"]
    theirs = {folder / name for name in [*names, "events.out.tfevents.mine", ".partial-draft", ".lock"]}
    for file in theirs:
        file.parent.mkdir(exist_ok=True)
        file.write_text(corpora.english(2000))
    run = train(output_dir=folder, **OVERWRITE, **{"corpus.path": folder / "corpus/more.txt"})
    assert all(file.read_text() == corpora.english(2000) for file in theirs)
    left = {file for file in folder.rglob("*") if file.is_file() and file.name != ".cbow-lock"}
    assert left - theirs <= own_files(folder)
    assert len(list(folder.rglob("tokens.npy"))) == len(list(folder.rglob("inputs.npy"))) == 1
    assert json.loads((folder / "metrics.json").read_text()) == run.metrics


@pytest.mark.parametrize("name", ["run.json", "metrics.json"])
def test_a_users_file_with_one_of_our_names_is_not_replaced(train, tmp_path, name):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / name).write_text('{"mine": 1}')
    with pytest.raises(CbowError, match=name):
        train(**OVERWRITE)
    assert [(file.name, file.read_text()) for file in (tmp_path / "run").glob("[!.]*")] == [(name, '{"mine": 1}')]


def test_the_old_run_answers_after_a_diverged_or_stopped_overwrite(run, run_copy, train, monkeypatch):
    settings = {"output_dir": run_copy, "trainer.checkpoint_seconds": 0, "index.build": True, **OVERWRITE}
    with pytest.raises(CbowError, match="diverged"):
        train(**settings, **{"trainer.learning_rate": 1e6})
    assert Manifest.read(run_copy).next is None
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(indexes, "write_search_index", stop)
        train(**settings)
    assert cbow_template.load(run_copy).nearest("bought") == run.nearest("bought")
    resumed = cbow_template.train(output_dir=run_copy, **RESUME, **{"index.build": False})
    assert weights(resumed.path) == weights(train("whole").path)


def test_readers_see_one_whole_run_at_every_step_of_a_switch(run, run_copy, train, monkeypatch):
    """A kill can only fall between two steps on the file system, so a query is made before each."""
    old_object, old, seen = cbow_template.load(run_copy), run.nearest("bought"), []

    def look_first(step):
        def wrapped(*arguments, **options):
            if Path(arguments[-1]).is_relative_to(run_copy):  # a query takes steps of its own, in the cache
                seen.append(cbow_template.load(run_copy).nearest("bought"))
            return step(*arguments, **options)

        return wrapped

    with monkeypatch.context() as patch:
        patch.setattr(Manifest, "write", look_first(Manifest.write))
        patch.setattr(Path, "rename", look_first(Path.rename))
        patch.setattr(Path, "rmdir", look_first(Path.rmdir))
        indexes.index(run_copy)
        new = train(output_dir=run_copy, **OVERWRITE, **{"index.build": True}).nearest("bought")
    assert old != new and len(seen) > 20
    assert seen == [old] * seen.count(old) + [new] * seen.count(new)
    assert old_object.nearest("bought") == old
    assert old_object.search("a * sum") == run.search("a * sum")


def test_a_run_stopped_while_preparing_resumes_with_the_users_settings(train, small_text, tmp_path, monkeypatch):
    free = {"trainer.stale_step": 0.8, "trainer.concurrency": 512}
    monkeypatch.chdir(small_text.parent)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(job, "prepare", stop)
        train(**free, **{"corpus.path": "small.*"})
    monkeypatch.chdir(tmp_path)
    resumed = cbow_template.train(output_dir=tmp_path / "run", **RESUME)
    assert weights(resumed.path) == weights(train("whole", **free).path)
    trainer = resumed.config.trainer
    assert (trainer.stale_step, trainer.concurrency, trainer.device) == (0.8, 512, "cpu")


def test_resuming_nothing_is_refused_unless_a_corpus_is_named(tmp_path):
    with pytest.raises(CbowError, match="no run to resume"):
        cbow_template.train(output_dir=tmp_path / "mistyped", **RESUME)
    assert not list(tmp_path.iterdir())


def test_a_stated_value_counts_even_if_it_is_the_default(train, cli):
    path = train().path
    with pytest.raises(CbowError, match="model.dim=128"):
        cbow_template.train(output_dir=path, model={"dim": 128}, **RESUME)
    done = cli("train", f"output_dir={path}", "trainer.resume=true", "trainer.epochs=12")
    assert "Cannot resume with trainer.epochs=12" in done.stderr


def test_a_refused_resume_changes_no_setting(train, tmp_path):
    before = train().config
    with pytest.raises(CbowError, match="matches no file"):
        train(**RESUME, **{"corpus.path": tmp_path / "absent.txt"})
    assert cbow_template.load(tmp_path / "run").config == before


def test_a_run_among_its_own_texts_resumes(train, small_text, tmp_path):
    (tmp_path / "run").mkdir()
    shutil.copy(small_text, tmp_path / "run")
    first = train(**{"corpus.path": tmp_path / "run"}).metrics["tokens"]
    assert train(**RESUME, **{"corpus.path": tmp_path / "run"}).metrics["tokens"] == first
    assert train(**OVERWRITE, **{"corpus.path": tmp_path / "run"}).metrics["tokens"] == first


def test_damage_is_found_and_stays_where_it_is(train, tmp_path, monkeypatch, cli):
    monkeypatch.setenv("CBOW_TEMPLATE_CACHE", str(tmp_path / "cache"))
    expected, sister = weights(train().path), train("sister")
    flip_a_bit(tmp_path / "run/corpus/tokens.npy")
    assert sister.check()
    assert "tokens.npy is damaged" in cli("check", tmp_path / "run").stderr
    with pytest.raises(CbowError, match="tokens.npy is damaged"):
        train(**RESUME)
    flip_a_bit(next((tmp_path / "cache").rglob("tokens.npy")))
    assert sister.check() and weights(train("fresh").path) == expected


def test_indexing_replaces_a_damaged_index(run, run_copy):
    (run_copy / "templates/count.npy").write_bytes(b"")
    indexes.index(run_copy)
    assert cbow_template.load(run_copy).nearest("bought") == run.nearest("bought")


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="reads the process's maps")
def test_nothing_mapped_or_open_is_deleted_or_renamed(python, small_text, tmp_path):
    """Windows forbids both."""
    done = python(ROOT / "tests/audited_training.py", small_text, tmp_path, CBOW_TEMPLATE_CACHE=str(tmp_path / "cache"))
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 100


def test_a_format_1_run_opens_whole_and_can_be_indexed_again(format_1):
    before = {file: file.read_bytes() for file in format_1.rglob("*") if file.is_file()}
    run = cbow_template.load(format_1)
    assert run.nearest("bought")[0].text == "acquired"
    assert run.search("Zortek * Nimlab")[0].text in ("acquired", "bought")
    assert run.substitute("Zortek bought Nimlab", "bought", rejected=True)
    assert run.module().inputs.shape[1] == 8
    assert run.metrics == json.loads((format_1 / "metrics.json").read_text()) and not run.check()
    assert {file: file.read_bytes() for file in format_1.rglob("*") if file.is_file()} == before
    indexes.index(format_1)
    assert cbow_template.load(format_1).nearest("bought")[0].text == "acquired"


def test_a_pickled_run_reopens_and_a_batch_survives_missing_values(run):
    first, second = pickle.loads(pickle.dumps(run)).nearest_batch(["bought", None])
    assert first == run.nearest("bought") and isinstance(second, CbowError)
    pairs = [None, ("bought",), ("bought", float("nan"))]
    assert all(isinstance(answer, CbowError) for answer in run.similarity_batch(pairs))


def test_paths_and_names_reach_the_config_as_typed(cli):
    typed = {"corpus.dataset": "~/新闻", "corpus.dataset_config": "1.10", "output_dir": "~tmp/${x}/d[1]"}
    done = cli("train", *(f"{key}={value}" for key, value in typed.items()), "--cfg=job", "--resolve")
    assert all(value in done.stdout for value in typed.values()), done.stderr


def test_jobs_whose_names_look_alike_get_two_folders():
    argv, taken = ["-m", "corpus.path=a/b.txt,a-b.txt"], set()
    assert len({job_folder("runs", argv, [f"corpus.path={path}"], taken) for path in ("a/b.txt", "a-b.txt")}) == 2


def test_a_users_thesaurus_is_used_and_moves_with_the_run(run, run_copy, tmp_path):
    def synonymy(run):
        return run.substitute("a small loan", "loan", candidates=["sum"])[0].features["synonym"]

    (table := tmp_path / "synonyms.csv").write_text("\ufeffWord;Synonym\r\nLoan;sum\r\n", "utf-8")
    cbow_template.train(output_dir=run_copy, index={"thesaurus": table}, **RESUME)
    table.unlink()
    indexes.index(run_copy)
    assert synonymy(cbow_template.load(run_copy)) > 0.5 > synonymy(run)


@pytest.mark.parametrize("kind", ["directions", "sparse", "keys", "other", "dense"])
def test_packed_arrays_come_back_as_they_were(tmp_path, kind):
    generator = np.random.default_rng(0)
    floats = generator.normal(size=(9001, 17)).astype(np.float32) * (generator.random((9001, 1)) > 0.1)
    values = {
        "directions": unit(floats),
        "sparse": np.where(floats > 1, floats, 0).astype(np.float16),
        "keys": generator.integers(-(2**63), 2**63 - 1, 50_000),
        "other": floats.ravel(),
        "dense": floats,
    }[kind]
    with new_folder(tmp_path / "part", is_packed=True) as out:
        out.append("values", values)
    found = Folder(tmp_path / "part").array("values")
    assert found.dtype == values.dtype and (tmp_path / "part/values.npy").exists() == (kind == "dense")
    assert np.abs(found - values).max() <= (0.005 if kind == "directions" else 0)


def test_a_run_answers_where_the_cache_cannot_be_written(run, cli, small_text):
    done = cli("nearest", run.path, "bought", "--json", CBOW_TEMPLATE_CACHE=str(small_text / "cache"))
    assert json.loads(done.stdout)["results"][0]["text"] == run.nearest("bought")[0].text
