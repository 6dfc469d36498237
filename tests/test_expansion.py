import json
import re
import string
import tarfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import cbow_template
from cbow_template import CbowError, languages
from cbow_template.evaluation.beir import read_judged
from cbow_template.evaluation.bm25 import Engine
from cbow_template.search import build, pruning, semantic, similar_documents
from cbow_template.search.analysis import analyse
from cbow_template.search.candidates import Candidates, Matches
from cbow_template.search.collection import Collection
from cbow_template.search.distillation import fit_weights
from cbow_template.search.engines import Expansion, Term
from cbow_template.search.expander import Expander
from cbow_template.search.own_words import parse
from cbow_template.storage.folders import Folder, new_folder

ENGLISH = languages.load("en")
SIGNS = string.punctuation + "aOR1é标"
LUCENE_CLAUSE = r'((?:[\w.]|\\.)+):"((?:[^"\\]|\\.)*)"\^(\d+\.\d+)'


@pytest.fixture(scope="module")
def judged(judged_folder):
    return read_judged(judged_folder)


@pytest.fixture(scope="module")
def engine(judged):
    return Engine(judged.documents, ENGLISH)


@pytest.fixture
def collection_of(store_of, tmp_path):
    def built(*documents):
        store = store_of("rows.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in documents))
        with new_folder(tmp_path / "collection") as out:
            build.write_collection(store, out)
        return Collection(store, Folder(tmp_path / "collection"))

    return built


def test_text_is_analysed_as_opensearch_does():
    text = "O'Neill's 3.5 GHz Node.js CPUs don't run COVID-19 (e.g. 1,000 snake_case ponies) as it is"
    # What the `english` analyser of OpenSearch 3.5 returns.
    assert analyse(text, ENGLISH) == "o'neil 3.5 ghz node.j cpu don't run covid 19 e.g 1,000 snake_cas poni".split()


def test_the_index_scores_as_bm25s_does(judged_run, judged, engine):
    collection = judged_run.collection
    everything = Candidates(np.arange(len(collection)), collection)
    for text in judged.queries.values():
        query = parse(text, collection)
        expected = engine.scores(engine.weights(word for word in query.words if word.stem >= 0))
        np.testing.assert_allclose(Matches.of(query, collection).scores, expected, 1e-4)
        np.testing.assert_allclose(everything.term_scores(query.stems) @ query.weights, expected, 1e-4)


@given(st.integers(0, 1000), st.integers(1, 9))
def test_pruning_keeps_the_largest_of_each_row(seed, count):
    rng = np.random.default_rng(seed)
    dense = (rng.random((7, 8)) * (rng.random((7, 8)) < 0.5)).astype(np.float32)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pruning, "VALUES_AT_ONCE", 5)
        kept = pruning.largest_in_rows(sparse.csr_array(dense), count)
    np.testing.assert_array_equal(kept.toarray(), dense * ((-dense).argsort(1).argsort(1) < count))


def test_neighbours_and_topics_agree_with_dense_cosines(tmp_path):
    rng = np.random.default_rng(0)
    dense = (rng.random((60, 50)) * (rng.random((60, 50)) < 0.3)).astype(np.float32)
    dense /= np.linalg.norm(dense, axis=1, keepdims=True)
    with new_folder(tmp_path / "similar") as out:
        similar_documents.write_neighbours(sparse.csr_array(dense), out)
        similar_documents.write_topics(sparse.csr_array(dense), out)
    folder, cosines = Folder(tmp_path / "similar"), dense @ dense.T
    np.testing.assert_array_equal(folder.array("neighbours"), (-cosines).argsort(1)[:, 1:11])
    topics = folder.array("topics").astype(np.float32)  # more topics than stems, so nothing is lost
    np.testing.assert_allclose(topics @ topics.T, cosines, atol=0.01)


def test_the_evidence_tells_apart_documents_with_the_same_words(collection_of):
    collection = collection_of(
        "Solar panels degrade. Cats sleep. Dogs bark. Birds sing.",
        "Cats sleep. Dogs bark. Birds sing. Solar panels degrade.",
        "Cats sleep. Dogs bark. Birds sing. Degrade panels solar.",
        "Cats sleep solar. Dogs bark panels. Birds sing degrade.",
    )
    found = Expander(collection).examine(parse("solar panels degrade", collection)).features
    assert np.ptp(found["bm25"]) == 0
    assert (found["title"].argmax(), *found["title"][1:3]) == (0, 0, 0)
    np.testing.assert_allclose(found["answer"], [4, 4, 4, 2 * (1 / 3) ** 2 + 2 * (2 / 3) ** 2], 1e-5)


