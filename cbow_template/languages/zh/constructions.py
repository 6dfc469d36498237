"""Chinese frames that say the same with the same content words: voice, comparison and yes-no questions."""

from collections.abc import Iterator

from ...text.edits import Edit
from ...text.tokens import Kind
from ..base import Language
from ..rewording import Construction
from ..sentence import Sentence, Site
from .words import NEGATIONS, QUANTIFIERS

NAMES = ("active", "comparison", "whether", "identity")
NOUNS = ("NN", "NR")
_IN_NOUN_PHRASE = (*NOUNS, "NT", "OD", "PN", "DT", "M", "JJ", "DEG", "CD")
_ASKING = frozenset("谁 什么 哪 哪个 哪些 哪里 多少 几 怎么 为什么".split())
_COMPARED = frozenset("多少高低大小早晚")
_ASKED_ABOUT = frozenset("会 能 可以 需要 应该 有 是".split())


def _is_noun_phrase(sentence: Sentence, span: range) -> bool:
    words = sentence.words[span.start : span.stop]
    is_plain = all(word.tag in _IN_NOUN_PHRASE and word.text not in QUANTIFIERS | _ASKING for word in words)
    return bool(words) and is_plain and words[-1].tag in (*NOUNS, "NT", "PN")


def simple_clause(sentence: Sentence, verb: range) -> tuple[range, range] | None:
    """The subject and the object, if the sentence holds nothing else."""
    subject, object = range(verb.start), range(verb.stop + (sentence.word(verb.stop) == "了"), sentence.stop)
    return (subject, object) if _is_noun_phrase(sentence, subject) and _is_noun_phrase(sentence, object) else None


def find_constructions(sentence: Sentence, sites: list[Site], language: Language) -> Iterator[Construction]:
    words, last = [word.text for word in sentence.words], sentence.stop - 1
    if "被" in words and words[last] == "了" and sentence.words[last - 1].kind == Kind.VERB:
        patient, agent = range(words.index("被")), range(words.index("被") + 1, last - 1)
        if _is_noun_phrase(sentence, patient) and _is_noun_phrase(sentence, agent):
            text = sentence.typed(range(agent.start, last + 1)) + sentence.typed(patient)
            edit = Edit(*sentence.offsets(range(last + 1)), text)
            yield Construction("active", last - 1, [edit], (words[last - 1], "了"), words[last - 1])
    if "比" in words and words[last] in _COMPARED:
        than = words.index("比")
        if _is_noun_phrase(sentence, range(than)) and _is_noun_phrase(sentence, range(than + 1, last)):
            edits = [
                language.replace(sentence.text, *sentence.offsets(range(than, than + 1)), f"{words[last]}于"),
                Edit(*sentence.offsets(range(last, last + 1)), ""),
            ]
            yield Construction("comparison", last, edits, (f"{words[last]}于",))
    if words[:2] in (["谁", "是"], ["什么", "是"]) and _is_noun_phrase(sentence, asked := range(2, last + 1)):
        text = sentence.typed(asked) + sentence.typed(range(1, 2)) + sentence.typed(range(1))
        yield Construction("identity", 1, [Edit(*sentence.offsets(range(last + 1)), text)], ())
    if words[last] == "吗" and NEGATIONS.isdisjoint(words) and _ASKING.isdisjoint(words):
        verb = next((place for place, word in enumerate(words) if word in _ASKED_ABOUT), 0)
        before = sentence.words[:verb]
        if verb and not any(word.tag in ("AD", "P", "PU") or word.text in ("你", "您", "我") for word in before):
            start = sentence.words[verb].start
            edits = [Edit(start, start, "是否"), Edit(*sentence.offsets(range(last, last + 1)), "")]
            yield Construction("whether", verb, edits, ("是否", words[verb]))
