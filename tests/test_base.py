"""Starting from an earlier run, or from a file of vectors."""

import gzip
import shutil

import corpora
import numpy as np
import pytest
from test_training import weights

import cbow_template
from cbow_template import CbowError
from cbow_template.training import loop
from cbow_template.training.vector_files import read_vectors

RARE = "Zortek purchased Nimlab.\n" * 2
# "lamp" is used as "acquired" is, and "widget" is new.
OWN = corpora.english(1500, seed=1).replace("purchased", "lamp").replace("from the lamp", "from the widget") + RARE
OWN = "\n".join(line for line in OWN.splitlines() if "student" not in line)


def cosine(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


@pytest.fixture
def on_base(train, tmp_path, run):
    (tmp_path / "own.txt").write_text(OWN)
    settings = {"corpus.path": tmp_path / "own.txt", "model.dim": 32, "base": run.path}
    return lambda name="run", **more: train(name, **settings | more)


def test_rare_words_keep_their_meaning_and_words_used_otherwise_move(run, on_base):
    old, new = (dict(zip(*each.word_vectors(), strict=True)) for each in (run, on_base(**{"trainer.epochs": 12})))
    assert set(new) == set(old) | {"widget"}
    assert cosine(old["purchased"], new["purchased"]) > 0.98 and cosine(old["clever"], new["clever"]) > 0.999
    assert cosine(new["lamp"], new["bought"]) > cosine(old["lamp"], old["bought"]) + 0.2


def test_the_run_stands_alone_and_answers_from_its_own_text(run_copy, on_base):
    path = on_base(base=run_copy, **{"index.build": True}).path
    shutil.rmtree(run_copy)
    new = cbow_template.load(path)
    assert new.nearest("bought") and all(answer.example in OWN for answer in new.nearest("bought"))
    with pytest.raises(CbowError, match="not in the corpus"):
        new.search("* student")


def test_a_stopped_run_resumes_without_its_base(run_copy, on_base, tmp_path, monkeypatch):
    save = loop._save

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "_save", save_and_stop)
        on_base(base=run_copy, **{"trainer.checkpoint_seconds": 0})
    shutil.rmtree(run_copy)
    resumed = cbow_template.train(output_dir=tmp_path / "run", trainer={"resume": True})
    assert weights(resumed.path) == weights(on_base("whole").path)


@pytest.mark.parametrize("name", ["word2vec.txt", "word2vec.bin", "glove.txt", "windows.vec"])
def test_files_of_vectors_give_what_the_run_gives(run, on_base, tmp_path, name):
    run.export("word2vec", file := tmp_path / name)
    if name == "glove.txt":
        file.write_bytes(file.read_bytes().partition(b"\n")[2])
    if name == "windows.vec":
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b" \r\n") + b"\r\n")
    (words, vectors), (expected_words, expected) = on_base(base=file).word_vectors(), on_base("other").word_vectors()
    assert words == expected_words and vectors == pytest.approx(expected, abs=0.01)


def test_the_dimension_is_the_bases_unless_another_is_stated(run, small_text, on_base, tmp_path):
    quick = {"corpus.path": small_text, "index.build": False, "trainer.epochs": 1, "output_dir": tmp_path / "plain"}
    assert cbow_template.train(base=run.path, **quick).config.model.dim == 32
    with pytest.raises(CbowError, match="32 dimensions.*model.dim=128"):
        on_base(**{"model.dim": 128})


def test_a_wrong_base_names_the_cause_and_leaves_nothing(chinese_run, on_base, tmp_path):
    (tmp_path / "other.txt").write_text("".join(f"{word} {'1 ' * 32}\n" for word in ("haus", "und", "nicht")))
    (tmp_path / "empty.txt").write_text("")
    for base, message in [
        (chinese_run.path, "is Chinese"),
        (tmp_path / "own.txt", "not a file of word2vec"),
        (tmp_path / "empty.txt", "not a file of word2vec"),
        (tmp_path / "other.txt", "hardly any word"),
        (tmp_path / "absent", "does not exist"),
        (tmp_path, "not a run"),
    ]:
        with pytest.raises(CbowError, match=message):
            on_base(base=base)
        assert not (tmp_path / "run").exists()


SAVED_BY_GENSIM = {
    "vectors.txt": b"2 2\ncaf\xc3\xa9 0.5 -2.0\n\xe6\x96\xb0\xe9\x97\xbb 2.5 0.001\n",
    "vectors.bin": b"2 2\ncaf\xc3\xa9 \x00\x00\x00?\x00\x00\x00\xc0\xe6\x96\xb0\xe9\x97\xbb \x00\x00 @o\x12\x83:",
}


@pytest.mark.parametrize(("name", "content"), SAVED_BY_GENSIM.items())
def test_files_that_gensim_wrote_are_read_and_cut_ones_are_refused(tmp_path, name, content):
    (file := tmp_path / f"{name}.gz").write_bytes(gzip.compress(content))
    words, vectors = read_vectors(file)
    assert words == ["café", "新闻"] and vectors == pytest.approx(np.array([[0.5, -2], [2.5, 0.001]]))
    for size in range(len(content) - 6):
        (file := tmp_path / name).write_bytes(content[:size])
        with pytest.raises(CbowError, match=name):
            read_vectors(file)
