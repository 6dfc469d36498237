"""Start from the word vectors of an earlier run or of a file."""

from typing import NamedTuple

import numpy as np

from .. import languages
from ..arrays import Array
from ..config.paths import user_path
from ..corpus.store import Store
from ..errors import CbowError
from ..languages import Language
from ..model.layout import Layout
from ..model.word_vectors import word_vectors
from ..storage.folders import FolderWriter
from ..storage.run_folder import Snapshot
from .vector_files import read_vectors

_LENGTH = 3.0  # of a typical vector, to which the learning rate is suited
_MIN_SHARED = 0.05


class Base(NamedTuple):
    name: str
    words: list[str]
    vectors: Array


def read_base(name: str, language: Language) -> Base:
    path = user_path(name)
    if path.is_dir():
        run = Snapshot(path)
        run.part("model").verify()
        words, vectors = word_vectors(run)
        found = languages.load(run.state.config.corpus.language)
    elif path.is_file():
        words, vectors = read_vectors(path)
        found = languages.detect(" ".join(words[:5000]))
        words = list(map(language.fold, words))
    else:
        raise CbowError(f"base={name} does not exist. Give an earlier run, or a file of word vectors.")
    if found is not language:
        raise CbowError(f"base={name} is {found.name}, and this run has corpus.language={language.code}.")
    return Base(name, words, vectors)


def write_base(base: Base, store: Store, layout: Layout, out: FolderWriter) -> None:
    """The starting vector of each word that both have, and the base's other words."""
    row_of = dict(zip(reversed(base.words), reversed(range(len(base.words))), strict=True))  # the first spelling wins
    rows = np.array([row_of.pop(word, -1) for word in store.words.tolist(layout.words)])
    if np.count_nonzero(rows >= 0) <= _MIN_SHARED * min(len(base.words), layout.words):
        raise CbowError(f"base={base.name} has hardly any word of this corpus. Is it in another language?")
    shared = np.flatnonzero(rows >= 0)
    scale = _LENGTH / max(float(np.median(np.linalg.norm(base.vectors[rows[shared]], axis=1))), 1e-12)
    out.append("shared.row", shared)
    out.append("shared.vectors", base.vectors[rows[shared]] * scale, np.float32)
    out.append_strings("other.words", words := sorted(row_of, key=row_of.__getitem__))
    out.append("other.vectors", base.vectors[[row_of[word] for word in words]] * scale, np.float16)
