"""English tokens, sentence ends and closed word classes."""

import re

from .tokens import Kind, Token, normalise_with_offsets


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BE = _words("be am is are was were been being 'm 're")
HAVE = _words("have has had having 've")
DO = _words("do does did")
MODALS = _words("will would can could may might must shall should 'll 'd ca wo")
NEGATIONS = _words("not n't never no cannot")
DETERMINERS = _words("a an the its his her their our my your this these those some any each every")
PRONOUNS = _words("i you he she it we they me him us them himself herself itself themselves")
LINKS = _words("and but or who which that whom")
PARTICLES = _words("up out off down away back over around apart together")
PREPOSITIONS = PARTICLES | _words(
    """about above across after against along alongside amid among amongst as at atop before behind
    below beneath beside between beyond by despite during except for from in inside into like near of
    on onto outside per since than through throughout to toward towards under unlike until upon via
    with within without"""
)
ASIDES = _words(
    """also then later now still already currently subsequently eventually originally previously
    formerly initially recently finally again often usually sometimes soon once thus however just"""
)
OTHER_FUNCTION_WORDS = _words(
    """'s nor so yet if because although though while whereas whether unless when where why how what
    whose there here such both either neither all other another"""
)
FUNCTION_WORDS = frozenset().union(
    BE, HAVE, DO, MODALS, NEGATIONS, DETERMINERS, PRONOUNS, LINKS, PREPOSITIONS, OTHER_FUNCTION_WORDS
)

_ABBREVIATIONS = "Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Lt|Col|Gen|Sgt|Capt|Rev|Sen|Rep|Gov|Inc|Ltd|Co|Corp|vs"
LONGEST_ABBREVIATION = max(map(len, _ABBREVIATIONS.split("|")))
_LETTER = r"[\w\u0300-\u036f]"
_CLITIC = rf"(?i:n't|'(?:s|re|ve|ll|d|m))(?!{_LETTER})"
# A token keeps the space before it, so that the text can be put together again.
TOKEN = re.compile(
    rf"""[ \t]?(?:
        [A-Za-z][a-z]+(?=[,\s]|$)(?!\S\S)                      # most words, quickly
      | (?:[A-Za-z]\.){{2,}} | (?:{_ABBREVIATIONS})\. | [A-HJ-Z]\.(?!\S)   # U.S., Dr., J.
      | \d+(?:[.,:]\d+)+                                       # 3.1, 1,000
      | {_CLITIC} | [A-Za-z]{{2,6}}(?=(?i:n't))                # did n't
      | {_LETTER}+(?:(?:[-&]|(?!{_CLITIC})'){_LETTER}+)*       # co-wrote, AT&T, O'Neill
      | \S
    ) | [ ]""",
    re.VERBOSE,
)
SENTENCE_ENDS = (".", "!", "?")
CLOSERS = ('"', "'", ")", "]")


def kind_of(surface: str, word: str) -> Kind:
    if word in FUNCTION_WORDS:
        is_acronym = len(surface) > 1 and surface.isupper() and word in ("us", "it", "who")
        return Kind.NAME if is_acronym else Kind.FUNCTION
    if word != surface:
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
