"""Raw text to saved vectors, in gensim's quickest way. The seconds of its epochs are written beside them.

python -m benchmarks.gensim_vectors TEXT VECTORS.bin EPOCHS
"""

import os
import sys
import time
from pathlib import Path

from gensim.models import Word2Vec
from gensim.utils import simple_preprocess

text, vectors = map(Path, sys.argv[1:3])
tokens = vectors.with_suffix(".tokens")
with text.open(encoding="utf-8") as lines, tokens.open("w", encoding="utf-8") as out:
    out.writelines(" ".join(simple_preprocess(line)) + "\n" for line in lines)
model = Word2Vec(vector_size=128, hs=1, negative=0, alpha=0.05, epochs=int(sys.argv[3]), workers=os.cpu_count())
model.build_vocab(corpus_file=str(tokens))
start = time.perf_counter()
model.train(corpus_file=str(tokens), total_words=model.corpus_total_words, epochs=model.epochs)
vectors.with_suffix(".txt").write_text(str(time.perf_counter() - start))
model.wv.save_word2vec_format(str(vectors), binary=True)
