"""English terms: British and American spellings, and plurals."""

import re
from functools import cache
from typing import TYPE_CHECKING

from ...text.tokens import Kind
from ..grammar import Form
from ..term_rules import TermRules
from . import aliases, inflection
from .words import FUNCTION_WORDS

if TYPE_CHECKING:
    from ..thesaurus import Thesaurus

# Each needs enough of a word around it to leave "four", "poet", "acre" and "filled" alone.
_AMERICAN = [
    (re.compile(pattern), spelling)
    for pattern, spelling in [
        (r"our(?<=\w\wour)(?=(?:s|ed|ing|ings|abl[ey]|al|ally|ite|ites|ful|less|hoods?|ers?|ists?|y)?\b)", "or"),
        (r"is(?<=\w{3}is)(?=(?:e|es|ed|ing|ers?|ations?|ational|able)\b)", "iz"),
        (r"lys(?<=\w{3}lys)(?=(?:e|ed|ing|ers?)\b)", "lyz"),
        (r"re(?<=\w\w[tb]re)(?=(?:s|lines?)?\b)", "er"),
        (r"tred(?<=\w{3}tred)\b", "tered"),
        (r"ae(?=[cdmnstv]\w\w|ol)", "e"),
        (r"oe(?=dem|soph|str|a\b|al\b|tus|tal|uv)", "e"),
        (r"ll(?<=\w{3}[aeo]ll)(?=(?:ed|ing|[eo]rs?|ous|ment)\b)", "l"),
        (r"ogue(?<=\w{3}ogue)(?=s?\b)", "og"),
        (r"gramme(?=s?\b)", "gram"),
        (r"ence(?<=[fc]ence)(?<=\w{3}ence)(?=s?\b)", "ense"),
        (r"sulph", "sulf"),
        (r"dgement", "dgment"),
        (r"exion", "ection"),
        (r"leuc(?=o)", "leuk"),
        (r"aero(?=foil|plane)", "air"),
        (r"aluminium", "aluminum"),
        (r"artefact", "artifact"),
        (r"ageing", "aging"),
        (r"sceptic", "skeptic"),
        (r"mould", "mold"),
        (r"euvr(?:e(?=s?\b))?", "euver"),
        (r"grey(?=s?\b)", "gray"),
    ]
]
_POSSESSIVE = re.compile(r"\b(\w+)'s(?= )")


class EnglishTerms(TermRules):
    cue_words, and_words, or_words = aliases.CUE_WORDS, frozenset(["and", "&", "versus", "vs."]), frozenset(["or", "/"])

    weak_cue_words, may_lead_cue = aliases.WEAK_CUE_WORDS, staticmethod(aliases.may_lead_cue)
    aliases, bracketed = staticmethod(aliases.aliases), staticmethod(aliases.bracketed)

    def thesaurus(self) -> "Thesaurus":
        from .thesauri import parse_wordnet

        return parse_wordnet(with_names=True)

    def respell(self, text: str) -> str:
        for pattern, spelling in _AMERICAN:
            text = pattern.sub(spelling, text)
        # An eponym may lose its ending, as in Alzheimer disease.
        return _POSSESSIVE.sub(lambda match: match[0] if self.is_ordinary(match[1]) else match[1], text)

    def plural(self, term: str) -> str:
        found = inflection.inflect(term, Kind.WORD, Form.S) if term[-1].isalpha() else term
        return f"{term}s" if found.endswith("ae") else found  # "influenzae" names a bacterium

    def singular(self, term: str) -> str:
        rest, space, word = term.rpartition(" ")
        if word not in _lemmas():
            return rest + space + re.sub(r"(?<=virus)es$|(?<=\w\w[^siu'])s$", "", word)
        return rest + space + (_lemmas()[word] or word)

    def is_ordinary(self, word: str) -> bool:
        return word in FUNCTION_WORDS or word in _lemmas()


@cache
def _lemmas() -> dict[str, str]:
    """Every form in the table of inflections, with its lemma if it is a plural."""
    table = inflection.table()
    forms = dict.fromkeys(
        "/".join(form for (lemma, _), cells in table.items() for form in (lemma, *cells)).split("/"), ""
    )
    plurals = {cells[0].partition("/")[0]: lemma for (lemma, kind), cells in table.items() if kind == Kind.WORD}
    return forms | plurals
