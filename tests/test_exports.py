import csv
import io
import json
import re

import jargon
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbow_template import CbowError, languages
from cbow_template.search.export import solr_rule
from cbow_template.search.review import COLUMNS, Review, as_text
from cbow_template.search.rules import Rule, harms_ranking, template_rules, term_rules
from cbow_template.templates.rules import Rule as TemplateRule
from cbow_template.terms.glossary import Entry, Synonym
from cbow_template.training.vector_files import read_vectors

ENGLISH = languages.load("en")


@pytest.fixture
def collection(tmp_path_factory):
    return jargon.trained("en", tmp_path_factory)


def solr_pairs(run, folder, threshold=None, **options):
    run.export("solr", folder / "synonyms.txt", threshold, **options)
    rules = [line.split(" => ") for line in (folder / "synonyms.txt").read_text("utf-8").splitlines()]
    assert all(right.startswith(f"{left}, ") for left, right in rules)
    return {(left, synonym) for left, right in rules for synonym in right.split(", ")[1:]}


def tsv_rows(run, folder, **options):
    run.export("tsv", folder / "rules.tsv", **options)
    return list(csv.DictReader(io.StringIO((folder / "rules.tsv").read_text("utf-8-sig")), dialect="excel-tab"))


def save(rows, path, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]), **{"delimiter": "\t"} | dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin"])
def test_exported_vectors_are_the_trained_ones(run, tmp_path, name):
    run.export("word2vec", tmp_path / name)
    loaded = dict(zip(*read_vectors(tmp_path / name), strict=True))  # which test_base.py holds to gensim's files
    row = run.store.words.find("bought")
    assert loaded["bought"] == pytest.approx(run.module().inputs[row].detach().numpy(), rel=1e-5)


def test_synonym_files_keep_the_original_and_hold_nothing_swapped(run, tmp_path):
    assert {b for a, b in solr_pairs(run, tmp_path, 0.5) if a == "acquired"} == {"bought", "purchased"}
    run.export("jsonl", tmp_path / "rules.jsonl", 0.5)
    rows = list(map(json.loads, (tmp_path / "rules.jsonl").read_text().splitlines()))
    assert any(answer["swapped"] for row in rows for answer in row["results"])
    assert all(answer["score"] >= 0.5 for row in rows for answer in row["results"])


def test_synonym_rules_are_escaped_for_lucene():
    assert solr_rule("#1 hit, by", [r"a\b => c"]) == r"\#1 hit\, by => \#1 hit\, by, a\\b \=> c"


def test_every_format_holds_the_same_terms(collection, tmp_path):
    pairs = solr_pairs(collection, tmp_path)
    assert pairs >= {("FCA", "flux capacitor array"), ("FCAs", "flux capacitor array"), ("flux capacitor array", "FCA")}
    assert ("colour", "color") in pairs
    rows = tsv_rows(collection, tmp_path)
    assert {(row["term"].lstrip("'"), row["synonym"].lstrip("'")) for row in rows} == pairs
    assert all(float(row["score"]) >= 0.9 and int(row["count"]) > 0 and row["example"] for row in rows)
    collection.export("jsonl", tmp_path / "rules.jsonl")
    lines = map(json.loads, (tmp_path / "rules.jsonl").read_text("utf-8").splitlines())
    terms = {
        (line["template"], found["text"]) for line in lines for found in line["results"] if found["kind"] != "template"
    }
    assert terms == {(r["term"].lstrip("'"), r["synonym"].lstrip("'")) for r in rows if r["kind"] != "template"}


def test_ambiguous_acronyms_and_what_an_analyser_would_change_are_left_out(collection, tmp_path):
    unsafe = {
        "TSI": "thermal shock index",
        "WHO": "Wind Harvest Office",
        "HAV": "hepatitis A virus",
        "online": "on-line",
    }
    for term, synonym in unsafe.items():
        assert synonym in [answer.text for answer in collection.synonyms(term)]
    exported = {text for pair in solr_pairs(collection, tmp_path, 0.3) for text in pair}
    assert "FCA" in exported and not exported & {*unsafe, *unsafe.values()}


@pytest.mark.parametrize(
    ("term", "synonym", "is_kept"),
    [
        ("cee plus plus", "C++", False),
        (".NET", "dotnet", False),
        ("R&D", "research and development", False),
        ("AIDS", "acquired immune deficiency syndrome", False),
        ("diabetes", "diabetes mellitus", False),
        ("no-fly zone", "air exclusion zone", False),
        ("CDC", "Centers for Disease Control", True),
        ("IL6", "IL-6", True),
    ],
)
def test_rules_that_an_analyser_keeps_whole(collection, term, synonym, is_kept):
    entry = Entry(term, "", 5, [Synonym(synonym, 0.99, "acronym", 5, "", ambiguous=False)])
    assert bool(list(term_rules([entry], collection.store))) == is_kept


def test_templates_that_lose_their_meaning_are_left_out():
    texts = ["is in", "is not far from", "is close to"]
    rule = TemplateRule("lies near", 9, [Synonym(text, 0.99, "", 5, "", ambiguous=False) for text in texts])
    assert [found.synonym for found in template_rules([rule], ENGLISH)] == ["is close to"]


