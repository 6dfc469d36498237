# With no corpus.path, the 106 Wikipedia articles that come with gensim.
path: null
