import os
import shutil
import subprocess
import sys
from pathlib import Path

import corpora
import pytest
from hypothesis import settings
from invented_collection import write_collection

import cbow_template
from cbow_template.config.schema import CorpusConfig
from cbow_template.corpus.prepare import prepare

ROOT = Path(__file__).parent.parent
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    os.environ["CBOW_TEMPLATE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def small_text(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "small.txt"
    path.write_text(corpora.english(3000))
    return path


def _trained(folder, text, language):
    (folder / "text.txt").write_text(text, "utf-8")
    corpus, model = {"path": folder / "text.txt", "language": language}, {"dim": 32, "subsample": 0}
    return cbow_template.train(
        corpus=corpus, model=model, trainer={"threads": 1, "epochs": 4, "device": "cpu"}, output_dir=folder / "run"
    )


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    return _trained(tmp_path_factory.mktemp("english"), corpora.english(), "en")


@pytest.fixture(scope="session")
def chinese_run(tmp_path_factory):
    return _trained(tmp_path_factory.mktemp("chinese"), corpora.chinese(), "zh")


@pytest.fixture(scope="session")
def judged_folder(tmp_path_factory):
    return write_collection(tmp_path_factory.mktemp("judged") / "invented")


@pytest.fixture(scope="session")
def judged_run(judged_folder):
    return cbow_template.train(
        corpus={"path": judged_folder / "corpus.jsonl"},
        model={"dim": 16, "subsample": 0},
        trainer={"threads": 1, "epochs": 2, "device": "cpu"},
        output_dir=judged_folder.parent / "run",
    )


@pytest.fixture
def run_copy(run, tmp_path):
    return Path(shutil.copytree(run.path, tmp_path / "moved 运行"))


@pytest.fixture
def train(small_text, tmp_path):
    """A quick run with no index."""

    def quick(name="run", **settings):
        base = {"corpus.path": small_text, "model.dim": 16, "model.subsample": 0, "index.build": False}
        base |= {"trainer.threads": 1, "trainer.epochs": 2, "trainer.device": "cpu", "output_dir": tmp_path / name}
        return cbow_template.train(**base | settings)

    return quick


@pytest.fixture
def store_of(tmp_path):
    def prepared(name, content, **settings):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return prepare(CorpusConfig(path=str(path), **settings), 2)

    return prepared


@pytest.fixture
def python(tmp_path):
    """Run Python in an empty folder of its own."""
    (folder := tmp_path / "cwd").mkdir()

    def call(*arguments, stdin=b"", wait=True, **environment):
        command = [sys.executable, *map(str, arguments)]
        options = {"cwd": folder, "env": {**os.environ, "PYTHONPATH": str(ROOT), **environment}}
        if not wait:
            return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)
        done = subprocess.run(command, input=stdin, capture_output=True, timeout=400, **options)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    call.folder = folder
    return call


@pytest.fixture
def cli(python):
    def call(*arguments, **options):
        done = python("-m", "cbow_template", *arguments, **options)
        assert not options.get("wait", True) or "Traceback" not in done.stderr, done.stderr
        return done

    return call
