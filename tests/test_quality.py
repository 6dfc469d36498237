"""Floors on the answers from the embedded Wikipedia articles. One thread makes them the same in every run."""

import shutil

import pytest

import cbow_template
from cbow_template.config.paths import bundled
from cbow_template.config.schema import EvaluateConfig
from cbow_template.evaluation.report import evaluate
from cbow_template.evaluation.template_scores import read_gold, score_templates
from cbow_template.pipeline.indexes import build_indexes
from cbow_template.storage.run_folder import writing
from cbow_template.templates.finder import Finder
from cbow_template.templates.scorers import CosineScorer

# The thesauri and shipped weights carry much of the first, so the other two rest on the trained vectors alone.
FLOORS = {"built-in probes": 0.55, "probes by the model's vectors": 0.08, "wordsim353": 0.16}


def shortfalls(run):
    scores = {score.data: score.value for score in evaluate(run, EvaluateConfig(analogies=[]))}
    inventory = run.inventory
    scorer = CosineScorer(lambda shapes: inventory.profile(shapes).model, lambda: inventory.profiles.model)
    (by_vectors,) = score_templates(Finder(inventory, scorer), read_gold(bundled("data") / "probes.tsv"))
    scores["probes by the model's vectors"] = by_vectors.value
    return {name: scores[name] for name, floor in FLOORS.items() if scores[name] < floor}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return cbow_template.train(trainer={"threads": 1, "device": "cpu"}, output_dir=tmp_path_factory.mktemp("sample"))


def test_answers_from_real_text_stay_above_their_floors(sample):
    assert shortfalls(sample) == {}


def test_noise_in_place_of_the_trained_vectors_falls_below_them(sample, tmp_path):
    model = sample.module()
    model.randomise(seed=1)
    with writing(shutil.copytree(sample.path, tmp_path / "noise")) as run:
        run.begin(run.manifest.current)
        with run.new_part("model") as out:
            model.save(out)
        build_indexes(run)
        run.finish()
    assert {"probes by the model's vectors", "wordsim353"} <= set(shortfalls(cbow_template.load(run.path)))
