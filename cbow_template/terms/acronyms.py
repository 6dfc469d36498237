"""Acronyms that a sentence defines: "long form (LF)", "LF (long form)" and "LF, long form;"."""

import re
from collections.abc import Iterator, Set
from functools import lru_cache
from typing import NamedTuple

from .keys import GREEK_NAMES

_LETTER = r"[^\W_\u2e80-\U0003134f]"  # of an alphabet
_SHORT = rf"{_LETTER}(?:{_LETTER}|[-&/.](?={_LETTER})){{1,14}}(?:(?<=\.\w)\.)?"
_IN_BRACKETS = re.compile(
    rf"""[(\[（]\s?(?:or\s)?["']?({_SHORT}(?:\s[\dIVX]{{1,3}})?)(?:'s)?["']?\s?(?:[)\]）]|[;,]\s)"""
)
_BEFORE_BRACKETS = re.compile(
    rf"""(?<![-/\w])({_SHORT})["']?\s?[(\[（]\s?["']?([^()\[\]（）;\u2e80-\U0003134f]{{4,120}}?)["']?\s?[;)\]）]"""
)
_IN_LIST = re.compile(rf"(?:^|(?<=[;:,(]\s))({_SHORT})\s?[,:=]\s?([^()\[\];:,=.]{{4,100}})(?=[;.)]|$|,\s\S+\s?[:=])")
_ASIDE = re.compile(r"\s?(?:\([^()]*\)|\[[^\[\]]*\])")
_CLAUSE_END = re.compile(r"""[;:=()\[\]"?!\u2e80-\U0003134f]|\.(?<!\b\w\.)\s""")
_PLACE_OR_MAKER = re.compile(r" (?:in|at|by|from) (?:the )?[^\W\d]+$")
_PART = re.compile(r"[^\W\d_]+(?:'s\b)?|\d+")
_SIGNS = {"i": "1", "ii": "2", "iii": "3", "iv": "4"} | {name: letter for letter, name in GREEK_NAMES.items()}

# What an alignment pays, beside nothing for a letter that opens a word.
_INNER_LETTER, _SKIPPED_WORD, _SKIPPED_FUNCTION_WORD, _MISSING_LETTER = 1.0, 1.6, 0.2, 3.0
_REORDERED = 2.0


class Fit(NamedTuple):
    """How the letters of an acronym lie in its long form."""

    cost: float
    inner_letters: int = 0
    skipped_words: int = 0
    missing_letters: int = 0

    def plus(self, cost: float, inner: int = 0, skipped: int = 0, missing: int = 0) -> "Fit":
        return Fit(self.cost + cost, self.inner_letters + inner, self.skipped_words + skipped, self[3] + missing)


class Acronym(NamedTuple):
    short: str
    long: str
    fit: Fit
    is_short_first: bool
    is_whole: bool  # punctuation, a function word or a change of case bounds the long form


def defined_acronyms(sentence: str, function_words: Set[str], is_cased: bool) -> Iterator[Acronym]:
    for match in _IN_BRACKETS.finditer(sentence):
        if is_short_form(match[1], is_cased):
            before = sentence[max(match.start() - 200, 0) : match.start()].rstrip(" \"'").removesuffix("'s")
            clause = _CLAUSE_END.split(_ASIDE.sub("", before).rstrip())[-1]
            # In "King Fahad Medical City in Riyadh (KFMC)", the long form ends early.
            texts = dict.fromkeys([clause, _PLACE_OR_MAKER.sub("", clause)])
            if endings := [found for text in texts if (found := _ending(match[1], text, function_words))]:
                yield min(endings, key=lambda found: found.fit.cost)
    for pattern in (_BEFORE_BRACKETS, _IN_LIST)[: 1 + any(mark in sentence for mark in ";:=")]:
        for short, text in pattern.findall(sentence):
            long = text.partition(", ")[0].strip(" \"'").removeprefix("the ")
            is_short = is_short_form(short, is_cased) and short not in function_words
            if is_short and (fit := fit_of(short, long, function_words)):
                yield Acronym(short, long, fit, is_short_first=True, is_whole=True)


def is_short_form(text: str, is_cased: bool) -> bool:
    capitals, letters = sum(map(str.isupper, text)), sum(map(str.isalpha, text))
    if is_cased and capitals:
        return 0 < letters <= 10 and len(text) > 1 and (text[1:] != text[1:].lower() or letters <= 4)
    return 2 <= letters <= (4 if is_cased else 8)


def fit_of(short: str, long: str, function_words: Set[str]) -> Fit | None:
    """None unless the whole of `long` spells the acronym."""
    fits = _fits(_letters(short), tuple(_PART.findall(long.lower())), frozenset(function_words))
    return fits.get(0) if _is_longer(long, short) else None


