# With no corpus.path, the 106 Wikipedia articles inside the gensim package.
path: null
