"""English sentences with their parts in another order."""

import re
from collections.abc import Iterator

from ...text.edits import Edit, cased_like
from ...text.tokens import Kind
from ..grammar import Form
from ..rewording import Construction
from ..sentence import Sentence
from .clauses import FINITE, cased, is_plain, is_time, moved, noun_phrase
from .inflection import inflect

NAMES = ("time_first", "clause_order", "gerund", "compound")
_SUBORDINATORS = ("because", "when", "if", "while", "although", "unless", "after", "before")
_REPORTING = frozenset("ask know wonder check see tell say think decide determine remember forget test doubt".split())
_OPENS_TIME = ("in", "on", "since", "during", "after", "last", "next", "this", "yesterday", "today", "tomorrow")
_MOMENT = re.compile(r"at (dawn|dusk|noon|midnight|night|sunrise|sunset|the age of \w+)")
_OF_AN_ACTION = frozenset(
    "safe dangerous hard difficult easy important necessary essential legal illegal healthy expensive useful".split()
)
_ATTRIBUTES = {"side effects", "health benefits", "incubation period", "boiling point", "melting point"} | set(
    "symptoms benefits price treatment dosage definition prevention diagnosis population advantages".split()
)


def find_orders(sentence: Sentence) -> Iterator[Construction]:
    if sentence.stop > 1 and is_plain(sentence):
        for find in (_time_first, _clause_order, _gerund, _compound):
            yield from find(sentence)


def _verbs(sentence: Sentence, span: range) -> list[int]:
    """Those that a clause cannot do without."""
    return [place for place in span if sentence.tag(place) in (*FINITE, "MD")]


def _is_statement(sentence: Sentence, start: int = 0) -> bool:
    subject = noun_phrase(sentence, start)
    verb = subject.stop + (sentence.tag(subject.stop) == "RB")
    return bool(subject) and sentence.tag(verb) in (*FINITE, "MD") and "?" not in sentence.text


def _exchanged(sentence: Sentence, first: range, second: range, link: str) -> list[Edit]:
    text = f"{moved(sentence, second, opens=True, is_clause=True)}{link}{moved(sentence, first, is_clause=True)}"
    return [Edit(*sentence.offsets(range(sentence.stop)), text)]


def _marks(sentence: Sentence) -> list[int]:
    return [place for place in range(sentence.stop) if sentence.words[place].kind == Kind.MARK]


def _time_first(sentence: Sentence) -> Iterator[Construction]:
    """Only with one verb, since the time could belong to a second."""
    words, stop = sentence.words, sentence.stop
    verbs = [place for place, word in enumerate(words) if word.kind == Kind.VERB and word.relation[:3] != "aux"]
    verbs = [place for place in verbs if place + 1 not in verbs and words[place].relation != "amod"]
    is_ranked = any(word.tag == "JJS" or word.text == "first" for word in words)  # "the lowest in a decade"
    if len(verbs) != 1 or is_ranked or _marks(sentence) or not _is_statement(sentence):
        return
    for start in range(verbs[0] + 1, stop):
        is_event = (
            words[start].text in ("during", "after") and start + 1 < noun_phrase(sentence, start + 1).stop == stop
        )
        is_moment = _MOMENT.fullmatch(sentence.typed(range(start, stop)).lower())
        if is_moment or (words[start].text in _OPENS_TIME and (is_event or is_time(sentence, start))):
            is_bound = start == verbs[0] + 1 and words[verbs[0]].lemma == "be"
            is_bound |= sentence.tag(verbs[0]) in ("VBZ", "VBP") and sentence.tag(stop - 1) == "CD"  # an object's year
            if (
                not is_bound
                and sentence.tag(start - 1) not in ("IN", "DT", "TO")
                and sentence.relation(start - 1) != "advmod"
            ):
                edits = _exchanged(sentence, range(start), range(start, stop), ", ")
                yield Construction("time_first", verbs[0], edits, (), is_reordering=True)
            return


