"""Join the trained vectors with the thesaurus, once, into arrays that queries map."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from ..arrays import Array
from ..arrays.columns import places_in
from ..arrays.keys import pair_keys
from ..arrays.matrices import matrix, whitening
from ..arrays.vectors import unit
from ..corpus.store import Store
from ..languages.relation import BETWEEN_SENSES, Relation
from ..languages.thesaurus import Thesaurus
from ..storage.folders import FolderWriter
from ..storage.ragged import Ragged
from ..text.tokens import Kind
from .entries import Entries, find_entries
from .glosses import defining_entries, gloss_words
from .own_synonyms import read_synonyms
from .word_lists import write_word_lists

_WHITENING_WORDS = 50_000
_BORROWED_WORDS = 6000  # the commonest of a base that the thesaurus lists, so that queries can use them
_CORPUS_WEIGHT = 6
_ENTRIES_AT_ONCE = 2048  # so that their relations fit in the cache


def write_lexicon(
    store: Store, vectors: Array, others: tuple[list[str], Array], own_thesaurus: str | None, out: FolderWriter
) -> None:
    """`vectors` holds a row for each word of the vocabulary, and `others` the words that only the run's base has."""
    size, language = len(vectors), store.language
    words, counts, kinds = store.words.tolist(size), store.word_count[:size], store.word_kind[:size]
    thesaurus = language.thesaurus()
    if own_thesaurus is not None:
        thesaurus = thesaurus.with_synonyms(read_synonyms(language, own_thesaurus))
    if others[0]:
        borrowed = np.flatnonzero(places_in(pa.array(others[0]), thesaurus.members.lemma) >= 0)[:_BORROWED_WORDS]
        words, vectors = words + [others[0][row] for row in borrowed], np.vstack([vectors, others[1][borrowed]])
        counts = np.r_[counts, np.ones(len(borrowed))]
        kinds = np.r_[kinds, np.full(len(borrowed), Kind.WORD, np.uint8)]
    entries = find_entries(words, kinds, thesaurus, language)
    readings, total = entries.readings, len(entries.kinds)

    common = slice(1, _WHITENING_WORDS)
    mean, axes = whitening(vectors[common], np.sqrt(counts[common]) * np.where(kinds[common] >= Kind.WORD, 1, 0.01))
    word_vectors = unit((vectors - mean) @ axes)
    word_vectors[0] = 0
    uses = counts[readings["word"]] * readings["probability"]
    entry_count = np.bincount(readings["entry"], uses, total)
    # A form that mostly means something else says little about this lemma.
    shares = np.sqrt(uses) * readings["probability"]
    entry_vectors = unit(matrix(readings["entry"], readings["word"], shares, (total, len(words))) @ word_vectors)

    out.append("word_vectors", word_vectors[:size])
    out.append_strings("lemmas", entries.lemmas.to_pylist())
    out.append("kind", entries.kinds)
    out.append("count", entry_count, np.float32)
    Ragged.write(
        out,
        "readings",
        readings["word"],
        len(words),
        **{name: readings[name] for name in ("entry", "form", "probability")},
    )

    informativeness = np.where(kinds >= Kind.NUMBER, 1e-4 / (1e-4 + counts / store.token_count), 0)
    glosses = gloss_words(thesaurus, words) @ (word_vectors * informativeness[:, None].astype(np.float32))
    listed = write_word_lists(entries, store.language, out)
    defining = defining_entries(thesaurus, entries, store.language)
    _write_senses(thesaurus, entries, entry_vectors, entry_count, unit(glosses), listed, defining, out)
    _write_ancestors(thesaurus, entries, entry_count, out)


