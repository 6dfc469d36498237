"""Simple English clauses: their subjects and objects, agreement, and the edits that move or replace words."""

import re
from typing import NamedTuple

from ...text.edits import Edit, cased_like
from ...text.tokens import Kind
from ..grammar import Form
from ..sentence import Case, Sentence
from .inflection import inflect
from .words import BE, HAVE, MODALS, NEGATIONS, PREPOSITIONS, QUANTIFIERS, TIMES

FINITE = ("VBD", "VBZ", "VBP")
_LETTER_OF_TAG = dict.fromkeys(("NN", "NNS", "NNP", "NNPS"), "n") | dict.fromkeys(("JJ", "JJR", "JJS", "$"), "a")
_LETTER_OF_TAG |= {"DT": "d", "PRP$": "d", "CD": "c", "POS": "s", "PRP": "p"}
_LETTER_OF_WORD = {"of": "o", "and": "&"}
# A number between two nouns opens another phrase, as in "lent Greece 5 billion euros".
_SIMPLE = r"(?:q*a?c+|d)?(?:(?:(?!na?c+a*n)[nacs])*n|c)?(?<=[nc])"
_NOUN_PHRASE = re.compile(rf"p|{_SIMPLE}(?:[o&](?=[^o&]){_SIMPLE})*")
_BEFORE_NUMBERS = {"at", "least", "more", "than", "about", "over", "nearly", "almost", "around"}
_PLURAL_PRONOUNS = {"they", "we", "you", "them", "us", "i", "me"}
_SUBJECT_OF = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}
_OBJECT_OF = {subject.lower(): case for case, subject in _SUBJECT_OF.items()}
_BE = {Form.BASE: "be", Form.PARTICIPLE: "been", Form.ING: "being"}
# These belong to the verb. Others often belong to the object, as in "the effect on memory", unless a name follows.
_OF_VERB = {"into", "across", "along", "after", "during", "through"}
_BEFORE_NAME = {"to", "from", "in"}
_VERBS_WITH = {
    "from": "absorb borrow buy collect cut delete extract import protect purchase remove rescue save steal take",
    "to": "add assign attach bring deliver describe donate explain export lend link move sell send show submit supply",
}
_COUNTING = {"several", "multiple", "numerous"}  # as numbers do
_SMALL_WORDS = PREPOSITIONS | {"a", "an", "the"}


class Clause(NamedTuple):
    subject: range
    verb: range  # from its first auxiliary to its preposition
    object: range
    phrase: range  # one that follows the object, and may belong to it or to the verb


def noun_phrase(sentence: Sentence, start: int) -> range:
    """The longest plain one that starts there. It is empty if there is none."""
    letters = ""
    for word in sentence.words[start : start + 16]:
        if (
            letters
            and word.text in ("last", "this", "next", "yesterday", "today", "every", "tomorrow")
            and letters[-1] in "nc"
        ):
            break
        is_modifier = word.relation in ("amod", "compound") and word.tag in ("VBN", "VBG")
        before_number = (
            "q" if word.text in _BEFORE_NUMBERS and not letters.strip("q") and word.relation != "prep" else ""
        )
        letters += (
            before_number or _LETTER_OF_WORD.get(word.text) or _LETTER_OF_TAG.get(word.tag, "a" if is_modifier else "-")
        )
    match = _NOUN_PHRASE.match(letters)
    return range(start, start + (match.end() if match else 0))


def is_time(sentence: Sentence, start: int) -> bool:
    """Whether the words from there to the end say only when."""
    words = sentence.words[start : sentence.stop]
    is_dated = any(word.lemma in TIMES or re.fullmatch(r"[12]\d{3}s?", word.text) for word in words)
    return is_dated and all(
        word.lemma in TIMES
        or word.tag in ("IN", "CD", "DT", ",")
        or word.text in ("last", "next", "this", "early", "late")
        for word in words
    )


def is_plain(sentence: Sentence) -> bool:
    """Whether it has no negation and no quantifier, whose scope another order could change."""
    return not any(word.text in NEGATIONS or word.text in QUANTIFIERS for word in sentence.words)


def can_move(sentence: Sentence, phrase: range) -> bool:
    """A quantifier would change its scope, and "his" would come before whoever it means."""
    words = [word.text for word in sentence.words[phrase.start : phrase.stop]]
    is_bound = any(
        word in QUANTIFIERS - _COUNTING
        or word.endswith(("self", "selves"))
        or word in ("his", "her", "its", "their", "own")
        for word in words
    )
    return bool(words) and (not is_bound or words[:2] == ["at", "least"] or words[:2] == ["more", "than"])


def simple_clause(sentence: Sentence, predicate: range) -> Clause | None:
    """The sentence as "X predicate Y", if no more than one prepositional phrase and a time follow Y."""
    start = predicate.start
    while sentence.word(start - 1) in BE | HAVE | MODALS and sentence.word(start - 1)[0] != "'":
        start -= 1
    opening = [word.text for word in sentence.words[:start]]
    subject = noun_phrase(sentence, opening.index(",") + 1 if "," in opening and sentence.tag(0) == "IN" else 0)
    object = noun_phrase(sentence, predicate.stop)
    if subject.stop != start or not can_move(sentence, subject) or not can_move(sentence, object):
        return None
    after = end = object.stop
    if not _ends_clause(sentence, after) and can_move(sentence, place := noun_phrase(sentence, after + 1)):
        is_named = sentence.word(after) in _BEFORE_NAME and sentence.words[place.stop - 1].is_name
        is_expected = sentence.words[predicate.start].lemma in _VERBS_WITH.get(sentence.word(after), "").split()
        has_own = any(sentence.word(inner) == "of" for inner in object)  # "the entry of a virus into a cell"
        end = place.stop if is_named or is_expected or (sentence.word(after) in _OF_VERB and not has_own) else after
    if not _ends_clause(sentence, end):
        return None
    return Clause(subject=subject, verb=range(start, predicate.stop), object=object, phrase=range(after, end))


