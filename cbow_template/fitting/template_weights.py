"""One fitting job: from a language's labels to the weights of its template scorer, with scores on held-out folds."""

import logging
from collections.abc import Callable
from itertools import compress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from .. import pretrained
from ..arrays import Array
from ..arrays.head import Head
from ..arrays.vectors import sigmoid
from ..errors import CbowError
from ..evaluation.gold_files import read_labelled
from ..evaluation.measures import Score
from ..evaluation.template_scores import TRAPS, Gold, parse_all, read_gold
from ..run import Run
from ..storage.atomic import read_json
from ..storage.folders import Folder, FolderWriter, new_folder
from ..templates.features import Features, stacked
from ..templates.finder import Finder
from ..templates.inventory import Inventory
from ..templates.scorers import EvidenceScorer
from ..templates.second_look import HOPELESS, Claim, Measure, SecondLook, by_encoder, by_entailment
from ..templates.weights import Weights
from .folds import group_of
from .lemma_vectors import lemma_vectors
from .logistic import fit_logistic
from .template_labels import UNKNOWN, Pair, Source, labelled_pairs, without_traps
from .template_problem import FOLDS, TemplateProblem
from .template_report import held_out_scores, public_scores
from .template_vectors import PRETRAINED

log = logging.getLogger(__name__)

_SECOND_LOOK_HIDDEN = 8
_TAUGHT_PER_QUERY, _TAUGHT_FROM, _TAUGHT_UNTIL = 3, 0.3, 0.9  # the teacher's time goes where the scorer is unsure


def fit_templates(runs: list[Run], gold_paths: list[str] | None, output: Path, seed: int = 0) -> list[Score]:
    """The first run should be the largest. The others teach the head how far to trust a small corpus."""
    inventories, language = [run.inventory for run in runs], runs[0].store.language
    if other := [run.path for run in runs if run.store.language != language or run.config.model.scorer != "evidence"]:
        raise CbowError(f"{other[0]} must have corpus.language={language.code} and model.scorer=evidence.")
    gold = [data for data in read_labelled(gold_paths, "--gold") if isinstance(data, Gold)] if gold_paths else []
    output.mkdir(parents=True, exist_ok=True)
    recipe = read_json(labels_folder(inventories[0]) / "recipe.json")
    problem = read_problem(inventories, gold, seed)
    encoder = pretrained.sentence_encoder(language.sentence_encoder, language)
    teacher = pretrained.verifier(recipe["teacher"], language)
    assert encoder and teacher
    measures = {"encoder": by_encoder(encoder, inventories[0]), "verifier": by_entailment(teacher, language)}
    margins = problem.held_out_margins(problem.table)
    looks = {kind: _Look(problem, margins, measure, recipe["second_look_pairs"]) for kind, measure in measures.items()}

    if recipe["taught_pairs"]:
        verifier = SecondLook(measures["verifier"], looks["verifier"].fit(problem, margins))
        taught = _taught(problem, inventories[0], verifier, recipe["taught_pairs"])
        problem = problem.with_more(without_traps(taught, _with_own_traps(gold, inventories[0]), inventories[0]))
        margins = problem.held_out_margins(problem.table)

    fitted_on: dict[str, Any] = {
        "pairs": {source.name.lower(): int(np.sum(problem.sources == source)) for source in Source},
        "public_sets": [data.name for data in gold if data.kind != TRAPS and len(data.values)],
        "tokens_of_runs": [run.store.token_count for run in runs],
        "lemma_encoder": recipe["lemma_encoder"],
        "teacher": recipe["teacher"],
        "sentence_encoder": language.sentence_encoder,
    }
    heads = {kind: look.fit(problem, margins) for kind, look in looks.items()}
    Weights(problem.fit_embedding(), problem.fit_head(problem.table), heads, fitted_on).write(output)
    scores = held_out_scores(problem, problem.table, margins, [run.store.token_count for run in runs])
    for kind, look in looks.items():
        scores += public_scores(problem, look.held_out(problem, margins), f" with the {kind}")
    return scores


def labels_folder(inventory: Inventory) -> Path:
    return inventory.lexicon.language.weights.with_name("labels")


def _with_own_traps(gold: list[Gold], inventory: Inventory) -> list[Gold]:
    return [*gold, read_gold(labels_folder(inventory) / "traps.tsv")]


