"""Which lemmas the corpus's words are forms of, and how likely each reading is."""

from itertools import compress
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..columns import places_in
from ..storage import Array
from ..text.tokens import Kind
from . import inflection
from .inflection import FORMS_OF, Form
from .lexicon import CLASS_NAMES
from .thesaurus import Thesaurus

Key = tuple[str, Kind]

# Roughly how often a lemma is met in each form.
_FORM_SHARES = {
    Kind.WORD: {Form.BASE: 0.75, Form.S: 0.25},
    Kind.VERB: {Form.BASE: 0.25, Form.S: 0.1, Form.PAST: 0.25, Form.PARTICIPLE: 0.25, Form.ING: 0.15},
    Kind.ADJECTIVE: {Form.BASE: 0.9, Form.COMPARATIVE: 0.05, Form.SUPERLATIVE: 0.05},
    Kind.ADVERB: {Form.BASE: 0.98, Form.COMPARATIVE: 0.01, Form.SUPERLATIVE: 0.01},
}


class Entries(NamedTuple):
    """An entry is a lemma with a part of speech. They are sorted by kind, and entry 0 stands for none."""

    lemmas: pa.Array
    kinds: Array
    readings: dict[str, Array]  # columns: word, entry, form, chance
    members: dict[str, Array]  # columns: sense, entry, uses

    def find(self, lemmas: pa.Array, kind: Kind) -> Array:
        """The entry of each, or 0."""
        start, end = self.kinds.searchsorted([kind, kind + 1])
        places = places_in(lemmas, self.lemmas[start:end])
        return np.where(places >= 0, places + start, 0).astype(np.int32)


def find_entries(words: list[str], kinds: Array, thesaurus: Thesaurus, language: str) -> Entries:
    """Every reading of the vocabulary, and the thesaurus's lemmas that share a sense with one."""
    ids = {word: index for index, word in enumerate(words)}
    sense, lemmas, counts = thesaurus.members
    kind_in_corpus = np.append(kinds, Kind.WORD)[places_in(lemmas, words)]
    member_kinds = np.where(thesaurus.kind[sense] > 0, thesaurus.kind[sense], kind_in_corpus)
    members: list[Key] = list(zip(lemmas.to_pylist(), member_kinds.tolist(), strict=True))
    uses = dict.fromkeys(members, 0.0)
    for member, count in zip(members, counts.tolist(), strict=True):
        uses[member] += count
    readings = _english_readings(ids, uses) if language == "en" else []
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
    keys |= {(name, Kind.WORD) for name in CLASS_NAMES if language == "en"}
    ordered = [("", Kind.BOUNDARY), *sorted(sorted(keys, key=itemgetter(0)), key=itemgetter(1))]
    number = {key: index for index, key in enumerate(ordered)}

    table = np.array([(word, number[key], form, weight) for word, key, form, weight in readings]).reshape(-1, 4)
    word, entry, form = table[:, :3].T.astype(np.int32)
    chance = (table[:, 3] / np.bincount(word, table[:, 3])[word]).astype(np.float32)
    order = np.lexsort((-chance, word))
    member_entry = np.array([number.get(member, 0) for member in members], np.int32)
    kept = member_entry > 0
    return Entries(
        pa.array([lemma for lemma, _ in ordered]),
        np.array([kind for _, kind in ordered], np.uint8),
        {"word": word[order], "entry": entry[order], "form": form[order], "chance": chance[order]},
        {"sense": sense[kept].astype(np.int32), "entry": member_entry[kept], "uses": counts[kept]},
    )


def _english_readings(ids: dict[str, int], uses: dict[Key, float]) -> list[tuple[int, Key, Form, float]]:
    lemmas = dict.fromkeys(inflection.table(), 0.1) | uses
    # A verb with a prefix, such as co-wrote, is read like the verb.
    verbs = {
        form: lemma
        for lemma, kind in inflection.table()
        if kind == Kind.VERB
        for form in inflection.spellings(lemma, kind, Form.PAST)
    }
    for word in ids:
        if word[:3] in ("co-", "re-") and word[3:] in verbs:
            lemmas.setdefault((word[:3] + verbs[word[3:]], Kind.VERB), 1.0)
    # A regular form changes no more than the lemma's last letter, which rules most lemmas out quickly.
    stems = {word[:-cut] for word in ids for cut in range(1, 5)}
    irregular = inflection.table()
    readings = [(ids["born"], ("be born", Kind.VERB), Form.PARTICIPLE, 1e3)] if "born" in ids else []
    for (lemma, kind), count in lemmas.items():
        if " " in lemma or not (lemma[:-1] in stems or (lemma, kind) in irregular or "-" in lemma):
            continue
        for form in (Form.BASE, *FORMS_OF[kind]):
            for rank, spelling in enumerate(inflection.spellings(lemma, kind, form)):
                if spelling in ids:
                    weight = count * _FORM_SHARES[kind][form] * (0.1 if rank else 1)
                    readings.append((ids[spelling], (lemma, kind), form, weight))
    return readings
