"""Put other words into an English sentence, in its tense, number and case."""

from ...text.edits import Edit
from ...text.tokens import Kind
from ..close_words import Frame
from ..grammar import DEGREES, Form, Lemmas, Role, Word
from ..rewording import Rewording
from ..sentence import Sentence, Site, Wording
from . import variants, words
from .clauses import FINITE, conjugate, exchange, is_plural, noun_phrase, replace, simple_clause, tense
from .constructions import NAMES, find_constructions
from .inflection import inflect, lemmas_of
from .sites import find_frame, find_particle, find_sites

_FORM_OF_TAG = {
    Kind.WORD: {"NN": Form.BASE, "NNS": Form.S},
    Kind.NAME: {"NNP": Form.BASE, "NNPS": Form.S},
    Kind.NUMBER: {"CD": Form.BASE},
    Kind.VERB: {
        "VB": Form.BASE,
        "VBP": Form.BASE,
        "VBZ": Form.S,
        "VBD": Form.PAST,
        "VBN": Form.PARTICIPLE,
        "VBG": Form.ING,
    },
    Kind.ADJECTIVE: {"JJ": Form.BASE, "JJR": Form.COMPARATIVE, "JJS": Form.SUPERLATIVE},
    Kind.ADVERB: {"RB": Form.BASE, "RBR": Form.COMPARATIVE, "RBS": Form.SUPERLATIVE},
}
_IN_PLAIN_TEMPLATE = {Role.DETERMINER, Role.PREPOSITION, Role.ADJECTIVE, Role.NOUN, Role.NOUN_OR_VERB, Role.VERB}
_OBJECT_PRONOUNS = {"it", "me", "him", "her", "us", "them", "you"}


class EnglishRewording(Rewording):
    classes = {tag: (kind, form) for kind, forms in _FORM_OF_TAG.items() for tag, form in forms.items()}
    name_tag = "NNP"
    fixed_words = words.NEGATIONS | words.QUANTIFIERS | words.TIMES | words.MEASURES
    construction_names = NAMES

    sites = staticmethod(find_sites)
    frame = staticmethod(find_frame)
    particle = staticmethod(find_particle)
    constructions = staticmethod(find_constructions)
    vary = staticmethod(variants.vary)

    def lemma(self, word: str, kind: Kind, form: Form) -> str:
        return lemmas_of(kind, form).get(word, word)

    def read_template(self, site: Site, template: list[Word], lexicon: Lemmas) -> str | None:
        while len(template) > 1 and template[0].text in words.HAVE and Form.PARTICIPLE in template[1].forms:
            template = template[1:]
        is_be = template[0].text in words.BE
        template = template[is_be:]
        if site.tail:
            if not template or template[-1].text != site.tail:
                return None
            template = template[:-1]
        if not template or any(word.role not in _IN_PLAIN_TEMPLATE for word in template):
            return None
        first, rest = template[0], [word.text for word in template[1:]]
        is_participle = Form.PARTICIPLE in first.forms
        if site.is_passive:
            fits = is_participle and (is_be or site.tail == "by") and words.PARTICLES.issuperset(rest)
            return " ".join([lexicon.lemmas[first.verb], *rest]) if fits else None
        # The corpus may have a passive only without its "was".
        if is_be or (is_participle and (rest[-1:] == ["by"] or first.forms == {Form.PARTICIPLE})):
            return None if Form.ING in first.forms else " ".join(["be", first.text, *rest])
        return " ".join([lexicon.lemmas[first.verb], *rest]) if first.verb else None

    def put(self, sentence: Sentence, site: Site, wording: Wording) -> list[Edit] | None:
        lemma = wording.lemma
        if wording.is_swapped:
            clause = None if site.tail else simple_clause(sentence, site.span)
            return exchange(sentence, clause, site.span.start, lemma) if clause and not clause.phrase else None
        if site.kind == Kind.VERB:
            text = _predicate(sentence, site, lemma)
        else:
            form = sentence.words[site.head].form
            text = inflect(lemma, site.kind, form)
            if form in DEGREES and site.kind == Kind.ADJECTIVE and " " in text:
                return None  # "more wealthy people" would count them, and "cheaper" is not "more inexpensive"
        if text is None:
            return None
        # Words that stay the same keep the letters that were typed.
        span, parts = site.span, text.split(" ")
        while len(span) > 1 and len(parts) > 1 and parts[0] == sentence.word(span.start):
            span, parts = span[1:], parts[1:]
        while len(span) > 1 and len(parts) > 1 and parts[-1] == sentence.word(span.stop - 1):
            span, parts = span[:-1], parts[:-1]
        edit = replace(sentence, span, " ".join(parts))
        if not span.start:
            return [edit]
        return [edit, *self.language.agreeing_edits(sentence.text, sentence.words[span.start - 1].token, edit.text)]


def _predicate(sentence: Sentence, site: Site, lemma: str) -> str | None:
    verb, parts = site.span.start, lemma.split()
    was_be, is_be = site.lemma.startswith("be "), parts[0] == "be"
    ends_in_particle = len(parts) > 1 and parts[-1] in words.PARTICLES
    if ends_in_particle and site.frame == Frame.OBJECT and sentence.word(site.span.stop) in _OBJECT_PRONOUNS:
        return None  # "set up it"
    if site.is_passive and (is_be or (len(parts) > 1 and not ends_in_particle)):
        return None  # "was resulted in by"
    if not was_be and not is_be:
        return inflect(lemma, Kind.VERB, sentence.words[verb].form)
    if was_be and is_be:
        is_counted = parts[1] in ("a", "an", "the") and sentence.word(verb) in ("are", "were")
        return None if is_counted else " ".join([sentence.word(verb), *parts[1:]])
    # Only a finite verb straight after its subject can gain or lose "be" with no change elsewhere.
    subject = noun_phrase(sentence, 0)
    asks_subject = verb == 1 and sentence.word(0) in ("who", "what") and not was_be
    if (
        sentence.tag(verb) not in FINITE
        or not (asks_subject or (subject and subject.stop == verb))
        or sentence.word(0) == "i"
    ):
        return None
    if sentence.tag(verb) == "VBD" and not was_be:
        plural = not asks_subject and is_plural(sentence, subject)
    else:
        plural = sentence.tag(verb) == "VBP" or sentence.word(verb) == "were"
    if plural and parts[1:2] in (["a"], ["an"], ["the"]) and is_be:
        return None
    return conjugate(lemma, tense(sentence, verb), plural)
