"""The evidence for each candidate pair. Every feature is the same in both directions."""

import re
from enum import Enum
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..corpus.wildcards import SearchIndex
from ..languages.relation import Relation
from ..languages.term_rules import Cue
from ..lexicon.lexicon import Lexicon
from .acronyms import Fit, fit_of
from .candidates import MIN_SENSE_SHARE, Candidates, Claims
from .contexts import context_features
from .keys import has_capitals
from .kinds import Link
from .matching import Matcher
from .spellings import skeletons
from .usage import Usage, describe_terms
from .wording import Wording

_MIN_LISTED_COUNT = 2
_NUMBERS = re.compile(r"\d+")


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
        candidates.pairs, {name: wording.among(frozenset(words)) for name, words in joiners.items()}
    )
    usage = describe_terms(wording, lexicon, candidates, matches)
    pairs = np.column_stack(np.divmod(candidates.pairs, 1 << 32))
    listed = candidates.listed_features(candidates.pairs)

    counts = np.sort(usage.counts[pairs], 1)
    min_noun_share = 0.25 if lexicon.language.has_fixed_word_classes else 0
    is_listed = (counts[:, 1] >= _MIN_LISTED_COUNT) & ((counts[:, 0] > 0) | (listed["sense_low"] >= MIN_SENSE_SHARE))
    is_listed &= (listed["shares_sense"] > 0) | (listed["translation"] > 0) & (counts[:, 0] >= _MIN_LISTED_COUNT)
    is_listed &= (usage.noun_share[pairs].max(1) >= 0.5) & (usage.noun_share[pairs].min(1) >= min_noun_share)
    is_defined, is_spelling = (_among(pairs, chosen, candidates.pairs) for chosen in (candidates.claims, candidates.spellings))
    is_spelling &= (counts[:, 1] > 0) & ((counts[:, 0] > 0) | (listed["shares_sense"] > 0))
    kept = np.flatnonzero(is_listed | is_defined | is_spelling)
    pairs, counts, is_spelling = pairs[kept], counts[kept], is_spelling[kept]
    features = {name: values[kept] for name, values in listed.items()}
    for name, found in matches.joins.items():
        features[f"joined_by_{name}"] = np.log1p(found[kept])
        features[f"share_joined_by_{name}"] = np.sqrt(found[kept] / (counts[:, 0] + 3))
    features |= _usage_features(lexicon, usage, pairs, wording.is_cased)
    features |= context_features(lexicon, matches.sample, usage.words, usage.counts, pairs)
    features |= _shape_features(wording, usage, pairs, is_spelling)
    claims = [candidates.claims.get(pair) for pair in map(tuple, pairs.tolist())]
    features |= _claim_features(wording, usage, pairs, claims)
    # Only an acronym that no sentence defines needs its contexts to agree.
    is_undefined = features["definitions"] == 0
    features["is_defined"], features["undefined_absent"] = ~is_undefined, is_undefined & features["is_absent"]
    features["undefined_cosine"] = is_undefined * features["cosine"]
    links = np.select(
        [is_spelling, features["is_acronym"] > 0, features["aliases"] > 0],
        [Link.SPELLING, Link.ACRONYM, Link.ALIAS],
        Link.SYNONYM,
    )
    # Brackets alone do not make an alias of two words that the thesaurus knows.
    links[(links == Link.ALIAS) & (features["shares_sense"] + features["translation"] > 0)] = Link.SYNONYM
    positions = np.array([claim.position if claim else 0 for claim in claims], np.int64)
    names = np.array([claim.name if claim else -1 for claim in claims], np.int64)
    return Table(usage, plurals, pairs, links, positions, names, {name: v.astype(np.float32) for name, v in features.items()})


def _among(pairs: Array, chosen: object, keys: Array) -> Array:
    return np.isin(keys, [first << 32 | second for first, second in chosen])


def _usage_features(lexicon: Lexicon, usage: Usage, pairs: Array, is_cased: bool) -> dict[str, Array]:
    def low_and_high(name: str, values: Array) -> dict[str, Array]:
        return {f"{name}_low": values[pairs].min(1), f"{name}_high": values[pairs].max(1)}

    entries = usage.entries[pairs].T
    rarer, commoner = np.take_along_axis(pairs, usage.counts[pairs].argsort(1), 1).T
    relations = np.maximum(lexicon.relations(*entries), lexicon.relations(*entries[::-1]))
    fit = np.einsum("ij,ij->i", lexicon.vectors[usage.entries], lexicon.meanings[usage.entries])
    return {
        **low_and_high("count", np.log1p(usage.counts)),
        **low_and_high("rate", np.log1p(usage.counts * 1e5 / lexicon.store.token_count)),
        **low_and_high("noun", usage.noun_share),
        **low_and_high("capitals", usage.capital_share),
        **low_and_high("nested", usage.nested_share),
        **low_and_high("inside_name", usage.inside_name_share),
        "capitals_gap": np.ptp(usage.capital_share[pairs], axis=1),
        # A surname that mostly stands in one full name means that person.
        "other_names": np.maximum(usage.inside_name_share[commoner] - usage.counts[rarer] / usage.counts[commoner].clip(1), 0),
        "usual_meaning": np.where((usage.entries > 0) & (usage.words > 0), fit, 0.6)[pairs].min(1),
        **{f"thesaurus_{relation.name.lower()}": relations[:, relation] for relation in Relation},
        "is_absent": usage.counts[pairs].min(1) == 0,
        "corpus_size": np.full(len(pairs), np.clip(np.log10(lexicon.store.token_count), 5.3, 7.8)),
        "is_cased": np.full(len(pairs), is_cased),
    }


