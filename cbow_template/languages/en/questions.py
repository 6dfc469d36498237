"""Other ways to open an English question."""

from collections.abc import Iterator

from ...text.edits import Edit
from ...text.tokens import Kind
from ..grammar import Form
from ..rewording import Construction
from ..sentence import Sentence
from .clauses import FINITE, cased, conjugate, is_plain, is_plural, noun_phrase, replace
from .words import DO

NAMES = ("question", "reason", "possibility")
_NOT_A_CHOICE = frozenset(
    """time kind sort type size age role part effect impact difference percentage percent proportion fraction number
    amount temperature year colour color progress information evidence research work""".split()
)
_OF_A_REQUEST = {"me", "us", "my", "please", "this", "that", "it"}


def find_questions(sentence: Sentence) -> Iterator[Construction]:
    for name, find in [("question", _openings), ("question", _idioms), ("reason", _reason), ("possibility", _can)]:
        for head, edits in find(sentence):
            yield Construction(name, head, edits, ())


Found = Iterator[tuple[int, list[Edit]]]  # the place of the word that must be tagged rightly, and the edits


def _openings(sentence: Sentence) -> Found:
    words = [word.text for word in sentence.words]
    if words[:2] == ["how", "to"] and sentence.tag(2) == "VB":
        if "," not in words and not _has_main_verb(sentence, 3):
            i = "i" if sentence.text.islower() else "I"
            is_addressed = not {"you", "your", "yourself"}.isdisjoint(words)
            for text in ["do you"] if is_addressed else [f"do {i}", f"can {i}"]:
                yield 2, [replace(sentence, range(1, 2), text)]
    elif sentence.tag(0) == "WDT" and sentence.tag(1) in ("NN", "NNS") and words[0] in ("what", "which"):
        is_choice = sentence.words[1].lemma not in _NOT_A_CHOICE
        if is_choice and "or" not in words:
            yield 1, [replace(sentence, range(1), "which" if words[0] == "what" else "what")]


def _has_main_verb(sentence: Sentence, start: int) -> bool:
    """As in "how to pay is up to you", and not in "how to tell if it is ripe"."""
    for word in sentence.words[start:]:
        if word.text in ("if", "whether", "that", "when", "what", "who", "which", "where"):
            return False
        if word.tag in FINITE:
            return True
    return False


def _idioms(sentence: Sentence) -> Found:
    words, stop = [word.text for word in sentence.words[: sentence.stop]], sentence.stop
    if words[:2] == ["how", "many"] and sentence.word(be := noun_phrase(sentence, 2).stop) == "are":
        if sentence.word(be + 1) == "in" and "there" not in words:
            yield be, [_appended(sentence, be, "there")]
    elif words[:2] in (["where", "is"], ["where", "are"]) and noun_phrase(sentence, 2).stop == stop > 2:
        if sentence.tag(2) not in ("PRP", "PRP$") and (sentence.words[stop - 1].is_name or words[2] == "the"):
            yield stop - 1, [_appended(sentence, stop - 1, "located")]
    elif words[:2] == ["what", "does"] and words[-1] == "mean":
        term = noun_phrase(sentence, 2)
        if term and term.stop == stop - 1 and sentence.tag(2) != "PRP":
            yield 0, [replace(sentence, range(1, 2), "is the meaning of"), _removed(sentence, stop - 1)]


def _reason(sentence: Sentence) -> Found:
    """From "why did it sink" to "what caused it to sink", and from "why is it blue" to "what makes it blue"."""
    subject, helper = noun_phrase(sentence, 2), sentence.word(1)
    after = subject.stop
    if sentence.word(0) != "why" or not subject or sentence.tag(2) == "PRP" or not is_plain(sentence):
        return
    form = Form.PAST if helper in ("did", "was", "were") else Form.S
    if helper in DO and sentence.tag(after) == "VB" and sentence.word(after) not in ("matter", "need", "have"):
        opening = replace(sentence, range(2), f"what {conjugate('cause', form, False)}")
        yield after, [opening, _appended(sentence, after - 1, "to")]
    elif helper in ("is", "are", "was", "were"):
        quality = after + (sentence.word(after) == "so")
        if sentence.tag(quality) in ("JJ", "JJR") and not any(word.kind == Kind.VERB for word in sentence.words[2:]):
            yield quality, [replace(sentence, range(2), f"what {conjugate('make', form, False)}")]


def _can(sentence: Sentence) -> Found:
    subject = noun_phrase(sentence, 1)
    if sentence.word(0) != "can" or not subject or sentence.tag(subject.stop) != "VB" or not is_plain(sentence):
        return
    if sentence.word(1) == "you" and _OF_A_REQUEST.isdisjoint(word.text for word in sentence.words):
        yield 2, [replace(sentence, range(2), "is it possible to")]
    elif sentence.tag(1) != "PRP":
        be = conjugate("be", Form.S, is_plural(sentence, subject))
        is_passive = sentence.word(subject.stop) == "be"
        opening, link = ("is it possible for", "to") if is_passive else (be, "able to")
        yield subject.stop, [replace(sentence, range(1), opening), _appended(sentence, subject.stop - 1, link)]


def _appended(sentence: Sentence, place: int, text: str) -> Edit:
    end = sentence.words[place].end
    return Edit(end, end, f" {cased(sentence, text)}")


def _removed(sentence: Sentence, place: int) -> Edit:
    return Edit(sentence.words[place - 1].end, sentence.words[place].end, "")
