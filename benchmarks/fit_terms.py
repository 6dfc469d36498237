"""Fit the weights of `synonyms` for one language, and print their scores on held-out folds.

python benchmarks/fit_terms.py wikipedia-en=runs/en covidqa=runs/covidqa ...

Each argument names a collection of data/term-pairs.tsv and a default run of it.
"""

import sys
from pathlib import Path

import numpy as np

import cbow_template
from cbow_template.fitting.term_heads import fit_heads, read_labelled
from cbow_template.storage.folders import write_json
from cbow_template.terms.features import examine
from cbow_template.terms.scorer import weights_file

LABELS = Path(__file__).parent.parent / "data" / "term-pairs.tsv"


def fit(tables, language):
    data, heads = read_labelled(LABELS, tables), {}
    for link, head, scores in fit_heads(data):
        heads[link.name.lower()], labels = head.to_json(), data.labels[data.links == link]
        print(f"{link.name.lower():9} {len(labels):5} pairs, {labels.mean():.0%} right.", end="")
        for low, high in [(0, 0.2), (0.2, 0.5), (0.5, 0.8), (0.8, 0.9), (0.9, 0.95), (0.95, 1.01)]:
            chosen = labels[(low <= scores) & (scores < high)]
            print(f"  from {low}: {chosen.sum()}/{len(chosen)}", end="")
        print(f"  log loss {-np.log(np.where(labels, scores, 1 - scores)).mean():.3f}")
    write_json(weights_file(language), {"fitted_on": list(tables), "heads": heads})


if __name__ == "__main__":
    runs = {name: cbow_template.load(path) for name, path in (argument.split("=", 1) for argument in sys.argv[1:])}
    (language,) = {run.store.language for run in runs.values()}
    fit({name: examine(run.lexicon, run.index) for name, run in runs.items()}, language)
