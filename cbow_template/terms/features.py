"""The evidence for each candidate pair. Every feature is the same in both directions."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..corpus.wildcards import SearchIndex
from ..languages.relation import Relation
from ..lexicon.lexicon import Lexicon
from .candidates import MIN_SENSE_SHARE, Candidates, Pair
from .claim_features import claim_features
from .contexts import context_features
from .keys import has_capitals
from .kinds import Link
from .matching import Matcher
from .shape_features import shape_features
from .usage import Usage, describe_terms
from .wording import Wording

_MIN_LISTED_COUNT = 2
_MIN_TOKENS = 5_000_000  # for rates: a few uses in a small corpus do not make a term a common word


class Table(NamedTuple):
    usage: Usage
    plurals: dict[str, int]
    pairs: Array  # [pairs, 2] terms
    links: Array  # the kind of each pair
    positions: Array  # of the sentence that defines each pair, or 0
    names: Array  # the term of each pair that the corpus gives as a name for the other, or -1
    features: dict[str, Array]


def examine(lexicon: Lexicon, index: SearchIndex) -> Table:
    wording = Wording(lexicon.store)
    rules, candidates = wording.rules, Candidates(wording, index, lexicon.word_vectors)
    joiners = {"and": rules.and_words, "or": rules.or_words, "comma": ",，", "bracket": "(（"}
    plurals = candidates.plurals
    matches = Matcher(wording, candidates.terms, plurals).find(
        candidates.pairs, {name: wording.among(words) for name, words in joiners.items()}
    )
    usage = describe_terms(wording, lexicon, candidates, matches)
    pairs = np.column_stack(np.divmod(candidates.pairs, 1 << 32))
    listed = candidates.listed_features(candidates.pairs)

    counts = np.sort(usage.counts[pairs], 1)
    min_noun_share = 0.15 if lexicon.language.has_fixed_word_classes else 0
    is_listed = (counts[:, 1] >= _MIN_LISTED_COUNT) & ((counts[:, 0] > 0) | (listed["sense_low"] >= MIN_SENSE_SHARE))
    is_listed &= (listed["shares_sense"] > 0) | (listed["translation"] > 0) & (counts[:, 0] >= _MIN_LISTED_COUNT)
    is_listed |= (listed["judged_same"] > 0) & (counts[:, 1] > 0)
    is_listed &= (usage.noun_share[pairs].max(1) >= 0.5) & (usage.noun_share[pairs].min(1) >= min_noun_share)
    is_listed |= (listed["is_referred"] > 0) & (counts[:, 1] > 0)
    is_defined, is_spelling = (_among(candidates.pairs, chosen) for chosen in (candidates.claims, candidates.spellings))
    is_spelling &= (counts[:, 1] > 0) & ((counts[:, 0] > 0) | (listed["shares_sense"] > 0))
    kept = np.flatnonzero(is_listed | is_defined | is_spelling)
    pairs, counts, is_spelling = pairs[kept], counts[kept], is_spelling[kept]
    features = {name: values[kept] for name, values in listed.items()}
    for name, found in matches.joins.items():
        features[f"joined_by_{name}"] = np.log1p(found[kept])
        features[f"share_joined_by_{name}"] = np.sqrt(found[kept] / (counts[:, 0] + 3))
    features |= _usage_features(lexicon, usage, pairs, wording.is_cased)
    features |= context_features(lexicon, matches.sample, usage.words, usage.counts, pairs)
    features |= shape_features(wording, usage, pairs, is_spelling)
    claims = [candidates.claims.get(pair) for pair in map(tuple, pairs.tolist())]
    features |= claim_features(wording, usage, pairs, claims)
    features |= _interactions(features)
    links = np.select(
        [is_spelling, features["is_acronym"] > 0, features["aliases"] > 0],
        [Link.SPELLING, Link.ACRONYM, Link.ALIAS],
        Link.SYNONYM,
    )
    # Where a dictionary knows both words, its evidence and a cue's are weighed together.
    is_known = features["shares_sense"] + features["translation"] + features["is_referred"] > 0
    is_known |= features["judged_same"] + features["judged_other"] > 0
    links[(links == Link.ALIAS) & is_known] = Link.SYNONYM
    positions = np.array([claim.position if claim else 0 for claim in claims], np.int64)
    names = np.array([claim.name if claim else -1 for claim in claims], np.int64)
    is_recased = np.array(list(map(has_capitals, usage.texts)), bool)
    is_recased[list(candidates.listed_in_capitals)] = False
    is_refuted = _is_refuted(links, features, is_recased[pairs].any(1)) & (positions == 0)
    kept = np.flatnonzero(~is_refuted & ~features["is_misbounded"])
    features = {name: values[kept].astype(np.float32) for name, values in features.items()}
    return Table(usage, plurals, pairs[kept], links[kept], positions[kept], names[kept], features)


def _is_refuted(links: Array, features: dict[str, Array], is_recased: Array) -> Array:
    """Listed pairs that the corpus speaks against. `is_recased` tells where it has NA for the thesaurus's Na."""
    # A corpus that writes CEO and COO tells the two officers apart.
    are_siblings = (links == Link.SYNONYM) & (features["other_acronyms"] * features["shared_words"] > features["holds"])
    # No thesaurus knows a collection's acronyms: in biology, RISC is no kind of computer.
    is_acronym, is_judged = links == Link.ACRONYM, features["judged_same"] > 0
    is_other_meaning = (are_siblings | is_acronym & features["is_defined_otherwise"]) & ~is_judged
    return is_other_meaning | is_acronym & features["lacks_long_form"] | is_recased & (links != Link.SPELLING)


