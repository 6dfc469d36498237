"""Where an English sentence can be reworded."""

import re
from collections.abc import Iterator

from ...text.tokens import Kind
from ..close_words import Frame
from ..rewording import IsPhrase
from ..sentence import Sentence, Site
from .words import BE, DO, HAVE, PARTICLES

NOUNS = ("NN", "NNS", "NNP", "NNPS")
ADVERBS = ("RB", "RBR")
_OPENS_NOUN_PHRASE = (*NOUNS, "DT", "PDT", "PRP", "PRP$", "CD", "JJ", "JJR", "JJS", "$", "``")
_SUBJECTS = ("nsubj", "nsubjpass", "expl")
_OBJECTS = ("dobj", "dative")
_ASKS_FOR_THING = ("who", "whom", "what", "which")
_LONGEST_PHRASE, _LONGEST_OBJECT = 4, 7
_COPULAR = re.compile(r"(DT )?(JJ )?NN IN |JJ (IN|TO) |VBN (RP )?(IN|TO) ")


def find_sites(sentence: Sentence, is_phrase: IsPhrase) -> Iterator[Site]:
    place = 0
    while place < len(sentence.words):
        word = sentence.words[place]
        if word.text in BE and word.text[0] != "'":
            yield from _copular(sentence, place)
        phrase = _longest_phrase(sentence, place, is_phrase)
        if word.kind == Kind.VERB:
            if word.text not in BE | DO | HAVE and word.relation not in ("amod", "compound", "prep"):
                yield from _verbal(sentence, place, phrase)
        elif phrase:
            yield phrase
        elif word.kind != Kind.WORD or not _is_in_set_phrase(sentence, place):
            yield Site(range(place, place + 1), place, word.kind, word.lemma)
        place = phrase.span.stop if phrase else place + 1


def _longest_phrase(sentence: Sentence, place: int, is_phrase: IsPhrase) -> Site | None:
    words = sentence.words
    for stop in range(min(place + _LONGEST_PHRASE, len(words)), place + 1, -1):
        texts, last = [word.text for word in words[place:stop]], words[stop - 1]
        if words[place].kind == Kind.VERB:
            readings = [(Kind.VERB, place, [words[place].lemma, *texts[1:]])]
        else:
            readings = [(Kind.WORD, stop - 1, [*texts[:-1], last.lemma])] * (last.tag in NOUNS)
            readings += [(Kind.FUNCTION, place, texts), (Kind.ADVERB, place, texts)]
        for kind, head, parts in readings:
            if is_phrase(" ".join(parts), kind):
                return Site(range(place, stop), head, kind, " ".join(parts))
    return None


def _is_in_set_phrase(sentence: Sentence, place: int) -> bool:
    """A compound, a measure, an eponym, or a bare noun after a preposition, as in "at home"."""
    if sentence.tag(place - 1) == "IN" and sentence.tag(place) == "NN":
        return True
    before, after = sentence.tag(place - 1), sentence.tag(place + 1)
    is_modified = before in NOUNS and sentence.relation(place - 1) in ("compound", "nmod")
    return (
        is_modified
        or before == "CD"
        or (before == "POS" and sentence.words[place - 2].is_name)  # "Newton's method"
        or sentence.word(place - 1) in ("many", "much")
        or (after in (*NOUNS, "CD") and sentence.relation(place) not in _OBJECTS)
    )


def find_particle(sentence: Sentence, verb: int) -> int | None:
    """Beside the verb, as in "gave up smoking", or after its object, as in "gave it up"."""
    for place in range(verb + 1, verb + 5):
        if sentence.tag(place) == "RP" or (sentence.word(place) in PARTICLES and sentence.relation(place) == "prt"):
            return place
        if sentence.tag(place) not in _OPENS_NOUN_PHRASE:
            break
    return None


def find_frame(sentence: Sentence, verb: int) -> Frame:
    particle = find_particle(sentence, verb)
    if particle is not None and particle != verb + 1:
        return Frame.OBJECT
    return next(_verbal(sentence, verb, None)).frame


def _verbal(sentence: Sentence, verb: int, phrase: Site | None) -> Iterator[Site]:
    word, particle = sentence.words[verb], find_particle(sentence, verb)
    if particle is not None and particle != verb + 1:
        return
    stop = max(phrase.span.stop if phrase else 0, (particle or verb) + 1)
    rest = [other.text for other in sentence.words[verb + 1 : stop]]
    site = Site(range(verb, stop), verb, Kind.VERB, " ".join([word.lemma, *rest]))
    frame = _frame(sentence, site.span)
    has_preposition = sentence.tag(stop) == "IN" and frame in (Frame.INTRANSITIVE, Frame.OBJECT)
    if _is_passive(sentence, verb):
        tail = sentence.word(stop) if has_preposition else "in"
        frame = {Frame.INTRANSITIVE: Frame.OBJECT, Frame.INFINITIVE: Frame.OBJECT_AND_INFINITIVE}.get(
            frame, Frame.OTHER
        )
        template = ("was", word.text, *rest, tail) if frame == Frame.OBJECT else ()
        yield site._replace(frame=frame, template=template, tail=tail, is_passive=True)
    elif frame == Frame.INTRANSITIVE and _has_object_before(sentence, verb):
        yield site._replace(frame=Frame.OBJECT, template=(word.text, *rest))
    elif frame == Frame.INTRANSITIVE and not has_preposition:
        yield site._replace(frame=frame, template=(word.text, *rest, "in"), tail="in")
    else:
        yield site._replace(frame=frame, template=(word.text, *rest) if frame == Frame.OBJECT else ())
        if frame == Frame.INTRANSITIVE and _frame(sentence, range(verb, stop + 1)) == Frame.OBJECT:
            rest.append(sentence.word(stop))
            lemma = " ".join([word.lemma, *rest])
            yield Site(range(verb, stop + 1), verb, Kind.VERB, lemma, Frame.OBJECT, (word.text, *rest))


