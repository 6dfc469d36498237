import json
import shutil
from math import log, log2

import numpy as np
import pytest
import torch
from invented_collection import write_rows

from cbow_template import CbowError, languages
from cbow_template.evaluation.beir import Judged, read_judged
from cbow_template.evaluation.bm25 import Engine
from cbow_template.evaluation.retrieval import BASELINE, NDCG, RECALL, compare, evaluate_search, measure
from cbow_template.evaluation.synonym_graph import SynonymGraph
from cbow_template.fitting import relevance_weights
from cbow_template.fitting.relevance_weights import Ranked
from cbow_template.search.engines import Term

TEXTS = ["heart attack risk", "attack heart", "infarction infarction", "car auto car", "autos", "bank of england"]


@pytest.fixture(scope="module")
def engine():
    return Engine(dict(zip("abcdef", TEXTS, strict=True)), languages.load("en"))


@pytest.fixture
def folder(judged_folder, tmp_path):
    return shutil.copytree(judged_folder, tmp_path / "judged [1]")


def bm25(count, length, *holders):
    """Lucene's formula for the six texts, whose mean length is 13 / 6. A phrase has several idfs."""
    idf = sum(log(1 + (6 - number + 0.5) / (number + 0.5)) for number in holders)
    return idf * count / (count + 1.2 * (0.25 + 0.75 * length * 6 / 13))


def test_each_word_of_a_term_gets_its_weight(engine):
    scores = engine.scores(engine.weights([Term("The hearts' risk", 0.5, ""), Term("car", 2, ""), Term("zzz", 9, "")]))
    expected = [(bm25(1, 3, 2) + bm25(1, 3, 1)) / 2, bm25(1, 2, 2) / 2, 0, 2 * bm25(2, 3, 1), 0, 0]
    np.testing.assert_allclose(scores, expected, 1e-5)
    assert engine.ranking(engine.scores({})) == {}


def test_synonyms_are_scored_as_lucene_does(engine):
    rules = ["# cars", "", "car => car, auto", "heart attack, infarction", r"boe => bank of england, a\,b"]
    graph = SynonymGraph(rules, engine)
    np.testing.assert_allclose(graph.scores("Car"), [0, 0, 0, bm25(3, 3, 2), bm25(1, 1, 2), 0], 1e-5)
    np.testing.assert_allclose(graph.scores("auto"), engine.scores(engine.as_typed("auto")))
    # The query's own words must now match as a phrase, so the second text is lost.
    np.testing.assert_allclose(graph.scores("heart attack"), [bm25(1, 3, 2, 2), 0, bm25(2, 2, 1), 0, 0, 0], 1e-5)
    np.testing.assert_allclose(graph.scores("the boe"), [0, 0, 0, 0, 0, bm25(1, 2, 1, 1)], 1e-5)


def test_rm3_gives_half_of_the_weight_to_the_best_documents():
    texts = ["cat milk milk milk", *(f"dog{number}" for number in range(19))]
    engine = Engine(dict(enumerate(texts)), languages.load("en"))
    assert engine.rm3("cats") == pytest.approx({engine.stems["cat"]: 0.5 + 0.125, engine.stems["milk"]: 0.375})


def test_grades_are_gains_and_a_query_that_finds_nothing_scores_zero():
    judged = Judged("", {}, {"1": "", "2": ""}, {"1": {"a": 3, "b": 1, "c": 1, "d": -1}, "2": {"a": 1}})
    found = measure(judged, [{"b": 3.0, "d": 2.0, "a": 1.0}, {}])
    np.testing.assert_allclose(found[NDCG], [(1 + 3 / 2) / (3 + 1 / log2(3) + 1 / 2), 0])
    np.testing.assert_allclose(found[RECALL], [2 / 3, 0])


def test_intervals_are_paired():
    base = np.linspace(0, 0.9, 30)
    result = compare({BASELINE: {NDCG: base, RECALL: base}, "ours": {NDCG: base + 0.01, RECALL: base}})[1]
    assert (result.low, result.high, result.better, result.worse) == pytest.approx((0.01, 0.01, 30, 0))


