"""Score the candidate pairs, tell which names have several meanings, and write the glossary."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..corpus.wildcards import SearchIndex
from ..languages.term_rules import TermRules
from ..lexicon.lexicon import Lexicon
from ..storage.folders import FolderWriter
from ..storage.ragged import Ragged
from .features import Table, examine
from .keys import has_capitals, is_plural_acronym
from .kinds import CONFIDENT, MIN_SCORE, Link
from .scorer import read_heads, score_pairs

log = logging.getLogger(__name__)

_SURE_SPELLING = 0.8
_ONE_SENSE = 0.9  # the square root of the share of a word's uses
_LONG_BUILD_TOKENS = 5_000_000
_STEM = 6  # letters that two forms of a word share
_UNEXPLAINED_USES, _MIN_COSINE = 8, 0.3


class Edge(NamedTuple):
    score: float
    link: int
    position: int
    is_doubtful: bool  # the name may well mean something else too


def write_glossary(lexicon: Lexicon, index: SearchIndex, out: FolderWriter) -> None:
    if lexicon.store.token_count > _LONG_BUILD_TOKENS:
        log.info("Finding the terms of this corpus. Later commands will reuse them.")
    table = examine(lexicon, index)
    scores = score_pairs(table.links, table.features, read_heads(lexicon.language))
    write_scored(table, scores, lexicon.language.term_rules(), out)


def write_scored(table: Table, scores: Array, rules: TermRules, out: FolderWriter) -> None:
    usage, kept = table.usage, np.flatnonzero(scores >= MIN_SCORE)
    columns = (scores, _shown_links(table), table.positions, _is_doubtful(table))
    edges: dict[int, dict[int, Edge]] = defaultdict(dict)
    for (first, second), *values in zip(table.pairs[kept].tolist(), *(c[kept].tolist() for c in columns), strict=True):
        edges[first][second] = edges[second][first] = Edge(*values)
    ambiguous = _ambiguous_names(table, scores, edges)
    for term, other, edge in list(_through_spellings(edges)):
        edges[term].setdefault(other, edge)
    for term in list(ambiguous):
        ambiguous.update(other for other, edge in edges[term].items() if edge.link == Link.SPELLING)

    terms = sorted(edges, key=lambda term: (-usage.counts[term], usage.keys[term]))
    number = {term: row for row, term in enumerate(terms)}
    # A name that the corpus defines is in it, even if an aside splits its only use.
    answers = [
        (term, other, edge)
        for term in terms
        for other, edge in sorted(edges[term].items(), key=lambda item: -item[1].score)
        if usage.counts[other] or edge.position
    ]
    is_ambiguous = [
        edge.is_doubtful or (edge.link != Link.SPELLING and not ambiguous.isdisjoint(pair)) for *pair, edge in answers
    ]
    Ragged.write(
        out,
        "answers",
        np.array([number[term] for term, _, _ in answers], np.int64),
        len(terms),
        term=np.array([number[other] for _, other, _ in answers], np.int32),
        score=np.array([edge.score for *_, edge in answers], np.float32),
        link=np.array([edge.link for *_, edge in answers], np.uint8),
        position=np.array([edge.position or usage.examples[other] for _, other, edge in answers], np.int64),
        is_ambiguous=np.array(is_ambiguous, bool),
    )
    for name, texts in [("keys", usage.keys), ("texts", usage.texts), ("plurals", usage.plurals)]:
        out.append_strings(name, [texts[term] for term in terms])
    out.append("counts", usage.counts[terms], np.int64)
    out.append("examples", usage.examples[terms], np.int64)
    plurals = {usage.plurals[term].lower(): number[term] for term in terms if is_plural_acronym(usage.plurals[term])}
    plurals = {key: term for key, term in plurals.items() if not rules.is_ordinary(key)}
    plurals |= {key: number[term] for key, term in table.plurals.items() if term in number}
    out.append_strings("plural_keys", list(plurals))
    out.append("plural_terms", list(plurals.values()), np.int32)


def _shown_links(table: Table) -> Array:
    """To a reader, a short name is an acronym even if it is from another language: 世界卫生组织 (WHO)."""
    is_short = np.array([*map(has_capitals, table.usage.texts), False])[table.names] & (
        table.features["scripts_differ"] > 0
    )
    return np.where(
        (table.links >= Link.ALIAS) & (is_short | (table.features["cue_short"] > 0)), Link.ACRONYM, table.links
    )


def _is_doubtful(table: Table) -> Array:
    """Two letters stand for many things. So does a name whose many uses are unlike those of its long form.

    A film is not always a movie, and the thesaurus tells how often it is.
    """
    usage, features = table.usage, table.features
    is_tiny = np.array([key.isascii() and sum(map(str.isalnum, key)) < 3 for key in usage.keys], bool)[table.pairs].any(
        1
    )
    is_listed = features["shares_sense"] > 0
    spare_uses = np.expm1(features["count_high"]) - np.expm1(features["count_low"])
    is_unexplained = (table.names >= 0) & (spare_uses >= _UNEXPLAINED_USES) & (features["cosine"] < _MIN_COSINE)
    has_other_senses = np.where(is_listed, features["sense_low"] < _ONE_SENSE, features["senses_high"] > np.log(2.5))
    is_doubtful = is_tiny & ~(is_listed & (table.names >= 0)) | is_unexplained & ~is_listed
    is_doubtful |= (table.links == Link.SYNONYM) & (table.names < 0) & has_other_senses
    return is_doubtful & (table.links != Link.SPELLING)


def _ambiguous_names(table: Table, scores: Array, edges: dict[int, dict[int, Edge]]) -> set[int]:
    """Those that the corpus gives to two different things."""
    meanings = defaultdict(list)
    rows = np.flatnonzero((table.names >= 0) & (scores >= CONFIDENT) & (table.links != Link.SPELLING))
    for name, pair in zip(table.names[rows].tolist(), table.pairs[rows].tolist(), strict=True):
        meanings[name].append(sum(pair) - name)

    def are_alike(first: int, second: int) -> bool:
        if second in edges[first] and edges[first][second].score >= CONFIDENT:
            return True
        few, many = sorted(
            ({word[:_STEM] for word in table.usage.keys[term].split()} for term in (first, second)), key=len
        )
        return len(few & many) >= len(few) - (len(few) > 3)

    return {name for name, terms in meanings.items() if not all(are_alike(*two) for two in combinations(terms, 2))}


def _through_spellings(edges: dict[int, dict[int, Edge]]) -> Iterator[tuple[int, int, Edge]]:
    """What holds for "tumor necrosis factor" holds for "tumour necrosis factor"."""
    for term, others in edges.items():
        for spelling, first in others.items():
            if first.link == Link.SPELLING and first.score >= _SURE_SPELLING:
                for other, second in edges[spelling].items():
                    if other != term and second.link != Link.SPELLING and second.score >= CONFIDENT:
                        edge = second._replace(score=first.score * second.score)
                        yield from [(term, other, edge), (other, term, edge)]
