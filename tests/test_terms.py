import json
import re

import jargon
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbow_template import CbowError, languages
from cbow_template.arrays.keys import pair_keys
from cbow_template.fitting.term_heads import fit_head
from cbow_template.terms.acronyms import defined_acronyms
from cbow_template.terms.judged import judged_pairs
from cbow_template.terms.keys import Hashes, key_of
from cbow_template.terms.matching import Matcher
from cbow_template.terms.scorer import probabilities
from cbow_template.terms.spellings import skeletons
from cbow_template.terms.wording import Wording

ENGLISH = languages.load("en")


@pytest.fixture
def collection(tmp_path_factory):
    return jargon.trained("en", tmp_path_factory)


def confident(run, term):
    return {answer.text.lower(): answer.kind for answer in run.synonyms(term) if answer.score >= 0.5}


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("FCA", "flux capacitor array", "acronym"),
        ("QRM", "quantum resonance meter", "acronym"),
        ("PYBs", "peripheral yoke bearing", "acronym"),
        ("KLD", "kinetic load damper", "acronym"),
        ("ZVD", "zonal vapor deposition", "acronym"),
        ("Vantorite", "blue zirconate", "alias"),
        ("Drexolin Castle", "Fort Drexel", "alias"),
        ("colour", "color", "spelling"),
        ("aerofoil", "airfoil", "spelling"),
        ("data base", "database", "spelling"),
    ],
)
def test_names_are_linked_both_ways_with_evidence(collection, first, second, kind):
    assert confident(collection, first)[second.lower()] == confident(collection, second)[first.lower()] == kind
    example = collection.synonyms(first)[0].example
    assert example in jargon.ENGLISH and (kind == "spelling" or first.lower() in example.lower())


@pytest.mark.parametrize("typed", ["fca", "FCAs", "fcas", "the FCA", " FCA "])
def test_a_term_is_found_as_people_type_it(collection, typed):
    assert confident(collection, typed) == {"flux capacitor array": "acronym"}


def test_a_plural_has_the_synonyms_of_its_singular(collection):
    assert confident(collection, "cemeteries") == confident(collection, "cemetery") == {"graveyard": "synonym"}


def test_another_spelling_of_a_part_leads_to_the_acronym_of_the_whole(collection):
    assert confident(collection, "zonal vapour deposition") == {"zonal vapor deposition": "spelling", "zvd": "acronym"}


@pytest.mark.parametrize(
    "term", ["type 1 diabetes", "East Germany", "reagent", "Gorwick", "new method", "four", "poets", "filled"]
)
def test_siblings_makers_places_and_look_alikes_are_not_synonyms(collection, term):
    assert confident(collection, term) == {}


def test_the_thesaurus_does_not_guess_a_collections_acronyms(collection):
    assert confident(collection, "RISC") == {"rotor inlet sealing collar": "acronym"}
    with pytest.raises(CbowError, match="computer"):
        collection.synonyms("reduced instruction set computer")


@pytest.mark.parametrize("code", ["en", "zh"])
def test_no_pair_is_judged_twice_or_against_itself(code):
    language = languages.load(code)
    pairs = [frozenset(key_of(term, language) for term in pair) for *pair, _ in judged_pairs(language)]
    assert len(set(pairs)) == len(pairs) > 1000 and {len(pair) for pair in pairs} == {2}


def test_an_acronym_with_two_meanings_shows_both(collection):
    answers = collection.synonyms("TSI")
    assert {answer.text for answer in answers} == {"thermal shock index", "tidal stream inverter"}
    assert all(answer.ambiguous and answer.score > 0.5 and answer.text in answer.example for answer in answers)


def test_terms_are_found_in_a_query_unless_they_are_ambiguous_or_plain_words(collection):
    text = "who tests FCAs, the TSI and a flux-capacitor array at the WHO?"
    tokens = ENGLISH.tokenise(text)
    found = collection.glossary.find(text, tokens)
    assert [(text[tokens[m.start].start : tokens[m.end - 1].end], m.synonyms[0].text) for m in found] == [
        ("FCAs", "flux capacitor array"),
        ("flux-capacitor array", "FCA"),
        ("WHO", "Wind Harvest Office"),
    ]


def test_a_corpus_in_small_letters_has_acronyms_too(tmp_path_factory):
    run = jargon.trained("en", tmp_path_factory, lowercase=True)
    assert confident(run, "FCA") == {"flux capacitor array": "acronym"}
    assert confident(run, "quantum resonance meter") == {"qrm": "acronym"}


def test_chinese_names(tmp_path_factory):
    run = jargon.trained("zh", tmp_path_factory)
    assert confident(run, "青岚理工") == {"青岚理工大学": "acronym"}
    assert confident(run, "藍紋石") == {"海纹玉": "alias", "水波石": "alias"}
    assert set(confident(run, "qrm")) == {"量子共振仪", "quantum resonance meter"}
    assert "计程车" in {answer.text for answer in run.synonyms("出租车")}
    assert confident(run, "同时") == {}


