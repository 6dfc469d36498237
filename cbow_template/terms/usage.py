"""How the corpus uses each term: how often, in which wording, and as what."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..lexicon.lexicon import Lexicon
from ..text.tokens import Kind
from .candidates import Candidates
from .matching import Matches, Uses
from .wording import Wording

_TYPICAL_REACH = 12  # tokens before a term, in a sentence that makes a good example


class Usage(NamedTuple):
    keys: list[str]
    texts: list[str]  # the commonest wording, singular if there is one
    plurals: list[str]  # the commonest plural wording, or nothing
    counts: Array
    examples: Array  # the position of one use, or 0
    words: Array  # for a term of one word with a vector, that word
    entries: Array  # its noun in the lexicon, or 0
    noun_share: Array
    capital_share: Array  # of its uses inside a sentence
    nested_share: Array  # of its uses within a longer term
    inside_name_share: Array  # of its uses with a capital, next to another word with one


def describe_terms(wording: Wording, lexicon: Lexicon, candidates: Candidates, matches: Matches) -> Usage:
    store, uses, size = wording.store, matches.sample, len(candidates.terms)
    first, last, before, after = (store.tokens[at] for at in (uses.start, uses.end - 1, uses.start - 1, uses.end))

    def share(values: Array, weights: Array | None = None, otherwise: Array | float = 0.0) -> Array:
        weights = np.ones(len(values)) if weights is None else weights
        total = np.bincount(uses.term, weights, size)
        return np.where(total > 0, np.bincount(uses.term, values * weights, size) / np.maximum(total, 1e-9), otherwise)

    weights = np.where(before == 0, 0.05, 1.0) * np.where(uses.is_nested, 0.2, 1.0)
    texts, plurals, examples = list(candidates.texts), [""] * size, np.zeros(size, np.int64)
    words = np.zeros(size, np.int64)
    for is_plural in (True, False):
        chosen = uses.is_plural == is_plural
        best = _commonest(uses.where(chosen), weights[chosen])
        examples[best.term] = best.start
        word = store.form_word[store.tokens[best.start]]
        words[best.term] = np.where((best.end - best.start == 1) & (word < len(lexicon.word_vectors)), word, 0)
        for term, start, end in zip(best.term.tolist(), best.start.tolist(), best.end.tolist(), strict=True):
            texts[term] = wording.texts[store.tokens[start]] if end - start == 1 else store.text(start, end)
            plurals[term] = texts[term] if is_plural else plurals[term]

    keys = list(candidates.terms)
    words[[key.isupper() for key in keys]] = 0  # the vector is mostly that of the ordinary word
    entries = np.zeros(size, np.int64)
    for term in np.flatnonzero(matches.counts).tolist():
        entries[term] = lexicon.entry(keys[term], Kind.WORD)
    is_capital = wording.is_capitalised
    is_content = wording.is_content[first] & ((store.form_kind[last] >= Kind.NUMBER) | is_capital[last])
    is_name = np.array([text[0].isupper() for text in texts]) & wording.is_cased
    return Usage(
        keys,
        texts,
        plurals,
        matches.counts,
        examples,
        words,
        entries,
        noun_share=share(
            np.maximum(_noun_shares(lexicon)[store.form_word[last]], is_capital[last] & (before != 0)) * is_content,
            otherwise=1.0,
        ),
        capital_share=share(is_capital[first], (before != 0) * 1.0, otherwise=is_name),
        nested_share=share(uses.is_nested),
        inside_name_share=share(is_capital[first] & (is_capital[before] | is_capital[after])),
    )


def _commonest(uses: Uses, weights: Array) -> Uses:
    """For each term, one use in its commonest wording."""
    wording = np.unique(uses.forms + (uses.term.astype(np.uint64) << np.uint64(32)), return_inverse=True)[1]
    merit = np.bincount(wording, weights)[wording] + 1e-3 * weights
    best = np.zeros(uses.term.max(initial=0) + 1)
    np.maximum.at(best, uses.term, merit)
    rows = np.flatnonzero(merit == best[uses.term])
    return uses.where(rows[np.unique(uses.term[rows], return_index=True)[1]])


def _noun_shares(lexicon: Lexicon) -> Array:
    """For each word of the corpus, the probability that it is a noun or a name."""
    size = len(lexicon.word_vectors)
    shares = np.isin(lexicon.store.word_kind, (Kind.WORD, Kind.NAME, Kind.NUMBER)).astype(np.float32)
    word, entry, _, probability = lexicon.word_readings.gather(np.arange(size))
    shares[:size] = np.bincount(
        word, probability * np.isin(lexicon.kind[entry], (Kind.WORD, Kind.NAME, Kind.NUMBER)), size
    )
    return shares
