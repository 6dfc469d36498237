import heapq
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from cbow_template.config.schema import ModelConfig
from cbow_template.model.examples import Sampler, target_probabilities
from cbow_template.model.huffman import build_trees
from cbow_template.model.module import ExtendedCBOW
from cbow_template.storage.folders import Folder, new_folder

weights = st.lists(st.integers(1, 1 << 40), min_size=1, max_size=60)


@given(weights)
def test_trees_are_optimal_prefix_codes(counts):
    trees, heap, cost = build_trees(np.array(counts)), sorted(counts), 0
    while len(heap) > 1:
        cost += (merged := heapq.heappop(heap) + heapq.heappop(heap))
        heapq.heappush(heap, merged)
    paths = [tuple(trees.steps[a:b][::-1]) for a, b in zip(trees.offsets, trees.offsets[1:], strict=False)]
    assert sum(count * len(path) for count, path in zip(counts, paths, strict=True)) == cost
    assert not any(a == b[: len(a)] or b == a[: len(b)] for a, b in combinations(paths, 2))


@pytest.mark.parametrize(("leaves", "depth"), [(1, 0), (2, 1), (60, 59)])
def test_trees_have_any_depth(leaves, depth):
    assert np.diff(build_trees(2.0 ** np.arange(leaves)).offsets).max() == depth


@given(weights, st.integers(1, 40), st.integers(0, 100))
def test_checkpoints_round_trip(tmp_path_factory, counts, dim, seed):
    model, path = ExtendedCBOW(5, dim, build_trees(np.array(counts), 2)), tmp_path_factory.mktemp("model") / "saved"
    model.randomise(seed)
    model.nodes.data.normal_()
    with new_folder(path) as out:
        model.save(out)
    loaded = ExtendedCBOW.load(Folder(path)).state_dict()
    assert all(torch.equal(loaded[name], values) for name, values in model.state_dict().items())


def _sampled(store, config):
    examples = Sampler(store, config, torch.device("cpu"))(np.array(store.tokens), 0)
    words, size = store.words.tolist(), store.vocabulary_size(config.min_count)
    return [
        (
            tuple(words[leaf % size] for leaf in leaves),
            tuple(words[row] for a, b in spans for row in examples.rows[a:b]),
        )
        for spans, leaves in zip(examples.spans.tolist(), examples.leaves.tolist(), strict=True)
    ]


@pytest.mark.parametrize(("window", "distance"), [(0, 1), (2, 6), (3, 2)])
def test_pair_examples_are_those_of_equation_3(store_of, window, distance):
    generator = np.random.default_rng(0)
    sentences = [
        generator.choice(["cat", "dog", "the", "ran", "of"], size).tolist() for size in generator.integers(1, 14, 30)
    ]
    store = store_of("text.txt", "\n".join(map(" ".join, sentences)))
    expected = [
        ((s[i], s[j]), (*s[max(i - window, 0) : i], *s[i + 1 : j], *s[j + 1 : j + 1 + window]))
        for s in sentences
        for i, j in combinations(range(len(s)), 2)
        if j - i <= distance and s[i] != s[j]
    ]
    config = ModelConfig(window=window, max_distance=distance, min_count=1, slots="all", subsample=0, bigram_rows=0)
    assert Counter(_sampled(store, config)) == Counter(expected)


def test_classic_windows_shrink_evenly_and_stay_in_their_sentence(store_of):
    store = store_of("text.txt", "one two three four five\n" * 2000)
    found = _sampled(store, ModelConfig(predict="word", window=2, slots="all", subsample=0))
    middles = Counter(context for target, context in found if target == ("three",))
    assert set(middles) == {("two", "four"), ("one", "two", "four", "five")}
    assert middles["two", "four"] == pytest.approx(1000, abs=100)
    assert {context for target, context in found if target == ("one",)} == {("two",), ("two", "three")}


def test_subsampling_is_gensims(store_of):
    store = store_of("text.txt", "cat\n" * 700 + "dog\n" * 200 + "owl\n" * 70 + "fox\n" * 25 + "elk\n" * 5)
    ours = target_probabilities(store, ModelConfig(slots="all", subsample=1e-2))
    assert ours[1:] == pytest.approx([0.133809, 0.273607, 0.520822, 1, 1], abs=1e-5)  # gensim 4.4's sample_int
