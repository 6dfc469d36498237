"""Measures over items, with bootstrap intervals."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array

_RESAMPLES = 500


@dataclass(frozen=True)
class Score:
    data: str
    measure: str
    value: float
    low: float  # the 95% interval
    high: float
    items: int
    unanswered: int = 0


def bootstrap(data: str, name: str, measure: Callable[..., float], *columns: Array, unanswered: int = 0) -> Score:
    size = len(columns[0])
    draws = np.random.default_rng(0).integers(size, size=(_RESAMPLES, size))
    low, high = np.percentile([measure(*(column[draw] for column in columns)) for draw in draws], [2.5, 97.5])
    return Score(data, name, float(measure(*columns)), float(low), float(high), size, unanswered)


def mean(values: Array) -> float:
    return float(np.mean(values))


def _ranks(values: Array) -> Array:
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[group]


def spearman(first: Array, second: Array) -> float:
    """Zero if either side is constant."""
    a, b = (ranks - ranks.mean() for ranks in map(_ranks, (first, second)))
    return float(a @ b / np.maximum(np.sqrt((a @ a) * (b @ b)), 1e-12))


def average_precision(scores: Array, is_positive: Array) -> float:
    """Tied scores are one step, so the order of the file earns nothing."""
    _, group, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    hits = np.bincount(group, is_positive)
    return float(hits @ (np.cumsum(hits) / np.cumsum(sizes)) / max(hits.sum(), 1))


def precision(accepted: Array, is_positive: Array) -> float:
    return float(np.sum(accepted & is_positive) / max(np.sum(accepted), 1))


def recall(accepted: Array, is_positive: Array) -> float:
    return precision(is_positive, accepted)


def f_measure(accepted: Array, is_positive: Array) -> float:
    return float(2 * np.sum(accepted & is_positive) / max(np.sum(accepted) + np.sum(is_positive), 1))
