"""Fit the judge of whole rewrites: logistic regression on labelled sentences."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..arrays.head import Head
from ..arrays.vectors import sigmoid
from ..evaluation.template_scores import parse_label
from ..rewriting.paraphraser import Paraphraser
from ..text.tables import read_table
from .folds import group_of

COLUMNS = ("sentence", "rewrite", "label")
_PENALTY, _NEWTON_STEPS = 1.5, 12


class Judged(NamedTuple):
    """The labelled rewrites that the runs propose."""

    pairs: list[tuple[str, str]]
    names: list[str]
    values: Array
    labels: Array

    def folds(self, count: int) -> Array:
        """No sentence is in two."""
        return np.array([group_of(sentence) % count for sentence, _ in self.pairs])


def read_labels(path: Path) -> dict[str, dict[str, int]]:
    labels: dict[str, dict[str, int]] = defaultdict(dict)
    for number, (sentence, rewrite, label) in read_table(path, COLUMNS):
        labels[sentence][rewrite] = parse_label(label, f"{path}, line {number}")
    return labels


def describe_labelled(paraphrasers: list[Paraphraser], labels: dict[str, dict[str, int]]) -> Judged:
    """Runs of several sizes each describe the same rewrites, so that a score means the same on any."""
    pairs: list[tuple[str, str]] = []
    tables = []
    for paraphraser in paraphrasers:
        rows = paraphraser.proposer.propose(list(map(paraphraser.analyser.read, labels)))
        found = {
            (sentence, text): row[text]
            for sentence, row in zip(labels, rows, strict=True)
            for text in row
            if text in labels[sentence]
        }
        features = paraphraser.judge.describe(list(found.values()))
        pairs += found
        tables.append(np.array(list(features.values()), np.float32).T)
    return Judged(
        pairs, list(features), np.vstack(tables), np.array([labels[sentence][text] for sentence, text in pairs])
    )


def fit_judge(names: list[str], values: Array, labels: Array) -> Head:
    inputs = np.c_[values, np.ones(len(values))]
    weights, penalty = np.zeros(inputs.shape[1]), _PENALTY * np.eye(inputs.shape[1])
    for _ in range(_NEWTON_STEPS):
        predicted = sigmoid(inputs @ weights)
        curvature = (inputs.T * predicted * (1 - predicted)) @ inputs + penalty
        weights -= np.linalg.solve(curvature, inputs.T @ (predicted - labels) + penalty @ weights)
    none = np.zeros(0)
    return Head(
        features=names,
        mean=np.zeros(len(names)),
        scale=np.ones(len(names)),
        linear=weights[:-1],
        hidden=none.reshape(0, len(names)),
        hidden_bias=none,
        output=none,
        bias=float(weights[-1]),
    )


def held_out_scores(judged: Judged, folds: int = 5) -> Array:
    scores, fold = np.zeros(len(judged.labels)), judged.folds(folds)
    for is_held in (fold == number for number in range(folds)):
        head = fit_judge(judged.names, judged.values[~is_held], judged.labels[~is_held])
        scores[is_held] = sigmoid(head.margins(judged.names, judged.values[is_held]))
    return scores
