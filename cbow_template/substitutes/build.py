"""The statistics behind the features of substitutes, computed once for a run."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from ..arrays import Array
from ..arrays.columns import as_numpy, flatten, places_in
from ..arrays.keys import pair_keys
from ..arrays.matrices import matrix
from ..arrays.vectors import top, unit
from ..corpus.wildcards import SearchIndex, split_bigram_keys
from ..languages.dictionary import Dictionary
from ..languages.grammar import FORMS_OF, Form
from ..lexicon.lexicon import Lexicon
from ..storage.folders import FolderWriter
from ..storage.ragged import Ragged
from ..text.tokens import Kind
from .evidence import pool_of
from .translations import pieces, read_dictionary

_POOL_ENTRIES = 25_000  # of one part of speech, among which neighbours are sought


def write_statistics(lexicon: Lexicon, index: SearchIndex, dictionary: str | None, out: FolderWriter) -> None:
    size = len(lexicon.word_vectors)
    reading_word, entry, form, probability = lexicon.word_readings.gather(np.arange(size))
    _write_edge_words(lexicon, (reading_word, entry, form, probability), out)

    first, second = split_bigram_keys(index.bigrams[0])
    known = (first < size) & (second < size)
    bigrams = matrix(first[known], second[known], index.bigrams[1][known], (size, size))
    for name, table in [("following", bigrams), ("preceding", sparse.csr_array(bigrams.T))]:
        out.append(f"{name}.vectors", _neighbour_vectors(table, lexicon.word_vectors))

    blend = lexicon.vectors + lexicon.meanings
    if lexicon.language.has_meaningful_characters:
        blend = blend + _write_characters(lexicon, out)
    _write_pools(lexicon, unit(blend), out)
    _write_translations(lexicon, read_dictionary(lexicon.language, dictionary), out)


def _write_edge_words(lexicon: Lexicon, readings: tuple[Array, ...], out: FolderWriter) -> None:
    """The first and last word of each entry in each form, or -1. They differ only for phrases."""
    lemmas = lexicon.lemmas
    word, entry, form, _ = readings
    edges = np.full((len(lemmas), len(Form), 2), -1, np.int32)
    edges[entry[::-1], form[::-1]] = word[::-1, None]  # the most frequent spelling is written last
    ids = lexicon.word_ids
    for index, lemma in enumerate(lemmas):
        if " " in lemma:
            kind = Kind(lexicon.kind[index])
            for inflected in (Form.BASE, *FORMS_OF[kind]):
                for words in map(str.split, lexicon.language.spellings(lemma, kind, inflected)[:1]):
                    edges[index, inflected] = ids.get(words[0], -1), ids.get(words[-1], -1)
    out.append("edge_words", edges)
    out.append("spaces", [lemma.count(" ") for lemma in lemmas], np.uint8)
    out.append("characters", [len(lemma) for lemma in lemmas], np.int32)


def _neighbour_vectors(bigrams: sparse.csr_array, vectors: Array) -> Array:
    """The mean vector of each word's neighbours on one side, weighted by their mutual information."""
    table = bigrams.tocoo()
    expected = bigrams.sum(1)[table.row] * bigrams.sum(0)[table.col] / bigrams.sum()
    weights = np.maximum(np.log(table.data / expected) + 1, 0) * np.log1p(table.data)
    means = unit(matrix(table.row, table.col, weights, bigrams.shape) @ vectors)
    is_seen = means.any(1, keepdims=True)
    return unit((means - means.sum(0) / max(is_seen.sum(), 1)) * is_seen)


