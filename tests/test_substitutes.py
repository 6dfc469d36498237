import math
import tarfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
import torch

import cbow_template
from cbow_template import CbowError, languages
from cbow_template.languages import packaged
from cbow_template.languages.en.inflection import article, inflect
from cbow_template.languages.grammar import Form
from cbow_template.languages.query import tokenise
from cbow_template.pipeline import indexes
from cbow_template.substitutes import gap_model, gap_training, mining
from cbow_template.substitutes.target import WordQuery
from cbow_template.text.tokens import Kind

TRIPLES = [("student", "amod", "bright")] * 3 + [("student", "amod", "clever"), ("light", "amod", "bright")]
TRIPLES += [("light", "amod", "vivid")] * 2 + [("sum", "amod", "large")] * 4 + [("school", "amod", "clever")]


def features(run, sentence, word, candidate):
    return run.substitute(sentence, word, candidates=[candidate])[0].features


def with_parses(folder, triples):
    rows = (
        f"# text\n1\t{word}\t_\tADJ\t_\t_\t2\t{relation}\t_\t_\n2\t{head}\t_\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
        for head, relation, word in triples
    )
    (folder / "trees.conllu").write_text("".join(rows), "utf-8")
    indexes.parse(folder, [str(folder / "trees.conllu")], None, 0)
    return cbow_template.load(folder)


def test_the_papers_example_gives_its_six_queries():
    tokens = tokenise("今天是我们伟大的祖国57岁生日", languages.load("zh"))
    words = ["*" if token.word == "伟大" else token.word for token in tokens]
    found = [
        "".join(words[start:end]) for start, end in mining.query_windows(tokens, words.index("*"), languages.load("zh"))
    ]
    assert found == [
        "今天是我们*的祖国",
        "今天是我们*的",
        "是我们*的祖国57",
        "是我们*的祖国",
        "我们*的祖国57",
        "我们*的祖国",
    ]


def test_a_word_at_the_edge_needs_no_neighbour_there():
    tokens = tokenise("Bright students pass exams, often", languages.load("en"))
    assert mining.query_windows(tokens, 0, languages.load("en")) == [(0, 4), (0, 3)]
    assert mining.query_windows(tokens, 3, languages.load("en")) == [(0, 4), (1, 4)]


def test_candidate_frequency_is_equation_1(chinese_run):
    counts = {found.text: found.count for found in chinese_run.search("我们*的祖国")}
    for word in ("强大", "美丽"):
        expected = counts[word] / max(counts["强大"], counts["美丽"])
        assert features(chinese_run, "今天是我们伟大的祖国57岁生日", "伟大", word)["F_CF"] == pytest.approx(
            expected, abs=1e-3
        )


def test_thesaurus_and_dictionary_features_tell_synonyms(run, chinese_run):
    for found, sentence, word, same, other in [
        (run, "a large sum", "large", "big", "clever"),
        (chinese_run, "培养人才", "培养", "培育", "购买"),
    ]:
        near, far = (features(found, sentence, word, candidate) for candidate in (same, other))
        assert (near["F_SS"], near["F_TS"], far["F_TS"]) == (1, 1, 0)
        assert far["F_SS"] < 0.7 and near["translation_cosine"] > 0


def test_a_users_dictionary_replaces_the_default(run, run_copy, tmp_path):
    (tmp_path / "words.csv").write_text("\ufeffWord;Translation\r\nlarge;groß\r\nclever;groß\r\nbig;dick\r\n", "utf-8")
    changed = cbow_template.train(
        output_dir=run_copy, trainer={"resume": True}, index={"dictionary": tmp_path / "words.csv"}
    )
    assert [features(changed, "a large sum", "large", word)["F_TS"] for word in ("clever", "big")] == [1, 0]


