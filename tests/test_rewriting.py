import itertools
import json
import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbow_template
from cbow_template import CbowError, languages
from cbow_template.languages.close_words import Closeness, CloseWords, Frame
from cbow_template.substitutes.gap_model import GapModel
from cbow_template.text.tokens import Kind


def rewrites(run, text, **options):
    return [answer.text for answer in run.paraphrase(text, 100, **options)]


@pytest.mark.parametrize(
    ("query", "rewrite"),
    [
        ("Acme bought Vex in 2007.", "Acme purchased Vex in 2007."),
        ("Acme bought Vex in 2007.", "Vex was bought by Acme in 2007."),
        ("Acme has never bought Vex", "Acme has never purchased Vex"),
        ("Acme will buy two firms", "Two firms will be bought by Acme"),
        ("Who founded Acme?", "Who established Acme?"),
        ("When was Acme Holdings founded?", "When was Acme Holdings established?"),
        ("who did zortek buy", "who did zortek purchase"),
        ("firms bought by Acme", "firms purchased by Acme"),
        ("google bought youtube in 2006", "google purchased youtube in 2006"),
        ("Who Founded Microsoft?", "Who Established Microsoft?"),
        ("ACME BOUGHT A FIRM", "ACME PURCHASED A FIRM"),
        ("Hamlet was written by Shakespeare.", "Shakespeare wrote Hamlet."),
        (
            "The company that Google bought was based in London.",
            "The company that Google purchased was based in London.",
        ),
        ("The earthquake killed at least 300 people.", "At least 300 people were killed by the earthquake."),
        ("Is Canberra the capital of Australia?", "Is Canberra Australia's capital?"),
        ("Stress triggers asthma", "Stress causes asthma"),
        ("Does smoking cause cancer?", "Is cancer caused by smoking?"),
        ("They called off the wedding.", "They canceled the wedding."),
        ("It was a huge mistake.", "It was an enormous mistake."),
        ("{buyer} bought {firm} last year", "{firm} was bought by {buyer} last year"),
        (
            "The firm that he founded in 1990 later bought Vex.",
            "The firm that he established in 1990 later bought Vex.",
        ),
        ("The firm that he founded in 1990 later bought Vex.", "The firm that he founded in 1990 later purchased Vex."),
        ("why is the sky blue", "what makes the sky blue"),
        ("Why did the Titanic sink?", "What caused the Titanic to sink?"),
        ("how to tell if an avocado is ripe", "how do i tell if an avocado is ripe"),
        ("Is it safe to eat raw eggs?", "Is eating raw eggs safe?"),
        ("Drivers must carry a licence.", "Drivers have to carry a licence."),
        ("Nairobi is the largest city in Kenya.", "Nairobi is Kenya's largest city."),
        ("I broke my glasses yesterday.", "Yesterday, I broke my glasses."),
        ("The alarm rings when the door opens.", "When the door opens, the alarm rings."),
        ("Who painted the ceiling?", "Who was the ceiling painted by?"),  # the corpus has no "paint"
    ],
)
def test_rewrites_keep_entities_tense_and_case(run, query, rewrite):
    assert rewrite in rewrites(run, query)


@pytest.mark.parametrize(
    ("query", "rewrite"),
    [
        ("谷歌收購了DoubleClick", "谷歌併購了DoubleClick"),
        ("吸烟会导致肺癌吗？", "吸烟会造成肺癌吗？"),
        ("张三把房子卖给了李四。", "张三把房子出售给了李四。"),
        ("北京的人口比上海少。", "北京的人口少于上海。"),
        ("这座桥被洪水摧毁了。", "洪水摧毁了这座桥。"),
        ("洪水淹没了农田。", "农田被洪水淹没了。"),
        ("电话是谁发明的？", "谁发明了电话？"),
        ("这种药有效吗？", "这种药是否有效？"),
    ],
)
def test_chinese_rewrites_are_whole(chinese_run, query, rewrite):
    assert rewrite in rewrites(chinese_run, query)


