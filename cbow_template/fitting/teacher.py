"""Sentences for a tagger to learn from: a corpus's own, labelled by a spaCy pipeline."""

import re
from collections.abc import Iterator

import numpy as np

from ..corpus.store import Store
from ..languages import Language
from ..languages.query import caseless_tokens
from ..languages.trees import Tree, grow
from ..substitutes.parsing import load_pipeline

_SHORTEST, _LONGEST = 4, 28  # tokens
_QUESTION_MARKS = ("?", "？")
_QUESTION_SHARE = 0.25  # at most: people type far more of them than a corpus holds


def sample_sentences(store: Store, count: int, seed: int) -> list[str]:
    """Short ones, rich in questions, and then the examples in the thesaurus, which are in everyday words."""
    random = np.random.default_rng(seed)
    edges = np.flatnonzero(store.tokens == 0)
    lengths = np.diff(edges) - 1
    usable = random.permutation(np.flatnonzero((lengths >= _SHORTEST) & (lengths <= _LONGEST)))
    marks = [store.words.find(mark) for mark in _QUESTION_MARKS]
    is_question = np.isin(store.form_word[store.tokens[edges[usable + 1] - 1]], marks)
    chosen = np.r_[usable[is_question][: int(count * _QUESTION_SHARE)], usable[~is_question]][:count]
    glosses = store.language.thesaurus().gloss.to_pylist()
    examples = [example for gloss in glosses for example in re.findall('"([^"]+ [^"]+)"', gloss)]
    return [store.text(edges[index] + 1, edges[index + 1]) for index in chosen.tolist()] + examples


def label(sentences: list[str], language: Language, model: str) -> Iterator[Tree]:
    """The teacher sees the capitals that the student will not."""
    from spacy.tokens import Doc

    pipeline = load_pipeline(model)
    tokenised = [caseless_tokens(text, language) for text in sentences]
    documents = (
        Doc(
            pipeline.vocab,
            [text[token.start : token.end] if language.space else token.word for token in tokens],
            sent_starts=[not place for place in range(len(tokens))],
        )
        for text, tokens in zip(sentences, tokenised, strict=True)
    )
    for tokens, document in zip(tokenised, pipeline.pipe(documents, batch_size=256), strict=True):
        words = [
            Tree(word=token.word, kind=token.kind, tag=node.tag_, relation=node.dep_)
            for token, node in zip(tokens, document, strict=True)
        ]
        yield grow(words, [node.head.i for node in document])
