"""Sources that query expansion leaves out. Its ablation shows whether a change has made one earn a place."""

from contextlib import suppress

import numpy as np

from cbow_template import CbowError
from cbow_template.arrays.vectors import top, unit
from cbow_template.search.analysis import analyse, engine_words
from cbow_template.search.engines import Term
from cbow_template.search.other_names import other_names

SHARE = 0.2  # of a term's score, for its weight


def add_model_evidence(run, queries, examined):
    """The cosine between the query's trained word vectors and each candidate's."""
    collection, lexicon = run.collection, run.lexicon
    rows = [lexicon.word_ids.get(word, 0) for word in collection.spellings.tolist()]
    vectors = lexicon.word_vectors[rows] * (collection.idf * (np.array(rows) > 0))[:, None]
    documents = unit(np.stack([vectors[collection.text[number][0]].sum(0) for number in range(len(collection))]))
    for query, found in zip(queries, examined, strict=True):
        if found:
            found.features["model"] = documents[found.candidates.documents] @ unit(query.weights @ vectors[query.stems])


def nearest_words(run, query):
    vectors = run.lexicon.word_vectors
    for word in query.words:
        if (
            word.stem >= 0
            and not run.collection.is_function[word.stem]
            and (row := run.lexicon.word_ids.get(word.text))
        ):
            cosines = vectors @ vectors[row]
            for other in top(cosines, 4)[1:]:
                yield Term(run.store.words[other], SHARE * word.weight * cosines[other], "model")


def plain_synonyms(run, query):
    return other_names(query, run.collection, run.glossary, ("synonym",))


def rewrites(run, query):
    """The new words of the query's paraphrases, by templates and by substitutes."""
    language = run.store.language
    present = set(analyse(query.text, language))
    with suppress(CbowError):
        for rewrite in run.paraphrase(query.text, 3):
            for word in engine_words(rewrite.text, language):
                if (stems := set(analyse(word, language))) - present:
                    present |= stems
                    yield Term(word, SHARE * rewrite.score, "paraphrase")


TERMS = {
    "the trained model's nearest words": nearest_words,
    "plain synonyms": plain_synonyms,
    "the new words of paraphrases": rewrites,
}
