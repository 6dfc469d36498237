"""How English gives a thing another name: "X, also known as Y", "X (or Y)", "X (Y)"."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from ...text.tokens import Kind
from ..term_rules import Alias, Cue
from . import inflection
from .words import ASIDES, FUNCTION_WORDS, PREPOSITIONS

CUE_WORDS = frozenset(
    """known called referred termed named spelled spelt aka a.k.a. abbreviated shortened simply hereafter
    formerly short stands""".split()
)
WEAK_CUE_WORDS = frozenset("known called referred termed named simply formerly short".split())
_ADVERB = "also|otherwise|better|best|more|most|less|often|sometimes|now|then|later|[a-z]+ly"
_CUE = re.compile(
    rf"""(?P<link>\s?[(\[]\s?|,\s|\s)
    (?:(?:which|who|that)\s)?(?:(?P<verb>is|are|was|were)\s)?(?P<adverbs>(?:(?:{_ADVERB})\s){{0,3}})
    (?: (?P<naming>(?:known|referred\sto)\s(?:[a-z]+ly\s)?as|called|termed(?:\sas)?|named)
      | (?P<same>aka|a\.k\.a\.?|(?:spelled|spelt)(?:\sas)?|or\ssimply)
      | (?P<short>(?:abbreviated|shortened)(?:\s(?:as|to))?|hereafter(?:\sreferred\sto\sas)?|(?:short|stands)\sfor)
      | (?P<former>(?<=[(\[])formerly(?!\s(?:known|called|named)))
    )[:,]?\s(?:simply\s|just\s)?""",
    re.VERBOSE | re.IGNORECASE,
)
_CUE_WORD = re.compile(rf"[ (\[](?:{'|'.join(map(re.escape, sorted(CUE_WORDS)))})(?!\w)")
_BRACKETS = re.compile(r"\s\((?P<or>or\s)?(?!\d|[^()]* \d)(?=[^(),;:]{2,50}\))")  # not "(Figure 2)" or "(30 kg)"
_PIECE = re.compile(r"(?:[A-Za-z]\.){2,}|\b(?:[A-Z]|St|Mt|Dr|Jr)\.|\w+(?:[-'&/.+]\w+)*\+*|\S")
_ASIDE = re.compile(r"\s?(?:\([^()]*\)|\[[^\[\]]*\])\s?$")
_NAME_LINKS = frozenset(["of", "de", "la", "von", "van", "der", "du", "del", "da", "&"])
_OPENERS = frozenset(["the", "a", "an", '"', "'"])
_DESCRIBING = frozenset("a an this these such another some its his her their each".split())
_MAX_WORDS = 6


def aliases(sentence: str) -> Iterator[Alias]:
    end = 0
    for word in _CUE_WORD.finditer(sentence):  # far quicker to find than the whole cue
        match = _CUE.search(sentence, max(word.start() - 45, end), word.end() + 30)
        end = match.end() if match else end
        if match and (cue := _cue(match)):
            yield from _around(sentence, match, cue)
    if "(or " in sentence:
        yield from _in_brackets(sentence, Cue.LOOSE)


def bracketed(sentence: str) -> Iterator[Alias]:
    return _in_brackets(sentence, Cue.BRACKETS)


def _in_brackets(sentence: str, cue: Cue) -> Iterator[Alias]:
    for match in _BRACKETS.finditer(sentence):
        if bool(match["or"]) == (cue == Cue.LOOSE):
            yield from (alias for alias in _around(sentence, match, cue) if alias.is_closed)


def may_lead_cue(word: str) -> bool:
    return word in (",", "(", "[", "or") or bool(re.fullmatch(_ADVERB, word))


def _cue(match: re.Match[str]) -> Cue | None:
    adverbs = set(match["adverbs"].lower().split())
    if match["short"]:
        return Cue.SHORT
    if match["former"] or adverbs & {"formerly", "previously", "originally", "initially", "then", "now", "later"}:
        return Cue.FORMER
    if match["same"] or adverbs:
        return Cue.SAME
    return Cue.LOOSE if match["link"].strip() else None  # "a method called X" names a kind and one of that kind


def _around(sentence: str, match: re.Match[str], cue: Cue) -> Iterator[Alias]:
    before = sentence[: match.start()].removesuffix(",")
    rest = sentence[match.end() :]
    if (
        cue != Cue.SHORT
        and rest.startswith(("a ", "an "))
        and before[-1:] != ")"
        and not before.rpartition(" ")[2].islower()
    ):
        return  # "Poe was also known as a poet"
    first, earlier = _term_before(before if cue == Cue.BRACKETS else _ASIDE.sub("", before))
    is_subject = _OPENERS.issuperset(earlier) or (earlier[-1] in PREPOSITIONS and "," in earlier[:2])
    is_description = not _DESCRIBING.isdisjoint(earlier[:1]) and (
        cue != Cue.SAME or not is_subject or earlier[0] not in ("a", "an")
    )
    while first and (found := _term_after(rest)):
        second, rest = found
        more = re.match(r""",?["']?,? or (?:simply |just )?|,["']? (?=[^,()]{2,40},? or )""", rest)
        yield Alias(
            first, second, cue, is_subject, is_description, bool(more or re.match(r"""["']?\s?([,.;)\[\]]|$)""", rest))
        )
        if not more or cue == Cue.BRACKETS:
            return
        rest = rest[more.end() :]


def _term_before(text: str) -> tuple[str, list[str]]:
    """The noun phrase that ends the text, and some words before it, the nearest first."""
    pieces = list(_PIECE.finditer(text.rstrip("\"'"), max(len(text) - 120, 0)))
    words = [piece[0] for piece in reversed(pieces)]
    length = _phrase_length(words, is_backwards=True)
    earlier = [word.lower() for word in words[length:]]
    if not length or (earlier[:1] == ["of"] and not words[length - 1][0].isupper()):
        return "", []
    return text[pieces[-length].start() : pieces[-1].end()], earlier


def _term_after(text: str) -> tuple[str, str] | None:
    """The noun phrase that opens the text, and the rest."""
    pieces = list(islice(_PIECE.finditer(text), _MAX_WORDS + 4))
    while pieces and pieces[0][0].lower() in _OPENERS:
        del pieces[0]
    length = _phrase_length([piece[0] for piece in pieces], is_backwards=False)
    return (text[pieces[0].start() : pieces[length - 1].end()], text[pieces[length - 1].end() :]) if length else None


def _phrase_length(words: list[str], is_backwards: bool) -> int:
    """How many of the first words make a name or a common noun with its modifiers. 0 if they are too many."""
    is_name = is_backwards and bool(words) and words[0][0].isupper()
    length = 0
    for place, word in enumerate(words):
        is_inside_name = length > 0 and words[length - 1][0].isupper() and place - length < 2
        if is_inside_name and (word in _NAME_LINKS or "of" in words[length : place + 2] and word == "the"):
            continue
        is_function = word.lower() in FUNCTION_WORDS and (len(word) == 1 or not word.isupper())
        if is_function or not word[0].isalnum() or word.lower() in ASIDES or word in _verb_forms():
            break
        if word.islower() and (place > length or (is_name and not words[0].isupper())):
            break
        length = place + 1
    return length if length <= _MAX_WORDS and any(word[0].isalpha() for word in words[:length]) else 0


@cache
def _verb_forms() -> frozenset[str]:
    """Those that are no noun or adjective too."""
    verbs: set[str] = set()
    others: set[str] = set()
    for (lemma, kind), cells in inflection.table().items():
        (verbs if kind in (Kind.VERB, Kind.ADVERB) else others).update([lemma, *"/".join(cells).split("/")])
    return frozenset(verbs - others)
