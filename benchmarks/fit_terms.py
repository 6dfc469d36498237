"""Fit the weights of `synonyms` for one language, and print their scores on held-out folds.

python -m benchmarks.fit_terms wikipedia-en=runs/en covidqa=runs/covidqa ...

Each argument names a collection of data/term-pairs.tsv and a default run of it.
"""

from argparse import ArgumentParser
from itertools import pairwise
from pathlib import Path

import numpy as np

import cbow_template
from cbow_template import pretrained
from cbow_template.fitting.term_heads import fit_heads, fit_with_folds, read_labelled
from cbow_template.storage.folders import write_json
from cbow_template.terms.features import examine
from cbow_template.terms.kinds import MIN_SCORE, Link
from cbow_template.terms.scorer import weights_file
from cbow_template.terms.verifying import WEIGHTS, verifier_features

LABELS = Path(__file__).parent.parent / "data" / "term-pairs.tsv"


def report(name, scores, labels):
    bins = [(low, labels[(low <= scores) & (scores < high)]) for low, high in pairwise([0, 0.2, 0.5, 0.8, 0.9, 1.01])]
    loss = -np.log(np.where(labels, scores, 1 - scores)).mean()
    print(f"{name:9} log loss {loss:.3f}", *(f"  from {low}: {found.sum()}/{len(found)} right" for low, found in bins))


def fit(tables, language, verifier=None):
    data, heads = read_labelled(LABELS, tables), {}
    for link, head, scores in fit_heads(data):
        heads[link.name.lower()], labels = head.to_json(), data.labels[data.links == link]
        report(link.name.lower(), scores, labels)
        if verifier and link == Link.SYNONYM:
            pairs = [pair[1:] for pair, kind in zip(data.pairs, data.links, strict=True) if kind == link]
            shown = np.flatnonzero(scores >= MIN_SCORE)
            features = verifier_features(verifier, [pairs[row] for row in shown], scores[shown])
            head, verified = fit_with_folds(features, labels[shown], penalty=1.0)
            report("shown", scores[shown], labels[shown])
            report("verified", verified, labels[shown])
            write_json(WEIGHTS, head.to_json())
    write_json(weights_file(language), {"fitted_on": list(tables), "heads": heads})


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", metavar="COLLECTION=RUN")
    parser.add_argument("--verifier", help="fit the weight of an entailment model's opinion too")
    arguments = parser.parse_args()
    runs = {name: cbow_template.load(path) for name, path in (run.split("=", 1) for run in arguments.runs)}
    (language,) = {run.store.language for run in runs.values()}
    tables = {name: examine(run.lexicon, run.index) for name, run in runs.items()}
    fit(tables, language, pretrained.verifier(arguments.verifier, language))
