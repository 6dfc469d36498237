"""Fit the scorers of `synonyms` on labelled pairs of terms."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..arrays.head import Head
from ..terms.features import Table
from ..terms.kinds import Link
from ..terms.scorer import probabilities
from ..text.tables import read_table
from .ridge import fit_ridge

_FOLDS, _BIAS_PENALTY = 10, 0.05
_USE = "count_low count_high capitals_gap cosine neighbours topic is_absent"
_JOINS = "share_joined_by_and share_joined_by_comma share_joined_by_or share_joined_by_bracket"
_CUES = "cue_same cue_short cue_former cue_loose cue_brackets"
# Each kind sees only the evidence that bears on it, since a few hundred labels cannot tell chance from cause.
FEATURES = {
    Link.SPELLING: f"""{_USE} length shares_sense ordinary_words is_regional is_split has_tiny_part has_function_word
        is_dotted is_accented is_hyphenated parts_are_words one_has_capitals capitals_low has_digits
        lone_capitals sure_cosine""",
    Link.ACRONYM: """cost cost_per_letter inner_letters skipped_words missing_letters letters lacks_capitals is_defined
        definitions share_of_definitions is_short_first is_whole ordinary_words has_comma undefined_cosine
        undefined_absent is_cased cue_short undefined_tiny cost_of_frequent unused_words is_last_word_unused is_clipping
        is_numeral cost_over_best is_defined_otherwise judged_same judged_other rate_high skips_in_list short_is_word
        long_is_word frequent_word sure_cosine""",
    Link.ALIAS: f"""{_USE} {_CUES} rate_high aliases is_subject is_description is_closed both_ways partners length
        length_ratio shared_words holds same_head same_start is_subsequence numbers_differ one_has_number
        scripts_differ ordinary_words capitals_low noun_low one_has_capitals both_are_phrases
        short_of_frequent holds_frequent""",
    Link.SYNONYM: f"""{_USE} {_JOINS} shares_sense sense_low sense_high sense_overlap sense_size senses_low senses_high
        is_listed_name is_broader is_sibling translation translations joined_by_and joined_by_or joined_by_bracket
        rate_low rate_high noun_low capitals_low capitals_high nested_high other_names usual_meaning gap_low gap_high
        lead_low lead_high thesaurus_synonym thesaurus_broader thesaurus_sibling thesaurus_defining thesaurus_listed
        thesaurus_derived thesaurus_opposite length length_ratio is_phrase both_are_phrases shared_words holds same_head
        same_start is_subsequence numbers_differ ordinary_words one_has_capitals corpus_size cue_same cue_brackets
        same_acronym other_acronyms swaps_one_word sure_cosine sure_lead is_unlisted unlisted_cosine absent_sense
        absent_name absent_full_name name_holds name_cosine is_referred cue_short judged_same judged_other
        judged_only judged_cosine""",
}
_PENALTIES = {Link.SPELLING: 4.0, Link.ACRONYM: 4.0, Link.ALIAS: 5.0, Link.SYNONYM: 10.0}


class Labelled(NamedTuple):
    features: dict[str, Array]
    labels: Array
    links: Array
    pairs: list[tuple[str, str, str]]  # the collection and the two terms


def read_labelled(path: Path, tables: Mapping[str, Table]) -> Labelled:
    """The labelled pairs that are candidates in the table of their collection."""
    rows = [cells for _, cells in read_table(path, ("collection", "first", "second", "label"))]
    wanted = {(name, *sorted((first.lower(), second.lower()))): int(label) for name, first, second, label in rows}
    found, pairs, labels = [], [], []
    for name, table in tables.items():
        texts = [text.lower() for text in table.usage.texts]
        keys = [(name, *sorted((texts[first], texts[second]))) for first, second in table.pairs.tolist()]
        chosen = [row for row, key in enumerate(keys) if key in wanted]
        found.append({"link": table.links[chosen]} | {key: values[chosen] for key, values in table.features.items()})
        pairs += [(name, table.usage.texts[a], table.usage.texts[b]) for a, b in table.pairs[chosen].tolist()]
        labels += [wanted[keys[row]] for row in chosen]
    features = {name: np.concatenate([part[name] for part in found]) for name in found[0]}
    return Labelled(features, np.array(labels), features.pop("link"), pairs)


def fit_heads(data: Labelled) -> Iterator[tuple[Link, Head, Array]]:
    """Each kind's head, and the score of each of its pairs by a head that was fitted without that pair."""
    for link in Link:
        features = {name: data.features[name][data.links == link] for name in FEATURES[link].split()}
        yield link, *fit_with_folds(features, data.labels[data.links == link], _PENALTIES[link])


def fit_with_folds(features: dict[str, Array], labels: Array, penalty: float) -> tuple[Head, Array]:
    folds, held_out = np.arange(len(labels)) % _FOLDS, np.zeros(len(labels))
    for fold in range(_FOLDS):
        head = fit_head({name: v[folds != fold] for name, v in features.items()}, labels[folds != fold], penalty)
        held_out[folds == fold] = probabilities(head, {name: v[folds == fold] for name, v in features.items()})
    return fit_head(features, labels, penalty), held_out


def fit_head(features: dict[str, Array], labels: Array, penalty: float) -> Head:
    values = np.column_stack(list(features.values()))
    penalties = np.r_[np.full(len(features), penalty), _BIAS_PENALTY]
    return fit_ridge(list(features), values, labels, penalties, values.mean(0), values.std(0) + 0.05)