def test_distributional_similarity_is_equations_3_and_4(run_copy):
    both = Counter([*TRIPLES, *((word, f"{relation} of", head) for head, relation, word in TRIPLES)])
    information = defaultdict(dict)
    for (w, r, t), count in both.items():
        n_r = sum(n for key, n in both.items() if key[1] == r)
        n_w = sum(n for key, n in both.items() if key[:2] == (w, r))
        n_t = sum(n for key, n in both.items() if key[1:] == (r, t))
        p = count / both.total()
        if (value := p * math.log(p / (n_w / n_r * n_t / n_r * n_r / both.total()))) > 1e-12:
            information[w][r, t] = value
    ours, theirs = information["bright"], information["clever"]
    expected = sum(ours[key] + theirs[key] for key in ours if key in theirs) / (
        sum(ours.values()) + sum(theirs.values())
    )
    assert expected > 0
    assert features(with_parses(run_copy, TRIPLES), "a bright student", "bright", "clever")["F_DS"] == pytest.approx(
        expected, abs=1e-3
    )


def test_the_paper_preset_names_what_it_lacks_and_then_only_mines(run, run_copy):
    query = "Alvina is a bright student at the school."
    with pytest.raises(CbowError, match="cbow-template parse"):
        run.substitute(query, "bright", preset="paper")
    answers = with_parses(run_copy, TRIPLES).substitute(query, "bright", preset="paper", rejected=True)
    assert {answer.text for answer in answers} == {"clever", "intelligent", "smart"}
    assert all(answer.sources == ["queries"] for answer in answers)


def test_missing_resources_are_named(run_copy, tmp_path):
    with pytest.raises(CbowError, match="pip install absent-package==1"):
        packaged.packaged_file("absent-package==1", "words.txt", "A word list")
    with pytest.raises(CbowError, match=r"spacy download no_such_pipeline|\[parser\]"):
        indexes.parse(run_copy, None, "no_such_pipeline", 10)
    (tmp_path / "bad.conllu").write_text("1\tword\n")
    with pytest.raises(CbowError, match="bad.conllu, line 1"):
        indexes.parse(run_copy, [str(tmp_path / "bad.conllu")], None, 0)


def test_the_sense_decides_the_first_answer(run):
    assert run.substitute("Alvina is a bright student", "bright", rejected=True)[0].text in (
        "clever",
        "smart",
        "intelligent",
    )
    assert run.substitute("The room has a bright light", "bright", rejected=True)[0].text in ("shining", "vivid")


@pytest.mark.parametrize(
    ("sentence", "word", "candidate", "expected"),
    [
        ("She is  brighter (much)!", "brighter", "clever", "She is  cleverer (much)!"),
        ("A bright student’s café", "bright", "intelligent", "An intelligent student’s café"),
        ("an intelligent student", "intelligent", "smart", "a smart student"),
        ("Bright students", "bright", "clever", "Clever students"),
        ("A BRIGHT STUDENT", "bright", "intelligent", "AN INTELLIGENT STUDENT"),
        ("Zoe\u0308 was defeated by him", "defeated", "beat", "Zoe\u0308 was beaten by him"),
        ("two firms", "firms", "company", "two companies"),
    ],
)
def test_only_the_word_and_its_article_change(run, sentence, word, candidate, expected):
    assert run.substitute(sentence, word, candidates=[candidate])[0].sentence == expected


@pytest.mark.parametrize("sentence", ["She bought up the firm.", "She bought it up."])
def test_a_phrasal_verb_is_replaced_whole(run, sentence):
    answers = [answer for answer in run.substitute(sentence, "bought", 30, rejected=True) if " " not in answer.lemma]
    assert answers and not any(" up" in answer.sentence for answer in answers)