def _ending(short: str, text: str, function_words: Set[str]) -> Acronym | None:
    """The last words of the text that spell the acronym best."""
    letters = _letters(short)
    parts = list(_PART.finditer(text))[-min(len(letters) + 5, 2 * len(letters) + 1) :]
    words = tuple(part[0].lower() for part in parts)
    fits = _fits(letters, words, frozenset(function_words)) or _reordered_fits(
        letters, words, frozenset(function_words)
    )
    for first, fit in sorted(fits.items(), key=lambda item: (item[1].cost, -item[0])):
        start = parts[first].start()
        # A long form starts with a whole word, unless its acronym is part of one too, as in "anti-tumour necrosis ...".
        is_inside = start > 0 and text[start - 1] not in " '"
        if _is_longer(long := text[start:], short) and not text.startswith("the ", start):
            previous = text[:start].split()[-1:] or ["."]
            is_whole = previous[0].lower() in function_words or not previous[0][-1].isalnum()
            is_whole |= long[0].isupper() and previous[0].islower()
            return Acronym(short, long, fit, is_short_first=False, is_whole=is_whole and not is_inside)
    return None


def _reordered_fits(letters: str, words: tuple[str, ...], function_words: frozenset[str]) -> dict[int, Fit]:
    """Initials may follow the word order of another language, or be swapped by mistake."""
    places = [place for place, word in enumerate(words) if word not in function_words][-len(letters) :]
    is_anagram = len(letters) > 2 and sorted(words[place][0] for place in places) == sorted(letters)
    return {places[0]: Fit(_REORDERED)} if is_anagram else {}


def _is_longer(long: str, short: str) -> bool:
    holds_it = f" {short} ".lower().replace("-", " ") in f" {long} ".lower().replace("-", " ")
    return not holds_it and sum(map(str.isalnum, long)) > sum(map(str.isalnum, short)) + 2


def _letters(short: str) -> str:
    singular = short[:-1] if short.endswith("s") and not short.islower() and len(short) > 2 else short
    return "".join(filter(str.isalnum, singular)).lower()


@lru_cache(1 << 14)
def _fits(letters: str, words: tuple[str, ...], function_words: frozenset[str]) -> dict[int, Fit]:
    """For each word that a long form could start with, the cheapest way to spell the letters up to the last word."""
    size, limit = len(letters), 1.0 + 0.9 * len(letters)
    # rest[i] spells letters[i:] with the words after the present one.
    rest = {size: Fit(0.0)} | ({size - 1: Fit(_MISSING_LETTER, missing_letters=1)} if size > 2 else {})
    found = {}
    for place in reversed(range(len(words))):
        word, is_function = words[place], words[place] in function_words
        is_last = place == len(words) - 1
        skip = (_SKIPPED_FUNCTION_WORD, 0, 0) if is_function and not is_last else (_SKIPPED_WORD, 0, 1)
        here = {start: fit.plus(*skip) for start, fit in rest.items() if fit.cost < limit}
        for start in range(size):
            if letters[start] not in word and word not in _SIGNS and letters[start] not in GREEK_NAMES:
                continue
            spelled = [rest[end].plus(cost, inner) for end, cost, inner in _spans(letters, start, word) if end in rest]
            if not spelled or (best := min(spelled)).cost > limit:
                continue
            if start == 0 and (not is_function or best.cost < 1):  # "from the ..." must not start FARC
                found[place] = best
            here[start] = min(best, here.get(start, best))
        rest = here
    return found


def _spans(letters: str, start: int, word: str) -> Iterator[tuple[int, float, int]]:
    """Each run of letters from `start` that the word can give: its end, its cost, and its letters inside the word."""
    if _SIGNS.get(word) == letters[start] or (word.isdigit() and letters[start:] == word[2:]):  # 2019 gives 19
        yield (start + 1 if word in _SIGNS else len(letters)), 0.0, 0
    if word.startswith(GREEK_NAMES.get(letters[start], "?")):  # βCoV is a betacoronavirus
        yield from _spans(letters[:start] + word[0] + letters[start + 1 :], start, word)
    opens = word[0] == letters[start]
    if not opens and (start == 0 or word.isdigit()):
        return
    place, cost, inner = -1, 0.0 if opens else _INNER_LETTER, 0
    for end in range(start, len(letters)):
        previous, place = place, word.find(letters[end], place + 1)
        if place < 0:
            return
        if place > 0:
            is_run = place == end - start == previous + 1  # as "Co" is of "coronavirus"
            cost, inner = cost + _INNER_LETTER * (0.4 if is_run else 1), inner + (not is_run)
        yield end + 1, cost, inner
