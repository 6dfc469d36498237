"""Start from the word vectors of an earlier run or of a file, and hold seldom-seen words near them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from .. import languages
from ..arrays import Array
from ..config.paths import user_path
from ..corpus.store import Store
from ..errors import CbowError
from ..languages import Language
from ..model.layout import Layout
from ..model.module import ExtendedCBOW
from ..model.word_vectors import word_vectors
from ..storage.folders import Folder, FolderWriter
from ..storage.run_folder import Snapshot
from ..text.files import extension, open_bytes

MAX_WORDS = 1_000_000
_LENGTH = 3.0  # of a typical vector, to which the learning rate is suited
_USES_TO_MOVE = 10  # a word with this many is held half as firmly as one with none
_FIRMNESS = 30.0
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
        words, vectors = _read_file(path)
        found = languages.detect(" ".join(words[:5000]))
        words = list(map(language.fold, words))
    else:
        raise CbowError(f"base={name} does not exist. Give an earlier run, or a file of word vectors.")
    if found is not language:
        raise CbowError(f"base={name} is {found.name}, and this run has corpus.language={language.code}.")
    return Base(name, words, vectors)


def _read_file(path: Path) -> tuple[list[str], Array]:
    from gensim.models import KeyedVectors

    with open_bytes(path) as stream:
        first = stream.read(1 << 16).partition(b"\n")[0].removeprefix(b"\xef\xbb\xbf").split()
    has_header = len(first) == 2 and all(map(bytes.isdigit, first))  # GloVe's files have none
    try:
        keyed = KeyedVectors.load_word2vec_format(
            str(path.resolve()),
            binary=extension(path) == ".bin",
            no_header=not has_header,
            encoding="utf-8-sig",
            limit=MAX_WORDS,
        )
        rows = [row for row, word in enumerate(keyed.index_to_key) if word and word.isprintable() and " " not in word]
        if not rows or not keyed.vector_size or not np.isfinite(keyed.vectors).all():
            raise ValueError("it has no vectors, or some are not finite")
    except (ValueError, EOFError, TypeError, MemoryError) as error:
        raise CbowError(
            f"base={path} is not a file of word2vec, GloVe or fastText (.vec) vectors: {str(error)[:200]}"
        ) from None
    return [keyed.index_to_key[row] for row in rows], keyed.vectors[rows]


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


class Anchor:
    """Pulls each word back towards its start. Only a word that is used often, and otherwise, gets far."""

    def __init__(self, base: Folder, store: Store, model: ExtendedCBOW) -> None:
        self._inputs, rows = model.inputs.data, base.array("shared.row")
        self._rows, self._start, self._firmness = (
            torch.tensor(values, device=self._inputs.device)
            for values in (
                rows,
                base.array("shared.vectors"),
                (_FIRMNESS / (1 + (store.word_count[rows, None] / _USES_TO_MOVE) ** 2)).astype(np.float32),
            )
        )

    def reset(self) -> None:
        self._inputs[self._rows] = self._start

    def pull(self, share: float) -> None:
        """After that share of the whole training."""
        self._inputs[self._rows] = torch.lerp(self._start, self._inputs[self._rows], (-share * self._firmness).exp())
