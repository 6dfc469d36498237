"""English frames that say the same with the same content words: the other voice, and the other possessive."""

from collections.abc import Iterator

from ...text.edits import Edit
from ...text.tokens import Kind
from ..close_words import Frame
from ..grammar import Form
from ..rewording import Construction
from ..sentence import Sentence, Site
from . import questions, word_order
from .clauses import (
    FINITE,
    can_move,
    cased,
    conjugate,
    exchange,
    is_plural,
    is_time,
    moved,
    noun_phrase,
    replace,
    simple_clause,
    tense,
)
from .inflection import inflect, spellings
from .words import DO, NO_PASSIVE, OWNED, TWO_OBJECTS

_OWN_NAMES = ("passive", "active", "passive_question", "possessive", "of_phrase", "passive_with_phrase", "modal")
NAMES = (*_OWN_NAMES, *questions.NAMES, *word_order.NAMES)
_AGENTS = "he she we they people user member customer student patient visitor child animal bird".split()
_NO_AGENTS = frozenset(
    """noon midnight dawn night day hand chance accident mistake default law mail email post phone car bus train air sea
    weight size name date age volume""".split()
)
_LIGHT_VERBS = ("make", "give", "pay", "gain", "play", "catch", "keep", "hold", "put", "run", "develop")


def find_constructions(sentence: Sentence, sites: list[Site]) -> Iterator[Construction]:
    for site in sites:
        verb = sentence.words[site.head]
        is_understood = verb.text in spellings(verb.lemma, Kind.VERB, verb.form)
        if site.kind == Kind.VERB and site.frame == Frame.OBJECT and not site.is_passive and is_understood:
            yield from _to_active(sentence, site) if site.lemma.startswith("be ") else _to_passive(sentence, site)
    yield from questions.find_questions(sentence)
    yield from word_order.find_orders(sentence)
    yield from _modal(sentence)
    for place, word in enumerate(sentence.words):
        if (word.lemma in OWNED and word.kind in (Kind.WORD, Kind.NAME)) or _is_ranked(sentence, place):
            yield from _possessives(sentence, place)


def _to_active(sentence: Sentence, site: Site) -> Iterator[Construction]:
    verb, by = sentence.words[site.head], site.span.stop - 1
    clause = simple_clause(sentence, site.span)
    if (
        clause
        and verb.tag == "VBN"
        and sentence.relation(by) == "agent"
        and sentence.tag(clause.object.stop - 1) != "CD"
        and sentence.word(by + 1) not in _NO_AGENTS
    ):
        lemma = " ".join([verb.lemma, *site.lemma.split()[2:-1]])
        if edits := exchange(sentence, clause, site.span.start, lemma):
            yield Construction("active", site.head, edits, (verb.text, "by"), conjugate(lemma, Form.PAST, False))


def _to_passive(sentence: Sentence, site: Site) -> Iterator[Construction]:
    last = sentence.words[site.span.stop - 1]
    if site.lemma in NO_PASSIVE or (len(site.span) > 1 and last.tag != "RP"):
        return
    participle = inflect(site.lemma, Kind.VERB, Form.PARTICIPLE)
    probe, template = (*participle.split(), "by"), f"was {participle} by"
    if clause := simple_clause(sentence, site.span):
        has_pronoun = "PRP" in (sentence.tag(clause.subject.start), sentence.tag(clause.object.start))
        is_personal = has_pronoun or sentence.tag(clause.object.start) == "PRP$"
        nouns = sentence.words[clause.object.start : clause.object.stop]
        is_idiom = site.lemma in _LIGHT_VERBS and nouns[0].text != "the" and not nouns[-1].is_name
        has_two_objects = site.lemma in TWO_OBJECTS and not clause.phrase and _may_be_two(sentence, clause.object)
        is_idiom |= has_two_objects or (site.lemma == "give" and not clause.phrase)
        is_split = bool(clause.phrase) and any(word.tag == "JJS" for word in nouns)  # "the largest bank in Europe"
        if not (is_personal or is_idiom or is_split) and (
            edits := exchange(sentence, clause, site.head, f"be {participle} by")
        ):
            yield Construction("passive_with_phrase" if clause.phrase else "passive", site.head, edits, probe, template)
    elif edits := _passive_question(sentence, site, participle):
        yield Construction("passive_question", site.head, edits, probe, template)


def _may_be_two(sentence: Sentence, phrase: range) -> bool:
    """The tagger reads "sent Mary flowers" as it does "sent birthday flowers"."""
    return any(sentence.tag(at).startswith("NN") and sentence.tag(at + 1)[:2] in ("NN", "JJ") for at in phrase[:-1])


