"""English tokens and sentence ends."""

import re

from ...text.technical import TECHNICAL, is_technical
from ...text.tokens import Kind, Token, normalise_with_offsets
from .words import FUNCTION_WORDS

# In any letter case, then those that are ordinary words unless they have a capital.
_ABBREVIATIONS = (
    "mr|mrs|dr|prof|st|mt|jr|sr|lt|sgt|capt|gov|inc|ltd|corp|bros|dept|univ|ave|blvd|vs|etc|cf|viz|approx|resp|incl|"
    r"eq|eqs|eqn|vol|vols|pp|nos|feb|apr|aug|sept|oct|nov|dec|ph\.d"
)
_CAPITALISED = "Ms|Col|Gen|Rev|Sen|Rep|Co|Fig|Figs|No|Ref|Refs|Sec|Ch|Chap|Tab|Suppl|Pt|Ft|Maj|Adm|Hon|Rd|Assn|al|AL"
LONGEST_ABBREVIATION = max(map(len, f"{_ABBREVIATIONS}|{_CAPITALISED}".split("|")))
# Many scripts write vowels and accents as marks, which \w leaves out.
_LETTER = r"[\w\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05c1-\u05c7\u064b-\u065f\u0670\u0900-\u0963\u0966-\u0dff]"
_CLITIC = rf"(?i:n't|'(?:s|re|ve|ll|d|m))(?!{_LETTER})"
# A token keeps the space before it, so that the text can be put together again.
TOKEN = re.compile(
    rf"""[ \t]?(?:
        [,;"()\[\]–] | \.(?![\w./]) | 's(?!{_LETTER})          # most marks and words, quickly
      | [^\W\d_]+(?=[,;")\s]|'s[\s,.]|$) | \d+(?=[–%)\s]|[.,]\s)
      | (?=[\w-]{{0,64}}[.:@/\\+\#(${{~_-]\S|\w\#){TECHNICAL}      # few tokens pass the first test
      | (?:[A-Za-z]\.){{2,}} | [A-HJ-Z]\.(?!\S)                 # U.S., J.
      | (?=[A-Za-z]{{2,6}}\.)(?:(?ai:{_ABBREVIATIONS})|{_CAPITALISED})\.
      | \d+(?:[.,:]\d+)+                                       # 3.1, 1,000
      | {_CLITIC} | [A-Za-z]{{2,6}}(?=(?i:n't))                # did n't
      | {_LETTER}+(?:(?:[-&]|(?!{_CLITIC})'){_LETTER}+)*       # co-wrote, AT&T, O'Neill
      | \S
    ) | [ ]""",
    re.VERBOSE,
)
SENTENCE_ENDS = (".", "!", "?", "।", "؟", "۔")
CLOSERS = ('"', "'", ")", "]")
# After "Inc." or "U.S.", only these show that a sentence has ended. After a title or "e.g.", nothing does.
SURE_OPENERS = "The An It Its He His She Her They Their We Our This These There In On At As For After When But However"
NEVER_LAST = "mr. mrs. ms. dr. prof. vs. cf. viz. e.g. i.e. v."
# A stop after these, and after a single letter, ends no sentence if a number follows.
NUMBERED_WORDS = "no fig figs art sec sect ch chap para ref refs tab op pt pg ca ex est ed jan mar jun jul sep tel"


def kind_of(surface: str, word: str) -> Kind:
    if word in FUNCTION_WORDS:
        is_acronym = len(surface) > 1 and surface.isupper() and word in ("us", "it", "who")
        return Kind.NAME if is_acronym else Kind.FUNCTION
    if word != surface or (not word.isalpha() and is_technical(surface)):
        return Kind.NAME
    if word[0].isdigit():
        return Kind.NUMBER
    return Kind.WORD if word[0].isalpha() else Kind.MARK


def tokenise(text: str) -> list[Token]:
    clean, offsets = normalise_with_offsets(text)
    tokens = []
    for match in TOKEN.finditer(clean):
        if surface := match[0].lstrip():
            word, end = surface.lower(), match.end()
            tokens.append(Token(word, kind_of(surface, word), offsets[end - len(surface)], offsets[end]))
    return tokens
