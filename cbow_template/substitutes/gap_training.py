"""Fit the model of gaps to a run's text, by negative sampling."""

import logging
import math

import numba
import numpy as np

from ..arrays import Array
from ..lexicon.lexicon import Lexicon
from ..storage.folders import FolderWriter
from ..text.tokens import Kind
from .evidence import Statistics
from .gap_model import MOST_ROWS, TABLES, context_rows

log = logging.getLogger(__name__)

_WORDS, _WIDTH = 60_000, 64
_EXAMPLES, _MOST_EPOCHS = 12_000_000, 5  # so that a large corpus takes no longer than a middling one
_LEARNING_RATE, _SUBSAMPLE, _NEGATIVES, _NOISE_BITS = 0.04, 1e-4, 5, 20

_context_rows = numba.njit(cache=True)(context_rows)


def write_gap_model(lexicon: Lexicon, statistics: Statistics, out: FolderWriter) -> None:
    log.info("Learning which words fit which gaps. This is done once for a run, and takes up to half a minute.")
    store, random = lexicon.store, np.random.default_rng(0)
    size = min(_WORDS, len(lexicon.word_vectors))
    lemmas = _lemmas(lexicon, statistics, size)
    form_word = np.minimum(store.form_word, size).astype(np.int32)  # rare words share the last id
    counts = np.bincount(lemmas[:size], store.word_count[:size] * (store.word_kind[:size] > Kind.NAME), size + 1)
    counts[0] = 0
    kept = np.minimum(np.sqrt(_SUBSAMPLE * counts.sum() / np.maximum(counts, 1)), 1) * (counts > 0)
    examples = max(counts @ kept, 1)
    epochs = int(np.clip(round(_EXAMPLES / examples), 1, _MOST_EPOCHS))
    drawn = (kept[lemmas[form_word]] * (store.form_kind > Kind.NAME) * min(_EXAMPLES / examples, 1)).astype(np.float32)
    shares = np.cumsum((counts * kept) ** 0.75)
    noise = shares.searchsorted(random.random(1 << _NOISE_BITS) * shares[-1]).astype(np.int32)

    inputs, outputs = (np.zeros((tables * (size + 1), _WIDTH), np.float32) for tables in (TABLES, 1))
    projection = random.normal(size=(lexicon.word_vectors.shape[1], _WIDTH)) / math.sqrt(_WIDTH)
    outputs[:size] = lexicon.word_vectors[:size] @ projection
    biases = np.full(size + 1, -math.log(_NEGATIVES), np.float32)
    chunks = list(store.chunks()) * epochs
    rates = np.linspace(_LEARNING_RATE, 0, len(chunks) + 1)
    for number, (start, end) in enumerate(chunks):
        forms = np.pad(store.tokens[start:end], 1)
        gaps = np.flatnonzero(random.random(len(forms), np.float32) < drawn[forms])
        steps = np.linspace(rates[number], rates[number + 1], len(gaps), dtype=np.float32)
        negatives = noise[random.integers(len(noise), size=(len(gaps), _NEGATIVES), dtype=np.int32)]
        descend(form_word[forms], lemmas, gaps, negatives, steps, inputs, outputs, biases)
    out.append("inputs", inputs, np.float16)
    for name, values in [("lemmas", lemmas), ("outputs", outputs), ("biases", biases), ("mean", outputs.mean(0))]:
        out.append(name, values)


def _lemmas(lexicon: Lexicon, statistics: Statistics, size: int) -> Array:
    """For each content word, the word that spells its likeliest lemma."""
    words, entries, *_ = lexicon.word_readings.gather(np.arange(size))
    likeliest = np.zeros(size, np.int64)
    likeliest[words[::-1]] = entries[::-1]
    base = statistics.edge_words[likeliest, 0, 0]
    lemmas = np.where((base > 0) & (base < size), base, np.arange(size)) * (lexicon.store.word_kind[:size] >= Kind.NAME)
    return np.append(lemmas, 0).astype(np.int32)


@numba.njit(fastmath=True, cache=True)
def descend(
    words: Array,
    lemmas: Array,
    gaps: Array,
    negatives: Array,
    rates: Array,
    inputs: Array,
    outputs: Array,
    biases: Array,
) -> None:
    """One step for each gap, down -log sigmoid(fit of its own lemma) - sum of log sigmoid(-fit of each negative)."""
    rows, width = np.empty(MOST_ROWS, np.int64), inputs.shape[1]
    context, gradient = np.empty(width, np.float32), np.empty(width, np.float32)
    for example, gap in enumerate(gaps):
        count = _context_rows(words, lemmas, gap, rows)
        context[:], gradient[:] = 0, 0
        for row in rows[:count]:
            for axis in range(width):
                context[axis] += inputs[row, axis]
        for draw in range(negatives.shape[1] + 1):
            lemma = negatives[example, draw - 1] if draw else lemmas[words[gap]]
            fit = biases[lemma]
            for axis in range(width):
                fit += context[axis] * outputs[lemma, axis]
            step = np.float32(rates[example] * ((draw == 0) - 1 / (1 + math.exp(-min(max(fit, -15), 15)))))
            biases[lemma] += step
            for axis in range(width):
                gradient[axis] += step * outputs[lemma, axis]
                outputs[lemma, axis] += step * context[axis]
        for row in rows[:count]:
            for axis in range(width):
                inputs[row, axis] += gradient[axis]
