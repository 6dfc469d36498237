"""Scores of the template scorer on the pairs that each fold left out."""

import numpy as np

from ..arrays import Array
from ..arrays.vectors import sigmoid
from ..evaluation.measures import Score, average_precision, bootstrap, mean, spearman
from .template_labels import Source
from .template_problem import Table, TemplateProblem

_BINS = 10
_SURE = 0.9


def calibration_error(probabilities: Array, targets: Array) -> float:
    """The mean distance between a score and the share of right answers in its tenth of the scale."""
    bins = np.minimum(probabilities * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, probabilities - targets)).sum() / len(bins))


def public_scores(problem: TemplateProblem, margins: Array, suffix: str = "") -> list[Score]:
    """`margins` are those of `TemplateProblem.by_pair`. A pair with an unknown word scores lowest."""
    measures = [(Source.RATED, "Spearman", spearman), (Source.LABELLED, "average precision", average_precision)]
    return [
        bootstrap(f"{source.name.lower()} pairs{suffix}", name, measure, margins[0, own], problem.targets[own, 0])
        for source, name, measure in measures
        if (own := problem.sources == source).any()
    ]


def held_out_scores(problem: TemplateProblem, table: Table, margins: Array, tokens: list[int]) -> list[Score]:
    """A pair counts in its likelier facing, as `nearest` shows it."""
    scores = public_scores(problem, problem.by_pair(table, margins))
    best, targets = margins.max(0), problem.targets[table.pair, margins.argmax(0)]
    is_answer, is_family = (problem.sources[table.pair] == source for source in (Source.ANSWERS, Source.FAMILIES))
    is_clear, is_first = np.isin(targets, (0, 1)), table.run == 0
    has_new_lemma = table.values[0, :, table.names.index("word_experience")] == 0
    for name, own in [
        ("answers", is_answer & is_first),
        ("answers with a lemma that no label holds", is_answer & is_first & has_new_lemma),
        ("families", is_family & is_first),
    ]:
        if (clear := own & is_clear).any():
            scores.append(bootstrap(name, "average precision", average_precision, best[clear], targets[clear]))
        if (sure := own & ~np.isnan(targets) & (sigmoid(best) > _SURE)).any():
            scores.append(bootstrap(name, f"right above {_SURE}", mean, targets[sure] == 1))
    for run, size in enumerate(tokens):
        if (own := is_answer & (table.run == run) & ~np.isnan(targets)).any():
            name = f"answers, {size / 1e6:.1f}M tokens"
            scores.append(bootstrap(name, "calibration error", calibration_error, sigmoid(best[own]), targets[own]))
    return scores