def _passive_question(sentence: Sentence, site: Site, participle: str) -> list[Edit] | None:
    """For "Who wrote it?", "Does smoking cause it?" and "When did she write it?"."""
    object = noun_phrase(sentence, site.span.stop)
    is_last = object.stop >= sentence.stop or is_time(sentence, object.stop)
    if not can_move(sentence, object) or not is_last or sentence.tag(object.start) in ("PRP", "PRP$"):
        return None
    is_joined = any(word.text == "and" for word in sentence.words)  # two things, or one title?
    if site.lemma in TWO_OBJECTS and _may_be_two(sentence, object):
        return None
    if is_joined or site.lemma in _LIGHT_VERBS or sentence.word(object.stop - 1) == "work":  # "how does it work"
        return None
    plural, text = is_plural(sentence, object), sentence.typed(object)
    if site.head == 1 and sentence.word(0) in ("who", "what") and sentence.tag(1) in FINITE:
        be = conjugate("be", tense(sentence, 1), plural)
        words = f"{cased(sentence, be)} {text} {cased(sentence, f'{participle} by')}"
        return [Edit(*sentence.offsets(range(1, object.stop)), words)]
    do = int(sentence.tag(0) == "WRB")
    subject = noun_phrase(sentence, do + 1)
    if sentence.word(do) not in DO or subject.stop != site.head or not can_move(sentence, subject):
        return None
    if sentence.tag(subject.start) == "PRP":
        return None
    return [
        replace(
            sentence, range(do, do + 1), conjugate("be", Form.PAST if sentence.word(do) == "did" else Form.S, plural)
        ),
        Edit(*sentence.offsets(subject), text),
        Edit(*sentence.offsets(site.span), cased(sentence, f"{participle} by")),
        Edit(*sentence.offsets(object), sentence.typed(subject)),
    ]


def _modal(sentence: Sentence) -> Iterator[Construction]:
    """Put "have to" and "be able to". Not for "must be" and "must have", which often guess."""
    subject = noun_phrase(sentence, 0)
    modal, verb = subject.stop, subject.stop + 1
    if not subject or sentence.tag(verb) != "VB" or "?" in sentence.text:
        return
    is_state = sentence.word(verb) in ("be", "have")
    is_duty = sentence.word(modal) == "must" and (
        not is_state or (sentence.word(verb), sentence.tag(verb + 1)) == ("be", "VBN")
    )
    is_ability = sentence.word(modal) == "can" and not is_state and sentence.words[modal - 1].lemma in _AGENTS
    if is_duty or is_ability:
        text = conjugate("have to" if is_duty else "be able to", Form.S, is_plural(sentence, subject))
        yield Construction("modal", verb, [replace(sentence, range(modal, verb), text)], ())


def _is_ranked(sentence: Sentence, noun: int) -> bool:
    """As in "the longest river in Asia"."""
    is_best = sentence.tag(noun - 1) == "JJS" and sentence.word(noun - 1) not in ("best", "nearest", "closest")
    return is_best and sentence.tag(noun) in ("NN", "NNS") and sentence.word(noun + 1) == "in"


def _possessives(sentence: Sentence, noun: int) -> Iterator[Construction]:
    """Between "the capital of France" and "France's capital", where the owner is a name."""
    start = noun
    while sentence.tag(start - 1) in ("JJ", "JJS") and not sentence.words[start - 1].is_name:
        start -= 1
    if sentence.words[start - 1].is_name and start:  # the noun is part of a longer name
        return
    owned, probe = range(start, noun + 1), ("'s", sentence.word(noun))
    if sentence.word(start - 1) == "the" and (sentence.word(noun + 1) == "of" or _is_ranked(sentence, noun)):
        owner = noun_phrase(sentence, noun + 2)
        is_last = (
            owner.stop >= sentence.stop or sentence.words[owner.stop].kind == Kind.VERB or is_time(sentence, owner.stop)
        )
        if _is_name(sentence, owner) and is_last and sentence.tag(owner.stop - 1) != "NNPS":
            name = moved(sentence, owner, opens=start == 1)
            mark = "'S" if sentence.text.isupper() else "'s"
            edit = Edit(*sentence.offsets(range(start - 1, owner.stop)), f"{name}{mark} {sentence.typed(owned)}")
            yield Construction("possessive", noun, [edit], probe)
    elif sentence.tag(start - 1) == "POS" and noun_phrase(sentence, noun).stop == noun + 1:
        first = start - 1
        while first and sentence.words[first - 1].is_name and sentence.relation(first - 1) in ("poss", "compound"):
            first -= 1
        owner = range(first - (sentence.word(first - 1) == "the"), start - 1)
        if _is_name(sentence, owner) and sentence.tag(owner.start - 1) in ("", "IN", *FINITE):
            the = (
                "The"
                if not owner.start and sentence.text.lstrip()[0].isupper() or sentence.typed(owned).istitle()
                else "the"
            )
            words = f"{cased(sentence, the)} {sentence.typed(owned)} {cased(sentence, 'of')} {moved(sentence, owner)}"
            yield Construction("of_phrase", noun, [Edit(*sentence.offsets(range(owner.start, noun + 1)), words)], probe)


def _is_name(sentence: Sentence, phrase: range) -> bool:
    words = sentence.words[phrase.start + (sentence.word(phrase.start) == "the") : phrase.stop]
    if [word.text for word in words] == ["world"]:
        return True
    return 0 < len(words) <= 3 and all(word.is_name and word.tag not in ("POS", "IN", "CC") for word in words)
