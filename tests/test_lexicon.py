import numpy as np
import pytest

from cbow_template import languages
from cbow_template.languages.relation import Relation
from cbow_template.text.tokens import Kind


@pytest.fixture(scope="module")
def wordnet():
    return languages.load("en").thesaurus()


def commonest_sense(wordnet, lemma, kind):
    sense, lemmas, uses = wordnet.members
    is_wanted = (np.array(lemmas.to_pylist(), object) == lemma) & (wordnet.kind[sense] == kind)
    return sense[np.argmax(uses * is_wanted)]


def lemmas_of(wordnet, senses):
    return set(wordnet.members.lemma.filter(np.isin(wordnet.members.sense, senses)).to_pylist())


def test_wordnet_has_its_published_numbers_of_senses(wordnet):
    counts = np.bincount(wordnet.kind)[[Kind.WORD, Kind.VERB, Kind.ADJECTIVE, Kind.ADVERB]]
    assert counts.tolist() == [82_115, 13_767, 18_156, 3_621]


@pytest.mark.parametrize(
    ("lemma", "kind", "relation", "other"),
    [
        ("car", Kind.WORD, Relation.SYNONYM, "automobile"),
        ("car", Kind.WORD, Relation.BROADER, "motor vehicle"),
        ("car", Kind.WORD, Relation.NARROWER, "ambulance"),
        ("car", Kind.WORD, Relation.SIBLING, "truck"),
        ("buy", Kind.VERB, Relation.OPPOSITE, "sell"),
        ("buy", Kind.VERB, Relation.DERIVED, "buyer"),
        ("huge", Kind.ADJECTIVE, Relation.SIMILAR, "large"),
    ],
)
def test_wordnet_links_lead_where_they_should(wordnet, lemma, kind, relation, other):
    sense = commonest_sense(wordnet, lemma, kind)
    reached = {each: lemmas_of(wordnet, wordnet.linked(each)[[sense]].indices) for each in (relation, Relation.SYNONYM)}
    assert other in reached[relation]
    assert (other in reached[Relation.SYNONYM]) == (relation == Relation.SYNONYM)


def test_glosses_lose_their_asides_and_say_which_are_verbs():
    word, translation, is_verb = languages.load("en").dictionary()
    rows = set(zip(word.to_pylist(), translation.to_pylist(), is_verb.tolist(), strict=True))
    assert {("buy", "买", True), ("book", "书", False)} <= rows
    assert not any(gloss.startswith("CL:") or not gloss for gloss, *_ in rows)


def test_stored_relations_are_those_of_the_thesaurus(run):
    lexicon = run.lexicon
    large, big, small = (lexicon.entry(lemma, Kind.ADJECTIVE) for lemma in ("large", "big", "small"))
    strengths = lexicon.relations(np.array([large, large]), np.array([big, small]))
    assert (strengths[:, [Relation.SYNONYM, Relation.OPPOSITE]] > 0).tolist() == [[True, False], [False, True]]
    assert np.all(np.diff(lexicon._relations[0]) > 0)