def test_the_command_answers_a_batch_in_order(collection, cli):
    done = cli("synonyms", collection.path, "-", "--json", stdin=b"QRM\nqqzzq\nZortek\n")
    first, unknown, plain = map(json.loads, done.stdout.splitlines())
    assert first["results"][0].keys() >= {"text", "score", "kind", "count", "example"}
    assert (first["query"], first["results"][0]["text"], first["results"][0]["count"]) == (
        "QRM",
        "quantum resonance meter",
        2,
    )
    assert "qqzzq" in unknown["error"] and plain["results"] == []
    with pytest.raises(CbowError, match="qqzzq"):
        collection.synonyms("qqzzq")


def test_a_verifier_moves_plain_synonyms_and_nothing_else(collection):
    class Judge:
        def __init__(self, opinion):
            self.entailment = lambda premises, hypotheses: np.full(len(premises), opinion)

    def scores(term, opinion):
        return {a.text: a.score for a in collection.glossary.synonyms(term, 10, Judge(opinion))}

    assert scores("cemetery", 0.99)["graveyard"] > scores("cemetery", 0.01).get("graveyard", 0)
    assert scores("FCA", 0.01) == scores("FCA", 0.99) != {}


@pytest.mark.parametrize(
    ("sentence", "short", "long"),
    [
        ("It is caused by some severe acute syndrome (SAS).", "SAS", "severe acute syndrome"),
        ("We used an enzyme-linked immunosorbent assay (ELISA; Acme).", "ELISA", "enzyme-linked immunosorbent assay"),
        ("Data came from the Food and Drug Administration [FDA].", "FDA", "Food and Drug Administration"),
        ("Cells make tumor necrosis factor alpha (TNF-α).", "TNF-α", "tumor necrosis factor alpha"),
        ("They joined the European Space Agency (ASE).", "ASE", "European Space Agency"),
        ("Levels of lipopolysaccharide [3] (LPS) rose.", "LPS", "lipopolysaccharide"),
        ("He ran the King Fahad Medical City in Riyadh (KFMC).", "KFMC", "King Fahad Medical City"),
        ("It is the World Trade Organization's (WTO) rule.", "WTO", "World Trade Organization"),
    ],
)
def test_a_long_form_is_whole_and_no_longer(sentence, short, long):
    (found,) = defined_acronyms(sentence, ENGLISH.function_words, is_cased=True)
    assert found[:2] == (short, long)


@given(st.lists(st.text("bcdfglmnprstv", min_size=4, max_size=8), min_size=2, max_size=6))
def test_any_initials_are_found(words):
    short, long = "".join(word[0] for word in words).upper(), " ".join(words)
    found = defined_acronyms(f"We saw the {long} ({short}) there.", ENGLISH.function_words, is_cased=True)
    assert (short, long) in [acronym[:2] for acronym in found]


def test_regional_spellings_meet_and_other_words_do_not():
    same = "colour/color,centres/centers,analysed/analyzed,haemoglobin/hemoglobin,modelling/modeling,ifn γ/ifn gamma"
    other = "four/for,tour/tor,poet/pet,acre/acer,filled/filed,prise/prize,1.2/12,1 2/12"
    for pairs, expected in [(same, True), (other, False)]:
        for pair in pairs.split(","):
            first, second = skeletons(pair.split("/"), ENGLISH.term_rules())
            assert (first == second) == expected, pair


@given(st.text(max_size=8), st.text(max_size=8))
def test_hashes_of_parts_make_the_hash_of_the_whole(first, second):
    value, shift, _ = Hashes.of([first, second, first + second])
    assert (value[:1] + shift[:1] * value[1:2] == value[2:]).all()


def test_matching_counts_what_a_regular_expression_counts(collection):
    store, keys = (
        collection.store,
        ["flux capacitor array", "on line", "small loan", "a small", "loan", "type 1 diabetes"],
    )
    keys += ["type 2 diabetes", "nothing like it"]
    wording = Wording(store)
    matcher = Matcher(wording, {key: term for term, key in enumerate(keys)}, {})
    found = matcher.find(pair_keys([5], [6]), {"and": wording.among({"and"})})
    text = (collection.path.parent / "text.txt").read_text().lower().replace("-", " ")
    assert found.counts.tolist() == [len(re.findall(rf"\b{key}\b", text)) for key in keys]
    assert found.joins["and"].tolist() == [2]
    for term, start, end in zip(*found.sample[:3], strict=True):
        assert store.text(start, end).lower().replace("-", " ") == keys[term]


def test_the_fitter_recovers_known_odds():
    random = np.random.default_rng(0)
    features = {"a": random.normal(size=20_000), "b": random.normal(size=20_000)}
    truth = 1 / (1 + np.exp(-(2 * features["a"] - features["b"] + 0.5)))
    head = fit_head(features, random.random(len(truth)) < truth, penalty=1.0)
    assert np.abs(probabilities(head, features) - truth).max() < 0.04