def read_problem(inventories: list[Inventory], gold: list[Gold], seed: int) -> TemplateProblem:
    folder = labels_folder(inventories[0])
    pairs = labelled_pairs(folder, _with_own_traps(gold, inventories[0]), inventories[0])
    lemmas, vectors = lemma_vectors(inventories[0], read_json(folder / "recipe.json")["lemma_encoder"], PRETRAINED)
    return TemplateProblem(inventories, pairs, lemmas, vectors, seed)


class _Look:
    """A pretrained model's evidence on a sample of the labelled pairs, and on all of the public ones."""

    def __init__(self, problem: TemplateProblem, margins: Array, measure: Measure, size: int) -> None:
        first = problem.by_pair(problem.table, margins)
        # An answer is shown in its likelier facing.
        is_swapped = (problem.sources == Source.ANSWERS) & (first[1] > first[0])
        draws = np.array([group_of(pair.first + pair.second) for pair in problem.pairs])
        is_chosen = problem.sources >= Source.LABELLED
        for source, share in [(Source.ANSWERS, 0.7), (Source.FAMILIES, 0.3)]:
            own = np.flatnonzero(problem.sources == source)
            is_chosen[own[np.argsort(draws[own])[: int(share * size)]]] = True
        pairs, facings = np.arange(len(draws)), is_swapped.astype(int)
        is_chosen &= (sigmoid(first[facings, pairs]) >= HOPELESS) & ~np.isnan(problem.targets[pairs, facings])
        self._pairs, self._facings = pairs[is_chosen], facings[is_chosen]
        claims = (
            Claim(pair.first, pair.second, swapped) for pair, swapped in zip(problem.pairs, is_swapped, strict=True)
        )
        log.info("A pretrained model is reading %d pairs.", len(self._pairs))
        self._evidence = measure(list(compress(claims, is_chosen)))

    def _features(self, problem: TemplateProblem, margins: Array) -> Features:
        return {"first_look": problem.by_pair(problem.table, margins)[self._facings, self._pairs]} | self._evidence

    def fit(self, problem: TemplateProblem, margins: Array, held_out: int = -1) -> Head:
        features, used = self._features(problem, margins), problem.folds[self._pairs] != held_out
        return fit_logistic(
            names=list(features),
            values=stacked(features)[used],
            targets=problem.targets[self._pairs, self._facings][used],
            weights=np.ones(used.sum()),
            sources=problem.sources[self._pairs][used],
            hidden=_SECOND_LOOK_HIDDEN,
            seed=problem.seed,
        )

    def held_out(self, problem: TemplateProblem, margins: Array) -> Array:
        """As `TemplateProblem.by_pair`, after the second look."""
        found, features = problem.by_pair(problem.table, margins), self._features(problem, margins)
        for fold in range(FOLDS):
            own = problem.folds[self._pairs] == fold
            again = self.fit(problem, margins, fold).margins(list(features), stacked(features)[own])
            found[self._facings[own], self._pairs[own]] = again
        return found


def _taught(problem: TemplateProblem, inventory: Inventory, verifier: SecondLook, count: int) -> list[Pair]:
    """Answers that have no label yet, with the teacher's verdict, calibrated on those that have."""
    weights = Weights(problem.fit_embedding(), problem.fit_head(problem.table), {}, {})
    known = {frozenset(pair[:2]) for pair in problem.pairs}
    claims, scores = [], []
    with TemporaryDirectory() as scratch:

        def derive(name: str, _: int, write: Callable[[FolderWriter], None]) -> Folder:
            with new_folder(Path(scratch, name)) as out:
                write(out)
            return Folder(Path(scratch, name))

        finder = Finder(inventory, EvidenceScorer(inventory, weights, derive))
        texts = list(map(inventory.text, np.flatnonzero(inventory.is_finite)[: 2 * count].tolist()))
        queries = {text: shape for text, shape in zip(texts, parse_all(finder, texts), strict=True) if shape}
        for text, answers in zip(queries, finder.nearest(list(queries.values()), 10), strict=True):
            unsure = (a for a in answers if _TAUGHT_FROM < a.score < _TAUGHT_UNTIL and not a.swapped)
            for answer in [a for a in unsure if frozenset((text, a.text)) not in known][:_TAUGHT_PER_QUERY]:
                known.add(frozenset((text, answer.text)))
                claims.append(Claim(text, answer.text, is_swapped=False))
                scores.append(answer.score)
    log.info("The teacher is labelling %d pairs.", len(claims[:count]))
    verdicts = verifier.rescore(claims[:count], scores[:count])
    return [
        Pair(claim.first, claim.second, verdict, UNKNOWN, Source.TEACHER, group_of(claim.first))
        for claim, verdict in zip(claims, verdicts, strict=False)
    ]
