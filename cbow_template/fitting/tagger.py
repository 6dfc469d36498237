"""Train the tagger of `languages/tagger.py` on a teacher's trees, and save it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..languages.grammar import TAGS
from ..languages.tagger import AFFIX_ROWS, DILATIONS, PLACEHOLDER, SUMMARY_LAYER, affix_rows
from ..languages.trees import ROOT, Tree
from ..substitutes.evidence import Evidence
from ..text.tokens import Kind

_VOCABULARY, _WORD_WIDTH, _AFFIX_WIDTH, _WIDTH = 40_000, 32, 16, 96
_TOKENS_AT_ONCE, _LEARNING_RATE = 1000, 4e-3
_LABELS_SEEN = 50  # a rarer tag or relation is the teacher's noise
_NAME_TAGS = ("NNP", "NR")
_ARGUMENTS = {"nsubj", "dobj", "aux", "neg", "prt", "aux:asp", "aux:modal", "punct"}
_OPTIONAL = {"prep", "advmod", "advcl", "relcl", "acl", "appos", "amod", "npadvmod", "nmod:prep", "parataxis"}


class Network(nn.Module):
    """A word's vector is projected from what the run knows of it, so words that the trees lack get one too."""

    def __init__(self, knowledge: Tensor, labels: int) -> None:
        super().__init__()
        self.knowledge, self.project = knowledge, nn.Linear(knowledge.shape[1], _WORD_WIDTH, bias=False)
        self.own = nn.Embedding(len(knowledge), _WORD_WIDTH, sparse=True)
        self.affixes = nn.Embedding(AFFIX_ROWS, _AFFIX_WIDTH)
        nn.init.zeros_(self.own.weight)
        nn.init.normal_(self.affixes.weight, std=0.05)
        self.input = nn.Linear(_WORD_WIDTH + _AFFIX_WIDTH, _WIDTH)
        self.layers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in DILATIONS)
        self.summary, self.output = nn.Linear(_WIDTH, _WIDTH, bias=False), nn.Linear(_WIDTH, labels)

    def forward(self, words: Tensor, affixes: Tensor) -> Tensor:
        """For sentences of one length: `words` is [sentences, length], and `affixes` has an axis more."""
        known = self.project(self.knowledge[words]) + self.own(words) * (torch.rand(*words.shape, 1) > 0.2)
        hidden = self.input(torch.cat([known, self.affixes(affixes).sum(2)], 2))
        for index, (layer, step) in enumerate(zip(self.layers, DILATIONS, strict=True)):
            if index == SUMMARY_LAYER:
                hidden = hidden + self.summary(hidden.max(1, keepdim=True).values)
            padded = functional.pad(hidden, (0, 0, step, step))
            hidden = hidden + layer(torch.cat([padded[:, : -2 * step], hidden, padded[:, 2 * step :]], 2)).relu()
        return self.output(hidden)

    @torch.no_grad()
    def arrays(self) -> dict[str, np.ndarray]:
        words = (self.project(self.knowledge) + 0.8 * self.own.weight).numpy()
        scale = np.abs(words).max(0) / 127
        found = {"affixes": self.affixes.weight, "summary": self.summary.weight.T}
        named: dict[str, Any] = {"input": self.input, "output": self.output} | {
            f"layer{i}": x for i, x in enumerate(self.layers)
        }
        for name, layer in named.items():
            found |= {name: layer.weight.T, f"{name}_bias": layer.bias}
        arrays = {name: weights.detach().numpy().astype(np.float16, order="C") for name, weights in found.items()}
        return arrays | {"words": np.round(words / scale).astype(np.int8), "word_scale": scale}


def _knowledge(evidence: Evidence, size: int) -> Tensor:
    """Of each word: its readings, how often it has a capital, and its neighbours. Row 0 is an unknown word."""
    lexicon, store, statistics = evidence.lexicon, evidence.lexicon.store, evidence.statistics
    readings = np.zeros((size, len(TAGS)))
    for row, word in enumerate(store.words.tolist(size)[1:], 1):
        for reading in lexicon.readings(word):
            if (reading.kind, reading.form) in TAGS:
                readings[row, TAGS.index((reading.kind, reading.form))] += reading.probability
    uses = np.bincount(store.tokens, minlength=len(store.form_word))
    as_name = np.bincount(store.form_word, uses * (store.form_kind == Kind.NAME))[:size] / store.word_count[:size].clip(
        1
    )
    sides = [2 * side[:size] for side in (statistics.following, statistics.preceding)]
    table = np.column_stack([readings**0.5, readings > 0, 2 * as_name, *sides, 2 * lexicon.word_vectors[:size]])
    table[0] = 0
    return torch.tensor(table, dtype=torch.float32)


def _pruned(tree: Tree, random: Random, share: float) -> Tree:
    left, right = (
        [_pruned(child, random, share) for child in side if child.relation not in _OPTIONAL or random.random() > share]
        for side in (tree.left, tree.right)
    )
    return replace(tree, left=left, right=right)