@pytest.mark.parametrize(
    ("query", "kept"),
    [
        ("The bank lent Greece 5 billion euros.", "5 billion euros"),
        ("Acme bought the index from /usr/local/big", "/usr/local/big"),
        ("How many people live in Tokyo?", "How many people"),
        ("Big Light bought Smart Firm for a large sum", "Big Light"),
        ("Big Light bought Smart Firm for a large sum", "Smart Firm"),
        ('She wrote "a big mistake" on the wall.', '"a big mistake"'),
        ("Call getBigValue to obtain it.", "getBigValue"),
        ("Almost all firms bought nothing last year.", "Almost all"),
        ("She gave it up.", "gave it up"),
        ("The car park was huge.", "car park"),
    ],
)
def test_even_rejected_rewrites_keep_what_is_fixed(run, query, kept):
    assert all(kept in text for text in rewrites(run, query, rejected=True))


@pytest.mark.parametrize(
    ("query", "wrong"),
    [
        ("Germany exports cars to China.", "imports"),
        ("Google hired Eric Schmidt", "employee"),
        ("The study examined the effect of sleep on memory.", "examined on memory"),
        ("The package was delivered by noon.", "Noon delivered"),
        ("House prices increased by 4 percent.", "raised"),
        ("Is the answer accurate or precise?", "precise or precise"),
        ("He did not leave because it rained.", "Because it rained"),
        ("The driver must not stop.", "has to"),
    ],
)
def test_a_change_of_meaning_is_not_shown(run, query, wrong):
    assert not any(wrong in text for text in rewrites(run, query))


def test_another_order_is_a_last_resort(run):
    assert "In 2007, Acme bought Vex." not in rewrites(run, "Acme bought Vex in 2007.")
    assert rewrites(run, "Zortek sneezed in 2007.") == ["In 2007, Zortek sneezed."]


def test_rewriting_does_not_wait_for_the_model_of_gaps(run, monkeypatch):
    monkeypatch.setattr(GapModel, "__init__", lambda *_: pytest.fail("The model of gaps was opened."))
    assert cbow_template.load(run.path).paraphrase("Acme bought a large firm")


def test_a_protected_phrase_stays(run, chinese_run):
    for found, query, phrase in [
        (run, "Acme bought a LARGE firm", "large Firm"),
        (chinese_run, "他购买了一台电脑", "电脑"),
    ]:
        free, bound = (rewrites(found, query, rejected=True, protect=phrases) for phrases in ([], [phrase]))
        assert not all(phrase.lower() in text.lower() for text in free)
        assert bound and all(phrase.lower() in text.lower() for text in bound)


SUBJECTS = ["Zortek", "the firm", "{buyer}", "no company", "every student", "ann@example.org", "3 doctors"]
VERBS = ["bought", "did not buy", "never founded", "will establish", "has chosen", "rarely fixed", "is looking for"]
OBJECTS = ["Vexlab", "a large car", "5 billion euros", "/srv/big/firm", "two huge firms", "big_value", "few shops"]
ENDINGS = ["", ".", " in May 2007.", " last year", " for $3.5 million.", " because the price was 20 percent lower."]
FIXED = (
    r"Zortek|Vexlab|\{buyer\}|ann@example\.org|/srv/big/firm|big_value|[\d.]*\d|May|"
    r"(?i:\b(?:no|not|never|every|rarely|few|two|billion|million|euros|percent|last|year)\b)"
)
CLAUSES = ["{} {} {}{}".format(*parts) for parts in itertools.product(SUBJECTS, VERBS, OBJECTS, ENDINGS)]


def fixed_words(text):
    """Only a common word may gain or lose a capital."""
    return sorted(word if word in ("Zortek", "Vexlab", "May") else word.lower() for word in re.findall(FIXED, text))


def test_names_numbers_negation_and_code_come_through(run):
    found = {text: run.paraphrase(text, 100, rejected=True) for text in random.Random(0).sample(CLAUSES, 300)}
    assert sum(map(bool, found.values())) >= 297
    for text, answer in ((text, answer) for text, answers in found.items() for answer in answers):
        assert fixed_words(answer.text) == fixed_words(text)
        if not (answer.swapped or answer.template or answer.substitutes):  # only the order has changed
            assert sorted(re.findall(r"\w+", answer.text.lower())) == sorted(re.findall(r"\w+", text.lower()))
        elif not answer.swapped:  # every other word stays where it was
            changed = " ".join([*answer.substitutes, "a an", *VERBS * bool(answer.template), "was lower"]).split()
            remaining = iter(answer.text.rstrip(".").split())
            assert all(word in remaining for word in text.rstrip(".").split() if word not in changed)


