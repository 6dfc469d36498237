"""English as Lucene's `english` analyser indexes it."""

STOP_WORDS = frozenset(
    """a an and are as at be but by for if in into is it no not of on or such that the their then there these they this
    to was will with""".split()
)


def stems(words: list[str]) -> list[str]:
    from Stemmer import Stemmer

    # A stemmer is cheap to make, and must not be shared among threads. Porter's would reduce "s" to nothing.
    found = Stemmer("porter", 0).stemWords(words)
    return [stem if len(word) > 2 else word for word, stem in zip(words, found, strict=True)]
