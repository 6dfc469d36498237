"""Which lemmas the corpus's words are forms of, and how likely each reading is."""

from itertools import compress
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..arrays import Array
from ..arrays.columns import places_in
from ..languages.base import Language, Lemma
from ..languages.grammar import Form
from ..languages.thesaurus import Thesaurus
from ..text.tokens import Kind


class Entries(NamedTuple):
    """An entry is a lemma with a part of speech. They are sorted by kind, and entry 0 stands for none."""

    lemmas: pa.Array
    kinds: Array
    readings: dict[str, Array]  # columns: word, entry, form, probability
    members: dict[str, Array]  # columns: sense, entry, uses

    def find(self, lemmas: pa.Array, kind: Kind) -> Array:
        """The entry of each, or 0."""
        start, end = self.kinds.searchsorted([kind, kind + 1])
        places = places_in(lemmas, self.lemmas[start:end])
        return np.where(places >= 0, places + start, 0).astype(np.int32)


def find_entries(words: list[str], kinds: Array, thesaurus: Thesaurus, language: Language) -> Entries:
    """Every reading of the vocabulary, and the thesaurus's lemmas that share a sense with one."""
    ids = {word: index for index, word in enumerate(words)}
    sense, lemmas, counts = thesaurus.members
    kind_in_corpus = np.append(kinds, Kind.WORD)[places_in(lemmas, words)]
    member_kinds = np.where(thesaurus.kind[sense] > 0, thesaurus.kind[sense], kind_in_corpus)
    members: list[Lemma] = list(zip(lemmas.to_pylist(), member_kinds.tolist(), strict=True))
    uses = dict.fromkeys(members, 0.0)
    for member, count in zip(members, counts.tolist(), strict=True):
        uses[member] += count
    readings = language.vocabulary_readings(ids, uses)
    read = {word for word, *_ in readings}
    as_written = enumerate(zip(words, kinds.tolist(), strict=True))
    readings += [(word, key, Form.BASE, 1.0) for word, key in as_written if word and word not in read]

    attested = {reading[1] for reading in readings}
    # A phrasal verb counts as attested when its verb is.
    verbs = {lemma for lemma, kind in attested if kind == Kind.VERB}
    is_attested = np.array(list(map(attested.__contains__, members)))
    for row in np.flatnonzero(member_kinds == Kind.VERB).tolist():
        is_attested[row] |= members[row][0].partition(" ")[0] in verbs
    keys = attested.union(compress(members, (np.bincount(sense, is_attested)[sense] > 0).tolist()))

    ordered = [("", Kind.BOUNDARY), *sorted(sorted(keys, key=itemgetter(0)), key=itemgetter(1))]
    number = {key: index for index, key in enumerate(ordered)}

    table = np.array([(word, number[key], form, weight) for word, key, form, weight in readings]).reshape(-1, 4)
    word, entry, form = table[:, :3].T.astype(np.int32)
    probability = (table[:, 3] / np.bincount(word, table[:, 3])[word]).astype(np.float32)
    order = np.lexsort((-probability, word))
    member_entry = np.array([number.get(member, 0) for member in members], np.int32)
    kept = member_entry > 0
    return Entries(
        pa.array([lemma for lemma, _ in ordered]),
        np.array([kind for _, kind in ordered], np.uint8),
        {"word": word[order], "entry": entry[order], "form": form[order], "probability": probability[order]},
        {"sense": sense[kept].astype(np.int32), "entry": member_entry[kept], "uses": counts[kept]},
    )
