"""BM25 on judged queries, with and without expansion."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import ir_measures
import numpy as np
from tqdm import tqdm

from ..arrays import Array
from ..errors import CbowError
from ..languages import detect
from ..run import Run
from ..search.engines import Expansion
from .beir import Judged
from .bm25 import DEPTH, Engine
from .measures import bootstrap, mean
from .synonym_graph import SynonymGraph

log = logging.getLogger(__name__)

NDCG, RECALL = "nDCG@10", f"recall@{DEPTH}"
BASELINE, EXPAND = "BM25", "expand"
_MEASURES = {ir_measures.nDCG @ 10: NDCG, ir_measures.R @ DEPTH: RECALL}
_SHOWN = 5

Ranking = dict[str, float]  # the scores of the best documents
Measured = dict[str, Array]  # for each measure, its value for each query


@dataclass(frozen=True)
class Result:
    measure: str
    system: str
    value: float
    gain: float  # over the baseline
    low: float  # the gain's 95% interval, from a bootstrap of the queries
    high: float
    better: int  # queries
    worse: int


class Change(NamedTuple):
    before: float
    after: float
    query: str


class Report(NamedTuple):
    results: list[Result]
    gained: list[Change]  # by expansion, in nDCG
    lost: list[Change]


def evaluate_search(run: Run, judged: Judged, encoder: str | None = None) -> Report:
    language, queries = run.store.language, list(judged.queries.values())
    if (found := detect(" ".join(queries))) is not language:
        raise CbowError(f"The queries are in {found.name}, but this run has corpus.language={language.code}.")
    expansions = run.expand_batch(queries, encoder)
    engine = Engine(judged.documents, language)
    synonyms = SynonymGraph(synonym_rules(run), engine)
    systems = {
        BASELINE: (engine.scores(engine.as_typed(query)) for query in queries),
        "RM3": (engine.scores(engine.rm3(query)) for query in queries),
        "synonym file": map(synonyms.scores, queries),
        EXPAND: (expanded_scores(engine, expansion) for expansion in expansions),
    }
    measured = {
        system: measure(judged, map(engine.ranking, tqdm(scores, system, len(queries), delay=2, leave=False)))
        for system, scores in systems.items()
    }
    changes = sorted(
        map(Change, measured[BASELINE][NDCG].tolist(), measured[EXPAND][NDCG].tolist(), queries),
        key=lambda change: change.before - change.after,
    )
    return Report(
        results=compare(measured),
        gained=[change for change in changes[:_SHOWN] if change.after > change.before],
        lost=[change for change in changes[::-1][:_SHOWN] if change.after < change.before],
    )


def synonym_rules(run: Run) -> list[str]:
    """The lines of the default synonym file. Expansion works even for a run that has none."""
    with TemporaryDirectory() as scratch:
        try:
            run.export("solr", file := Path(scratch, "synonyms.txt"))
        except CbowError as error:
            log.warning("The synonym file is taken as empty. %s", error)
            return []
        return file.read_text("utf-8").split("\n")


def expanded_scores(engine: Engine, expansion: Expansion | CbowError) -> Array:
    """A query that was refused finds nothing."""
    return engine.scores(engine.weights([] if isinstance(expansion, CbowError) else expansion))


def measure(judged: Judged, rankings: Iterable[Ranking]) -> Measured:
    """The rankings are in the order of the queries."""
    places = {key: place for place, key in enumerate(judged.queries)}
    found = {key: ranking for key, ranking in zip(places, rankings, strict=True) if ranking}
    values = {name: np.zeros(len(places)) for name in _MEASURES.values()}
    for metric in ir_measures.pytrec_eval.iter_calc(list(_MEASURES), judged.grades, found):
        values[_MEASURES[metric.measure]][places[metric.query_id]] = metric.value
    return values


def compare(measured: Mapping[str, Measured]) -> list[Result]:
    results = []
    for name in _MEASURES.values():
        for system, values in measured.items():
            gains = values[name] - measured[BASELINE][name]
            gain = bootstrap(system, name, mean, gains)
            better, worse = int(np.sum(gains > 1e-9)), int(np.sum(gains < -1e-9))
            results.append(Result(name, system, mean(values[name]), gain.value, gain.low, gain.high, better, worse))
    return results
