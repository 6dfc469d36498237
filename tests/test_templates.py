import json
import random
import shutil

import corpora
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbow_template
from cbow_template import CbowError
from cbow_template.arrays.vectors import unit
from cbow_template.evaluation.template_scores import read_gold, score_templates
from cbow_template.pipeline.indexes import index
from cbow_template.templates.rules import confident_answers, synonym_rules
from cbow_template.templates.weights import read_weights


def test_answers_are_paraphrases_with_the_right_direction(run):
    answers = {answer.text: answer for answer in run.nearest("X acquired Y", 4)}
    directions = {text: answer.swapped for text, answer in answers.items()}
    assert directions == {"bought": False, "purchased": False, "was bought by": True, "was purchased by": True}
    assert run.similarity("acquired", "bought") > 0.5 > run.similarity("acquired", "was bought by")
    assert run.similarity("X acquired Y", "Y was bought by X") > 0.5
    assert run.similarity("was born in", "died in") < 0.5


def test_evidence_is_what_the_corpus_says(run):
    text = corpora.english()
    answer = next(answer for answer in run.nearest("acquired") if answer.text == "was bought by")
    assert answer.count == text.count("was bought by")
    assert answer.example in text.splitlines() and "was bought by" in answer.example
    assert answer.shared_pairs
    assert all(f"{x} acquired {y}" in text and f"{y} was bought by {x}" in text for x, y in answer.shared_pairs)


@pytest.mark.parametrize("query", ["Was Founded BY", "X was founded by Y", ", was founded by the", "be founded by"])
def test_trivial_variants_get_the_same_answer(run, query):
    assert next(answer.text for answer in run.nearest(query) if not answer.swapped) == "was established by"


def test_the_querys_own_words_are_left_out_unless_asked_for(run):
    assert not any("founded" in answer.text for answer in run.nearest("was founded by", 50))
    assert any(answer.text == "founded" and answer.swapped for answer in run.nearest("was founded by", same_words=True))


def test_unknown_words_are_named_and_spoil_only_their_own_query(run):
    first, second = run.nearest_batch(["was blorped by", "bought"])
    assert isinstance(first, CbowError) and "blorped" in str(first)
    assert second == run.nearest("bought")
    with pytest.raises(CbowError, match="corpus.language"):
        run.nearest("收购了")
    with pytest.raises(CbowError, match="limit"):
        run.nearest("bought " * 5000)


def test_pairs_and_templates_find_each_other(run):
    found = run.pairs("was founded by", 3)
    assert all(corpora.english().count(f"{pair.x} was founded by {pair.y}") == pair.count for pair in found)
    joining = {(pair.x, pair.template) for pair in run.between(found[0].x, found[0].y)}
    assert {(found[0].x, "was established by"), (found[0].y, "founded")} <= joining


def test_the_paper_model_scores_by_equation_5(train):
    path = train(model="paper").path
    with pytest.raises(CbowError, match="cbow-template index"):
        cbow_template.load(path).nearest("bought")
    index(path)
    run = cbow_template.load(path)
    vectors = dict(zip(*run.word_vectors(), strict=True))
    a, b = (np.mean([vectors[word] for word in text.split()], 0) for text in ("was bought by", "was born in"))
    assert run.similarity("was bought by", "was born in") == pytest.approx(
        a @ b / np.linalg.norm(a) / np.linalg.norm(b), abs=1e-5
    )
    assert run.nearest("was bought by")[0].text in ("was acquired by", "was purchased by")


RIGHT = [("is located in", "is situated in"), ("is located in", "lies in"), ("inhibited", "suppressed")]
WRONG = [
    ("is the daughter of", "is the son of"),
    ("is higher than", "is lower than"),
    ("was defeated at", "won at"),
    ("is more expensive than", "is less expensive than"),
    ("increased the risk of", "reduced the risk of"),
    ("established", "was the founding of"),
]
CONVERSES = [("bought from", "sold to"), ("is a subsidiary of", "is the parent company of")]


def _sentences(pairs, names, count):
    """Every template joins the same names, so the corpus cannot tell a synonym from an opposite."""
    pick = random.Random(0).choice
    return [(pick(names), text, pick(names)) for pair in pairs for text in pair for _ in range(count)]


@pytest.fixture(scope="module")
def tricky_run(tmp_path_factory):
    folder, triples = tmp_path_factory.mktemp("tricky"), _sentences(RIGHT + WRONG + CONVERSES, corpora.FIRMS, 60)
    (folder / "text.txt").write_text("".join(f"{' '.join(words)}.\n" for words in triples))
    settings = {"corpus.path": folder / "text.txt", "model.dim": 16, "model.subsample": 0, "trainer.epochs": 3}
    return cbow_template.train(**settings, trainer={"threads": 1, "device": "cpu"}, output_dir=folder / "run")


def confident(run, query):
    return {answer.text: answer.swapped for answer in run.nearest(query, 20, same_words=True) if answer.score >= 0.5}


@pytest.mark.parametrize(("query", "answer"), RIGHT)
def test_a_right_answer_is_confident_on_a_small_corpus(tricky_run, query, answer):
    assert confident(tricky_run, query).get(answer) is False


@pytest.mark.parametrize(("query", "answer"), WRONG)
def test_opposites_siblings_and_acts_are_not_confident(tricky_run, query, answer):
    assert tricky_run.pairs(answer)
    assert tricky_run.similarity(query, answer) < 0.5
    assert confident(tricky_run, query).get(answer, True), "Only a swapped answer may be confident."


