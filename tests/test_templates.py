import corpora
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbow_template
from cbow_template import CbowError
from cbow_template.pipeline.indexes import index
from cbow_template.templates.rules import confident_answers, synonym_rules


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
    assert run.nearest(query)[0].text == "was established by"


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


def test_whoever_acts_is_not_the_act(train, tmp_path):
    lines = [
        sentence
        for firm, person in zip(corpora.FIRMS, corpora.PEOPLE, strict=False)
        for sentence in (f"{person} was the founder of {firm}.", f"The result was the founding of {firm}.")
    ]
    (tmp_path / "acts.txt").write_text("\n".join([corpora.english(3000), *lines * 5]))
    run = train(**{"corpus.path": tmp_path / "acts.txt", "index.build": True})
    assert run.pairs("was the founder of") and "founding of" in run.inventory.numbers
    for query, is_swapped in [("established", False), ("was established by", True)]:
        answers = [answer.text for answer in run.nearest(query, 50) if answer.swapped == is_swapped]
        assert "was the founder of" in answers and "was the founding of" not in answers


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
