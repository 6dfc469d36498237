import json

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from cbow_template import CbowError
from cbow_template.arrays.head import Head
from cbow_template.arrays.vectors import sigmoid, unit
from cbow_template.config.schema import FitConfig, ValidatorConfig
from cbow_template.evaluation.template_scores import read_gold
from cbow_template.fitting import paum, rewrite_judge
from cbow_template.fitting.logistic import fit_logistic
from cbow_template.fitting.substitute_head import fit
from cbow_template.fitting.template_labels import labelled_pairs
from cbow_template.fitting.template_problem import TemplateProblem
from cbow_template.fitting.template_report import calibration_error
from cbow_template.templates.scorers import EvidenceScorer
from cbow_template.templates.weights import Weights, read_weights


def test_the_linear_head_is_the_paum_perceptron():
    generator = np.random.default_rng(0)
    values = generator.normal(size=(60, 4)).astype(np.float32)
    labels = np.where(values @ [1, 2, 0, -1] + generator.normal(size=60) > 2, 1, -1)
    radius, settings = float(np.linalg.norm(values, axis=1).max()), paum.Paum(20, 0.001, 5, -0.14)

    weights, bias, order = np.zeros(4), 0.0, np.random.default_rng(3)
    for _ in range(settings.iterations):
        for row in order.permutation(60):
            if labels[row] * (values[row] @ weights + bias) <= (5 if labels[row] > 0 else -0.14):
                weights, bias = weights + 0.001 * labels[row] * values[row], bias + 0.001 * labels[row] * radius**2

    head = paum.PaumHead(4, 0, radius, 0)
    triples = paum.Triples(torch.tensor(values), torch.tensor(labels), torch.zeros(60), torch.arange(61))
    list(paum.train(head, triples, np.arange(60), settings, ValidatorConfig(optimiser="sgd", batch=1, ranking=0), 3))
    fitted = head.fitted(list("abcd"), np.zeros(4), np.ones(4))
    assert fitted.linear == pytest.approx(weights, abs=1e-4)
    assert fitted.bias == pytest.approx(bias, abs=1e-4)


def test_a_saved_head_gives_the_modules_margins():
    head, values = paum.PaumHead(3, 5, 2.0, 0), torch.randn(9, 3, generator=torch.Generator().manual_seed(0))
    for weights in head.parameters():
        weights.data.uniform_(-1, 1)
    saved = Head.from_json(json.loads(json.dumps(head.fitted(list("abc"), np.zeros(3), np.ones(3)).to_json())))
    assert saved.margins(list("cba"), values.numpy()[:, ::-1]) == pytest.approx(head(values).detach().numpy(), abs=1e-3)


def contrary_triples(path):
    """Labels that no shipped head would agree with: only antonyms are right."""
    rows = [
        f"{name} paid a {word} sum;{word};{substitute};{label}"
        for name in "Alvina Brenost Corumo Drayeth Eskina Alvost Brenina Corost".split()
        for word in ("large", "big", "huge")
        for substitute, label in [
            ("small", "TRUE"),
            ("modest", 1),
            *((other, 0) for other in ("large", "big", "huge") if other != word),
        ]
    ]
    path.write_text("\ufeffMy labels\r\nSentence;Word;Substitute;Label\r\n" + "\r\n".join(rows), "utf-8")
    return path


def test_users_fit_their_own_head_through_hydra(run, cli, tmp_path):
    data, folder = contrary_triples(tmp_path / "labels.CSV"), tmp_path / "head"
    options = ["validator.positive_margin=[1,5]", "validator.iterations=[20]", "folds=2", "split_by=sentence"]
    done = cli("fit", f"checkpoint={run.path}", f"data={data}", f"output_dir={folder}", *options)
    assert done.returncode == 0, done.stderr
    scores = {score["measure"]: score["value"] for score in json.loads((folder / "metrics.json").read_text())["scores"]}
    assert scores["validator F"] > 0.9
    assert len(EventAccumulator(str(folder)).Reload().Tags()["scalars"]) == 6
    query = {"sentence": "a large sum", "word": "large", "candidates": ["big", "small"]}
    assert [run.substitute(**query, head=head)[0].text for head in (None, str(folder))] == ["big", "small"]
    with pytest.raises(CbowError, match="already holds"):
        fit(run, FitConfig(data=str(data), output_dir=str(folder)))


