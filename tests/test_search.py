from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbow_template import CbowError
from cbow_template.config.schema import CorpusConfig
from cbow_template.corpus.counting import counter
from cbow_template.corpus.postings import write_search_index
from cbow_template.corpus.prepare import prepare
from cbow_template.corpus.wildcards import SearchIndex
from cbow_template.storage import strings as strings_module
from cbow_template.storage.folders import Folder, new_folder

WORDS = ["red", "fox", "ran", "far"]
SENTENCES = [np.random.default_rng(seed).choice(WORDS, 1 + seed % 9).tolist() for seed in range(300)]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    (folder / "text.txt").write_text("\n".join(map(" ".join, SENTENCES)))
    store = prepare(CorpusConfig(path=str(folder / "text.txt")), 1)
    with new_folder(folder / "index") as out, counter(folder, 1) as counts:
        write_search_index(store, counts, out)
    return SearchIndex(store, Folder(folder / "index"))


def windows(length):
    return [sentence[start : start + length] for sentence in SENTENCES for start in range(len(sentence) - length + 1)]


@given(st.lists(st.sampled_from([*WORDS, "*", "*"]), min_size=1, max_size=5).filter(lambda words: set(words) != {"*"}))
def test_search_agrees_with_brute_force(index, pattern):
    shown = [place for place, word in enumerate(pattern) if word == "*"] or range(len(pattern))
    matches = [
        found for found in windows(len(pattern)) if all(a in ("*", b) for a, b in zip(pattern, found, strict=True))
    ]
    answers = index.search(" ".join(pattern).title(), 10_000)
    assert {answer.text: answer.count for answer in answers} == Counter(
        " ".join(found[p] for p in shown) for found in matches
    )
    assert [answer.count for answer in answers] == sorted((answer.count for answer in answers), reverse=True)
    assert all(set(answer.text.split()) <= set(answer.example.split()) for answer in answers)


@given(st.lists(st.sampled_from(WORDS), min_size=2, max_size=3))
def test_sequence_counts_agree_with_brute_force(index, words):
    ids, expected = index.word_ids(words), windows(len(words)).count(words)
    assert index.count(*([ids[word]] for word in words)) == (expected if expected > 1 else 0)


def test_a_word_past_the_table_is_still_found(tmp_path, monkeypatch):
    monkeypatch.setattr(strings_module, "_EARLY_STRINGS", 3)
    words = ["", "ab", "b", "a", "a.", "中", "abc"]
    with new_folder(tmp_path / "words") as out:
        out.append_strings("words", words)
    strings = Folder(tmp_path / "words").strings("words")
    assert [strings.find(word) for word in [*words[1:], "bc", "ac"]] == [1, 2, 3, 4, 5, 6, -1, -1]


def test_an_unknown_word_is_named(index):
    with pytest.raises(CbowError, match="zebra"):
        index.search("red * zebra", 5)
