"""Tiny random models in local folders stand in for the real ones, so nothing is downloaded."""

import re
from pathlib import Path

import corpora
import numpy as np
import pytest
import torch
from test_fitting import contrary_triples

from cbow_template import CbowError, pretrained
from cbow_template.config.schema import FitConfig
from cbow_template.fitting.substitute_head import fit
from cbow_template.templates.rules import synonym_rules

transformers = pytest.importorskip("transformers")
sentence_transformers = pytest.importorskip("sentence_transformers")


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    words = sorted(
        set(re.findall("[a-z]+", corpora.english(500).lower())) | {"new", "building", "or", "en", "##orm", "##ous"}
    )
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    tokenizer = transformers.BertTokenizer(vocab={word: index for index, word in enumerate(vocabulary)})
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
        initializer_range=0.5,
    )
    torch.manual_seed(0)
    for name, kind in [
        ("masked", transformers.BertForMaskedLM),
        ("classifier", transformers.BertForSequenceClassification),
    ]:
        kind(config).save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    config.id2label = dict(enumerate(["neutral", "ENTAILMENT", "contradiction"]))
    transformers.BertForSequenceClassification(config).save_pretrained(folder / "entailment")
    tokenizer.save_pretrained(folder / "entailment")
    sentence_transformers.SentenceTransformer(str(folder / "masked"), device="cpu").save(str(folder / "sentences"))
    return {name: str(folder / name) for name in ("masked", "classifier", "entailment", "sentences")}


def test_a_sentence_encoder_adds_evidence_and_direction_stays_ours(run, models):
    encoder = models["sentences"]
    assert run.similarity("acquired", "bought", encoder) != run.similarity("acquired", "bought")
    assert run.similarity("acquired", "bought", encoder) > run.similarity("acquired", "was bought by", encoder)
    answers = run.nearest("acquired", 4, encoder)
    assert {answer.text for answer in answers if answer.swapped} == {"was bought by", "was purchased by"}
    assert "Acme purchased Vex" in [answer.text for answer in run.paraphrase("Acme bought Vex", encoder=encoder)]


def test_entailment_is_the_models_own_probability_in_the_order_asked(run, models):
    tokenizer = transformers.AutoTokenizer.from_pretrained(models["entailment"])
    network = transformers.AutoModelForSequenceClassification.from_pretrained(models["entailment"])
    premises = ["the firm was founded with a small loan", "a large sum", "the room has a light", "a large sum"]
    hypotheses = ["a firm", "a big sum", "the lamp", "a big sum"]
    expected = [
        network(**tokenizer(*pair, return_tensors="pt")).logits.softmax(1)[0, 1].item()
        for pair in zip(premises, hypotheses, strict=True)
    ]
    verifier = pretrained.verifier(models["entailment"], run.store.language)
    assert verifier.entailment(premises, hypotheses) == pytest.approx(expected, abs=0.05)


def test_a_verifier_vetoes_answers_and_rules_and_reads_swapped_slots_swapped(run, models, monkeypatch):
    name, read = models["entailment"], set()

    def entailment(premises, hypotheses):
        read.update(zip(premises, hypotheses, strict=True))
        return np.array([0.001 if "purchased" in a + b else 0.99 for a, b in zip(premises, hypotheses, strict=True)])

    monkeypatch.setattr(pretrained.verifier(name, run.store.language), "entailment", entailment)
    scores = {answer.text: answer.score for answer in run.nearest("acquired", 4, verifier=name)}
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    assert min(scores["bought"], scores["was bought by"]) > 0.8 > scores["purchased"]
    assert run.similarity("acquired", "purchased", verifier=name) == pytest.approx(scores["purchased"], abs=0.01)
    assert ("Zorvan acquired Belmar", "Belmar was bought by Zorvan") in read
    rules = {rule.text: [a.text for a in rule.synonyms] for rule in synonym_rules(run.finder(None, name), 0.8)}
    assert rules["acquired"] == ["bought"]


def test_the_masked_feature_is_the_models_own_log_probability(run, models):
    tokenizer, network = (
        transformers.AutoTokenizer.from_pretrained(models["masked"]),
        transformers.AutoModelForMaskedLM.from_pretrained(models["masked"]),
    )
    expected = network(**tokenizer("for a [MASK] sum", return_tensors="pt")).logits[0, 3].log_softmax(0)
    answers = run.substitute(
        "for a large sum", "large", candidates=["big", "small", "enormous", "large"], encoder=models["masked"]
    )
    found = {answer.text: answer.features for answer in answers}
    for word in ("big", "small"):
        assert found[word]["encoder_masked"] == pytest.approx(expected[tokenizer.vocab[word]].item(), abs=0.2)
    assert found["enormous"]["encoder_pieces"] > 1
    assert found["large"]["encoder_high_change"] < found["big"]["encoder_high_change"]


def test_a_masked_model_adds_candidates_and_can_be_fitted(run, models, tmp_path):
    answers = run.substitute("for a large sum", "large", 50, rejected=True, encoder=models["masked"])
    assert any("encoder" in answer.sources for answer in answers)
    data = str(contrary_triples(tmp_path / "labels.csv"))
    config = FitConfig(data=data, encoder=models["masked"], folds=0, output_dir=str(tmp_path / "head"))
    config.validator.iterations = [30]
    folder, _ = fit(run, config)
    assert (
        run.substitute("a large sum", "large", candidates=["big", "small"], encoder=models["masked"], head=str(folder))[
            0
        ].text
        == "small"
    )


def test_the_wrong_model_is_a_clear_error(run, chinese_run, models, tmp_path):
    with pytest.raises(CbowError, match="needs a sentence encoder"):
        run.nearest("bought", encoder=models["masked"])
    with pytest.raises(CbowError, match="need a masked language model"):
        run.substitute("a large sum", "large", encoder=models["sentences"])
    with pytest.raises(CbowError, match="must be an entailment model"):
        run.nearest("bought", verifier=models["sentences"])
    with pytest.raises(CbowError, match="its labels are"):
        run.similarity("bought", "acquired", verifier=models["classifier"])
    with pytest.raises(CbowError, match="corpus.language=zh"):
        chinese_run.nearest("收购了", verifier=models["entailment"])
    with pytest.raises(CbowError, match="neither"):
        run.nearest("bought", encoder=models["classifier"])
    with pytest.raises(CbowError, match="Cannot load the model"):
        run.nearest("bought", encoder=str(Path(tmp_path)))
    with pytest.raises(CbowError, match="corpus.language=zh"):
        chinese_run.substitute("培养人才", "培养", encoder=models["masked"])
