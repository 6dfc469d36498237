"""Fit one head: search the settings on development words, train on all, and set the threshold."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
import torch

from ..arrays import Array
from ..arrays.head import Head, standardise
from ..config.schema import ValidatorConfig
from ..errors import CbowError
from ..evaluation.labelled_words import Item
from ..evaluation.substitute_scores import credits
from ..substitutes.examiner import Table
from .paum import Paum, PaumHead, Triples, train

_DEVELOPMENT_SHARE = 0.15
_MAX_REPEATS = 6


class Example(NamedTuple):
    item: Item
    table: Table
    source: int  # which file it is from
    group: int  # examples of one group are never split


def _labelled_rows(example: Example) -> tuple[Array, Array, Array]:
    item, table = example.item, example.table
    if item.labels is None:
        # Only generated candidates: a right answer that only the gold supplies would be told by that alone.
        rows = np.flatnonzero(table.is_generated)
        gains = np.array(credits([table.lemmas[row] for row in rows], item.votes))
        return rows, np.where(gains > 0, 1, -1), gains
    right = item.right
    gains = np.array([right.get(word, 0.0) for word in item.labels])
    return table.given, np.array(list(item.labels.values())), gains / max(gains.sum(), 1)


class Problem:
    def __init__(self, examples: list[Example], config: ValidatorConfig, seed: int) -> None:
        self._config, self._seed = config, seed
        available = examples[0].table.names
        if unknown := [name for name in [*(config.features or ()), *config.without] if name not in available]:
            advice = (
                "Add it with: cbow-template parse RUN" if unknown[0] == "F_DS" else f"It has: {' '.join(available)}"
            )
            raise CbowError(f"This run has no feature {unknown[0]}. {advice}")
        self._names = [name for name in config.features or available if name not in config.without]
        rows, labels, gains = zip(*map(_labelled_rows, examples), strict=True)
        columns = [available.index(name) for name in self._names]
        values = np.concatenate(
            [example.table.values[own][:, columns] for example, own in zip(examples, rows, strict=True)]
        )
        self._mean, self._scale = (
            values.mean(0, np.float64).astype(np.float32),
            np.maximum(values[:: len(values) // 200_000 + 1].std(0), 0.1),
        )
        for start in range(0, len(values), 1 << 16):
            values[start : start + (1 << 16)] = standardise(values[start : start + (1 << 16)], self._mean, self._scale)
        self._sizes = np.array(list(map(len, rows)))
        self._triples = Triples(
            torch.from_numpy(values),
            torch.tensor(np.concatenate(labels), dtype=torch.float32),
            torch.tensor(np.concatenate(gains), dtype=torch.float32),
            torch.tensor(np.r_[0, self._sizes.cumsum()]),
        )
        self.groups = np.array([example.group for example in examples])
        self._sources = np.array([example.source for example in examples])
        self._is_judged = np.array([example.item.labels is not None for example in examples])

    def fit(self, words: Array, board: Any = None) -> Head:
        """`board` is a TensorBoard writer."""
        config, words = self._config, words[self._sizes[words] > 0]
        labels = self._triples.labels[self._triples.rows(torch.from_numpy(words))[1]]
        if not (labels > 0).any() or not (labels < 0).any():
            raise CbowError(
                "Fitting needs both right and wrong substitutes, in every fold. Give more data, or folds=0."
            )
        choices = [
            Paum(*values)
            for values in product(
                config.iterations, config.learning_rate, config.positive_margin, config.negative_margin
            )
        ]
        groups = np.random.default_rng(self._seed).permutation(np.unique(self.groups[words]))
        is_held = np.isin(self.groups[words], groups[: max(int(_DEVELOPMENT_SHARE * len(groups)), 1)])
        if (len(choices) > 1 or board) and not is_held.all():
            choices = [max(choices, key=lambda paum: self._try(words[~is_held], words[is_held], paum, board))]
        module = self._new_module()
        for _ in train(module, self._triples, self._balanced(words), choices[0], config, self._seed):
            pass
        head = module.fitted(self._names, self._mean, self._scale)
        head.bias -= self._best_threshold(module, words)[0]
        return head

    def _new_module(self) -> PaumHead:
        radius = float(self._triples.values.norm(dim=1).max()) if self._config.optimiser == "sgd" else 1.0
        return PaumHead(len(self._names), self._config.hidden, radius, self._seed)

    def _balanced(self, words: Array) -> Array:
        """Words from small files are repeated, so that a large file does not drown them."""
        sizes = np.bincount(self._sources[words])
        return np.repeat(
            words, np.minimum(np.sqrt(sizes.max() / sizes[self._sources[words]]).round(), _MAX_REPEATS).astype(int)
        )

    def _try(self, training: Array, development: Array, paum: Paum, board: Any) -> float:
        module, merit = self._new_module(), 0.0
        name = "IT={} LR={} PM={} NM={}".format(*paum)
        for iteration, loss in enumerate(
            train(module, self._triples, self._balanced(training), paum, self._config, self._seed), 1
        ):
            if board or iteration == paum.iterations:
                curves = {
                    "loss": loss,
                    "development_F": self._best_threshold(module, development)[1],
                    "development_P_at_1": self._first_right(module, development),
                }
                merit = curves["development_F"] + curves["development_P_at_1"] * bool(self._config.ranking)
                for curve, value in curves.items() if board else ():
                    board.add_scalar(f"{curve}/{name}", value, iteration)
        return merit

    def _margins(self, module: PaumHead, words: Array) -> tuple[Array, Array, Array]:
        word, rows = self._triples.rows(torch.from_numpy(words))
        with torch.no_grad():
            margins = torch.cat([module(self._triples.values[part]) for part in rows.split(1 << 16)])
        if not margins.isfinite().all():
            raise CbowError("Fitting diverged. Lower validator.learning_rate.")
        return word.numpy(), margins.numpy(), self._triples.labels[rows].numpy()

    def _first_right(self, module: PaumHead, words: Array) -> float:
        word, margins, labels = self._margins(module, words)
        order = np.lexsort((-margins, word))
        return float(np.mean(labels[order[np.unique(word, return_index=True)[1]]] > 0))

    def _best_threshold(self, module: PaumHead, words: Array) -> tuple[float, float]:
        """The margin with the best F, and that F. Judged negatives are preferred, since unlisted ones may be right."""
        _, margins, labels = self._margins(
            module, words[self._is_judged[words]] if self._is_judged[words].any() else words
        )
        order = np.argsort(-margins)
        margins, hits, misses = margins[order], np.cumsum(labels[order] > 0), np.cumsum(labels[order] < 0)
        share = self._config.positive_share
        weight = min(hits[-1] * (1 - share) / share / max(misses[-1], 1), 1)
        lower = np.r_[margins[1:], margins[-1] - 1]
        f = 2 * hits / np.maximum(hits + weight * misses + hits[-1], 1e-9) * (lower < margins)
        # The middle of the plateau carries over better than its noisy peak.
        good = np.flatnonzero(f >= 0.98 * f.max())
        best = good[len(good) // 2]
        return float(margins[best] + lower[best]) / 2, float(f.max())