def _ends_clause(sentence: Sentence, place: int) -> bool:
    return place >= sentence.stop or (is_time(sentence, place) and sentence.word(place) != "by")


def is_plural(sentence: Sentence, phrase: range) -> bool:
    words = [word.text for word in sentence.words[phrase.start : phrase.stop]]
    if "of" in words[1:]:
        words = words[: words.index("of", 1)]
    head = sentence.words[phrase.start + len(words) - 1]
    # "Diabetes" and "news" only look plural, and are their own lemmas.
    is_inflected = head.tag == "NNPS" or (head.tag == "NNS" and (head.lemma != head.text or head.text[-1] != "s"))
    is_title = len(phrase) == 1 and phrase.start and sentence.case == Case.ORDINARY and sentence.typed(phrase).istitle()
    is_inflected &= not is_title  # such as Jaws
    is_one = words[0] in ("a", "an", "this") and sentence.tag(phrase.start + 1) != "CD" and "dozen" not in words
    return "and" in words or head.text in _PLURAL_PRONOUNS or (is_inflected and not is_one)


def conjugate(lemma: str, form: Form, is_plural: bool) -> str:
    """Form.S stands for the present tense, in either number. The lemma may be a phrase."""
    verb, space, rest = lemma.partition(" ")
    if verb == "be":
        return (_BE.get(form) or (("was", "were") if form == Form.PAST else ("is", "are"))[is_plural]) + space + rest
    return lemma if form == Form.S and is_plural else inflect(lemma, Kind.VERB, form)


def tense(sentence: Sentence, verb: int) -> Form:
    return Form.S if sentence.tag(verb) == "VBP" else sentence.words[verb].form


def cased(sentence: Sentence, text: str) -> str:
    if sentence.case == Case.TITLE:
        return " ".join(word if word in _SMALL_WORDS else cased_like(word, "A") for word in text.split(" "))
    return text.upper() if sentence.case == Case.CAPITALS else text


def replace(sentence: Sentence, span: range, text: str) -> Edit:
    return Edit(*sentence.offsets(span), cased_like(cased(sentence, text), sentence.typed(span)))


def moved(
    sentence: Sentence, phrase: range, *, is_subject: bool = False, opens: bool = False, is_clause: bool = False
) -> str:
    """A phrase as it is written in another place. A name keeps its letters and its case."""
    text, first = sentence.typed(phrase), sentence.words[phrase.start]
    if (
        first.tag == "PRP"
        and not is_clause
        and (pronoun := (_SUBJECT_OF if is_subject else _OBJECT_OF).get(first.text))
    ):
        text = cased(sentence, pronoun)
    elif (
        phrase.start == 0
        and (not first.is_name or first.tag == "NNS")
        and (sentence.case == Case.ORDINARY or first.text in _SMALL_WORDS)
    ):
        text = text if text[1:2].isupper() or first.text == "i" else text[0].lower() + text[1:]
    is_spelled = first.kind == Kind.NAME or not text.partition(" ")[0].islower()
    has_capital = sentence.typed(range(1))[0].isupper() or sentence.words[0].is_fixed and not sentence.text.islower()
    return cased_like(text, "A") if opens and has_capital and not (first.is_name and is_spelled) else text


def exchange(sentence: Sentence, clause: Clause, head: int, lemma: str) -> list[Edit] | None:
    """The object becomes the subject of another predicate. `head` is the verb that the lemma replaces."""
    first, plural = clause.verb.start, is_plural(sentence, clause.object)
    is_mismatched = plural and lemma.split()[1:2] in (["a"], ["an"], ["the"])
    if is_mismatched or sentence.word(clause.object.start) == "me" or sentence.tag(first) not in (*FINITE, "MD"):
        return None
    words = [word.text for word in sentence.words[first:head]] + [conjugate(lemma, tense(sentence, head), plural)]
    if first < head and sentence.tag(first) in FINITE:
        words[0] = conjugate("be" if words[0] in BE else "have", tense(sentence, first), plural)
    predicate, agent = " ".join(words), moved(sentence, clause.subject)
    subject = moved(sentence, clause.object, is_subject=True, opens=clause.subject.start == 0)
    if clause.phrase and predicate.endswith(" by"):  # "was donated to the shelter by a baker"
        rest = (
            f"{cased(sentence, predicate.removesuffix(' by'))} {sentence.typed(clause.phrase)} {cased(sentence, 'by')}"
        )
        stop = clause.phrase.stop
    else:
        rest, stop = cased(sentence, predicate), clause.object.stop
    return [Edit(*sentence.offsets(range(clause.subject.start, stop)), f"{subject} {rest} {agent}")]