def _interactions(features: dict[str, Array]) -> dict[str, Array]:
    """Evidence that counts only in the presence of other evidence."""
    is_undefined, is_absent, cosine = features["definitions"] == 0, features["is_absent"], features["cosine"]
    is_unlisted, is_name = features["shares_sense"] + features["judged_same"] == 0, features["capitals_low"]
    sureness = np.minimum(features["count_low"], 5) / 5  # of a vector
    return {
        "is_defined": ~is_undefined,
        "undefined_absent": is_undefined * is_absent,
        "undefined_cosine": is_undefined * cosine,
        "undefined_tiny": is_undefined * (features["letters"] < 3),
        "cost_of_frequent": np.minimum(features["cost"], 3) * features["rate_low"],
        "judged_only": features["judged_same"] * (features["shares_sense"] == 0),
        "judged_cosine": features["judged_same"] * sureness * cosine,
        "frequent_word": features["long_is_word"] * features["rate_low"],
        "holds_frequent": features["holds"] * features["rate_high"],
        "sure_cosine": sureness * cosine,
        "sure_lead": sureness * features["lead_low"],
        "is_unlisted": is_unlisted,
        "unlisted_cosine": is_unlisted * cosine,
        "absent_sense": is_absent * features["sense_low"],
        "absent_name": is_absent * features["is_listed_name"],
        "absent_full_name": is_absent * features["is_listed_name"] * features["holds"] * features["same_head"],
        "short_of_frequent": features["is_subsequence"] * features["rate_high"],
        "name_holds": is_name * features["holds"],
        "name_cosine": is_name * cosine,
        "lone_capitals": features["capitals_gap"] * (features["count_high"] - features["count_low"]),
    }


def _among(keys: Array, pairs: Iterable[Pair]) -> Array:
    return np.isin(keys, [first << 32 | second for first, second in pairs])


def _usage_features(lexicon: Lexicon, usage: Usage, pairs: Array, is_cased: bool) -> dict[str, Array]:
    def low_and_high(name: str, values: Array) -> dict[str, Array]:
        return {f"{name}_low": values[pairs].min(1), f"{name}_high": values[pairs].max(1)}

    entries = usage.entries[pairs].T
    rarer, commoner = np.take_along_axis(pairs, usage.counts[pairs].argsort(1), 1).T
    relations = np.maximum(lexicon.relations(*entries), lexicon.relations(*entries[::-1]))
    fit = np.einsum("ij,ij->i", lexicon.vectors[usage.entries], lexicon.meanings[usage.entries])
    return {
        **low_and_high("count", np.log1p(usage.counts)),
        **low_and_high("rate", np.log1p(usage.counts * 1e5 / max(lexicon.store.token_count, _MIN_TOKENS))),
        **low_and_high("noun", usage.noun_share),
        **low_and_high("capitals", usage.capital_share),
        **low_and_high("nested", usage.nested_share),
        **low_and_high("inside_name", usage.inside_name_share),
        "capitals_gap": np.ptp(usage.capital_share[pairs], axis=1),
        # A surname that mostly stands in one full name means that person.
        "other_names": np.maximum(
            usage.inside_name_share[commoner] - usage.counts[rarer] / usage.counts[commoner].clip(1), 0
        ),
        "usual_meaning": np.where((usage.entries > 0) & (usage.words > 0), fit, 0.6)[pairs].min(1),
        **{f"thesaurus_{relation.name.lower()}": relations[:, relation] for relation in Relation},
        "is_absent": usage.counts[pairs].min(1) == 0,
        "corpus_size": np.full(len(pairs), np.clip(np.log10(lexicon.store.token_count), 5.3, 7.8)),
        "is_cased": np.full(len(pairs), is_cased),
    }