def test_a_run_of_format_1_answers(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    old = cbow_template.load(tmp_path / "format-1")
    assert "purchased" in [answer.text for answer in old.substitute("Zortek bought Nimlab", "bought", rejected=True)]
    assert "Acme purchased Vex" in [answer.text for answer in old.paraphrase("Acme bought Vex")]


def test_a_step_of_the_gap_model_follows_the_gradient():
    generator = np.random.default_rng(0)
    words, lemmas, gap, negatives = np.array([0, 3, 1, 5, 2, 4, 0]), np.array([0, 0, 2, 3, 4, 5, 0]), 3, [2, 3]
    shapes = [(gap_model.TABLES * len(lemmas), 4), (len(lemmas), 4), (len(lemmas),)]
    weights = [generator.normal(size=shape).astype(np.float32) * 0.3 for shape in shapes]
    inputs, outputs, biases = tensors = [torch.tensor(array, requires_grad=True) for array in weights]
    # Each side has its two words and its nearest content word. The far content words share table 3.
    rows = [table * len(lemmas) + word for table, word in [(0, 1), (1, 3), (2, 3), (4, 2), (5, 4), (6, 2), (3, 4)]]
    fits = (outputs @ inputs[rows].sum(0) + biases)[[5, *negatives]]
    torch.nn.functional.softplus(fits * torch.tensor([-1, 1, 1])).sum().backward()
    gap_training.descend(words, lemmas, np.array([gap]), np.array([negatives]), np.float32([0.1]), *weights)
    for array, tensor in zip(weights, tensors, strict=True):
        assert array == pytest.approx((tensor - 0.1 * tensor.grad).detach().numpy(), abs=1e-5)


@pytest.mark.parametrize("gap", [0, 3])
def test_the_output_layer_gives_a_distribution_over_words(run, gap):
    ids = run.lexicon.word_ids
    sentence = [ids[word] for word in ["student", "at", "the", "school"]]
    found = run.evidence.output_layer.log_probabilities(sentence, gap, np.arange(len(ids)))
    assert np.nansum(np.exp(found)) == pytest.approx(1, abs=1e-3)


def test_inflection_and_articles():
    assert inflect("take over", Kind.VERB, Form.PAST) == "took over"
    assert inflect("intelligent", Kind.ADJECTIVE, Form.COMPARATIVE) == "more intelligent"
    assert list(map(article, ["hour", "unit", "European", "unusual", "apple"])) == ["an", "a", "a", "an", "an"]


def test_answers_are_ranked_sourced_and_never_the_word_itself(run):
    answers = run.substitute("Zortek bought Vexlab", "bought", 200, rejected=True)
    assert [answer.score for answer in answers] == sorted((answer.score for answer in answers), reverse=True)
    assert all(answer.sources and answer.accepted == (answer.score > 0.5) for answer in answers)
    assert not any("buy" in answer.lemma.split() for answer in answers)
    assert run.substitute("Zortek bought Vexlab", "bought", 200) == [answer for answer in answers if answer.accepted]


def test_a_candidates_score_does_not_depend_on_the_others(run):
    alone = run.substitute("a large sum", "large", candidates=["big"])[0]
    among = run.substitute("a large sum", "large", candidates=["qqq zzz", "big", "clever", "Big"])
    assert len(among) == 4 and among[0].score == pytest.approx(alone.score, abs=1e-3)
    assert np.isfinite([answer.score for answer in among]).all()


def test_a_word_that_occurs_twice_can_be_chosen(run):
    sentence = "a bright light and a bright student"
    second = run.substitute(sentence, "bright", occurrence=2, rejected=True)
    assert second == run.substitute(sentence, start=21, end=27, rejected=True)
    assert second[0].sentence.startswith("a bright light")


def test_chinese_answers_follow_the_sentences_script(chinese_run):
    assert chinese_run.substitute("她为国家培养了优秀人才", "培养")[0].text in ("培育", "造就")
    assert "她為國家培養了優異人才" in [
        a.sentence for a in chinese_run.substitute("她為國家培養了優秀人才", "優秀", candidates=["优异"])
    ]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (WordQuery("a bright light", "dark"), "does not hold"),
        (WordQuery("a bright light", "bright", occurrence=2), "has 1"),
        (WordQuery("a bright light", None, 5, 99), "within"),
        (WordQuery("a blorpish light", "blorpish"), "Unknown words.*blorpish"),
        (WordQuery("She gave it up.", "gave"), "Unknown words.*gave up"),
        (WordQuery("the light", "the"), "not a noun"),
        (WordQuery("a light", "light", candidates=[3]), "list of words"),
        (WordQuery("她为国家培养了人才", "培养"), "corpus.language"),
    ],
)
def test_bad_queries_name_the_cause(run, query, message):
    with pytest.raises(CbowError, match=message):
        raise next(run.substitute_batch([query]))