def test_the_fit_adds_a_term_only_where_the_ranking_needs_it(judged_run, judged):
    collection = judged_run.collection
    candidates = Candidates(np.arange(60), collection)
    stems = np.argsort(-np.bincount(candidates.stem))[:8]
    scores, prior = candidates.term_scores(stems), np.array([1, 1, 1, 0, 0, 0, 0, 0.0])
    np.testing.assert_allclose(fit_weights(stems, prior, candidates, 7 * scores @ prior + 3), prior, atol=1e-4)
    fitted = fit_weights(stems, prior, candidates, scores @ [1, 1, -1, 1, 0, 0, 0, -1])
    assert fitted[3] > 0.5 and fitted[7] == 0 and 0 < fitted[2] < 0.5 and fitted[4:].max() < fitted[3] / 2


def test_added_terms_belong_to_the_subject_of_the_query(judged_run, judged):
    shares, weights = [], []
    for key, text in judged.queries.items():
        terms = judged_run.expand(text)
        assert [term.text for term in terms if term.source == "query"] == text.split()
        assert min(term.weight for term in terms) > 0
        for term in terms[len(text.split()) :]:
            holders = [document for document, body in judged.documents.items() if term.text in body.lower()]
            shares.append(np.mean([document in judged.grades[key] for document in holders]))
            weights.append(term.weight)
    assert np.average(shares, weights=weights) > 0.4  # by chance, 0.05


def test_unknown_words_and_stop_words_come_back_usable(judged_run):
    assert judged_run.expand("Blorp’s C++ C#") == [Term(text, 1, "query") for text in ("blorp", "c++", "c#")]
    assert [term.text for term in judged_run.expand("it has blorps")] == ["it", "has", "blorps"]
    assert [term.text for term in judged_run.expand("To be, or not to be")] == ["to", "be", "or", "not"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [("", "no words"), (" ?! ", "no words"), ("a " * 50_001, "limit"), ("caf\udce9", "UTF-8")],
    ids=range(4),
)
def test_a_query_with_nothing_to_search_for_names_the_cause(judged_run, query, cause):
    with pytest.raises(CbowError, match=cause):
        judged_run.expand(query)


@given(st.lists(st.text(SIGNS + "\n", min_size=1), min_size=1), st.text(SIGNS, min_size=1))
def test_no_text_becomes_syntax(texts, field):
    terms = Expansion(Term(text, 0.5, "query") for text in texts)
    written = terms.lucene(field)
    assert re.fullmatch(rf"{LUCENE_CLAUSE}( OR {LUCENE_CLAUSE})*", written, re.DOTALL)
    clauses = re.findall(LUCENE_CLAUSE, written, re.DOTALL)
    assert [[re.sub(r"\\(.)", r"\1", part) for part in clause] for clause in clauses] == [
        [field, text, "0.500"] for text in texts
    ]
    should = terms.opensearch(field)["query"]["bool"]["should"]
    assert should == [{"match": {field: {"query": text, "boost": 0.5}}} for text in texts]


def test_an_acronym_and_its_long_form_find_each_other(judged_run):
    (long_form,) = [term for term in judged_run.expand("ZQA results") if term.source == "acronym"]
    (acronym,) = [term for term in judged_run.expand("zinc quartz assays") if term.source == "acronym"]
    assert (long_form.text, acronym.text) == ("zinc quartz assay", "zqa")
    assert 2 * long_form.weight < acronym.weight
    assert Expansion([replace(long_form, weight=0.1)]).lucene() == 'text:("zinc" OR "quartz" OR "assay")^0.100'


def test_a_long_query_stays_under_the_limit_on_clauses(judged_run, judged, chinese_run):
    known = judged.queries["q0"].split()[-1]
    terms = judged_run.expand(" ".join(f"w{number}" for number in range(5000)) + f" {known}")
    assert len(terms) < 1024 and known in [term.text for term in terms]
    terms = chinese_run.expand("".join(map(chr, range(0x4E00, 0x6000))))
    assert sum(len(term.text) for term in terms) < 1024