def _write_senses(
    thesaurus: Thesaurus,
    entries: Entries,
    vectors: Array,
    counts: Array,
    glosses: Array,
    listed: sparse.csr_array,
    defining: sparse.csr_array,
    out: FolderWriter,
) -> None:
    entry, uses = entries.members["entry"], entries.members["uses"]
    used, sense = np.unique(entries.members["sense"], return_inverse=True)
    linked = {relation: thesaurus.linked(relation)[used] for relation in BETWEEN_SENSES}  # to any sense

    def membership(uses: Array) -> tuple[Array, sparse.csr_array]:
        """The probability of each sense, given the entry."""
        probability = (uses / np.bincount(entry, uses)[entry]).astype(np.float32)
        return probability, matrix(used[sense], entry, probability, (len(thesaurus.kind), len(vectors)))

    # A sense lies among its own words, those of its definition, and those of the senses next to it.
    own = glosses
    own[used] = unit(
        unit(membership(uses)[1][used] @ (vectors * np.log1p(counts)[:, None].astype(np.float32))) + own[used]
    )
    near = sum(linked[relation] for relation in (Relation.BROADER, Relation.SIMILAR, Relation.DERIVED))
    sense_vectors = unit(
        own[used] + 0.6 * unit(near @ own) + 0.3 * unit((linked[Relation.NARROWER] + linked[Relation.SIBLING]) @ own)
    )
    # The thesaurus's counts come from other text. The senses that this corpus uses lie near the entry's vector.
    probability, members = membership(
        uses**0.7 * np.exp(_CORPUS_WEIGHT * np.einsum("ij,ij->i", sense_vectors[sense], vectors[entry]))
    )
    senses_of = members[used].T.tocsr()
    meanings = unit(senses_of @ sense_vectors)
    has_sense, is_seen = np.bincount(entry, minlength=len(vectors))[:, None] > 0, counts[:, None] > 0
    out.append("vectors", np.where(is_seen, vectors, meanings))
    out.append("meanings", np.where(has_sense, meanings, vectors))

    out.append("opposites", unit(senses_of @ linked[Relation.OPPOSITE] @ members @ vectors))

    out.append("sense_vectors", sense_vectors)
    Ragged.write(out, "senses", entry, len(vectors), sense=sense.astype(np.int32), probability=probability)
    reach = [*(table @ members for table in linked.values()), defining[used]]
    reached = [table.tocoo() for table in reach]
    Ragged.write(
        out, "links", np.concatenate([table.row for table in reached]), len(used),
        entry=np.concatenate([table.col for table in reached]).astype(np.int32),
        relation=np.repeat(np.arange(len(reached), dtype=np.uint8), [table.nnz for table in reached]),
        probability=np.concatenate([table.data for table in reached]),
    )  # fmt: skip

    # How likely two entries are to stand in each relation, with no context to choose their senses.
    by_entry = [senses_of @ table for table in reach]
    opposed = by_entry[Relation.OPPOSITE] @ (listed == 3).astype(np.float32)
    opposed = opposed - opposed * listed.sign()
    _write_relations([*by_entry, listed * listed / 9, opposed.maximum(opposed.T)], out)


def _write_relations(tables: list[sparse.csr_array], out: FolderWriter) -> None:
    for start in range(0, tables[0].shape[0], _ENTRIES_AT_ONCE):
        blocks = [table[start : start + _ENTRIES_AT_ONCE].sorted_indices().tocoo() for table in tables]
        pairs = [pair_keys(block.row + start, block.col) for block in blocks]
        keys = np.sort(np.concatenate(pairs))
        keys = keys[np.diff(keys, prepend=-1) > 0]
        strengths = np.zeros((len(keys), len(Relation)), np.float16)
        for relation, block in enumerate(blocks):
            strengths[keys.searchsorted(pairs[relation]), relation] = np.minimum(block.data, 1) ** 0.25
        out.append_columns("relations", [{"key": keys, "strength": strengths}])


def _write_ancestors(thesaurus: Thesaurus, entries: Entries, counts: Array, out: FolderWriter) -> None:
    """For Lin's similarity: each class above an entry, its information, and that of the entry's sense under it."""
    sense, entry, uses = (entries.members[name] for name in ("sense", "entry", "uses"))
    share = (counts[entry] + 1) * uses / np.bincount(entry, uses)[entry]
    levels = [(np.arange(len(sense)), sense)]
    while len(levels[-1][0]) and len(levels) < 25:  # WordNet has a cycle
        member, above = levels[-1][0], thesaurus.parent[levels[-1][1]]
        levels.append((member[above >= 0], above[above >= 0]))
    member, ancestor = (np.concatenate(column) for column in zip(*levels, strict=True))
    mass = np.bincount(ancestor, share[member], len(thesaurus.kind))
    information = np.log((share.sum() + 1) / np.maximum(mass, 1e-9)).astype(np.float32)
    own = information[sense[member]]
    order = np.argsort(own, kind="stable")
    best = order[np.unique(pair_keys(entry[member], ancestor)[order], return_index=True)[1]]
    columns = {"sense": ancestor[best].astype(np.int32), "shared": information[ancestor[best]], "own": own[best]}
    Ragged.write(out, "ancestors", entry[member[best]], len(counts), **columns)
