"""Build the index of a run's documents that query expansion reads."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..arrays import Array
from ..arrays.keys import ranges
from ..arrays.matrices import matrix
from ..corpus.store import Store
from ..storage.folders import FolderWriter
from ..text.tokens import Kind
from .analysis import K1, B, split_words
from .pruning import batches, largest_in_rows
from .similar_documents import write_neighbours, write_topics

MAX_DOCUMENT_TOKENS = 1_500  # a longer one is cut into equal parts
MAX_DOCUMENTS = 1_000_000  # of more, an even sample is taken
MAX_POSTINGS = 10_000  # for each stem: those that score highest

_TOKENS_AT_ONCE = 1 << 22
_USUAL_REPETITION = 0.2  # the share of a stem's documents that hold it twice


class Vocabulary(NamedTuple):
    stems: list[str]  # sorted
    spellings: list[str]  # the most frequent of each
    is_function: Array
    of_forms: sparse.csr_array  # a row for each form of the corpus, which lists its stems in order


def write_collection(store: Store, out: FolderWriter) -> None:
    starts, ends = _documents(store)
    vocabulary = _vocabulary(store)
    counts, in_first_sentence = _write_text(store, vocabulary.of_forms, starts, ends, out)
    lengths = counts.sum(1)
    frequency = np.bincount(counts.indices, minlength=counts.shape[1])
    idf = np.log1p((len(starts) - frequency + 0.5) / (frequency + 0.5)).astype(np.float32)
    norms = (K1 * (1 - B + B * lengths / max(lengths.mean(), 1))).astype(np.float32)

    out.append("starts", starts)
    out.append("ends", ends)
    out.append("norms", norms)
    out.append("text.offsets", np.r_[0, np.cumsum(lengths, dtype=np.int64)])
    out.append_strings("stems", vocabulary.stems)
    out.append_strings("spellings", vocabulary.spellings)
    out.append("is_function", vocabulary.is_function)
    out.append("idf", idf)
    out.append("topicality", _topicality(counts, frequency, in_first_sentence), np.float32)
    _write_postings(counts, norms, out)

    counts.data = np.log1p(counts.data) * (idf * ~vocabulary.is_function)[counts.indices]
    counts.data /= np.repeat(np.sqrt(counts.power(2).sum(1) + 1e-9), np.diff(counts.indptr))
    shared = counts[:, np.flatnonzero((frequency > 1) & ~vocabulary.is_function)]
    write_neighbours(shared, out)
    write_topics(shared, out)


def _documents(store: Store) -> tuple[Array, Array]:
    """Where each starts and ends among the corpus's tokens."""
    lengths = np.diff(store.documents)
    parts = -(-lengths // MAX_DOCUMENT_TOKENS)
    document, part = ranges(np.zeros(len(parts), np.int64), parts)
    cuts = np.r_[store.documents[document] + lengths[document] * part // parts[document], store.documents[-1]]
    step = -(-len(document) // MAX_DOCUMENTS)
    return cuts[:-1:step], cuts[1::step]


def _vocabulary(store: Store) -> Vocabulary:
    language, forms = store.language, store.forms.tolist()
    uses = sum(np.bincount(store.tokens[start:end], minlength=len(forms)) for start, end in store.chunks())
    words, owners = [], []
    for number, form in enumerate(map(str.lstrip, forms)):
        for word in [form.lower()] if form.isascii() and form.isalnum() else split_words(form):
            if word not in language.stop_words:
                words.append(word)
                owners.append(number)
    stem_of_word = language.stems(words)
    stems = sorted(set(stem_of_word))
    numbers = dict(zip(stems, range(len(stems)), strict=True))
    columns = np.fromiter(map(numbers.__getitem__, stem_of_word), np.int32, len(words))
    form_of_word = np.array(owners, np.int64)
    by_use = np.argsort(-np.asarray(uses)[form_of_word], kind="stable")
    usual = by_use[np.unique(columns[by_use], return_index=True)[1]]
    offsets = np.searchsorted(form_of_word, np.arange(len(forms) + 1))
    return Vocabulary(
        stems=stems,
        spellings=[words[place] for place in usual.tolist()],
        is_function=store.form_kind[form_of_word[usual]] == Kind.FUNCTION,
        of_forms=sparse.csr_array((np.ones(len(words), np.float32), columns, offsets), (len(forms), len(stems))),
    )


def _write_text(
    store: Store, of_forms: sparse.csr_array, starts: Array, ends: Array, out: FolderWriter
) -> tuple[sparse.csr_array, Array]:
    """Write each document's stems in order. Returns their counts, and how many first sentences hold each."""
    size = of_forms.shape[1]
    blocks, in_first_sentence = [], np.zeros(size)
    for chosen in batches(ends - starts, _TOKENS_AT_ONCE):
        lengths = ends[chosen] - starts[chosen]
        document, places = ranges(starts[chosen], lengths)
        forms = store.tokens[places]
        rows = of_forms[forms]
        token, stems = np.repeat(np.arange(len(forms)), np.diff(rows.indptr)), rows.indices
        document, boundaries = document[token], np.cumsum(forms == 0)[token]
        sentence = boundaries - boundaries[np.searchsorted(document, document)]
        out.append("text.stem", stems, np.int32)
        out.append("text.sentence", sentence, np.uint16)
        shape, is_first = (len(lengths), size), sentence == 0
        blocks.append(matrix(document.astype(np.int32), stems.astype(np.int32), 1, shape))
        in_first_sentence += np.bincount(matrix(document[is_first], stems[is_first], 1, shape).indices, minlength=size)
    return sparse.vstack(blocks, "csr"), in_first_sentence


def _topicality(counts: sparse.csr_array, frequency: Array, in_first_sentence: Array) -> Array:
    """About 1. A word that names a document's subject comes back in it, and tends to stand in its title."""
    repeated = np.bincount(counts.indices[counts.data > 1], minlength=len(frequency))
    repetition = (repeated / _USUAL_REPETITION + 2) / (frequency + 2)
    usual_share = (in_first_sentence.sum() + 1) / (frequency.sum() + 1)
    prominence = (in_first_sentence / usual_share + 3) / (frequency + 3)
    return (repetition * prominence) ** 0.25


def _write_postings(counts: sparse.csr_array, norms: Array, out: FolderWriter) -> None:
    postings = counts.T.tocsr()
    postings.data /= norms[postings.indices]
    postings = largest_in_rows(postings, MAX_POSTINGS)
    out.append("postings.offsets", postings.indptr, np.int64)
    out.append("postings.document", postings.indices, np.int32)
    out.append("postings.density", postings.data)  # BM25 gives idf * density / (density + 1)
