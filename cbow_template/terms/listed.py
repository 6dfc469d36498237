"""Pairs of nouns that the language's thesaurus or dictionary lists together. They are the same for every corpus."""

import re
import zlib

import numpy as np
from scipy import sparse

from ..arrays import Array
from ..arrays.columns import as_numpy
from ..arrays.keys import pair_keys
from ..arrays.matrices import matrix
from ..languages import Language
from ..languages.relation import Relation
from ..storage.cache import cached
from ..storage.folders import Folder, FolderWriter
from ..text.tokens import Kind
from .judged import judged_file, judged_pairs
from .keys import has_capitals, keys_of

FEATURES = (
    *("shares_sense", "sense_low", "sense_high", "sense_overlap", "sense_size", "senses_low", "senses_high"),
    *("is_listed_name", "is_broader", "is_sibling", "translation", "translations", "is_referred"),
    *("judged_same", "judged_other"),
)
_VERSION = 5
_MAX_SHARERS = 24  # of one sense or translation, beyond which it says little
_MIN_TRANSLATION = 0.2
_TERM = re.compile(r"[^\W\d_][\w'.-]*(?: [\w'.-]+){0,3}")


def listed_pairs(language: Language) -> Folder:
    """Holds the strings `texts`, `keys` and `plurals`; `pairs` of their indices; and the `features` of each pair."""
    version = zlib.crc32(judged_file(language).read_bytes(), _VERSION)
    return cached("listed-terms", (language.code, version), lambda out: _write(language, out))


def _write(language: Language, out: FolderWriter) -> None:
    rules, dictionary = language.term_rules(), language.dictionary()
    thesaurus = rules.thesaurus()
    sense, lemmas, uses = thesaurus.members
    lemmas, words = lemmas.to_pylist(), dictionary.word.to_pylist()
    # A plural is a term of its own only where the thesaurus says so, as it does of "arms".
    is_term = np.array(
        [bool(_TERM.fullmatch(word)) and not (word.islower() and rules.singular(word) != word) for word in words]
    )
    if dictionary.is_verb is not None:
        is_term &= ~dictionary.is_verb
    texts = lemmas + [words[row] for row in np.flatnonzero(is_term).tolist()]
    translated_end = len(texts)
    texts += [word for pair in rules.cross_references() for word in pair]
    referred_end, judged = len(texts), list(judged_pairs(language))
    texts += [term for *pair, _ in judged for term in pair]
    keys = keys_of(texts, language)
    number: dict[tuple[str, bool], int] = {}
    ids = np.array([number.setdefault(item, len(number)) for item in zip(keys, map(has_capitals, texts), strict=True)])
    lemma, size = ids[: len(lemmas)], len(number)

    is_noun = np.isin(thesaurus.kind[sense], (0, Kind.WORD))
    shape = size, len(thesaurus.kind)
    shares = matrix(lemma[is_noun], sense[is_noun], (uses / np.bincount(lemma, uses)[lemma])[is_noun], shape)
    members = shares.sign()
    names = matrix(lemma, sense, np.array([text[0].isupper() for text in lemmas]), shape)
    translation = as_numpy(dictionary.translation.filter(is_term).dictionary_encode().indices)
    translated = matrix(ids[len(lemmas) : translated_end], translation, 1, (size, translation.max() + 1)).sign()

    def shared(left: sparse.csr_array, right: sparse.csr_array) -> Array:
        return np.asarray((left[first] * right[second]).sum(1))

    referred, verdicts = (
        pair_keys(*np.sort(part.reshape(-1, 2), 1).T) for part in np.split(ids, [translated_end, referred_end])[1:]
    )
    is_same, stated = np.array([same for *_, same in judged]), np.r_[referred, verdicts]
    first, second = np.divmod(np.unique(np.r_[_sharing(members), _sharing(translated), stated]), 1 << 32)
    common, translations = shared(members, members), translated.sum(1)
    both = shared(translated, translated)
    cosine = both / np.sqrt(np.maximum(translations[first] * translations[second], 1))
    kept = (common > 0) | (cosine >= _MIN_TRANSLATION) | np.isin(pair_keys(first, second), stated)
    first, second, common, both, cosine = (column[kept] for column in (first, second, common, both, cosine))
    sense_shares = np.sort([shared(shares, members), shared(members, shares)], 0)
    senses = np.sort(np.log1p(np.bincount(lemma, minlength=size))[np.array([first, second])], 0)
    broader = members @ thesaurus.linked(Relation.BROADER)
    has_parent = np.flatnonzero(thesaurus.parent >= 0)
    parents = members @ matrix(has_parent, thesaurus.parent[has_parent], 1, (shape[1], shape[1]))
    features = {
        "shares_sense": np.log1p(common),
        "sense_low": np.sqrt(sense_shares[0]),
        "sense_high": np.sqrt(sense_shares[1]),
        "sense_overlap": shared(shares, shares),
        "sense_size": shared(members, (members * np.log1p(members.sum(0))).tocsr()) / np.maximum(common, 1),
        "senses_low": senses[0],
        "senses_high": senses[1],
        "is_listed_name": shared(names, names) > 0,
        "is_broader": (shared(broader, members) + shared(members, broader) > 0) & (common == 0),
        "is_sibling": (shared(parents, parents) > 0) & (common == 0),
        "translation": cosine,
        "translations": np.log1p(both),
        "is_referred": np.isin(pair_keys(first, second), referred),
        "judged_same": np.isin(pair_keys(first, second), verdicts[is_same]),
        "judged_other": np.isin(pair_keys(first, second), verdicts[~is_same]),
    }
    used, pairs = np.unique(np.c_[first, second], return_inverse=True)
    # Of "Turkey" and "turkey", the noun in small letters stands for both. The judged table has names in small letters.
    order = np.lexsort((np.array([not text.islower() for text in texts]), np.arange(len(texts)) >= referred_end))
    rows = order[np.unique(ids[order], return_index=True)[1]][used].tolist()
    out.append_strings("texts", [texts[row] for row in rows])
    out.append_strings("keys", [keys[row] for row in rows])
    out.append_strings(
        "plurals",
        [rules.plural(keys[row]) if texts[row][-1].islower() and not texts[row].istitle() else "" for row in rows],
    )
    out.append("pairs", pairs.reshape(-1, 2), np.int32)
    out.append("features", np.column_stack([features[name] for name in FEATURES]), np.float32)


def _sharing(table: sparse.csr_array) -> Array:
    """The keys of the pairs of rows that share a column."""
    narrow = table[:, np.flatnonzero(table.sum(0) <= _MAX_SHARERS)]
    return pair_keys(*sparse.triu(narrow @ narrow.T, 1).coords)
