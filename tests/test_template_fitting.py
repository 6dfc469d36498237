from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from cbow_template import languages
from cbow_template.arrays.vectors import unit
from cbow_template.evaluation.template_scores import TRAPS, read_gold
from cbow_template.fitting.template_labels import Source, read_answers, read_families
from cbow_template.fitting.template_vectors import Comparisons, VectorFitter
from cbow_template.templates.embedding import Embedding, Vocabulary

TEXTS = ["acquired", "was bought by", "founded", "was born in", "died in", "bought a large firm in", "bought a firm in"]
LEMMAS = ["acquire", "buy", "found", "bear", "die", "large", "firm", "in"]


def test_a_family_labels_every_two_of_its_wordings(tmp_path):
    (tmp_path / "families.txt").write_text("bought|~was sold to; leased\n")
    found = {frozenset(pair[:2]): pair[2:4] for pair in read_families(tmp_path / "families.txt")}
    assert found == {
        frozenset(["bought", "was sold to"]): (0, 1),
        frozenset(["bought", "leased"]): (0, 0),
        frozenset(["was sold to", "leased"]): (0, 0),
    }


def test_saved_verdicts_count_the_labels_on_each_two_differing_words(run, tmp_path):
    vocabulary, generator = Vocabulary(LEMMAS), np.random.default_rng(0)
    bags = vocabulary.bags(list(map(run.inventory.parse, TEXTS)), run.lexicon)
    first, second = generator.integers(len(TEXTS), size=(2, 60))
    targets = np.array([(1, 0), (0, 1), (0.5, np.nan), (0, 0)])[generator.integers(4, size=60)]
    fitter = VectorFitter(vocabulary, unit(generator.normal(size=(len(LEMMAS), 128))), bags, run.lexicon)
    fitter.fit(Comparisons(first, second, targets, np.ones(60)), seed=0).write(tmp_path / "vectors.npz")

    expected = defaultdict(lambda: np.zeros(2))
    for a, b, target in zip(first, second, targets, strict=True):
        ours, theirs = set(bags.words[a]) - {0}, set(bags.words[b]) - {0}
        if len(ours - theirs) == len(theirs - ours) == 1:
            same = target[int(TEXTS[a].endswith("by") != TEXTS[b].endswith("by"))]
            expected[frozenset(ours ^ theirs)] += np.nan_to_num([same, 1 - np.nanmax(target)])
    assert len(expected) > 5
    embedding = Embedding.read(tmp_path / "vectors.npz")
    for a, b in product(map(vocabulary.row, LEMMAS), repeat=2):
        found = np.expm1(embedding.verdicts_on(np.array([a]), np.array([b]))[:, 0])
        assert found == pytest.approx(expected[frozenset((a, b))], rel=0.01, abs=1e-3)


@pytest.mark.parametrize("code", ["en", "zh"])
def test_the_shipped_labels_are_well_formed(code):
    folder = languages.load(code).weights.with_name("labels")
    pairs = [*read_answers(folder / "answers.tsv"), *read_families(folder / "families.txt")]
    assert sum(pair.source == Source.ANSWERS for pair in pairs) > 2000
    assert all(text and not set(text) & set("~;|\t") for pair in pairs for text in pair[:2])
    assert read_gold(folder / "traps.tsv").kind == TRAPS
