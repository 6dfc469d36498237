"""A sentence encoder's vectors for templates and documents."""

import numpy as np
from tqdm import tqdm

from ..arrays import Array
from ..languages import Language
from ..storage.cache import cached
from ..storage.folders import FolderWriter
from .loading import check_language, find_model, loading, placement

_BATCHES_AT_ONCE = 16


class SentenceEncoder:
    def __init__(self, name: str, language: Language) -> None:
        self._found = find_model(name)
        device, dtype = placement()
        with loading(name):
            from sentence_transformers import SentenceTransformer

            self._model = SentenceTransformer(self._found.name, device=device).to(dtype)
        check_language(self._model.tokenizer, name, language)

    def encode(self, texts: list[str], batch: int = 256) -> Array:
        vectors = self._model.encode(
            texts, batch_size=batch, normalize_embeddings=True, convert_to_tensor=True, show_progress_bar=False
        )
        return np.asarray(vectors.float().cpu())

    def encode_inventory(self, texts: list[str], what: str = "templates", batch: int = 256) -> Array:
        """Computed once for each model and inventory, and kept in the cache: a query writes nothing into its run."""

        def write(out: FolderWriter) -> None:
            step = _BATCHES_AT_ONCE * batch
            with tqdm(desc=f"Encoding {what}, once", total=len(texts), unit="") as bar:
                for start in range(0, len(texts), step):
                    out.append("vectors", vectors := self.encode(texts[start : start + step], batch))
                    bar.update(len(vectors))

        return cached("vectors", (self._found, texts), write).array("vectors")
