"""gensim, the paper's model, ours and a sentence transformer, on one inventory and one set of labelled templates.

python -m benchmarks.compare RUN PAPER_RUN GOLD_FOLDER WORK [--chart FILE]

All get our folding of variants and our bar on the query's own words. Our rows are cross-validated.
"""

import argparse
from pathlib import Path

import numpy as np

import cbow_template
from benchmarks import peers
from benchmarks.fit_templates import Problem
from benchmarks.measure import print_header, print_row
from cbow_template import languages
from cbow_template.arrays.matrices import whitening
from cbow_template.arrays.vectors import unit
from cbow_template.config.paths import bundled
from cbow_template.evaluation.template_scores import KINDS, read_gold, score_templates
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


def scores(finder, folder, cross_validate=False):
    if cross_validate:
        return Problem(finder, folder).cross_validate()
    gold = {gold.kind: gold for gold in map(read_gold, folder.glob("*.tsv"))}
    return [score_templates(finder, gold[kind]).value for kind in KINDS]


def rated_and_probes(finder, folder, cross_validate=False):
    return np.array(scores(finder, folder, cross_validate))[[0, 3]]


def draw(table, names, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 2.5), layout="constrained")
    colours = ["#1f6fb2" if name.startswith("cbow-template") else "#a9afb6" for name in table]
    for column, axes in enumerate(figure.subplots(1, len(names), sharey=True)):
        bars = axes.barh(list(table), [row[column] for row in table.values()], color=colours)
        axes.bar_label(bars, fmt="%.2f", padding=2)
        axes.set(title=names[column], xlim=(0, 1.25 * max(bars.datavalues)), xticks=[], ylim=(len(table) - 0.4, -0.6))
        axes.spines[["top", "right", "bottom"]].set_visible(False)
        axes.tick_params(length=0)
    figure.savefig(path, dpi=130)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("run", "paper_run", "gold", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--chart", type=Path)
    arguments = parser.parse_args()
    run = cbow_template.load(arguments.run)
    keyed, _ = peers.kept_gensim(run.store, arguments.work, sg=1)
    finders = {f"gensim skip-gram, {variant}": finder for variant, finder in averaged(run, keyed).items()}
    finders["model=paper"] = mean_finder(run, *cbow_template.load(arguments.paper_run).word_vectors())
    finders[Path(ENCODER).name] = cosine_finder(run, sentence_encoder(ENCODER, run.store.language).encode)
    finders |= {"cbow-template": run.finder(None), "cbow-template + MiniLM": run.finder(ENCODER)}

    names = [
        next(gold.name for gold in map(read_gold, arguments.gold.glob("*.tsv")) if gold.kind == kind) for kind in KINDS
    ]
    print_header("Method", *names, "built-in probes")
    table = {}
    for name, finder in finders.items():
        own = score_templates(finder, read_gold(bundled("data") / "probes.tsv")).value
        table[name] = scores(finder, arguments.gold, name.startswith("cbow-template"))
        print_row(name, *table[name], own)
    if arguments.chart:
        gensim = [table.pop(name) for name in list(table) if name.startswith("gensim")]
        draw({"gensim skip-gram": np.max(gensim, 0), **table}, names, arguments.chart)


if __name__ == "__main__":
    main()
