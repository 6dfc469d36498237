"""gensim, trained on the same tokens as we are."""

import json
import time
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

from cbow_template.corpus.store import Store
from cbow_template.text.tokens import Kind


def token_lines(store: Store, work: Path) -> Path:
    """The corpus as `corpus_file` wants it: a sentence a line, with no punctuation."""
    path = work / f"{store.fingerprint}.txt"
    if not path.exists():
        words = np.array(["\n", *(f"{word} " for word in store.words.tolist()[1:])], object)
        with path.open("w", encoding="utf-8") as file:
            for start, end in store.chunks():
                ids = store.form_word[store.tokens[start:end]]
                file.write("".join(words[ids[store.word_kind[ids] != Kind.MARK]]))
    return path


def train_gensim(store: Store, work: Path, **settings: float) -> tuple[KeyedVectors, float]:
    """The vectors, and the seconds that the epochs took."""
    lines = str(token_lines(store, work))
    model = Word2Vec(**{"vector_size": 128, "workers": 2, **settings})
    model.build_vocab(corpus_file=lines)
    start = time.perf_counter()
    model.train(corpus_file=lines, total_words=model.corpus_total_words, epochs=model.epochs)
    return model.wv, time.perf_counter() - start


def kept_gensim(store: Store, work: Path, sg: int) -> tuple[KeyedVectors, float]:
    """gensim at its default settings, trained once for each work folder."""
    path = work / f"gensim-{store.fingerprint}-sg{sg}.bin"
    timing = path.with_suffix(".json")
    if not timing.exists():
        vectors, seconds = train_gensim(store, work, sg=sg)
        vectors.save_word2vec_format(str(path), binary=True)
        timing.write_text(json.dumps(seconds))
    return KeyedVectors.load_word2vec_format(str(path), binary=True), json.loads(timing.read_text())