@pytest.mark.parametrize(
    "dialect",
    [
        {},
        {"encoding": "utf-16"},
        {"delimiter": ";", "encoding": "utf-8-sig"},
        {"delimiter": ",", "quoting": csv.QUOTE_ALL},
    ],
)
def test_a_review_outlives_the_run(collection, tmp_path, tmp_path_factory, dialect):
    rows = [row | {"keep": "No" if row["term"] == "QRM" else "yes"} for row in tsv_rows(collection, tmp_path)]
    rows += [{"term": "heart attack", "synonym": "infarctus du cœur", "note": "from the logs"}]
    reviewed = save(rows, tmp_path / "reviewed.txt", **dialect)
    retrained = jargon.trained("en", tmp_path_factory, lowercase=True)
    assert ("qrm", "quantum resonance meter") in solr_pairs(retrained, tmp_path, 0.5)
    pairs = solr_pairs(retrained, tmp_path, 0.5, reviewed=reviewed)
    assert ("qrm", "quantum resonance meter") not in pairs
    assert pairs >= {("heart attack", "infarctus du cœur"), ("quantum resonance meter", "qrm")}
    again = {row["term"]: row for row in tsv_rows(retrained, tmp_path, reviewed=reviewed)}
    assert (again["QRM"]["keep"], again["heart attack"]["note"]) == ("no", "from the logs")


def test_a_rejected_rule_stays_out_in_its_other_forms_and_new_rules_are_marked(collection, tmp_path, cli):
    reviewed = save([{"keep": "no", "term": "fca", "synonym": "Flux-capacitor arrays"}], tmp_path / "reviewed.tsv")
    done = cli("export", collection.path, "--format", "tsv", "--output", reviewed, "--reviewed", reviewed)
    assert done.returncode == 0 and "A deleted row rejects nothing" in done.stderr
    rows = list(csv.DictReader(io.StringIO(reviewed.read_text("utf-8-sig")), dialect="excel-tab"))
    assert [row["keep"] for row in rows if "fca" in (row["term"] + row["synonym"]).lower()] == ["no"]
    assert {row["new"] for row in rows if row["keep"] == "yes"} == {"new"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("term\tsynonym\na\tb", "keep, term, synonym"),
        ("keep\tterm\tsynonym\nmaybe\tcar\tauto", "line 2: keep must be yes or no"),
        ("keep\tterm\tsynonym\tscore\n\tcar\tauto\t0,95", "line 2: keep must be yes or no"),
        ("keep\tterm\tsynonym\nyes\tcar\tauto\nno\tCar\tauto", "line 3: an earlier row"),
        ("keep\tterm\tsynonym\nyes\t2-Sep\tseptin 2", "looks like a date"),
        ("keep\tterm\tsynonym\nyes\tIT\tcomputing", "drop all of 'IT'"),
    ],
)
def test_a_review_that_is_unclear_is_refused_and_nothing_is_lost(collection, tmp_path, text, message):
    (reviewed := tmp_path / "reviewed.tsv").write_text(text)
    (output := tmp_path / "synonyms.txt").write_text("old")
    with pytest.raises(CbowError, match=re.escape(message)):
        collection.export("solr", output, reviewed=reviewed)
    with pytest.raises(CbowError, match="is the reviewed file"):
        collection.export("solr", reviewed, reviewed=reviewed)
    assert (output.read_text(), reviewed.read_text()) == ("old", text)


def test_text_stays_text_in_a_spreadsheet():
    for cell in [
        "=1+1",
        "+ve",
        "-ase",
        "@home",
        "SEPT2",
        "MARCH1",
        "1-2",
        "007",
        "1E5",
        "5%",
        "TRUE",
        "3 pm",
        "1月2日",
    ]:
        assert as_text(cell) == f"'{cell}"
    for cell in ["IL-6", "COVID-19", "heart attack", "H1N1", "May", "北大"]:
        assert as_text(cell) == cell


@given(st.text("=+-@＝'\"\t\r\n ,;x", max_size=8))
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits_the_row(text):
    table = Review(None, ENGLISH).table([Rule(f"{text}a", f"{text}b", "alias", 0.9, example=text)]).decode("utf-8-sig")
    any_separator = re.sub(r'("(?:[^"]|"")*")|[,;]', lambda match: match[1] or "\t", table)
    _, row = csv.reader(io.StringIO(any_separator), "excel-tab")
    assert len(row) == len(COLUMNS) and not any(cell.strip().startswith(tuple("=+-@＝")) for cell in row)


def test_a_rule_that_would_harm_the_ranking_is_known(collection):
    def harms(term, synonym):
        return harms_ranking(Rule(term, synonym, "spelling"), collection.collection)

    assert harms("small loan", "Vantorite") and harms("loan", "zonal vapor deposition")
    assert not harms("blue zirconate", "loan") and not harms("loan", "Vantorite")


@given(st.lists(st.text("=+-@'\"\t ,;x1é北", max_size=5).map(lambda text: f"{text}z9"), min_size=2, max_size=2))
def test_any_rule_reads_back_as_it_was_written(tmp_path_factory, texts):
    term, synonym = (" ".join(text.split()) for text in texts)
    file = tmp_path_factory.getbasetemp() / "round-trip.tsv"
    file.write_bytes(Review(None, ENGLISH).table([Rule(term, synonym, "alias", 0.9, example='"Quoted,\nand" on')]))
    assert [(rule.term, rule.synonym) for rule in Review(file, ENGLISH).apply([])] == [(term, synonym)]
