"""A sentence encoder's vectors for templates."""

import numpy as np
from tqdm import tqdm

from ..arrays import Array
from ..languages import Language
from ..storage.cache import cached
from ..storage.folders import FolderWriter
from .loading import check_language, find_model, loading, placement

_TEXTS_AT_ONCE = 4096


class SentenceEncoder:
    def __init__(self, name: str, language: Language) -> None:
        self._found = find_model(name)
        device, dtype = placement()
        with loading(name):
            from sentence_transformers import SentenceTransformer

            self._model = SentenceTransformer(self._found.name, device=device).to(dtype)
        check_language(self._model.tokenizer, name, language)

    def encode(self, texts: list[str]) -> Array:
        vectors = self._model.encode(
            texts, batch_size=256, normalize_embeddings=True, convert_to_tensor=True, show_progress_bar=False
        )
        return np.asarray(vectors.float().cpu())

    def encode_inventory(self, texts: list[str]) -> Array:
        """Computed once for each model and inventory, and kept in the cache: a query writes nothing into its run."""

        def write(out: FolderWriter) -> None:
            with tqdm(desc="Encoding templates, once", total=len(texts), unit="") as bar:
                for start in range(0, len(texts), _TEXTS_AT_ONCE):
                    out.append("vectors", vectors := self.encode(texts[start : start + _TEXTS_AT_ONCE]))
                    bar.update(len(vectors))

        return cached("vectors", (self._found, texts), write).array("vectors")
