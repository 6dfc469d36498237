"""The synonym rules of a run: those of its terms and templates that an engine can apply blindly."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..corpus.store import Store
from ..languages import Language
from ..languages.grammar import Role
from ..templates import rules as templates
from ..terms.glossary import Entry
from ..terms.keys import has_capitals
from .analysis import analyse, engine_words
from .collection import Collection

# An analyser drops these, and "C++" or ".NET" would then match every "C" or "net".
_LOST_SIGN = re.compile(r"[^\w\s'’.,&/·‧•\-–]|(?<!\w)\.\w|-$")
_MAX_CLASH = 0.25  # how often a word with an acronym's stem may occur, for each use of the acronym
_MAX_EXTRA_WEIGHT = 2.0  # in units of idf
_MIN_GAIN = 3  # documents found, for each that is pushed down
_COMMON_SHARE, _FLOOD_SHARE, _FEW_DOCUMENTS = 0.02, 0.1, 20
_MIN_USES = 5  # of a plain synonym, before the thesaurus may add other names for it


@dataclass(frozen=True)
class Rule:
    """A search for `term` should also find `synonym`."""

    term: str
    synonym: str
    kind: str
    score: float | None = None  # None for a rule that only a review holds
    term_count: int = 0
    count: int = 0  # of the synonym
    example: str = ""


def template_rules(found: Iterable[templates.Rule], language: Language) -> Iterator[Rule]:
    for rule in found:
        for answer in rule.synonyms:
            texts = rule.text, answer.text
            if all(_survives(text, language) for text in texts) and _adds_matches(*texts, language):
                yield Rule(*texts, "template", answer.score, rule.count, answer.count, answer.example)


def term_rules(entries: Iterable[Entry], store: Store) -> Iterator[Rule]:
    """A plural gets rules of its own, since an engine looks for synonyms before it stems."""
    language, word_counts = store.language, dict(zip(store.words.tolist(), store.word_count.tolist(), strict=True))
    for entry in entries:
        for answer in entry.synonyms:
            sides = (entry.text, entry.count), (answer.text, answer.count)
            if answer.ambiguous or not all(
                _survives(text, language) and _is_whole(text, language) for text, _ in sides
            ):
                continue
            if answer.kind == "synonym" and not entry.count and answer.count < _MIN_USES:
                continue
            short, count = min(sides, key=lambda side: len(side[0]))
            if (answer.kind == "acronym" or has_capitals(short)) and _is_also_a_word(
                short, count, word_counts, language
            ):
                continue
            if _adds_matches(entry.text, answer.text, language):
                for text in dict.fromkeys([entry.text, entry.plural or entry.text]):
                    if text == entry.text or not (has_capitals(text) and _is_ordinary(text, language)):
                        yield Rule(
                            text, answer.text, answer.kind, answer.score, entry.count, answer.count, answer.example
                        )


def harms_ranking(rule: Rule, collection: Collection) -> bool:
    """Whether a rule would push the documents that have the searcher's own words down, and find few others.

    Lucene gives a phrase the weight of all its words. With "SARS => severe acute respiratory syndrome", the few
    documents that spell it out would come first in every search for SARS. It also takes the words on a rule's left
    for a phrase, so "wind tunnel => windtunnel" would lose every document that says only "tunnel". And a term
    that many documents hold needs no plain synonym: those who wrote "calculation" and "computation" meant it.
    """
    term, synonym = (
        [collection.number(s) for s in analyse(text, collection.language)] for text in (rule.term, rule.synonym)
    )
    if min(term + synonym) < 0:
        return False
    extra_weight = collection.idf[synonym].sum() - collection.idf[term].sum()
    has_costly_phrase = len(term + synonym) > 2 and extra_weight > _MAX_EXTRA_WEIGHT
    has_costly_phrase |= len(term) > 1 and rule.kind in ("spelling", "synonym")  # a name is a phrase anyway
    if not has_costly_phrase and rule.kind not in ("synonym", "template"):
        return False
    ours, theirs, both = (len(_holders(stems, collection)) for stems in (term, synonym, term + synonym))
    if rule.kind == "synonym" and ours > max(_COMMON_SHARE * len(collection), _FEW_DOCUMENTS):
        return True
    # To an analyser, "resulted in" is every "result".
    if rule.kind == "template" and theirs > max(_FLOOD_SHARE * len(collection), 2 * ours, _FEW_DOCUMENTS):
        return True
    return has_costly_phrase and ours - both > 1 and theirs - both < _MIN_GAIN * (ours - both)


def _holders(stems: list[int], collection: Collection) -> Array:
    """The documents that hold all the stems."""
    rarest, *others = sorted((collection.postings[stem][0] for stem in stems), key=len)
    for documents in others:
        rarest = rarest[np.isin(rarest, documents, kind="table")]
    return rarest


def says_something(text: str, language: Language) -> bool:
    """An analyser would reduce a term of stop words to nothing, and then refuse the whole file."""
    return bool(analyse(text, language))


def _survives(text: str, language: Language) -> bool:
    words = engine_words(text, language)
    loses_negation = any(
        word in language.stop_words and word in language.closed_classes[Role.NEGATION] for word in words
    )
    is_empty = all(word in language.function_words or len(word) == 1 and word.isascii() for word in words)
    return not (is_empty or loses_negation or _LOST_SIGN.search(text))


def _is_whole(term: str, language: Language) -> bool:
    """Without its stop words, "on-line" is any line, and "hepatitis A virus" is hepatitis B too."""
    words = engine_words(term, language)
    dropped = [place for place, word in enumerate(words) if word in language.stop_words]
    return not any(place in (0, len(words) - 1) or len(words[place]) == 1 for place in dropped)


def _adds_matches(term: str, synonym: str, language: Language) -> bool:
    """If one's stems are among the other's, the engine finds it already, and a rule would only count it twice."""
    ours, theirs = set(analyse(term, language)), set(analyse(synonym, language))
    return not (ours <= theirs or theirs <= ours)


def _is_ordinary(text: str, language: Language) -> bool:
    return language.term_rules().is_ordinary(text.lower())


def _is_also_a_word(acronym: str, count: int, word_counts: Mapping[str, int], language: Language) -> bool:
    """In small letters and stemmed, WHO is "who", AIDS is "aid", and PBS is Pb."""
    stems = analyse(acronym, language)
    if len(stems) != 1:
        return False
    if _is_ordinary(acronym, language):
        return True
    # The "s" of "PBMCs" is a plural, so its stem is the same term.
    spellings = {acronym.lower()} | ({stems[0]} if not acronym.endswith("s") else set())
    uses = sum(word_counts.get(word, 0) for word in spellings)
    return uses - count > max(_MAX_CLASH * count, 2)
