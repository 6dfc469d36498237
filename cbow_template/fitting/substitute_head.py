"""One fitting job: from labelled files to a head, with scores on held-out folds."""

import logging
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import numpy as np
from torch.utils.tensorboard import SummaryWriter
from tqdm import tqdm

from ..config.paths import user_path
from ..config.schema import FitConfig, validate_fit
from ..errors import CbowError
from ..evaluation.gold_files import read_labelled
from ..evaluation.labelled_words import WordSet
from ..evaluation.measures import Score
from ..evaluation.substitute_scores import NO_PREDICTION, Prediction, score_words
from ..pretrained import masked_model
from ..run import Run
from ..storage.atomic import write_json
from ..storage.run_folder import new_run_name
from ..substitutes.examiner import Examiner, look_closer
from ..substitutes.head import Head, Validator
from .folds import group_of
from .problem import Example, Problem

log = logging.getLogger(__name__)


def fit(run: Run, config: FitConfig) -> tuple[Path, list[Score]]:
    validate_fit(config)
    folder = user_path(config.output_dir or new_run_name("head-"))
    if (folder / "head.json").exists() or (folder / "run.json").exists():
        raise CbowError(f"{folder} already holds a fitted head or a run. Choose another output_dir.")
    sets = read_sets(run, config)
    model = masked_model(config.encoder, run.store.language)
    examples = examine(Examiner(run.evidence), sets, config)
    problem = Problem(examples, config.validator, config.seed)
    held_out = fit_folds(problem, config)
    with closing(SummaryWriter(str(folder))) as board:
        validator = Validator(run.store.language.code, problem.fit(np.arange(len(examples)), None if model else board))
        if model:
            sets = [
                words._replace(items=words.items[:: -(-len(words.items) // config.encoder_items)]) for words in sets
            ]
            examples = examine(Examiner(run.evidence, model=model), sets, config, held_out or [validator.head])
            problem = Problem(examples, config.validator, config.seed)
            held_out = fit_folds(problem, config)
            validator.encoder, validator.second = model.name, problem.fit(np.arange(len(examples)), board)
    scores = score_folds(sets, examples, held_out)
    validator.fitted_on = [words.name for words in sets]
    write_json(folder / "head.json", validator.to_json())
    write_json(folder / "metrics.json", {"settings": asdict(config), "scores": list(map(asdict, scores))})
    return folder, scores


def read_sets(run: Run, config: FitConfig) -> list[WordSet]:
    sets = [data for data in read_labelled(config.data or [], "data") if isinstance(data, WordSet)]
    if not sets:
        raise CbowError("Name labelled substitutes with data=: a table of sentence, word, substitute and label.")
    if other := [words.name for words in sets if words.language != run.store.language]:
        raise CbowError(
            f"{other[0]} is in another language than this run, which has corpus.language={run.store.language.code}."
        )
    return sets


def examine(
    examiner: Examiner, sets: list[WordSet], config: FitConfig, first: list[Head] | None = None
) -> list[Example]:
    """With `first`, each word's candidates are chosen by the head that was fitted without it."""
    examples, reason = [], ""
    for source, words in enumerate(sets):
        for item in tqdm(words.items, desc=words.name, unit="item", delay=2, mininterval=1):
            group = group_of(item.lemma if config.split_by == "word" else item.query.sentence)
            try:
                table = examiner.examine(item.query._replace(candidates=item.query.candidates if item.labels else None))
            except CbowError as error:
                reason = f"{words.name}, {item.key}: {error}"
                continue
            if table.lemmas:
                if first:
                    table = look_closer(
                        table, first[group % len(first)].margins(table.names, table.values), not item.labels
                    )
                examples.append(Example(item, table, source, group))
    if not examples:
        raise CbowError(f"No labelled item can be used with this run. {reason}")
    if skipped := sum(len(words.items) for words in sets) - len(examples):
        log.info("%d items have no candidates, and count as unanswered. The last: %s", skipped, reason)
    return examples


def fit_folds(problem: Problem, config: FitConfig) -> list[Head]:
    folds = tqdm(range(config.folds), desc="Folds", delay=2)
    return [problem.fit(np.flatnonzero(problem.groups % config.folds != fold)) for fold in folds]


def held_out_predictions(examples: list[Example], heads: list[Head]) -> dict[int, Prediction]:
    """By the identity of each item."""
    return {
        id(item): Prediction.of(item, table, heads[group % len(heads)].margins(table.names, table.values))
        for item, table, _, group in examples
    }


def score_folds(sets: list[WordSet], examples: list[Example], heads: list[Head]) -> list[Score]:
    if not heads:
        return []
    found = held_out_predictions(examples, heads)
    scores = []
    for words in sets:
        predictions = [found.get(id(item), NO_PREDICTION) for item in words.items]
        # Fitting ranks no pooled candidates, and shows an encoder only the listed ones if a file lists any.
        is_listed, has_encoder = words.items[0].labels is not None, "first_margin" in examples[0].table.names
        unknown = ["P@1", "best", "oot"] * has_encoder if is_listed else ["GAP"]
        scores += [score for score in score_words(words, predictions) if score.measure not in unknown]
    return scores