def test_bad_labels_name_the_place(run, tmp_path):
    (tmp_path / "labels.tsv").write_text("sentence\tword\tsubstitute\tlabel\na large sum\tlarge\tbig\tmaybe\n")
    with pytest.raises(CbowError, match="labels.tsv, line 2"):
        fit(run, FitConfig(data=str(tmp_path / "labels.tsv"), output_dir=str(tmp_path / "head")))


def test_the_judge_of_rewrites_follows_its_labels(run, tmp_path):
    """Labels that the shipped judge disagrees with: only a passive is right."""
    rows = [
        f"{name} bought Vex.\t{rewrite}\t{label}"
        for name in "Acme Zortek Alvina Brenost Corumo Drayeth".split()
        for rewrite, label in [(f"{name} purchased Vex.", 0), (f"Vex was bought by {name}.", 1), ("Never proposed", 1)]
    ]
    (tmp_path / "labels.tsv").write_text("sentence\trewrite\tlabel\n" + "\n".join(rows))
    labels = rewrite_judge.read_labels(tmp_path / "labels.tsv")
    judged = rewrite_judge.describe_labelled([run.paraphraser(None)], labels)
    assert len(judged.pairs) == 12
    assert (rewrite_judge.held_out_scores(judged) > 0.5).tolist() == [text[:3] == "Vex" for _, text in judged.pairs]


def test_the_logistic_head_recovers_the_odds_whatever_another_sources_habits():
    generator = np.random.default_rng(0)
    values, sources = generator.normal(size=(8000, 2)), np.arange(8000) % 2
    truth = sigmoid(values @ [2, -1] + 0.5)
    labels = generator.random(8000) < np.where(sources, sigmoid(values @ [1, -0.5] - 2), truth)
    head = fit_logistic(["a", "b"], values, labels, np.ones(8000), sources, hidden=0, seed=0)
    assert np.abs(sigmoid(head.margins(["a", "b"], values)) - truth).max() < 0.05
    assert calibration_error(truth[::2], labels[::2]) < 0.03 < 0.2 < calibration_error(truth[1::2], labels[1::2])


def test_template_weights_follow_their_labels_and_never_see_a_trap(run, tmp_path):
    """Labels that the shipped weights disagree with."""
    (tmp_path / "families.txt").write_text("acquired|defeated|~established; bought|founded; beat|purchased\n")
    rows = ["template,same,swapped,doubtful,different", "was born in,died in,,,is located in|was founded in"]
    (tmp_path / "answers.tsv").write_text("\n".join(rows))
    (tmp_path / "traps.tsv").write_text("template,same,different\nbeats,bought,founds")
    inventory = run.inventory
    pairs = labelled_pairs(tmp_path, [read_gold(tmp_path / "traps.tsv")], inventory)
    assert len(pairs) == 7 * 6 // 2 + 3 - 2 and not any({"beat", "bought"} == set(pair[:2]) for pair in pairs)

    lemmas = ["acquire", "defeat", "establish", "buy", "found", "beat", "purchase", "bear", "die", "locate", "in"]
    vectors = unit(np.random.default_rng(0).normal(size=(len(lemmas), 128)))
    copies = [pair._replace(group=group) for pair in pairs for group in range(4)]
    problem = TemplateProblem([inventory], copies, lemmas, vectors, seed=0)
    Weights(problem.fit_embedding(), problem.fit_head(problem.table), {}, {}).write(tmp_path)
    scorer = EvidenceScorer(inventory, read_weights(tmp_path), run.derived)
    asked = ["defeated", "Y established X", "established", "bought"]
    scores = scorer.compare([inventory.parse("acquired")] * 4, list(map(inventory.parse, asked)))
    assert (scores > 0.5).tolist() == [True, True, False, False]
