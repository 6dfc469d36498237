"""Make the weights that a language ships for rewrites and substitutes, from a large run of that language.

python -m benchmarks.fit_language tagger RUN --teacher en_core_web_sm
python -m benchmarks.fit_language vectors RUN --models cross-encoder/nli-deberta-v3-base
python -m benchmarks.fit_language judge RUN SMALLER_RUN ... --labels data/rewrites/en.tsv
"""

import argparse
from pathlib import Path

import numpy as np

import cbow_template
from cbow_template.fitting import rewrite_judge
from cbow_template.rewriting.judge import WEIGHTS
from cbow_template.storage.atomic import write_json
from cbow_template.text.tokens import Kind, Token

HELD_OUT_EVERY = 50


def fit_tagger(run, arguments):
    from cbow_template.fitting.tagger import train_tagger
    from cbow_template.fitting.teacher import label, sample_sentences

    language = run.store.language
    trees = list(label(sample_sentences(run.store, 36_000, 0), language, arguments.teacher))
    taught = [tree for number, tree in enumerate(trees) if number % HELD_OUT_EVERY]
    for loss in train_tagger(taught, run.evidence, language.weights / "tagger.npz", arguments.epochs, 0):
        print(f"loss {loss:.3f}")
    compare_with_teacher(run, trees[::HELD_OUT_EVERY])


def compare_with_teacher(run, trees):
    """On content words. The baseline gives each word its likeliest class in the lexicon."""
    rewording, found = run.store.language.rewording(), []
    for nodes in (tree.nodes() for tree in trees):
        tags = rewording.tagger.tag([Token(node.word, node.kind, 0, 0) for node in nodes]).tags
        for node, tag in zip(nodes, tags, strict=True):
            truth, ours = (rewording.classes.get(name, (Kind.FUNCTION,))[0] for name in (node.tag, tag))
            row = run.lexicon.word_ids.get(node.word)
            is_name = row is None or run.store.word_kind[row] == Kind.NAME
            found.append((truth, ours, Kind.NAME if is_name else run.lexicon.readings(node.word)[0].kind))
    truth, ours, baseline = np.array([row for row in found if row[0] >= Kind.NAME]).T
    for name, kinds in [("tagger", ours), ("lexicon", baseline)]:
        verbs = (
            2 * np.sum((kinds == Kind.VERB) & (truth == Kind.VERB)) / np.sum([kinds == Kind.VERB, truth == Kind.VERB])
        )
        print(f"{name}: {np.mean(kinds == truth):.1%} of {len(truth):,} word classes; F on verbs {verbs:.3f}")


def fit_vectors(run, arguments):
    from cbow_template.fitting.static_vectors import write_static_vectors

    write_static_vectors(run.evidence, arguments.models, run.store.language.weights / "vectors.npz")


def fit_judge(run, arguments):
    paraphrasers = [cbow_template.load(path).paraphraser(None) for path in arguments.runs]
    judged = rewrite_judge.describe_labelled(paraphrasers, rewrite_judge.read_labels(arguments.labels))
    scores = rewrite_judge.held_out_scores(judged)
    for low, high in [(0, 0.2), (0.2, 0.5), (0.5, 0.8), (0.8, 0.9), (0.9, 1)]:
        among = (scores > low) & (scores <= high)
        print(f"held out, scored {low} to {high}: {judged.labels[among].mean():.1%} of {among.sum():,} are right")
    head = rewrite_judge.fit_judge(judged.names, judged.values, judged.labels)
    write_json(run.store.language.weights / WEIGHTS, {"fitted_on": [arguments.labels.name], "head": head.to_json()})


def main():
    parts = {"tagger": fit_tagger, "vectors": fit_vectors, "judge": fit_judge}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("runs", nargs="+", type=Path, help="the largest first")
    parser.add_argument("--teacher", help="a spaCy pipeline")
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--models", nargs="+", help="pretrained models, by name or folder")
    parser.add_argument("--labels", type=Path, help="a table of sentence, rewrite and label")
    arguments = parser.parse_args()
    parts[arguments.part](cbow_template.load(arguments.runs[0]), arguments)


if __name__ == "__main__":
    main()
