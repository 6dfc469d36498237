"""Fit the weights of the template scorer, and cross-validate them with and without each kind of evidence.

python -m benchmarks.fit_templates RUN GOLD_FOLDER [--encoder NAME] [--ablate] [--write]
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import brentq
from torch.nn import functional

import cbow_template
from cbow_template.evaluation import template_scores as gold_sets
from cbow_template.evaluation.measures import average_precision, spearman
from cbow_template.storage.atomic import read_json, write_json
from cbow_template.templates.finder import Finder
from cbow_template.templates.scorers import WEIGHTS, EvidenceScorer

FOLDS = 5
PENALTY = 1e-4
ANSWER_PENALTY = 0.15  # thirty probes say less than thousands of pairs
# Active against passive is a rule of grammar. The labelled pairs keep their slots in order, so cannot teach it.
# The probes accept any answer that holds a phrase, so cannot teach that fragments and extra words read badly.
FIXED = {"other_voice": -6.0, "fragment": -1.0, "extra_words": -0.3}
# Nearly every probe has one content word and no negation, so they cannot teach how these spoil longer answers.
ANSWER_EXTRAS = {"loose_word": -3.0, "negated": -4.0}
GROUPS = {
    "the template's own vector": ["model"],
    "the words' vectors": ["words", "meaning", "aligned_least", "aligned_most", "head", "same_head"],
    "WordNet's relations": [
        "synonym",
        "broader",
        "narrower",
        "similar",
        "opposite",
        "derived",
        "sibling",
        "thesaurus_and_model",
    ],
    "Moby's lists": ["listed"],
    "words listed with an antonym": ["opposed"],
    "coordination in one sentence": ["coordinated"],
    "prepositions and negation": ["same_preposition", "preposition", "one_preposition", "negated"],
    "a differing word that is no synonym": ["loose_word"],
    "slot fillers": ["x_fillers", "y_fillers", "trust"],
    "shared entity pairs": ["shared_pairs"],
    "voice": ["other_voice"],
    "an answer's prior": ["log_count", "name_share", "fragment", "extra_words"],
}


def minimise(loss, size):
    values = torch.zeros(size, requires_grad=True)
    optimiser = torch.optim.LBFGS([values], max_iter=200, line_search_fn="strong_wolfe")

    def step():
        optimiser.zero_grad()
        (total := loss(values)).backward()
        return total

    optimiser.step(step)
    return values.detach()


class Problem:
    """The features of every labelled pair, and of every candidate of every probe."""

    def __init__(self, finder: Finder, folder: Path):
        self.finder, self.scorer = finder, finder.scorer
        self.gold = {gold.kind: gold for gold in map(gold_sets.read_gold, sorted(folder.glob("*.tsv")))}
        probes = self.gold[gold_sets.PROBES].rows
        shapes = [finder.inventory.parse(row[0]) for row in probes]
        found, meaning, straight, _ = self.scorer.candidate_features(shapes, list(map(finder.excluded, shapes)), 10)
        self.names = list(meaning | straight)
        self.candidates, self.exists = self._stack(meaning | straight), torch.tensor(found >= 0)
        self.is_right = self.exists & torch.tensor(
            [
                [gold_sets.is_accepted(finder.inventory.text(t, shape.is_present), row[1]) for t in templates]
                for shape, row, templates in zip(shapes, probes, found.tolist(), strict=True)
            ]
        )
        self.pairs = {}
        for kind in (gold_sets.RATED, gold_sets.LABELLED):
            rows, first, second = gold_sets.parse_pairs(finder, self.gold[kind])
            meaning, straight, _ = self.scorer.pair_features(first, second)
            values = self.gold[kind].values[rows]
            # Pairs that share a template stay in one fold.
            folds = np.unique([shape.key for shape in first], return_inverse=True)[1] % FOLDS
            target = torch.tensor((values - values.min()) / np.ptp(values), dtype=torch.float32)
            self.pairs[kind] = np.array(rows), self._stack(meaning | straight)[:, 0], target, folds

    def _stack(self, features):
        zeros = np.zeros_like(features["model"])
        return torch.tensor(np.stack([features.get(name, zeros) for name in self.names], -1), dtype=torch.float32)

    def fit(self, held_out=-1, without=()):
        """Weights for judging a pair, then weights for ranking answers, which stay near the first."""
        is_free = torch.tensor([name not in without and name not in FIXED for name in self.names])
        fixed = torch.tensor([FIXED.get(name, 0.0) * (name not in without) for name in self.names])

        def pair_loss(values):
            weights, total = values[2:] * is_free, PENALTY * values[2:].square().sum()
            # Ratings get a scale and a bias of their own, since they only have to come out in order.
            for kind, scale, bias, share in [
                (gold_sets.LABELLED, 1, values[0], 1),
                (gold_sets.RATED, 0.3, values[1], 6),
            ]:
                _, features, target, folds = self.pairs[kind]
                logits = (features @ weights * scale + bias)[folds != held_out]
                total = total + share * functional.binary_cross_entropy_with_logits(logits, target[folds != held_out])
            return total

        found = minimise(pair_loss, len(self.names) + 2)
        pairs = found[2:] * is_free + fixed
        answers = pairs + torch.tensor([ANSWER_EXTRAS.get(name, 0.0) for name in self.names]) * is_free
        probes = torch.tensor(np.arange(len(self.exists)) % FOLDS != held_out) & self.is_right.any(1)
        spread = self.candidates[self.exists].std(0).clamp(min=0.05)

        def ranked(change):
            return (self.candidates @ (answers + change * is_free / spread)).masked_fill(~self.exists, -1e4)[probes]

        def answer_loss(change):
            right = ranked(change).masked_fill(~self.is_right[probes], -1e4)
            return (ranked(change).logsumexp(1) - right.logsumexp(1)).mean() + ANSWER_PENALTY * change.square().sum()

        change = minimise(answer_loss, len(self.names))
        # An answer's score should be its probability of being right, so the best three must average the right share.
        best = ranked(change).topk(3)
        share = self.is_right[probes].gather(1, best.indices).float().mean()
        answer_bias = brentq(lambda bias: (best.values + bias).sigmoid().mean() - share, -50, 50)
        return {
            part: {
                name: round(value, 4)
                for name, value in [*zip(self.names, weights.tolist(), strict=True), ("bias", bias)]
            }
            for part, weights, bias in [
                ("pairs", pairs, found[0].item()),
                ("answers", answers + change * is_free / spread, answer_bias),
            ]
        }

    def cross_validate(self, without=()):
        """Every row counts, and one with an unknown word scores lowest."""
        scores = {kind: np.full(len(self.gold[kind].rows), -np.inf) for kind in self.pairs}
        totals = dict.fromkeys((gold_sets.DIRECTION, gold_sets.PROBES), 0.0)
        for fold in range(FOLDS):
            self.scorer.weights = self.fit(fold, without)
            weights = torch.tensor([self.scorer.weights["pairs"][name] for name in self.names])
            for kind, (rows, features, _, folds) in self.pairs.items():
                scores[kind][rows[folds == fold]] = (features @ weights + self.scorer.weights["pairs"]["bias"])[
                    folds == fold
                ]
            for kind in totals:
                part = self.gold[kind]._replace(rows=self.gold[kind].rows[fold::FOLDS])
                totals[kind] += (
                    gold_sets.score_templates(self.finder, part).value * len(part.rows) / len(self.gold[kind].rows)
                )
        rated, labelled = ((scores[kind], self.gold[kind].values) for kind in scores)
        return [spearman(*rated), average_precision(*labelled), *totals.values()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("gold", type=Path)
    parser.add_argument("--encoder")
    parser.add_argument("--ablate", action="store_true")
    parser.add_argument("--write", action="store_true", help="replace the weights that the package ships")
    arguments = parser.parse_args()
    finder = cbow_template.load(arguments.run).finder(arguments.encoder)
    assert isinstance(finder.scorer, EvidenceScorer)
    problem = Problem(finder, arguments.gold)
    print("| Evidence | rated | labelled | direction | probes |\n|---|---|---|---|---|")
    rows = {"all": []} | ({f"without {name}": names for name, names in GROUPS.items()} if arguments.ablate else {})
    for name, without in rows.items():
        print(f"| {name} |", " | ".join(f"{value:.3f}" for value in problem.cross_validate(without)), "|")
    if arguments.write:
        write_json(WEIGHTS, read_json(WEIGHTS) | {"encoder" if arguments.encoder else "corpus": problem.fit()})


if __name__ == "__main__":
    main()
