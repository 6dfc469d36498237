"""Fit the weights of query expansion, and cross-validate them by collection, with and without each kind of evidence.

python -m benchmarks.fit_expansion RUNS COLLECTIONS [--encoder NAME] [--ablate] [--write]

COLLECTIONS holds folders in BEIR's layout, and RUNS holds a run of the same name for each.
"""

import argparse
from pathlib import Path

import numpy as np

import cbow_template
from cbow_template.evaluation.beir import read_judged
from cbow_template.evaluation.bm25 import Engine
from cbow_template.evaluation.retrieval import NDCG, RECALL, expanded_scores, measure
from cbow_template.fitting.relevance_weights import Ranked, fit
from cbow_template.search.engines import Term
from cbow_template.search.expander import WEIGHTS
from cbow_template.search.own_words import parse
from cbow_template.storage.folders import read_json, write_json

from . import unused_sources
from .measure import print_header, print_row

GROUPS = {
    "similar documents": ["smoothed", "neighbours"],
    "the best sentences": ["answer"],
    "the first sentence": ["title"],
    "latent topics": ["topic"],
}


class Case:
    """A collection whose queries are examined once, for any number of weights."""

    def __init__(self, run, folder, encoder):
        self.run, self.judged = run, read_judged(folder)
        self.engine = Engine(self.judged.documents, run.store.language)
        self.expander = run.expander(encoder)
        self.queries = [parse(text, run.collection) for text in self.judged.queries.values()]
        self.examined = list(map(self.expander.examine, self.queries))
        # A run keeps the documents in order, but leaves out empty ones and cuts long ones.
        ids = np.array([key for key, text in self.judged.documents.items() if text.strip()])
        if len(ids) != len(run.store.documents) - 1:
            raise SystemExit(f"{run.path} was not trained on {folder / 'corpus.jsonl'} alone.")
        self.ids = ids[run.store.documents.searchsorted(run.collection.starts, "right") - 1]

    def ranked(self, names):
        found = []
        for grades, examined in zip(self.judged.grades.values(), self.examined, strict=True):
            if examined:
                best = np.sort(np.maximum(list(grades.values()), 0))[::-1][:10]
                gains = np.array([max(grades.get(key, 0), 0) for key in self.ids[examined.candidates.documents]])
                table = np.stack([examined.features[name] for name in names], 1)
                found.append(Ranked(table, gains / (best @ (1 / np.log2(np.arange(len(best)) + 2)))))
        return found

    def score(self, expansions):
        return measure(self.judged, (self.engine.ranking(expanded_scores(self.engine, terms)) for terms in expansions))

    def expand(self, weights):
        return [self.expander.terms(*pair, weights) for pair in zip(self.queries, self.examined, strict=True)]


def fitted(tables, names):
    return dict(zip(names, fit(tables).round(2).tolist(), strict=True))


def held_out(cases, names):
    """Each collection's expansions, by weights fitted to the other collections."""
    tables = [case.ranked(names) for case in cases]
    return [case.expand(fitted(tables[:i] + tables[i + 1 :], names)) for i, case in enumerate(cases)]


def report(name, cases, expansions):
    scores = [case.score(terms) for case, terms in zip(cases, expansions, strict=True)]
    ndcg, recall = ([float(score[kind].mean()) for score in scores] for kind in (NDCG, RECALL))
    print_row(name, *ndcg, float(np.mean(ndcg)), float(np.mean(recall)))


def ablate(cases, names, expanded):
    def changed(change):
        return [
            [change(case, query, terms) for query, terms in zip(case.queries, expansions, strict=True)]
            for case, expansions in zip(cases, expanded, strict=True)
        ]

    report("its own words, with their first weights", cases, changed(lambda _, query, __: query.words))
    report(
        "without the documents' terms",
        cases,
        changed(lambda _, __, terms: [t for t in terms if t.source != "documents"]),
    )
    for case in cases:
        case.expander.glossary = None
    report("without acronyms, aliases and spellings", cases, held_out(cases, names))
    for case in cases:
        case.expander.glossary = case.run.glossary
    for group, left_out in GROUPS.items():
        report(f"ranked without {group}", cases, held_out(cases, [name for name in names if name not in left_out]))
    for case in cases:
        unused_sources.add_model_evidence(case.run, case.queries, case.examined)
    report("ranked with the trained word vectors too", cases, held_out(cases, [*names, "model"]))
    for name, source in unused_sources.TERMS.items():
        report(f"with {name}", cases, changed(lambda case, query, terms, add=source: [*terms, *add(case.run, query)]))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runs", type=Path)
    parser.add_argument("collections", type=Path)
    parser.add_argument("--encoder")
    parser.add_argument("--ablate", action="store_true")
    parser.add_argument("--write", action="store_true", help="replace the weights that ship")
    given = parser.parse_args()
    folders = sorted(path.parent for path in given.collections.glob("*/qrels"))
    cases = [Case(cbow_template.load(given.runs / folder.name), folder, given.encoder) for folder in folders]
    names = list(next(filter(None, cases[0].examined)).features)

    print_header("Query", *(folder.name for folder in folders), f"Mean {NDCG}", f"Mean {RECALL}")
    report("as typed", cases, [[[Term(query.text, 1, "query")] for query in case.queries] for case in cases])
    report("expanded", cases, expanded := held_out(cases, names))
    if given.ablate:
        ablate(cases, names, expanded)
    weights = fitted([case.ranked(names) for case in cases], names)
    print(f"\nFitted to all: {weights}")
    if given.write:
        write_json(WEIGHTS, read_json(WEIGHTS) | {"with encoder" if given.encoder else "alone": weights})


if __name__ == "__main__":
    main()
