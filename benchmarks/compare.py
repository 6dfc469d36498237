"""gensim, the paper's model, a sentence transformer and ours, on public pairs of templates.

python -m benchmarks.compare RUN PAPER_RUN GOLD_FOLDER WORK

The other methods are cosines. Ours is fitted, so its row is cross-validated.
"""

import argparse
from pathlib import Path

import numpy as np

import cbow_template
from benchmarks import peers
from benchmarks.measure import print_header, print_row
from cbow_template import languages
from cbow_template.arrays.matrices import whitening
from cbow_template.arrays.vectors import unit
from cbow_template.evaluation.template_scores import LABELLED, RATED, read_gold, score_templates
from cbow_template.fitting.template_report import public_scores
from cbow_template.fitting.template_weights import read_problem
from cbow_template.pretrained import sentence_encoder
from cbow_template.templates.finder import Finder
from cbow_template.templates.scorers import CosineScorer

ENCODER = languages.load("en").sentence_encoder


def cosine_finder(run, embed_texts):
    inventory = run.inventory
    texts = [inventory.text(template) for template in range(len(inventory))]

    def embed(shapes):
        return embed_texts([" ".join(word.text for word in shape.words) for shape in shapes])

    return Finder(inventory, CosineScorer(embed, lambda: unit(embed_texts(texts))))


def mean_finder(run, words, vectors):
    ids = {word: index for index, word in enumerate(words)}

    def embed_texts(texts):
        rows = ([ids[word] for word in text.split() if word in ids] for text in texts)
        return np.array([vectors[own].sum(0) / max(len(own), 1) for own in rows])

    return cosine_finder(run, embed_texts)


def averaged(run, keyed):
    """Whitened as our own vectors are: over the inventory's templates."""
    rows = ([word for word in run.inventory.text(t).split() if word in keyed] for t in range(len(run.inventory)))
    means = np.array([keyed[words].mean(0) for words in rows if words])
    mean, axes = whitening(means, np.ones(len(means)))
    variants = {"mean of words": keyed.vectors, "whitened": (keyed.vectors - mean) @ axes}
    return {name: mean_finder(run, keyed.index_to_key, vectors) for name, vectors in variants.items()}


def cross_validated(run, gold):
    problem = read_problem([run.inventory], gold, seed=0)
    margins = problem.by_pair(problem.table, problem.held_out_margins(problem.table))
    return [score.value for score in public_scores(problem, margins)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("run", "paper_run", "gold", "work"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    run = cbow_template.load(arguments.run)
    keyed, _ = peers.kept_gensim(run.store, arguments.work, sg=1)
    finders = {f"gensim skip-gram, {variant}": finder for variant, finder in averaged(run, keyed).items()}
    finders["model=paper"] = mean_finder(run, *cbow_template.load(arguments.paper_run).word_vectors())
    finders[Path(ENCODER).name] = cosine_finder(run, sentence_encoder(ENCODER, run.store.language).encode)

    by_kind = {data.kind: data for data in map(read_gold, arguments.gold.glob("*.tsv"))}
    gold = [by_kind[RATED], by_kind[LABELLED]]
    names = [data.name for data in gold]
    table = {name: [score_templates(finder, data)[0].value for data in gold] for name, finder in finders.items()}
    table["cbow-template"] = cross_validated(run, gold)
    print_header("Method", *names)
    for name, row in table.items():
        print_row(name, *row)


if __name__ == "__main__":
    main()
