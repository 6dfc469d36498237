"""Which lemmas the corpus's words are forms of, and how likely each reading is."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..storage import Array
from ..text.tokens import Kind
from . import inflection
from .inflection import FORMS_OF, Form
from .thesaurus import Sense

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

    keys: list[Key]
    readings: dict[str, Array]  # columns: word, entry, form, chance
    members: dict[str, Array]  # columns: sense, entry, uses


def find_entries(words: list[str], kinds: list[int], senses: list[Sense], language: str) -> Entries:
    """Every reading of the vocabulary, and the thesaurus's lemmas that share a sense with one."""
    ids = {word: index for index, word in enumerate(words)}

    def key(lemma: str, sense: Sense) -> Key:
        return lemma, sense.kind or (Kind(kinds[ids[lemma]]) if lemma in ids else Kind.WORD)

    uses: dict[Key, float] = defaultdict(float)
    for sense in senses:
        for lemma, count in sense.members:
            uses[key(lemma, sense)] += count
    readings = _english_readings(ids, uses) if language == "en" else []
    read = {word for word, *_ in readings}
    readings += [
        (word, (words[word], Kind(kinds[word])), Form.BASE, 1.0) for word in range(1, len(words)) if word not in read
    ]

    attested = {reading[1] for reading in readings}
    keys = set(attested)
    for sense in senses:
        members = [key(lemma, sense) for lemma, _ in sense.members]
        # A phrasal verb counts as attested when its verb is.
        if any(m in attested or (m[1] == Kind.VERB and (m[0].split()[0], m[1]) in attested) for m in members):
            keys.update(members)
    ordered = [("", Kind.BOUNDARY), *sorted(keys, key=lambda key: (key[1], key[0]))]
    number = {key: index for index, key in enumerate(ordered)}

    table = np.array([(word, number[key], form, weight) for word, key, form, weight in readings]).reshape(-1, 4)
    word, entry, form = table[:, :3].T.astype(np.int32)
    chance = (table[:, 3] / np.bincount(word, table[:, 3])[word]).astype(np.float32)
    order = np.lexsort((-chance, word))
    rows = [
        (index, member, count)
        for index, sense in enumerate(senses)
        for lemma, count in sense.members
        if (member := number.get(key(lemma, sense)))
    ]
    table = np.array(rows).reshape(-1, 3)
    return Entries(
        ordered,
        {"word": word[order], "entry": entry[order], "form": form[order], "chance": chance[order]},
        {"sense": table[:, 0].astype(np.int32), "entry": table[:, 1].astype(np.int32), "uses": table[:, 2]},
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
    stems = {word[:2] for word in ids}
    readings = [(ids["born"], ("be born", Kind.VERB), Form.PARTICIPLE, 1e3)] if "born" in ids else []
    for (lemma, kind), count in lemmas.items():
        if " " in lemma or (kind != Kind.VERB and lemma[:2] not in stems):
            continue
        for form in (Form.BASE, *FORMS_OF[kind]):
            for rank, spelling in enumerate(inflection.spellings(lemma, kind, form)):
                if spelling in ids:
                    weight = count * _FORM_SHARES[kind][form] * (0.1 if rank else 1)
                    readings.append((ids[spelling], (lemma, kind), form, weight))
    return readings