def test_the_program_shows_that_expansion_finds_what_the_query_misses(judged_run, folder, cli, tmp_path):
    done = cli("evaluate", f"checkpoint={judged_run.path}", f"search={folder}", f"output={tmp_path / 'scores.json'}")
    assert done.returncode == 0 and "gained most" in done.stdout
    scores = {
        (row["measure"], row["system"]): row for row in json.loads((tmp_path / "scores.json").read_text())["scores"]
    }
    assert {system for _, system in scores} == {"BM25", "RM3", "synonym file", "expand"}
    assert scores[NDCG, "expand"]["low"] > 0 and scores[RECALL, "expand"]["low"] > 0.2


def test_files_as_people_save_them_read_the_same(judged_folder, folder):
    for file in [*folder.glob("*.jsonl"), folder / "qrels/test.tsv"]:
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    (folder / "qrels/test.tsv").rename(folder / "qrels/dev.tsv")
    assert read_judged(folder)[1:] == read_judged(judged_folder)[1:]


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("corpus.jsonl", None, "has no corpus.jsonl"),
        ("corpus.jsonl", '{"_id": "0-0", "text": "a"}\n[1]', "line 2"),
        ("corpus.jsonl", '{"_id": "0-0", "text": "a"}\n{"_id": "0-0", "text": "b"}', "another text"),
        ("corpus.jsonl", '{"_id": 7, "text": "a"}', "names no document"),
        ("queries.jsonl", '{"_id": 7, "text": "a"}', "gives no query"),
        ("qrels/test.tsv", "q0\t0-0\t1", "needs a header"),
        ("qrels/test.tsv", "query-id\tcorpus-id\tscore\nq0\t0-0\t0.5", "line 2.*whole number"),
    ],
)
def test_a_bad_folder_names_the_cause(folder, file, content, cause):
    (folder / file).write_text(content) if content else (folder / file).unlink()
    with pytest.raises(CbowError, match=cause):
        read_judged(folder)


def test_chinese_is_evaluated_in_words(chinese_run, judged_run, folder):
    write_rows(
        folder / "corpus.jsonl", [{"_id": "0-0", "text": "华为位于上海。"}, {"_id": "1-0", "text": "海上有船。"}]
    )
    write_rows(folder / "queries.jsonl", [{"_id": "q0", "text": "上海在哪里"}, {"_id": "q1", "text": "？"}])
    (folder / "qrels/test.tsv").write_text("query-id\tcorpus-id\tscore\nq0\t0-0\t1\nq1\t1-0\t1\n")
    assert {result.value for result in evaluate_search(chinese_run, read_judged(folder)).results} == {0.5}
    with pytest.raises(CbowError, match="queries are in Chinese"):
        evaluate_search(judged_run, read_judged(folder))


def test_the_fitter_follows_autograd_and_finds_the_feature_that_ranks():
    rng = np.random.default_rng(0)
    queries = [Ranked(table, (table[:, 0] > 1) / 3) for table in rng.standard_normal((30, 20, 3))]
    weights = torch.tensor([1.0, 2.0, 0.5], dtype=torch.float64, requires_grad=True)
    expected = relevance_weights.PENALTY * weights @ weights / 2
    for query in queries:
        scores = torch.tensor(query.features) @ weights
        rank = 0.5 + torch.sigmoid(scores - scores[:, None]).sum(1)
        discount = 1 / torch.log2(1 + rank) / (1 + (rank / relevance_weights.CUT_OFF) ** 3)
        expected = expected - torch.tensor(query.gains) @ discount / len(queries)
    value, gradient = relevance_weights.loss(weights.detach().numpy(), relevance_weights.pairs_of([queries]))
    assert value == pytest.approx(expected.item(), rel=1e-4)
    np.testing.assert_allclose(gradient, torch.autograd.grad(expected, weights)[0], 1e-3)
    fitted = relevance_weights.fit([queries])
    assert fitted[0] > 10 * fitted[1:].max()