def _shape_features(wording: Wording, usage: Usage, pairs: Array, is_spelling: Array) -> dict[str, Array]:
    language, rules = wording.store.language, wording.rules
    rows = []
    for (first, second), is_respelt in zip(pairs.tolist(), is_spelling.tolist(), strict=True):
        short, long = sorted((usage.keys[first].lower(), usage.keys[second].lower()), key=len)
        few, many = (wording.split(key) for key in (short, long))
        letters, numbers = iter(long), (_NUMBERS.findall(short), _NUMBERS.findall(long))
        rows.append(
            (
                np.log(len(short)),
                np.log(len(long) / len(short)),
                len(few) > 1,
                len(many) > 1,
                len(set(few) & set(many)) / len(set(few) | set(many)),
                set(few) <= set(many),
                few[-1] == many[-1],
                few[0] == many[0] or short[:4] == long[:4],
                all(letter in letters for letter in short),
                all(numbers) and numbers[0] != numbers[1],
                bool(numbers[0]) != bool(numbers[1]),
                short.isascii() != long.isascii(),
                rules.is_ordinary(short) + rules.is_ordinary(long),
                is_respelt and rules.respell(short) != short or is_respelt and rules.respell(long) != long,
                is_respelt and len(few) != len(many),
                is_respelt and min(map(len, few + many)) < 3 and not all(numbers),
                is_respelt and sum(word in language.function_words for word in few + many) > 0,
                is_respelt and "." in long,
                is_respelt and not (short + long).isascii(),
                is_respelt and "-" in usage.texts[first] + usage.texts[second],
                is_respelt and all(rules.is_ordinary(word) for word in max(few, many, key=len)),
                all(numbers),
                ", " in long,
                has_capitals(usage.texts[first]) != has_capitals(usage.texts[second]),
            )
        )
    names = """length length_ratio both_are_phrases is_phrase shared_words holds same_head same_start is_subsequence
        numbers_differ one_has_number scripts_differ ordinary_words is_regional is_split has_tiny_part
        has_function_word is_dotted is_accented is_hyphenated parts_are_words has_digits has_comma one_has_capitals""".split()
    return dict(zip(names, np.array(rows, np.float32).reshape(-1, len(names)).T, strict=True))


def _claim_features(wording: Wording, usage: Usage, pairs: Array, claims: list[Claims | None]) -> dict[str, Array]:
    names = """is_acronym cost cost_per_letter inner_letters skipped_words missing_letters letters lacks_capitals
        definitions share_of_definitions is_short_first is_whole aliases is_subject is_description is_closed
        both_ways""".split()
    names += [f"cue_{cue.name.lower()}" for cue in Cue]
    features = {name: np.zeros(len(pairs), np.float32) for name in names}
    function_words = frozenset(wording.store.language.function_words)
    is_short = np.array(list(map(has_capitals, usage.texts)))[pairs]
    defined = np.array([len(claim.acronyms) if claim else 0 for claim in claims], np.int64)
    totals = np.bincount(pairs.ravel(), defined.repeat(2), len(usage.texts))
    features["share_of_definitions"] = defined / np.maximum(totals[pairs].max(1), 1)
    is_alias = np.array([bool(claim and claim.aliases) for claim in claims], bool)
    features["partners"] = np.log1p(np.bincount(pairs[is_alias].ravel(), minlength=len(usage.texts))[pairs].max(1))
    for row in np.flatnonzero(is_short.any(1) | np.array(list(map(bool, claims)), bool)).tolist():
        short, long = sorted((usage.texts[term] for term in pairs[row].tolist()), key=len)
        claim, values = claims[row] or Claims(), {}
        if claim.acronyms:
            short, fit = min(((acronym.short, acronym.fit) for acronym in claim.acronyms), key=lambda item: item[1])
            values["is_short_first"] = all(acronym.is_short_first for acronym in claim.acronyms)
            values["is_whole"] = any(acronym.is_whole for acronym in claim.acronyms)
        else:
            fit = fit_of(short, long, function_words) if has_capitals(short) else None
        if fit:
            letters = sum(map(str.isalnum, short))
            values |= fit._asdict() | {"is_acronym": 1, "cost_per_letter": fit.cost / letters}
            values |= {"letters": min(letters, 5), "definitions": np.log1p(len(claim.acronyms))}
            values["lacks_capitals"] = wording.is_cased and not has_capitals(short)
        if claim.aliases:
            values |= {f"cue_{alias.cue.name.lower()}": 1 for alias in claim.aliases}
            values["aliases"] = np.log1p(len(claim.aliases))
            values["is_subject"] = any(alias.is_subject for alias in claim.aliases)
            values["is_description"] = all(alias.is_description for alias in claim.aliases)
            values["is_closed"] = any(alias.is_closed for alias in claim.aliases)
            values["both_ways"] = len({alias.first < alias.second for alias in claim.aliases}) > 1
        for name, value in values.items():
            features[name][row] = value
    return features
