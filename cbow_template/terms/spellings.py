"""Terms that differ only in spelling: colour and color, data base and database, IFN-γ and IFN-gamma."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ..corpus.wildcards import SearchIndex, split_bigram_keys
from ..languages.term_rules import TermRules
from ..text.tokens import Kind
from .keys import GREEK_NAMES, Hashes, keys_of
from .wording import Wording

_MAX_WORDS = 300_000
_MAX_SPELLINGS = 6
_ACCENTS = re.compile("[\u0300-\u036f]")
_GREEK = re.compile(f"[{''.join(GREEK_NAMES)}]")
_ENDS_SENTENCE = re.compile(r"(?:^|[^.]{2} )\w\.$")  # "vitamin C." only looks like an initial
_JOINTS = re.compile(r"(?<!\d)[ .·‧•]|[ .](?!\d)")  # 1.2 is not 12


def skeletons(keys: list[str], rules: TermRules) -> list[str]:
    """What all spellings of a term share."""
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", rules.respell("\n".join(keys))))
    return _JOINTS.sub("", _GREEK.sub(lambda match: GREEK_NAMES[match[0]], text)).split("\n")


def spelling_pairs(wording: Wording, index: SearchIndex, terms: list[str]) -> Iterator[tuple[str, str]]:
    """Among the keys of known terms, the words of the corpus, and two words that it also writes as one."""
    store, rules = wording.store, wording.rules
    size = min(len(wording.words), _MAX_WORDS)
    words = [key.strip() for key in keys_of(wording.words[:size], store.language)]
    is_content = store.word_kind[:size] > Kind.NUMBER
    keys = [*terms, *(words[word] for word in np.flatnonzero(is_content).tolist())]
    if store.language.space:
        first, second = split_bigram_keys(index.bigrams[0])
        known = (first < size) & (second < size)
        first, second = first[known], second[known]
        value, shift, _ = Hashes.of(words)
        is_split = is_content[first] & (store.word_kind[second] >= Kind.NUMBER)
        is_split &= np.isin(value[first] + shift[first] * value[second], value)
        keys += [
            f"{words[a]} {words[b]}" for a, b in zip(first[is_split].tolist(), second[is_split].tolist(), strict=True)
        ]
    keys = [key for key in dict.fromkeys(keys) if len(key) > 1 and key[0].isalnum() and not _ENDS_SENTENCE.search(key)]
    groups = defaultdict(list)
    for key, skeleton in zip(keys, skeletons(keys, rules), strict=True):
        groups[skeleton].append(key)
    for group in groups.values():
        for pair in combinations(group[:_MAX_SPELLINGS], 2):
            one, other = map(rules.singular, pair)
            yield (one, other) if one != pair[0] and other != pair[1] and len(one) > 3 else pair
