"""Distil pretrained models into one short vector for each common lemma, which ships with the language."""

from pathlib import Path

import numpy as np

from ..arrays import Array
from ..arrays.vectors import top, unit
from ..languages import Language
from ..pretrained import sentence_encoder
from ..pretrained.loading import ModelKind, find_model, transformers
from ..substitutes.evidence import Evidence

_LEMMAS, _WIDTH = 30_000, 112


def write_static_vectors(evidence: Evidence, models: list[str], path: Path) -> None:
    lexicon = evidence.lexicon
    merit = (lexicon.count + 1) * evidence.statistics.is_word * np.where(np.diff(lexicon.senses.offsets), 10, 1)
    ranked = (lexicon.lemmas[entry] for entry in top(merit, 3 * _LEMMAS).tolist() if merit[entry])
    lemmas = list(dict.fromkeys(lemma for lemma in ranked if " " not in lemma))[:_LEMMAS]
    vectors = _shortened(
        np.hstack([_shortened(_encode(lemmas, name, lexicon.language), 256) for name in models]), _WIDTH
    )
    text = np.frombuffer("\n".join(lemmas).encode(), np.uint8)
    np.savez(path, lemmas=text, vectors=np.round(vectors * 127 / np.abs(vectors).max(1, keepdims=True)).astype(np.int8))


def _encode(lemmas: list[str], name: str, language: Language) -> Array:
    """A sentence encoder reads each lemma. Of any other model, only the input embeddings are used."""
    if find_model(name).kind == ModelKind.SENTENCE_ENCODER and (encoder := sentence_encoder(name, language)):
        return encoder.encode_inventory(lemmas)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    table = transformers.AutoModel.from_pretrained(name).get_input_embeddings().weight.detach().float().numpy()
    space = tokenizer.convert_tokens_to_ids("▁")
    pieces = tokenizer(lemmas, add_special_tokens=False)["input_ids"]
    return unit(np.array([table[[piece for piece in row if piece != space] or row].mean(0) for row in pieces]))


def _shortened(vectors: Array, width: int) -> Array:
    """Half-way to whitening, since the first few axes say more of a word's frequency than of its meaning."""
    vectors = vectors - vectors.mean(0)
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    return unit(vectors @ (axes / np.maximum(variances, 1e-9) ** 0.25)[:, ::-1][:, :width])
