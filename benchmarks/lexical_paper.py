"""The experiments of the lexical paraphrasing paper, on a run with dependency triples and one labelled file.

python -m benchmarks.lexical_paper RUN FILE [--split-by sentence]
"""

import argparse
from dataclasses import replace
from functools import cache

import numpy as np
from omegaconf import OmegaConf

import cbow_template
from benchmarks.measure import print_header, print_row
from cbow_template.config.paths import bundled
from cbow_template.config.schema import FitConfig, ValidatorConfig
from cbow_template.evaluation.substitute_scores import credits
from cbow_template.fitting import substitute_head as job
from cbow_template.fitting.problem import Problem
from cbow_template.languages.relation import Relation
from cbow_template.substitutes.candidates import GENERATED, Source
from cbow_template.substitutes.examiner import Examiner
from cbow_template.substitutes.features import PAPER_FEATURES

MIN_NEIGHBOUR_COUNT = 50


def candidates(run, sets, config):
    items = [item._replace(labels=None, votes=item.right) for item in sets[0].items]
    default, paper = (
        job.examine(Examiner(run.evidence, flag), [sets[0]._replace(items=items)], config) for flag in (False, True)
    )
    print_header("Candidates", "Items with any", "Per item", "Right per item")
    rows = [
        ("rules R1 to R6, with the paper's filters", paper, GENERATED),
        ("with shorter queries", default, Source.QUERIES | Source.SHORTER_QUERY),
        ("all sources", default, GENERATED),
    ]
    for name, examples, sources in rows:
        found = [
            {lemma for lemma, flags in zip(e.table.lemmas, e.table.sources, strict=True) if flags & sources}
            for e in examples
        ]
        right = sum(
            np.count_nonzero(credits(list(lemmas), e.item.votes)) for lemmas, e in zip(found, examples, strict=True)
        )
        print_row(
            name,
            f"{sum(map(bool, found)) / len(items):.0%}",
            f"{sum(map(len, found)) / len(items):.2f}",
            f"{right / len(items):.2f}",
        )
    return default


def table_4(sets, examples, config):
    paper = ValidatorConfig(**OmegaConf.to_container(OmegaConf.load(bundled("conf") / "validator/paper.yaml")))
    validators = {"the paper's four features": paper} | {
        f"no {name}": replace(paper, without=[name]) for name in PAPER_FEATURES
    }
    print_header("Validator", "Precision", "Recall", "F")
    for name, validator in (validators | {"every feature": config.validator}).items():
        heads = job.fit_folds(Problem(examples, validator, 0), config)
        print_row(
            name, *(score.value for score in job.score_folds(sets, examples, heads) if "validator" in score.measure)
        )
    return heads


def missed_by_baselines(run, examples, heads):
    """Section 4.6: of the right answers that the validator accepts, how many each baseline cannot give."""
    lexicon, dependencies = run.lexicon, run.evidence.dependencies
    frequent = np.flatnonzero(dependencies.counts >= MIN_NEIGHBOUR_COUNT)[1:]

    @cache
    def nearest(entry):
        others = frequent[(lexicon.kind[frequent] == lexicon.kind[entry]) & (frequent != entry)]
        return int(others[dependencies.similarity(entry, others).argmax()]) if entry in frequent and len(others) else 0

    predictions, missed = job.held_out_predictions(examples, heads), []
    for item, table, *_ in examples:
        word, margins = table.target.reading.entry, predictions[id(item)].generated
        for lemma, entry in zip(table.lemmas, table.entries.tolist(), strict=True):
            if margins.get(lemma, 0) > 0 and credits([lemma], item.votes)[0]:
                is_synonym = lexicon.relations(np.array([word]), np.array([entry]))[0, Relation.SYNONYM] > 0
                missed.append((not is_synonym, not (nearest(word) == entry and nearest(entry) == word)))
    print_header("Right and accepted", "Missed by the thesaurus", "Missed by mutual nearest neighbours")
    print_row(len(missed), *(f"{share:.1%}" for share in np.mean(missed, 0)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("file")
    parser.add_argument("--split-by", default="word")
    arguments = parser.parse_args()
    run, config = cbow_template.load(arguments.run), FitConfig(data=arguments.file, split_by=arguments.split_by)
    sets = job.read_sets(run, config)
    generated = candidates(run, sets, config)
    heads = table_4(sets, job.examine(Examiner(run.evidence), sets, config), config)
    missed_by_baselines(run, generated, heads)


if __name__ == "__main__":
    main()