def _copular(sentence: Sentence, be: int) -> Iterator[Site]:
    """Such as "is the capital of" and "is located in"."""
    match = _COPULAR.match("".join(f"{sentence.tag(place)} " for place in range(be + 1, be + 6)))
    if match and sentence.word(be - 1) != "there":
        stop = be + 1 + match[0].count(" ")
        rest = [word.text for word in sentence.words[be + 1 : stop]]
        head = be + 1 if match[0].startswith("VBN") else stop - 2
        if _frame(sentence, range(be, stop)) == Frame.OBJECT:
            template = (sentence.word(be), *rest)
            yield Site(range(be, stop), head, Kind.VERB, " ".join(["be", *rest]), Frame.OBJECT, template)


def _is_passive(sentence: Sentence, verb: int) -> bool:
    if sentence.tag(verb) != "VBN":
        return False
    helpers = (word.text for word in reversed(sentence.words[:verb]) if word.text in BE | HAVE)
    if (sentence.word(verb + 1), sentence.tag(verb + 2)) == ("by", "CD"):  # "prices increased by 4 percent"
        return next(helpers, "") in BE
    return sentence.relation(verb) == "acl" or next(helpers, "") not in HAVE


def _has_object_before(sentence: Sentence, verb: int) -> bool:
    """As in "what did she buy" and "the firm that she bought"."""
    start = verb
    while start and (sentence.words[start - 1].kind != Kind.VERB or sentence.word(start - 1) in BE | DO | HAVE):
        start -= 1
    before = sentence.words[start:verb]
    subjects = [place for place, word in enumerate(before) if word.relation in _SUBJECTS]
    if not subjects or (sentence.tag(verb + 1) == "IN" and verb + 2 >= sentence.stop):
        return False
    opening = before[: subjects[-1]]
    is_asked = any(word.text in _ASKS_FOR_THING or word.tag == "WDT" for word in opening)
    return is_asked and not any(
        word.tag == "IN" and word.text != "of" or word.lemma in ("year", "time") for word in opening
    )


def _frame(sentence: Sentence, span: range) -> Frame:
    place = span.stop
    opens_amount = sentence.word(place) in ("at", "more", "about", "over") and sentence.relation(place) != "prep"
    if opens_amount and "CD" in (sentence.tag(place + 1), sentence.tag(place + 2)):  # "at least 300 people"
        return Frame.OBJECT
    while sentence.tag(place) in ADVERBS:
        place += 1
    tag, word = sentence.tag(place), sentence.word(place)
    if tag == "TO" or (word == "to" and sentence.tag(place + 1) == "VB"):
        return Frame.INFINITIVE
    if tag == "VBG" and sentence.relation(place) != "amod":
        return Frame.GERUND
    if (word == "that" and tag == "IN") or word in ("whether", "how", "why", "what"):
        return Frame.CLAUSE
    if tag not in (*_OPENS_NOUN_PHRASE, "EX") and sentence.relation(place) != "amod":
        return Frame.OTHER if tag in ("VB", "VBN") else Frame.INTRANSITIVE
    return _frame_of_noun_phrase(sentence, place)


def _frame_of_noun_phrase(sentence: Sentence, start: int) -> Frame:
    place = start
    while place < start + _LONGEST_OBJECT and sentence.relation(place) in (
        "det",
        "amod",
        "compound",
        "poss",
        "case",
        "nummod",
        "nmod",
        "predet",
        "advmod",
        "quantmod",
    ):
        place += 1
    relation, following = sentence.relation(place), sentence.tag(place + 1)
    if relation == "npadvmod":  # "last year"
        return Frame.INTRANSITIVE
    if relation in ("acomp", "oprd"):
        return Frame.OTHER
    if following == "TO" and (relation in _SUBJECTS or sentence.relation(place + 2) in ("xcomp", "ccomp")):
        return Frame.OBJECT_AND_INFINITIVE
    if relation in _SUBJECTS:
        return Frame.CLAUSE if following in ("VBD", "VBZ", "VBP", "MD") else Frame.OTHER
    opens_another = following in ("DT", "PRP$", "CD", "$", "PRP") and sentence.relation(place + 2) != "npadvmod"
    if relation == "dative" or opens_another:
        return Frame.TWO_OBJECTS
    return Frame.OTHER if following == "VB" or sentence.relation(place + 1) in ("oprd", "acomp") else Frame.OBJECT