def test_a_long_document_is_cut_and_a_huge_collection_is_sampled(collection_of, monkeypatch):
    monkeypatch.setattr(build, "MAX_DOCUMENT_TOKENS", 40)
    monkeypatch.setattr(build, "MAX_DOCUMENTS", 3)
    collection = collection_of("Cats sleep here. " * 24, "Dogs bark.", "Birds sing.", "Fish swim.")
    assert [collection.document(number) for number in range(3)] == [
        "Cats sleep here." + " Cats sleep here." * 7,
        "Cats sleep here." + " Cats sleep here." * 7,
        "Birds sing.",
    ]
    assert [term.text for term in Expander(collection).expand("dogs")] == ["dogs"]  # only outside the sample


@pytest.mark.parametrize("documents", [["Cats sleep."], ["It is the.", "Cats."], ["It is."], ["Cats sleep."] * 3])
def test_the_smallest_collections_give_the_query_back(collection_of, documents):
    (term,) = Expander(collection_of(*documents)).expand("cats")
    assert term.text == "cats" and 0.5 < term.weight < 2


def test_chinese_gets_the_script_of_the_documents(chinese_run):
    terms = {term.text: term for term in chinese_run.expand("誰收購了微軟？")}
    assert (terms["微軟"].source, terms["微软"].source) == ("query", "spelling")
    assert terms["微软"].weight == terms["微軟"].weight > terms["誰"].weight


def test_a_run_of_format_1_expands(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    run = cbow_template.load(tmp_path / "format-1")
    word = next(word for word in run.store.words.tolist() if len(word) > 5)
    assert run.expand(word)[0].text == word and parse(word, run.collection).stems.size


@pytest.mark.parametrize("max_encoded", [1000, 100])
def test_an_encoder_steers_the_terms(judged_run, judged, engine, monkeypatch, max_encoded):
    """The query has a word of each of two subjects, and the encoder takes it for one of them."""
    words = {key: text.split()[-1] for key, text in judged.queries.items()}
    text, subject_of = f"{words['q0']} {words['q1']}", {}
    for number, key in enumerate(judged.documents):
        subject_of[judged_run.collection.document(number)] = int(key.partition("-")[0])

    class Encoder:
        def encode(self, texts, *_, **__):
            return np.eye(20, dtype=np.float32)[[subject_of[text] for text in texts]]

        encode_inventory = encode

    monkeypatch.setattr(semantic, "MAX_ENCODED", max_encoded)
    expander = Expander(judged_run.collection, semantic=semantic.SemanticSearch(Encoder(), judged_run.collection))
    for subject in (0, 1):
        subject_of[text] = subject
        best = list(engine.ranking(engine.scores(engine.weights(expander.expand(text)))))[:3]
        assert all(key.startswith(f"{subject}-") for key in best)


def test_the_command_prints_each_format(judged_run, judged, cli):
    text = judged.queries["q3"]
    terms, lines = judged_run.expand(text), f"{text}\n???\n{text}\n".encode()

    def printed(*options):
        return cli("expand", judged_run.path, "-", *options, stdin=lines).stdout.splitlines()

    first, error, _ = map(json.loads, printed("--json"))
    assert first == {"query": text, "terms": list(map(vars, terms))} and "no words" in error["error"]
    assert printed("--format", "lucene", "--field", "body")[::2] == [terms.lucene("body")] * 2
    assert json.loads(cli("expand", judged_run.path, text, "--format", "opensearch").stdout) == terms.opensearch()
    assert cli("expand", judged_run.path, text).stdout.split()[:3] == ["weight", "text", "source"]


def test_a_query_imports_nothing_heavy_once_its_index_is_built(judged_run, judged, python):
    judged_run.expand(judged.queries["q0"])
    script = """import sys, cbow_template
cbow_template.load(sys.argv[1]).expand(sys.argv[2])
sys.exit(sorted({"torch", "numba", "scipy", "pyarrow"} & set(sys.modules)) or None)"""
    done = python("-c", script, judged_run.path, judged.queries["q0"])
    assert done.returncode == 0, done.stderr
