"""How Chinese gives a thing another name: X，又称Y; X（简称Y）; X（Y）."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...text.tokens import HAN, Kind
from ..term_rules import Alias, Cue, TermRules
from .segmenter import tokenise
from .words import PRONOUNS

if TYPE_CHECKING:
    from ..thesaurus import Thesaurus

_CUES = {
    Cue.SAME: "又称 又名 也称 亦称 或称 俗称 通称 别名 别称 又叫 也叫 又译 或译 亦译 也译"
    " 又作 亦作 也作 全称 全名 常称",
    Cue.SHORT: "简称 缩写 略称 简写",
    Cue.FORMER: "原名 旧称 原称 前称 古称 旧名 旧译 本名 今称 现称",
}
_CUE_OF = {word: cue for cue, words in _CUES.items() for word in words.split()}
_CUE = re.compile(
    rf"(?:以?下|一般|通常|中文|英文|英语|官方|或|也|又|常|被)*({'|'.join(_CUE_OF)})(?:之为|为|作|做|是)?[：:]?"
)
_LETTER, _LATIN_WORDS = r"[\w·‧•\-]", r"(?: [A-Za-z0-9.\-]+)*"
_TERM = f"{_LETTER}+{_LATIN_WORDS}"
_OPEN, _CLOSE = '["「『《]?', '["」』》]?'
_SUBJECT = re.compile(
    rf"{_OPEN}({_TERM}){_CLOSE} ?(?:[（(][^（）()]*[）)] ?)?(?:[，,]|[（(](?:[^（）()]*[，,；;])?)? ?$"
)
_NAME_END = r"(、|或者?(?!\w?[称译])|等?(?=[，,。；;）)]|$)|(?=是))"
_NAME = re.compile(rf" ?{_OPEN}({_LETTER}+?{_LATIN_WORDS}){_CLOSE}(?:[（(][^（）()]*[）)])?{_NAME_END}")
_LATIN_NAME = re.compile(r"[（(：:] ?([A-Za-z][A-Za-z0-9'&-]*(?: [A-Za-z0-9'&-]+)+)[，,；;] ?$")
_BRACKETS = re.compile(rf"{_OPEN}({_TERM}){_CLOSE}[（(]({_TERM})[）)]")
# These show that what was taken for a term is a clause.
_CLAUSE_WORDS = PRONOUNS | frozenset(
    "的 是 了 被 在 于 将 把 其 该 这 此 因 但 或 而 为 由 从 即 并 称 虽然 所以 据 根据 位于 今 化名".split()
)
_REFERENCE = re.compile(
    r"[/(](?:abbr\. (?:for|to|of)|also (?:written|called|known as)|same as|variant of) "
    rf"[ -.0-~]*?(?:{HAN.pattern}+\|)?({HAN.pattern}{{2,}})(?:\[[^]]*\])?[/)]"
)
_MAX_CHARACTERS = 20


class ChineseTerms(TermRules):
    # The segmenter may cut a cue in two, or join it to the next character.
    cue_words = frozenset(
        [*_CUE_OF, *(word + "为" for word in _CUE_OF), "称", "称为", "称作", "译", "译为", "译作", "叫", "叫做"]
    )
    and_words, or_words = frozenset(["和", "与", "及", "以及", "、"]), frozenset(["或", "或者", "/"])

    def aliases(self, sentence: str) -> Iterator[Alias]:
        first, is_subject, end = "", False, 0
        for match in _CUE.finditer(sentence):
            # In a chain such as "X，又称Y，简称Z", every name is X's.
            if not first or len(sentence[end : match.start()].strip("，,；; ")) > 1:
                subject = _SUBJECT.search(sentence, max(match.start() - 150, 0), match.start())
                first, is_subject = _subject(subject) if subject else ("", False)
            end = match.end()
            while first and (name := _NAME.match(sentence, end)):
                if _is_term(name[1]):
                    yield Alias(
                        first, name[1], _CUE_OF[match[1]], is_subject, is_description=False, is_closed=name[2] != "等"
                    )
                if name[1].isascii() and (full := _LATIN_NAME.search(sentence, 0, match.start())):
                    yield Alias(full[1], name[1], Cue.SHORT, is_subject, is_description=False, is_closed=True)
                end = name.end()
                if name[2] in ("", "等"):
                    break

    def bracketed(self, sentence: str) -> Iterator[Alias]:
        for match in _BRACKETS.finditer(sentence):
            first, is_subject = _subject(match)
            if first and _is_term(match[2]) and not _CUE.search(match[2]):
                yield Alias(first, match[2], Cue.BRACKETS, is_subject, is_description=False, is_closed=True)

    def cross_references(self) -> list[tuple[str, str]]:
        from ..dictionary import cedict_lines

        found = ((line, _REFERENCE.search(line)) for line in cedict_lines().to_pylist())
        return [(line.split()[1], match[1]) for line, match in found if match]

    def thesaurus(self) -> "Thesaurus":
        from .cilin import read_cilin

        return read_cilin()


def _subject(match: re.Match[str]) -> tuple[str, bool]:
    """The term that ends a run of characters, and whether the sentence's start or quotation marks bound it."""
    text = match[1]
    if (match.start() == 0 or match.start() < match.start(1)) and _is_term(text):
        return text, True
    outside = [t for t in tokenise(text)[:-1] if t.word in _CLAUSE_WORDS or t.kind in (Kind.VERB, Kind.FUNCTION)]
    text = text[outside[-1].end :].strip() if outside else text
    return (text if _is_term(text) else ""), False


def _is_term(text: str) -> bool:
    is_sized = 1 < len(text) <= _MAX_CHARACTERS * (3 if text.isascii() else 1) and not text.isdigit()
    return is_sized and "称" not in text and _CLAUSE_WORDS.isdisjoint(token.word for token in tokenise(text))