def _write_characters(lexicon: Lexicon, out: FolderWriter) -> Array:
    """A Chinese character means what its words do, and a word, even an unseen one, what its characters do."""
    lemmas = lexicon.lemmas
    owner = np.repeat(np.arange(len(lemmas)), list(map(len, lemmas)))
    codes, column = np.unique(np.frombuffer("".join(lemmas).encode("utf-32-le"), np.uint32), return_inverse=True)
    holds = matrix(owner, column, 1, (len(lemmas), len(codes)))
    weights = (
        (np.log1p(lexicon.count) + 1) * np.where(lexicon.kind >= Kind.WORD, 1, 0.05) / np.maximum(holds.sum(1), 1) ** 2
    )
    characters = unit(holds.T @ ((lexicon.vectors + lexicon.meanings) * weights[:, None].astype(np.float32)))
    out.append("character.code", codes)
    out.append("character.vectors", characters)
    out.append("spelling_vectors", spelled := unit(holds @ characters))
    out.append("codes", np.array(lemmas, "U4").view(np.uint32).reshape(-1, 4))
    return spelled


def _write_pools(lexicon: Lexicon, blend: Array, out: FolderWriter) -> None:
    lemmas = lexicon.lemmas
    has_sense = np.diff(lexicon.senses.offsets) > 0
    is_content = lexicon.kind >= Kind.WORD
    if not lexicon.language.has_fixed_word_classes:
        is_content |= has_sense & (lexicon.kind != Kind.NUMBER)
    is_word = is_content & np.array(list(map(lexicon.language.is_word, lemmas)))
    prior = np.where(is_word, lexicon.count * np.where(has_sense, 5, 1), 0)
    pools = np.array([pool_of(kind, lexicon.language) for kind in Kind])[lexicon.kind]
    limit = _POOL_ENTRIES * (1 if lexicon.language.has_fixed_word_classes else 2)
    members = [top(np.where(pools == pool, prior, 0), limit) for pool in range(len(Kind))]
    members = [found[(prior[found] > 0) & (pools[found] == pool)] for pool, found in enumerate(members)]
    entries = np.concatenate(members)
    Ragged.write(out, "pools", pools[entries], len(Kind), entry=entries.astype(np.int32), vectors=blend[entries])
    out.append("is_word", is_word)


def _translated_entries(lexicon: Lexicon, dictionary: Dictionary) -> tuple[Array, pa.DictionaryArray]:
    """Each entry with each of its translations, once."""
    lemmas = pa.array(lexicon.lemmas).dictionary_encode()
    size = len(lexicon.lemmas)
    entries_of = matrix(as_numpy(lemmas.indices), np.arange(size), 1, (len(lemmas.dictionary) + 1, size))
    lemma = places_in(dictionary.word, lemmas.dictionary)
    row, entry = entries_of[lemma].tocoo().coords  # an unknown word reads the last row, which is empty
    if dictionary.is_verb is not None:
        fits = (dictionary.is_verb[row] == (lexicon.kind[entry] == Kind.VERB)) | (np.bincount(row)[row] == 1)
        row, entry = row[fits], entry[fits]
    translations = dictionary.translation.take(row).dictionary_encode()
    first = np.sort(np.unique(pair_keys(entry, as_numpy(translations.indices)), return_index=True)[1])
    return entry[first].astype(np.int32), translations.take(first)


def _write_translations(lexicon: Lexicon, dictionary: Dictionary, out: FolderWriter) -> None:
    lemmas = lexicon.lemmas
    entry, whole = _translated_entries(lexicon, dictionary)
    split = pa.array(list(map(pieces, whole.dictionary.to_pylist())), pa.list_(pa.string()))
    row, parts = flatten(split.take(whole.indices))
    for name, owners, texts in [("translations", entry, whole), ("pieces", entry[row], parts.dictionary_encode())]:
        size = len(texts.dictionary)
        table = matrix(owners, as_numpy(texts.indices), 1, (len(lemmas), size)).tocoo()
        weights = np.sqrt(table.data) * np.log1p(len(lemmas) / np.bincount(table.col)[table.col]) ** 2
        weights = (weights / np.sqrt(np.bincount(table.row, weights**2))[table.row]).astype(np.float32)
        Ragged.write(out, name, table.row, len(lemmas), key=table.col, weight=weights)
        if name == "translations":
            Ragged.write(out, "translated", table.col, size, entry=table.row, weight=weights)
