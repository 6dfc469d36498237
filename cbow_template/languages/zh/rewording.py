"""Where a Chinese sentence can be reworded, and how."""

from collections.abc import Iterator

from ...text.edits import Edit
from ...text.tokens import Kind, Token
from ..close_words import Frame
from ..grammar import Form, Lemmas, Role, Word
from ..rewording import Construction, IsPhrase, Rewording
from ..sentence import Sentence, Site, Wording
from . import words
from .constructions import NAMES, NOUNS, find_constructions, simple_clause

_KIND_OF_TAG = {"NN": Kind.WORD, "NR": Kind.NAME, "VV": Kind.VERB, "AD": Kind.ADVERB}
_KIND_OF_TAG |= dict.fromkeys(("VA", "JJ"), Kind.ADJECTIVE) | dict.fromkeys(("CD", "OD", "M"), Kind.NUMBER)
_ASPECTS = ("了", "着", "过")
_BOUND = ("于", "给", "到", "在", "为", "成", "至", "自")  # prepositions that lean on the verb before them
_RESULTS = frozenset("出 完 好 掉 起 上 下 来 去 得 不 起来 出来 下来 下去".split())
_ENDS_CLAUSE = ("", "PU", "SP", "DEC", "DEG", "LC")
_IN_PLAIN_TEMPLATE = {Role.PREPOSITION, Role.NOUN_OR_VERB, Role.VERB}
_ONLY_AS = {
    "把": "BA",
    "将": "BA",
    "和": "CC",
    "与": "CC",
    "对": "P",
    "前": "LC",
    "后": "LC",
    "时": "LC",
}  # 一把刀 has another 把
_LONGEST_PHRASE = 3


class ChineseRewording(Rewording):
    classes = {tag: (kind, Form.BASE) for tag, kind in _KIND_OF_TAG.items()}
    name_tag = "NR"
    fixed_words = words.NEGATIONS | words.QUANTIFIERS | words.TIMES
    construction_names = NAMES

    def split(self, tokens: list[Token]) -> list[Token]:
        """The segmenter's dictionary holds free phrases too, such as 仔细检查."""
        parts = []
        for token in tokens:
            word, middle = token.word, token.start + 2
            is_plain = token.kind != Kind.NAME and token.end - token.start == len(word)
            is_pair = len(word) == 4 or (len(word) == 3 and word[2] == "比")
            is_listed = any((word, kind) in self.close_words for kind in Kind)
            if is_plain and is_pair and not is_listed and self.tagger.knows(word[:2]) and self.tagger.knows(word[2:]):
                first, second = (self.language.tokenise(half)[0].kind for half in (word[:2], word[2:]))
                parts += [Token(word[:2], first, token.start, middle), Token(word[2:], second, middle, token.end)]
            else:
                parts.append(token)
        return parts

    def sites(self, sentence: Sentence, is_phrase: IsPhrase) -> Iterator[Site]:
        place = 0
        while place < len(sentence.words):
            site = self._listed_phrase(sentence, place) or self._word(sentence, place)
            if site.kind == Kind.VERB:
                yield from _verbal(sentence, site)
            elif site.kind != Kind.WORD or not _is_in_compound(sentence, site.span):
                yield site
            place = site.span.stop

    def _listed_phrase(self, sentence: Sentence, place: int) -> Site | None:
        """The segmenter cuts 出生于 and 什么时候 in two."""
        for stop in range(min(place + _LONGEST_PHRASE, len(sentence.words)), place + 1, -1):
            text = "".join(word.text for word in sentence.words[place:stop])
            for kind in (Kind.VERB, Kind.FUNCTION):
                if (text, kind) in self.close_words:
                    return Site(range(place, stop), place, kind, text)
        return None

    def _word(self, sentence: Sentence, place: int) -> Site:
        """Word classes are fluid, so a word that the table has in one class only is read in that one."""
        word = sentence.words[place]
        listed = [kind for kind in Kind if (word.text, kind) in self.close_words]
        is_counted = sentence.tag(place - 1) in ("DT", "CD")
        if word.text in _ONLY_AS and (word.tag != _ONLY_AS[word.text] or is_counted or place + 1 >= sentence.stop):
            return Site(range(place, place + 1), place, Kind.MARK, word.text)
        is_fluid = len(listed) == 1 and (word.kind, listed[0]) != (Kind.WORD, Kind.VERB)
        return Site(range(place, place + 1), place, listed[0] if is_fluid else word.kind, word.text)

    def frame(self, sentence: Sentence, verb: int) -> Frame:
        alone = Site(range(verb, verb + 1), verb, Kind.VERB, sentence.word(verb))
        return next(_verbal(sentence, alone), alone).frame

    def read_template(self, site: Site, template: list[Word], lexicon: Lemmas) -> str | None:
        template = [word for word in template if word.text not in _ASPECTS]
        if not template or template[0].role == Role.PREPOSITION:
            return None
        is_plain = all(word.role in _IN_PLAIN_TEMPLATE for word in template)
        return "".join(word.text for word in template) if is_plain else None

    def put(self, sentence: Sentence, site: Site, wording: Wording) -> list[Edit] | None:
        lemma, following = wording.lemma, sentence.word(site.span.stop)
        adds_preposition = site.kind == Kind.VERB and lemma.endswith(_BOUND) and not site.lemma.endswith(lemma[-1])
        lacks_object = site.is_passive or site.frame != Frame.OBJECT
        if adds_preposition and (following in _BOUND or (lacks_object and lemma[-1] != "到")):
            return None
        if lemma.endswith("于") and following in _ASPECTS:
            return None
        edit = self.language.replace(sentence.text, *sentence.offsets(site.span), lemma)
        if not wording.is_swapped:
            return [edit]
        if not (clause := simple_clause(sentence, site.span)):
            return None
        subject, object = clause
        return [
            Edit(*sentence.offsets(subject), sentence.typed(object)),
            edit,
            Edit(*sentence.offsets(object), sentence.typed(subject)),
        ]

    def constructions(self, sentence: Sentence, sites: list[Site]) -> Iterator[Construction]:
        return find_constructions(sentence, self.language)


def _is_in_compound(sentence: Sentence, span: range) -> bool:
    return sentence.tag(span.start - 1) in (*NOUNS, "CD") or sentence.tag(span.stop) in NOUNS


def _verbal(sentence: Sentence, site: Site) -> Iterator[Site]:
    stop = site.span.stop
    if sentence.word(stop) in _RESULTS:  # 写完 and 吃得下 are each one word
        return
    if sentence.word(stop) in _BOUND and sentence.relation(stop) != "ROOT":
        site = site._replace(span=range(site.span.start, stop + 1), lemma=site.lemma + sentence.word(stop))
    after = site.span.stop + (sentence.word(site.span.stop) in _ASPECTS)
    is_passive = False
    for word in reversed(sentence.words[: site.span.start]):
        if word.kind in (Kind.VERB, Kind.MARK) and word.text not in ("《", "》"):
            break
        is_passive |= word.tag in ("LB", "SB", "BA") or word.text in ("被", "把", "由")
    is_amount = all(word.kind in (Kind.NUMBER, Kind.MARK) for word in sentence.words[after : after + 3])
    has_object = sentence.word(after) == "《" or (sentence.tag(after) not in _ENDS_CLAUSE and not is_amount)
    frame = Frame.OBJECT if has_object or is_passive or site.lemma.endswith(_BOUND) else Frame.INTRANSITIVE
    template = tuple(word.text for word in sentence.words[site.span.start : site.span.stop])
    yield site._replace(frame=frame, template=template * (frame == Frame.OBJECT), is_passive=is_passive)