def _bare(tree: Tree) -> Tree:
    """Only the verb and the heads of its arguments, as in "stress triggers asthma"."""
    left, right = (
        [replace(child, left=[], right=[]) for child in side if child.relation in _ARGUMENTS]
        for side in (tree.left, tree.right)
    )
    return replace(tree, left=left, right=right)


def _as_typed(tree: Tree, vary: Callable[[Tree, Random], Tree], random: Random) -> list[Tree]:
    """Queries are shorter than a corpus's sentences, and may be a bare noun phrase with no full stop."""
    choice = random.random()
    if tree.child("nsubj") and tree.child("dobj") and random.random() < 0.25:
        tree, choice = _bare(tree), 0.3
    elif random.random() < 0.4:
        tree = _pruned(tree, random, 0.6)
    if choice < 0.08 and (phrases := [node for node in tree.nodes() if node.tag[0] == "N" and node.left + node.right]):
        tree = replace(random.choice(phrases), relation=ROOT)
        tree = tree.without(tree.child("det") if choice < 0.06 else None)
    elif choice < 0.5:
        tree = vary(tree, random)
    nodes = [
        replace(node, word=PLACEHOLDER) if node.tag in _NAME_TAGS and random.random() < 0.02 else node
        for node in tree.nodes()
    ]
    return nodes[:-1] if len(nodes) > 1 and nodes[-1].kind == Kind.MARK and random.random() < 0.4 else nodes


def _batches(sentences: list[list[Tree]], random: Random) -> list[list[list[Tree]]]:
    by_length = defaultdict(list)
    for sentence in random.sample(sentences, len(sentences)):
        by_length[len(sentence)].append(sentence)
    batches = [
        group[start : start + size]
        for length, group in by_length.items()
        for size in [max(_TOKENS_AT_ONCE // length, 1)]
        for start in range(0, len(group), size)
    ]
    return random.sample(batches, len(batches))


def train_tagger(trees: list[Tree], evidence: Evidence, path: Path, epochs: int, seed: int) -> Iterator[float]:
    """Yields each epoch's mean loss, and saves the weights after the last."""
    lexicon, random = evidence.lexicon, Random(seed)
    torch.manual_seed(seed)
    vocabulary = lexicon.store.words.tolist(min(_VOCABULARY, len(lexicon.word_vectors)))
    rows = {word: row for row, word in enumerate(vocabulary)}
    nodes = [node for tree in trees for node in tree.nodes()]
    tags, relations = (
        {label: index for index, (label, count) in enumerate(Counter(column).most_common()) if count >= _LABELS_SEEN}
        for column in ([node.tag for node in nodes], [node.relation for node in nodes])
    )
    network = Network(_knowledge(evidence, len(vocabulary)), len(tags) + len(relations))
    dense = [weights for weights in network.parameters() if weights is not network.own.weight]
    optimisers = [torch.optim.AdamW(dense, weight_decay=0.05, fused=True), torch.optim.SparseAdam([network.own.weight])]
    inputs: dict[tuple[str, int], list[int]] = {}

    def encoded(node: Tree) -> list[int]:
        if (key := (node.word, node.kind)) not in inputs:
            inputs[key] = [rows.get(node.word, 0), *affix_rows(*key)]
        return [*inputs[key], tags.get(node.tag, -1), relations.get(node.relation, -1)]

    def vary(tree: Tree, random: Random) -> Tree:
        return lexicon.language.rewording().vary(tree, lexicon, random)

    for epoch in range(epochs):
        batches, total = _batches([_as_typed(tree, vary, random) for tree in trees], random), 0.0
        for step, batch in enumerate(batches):
            table = torch.from_numpy(np.array([[encoded(node) for node in sentence] for sentence in batch]))
            # The rarer a word, the more often it is hidden, as a user's own terms will be.
            words = table[..., 0] * (torch.rand(table.shape[:2]) > (table[..., 0] / 20_000).clamp(max=0.15))
            scores = network(words, table[..., 1:-2]).flatten(0, 1).split([len(tags), len(relations)], 1)
            labels = table[..., -2:].flatten(0, 1).T
            losses = [
                functional.cross_entropy(*pair, ignore_index=-1, reduction="sum")
                for pair in zip(scores, labels, strict=True)
            ]
            loss = (losses[0] + 0.5 * losses[1]) / _TOKENS_AT_ONCE
            network.zero_grad()
            loss.backward()
            done = (epoch + step / len(batches)) / epochs
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min(50 * done + 0.01, 1 - done)
                optimiser.step()
            total += loss.item()
        yield total / len(batches)
    texts = {"vocabulary": vocabulary, "tags": tags, "relations": relations}
    lines = {name: np.frombuffer("\n".join(items).encode(), np.uint8) for name, items in texts.items()}
    np.savez(path, allow_pickle=False, **network.arrays(), **lines)