@settings(max_examples=60)
@given(st.sampled_from([text for text in CLAUSES if not re.search("[{@/_]", text)]))
def test_case_does_not_change_the_first_rewrite(run, text):
    first = [
        [found.lower() for found in rewrites(run, typed)[:1]] for typed in (text.lower(), text.upper(), text.title())
    ]
    assert first[0] == first[1] == first[2]


SOUP = (
    "Who When did was has will not never the a in by of and 's X Acme bought buying born firm large up , ? it 3 blorp "
    "why how to can must is if because what does mean where symptoms safe many are largest at dawn"
)
CHINESE_SOUP = (
    "谁 被 把 比 少 了 吗 的 于 给 不 公司 北京 收购 位于 是 ， 《 》 3 Acme "
    "有 什么 作用 发明 摧毁 会 昨天 首都 在 1990年"
)


@settings(max_examples=200)
@given(*(st.lists(st.sampled_from(soup.split()), min_size=1, max_size=7) for soup in (SOUP, CHINESE_SOUP)))
def test_any_words_get_a_ranked_answer(run, chinese_run, words, chinese_words):
    for found, text in [(run, " ".join(words)), (chinese_run, "".join(chinese_words))]:
        answers = found.paraphrase(text, 100, rejected=True)
        assert all(answer.text != text and answer.text.count("Acme") == text.count("Acme") for answer in answers)
        assert all(1 >= a.score >= b.score >= 0 for a, b in zip(answers, answers[1:], strict=False))


def test_only_probable_rewrites_are_shown_and_none_is_no_error(run, cli):
    query = "Acme bought a large firm"
    shown, every = run.paraphrase(query, 100), run.paraphrase(query, 100, rejected=True)
    assert shown == every[: len(shown)] and shown[-1].score > 0.85 >= every[len(shown)].score
    done = cli("paraphrase", run.path, "Zortek bought Vexlab", "--protect", "bought", "--all", "--json")
    assert (done.returncode, json.loads(done.stdout)["results"]) == (0, [])
    with pytest.raises(CbowError, match="empty"):
        run.paraphrase(" ")


def test_a_verifier_can_only_lower_a_score(run):
    class OneWay:
        def entailment(self, premises, hypotheses):
            return np.array([0.01 if "purchased" in premise else 1.0 for premise in premises])

    paraphraser = run.paraphraser(None)
    sentence = paraphraser.analyser.read("Acme bought Vex")
    (plain,), (checked,) = (paraphraser.rewrite([sentence], 10, verifier=verifier) for verifier in (None, OneWay()))
    assert checked == [answer for answer in plain if "purchased" not in answer.text] != plain


def test_close_words_follow_frames_and_cues(tmp_path):
    (tmp_path / "words.txt").write_text("[verb]\nrun/o (hotel firm): manage\nrun/i: | race | speed_up manage\n")
    table = CloseWords(tmp_path / "words.txt")

    def levels(frame, nearby):
        return {word: listing.closeness for word, listing in table.of("run", Kind.VERB, frame, nearby).items()}

    assert levels(Frame.INTRANSITIVE, {"hotel"}) == {
        "manage": Closeness.LOOSE,
        "race": Closeness.USUAL,
        "speed up": Closeness.LOOSE,
    }
    assert levels(Frame.OBJECT, {"hotel"})["manage"] == Closeness.CUED
    assert set(levels(Frame.OBJECT, {"race"}).values()) == {Closeness.ELSEWHERE}


@pytest.mark.parametrize("code", languages.codes())
def test_every_line_of_close_words_offers_another_word(code):
    table = languages.load(code).rewording().close_words
    assert all(table.of(*key) and key[0] not in table.of(*key) for key in table)


@pytest.mark.parametrize(
    "query",
    [
        "The bank lent Greece 5 billion euros.",
        "Acme sent Mary flowers.",
        "Who taught the children music?",
        "Voters elected Obama president.",
    ],
)
def test_two_objects_never_become_one_subject(run, query):
    assert not [
        text for text in rewrites(run, query, rejected=True) if re.search(r"(lent|sent|taught|elected) by", text)
    ]
