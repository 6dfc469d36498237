"""Every score that a run has data for."""

import logging
from dataclasses import asdict
from typing import Any

from tqdm import tqdm

from ..config.paths import bundled, gensim_data, user_path
from ..config.schema import EvaluateConfig
from ..errors import CbowError
from ..languages import Language, detect
from ..pretrained import by_kind
from ..run import Run
from ..storage.atomic import write_json
from ..substitutes.substituter import Substituter
from ..text.files import extension, matching_files
from .gold_files import read_labelled
from .labelled_words import WordSet, read_answers, read_votes
from .measures import Score
from .substitute_scores import NO_PREDICTION, Prediction, score_words, semeval_scores
from .template_scores import Gold, parse_all, read_gold, score_templates
from .vector_scores import score_analogies, score_word_pairs

log = logging.getLogger(__name__)


def _own_probes(run: Run) -> list[Gold]:
    gold = read_gold(bundled("data") / "probes.tsv")._replace(name="built-in probes")
    return [gold] if _language(gold) is run.store.language else []


def probes(run: Run, count: int) -> list[str]:
    """Queries to show: the first built-in ones that the run can answer, or its own frequent templates."""
    texts = [row[0] for gold in _own_probes(run) for row in gold.rows]
    known = [text for text, shape in zip(texts, parse_all(run.finder(None), texts), strict=True) if shape]
    return known[:count] or run.sample_templates(count)


def evaluate(run: Run, config: EvaluateConfig) -> list[Score]:
    for_templates, for_words = by_kind(config.encoder)
    given = read_labelled(config.gold, "gold") if config.gold is not None else []
    suited = [data for data in given if _language(data) == run.store.language]
    if given and not suited:
        raise CbowError(
            f"The gold data is in another language than this run, which has corpus.language={run.store.language.code}."
        )
    if for_words and not any(isinstance(data, WordSet) for data in suited):
        raise CbowError(
            f"{for_words} is a masked language model, and gold= names no labelled substitutes to use it on."
        )
    scores = []
    for data in [*_own_probes(run), *suited]:
        if isinstance(data, Gold):
            scores += score_templates(run.finder(for_templates, config.verifier), data)
        else:
            scores += score_words(data, predict(run.substituter(for_words, config.preset, config.head), data))

    words, vectors = run.word_vectors()
    tests = [
        ("word_pairs", score_word_pairs, ["wordsim353.tsv", "simlex999.txt"]),
        ("analogies", score_analogies, ["questions-words.txt"]),
    ]
    for key, score, defaults in tests:
        if (patterns := getattr(config, key)) is not None:
            files = matching_files(patterns, key)
        else:
            files = list(map(gensim_data, defaults)) if _own_probes(run) else []  # they are in the probes' language
        scores += [found for file in files for found in score(words, vectors, file)]
    return scores


def _language(data: Gold | WordSet) -> Language:
    if isinstance(data, WordSet):
        return data.language
    return detect("".join(row[0] for row in data.rows))


def predict(substituter: Substituter, words: WordSet) -> list[Prediction]:
    predictions = []
    for item in tqdm(words.items, desc=words.name, unit="item", delay=2, leave=False):
        try:
            predictions.append(Prediction.of(item, *substituter.judge(item.query)))
        except CbowError:
            predictions.append(NO_PREDICTION)
    return predictions


def score_answer_files(config: EvaluateConfig) -> list[Score]:
    """Another system's answers, as the official SemEval scorer would score them."""
    golds = [file for file in matching_files(config.gold or [], "gold") if extension(file) == ".gold"]
    if len(golds) != 1 or not (gold := read_votes(golds[0])):
        raise CbowError("answers= needs gold= to name one SemEval .gold file.")
    scores = []
    for file in matching_files(config.answers, "answers"):
        if extension(file) not in (".best", ".oot"):
            raise CbowError(f"{file} must end in .best or .oot, which says how it is scored.")
        answers = read_answers(file)
        scores += semeval_scores(
            file.name, list(gold.values()), [answers.get(key, []) for key in gold], extension(file)[1:]
        )
    return scores


def write(scores: list[Any], run: Run, config: EvaluateConfig) -> None:
    path = user_path(config.output) if config.output else run.path / "evaluation.json"
    try:
        write_json(path, {"settings": asdict(config), "scores": list(map(asdict, scores))})
    except OSError as error:
        raise CbowError(f"Cannot write {path} ({error.strerror}). Name another file with output=.") from None
    log.info("Wrote %s", path)
