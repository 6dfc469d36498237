"""The control for the paper's claim: pair prediction against plain CBOW, under one scorer that is refitted for each.

python -m benchmarks.pair_model LARGE_RUN PAIR_RUN CBOW_RUN --gold PATH...

The last two runs share their text and settings, except `model=cbow model.scorer=evidence`. The first gives the lemmas.
A second table shows what the scorer loses on the pair run without each kind of evidence.
"""

import argparse

import numpy as np

import cbow_template
from benchmarks.measure import print_header, print_row
from cbow_template.evaluation.gold_files import read_labelled
from cbow_template.evaluation.measures import average_precision, bootstrap, spearman
from cbow_template.fitting.template_labels import Source
from cbow_template.fitting.template_weights import read_problem
from cbow_template.languages.relation import Relation

# Each kind of evidence, by the starts of its features' names. Senses are placed by the trained vectors.
EVIDENCE = {
    "shipped vectors": ("fitted", "general", "found_", "word_experience", "template_experience"),
    "trained vectors": ("model", "expected_", "vectors_", "senses_", "x_fillers", "y_fillers"),
    "thesauri": ("senses_", *(relation.name.lower() for relation in Relation)),
}


def features_of(kind, table):
    return [name for name in table.names if name.startswith(EVIDENCE[kind])]


def tests(problem, table):
    """For each: its rows, its measure, their targets, and a row's score from its two margins."""
    sources, (straight, crossed) = problem.sources[table.pair], problem.targets[table.pair].T
    is_own, is_clear = sources <= Source.FAMILIES, np.isin(straight, (0, 1))
    voice_is_silent = table.values[0, :, table.names.index("voices")] == 0
    in_place, either = (lambda margins: margins[0]), (lambda margins: margins[1] - margins[0])
    return {
        "relpatsim": (sources == Source.RATED, spearman, straight, in_place),
        "Levy/Holt": (sources == Source.LABELLED, average_precision, straight, in_place),
        "labelled pairs": (is_own & is_clear, average_precision, straight, in_place),
        "direction": (is_own & voice_is_silent & (straight + crossed == 1), average_precision, crossed, either),
    }


def difference(measure, ours, theirs, targets):
    score = bootstrap("", "", lambda a, b, y: measure(a, y) - measure(b, y), ours, theirs, targets)
    return f"{score.value:+.3f} ({score.low:+.3f} to {score.high:+.3f})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs=3, type=cbow_template.load)
    parser.add_argument("--gold", nargs="+", required=True)
    arguments = parser.parse_args()
    large, *compared = (run.inventory for run in arguments.runs)
    problem = read_problem([large], read_labelled(arguments.gold, "--gold"), seed=0)
    tables = list(map(problem.table_of, compared))
    assert np.array_equal(tables[0].pair, tables[1].pair), "The two runs must share their text."
    print_header("Evidence", "Test", "Pair prediction", "CBOW", "Difference")
    for evidence, without in [("all", []), ("no shipped vectors", features_of("shipped vectors", tables[0]))]:
        margins = [problem.held_out_margins(table, without) for table in tables]
        for name, (rows, measure, targets, score) in tests(problem, tables[0]).items():
            ours, theirs = (score(both[:, rows]) for both in margins)
            values = measure(ours, targets[rows]), measure(theirs, targets[rows])
            print_row(evidence, name, *values, difference(measure, ours, theirs, targets[rows]))

    table, checks = tables[0], tests(problem, tables[0])
    print_header("Without", *checks)
    for kind in EVIDENCE:
        margins = problem.held_out_margins(table, features_of(kind, table))
        print_row(kind, *(measure(score(margins[:, rows]), y[rows]) for rows, measure, y, score in checks.values()))


if __name__ == "__main__":
    main()
