"""Every pair of terms that might be one thing, from definitions, spellings and the thesaurus."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array
from ..arrays.keys import look_up, pair_keys
from ..corpus.wildcards import SearchIndex
from ..languages.term_rules import Alias, Cue
from . import listed
from .acronyms import Acronym
from .definitions import find_definitions
from .keys import has_capitals, is_plural_acronym, key_of
from .spellings import spelling_pairs
from .wording import Wording

MIN_SENSE_SHARE = 0.55  # of a term that only the thesaurus knows; it is a square root

Pair = tuple[int, int]  # the lower number comes first


@dataclass
class Claims:
    """What the corpus says about one pair."""

    acronyms: list[Acronym] = field(default_factory=list)
    aliases: list[Alias] = field(default_factory=list)
    position: int = 0  # of the clearest sentence
    name: int = -1  # the acronym, or the alias


class Candidates:
    def __init__(self, wording: Wording, index: SearchIndex, vectors: Array) -> None:
        self._wording, self._rules = wording, wording.rules
        self.terms: dict[str, int] = {}  # by identity
        self.texts: list[str] = []  # as first met, for those that the corpus lacks
        self._plurals: dict[str, int] = {}
        self.listed_in_capitals: set[int] = set()
        self._add_listed()
        self.claims: dict[Pair, Claims] = defaultdict(Claims)
        for position, claim in find_definitions(wording, vectors):
            self._add_claim(claim, position)
        capitals = {key.lower(): key for key in self.terms if key.isupper()}
        self.spellings: set[Pair] = set()
        for keys in spelling_pairs(wording, index, [key for key in self.terms if not key.isupper()]):
            # Only an acronym is written with dots.
            is_dotted = any("." in key for key in keys)
            one, other = (self._add(capitals.get(key, key) if is_dotted else key) for key in keys)
            if one != other:
                self.spellings.add((min(one, other), max(one, other)))
        own = np.array([*self.claims, *self.spellings], np.int64).reshape(-1, 2)
        self.pairs = np.union1d(self._listed, pair_keys(*own.T))

    @property
    def plurals(self) -> dict[str, int]:
        """A plural that is a term of its own, such as "arms", stays one."""
        is_ordinary, keys = self._rules.is_ordinary, list(self.terms)
        return {
            plural: term
            for plural, term in self._plurals.items()
            if plural not in self.terms and not (is_ordinary(plural) and not is_ordinary(keys[term]))
        }

    def listed_features(self, pairs: Array) -> dict[str, Array]:
        return dict(zip(listed.FEATURES, look_up(self._listed, self._listed_features, pairs).T, strict=True))

    def _add_listed(self) -> None:
        folder = listed.listed_pairs(self._wording.store.language)
        texts, keys, plurals = (folder.strings(name).tolist() for name in ("texts", "keys", "plurals"))
        pairs, features = folder.array("pairs"), folder.array("features")
        may_occur = self._may_occur(keys) | self._may_occur(plurals)
        column = dict(zip(listed.FEATURES, features.T, strict=True))
        is_plain = (column["sense_low"] >= MIN_SENSE_SHARE) | (column["is_referred"] + column["judged_same"] > 0)
        is_wanted = may_occur[pairs].sum(1) >= np.where(is_plain, 1, 2)
        terms = np.zeros(len(keys), np.int64)
        for row in np.unique(pairs[is_wanted]).tolist():
            terms[row] = self._add(texts[row], keys[row], plurals[row])
            if has_capitals(texts[row]):
                self.listed_in_capitals.add(int(terms[row]))
        pairs = np.sort(terms[pairs], 1)
        rows = np.flatnonzero(is_wanted & (pairs[:, 0] != pairs[:, 1]))
        # NASA and "nasa" are two listed terms, and one term here.
        self._listed, places = np.unique(pair_keys(*pairs[rows].T), return_inverse=True)
        self._listed_features = np.zeros((len(self._listed), features.shape[1]), np.float32)
        np.maximum.at(self._listed_features, places, features[rows])

    def _may_occur(self, keys: list[str]) -> Array:
        """A quick test, which spares a small corpus most of the thesaurus."""
        parts = self._wording.parts
        return np.array([bool(key) and parts.issuperset(self._wording.split(key)) for key in keys])

    def _add_claim(self, claim: Acronym | Alias, position: int) -> None:
        first, second = claim[0], claim[1]
        is_plural = is_plural_acronym(first) or is_plural_acronym(second)
        one, other = (self._add(self._singular(text, is_plural)) for text in (first, second))
        if one == other:
            return
        claims = self.claims[min(one, other), max(one, other)]
        if isinstance(claim, Acronym):
            claims.position = claims.position if claims.acronyms else position
            claims.name = one
            claims.acronyms.append(claim)
        else:
            is_clearer = claim.cue != Cue.BRACKETS and all(alias.cue == Cue.BRACKETS for alias in claims.aliases)
            claims.position = (
                position if not claims.position or (is_clearer and not claims.acronyms) else claims.position
            )
            claims.name = other if claims.name < 0 else claims.name
            claims.aliases.append(claim)

    def _singular(self, text: str, is_plural: bool) -> str:
        """The "s" of a name is part of it, unless its acronym has one too."""
        last = text.rpartition(" ")[2]
        singular = self._rules.singular(text.lower())
        if singular == text.lower() or has_capitals(last) or not (is_plural or last.islower()):
            return text
        return text if text.lower() in self.terms else singular

    def _add(self, text: str, key: str | None = None, plural: str | None = None) -> int:
        key = key or key_of(text, self._wording.store.language) or text
        term = self.terms.setdefault(self._wording.identity(text, key), len(self.terms))
        if term == len(self.texts):
            self.texts.append(text)
        if plural is None and text[-1].islower() and not is_plural_acronym(text):
            plural = self._rules.plural(key)
        if plural:
            self._plurals.setdefault(plural, term)
        return term
