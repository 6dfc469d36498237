"""What users would pick instead. Models are trained on the same tokens as ours.

Run as a program, it answers the templates on standard input with gensim: python -m benchmarks.peers VECTORS
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from gensim.utils import simple_preprocess

from cbow_template.config.schema import CorpusConfig
from cbow_template.corpus.readers import sources
from cbow_template.corpus.store import Store
from cbow_template.text.tokens import Kind


def plain_lines(corpus: str, path: Path, language: str = "en") -> Path:
    """The corpus as one plain text file."""
    config = CorpusConfig(path=corpus, language=language)
    with path.open("w", encoding="utf-8") as file:
        for _, texts in sources.read_sources(config, sources.find_files(config)):
            file.writelines(f"{text}\n" for text in texts)
    return path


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


def gensim_hierarchical(store, work, dim, epochs):
    vectors, seconds = train_gensim(store, work, vector_size=dim, epochs=epochs, sg=0, hs=1, negative=0, alpha=0.05)
    return vectors.index_to_key, vectors.vectors, seconds


def fasttext_hierarchical(store, work, dim, epochs):
    """With no subwords. Its time includes a scan of the vocabulary, so that of a run with no epochs is taken away."""
    import fasttext

    def train(epoch):
        start = time.perf_counter()
        settings = {"loss": "hs", "maxn": 0, "t": 1e-3, "thread": 2, "verbose": 0}
        model = fasttext.train_unsupervised(str(token_lines(store, work)), "cbow", dim=dim, epoch=epoch, **settings)
        return model, time.perf_counter() - start

    model, seconds = train(epochs)
    return model.words, model.get_input_matrix(), seconds - train(0)[1]


def scan_vocabulary(path, language):
    """`simple_preprocess` cannot cut Chinese, so there it follows the segmenter that we use."""
    from rjieba import cut

    with path.open(encoding="utf-8") as lines:
        Word2Vec().scan_vocab(simple_preprocess(" ".join(cut(line)) if language == "zh" else line) for line in lines)


def keyed_inventory(inventory):
    vectors = KeyedVectors(inventory.search_vectors.shape[1])
    vectors.add_vectors([inventory.text(template) for template in range(len(inventory))], inventory.search_vectors)
    return vectors


def fill_mask(name):
    from transformers import pipeline

    fill = pipeline("fill-mask", name, top_k=10, device="cpu")
    return lambda queries: fill([f"{q.sentence[: q.start]}[MASK]{q.sentence[q.end :]}" for q in queries])


if __name__ == "__main__":
    loaded = KeyedVectors.load(sys.argv[1])
    for query in sys.stdin.read().splitlines():
        print(json.dumps({"query": query, "results": loaded.most_similar(query)}))