def _clause_order(sentence: Sentence) -> Iterator[Construction]:
    """Between "She left because it rained" and "Because it rained, she left"."""
    words, stop, marks = sentence.words, sentence.stop, _marks(sentence)
    links = [place for place in range(stop) if words[place].text in _SUBORDINATORS]
    verbs = _verbs(sentence, range(stop))
    if len(links) != 1 or len(verbs) != 2 or not _is_statement(sentence, (link := links[0]) + 1):
        return
    if link and not marks and verbs[0] < link and _is_statement(sentence):
        is_own = _REPORTING.isdisjoint(word.lemma for word in words[:link]) and words[link - 1].lemma != "be"
        if is_own and sentence.word(link - 1) not in ("even", "only", "just", "as", "shortly", "soon", "long"):
            edits = _exchanged(sentence, range(link), range(link, stop), ", ")
            yield Construction("clause_order", verbs[0], edits, (), is_reordering=True)
    elif not link and len(marks) == 1 and words[marks[0]].text == "," and _is_statement(sentence, marks[0] + 1):
        main = range(marks[0] + 1, stop)
        # "It fails if the disk is full" would leave "it" with nothing to mean.
        if not any(word.text in ("he", "she", "it", "they", "him", "her", "them") for word in words[main.start :]):
            edits = _exchanged(sentence, range(marks[0]), main, " ")
            yield Construction("clause_order", verbs[1], edits, (), is_reordering=True)


def _gerund(sentence: Sentence) -> Iterator[Construction]:
    """From "It is hard to predict them" to "Predicting them is hard"."""
    words, stop = [word.text for word in sentence.words], sentence.stop
    if words[:2] not in (["it", "is"], ["is", "it"]) or sentence.word(2) not in _OF_AN_ACTION:
        return
    is_action = sentence.word(3) == "to" and sentence.tag(4) == "VB" and 5 < stop <= 10
    if is_action and not _marks(sentence) and not _verbs(sentence, range(5, stop)):
        action = f"{cased(sentence, inflect(words[4], Kind.VERB, Form.ING))} {sentence.typed(range(5, stop))}"
        quality = sentence.typed(range(2, 3))
        if words[0] == "is":
            text = f"{sentence.typed(range(1))} {action} {quality}"
        else:
            text = cased_like(action, sentence.text.lstrip()[0]) + f" {sentence.typed(range(1, 3))}"
        yield Construction("gerund", 4, [Edit(*sentence.offsets(range(stop)), text)], ())


def _compound(sentence: Sentence) -> Iterator[Construction]:
    """Between the keywords "symptoms of measles" and "measles symptoms"."""
    words, stop = sentence.words, sentence.stop
    if any(word.tag in (*FINITE, "MD") for word in words):
        return
    end = next((place for place in range(stop) if words[place].text in ("in", "for", "during")), stop)
    texts = " ".join(word.text for word in words[:end])
    size = next((size for size in (2, 1) if " ".join(texts.split()[:size]) in _ATTRIBUTES), 0)
    if size and sentence.word(size) == "of" and _is_bare(sentence, topic := range(size + 1, end)):
        text = f"{moved(sentence, topic, opens=True)} {moved(sentence, range(size))}"
        yield Construction("compound", size - 1, [Edit(*sentence.offsets(range(end)), text)], (), is_reordering=True)
    size = next((size for size in (2, 1) if " ".join(texts.split()[-size:]) in _ATTRIBUTES), 0)
    # "New cancer treatment" treats no new cancer, and "house price" is not "price of house".
    if size and _is_bare(sentence, topic := range(end - size)) and sentence.tag(0) != "JJ" and "price" not in texts:
        attribute = moved(sentence, range(end - size, end), opens=True)
        text = f"{attribute} {cased(sentence, 'of')} {moved(sentence, topic)}"
        yield Construction("compound", end - 1, [Edit(*sentence.offsets(range(end)), text)], (), is_reordering=True)


def _is_bare(sentence: Sentence, phrase: range) -> bool:
    """A short noun phrase that could come before another noun."""
    words = sentence.words[phrase.start : phrase.stop]
    is_singular = all(
        word.tag in ("NN", "NNP", "JJ") or word.lemma == word.text and word.tag == "NNS" for word in words
    )
    return 0 < len(words) <= 3 and is_singular and words[-1].tag != "JJ"