@pytest.mark.parametrize(("query", "answer"), CONVERSES)
def test_converses_come_out_swapped(tricky_run, query, answer):
    assert {found.text: found.swapped for found in tricky_run.nearest(query, 5)}[answer]
    assert tricky_run.similarity(f"X {query} Y", f"Y {answer} X") > tricky_run.similarity(query, answer)


def test_a_pair_has_one_score_whichever_command_asks(tricky_run):
    for query in [text for pair in RIGHT + WRONG + CONVERSES for text in pair] + ["buys from", "is sold to"]:
        answers = tricky_run.nearest(query)
        pairs = [(f"X {query} Y", f"Y {answer.text} X" if answer.swapped else answer.text) for answer in answers]
        assert list(tricky_run.similarity_batch(pairs)) == pytest.approx([a.score for a in answers], abs=2e-4)


def test_the_pair_models_features_are_cosines_of_its_logits(run):
    """At every node, with the model's own vectors. The fixture is small enough that no axis is dropped."""
    inventory, module = run.inventory, run.module()
    nodes = module.nodes.detach().numpy() * np.sqrt(module.trees.visits)[:, None]
    hidden = np.linalg.solve(inventory.folder.array("whitening")[1:].T, inventory.profiles.model.T).T
    x, y = hidden @ nodes[0::2].T, hidden @ nodes[1::2].T
    for found, logits in zip(inventory.pair_model.predictions(inventory.profiles.model), (x + y, x - y), strict=True):
        assert found @ found.T == pytest.approx(unit(logits) @ unit(logits).T, abs=1e-3)


def test_weights_say_what_they_were_fitted_on_and_other_features_are_refused(run, tmp_path):
    folder = shutil.copytree(run.store.language.weights, tmp_path / "weights")
    saved = json.loads((folder / "templates.json").read_text())
    assert saved["fitted_on"]["pairs"]["answers"] > 2000 and saved["fitted_on"]["teacher"]
    (folder / "templates.json").write_text(json.dumps(saved | {"features_version": 1}))
    with pytest.raises(CbowError, match="fitted for version 1"):
        read_weights(folder)
    (folder / "templates.json").write_text(json.dumps(saved))
    (folder / "templates.npz").write_bytes(b"PK")
    with pytest.raises(CbowError, match="damaged"):
        read_weights(folder)


def test_traps_count_confident_answers(run, tmp_path):
    rows = ["template,same,different", "acquired,bought|was born in,died in", "founded,died in,established|blorped"]
    (tmp_path / "traps.csv").write_text("\n".join(rows))
    scores = {s.measure: s.value for s in score_templates(run.finder(None), read_gold(tmp_path / "traps.csv"))}
    assert scores == pytest.approx(
        {"nearest: clean": 0.5, "nearest: answered": 0.5, "similarity: refuses": 2 / 3, "similarity: accepts": 1 / 3}
    )


SOUP = "Who When did was has will not never the a in by of and X Y Acme bought buying born firm large , ? 's it 3 blorp"


@settings(max_examples=300)
@given(st.lists(st.sampled_from(SOUP.split()), min_size=1, max_size=7).map(" ".join))
def test_any_words_get_an_answer_or_a_plain_error(run, text):
    (templates,) = run.nearest_batch([text])
    assert isinstance(templates, CbowError) or all(0 <= answer.score <= 1 for answer in templates)


def test_chinese_templates(chinese_run):
    assert chinese_run.nearest("收購了")[0].text == "购买了"


def test_synonym_rules_are_mutual_and_hold_nothing_swapped(run):
    finder = run.finder(None)
    rules = {rule.text: sorted(answer.text for answer in rule.synonyms) for rule in synonym_rules(finder, 0.5)}
    assert rules["acquired"] == ["bought", "purchased"]
    assert all(text in rules[other] for text, others in rules.items() for other in others)
    assert any(answer.swapped for rule in confident_answers(finder, 0.5) for answer in rule.synonyms)


def test_chinese_opposites_and_negations_are_not_confident_and_no_text_answers_itself(tmp_path):
    """The segmenter reads 无需 as one word, and may cut 逃到 in a sentence but not on its own."""
    texts = [("击败", "打败", "输给"), ("需要", "无需"), ("逃到", "逃到了", "逃往"), ("被禁止参加", "被允许参加")]
    triples = _sentences(texts, ["北京", "上海", "广州", "南京", "法国", "德国"], 60)
    (tmp_path / "text.txt").write_text("".join(f"{''.join(words)}。\n" for words in triples), "utf-8")
    settings = {"corpus.path": tmp_path / "text.txt", "corpus.language": "zh", "model.dim": 16, "model.subsample": 0}
    run = cbow_template.train(
        **settings, trainer={"threads": 1, "device": "cpu", "epochs": 3}, output_dir=tmp_path / "run"
    )
    assert run.similarity("击败", "打败") > 0.5 > run.similarity("击败", "输给")
    assert run.similarity("需要", "无需") < 0.5 and run.similarity("被禁止参加", "被允许参加") < 0.5
    for query in texts[2]:
        answers = [(answer.text, answer.swapped) for answer in run.nearest(query, 20, same_words=True)]
        assert answers and len(set(answers)) == len(answers) and query not in dict(answers)
