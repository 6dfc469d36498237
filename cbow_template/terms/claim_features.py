"""How well, and how often, the corpus says that two terms are one."""

import re
from collections import defaultdict
from itertools import permutations

import numpy as np

from ..arrays import Array
from ..languages.term_rules import Alias, Cue
from .acronyms import Fit, fit_of
from .candidates import Claims
from .keys import has_capitals
from .usage import Usage
from .wording import Wording

_NAMES = [
    *Fit._fields,
    *"is_acronym cost_per_letter letters lacks_capitals definitions is_short_first is_whole".split(),
    *"unused_words is_last_word_unused is_clipping is_numeral skips_in_list short_is_word long_is_word".split(),
    *"aliases is_subject is_description is_closed both_ways".split(),
    *(f"cue_{cue.name.lower()}" for cue in Cue),
]
_CLEARLY_WORSE = 1.5  # nearly the cost of a skipped word
_WORD, _ROMAN_NUMERAL = re.compile(r"[^\W\d_]{2,}"), re.compile(r"I{2,3}|I[VX]|[VX]I{1,3}")


def claim_features(wording: Wording, usage: Usage, pairs: Array, claims: list[Claims | None]) -> dict[str, Array]:
    features = {name: np.zeros(len(pairs), np.float32) for name in _NAMES}
    is_short = np.array(list(map(has_capitals, usage.texts)), bool)[pairs].any(1)
    for row in np.flatnonzero(is_short | np.array(list(map(bool, claims)), bool)).tolist():
        short, long = sorted((usage.texts[term] for term in pairs[row].tolist()), key=len)
        claim = claims[row] or Claims()
        for name, value in (_as_acronym(short, long, claim, wording) | _as_alias(claim.aliases)).items():
            features[name][row] = value

    def most_for_either(values: Array) -> Array:
        return np.bincount(pairs.ravel(), values.repeat(2), len(usage.texts))[pairs].max(1)

    defined = np.expm1(features["definitions"])
    acronym = np.full(len(usage.texts), -1)  # for each long form, the one that it is most often given
    for row in np.flatnonzero(defined)[np.argsort(defined[defined > 0], kind="stable")].tolist():
        given = (claims[row] or Claims()).name
        acronym[pairs[row].sum() - given] = given
    first, second = acronym[pairs].T
    # An acronym is seldom given a second meaning that spells it worse than the first.
    shorts = np.take_along_axis(pairs, np.array(list(map(len, usage.texts)))[pairs].argmin(1)[:, None], 1).ravel()
    best_cost = np.full(len(usage.texts), np.inf)
    np.minimum.at(best_cost, shorts[defined > 0], features["cost"][defined > 0])
    return features | {
        "cost_over_best": np.clip(features["cost"] - best_cost[shorts], 0, 3),
        "is_misbounded": _is_misbounded(usage, pairs, shorts, np.where(defined > 0, features["cost"], np.inf)),
        "lacks_long_form": usage.counts[pairs.sum(1) - shorts] == 0,
        "is_defined_otherwise": (defined == 0) & np.isfinite(best_cost[shorts]),
        "same_acronym": (first == second) & (first >= 0),
        "other_acronyms": (first != second) & (first >= 0) & (second >= 0),
        "share_of_definitions": defined / np.maximum(most_for_either(defined), 1),
        # A maker's name stands in brackets after many products, and is an alias of none.
        "partners": np.log1p(most_for_either(features["aliases"] > 0)),
    }


def _is_misbounded(usage: Usage, pairs: Array, shorts: Array, costs: Array) -> Array:
    """Whether a better long form of the same acronym has a few words more or fewer at its end."""
    rivals: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for row in np.flatnonzero(np.isfinite(costs)).tolist():
        rivals[shorts[row]].append((row, f"{usage.keys[pairs[row].sum() - shorts[row]]} "))
    found = np.zeros(len(pairs), bool)
    for group in rivals.values():
        for (row, long), (other, better) in permutations(group, 2):
            is_cut = long.startswith(better) or better.startswith(long)
            found[row] |= is_cut and costs[row] > costs[other] + _CLEARLY_WORSE
    return found


def _as_acronym(short: str, long: str, claim: Claims, wording: Wording) -> dict[str, float]:
    """A pair that no sentence defines may be an acronym all the same, if the thesaurus lists it."""
    best = min(claim.acronyms, key=lambda acronym: acronym.fit, default=None)
    short, fit = (best.short, best.fit) if best else (short, None)
    if not best and has_capitals(short):
        fit = fit_of(short, long, wording.store.language.function_words)
    if not fit:
        return {}
    letters, rules, function_words = sum(map(str.isalnum, short)), wording.rules, wording.store.language.function_words
    words = _WORD.findall((best.long if best else long).lower())
    is_unused = [word[0] not in short.lower() for word in words if word not in function_words]
    return fit._asdict() | {
        "unused_words": sum(is_unused),
        "is_last_word_unused": any(is_unused[-1:]),
        "is_clipping": len(words) > 1 and words[0].startswith(short.lower()),
        "skips_in_list": fit.skipped_words > 0 and not (rules.and_words | rules.or_words).isdisjoint(words),
        "short_is_word": not has_capitals(short) and rules.is_ordinary(short.lower()),
        "long_is_word": len(words) == 1 and rules.is_ordinary(words[0]),
        "is_numeral": bool(_ROMAN_NUMERAL.fullmatch(short)),
        "is_acronym": True,
        "cost_per_letter": fit.cost / letters,
        "letters": min(letters, 5),
        "lacks_capitals": wording.is_cased and not has_capitals(short),
        "definitions": np.log1p(len(claim.acronyms)),
        "is_short_first": bool(best) and all(acronym.is_short_first for acronym in claim.acronyms),
        "is_whole": any(acronym.is_whole for acronym in claim.acronyms),
    }


def _as_alias(aliases: list[Alias]) -> dict[str, float]:
    if not aliases:
        return {}
    return {
        **{f"cue_{alias.cue.name.lower()}": True for alias in aliases},
        "aliases": np.log1p(len(aliases)),
        "is_subject": any(alias.is_subject for alias in aliases),
        "is_description": all(alias.is_description for alias in aliases),
        "is_closed": any(alias.is_closed for alias in aliases),
        "both_ways": len({alias.first.lower() < alias.second.lower() for alias in aliases}) > 1,
    }
