"""Features that tell a word's senses apart: how a candidate fits this gap, and what the language knows of the pair."""

import numpy as np

from ..arrays import Array
from ..arrays.keys import look_up
from ..arrays.vectors import unit
from ..languages.close_words import Closeness
from ..languages.grammar import Form
from .context import Context
from .evidence import Evidence

Features = dict[str, Array]

_SHARPNESS = 8.0


def close_word_features(context: Context, evidence: Evidence, entries: Array, vectors: Array) -> Features:
    close = context.close
    closeness, rank, backward, second = look_up(close.entries, close.values, entries).T
    is_listed, is_cued = close.values[:, 0] >= Closeness.LOOSE, close.values[:, 0] == Closeness.CUED
    return {
        "close": closeness >= Closeness.LOOSE,
        "close_usually": closeness >= Closeness.USUAL,
        "close_surely": closeness >= Closeness.CUED,
        "close_cued": closeness == Closeness.CUED,
        "close_elsewhere": closeness == Closeness.ELSEWHERE,
        "close_rank": np.log1p(rank),
        "close_backward": backward,
        "close_at_two_steps": np.log1p(second),
        "close_listed": np.full(len(entries), is_listed.any()),
        "close_cosine": vectors @ unit((is_listed + 3 * is_cued) @ evidence.lexicon.vectors[close.entries]),
    }


def gap_features(context: Context, evidence: Evidence, entries: Array, generated: int) -> Features:
    """The word itself goes last, as the standard that candidates are held to."""
    target, model, counts = context.target, evidence.gap_model, evidence.lexicon.store.word_count
    edges = evidence.statistics.edge_words[entries, :, 0]
    words = np.append(edges[:, target.reading.form], target.row(0))
    lemmas = model.lemmas(words)
    lemmas[:-1] = np.where(lemmas[:-1], lemmas[:-1], model.lemmas(edges[:, Form.BASE]))
    is_known, gap = lemmas > 0, model.context(target.rows, target.place)
    fits, vectors = model.fits(gap, lemmas)
    fits, vectors = fits * is_known, unit(vectors) * is_known[:, None]
    cosines = vectors @ vectors[-1]
    weights = np.exp(_SHARPNESS * cosines[:generated]) * is_known[:generated]
    gain = (fits - fits[-1]) * is_known
    expected = evidence.output_layer.log_probabilities(target.rows, target.place, words)
    # Subsampling makes a word's prior grow as the root of its count.
    expected -= 0.5 * np.log(counts[words] / evidence.lexicon.store.token_count)
    features = {
        "gap_known": is_known,
        "gap_fit": fits,
        "gap_gain": gain,
        "gap_loss": np.minimum(gain, 0),
        "gap_among_similar": (fits - weights @ fits[:generated] / max(weights.sum(), 1e-9)) * is_known,
        "gap_cosine": vectors @ unit(gap),
        "gap_cosine_to_word": cosines,
        "output_gain": np.nan_to_num(expected - expected[-1]),
    }
    return {name: values[:-1] for name, values in features.items()}


def static_features(
    context: Context, evidence: Evidence, entries: Array, features: Features, generated: int
) -> Features:
    lexicon, target = evidence.lexicon, context.target
    lemma = lexicon.lemmas[target.reading.entry] or target.token.word
    around = sorted(filter(str.isalpha, target.nearby - {lemma, "NAME"} - lexicon.language.function_words))
    lemmas = [*map(lexicon.lemmas.__getitem__, entries.tolist()), lemma, *around]
    vectors, (own,), nearby = np.split(
        lexicon.language.rewording().static_vectors.of(lemmas), [len(entries), len(entries) + 1]
    )
    cosines = vectors @ own
    parts = ("cosine", "meaning_to_sense", "translation_cosine", "synonym", "close", "fit_near", "gap_cosine")
    support = cosines + sum(features[name] for name in parts)
    return {
        "static_known": vectors.any(1) & own.any(),
        "static_cosine": cosines,
        "static_rank": np.log1p(generated - np.sort(cosines[:generated]).searchsorted(cosines, "right")),
        "static_to_leaders": vectors @ unit(np.exp(2 * support[:generated]) @ vectors[:generated]),
        "static_fit": (vectors - own) @ unit(nearby.sum(0)),
    }
