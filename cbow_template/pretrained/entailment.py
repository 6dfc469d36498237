"""A natural language inference model, which checks answers."""

import numpy as np
import torch

from ..arrays import Array
from ..errors import CbowError
from ..languages import Language
from .loading import check_language, find_model, loading, placement, transformers

_PAIRS_AT_ONCE = {"cpu": 32, "cuda": 256}
_MAX_PIECES = 256  # of a pair; longer ones are cut


class Verifier:
    def __init__(self, name: str, language: Language) -> None:
        folder_or_name = find_model(name).name
        self._device, dtype = placement()
        with loading(name):
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder_or_name)
            check_language(self._tokenizer, name, language)
            model = transformers.AutoModelForSequenceClassification.from_pretrained(folder_or_name)
        self._model = model.to(self._device, dtype).eval()
        labels = {label.lower(): index for index, label in model.config.id2label.items()}
        if "entailment" not in labels:
            raise CbowError(f"{name} is not an entailment model: its labels are {', '.join(labels)}.")
        self._entailment = labels["entailment"]

    def entailment(self, premises: list[str], hypotheses: list[str]) -> Array:
        """The probability that each hypothesis follows from its premise."""
        pairs = list(zip(premises, hypotheses, strict=True))
        # Pairs of like length need little padding.
        distinct = sorted(set(pairs), key=lambda pair: (len(pair[0]) + len(pair[1]), pair))
        found: dict[tuple[str, str], float] = {}
        step = _PAIRS_AT_ONCE[self._device]
        for start in range(0, len(distinct), step):
            batch = distinct[start : start + step]
            found |= dict(zip(batch, self._judge(batch), strict=True))
        return np.array([found[pair] for pair in pairs], np.float32)

    @torch.inference_mode()
    def _judge(self, pairs: list[tuple[str, str]]) -> list[float]:
        premises, hypotheses = map(list, zip(*pairs, strict=True))
        inputs = self._tokenizer(
            premises, hypotheses, padding=True, truncation=True, max_length=_MAX_PIECES, return_tensors="pt"
        )
        logits = self._model(**inputs.to(self._device)).logits
        return list(logits.float().softmax(1)[:, self._entailment].tolist())
